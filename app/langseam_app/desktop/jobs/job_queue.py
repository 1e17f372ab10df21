"""Jobs that the user waits for, such as reading, writing and teaching. One runs at a time."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from langseam_app.desktop.jobs.worker import Worker, ignore, one_step

Returned = TypeVar("Returned")


class Chores(QObject):
    changed = Signal()
    failed = Signal(str)
    abandoned = Signal()  # one has failed, or been cancelled

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.worker = Worker(self, threads=2)
        self.doing = ""
        self.cancellable = False
        self._then: Callable[[], object] = ignore
        self.worker.finished.connect(self._finish)
        self.worker.failed.connect(self._fail)

    def call(
        self,
        doing: str,
        function: Callable[[], Returned],
        then: Callable[[Returned], object],
        *,
        cancellable: bool,
    ) -> None:
        """A job that changes files is not `cancellable`: it would go on unseen."""
        self.run(doing, one_step(function), then, cancellable=cancellable)

    def run(
        self,
        doing: str,
        steps: Iterable[Returned],
        then: Callable[[Returned], object],
        *,
        cancellable: bool = True,
        each: Callable[[Returned], object] = ignore,
    ) -> None:
        """Go through `steps` in the background. Give `each` every one, and `then` the last."""
        if self.doing:  # or the job in hand would be dropped without a word
            self.failed.emit(f"{self.doing}: wait for that first.")
            return

        def keep(step: Returned) -> None:
            self._then = lambda: then(step)
            each(step)

        self.worker.start(steps, keep)
        self.doing, self.cancellable = doing, cancellable
        self.changed.emit()

    def report(self, doing: str) -> None:
        self.doing = doing
        self.changed.emit()

    def cancel(self) -> None:
        if self.cancellable:
            self.worker.cancel()
            self._end()
            self.abandoned.emit()

    def _end(self) -> None:
        self.doing, self.cancellable, self._then = "", False, ignore
        self.changed.emit()

    def _finish(self) -> None:
        then = self._then
        self._end()
        then()

    def _fail(self, message: str) -> None:
        self._end()
        self.abandoned.emit()
        self.failed.emit(message)
