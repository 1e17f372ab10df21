"""Lists the foreign words and phrases of a text, and finds the places where one occurs."""

import re
from collections.abc import Generator
from functools import partial
from typing import NamedTuple

import numpy as np

from langseam.boundaries import Offsets
from langseam.phrases import count_phrases, letter_range
from langseam_app.desktop.document.findings import Findings
from langseam_app.desktop.document.word_edges import is_inside_word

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
    phrases, starts, ends, numbers = count_phrases(findings.result, findings.text, findings.are_foreign)
    _, earliest = np.unique(numbers, return_index=True)
    firsts = [*map(partial(letter_range, findings.text), starts[earliest].tolist(), ends[earliest].tolist())]
    return Phrases(
        [phrase.words for phrase in phrases],
        Occurrences(*np.array(firsts, np.int64).reshape(-1, 2).T),
        Occurrences(starts, ends),
        numbers,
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
