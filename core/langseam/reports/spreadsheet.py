"""CSV: a row for each switch, span or word, in UTF-8 with the BOM that Excel needs."""

from collections.abc import Iterator, Sequence
from itertools import repeat

import numpy as np

from langseam.formats.catalogue import FILE
from langseam.formats.parts import Offsets
from langseam.formats.records import span_batches, switch_batches, word_batches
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
    names = (name if name.isidentifier() else cell(printable(name)) for name in further)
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
    name, text = cell(printable(source.name)), source.text
    places = _places(source, fields, result.switch_rows["start"])
    names = map(KINDS.__getitem__, kinds)
    for batch in switch_batches(result):
        yield "".join(
            [
                f"{name},{offset},{line},{column},{before},{after},{confidence:.3f},"
                f"{cell(words_before(text, offset - base))},{cell(words_after(text, offset - base))}"
                f"{next(places)},{next(names)}\r\n"
                for offset, line, column, before, after, confidence in batch
            ]
        ).encode()


def span_rows(source: Source, result: Result, fields: Sequence[str] = (), base: int = 0) -> Iterator[bytes]:
    name, text = cell(printable(source.name)), source.text
    places = _places(source, fields, result.rows["start"])
    for batch in span_batches(result):
        yield "".join(
            [
                f"{name},{start},{end},{language},{confidence:.3f},"
                f"{cell(_stretch(text, start - base, end - base))}{next(places)}\r\n"
                for start, end, language, confidence in batch
            ]
        ).encode()


def word_rows(work: Work, fields: Sequence[str]) -> Iterator[bytes]:
    source, name = work.source, cell(printable(work.source.name))
    for batch in word_batches(source.wording, work.corrected):
        places = _places(source, fields, np.array([word[0] for word in batch], np.int64))
        yield "".join(
            [
                f"{name},{start},{end},{sentence},{cell(_stretch(word, 0, len(word)))},"
                f"{language},{confidence:.3f}{next(places)}\r\n"
                for start, end, sentence, word, language, confidence in batch
            ]
        ).encode()


def summary_rows(work: Work, by: str | None = None) -> Iterator[bytes]:
    """A row for each language of each group. The columns from `switches` on are those of the whole group."""
    name = cell(printable(work.source.name))
    for group, summary in work.summaries(by).items():
        whole = (summary.switches, *(measure.value for measure in summary.measures), *summary.kinds.values())
        ending = f",{value_cell(group)}\r\n" if by else "\r\n"
        for share in summary.shares:
            cells = [
                f"{each:.4f}" if isinstance(each, float) else "" if each is None else str(each)
                for each in (*share, *whole)
            ]
            yield f"{name},{','.join(cells)}{ending}".encode()


def _places(source: Source, fields: Sequence[str], offsets: Offsets) -> Iterator[str]:
    """The further cells for each offset, with the commas before them."""
    if not source.fields:
        return repeat("," * len(fields))
    columns = [source.parts.values(field if field in source.fields else "", offsets) for field in fields]
    return ("".join([f",{value_cell(each)}" for each in values]) for values in zip(*columns, strict=True))


def value_cell(value: object) -> str:
    text = str(value)
    return cell(printable(text)) if text.strip("0123456789:.") else text


def _stretch(text: str, start: int, end: int) -> str:
    shown = printable(" ".join(text[start : min(end, start + MAX_CELL)].split()))
    return shown + "…" if end - start > MAX_CELL else shown


def cell(text: str) -> str:
    # Always quoted: a spreadsheet set to split at semicolons would otherwise start a new cell at one.
    return '"' + safe_cell(text).replace('"', '""') + '"'
