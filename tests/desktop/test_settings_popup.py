"""The trackers' controls, which open by the lanes and the flags that they drive."""

import pytest
from PySide6.QtCore import Qt

from langseam.trackers.registry import TRACKERS
from langseam_app.desktop.plot.scene import sections_of
from langseam_app.samples import SAMPLES


@pytest.fixture
def reader(user):
    user.open(SAMPLES[0].path)
    return user


def click_button(user, text):
    """Clicks the first button in the plot that has this `text`, and returns the popup."""
    plot = user.window.plot
    plot.repaint()
    button = next(each for each in plot.settings_buttons if each.text == text)
    user.click(plot, (button.box.center() * plot.magnification).toPoint())
    assert user.window.settings.isVisible()
    return user.window.settings


def titles(user):
    return [lane.strip.label for lane in user.window.plot.scene.lanes]


@pytest.mark.parametrize("magnification", [1, 1.3])
def test_a_lanes_title_opens_its_controls_in_its_own_unit_and_follows_them(reader, magnification):
    plot = reader.window.plot
    reader.window.resize(1280, 900)
    plot.magnify(magnification)
    before, popup = titles(reader), click_button(reader, "SDWE, memory 6 bits")
    assert list(popup.controls) == ["resolution", "estimator"]
    assert popup.controls["resolution"].box.text() == "6 bits" and reader.session.cursor == 0
    assert popup.geometry().top() > plot.mapToGlobal(plot.rect().topLeft()).y()  # clear of the text

    popup.controls["resolution"].box.setValue(20)
    popup.controls["estimator"].setCurrentText("slwe")
    reader.wait()
    assert "SLWE, memory 20 bits: share of letters outside a–z" in titles(reader) and popup.isVisible()
    reader.click(popup.reset_button)
    assert titles(reader) == before and popup.controls["resolution"].box.value() == 6
    reader.qtbot.keyClick(popup, Qt.Key.Key_Escape)
    assert not popup.isVisible()


def test_a_trackers_name_opens_what_moves_its_flags(reader):
    for name, expected in (
        ("Profiles", ["unit", "sensitivity", "loans"]),
        ("Bits", ["sensitivity", "resolution", "estimator"]),
    ):
        popup = click_button(reader, name)
        assert list(popup.controls) == expected
        popup.close()


@pytest.mark.parametrize("tracker", TRACKERS)
def test_every_parameter_has_a_control_and_each_lane_shows_the_unit_of_its_own(reader, tracker):
    reader.session.choose_tracker(tracker)
    reader.wait()
    parameters = {each.name: each for each in TRACKERS[tracker].parameters}
    reached = {name for name, each in parameters.items() if each.moves_switches}
    for strip in sections_of(reader.session)[0].lanes.values():
        reached.update(strip.parameters)
        for each in (parameters[name] for name in strip.parameters):
            if each.measured_in and each.label.lower() in strip.label:
                assert f"{each.label.lower()} {each.default} {each.measured_in}" in strip.label
    assert reached == set(parameters)


def test_the_keyboard_reaches_the_controls(reader):
    window, menu = reader.window, reader.window.plot_pane.lanes_menu
    window.plot.repaint()
    menu.aboutToShow.emit()
    next(each for each in menu.actions()[-1].menu().actions() if "retention" in each.text()).trigger()
    box = window.settings.focusWidget()
    box.selectAll()
    reader.qtbot.keyClicks(box, "0.9")
    window.settings.close()  # which must not lose a number that was typed without Return
    reader.wait()
    assert "retention λ = 0.9:" in titles(reader)[0]
    reader.attend()
    reader.press("Ctrl+,")
    assert window.settings.isVisible() and list(window.settings.controls) == ["unit", "sensitivity", "loans"]


def test_settings_chosen_in_an_empty_window_hold_for_its_text(user, say):
    user.set_parameter("unit", "paragraph")
    user.paste(say.english * 2 + say.french)
    assert user.offsets == []
