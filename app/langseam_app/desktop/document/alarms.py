"""Measures how long after a switch a paper model raised each of its alarms."""

import numpy as np
from numpy.typing import NDArray

from langseam_app.desktop.document.traces import Positions

MAX_DELAY = 200  # characters: an alarm that comes later than this after a switch is not attributed to it


def delays(alarms: Positions, switches: NDArray[np.int64]) -> Positions:
    """Returns, for each of the `alarms`, its distance in characters from the last of `switches` before it.

    Both are ascending offsets. The delay is NaN if there is no such switch within MAX_DELAY, or if an earlier
    alarm has already been attributed to it.
    """
    causes = np.searchsorted(switches, alarms, "right")
    late = np.full(len(alarms), np.nan)
    first = (np.diff(causes, prepend=0) > 0).nonzero()
    late[first] = alarms[first] - switches[causes[first] - 1]
    return np.where(late <= MAX_DELAY, late, np.nan)
