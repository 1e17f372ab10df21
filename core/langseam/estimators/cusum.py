"""The cumulative-sum change detector of Page (1954)."""

from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from langseam.errors import SettingsError
from langseam.estimators.base import Integers, Reals, between, integers
from langseam.runtime.jit import kernel

NO_ALARM = -1
_LEAST_LEVEL = 0.01


class CusumSteps(NamedTuple):
    """An entry for each symbol."""

    score: Reals
    switch: Integers  # at an alarm, the index in the whole stream at which the change is placed; else -1


@kernel
def _run(
    evidence: Reals, threshold: float, score: float, seen: int, origin: int, stream: Integers, out: CusumSteps
) -> tuple[float, int]:
    for t in range(len(stream)):
        score = max(score + evidence[stream[t]], 0.0)
        out.score[t], out.switch[t] = score, NO_ALARM
        if score > threshold:
            out.switch[t], score = origin, 0.0
            for symbol in range(len(evidence)):
                evidence[symbol] = -evidence[symbol]
        if score == 0:
            origin = seen + t + 1
    return score, origin


class CUSUM:
    """Sums the evidence that the distribution `before` has given way to `after`, never going below 0.

    Above `threshold` it raises an alarm, starts again and looks for the change back.
    """

    def __init__(self, before: ArrayLike, after: ArrayLike, threshold: float) -> None:
        old, new = np.asarray(before, np.float64), np.asarray(after, np.float64)
        if old.shape != new.shape or not all(
            each.ndim == 1 and (each > 0).all() and np.isclose(each.sum(), 1) for each in (old, new)
        ):
            raise SettingsError("before and after must each give every symbol a positive share of 1")
        self.alphabet = len(old)
        self._evidence = np.log(new / old)
        self._threshold = between("threshold", threshold, 0, np.inf)
        self._score, self._seen, self._origin = 0.0, 0, 0

    def feed(self, stream: ArrayLike) -> CusumSteps:
        symbols = integers("the stream", stream, self.alphabet)
        out = CusumSteps(np.empty(len(symbols)), np.empty(len(symbols), np.int64))
        self._score, self._origin = _run(
            self._evidence, self._threshold, self._score, self._seen, self._origin, symbols, out
        )
        self._seen += len(symbols)
        return out


@kernel
def _run_two_sided(
    tally: Reals,
    scores: Reals,
    origins: Integers,
    seen: int,
    retention: float,
    shift: float,
    threshold: float,
    bits: Integers,
    out: CusumSteps,
) -> None:
    for t in range(len(bits)):
        bit = bits[t]
        before = min(max((tally[bit] + 1) / (tally[0] + tally[1] + 2), _LEAST_LEVEL), 1 - _LEAST_LEVEL)
        for side in range(2):  # the detector of a rise in 0s, and that of a rise in 1s
            after = min(max(before + (shift if side == bit else -shift), _LEAST_LEVEL), 1 - _LEAST_LEVEL)
            scores[side] = max(scores[side] + log(after / before), 0.0)
            tally[side] = retention * tally[side] + (side == bit)
        leader = int(scores[1] > scores[0])
        alarm = scores[leader] > threshold
        out.score[t], out.switch[t] = scores[leader], origins[leader] if alarm else NO_ALARM
        for side in range(2):
            if alarm:
                scores[side] = tally[side] = 0
            if scores[side] == 0:
                origins[side] = seen + t + 1


class TwoSidedCUSUM:
    """CUSUM for bits whose levels are unknown: two detectors watch for a rise and a fall by `shift`.

    The level before comes from counts that decay by `retention`. They start afresh at each alarm.
    """

    alphabet = 2

    def __init__(self, shift: float, threshold: float, retention: float = 0.995) -> None:
        self._rule = (
            between("retention", retention, 0, 1),
            between("shift", shift, 0, 1),
            between("threshold", threshold, 0, np.inf),
        )
        self._state = np.zeros(2), np.zeros(2), np.zeros(2, np.int64)
        self._seen = 0

    def feed(self, stream: ArrayLike) -> CusumSteps:
        bits = integers("the stream", stream, self.alphabet)
        out = CusumSteps(np.empty(len(bits)), np.empty(len(bits), np.int64))
        _run_two_sided(*self._state, self._seen, *self._rule, bits, out)
        self._seen += len(bits)
        return out
