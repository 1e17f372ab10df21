"""Finds a text's foreign words and phrases, and counts each."""

import unicodedata
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from langseam.boundaries import Offsets, union
from langseam.result import NEUTRAL, NEW_RECORD, Result
from langseam.segmentation import Indices, SegmentedText, firsts_of_runs, word_runs
from langseam.span_context import count_spans, span_contexts

LONGEST_PHRASE = 200  # characters: a longer span is a passage, and is not listed as a phrase


class Phrase(NamedTuple):
    """A foreign word or phrase, and how many `times` it occurs in this language."""

    words: str  # spelt as at its first occurrence
    language: str
    times: int


class FoundPhrases(NamedTuple):
    """A text's distinct phrases, and an item in each array for each span that is one of them."""

    phrases: list[Phrase]  # in the order in which they first occur
    starts: Offsets
    ends: Offsets
    numbers: Indices  # an index of `phrases`


class PhraseCounts:
    """Counts phrases. Those with one language and the same words, ignoring case, are one phrase."""

    def __init__(self) -> None:
        self.phrases: list[Phrase] = []
        self._numbers: dict[tuple[str, str], int] = {}

    def add(self, words: str, language: str, times: int = 1) -> int:
        """Count `words` in `language` so many more `times`. Return the phrase's index in `phrases`."""
        key = unicodedata.normalize("NFC", words).lower().replace("’", "'"), language
        if (number := self._numbers.setdefault(key, len(self.phrases))) == len(self.phrases):
            self.phrases.append(Phrase(words, language, times))
        else:
            spelling, _, earlier = self.phrases[number]
            self.phrases[number] = Phrase(spelling, language, earlier + times)
        return number

    def update(self, other: "PhraseCounts") -> None:
        """Add the counts of `other`, which are of another text."""
        for phrase in other.phrases:
            self.add(*phrase)


def foreign_phrases(segmented: SegmentedText, result: Result, units: Offsets) -> FoundPhrases:
    """Count the phrases in the short spans of `result` that are insertions, or foreign to their record.

    Args:
        segmented: The text.
        result: Its spans.
        units: Further offsets at which the main language is judged anew, such as where utterances start.
    """
    is_inserted = span_contexts(result, count_spans(segmented, result)).role == "insertion"
    starts = union(result.rows["start"], units[units < result.length])
    spans = result.rows["start"].searchsorted(starts, "right") - 1
    rows = result.rows[spans]
    rows["start"] = starts
    rows["before"][np.isin(starts, units)] = NEW_RECORD
    cut = Result(rows, result.tags, result.length)
    is_short = np.diff(starts, append=result.length) <= LONGEST_PHRASE
    runs = word_runs(segmented, cut)
    words = np.bincount(runs.spans, runs.words, len(starts))
    return count_phrases(cut, segmented.text, (are_foreign(cut, words) | is_inserted[spans]) & is_short)


def are_foreign(
    result: Result, sizes: ArrayLike, passed_over: Collection[str] = NEUTRAL
) -> NDArray[np.bool_]:
    """Whether each span of `result` is not in the language whose spans' `sizes` total most in its record.

    A record is a file or a row. A span with one of the tags `passed_over` is never foreign.
    """
    languages, stride = result.rows["language"], len(result.tags)
    records = (result.rows["before"] == NEW_RECORD).cumsum()
    pairs, pair_indices = np.unique(records * stride + languages, return_inverse=True)
    totals = np.bincount(pair_indices, np.multiply(sizes, result.is_language[languages]), len(pairs))
    ranked = pairs[np.lexsort((-totals, pairs // stride))]
    is_main = np.isin(pairs, ranked[firsts_of_runs(ranked // stride)])
    is_listed = np.array([tag not in passed_over for tag in result.tags], np.bool_)
    return np.asarray(is_listed[languages] & ~is_main[pair_indices])


def count_phrases(result: Result, text: str, chosen: NDArray[np.bool_]) -> FoundPhrases:
    """Count the phrases in the `chosen` spans of `result`, whose text is `text`."""
    edges, rows = np.append(result.rows["start"], result.length), np.flatnonzero(chosen)
    columns = edges[rows], edges[rows + 1], result.rows["language"][rows]
    counts, found = PhraseCounts(), list[int]()
    for start, end, language in zip(*(column.tolist() for column in columns), strict=True):
        if words := trim_to_letters(text[start:end]):
            found += start, end, counts.add(words, result.tags[language])
    return FoundPhrases(counts.phrases, *np.array(found, np.int64).reshape(-1, 3).T.copy())


def trim_to_letters(text: str) -> str:
    """Return `text` from its first letter to its last, with each run of white space as one space."""
    return " ".join(text[slice(*letter_range(text, 0, len(text)))].split())


def letter_range(text: str, start: int, end: int) -> tuple[int, int]:
    """Return the range `start:end` of `text`, cut to run from its first letter to its last."""
    while start < end and not is_letter(text[start]):
        start += 1
    while start < end and not is_letter(text[end - 1]):
        end -= 1
    return start, end


def is_letter(character: str) -> bool:
    """Whether `character` is a letter, or a mark such as an accent."""
    return unicodedata.category(character)[0] in "LM"
