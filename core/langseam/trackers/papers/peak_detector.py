"""The base of the histogram and mixture trackers: a score proposes change points, and a test decides."""

from abc import abstractmethod
from typing import NamedTuple

import numpy as np

from langseam.estimators.base import Integers, Reals
from langseam.text.codes import Codes
from langseam.trackers.base import SCORE_LANE, Lane, Passage, State
from langseam.trackers.papers.bidirectional import find_peaks
from langseam.trackers.papers.chunk_overlap import OverlapDetector
from langseam.trackers.papers.split_test import SplitTest, strength
from langseam.trackers.papers.symbols import Symbols, symbols
from langseam.trackers.plotting import chunk_curve

BINS = 48  # symbols that the scores tell apart, which bounds their cost in any script
SHORT_MEMORY = 0.3  # the second score's share of the memory; it finds short stretches
_GAPS = (0.75, 0.15)  # the least distance between the peaks of each score, as shares of the memory


class ScoreCurve(NamedTuple):
    """The disagreement of forward and backward estimates, at every `stride`-th symbol."""

    values: Reals
    stride: int


class PeakDetector(OverlapDetector):
    """Proposes the peaks of two scores as change points, for `SplitTest` to place and prune.

    Args:
        memory: The scale of the scores and of the test, in symbols.
        sensitivity: From 0 to 1. Higher gives more change points and alarms.
        name: The estimator and its parameter, for the lanes' titles.
    """

    def __init__(self, memory: int, sensitivity: float, name: str) -> None:
        self._memory, self._name = memory, name
        self._alarm_scale = 4 ** (0.5 - sensitivity)  # scales the rise that raises an alarm
        self._threshold = 7 * 16 ** (0.5 - sensitivity)

    @abstractmethod
    def _scores(self, text: Symbols) -> tuple[ScoreCurve, ScoreCurve]:
        """Returns the score with the whole memory, and the score with the short memory."""

    @abstractmethod
    def _forward_lanes(self, passage: Passage, text: Symbols) -> list[Lane]:
        """Returns the lanes that depend only on earlier text, starting with the one that has the alarms."""

    def detect(self, codes: Codes) -> tuple[Integers, Reals]:
        """Returns the offsets and the strengths of the change points in `codes`."""
        text = symbols(codes)
        proposed = [
            stride * find_peaks(values, 0.0, round(gap * self._memory / stride))
            for (values, stride), gap in zip(self._scores(text), _GAPS, strict=True)
        ]
        places, evidence = SplitTest(text, self._memory).refine(np.concatenate(proposed), self._threshold)
        offsets, firsts = np.unique(text.offsets[places], return_index=True)
        return offsets, strength(evidence[firsts])

    def lanes(self, passage: Passage, state: State) -> list[Lane]:
        """Returns the lanes to plot for the chunk of `passage`, given the `state` at its start."""
        text = symbols(passage.codes)
        long, short = (
            [chunk_curve("disagreement", passage, text.offsets[::stride], np.maximum(values, 0))]
            for values, stride in self._scores(text)
        )
        return [
            Lane(
                "disagreement",
                f"{self._name}: how the text before and after disagree",
                long,
                note="It peaks at a switch.",
                shown=True,
            ),
            *self._forward_lanes(passage, text),
            Lane(
                "short-disagreement",
                f"{self._name}: the same at {SHORT_MEMORY:g} of the memory",
                short,
                note="It is noisier, but finds short stretches.",
            ),
            self._score_lane(passage, state, text),
        ]

    def _score_lane(self, passage: Passage, state: State, text: Symbols) -> Lane:
        """Returns the switch score: each change point's strength, and elsewhere that of a new one there."""
        offsets, strengths = self._passage_points(passage, state, use_cache=True)
        points = np.searchsorted(text.offsets, offsets)
        start, end = np.searchsorted(text.offsets, [passage.start, passage.end])
        places = np.setdiff1d(np.arange(max(start, 1), end, self._memory // 10), points)
        further = strength(SplitTest(text, self._memory).evidence_at(places, points))
        offsets, firsts = np.unique(np.concatenate([offsets, text.offsets[places]]), return_index=True)
        score = chunk_curve("strength", passage, offsets, np.concatenate([strengths, further])[firsts])
        return Lane(
            SCORE_LANE,
            "Split test: switch score",
            [score],
            threshold=float(strength(np.array(self._threshold))),
            note="How much better the text is predicted as two stretches than as one.",
        )
