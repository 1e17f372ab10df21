"""The stochastic discretized weak estimators of Yazidi, Oommen, Horn and Granmo (2016)."""

import numpy as np
from numpy.typing import ArrayLike

from langseam.estimators.base import Draws, Estimator, Integers, Reals, whole
from langseam.runtime.jit import kernel


@kernel
def run_binomial(
    level: int, resolution: int, draws: Reals, bits: Integers, watch: Integers, at: Integers, out: Reals
) -> int:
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
def run_urns(
    balls: Integers,
    size: int,
    counts: Integers,
    draws: Reals,
    stream: Integers,
    watch: Integers,
    at: Integers,
    out: Reals,
) -> int:
    """`balls` has a row an urn, filled as far as `size`. `counts` is their tally, over all the urns."""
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
    """The share of 1 bits as k/N: k steps towards each bit, with a chance that falls as it gets there.

    The stationary law of k is Binomial(N, s), where N is the `resolution`. It takes one uniform
    draw a bit, from `seed`, or else from `draws`.
    """

    def __init__(self, resolution: int, *, seed: int = 0, draws: ArrayLike | None = None) -> None:
        super().__init__(2)
        self.resolution = whole("resolution", resolution)
        self._level = self.resolution // 2
        self._draws = Draws(seed, draws)

    def _run(self, stream: Integers, watch: Integers, at: Integers, out: Reals) -> None:
        draws = self._draws.take(len(stream))
        self._level = run_binomial(self._level, self.resolution, draws, stream, watch, at, out)


class DirectScheme(BinomialSDWE):
    """The paper's counter-example: k steps towards every bit, so it finds the majority and not the share."""

    def __init__(self, resolution: int) -> None:
        super().__init__(resolution)

    def _run(self, stream: Integers, watch: Integers, at: Integers, out: Reals) -> None:
        # A draw of 0 allows every step that stays within 0 to N.
        self._level = run_binomial(
            self._level, self.resolution, np.zeros(len(stream)), stream, watch, at, out
        )


class SDWE(Estimator):
    """The multinomial SDWE, as an urn of `resolution` balls: each symbol repaints one at random.

    This is the paper's chain, at a cost that does not depend on the alphabet. The estimate is the mean
    over `urns` independent urns, each taking one draw a symbol. A `blank` urn starts empty, not
    uniform, and gains a ball a symbol until it is full.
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
        self._balls = np.empty((whole("urns", urns), whole("resolution", resolution)), np.int64)
        self._draws = Draws(seed, draws)
        self._fill(np.arange(0 if blank else resolution) % self.alphabet)

    @property
    def resolution(self) -> int:
        """The number of balls in an urn now."""
        return self._size

    def _fill(self, balls: Integers) -> None:
        self._size = len(balls)
        self._balls[:, : self._size] = balls
        self._counts = np.bincount(balls, minlength=self.alphabet) * len(self._balls)

    def _run(self, stream: Integers, watch: Integers, at: Integers, out: Reals) -> None:
        draws = self._draws.take(len(stream) * len(self._balls))
        self._size = run_urns(self._balls, self._size, self._counts, draws, stream, watch, at, out)


class VariableSDWE(SDWE):
    """An urn that starts empty and grows to `most` balls. Shrink it on an alarm, and it adapts fast again."""

    def __init__(self, alphabet: int, least: int, most: int, *, seed: int = 0) -> None:
        self._least = whole("least", least)
        super().__init__(alphabet, whole("most", most, least), blank=True, seed=seed)

    def shrink(self) -> None:
        """Keep `least` balls, drawn without replacement. The expected estimate is unchanged."""
        self._fill(self._balls[0, np.argsort(self._draws.take(self._size))[: self._least]])

    def double(self) -> None:
        """Copy each ball, which keeps the estimate exactly. The urn's capacity grows if it must."""
        balls = np.tile(self._balls[0, : self._size], 2)
        self._balls = np.empty((1, max(len(balls), self._balls.size)), np.int64)
        self._fill(balls)
