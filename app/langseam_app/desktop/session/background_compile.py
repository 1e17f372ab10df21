"""Compiles the kernels that have not been needed yet, in a low-priority process.

The process ends when its standard input closes, so it cannot outlive the window, even one that is killed.
"""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

from PySide6.QtCore import QObject, QTimer

import langseam
from langseam.runtime.processes import Process, module_command, start_process
from langseam_app.desktop.session.preferences import Preferences
from langseam_app.desktop.session.session import Session
from langseam_app.file_version import version_of

COMMAND = module_command(__name__)
POLL_EVERY = 1000  # milliseconds


class BackgroundCompiler(QObject):
    """Starts the compiling process once the first text of `session` has been analysed.

    A successful run is recorded in the preferences. Later windows then skip it, until the library is
    reinstalled or a kernel turns out to be missing from the cache.
    """

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._installation = str(version_of(langseam.__file__))
        self._is_due = Preferences().value("warmed") != self._installation
        self.process: Process | None = None
        self._timer = QTimer(self, interval=POLL_EVERY)
        self._timer.timeout.connect(self._poll)
        # The packaged application ships its kernels. In a read-only home, they could not be cached.
        if not getattr(sys, "frozen", False) and Preferences().isWritable():
            session.scheduler.progressed.connect(self._note_progress)

    def stop(self) -> None:
        """Ends the process, if it is running."""
        self._timer.stop()
        if self.process and self.process.stdin:
            self.process.stdin.close()

    def _note_progress(self) -> None:
        if self._session.scheduler.compiling and not self._is_due:  # the cached kernels must have gone
            self._is_due = True
            Preferences().remove("warmed")
        if self._is_due and not (self.process or self._timer.isActive()):
            self._timer.start()

    def _poll(self) -> None:
        """Starts the process once the trackers are idle, or records its outcome once it has ended."""
        scheduler = self._session.scheduler
        if self.process is None:
            if scheduler.main.analysis.pieces and not scheduler.busy:
                self._timer.stop()
                with suppress(OSError):  # each kernel is then compiled when it is first called
                    self.process = start_process(COMMAND, stdin=subprocess.PIPE, low_priority=True)
                    self._timer.start()
        elif (status := self.process.poll()) is not None:
            self.stop()
            if status == 0:
                Preferences().setValue("warmed", self._installation)


def _end_with_input() -> None:
    os.read(sys.stdin.fileno(), 1)
    if sys.platform != "win32":
        os.killpg(os.getpid(), signal.SIGKILL)  # including any processes that the compiler has started
    os._exit(1)


def _compile() -> None:
    if sys.platform != "win32":
        os.setpgid(0, 0)
    threading.Thread(target=_end_with_input, daemon=True).start()
    from langseam.warming import compile_all

    compile_all()


if __name__ == "__main__":
    _compile()
