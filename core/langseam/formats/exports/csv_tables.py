"""Exports CSV tables of switches, spans or words, in UTF-8 with the BOM that Excel needs."""

from collections.abc import Container, Iterator, Sequence
from functools import cache

import numpy as np

from langseam.boundaries import Offsets
from langseam.formats.exports.batches import (
    context_batches,
    kind_batches,
    quotable_text,
    rows_of,
    span_batches,
    switch_batches,
    word_batches,
)
from langseam.formats.exports.row_templates import ColumnValues, fill_template, literal, three_decimals
from langseam.formats.registry import FILE
from langseam.formats.shared.safe_text import printable, safe_cells, words_after, words_before
from langseam.formats.source import Source, Work
from langseam.result import Result
from langseam.segmentation import Indices
from langseam.span_context import SpanContexts, SpanCounts, count_spans

SWITCH_COLUMNS = "source,offset,line,column,before,after,confidence,text_before,text_after"
SPAN_COLUMNS = "source,start,end,language,confidence,text"
WORD_COLUMNS = "source,start,end,sentence,word,language,confidence"
# Excel holds 32,767 UTF-16 units in a cell and breaks the row at a longer one.
MAX_CELL = 16_000


def switches(work: Work) -> Iterator[bytes]:
    """Yields a table of the switches of `work`."""
    yield switch_header(fields := own_fields(work))
    for each in work.per_file():
        yield from switch_rows(each.source, each.corrected, each.kinds, fields)


def spans(work: Work) -> Iterator[bytes]:
    """Yields a table of the spans of `work`."""
    yield span_header(fields := own_fields(work))
    for each in work.per_file():
        yield from span_rows(each, fields)


def words(work: Work) -> Iterator[bytes]:
    """Yields a table of the words of `work`."""
    yield word_header(fields := own_fields(work))
    for each in work.per_file():
        yield from word_rows(each, fields)


def own_fields(work: Work) -> list[str]:
    """Returns the fields of `work` that get columns. The file does not, as `source` already names it."""
    return [name for name in work.source.fields if name != FILE]


def header(
    columns: str, fields: Sequence[str] = (), *, by: Sequence[str] = (), last: Sequence[str] = ()
) -> bytes:
    """Returns the BOM and a header row.

    Args:
        columns: The first columns, with commas between.
        fields: The names that follow them, such as "speaker".
        by: The fields that the user groups by, which come next.
        last: The remaining columns.
    """
    further = [*fields, *group_columns(by, [*columns.split(","), *fields, *last]), *last]
    names = (name if name.isidentifier() else cell(name) for name in further)
    return (",".join([columns, *names]) + "\r\n").encode("utf-8-sig")


def group_columns(by: Sequence[str], taken: Container[str]) -> list[str]:
    """Returns a column's name for each of the fields `by`, which differs from the names that are `taken`."""
    return [f"by_{name}" if name in taken else name for name in by]


def span_header(fields: Sequence[str] = ()) -> bytes:
    """Returns the header for `span_rows`, with a column for each of `fields`."""
    return header(SPAN_COLUMNS, fields, last=SpanContexts._fields)


def switch_header(fields: Sequence[str] = ()) -> bytes:
    """Returns the header for `switch_rows`, with a column for each of `fields`."""
    return header(SWITCH_COLUMNS, [*fields, "kind"])


def word_header(fields: Sequence[str]) -> bytes:
    """Returns the header for `word_rows`, with a column for each of `fields`."""
    return header(WORD_COLUMNS, [*fields, "word_kind", "origin", "set_by"])


