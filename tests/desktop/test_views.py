"""The text, the plot and the list of switches, and how they follow each other and the analysis."""

import csv
import io
import threading

import pytest
from numba import njit
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QHelpEvent, QTextDocument
from PySide6.QtWidgets import QApplication, QMessageBox, QToolTip

import langseam
from langseam import engine
from langseam.corrections import Corrections
from langseam.formats import Source
from langseam_app.desktop.plot.scene import sections_of
from langseam_app.desktop.review.queue_model import CONFIDENCE, LANGUAGES
from langseam_app.samples import SAMPLES


@pytest.fixture
def reader(user):
    user.open(SAMPLES[0].path)
    return user


def tip():
    page = QTextDocument()
    page.setHtml(QToolTip.text())
    return page.toPlainText()


def shown_place(user):
    """Returns the position of the text's cursor and the table's current row."""
    return user.view.textCursor().position(), user.window.queue.table.currentIndex().row()


def test_a_click_in_any_view_shows_that_place_in_the_others(reader):
    plot, table, offsets = reader.window.plot, reader.window.queue.table, reader.offsets
    reader.click(plot, plot.point_of(offsets[-1]) + QPoint(4, 0))
    assert shown_place(reader) == (offsets[-1], len(offsets) - 1)
    assert reader.view.viewport().rect().contains(reader.view.cursorRect())

    plot.set_view(1400, 1600)
    reader.click(table.viewport(), table.visualRect(table.model().index(1, 2)).center())
    assert shown_place(reader) == (offsets[1], 1)
    assert plot.view[0] < offsets[1] < plot.view[1]

    reader.view.reveal(offsets[2] + 20)
    reader.click(reader.view.viewport(), reader.view.point_of(offsets[2] + 20))
    assert shown_place(reader)[1] == 2
    assert plot.view[0] < offsets[2] < plot.view[1]


def test_keys_go_from_switch_to_switch(reader):
    reader.press("F8", "F8", "F8", "Shift+F8")
    assert shown_place(reader) == (reader.offsets[1], 1)


def test_going_from_switch_to_switch_wraps_around(reader):
    reader.press("Shift+F8")
    assert reader.session.cursor == reader.offsets[-1]
    reader.press("F8")
    assert reader.session.cursor == reader.offsets[0]


def test_spans_are_tinted_and_arabic_runs_from_the_right(user, say):
    user.open_text(f"{say.english}{say.arabic[:30]}\n{say.arabic}")
    picture, middle = user.view.viewport().grab().toImage(), user.view.viewport().width() / 2
    for tag, offset in (("en", 3), ("ar", len(say.english) + 5), ("ar", len(user.text) - 8)):
        left, right = user.view.point_of(offset), user.view.point_of(offset + 1)
        tint = picture.pixelColor((left + right) / 2)  # of a space
        assert tint.hue() == pytest.approx(user.session.colours.of(tag).hue(), abs=3)
    start = user.text.index("\n") + 1
    assert user.view.point_of(start).x() > user.view.point_of(start + 5).x() > middle


def test_hovering_shows_the_text_under_the_plot_and_the_languages_of_a_word(user, say):
    user.open_text(f"{say.english}<b>x</b> {say.french}")
    plot, place = user.window.plot, user.text.index("bateau")
    user.qtbot.mouseMove(plot, plot.point_of(place + 12) + QPoint(0, 80))
    user.qtbot.waitUntil(lambda: "French" in tip())
    assert "<b>x</b> Le bateau" in tip()

    point = user.view.point_of(place + 2)
    QApplication.sendEvent(
        user.view.viewport(), QHelpEvent(QEvent.Type.ToolTip, point, user.view.mapToGlobal(point))
    )
    user.wait()
    heading, word, first, score, *_ = filter(None, tip().splitlines())
    assert heading.startswith("French, confidence") and "bateau" in word
    assert first.strip() == "French" and score.endswith("%")


