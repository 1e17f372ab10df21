"""Play: the text is fed to the trackers as if it were arriving now."""

import re

from PySide6.QtCore import QElapsedTimer, QObject, Qt, QTimer, Signal

from langseam_app.desktop.session.session import Session

SPEEDS = (10, 30, 100, 300, 1000, 10_000)  # characters a second
DEFAULT_SPEED = 100
_STEP = re.compile(r"\s*\S{1,20}\s|\s*\S|\s*")  # a word, or a character where there are no spaces


class Playback(QObject):
    """The clock and the commands of Play, which move the end of the text that `session` shows."""

    changed = Signal()  # Play has started, paused, stepped or stopped

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.speed = DEFAULT_SPEED
        self._session = session
        self._position = 0.0
        self._clock = QElapsedTimer()
        self._timer = QTimer(self, interval=25, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        for signal in (session.opened, session.edited, session.failed):
            signal.connect(self._end_with_session)

    @property
    def running(self) -> bool:
        return self._timer.isActive()

    def toggle(self) -> None:
        """Pauses if Play is running. Otherwise it resumes, or starts from the beginning."""
        if self.running:
            self._timer.stop()
            self._move_to(self._position)
            self.changed.emit()
        else:
            self.play_from(self._position if self._session.playing else 0)

    def play_from(self, offset: float) -> None:
        """Starts to play from `offset`."""
        self._clock.start()
        self._timer.start()
        self._move_to(offset)
        self.changed.emit()

    def step(self) -> None:
        """Pauses, and advances by one word."""
        self._timer.stop()
        word = _STEP.match(self._session.document.text, int(self._position) if self._session.playing else 0)
        self._move_to(word.end() if word else 0)
        self.changed.emit()

    def stop(self) -> None:
        """Ends Play, and shows the whole text again."""
        self._timer.stop()
        self._session.play_to(None)
        self.changed.emit()

    def _end_with_session(self) -> None:
        if self._session.scheduler.halted or not self._session.playing:
            self._timer.stop()
            self.changed.emit()

    def _tick(self) -> None:
        elapsed = self._clock.restart() / 1000
        # Frames may be dropped, but the text does not run on while a tracker is still loading.
        shown = self._session.state.main.shown
        if self._position - (shown.stop if shown.pieces else 0) < self.speed:
            self._move_to(self._position + self.speed * elapsed)

    def _move_to(self, position: float) -> None:
        self._position = position
        if position < len(self._session.document.text):
            self._session.play_to(int(position), frame=self.running)
        else:
            self.stop()
