"""The cumulative-sum change detector of Page (1954)."""

from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from langseam.errors import SettingsError
from langseam.estimators.base import Integers, Reals, check_between, check_integer_array
from langseam.runtime.jit import kernel

NO_ALARM = -1
_MIN_PROBABILITY = 0.01


class CusumSteps(NamedTuple):
    """The output of a CUSUM detector, with an entry for each symbol."""

    score: Reals
    switch: Integers  # at an alarm, the index in the whole stream at which the change is placed; else -1


@kernel
def _run(
    log_ratios: Reals,
    threshold: float,
    score: float,
    seen: int,
    origin: int,
    stream: Integers,
    out: CusumSteps,
) -> tuple[float, int]:
    """Fills `out`, and returns the new `score` and `origin`: the index at which the score last left 0."""
    for t in range(len(stream)):
        score = max(score + log_ratios[stream[t]], 0.0)
        out.score[t], out.switch[t] = score, NO_ALARM
        if score > threshold:
            out.switch[t], score = origin, 0.0
            for symbol in range(len(log_ratios)):
                log_ratios[symbol] = -log_ratios[symbol]
        if score == 0:
            origin = seen + t + 1
    return score, origin


class CUSUM:
    """Detects changes between two known distributions, by summing their log-likelihood ratio.

    The sum never goes below 0. After an alarm it restarts from 0, and looks for the change back.

    Args:
        before: The probability of each symbol before the first change. All must be positive.
        after: The same after the change.
        threshold: The sum, in nats, above which an alarm is raised.
    """

    def __init__(self, before: ArrayLike, after: ArrayLike, threshold: float) -> None:
        old, new = np.asarray(before, np.float64), np.asarray(after, np.float64)
        if old.shape != new.shape or not all(
            each.ndim == 1 and (each > 0).all() and np.isclose(each.sum(), 1) for each in (old, new)
        ):
            raise SettingsError("before and after must each give every symbol a positive share of 1")
        self.alphabet = len(old)
        self._log_ratios = np.log(new / old)
        self._threshold = check_between("threshold", threshold, 0, np.inf)
        self._score, self._seen, self._origin = 0.0, 0, 0

    def feed(self, stream: ArrayLike) -> CusumSteps:
        """Takes the next symbols of the `stream`, and returns the score and any alarm for each."""
        symbols = check_integer_array("the stream", stream, self.alphabet)
        out = CusumSteps(np.empty(len(symbols)), np.empty(len(symbols), np.int64))
        self._score, self._origin = _run(
            self._log_ratios, self._threshold, self._score, self._seen, self._origin, symbols, out
        )
        self._seen += len(symbols)
        return out


class _TwoSidedState(NamedTuple):
    """Each array has an entry for the 0s and one for the 1s."""

    counts: Reals  # decaying counts since the last alarm
    scores: Reals
    origins: Integers  # the index in the whole stream at which each score last left 0


@kernel
def _run_two_sided(
    state: _TwoSidedState, seen: int, parameters: tuple[float, float, float], bits: Integers, out: CusumSteps
) -> None:
    counts, scores, origins = state
    retention, shift, threshold = parameters
    for t in range(len(bits)):
        bit = bits[t]
        before = min(
            max((counts[bit] + 1) / (counts[0] + counts[1] + 2), _MIN_PROBABILITY), 1 - _MIN_PROBABILITY
        )
        for side in range(2):  # the detector of a rise in 0s, and that of a rise in 1s
            after = min(
                max(before + (shift if side == bit else -shift), _MIN_PROBABILITY), 1 - _MIN_PROBABILITY
            )
            scores[side] = max(scores[side] + log(after / before), 0.0)
            counts[side] = retention * counts[side] + (side == bit)
        leader = int(scores[1] > scores[0])
        alarm = scores[leader] > threshold
        out.score[t], out.switch[t] = scores[leader], origins[leader] if alarm else NO_ALARM
        for side in range(2):
            if alarm:
                scores[side] = counts[side] = 0
            if scores[side] == 0:
                origins[side] = seen + t + 1


class TwoSidedCUSUM:
    """Detects changes in the unknown share of 1s in a stream of bits, with a CUSUM for each direction.

    Args:
        shift: The size of the rise or fall to look for.
        threshold: The sum, in nats, above which an alarm is raised.
        retention: The factor by which counts decay at each bit. The counts estimate the share before a
            change, and restart at each alarm.
    """

    alphabet = 2

    def __init__(self, shift: float, threshold: float, retention: float = 0.995) -> None:
        self._parameters = (
            check_between("retention", retention, 0, 1),
            check_between("shift", shift, 0, 1),
            check_between("threshold", threshold, 0, np.inf),
        )
        self._state = _TwoSidedState(np.zeros(2), np.zeros(2), np.zeros(2, np.int64))
        self._seen = 0

    def feed(self, stream: ArrayLike) -> CusumSteps:
        """Takes the next bits of the `stream`, and returns the higher score and any alarm for each."""
        bits = check_integer_array("the stream", stream, self.alphabet)
        out = CusumSteps(np.empty(len(bits)), np.empty(len(bits), np.int64))
        _run_two_sided(self._state, self._seen, self._parameters, bits, out)
        self._seen += len(bits)
        return out