def switch_rows(
    source: Source, result: Result, kinds: Indices, fields: Sequence[str] = (), base: int = 0
) -> Iterator[bytes]:
    """Yields a CSV row for each switch, in batches.

    Args:
        source: Gives the name, the fields' values and the words quoted round each switch.
        result: The switches.
        kinds: An index into `KINDS` for each switch.
        fields: The names of further columns, such as "speaker".
        base: The offset at which `source.text` starts, if it is only the later part of a stream.
    """
    text = quotable_text(source)
    for batch, names in zip(switch_batches(result), kind_batches(kinds), strict=True):
        offsets = (batch.offset - base).tolist()
        sides = (_quote([side(text, each) for each in offsets]) for side in (words_before, words_after))
        values = field_columns(source, fields, batch.offset)
        yield rows(source, *batch[:5], three_decimals(batch.confidence), *sides, *values, names)


def span_rows(work: Work, fields: Sequence[str]) -> Iterator[bytes]:
    """Returns a CSV row for each span of `work`, with a further column for each of `fields`."""
    counts = count_spans(work.source.segmented, work.corrected)
    return counted_span_rows(work.source, work.corrected, counts, fields)


def counted_span_rows(
    source: Source, result: Result, counts: SpanCounts, fields: Sequence[str] = (), base: int = 0
) -> Iterator[bytes]:
    """Yields a CSV row for each span of `result`, given the `counts` of their words.

    `source`, `fields` and `base` are as for `switch_rows`.
    """
    text = quotable_text(source)
    batches = zip(span_batches(result), context_batches(result, counts), strict=True)
    for (starts, ends, languages, confidences), contexts in batches:
        cuts = np.minimum(ends, starts + MAX_CELL + 1)
        texts = [fit_to_cell(text[start:end]) for start, end in rows_of((starts - base, cuts - base))]
        values = field_columns(source, fields, starts)
        yield rows(
            source, starts, ends, languages, three_decimals(confidences), cells(texts), *values, *contexts
        )


def word_rows(work: Work, fields: Sequence[str]) -> Iterator[bytes]:
    """Yields a CSV row for each word of `work`, with a further column for each of `fields`."""
    source = work.source
    for batch in word_batches(work):
        forms = cells([word if len(word) <= MAX_CELL else fit_to_cell(word) for word in batch.word])
        values = field_columns(source, fields, batch.start)
        yield rows(
            source, *batch[:3], forms, batch.language, three_decimals(batch.confidence), *values, *batch[6:]
        )


def rows(source: Source, *columns: ColumnValues) -> bytes:
    """Returns CSV rows with the name of `source`, and then the `columns`, whose cells are ready to write."""
    return fill_template(literal(cell(source.name)) + ",%s" * len(columns) + "\r\n", *columns).encode()


def field_columns(source: Source, fields: Sequence[str], offsets: Offsets) -> list[list[str]]:
    """Returns the cells at `offsets` for each of `fields`. They are blank if `source` lacks that field."""
    values, blank, format_value = source.places(offsets), [""] * len(offsets), cache(value_cell)
    return [[*map(format_value, values[name])] if name in values else blank for name in fields]


def value_cell(value: object) -> str:
    """Returns a field's `value` as a cell. Numbers and times need no quotes."""
    text = str(value)
    return cell(text) if text.strip("0123456789:.") else text


def fit_to_cell(text: str) -> str:
    """Returns `text` on one line, cut to what a spreadsheet's cell holds."""
    return " ".join(text[:MAX_CELL].split()) + ("…" if len(text) > MAX_CELL else "")


def cell(text: str) -> str:
    """Returns `text` as a quoted CSV cell that is printable, and that no spreadsheet takes for a formula."""
    return cells([text])[0]


def cells(texts: list[str]) -> list[str]:
    """Returns what `cell` gives for each of `texts`."""
    if not "".join(texts).isprintable():
        texts = [*map(printable, texts)]
    return _quote(texts)


def _quote(texts: list[str]) -> list[str]:
    """Quotes printable `texts`. All are quoted, as a spreadsheet may be set to split cells at semicolons."""
    lines = "\n".join(safe_cells(texts)).replace('"', '""').replace("\n", '"\n"')
    return f'"{lines}"'.split("\n")
