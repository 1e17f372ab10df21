"""Lists the foreign words and phrases of a text, and finds the places where one occurs."""

import re
from collections import Counter
from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from langseam.boundaries import Offsets
from langseam.result import NEW_RECORD, NO_LANGUAGE
from langseam_app.desktop.document.analysis import PENDING
from langseam_app.desktop.document.findings import Findings
from langseam_app.desktop.document.word_edges import is_inside_word, trim_to_letters

LONGEST_PHRASE = 200  # characters: a longer span is a passage, and is not listed as a phrase
_SLICE = 20_000  # characters searched per call, since a search holds the GIL


class Phrase(NamedTuple):
    """A foreign word or phrase, and how many `times` it occurs in this language."""

    words: str  # spelt as at its first occurrence
    language: str
    times: int


class Occurrences(NamedTuple):
    """Ranges of the text, in order, as arrays of offsets."""

    starts: Offsets
    ends: Offsets

    def widened(self, findings: Findings) -> "Occurrences":
        """Returns each range widened as a correction would be, within its spans in `findings`."""
        extents = [*map(findings.correction_range, self.starts.tolist(), self.ends.tolist())]
        starts, ends = np.array(extents, np.int64).reshape(-1, 2).T
        return Occurrences(np.maximum(starts, np.append(0, ends[:-1])), ends)


NOWHERE = Occurrences(np.empty(0, np.int64), np.empty(0, np.int64))


def foreign_phrases(findings: Findings) -> list[Phrase]:
    """Returns the short spans of `findings` that are not in the main language of their file, row or text.

    Spans with the same language and the same words, ignoring case, count as one phrase.
    """
    result, text, languages = findings.result, findings.text, findings.languages
    sizes, tags = np.diff(findings.starts, append=result.length), result.tags
    records = (result.rows["before"] == NEW_RECORD).cumsum()
    pairs, pair_indices = np.unique(records * len(tags) + languages, return_inverse=True)
    totals = np.bincount(pair_indices, sizes * result.is_language[languages], len(pairs))
    ranked = pairs[np.lexsort((-totals, pairs // len(tags)))]
    mains = ranked[np.diff(ranked // len(tags), prepend=-1) > 0]
    has_words = np.array([tag not in (NO_LANGUAGE, PENDING) for tag in tags], np.bool_)[languages]
    rows = np.flatnonzero(has_words & ~np.isin(pairs, mains)[pair_indices] & (sizes <= LONGEST_PHRASE))

    counts: Counter[tuple[str, int]] = Counter()
    spellings: dict[tuple[str, int], str] = {}
    for start, size, language in zip(
        *(each[rows].tolist() for each in (findings.starts, sizes, languages)), strict=True
    ):
        if words := trim_to_letters(text[start : start + size]):
            counts[key := (words.lower(), language)] += 1
            spellings.setdefault(key, words)
    return [Phrase(spellings[key], tags[key[1]], times) for key, times in counts.items()]


def occurrences(text: str, words: str) -> Generator[None, None, Occurrences]:
    """Returns every place in `text` that has `words` as whole words, ignoring case and spacing.

    It yields now and then, so that it can be cancelled.
    """
    pattern = re.compile(r"\s+".join(map(re.escape, words.split())), re.IGNORECASE)
    edges, reached = list[int](), 0
    for end in range(_SLICE, len(text) + _SLICE, _SLICE):
        while (
            found := pattern.search(text, reached, end + len(words) + LONGEST_PHRASE)
        ) and found.start() < end:
            if is_inside_word(text, found.start()) or is_inside_word(text, found.end()):
                reached = found.start() + 1
            else:
                edges += found.span()
                reached = found.end()
        reached = max(reached, end)
        yield None
    return Occurrences(*np.array(edges, np.int64).reshape(-1, 2).T)
