"""Tasks that use the whole window: correcting, saving, recovering, teaching and remembering the layout."""

import json
import random
import stat
import subprocess
import sys

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QMessageBox,
    QTextBrowser,
    QWidget,
)

from langseam.formats.source import Source
from langseam.settings import Settings
from langseam.trackers.registry import TRACKERS
from langseam_app.desktop import theme
from langseam_app.desktop.document.document import Document
from langseam_app.desktop.review.queue_model import CONFIDENCE
from langseam_app.samples import SAMPLES


def test_a_correction_lasts_through_settings_edits_undo_saving_and_export(new_user, say):
    user, words = new_user(), "the harbour at dawn, "

    def expected(shift):
        start = say.english.index(words) + shift
        return [(start, "en", "cy"), (start + len(words), "cy", "en"), (len(say.english) + shift, "en", "fr")]

    def check(user, shift=0):
        assert user.offsets == [row[0] for row in expected(shift)]
        assert (words.strip(), "cy") in user.stretches
        assert [row[CONFIDENCE] == "set by\nyou" for row in user.rows] == [True, True, False]

    user.paste(say.english + say.french)
    user.select(words)
    user.press("Ctrl+L")
    user.dialog()
    user.type("wels")
    user.press("Return")
    user.attend()
    check(user)

    user.set_parameter("unit", "sentence")
    check(user)
    user.press("Ctrl+Home")
    user.paste("Good morning. ")
    check(user, 14)
    user.press("Ctrl+Z")
    check(user)
    user.press("Ctrl+Z")
    assert user.offsets == [len(say.english)]
    user.press("Ctrl+Y", "Ctrl+Y")
    check(user, 14)

    assert user.window.isWindowModified()
    path = user.write("Save", "work.json")
    assert not user.window.isWindowModified() and "work.json" in user.window.windowTitle()
    later = new_user()
    later.open(path)
    check(later, 14)
    assert dict(later.session.document.settings.parameters)["unit"] == "sentence"
    assert later.exported_switches() == expected(14)

    later.select(words)
    later.press("Ctrl+R", "Ctrl+S")
    assert later.offsets == [len(say.english) + 14]
    assert json.loads(path.read_bytes())["corrections"] == []


def test_saved_spans_are_shown_even_if_the_tracker_now_disagrees(user, say):
    user.paste(say.english + say.french)
    path = user.write("Save", "work.json")
    path.write_text(path.read_text("utf-8").replace('"fr"', '"oc"'), "utf-8")
    user.open(path)
    assert user.exported_switches() == [(len(say.english), "en", "oc")]
    user.press("Ctrl+Home")
    user.type("x")
    assert [language for _, language in user.stretches] == ["en", "fr"]


def test_flags_are_dragged_added_and_deleted(user, say):
    user.paste(say.english + say.french)
    plot, left = user.window.plot, Qt.MouseButton.LeftButton
    target = user.text.index("quitté")
    user.qtbot.mousePress(plot, left, pos=plot.point_of(user.offsets[0]))
    user.qtbot.mouseMove(plot, plot.point_of(target + 1))
    user.qtbot.mouseRelease(plot, left, pos=plot.point_of(target + 1))
    assert user.offsets == [target]

    point = user.view.point_of(user.text.index("personne") + 2)
    user.qtbot.mouseClick(user.view.viewport(), Qt.MouseButton.RightButton, pos=point)
    if menu := QApplication.activePopupWidget():
        menu.close()
    user.view.setFocus()
    user.press("Ctrl+I")
    user.dialog()
    user.type("de")
    user.press("Return")
    user.attend()
    assert user.stretches[-1] == ("personne à bord n'avait bien dormi.", "de")

    table = user.window.queue.table
    user.click(table.viewport(), QPoint(20, 10))
    user.press("Del")
    assert [language for _, language in user.stretches] == ["en", "de"]
    user.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert user.offsets == [len(say.english)]


