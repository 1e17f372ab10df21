"""A result's spans, switches and words, as columns and a batch at a time: exports hold millions of them."""

from collections.abc import Iterable, Iterator
from pkgutil import resolve_name
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.boundaries import Offsets, union
from langseam.formats.exports.row_templates import ColumnValues, as_list
from langseam.formats.parts import in_words
from langseam.formats.shared.safe_text import printable
from langseam.formats.source import Source, Work
from langseam.result import NO_LANGUAGE, Result
from langseam.segmentation import KINDS, Indices, Wording, spans_holding

_BATCH = 4096

Tags = NDArray[np.object_]
Confidences = NDArray[np.float64]


class SpanBatch(NamedTuple):
    start: Offsets
    end: Offsets
    language: Tags
    confidence: Confidences


class SwitchBatch(NamedTuple):
    offset: Offsets
    line: Offsets
    column: Offsets
    before: Tags
    after: Tags
    confidence: Confidences


class WordBatch(NamedTuple):
    start: Offsets
    end: Offsets
    sentence: Offsets
    word: list[str]
    language: Tags
    confidence: Confidences


def rows_of(batch: Iterable[ColumnValues]) -> Iterator[tuple[Any, ...]]:
    return zip(*map(as_list, batch), strict=True)


def span_batches(result: Result) -> Iterator[SpanBatch]:
    tags, ends = np.array(result.tags, object), np.append(result.rows["start"][1:], result.length)
    for first in range(0, len(result.rows), _BATCH):
        rows = result.rows[first : first + _BATCH]
        yield SpanBatch(
            rows["start"], ends[first : first + _BATCH], tags[rows["language"]], rows["confidence"]
        )


def stretches(result: Result) -> Iterator[tuple[int, int, str]]:
    """The start, end and language of each span."""
    for batch in span_batches(result):
        yield from rows_of(batch[:3])


def _private_ranges(source: Source) -> list[tuple[int, int]]:
    """Markdown's text is the whole file, so it holds comments and front matter, which no export may show."""
    if source.kind == "markdown":  # its parser is loaded only when it is needed
        return [
            *resolve_name("langseam.formats.documents.markdown.markdown_reader:private_ranges")(source.text)
        ]
    return [
        (offset + start, offset + end)
        for _, offset, member in source.members
        for start, end in _private_ranges(member)
    ]


def quotable_text(source: Source) -> str:
    """The text with spaces in place of Markdown's comments and front matter. Offsets stay as they are."""
    pieces: list[str] = []
    position = 0
    for start, end in _private_ranges(source):
        pieces += source.text[position:start], " " * (end - max(start, position))
        position = max(position, end)
    return "".join([*pieces, source.text[position:]]) if pieces else source.text


def captioned_spans(work: Work) -> Iterator[tuple[int, int, str, str]]:
    """The stretches to export, cut at each turn or row, with the speaker, time or row that starts there.

    They skip Markdown's comments and front matter.
    """
    spans, private = _all_captioned_spans(work), _private_ranges(work.source)
    return _outside(private, spans) if private else spans


def _outside(
    gaps: list[tuple[int, int]], spans: Iterable[tuple[int, int, str, str]]
) -> Iterator[tuple[int, int, str, str]]:
    """The parts of the spans that none of the rising `gaps` covers. A caption goes to the next such part."""
    index, waiting = 0, ""
    for start, end, language, caption in spans:
        waiting = caption or waiting
        while start < end:
            while index < len(gaps) and gaps[index][1] <= start:
                index += 1
            gap_start, gap_end = gaps[index] if index < len(gaps) else (end, end)
            if start < gap_start:
                yield start, min(end, gap_start), language, waiting
                waiting = ""
            start = gap_end


def _all_captioned_spans(work: Work) -> Iterator[tuple[int, int, str, str]]:
    source, result = work.source, work.corrected
    if not (source.boundaries and {"speaker", "row", "file"} & {*source.fields}):
        return ((start, end, language, "") for start, end, language in stretches(result))
    openings = np.intersect1d(source.parts.starts, source.boundaries.offsets)
    starts = union(result.rows["start"], openings)
    holders = result.rows["start"].searchsorted(starts, "right") - 1
    languages = np.array(result.tags, object)[result.rows["language"][holders]].tolist()
    captions = (
        printable(in_words(source.place(start))) if opens else ""
        for start, opens in zip(starts.tolist(), np.isin(starts, openings).tolist(), strict=True)
    )
    return zip(starts.tolist(), [*starts[1:].tolist(), result.length], languages, captions, strict=False)


def switch_batches(result: Result) -> Iterator[SwitchBatch]:
    tags, switches = np.array(result.tags, object), result.switch_rows
    for first in range(0, len(switches), _BATCH):
        rows = switches[first : first + _BATCH]
        languages = tags[rows["before"]], tags[rows["language"]]
        yield SwitchBatch(rows["start"], rows["line"], rows["column"], *languages, rows["switch_confidence"])


def kind_batches(kinds: Indices) -> Iterator[NDArray[np.object_]]:
    """The names of the kinds, to go with `switch_batches`."""
    names = np.array(KINDS, object)
    return (names[kinds[first : first + _BATCH]] for first in range(0, len(kinds), _BATCH))


def word_batches(wording: Wording, result: Result) -> Iterator[WordBatch]:
    """A file's own tokens all count, with `zxx` for those that are not words."""
    text, sentence_starts = wording.text, wording.sentence_starts
    tags = np.array([*result.tags, NO_LANGUAGE], object)
    last, count = -1, 0
    for block in wording.tokens(result):
        listed = np.flatnonzero(block.is_word | bool(wording.own_tokens))
        holders = spans_holding(result, block)
        for first in range(0, len(listed), _BATCH):
            kept = listed[first : first + _BATCH]
            starts, ends, is_word = block.starts[kept], block.ends[kept], block.is_word[kept]
            sentences = sentence_starts.searchsorted(starts, "right")
            numbers = count + (np.diff(sentences, prepend=last) > 0).cumsum()
            last, count = sentences[-1], numbers[-1]
            yield WordBatch(
                starts,
                ends,
                numbers,
                [text[start:end] for start, end in rows_of((starts, ends))],
                tags[np.where(is_word, result.rows["language"][holders[kept]], -1)],
                np.where(is_word, result.rows["confidence"][holders[kept]], 1.0),
            )
