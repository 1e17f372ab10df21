"""Gives a result's spans, switches and words as batches of columns, since an export may hold millions."""

from collections.abc import Iterable, Iterator
from pkgutil import resolve_name
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.boundaries import Offsets, union
from langseam.formats.exports.row_templates import ColumnValues, as_list
from langseam.formats.parts import describe_place
from langseam.formats.shared.safe_text import printable
from langseam.formats.source import Source, Work
from langseam.result import NO_LANGUAGE, Result
from langseam.segmentation import Indices
from langseam.span_context import SpanContexts, SpanCounts, span_contexts
from langseam.switch_kinds import KINDS
from langseam.word_kinds import Strings

BATCH = 4096  # rows
# The `WordColumns` of a number or a punctuation mark.
_NOT_A_WORD: tuple[str | float, ...] = NO_LANGUAGE, 1.0, "", "", "tracker"

Tags = NDArray[np.object_]
Confidences = NDArray[np.float64]


class SpanBatch(NamedTuple):
    """Consecutive spans, with an array for each field."""

    start: Offsets
    end: Offsets
    language: Tags
    confidence: Confidences


class SwitchBatch(NamedTuple):
    """Consecutive switches, with an array for each field. `before` and `after` are language tags."""

    offset: Offsets
    line: Offsets
    column: Offsets
    before: Tags
    after: Tags
    confidence: Confidences


class WordBatch(NamedTuple):
    """Consecutive words, with a column for each field. `sentence` counts from 1."""

    start: Offsets
    end: Offsets
    sentence: Offsets
    word: list[str]
    language: Tags
    confidence: Confidences
    word_kind: Strings
    origin: Tags  # "" if it has none
    set_by: Strings


def rows_of(batch: Iterable[ColumnValues]) -> Iterator[tuple[Any, ...]]:
    """Returns the rows of a `batch` of columns, as tuples of Python values."""
    return zip(*map(as_list, batch), strict=True)


def span_batches(result: Result) -> Iterator[SpanBatch]:
    """Yields the spans of `result`, in batches."""
    tags, ends = np.array(result.tags, object), np.append(result.rows["start"][1:], result.length)
    for first in range(0, len(result.rows), BATCH):
        rows = result.rows[first : first + BATCH]
        yield SpanBatch(
            rows["start"], ends[first : first + BATCH], tags[rows["language"]], rows["confidence"]
        )


def context_batches(result: Result, counts: SpanCounts) -> Iterator[SpanContexts]:
    """Yields the contexts of the spans of `result`, from their `counts`, in the batches of `span_batches`."""
    contexts = span_contexts(result, counts)
    for first in range(0, len(result.rows), BATCH):
        yield SpanContexts._make(column[first : first + BATCH] for column in contexts)


def span_ranges(result: Result) -> Iterator[tuple[int, int, str]]:
    """Yields the start, end and language of each span of `result`."""
    for batch in span_batches(result):
        yield from rows_of(batch[:3])


def _private_ranges(source: Source) -> list[tuple[int, int]]:
    """Returns the ranges of Markdown's comments and front matter, which no export may show.

    Other formats have none, since only Markdown's text is the whole file.
    """
    if source.kind == "markdown":  # its parser is loaded only when it is needed
        return [
            *resolve_name("langseam.formats.documents.markdown.markdown_reader:private_ranges")(source.text)
        ]
    return [
        (offset + start, offset + end)
        for _, offset, member in source.files
        for start, end in _private_ranges(member)
    ]


def quotable_text(source: Source) -> str:
    """Returns the text of `source` with Markdown's comments and front matter blanked, at equal length."""
    pieces: list[str] = []
    position = 0
    for start, end in _private_ranges(source):
        pieces += source.text[position:start], " " * (end - max(start, position))
        position = max(position, end)
    return "".join([*pieces, source.text[position:]]) if pieces else source.text


def captioned_spans(work: Work) -> Iterator[tuple[int, int, str, str]]:
    """Returns the start, end, language and caption of each span of `work`, cut at each turn, row or file.

    The caption names the speaker, time, row or file that starts there, and is otherwise "". Markdown's
    comments and front matter are skipped.
    """
    spans, private = _all_captioned_spans(work), _private_ranges(work.source)
    return _outside(private, spans) if private else spans


def _outside(
    private: list[tuple[int, int]], spans: Iterable[tuple[int, int, str, str]]
) -> Iterator[tuple[int, int, str, str]]:
    """Yields the parts of `spans` outside the ascending `private` ranges.

    A caption moves to the next part.
    """
    index, waiting = 0, ""
    for start, end, language, caption in spans:
        waiting = caption or waiting
        while start < end:
            while index < len(private) and private[index][1] <= start:
                index += 1
            gap_start, gap_end = private[index] if index < len(private) else (end, end)
            if start < gap_start:
                yield start, min(end, gap_start), language, waiting
                waiting = ""
            start = gap_end


def _all_captioned_spans(work: Work) -> Iterator[tuple[int, int, str, str]]:
    source, result = work.source, work.corrected
    if not (source.boundaries and {"speaker", "row", "file"} & {*source.fields}):
        return ((start, end, language, "") for start, end, language in span_ranges(result))
    openings = np.intersect1d(source.parts.starts, source.boundaries.offsets)
    starts = union(result.rows["start"], openings)
    holders = result.rows["start"].searchsorted(starts, "right") - 1
    languages = np.array(result.tags, object)[result.rows["language"][holders]].tolist()
    captions = (
        printable(describe_place(source.place(start))) if opens else ""
        for start, opens in zip(starts.tolist(), np.isin(starts, openings).tolist(), strict=True)
    )
    return zip(starts.tolist(), [*starts[1:].tolist(), result.length], languages, captions, strict=False)


def switch_batches(result: Result) -> Iterator[SwitchBatch]:
    """Yields the switches of `result`, in batches."""
    tags, switches = np.array(result.tags, object), result.switch_rows
    for first in range(0, len(switches), BATCH):
        rows = switches[first : first + BATCH]
        languages = tags[rows["before"]], tags[rows["language"]]
        yield SwitchBatch(rows["start"], rows["line"], rows["column"], *languages, rows["switch_confidence"])


def kind_batches(kinds: Indices) -> Iterator[NDArray[np.object_]]:
    """Returns the names of the switch `kinds`, in batches that match those of `switch_batches`."""
    names = np.array(KINDS, object)
    return (names[kinds[first : first + BATCH]] for first in range(0, len(kinds), BATCH))


def word_batches(work: Work) -> Iterator[WordBatch]:
    """Yields the words of `work`, in batches.

    If the file has tokens of its own, all of them are listed, with `zxx` for those that are not words.
    """
    segmented, result, describer = work.source.segmented, work.corrected, work.word_describer()
    text, sentence_starts = segmented.text, segmented.sentence_starts
    last, count = -1, 0
    for block in segmented.tokens(result):
        listed = np.flatnonzero(block.is_word | bool(segmented.own_tokens))
        for first in range(0, len(listed), BATCH):
            kept = listed[first : first + BATCH]
            starts, ends, is_word = block.starts[kept], block.ends[kept], block.is_word[kept]
            sentences = sentence_starts.searchsorted(starts, "right")
            numbers = count + (np.diff(sentences, prepend=last) > 0).cumsum()
            last, count = sentences[-1], numbers[-1]
            columns = describer.describe(starts, ends)
            for column, blank in zip(columns, _NOT_A_WORD, strict=True):
                column[~is_word] = blank
            yield WordBatch(
                starts, ends, numbers, [text[start:end] for start, end in rows_of((starts, ends))], *columns
            )
