"""CSV: a row for each switch, span or word, in UTF-8 with the BOM that Excel needs."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

import numpy as np

from langseam.formats.catalogue import FILE
from langseam.formats.filling import Column, filled, literal, three_places
from langseam.formats.listing import kind_batches, rows_of, span_batches, switch_batches, word_batches
from langseam.formats.parts import Offsets
from langseam.formats.snippets import printable, safe_cell, words_after, words_before
from langseam.formats.source import Source, Work
from langseam.mixing import KINDS, Indices
from langseam.result import Result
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
_RECENT_WORDS = 1 << 14


def switches(work: Work) -> Iterator[bytes]:
    yield switch_header(fields := _fields(work))
    for each in work.files():
        yield from switch_rows(each.source, each.corrected, each.kinds, fields)


def spans(work: Work) -> Iterator[bytes]:
    yield header(SPAN_COLUMNS, fields := _fields(work))
    for each in work.files():
        yield from span_rows(each.source, each.corrected, fields)


def words(work: Work) -> Iterator[bytes]:
    yield header(WORD_COLUMNS, fields := _fields(work))
    for each in work.files():
        yield from word_rows(each, fields)


def summary(work: Work, by: str | None = None) -> Iterator[bytes]:
    yield summary_header(by)
    yield from summary_rows(work, by)


def _fields(work: Work) -> list[str]:
    """The column `source` names the file."""
    return [name for name in work.source.fields if name != FILE]


def header(columns: str, further: Sequence[str] = ()) -> bytes:
    names = (name if name.isidentifier() else text_cell(name) for name in further)
    return (",".join([columns, *names]) + "\r\n").encode("utf-8-sig")


def switch_header(fields: Sequence[str] = ()) -> bytes:
    return header(SWITCH_COLUMNS, [*fields, "kind"])


def summary_header(by: str | None) -> bytes:
    # A user's column may have the name of one of ours.
    return header(SUMMARY_COLUMNS, [f"by_{by}" if by in SUMMARY_COLUMNS.split(",") else by] if by else [])


def switch_rows(
    source: Source, result: Result, kinds: Indices, fields: Sequence[str] = (), base: int = 0
) -> Iterator[bytes]:
    """`fields` names the further columns. `source.text` is the whole text from offset `base` on."""
    for batch, names in zip(switch_batches(result), kind_batches(kinds), strict=True):
        offsets = (batch.offset - base).tolist()
        sides = ([cell(side(source.text, each)) for each in offsets] for side in (words_before, words_after))
        places = _places(source, fields, batch.offset)
        yield _rows(source, *batch[:5], three_places(batch.confidence), *sides, *places, names)


def span_rows(source: Source, result: Result, fields: Sequence[str] = (), base: int = 0) -> Iterator[bytes]:
    for starts, ends, languages, confidences in span_batches(result):
        cuts = np.minimum(ends, starts + MAX_CELL + 1)
        texts = [_long_cell(source.text[start:end]) for start, end in rows_of((starts - base, cuts - base))]
        places = _places(source, fields, starts)
        yield _rows(source, starts, ends, languages, three_places(confidences), texts, *places)


def word_rows(work: Work, fields: Sequence[str]) -> Iterator[bytes]:
    source, word_cell = work.source, lru_cache(_RECENT_WORDS)(_long_cell)
    for batch in word_batches(source.wording, work.corrected):
        cells, places = [*map(word_cell, batch.word)], _places(source, fields, batch.start)
        yield _rows(source, *batch[:3], cells, batch.language, three_places(batch.confidence), *places)


def summary_rows(work: Work, by: str | None = None) -> Iterator[bytes]:
    """A row for each language of each group. The columns from `switches` on are those of the whole group."""
    name = text_cell(work.source.name)
    for group, summary in work.summaries(by).items():
        whole = (summary.switches, *(measure.value for measure in summary.measures), *summary.kinds.values())
        ending = f",{_value_cell(group)}\r\n" if by else "\r\n"
        for share in summary.shares:
            cells = [
                f"{each:.4f}" if isinstance(each, float) else "" if each is None else str(each)
                for each in (*share, *whole)
            ]
            yield f"{name},{','.join(cells)}{ending}".encode()


def _rows(source: Source, *columns: Column) -> bytes:
    return filled(literal(text_cell(source.name)) + ",%s" * len(columns) + "\r\n", *columns).encode()


def _places(source: Source, fields: Sequence[str], offsets: Offsets) -> list[list[str]]:
    """The further columns. Another file of the same output may have fields that this one lacks."""
    places, blank, written = source.places(offsets), [""] * len(offsets), cache(_value_cell)
    return [[*map(written, places[name])] if name in places else blank for name in fields]


def _value_cell(value: object) -> str:
    text = str(value)
    return text_cell(text) if text.strip("0123456789:.") else text


def _long_cell(text: str) -> str:
    return text_cell(" ".join(text[:MAX_CELL].split()) + "…" * (len(text) > MAX_CELL))


def text_cell(text: str) -> str:
    return cell(printable(text))


def cell(text: str) -> str:
    """For printable text. Without quotes, a spreadsheet set to split at semicolons would part it at one."""
    return '"' + safe_cell(text).replace('"', '""') + '"'
