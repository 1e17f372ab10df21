"""The examples that the forests learn from, made by the tracker's own stages."""

from copy import copy
from typing import NamedTuple

import numpy as np

from langseam.profiles.hash_table import STEPS
from langseam.trackers.base import Passage, State
from langseam.trackers.default.boosted_trees import LANES
from langseam.trackers.default.language_classifier.statistics import CLAIMED
from langseam.trackers.default.pipeline import Workings
from langseam.trackers.default.tracker import DefaultTracker
from langseam.trackers.default.word_classifier.features import EVEN, UNLISTED
from langseam.trackers.default.word_classifier.posteriors import NO_OPTION, OPTIONS

from .trials import ALONE, TOGETHER, UNLABELLED, Trial, number

_GUESSED = 0.3  # the weight of an unlabelled name between two words of one language
_OF_COLLECTIONS = 3
_PLAIN_LEAD = 5 * STEPS
_LONG_WORD, _FOREIGN_LEAD = 6, 8  # letters, and nats a word


class Examples(NamedTuple):
    features: np.ndarray
    targets: np.ndarray  # a column for each output; NaN where that is not asked
    weights: np.ndarray
    pairs: np.ndarray  # the numbers of two languages, the lower first: those that it is about

    @classmethod
    def joined(cls, parts: list["Examples"]) -> "Examples":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def chosen(self, mask: np.ndarray) -> "Examples":
        return Examples(*(array[mask] for array in self))


def _rows(blocks: np.ndarray, count: int) -> np.ndarray:
    by_lane = blocks.view(np.uint8).reshape(len(blocks), -1, LANES).swapaxes(1, 2)
    return by_lane.reshape(LANES * len(blocks), -1)[:count]


class _Labelled(NamedTuple):
    """A chunk's workings, and the truth about them."""

    work: Workings
    truth: np.ndarray  # by word
    answers: np.ndarray  # by word: the truth, or that on both sides of a word that has none
    numbers: np.ndarray  # by member
    is_present: np.ndarray  # by member: its text has its language, or its whole collection mixes that


def _labelled(work: Workings, truth: np.ndarray, numbers: np.ndarray, mixed: list[int]) -> _Labelled:
    truth = np.where(np.isin(truth, [UNLABELLED, *numbers]), truth, number("und"))
    known, places = np.flatnonzero(truth), np.arange(len(truth))
    before = np.append(0, truth[known])[np.searchsorted(known, places, "right")]
    after = np.append(truth[known], 0)[np.searchsorted(known, places)]
    numbers, texts = numbers[work.cast.members["slot"]], np.arange(len(work.texts)) << 16
    of_words, of_members = (
        texts.repeat(work.texts["last"] - work.texts["first"]),
        texts.repeat(np.diff(work.cast.firsts)),
    )
    is_present = np.isin(of_members + numbers, of_words + truth) | np.isin(numbers, mixed)
    return _Labelled(work, truth, np.where(before == after, before, UNLABELLED), numbers, is_present)


def _of_doubts(chunk: _Labelled, is_woven: bool) -> Examples:
    """The doubts between two languages that are both present. The others are the rater's to settle."""
    doubts, words = chunk.work.doubts, chunk.work.words[chunk.work.doubts["word"]]
    features = chunk.work.doubt_features
    members = chunk.work.cast.firsts[doubts["text"]] + np.array([doubts["commoner"], doubts["rarer"]])
    (commoner, rarer), answers = chunk.numbers[members], chunk.answers[doubts["word"]]
    weights = np.where(chunk.truth[doubts["word"]], 1, _GUESSED * (words["capitals"] > 0))
    weights *= np.sqrt((words["end"] - words["start"]).clip(2, 10) / 5)
    seams = np.pad(
        np.where(chunk.answers[1:] * chunk.answers[:-1].astype(int), np.diff(chunk.answers) != 0, np.nan), 1
    )
    seams[chunk.work.texts["first"]] = seams[-1] = np.nan
    if is_woven:  # its lines may have held words of the other language before any were put in
        leads, rarities, names = (
            blocks.ravel()[: len(doubts)]
            for blocks in (features["exact_lead"], features["rarity"][:, 1], features["is_name"])
        )
        weights *= (answers == rarer) | (leads <= EVEN + _PLAIN_LEAD) | (rarities == UNLISTED) | (names > 0)
    pairs = np.sort(chunk.numbers[members].T, axis=1)
    found = Examples(
        _rows(features, len(doubts)),
        np.column_stack([answers == rarer, seams[doubts["word"]], seams[doubts["word"] + 1]]),
        weights,
        pairs,
    )
    return found.chosen(
        ((answers == commoner) != (answers == rarer)) & chunk.is_present[members].all(axis=0) & (weights > 0)
    )


