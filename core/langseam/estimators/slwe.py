"""The stochastic learning weak estimator of Oommen and Rueda (2006)."""

import numpy as np

from langseam.estimators.base import Estimator, Integers, Reals, between
from langseam.runtime.jit import kernel

_RESCALE_ABOVE = 1e200


@kernel
def run_slwe(
    weights: Reals,
    total: float,
    gain: float,
    retention: float,
    stream: Integers,
    watch: Integers,
    at: Integers,
    out: Reals,
) -> tuple[float, float]:
    """The estimate is `weights / total`. Raising each new symbol's `gain` spares decaying all the others."""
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
    """Each symbol scales all the probabilities by λ, the `retention`, and adds 1 - λ to its own.

    With λ = 1 - 1/N this is the mean of an SDWE of resolution N over its draws. A `blank` one gives
    its uniform start no weight.
    """

    def __init__(self, alphabet: int, retention: float, *, blank: bool = False) -> None:
        super().__init__(alphabet)
        self.retention = between("retention", retention, 0, 1)
        self._total = 0.0 if blank else 1.0
        self._weights = np.full(self.alphabet, self._total / self.alphabet)
        self._gain = 1 - self.retention

    def _run(self, stream: Integers, watch: Integers, at: Integers, out: Reals) -> None:
        self._total, self._gain = run_slwe(
            self._weights, self._total, self._gain, self.retention, stream, watch, at, out
        )
