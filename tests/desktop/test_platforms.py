"""What depends on the operating system or on Qt: stored layouts, keys, threads and processes."""

import os
import subprocess
import sys
from functools import partial

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDockWidget, QMainWindow

from langseam_app import desktop
from langseam_app.desktop.jobs.subprocess_call import call_in_subprocess
from langseam_app.desktop.session.preferences import Preferences


def test_panels_stored_in_an_earlier_format_get_the_default_layout(new_user):
    earlier, left = QMainWindow(), Qt.DockWidgetArea.LeftDockWidgetArea
    for name in ("Switches", "Settings"):
        earlier.addDockWidget(left, QDockWidget(name, earlier, objectName=name))
    Preferences().setValue("panels", earlier.saveState())
    Preferences().setValue("points", 15)
    user = new_user()
    user.paste("Some text")
    assert user.window.queue.isVisible() and user.window.inspector.isVisible() and user.view.points == 15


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
def test_a_process_that_nobody_waits_for_has_low_priority():
    niceness = partial(os.nice, 0)
    assert call_in_subprocess(niceness) == niceness()
    assert call_in_subprocess(niceness, awaited=False) == min(niceness() + 10, 19)
