"""What the histogram and mixture trackers share: peaks of a score propose seams, and evidence decides."""

from abc import abstractmethod
from typing import NamedTuple

import numpy as np

from langseam.estimators.base import Integers, Reals
from langseam.text.codes import Codes
from langseam.trackers.base import Lane, Passage, State
from langseam.trackers.papers.evidence import Evidence, strength
from langseam.trackers.papers.relay import RelayFinder, curve
from langseam.trackers.papers.symbols import Symbols, symbols
from langseam.trackers.papers.two_way import peaks

BINS = 48  # symbols that the scores tell apart, which bounds their cost in any script
SHORT = 0.3  # the second score's share of the memory; it finds the short stretches
_GAPS = (0.75, 0.15)  # between the peaks of each score, as shares of the memory


class Score(NamedTuple):
    """The disagreement of forward and backward estimates, at every `stride`-th symbol."""

    values: Reals
    stride: int


class LetterFinder(RelayFinder):
    def __init__(self, memory: int, sensitivity: float) -> None:
        self._memory = memory
        self._threshold = 7 * 16 ** (0.5 - sensitivity)

    @abstractmethod
    def _scores(self, text: Symbols) -> tuple[Score, Score]:
        """With the whole memory, and with the short one."""

    @abstractmethod
    def _estimates(self, passage: Passage, text: Symbols) -> tuple[list[Lane], tuple[Score, Score]]:
        """The tracker's own lanes, and `_scores`."""

    def seams(self, codes: Codes) -> tuple[Integers, Reals]:
        text = symbols(codes)
        proposed = [
            stride * peaks(values, 0.0, round(gap * self._memory / stride))
            for (values, stride), gap in zip(self._scores(text), _GAPS, strict=True)
        ]
        places, evidence = Evidence(text, self._memory).refine(np.concatenate(proposed), self._threshold)
        offsets, firsts = np.unique(text.offsets[places], return_index=True)
        return offsets, strength(evidence[firsts])

    def lanes(self, passage: Passage, state: State) -> list[Lane]:
        text = symbols(passage.codes)
        lanes, scores = self._estimates(passage, text)
        curves = [
            curve(label, passage, text.offsets[::stride], values)
            for label, (values, stride) in zip(("long memory", "short memory"), scores, strict=True)
        ]
        return [*lanes, Lane("Disagreement", curves), self._score_lane(passage, state, text)]

    def _score_lane(self, passage: Passage, state: State, text: Symbols) -> Lane:
        """The strength of each seam, and between them that which a further one would have."""
        offsets, strengths = self._decided(passage, state)
        seams = np.searchsorted(text.offsets, offsets)
        start, end = np.searchsorted(text.offsets, [passage.start, passage.end])
        places = np.setdiff1d(np.arange(max(start, 1), end, self._memory // 10), seams)
        further = strength(Evidence(text, self._memory).for_further(places, seams))
        offsets, firsts = np.unique(np.concatenate([offsets, text.offsets[places]]), return_index=True)
        score = curve("strength", passage, offsets, np.concatenate([strengths, further])[firsts])
        return Lane("Switch score", [score], (0, 1), float(strength(np.array(self._threshold))))
