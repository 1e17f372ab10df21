"""Applies a function to many files on all cores, and yields the results in the files' order.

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
from langseam_app.cli.input.files import Input
from langseam_app.cli.workers import WorkerLost, Workers

Output = TypeVar("Output")

_BATCH_BYTES = 200_000  # small files are sent together, since a call to a worker costs as much as a page
_BATCH_FILES = 32
_AHEAD = 8  # batches in progress per worker: enough to work past a slow file, without piling up output


def map_in_order(
    function: Callable[[Input], Output], inputs: Sequence[Input], jobs: int
) -> Generator[Output, None, None]:
    """Yields `function(input)` for each input, in order. Closing the generator stops the workers.

    Args:
        function: It and its results must be picklable.
        inputs: The files.
        jobs: The most worker processes to start. With 1, or if none can be started, this process does the
            work.
    """
    if jobs == 1:
        yield from map(function, inputs)
        return
    batches = deque(_batches(inputs, max_files=min(_BATCH_FILES, len(inputs) // (4 * jobs))))
    running: deque[tuple[list[Input], Future[list[Output]]]] = deque()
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
                running.append((batch, threads.submit(workers.call, partial(_map_batch, function, batch))))
            batch, future = running.popleft()
            try:
                yield from future.result()
            except WorkerLost as error:
                raise LangseamError(
                    f"a worker stopped at {batch[0].path} or soon after, perhaps for lack of memory: "
                    "try --jobs 1"
                ) from error


def _map_batch(function: Callable[[Input], Output], inputs: list[Input]) -> list[Output]:
    return [*map(function, inputs)]


def _batches(inputs: Sequence[Input], max_files: int) -> Iterator[list[Input]]:
    batch: list[Input] = []
    size = 0
    for input_file in inputs:
        batch.append(input_file)
        path = input_file.path
        size += os.stat(path).st_size if os.access(path, os.F_OK) else 0  # noqa: PTH116 (Path is slow)
        if size >= _BATCH_BYTES or len(batch) >= max_files:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
