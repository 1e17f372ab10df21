"""The interface that the estimators share, and the checks on their arguments."""

from abc import ABC, abstractmethod
from numbers import Integral, Real
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from langseam.errors import SettingsError

Integers = NDArray[np.int64]
Reals = NDArray[np.float64]


def check_integer(name: str, value: object, least: int = 1) -> int:
    """Returns `value` if it is an integer of at least `least`, or raises `SettingsError` about `name`."""
    if not isinstance(value, (int, Integral)) or int(value) < least:
        raise SettingsError(f"{name} must be a whole number of at least {least}, not {value!r}")
    return int(value)


def check_between(name: str, value: object, low: float, high: float) -> float:
    """Returns `value` if it is strictly between `low` and `high`, or raises `SettingsError` about `name`."""
    if not isinstance(value, Real) or not low < float(value) < high:
        raise SettingsError(f"{name} must be a number above {low:g} and below {high:g}, not {value!r}")
    return float(value)


def check_integer_array(name: str, values: ArrayLike, limit: int) -> Integers:
    """Returns a copy of `values` as 64-bit integers, or raises `SettingsError` about `name`.

    Each value must be from 0 to `limit` - 1, since kernels index with them and check no bounds.
    """
    array = np.asarray(values)
    if array.ndim != 1 or (array.size and array.dtype.kind not in "biu"):
        raise SettingsError(f"{name} must be a one-dimensional array of integers")
    array = array.astype(np.int64)
    if array.size and array.view(np.uint64).max() >= limit:  # as unsigned, negatives are huge
        raise SettingsError(f"{name} must hold only values from 0 to {limit - 1}")
    return array


class Draws:
    """A source of uniform random numbers in [0, 1).

    Args:
        seed: Seeds the generator. It is ignored if numbers are given.
        given: The numbers to return, in order, or None to generate them.
    """

    def __init__(self, seed: int, given: ArrayLike | None) -> None:
        self._source: np.random.Generator | Reals
        if given is None:
            self._source = np.random.default_rng(check_integer("seed", seed, 0))
            return
        self._source = np.array(given, np.float64).ravel()
        if self._source.size and not (self._source.min() >= 0 and self._source.max() < 1):
            raise SettingsError("draws must be at least 0 and below 1")

    def take(self, count: int) -> Reals:
        """Returns the next `count` numbers. Raises `SettingsError` if the given ones run out."""
        if isinstance(self._source, np.random.Generator):
            return self._source.random(count)
        if count > len(self._source):
            raise SettingsError(f"{count} draws are needed, but only {len(self._source)} are left")
        taken, self._source = self._source[:count], self._source[count:]
        return taken


class Feed(NamedTuple):
    """The arguments and the output of one call of `Estimator.feed`, as the kernels take them."""

    stream: Integers
    watch: Integers  # the symbol for each column of `out`
    at: Integers  # for each row of `out`, the number of symbols after which it is written
    out: Reals


class Estimator(ABC):
    """Estimates the current probability of each symbol in a stream. Symbols run from 0 to `alphabet` - 1."""

    def __init__(self, alphabet: int) -> None:
        self.alphabet = check_integer("alphabet", alphabet)

    def feed(
        self, stream: ArrayLike, *, watch: ArrayLike | None = None, at: ArrayLike | None = None
    ) -> Reals:
        """Updates the estimate with the next part of the stream.

        Args:
            stream: The symbols.
            watch: The symbols whose probabilities are returned. By default, all.
            at: Counts n, in rising order. A row is returned for each, with the estimate after `stream[:n]`.
                By default there is a row after every symbol.

        Returns:
            The estimates, with a column for each watched symbol. Rows and columns that are not asked for cost
            no time or memory.
        """
        symbols = self._symbols(stream)
        columns = (
            np.arange(self.alphabet) if watch is None else check_integer_array("watch", watch, self.alphabet)
        )
        if at is None:
            stops = np.arange(1, len(symbols) + 1)
        else:
            stops = check_integer_array("at", at, len(symbols) + 1)
            if (stops[1:] < stops[:-1]).any():
                raise SettingsError("at must be in rising order")
        estimates = np.empty((len(stops), len(columns)))
        self._run(Feed(symbols, columns, stops, estimates))
        return estimates

    @property
    def estimate(self) -> Reals:
        """The current probability of each symbol."""
        row: Reals = self.feed([], at=[0])[0]
        return row

    def _symbols(self, stream: ArrayLike) -> Integers:
        return check_integer_array("the stream", stream, self.alphabet)

    @abstractmethod
    def _run(self, feed: Feed) -> None:
        """Updates the state with all of `feed.stream`, and fills `feed.out`."""
