"""How late each of a model's alarms came."""

import numpy as np
from numpy.typing import NDArray

from langseam_app.desktop.document.traces import Positions

REACH = 200  # characters after a switch within which an alarm is put down to it


def delays(alarms: Positions, switches: NDArray[np.int64]) -> Positions:
    """From the last switch before each alarm. NaN if that is too far off, or has had its alarm already."""
    causes = np.searchsorted(switches, alarms, "right")
    late = np.full(len(alarms), np.nan)
    first = (np.diff(causes, prepend=0) > 0).nonzero()
    late[first] = alarms[first] - switches[causes[first] - 1]
    return np.where(late <= REACH, late, np.nan)
