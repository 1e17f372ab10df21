"""Fits each part of the weights, given the others."""

import json
import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from langseam.profiles.model import Model, set_scoring
from langseam.trackers.default.confidence import OF_LANGUAGE
from langseam.trackers.default.features import OF_TEXT
from langseam.trackers.default.tracker import DefaultTracker
from langseam.weights import Network, Weights

from .examples import Examples, examples
from .networks import fit_network
from .trials import Trial, number

Blind = Mapping[str, Network]  # by the name of a set, a labeller that was fitted without its pair
_NUMBERS = ("casting", "gaps", "deciding", "scoring")
# These trade speed for accuracy, so a search for accuracy alone would only push them to their ends.
_EFFORT = ("open_lead", "open_misfit", "open_misfit_lead", "doubt")
_IMPORTANCE = {
    "woven/pairs": 2,
    "real/": 1.5,
    "spliced/close": 1.5,
    "web/": 0.4,
    "mixed/": 0.7,
    "woven/gibberish": 0.2,
}
_LEAST_GAIN = 0.04  # of the loss; a smaller one is likely to be chance


def trackers(
    trials: list[Trial], model: Model, weights: Weights, blind: Blind | None = None
) -> Iterator[tuple[Trial, DefaultTracker]]:
    made: dict[tuple, DefaultTracker] = {}
    for used in {id(each): each for each in (trial.model or model for trial in trials)}.values():
        set_scoring(used, weights.scoring)
    for trial in trials:
        used, labeller = trial.model or model, (blind or {}).get(trial.name, weights.labeller)
        if (key := (id(used), id(labeller), trial.named)) not in made:
            made[key] = DefaultTracker(trial.named, model=used, fitted=weights._replace(labeller=labeller))
        yield trial, made[key]


def gather(
    trials: list[Trial], model: Model, weights: Weights, *, of_runs: bool
) -> list[tuple[Trial, Examples]]:
    return [
        (trial, found)
        for trial, tracker in trackers(trials, model, weights)
        for found in examples(trial, tracker, of_runs=of_runs)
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


def _without(gathered: list[tuple[Trial, Examples]], pairs: Collection[frozenset[str]]) -> Examples:
    """No set that mixes one of these pairs, and no doubt between such a pair in any other set."""
    kept = Examples.joined([found for trial, found in gathered if trial.pair not in pairs])
    for pair in pairs:
        kept = kept.chosen((kept.pairs != sorted(map(number, pair))).any(axis=1))
    return kept


def fit_labeller(
    gathered: list[tuple[Trial, Examples]], pairs_left_out: Collection[frozenset[str]] = ()
) -> Network:
    return fit_network(_without(gathered, pairs_left_out), (32, 16), 5000, 0.2, OF_TEXT, 3)


def blind_labellers(gathered: list[tuple[Trial, Examples]], mixed: list[Trial], folds: int) -> Blind:
    pairs, found = [*dict.fromkeys(trial.pair for trial in mixed)], {}
    for fold in range(folds):
        labeller = fit_labeller(gathered, pairs[fold::folds])
        found |= {trial.name: labeller for trial in mixed if trial.pair in pairs[fold::folds]}
    return found


def fit_rater(
    gathered: list[tuple[Trial, Examples]], pairs_left_out: Collection[frozenset[str]] = ()
) -> Network:
    return fit_network(_without(gathered, pairs_left_out), (16, 16), 4000, 0.2, range(OF_LANGUAGE), 0.5)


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
        for name in (each for each in getattr(weights, group)._fields if each not in _EFFORT):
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
    """A line for each number, and for each array of a network."""
    groups = []
    for group, values in weights._asdict().items():
        lines = [
            f'  "{name}": {json.dumps(np.float64(value).round(4).tolist())}'
            for name, value in values._asdict().items()
        ]
        groups.append(f' "{group}": {{\n' + ",\n".join(lines) + "\n }")
    path.write_text("{\n" + ",\n".join(groups) + "\n}\n")
