"""Runs work off the GUI thread, and brings its results back."""

import logging
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from langseam.errors import LangseamError

Yielded = TypeVar("Yielded")


def ignore(*_: object) -> None:
    """Does nothing. It is the default for callbacks."""


def one_step(function: Callable[[], Yielded]) -> Iterator[Yielded]:
    """Yields the result of `function`, so that a plain call can be run as a job of one step."""
    yield function()


def plain_message(error: Exception) -> str:
    """Returns a message for the user about `error`, and logs the traceback if it was unexpected."""
    if isinstance(error, LangseamError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this."
    logging.getLogger(__name__).error("unexpected error", exc_info=error)
    return f"Something went wrong inside langseam ({type(error).__name__}: {error})."


class Worker(QObject):
    """Runs one background job at a time. A new job cancels the last, whose results are then dropped.

    A job is an iterable, and can be cancelled between its steps. At its end the worker emits `finished`, or
    `failed` with a message for the user.
    """

    finished = Signal()
    failed = Signal(str)
    _arrived = Signal(object, object)

    def __init__(self, parent: QObject, *, threads: int = 1) -> None:
        """Makes a worker owned by `parent`.

        With two `threads`, a new job need not wait for a cancelled one to finish its current step.
        """
        super().__init__(parent)
        self._threads = threads
        self._pool = ThreadPoolExecutor(self._threads)
        self._job: object = None
        self._arrived.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._job is not None

    def start(self, steps: Iterable[Yielded], on_step: Callable[[Yielded], object]) -> None:
        """Iterates over `steps` in the background, and calls `on_step` with each item in the GUI thread."""
        self._job = job = object()
        self._pool.submit(self._run, job, steps, on_step)

    def call(self, function: Callable[[], Yielded], on_result: Callable[[Yielded], object] = ignore) -> None:
        """Calls `function` in the background, and then `on_result` with its result in the GUI thread."""
        self.start(one_step(function), on_result)

    def finish(self, steps: Generator[None, None, Yielded], on_result: Callable[[Yielded], object]) -> None:
        """Runs the generator `steps` in the background, and calls `on_result` with its return value."""

        def ended() -> Iterator[tuple[Yielded] | None]:
            yield ((yield from steps),)

        self.start(ended(), lambda step: step and on_result(*step))

    def cancel(self) -> None:
        """Drops the job and returns at once. Its current step runs on, as a kernel cannot be interrupted."""
        self._job = None

    def wait(self) -> None:
        """Blocks until the threads have nothing left to run, and ends them. The worker can still be used."""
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