CRASH = """
import os, signal, sys
from PySide6.QtWidgets import QApplication
from langseam.corrections import Corrections
from langseam.runtime.user_folder import home
from langseam_app.desktop.window import Window

application = QApplication([])
window = Window()
application.clipboard().setText(sys.argv[1])
window.text.view.paste()
window.session.correct(Corrections().with_language(0, 10, "cy"))
while not any(home().glob("unsaved/*.json")):
    application.processEvents()
os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL and Unix permissions")
def test_unsaved_work_comes_back_after_the_process_is_killed(new_user, say, home):
    text = say.english + say.french
    assert subprocess.run([sys.executable, "-c", CRASH, text], timeout=100).returncode == -9
    (copy,) = home.glob("unsaved/*.json")
    assert stat.S_IMODE(copy.stat().st_mode) == 0o600

    user = new_user()
    user.open(SAMPLES[0].path)
    assert "unsaved work" in user.notice
    user.click(user.window.notice.button)
    assert user.text == text and user.window.isWindowModified()
    assert [language for _, language in user.stretches] == ["cy", "en", "fr"]
    assert new_user().window.recovery.abandoned() == []  # a running window's copy is left alone

    user.will_answer(QMessageBox.StandardButton.Discard)
    assert user.window.close()
    assert list(home.glob("unsaved/*")) == []


def test_a_language_is_taught_from_the_selection_found_and_forgotten(user, say):
    rng = random.Random(0)
    words = ["".join(rng.choices(["zo", "qua", "xi", "vur", "kth", "oo"], k=3)) for _ in range(400)]
    sample = " ".join(words[:388])
    user.paste(f"{sample}. {say.english}{' '.join(words[388:])}.")
    user.select(sample)
    user.press("Ctrl+T")
    user.dialog()
    user.type("<i>Zoqua")
    user.press("Return")
    user.attend()
    assert "Taught <i>Zoqua (qaa)" in user.notice and "small" in user.notice
    assert [language for _, language in user.stretches] == ["qaa", "en", "qaa"]
    assert "&lt;i&gt;Zoqua" in user.window.legend.text()

    forget = user.action("Forget").menu()
    forget.aboutToShow.emit()
    user.will_answer(QMessageBox.StandardButton.Yes)
    forget.actions()[0].trigger()
    user.wait()
    assert "qaa" not in [language for _, language in user.stretches]


def test_theme_text_size_and_panels_are_remembered(new_user, say):
    user = new_user()
    user.open_text(say.english)
    user.choose("Dark")
    user.choose("Inspector")
    user.press("Ctrl++", "Ctrl++")
    assert user.window.plot.grab().toImage().pixelColor(2, 2).lightness() < 50
    points = user.view.points
    user.window.close()
    theme.apply_theme("light")
    later = new_user()
    later.open_text(say.french)
    assert later.view.points == points == 13 and not later.window.inspector.isVisible()
    assert later.view.palette().base().color().lightness() < 50


def test_controls_have_accessible_names_and_no_two_commands_share_keys(user):
    user.open(SAMPLES[0].path)
    user.choose("Settings")
    for widget in user.window.findChildren(QWidget):
        if widget.isVisible() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy():
            labelled = isinstance(widget, QAbstractButton) and widget.text()
            assert widget.accessibleName() or labelled, widget
    keys = [key.toString() for each in user.window.findChildren(QAction) for key in each.shortcuts()]
    assert len(keys) == len(set(keys))


def test_help_explains_every_lane(user, say):
    user.press("F1")
    explained = next(
        each for each in user.window.findChildren(QTextBrowser) if each.accessibleName() == "Help"
    )
    user.window.begin(str(SAMPLES[0].path))
    for info in TRACKERS.values():
        user.choose(info.label)
        for strip in user.session.state.main.curves.lanes:
            assert strip.label.rpartition(": ")[2][:16].lower() in " ".join(
                explained.toPlainText().lower().split()
            )


def test_the_views_are_bound_to_another_document_and_back(user, say):
    user.paste(say.english + say.french)
    user.select("the harbour")
    user.window.correcting.set_language("cy")
    first, rows, cursor = user.session.state, user.rows, user.session.cursor
    analysis = first.main.analysis
    user.session.open(Document(Source(say.german + say.arabic), Settings.of("bits")))
    user.wait()
    assert user.offsets == [len(say.german)] and user.action("Bits").isChecked()

    user.session.bind(first)
    user.wait()
    assert (user.rows, user.view.toPlainText()) == (rows, say.english + say.french)
    assert user.view.textCursor().position() == cursor and first.main.analysis is analysis
    user.press("Ctrl+Z")
    assert user.offsets == [len(say.english)]


def test_find_next_moves_on_after_a_correction(user, say):
    user.paste(say.english * 3)
    user.press("Ctrl+Home", "Ctrl+F")
    user.type("arbour")
    for line in range(3):
        assert user.session.selection[0] == user.text.index("arbour", line * len(say.english))
        user.window.correcting.set_language("cy")
        user.choose("Find Next")


def test_work_opened_from_json_lines_is_saved_anew(user, say):
    user.paste(say.english)
    path = user.write("JSON Lines…", "work.jsonl")
    user.will_answer(QMessageBox.StandardButton.Discard)
    user.open(path)
    user.attend()
    user.paste(say.french)
    assert user.session.document.saved_path == ""
    assert json.loads(user.write("Save", "work.json").read_bytes())["text"] == user.text


def test_a_span_with_no_language_has_a_row(user, say):
    user.paste(say.english * 2 + say.french)
    user.select("the harbour")
    user.window.correcting.set_language("zxx")
    start = user.text.index("the harbour")
    assert user.offsets == [start, 2 * len(say.english)] and user.rows[0][1] == "No language"
    assert (
        user.window.queue.count.text().startswith("1 switch,")
        and user.window.queue.table.currentIndex().row() == 0
    )
    user.window.queue.language_filter.setCurrentText("No language")
    assert user.offsets == [start]


def test_an_unticked_box_shows_in_the_dark_theme(user):
    user.choose("Dark")
    user.press("Ctrl+Shift+L")
    dialog = user.dialog()
    picture = dialog.grab().toImage()
    for widget, corner in ((dialog.allow_others, QPoint()), (dialog.list, QPoint(2, 30))):
        left, top = (widget.pos() + corner).toTuple()
        assert (
            max(picture.pixelColor(left + x, top + y).lightness() for x in range(14) for y in range(20)) > 120
        )
    user.press("Esc")


def test_a_pasted_picture_is_said_to_need_ocr(user):
    QApplication.clipboard().setImage(user.view.grab().toImage())
    user.view.setFocus()
    user.press("Ctrl+V")
    assert "OCR" in user.notice and user.text == ""
