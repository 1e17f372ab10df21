"""The histogram scheme: an SDWE on the bins into which real values fall."""

import numpy as np
from numpy.typing import ArrayLike

from langseam.errors import SettingsError
from langseam.estimators.base import Integers, Reals, check_integer
from langseam.estimators.sdwe import SDWE


def equal_width(low: float, high: float, bins: int) -> Reals:
    """Returns the edges of `bins` bins of equal width, from `low` to `high`."""
    return np.linspace(low, high, check_integer("bins", bins) + 1)


def equal_depth(sample: ArrayLike, bins: int) -> Reals:
    """Returns the edges of `bins` bins that hold equal shares of `sample`. Ties may leave fewer bins."""
    if not np.size(sample):
        raise SettingsError("the sample is empty")
    return np.unique(np.quantile(np.asarray(sample, np.float64), equal_width(0, 1, bins)))


class HistogramSDWE(SDWE):
    """An SDWE that is fed real values, and estimates the probability of each bin.

    A value on an edge goes to the upper bin, and one out of range to the nearest bin.

    Args:
        edges: The edges of the bins, in rising order.
        resolution: As for `SDWE`.
        seed: Seeds the random draws.
    """

    def __init__(self, edges: ArrayLike, resolution: int, *, seed: int = 0) -> None:
        self.edges = np.array(edges, np.float64)
        finite = self.edges.ndim == 1 and len(self.edges) > 1 and np.isfinite(self.edges).all()
        if not (finite and (np.diff(self.edges) > 0).all()):
            raise SettingsError("edges must be two or more finite numbers in rising order")
        super().__init__(len(self.edges) - 1, resolution, seed=seed)

    @property
    def density(self) -> Reals:
        """The current probability density in each bin."""
        return self.estimate / np.diff(self.edges)

    def _symbols(self, stream: ArrayLike) -> Integers:
        values = np.asarray(stream)
        if values.ndim != 1 or values.dtype.kind not in "biuf" or np.isnan(values).any():
            raise SettingsError("the stream must be a one-dimensional array of numbers, with no NaN")
        return np.searchsorted(self.edges[1:-1], values, side="right")
