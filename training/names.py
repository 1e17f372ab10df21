"""Fits the name classifier to the sets in `kinds/` whose names are labelled."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np

from langseam.replay import replay
from langseam.trackers.default.boosted_trees import as_blocks
from langseam.trackers.default.name_classifier import NAME_FEATURES, describe_names, possible_names
from langseam.trackers.default.tracker import FEATURE_NAMES, DefaultTracker
from langseam.weights import Classifier

from .examples import Examples, feature_rows
from .forests import fit_forest
from .metrics import read
from .trials import TOGETHER, Trial

NAMES = "name_classifier"
TREES = 192
_RECASED_WEIGHT = 0.2
# Sets that weigh less: one counts no institution as a name, and the others are two parts of one corpus.
_SET_WEIGHTS = {"news-mt-en": 0.2, "speech-tr-de": 0.5, "talk-tr-de": 0.5}
_NOUN_SHARE = 0.45  # of the words of five letters or more
_LONG_WORD = re.compile(r"(?<=[^\W\d_] )[^\W\d_](?=[^\W\d_]{4})")


def read_sets(folder: Path) -> list[Trial]:
    """Returns a trial for each set in `folder`/kinds that labels all its names."""
    sets = {path.name.partition(".")[0]: read(path) for path in sorted(folder.glob("kinds/*.jsonl.xz"))}
    return [Trial(name, found, TOGETHER) for name, found in sets.items() if "name" in found[0]["judged"]]


def languages_of(trial: Trial) -> set[str]:
    """Returns the languages in the name of a set, such as `names-de` or `talk-tr-de`."""
    return set(trial.name.split("-")[1:])


def _examples(trial: Trial, tracker: DefaultTracker, capitalises_nouns: bool = False) -> Examples:
    is_name, parts = trial.has_kind("name"), []
    is_judged = is_name | trial.has_kind("loan") | trial.has_kind("mixed") | (trial.truth > 0)
    for _, passage, outputs, cache in replay(tracker, trial.text, trial.records):
        chosen = possible_names(passage.codes, outputs, cache)
        columns = describe_names(passage.codes, outputs, chosen, tracker.model, cache)
        columns["usual_capitals"] += capitalises_nouns
        starts = passage.offset + outputs.words["start"][chosen]
        rows = feature_rows(as_blocks(NAME_FEATURES, columns), len(chosen))
        found = Examples(rows, is_name[starts, None] * 1.0, np.sqrt(columns["length"]), rows[:, :0])
        parts.append(found.select(is_judged[starts]))
    return Examples.concatenate(parts)


def _recased(trial: Trial, recase) -> Trial:
    texts = ((each, recase(each["text"])) for each in trial.documents)
    return replace(
        trial, documents=[each | {"text": new} for each, new in texts if len(new) == len(each["text"])]
    )


def gather_examples(trials: Iterable[Trial], tracker: DefaultTracker) -> Iterator[tuple[Trial, Examples]]:
    """Yields each of the `trials` with its examples, which weigh the same for every set.

    Each set is also taken in lower case, as in chat, and with capitals on many long words, as in German.
    """
    random = Random(0)

    def with_nouns(text: str) -> str:
        return _LONG_WORD.sub(
            lambda first: first[0].upper() if random.random() < _NOUN_SHARE else first[0], text
        )

    for trial in trials:
        versions = [(_examples(trial, tracker), 1.0)]
        if sum(map(str.islower, trial.text)) > len(trial.text) / 2:
            versions.append((_examples(_recased(trial, str.lower), tracker), _RECASED_WEIGHT))
            versions.append((_examples(_recased(trial, with_nouns), tracker, True), _RECASED_WEIGHT))
        names = versions[0][0].weights @ versions[0][0].targets[:, 0] / _SET_WEIGHTS.get(trial.name, 1)
        for found, weight in versions:
            yield trial, found._replace(weights=weight * found.weights / names)


def fit(gathered: list[tuple[Trial, Examples]], left_out: Trial | None = None) -> Classifier:
    """Fits the classifier to the `gathered` examples, less the sets in the languages of `left_out`.

    English stays in as the second language of a pair, since it is no more than a few words there.
    """
    excluded = languages_of(left_out) - {"en"} or {"en"} if left_out else set()
    kept = [found for trial, found in gathered if not excluded & (languages_of(trial) - {"en"} or {"en"})]
    forest = fit_forest(Examples.concatenate(kept), 0, TREES, learning_rate=0.1, min_data_in_leaf=100)
    return Classifier(FEATURE_NAMES[NAMES], [forest])
