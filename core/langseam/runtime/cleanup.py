"""Ends the process on a signal, and leaves no temporary file or child process behind.

A signal handler that raises cannot be relied on for this. Python discards an exception that is raised in a
finaliser or in a callback from C, and Numba runs many of both.
"""

import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from threading import RLock
from typing import NoReturn

STOP_SIGNALS = tuple(
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
)
GRACE = 2  # seconds that a child process has to clean up before it is killed


@cache
def _pending(_process_id: int) -> tuple[RLock, list[Callable[[], object]]]:
    """The lock and the cleanups of one process. A forked child must inherit neither from its parent."""
    return RLock(), []


@contextmanager
def cleaning_up(cleanup: Callable[[], object]) -> Iterator[None]:
    """Call `cleanup` when the block ends, or when `exit_now` cuts it short. It may be called twice."""
    _, cleanups = _pending(os.getpid())
    with exit_postponed():
        cleanups.append(cleanup)
    try:
        yield
    finally:
        try:
            cleanup()
        finally:
            with exit_postponed():
                cleanups.remove(cleanup)


def exit_postponed() -> RLock:
    """The lock that makes `exit_now` wait. Hold it while creating anything that a cleanup must remove."""
    return _pending(os.getpid())[0]


def exit_now(status: int) -> NoReturn:
    """Run the cleanups, the latest first, and end the process with `status`. Any thread may call it."""
    lock, cleanups = _pending(os.getpid())
    with lock:
        for cleanup in cleanups[::-1]:
            with suppress(Exception):  # the others must still run
                cleanup()
        os._exit(status)


def exit_on_signals() -> None:
    """From now on, each of STOP_SIGNALS calls `exit_now`. One that is ignored, as under nohup, stays so."""
    for number in STOP_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda number, _frame: exit_now(128 + number))
