"""One long text on two cores. The kernels release the GIL, so rows are written while the next are tracked."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from queue import SimpleQueue
from threading import Semaphore
from typing import TypeVar

from langseam.runtime import parallel_compile

Item = TypeVar("Item")
Made = TypeVar("Made")

_AHEAD = 2  # items
_TURN = 1e-4  # seconds


def overlapped(
    track: Callable[[Iterable[Item]], Iterable[Made]], items: Iterable[Item], jobs: int | None
) -> Iterator[Made]:
    """What `track(items)` gives. It runs in another thread, and this one still draws the items.

    What it has made is passed on after each item, so a source that pauses must give empty ones meanwhile.
    """
    if 1 in (jobs, parallel_compile.cores()):
        yield from track(items)
        return
    waiting: SimpleQueue[Item | None] = SimpleQueue()
    made: deque[Made] = deque()
    room = Semaphore(_AHEAD)

    def taken() -> Iterator[Item]:
        while (item := waiting.get()) is not None:
            room.release()
            yield item

    def run() -> None:
        for each in track(taken()):
            made.append(each)

    with _short_turns(), ThreadPoolExecutor(1) as pool:
        running = pool.submit(run)
        running.add_done_callback(lambda _: room.release())
        try:
            for item in items:
                room.acquire()
                waiting.put(item)
                while made:
                    yield made.popleft()
                if running.done():
                    break
        finally:
            waiting.put(None)
    yield from made
    running.result()


@contextmanager
def _short_turns() -> Iterator[None]:
    """The tracker needs the GIL between kernels, and by default would wait 5 ms for it each time."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(_TURN)
    try:
        yield
    finally:
        sys.setswitchinterval(usual)
