"""Fits the mixed-word classifier, to synthetic mixed words and to the few sets that label real ones."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from langseam.profiles.hash_table import STEPS
from langseam.replay import replay
from langseam.trackers.default.boosted_trees import as_blocks
from langseam.trackers.default.mixed_words.features import MIXED_FEATURES, describe_mixed
from langseam.trackers.default.parameters import MAIN_LENDERS
from langseam.trackers.default.tracker import FEATURE_NAMES, DefaultTracker
from langseam.trackers.default.word_classifier.features import EVEN, UNLISTED
from langseam.weights import Classifier

from . import synthetic_mixed_words
from .examples import Examples, feature_rows
from .forests import fit_forest
from .metrics import pair_of, read
from .synthetic import SyntheticText
from .trials import TOGETHER, Trial, language_number

MIXED, MIXED_TREES = "mixed_word_classifier", 256
Gathered = list[tuple[Trial, Examples]]
_MIXED_BOOST = 8  # a factor on the weight of mixed words, which are about one in a hundred examples
_INFERRED_WEIGHT = 3  # of a word that `_has_loan_as_stem` labels
_REAL_WEIGHT = 5  # of a labelled word, against a synthetic one
_NAT = STEPS // 2  # in the features that are leads
_USUAL_AFFIX = STEPS * np.log(150)  # the feature's level for that rank
_UNMIXED = ("web/*", "spliced/monolingual", "kinds/names-*")  # sets that have next to no mixed words


def read_sets(folder: Path) -> list[Trial]:
    """Returns a trial for each set in `folder`/kinds that labels all its mixed words."""
    sets = {path.name.partition(".")[0]: read(path) for path in sorted(folder.glob("kinds/*.jsonl.xz"))}
    return [
        Trial(name, found, TOGETHER, _REAL_WEIGHT, pair_of(name))
        for name, found in sets.items()
        if "mixed" in found[0]["judged"]
    ]


def trials(folder: Path, generator: SyntheticText) -> list[Trial]:
    """Returns all that the classifier learns from: sets in `folder`, and text that `generator` draws."""
    unmixed = (path for pattern in _UNMIXED for path in sorted(folder.glob(f"{pattern}.jsonl.xz")))
    return [
        *read_sets(folder),
        *(Trial(path.stem, read(path)[::2], TOGETHER) for path in unmixed),
        *synthetic_mixed_words.trials(generator),
    ]


def _has_loan_as_stem(columns: dict[str, np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Returns whether each word surely is, and whether it may be, the host's inflection of a loan.

    Any real text has some, though few sets label them. Drawn mixed words cannot teach them, since the host's
    word list never has those. An English stem must also be spelt like English, which took many stems from the
    same sources as other languages did.
    """
    stem_in_host, whole_in_host = columns["in_host"]
    stem_in_origin, whole_in_origin = columns["in_origin"]
    stem_spelling, whole_spelling = columns["spelling_lead"] - EVEN
    is_english, similarity, letters = (
        columns["origin_is_english"],
        columns["similarity"],
        columns["stem_letters"],
    )

    is_origins = (stem_in_origin < UNLISTED) & (columns["frequency_lead"][0] >= EVEN - _NAT)
    is_hosts = (whole_in_origin >= whole_in_host) & (columns["name_share"][0] < 5)
    is_borrowed = (stem_in_host < np.minimum(whole_in_host, UNLISTED)) | (columns["is_marked"] > 0)
    may_be_english = (letters >= 4) & (stem_spelling >= 2 * _NAT) & (similarity < 2) & is_borrowed
    may_be = is_origins & is_hosts & np.where(is_english, may_be_english, (letters >= 5) & (similarity == 0))

    is_spelt_so = (stem_spelling >= 4 * _NAT) & (whole_spelling >= -4 * _NAT)
    has_usual_affixes = np.maximum(columns["prefix_rank"], columns["suffix_rank"]) < _USUAL_AFFIX
    return may_be & has_usual_affixes & (is_spelt_so | ~is_english), may_be


def _examples(trial: Trial, tracker: DefaultTracker) -> Iterator[Examples]:
    is_mixed, numbers = trial.has_kind("mixed"), np.array([*map(language_number, tracker.tags)])
    is_judged = is_mixed | trial.has_kind("name") | trial.has_kind("loan") | (trial.truth > 0)
    labels_mixed = "mixed" in trial.documents[0].get("judged", ())
    # The first language in a set's name is the host.
    languages = trial.name.split("/" if "/" in trial.name else "-")[1:]
    pair = [*map(language_number, languages)] if trial.pair else []
    for _, passage, outputs, cache in replay(tracker, trial.text, trial.records):
        readings = describe_mixed(passage.codes, outputs, tracker.model, cache, tracker.params[0])
        for host, origin, firsts, _, columns in readings:
            starts = passage.offset + outputs.words["start"][firsts]
            targets = is_mixed[starts] & (numbers[[host, origin]].tolist() == pair)
            infers = not labels_mixed and tracker.tags[origin] in MAIN_LENDERS.values()
            is_inferred, may_be = np.array(_has_loan_as_stem(columns)) & infers
            rows = feature_rows(as_blocks(MIXED_FEATURES, columns), len(firsts))
            found = Examples(
                rows,
                1.0 * (targets | is_inferred)[:, None],
                np.where(is_inferred, _INFERRED_WEIGHT, trial.weight),
                rows[:, :0],
            )
            yield found.select((is_judged[starts] & ~may_be) | targets | is_inferred)


def gather_examples(trials: Iterable[Trial], tracker: DefaultTracker) -> Iterator[tuple[Trial, Examples]]:
    """Yields each of the `trials` with the examples that the `tracker` finds in it."""
    return ((trial, found) for trial in trials for found in _examples(trial, tracker))


def fit(gathered: Gathered, pair_left_out: frozenset[str] | None = None) -> Classifier:
    """Fits the classifier to the `gathered` examples, less the sets that mix `pair_left_out`."""
    kept = Examples.concatenate([found for trial, found in gathered if trial.pair != pair_left_out])
    kept = kept._replace(weights=kept.weights * np.where(kept.targets[:, 0], _MIXED_BOOST, 1))
    return Classifier(FEATURE_NAMES[MIXED], [fit_forest(kept, 0, MIXED_TREES, learning_rate=0.1)])
