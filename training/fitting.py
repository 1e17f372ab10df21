"""Fits each part of the default tracker's weights while the other parts are held fixed."""

import json
import math
import re
import tomllib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from langseam.profiles.model import Model, set_scoring
from langseam.trackers.default.tracker import FEATURE_NAMES, DefaultTracker
from langseam.weights import Classifier, LoanWeights, QuotedLanguages, Weights

from . import names
from .examples import CLASSIFIERS, LANGUAGES, PHRASES, WORDS, Examples, collect_examples
from .forests import empty_forest, fit_forest
from .mixed_words import MIXED, MIXED_TREES
from .trials import BOOKS, Trial, language_number

Gathered = list[tuple[Trial, Examples]]
# By a set's name: the parts of `Weights` that were fitted without its pair of languages.
Blind = Mapping[str, Mapping[str, Classifier | LoanWeights]]
_SAME: Mapping[str, Classifier] = {}
_SECTIONS = ("selection", "gaps", "labelling", "scoring")
# These trade speed for accuracy, so a search for accuracy alone would only push them to their ends.
_SPEED_PARAMETERS = (
    "uncertain_lead",
    "uncertain_misfit",
    "uncertain_misfit_slack",
    "ambiguity_margin",
    "collection_ambiguity_margin",
)
# The measures count Hindi and Urdu as one, and the regression for loans is fitted after the search.
_UNSCORED = ("urdu_handicap", "least_mixing", "mixing_scale", "most_mixing", "switch_margin")
# Each set's weight in the loss, by the start of its name. The others have 1.
_IMPORTANCE = {
    "synthetic/pairs": 2,
    "real/": 1.5,
    "spliced/close": 1.5,
    "web/": 0.6,
    "mixed/": 0.8,
    "synthetic/gibberish": 0.2,
}
# Monotone constraints: more evidence never makes a candidate less likely to be present. Without them, the
# minority language of a new pair can be dropped.
_PRESENCE_SLOPES = {"peak": -1, "prior": -1, "own_prior": -1} | dict.fromkeys(
    (
        *("words", "longest", "claims", "certainty", "spellings", "run_words", "common_words", "is_named"),
        *("lead", "top_lead", "margin", "own_margin", "pooled_words", "pooled_certainty", "pooled_spellings"),
    ),
    1,
)
_RIVAL_SLOPES = {"rival_prior": -1} | dict.fromkeys(
    ("lead", "lead_after_prior", "lead_per_word", "least_lead", "exact_lead", "margin", "rival_quotes"), 1
)
_HOST_SLOPES = dict.fromkeys(("lead", "lead_after_prior", "lead_per_word", "greatest_lead", "exact_lead"), -1)
# The learning rate and the constraints of each classifier's outputs, in order.
_FOREST_SETTINGS = {
    WORDS: [(0.15, {})] * 3,
    LANGUAGES: [(0.12, _PRESENCE_SLOPES), (0.12, {}), (0.12, {})],
    PHRASES: [(0.15, _RIVAL_SLOPES), (0.15, _HOST_SLOPES)],
}
_TREES = 128
_STARTING_VALUES = Path(__file__).with_name("starting_values.toml")
_ARRAY = re.compile(r"\[[-\d\s,[\]]+\]")  # of numbers
_LEAST_GAIN = 0.04  # of the loss; a smaller one is likely to be chance


def starting_weights() -> Weights:
    """Returns the weights that a fit starts from: the stated parameters, and empty classifiers."""
    stated = tomllib.loads(_STARTING_VALUES.read_text("utf-8"))
    parameters = {name: Weights.__annotations__[name](**stated[name]) for name in (*_SECTIONS, "review")}
    classifiers = {
        name: Classifier(FEATURE_NAMES[name], [empty_forest(_TREES)] * len(outputs))
        for name, outputs in _FOREST_SETTINGS.items()
    }
    classifiers[names.NAMES] = Classifier(FEATURE_NAMES[names.NAMES], [empty_forest(names.TREES)])
    classifiers[MIXED] = Classifier(FEATURE_NAMES[MIXED], [empty_forest(MIXED_TREES)])
    loans = LoanWeights(*[0.0] * len(LoanWeights._fields))._replace(constant=-10)  # it finds no loan
    return Weights(quoted=QuotedLanguages({}), loans=loans, **parameters, **classifiers)


def make_trackers(
    trials: list[Trial], model: Model, weights: Weights, blind: Blind | None = None
) -> Iterator[tuple[Trial, DefaultTracker]]:
    """Yields each trial with a tracker for it. This puts the weights' scoring in force in the models.

    Args:
        trials: The labelled sets, and the ways to track them.
        model: The profiles, for the trials that have none of their own.
        weights: The weights to track with.
        blind: Classifiers that replace those of the weights, for some sets.
    """
    made: dict[tuple, DefaultTracker] = {}
    for used in {id(each): each for each in (trial.model or model for trial in trials)}.values():
        set_scoring(used, weights.scoring)
    for trial in trials:
        used, classifiers = trial.model or model, blind.get(trial.name, _SAME) if blind else _SAME
        if (key := (id(used), id(classifiers), trial.named)) not in made:
            made[key] = DefaultTracker(trial.named, model=used, fitted=weights._replace(**classifiers))
        yield trial, made[key]


def gather_examples(trials: list[Trial], model: Model, weights: Weights, classifier: str) -> Gathered:
    """Returns each trial that has examples for one of the classifiers, with those examples.

    Args:
        trials: The labelled sets, and the ways to track them.
        model: The profiles, for the trials that have none of their own.
        weights: The weights to track with.
        classifier: Its name in `Weights`.
    """
    # A missing language or an unmarked foreign word would teach the word classifier wrongly.
    used = [trial for trial in trials if classifier != WORDS or not (trial.model or trial.name == BOOKS)]
    return [
        (trial, found)
        for trial, tracker in make_trackers(used, model, weights)
        for found in collect_examples(trial, tracker, classifier)
    ]


