"""The window loses no work to another window or to a crash."""

import json
import os

import pytest
from PySide6.QtWidgets import QMessageBox

import langseam
from langseam import formats
from langseam.formats.source import Source, Work
from langseam.settings import Settings

Button = QMessageBox.StandardButton


@pytest.fixture
def two_windows(new_user, say):
    """Two windows on one saved file, which the first has saved again since the second read it."""
    first = new_user()
    first.paste(say.english)
    path = first.write("Save", "work.json")
    second = new_user()
    second.open(path)
    second.paste(say.german)
    first.attend()
    first.paste(say.french)
    first.press("Ctrl+S")
    second.attend()
    return first, second, path


def saved_text(path):
    return json.loads(path.read_bytes())["text"]


def test_a_file_that_another_window_has_saved_is_not_replaced_unasked(two_windows):
    first, second, path = two_windows
    second.will_answer(Button.Cancel)
    second.choose("Save")
    assert saved_text(path) == first.text and second.window.isWindowModified()

    second.will_answer(Button.Yes)
    second.choose("Save")
    assert saved_text(path) == second.text and not second.window.isWindowModified()


def test_both_versions_can_be_kept_while_closing(two_windows):
    first, second, path = two_windows
    second.will_answer(Button.Save, Button.No, second.folder / "mine.json")
    second.window.close()
    second.wait()
    assert (saved_text(path), saved_text(second.folder / "mine.json")) == (first.text, second.text)
    assert not second.window.isVisible()


def test_adding_the_json_ending_never_replaces_a_file_unasked(user, say):
    (other := user.folder / "work.txt.json").write_text("Other work")
    user.paste(say.english)
    user.write("Save", "work.txt")
    assert other.read_text() == "Other work" and "exists already" in user.notice


def test_the_recovery_copy_has_the_preferred_languages(user, say, home):
    user.session.choose_languages([], ["pt"])
    user.paste(say.english)
    user.qtbot.waitUntil(lambda: any(home.glob("unsaved/*.json")), timeout=30_000)
    assert formats.read(next(home.glob("unsaved/*.json"))).saved.settings.prefer == ("pt",)


def test_the_recovery_copy_is_deleted_once_the_work_is_saved(user, say, home):
    user.paste(say.english)
    user.qtbot.waitUntil(lambda: any(home.glob("unsaved/*.json")), timeout=30_000)
    user.write("Save", "work.json")
    user.qtbot.waitUntil(lambda: not any(home.glob("unsaved/*.json")), timeout=30_000)


def leave_copy(home, name, age, content):
    path = home / "unsaved" / f"{name}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, str):
        formats.export(Work(Source(content), Settings.of(), langseam.track(content)), path)
    else:
        path.write_bytes(content)
    os.utime(path, (1e9 - age, 1e9 - age))


@pytest.mark.parametrize("damage", [b"", b'{"format": "langseam", "text": "The fer', b"[1]", bytes(900)])
def test_a_damaged_copy_is_set_aside_and_every_good_one_comes_back(user, say, home, damage):
    leave_copy(home, "damaged", 0, damage)
    leave_copy(home, "newer", 1, say.english)
    leave_copy(home, "older", 2, say.french)
    user.window.begin()
    user.wait()
    assert user.text == say.english
    (kept,) = home.glob("unsaved/damaged/*")
    assert kept.read_bytes() == damage and str(kept) in user.notice

    user.will_answer(Button.Discard)
    user.click(user.window.notice.button)
    assert user.text == say.french and not user.window.notice.button.isVisible()


def test_saving_recovered_work_ends_its_notice_and_offers_the_next(user, say, home):
    leave_copy(home, "newer", 1, say.english)
    leave_copy(home, "older", 2, say.french)
    user.window.begin()
    user.wait()
    user.write("Save", "first.json")
    assert user.notice == "There is unsaved work from a run that ended suddenly."
    user.click(user.window.notice.button)
    assert user.text == say.french and "Save it to keep it" in user.notice
    user.write("Save", "second.json")
    assert not user.notice
