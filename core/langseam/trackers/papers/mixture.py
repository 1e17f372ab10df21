"""Finds seams where a mixture of Markov chains, learning as it reads, is surprised in one direction only."""

import numpy as np

from langseam.estimators import MarkovMixture, MixtureSteps
from langseam.estimators.alarms import rises
from langseam.estimators.base import Reals
from langseam.runtime.jit import kernel
from langseam.text.codes import Codes
from langseam.trackers.base import Lane, Passage
from langseam.trackers.papers.inspection import MixtureWorkings
from langseam.trackers.papers.peak_detector import BINS, SHORT, LetterFinder, ScoreCurve
from langseam.trackers.papers.symbols import Symbols, symbols
from langseam.trackers.plotting import curve, in_chunk

LAGS = (0, 1, 2)
_SCORE_MEMORY = 0.75  # as a share of the model's
_PRIOR = 8  # symbols' worth of the background in each row
_FORWARD_BINS = 64
_SURPRISE_MEMORY = 0.4  # as a share of the model's
_ALARM_RISE = 4  # bits, divided by the root of that memory, as the mean surprise's own noise is


@kernel
def _smooth(values: Reals, memory: float) -> None:
    level, gain = 0.0, 1 / memory
    for t in range(len(values)):
        level += (values[t] - level) * gain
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
    def __init__(self, memory: int, sensitivity: float) -> None:
        self._retention = 1 - 1 / memory
        super().__init__(memory, sensitivity, f"Markov mixture, λ = {self._retention:.4g}")

    def _scores(self, text: Symbols) -> tuple[ScoreCurve, ScoreCurve]:
        text = text.folded(BINS)
        prior, memory = _PRIOR * text.background, _SCORE_MEMORY * self._memory
        forward, backward = (
            MarkovMixture(text.alphabet, LAGS, prior=prior, retention=self._retention).feed(stream, watch=[])
            for stream in (text.stream, text.stream[::-1])
        )
        difference = forward.surprise - backward.surprise[::-1]
        whole, short = contrast(difference, memory), contrast(difference, SHORT * memory)
        return ScoreCurve(whole, 1), ScoreCurve(short, 1)

    def _follow(self, text: Symbols) -> tuple[MixtureSteps, Reals]:
        """Unlike `_scores`, it takes neither its alphabet nor its prior from text that is still to come."""
        prior = np.full(_FORWARD_BINS, 1 / _FORWARD_BINS)
        model = MarkovMixture(_FORWARD_BINS, LAGS, prior=prior, retention=self._retention)
        return model.feed_in_detail(text.stream % _FORWARD_BINS, watch=[])

    def workings(self, codes: Codes, origin: int) -> MixtureWorkings:
        text = symbols(codes)
        steps, predictions = self._follow(text)
        weights = np.vstack([np.full(len(LAGS), 1 / len(LAGS)), steps.weights])[:-1]
        return MixtureWorkings(text.offsets + origin, text.stream, text.labels, LAGS, weights, predictions)

    def _forward_lanes(self, passage: Passage, text: Symbols) -> list[Lane]:
        steps, _ = self._follow(text)
        memory = round(_SURPRISE_MEMORY * self._memory)
        surprise = smoothed(steps.surprise / np.log(2), memory) / smoothed(np.ones(len(text.stream)), memory)
        # The first symbols surprise a model that knows nothing, and would set the scale of the plot.
        offsets, surprise = text.offsets[memory:], surprise[memory:]
        alarms = rises(surprise, self._caution * _ALARM_RISE / np.sqrt(memory))
        weights = [
            curve(f"lag {lag}" if lag else "no context", passage, text.offsets, steps.weights[:, column])
            for column, lag in enumerate(LAGS)
        ]
        return [
            Lane(
                "surprise",
                f"{self._name}: surprise in bits, over some {memory} letters",
                [curve("surprise", passage, offsets, surprise)],
                note="It climbs at a new script, and a little at a new language.",
                forward=True,
                alarms=in_chunk(passage, offsets[alarms]),
                shown=True,
            ),
            Lane(
                "lag-weights",
                f"{self._name}: weights of the lags",
                weights,
                note="Which earlier letter predicts best. They say nothing of language.",
                forward=True,
            ),
        ]
