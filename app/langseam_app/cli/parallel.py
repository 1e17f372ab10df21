"""Many files on all cores, with what comes of each in the order given.

Readers and exporters hold the GIL, so the workers are processes.
"""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import TypeVar

from langseam.errors import LangseamError
from langseam.runtime.cleanup import cleaning_up
from langseam_app.cli.inputs import Input
from langseam_app.cli.workers import WorkerLost, Workers

Done = TypeVar("Done")

_BATCH_BYTES = 200_000  # small files travel together, since each trip to a worker costs as much as a page
_BATCH_FILES = 32
_AHEAD = 8  # batches a worker: enough to pass a slow file, without piling up finished output


def in_order(
    function: Callable[[Input], Done], inputs: Sequence[Input], jobs: int
) -> Generator[Done, None, None]:
    """What `function` gives for each input, from at most `jobs` processes. They end when it is closed."""
    if jobs == 1:
        yield from map(function, inputs)
        return
    batches = deque(_batches(inputs, most=min(_BATCH_FILES, len(inputs) // (4 * jobs))))
    running: deque[tuple[list[Input], Future[list[Done]]]] = deque()
    workers = Workers()
    # Each thread waits for one worker. The workers stop first, which ends those waits.
    with ThreadPoolExecutor(jobs) as threads, cleaning_up(workers.stop):
        with suppress(OSError):  # the system allows no more processes or pipes
            workers.start(jobs)
        if not workers.count:
            yield from map(function, inputs)
            return
        while batches or running:
            while batches and len(running) < _AHEAD * jobs:
                batch = batches.popleft()
                running.append((batch, threads.submit(workers.call, partial(_each, function, batch))))
            batch, future = running.popleft()
            try:
                yield from future.result()
            except WorkerLost as error:
                raise LangseamError(
                    f"a worker stopped at {batch[0].path} or soon after, perhaps for lack of memory: "
                    "try --jobs 1"
                ) from error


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
