"""Makes the training examples of the classifiers, by running the tracker's own stages."""

from copy import copy
from functools import partial
from typing import NamedTuple

import numpy as np

from langseam.profiles.hash_table import STEPS
from langseam.trackers.base import Passage, State
from langseam.trackers.default.boosted_trees import LANES
from langseam.trackers.default.language_classifier.statistics import CLAIMED
from langseam.trackers.default.parameters import NEVER
from langseam.trackers.default.pipeline import StageOutputs
from langseam.trackers.default.tracker import DefaultTracker
from langseam.trackers.default.word_classifier.features import EVEN, UNLISTED
from langseam.trackers.default.word_classifier.posteriors import NO_OPTION, OPTIONS

from .trials import ALONE, TOGETHER, UNLABELLED, Trial, language_number

# The classifiers that learn from trials, by their names in `Weights`. Each needs those before it.
WORDS, LANGUAGES, PHRASES = CLASSIFIERS = "word_classifier", "language_classifier", "phrase_classifier"
_INFERRED_WEIGHT = 0.3  # the weight of an unlabelled name between two words of one language
_TITLE_WEIGHT = 0.03  # the same in italics, where a title is often foreign
_COLLECTION_BOOST = 3  # a factor on the language classifier's examples from mixed collections
_PLAIN_LEAD = 5 * STEPS  # a lead that makes a synthetic label doubtful
_LONG_WORD, _FOREIGN_LEAD = 6, 8  # letters, and nats per word


class Examples(NamedTuple):
    """Weighted training examples for one classifier. Each array has a row for each example."""

    features: np.ndarray
    targets: np.ndarray  # a column for each output; NaN where the example says nothing of that output
    weights: np.ndarray
    pairs: np.ndarray  # the numbers of the two languages that the example compares, the lower first

    @classmethod
    def concatenate(cls, parts: list["Examples"]) -> "Examples":
        """Returns the examples of all the `parts`, in order."""
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def select(self, mask: np.ndarray) -> "Examples":
        """Returns the examples at which `mask` is true."""
        return Examples(*(array[mask] for array in self))


def feature_rows(blocks: np.ndarray, count: int) -> np.ndarray:
    """Returns the first `count` rows of feature `blocks`, as a matrix with a column for each feature."""
    by_lane = blocks.view(np.uint8).reshape(len(blocks), -1, LANES).swapaxes(1, 2)
    return by_lane.reshape(LANES * len(blocks), -1)[:count]


class _LabelledChunk(NamedTuple):
    """The stages' outputs for a chunk, with the true languages, as `trials.number` numbers them."""

    outputs: StageOutputs
    truth: np.ndarray  # by word
    answers: np.ndarray  # by word: the truth, or for an unlabelled word the language on both its sides
    numbers: np.ndarray  # by candidate: its language
    slot_numbers: np.ndarray  # by slot
    is_present: np.ndarray  # by candidate: its language is in its text, or in the pair that its set mixes


def _label_chunk(
    outputs: StageOutputs, truth: np.ndarray, slot_numbers: np.ndarray, mixed: list[int]
) -> _LabelledChunk:
    truth = np.where(np.isin(truth, [UNLABELLED, *slot_numbers]), truth, language_number("und"))
    known, places = np.flatnonzero(truth), np.arange(len(truth))
    before = np.append(0, truth[known])[np.searchsorted(known, places, "right")]
    after = np.append(truth[known], 0)[np.searchsorted(known, places)]
    numbers, texts = slot_numbers[outputs.selection.candidates["slot"]], np.arange(len(outputs.texts)) << 16
    of_words = texts.repeat(outputs.texts["last"] - outputs.texts["first"])
    of_candidates = texts.repeat(np.diff(outputs.selection.firsts))
    is_present = np.isin(of_candidates + numbers, of_words + truth) | np.isin(numbers, mixed)
    answers = np.where(before == after, before, UNLABELLED)
    return _LabelledChunk(outputs, truth, answers, numbers, slot_numbers, is_present)


