"""Finds seams where a mixture of Markov chains, learning as it reads, is surprised in one direction only."""

import numpy as np

from langseam.compiled import kernel
from langseam.estimators import MarkovMixture, MixtureSteps
from langseam.estimators.base import Reals
from langseam.trackers.base import Lane, Passage
from langseam.trackers.papers.letters import BINS, SHORT, LetterFinder, Score
from langseam.trackers.papers.relay import curve
from langseam.trackers.papers.symbols import Symbols

LAGS = (0, 1, 2)
_SCORE_MEMORY = 0.75  # as a share of the model's
_PRIOR = 8  # symbols' worth of the background in each row


@kernel
def _smooth(values: Reals, memory: float) -> None:
    level = 0.0
    for t in range(len(values)):
        level += (values[t] - level) / memory
        values[t] = level


def smoothed(values: Reals, memory: float) -> Reals:
    """The exponential mean of the values so far, starting from 0."""
    result = values.copy()
    _smooth(result, memory)
    return result


def contrast(difference: Reals, memory: float) -> Reals:
    """The exponential mean of the values from each place on, less that of those before it."""
    score = smoothed(difference[::-1], memory)[::-1].copy()
    score[1:] -= smoothed(difference[:-1], memory)
    return score


class MixtureFinder(LetterFinder):
    def _both_ways(self, text: Symbols) -> tuple[MixtureSteps, Reals]:
        """The forward pass, and the surprise of each symbol when the text is read backwards."""
        text = text.folded(BINS)
        prior, retention = _PRIOR * text.background, 1 - 1 / self._memory
        forward, backward = (
            MarkovMixture(text.alphabet, LAGS, prior=prior, retention=retention).feed(stream, watch=[])
            for stream in (text.stream, text.stream[::-1])
        )
        return forward, backward.surprise[::-1]

    def _contrasts(self, difference: Reals) -> tuple[Score, Score]:
        memory = _SCORE_MEMORY * self._memory
        return Score(contrast(difference, memory), 1), Score(contrast(difference, SHORT * memory), 1)

    def _scores(self, text: Symbols) -> tuple[Score, Score]:
        forward, backward = self._both_ways(text)
        return self._contrasts(forward.surprise - backward)

    def _estimates(self, passage: Passage, text: Symbols) -> tuple[list[Lane], tuple[Score, Score]]:
        forward, backward = self._both_ways(text)
        memory = self._memory / 8
        bits = smoothed(np.ones(len(backward)), memory) * np.log(2)  # also makes up for the start from 0
        surprise = [
            curve("forward", passage, text.offsets, smoothed(forward.surprise, memory) / bits),
            curve("backward", passage, text.offsets, (smoothed(backward[::-1], memory) / bits)[::-1]),
        ]
        weights = [
            curve(f"lag {lag}" if lag else "no context", passage, text.offsets, forward.weights[:, column])
            for column, lag in enumerate(LAGS)
        ]
        lanes = [Lane("Surprise, bits", surprise), Lane("Component weights", weights, (0, 1))]
        return lanes, self._contrasts(forward.surprise - backward)
