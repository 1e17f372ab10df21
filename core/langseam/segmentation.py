"""Relates a result to the text's tokens, sentences and turns, and gives each switch its kind."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.boundaries import NO_BOUNDARIES, PARAGRAPH, TURN, Boundaries, union
from langseam.result import NO_LANGUAGE, NO_SWITCH, Result
from langseam.text.sentences import REACH, sentence_starts
from langseam.text.tokens import OwnTokens, Tokens, tokens

Indices = NDArray[np.int64]

KINDS = ("between-turns", "between-sentences", "within-sentence", "insertion")
_BETWEEN_TURNS, _BETWEEN_SENTENCES, _WITHIN_SENTENCE, _INSERTION = range(4)
KIND_REACH = REACH + 30  # the characters on each side of a switch that decide its kind: a word more
_CUT = "\n\n"  # stands in for the text that `_near_switches` cuts out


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
    sentences: Indices  # the number of the run's sentence


def spans_holding(result: Result, block: Tokens) -> Indices:
    """For each token of `block`, the index of the row of `result` that holds the token's middle."""
    return result.rows["start"].searchsorted((block.starts + block.ends) // 2, "right") - 1


def token_tags(result: Result, blocks: Iterable[Tokens]) -> Iterator[str]:
    """Yield the language that `result` gives each token of `blocks`, or `zxx` if it is not a word."""
    tags = np.array(result.tags, object)
    for block in blocks:
        found = tags[result.rows["language"][spans_holding(result, block)]]
        yield from np.where(block.is_word, found, NO_LANGUAGE).tolist()


def word_runs(segmented: SegmentedText, result: Result, with_categories: bool = False) -> WordRuns:
    """Find the runs of words in `segmented` that share a span of `result` and a sentence.

    Words that are a Name, Mixed or Ambiguous are left out, unless `with_categories` is true.
    """
    spans, sentences = np.ascontiguousarray(result.rows["start"]), segmented.sentence_starts
    starts = union(spans, sentences)
    words = np.zeros(len(starts), np.int64)
    for block in segmented.tokens(result):
        middles = (block.starts + block.ends)[block.is_word] // 2
        if len(middles):
            first, last = starts.searchsorted(middles[[0, -1]], "right")
            words[first - 1 : last] += np.diff(
                middles.searchsorted(starts[first - 1 : last]), append=len(middles)
            )
    holders = spans.searchsorted(starts, "right") - 1
    is_listed = np.array(result.tags) != NO_LANGUAGE if with_categories else result.is_language
    spoken = is_listed[result.rows["language"]]
    kept = np.flatnonzero(words)
    kept = kept[spoken[holders[kept]]]
    return WordRuns(starts[kept], words[kept], holders[kept], sentences.searchsorted(starts[kept], "right"))


def switch_kinds(segmented: SegmentedText, result: Result) -> Indices:
    """Classify each switch of `result`, and return an index of KINDS for each.

    A switch inside a sentence is an insertion if, on one side of it, the language lasts for only one word of
    that sentence.

    Args:
        segmented: The text.
        result: Its result.
    """
    switched = result.rows["before"] > NO_SWITCH
    kinds = np.full(np.count_nonzero(switched), _BETWEEN_SENTENCES)
    if not len(kinds):
        return kinds
    if not segmented.own_tokens:
        segmented, result = _near_switches(segmented, result)
    starts, words, spans, sentences = word_runs(segmented, result)
    stretches = switched.cumsum()[spans]  # the switch numbered n opens stretch n + 1
    firsts = np.flatnonzero(np.diff(stretches, prepend=-1) | np.diff(sentences, prepend=-1))
    if len(firsts) < 2:
        return kinds
    alone = np.add.reduceat(words, firsts) == 1
    boundaries = segmented.boundaries or NO_BOUNDARIES
    turns = boundaries.offsets[boundaries.kinds >= TURN].searchsorted(starts[firsts], "right")
    steps = np.select(
        [np.diff(turns) > 0, np.diff(sentences[firsts]) > 0, alone[1:] | alone[:-1]],
        [_BETWEEN_TURNS, _BETWEEN_SENTENCES, _INSERTION],
        _WITHIN_SENTENCE,
    )
    opening = np.diff(stretches[firsts]) > 0
    kinds[stretches[firsts][1:][opening] - 1] = steps[opening]
    return kinds


def _near_switches(segmented: SegmentedText, result: Result) -> tuple[SegmentedText, Result]:
    """Cut out the text that is far from any switch, since tokenising it all is slower than tracking."""
    offsets = result.switch_rows["start"]
    apart = np.diff(offsets) > 3 * KIND_REACH
    starts = np.maximum(offsets[np.append(True, apart)] - KIND_REACH, 0)
    ends = np.minimum(offsets[np.append(apart, True)] + KIND_REACH, result.length)
    sizes = ends - starts + len(_CUT)
    places = sizes.cumsum() - sizes

    def moved(offsets: Indices) -> Indices:
        excerpts = np.minimum(ends.searchsorted(offsets), len(ends) - 1)
        return np.asarray(places[excerpts] + np.clip(offsets - starts[excerpts], 0, sizes[excerpts] - 1))

    text = "".join(
        [segmented.text[start:end] + _CUT for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    )
    boundaries = segmented.boundaries and segmented.boundaries._replace(
        offsets=moved(segmented.boundaries.offsets)
    )
    rows = result.rows.copy()
    rows["start"] = moved(rows["start"])
    return SegmentedText(text, boundaries), Result(rows, result.tags, len(text))
