"""The Models and Review layouts."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QSplitter

from langseam_app.samples import SAMPLES


@pytest.fixture
def page(user, say):
    user.open_text(f'<html lang="en"><p>{say.english * 9}</p><p>{say.french}</p></html>', "page.html")
    return user


def is_tinted(user, words):
    offset = user.text.index(" ", user.text.index(words))
    middle = (user.view.point_of(offset) + user.view.point_of(offset + 1)) / 2
    return user.view.viewport().grab().toImage().pixelColor(middle).saturation() > 0


def test_a_document_opens_for_review_and_one_key_shows_the_models(page):
    window = page.window
    assert not (window.plot.isVisible() or window.inspector.isVisible() or window.toolbar.speed.isVisible())
    assert window.text.width() * window.text.height() > window.width() * window.height() / 2
    assert not is_tinted(page, "ferry") and is_tinted(page, "bateau")
    assert [row[1] for row in page.queued] == ["French"] and not page.session.scheduler.comparing
    page.press("F2")
    assert window.plot.isVisible() and window.inspector.isVisible() and is_tinted(page, "ferry")
    assert page.action("Models").isChecked() and not page.action("Review").isChecked()


def test_plain_text_a_sample_and_play_show_the_models(page, say):
    page.press("F6")
    assert page.window.plot.isVisible() and page.session.playing
    page.press("F2")
    assert not page.session.playing
    page.open(next(each.path for each in SAMPLES if each.path.suffix == ".csv"))
    assert page.window.plot.isVisible()
    page.press("F2")
    page.open_text(say.english)
    assert page.window.plot.isVisible() and page.window.queue.chooser.currentText() == "Switches"


def test_each_layout_remembers_its_own_panels_and_sizes(page, new_user):
    page.window.findChild(QSplitter).setSizes([700, 580])
    width = page.window.side.width()
    page.press("F2", "Ctrl+Shift+W")
    page.window.close()
    later = new_user()
    later.open(SAMPLES[0].path)
    assert not later.window.side.isVisible()
    later.press("F2")
    assert later.window.side.isVisible() and later.window.side.width() == pytest.approx(width, abs=5)


def test_each_layout_has_its_own_list_and_the_inspector_gives_way_to_a_review(page):
    window, chooser = page.window, page.window.queue.chooser
    page.press("F9", "F2")
    assert chooser.currentText() == "Switches" and window.inspector.isVisible()
    page.press("F2")
    assert chooser.currentText() == "Differs from the file"
    page.press("F2", "F7")
    assert not window.inspector.isVisible() and not page.action("Inspector").isChecked()
    page.press("Ctrl+Shift+I")
    assert window.inspector.isVisible() and page.action("Inspector").isChecked()


def test_a_list_opens_with_the_row_at_the_cursor_in_view(user, say):
    user.open_text(f'<html lang="en"><p>{(say.english + say.french) * 40}</p></html>', "page.html")
    user.session.select(user.text.rindex("bateau"))
    user.press("F2")
    table = user.window.queue.table
    assert table.currentIndex().row() == 78
    assert table.viewport().rect().intersects(table.visualRect(table.currentIndex()))


def test_a_click_on_the_ribbon_goes_to_that_place(page):
    ribbon, start = page.window.plot_pane.overview, page.text.index("Le bateau")
    point = QPoint(int(ribbon.width() * 0.96), 12)
    assert ribbon.grab().toImage().pixelColor(point) == page.session.colours.of("fr")
    page.click(ribbon, point)
    assert start < page.session.cursor < len(page.text)


def test_nothing_makes_the_window_outgrow_a_small_screen(page, say):
    """1920 x 1080 at 200% leaves 960 x 540, less the title bar and the task bar."""
    window = page.window
    page.select("ferry")
    window.correcting.set_language("fr")
    page.press("Ctrl+F")
    for _ in ("Review", "Models"):
        for keys in ("F7", "F9", "Ctrl+Shift+H", "Ctrl+Shift+M"):
            page.press(keys)
            assert window.minimumSizeHint().width() <= 960 and window.minimumSizeHint().height() <= 480
        page.press("F2")
