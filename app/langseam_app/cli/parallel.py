"""Many files on all cores, with what comes of each in the order given.

Readers and exporters hold the GIL, so the workers are processes.
"""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from threading import Thread
from typing import TypeVar

from langseam.errors import LangseamError
from langseam_app.cli.inputs import Input

Done = TypeVar("Done")

_BATCH_BYTES = 200_000  # small files travel together, since each trip to a worker costs as much as a page
_BATCH_FILES = 32
_MOST_WORKERS = 61  # ProcessPoolExecutor refuses more on Windows
_AHEAD = 8  # batches a worker: enough to pass a slow file, without piling up finished output


def in_order(function: Callable[[Input], Done], inputs: Sequence[Input], workers: int) -> Iterator[Done]:
    try:
        pool = ProcessPoolExecutor(min(workers, _MOST_WORKERS), initializer=_start_worker)
    except (OSError, NotImplementedError):  # some sandboxes have no shared memory for its locks
        yield from map(function, inputs)
        return
    batches = deque(_batches(inputs, most=min(_BATCH_FILES, len(inputs) // (4 * workers))))
    running: deque[tuple[list[Input], Future[list[Done]]]] = deque()
    with pool:
        try:
            while batches or running:
                while batches and len(running) < _AHEAD * workers:
                    running.append((batches[0], pool.submit(_each, function, batches.popleft())))
                yield from running[0][1].result()
                running.popleft()
        except BrokenProcessPool as error:
            first = (running[0][0] if running else batches[0])[0].path
            raise LangseamError(
                f"a worker stopped at {first} or soon after, perhaps for lack of memory: try --jobs 1"
            ) from error
        except BaseException:
            for worker in multiprocessing.active_children():
                worker.terminate()
            raise


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C too, and ends the workers
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A parent that is killed cannot end its workers."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _each(function: Callable[[Input], Done], inputs: list[Input]) -> list[Done]:
    return [*map(function, inputs)]


def _batches(inputs: Sequence[Input], most: int) -> Iterator[list[Input]]:
    batch: list[Input] = []
    size = 0
    for given in inputs:
        batch.append(given)
        path = given.path
        size += os.stat(path).st_size if os.access(path, os.F_OK) else 0  # noqa: PTH116 (Path is slow)
        if size >= _BATCH_BYTES or len(batch) >= most:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
