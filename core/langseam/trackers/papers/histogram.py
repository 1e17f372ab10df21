"""The histogram tracker: finds change points where the letter frequencies before and after differ."""

import numpy as np

from langseam.estimators.alarms import find_departures
from langseam.estimators.base import Integers, Reals
from langseam.runtime.jit import kernel
from langseam.text.codes import Codes
from langseam.trackers.base import Lane, Passage, State
from langseam.trackers.papers.bidirectional import (
    ESTIMATOR_PARAMETERS,
    estimate_both_ways,
    estimator_name,
    find_peaks,
    forward_estimator,
)
from langseam.trackers.papers.chunk_overlap import OverlapDetector
from langseam.trackers.papers.inspection import HistogramForwardPass
from langseam.trackers.papers.split_test import SplitTest, score_lane, threshold_for
from langseam.trackers.papers.symbols import GROUPS, Symbols, symbols
from langseam.trackers.plotting import chunk_curve, chunk_positions

URNS = 8  # the SDWE averages over these, since one urn is too noisy
_BINS = 48  # symbols that the disagreement tells apart, which bounds its cost in any script
_SHORT_MEMORY = 0.3  # the second disagreement's share of the memory; it finds short stretches
_GAPS = (0.75, 0.15)  # the least distance between the peaks of each, as shares of the memory
_FORWARD_BINS = 128  # symbols that the forward lanes tell apart
_STRIDE = 4  # symbols per plotted point
_LAG = 0.75  # how far back the drift looks, as a share of the memory
# An alarm needs this rise of the drift, and this distance from the stretch so far. Both are divided by the
# memory, since their noise falls in that proportion.
_ALARM_RISE, _ALARM_DISTANCE = 2.8, 4.0


@kernel
def _compare(left: Reals, before: Reals, right: Reals, after: Reals, prior: Reals) -> tuple[Reals, Reals]:
    """Returns the weighted differences and the ratios of two estimates, each smoothed by the `prior` counts.

    `left` and `right` have a row for each place, based on `before` and `after` symbols. They are overwritten.
    """
    smoothing = prior.sum()
    for row in range(len(left)):
        weight = before[row] * after[row] / (before[row] + after[row])
        left_scale, right_scale = 1 / (before[row] + smoothing), 1 / (after[row] + smoothing)
        for symbol in range(len(prior)):
            forward = (left[row, symbol] * before[row] + prior[symbol]) * left_scale
            backward = (right[row, symbol] * after[row] + prior[symbol]) * right_scale
            left[row, symbol], right[row, symbol] = weight * (forward - backward), forward / backward
    return left, right


def disagreement(kind: str, resolution: int, text: Symbols, stride: int, smoothing: float = 20) -> Reals:
    """Returns the symmetric KL divergence between the forward and backward estimates along a text.

    It is scaled down near the ends of the text, where one estimate is based on few symbols.

    Args:
        kind: "sdwe", "slwe" or "window".
        resolution: The estimator's memory, in symbols.
        text: The symbols.
        stride: The number of symbols from one returned value to the next.
        smoothing: The weight, in symbols, of the whole text's frequencies in each estimate.
    """
    length, prior = len(text.stream), smoothing * text.background
    at = np.arange(0, length, stride)
    left, right = estimate_both_ways(kind, resolution, text.stream, text.alphabet, None, at, URNS)
    before, after = resolution * (1 - (1 - 1 / resolution) ** np.array([at, length - at]))
    differences, ratios = _compare(left, before, np.ascontiguousarray(right), after, prior)
    # NumPy's logarithm is several times faster than a kernel's.
    score: Reals = np.einsum("ij,ij->i", differences, np.log(ratios, out=ratios))
    return score * (2 / resolution)


def drift(shares: Reals, lag: int) -> Reals:
    """Returns the squared Hellinger distance of each row of `shares` from the row `lag` before it.

    The earliest rows are compared with the first.
    """
    roots = np.sqrt(shares)
    roots -= roots[np.maximum(np.arange(len(roots)) - lag, 0)]
    distance: Reals = np.einsum("ij,ij->i", roots, roots) / 2
    return distance


