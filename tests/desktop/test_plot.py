"""The plot: its lanes, colours, alarms, inspector, full screen and exports."""

import csv
import threading

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QTextDocument, QWheelEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QToolTip

from langseam import engine
from langseam.formats.source import Source
from langseam.settings import Settings
from langseam_app.desktop.document.alarms import delays
from langseam_app.desktop.document.analysis import Analysis, Focus
from langseam_app.desktop.document.curves import Curves
from langseam_app.desktop.document.work_order import refine
from langseam_app.desktop.plot.lane import axis_limits
from langseam_app.desktop.plot.scene import MIN_LANE_HEIGHT
from langseam_app.desktop.session.colours import LanguageColours
from langseam_app.samples import SAMPLES

NINE = """The ferry left the harbour at dawn, and nobody on board had slept very well.
Le bateau a quitté le port à l'aube, et personne à bord n'avait bien dormi.
Die Fähre verließ den Hafen im Morgengrauen, und niemand hatte gut geschlafen.
غادرت السفينة الميناء عند الفجر، ولم ينم أحد من الركاب جيدا في تلك الليلة.
El barco salió del puerto al amanecer, y nadie a bordo había dormido bien.
Паром вышел из гавани на рассвете, и никто на борту не выспался как следует.
Το πλοίο έφυγε από το λιμάνι την αυγή, και κανείς δεν είχε κοιμηθεί καλά.
Lautta lähti satamasta aamunkoitteessa, eikä kukaan ollut nukkunut kunnolla.
Prom wypłynął z portu o świcie, a nikt na pokładzie dobrze nie spał tej nocy.
"""


@pytest.fixture
def lecturer(user):
    user.window.resize(1360, 860)
    user.open(SAMPLES[0].path)
    return user


def heights(user):
    return {
        lane.key.name: lane.box.height()
        for lane in user.window.plot.scene.lanes
        if lane.key.tracker == "bits"
    }


def point_at_lane(user, name, offset=300):
    plot = user.window.plot
    lane = next(lane for lane in plot.scene.lanes if lane.key == ("bits", name))
    point = QPoint(plot.point_of(offset).x(), int(lane.box.center().y()))
    user.qtbot.mouseMove(plot, point - QPoint(0, 1))
    user.qtbot.mouseMove(plot, point)
    user.qtbot.waitUntil(lambda: plot.pointed_lane is not None)
    return point


def test_a_lane_is_enlarged_isolated_hidden_and_brought_back(lecturer):
    pane, before = lecturer.window.plot_pane, heights(lecturer)
    point_at_lane(lecturer, "top-bit")
    pane.lane_buttons.enlarge_button.click()
    assert heights(lecturer)["top-bit"] > 1.5 * before["top-bit"]
    point_at_lane(lecturer, "top-bit")
    pane.lane_buttons.enlarge_button.click()

    for expected in ([("bits", "top-bit")], pane.view.shown_lanes):
        point = point_at_lane(lecturer, "top-bit")
        lecturer.qtbot.mouseDClick(pane.view, Qt.MouseButton.LeftButton, pos=point)
        assert pane.view.shown_lanes == expected

    point_at_lane(lecturer, "top-bit")
    pane.lane_buttons.hide_button.click()
    assert "top-bit" not in heights(lecturer)
    pane.lanes_menu.aboutToShow.emit()
    next(each for each in pane.lanes_menu.actions() if "outside a–z" in each.text()).trigger()
    assert heights(lecturer) == before


def test_the_papers_own_lane_is_one_click_away_even_in_a_small_window(lecturer):
    lecturer.window.resize(1024, 640)
    lecturer.click(lecturer.window.plot_pane.all_bits)
    assert "all-bits" in heights(lecturer)


def test_the_pointer_shows_each_curves_value(lecturer):
    point_at_lane(lecturer, "top-bit", 500)
    page = QTextDocument()
    page.setHtml(QToolTip.text())
    words = " ".join(page.toPlainText().split())
    assert "top bit 1.000" in words and "Arabic 0." in words


