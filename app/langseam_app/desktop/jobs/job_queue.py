"""Jobs that the user waits for, such as reading, writing and teaching. One runs at a time."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from langseam_app.desktop.jobs.worker import Worker, ignore, one_step

Returned = TypeVar("Returned")


class JobQueue(QObject):
    """Runs the job that the user is waiting for, in the background. Another is refused until it ends.

    Attributes:
        activity: What the status bar says of the running job, such as "Saving work.json", or "" if none runs.
        cancellable: Whether the user may cancel the running job.
    """

    changed = Signal()  # a job has started, ended or changed its `activity`
    failed = Signal(str)
    abandoned = Signal()  # a job has failed or been cancelled

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.worker = Worker(self, threads=2)
        self.activity = ""
        self.cancellable = False
        self._then: Callable[[], object] = ignore
        self.worker.finished.connect(self._finish)
        self.worker.failed.connect(self._fail)

    def call(
        self,
        activity: str,
        function: Callable[[], Returned],
        then: Callable[[Returned], object],
        *,
        cancellable: bool,
    ) -> None:
        """Calls `function` in the background, and `then` with its result. `activity` describes the job.

        A job that changes files must not be `cancellable`, since the call would run on unseen.
        """
        self.run(activity, one_step(function), then, cancellable=cancellable)

    def run(
        self,
        activity: str,
        steps: Iterable[Returned],
        then: Callable[[Returned], object],
        *,
        cancellable: bool = True,
        each: Callable[[Returned], object] = ignore,
    ) -> None:
        """Runs a job of many steps in the background, or emits `failed` if another job is running.

        Args:
            activity: What the status bar says meanwhile.
            steps: The job, which can be cancelled between its items.
            then: Called with the last item, once the job has ended. It may start another job.
            cancellable: Whether the user may cancel the job.
            each: Called with every item as it arrives.
        """
        if self.activity:  # starting would silently cancel the running job
            self.failed.emit(f"{self.activity}: wait for that first.")
            return

        def keep(step: Returned) -> None:
            self._then = lambda: then(step)
            each(step)

        self.worker.start(steps, keep)
        self.activity, self.cancellable = activity, cancellable
        self.changed.emit()

    def report(self, activity: str) -> None:
        """Changes the running job's description to `activity`."""
        self.activity = activity
        self.changed.emit()

    def cancel(self) -> None:
        """Cancels the running job, if it is cancellable."""
        if self.cancellable:
            self.worker.cancel()
            self._end()
            self.abandoned.emit()

    def _end(self) -> None:
        self.activity, self.cancellable, self._then = "", False, ignore
        self.changed.emit()

    def _finish(self) -> None:
        then = self._then
        self._end()
        then()

    def _fail(self, message: str) -> None:
        self._end()
        self.abandoned.emit()
        self.failed.emit(message)
