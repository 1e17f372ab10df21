"""Tells whether a file is still the one that this window read or wrote."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile

from langseam.runtime.user_folder import home
from langseam_app.desktop.document.document import Stamp


def stamp_of(path: str) -> Stamp | None:
    """None if there is no such file."""
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


def write_unless_changed(path: str, known: Stamp | None, write: Callable[[], object]) -> Stamp | None:
    """The stamp after `write`, or None if someone else has written `path` since it was `known`.

    The user's windows take turns, so that two cannot both find the file unchanged.
    """
    with suppress(OSError):  # with no folder for the lock, the check alone must do
        home().mkdir(parents=True, exist_ok=True)
    turn = QLockFile(str(home() / "saving.lock"))
    turn.lock()
    try:
        if stamp_of(path) not in (known, None):
            return None
        write()
        return stamp_of(path)
    finally:
        turn.unlock()
