"""Fits each part of the weights, given the others."""

import json
import math
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from langseam.profiles.model import Model, set_scoring
from langseam.trackers.default.boosted_trees import LANES
from langseam.trackers.default.language_classifier.features import MEMBER_FEATURES
from langseam.trackers.default.language_classifier.presence import REAL, RIGHT, UNKNOWN
from langseam.trackers.default.tracker import DefaultTracker
from langseam.trackers.default.word_classifier.posteriors import RARER, SWITCH_AFTER, SWITCH_BEFORE
from langseam.weights import Forest, Weights

from .examples import Examples, examples
from .forests import fit_forest
from .trials import Trial, number

Gathered = list[tuple[Trial, Examples]]
Forests = dict[str, list[Forest]]  # the labeller and the rater
Blind = Mapping[str, Forests]  # by the name of a set, those that were fitted without its pair
_SAME: Forests = {}
_NUMBERS = ("casting", "gaps", "deciding", "scoring")
# These trade speed for accuracy, so a search for accuracy alone would only push them to their ends.
_EFFORT = ("open_lead", "open_misfit", "open_misfit_lead", "doubt", "collection_doubt")
_UNSCORED = ("urdu_handicap",)  # the measures count Hindi and Urdu as one
_IMPORTANCE = {
    "woven/pairs": 2,
    "real/": 1.5,
    "spliced/close": 1.5,
    "web/": 0.6,
    "mixed/": 0.8,
    "woven/gibberish": 0.2,
}
# More evidence never lowers the trust in a member. Without that, a new pair of languages can lose its guest.
_TRUST_SLOPES = {"peak": -1, "prior": -1} | dict.fromkeys(
    (
        *("words", "longest", "claims", "certainty", "spellings", "run_words", "common_words", "named"),
        *("lead", "top_lead", "margin", "guest_words", "guest_certainty", "guest_spellings"),
    ),
    1,
)
_ARRAY = re.compile(r"\[[-\d\s,[\]]+\]")  # of numbers
_LEAST_GAIN = 0.04  # of the loss; a smaller one is likely to be chance


def trackers(
    trials: list[Trial], model: Model, weights: Weights, blind: Blind | None = None
) -> Iterator[tuple[Trial, DefaultTracker]]:
    made: dict[tuple, DefaultTracker] = {}
    for used in {id(each): each for each in (trial.model or model for trial in trials)}.values():
        set_scoring(used, weights.scoring)
    for trial in trials:
        used, forests = trial.model or model, blind.get(trial.name, _SAME) if blind else _SAME
        if (key := (id(used), id(forests), trial.named)) not in made:
            made[key] = DefaultTracker(trial.named, model=used, fitted=weights._replace(**forests))
        yield trial, made[key]


def gather(trials: list[Trial], model: Model, weights: Weights, *, of_members: bool) -> Gathered:
    return [
        (trial, found)
        for trial, tracker in trackers(trials, model, weights)
        for found in examples(trial, tracker, of_members=of_members)
    ]


def thinned(trials: list[Trial]) -> list[Trial]:
    """Enough of each kind to steer by: half of each mixed set, and a part of the woven text."""
    kept = []
    for index, trial in enumerate(trials):
        if trial.name.startswith("mixed/"):
            kept.append(replace(trial, documents=trial.documents[::2]))
        elif not trial.name.startswith("woven/") or (trial.pair and index % 7 == 0):
            kept.append(trial)
        elif not trial.pair:
            kept.append(replace(trial, documents=trial.documents[::4]))
    return kept


def _without(gathered: Gathered, pairs: Collection[frozenset[str]]) -> Examples:
    """No set that mixes one of these pairs, and no doubt between such a pair in any other set."""
    kept = Examples.joined([found for trial, found in gathered if trial.pair not in pairs])
    for pair in pairs:
        kept = kept.chosen((kept.pairs != sorted(map(number, pair))).any(axis=1))
    return kept


def fit_labeller(gathered: Gathered, pairs_left_out: Collection[frozenset[str]] = ()) -> list[Forest]:
    kept = _without(gathered, pairs_left_out)
    return [fit_forest(kept, output, 128) for output in (RARER, SWITCH_BEFORE, SWITCH_AFTER)]


def fit_rater(gathered: Gathered, pairs_left_out: Collection[frozenset[str]] = ()) -> list[Forest]:
    kept = _without(gathered, pairs_left_out)
    slopes = [0] * kept.features.shape[1]
    for name, slope in _TRUST_SLOPES.items():
        slopes[MEMBER_FEATURES.fields[name][1] // LANES] = slope
    real = fit_forest(kept, REAL, 128, learning_rate=0.12, monotone_constraints=slopes)
    return [real, *(fit_forest(kept, output, 128, learning_rate=0.12) for output in (RIGHT, UNKNOWN))]


def blind_forests(doubts: Gathered, members: Gathered, mixed: list[Trial], folds: int) -> Blind:
    pairs, found = [*dict.fromkeys(trial.pair for trial in mixed)], {}
    for left_out in (pairs[fold::folds] for fold in range(folds)):
        forests = {"labeller": fit_labeller(doubts, left_out), "rater": fit_rater(members, left_out)}
        found |= {trial.name: forests for trial in mixed if trial.pair in left_out}
    return found


def loss(trials: list[Trial], model: Model, weights: Weights, blind: Blind) -> float:
    """The logarithms of each kind of trial's error and wrong switches, by its importance."""
    scores: dict[tuple[str, str], list] = {}
    for trial, tracker in trackers(trials, model, weights, blind):
        scores.setdefault((trial.name, trial.way), []).append(trial.score(tracker))
    total = 0.0
    for (name, _), found in scores.items():
        error, f1, false = np.mean(found, axis=0)
        importance = next((weight for kind, weight in _IMPORTANCE.items() if name.startswith(kind)), 1)
        total += importance * (math.log(error + 0.3) + math.log(105 - f1 if f1 else false + 3))
    return total


def fit_numbers(trials: list[Trial], model: Model, weights: Weights, blind: Blind, step: float) -> Weights:
    """One sweep of coordinate search: each number moves by this share of itself for as long as that pays."""
    best = loss(trials, model, weights, blind)
    for group in _NUMBERS:
        for name in (each for each in getattr(weights, group)._fields if each not in _EFFORT + _UNSCORED):
            for factor in (1 + step, 1 / (1 + step)):
                earlier = best
                while True:
                    numbers = getattr(weights, group)
                    moved = numbers._replace(**{name: float(f"{getattr(numbers, name) * factor:.3g}")})
                    if (
                        found := loss(trials, model, weights._replace(**{group: moved}), blind)
                    ) > best - _LEAST_GAIN:
                        break
                    best, weights = found, weights._replace(**{group: moved})
                if best < earlier:
                    print(
                        f"{group}.{name} = {getattr(getattr(weights, group), name)}: {best:.3f}", flush=True
                    )
                    break
    return weights


def save(weights: Weights, path: Path) -> None:
    """A line for each number, and for each array of a forest."""
    stored = {
        name: [{part: array.tolist() for part, array in forest._asdict().items()} for forest in group]
        if isinstance(group, list)
        else group._asdict()
        for name, group in weights._asdict().items()
    }
    text = json.dumps(stored, indent=1)
    path.write_text(_ARRAY.sub(lambda array: "".join(array[0].split()), text) + "\n")
