"""CSV: a row for each switch or each span, in UTF-8 with the BOM that Excel needs."""

from collections.abc import Iterator, Sequence

from langseam.formats.records import span_batches, switch_batches
from langseam.formats.snippets import printable, safe_cell, words_after, words_before
from langseam.formats.source import Source, Work
from langseam.result import Result
from langseam.summary import Share, summarise

SWITCH_COLUMNS = "source,offset,line,column,before,after,confidence,text_before,text_after"
SPAN_COLUMNS = "source,start,end,language,confidence,text"
SUMMARY_COLUMNS = f"source,{','.join(Share._fields)},switches,m_index,i_index,burstiness"
# Excel holds 32,767 UTF-16 units in a cell and breaks the row at a longer one.
MAX_CELL = 16_000


def switches(work: Work) -> Iterator[bytes]:
    anchors = _anchor_columns(work.source)
    yield header(SWITCH_COLUMNS, anchors)
    yield from switch_rows(work.source, work.corrected, anchors)


def spans(work: Work) -> Iterator[bytes]:
    anchors = _anchor_columns(work.source)
    yield header(SPAN_COLUMNS, anchors)
    yield from span_rows(work.source, work.corrected, anchors)


def header(columns: str, anchors: Sequence[str] = ()) -> bytes:
    return (",".join([columns, *anchors]) + "\r\n").encode("utf-8-sig")


def switch_rows(source: Source, result: Result, anchors: Sequence[str], base: int = 0) -> Iterator[bytes]:
    """`anchors` names the further columns. `source.text` is the whole text from offset `base` on."""
    name, text = _cell(printable(source.name)), source.text
    for batch in switch_batches(result):
        yield "".join(
            [
                f"{name},{offset},{line},{column},{before},{after},{confidence:.3f},"
                f"{_cell(words_before(text, offset - base))},{_cell(words_after(text, offset - base))}"
                f"{_places(source, anchors, offset) if anchors else ''}\r\n"
                for offset, line, column, before, after, confidence in batch
            ]
        ).encode()


def span_rows(source: Source, result: Result, anchors: Sequence[str], base: int = 0) -> Iterator[bytes]:
    name, text = _cell(printable(source.name)), source.text
    for batch in span_batches(result):
        yield "".join(
            [
                f"{name},{start},{end},{language},{confidence:.3f},"
                f"{_cell(_stretch(text, start - base, end - base))}"
                f"{_places(source, anchors, start) if anchors else ''}\r\n"
                for start, end, language, confidence in batch
            ]
        ).encode()


def summary_rows(work: Work) -> Iterator[bytes]:
    """A row for each language. The last four columns are those of the whole text."""
    summary = summarise(work.corrected, work.source.text)
    for share in summary.shares:
        values = (*share, summary.switches, *(measure.value for measure in summary.measures))
        cells = [
            f"{each:.4f}" if isinstance(each, float) else "" if each is None else str(each) for each in values
        ]
        yield f"{_cell(printable(work.source.name))},{','.join(cells)}\r\n".encode()


def _anchor_columns(source: Source) -> list[str]:
    return [source.anchors.kind] if source.anchors else []


def _places(source: Source, columns: Sequence[str], offset: int) -> str:
    anchors = source.anchors
    return "".join(f",{anchors.at(offset)}" if anchors and anchors.kind == each else "," for each in columns)


def _stretch(text: str, start: int, end: int) -> str:
    shown = printable(" ".join(text[start : min(end, start + MAX_CELL)].split()))
    return shown + "…" if end - start > MAX_CELL else shown


def _cell(text: str) -> str:
    # Always quoted: a spreadsheet set to split at semicolons would otherwise start a new cell at one.
    return '"' + safe_cell(text).replace('"', '""') + '"'