def test_the_wheel_zooms_around_the_pointer_and_a_drag_pans(lecturer):
    plot, left = lecturer.window.plot, Qt.MouseButton.LeftButton
    point, none = (
        plot.point_of(1000) + QPoint(0, 90),
        (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier),
    )
    turn = QPoint(), QPoint(0, 480), *none, Qt.ScrollPhase.NoScrollPhase, False
    QApplication.sendEvent(plot, QWheelEvent(QPointF(point), QPointF(point), *turn))
    assert plot.view[1] - plot.view[0] < 600 and abs(plot.point_of(1000).x() - point.x()) < 3
    lecturer.qtbot.mousePress(plot, left, pos=point)
    lecturer.qtbot.mouseMove(plot, point + QPoint(50, 0))
    lecturer.qtbot.mouseRelease(plot, left, pos=point + QPoint(50, 0))
    assert abs(plot.point_of(1000).x() - point.x() - 50) < 3 and lecturer.session.cursor == 0


def test_the_scale_fits_the_values():
    assert axis_limits([np.array([3.62, 4.41, np.nan])], None) == pytest.approx((3.6, 4.5))
    assert axis_limits([np.ones(3)], None) == axis_limits([], None) == (0, 1)


def test_nine_languages_in_a_small_window_have_their_own_colours_and_nothing_is_cut_off(user):
    window = user.window
    window.resize(1024, 640)
    user.open_text(NINE)
    assert len({user.session.colours.of(tag).name() for tag in user.session.state.legend}) == 9
    user.session.choose_languages(["zh-Hant", "sr-Latn", "en"])
    user.choose("Summary")
    user.choose("Zoom the Plot In")
    assert window.size().toTuple() == (1024, 640)
    assert [lane.box.height() >= MIN_LANE_HEIGHT for lane in window.plot.scene.lanes] == [True, True]
    assert all(window.toolbar.widgetForAction(each).isVisible() for each in window.toolbar.actions())
    for bar in (window.toolbar, window.plot_pane):
        for control in (*bar.findChildren(QAbstractButton), *bar.findChildren(QComboBox)):
            assert not control.isVisible() or control.width() >= control.sizeHint().width()


def test_languages_in_view_get_distinct_colours_however_many_there_are():
    colours, tags = LanguageColours(), [f"q{number}" for number in range(40)]
    assert colours.separate(tags[::4]) and not colours.separate(tags[::4])
    assert len({colours.of(tag).name() for tag in tags[::4]}) == 10


def test_the_legends_order_survives_saving(new_user, say):
    user = new_user()
    user.paste(say.french)
    user.window.correcting.set_language("fr")
    user.press("Ctrl+Home")
    user.paste(say.english * 3 + say.german * 2)
    later = new_user()
    later.open(user.write("Save", "work.json"))
    assert later.session.state.legend == user.session.state.legend == ["fr", "en", "de"]
    assert later.session.colours.of("de") == user.session.colours.of("de")


def test_a_tab_that_is_still_computing_shows_no_curves_of_another(lecturer, monkeypatch):
    gate, lanes = threading.Event(), engine.lanes
    monkeypatch.setattr(engine, "lanes", lambda *given: gate.wait(20) and lanes(*given))
    lecturer.window.plot_pane.tabs.setCurrentIndex(2)
    _, paper = lecturer.window.plot.scene.sections
    gate.set()
    assert (paper.section.name, paper.lanes, paper.section.findings, len(paper.alarms)) == (
        "Mixture",
        [],
        None,
        0,
    )
    lecturer.wait()
    assert lecturer.window.plot.scene.sections[1].lanes[0].strip.label.startswith("Markov mixture")


def test_space_pauses_play_and_types_nothing(lecturer):
    text, playback = lecturer.text, lecturer.window.playback
    lecturer.press("F6")
    for running in (True, False):
        lecturer.qtbot.keyClick(lecturer.view, Qt.Key.Key_Space)
        assert playback.running == running and lecturer.session.playing and lecturer.text == text
    lecturer.press("Shift+F5")
    lecturer.qtbot.keyClick(lecturer.view, Qt.Key.Key_Space)
    assert lecturer.text == " " + text


