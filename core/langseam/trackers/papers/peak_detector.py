"""What the histogram and mixture trackers share: peaks of a score propose seams, and evidence decides."""

from abc import abstractmethod
from typing import NamedTuple

import numpy as np

from langseam.estimators.base import Integers, Reals
from langseam.text.codes import Codes
from langseam.trackers.base import SCORE_LANE, Lane, Passage, State
from langseam.trackers.papers.bidirectional import peaks
from langseam.trackers.papers.chunk_overlap import RelayFinder
from langseam.trackers.papers.split_test import SplitTest, strength
from langseam.trackers.papers.symbols import Symbols, symbols
from langseam.trackers.plotting import curve

BINS = 48  # symbols that the scores tell apart, which bounds their cost in any script
SHORT = 0.3  # the second score's share of the memory; it finds the short stretches
_GAPS = (0.75, 0.15)  # between the peaks of each score, as shares of the memory


class ScoreCurve(NamedTuple):
    """The disagreement of forward and backward estimates, at every `stride`-th symbol."""

    values: Reals
    stride: int


class LetterFinder(RelayFinder):
    def __init__(self, memory: int, sensitivity: float, name: str) -> None:
        """`name` gives the estimator and its settings, for the lanes' titles."""
        self._memory, self._name = memory, name
        self._caution = 4 ** (0.5 - sensitivity)  # scales the rise that raises an alarm
        self._threshold = 7 * 16 ** (0.5 - sensitivity)

    @abstractmethod
    def _scores(self, text: Symbols) -> tuple[ScoreCurve, ScoreCurve]:
        """With the whole memory, and with the short one."""

    @abstractmethod
    def _forward_lanes(self, passage: Passage, text: Symbols) -> list[Lane]:
        """The one with the alarms first."""

    def seams(self, codes: Codes) -> tuple[Integers, Reals]:
        text = symbols(codes)
        proposed = [
            stride * peaks(values, 0.0, round(gap * self._memory / stride))
            for (values, stride), gap in zip(self._scores(text), _GAPS, strict=True)
        ]
        places, evidence = SplitTest(text, self._memory).refine(np.concatenate(proposed), self._threshold)
        offsets, firsts = np.unique(text.offsets[places], return_index=True)
        return offsets, strength(evidence[firsts])

    def lanes(self, passage: Passage, state: State) -> list[Lane]:
        text = symbols(passage.codes)
        long, short = (
            [curve("disagreement", passage, text.offsets[::stride], np.maximum(values, 0))]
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
                f"{self._name}: the same at {SHORT:g} of the memory",
                short,
                note="It is noisier, but finds short stretches.",
            ),
            self._score_lane(passage, state, text),
        ]

    def _score_lane(self, passage: Passage, state: State, text: Symbols) -> Lane:
        """The strength of each seam, and between them that which a further one would have."""
        offsets, strengths = self._decided(passage, state, recall=True)
        seams = np.searchsorted(text.offsets, offsets)
        start, end = np.searchsorted(text.offsets, [passage.start, passage.end])
        places = np.setdiff1d(np.arange(max(start, 1), end, self._memory // 10), seams)
        further = strength(SplitTest(text, self._memory).for_further(places, seams))
        offsets, firsts = np.unique(np.concatenate([offsets, text.offsets[places]]), return_index=True)
        score = curve("strength", passage, offsets, np.concatenate([strengths, further])[firsts])
        return Lane(
            SCORE_LANE,
            "Split test: switch score",
            [score],
            threshold=float(strength(np.array(self._threshold))),
            note="How much better the text is predicted as two stretches than as one.",
        )
