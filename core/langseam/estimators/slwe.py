"""The stochastic learning weak estimator (SLWE) of Oommen and Rueda (2006)."""

import numpy as np

from langseam.estimators.base import Estimator, Feed, Reals, check_between
from langseam.runtime.jit import kernel

_RESCALE_ABOVE = 1e200


@kernel
def run_slwe(weights: Reals, total: float, gain: float, retention: float, feed: Feed) -> tuple[float, float]:
    """Runs the SLWE, and returns the new `total` and `gain`.

    Instead of decaying every weight at each step, it raises the weight that a new symbol gets.

    Args:
        weights: The estimate of each symbol, times `total`. It is updated.
        total: The sum of the weights.
        gain: The weight that the latest symbol got.
        retention: λ.
        feed: The symbols, and where to write the estimates.
    """
    stream, watch, at, out = feed
    growth = 1 / retention
    start = 0
    for row in range(len(at) + 1):
        stop = at[row] if row < len(at) else len(stream)
        for t in range(start, stop):
            if gain > _RESCALE_ABOVE * retention:
                for symbol in range(len(weights)):
                    weights[symbol] /= gain
                total, gain = total / gain, 1.0
            gain *= growth
            weights[stream[t]] += gain
            total += gain
        start = stop
        if row < len(at):
            for column in range(len(watch)):
                out[row, column] = weights[watch[column]] / total if total else 1 / len(weights)
    return total, gain


class SLWE(Estimator):
    """An exponential moving average: each symbol scales all probabilities by λ, and adds 1 - λ to its own.

    With λ = 1 - 1/N, this is the mean of an SDWE of resolution N over its random draws.

    Args:
        alphabet: The number of symbols.
        retention: λ, between 0 and 1.
        blank: Whether the uniform starting estimate has no weight once a symbol has been seen.
    """

    def __init__(self, alphabet: int, retention: float, *, blank: bool = False) -> None:
        super().__init__(alphabet)
        self.retention = check_between("retention", retention, 0, 1)
        self._total = 0.0 if blank else 1.0
        self._weights = np.full(self.alphabet, self._total / self.alphabet)
        self._gain = 1 - self.retention

    def _run(self, feed: Feed) -> None:
        self._total, self._gain = run_slwe(self._weights, self._total, self._gain, self.retention, feed)
