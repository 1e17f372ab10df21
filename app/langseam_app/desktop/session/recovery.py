"""Keeps a private copy of unsaved work, so that it survives a crash.

Each window locks its own copy. A copy whose lock can be taken was left by a process that has died.
"""

import time
import uuid
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QFileInfo, QLockFile, QObject, QTimer, Signal

from langseam import formats
from langseam.formats.source import Work
from langseam.result import NEW_RECORD, ROW, UNKNOWN, Result
from langseam.runtime.user_folder import home
from langseam_app.desktop.document.document import Document
from langseam_app.desktop.jobs.subprocess_call import call_in_subprocess_if_large
from langseam_app.desktop.jobs.worker import Worker
from langseam_app.desktop.session.session import Session

PAUSE = 1000  # milliseconds without a change before the copy is made, so that typing is not slowed
LONGEST_WAIT = 10  # seconds of continuous changes, after which the copy is no longer put off


class Recovery(QObject):
    """Writes the recovery copy soon after each change in `session`, and deletes it once the work is saved."""

    failed = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._folder = home() / "unsaved"
        self._path = self._folder / f"{uuid.uuid4().hex}.json"
        self._lock = _lock_of(self._path)
        self._warned = False
        self._due = 0.0
        self._worker = Worker(self)
        self._worker.failed.connect(self._warn)
        self._timer = QTimer(self, singleShot=True, interval=PAUSE)
        self._timer.timeout.connect(self._update_copy)
        session.changed.connect(self._note_change)

    def abandoned(self) -> list[Path]:
        """Returns the copies that no running window holds, the newest first."""
        copies = [
            path for path in self._folder.glob("*.json") if path != self._path and _lock_of(path).tryLock(0)
        ]
        return sorted(
            copies, key=lambda path: QFileInfo(path).lastModified().toMSecsSinceEpoch(), reverse=True
        )

    def adopt(self, path: Path) -> None:
        """Makes the abandoned copy at `path` this window's own, so that the work is never without a copy."""
        self.discard()
        self._path, self._lock = path, _lock_of(path)
        self._lock.tryLock(0)

    def discard(self) -> None:
        """Deletes this window's copy, after waiting for any write that is under way."""
        self._timer.stop()
        self._worker.cancel()
        self._worker.wait()
        if self._lock.isLocked():
            self._path.unlink(missing_ok=True)
            self._lock.unlock()

    def _note_change(self) -> None:
        if not self._timer.isActive():
            self._due = time.monotonic() + LONGEST_WAIT
        if time.monotonic() < self._due:
            self._timer.start()

    def _update_copy(self) -> None:
        document = self._session.document
        if not document.modified:
            if self._lock.isLocked():
                self._worker.call(partial(self._path.unlink, missing_ok=True))
            return
        try:
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
        except OSError as error:
            self._warn(f"{self._folder}: {error.strerror}")
            return
        if not self._lock.isLocked():
            self._lock.tryLock(0)
        write = partial(formats.export, path=self._path, format="json", private=True)
        # A large copy is written by a subprocess, so as not to slow what the user does next.
        self._worker.call(
            partial(
                call_in_subprocess_if_large,
                write,
                _work_without_result(document, tuple(self._session.state.legend)),
                awaited=False,
            )
        )

    def _warn(self, cause: str) -> None:
        if not self._warned:
            self._warned = True
            self.failed.emit(f"Unsaved work would not survive a crash, as no copy of it can be kept. {cause}")


def set_aside(copy: Path) -> Path:
    """Moves an unreadable `copy` to the folder "damaged" if possible, and returns its path after that."""
    try:
        (folder := copy.with_name("damaged")).mkdir(0o700, exist_ok=True)
        return copy.rename(folder / copy.name)
    except OSError:
        return copy


def _lock_of(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only once its process has gone, however old
    return lock


def _work_without_result(document: Document, legend: tuple[str, ...]) -> Work:
    """Returns the work with a placeholder for the tracker's result, which can be computed again."""
    source = document.source
    starts = [each.start for each in source.files] or ([0] if source.text else [])
    rows = np.zeros(len(starts), ROW)
    rows["start"], rows["before"] = starts, NEW_RECORD
    result = Result(rows, (UNKNOWN,), len(source.text))
    return Work(source, document.settings, result, document.corrections, legend, learns=document.learns)
