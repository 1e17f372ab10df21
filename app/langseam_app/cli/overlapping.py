"""Tracks in a second thread, so that one long text uses two cores.

The kernels release the GIL, so the main thread can read and write while the next part is tracked.
"""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from queue import SimpleQueue
from threading import Semaphore
from typing import TypeVar

from langseam.runtime import processes

Item = TypeVar("Item")
Output = TypeVar("Output")

_AHEAD = 2  # items that may be queued for the tracking thread
_SWITCH_INTERVAL = 1e-4  # seconds


def run_overlapped(
    track: Callable[[Iterable[Item]], Iterable[Output]], items: Iterable[Item], jobs: int | None
) -> Iterator[Output]:
    """Yields the outputs of `track(items)`, with `track` running in another thread.

    Args:
        track: Turns a stream of items into a stream of outputs.
        items: Is iterated in the calling thread. Finished outputs are yielded only after an item, so a source
            that pauses must yield empty items meanwhile.
        jobs: The most cores to use. With 1, or on a single core, no thread is started.
    """
    if 1 in (jobs, processes.cores()):
        yield from track(items)
        return
    queued: SimpleQueue[Item | None] = SimpleQueue()
    outputs: deque[Output] = deque()
    free_slots = Semaphore(_AHEAD)

    def queued_items() -> Iterator[Item]:
        while (item := queued.get()) is not None:
            free_slots.release()
            yield item

    def run() -> None:
        for each in track(queued_items()):
            outputs.append(each)

    with _short_switch_interval(), ThreadPoolExecutor(1) as pool:
        running = pool.submit(run)
        running.add_done_callback(lambda _: free_slots.release())
        try:
            for item in items:
                free_slots.acquire()
                queued.put(item)
                while outputs:
                    yield outputs.popleft()
                if running.done():
                    break
        finally:
            queued.put(None)
    yield from outputs
    running.result()


@contextmanager
def _short_switch_interval() -> Iterator[None]:
    """Makes threads hand over the GIL sooner. The tracker would otherwise wait 5 ms after each kernel."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH_INTERVAL)
    try:
        yield
    finally:
        sys.setswitchinterval(usual)