class HistogramDetector(OverlapDetector):
    """Proposes the peaks of `disagreement` as change points, for `SplitTest` to place and prune.

    Args:
        resolution: The estimator's memory, in symbols.
        sensitivity: From 0 to 1. Higher gives more change points and alarms.
        estimator: "sdwe", "slwe" or "window".
    """

    def __init__(self, resolution: int, sensitivity: float, estimator: str) -> None:
        self._memory, self._estimator, self._name = (
            resolution,
            estimator,
            estimator_name(estimator, resolution),
        )
        self._threshold = threshold_for(sensitivity)
        self._alarm_scale = 4 ** (0.5 - sensitivity) / resolution

    def _disagreements(self, text: Symbols) -> list[tuple[Reals, int]]:
        """Returns the disagreement with the whole memory and with the short one, each with its stride."""
        text, memories = text.fold(_BINS), (self._memory, round(_SHORT_MEMORY * self._memory))
        strides = [max(memory // 10, 3) for memory in memories]
        return [
            (disagreement(self._estimator, memory, text, stride), stride)
            for memory, stride in zip(memories, strides, strict=True)
        ]

    def detect(self, codes: Codes) -> tuple[Integers, Reals]:
        """Returns the offsets and the strengths of the change points in `codes`."""
        text = symbols(codes)
        proposed = [
            stride * find_peaks(values, 0.0, round(gap * self._memory / stride))
            for (values, stride), gap in zip(self._disagreements(text), _GAPS, strict=True)
        ]
        return SplitTest(text, self._memory).refine(np.concatenate(proposed), self._threshold)

    def lanes(self, passage: Passage, state: State) -> list[Lane]:
        """Returns the lanes to plot for the chunk of `passage`, given the `state` at its start."""
        text, points = symbols(passage.codes), self._passage_points(passage, state, use_cache=True)
        long, short = (
            [chunk_curve("disagreement", passage, text.offsets[::stride], np.maximum(values, 0))]
            for values, stride in self._disagreements(text)
        )
        return [
            Lane(
                "disagreement",
                f"{self._name}: how the text before and after disagree",
                long,
                note="Each peak is tested, and only some are switches.",
                shown=True,
                parameters=ESTIMATOR_PARAMETERS,
            ),
            *self._forward_lanes(passage, text),
            Lane(
                "short-disagreement",
                f"{self._name}: the same at {_SHORT_MEMORY:g} of the memory",
                short,
                note="It is noisier, but finds short stretches.",
                parameters=ESTIMATOR_PARAMETERS,
            ),
            score_lane(passage, SplitTest(text, self._memory), *points, self._threshold, "resolution"),
        ]

    def _run_forward(self, text: Symbols, origin: int, at: Integers | None = None) -> Reals:
        estimator = forward_estimator(
            self._estimator, self._memory, text.alphabet, text.offsets, origin, URNS
        )
        return estimator.feed(text.stream, at=at)

    def forward_pass(self, passage: Passage, state: State) -> HistogramForwardPass:
        """Returns each step of the forward estimate over all of `passage`. It does not depend on `state`."""
        text, origin = symbols(passage.codes), passage.offset
        folded = text.fold(_FORWARD_BINS)
        labels = text.labels[:_FORWARD_BINS]
        return HistogramForwardPass(
            text.offsets + origin, folded.stream, labels, self._run_forward(folded, origin)
        )

    def _forward_lanes(self, passage: Passage, text: Symbols) -> list[Lane]:
        """Returns the lanes that depend only on earlier text."""
        at = np.arange(0, len(text.stream), _STRIDE)
        offsets, lag = text.offsets[at], max(round(_LAG * self._memory / _STRIDE), 1)
        folded = text.fold(_FORWARD_BINS)
        estimates = self._run_forward(folded, passage.offset, at + 1)
        moved = drift(estimates, lag)
        # Damp the start, where the estimate drifts only because it has seen few symbols.
        moved *= (1 - np.exp(-2 * np.maximum(at - lag * _STRIDE, 0) / self._memory)) ** 2
        limits = self._alarm_scale * _ALARM_RISE, self._alarm_scale * _ALARM_DISTANCE
        alarms = find_departures(folded.stream, estimates, moved, _STRIDE, self._memory, *limits)
        grouped = text._replace(stream=text.groups, alphabet=len(GROUPS))
        shares = self._run_forward(grouped, passage.offset, at + 1)
        return [
            Lane(
                "drift",
                f"{self._name}: drift of the histogram in the last {lag * _STRIDE} letters",
                [chunk_curve("drift", passage, offsets, moved)],
                note="It climbs after most switches, and a little without one.",
                forward=True,
                alarms=chunk_positions(passage, offsets[alarms]),
                shown=True,
                parameters=(*ESTIMATOR_PARAMETERS, "sensitivity"),
            ),
            Lane(
                "symbol-shares",
                f"{self._name}: share of each kind of symbol",
                [chunk_curve(label, passage, offsets, shares[:, n]) for n, label in enumerate(GROUPS)],
                forward=True,
                parameters=ESTIMATOR_PARAMETERS,
            ),
        ]
