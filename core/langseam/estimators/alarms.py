"""Rules that raise an alarm from a running estimate. They use only past values, so no alarm is withdrawn."""

from math import sqrt

import numpy as np

from langseam.estimators.base import Integers, Reals
from langseam.runtime.jit import inner, kernel

_SHORT_REGIME = 1.5  # memories; a regime that is no longer than this overrules no alarm


def find_leader_changes(shares: Reals, level: float) -> Integers:
    """Returns the indices of the rows at which a new column takes the lead.

    Args:
        shares: A row for each step, which sums to 1 at most.
        level: The share, above one half, at which a column leads until another reaches it. The first column
            to lead raises no alarm.
    """
    rows, columns = np.nonzero(shares >= level)
    return rows[1:].compress(columns[1:] != columns[:-1])


@inner
def _squared_hellinger(counts: Reals, total: int, shares: Reals) -> float:
    affinity = 0.0
    for symbol in range(len(counts)):
        affinity += sqrt(counts[symbol] / total * shares[symbol])
    return 1 - affinity


@kernel
def find_departures(
    stream: Integers, estimates: Reals, drift: Reals, stride: int, memory: int, rise: float, distance: float
) -> Integers:
    """Returns the indices of the rows at which an estimate has moved, and left the regime that it was in.

    The regime is the symbols since shortly before the last alarm, less the latest `memory`. After an alarm,
    the drift must fall from its maximum by half of `rise`.

    Args:
        stream: The symbols.
        estimates: A row of probabilities at every `stride`-th symbol.
        drift: How far each row has moved from an earlier one.
        stride: The number of symbols from one row to the next.
        memory: The estimator's memory. There is no alarm within the first so many symbols.
        rise: How far the drift must have climbed from its minimum.
        distance: The squared Hellinger distance from a long regime that the estimate needs. A short regime
            needs less, since its counts are too few to overrule the drift.
    """
    alarms, counts = np.zeros(len(drift), np.bool_), np.zeros(estimates.shape[1])
    counted, total, armed, extreme = 0, 0, True, np.inf
    for row in range(memory // stride, len(drift)):
        while counted <= row * stride - memory:
            counts[stream[counted]] += 1
            counted, total = counted + 1, total + 1
        extreme = min(extreme, drift[row]) if armed else max(extreme, drift[row])
        if not armed:
            if drift[row] < extreme - rise / 2:
                armed, extreme = True, drift[row]
        elif drift[row] > extreme + rise:
            needed = distance * (1 - _SHORT_REGIME * memory / max(total, 1))
            if needed <= 0 or _squared_hellinger(counts, total, estimates[row]) > needed:
                alarms[row], armed, extreme = True, False, drift[row]
                counts[:], total, counted = 0, 0, max(counted, row * stride - memory // 2)
    return np.flatnonzero(alarms)
