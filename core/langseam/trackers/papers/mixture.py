"""The mixture tracker: a `RegimeMixture` discovers the text's languages as it reads.

Its alarms are the mixture's own. Its flags start from the places where a challenger's lead began, and the
split test then places and prunes those with the help of the text after them.
"""

from copy import copy
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np

from langseam.estimators import RegimeMixture, RegimeSteps
from langseam.estimators.base import Integers, Reals
from langseam.estimators.regimes import REGIMES
from langseam.runtime.jit import kernel
from langseam.trackers.base import NEW_COMPONENT, ChangePoints, Lane, Passage, State
from langseam.trackers.papers.chunk_overlap import chunk_points, inherited_points
from langseam.trackers.papers.inspection import PAIRS_SHOWN, MixtureForwardPass
from langseam.trackers.papers.split_test import SplitTest, score_lane, threshold_for
from langseam.trackers.papers.symbols import NO_LETTERS, SEPARATOR, Symbols, symbols
from langseam.trackers.plotting import chunk_curve, chunk_positions

COMPONENT_NAMES = (*ascii_uppercase[:REGIMES], NEW_COMPONENT)
_ALPHABET = 256  # symbols that the mixture tells apart; further ones share their numbers
# 1 - λ times the memory, by what starts at a symbol, from NOTHING to PARAGRAPH. A wrapped line counts as a
# sentence, since only later text shows that it was wrapped.
_FORGETTING = np.array([0.002, 0.002, 0.08, 6, 6, 6])
_MOST_FORGETTING = 0.4
# The power to which a letter's likelihoods are raised. Names say little of the language around them.
_IMPORTANCE, _NAME_IMPORTANCE = 0.23, 0.062
_CHALLENGE = 0.04  # a challenger proposes a change point once the leader has lost this much weight
_ALARM_SUPPORT = 4  # nats that the split test credits to an alarm. A weaker challenge gets less.
_SURPRISE_MEMORY = 0.4  # as a share of the mixture's memory
_FIRST_SURPRISE = 6.0  # bits; about what the first letters of a text cost
_SNAPSHOT_STEP = 1000  # symbols. The inspector's pairs of letters are worked out from the last snapshot.


class _ChunkState(NamedTuple):
    """What the text before a chunk leaves to it."""

    mixture: RegimeMixture
    seen: int  # the number of symbols that it was fed
    letters: Integers  # in the order of their numbers as symbols
    surprise: float  # the last value of that lane
    points: State  # see chunk_overlap.py


class _ChunkRun(NamedTuple):
    """The outcome of reading one passage."""

    text: Symbols
    own: slice  # the chunk's symbols
    steps: RegimeSteps  # for those
    surprise: Reals  # smoothed, in bits, for those
    test: SplitTest
    offsets: Integers  # of the passage's change points
    strengths: Reals
    mixture: RegimeMixture  # at the chunk's end


@kernel
def _smooth(values: Reals, memory: float, level: float) -> Reals:
    """Returns the exponential moving average of `values` over about `memory` steps, starting from `level`."""
    levels = np.empty(len(values))
    for t in range(len(values)):
        levels[t] = level = level + (values[t] - level) / memory
    return levels


