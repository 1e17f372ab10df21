"""Exports CSV tables of switches, spans, words or the summary, in UTF-8 with the BOM that Excel needs."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from langseam.boundaries import Offsets
from langseam.formats.exports.batches import (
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
from langseam.segmentation import KINDS, Indices
from langseam.summary import Share

SWITCH_COLUMNS = "source,offset,line,column,before,after,confidence,text_before,text_after"
SPAN_COLUMNS = "source,start,end,language,confidence,text"
WORD_COLUMNS = "source,start,end,sentence,word,language,confidence"
SUMMARY_COLUMNS = ",".join(
    [
        "source",
        *Share._fields,
        "switches,m_index,i_index,burstiness,cmi,entropy",
        *(kind.replace("-", "_") for kind in KINDS),
    ]
)
# Excel holds 32,767 UTF-16 units in a cell and breaks the row at a longer one.
MAX_CELL = 16_000


def switches(work: Work) -> Iterator[bytes]:
    """Yields a table of the switches of `work`."""
    yield switch_header(fields := _fields(work))
    for each in work.per_file():
        yield from switch_rows(each.source, each.corrected, each.kinds, fields)


def spans(work: Work) -> Iterator[bytes]:
    """Yields a table of the spans of `work`."""
    yield header(SPAN_COLUMNS, fields := _fields(work))
    for each in work.per_file():
        yield from span_rows(each.source, each.corrected, fields)


def words(work: Work) -> Iterator[bytes]:
    """Yields a table of the words of `work`."""
    yield word_header(fields := _fields(work))
    for each in work.per_file():
        yield from word_rows(each, fields)


def summary(work: Work, by: str | None = None) -> Iterator[bytes]:
    """Yields a table of the summary of `work`, grouped by the field `by` if it is given."""
    yield summary_header(by)
    yield from summary_rows(work, by)


def _fields(work: Work) -> list[str]:
    """Returns the fields that get columns of their own. The file does not, as `source` already names it."""
    return [name for name in work.source.fields if name != FILE]


def header(columns: str, further: Sequence[str] = ()) -> bytes:
    """Returns the BOM and a header row: the comma-separated `columns`, and then the names in `further`."""
    names = (name if name.isidentifier() else cell(name) for name in further)
    return (",".join([columns, *names]) + "\r\n").encode("utf-8-sig")


def switch_header(fields: Sequence[str] = ()) -> bytes:
    """Returns the header for `switch_rows`, with a column for each of `fields`."""
    return header(SWITCH_COLUMNS, [*fields, "kind"])


def word_header(fields: Sequence[str]) -> bytes:
    """Returns the header for `word_rows`, with a column for each of `fields`."""
    return header(WORD_COLUMNS, [*fields, "word_kind", "origin", "set_by"])


def summary_header(by: str | None) -> bytes:
    """Returns the header for `summary_rows`, with a column for the field `by` if it is given."""
    # A user's column may have the name of one of ours.
    return header(SUMMARY_COLUMNS, [f"by_{by}" if by in SUMMARY_COLUMNS.split(",") else by] if by else [])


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
        values = _field_columns(source, fields, batch.offset)
        yield _rows(source, *batch[:5], three_decimals(batch.confidence), *sides, *values, names)


def span_rows(source: Source, result: Result, fields: Sequence[str] = (), base: int = 0) -> Iterator[bytes]:
    """Yields a CSV row for each span of `result`. `source`, `fields` and `base` are as for `switch_rows`."""
    text = quotable_text(source)
    for starts, ends, languages, confidences in span_batches(result):
        cuts = np.minimum(ends, starts + MAX_CELL + 1)
        texts = [_fit_to_cell(text[start:end]) for start, end in rows_of((starts - base, cuts - base))]
        values = _field_columns(source, fields, starts)
        yield _rows(source, starts, ends, languages, three_decimals(confidences), _cells(texts), *values)


def word_rows(work: Work, fields: Sequence[str]) -> Iterator[bytes]:
    """Yields a CSV row for each word of `work`, with a further column for each of `fields`."""
    source = work.source
    for batch in word_batches(work):
        cells = _cells([word if len(word) <= MAX_CELL else _fit_to_cell(word) for word in batch.word])
        values = _field_columns(source, fields, batch.start)
        yield _rows(
            source, *batch[:3], cells, batch.language, three_decimals(batch.confidence), *values, *batch[6:]
        )


def summary_rows(work: Work, by: str | None = None) -> Iterator[bytes]:
    """Yields a CSV row for each language of `work`, in each group of the field `by` if it is given.

    The columns from `switches` on describe the whole group.
    """
    name = cell(work.source.name)
    for group, summary in work.summaries(by).items():
        whole = (summary.switches, *(measure.value for measure in summary.measures), *summary.kinds.values())
        ending = f",{_value_cell(group)}\r\n" if by else "\r\n"
        for share in summary.shares:
            cells = [
                f"{each:.4f}" if isinstance(each, float) else "" if each is None else str(each)
                for each in (*share, *whole)
            ]
            yield f"{name},{','.join(cells)}{ending}".encode()


def _rows(source: Source, *columns: ColumnValues) -> bytes:
    return fill_template(literal(cell(source.name)) + ",%s" * len(columns) + "\r\n", *columns).encode()


def _field_columns(source: Source, fields: Sequence[str], offsets: Offsets) -> list[list[str]]:
    """Returns a column for each of `fields`, which is blank if `source` lacks that field."""
    values, blank, format_value = source.places(offsets), [""] * len(offsets), cache(_value_cell)
    return [[*map(format_value, values[name])] if name in values else blank for name in fields]


def _value_cell(value: object) -> str:
    """Returns a field's value as a cell. Numbers and times need no quotes."""
    text = str(value)
    return cell(text) if text.strip("0123456789:.") else text


def _fit_to_cell(text: str) -> str:
    return " ".join(text[:MAX_CELL].split()) + ("…" if len(text) > MAX_CELL else "")


def cell(text: str) -> str:
    """Returns `text` as a quoted CSV cell that is printable, and that no spreadsheet takes for a formula."""
    return _cells([text])[0]


def _cells(texts: list[str]) -> list[str]:
    if not "".join(texts).isprintable():
        texts = [*map(printable, texts)]
    return _quote(texts)


def _quote(texts: list[str]) -> list[str]:
    """Quotes printable `texts`. All are quoted, as a spreadsheet may be set to split cells at semicolons."""
    lines = "\n".join(safe_cells(texts)).replace('"', '""').replace("\n", '"\n"')
    return f'"{lines}"'.split("\n")
