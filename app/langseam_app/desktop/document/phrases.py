"""Lists the foreign words and phrases of a text, and finds the places where one occurs."""

import re
from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from langseam.boundaries import Offsets
from langseam_app.desktop.document.findings import Findings
from langseam_app.desktop.document.word_edges import is_inside_word, letter_range

LONGEST_PHRASE = 200  # characters: a longer passage is not searched for
_SLICE = 20_000  # characters searched per call, since a search holds the GIL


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


class Phrases(NamedTuple):
    """The distinct foreign phrases of a text, in the order in which they first occur."""

    words: list[str]  # spelt as at the first place
    firsts: Occurrences  # each phrase's first place, from its first letter to its last
    places: Occurrences  # every span that is one of the phrases
    numbers: Offsets  # the phrase at each of those places


def foreign_phrases(findings: Findings) -> Phrases:
    """Groups the foreign spans of `findings` that have the same language and words, ignoring case."""
    text, edges = findings.text, np.append(findings.starts, findings.result.length)
    rows = np.flatnonzero(findings.are_foreign)
    numbers: dict[tuple[str, int], int] = {}
    spellings, firsts, places = list[str](), list[int](), list[int]()
    for start, end, language in zip(
        *(each.tolist() for each in (edges[rows], edges[rows + 1], findings.languages[rows])), strict=True
    ):
        first, last = letter_range(text, start, end)
        if words := " ".join(text[first:last].split()):
            if (number := numbers.setdefault((words.lower(), language), len(numbers))) == len(spellings):
                spellings.append(words)
                firsts += first, last
            places += start, end, number
    starts, ends, phrases = np.array(places, np.int64).reshape(-1, 3).T.copy()
    return Phrases(
        spellings,
        Occurrences(*np.array(firsts, np.int64).reshape(-1, 2).T),
        Occurrences(starts, ends),
        phrases,
    )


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
