"""Spans, switches and words as plain tuples, made in bulk: exports hold millions of them."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from langseam.boundaries import union
from langseam.formats.parts import in_words
from langseam.formats.snippets import printable
from langseam.formats.source import Work
from langseam.mixing import Wording, spans_holding
from langseam.result import NO_LANGUAGE, Result

_BATCH = 4096

SpanRow = tuple[int, int, str, float]
SwitchRow = tuple[int, int, int, str, str, float]
WordRow = tuple[int, int, int, str, str, float]
WORD_FIELDS = ("start", "end", "sentence", "word", "language", "confidence")


def span_batches(result: Result) -> Iterator[Iterator[SpanRow]]:
    """The fields of `Span`, a batch at a time."""
    tags, ends = np.array(result.tags, object), np.append(result.rows["start"][1:], result.length)
    for first in range(0, len(result.rows), _BATCH):
        rows = result.rows[first : first + _BATCH]
        columns = rows["start"], ends[first : first + _BATCH], tags[rows["language"]], rows["confidence"]
        yield zip(*(column.tolist() for column in columns), strict=True)


def spans(result: Result) -> Iterator[SpanRow]:
    return chain.from_iterable(span_batches(result))


def captioned_spans(work: Work) -> Iterator[tuple[int, int, str, str]]:
    """The spans, cut at each turn or row: start, end, language, and the speaker, time or row that starts
    there.
    """
    source, result = work.source, work.corrected
    if not (source.boundaries and {"speaker", "row", "file"} & {*source.fields}):
        return ((start, end, language, "") for start, end, language, _ in spans(result))
    openings = np.intersect1d(source.parts.starts, source.boundaries.offsets)
    starts = union(result.rows["start"], openings)
    holders = result.rows["start"].searchsorted(starts, "right") - 1
    languages = np.array(result.tags, object)[result.rows["language"][holders]].tolist()
    captions = (
        printable(in_words(source.place(start))) if opens else ""
        for start, opens in zip(starts.tolist(), np.isin(starts, openings).tolist(), strict=True)
    )
    return zip(starts.tolist(), [*starts[1:].tolist(), result.length], languages, captions, strict=False)


def switch_batches(result: Result) -> Iterator[Iterator[SwitchRow]]:
    """The fields of `Switch`, a batch at a time."""
    tags, switches = np.array(result.tags, object), result.switch_rows
    for first in range(0, len(switches), _BATCH):
        rows = switches[first : first + _BATCH]
        places = rows["start"], rows["line"], rows["column"]
        columns = *places, tags[rows["before"]], tags[rows["language"]], rows["switch_confidence"]
        yield zip(*(column.tolist() for column in columns), strict=True)


def word_batches(wording: Wording, result: Result) -> Iterator[list[WordRow]]:
    """WORD_FIELDS for each word. A file's own tokens all count, with `zxx` for those that are not words."""
    text, tags, sentence_starts = wording.text, np.array(result.tags, object), wording.sentence_starts
    last, count = -1, 0
    for block in wording.tokens(result):
        kept = np.flatnonzero(block.is_word | bool(wording.own_tokens))
        rows = result.rows[["language", "confidence"]][spans_holding(result, block)[kept]]
        sentences = sentence_starts.searchsorted(block.starts[kept], "right")
        numbers = count + (np.diff(sentences, prepend=last) > 0).cumsum()
        starts, ends = block.starts[kept].tolist(), block.ends[kept].tolist()
        forms = [text[start:end] for start, end in zip(starts, ends, strict=True)]
        languages = np.where(block.is_word[kept], tags[rows["language"]], NO_LANGUAGE).tolist()
        confidences = np.where(block.is_word[kept], rows["confidence"], 1.0).tolist()
        if forms:
            last, count = sentences[-1], numbers[-1]
            yield [*zip(starts, ends, numbers.tolist(), forms, languages, confidences, strict=True)]
