"""Reads the files that the review's model can learn from: saved work, word lists and labelled corpora."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from langseam.errors import FileError
from langseam.formats.corpora.labels import are_languages, is_unknown_label, label_of
from langseam.formats.corpora.text_column import quoted_list
from langseam.formats.detection import kind_of
from langseam.formats.errors import ChoiceNeeded, as_file_error
from langseam.formats.file_labels import label_tags, labelled_words
from langseam.formats.origin import hash_of
from langseam.formats.reading import read
from langseam.formats.shared.folders import can_list, files_in
from langseam.formats.source import Source
from langseam.profiles.names import core_language
from langseam.ranges import NO_RANGES, Ranges, spans_as_ranges
from langseam.result import CATEGORIES, Result
from langseam.settings import LearntFile, Settings

_LIST_SHARE = 0.9  # of a word list's entries, at least this share are distinct, and this share are short
_SHORT_ENTRY = 3  # words
_CHOICES = ("column", "sheet", "tier", "labels")
_LABELLED_BY_STRETCH = ("elan", "textgrid")


class LabelledFile(NamedTuple):
    """One file, which is no collection, and the corrections that saved work has for it."""

    source: Source
    corrections: Ranges = NO_RANGES

    @property
    def is_word_list(self) -> bool:
        """Whether it lists distinct words or phrases, each on its own, and is no running text."""
        source, marks = self.source, self.source.declared.marks
        if self.corrections or not marks or not (source.tokens or "row" in source.fields):
            return False
        if (
            source.tokens
            and source.boundaries
            and 1 < len(source.boundaries.records) < len(source.tokens.starts)
        ):
            return False
        entries = {(source.text[start:end].casefold(), language) for start, end, language in marks}
        return sum(len(entry.split()) <= _SHORT_ENTRY for entry, _ in entries) >= _LIST_SHARE * len(marks)

    def labels(self, guess: Result, offset: int, settings: Settings) -> "FileLabels":
        """Returns what the file's labels and corrections teach, with offsets within the file.

        `guess`, `offset` and `settings` are as for `label_tags`.
        """
        source = self.source
        if not source.declared.marks:  # a page's own language is no label of its words
            return FileLabels(NO_RANGES, _learnable(self.corrections), [])
        words = labelled_words(source, with_defaults=True)
        tags = label_tags(words, guess, offset, settings)
        unknown = [label_of(tag) for tag in tags if is_unknown_label(tag)]
        by_stretch = source.kind in _LABELLED_BY_STRETCH or ("row" in source.fields and not source.tokens)
        if by_stretch or self.is_word_list:
            meanings = dict(zip(words.spellings, tags, strict=True))
            marks = Ranges.of((start, end, meanings[label]) for start, end, label in source.declared.marks)
            if not self.is_word_list:
                marks = _without_mixed(marks, spans_as_ranges(guess).part(offset, offset + len(source.text)))
            return FileLabels(NO_RANGES, _learnable(marks.overridden_by(self.corrections)), unknown)
        labels = Ranges.from_arrays(*words[:3], np.ones(len(words.starts)), tuple(tags))
        labels = labels.inside(self.corrections, False)
        return FileLabels(_learnable(labels), _learnable(self.corrections), unknown)


class FileLabels(NamedTuple):
    """The languages that people gave to the text of a file."""

    words: Ranges  # where each word was judged
    stretches: Ranges  # corrections, a list's entries, and the labels of whole rows or annotations
    unknown: list[str]  # the labels that name no language


def _learnable(ranges: Ranges) -> Ranges:
    return ranges.only(tag for tag in ranges.tags if tag in CATEGORIES or core_language(tag))


def _without_mixed(stretches: Ranges, guessed: Ranges) -> Ranges:
    """Drops the `stretches` in which several languages are `guessed`. Their labels name only the main one."""
    spoken = guessed.only(filter(core_language, guessed.tags))
    switches = spoken.starts[1:][np.diff(spoken.languages) != 0]
    is_mixed = switches.searchsorted(stretches.starts, "right") < switches.searchsorted(stretches.ends)
    return Ranges.of(compress(stretches, ~is_mixed))


def labelled_files(source: Source) -> Iterator[LabelledFile]:
    """Yields `source`, or each file of a collection, if it has labels or corrections."""
    corrections = source.saved.corrections if source.saved else NO_RANGES
    for _, start, own in source.all_files:
        if (corrected := corrections.part(start, start + len(own.text))) or own.declared.marks:
            yield LabelledFile(own, corrected)


def find_labelled(path: str, choices: Mapping[str, str], tell: Callable[[str], object]) -> list[LearntFile]:
    """Returns the file at `path`, or the files in that folder that have labels or corrections.

    `choices` are as for `read_labelled`. `tell` is called with a message if files are passed over.
    """
    paths, choices = [path], {name: choices[name] for name in _CHOICES if choices.get(name)}
    if can_list(path):
        found = [*files_in(path)]
        if not (paths := [each for each in found if _has_labels(each, choices)]):
            raise FileError(
                f"{path}: no file in this folder has corrections or language labels to learn from"
            )
        if others := sorted({*found} - {*paths}):
            tell(
                f"{path}: passed over the files that have no labels or cannot be read: {quoted_list(others)}"
            )
    return [LearntFile(each, _hash(each), tuple(choices.items()), Path(each).absolute()) for each in paths]


def _has_labels(path: str, choices: Mapping[str, str]) -> bool:
    with suppress(FileError):
        return any(labelled_files(read_labelled(path, choices)))
    return False


def _hash(path: str) -> str:
    if found := hash_of(path):
        return found
    with as_file_error(path):
        Path(path).stat()
    raise FileError(f"{path}: cannot learn from it: it must be a regular file that you may read")


def read_labelled(path: str, choices: Mapping[str, str]) -> Source:
    """Reads the file at `path`, which may also be a word list with no header.

    `choices` are arguments of `read`, such as `column`. They are used only if the file needs a choice.
    """
    try:
        source = read(path)
    except ChoiceNeeded:
        return _read_word_list(path) or read(path, **choices)  # type: ignore[arg-type]
    if source.saved or source.declared.marks:
        return source
    return _read_word_list(path) or (read(path, **choices) if "labels" in choices else source)  # type: ignore[arg-type]


def _read_word_list(path: str) -> Source | None:
    """Returns the file as a word list, if its first column has the entries and its second their languages."""
    with suppress(FileError):
        is_lines = kind_of(path) in ("text", "csv", "tsv")
        source = read(path, format="tokens" if is_lines else None, column="1", labels="2")
        labels = [label_of(mark.language) for mark in source.declared.marks]
        if LabelledFile(source).is_word_list and are_languages(labels):
            return source
    return None