def _commonest_pairs(mixture: RegimeMixture, component: int, labels: list[str]) -> list[str]:
    pairs = mixture.pairs(component)
    keys, counts = np.unique(pairs[(pairs != SEPARATOR).all(axis=1)] @ (_ALPHABET, 1), return_counts=True)
    commonest = keys[np.argsort(-counts, kind="stable")[:PAIRS_SHOWN]].tolist()
    return [labels[key // _ALPHABET] + labels[key % _ALPHABET].lstrip("◌") for key in commonest]


class MixtureDetector:
    """Finds change points where one of the mixture's components takes the lead from another.

    Args:
        memory: The most letters that the "new" component remembers. A longer memory also slows the
            forgetting of the weights, and widens the split test.
        sensitivity: From 0 to 1. Higher gives more change points and alarms.
    """

    def __init__(self, memory: int, sensitivity: float) -> None:
        self._memory, self._threshold = memory, threshold_for(sensitivity)
        self._retention = 1 - np.minimum(_FORGETTING * 64 ** (sensitivity - 0.5) / memory, _MOST_FORGETTING)
        self._start = _ChunkState(
            RegimeMixture(_ALPHABET, memory=memory), 0, NO_LETTERS, _FIRST_SURPRISE, None
        )

    def _feed(self, mixture: RegimeMixture, text: Symbols, part: slice) -> RegimeSteps:
        return mixture.feed(
            text.stream[part] % _ALPHABET,
            retention=self._retention.take(text.starts[part]),
            importance=np.where(text.in_name[part], _NAME_IMPORTANCE, _IMPORTANCE),
        )

    def _run(self, passage: Passage, state: _ChunkState) -> _ChunkRun:
        text = symbols(passage.codes, state.letters)
        start, end = text.offsets.searchsorted([passage.start, passage.end]).tolist()
        mixture = copy(state.mixture)
        runs = [self._feed(mixture, text, slice(start, end))]
        if end < len(text.stream):  # a change near the chunk's end shows only in the text after it
            runs.append(self._feed(copy(mixture), text, slice(end, None)))

        support = np.zeros(len(text.stream))
        for steps in runs:
            lost = np.where(steps.alarm, 1, 1 - steps.weights[np.arange(len(steps.leader)), steps.leader])
            challenges = np.flatnonzero(lost > _CHALLENGE)
            places = np.maximum(steps.origin[challenges] + (start - state.seen), 0)
            np.maximum.at(support, places, _ALARM_SUPPORT * np.sqrt(lost[challenges]))
        test = SplitTest(text, self._memory, support)
        inherited, strengths, first = inherited_points(passage, state.points)
        found, found_strengths = test.refine(np.flatnonzero(support), self._threshold, first)
        surprise = _smooth(runs[0].surprise / np.log(2), _SURPRISE_MEMORY * self._memory, state.surprise)
        points = np.append(inherited, found), np.append(strengths, found_strengths)
        return _ChunkRun(text, slice(start, end), runs[0], surprise, test, *points, mixture)

    def find(self, passage: Passage, state: State) -> ChangePoints:
        """Returns the change points in the chunk of `passage`, given the `state` at its start."""
        state = state or self._start
        run = self._run(passage, state)
        points, length = chunk_points(passage, run.offsets, run.strengths), len(run.surprise)
        surprise = run.surprise[-1] if length else state.surprise
        following = _ChunkState(run.mixture, state.seen + length, run.text.letters, surprise, points.state)
        return points._replace(state=following)

    def lanes(self, passage: Passage, state: State) -> list[Lane]:
        """Returns the lanes to plot for the chunk of `passage`, given the `state` at its start."""
        run, name = self._run(passage, state or self._start), f"Markov mixture, memory {self._memory} letters"
        offsets = run.text.offsets[run.own]
        weights = zip(COMPONENT_NAMES, run.steps.weights.T, strict=True)
        return [
            Lane(
                "component-weights",
                f"{name}: weights of the languages found",
                [chunk_curve(label, passage, offsets, column) for label, column in weights],
                note="A new colour is a new language.",
                forward=True,
                alarms=chunk_positions(passage, offsets[run.steps.alarm]),
                shown=True,
                stacked=True,
                parameters=("memory", "sensitivity"),
            ),
            Lane(
                "surprise",
                f"{name}: surprise in bits a letter",
                [chunk_curve("surprise", passage, offsets, run.surprise)],
                note="It rises at a new language, and falls as that is learnt.",
                forward=True,
                parameters=("memory",),
            ),
            score_lane(passage, run.test, run.offsets, run.strengths, self._threshold, "memory"),
        ]

    def forward_pass(self, passage: Passage, state: State) -> MixtureForwardPass:
        """Returns each step of the mixture over the chunk of `passage`, given the `state` at its start."""
        state = state or self._start
        text = symbols(passage.codes, state.letters)
        start, end = text.offsets.searchsorted([passage.start, passage.end]).tolist()
        mixture, snapshots, weights, labels = copy(state.mixture), [], [], text.labels
        for first in range(start, end + 1, _SNAPSHOT_STEP):
            snapshots.append(copy(mixture))
            weights.append(self._feed(mixture, text, slice(first, min(first + _SNAPSHOT_STEP, end))).weights)

        def pairs_after(seen: int) -> list[list[str]]:
            snapshot = copy(snapshots[seen // _SNAPSHOT_STEP])
            self._feed(snapshot, text, slice(start + seen - seen % _SNAPSHOT_STEP, start + seen))
            return [_commonest_pairs(snapshot, each, labels) for each in range(len(COMPONENT_NAMES))]

        offsets, stream = text.offsets[start:end] + passage.offset, text.stream[start:end]
        return MixtureForwardPass(offsets, stream, labels, COMPONENT_NAMES, np.vstack(weights), pairs_after)
