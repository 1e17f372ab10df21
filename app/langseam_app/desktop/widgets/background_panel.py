"""A panel whose figures are worked out in the background, and only while it is open."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from langseam_app.desktop.jobs.worker import Worker
from langseam_app.desktop.session.session import Session

PAUSE = 150  # milliseconds after new findings, so that the text and the plot go first
FIRST_PAINT = 30  # milliseconds after it opens, since painting is far faster with no job running


class BackgroundPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.worker = session, Worker(self)
        self._is_stale = False
        self._pause = QTimer(self, singleShot=True)
        self._pause.timeout.connect(self._catch_up)
        self.worker.failed.connect(session.failed)
        self.worker.finished.connect(self._catch_up)
        session.opened.connect(self.worker.cancel)
        session.found.connect(self._note_findings)

    @property
    def is_behind(self) -> bool:
        return self.isVisible() and (self._is_stale or self.worker.busy)

    def refresh(self) -> None:
        """Set `worker` going on the findings as they are now."""
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        self._pause.start(FIRST_PAINT)

    def _note_findings(self) -> None:
        self._is_stale = True
        if not self._pause.isActive():
            self._pause.start(PAUSE)

    def _catch_up(self) -> None:
        """A job under way is left to finish, or a long analysis would starve the panel."""
        if self._is_stale and self.isVisible() and not (self.worker.busy or self._pause.isActive()):
            self._is_stale = False
            self.refresh()
