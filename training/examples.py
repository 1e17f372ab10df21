"""The examples that the networks learn from, made by the tracker's own stages."""

from typing import NamedTuple

import numpy as np

from langseam.trackers.base import Passage, State
from langseam.trackers.default.stages import Workings
from langseam.trackers.default.tracker import DefaultTracker

from .trials import UNLABELLED, Trial, number

_GUESSED = 0.3  # the weight of an unlabelled name between two words of one language


class Examples(NamedTuple):
    features: np.ndarray
    targets: np.ndarray  # a column for each of the network's outputs
    weights: np.ndarray
    pairs: np.ndarray  # the numbers of two languages, the lower first: those that it is about

    @classmethod
    def joined(cls, parts: list["Examples"]) -> "Examples":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def chosen(self, mask: np.ndarray) -> "Examples":
        return Examples(*(array[mask] for array in self))


def _of_doubts(work: Workings, truth: np.ndarray, numbers: np.ndarray) -> Examples:
    known = np.flatnonzero(truth)
    before = np.append(0, truth[known])[np.searchsorted(known, np.arange(len(truth)), "right")]
    after = np.append(truth[known], 0)[np.searchsorted(known, np.arange(len(truth)))]
    doubts, slots = work.doubts, work.cast.members["slot"]
    word, first = doubts["word"], work.cast.firsts[doubts["text"]]
    commoner, rarer = numbers[slots[first + doubts["commoner"]]], numbers[slots[first + doubts["rarer"]]]
    answer = np.where(before == after, before, UNLABELLED)[word]
    sizes = (work.words["end"] - work.words["start"])[word]
    weights = np.where(truth[word], 1, _GUESSED * (work.words["capitals"][word] > 0)) * np.sqrt(
        sizes.clip(2, 10) / 5
    )
    pairs = np.sort(np.column_stack([commoner, rarer]), axis=1)
    found = Examples(work.doubt_features, ((answer == rarer) & (commoner != rarer))[:, None], weights, pairs)
    return found.chosen(((answer == commoner) | (answer == rarer)) & (weights > 0))


def _of_runs(work: Workings, truth: np.ndarray, numbers: np.ndarray) -> Examples:
    firsts, given = work.found["first"], numbers[work.labels]
    sizes = (work.words["end"] - work.words["start"]) * (truth != UNLABELLED)
    is_unknown = ~np.isin(truth, numbers[2:])
    judged, right, unknown = (
        np.add.reduceat(sizes * mask, firsts)
        for mask in (1, (truth == given) | is_unknown & (work.labels == 0), is_unknown)
    )
    targets = np.column_stack([2 * right > judged, 2 * unknown > judged])
    # Long runs are few, and matter most.
    weights = np.sqrt((work.found["last"] - firsts).clip(4, 100) / 4)
    return Examples(work.run_features, targets, weights, np.zeros((len(firsts), 2), np.int16)).chosen(
        judged > 0
    )


class _Recorder:
    def __init__(self, tracker: DefaultTracker, trial: Trial, of_runs: bool) -> None:
        self.tags, self.offset, self.found = tracker.tags, 0, []
        self._tracker, self._truth, self._make = tracker, trial.truth, _of_runs if of_runs else _of_doubts
        self._numbers = np.array([*map(number, tracker.tags)], np.int16)

    def decide(self, passage: Passage, state: State) -> tuple[np.ndarray, State]:
        with self._tracker.workings(passage, state) as (work, _):
            if len(work.words if self._make is _of_runs else work.doubts):
                starts = self.offset + passage.offset + work.words["start"]
                truth = np.maximum(
                    self._truth[starts],
                    self._truth[starts + 1] * (work.words["end"] > work.words["start"] + 1),
                )
                self.found.append(self._make(work, truth, self._numbers))
        return self._tracker.decide(passage, state)


def examples(trial: Trial, tracker: DefaultTracker, *, of_runs: bool) -> list[Examples]:
    """The labeller's examples in the trial, or else the rater's; nothing if there are none."""
    recorder = _Recorder(tracker, trial, of_runs)
    for _ in trial.run(recorder, lambda offset: setattr(recorder, "offset", offset)):
        pass
    if not recorder.found:
        return []
    found = Examples.joined(recorder.found)
    return [found._replace(weights=trial.weight * found.weights)]
