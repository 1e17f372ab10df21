import json
import os
import subprocess
import sys
from functools import partial

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDockWidget, QMainWindow, QMessageBox

import langseam
from langseam import formats
from langseam.formats.source import Source, Work
from langseam.settings import Settings
from langseam_app import desktop
from langseam_app.desktop.jobs.subprocess_call import call_apart
from langseam_app.desktop.session.preferences import Preferences

Button = QMessageBox.StandardButton


@pytest.fixture
def rivals(new_user, say):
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


def test_a_file_that_another_window_has_saved_is_not_replaced_unasked(rivals):
    first, second, path = rivals
    second.will_answer(Button.Cancel)
    second.choose("Save")
    assert saved_text(path) == first.text and second.window.isWindowModified()

    second.will_answer(Button.Yes)
    second.choose("Save")
    assert saved_text(path) == second.text and not second.window.isWindowModified()


def test_both_versions_can_be_kept_while_closing(rivals):
    first, second, path = rivals
    second.will_answer(Button.Save, Button.No, second.folder / "mine.json")
    second.window.close()
    second.wait()
    assert (saved_text(path), saved_text(second.folder / "mine.json")) == (first.text, second.text)
    assert not second.window.isVisible()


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


def test_panels_that_an_earlier_release_stored_stay_where_they_were(new_user):
    earlier, left = QMainWindow(), Qt.DockWidgetArea.LeftDockWidgetArea
    for name in ("Switches", "Settings"):
        earlier.addDockWidget(left, QDockWidget(name, earlier, objectName=name))
    Preferences().setValue("panels", earlier.saveState())
    user = new_user()
    window, docks = user.window, user.window.docks
    assert window.dockWidgetArea(docks["switches"]) == left and docks["settings"].isVisible()
    assert not any(docks[name].isVisible() for name in ("contents", "review", "phrases"))
    user.choose("Phrases")
    assert window.tabifiedDockWidgets(docks["switches"]) == [docks["phrases"]]


COPY_AND_QUIT = """
from PySide6.QtWidgets import QApplication
from langseam.formats import Source
from langseam_app.desktop.window import Window

application = QApplication([])
window = Window()
window.files.show(Source("one\\r\\ntwo"))
window.text.view.selectAll()
window.text.view.copy()
copied = application.clipboard().mimeData()
assert (copied.formats(), copied.text()) == (["text/plain"], "one\\r\\ntwo")
window.close()
"""


def test_the_process_ends_cleanly_with_its_text_on_the_clipboard():
    assert subprocess.run([sys.executable, "-c", COPY_AND_QUIT], timeout=200).returncode == 0


def test_windows_gets_a_switch_interval_that_it_can_wait_for(monkeypatch):
    """CPython's timed wait there counts whole milliseconds, and a wait of none spins."""
    monkeypatch.setattr(sys, "platform", "win32")
    assert int(desktop.switch_interval() * 1e6) // 1000 >= 1


# As Qt spells them: on macOS, Ctrl is Command and Meta is Control.
TAKEN = {
    "macOS": "Ctrl+F1 Ctrl+F2 Ctrl+F3 Ctrl+F5 Ctrl+Alt+F5 Ctrl+H Ctrl+Alt+H Ctrl+M Ctrl+Space Ctrl+Tab Ctrl+`"
    " Ctrl+Shift+3 Ctrl+Shift+4 Ctrl+Shift+5 Ctrl+Shift+Q Ctrl+Shift+/ Ctrl+Alt+D Ctrl+Alt+8 Meta+Space",
    "Windows": "Alt+F4 Alt+Space Alt+Tab Ctrl+Esc Ctrl+Shift+Esc Ctrl+Shift+0 F10 Shift+F10 F12",
    "KDE and Xfce": " ".join(f"Ctrl+F{number} Alt+F{number}" for number in range(1, 13)),
    "input methods": "Ctrl+Space Shift+Space Ctrl+Shift+U Ctrl+;",
    "text fields on X11": "Ctrl+D Ctrl+E Ctrl+K Ctrl+U",
}


def test_no_command_has_keys_that_a_system_takes(user):
    ours = {key.toString() for each in user.window.findChildren(QAction) for key in each.shortcuts()}
    for system, keys in TAKEN.items():
        assert not ours & {QKeySequence(each).toString() for each in keys.split()}, system
    assert not [keys for keys in ours if "Ctrl+Alt" in keys]  # AltGr, which types letters on Windows


@pytest.mark.posix
def test_a_process_that_nobody_waits_for_gives_way():
    niceness = partial(os.nice, 0)
    assert call_apart(niceness) == niceness()
    assert call_apart(niceness, awaited=False) == min(niceness() + 10, 19)
