"""Lays the labels of a file over the tracker's result, as the setting `marks` says."""

from collections import Counter
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.boundaries import NO_BOUNDARIES, PARAGRAPH, Offsets
from langseam.formats.corpora.labels import is_unknown_label, label_of
from langseam.formats.corpora.text_column import quoted_list
from langseam.formats.file_labels import NO_LABEL, LabelledWords, label_tags, labelled_words, result_tag
from langseam.ranges import NO_RANGES, Ranges
from langseam.result import Result
from langseam.settings import BY_FORMAT, Settings
from langseam.text.codes import code_points
from langseam.text.tokens import letter_counts

if TYPE_CHECKING:
    from langseam.formats.source import Source

_TRANSCRIPTS = ("chat", "elan", "textgrid")
_SPACES = [*map(ord, " \t\r\n\xa0\u3000")]


def marks_setting(source: "Source", settings: Settings) -> str:
    """Returns "keep", "only" or "ignore": what `settings` say for the one file of `source`."""
    if settings.marks != BY_FORMAT:
        return settings.marks
    return "keep" if source.tokens or source.kind in _TRANSCRIPTS else "ignore"


class _Gaps(NamedTuple):
    """What lies before each word of a file, and after the last."""

    starts: Offsets
    ends: Offsets

    def first_of(self, offsets: Offsets, otherwise: Offsets) -> Offsets:
        """For each gap, the first of the ascending `offsets` in it, or else its item of `otherwise`."""
        found = np.append(offsets, self.ends[-1] + 1)[offsets.searchsorted(self.starts)]
        return np.where(found <= self.ends, found, otherwise)

    def last_of(self, offsets: Offsets, otherwise: Offsets) -> Offsets:
        """Like `first_of` with `offsets` and `otherwise`, but it gives the last."""
        found = np.append(offsets, -1)[offsets.searchsorted(self.ends, "right") - 1]
        return np.where(found >= self.starts, found, otherwise)


class _LabelledFile:
    """One file whose labels are used. It starts at `offset` in its collection."""

    def __init__(self, source: "Source", offset: int, is_only: bool) -> None:
        self.offset, self.is_only = offset, is_only
        self.words: LabelledWords = labelled_words(source, with_defaults=is_only)
        boundaries = source.boundaries or NO_BOUNDARIES
        self._records = boundaries.records
        self._gaps = gaps = _Gaps(
            np.append(0, self.words.ends), np.append(self.words.starts, len(source.text))
        )
        # A gap is cut after its last space, since an opening quote or bracket belongs to the next word.
        after_spaces = gaps.last_of(
            np.flatnonzero(np.isin(code_points(source.prose), _SPACES)) + 1, gaps.ends
        )
        self._cuts = gaps.last_of(boundaries.offsets[boundaries.kinds >= PARAGRAPH], after_spaces)
        self._cuts[0], self._cuts[-1] = 0, len(source.text)

    def widened(self, used: NDArray[np.bool_], guess: Result) -> tuple[Offsets, Offsets]:
        """Returns the range of each word that is `used`, with its share of the gaps beside it.

        Otherwise `guess` would show in the gaps, and make switches there.
        """
        gaps, cuts, guessed = self._gaps, self._cuts, guess.rows["start"] - self.offset
        starts = np.where(np.append(True, used), cuts, np.minimum(cuts, gaps.first_of(guessed, cuts)))
        ends = np.where(np.append(used, True), cuts, np.maximum(cuts, gaps.last_of(guessed, cuts)))
        starts, ends = gaps.last_of(self._records, starts)[:-1], gaps.first_of(self._records, ends)[1:]
        return self.offset + starts[used], self.offset + ends[used]


class LabelOverlay:
    """The labels of a `source`, or of each file of a collection, that its `settings` say to use."""

    def __init__(self, source: "Source", settings: Settings) -> None:
        self.source, self.settings = source, settings

    @cached_property
    def _files(self) -> list[_LabelledFile]:
        return [
            _LabelledFile(own, start, setting == "only")
            for _, start, own in self.source.all_files
            if (setting := marks_setting(own, self.settings)) == "only"
            or (setting == "keep" and own.declared.marks)
        ]

    def ranges(self, guess: Result) -> Ranges:
        """Returns the labelled words, with the gaps between them, to lay over the tracker's `guess`."""
        if not (self._files and len(guess.rows)):
            return NO_RANGES
        numbers: dict[str, int] = {}
        columns = []
        for file in self._files:
            tags = label_tags(file.words, guess, file.offset, self.settings)
            is_used = [file.is_only or not (tag == NO_LABEL or is_unknown_label(tag)) for tag in tags]
            languages = np.array([numbers.setdefault(result_tag(tag), len(numbers)) for tag in tags])
            used = np.array(is_used)[file.words.labels]
            columns.append((*file.widened(used, guess), languages[file.words.labels[used]]))
        starts, ends, languages = map(np.concatenate, zip(*columns, strict=True))
        return Ranges.from_arrays(starts, ends, languages, np.ones(len(starts)), tuple(numbers))

    def over(self, guess: Result) -> Result:
        """Returns the tracker's `guess` with the labels in place of its own languages."""
        if not (ranges := self.ranges(guess)):
            return guess
        result = ranges.overlay(guess, self.source.text)
        # An overlay only estimates the letters of the spans that it cuts.
        edges = np.append(result.rows["start"], result.length)
        result.rows["letters"] = letter_counts(self.source.prose, edges, addresses=False)
        return result

    def messages(self, guess: Result) -> list[str]:
        """Returns what to tell the user about the words that have no usable label, given the `guess`."""
        unknown: Counter[str] = Counter()
        unlabelled = total = 0
        for file in self._files:
            tags = label_tags(file.words, guess, file.offset, self.settings)
            for tag, count in zip(tags, np.bincount(file.words.labels).tolist(), strict=False):
                total += count
                unlabelled += count if file.is_only and tag == NO_LABEL else 0
                unknown[label_of(tag)] += count if is_unknown_label(tag) else 0
        messages = []
        if labels := [label for label, _ in (+unknown).most_common()]:
            outcome = "count as Unknown" if self.settings.marks == "only" else "are guessed"
            messages.append(
                f"these labels name no language that langseam knows, so their words {outcome}: "
                f"{quoted_list(labels)} (use tags such as en, or English names)"
            )
        if unlabelled:
            messages.append(f"{unlabelled:,} of {total:,} words have no label, and count as Unknown")
        return messages