def sample_trials(trials: list[Trial]) -> list[Trial]:
    """Returns a quicker sample of the `trials`: part of the mixed sets, books and synthetic text."""
    kept = []
    for index, trial in enumerate(trials):
        if trial.name == BOOKS:
            kept += [trial] * (index % 4 == 0)
        elif trial.name.startswith("mixed/"):
            kept.append(replace(trial, documents=trial.documents[::2]))
        elif not trial.name.startswith("synthetic/") or (trial.pair and index % 7 == 0):
            kept.append(trial)
        elif not trial.pair:
            kept.append(replace(trial, documents=trial.documents[::4]))
    return kept


def _without(gathered: Gathered, pairs: Collection[frozenset[str]]) -> Examples:
    """Returns the examples, less the sets that mix one of the `pairs` and any example on such a pair."""
    kept = Examples.concatenate([found for trial, found in gathered if trial.pair not in pairs])
    for pair in pairs:
        kept = kept.select((kept.pairs != sorted(map(language_number, pair))).any(axis=1))
    return kept


def fit_classifier(
    name: str, gathered: Gathered, pairs_left_out: Collection[frozenset[str]] = ()
) -> Classifier:
    """Fits one classifier.

    Args:
        name: Its name in `Weights`.
        gathered: Its examples, from `gather_examples`.
        pairs_left_out: Pairs of languages whose examples are not used.
    """
    kept, features, forests = _without(gathered, pairs_left_out), FEATURE_NAMES[name], []
    for output, (learning_rate, slopes) in enumerate(_FOREST_SETTINGS[name]):
        constraints = [slopes.get(feature.removesuffix("[0]"), 0) for feature in features]
        forests.append(
            fit_forest(kept, output, _TREES, learning_rate=learning_rate, monotone_constraints=constraints)
        )
    return Classifier(features, forests)


def fit_classifiers(
    trials: list[Trial], model: Model, weights: Weights
) -> tuple[Weights, dict[str, Gathered]]:
    """Fits the classifiers in turn. Returns the new weights, and each classifier's examples.

    Args:
        trials: The labelled sets, and the ways to track them.
        model: The profiles, for the trials that have none of their own.
        weights: The weights to track with.
    """
    examples = {}
    for name in CLASSIFIERS:
        examples[name] = gather_examples(trials, model, weights, name)
        weights = weights._replace(**{name: fit_classifier(name, examples[name])})
    return weights, examples


def fit_without_each_pair(examples: Mapping[str, Gathered], mixed: list[Trial], folds: int) -> Blind:
    """Returns, for each mixed set, classifiers that were fitted without its pair of languages.

    Args:
        examples: Each classifier's, from `fit_classifiers`.
        mixed: The trials of the mixed sets.
        folds: How many groups of pairs are left out in turn.
    """
    pairs, found = [*dict.fromkeys(trial.pair for trial in mixed)], {}
    for left_out in (pairs[fold::folds] for fold in range(folds)):
        classifiers = {name: fit_classifier(name, gathered, left_out) for name, gathered in examples.items()}
        found |= {trial.name: classifiers for trial in mixed if trial.pair in left_out}
    return found


def loss(trials: list[Trial], model: Model, weights: Weights, blind: Blind) -> float:
    """Returns the loss that `fit_parameters` minimises.

    Each set adds the logarithm of its error and that of its shortfall in switch F1, times its importance.
    Where F1 is 0, as in a set with no switches, the false switches count instead.

    Args:
        trials: The labelled sets, and the ways to track them.
        model: The profiles, for the trials that have none of their own.
        weights: The weights to track with.
        blind: Classifiers that replace those of the weights, for some sets.
    """
    scores: dict[tuple[str, str], list] = {}
    for trial, tracker in make_trackers(trials, model, weights, blind):
        scores.setdefault((trial.name, trial.way), []).append(trial.score(tracker))
    total = 0.0
    for (name, _), found in scores.items():
        error, f1, false = np.mean(found, axis=0)
        importance = next((weight for kind, weight in _IMPORTANCE.items() if name.startswith(kind)), 1)
        total += importance * (math.log(error + 0.3) + math.log(105 - f1 if f1 else false + 3))
    return total


def fit_parameters(trials: list[Trial], model: Model, weights: Weights, blind: Blind, step: float) -> Weights:
    """Returns the weights after one sweep of coordinate search over the scalar parameters.

    Args:
        trials: The labelled sets, and the ways to track them.
        model: The profiles, for the trials that have none of their own.
        weights: The weights to track with.
        blind: Classifiers that replace those of the weights, for some sets.
        step: Each parameter moves by this share of itself, for as long as that lowers the loss.
    """
    best = loss(trials, model, weights, blind)
    for group in _SECTIONS:
        for name in (
            each for each in getattr(weights, group)._fields if each not in _SPEED_PARAMETERS + _UNSCORED
        ):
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
    """Writes the `weights` to `path` as JSON, with a line for each number, name and array of a forest."""
    stored = {name: section._asdict() for name, section in weights._asdict().items()}
    for section in stored.values():
        if "forests" in section:
            section["forests"] = [
                {part: array.tolist() for part, array in forest._asdict().items()}
                for forest in section["forests"]
            ]
    text = json.dumps(stored, indent=1)
    path.write_text(_ARRAY.sub(lambda array: "".join(array[0].split()), text) + "\n")