def test_the_papers_models_show_their_own_flags_but_the_main_tracker_decides_the_export(reader):
    tabs, text = reader.window.plot_pane.tabs, reader.text
    for index, tracker in enumerate(["bits", "histogram", "mixture"]):
        reader.click(tabs, tabs.tabRect(index).center())
        main, paper = sections_of(reader.session)
        assert (main.name, paper.name) == ("Profiles", tracker.title()) and paper.lanes
        assert paper.findings.result == langseam.track(text, tracker)
    assert [row[0] for row in reader.exported_switches()] == [s.offset for s in langseam.track(text).switches]

    reader.choose("Bits")
    reader.set_parameter("resolution", 40)
    expected = [(s.offset, s.before, s.after) for s in langseam.track(text, "bits", resolution=40).switches]
    assert reader.exported_switches() == expected
    assert expected != [(s.offset, s.before, s.after) for s in langseam.track(text, "bits").switches]
    assert reader.offsets == [row[0] for row in expected]
    assert sections_of(reader.session)[0].curves.lanes[-1].threshold is not None


def test_play_grows_the_curves_and_finds_provisional_flags(reader):
    window, offsets = reader.window, reader.offsets
    reader.press("F6", "F6")
    assert reader.session.state.main.shown.stop == len("The old ") and reader.rows == []

    window.toolbar.speed.setCurrentText("1,000 / s")
    window.menus.play.trigger()
    # A flag on the last few letters may be taken back.
    reader.qtbot.waitUntil(lambda: reader.session.state.main.shown.stop > offsets[0] + 30)
    reader.choose("Pause")
    stop = reader.session.state.main.shown.stop
    assert reader.offsets == [switch.offset for switch in langseam.track(reader.text[:stop]).switches]
    assert reader.rows[-1][CONFIDENCE].endswith("so far")
    for lane in window.plot.scene.lanes:
        assert (
            stop - 30
            < max(trace.positions[-1] for trace in lane.strip.traces.values())
            <= stop
            < len(reader.text)
        )
    reader.qtbot.wait(100)
    assert reader.session.state.main.shown.stop == stop

    window.toolbar.speed.setCurrentText("10,000 / s")
    window.menus.play.trigger()
    reader.qtbot.waitUntil(lambda: not window.playback.running)
    assert reader.offsets == offsets and "so far" not in str(reader.rows)


def test_cancel_stops_the_analysis_and_resume_finishes_it(user, say, monkeypatch):
    text, gate, chunks = (say.english + say.french) * 1000, threading.Event(), engine.chunks
    monkeypatch.setattr(
        engine,
        "chunks",
        lambda text, settings, resume, *rest, **named: (
            (not resume or gate.wait(60)) and chunks(text, settings, resume, *rest, **named)
        ),
    )
    status = user.window.status
    QApplication.clipboard().setText(text)
    user.view.paste()
    user.qtbot.waitUntil(lambda: bool(user.rows) and status.cancel_button.isVisible(), timeout=120_000)
    assert status.progress.isVisible()
    user.click(status.cancel_button)
    gate.set()
    user.session.scheduler.main.worker.wait()
    user.wait()
    assert 0 < len(user.rows) < 300 and "stopped at 10%" in status.activity.text()
    assert len(user.exported_switches()) == 1999
    user.click(status.resume_button)
    assert user.window.queue.count.text() == "1,999 switches"


def test_the_picker_restricts_the_languages(user, say):
    user.paste(say.english + say.french + say.german)
    user.press("Ctrl+Shift+L")
    user.dialog()
    for query in ("engl", "de"):
        user.type(query)
        user.press("Return")
    user.press("Return")
    assert set(user.session.document.settings.languages) == {"en", "de"}
    assert "French" not in user.window.legend.text() and "German" in user.window.legend.text()
    assert user.window.menus.restrict.iconText() == "Only de, en"
    user.will_answer(QMessageBox.StandardButton.Discard)
    user.open_text(say.french)
    assert user.stretches == [(say.french.strip(), "fr")]


def test_the_picker_prefers_languages_and_saving_keeps_them(user, say):
    user.paste("hospital")
    assert user.stretches == [("hospital", "en")]
    user.press("Ctrl+Shift+L")
    dialog = user.dialog()
    user.type("pt")
    user.press("Return")
    dialog.allow_others.click()
    user.click(dialog.buttons.button(dialog.buttons.StandardButton.Ok))
    user.attend()
    assert user.stretches == [("hospital", "pt")]
    user.session.choose_tracker("bits")
    user.session.choose_tracker("profiles")
    user.set_parameter("sensitivity", 0.6)
    path = user.write("Save", "work.json")
    user.open_text(say.french)
    assert user.window.menus.restrict.iconText() == "Languages"

    user.open(path)
    assert user.window.menus.restrict.iconText() == "Prefer pt"
    user.paste(say.french)
    assert user.stretches[0][1] == "fr"
    user.press("Ctrl+Shift+L")
    assert user.dialog().choice == ([], ["pt"])
    user.press("Esc")


