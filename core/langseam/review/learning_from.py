"""Learns from the files in `Settings.learn_from`, and applies that to the features of other texts."""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple

import numpy as np

from langseam.errors import FileError, SettingsError
from langseam.formats.collection import build_collection
from langseam.formats.corpora.text_column import quoted_list
from langseam.formats.labelled_files import LabelledFile, find_labelled, labelled_files, read_labelled
from langseam.formats.omissions import describe_files
from langseam.formats.saved.provenance import is_unchanged
from langseam.formats.source import Saved, Source
from langseam.profiles.taught import revision as taught_revision
from langseam.ranges import NO_RANGES, Ranges
from langseam.result import CATEGORIES, Result
from langseam.review.features import ReviewFeatures, language_group
from langseam.review.model import ReviewModel
from langseam.review.pretraining import Pretrained
from langseam.review.source_features import features_of
from langseam.review.word_list import WordList
from langseam.settings import Paths, Settings

_LEAD = 2  # log-odds that a neighbour's change does not overturn
_MOST_ROUNDS = 8


class _Learnt(NamedTuple):
    models: list[Pretrained | WordList]  # in the order in which they are applied
    messages: list[str]


def learn_from_files(
    settings: Settings,
    paths: Paths | None,
    choices: Mapping[str, str] | None = None,
    tell: Callable[[str], object] = warnings.warn,
) -> Settings:
    """Learns from some files, and returns settings under which that is applied.

    Args:
        settings: The rest of the settings.
        paths: Saved work, word lists, labelled corpus files, or folders of those. With none, `settings` are
            returned as they are.
        choices: Arguments of `read`, such as `column`, for any file that needs a choice.
        tell: Is called with a message about each thing in the files that is passed over.

    Raises:
        FileError: A file cannot be read, or has nothing to learn from.
    """
    if not isinstance(paths, Iterable | Path | None):
        raise SettingsError(f"learn_from must be a list of paths, not {paths!r}")
    if not (listed := [paths] if isinstance(paths, str | Path) else [*(paths or ())]):
        return settings
    found = (each for path in listed for each in find_labelled(str(path), choices or {}, tell))
    settings = replace(settings, learn_from=tuple({each.sha256: each for each in found}.values()))
    for message in _learnt(settings).messages:
        tell(message)
    return settings


def apply_learnt(features: ReviewFeatures, settings: Settings, saved: Saved | None = None) -> ReviewFeatures:
    """Changes a text's `features` by what the files in its `settings` teach, and returns them.

    If a file must be read and is missing or has changed, it is left out. For a text with a `saved` result,
    the changes that were learnt then stand in for all the files.
    """
    try:
        models = _learnt(settings).models if settings.learn_from else []
    except FileError:
        if saved:
            _keep_changes(features, saved.learnt, saved.corrections if saved.learns else NO_RANGES)
            return features
        models = _learnt(
            replace(settings, learn_from=tuple(filter(is_unchanged, settings.learn_from)))
        ).models
    for model in models:
        model.apply(features)
    return features


def track_learning(source: Source, settings: Settings, corrections: Ranges) -> tuple[Result, Ranges]:
    """Tracks `source`, learning from the files in `settings` and from its own `corrections`.

    Returns the result without the corrections, and the ranges in it that were learnt.
    """
    features = apply_learnt(features_of(source, settings), settings)
    learnt = ReviewModel(features, corrections).learnt
    return learnt.overlay(features.guess, source.text), learnt


def _learnt(settings: Settings) -> _Learnt:
    return _learn(replace(settings, marks="ignore"), taught_revision())


@lru_cache(maxsize=2)
def _learn(settings: Settings, _taught: object) -> _Learnt:
    """`_taught` is only a cache key. The files' hashes are part of `settings`."""
    for changed in filterfalse(is_unchanged, settings.learn_from):
        raise FileError(f"{changed.name}: it has moved or changed")
    sources = [(each.name, read_labelled(str(each.path), dict(each.choices))) for each in settings.learn_from]
    learnt = _Learnt([], describe_files((name, source.left_out) for name, source in sources))
    texts: list[tuple[str, LabelledFile]] = []
    lists: list[tuple[str, LabelledFile]] = []
    for name, source in sources:
        if not (files := [*labelled_files(source)]):
            raise FileError(
                f"{name}: there is nothing to learn from: it needs corrections, language labels, "
                "or a word and its language on each line"
            )
        for file in files:
            (lists if file.is_word_list else texts).append((name, file))
    settings = replace(settings, learn_from=())
    if texts:
        _, features, labels, corrections = _labelled_text(texts, settings, learnt.messages)
        learnt.models.append(Pretrained(features, labels, corrections))
    if lists:
        text, features, _, entries = _labelled_text(lists, settings, learnt.messages)
        learnt.models.append(WordList(text, features, entries))
    return learnt


def _labelled_text(
    files: Sequence[tuple[str, LabelledFile]], settings: Settings, messages: list[str]
) -> tuple[str, ReviewFeatures, Ranges, Ranges]:
    """Tracks the named files as one text. Returns it, its features, and the two kinds of `FileLabels`."""
    joined = build_collection("", ((name, file.source) for name, file in files))
    features, labelled = features_of(joined, settings), []
    allowed = {*map(language_group, settings.languages or ())}
    for (name, file), (_, start, _) in zip(files, joined.files, strict=True):
        *ranges, unknown = file.labels(features.guess, start, settings)
        tags = {tag for each in ranges for tag in each.tags}
        excluded = {tag for tag in tags - {*CATEGORIES} if allowed and language_group(tag) not in allowed}
        for passed_over, cause in (
            (unknown, "name no language that langseam knows"),
            (sorted(excluded), "are not among the chosen languages"),
        ):
            if passed_over:
                messages.append(
                    f"{name}: these labels {cause}, so are not learnt: {quoted_list(passed_over)}"
                )
        labelled.append([(start, each.only(tags - excluded)) for each in ranges])
    words, stretches = map(Ranges.joined, zip(*labelled, strict=True))
    return joined.text, features, words, stretches


def _keep_changes(features: ReviewFeatures, learnt: Ranges, corrections: Ranges) -> None:
    """Sets the log-odds before any answer so that, with the `corrections`, only `learnt` words change."""
    rivals = features.add_rivals([*learnt.tags, *corrections.tags])
    words = np.flatnonzero(~features.touched_by(corrections))
    wanted = features.languages_with(learnt, words)
    is_wanted = rivals.languages[:, None] == wanted
    priors = np.where(is_wanted, _LEAD, features.priors(rivals, words).clip(max=-_LEAD))
    for _ in range(_MOST_ROUNDS):
        for language, log_odds in zip(rivals.languages.tolist(), priors, strict=True):
            features.set_priors(language, words, log_odds)
        # The corrections are fitted on top of these log-odds, and so may overturn some.
        is_wrong = features.languages_with(ReviewModel(features, corrections).learnt, words) != wanted
        if not is_wrong.any():
            break
        priors += np.where(is_wanted, _LEAD, -_LEAD) * is_wrong
