"""One long text on two cores. The kernels release the GIL, so rows are written while the next are tracked."""

import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from langseam import compiling

Item = TypeVar("Item")
Made = TypeVar("Made")

_TURN = 5e-5  # seconds. The tracker needs the GIL between kernels, and by default would wait 5 ms each time.


def overlapped(function: Callable[[Item], Made], items: Iterable[Item], jobs: int | None) -> Iterator[Made]:
    """Like `map`, but each call runs in another thread while the caller works on what the last one gave."""
    if 1 in (jobs, compiling.cores()):
        yield from map(function, items)
        return
    usual, earlier = sys.getswitchinterval(), None
    sys.setswitchinterval(_TURN)
    try:
        with ThreadPoolExecutor(1) as pool:
            for item in items:
                running = pool.submit(function, item)
                if earlier:
                    yield earlier.result()
                earlier = running
            if earlier:
                yield earlier.result()
    finally:
        sys.setswitchinterval(usual)
