"""The mixture tracker: a mixture of Markov chains learns the text, once forwards and once backwards.

The text just after a change surprises only the forward model, and the text just before it only the backward
one. So the difference of their surprises jumps at a change point.
"""

import numpy as np

from langseam.estimators import MarkovMixture, MixtureSteps
from langseam.estimators.alarms import find_rises
from langseam.estimators.base import Reals
from langseam.runtime.jit import kernel
from langseam.text.codes import Codes
from langseam.trackers.base import Lane, Passage
from langseam.trackers.papers.inspection import MixtureForwardPass
from langseam.trackers.papers.peak_detector import BINS, SHORT_MEMORY, PeakDetector, ScoreCurve
from langseam.trackers.papers.symbols import Symbols, symbols
from langseam.trackers.plotting import chunk_curve, chunk_positions

LAGS = (0, 1, 2)
_SCORE_MEMORY = 0.75  # as a share of the model's memory
_PRIOR = 8  # the total prior count in each row, shared out by the whole text's frequencies
_FORWARD_BINS = 64  # symbols that the forward lanes tell apart
_SURPRISE_MEMORY = 0.4  # as a share of the model's memory
_ALARM_RISE = 4  # bits. It is divided by the root of that memory, as the noise of a mean is.


@kernel
def _smooth_in_place(values: Reals, memory: float) -> None:
    level, gain = 0.0, 1 / memory
    for t in range(len(values)):
        level += (values[t] - level) * gain
        values[t] = level


def smooth(values: Reals, memory: float) -> Reals:
    """Returns the exponential moving average of `values`, over about `memory` steps, starting from 0."""
    result = values.copy()
    _smooth_in_place(result, memory)
    return result


def contrast(difference: Reals, memory: float) -> Reals:
    """Returns, for each index, the mean of `difference` from there on, less its mean before there.

    Both means are exponential, over about `memory` steps.
    """
    score = smooth(difference[::-1], memory)[::-1].copy()
    score[1:] -= smooth(difference[:-1], memory)
    return score


class MixtureDetector(PeakDetector):
    """Proposes change points where forward minus backward surprise jumps. Its alarms come from surprise.

    Args:
        memory: About how many symbols the model remembers.
        sensitivity: From 0 to 1. Higher gives more change points and alarms.
    """

    def __init__(self, memory: int, sensitivity: float) -> None:
        self._retention = 1 - 1 / memory
        super().__init__(memory, sensitivity, f"Markov mixture, λ = {self._retention:.4g}")

    def _scores(self, text: Symbols) -> tuple[ScoreCurve, ScoreCurve]:
        text = text.fold(BINS)
        prior, memory = _PRIOR * text.background, _SCORE_MEMORY * self._memory
        forward, backward = (
            MarkovMixture(text.alphabet, LAGS, prior=prior, retention=self._retention).feed(stream, watch=[])
            for stream in (text.stream, text.stream[::-1])
        )
        difference = forward.surprise - backward.surprise[::-1]
        whole, short = contrast(difference, memory), contrast(difference, SHORT_MEMORY * memory)
        return ScoreCurve(whole, 1), ScoreCurve(short, 1)

    def _run_forward(self, text: Symbols) -> tuple[MixtureSteps, Reals]:
        """Runs the model for the forward lanes. Unlike in `_scores`, nothing in it depends on later text."""
        prior = np.full(_FORWARD_BINS, 1 / _FORWARD_BINS)
        model = MarkovMixture(_FORWARD_BINS, LAGS, prior=prior, retention=self._retention)
        return model.feed_in_detail(text.stream % _FORWARD_BINS, watch=[])

    def forward_pass(self, codes: Codes, origin: int) -> MixtureForwardPass:
        """Returns each step of the forward model over `codes`, which start at `origin` in the text."""
        text = symbols(codes)
        steps, predictions = self._run_forward(text)
        weights = np.vstack([np.full(len(LAGS), 1 / len(LAGS)), steps.weights])[:-1]
        return MixtureForwardPass(text.offsets + origin, text.stream, text.labels, LAGS, weights, predictions)

    def _forward_lanes(self, passage: Passage, text: Symbols) -> list[Lane]:
        steps, _ = self._run_forward(text)
        memory = round(_SURPRISE_MEMORY * self._memory)
        surprise = smooth(steps.surprise / np.log(2), memory) / smooth(np.ones(len(text.stream)), memory)
        # The first symbols surprise a model that knows nothing, and would set the scale of the plot.
        offsets, surprise = text.offsets[memory:], surprise[memory:]
        alarms = find_rises(surprise, self._alarm_scale * _ALARM_RISE / np.sqrt(memory))
        weights = [
            chunk_curve(
                f"lag {lag}" if lag else "no context", passage, text.offsets, steps.weights[:, column]
            )
            for column, lag in enumerate(LAGS)
        ]
        return [
            Lane(
                "surprise",
                f"{self._name}: surprise in bits, over some {memory} letters",
                [chunk_curve("surprise", passage, offsets, surprise)],
                note="It climbs at a new script, and a little at a new language.",
                forward=True,
                alarms=chunk_positions(passage, offsets[alarms]),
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
