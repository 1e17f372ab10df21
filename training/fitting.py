"""Fits each part of the default tracker's weights while the other parts are held fixed."""

import json
import math
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from langseam.profiles.model import Model, set_scoring
from langseam.trackers.default.boosted_trees import LANES, feature_names
from langseam.trackers.default.language_classifier.features import LANGUAGE_FEATURES
from langseam.trackers.default.language_classifier.presence import PRESENT, RIGHT, UNKNOWN
from langseam.trackers.default.tracker import DefaultTracker
from langseam.trackers.default.word_classifier.features import WORD_FEATURES
from langseam.trackers.default.word_classifier.posteriors import MINORITY, SWITCH_AFTER, SWITCH_BEFORE
from langseam.weights import Classifier, Forest, Weights

from .examples import Examples, collect_examples
from .forests import fit_forest
from .trials import Trial, language_number

Gathered = list[tuple[Trial, Examples]]
Classifiers = dict[str, Classifier]  # by their names in `Weights`
Blind = Mapping[str, Classifiers]  # by a set's name: classifiers fitted without its pair of languages
_SAME: Classifiers = {}
_SECTIONS = ("selection", "gaps", "labelling", "scoring")
# These trade speed for accuracy, so a search for accuracy alone would only push them to their ends.
_SPEED_PARAMETERS = (
    "uncertain_lead",
    "uncertain_misfit",
    "uncertain_misfit_slack",
    "ambiguity_margin",
    "collection_ambiguity_margin",
)
_UNSCORED = ("urdu_handicap",)  # the measures count Hindi and Urdu as one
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
_PRESENCE_SLOPES = {"peak": -1, "prior": -1} | dict.fromkeys(
    (
        *("words", "longest", "claims", "certainty", "spellings", "run_words", "common_words", "is_named"),
        *("lead", "top_lead", "margin", "pooled_words", "pooled_certainty", "pooled_spellings"),
    ),
    1,
)
_ARRAY = re.compile(r"\[[-\d\s,[\]]+\]")  # of numbers
_LEAST_GAIN = 0.04  # of the loss; a smaller one is likely to be chance


def renumber_features(classifier: Classifier, names: tuple[str, ...]) -> Classifier:
    """Returns the `classifier` with its features matched by name to `names`, which the code now computes.

    A refit starts from the old weights, which the tracker would refuse once a feature has been added, moved
    or removed. A node whose feature is gone always takes its first branch.
    """
    indices = np.array([names.index(name) if name in names else -1 for name in classifier.features])
    forests = []
    for features, thresholds, leaves in classifier.forests:
        moved = indices[features]
        forests.append(Forest(moved.clip(0).astype(np.uint8), np.where(moved < 0, 255, thresholds), leaves))
    return Classifier(names, forests)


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
    weights = weights._replace(
        word_classifier=renumber_features(weights.word_classifier, feature_names(WORD_FEATURES)),
        language_classifier=renumber_features(weights.language_classifier, feature_names(LANGUAGE_FEATURES)),
    )
    made: dict[tuple, DefaultTracker] = {}
    for used in {id(each): each for each in (trial.model or model for trial in trials)}.values():
        set_scoring(used, weights.scoring)
    for trial in trials:
        used, classifiers = trial.model or model, blind.get(trial.name, _SAME) if blind else _SAME
        if (key := (id(used), id(classifiers), trial.named)) not in made:
            made[key] = DefaultTracker(trial.named, model=used, fitted=weights._replace(**classifiers))
        yield trial, made[key]


def gather_examples(trials: list[Trial], model: Model, weights: Weights, *, for_languages: bool) -> Gathered:
    """Returns each trial that has examples for one of the classifiers, with those examples.

    Args:
        trials: The labelled sets, and the ways to track them.
        model: The profiles, for the trials that have none of their own.
        weights: The weights to track with.
        for_languages: Whether they are for the language classifier, and not the word classifier.
    """
    return [
        (trial, found)
        for trial, tracker in make_trackers(trials, model, weights)
        for found in collect_examples(trial, tracker, for_languages=for_languages)
    ]


def sample_trials(trials: list[Trial]) -> list[Trial]:
    """Returns a quicker sample of the `trials`: half of each mixed set, and part of the synthetic text."""
    kept = []
    for index, trial in enumerate(trials):
        if trial.name.startswith("mixed/"):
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


def fit_word_classifier(gathered: Gathered, pairs_left_out: Collection[frozenset[str]] = ()) -> Classifier:
    """Fits the word classifier.

    Args:
        gathered: The examples, from `gather_examples`.
        pairs_left_out: Pairs of languages whose examples are not used.
    """
    kept = _without(gathered, pairs_left_out)
    forests = [fit_forest(kept, output, 128) for output in (MINORITY, SWITCH_BEFORE, SWITCH_AFTER)]
    return Classifier(feature_names(WORD_FEATURES), forests)


def fit_language_classifier(
    gathered: Gathered, pairs_left_out: Collection[frozenset[str]] = ()
) -> Classifier:
    """Fits the language classifier.

    Args:
        gathered: The examples, from `gather_examples`.
        pairs_left_out: Pairs of languages whose examples are not used.
    """
    kept = _without(gathered, pairs_left_out)
    slopes = [0] * kept.features.shape[1]
    for name, slope in _PRESENCE_SLOPES.items():
        slopes[LANGUAGE_FEATURES.fields[name][1] // LANES] = slope
    present = fit_forest(kept, PRESENT, 128, learning_rate=0.12, monotone_constraints=slopes)
    others = (fit_forest(kept, output, 128, learning_rate=0.12) for output in (RIGHT, UNKNOWN))
    return Classifier(feature_names(LANGUAGE_FEATURES), [present, *others])


def fit_without_each_pair(
    of_words: Gathered, of_languages: Gathered, mixed: list[Trial], folds: int
) -> Blind:
    """Returns, for each mixed set, classifiers that were fitted without its pair of languages.

    Args:
        of_words: The word classifier's examples.
        of_languages: The language classifier's examples.
        mixed: The trials of the mixed sets.
        folds: How many groups of pairs are left out in turn.
    """
    pairs, found = [*dict.fromkeys(trial.pair for trial in mixed)], {}
    for left_out in (pairs[fold::folds] for fold in range(folds)):
        classifiers = {
            "word_classifier": fit_word_classifier(of_words, left_out),
            "language_classifier": fit_language_classifier(of_languages, left_out),
        }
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
