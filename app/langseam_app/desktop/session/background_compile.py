"""Compiles the kernels that have not been needed yet, in a process that gives way to all others.

The process ends when its input does, so it cannot outlive the window, even one that is killed.
"""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

from PySide6.QtCore import QObject, QTimer

import langseam
from langseam_app.desktop.jobs.file_version import stamp_of
from langseam_app.desktop.jobs.subprocess_call import give_way, giving_way
from langseam_app.desktop.session.preferences import Preferences
from langseam_app.desktop.session.session import Session

COMMAND = (sys.executable, "-P", "-m", __name__)
LOOK_EVERY = 1000  # milliseconds


class Warming(QObject):
    """It waits until the first text is done. Once it has run to its end, later windows leave it out."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._installation = str(stamp_of(langseam.__file__))
        self._is_due = Preferences().value("warmed") != self._installation
        self.process: subprocess.Popen[bytes] | None = None
        self._timer = QTimer(self, interval=LOOK_EVERY)
        self._timer.timeout.connect(self._look)
        # The packaged application brings its kernels. Where nothing can be written, none would be kept.
        if not getattr(sys, "frozen", False) and Preferences().isWritable():
            session.scheduler.progressed.connect(self._follow)

    def stop(self) -> None:
        self._timer.stop()
        if self.process and self.process.stdin:
            self.process.stdin.close()

    def _follow(self) -> None:
        if self._session.scheduler.compiling and not self._is_due:  # so the kept kernels have gone
            self._is_due = True
            Preferences().remove("warmed")
        if self._is_due and not (self.process or self._timer.isActive()):
            self._timer.start()

    def _look(self) -> None:
        scheduler = self._session.scheduler
        if self.process is None:
            if scheduler.main.analysis.pieces and not scheduler.busy:
                self._timer.stop()
                with suppress(OSError):  # each kernel is then compiled when it is first called
                    self.process = _start()
                    self._timer.start()
        elif (status := self.process.poll()) is not None:
            self.stop()
            if status == 0:
                Preferences().setValue("warmed", self._installation)


def _start() -> "subprocess.Popen[bytes]":
    silence = subprocess.DEVNULL
    return subprocess.Popen(
        COMMAND, stdin=subprocess.PIPE, stdout=silence, stderr=silence, creationflags=giving_way()
    )


def _end_with_input() -> None:
    os.read(sys.stdin.fileno(), 1)
    if sys.platform != "win32":
        os.killpg(os.getpid(), signal.SIGKILL)  # with any helpers that the compiler has started
    os._exit(1)


def _compile() -> None:
    if sys.platform != "win32":
        os.setpgid(0, 0)
    give_way()
    threading.Thread(target=_end_with_input, daemon=True).start()
    from langseam.warming import compile_all

    compile_all()


if __name__ == "__main__":
    _compile()
