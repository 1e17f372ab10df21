"""Starting the application, and opening files, samples and dropped text."""

import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMessageBox

import langseam
from langseam.settings import Settings
from langseam_app import desktop
from langseam_app.desktop.session.preferences import Preferences
from langseam_app.desktop.window import Window
from langseam_app.samples import SAMPLES

Button = QMessageBox.StandardButton


def test_the_empty_window_offers_the_sample_with_one_click(user):
    assert user.window.text.welcome.isVisible()
    user.click(user.window.text.welcome.sample_button)
    text = SAMPLES[0].path.read_text("utf-8")
    assert not user.window.text.welcome.isVisible()
    assert "english-arabic.txt" in user.window.windowTitle()
    assert user.view.toPlainText() == text
    assert user.offsets == [switch.offset for switch in langseam.track(text).switches]
    assert user.rows[0][1] == "English\nArabic"
    assert "English" in user.window.legend.text() and "Arabic" in user.window.legend.text()


def test_every_sample_opens_from_the_menu(user):
    for sample in SAMPLES:
        user.choose(sample.label)
        work = langseam.track_file(sample.path)
        assert (user.text, user.session.findings.result) == (work.source.text, work.result)


def test_settings_hold_for_their_own_file_and_only_the_tracker_carries_over(user, say):
    user.session.set_parameter("profiles", "sensitivity", 0.9)
    user.open_text(say.english + say.french)
    assert user.session.document.settings == Settings.of(marks="auto", sensitivity=0.9)  # chosen beforehand
    user.session.set_parameter("profiles", "unit", "paragraph")
    user.session.choose_languages(["en", "fr"])
    user.open_text(say.english + say.french)
    assert user.session.document.settings == Settings.of(
        "profiles", ["en", "fr"], marks="auto", sensitivity=0.9, unit="paragraph"
    )
    user.open_text(say.english + say.german, "next.txt")
    assert user.session.document.settings == Settings.of(marks="auto") and user.offsets == [len(say.english)]

    user.session.choose_tracker("bits")
    user.session.set_parameter("bits", "unit", "sentence")
    user.choose("New")
    assert user.session.document.settings == Settings.of("bits", marks="auto")


def test_the_open_dialog_lists_compressed_files(user):
    filters = []
    user.will_answer(lambda dialog: (filters.extend(dialog.nameFilters()), dialog.reject()))
    user.choose("Open…")
    assert "*.gz" in filters[0]


def test_open_and_then_the_recent_files(user, say):
    path = user.folder / "Q&A notes.txt"
    path.write_text(say.english + say.french, "utf-8")
    user.will_answer(path)
    user.choose("Open…")
    assert user.offsets == [len(say.english)]
    user.choose("New")
    assert (user.text, user.rows) == ("", [])
    recent = user.action("Open Recent").menu()
    recent.aboutToShow.emit()
    assert recent.actions()[0].text().startswith("Q&&A notes.txt")
    recent.actions()[0].trigger()
    user.wait()
    assert user.offsets == [len(say.english)]


def test_a_file_that_is_opened_again_moves_to_the_top_of_the_recent_files(tmp_path):
    first, second = (str(tmp_path / name) for name in ("first.txt", "second.txt"))
    for path in (first, second, first):
        Preferences().add_recent(path)
    assert Preferences().recent_files == [first, second]


def test_a_dropped_file_opens_and_dropped_text_goes_in(user, say):
    path = user.folder / "dropped.txt"
    path.write_text(say.french, "utf-8")
    file, text = QMimeData(), QMimeData()
    file.setUrls([QUrl.fromLocalFile(path)])
    text.setText(say.english)
    for data in (file, text):
        for kind in (QDragEnterEvent, QDropEvent):
            buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
            QApplication.sendEvent(
                user.window, kind(QPoint(200, 200), Qt.DropAction.CopyAction, data, *buttons)
            )
        user.wait()
    assert user.stretches == [(say.english.strip(), "en"), (say.french.strip(), "fr")]


@pytest.mark.parametrize(("content", "cause"), [(None, "No such file"), (bytes(range(256)) * 9, "binary")])
def test_a_bad_file_gets_a_message_and_the_text_stays(user, say, content, cause):
    user.paste(say.english)
    path = user.folder / "<b>bad.txt"
    if content:
        path.write_bytes(content)
    user.open(path)
    assert str(path) in user.notice and cause in user.notice
    assert user.window.notice.label.textFormat() == Qt.TextFormat.PlainText
    assert user.text == say.english


def test_the_encoding_is_shown_and_can_be_overridden(user, say):
    path = user.folder / "arabic.txt"
    path.write_bytes((say.english + say.arabic * 2).encode("cp1256"))
    user.open(path)
    assert (user.window.status.encoding.text(), user.text) == ("CP1256", say.english + say.arabic * 2)
    user.choose("Cyrillic (cp1251)")
    assert (user.window.status.encoding.text(), user.text) == ("CP1251", path.read_bytes().decode("cp1251"))


def test_subtitles_show_times_and_are_edited_only_as_plain_text(user, say):
    cues = (
        f"1\n00:00:01,000 --> 00:00:04,000\n{say.english}\n\n2\n00:01:05,000 --> 00:01:09,000\n{say.french}\n"
    )
    user.open_text(cues, "film.srt")
    assert user.rows[0][0].endswith("\n01:05")
    text = user.text
    user.type("x")
    user.paste("y")
    assert user.text == text and "is read-only" in user.notice
    user.click(user.window.notice.button)
    user.view.setFocus()
    user.type("x")
    assert user.text == "x" + text


def test_typed_text_is_not_lost_without_a_prompt(user, say):
    user.paste(say.english)
    for leave in (user.window.close, lambda: user.choose("New"), lambda: user.choose(SAMPLES[0].label)):
        user.will_answer(Button.Cancel)
        leave()
        assert user.window.isVisible() and user.text == say.english
    user.will_answer(Button.Save, user.folder / "kept")
    user.window.close()
    user.wait()
    assert not user.window.isVisible()
    assert say.english in (user.folder / "kept.json").read_text("utf-8")


def test_the_window_stays_open_if_saving_fails(user, say):
    user.paste(say.english)
    user.session.document.saved_path = str(user.folder / "gone" / "work.json")
    user.will_answer(Button.Save)
    user.window.close()
    user.wait()
    assert user.window.isVisible() and "folder does not exist" in user.notice


def test_the_window_shows_before_numba_loads():
    script = (
        f"import sys; from PySide6.QtWidgets import QApplication; from {Window.__module__} import Window;"
        "app = QApplication([]); window = Window(); window.show(); app.processEvents();"
        "print('numba' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "False\n"


START = """
from PySide6.QtWidgets import QApplication
from langseam_app.desktop import main

def describe(application):
    (window,) = (each for each in application.topLevelWidgets() if each.isVisible())
    print(application.desktopFileName(), window.windowIcon().pixmap(64).toImage().pixelColor(8, 32).name())

QApplication.exec = describe
main()
"""


def test_the_application_has_the_icon_and_the_name_of_its_desktop_entry():
    name, colour = subprocess.run(
        [sys.executable, "-c", START], capture_output=True, text=True
    ).stdout.split()
    assert (Path(__file__).parents[2] / "application" / f"{name}.desktop").is_file()
    assert f'fill="{colour}"' in Path(desktop.__file__).with_name("icon.svg").read_text()