def test_an_alarm_appears_as_it_fires_with_its_delay(lecturer):
    def alarms():
        lecturer.wait()
        section = lecturer.window.plot.scene.sections[1]
        return [*zip(section.alarms.tolist(), section.get_delays().tolist(), strict=True)]

    whole = alarms()
    assert [alarm - delay for alarm, delay in whole] == lecturer.offsets
    for stop, count in ((whole[1][0] - 1, 1), (whole[1][0] + 1, 2)):
        lecturer.session.play_to(int(stop))
        assert alarms() == whole[:count]


@pytest.mark.parametrize("tracker", ["profiles", "histogram"])
def test_alarms_stay_through_play_across_the_ends_of_chunks(say, tracker):
    text = (say.english * 5 + say.french * 4 + say.arabic * 3) * 25
    analysis, seen = Analysis.of(Source(text), Settings.of(tracker)), []
    for stop in (390, 800, 15_000, 17_999, 18_000, 20_000, None):
        *_, analysis = filter(None, refine(analysis, lambda stop=stop: Focus(0, 4000, stop)))
        seen.append((analysis.stop, Curves(analysis).alarms(analysis.stop).tolist()))
    whole = seen[-1][1]
    assert all(alarms == [each for each in whole if each <= stop] for stop, alarms in seen)


def test_a_switch_has_one_alarm_and_a_late_one_is_not_attributed_to_it():
    late = delays(np.array([5.0, 110, 120, 900]), np.array([100, 300]))
    np.testing.assert_array_equal(late, [np.nan, 10, np.nan, np.nan])


def test_the_inspector_follows_the_cursor_and_play_and_agrees_with_the_plot(lecturer):
    def description():
        for _ in range(2):  # the first painting asks for the workings
            lecturer.window.inspector.repaint()
            lecturer.wait()
        return lecturer.window.inspector.accessibleDescription()

    for offset in (336, 340, 615):
        lecturer.session.select(offset)
        share = lecturer.window.plot.scene.sections[1].lanes[0].strip.traces["forward"].at(offset - 1)
        assert f"level {round(6 * share)} of 0 to 6" in description()
    lecturer.session.play_to(500)
    assert "level 6" in description()
    lecturer.window.plot_pane.tabs.setCurrentIndex(1)
    assert "ا " in description()
    lecturer.window.plot_pane.tabs.setCurrentIndex(2)
    lecturer.session.play_to(300)
    assert "Component A" in description() and "th" in description().partition("pairs")[2]
    lecturer.session.play_to(600)
    assert "Component B" in description() and "ال" in description()


def test_the_full_screen_enlarges_the_labels_and_leaves_the_layout_as_it_was(lecturer):
    window, points = lecturer.window, lecturer.view.points
    lecturer.press("F11")
    assert window.isFullScreen() and window.plot.magnification > 1 and lecturer.view.points > points
    assert window.inspector.isVisible() and not window.queue.isVisible()
    lecturer.attend()
    lecturer.press("Esc")
    assert not window.isFullScreen() and (window.plot.magnification, lecturer.view.points) == (1, points)
    assert window.queue.isVisible() and window.inspector.isVisible()


def test_a_picture_has_the_chosen_lanes_and_size_on_white(lecturer):
    def choose(dialog):
        for row in range(dialog.lanes.count()):
            wanted = "all bits" in dialog.lanes.item(row).text()
            dialog.lanes.item(row).setCheckState(Qt.CheckState.Checked if wanted else Qt.CheckState.Unchecked)
        dialog.numbers[0].setValue(900)
        dialog.accept()

    lecturer.choose("Dark")
    image = QImage(str(lecturer.write("Plot as PNG…", "plot.png", choose)))
    assert image.size().toTuple() == (900, 1080) and image.pixelColor(1, 1).name() == "#ffffff"
    drawing = lecturer.write("Plot as SVG…", "plot.svg", choose).read_text("utf-8")
    assert "all bits" in drawing and "outside" not in drawing


def test_the_curves_are_exported_as_they_are_plotted(lecturer):
    with lecturer.write("CSV of curves…", "curves.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["lane"] == "bits:top-bit"]
    trace = lecturer.window.plot.scene.sections[1].lanes[0].strip.traces["forward"]
    assert [int(row["offset"]) for row in rows] == trace.positions.tolist()
    assert [float(row["value"]) for row in rows] == pytest.approx(trace.values[0], abs=1e-5)
