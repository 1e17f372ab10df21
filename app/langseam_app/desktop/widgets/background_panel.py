"""The base class of panels whose contents are computed in a background thread."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from langseam_app.desktop.jobs.worker import Worker
from langseam_app.desktop.session.session import Session

REFRESH_DELAY = 150  # milliseconds after new findings, so that the text and the plot are painted first
OPENING_DELAY = 30  # milliseconds after the panel opens: painting is far faster with no job running


class BackgroundPanel(QWidget):
    """A panel that calls `refresh` after the findings of `session` change, but only while it is visible."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.worker = session, Worker(self)
        self._is_stale = False
        self._delay = QTimer(self, singleShot=True)
        self._delay.timeout.connect(self._refresh_if_due)
        self.worker.failed.connect(self.report_failure)
        self.worker.finished.connect(self._refresh_if_due)
        session.opened.connect(self.worker.cancel)
        session.findings_changed.connect(self._mark_stale)

    @property
    def is_behind(self) -> bool:
        """Whether the panel is visible and does not yet show the latest findings."""
        return self.isVisible() and (self._is_stale or self.worker.busy)

    def refresh(self) -> None:
        """Starts a job on `worker` that computes the panel's contents from the current findings."""
        raise NotImplementedError

    def refresh_soon(self) -> None:
        """Has `refresh` called almost at once, or else when the panel is next shown."""
        self._is_stale = True
        self._delay.start(OPENING_DELAY)

    def report_failure(self, message: str) -> None:
        """Tells the user that a job has failed, with this `message`."""
        self.session.failed.emit(message)

    def showEvent(self, event: QShowEvent) -> None:
        self._delay.start(OPENING_DELAY)

    def _mark_stale(self) -> None:
        self._is_stale = True
        if not self._delay.isActive():
            self._delay.start(REFRESH_DELAY)

    def _refresh_if_due(self) -> None:
        """Refreshes a stale panel, unless a job is still running.

        The job is not cancelled, or the panel would never update during a long analysis.
        """
        if self._is_stale and self.isVisible() and not (self.worker.busy or self._delay.isActive()):
            self._is_stale = False
            self.refresh()