def test_the_picker_keeps_a_preference_within_a_limit(user, say):
    user.paste(say.english)
    user.session.choose_languages(["en", "pt"], ["pt"])
    user.press("Ctrl+Shift+L")
    user.dialog()
    user.press("Return")
    settings = user.session.document.settings
    assert (settings.languages, settings.prefer) == (("en", "pt"), ("pt",))


def test_a_language_keeps_its_colour_from_text_to_text(user, say):
    user.open_text(say.french)
    french = user.session.colours.of("fr")
    user.open_text(say.english * 3 + say.german * 2 + say.french, "other.txt")
    assert user.session.colours.of("fr") == french
    assert len({user.session.colours.of(tag).name() for tag in ("en", "fr", "de")}) == 3


def test_the_table_sorts_filters_and_copies(user, say):
    user.paste(f"{say.english}{say.german}{say.french}{say.english}")
    table = user.window.queue
    table.table.sortByColumn(LANGUAGES, Qt.SortOrder.DescendingOrder)
    assert [row[LANGUAGES] for row in user.rows] == ["German\nFrench", "French\nEnglish", "English\nGerman"]
    table.language_filter.setCurrentText("German")
    assert table.count.text() == "2 of 3"
    table.table.setFocus()
    user.press("Ctrl+A", "Ctrl+C")
    copied = list(csv.DictReader(io.StringIO(QApplication.clipboard().text()), dialect="excel-tab"))
    assert [(row["after"], row["text_after"][:3]) for row in copied] == [("fr", "Le "), ("de", "Die")]
    table.confidence_filter.setCurrentText("Below 50%")
    assert user.rows == []


def test_copied_rows_hold_no_formula(user):
    user.paste("Total =1+1 and more words")
    user.session.correct(Corrections().with_language(0, 6, "cy"))
    user.window.queue.table.copy()
    user.wait()
    assert "\t'=1+1 and more" in QApplication.clipboard().text()


def test_the_plot_survives_a_thousand_repaints(user, say):
    """PySide6 6.12.0 aborted within 250."""
    user.paste(say.english)
    user.choose("The Papers' Models")
    plot, before = user.window.plot, user.window.plot.grab().toImage()
    for _ in range(1000):
        plot.repaint(0, 0, 60, 60)
    assert plot.grab().toImage() == before


def test_on_first_use_play_waits_and_the_switches_come_before_the_curves(user, say, monkeypatch):
    decided, drawn, chunks, lanes = threading.Event(), threading.Event(), engine.chunks, engine.lanes

    def compiling(*arguments, **named):
        decided.wait(60)
        njit(lambda: 0)()
        return chunks(*arguments, **named)

    monkeypatch.setattr(engine, "chunks", compiling)
    monkeypatch.setattr(engine, "lanes", lambda *arguments: drawn.wait(60) and lanes(*arguments))
    window, session = user.window, user.session
    window.files.show(Source((say.english + say.arabic) * 5))
    window.playback.speed = 10
    window.playback.play_from(100)
    user.qtbot.wait(300)
    assert session.now == 100
    window.playback.stop()
    decided.set()
    user.qtbot.waitUntil(lambda: len(user.rows) == 9, timeout=60_000)
    assert not session.scheduler.main.fresh_curves
    drawn.set()
    user.wait()
    assert session.scheduler.main.fresh_curves and len(user.rows) == 9


def test_an_empty_window_says_that_it_is_compiling_and_for_how_long(user, monkeypatch):
    done, status = threading.Event(), user.window.status.activity
    monkeypatch.setattr(langseam, "track", lambda _: (njit(lambda: 0)(), done.wait(60)))
    user.window.begin()
    user.qtbot.waitUntil(lambda: "about half a minute" in status.text(), timeout=60_000)
    done.set()
    user.wait()
    assert not status.text()
