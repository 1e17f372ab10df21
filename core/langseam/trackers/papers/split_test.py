"""The split test, which places each proposed seam exactly, and then drops those with too little evidence.

Evidence is a weighted log-likelihood ratio from the counts of symbols and of pairs of symbols.
`bounds` are indices of symbols: 0, then the seams, then the length of the text.
"""

from math import log

import numpy as np
from numpy.typing import NDArray

from langseam.estimators.base import Integers, Reals
from langseam.runtime.jit import inner, lean_kernel
from langseam.trackers.papers.symbols import Symbols

Counts = NDArray[np.int32]

# For symbols and for pairs: their weight, and how many counts pull each side's model towards the pooled one.
_WEIGHTS = (0.4, 0.5)
_WEIGHING_PRIORS = (100.0, 4000.0)
_PLACING_PRIORS = (20.0, 1000.0)
# By what starts at a place, from nothing to a paragraph: its appeal when a seam is placed, and the
# evidence that a seam there begins with.
_PREFERENCE = np.array([-np.inf, -12.0, 0.0, 8.0, 10.0])
_HEAD_START = (-3.0, -3.0, -3.0, 0.0, 3.0)
# Each round's radius, as a share of the memory, and its share of the threshold. Early rounds are lenient,
# since crowded seams leave each other little text.
_ROUNDS = ((0.2, 0.5), (0.5, 0.75), (1.0, 1.0))
_HORIZON = 3  # memories of text that count on each side. More would take a change of topic for a seam.
_EDGE = 10
_PAIR_SLOTS = 1 << 14


@inner
def _tally(features: Integers, start: int, end: int, counts: Counts) -> None:
    for t in range(start, end):
        counts[features[t]] += 1


@lean_kernel
def gain(features: Integers, counts: Counts, first: int, seam: int, last: int, prior: float) -> float:
    """How much better each feature is predicted by the rest of its own side than by the rest of both."""
    left, right, seen, distinct = counts[0], counts[1], counts[2], 0
    for side, start, end in ((left, first, seam), (right, seam, last)):
        for t in range(start, end):  # without a branch, which would be unpredictable
            seen[distinct] = feature = features[t]
            distinct += (left[feature] | right[feature]) == 0
            side[feature] += 1
    others = last - first - 1
    pull = prior / others
    even_left, even_right = (seam - first - 1) / others + pull, (last - seam - 1) / others + pull
    nats, on_left, on_right = 0.0, 0, 0
    repeated = seen[distinct] = 0
    for index in range(distinct):
        feature, seen[index] = seen[index], 0
        is_repeated = left[feature] + right[feature] > 1
        left[feature] *= is_repeated
        right[feature] *= is_repeated
        seen[repeated] = feature * is_repeated
        repeated += is_repeated
    for index in range(repeated):
        feature, seen[index] = seen[index], 0
        a, b = left[feature], right[feature]
        left[feature] = right[feature] = 0
        share = 1 / (a + b - 1)
        nats += a * log(max(a - 1, 0) * share + pull) + b * log(max(b - 1, 0) * share + pull)
        on_left, on_right = on_left + a, on_right + b
    return nats - on_left * log(even_left) - on_right * log(even_right)


@lean_kernel
def _weigh(
    features: Integers, starts: NDArray[np.uint8], counts: Counts, first: int, seam: int, last: int
) -> float:
    evidence: float = _HEAD_START[starts[seam]]
    for kind in range(2):
        evidence += _WEIGHTS[kind] * gain(features[kind], counts, first, seam, last, _WEIGHING_PRIORS[kind])
    return evidence


@lean_kernel
def _prune(
    features: Integers,
    starts: NDArray[np.uint8],
    counts: Counts,
    bounds: Integers,
    evidence: Reals,
    horizon: int,
    threshold: float,
) -> int:
    """Delete the weakest seam until all pass the threshold. Return the number of bounds left."""
    size = len(bounds)
    stale_from, stale_to = 1, size
    while size > 2:
        for i in range(max(stale_from, 1), min(stale_to, size - 1)):
            first, last = max(bounds[i - 1], bounds[i] - horizon), min(bounds[i + 1], bounds[i] + horizon)
            evidence[i] = _weigh(features, starts, counts, first, bounds[i], last)
        weakest = 1
        for i in range(2, size - 1):
            if evidence[i] < evidence[weakest]:
                weakest = i
        if evidence[weakest] > threshold:
            break
        size -= 1
        for i in range(weakest, size):
            bounds[i], evidence[i] = bounds[i + 1], evidence[i + 1]
        stale_from, stale_to = weakest - 1, weakest + 1
    return size


