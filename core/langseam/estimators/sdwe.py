"""The stochastic discretized weak estimators (SDWE) of Yazidi, Oommen, Horn and Granmo (2016)."""

import numpy as np
from numpy.typing import ArrayLike

from langseam.estimators.base import Draws, Estimator, Feed, Integers, Reals, check_integer
from langseam.runtime.jit import kernel


@kernel
def run_binomial(level: int, resolution: int, draws: Reals, feed: Feed) -> int:
    """Runs the binomial SDWE, and returns its new level.

    Args:
        level: The current estimate, times `resolution`.
        resolution: The number of steps from 0 to 1.
        draws: A uniform random number for each bit.
        feed: The bits, and where to write the estimates.
    """
    bits, watch, at, out = feed
    start = 0
    for row in range(len(at) + 1):
        stop = at[row] if row < len(at) else len(bits)
        for t in range(start, stop):
            # u < 1 - k/N and u < k/N in integers, and without branches, which would be unpredictable.
            draw = int(draws[t] * resolution)
            level += (bits[t] & (draw + level < resolution)) - ((1 - bits[t]) & (draw < level))
        start = stop
        if row < len(at):
            for column in range(len(watch)):
                out[row, column] = (level if watch[column] else resolution - level) / resolution
    return level


@kernel
def run_urns(balls: Integers, size: int, counts: Integers, draws: Reals, feed: Feed) -> int:
    """Runs the multinomial SDWE, and returns the new number of balls in an urn.

    Args:
        balls: A row for each urn, with the symbol of each ball. It is updated.
        size: The number of balls now in each urn.
        counts: The number of balls of each symbol, over all urns. It is updated.
        draws: A uniform random number for each symbol and urn.
        feed: The symbols, and where to write the estimates.
    """
    stream, watch, at, out = feed
    urns, capacity = balls.shape
    start = 0
    for row in range(len(at) + 1):
        stop = at[row] if row < len(at) else len(stream)
        for t in range(start, stop):
            for urn in range(urns):
                ball = size
                if size == capacity:
                    ball = int(draws[t * urns + urn] * capacity)
                    counts[balls[urn, ball]] -= 1
                balls[urn, ball] = stream[t]
            counts[stream[t]] += urns
            size += size < capacity
        start = stop
        if row < len(at):
            for column in range(len(watch)):
                out[row, column] = counts[watch[column]] / (size * urns) if size else 1 / len(counts)
    return size


class BinomialSDWE(Estimator):
    """Estimates the share s of 1 bits as k/N, where the integer k takes a random walk.

    A 1 raises k with probability 1 - k/N, and a 0 lowers it with probability k/N. The stationary distribution
    of k is Binomial(N, s).

    Args:
        resolution: N, which is also about how many bits the estimate remembers.
        seed: Seeds the random draws.
        draws: Uniform numbers to use instead, one for each bit.
    """

    def __init__(self, resolution: int, *, seed: int = 0, draws: ArrayLike | None = None) -> None:
        super().__init__(2)
        self.resolution = check_integer("resolution", resolution)
        self._level = self.resolution // 2
        self._draws = Draws(seed, draws)

    def _run(self, feed: Feed) -> None:
        draws = self._draws.take(len(feed.stream))
        self._level = run_binomial(self._level, self.resolution, draws, feed)


class DirectScheme(BinomialSDWE):
    """The paper's counter-example: a `BinomialSDWE` of this `resolution` that steps towards every bit.

    It finds which bit is in the majority, and not its share.
    """

    def __init__(self, resolution: int) -> None:
        super().__init__(resolution)

    def _run(self, feed: Feed) -> None:
        # A draw of 0 allows every step that stays within 0 to N.
        self._level = run_binomial(self._level, self.resolution, np.zeros(len(feed.stream)), feed)


class SDWE(Estimator):
    """The multinomial SDWE, as an urn of balls: each new symbol replaces one ball, chosen at random.

    The estimate is each symbol's share of the balls. This is the same Markov chain as the paper's, but an
    update takes constant time on any alphabet.

    Args:
        alphabet: The number of symbols.
        resolution: The number of balls, which is also about how many symbols the estimate remembers.
        urns: The number of independent urns over which the estimate is averaged.
        blank: Whether an urn starts empty, not uniform, and gains a ball with each symbol until it is full.
        seed: Seeds the random draws.
        draws: Uniform numbers to use instead, one for each symbol and urn.
    """

    def __init__(
        self,
        alphabet: int,
        resolution: int,
        *,
        urns: int = 1,
        blank: bool = False,
        seed: int = 0,
        draws: ArrayLike | None = None,
    ) -> None:
        super().__init__(alphabet)
        self._balls = np.empty(
            (check_integer("urns", urns), check_integer("resolution", resolution)), np.int64
        )
        self._draws = Draws(seed, draws)
        self._fill(np.arange(0 if blank else resolution) % self.alphabet)

    @property
    def resolution(self) -> int:
        """The current number of balls in an urn."""
        return self._size

    def _fill(self, balls: Integers) -> None:
        self._size = len(balls)
        self._balls[:, : self._size] = balls
        self._counts = np.bincount(balls, minlength=self.alphabet) * len(self._balls)

    def _run(self, feed: Feed) -> None:
        draws = self._draws.take(len(feed.stream) * len(self._balls))
        self._size = run_urns(self._balls, self._size, self._counts, draws, feed)


class VariableSDWE(SDWE):
    """An `SDWE` whose urn starts empty and grows. Call `shrink` at a change, and it adapts quickly again.

    Args:
        alphabet: The number of symbols.
        least: The number of balls that `shrink` keeps.
        most: The number of balls to which the urn grows.
        seed: Seeds the random draws.
    """

    def __init__(self, alphabet: int, least: int, most: int, *, seed: int = 0) -> None:
        self._least = check_integer("least", least)
        super().__init__(alphabet, check_integer("most", most, least), blank=True, seed=seed)

    def shrink(self) -> None:
        """Keeps `least` balls, drawn without replacement. The expected estimate is unchanged."""
        self._fill(self._balls[0, np.argsort(self._draws.take(self._size))[: self._least]])

    def double(self) -> None:
        """Duplicates each ball, which leaves the estimate unchanged. The urn's capacity grows if it must."""
        balls = np.tile(self._balls[0, : self._size], 2)
        self._balls = np.empty((1, max(len(balls), self._balls.size)), np.int64)
        self._fill(balls)