def _word_examples(chunk: _LabelledChunk, is_synthetic: bool) -> Examples:
    """Returns the ambiguities whose two languages are both present, and of which one is right.

    Whether a language is present is left to the language classifier.
    """
    ambiguities, words = chunk.outputs.ambiguities, chunk.outputs.words[chunk.outputs.ambiguities["word"]]
    features = chunk.outputs.word_features
    candidates = chunk.outputs.selection.firsts[ambiguities["text"]] + np.array(
        [ambiguities["majority"], ambiguities["minority"]]
    )
    (majority, minority), answers = chunk.numbers[candidates], chunk.answers[ambiguities["word"]]
    weights = np.where(chunk.truth[ambiguities["word"]], 1, _INFERRED_WEIGHT * (words["capitals"] > 0))
    weights *= np.sqrt((words["end"] - words["start"]).clip(2, 10) / 5)
    switch_probs = np.pad(
        np.where(chunk.answers[1:] * chunk.answers[:-1].astype(int), np.diff(chunk.answers) != 0, np.nan), 1
    )
    switch_probs[chunk.outputs.texts["first"]] = switch_probs[-1] = np.nan
    if is_synthetic:  # a line may have held words of the other language before any were inserted
        leads, neg_log_freqs, names = (
            blocks.ravel()[: len(ambiguities)]
            for blocks in (features["exact_lead"], features["neg_log_freq"][:, 1], features["is_name"])
        )
        weights *= (
            (answers == minority) | (leads <= EVEN + _PLAIN_LEAD) | (neg_log_freqs == UNLISTED) | (names > 0)
        )
    pairs = np.sort(chunk.numbers[candidates].T, axis=1)
    found = Examples(
        feature_rows(features, len(ambiguities)),
        np.column_stack(
            [answers == minority, switch_probs[ambiguities["word"]], switch_probs[ambiguities["word"] + 1]]
        ),
        weights,
        pairs,
    )
    return found.select(
        ((answers == majority) != (answers == minority))
        & chunk.is_present[candidates].all(axis=0)
        & (weights > 0)
    )


def _is_plainly_foreign(stats: np.void, language: int) -> bool:
    """Whether a candidate's words are long, listed and far likelier in it than in its host.

    Corpora often leave such words unmarked, though users want them found. English is excepted, since its
    words are mostly loans.
    """
    are_long_and_listed = stats["letters"] >= _LONG_WORD * stats["plain"] > 0 == stats["unlisted"]
    return (
        are_long_and_listed
        and stats["lead"] > _FOREIGN_LEAD * stats["sampled"]
        and language != language_number("en")
    )


def _language_examples(chunk: _LabelledChunk) -> Examples:
    """Returns an example for each candidate that claims a labelled word."""
    outputs, rows = chunk.outputs, []
    slots, probs = outputs.posteriors["slots"][:, :OPTIONS], outputs.posteriors["probs"]
    is_claimed = np.logical_and.accumulate(slots != NO_OPTION, axis=1) & (probs >= CLAIMED)
    sizes = (outputs.words["end"] - outputs.words["start"]) * np.where(chunk.truth, 1, _INFERRED_WEIGHT)
    for candidate in np.flatnonzero(outputs.statistics["words"]):
        text = np.searchsorted(outputs.selection.firsts, candidate, "right") - 1
        part = slice(outputs.texts["first"][text], outputs.texts["last"][text])
        claimed = (is_claimed[part] & (slots[part] == outputs.selection.candidates["slot"][candidate])).any(
            axis=1
        )
        answers, own = chunk.answers[part][claimed], chunk.numbers[candidate]
        letters = np.bincount(answers, sizes[part][claimed], 1)
        letters[UNLABELLED] = 0
        mostly, text_languages = (
            letters.argmax(),
            chunk.numbers[outputs.selection.firsts[text] : outputs.selection.firsts[text + 1]],
        )
        is_real = chunk.is_present[candidate] or mostly not in text_languages
        host = outputs.statistics["host"][candidate]
        if own == chunk.numbers[host] and outputs.statistics["words"][host] > claimed.sum():
            is_real = False  # no text switches between two languages that are scored as one
        is_right = mostly == own or (chunk.is_present[candidate] and mostly in text_languages)
        # Candidates with many words and switches are few, and matter most.
        size = np.clip(claimed.sum(), 4, 100) / 4 * min(outputs.statistics["claims"][candidate], 40)
        weight = (
            bool(mostly)
            * np.sqrt(size)
            * (is_real or not _is_plainly_foreign(outputs.statistics[candidate], own))
        )
        rows.append(
            (
                is_real,
                is_right if is_real else np.nan,
                mostly == language_number("und"),
                weight,
                own,
                chunk.numbers[host],
            )
        )
    table = np.array(rows, np.float32)
    found = Examples(
        feature_rows(outputs.language_features, len(rows)),
        table[:, :3],
        table[:, 3],
        np.sort(table[:, 4:].astype(np.int16), axis=1),
    )
    return found.select(found.weights > 0)


