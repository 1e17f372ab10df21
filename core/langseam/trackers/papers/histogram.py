"""The histogram tracker: finds change points where the letter frequencies before and after differ."""

import numpy as np

from langseam.estimators.alarms import find_rises
from langseam.estimators.base import Integers, Reals
from langseam.text.codes import Codes
from langseam.trackers.base import Lane, Passage
from langseam.trackers.papers.bidirectional import estimate_both_ways, estimator_name, forward_estimator
from langseam.trackers.papers.inspection import HistogramForwardPass
from langseam.trackers.papers.peak_detector import BINS, SHORT_MEMORY, PeakDetector, ScoreCurve
from langseam.trackers.papers.symbols import GROUPS, Symbols, symbols
from langseam.trackers.plotting import chunk_curve, chunk_positions

URNS = 8  # the SDWE averages over these, since one urn is too noisy
_FORWARD_BINS = 128  # symbols that the forward lanes tell apart
_STRIDE = 4  # symbols per plotted point
_LAG = 0.75  # how far back the drift looks, as a share of the memory
_ALARM_RISE = 2.8  # is divided by the memory, since the drift's noise falls in that proportion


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
    left, right = estimate_both_ways(
        kind, resolution, text.stream, text.alphabet, np.arange(text.alphabet), at, URNS
    )
    before, after = (resolution * (1 - (1 - 1 / resolution) ** seen) for seen in (at, length - at))
    for estimates, weight in ((left, before[:, None]), (right, after[:, None])):
        estimates *= weight
        estimates += prior
        estimates /= weight + smoothing
    score: Reals = np.einsum("ij,ij->i", left - right, np.log(left / right))
    score *= 2 / resolution * before * after / (before + after)
    return score


def drift(shares: Reals, lag: int) -> Reals:
    """Returns the squared Hellinger distance of each row of `shares` from the row `lag` before it.

    The earliest rows are compared with the first.
    """
    roots = np.sqrt(shares)
    roots -= roots[np.maximum(np.arange(len(roots)) - lag, 0)]
    distance: Reals = np.einsum("ij,ij->i", roots, roots) / 2
    return distance


class HistogramDetector(PeakDetector):
    """Proposes change points at the peaks of `disagreement`. Its alarms come from `drift`.

    Args:
        resolution: The estimator's memory, in symbols.
        sensitivity: From 0 to 1. Higher gives more change points and alarms.
        estimator: "sdwe", "slwe" or "window".
    """

    def __init__(self, resolution: int, sensitivity: float, estimator: str) -> None:
        super().__init__(resolution, sensitivity, estimator_name(estimator, resolution))
        self._estimator = estimator

    def _score(self, text: Symbols, resolution: int) -> ScoreCurve:
        stride = max(resolution // 10, 3)
        return ScoreCurve(disagreement(self._estimator, resolution, text, stride), stride)

    def _scores(self, text: Symbols) -> tuple[ScoreCurve, ScoreCurve]:
        text = text.fold(BINS)
        return self._score(text, self._memory), self._score(text, round(SHORT_MEMORY * self._memory))

    def _run_forward(self, text: Symbols, origin: int, at: Integers | None = None) -> Reals:
        estimator = forward_estimator(
            self._estimator, self._memory, text.alphabet, text.offsets, origin, URNS
        )
        return estimator.feed(text.stream, at=at)

    def forward_pass(self, codes: Codes, origin: int) -> HistogramForwardPass:
        """Returns each step of the forward estimate over `codes`, which start at `origin` in the text."""
        text = symbols(codes)
        folded = text.fold(_FORWARD_BINS)
        labels = text.labels[:_FORWARD_BINS]
        return HistogramForwardPass(
            text.offsets + origin, folded.stream, labels, self._run_forward(folded, origin)
        )

    def _forward_lanes(self, passage: Passage, text: Symbols) -> list[Lane]:
        at = np.arange(0, len(text.stream), _STRIDE)
        offsets, lag = text.offsets[at], max(round(_LAG * self._memory / _STRIDE), 1)
        moved = drift(self._run_forward(text.fold(_FORWARD_BINS), passage.offset, at + 1), lag)
        # Damp the start, where the estimate drifts only because it has seen few symbols.
        moved *= (1 - np.exp(-2 * np.maximum(at - lag * _STRIDE, 0) / self._memory)) ** 2
        full = self._memory // _STRIDE
        alarms = full + find_rises(moved[full:], self._alarm_scale * _ALARM_RISE / self._memory)
        grouped = text._replace(stream=text.groups, alphabet=len(GROUPS))
        shares = self._run_forward(grouped, passage.offset, at + 1)
        return [
            Lane(
                "drift",
                f"{self._name}: drift of the histogram in the last {lag * _STRIDE} letters",
                [chunk_curve("drift", passage, offsets, moved)],
                note="It climbs after a switch.",
                forward=True,
                alarms=chunk_positions(passage, offsets[alarms]),
                shown=True,
            ),
            Lane(
                "symbol-shares",
                f"{self._name}: share of each kind of symbol",
                [chunk_curve(label, passage, offsets, shares[:, n]) for n, label in enumerate(GROUPS)],
                forward=True,
            ),
        ]
