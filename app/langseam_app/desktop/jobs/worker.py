"""Runs work off the GUI thread, and brings its results back."""

import logging
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from langseam.errors import LangseamError

Yielded = TypeVar("Yielded")


def ignore(*_: object) -> None:
    pass


def one_step(function: Callable[[], Yielded]) -> Iterator[Yielded]:
    yield function()


def plain_message(error: Exception) -> str:
    if isinstance(error, LangseamError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this."
    logging.getLogger(__name__).error("unexpected error", exc_info=error)
    return f"Something went wrong inside langseam ({type(error).__name__}: {error})."


class Worker(QObject):
    """Does one job at a time. A new job cancels the one before, and nothing more is heard of that one."""

    finished = Signal()
    failed = Signal(str)
    _arrived = Signal(object, object)

    def __init__(self, parent: QObject, *, threads: int = 1) -> None:
        """With two threads, a new job need not wait for the step that the cancelled one has in hand."""
        super().__init__(parent)
        self._threads = threads
        self._pool = ThreadPoolExecutor(self._threads)
        self._job: object = None
        self._arrived.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._job is not None

    def start(self, steps: Iterable[Yielded], on_step: Callable[[Yielded], object]) -> None:
        """Iterate over `steps` in the background, and call `on_step` with each in the GUI thread."""
        self._job = job = object()
        self._pool.submit(self._run, job, steps, on_step)

    def call(self, function: Callable[[], Yielded], on_result: Callable[[Yielded], object] = ignore) -> None:
        self.start(one_step(function), on_result)

    def finish(self, steps: Generator[None, None, Yielded], on_result: Callable[[Yielded], object]) -> None:
        """Give `on_result` what the generator returns. What it yields are places to cancel."""

        def ended() -> Iterator[tuple[Yielded] | None]:
            yield ((yield from steps),)

        self.start(ended(), lambda step: step and on_result(*step))

    def cancel(self) -> None:
        """Returns at once: the step in hand runs on unheard, since a kernel cannot be interrupted."""
        self._job = None

    def wait(self) -> None:
        """Block until no step is in hand, and let the threads go."""
        self._pool.shutdown()
        self._pool = ThreadPoolExecutor(self._threads)

    def _run(self, job: object, steps: Iterable[Yielded], on_step: Callable[[Yielded], object]) -> None:
        if job is not self._job:
            return
        message = None
        try:
            for step in steps:
                if job is not self._job:
                    return
                self._arrived.emit(job, lambda step=step: on_step(step))
        except Exception as error:
            message = plain_message(error)
        if job is self._job:
            self._arrived.emit(job, lambda: self._end(message))

    def _deliver(self, job: object, call: Callable[[], object]) -> None:
        if job is self._job:
            call()

    def _end(self, message: str | None) -> None:
        self._job = None
        if message is None:
            self.finished.emit()
        else:
            self.failed.emit(message)