def _phrase_examples(chunk: _LabelledChunk) -> Examples:
    """Returns an example for each phrase whose words all have an answer."""
    phrases, features = chunk.outputs.phrases, chunk.outputs.phrase_features
    languages = chunk.slot_numbers[np.column_stack([phrases["rival"], phrases["host"]])]
    targets, weights = np.zeros(languages.shape), np.zeros(len(phrases))
    inferred = np.where(phrases["is_emphasised"], _TITLE_WEIGHT, _INFERRED_WEIGHT)
    for row, (first, last) in enumerate(phrases[["first", "last"]].tolist()):
        answers = chunk.answers[first:last]
        targets[row] = (answers[:, None] == languages[row]).all(axis=0)
        weights[row] = answers.all() * (1 if chunk.truth[first:last].any() else inferred[row])
    targets[languages[:, 0] == languages[:, 1], 0] = 0  # no text switches between two that are scored as one
    found = Examples(feature_rows(features, len(phrases)), targets, weights, np.sort(languages, axis=1))
    return found.select(weights > 0)


class _Recorder:
    """A tracker that wraps the default one, and keeps the examples of each chunk in `found`."""

    def __init__(self, tracker: DefaultTracker, trial: Trial, classifier: str) -> None:
        self.tags, self.offset, self.found = tracker.tags, 0, []
        self._tracker, self._truth = tracker, trial.truth
        self._numbers = np.array([*map(language_number, tracker.tags)], np.int16)
        self._mixed = [] if trial.way == ALONE else [*map(language_number, trial.pair)]
        # The stage output that has a row for each example, and the function that makes the examples.
        self._rows_field, self._make = {
            WORDS: ("ambiguities", partial(_word_examples, is_synthetic=trial.name.startswith("synthetic/"))),
            LANGUAGES: ("words", _language_examples),
            PHRASES: ("phrases", _phrase_examples),
        }[classifier]
        self._observed = copy(tracker)
        if classifier == LANGUAGES:  # it learns from the posteriors as they are before the later stages
            self._observed.params = tracker.params.copy()
            self._observed.params["labelling"]["presence_bias"] = np.inf
            self._observed.params["quoting_cost"] = NEVER
            self._observed.params["labelling"]["least_mixing"] = np.inf

    def decide(self, passage: Passage, state: State) -> tuple[np.ndarray, State]:
        """Records the examples of the `passage`, then decides it from the `state` as the tracker does."""
        with self._observed.stage_outputs(passage, state) as (outputs, _):
            if len(getattr(outputs, self._rows_field)):
                starts = self.offset + passage.offset + outputs.words["start"]
                truth = np.maximum(
                    self._truth[starts],
                    self._truth[starts + 1] * (outputs.words["end"] > outputs.words["start"] + 1),
                )
                self.found.append(self._make(_label_chunk(outputs, truth, self._numbers, self._mixed)))
        return self._tracker.decide(passage, state)


def collect_examples(trial: Trial, tracker: DefaultTracker, classifier: str) -> list[Examples]:
    """Tracks a trial and returns its examples, as a list of one `Examples` or an empty list.

    Args:
        trial: The labelled documents, and the way to track them.
        tracker: The tracker whose stages compute the features.
        classifier: The one of CLASSIFIERS that the examples are for.
    """
    recorder = _Recorder(tracker, trial, classifier)
    for _ in trial.run(recorder, lambda offset: setattr(recorder, "offset", offset)):
        pass
    if not recorder.found:
        return []
    found = Examples.concatenate(recorder.found)
    # Otherwise the many lone texts make the classifier distrust a language that a whole collection supports.
    boost = _COLLECTION_BOOST if classifier == LANGUAGES and trial.pair and trial.way == TOGETHER else 1
    return [found._replace(weights=boost * trial.weight * found.weights)]
