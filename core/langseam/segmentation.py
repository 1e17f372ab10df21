"""Relates a result to the text's tokens, sentences and groups of parts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.boundaries import NO_BOUNDARIES, PARAGRAPH, Boundaries, Offsets, union
from langseam.result import NEUTRAL, NO_LANGUAGE, UNKNOWN, Result
from langseam.text.sentences import sentence_starts
from langseam.text.tokens import OwnTokens, Tokens, tokens

Indices = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class SegmentedText:
    """A text that can be cut into tokens and sentences. Its file's own are used, if it has any."""

    text: str
    boundaries: Boundaries | None = None
    own_tokens: OwnTokens | None = None

    def tokens(self, result: Result) -> Iterator[Tokens]:
        """Yield the tokens in blocks. Unless they are the file's own, none crosses a span of `result`."""
        if self.own_tokens:
            return self.own_tokens.blocks(self.text)
        return tokens(self.text[: result.length], np.ascontiguousarray(result.rows["start"]))

    @cached_property
    def sentence_starts(self) -> Indices:
        """The offsets at which sentences start."""
        if self.own_tokens and self.boundaries:
            return self.boundaries.offsets[self.boundaries.kinds >= PARAGRAPH]
        return sentence_starts(self.text, self.boundaries)


class WordRuns(NamedTuple):
    """The runs of words that lie in one span and one sentence, with an item in each array for each run."""

    starts: Indices
    words: Indices  # the number of words, at least one
    spans: Indices  # an index of the result's rows
    languages: Indices  # an index of the result's tags
    sentences: Indices  # the number of the run's sentence

    def selected(self, chosen: Indices | NDArray[np.bool_]) -> "WordRuns":
        """The runs that `chosen` picks, by index or as a mask."""
        return WordRuns(*(column[chosen] for column in self))


class Division(NamedTuple):
    """A text's parts, each of which belongs to a group, such as its speaker's."""

    starts: Offsets  # of each part, from 0 on
    groups: Indices  # of each part. They are numbered from 0.

    @property
    def size(self) -> int:
        """The number of groups."""
        return int(self.groups.max()) + 1

    def groups_at(self, offsets: Offsets) -> Indices:
        """The group at each of `offsets`."""
        return self.groups[self.starts.searchsorted(offsets, "right") - 1]


UNDIVIDED = Division(np.zeros(1, np.int64), np.zeros(1, np.int64))


def spans_holding(result: Result, block: Tokens) -> Indices:
    """For each token of `block`, the index of the row of `result` that holds the token's middle."""
    return result.rows["start"].searchsorted((block.starts + block.ends) // 2, "right") - 1


def token_tags(result: Result, blocks: Iterable[Tokens]) -> Iterator[str]:
    """Yield the language that `result` gives each token of `blocks`, or `zxx` if it is not a word."""
    tags = np.array(result.tags, object)
    for block in blocks:
        found = tags[result.rows["language"][spans_holding(result, block)]]
        yield from np.where(block.is_word, found, NO_LANGUAGE).tolist()


def word_runs(segmented: SegmentedText, result: Result, cuts: Offsets = NO_BOUNDARIES.offsets) -> WordRuns:
    """Find the runs of words in `segmented` that share a span of `result` and a sentence.

    No run crosses one of the offsets `cuts`. A word lies where its middle does.
    """
    spans, sentences = np.ascontiguousarray(result.rows["start"]), segmented.sentence_starts
    starts = union(spans, sentences, cuts)
    words = np.zeros(len(starts), np.int64)
    for block in segmented.tokens(result):
        middles = (block.starts + block.ends)[block.is_word] // 2
        if len(middles):
            first, last = starts.searchsorted(middles[[0, -1]], "right")
            words[first - 1 : last] += np.diff(
                middles.searchsorted(starts[first - 1 : last]), append=len(middles)
            )
    starts, words = starts[words > 0], words[words > 0]
    holders = spans.searchsorted(starts, "right") - 1
    languages = result.rows["language"][holders].astype(np.int64)
    return WordRuns(starts, words, holders, languages, sentences.searchsorted(starts, "right"))


def is_measured(result: Result) -> NDArray[np.bool_]:
    """For each tag of `result`, whether the measures of code-switching count its words."""
    return np.array([tag not in (UNKNOWN, *NEUTRAL) for tag in result.tags], np.bool_)


def firsts_of_runs(*columns: Indices) -> Indices:
    """The index of each row of the `columns` that differs from the row before it, and of the first."""
    differs = np.zeros(len(columns[0]), np.bool_)
    differs[:1] = True
    for column in columns:
        differs[1:] |= column[1:] != column[:-1]
    return np.flatnonzero(differs)
