"""The split test, which places each proposed change point exactly, and drops those with too little evidence.

The evidence for a point is a weighted log-likelihood ratio of two models, one for each side, against one
model for both. The models count two kinds of features: symbols, and pairs of symbols.

In the kernels, `features` has a row for each kind, and `counts` is scratch space that they leave at zero.
`bounds` are indices of symbols: 0, then the change points, then the length of the text.
"""

from math import log

import numpy as np
from numpy.typing import NDArray

from langseam.estimators.base import Integers, Reals
from langseam.runtime.jit import inner, lean_kernel
from langseam.trackers.base import SCORE_LANE, Lane, Passage
from langseam.trackers.papers.symbols import Symbols
from langseam.trackers.plotting import chunk_curve

Counts = NDArray[np.int32]

# For symbols and for pairs: their weight, and the prior counts of the pooled model in each side's model.
_WEIGHTS = (0.4, 0.5)
_EVIDENCE_PRIORS = (100.0, 4000.0)
_PLACING_PRIORS = (20.0, 1000.0)
# Indexed by what starts at a symbol, from NOTHING to PARAGRAPH: the bonus for placing a change point there,
# and the prior evidence for one there.
_PREFERENCE = np.array([-np.inf, -12.0, 0.0, 0.0, 8.0, 10.0])
_PRIOR_EVIDENCE = np.array([-3.0, -3.0, -3.0, -3.0, 0.0, 3.0])
# Each round's radius, as a share of the memory, and its share of the threshold. Early rounds are lenient,
# since crowded change points leave each other little text.
_ROUNDS = ((0.2, 0.5), (0.5, 0.75), (1.0, 1.0))
_HORIZON = 3  # the text that counts on each side, in memories. More would also detect changes of topic.
_EDGE = 10  # proposals nearer than this to an end of the text are dropped
_PAIR_SLOTS = 1 << 14  # pairs of symbols are hashed to this many features


@inner
def _add_counts(features: Integers, start: int, end: int, counts: Counts) -> None:
    for t in range(start, end):
        counts[features[t]] += 1


@lean_kernel
def split_gain(features: Integers, counts: Counts, first: int, point: int, last: int, prior: float) -> float:
    """Returns the leave-one-out log-likelihood ratio, in nats, for splitting a stretch of text in two.

    It says how much better each feature is predicted by the rest of its own side than by the rest of both.

    Args:
        features: One kind of feature, at each symbol.
        counts: Three rows of zeros, longer than the number of different features. They are left at zero.
        first: The start of the stretch.
        point: The start of its second side.
        last: The end of the stretch.
        prior: The prior counts of the pooled model in each side's model.
    """
    left, right, seen, distinct = counts[0], counts[1], counts[2], 0
    for side, start, end in ((left, first, point), (right, point, last)):
        for t in range(start, end):  # without a branch, which would be unpredictable
            seen[distinct] = feature = features[t]
            distinct += (left[feature] | right[feature]) == 0
            side[feature] += 1
    others = last - first - 1
    smoothing = prior / others
    even_left, even_right = (point - first - 1) / others + smoothing, (last - point - 1) / others + smoothing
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
        nats += a * log(max(a - 1, 0) * share + smoothing) + b * log(max(b - 1, 0) * share + smoothing)
        on_left, on_right = on_left + a, on_right + b
    return nats - on_left * log(even_left) - on_right * log(even_right)


@lean_kernel
def _evidence(features: Integers, priors: Reals, counts: Counts, first: int, point: int, last: int) -> float:
    evidence: float = priors[point]
    for kind in range(2):
        evidence += _WEIGHTS[kind] * split_gain(
            features[kind], counts, first, point, last, _EVIDENCE_PRIORS[kind]
        )
    return evidence


