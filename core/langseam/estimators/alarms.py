"""Rules that raise an alarm from a running estimate. They use only past values, so no alarm is withdrawn."""

import numpy as np

from langseam.estimators.base import Integers, Reals
from langseam.runtime.jit import lean_kernel


def find_leader_changes(shares: Reals, level: float) -> Integers:
    """Returns the indices of the rows at which a new column takes the lead.

    Args:
        shares: A row for each step, which sums to 1 at most.
        level: The share, above one half, at which a column leads until another reaches it. The first column
            to lead raises no alarm.
    """
    rows, columns = np.nonzero(shares >= level)
    return rows[1:].compress(columns[1:] != columns[:-1])


@lean_kernel
def _find_rises(values: Reals, rise: float, alarms: Integers) -> int:
    found, armed, extreme = 0, True, np.inf
    for t in range(len(values)):
        extreme = min(extreme, values[t]) if armed else max(extreme, values[t])
        if armed and values[t] > extreme + rise:
            alarms[found] = t
            found += 1
            armed, extreme = False, values[t]
        elif not armed and values[t] < extreme - rise / 2:
            armed, extreme = True, values[t]
    return found


def find_rises(values: Reals, rise: float) -> Integers:
    """Returns the indices at which `values` have climbed by more than `rise` from their minimum.

    After an alarm, the values must fall from their maximum by more than half of `rise`. The minimum is then
    tracked afresh.
    """
    alarms = np.empty(len(values), np.int64)
    return alarms[: _find_rises(np.ascontiguousarray(values, np.float64), rise, alarms)]
