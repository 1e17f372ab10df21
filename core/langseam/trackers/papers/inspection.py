"""What a model holds at each step of its forward pass, for the window's inspector. It loads no Numba."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class BitsWorkings(NamedTuple):
    offsets: NDArray[np.int64]  # of each letter, in the whole text
    bits: NDArray[np.int64]
    estimates: NDArray[np.float64]  # after each bit


class HistogramWorkings(NamedTuple):
    offsets: NDArray[np.int64]  # of each symbol, in the whole text
    symbols: NDArray[np.int64]
    labels: list[str]  # of the alphabet
    shares: NDArray[np.float64]  # a row after each symbol


class MixtureWorkings(NamedTuple):
    offsets: NDArray[np.int64]
    symbols: NDArray[np.int64]
    labels: list[str]
    lags: tuple[int, ...]  # of the components
    weights: NDArray[np.float64]  # with which each symbol was predicted, a column a component
    predictions: NDArray[np.float64]  # each component's own, for the symbol that came


Workings = BitsWorkings | HistogramWorkings | MixtureWorkings
