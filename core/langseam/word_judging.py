"""Judges the kind of each of the default tracker's words, from a replay of its stages."""

import functools
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from langseam.boundaries import Boundaries
from langseam.ranges import indices_in_ranges
from langseam.replay import Replayed, default_tracker, replay
from langseam.settings import Settings
from langseam.text.words import NO_CAPITALS
from langseam.trackers.default.boosted_trees import sigmoid
from langseam.trackers.default.decoding.confidence import word_confidences
from langseam.trackers.default.pipeline import StageOutputs
from langseam.word_kinds import JUDGEMENT, LOAN, MIXED, NAME, NO_ORIGIN, Judgements

_NAME_THRESHOLD = 0.33  # of a word's probability; the best F1 of a rare kind lies below one half
_MIXED_THRESHOLD = 0.6
_KNOWN_NAME = 4  # a stem with this name share makes no mixed word, if the word also looks like a name


def _pieces(firsts: NDArray[np.intp], lasts: NDArray[np.intp]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Returns every index from each of `firsts` up to its entry in `lasts`, and the entry of each."""
    return indices_in_ranges(firsts, lasts), np.arange(len(firsts)).repeat(lasts - firsts)


def _names_that_start_no_switch(is_name: NDArray[np.bool_], outputs: StageOutputs) -> NDArray[np.bool_]:
    """Returns `is_name`, less any run of names that starts a switch: the tracker took those for words."""
    runs = outputs.runs
    is_switch, goes_back = np.zeros((2, len(runs)), np.bool_)
    is_switch[1:], goes_back[2:] = (
        runs["text"][1:] == runs["text"][:-1],
        runs["slot"][2:] == runs["slot"][:-2],
    )
    is_all_names = np.logical_and.reduceat(is_name, runs["first"])
    return np.asarray(is_name & ~(is_switch & ~goes_back & is_all_names).repeat(runs["last"] - runs["first"]))


def _add_loans(chunk: Replayed, judged: NDArray[np.void]) -> None:
    loans, params = chunk.tracker.loans(*chunk[1:]), chunk.tracker.params[0]
    pieces, rows = _pieces(loans["first"], loans["last"])
    # A word that narrowly missed being a switch is no surer than that.
    as_switch = sigmoid(loans["log_odds"] - params["labelling"]["switch_margin"]) * (loans["mixing"] > 0)
    judged["confidence"][pieces] = np.minimum(judged["confidence"][pieces], 1 - as_switch[rows])
    is_loan = loans["log_odds"][rows] > 0
    if not params["loans_are_switches"]:  # the name classifier knows capitalised words better
        is_loan &= (judged["kind"][pieces] != NAME) | (chunk.outputs.words["capitals"][pieces] == NO_CAPITALS)
    pieces, loans = pieces[is_loan], loans[rows[is_loan]]
    judged["kind"][pieces], judged["origin"][pieces] = LOAN, loans["origin"]
    judged["kind_prob"][pieces] = sigmoid(loans["log_odds"])


def _add_mixed_words(
    chunk: Replayed, name_probs: Callable[[], NDArray[np.float32]], judged: NDArray[np.void]
) -> None:
    best = np.full(len(judged), _MIXED_THRESHOLD)
    for (host, origin, firsts, lasts, features), log_odds in chunk.tracker.mixed_words(*chunk[1:]):
        probs = sigmoid(log_odds)
        if not (is_better := probs > best[firsts]).any():
            continue
        is_better &= (features["name_share"][0] < _KNOWN_NAME) | (name_probs()[firsts] < _NAME_THRESHOLD)
        pieces, rows = _pieces(firsts[is_better], lasts[is_better])
        best[pieces] = judged["kind_prob"][pieces] = probs = probs[is_better][rows]
        judged["kind"][pieces], judged["host"][pieces], judged["origin"][pieces] = MIXED, host, origin
        as_labelled = judged["confidence"][pieces] * (judged["label"][pieces] == host)
        judged["confidence"][pieces] = np.maximum(as_labelled, probs)
        inner = pieces[pieces + 1 < lasts[is_better][rows]]
        judged["end"][inner] = judged["start"][inner + 1]  # so that the word's pieces leave no gap


def judge_chunk(chunk: Replayed, only_mixed: bool = False) -> NDArray[np.void]:
    """Returns a JUDGEMENT for each word of a `chunk`. With `only_mixed`, no word is a name or a loan."""
    tracker, passage, outputs, cache = chunk
    judged, runs = np.zeros(len(outputs.words), JUDGEMENT), outputs.runs
    if not len(judged):
        return judged
    judged["start"], judged["end"] = (passage.offset + outputs.words[edge] for edge in ("start", "end"))
    judged["label"] = judged["host"] = runs["slot"].repeat(runs["last"] - runs["first"])
    judged["origin"] = NO_ORIGIN
    # Judging names is slow, so it is put off until something asks for it.
    name_probs = functools.cache(functools.partial(tracker.name_probs, passage, outputs, cache))
    if not only_mixed:
        decided = outputs.posteriors, outputs.labels, outputs.is_relabelled
        judged["confidence"] = word_confidences(outputs.texts, outputs.selection, outputs.presences, *decided)
        is_name = name_probs() >= _NAME_THRESHOLD
        judged["kind"][_names_that_start_no_switch(is_name, outputs)] = NAME
        _add_loans(chunk, judged)
    _add_mixed_words(chunk, name_probs, judged)
    return judged[slice(*outputs.words["start"].searchsorted((passage.start, passage.end)))]


def judge_text(text: str, boundaries: Boundaries, settings: Settings, only_mixed: bool = False) -> Judgements:
    """Tracks a `text` with its `boundaries` and `settings`, and judges its words as `judge_chunk` does."""
    tracker = default_tracker(settings)
    chunks = replay(tracker, text, boundaries)
    return Judgements(tracker.tags, (judge_chunk(each, only_mixed) for each in chunks))
