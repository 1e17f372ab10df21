"""Writes a file only if it has not changed since this window read or wrote it."""

from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import QLockFile

from langseam.runtime.user_folder import home
from langseam_app.file_version import FileVersion, version_of


def write_unless_changed(
    path: str, known: FileVersion | None, write: Callable[[], object]
) -> FileVersion | None:
    """Calls `write`, unless the file at `path` exists and is no longer the `known` version.

    The check and the write hold a lock that all the user's windows share, so that two of them cannot both
    find the file unchanged.

    Returns:
        The file's new version, or None if it was not written.
    """
    with suppress(OSError):  # without a folder for the lock, the check runs unlocked
        home().mkdir(parents=True, exist_ok=True)
    lock = QLockFile(str(home() / "saving.lock"))
    lock.lock()
    try:
        if version_of(path) not in (known, None):
            return None
        write()
        return version_of(path)
    finally:
        lock.unlock()