@lean_kernel
def _prune(
    features: Integers,
    priors: Reals,
    counts: Counts,
    bounds: Integers,
    evidence: Reals,
    horizon: int,
    threshold: float,
) -> int:
    """Deletes the weakest change point until all pass the threshold. Returns the number of bounds left."""
    size = len(bounds)
    stale_from, stale_to = 1, size
    while size > 2:
        for i in range(max(stale_from, 1), min(stale_to, size - 1)):
            first, last = max(bounds[i - 1], bounds[i] - horizon), min(bounds[i + 1], bounds[i] + horizon)
            evidence[i] = _evidence(features, priors, counts, first, bounds[i], last)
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
    """Moves each change point to the best split within `radius`, under models of the text beyond that."""
    left, right, pooled = counts[0], counts[1], counts[2]
    previous = bounds[0]
    for i in range(1, len(bounds) - 1):
        point, following = bounds[i], bounds[i + 1]
        low = max(point - radius, (previous + point) // 2 + 1)
        high = min(point + radius, (point + following) // 2) + 1
        first, last = max(previous, low - horizon), min(following, high + horizon)
        previous = point
        for t in range(low, high):
            ratios[t] = 0
        for kind in range(2):
            row, prior = features[kind], _PLACING_PRIORS[kind]
            _add_counts(row, first, low, left)
            _add_counts(row, high, last, right)
            _add_counts(row, first, last, pooled)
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


def _strength(evidence: Reals) -> Reals:
    """Maps `evidence` to the range from 0 to 1. An evidence of 0 gives one half."""
    signed: Reals = evidence / (np.abs(evidence) + 15)
    return (1 + signed) / 2


def threshold_for(sensitivity: float) -> float:
    """Returns the evidence that a change point needs, at a `sensitivity` from 0 to 1."""
    return float(7 * 16 ** (0.5 - sensitivity))


class SplitTest:
    """Places and judges change points.

    Args:
        text: The symbols.
        memory: The scale of the test, in symbols.
        support: Evidence from elsewhere for a change point at each symbol, in nats.
    """

    def __init__(self, text: Symbols, memory: int, support: Reals | float = 0) -> None:
        features = np.stack([text.stream, text.stream])
        features[1, 1:] = (text.stream[:-1] * 131 + text.stream[1:]) & (_PAIR_SLOTS - 1)
        counts = np.zeros((3, max(_PAIR_SLOTS, text.alphabet) + 1), np.int32)  # kernels leave them at zero
        self._features, self._starts, self._counts = features, text.starts, counts
        self._priors = _PRIOR_EVIDENCE[text.starts] + support
        self.offsets, self.memory, self._horizon = text.offsets, memory, _HORIZON * memory

    def refine(self, proposed: Integers, threshold: float, first: int = 0) -> tuple[Integers, Reals]:
        """Moves and prunes change points, in rounds with a growing radius and threshold.

        Args:
            proposed: Indices of symbols, in any order.
            threshold: The evidence that a change point must exceed in the last round.
            first: The offset in the text before which nothing is considered.

        Returns:
            The rising offsets in the text of the remaining change points, and their strengths from 0 to 1.
        """
        start, length = self.offsets.searchsorted(first), len(self._starts)
        inside = proposed[(proposed >= start + _EDGE) & (proposed <= length - _EDGE)]
        if not len(inside):
            return inside, np.empty(0)
        bounds = np.concatenate([[start], np.unique(inside), [length]])
        preference, ratios, evidence = _PREFERENCE[self._starts], np.empty(length), np.empty(len(bounds))
        for radius, share in _ROUNDS:
            reach = round(radius * self.memory)
            _place(self._features, preference, self._counts, bounds, ratios, self._horizon, reach)
            kept = _prune(
                self._features, self._priors, self._counts, bounds, evidence, self._horizon, share * threshold
            )
            bounds = bounds[:kept]
        offsets = self.offsets[bounds[1:-1]]
        is_first = np.diff(offsets, prepend=-1) > 0  # a letter and its accents share an offset
        return offsets[is_first], _strength(evidence[1 : len(bounds) - 1][is_first])

    def evidence_at(self, places: Integers, points: Integers) -> Reals:
        """Returns the evidence for adding a change point at each of `places`, given the existing `points`.

        Both are indices of symbols. No place may be 0 or an existing point.
        """
        bounds = np.concatenate([[0], points, [len(self._starts)]])
        following = np.searchsorted(bounds, places)
        firsts = np.maximum(bounds[following - 1], places - self._horizon).tolist()
        lasts = np.minimum(bounds[following], places + self._horizon).tolist()
        spans = zip(firsts, places.tolist(), lasts, strict=True)
        return np.array([_evidence(self._features, self._priors, self._counts, *span) for span in spans])


def score_lane(
    passage: Passage, test: SplitTest, offsets: Integers, strengths: Reals, threshold: float, scale: str
) -> Lane:
    """Returns the switch score: each change point's strength, and elsewhere that of a new one there.

    Args:
        passage: The chunk and its context.
        test: The test on the passage's symbols.
        offsets: Those of the passage's change points.
        strengths: Their strengths.
        threshold: The evidence that they had to exceed.
        scale: The name of the parameter that sets the test's memory.
    """
    points = test.offsets.searchsorted(offsets)
    start, end = test.offsets.searchsorted([passage.start, passage.end])
    places = np.setdiff1d(np.arange(max(start, 1), end, test.memory // 10), points)
    strengths = np.append(strengths, _strength(test.evidence_at(places, points)))
    offsets, firsts = np.unique(np.append(offsets, test.offsets[places]), return_index=True)
    return Lane(
        SCORE_LANE,
        f"Split test, memory {test.memory} letters: switch score",
        [chunk_curve("strength", passage, offsets, strengths[firsts])],
        threshold=float(_strength(np.array(threshold))),
        note="How much better the text is predicted as two stretches than as one.",
        parameters=(scale, "sensitivity"),
    )
