"""The maximum-likelihood estimate over a sliding window."""

import numpy as np

from langseam.estimators.base import Estimator, Integers, Reals, whole
from langseam.runtime.jit import kernel


@kernel
def run_window(
    ring: Integers, seen: int, counts: Integers, stream: Integers, watch: Integers, at: Integers, out: Reals
) -> int:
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
    """The share of each symbol among the last `width`: the paper's MLEW. It is uniform before the first."""

    def __init__(self, alphabet: int, width: int) -> None:
        super().__init__(alphabet)
        self._ring = np.empty(whole("width", width), np.int64)
        self._counts = np.zeros(self.alphabet, np.int64)
        self._seen = 0

    def _run(self, stream: Integers, watch: Integers, at: Integers, out: Reals) -> None:
        self._seen = run_window(self._ring, self._seen, self._counts, stream, watch, at, out)
