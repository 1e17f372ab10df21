"""Worker processes that can be stopped at any moment.

The standard pools send all results through one pipe, so a worker that ends in the middle of a result leaves
its parent waiting for the rest for ever. Here each worker has its own pipe, which closes when it ends.
"""

import multiprocessing
import signal
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from queue import SimpleQueue
from threading import Thread
from typing import Any, TypeVar, cast

from langseam.runtime.cleanup import GRACE, STOP_SIGNALS, exit_now, exit_on_signals

Output = TypeVar("Output")


class WorkerLost(Exception):
    """The worker ended before it had answered."""


class Workers:
    """A pool of worker processes, each with its own pipe."""

    def __init__(self) -> None:
        self._processes: list[BaseProcess] = []
        self._idle: SimpleQueue[Connection] = SimpleQueue()
        self._stop_request: Connection | None = None

    @property
    def count(self) -> int:
        """The number of workers that were started."""
        return len(self._processes)

    def start(self, count: int) -> None:
        """Starts `count` workers. Call it before any thread starts, since it may fork.

        If it raises `OSError`, the workers that did start can still be used.
        """
        # A forked worker has the kernels loaded already.
        usual = "fork" if sys.platform == "linux" else "spawn"
        method = multiprocessing.get_start_method(allow_none=True) or usual
        context: Any = multiprocessing.get_context(method)
        if method != "fork" and sys.platform != "win32":
            resource_tracker.ensure_running()  # or the first worker would start it, which unblocks signals
        stop_notice, self._stop_request = context.Pipe(duplex=False)
        with stop_notice, _signals_blocked():
            for _ in range(count):
                ours, theirs = context.Pipe()
                with theirs:
                    process = context.Process(target=_serve, args=(theirs, stop_notice))
                    process.start()
                self._processes.append(process)
                self._idle.put(ours)

    def call(self, function: Callable[[], Output]) -> Output:
        """Runs `function` in the next idle worker, and returns its result or raises its error.

        Several threads may call it at once. It raises `WorkerLost` if the worker ends first.
        """
        connection = self._idle.get()
        try:
            connection.send(function)
            output, error = connection.recv()
        except (EOFError, OSError) as cause:
            raise WorkerLost from cause
        finally:
            self._idle.put(connection)
        if error:
            raise error
        return cast(Output, output)

    def stop(self) -> None:
        """Asks the workers to remove their temporary files and end, and kills any that does not in time."""
        if self._stop_request:
            with suppress(OSError):  # all have ended already
                self._stop_request.send_bytes(b"stop")  # no worker reads it, so each one sees it
        deadline = time.monotonic() + GRACE
        for process in self._processes:
            process.join(max(deadline - time.monotonic(), 0))
            process.kill()
            process.join()


@contextmanager
def _signals_blocked() -> Iterator[None]:
    """Blocks the stop signals, except on Windows, which cannot.

    A new worker inherits the block, so Ctrl-C cannot reach it before it has a handler.
    """
    if sys.platform == "win32":
        yield
        return
    earlier = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, earlier)


def _serve(connection: Connection, stop_notice: Connection) -> None:
    """The main loop of a worker: receives functions, calls them and sends back what they return or raise."""
    exit_on_signals()
    Thread(target=_exit_when_unwanted, args=(stop_notice,), daemon=True).start()
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
    with suppress(EOFError, OSError):  # the parent has gone
        while True:
            connection.send(_call_safely(connection.recv()))


def _call_safely(function: Callable[[], Output]) -> tuple[Output | None, Exception | None]:
    try:
        return function(), None
    except Exception as error:
        error.add_note(f"In a worker: {traceback.format_exc()}")  # a traceback is not pickled
        return None, error


def _exit_when_unwanted(stop_notice: Connection) -> None:
    """Ends the worker when its parent asks, or when the parent ends, as one that is killed cannot ask."""
    if parent := multiprocessing.parent_process():
        wait([stop_notice, parent.sentinel])
        exit_now(0)
