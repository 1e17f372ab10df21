"""Rules that raise an alarm from an estimate alone. Each looks only back, so no alarm is withdrawn."""

import numpy as np

from langseam.estimators.base import Integers, Reals
from langseam.runtime.jit import lean_kernel


def takeovers(shares: Reals, level: float) -> Integers:
    """The rows at which a column reaches `level`, above one half, after another was the last to do so."""
    rows, columns = np.nonzero(shares >= level)
    return rows[1:].compress(columns[1:] != columns[:-1])


@lean_kernel
def _mark_rises(values: Reals, rise: float, marks: Integers) -> int:
    found, armed, extreme = 0, True, np.inf
    for t in range(len(values)):
        extreme = min(extreme, values[t]) if armed else max(extreme, values[t])
        if armed and values[t] > extreme + rise:
            marks[found] = t
            found += 1
            armed, extreme = False, values[t]
        elif not armed and values[t] < extreme - rise / 2:
            armed, extreme = True, values[t]
    return found


def rises(values: Reals, rise: float) -> Integers:
    """Where the values have climbed by `rise` from their lowest. A fall by half of it rearms the rule."""
    marks = np.empty(len(values), np.int64)
    return marks[: _mark_rises(np.ascontiguousarray(values, np.float64), rise, marks)]