def _is_plainly_foreign(tally: np.void, language: int) -> bool:
    """Labels often pass over such words, which users want found. English ones are mostly loans."""
    are_long_and_listed = tally["letters"] >= _LONG_WORD * tally["plain"] > 0 == tally["unlisted"]
    return (
        are_long_and_listed and tally["lead"] > _FOREIGN_LEAD * tally["sampled"] and language != number("en")
    )


def _of_members(chunk: _Labelled) -> Examples:
    work, rows = chunk.work, []
    slots, chances = work.verdicts["slots"][:, :OPTIONS], work.verdicts["chances"]
    is_claimed = np.logical_and.accumulate(slots != NO_OPTION, axis=1) & (chances >= CLAIMED)
    sizes = (work.words["end"] - work.words["start"]) * np.where(chunk.truth, 1, _GUESSED)
    for member in np.flatnonzero(work.tallies["words"]):
        text = np.searchsorted(work.cast.firsts, member, "right") - 1
        part = slice(work.texts["first"][text], work.texts["last"][text])
        claimed = (is_claimed[part] & (slots[part] == work.cast.members["slot"][member])).any(axis=1)
        answers, own = chunk.answers[part][claimed], chunk.numbers[member]
        letters = np.bincount(answers, sizes[part][claimed], 1)
        letters[UNLABELLED] = 0
        mostly, fellows = letters.argmax(), chunk.numbers[work.cast.firsts[text] : work.cast.firsts[text + 1]]
        is_real = chunk.is_present[member] or mostly not in fellows
        is_right = mostly == own or (chunk.is_present[member] and mostly in fellows)
        # Members with many words and switches are few, and matter most.
        size = np.clip(claimed.sum(), 4, 100) / 4 * min(work.tallies["claims"][member], 40)
        weight = (
            bool(mostly) * np.sqrt(size) * (is_real or not _is_plainly_foreign(work.tallies[member], own))
        )
        rows.append(
            (
                is_real,
                is_right if is_real else np.nan,
                mostly == number("und"),
                weight,
                own,
                chunk.numbers[work.tallies["host"][member]],
            )
        )
    table = np.array(rows, np.float32)
    found = Examples(
        _rows(work.member_features, len(rows)),
        table[:, :3],
        table[:, 3],
        np.sort(table[:, 4:].astype(np.int16), axis=1),
    )
    return found.chosen(found.weights > 0)


class _Recorder:
    def __init__(self, tracker: DefaultTracker, trial: Trial, of_members: bool) -> None:
        self.tags, self.offset, self.found = tracker.tags, 0, []
        self._tracker, self._truth, self._of_members = tracker, trial.truth, of_members
        self._numbers = np.array([*map(number, tracker.tags)], np.int16)
        self._is_woven = trial.name.startswith("woven/")
        self._mixed = [] if trial.way == ALONE else [*map(number, trial.pair)]
        # The rater judges the labeller's own verdicts, so it must not have discounted them.
        self._trusting = copy(tracker)
        self._trusting.rules = tracker.rules.copy()
        self._trusting.rules["credulity"] = np.inf

    def decide(self, passage: Passage, state: State) -> tuple[np.ndarray, State]:
        with self._trusting.workings(passage, state) as (work, _):
            if len(work.words if self._of_members else work.doubts):
                starts = self.offset + passage.offset + work.words["start"]
                truth = np.maximum(
                    self._truth[starts],
                    self._truth[starts + 1] * (work.words["end"] > work.words["start"] + 1),
                )
                chunk = _labelled(work, truth, self._numbers, self._mixed)
                self.found.append(
                    _of_members(chunk) if self._of_members else _of_doubts(chunk, self._is_woven)
                )
        return self._tracker.decide(passage, state)


def examples(trial: Trial, tracker: DefaultTracker, *, of_members: bool) -> list[Examples]:
    """The labeller's examples in the trial, or else the rater's; nothing if there are none."""
    recorder = _Recorder(tracker, trial, of_members)
    for _ in trial.run(recorder, lambda offset: setattr(recorder, "offset", offset)):
        pass
    if not recorder.found:
        return []
    found = Examples.joined(recorder.found)
    # Else the many lone texts teach the rater to doubt a language that a whole collection bears out.
    boost = _OF_COLLECTIONS if of_members and trial.pair and trial.way == TOGETHER else 1
    return [found._replace(weights=boost * trial.weight * found.weights)]
