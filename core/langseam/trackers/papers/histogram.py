"""Finds seams where the letter frequencies before a place differ from those after it."""

import numpy as np

from langseam.estimators.base import Reals
from langseam.trackers.base import Lane, Passage
from langseam.trackers.papers.letters import BINS, SHORT, LetterFinder, Score
from langseam.trackers.papers.relay import curve
from langseam.trackers.papers.symbols import GROUPS, Symbols
from langseam.trackers.papers.two_way import both_ways

URNS = 8  # one alone is too noisy


def disagreement(kind: str, resolution: int, text: Symbols, stride: int, smoothing: float = 20) -> Reals:
    """The symmetric divergence of the two estimates, weighted by how many symbols they rest on."""
    length, prior = len(text.stream), smoothing * text.background
    at = np.arange(0, length, stride)
    left, right = both_ways(kind, resolution, text.stream, text.alphabet, np.arange(text.alphabet), at, URNS)
    before, after = (resolution * (1 - (1 - 1 / resolution) ** seen) for seen in (at, length - at))
    for estimates, weight in ((left, before[:, None]), (right, after[:, None])):
        estimates *= weight
        estimates += prior
        estimates /= weight + smoothing
    score: Reals = np.einsum("ij,ij->i", left - right, np.log(left / right))
    score *= 2 / resolution * before * after / (before + after)
    return score


class HistogramFinder(LetterFinder):
    def __init__(self, resolution: int, sensitivity: float, estimator: str) -> None:
        super().__init__(resolution, sensitivity)
        self._estimator = estimator

    def _score(self, text: Symbols, resolution: int) -> Score:
        stride = max(resolution // 10, 3)
        return Score(disagreement(self._estimator, resolution, text, stride), stride)

    def _scores(self, text: Symbols) -> tuple[Score, Score]:
        text = text.folded(BINS)
        return self._score(text, self._memory), self._score(text, round(SHORT * self._memory))

    def _estimates(self, passage: Passage, text: Symbols) -> tuple[list[Lane], tuple[Score, Score]]:
        at, groups = np.arange(0, len(text.stream), 4), np.arange(len(GROUPS))
        shares, _ = both_ways(self._estimator, self._memory, text.groups, len(GROUPS), groups, at + 1, URNS)
        curves = [curve(label, passage, text.offsets[at], shares[:, n]) for n, label in enumerate(GROUPS)]
        return [Lane("Share of symbols", curves, (0, 1))], self._scores(text)
