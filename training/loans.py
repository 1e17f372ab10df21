"""Fits the regression that judges a word's origin, and scores the loans that it finds."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured

from langseam.engine import Checkpoint, chunks_by, join
from langseam.profiles.model import Model
from langseam.replay import replay
from langseam.trackers.default.tracker import DefaultTracker
from langseam.weights import LoanWeights, Weights

from .examples import Examples
from .metrics import pair_of, pooled, read
from .regression import fit_logistic
from .trials import TOGETHER, Trial, language_number

Gathered = list[tuple[Trial, Examples]]
# These give every word of their second language to that language or call it a loan. In any other set, a word
# that looks like a loan may be one though it is labelled as its host.
_FULLY_LABELLED = ("news-es-en", "posts-es-en", "news-mt-en", "posts-ga-en", "news-tt-ru")
_OTHERS = (
    "mixed/chat-hi-en kinds/comments-ar-fr mixed/interviews-co-fr mixed/radio-fy-nl mixed/talk-cy-es"
    " kinds/talk-tr-de real/novel-en-fr real/novels-es web/en web/fi web/it web/pt web/ru spliced/monolingual"
)
_NATIVE_WEIGHT = 3  # all of a set's native words together, against all of its foreign ones
_FEWEST_FOREIGN, _FEWEST_NATIVE = 150, 1000  # a set with fewer weighs less
_SET_WEIGHT = 1000


def read_sets(folder: Path) -> list[Trial]:
    """Returns a trial of each set in `folder` that the regression learns from."""
    trials = []
    for name in (*(f"kinds/{each}" for each in _FULLY_LABELLED), *_OTHERS.split()):
        if (path := folder / f"{name}.jsonl.xz").exists():
            documents = read(path)[:: 1 if name.startswith(("kinds/", "mixed/")) else 2]
            stem = name.partition("/")[2]
            trials.append(Trial(stem, documents, TOGETHER, pair=pair_of(stem)))
    return trials


def _without_insertions(labels: np.ndarray, truth: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    """Returns the `labels`, with each run of one or two words given to the language on both its sides.

    The regression then meets the foreign words that the tracker found, and not only those that it missed.
    """
    labels, starts = labels.copy(), np.flatnonzero(np.diff(labels, prepend=-1))
    for start, end in pairwise(starts[1:]):
        if end - start <= 2 and labels[start - 1] == labels[end] and truth[start] != numbers[labels[end]]:
            labels[start:end] = labels[end]
    return labels


def _examples(trial: Trial, tracker: DefaultTracker) -> Examples:
    numbers, parts = np.array([*map(language_number, tracker.tags)]), []
    is_loan, is_name, is_mixed = (trial.has_kind(kind) for kind in ("loan", "name", "mixed"))
    for _, passage, outputs, cache in replay(tracker, trial.text, trial.records):
        starts = passage.offset + outputs.words["start"]
        labels = _without_insertions(outputs.labels, trial.truth[starts], numbers)
        outputs = outputs._replace(labels=labels, is_relabelled=labels < 0)
        loans = tracker.loans(passage, outputs, cache)
        starts, named = starts[loans["word"]], loans["features"]
        truth, features = trial.truth[starts], structured_to_unstructured(named)
        is_foreign = is_loan[starts] | (truth == numbers[loans["origin"]])
        is_native = is_name[starts] | (truth == numbers[loans["host"]])
        if trial.name not in _FULLY_LABELLED and trial.name != "monolingual":
            looks_foreign = (named["frequency_lead"] >= -1) & (named["spelling_lead"] >= 2)
            is_native &= is_name[starts] | ~looks_foreign | (named["inner_capital"] > 0)
        found = Examples(features, is_foreign[:, None] * 1.0, np.sqrt(named["length"]), features[:, :0])
        parts.append(found.select((is_foreign | is_native) & ~is_mixed[starts]))
    found = Examples.concatenate(parts)
    is_foreign = found.targets[:, 0] > 0
    shares = np.where(
        is_foreign,
        1 / max(is_foreign.sum(), _FEWEST_FOREIGN),
        _NATIVE_WEIGHT / max((~is_foreign).sum(), _FEWEST_NATIVE),
    )
    return found._replace(weights=_SET_WEIGHT * shares * found.weights)


def gather_examples(
    trials: Iterable[Trial], model: Model, weights: Weights
) -> Iterator[tuple[Trial, Examples]]:
    """Yields each of the `trials` with its examples, from the `model` and `weights` with no loan switched."""
    unswitched = weights._replace(labelling=weights.labelling._replace(switch_margin=np.inf))
    tracker = DefaultTracker(None, model=model, fitted=unswitched)
    return ((trial, _examples(trial, tracker)) for trial in trials)


def fit(gathered: Gathered, pair_left_out: frozenset[str] | None = None) -> LoanWeights:
    """Fits the regression to the `gathered` examples, less the sets that mix `pair_left_out`."""
    kept = [found for trial, found in gathered if trial.pair != pair_left_out]
    return LoanWeights(*fit_logistic(Examples.concatenate(kept)))


def score(trial: Trial, tracker: DefaultTracker) -> tuple[float, float]:
    """Compares the letters that the `tracker` calls English with those of the `trial`'s loans.

    Returns their F1, and the share of the loans' letters that are called English, both in percent.
    """
    result = join([*chunks_by(tracker, trial.text, trial.records, Checkpoint(), len(trial.text))])
    is_english = np.array([pooled(tag) == "en" for tag in result.tags])[result.rows["language"]]
    called = is_english.repeat(np.diff(result.rows["start"], append=result.length))
    is_loan = trial.has_kind("loan")
    hits, called = (called & is_loan).sum(), (called & (is_loan | (trial.truth > 0))).sum()
    return 200 * hits / (called + is_loan.sum()), 100 * hits / is_loan.sum()
