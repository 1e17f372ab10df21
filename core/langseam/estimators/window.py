"""The maximum-likelihood estimate over a sliding window."""

import numpy as np

from langseam.estimators.base import Estimator, Feed, Integers, check_integer
from langseam.runtime.jit import kernel


@kernel
def run_window(ring: Integers, seen: int, counts: Integers, feed: Feed) -> int:
    """Runs the sliding-window estimate, and returns the new value of `seen`.

    Args:
        ring: A circular buffer of the symbols in the window. It is updated.
        seen: The number of symbols so far.
        counts: The count of each symbol in the window. It is updated.
        feed: The symbols, and where to write the estimates.
    """
    stream, watch, at, out = feed
    width = len(ring)
    slot, start = seen % width, 0
    for row in range(len(at) + 1):
        stop = at[row] if row < len(at) else len(stream)
        for t in range(start, stop):
            if seen >= width:
                counts[ring[slot]] -= 1
            ring[slot] = stream[t]
            counts[stream[t]] += 1
            seen += 1
            slot = slot + 1 if slot + 1 < width else 0
        start = stop
        if row < len(at):
            for column in range(len(watch)):
                out[row, column] = counts[watch[column]] / min(seen, width) if seen else 1 / len(counts)
    return seen


class WindowMLE(Estimator):
    """Estimates each symbol's probability as its share of a sliding window: the SDWE paper's MLEW.

    Args:
        alphabet: The number of symbols. The estimate is uniform until one is seen.
        width: The number of latest symbols that are counted.
    """

    def __init__(self, alphabet: int, width: int) -> None:
        super().__init__(alphabet)
        self._ring = np.empty(check_integer("width", width), np.int64)
        self._counts = np.zeros(self.alphabet, np.int64)
        self._seen = 0

    def _run(self, feed: Feed) -> None:
        self._seen = run_window(self._ring, self._seen, self._counts, feed)
