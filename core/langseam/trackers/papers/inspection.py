"""The values at each step of a model's forward pass, for the window's inspector. It loads no Numba."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

PAIRS_SHOWN = 5  # pairs of letters, for each of the mixture's components


class BitsForwardPass(NamedTuple):
    """The forward pass of the bits tracker, with an entry for each letter."""

    offsets: NDArray[np.int64]  # of each letter, in the whole text
    bits: NDArray[np.int64]
    estimates: NDArray[np.float64]  # the estimated share of 1s after each bit


class HistogramForwardPass(NamedTuple):
    """The forward pass of the histogram tracker, with an entry for each symbol of the text."""

    offsets: NDArray[np.int64]  # of each symbol, in the whole text
    symbols: NDArray[np.int64]
    labels: list[str]  # how to show each symbol of the alphabet
    shares: NDArray[np.float64]  # the estimated probabilities after each symbol, a row each


class MixtureForwardPass(NamedTuple):
    """The forward pass of the mixture tracker. The first three fields are as for the histogram tracker."""

    offsets: NDArray[np.int64]
    symbols: NDArray[np.int64]
    labels: list[str]
    names: tuple[str, ...]  # of the components, with "new" last
    weights: NDArray[np.float64]  # after each symbol, with a column for each component
    pairs_after: Callable[[int], list[list[str]]]  # a number of symbols: each component's likeliest pairs


ForwardPass = BitsForwardPass | HistogramForwardPass | MixtureForwardPass