@lean_kernel
def _place(
    features: Integers,
    preference: Reals,
    counts: Counts,
    bounds: Integers,
    ratios: Reals,
    horizon: int,
    radius: int,
) -> None:
    """Move each seam to the best split of the text near it, under models of the text farther off."""
    left, right, pooled = counts[0], counts[1], counts[2]
    previous = bounds[0]
    for i in range(1, len(bounds) - 1):
        seam, following = bounds[i], bounds[i + 1]
        low = max(seam - radius, (previous + seam) // 2 + 1)
        high = min(seam + radius, (seam + following) // 2) + 1
        first, last = max(previous, low - horizon), min(following, high + horizon)
        previous = seam
        for t in range(low, high):
            ratios[t] = 0
        for kind in range(2):
            row, prior = features[kind], _PLACING_PRIORS[kind]
            _tally(row, first, low, left)
            _tally(row, high, last, right)
            _tally(row, first, last, pooled)
            sizes = (last - high + prior) / (low - first + prior)
            for t in range(low, high):
                shared = prior / (last - first) * pooled[row[t]]
                ratios[t] += _WEIGHTS[kind] * log(sizes * (left[row[t]] + shared) / (right[row[t]] + shared))
            for t in range(first, last):
                left[row[t]] = right[row[t]] = pooled[row[t]] = 0
        total, best = 0.0, -np.inf
        for t in range(low, high):
            if total + preference[t] > best:
                best, bounds[i] = total + preference[t], t
            total += ratios[t]


def strength(evidence: Reals) -> Reals:
    """Evidence mapped to 0..1, where none either way is one half."""
    signed: Reals = evidence / (np.abs(evidence) + 15)
    return (1 + signed) / 2


class SplitTest:
    """Judges seams in one text, at the scale of `memory` symbols."""

    def __init__(self, text: Symbols, memory: int) -> None:
        features = np.stack([text.stream, text.stream])
        features[1, 1:] = (text.stream[:-1] * 131 + text.stream[1:]) & (_PAIR_SLOTS - 1)
        counts = np.zeros((3, max(_PAIR_SLOTS, text.alphabet) + 1), np.int32)  # kernels leave them at zero
        self._features, self._starts, self._counts = features, text.starts, counts
        self._memory, self._horizon = memory, _HORIZON * memory

    def refine(self, proposed: Integers, threshold: float) -> tuple[Integers, Reals]:
        """The seams that hold, and the evidence for each."""
        length = len(self._starts)
        inside = np.unique(proposed[(proposed >= _EDGE) & (proposed <= length - _EDGE)])
        bounds = np.concatenate([[0], inside, [length]])
        preference, ratios, evidence = _PREFERENCE[self._starts], np.empty(length), np.empty(len(bounds))
        for radius, share in _ROUNDS:
            reach = round(radius * self._memory)
            _place(self._features, preference, self._counts, bounds, ratios, self._horizon, reach)
            kept = _prune(
                self._features, self._starts, self._counts, bounds, evidence, self._horizon, share * threshold
            )
            bounds = bounds[:kept]
        return bounds[1:-1], evidence[1 : len(bounds) - 1]

    def for_further(self, places: Integers, seams: Integers) -> Reals:
        """The evidence for a further seam at each of `places`, which lie strictly between the bounds."""
        bounds = np.concatenate([[0], seams, [len(self._starts)]])
        following = np.searchsorted(bounds, places)
        firsts = np.maximum(bounds[following - 1], places - self._horizon).tolist()
        lasts = np.minimum(bounds[following], places + self._horizon).tolist()
        spans = zip(firsts, places.tolist(), lasts, strict=True)
        return np.array([_weigh(self._features, self._starts, self._counts, *span) for span in spans])
