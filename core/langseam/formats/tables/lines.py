"""Tables that are lines of text, and so can be marked as they are read, in constant memory."""

import codecs
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from io import BytesIO, TextIOWrapper
from itertools import chain, islice, tee
from typing import BinaryIO

from langseam.formats import plain
from langseam.formats.editing import BOM, exact_codec
from langseam.formats.errors import Unreadable
from langseam.formats.parts import TextBuilder
from langseam.formats.source import Source, Work
from langseam.formats.tables.columns import Cells, Columns, Wanted
from langseam.formats.tables.rows import Verdict, add_rows, results_of_parts, text_of, verdict
from langseam.result import Result

MAX_ROW = 16_000_000  # characters

# A row's number, its cells and its own text in the file. One that is not data has no cells.
Record = tuple[int, Cells, str]
Tracking = Callable[[Iterable[str]], Iterator[Result]]

_BLOCK = 1 << 18
_EVIDENCE = 1 << 22  # bytes


class LineTable(ABC):
    """The walk that reading and marking share. `records` can be run through once."""

    columns: Columns
    records: Iterator[Record]

    def __init__(self, file: BinaryIO, encoding: str | None, **wanted: str) -> None:
        try:
            self.encoding = codecs.lookup(encoding or plain.detect(_evidence(file))).name
        except LookupError as error:
            raise Unreadable(f"unknown encoding {encoding!r}") from error
        file.seek(0)
        self._codec = exact_codec(self.encoding, file.read(4))
        file.seek(0)
        lines = _lines(file, self._codec)
        first = next(lines, "")
        self._bom = BOM if first.startswith(BOM) else ""
        self._open(chain([first.removeprefix(BOM)], lines), Wanted(**wanted))

    @abstractmethod
    def _open(self, lines: Iterator[str], wanted: Wanted) -> None:
        """Set `columns` and `records`."""

    @abstractmethod
    def _rewritten(self, record: Record, found: Verdict | None, replace: bool) -> str:
        """The record's text in the copy. `found` is None if it has no text to track."""

    @classmethod
    def read(cls, content: bytes, encoding: str | None, **wanted: str) -> Source:
        table, builder = cls(BytesIO(content), encoding, **wanted), TextBuilder()
        add_rows(builder, ((number, cells) for number, cells, _ in table.records), table.columns)
        choices = {"column": wanted["column"]} if "column" in wanted else {}
        return Source.built(builder, encoding=table.encoding, choices=choices, notes=table.columns.notes)

    @classmethod
    def mark(cls, work: Work, replace: bool) -> Iterator[bytes]:
        source = work.source
        table = cls(BytesIO(source.original or b""), source.encoding, **source.choices)
        return table.marked(lambda _: results_of_parts(work), replace)

    def marked(self, track: Tracking, replace: bool) -> Iterator[bytes]:
        """`track` gives a result for each text, and may read some way ahead."""
        records, ahead = tee((record, text_of(record[1], self.columns)) for record in self.records)
        results = track(text for _, text in ahead if text)
        del ahead  # or it would hold every record that `track` does not ask for
        lines = (
            self._rewritten(record, verdict(next(results)) if text else None, replace)
            for record, text in records
        )
        yield self._bom.encode(self._codec)
        while batch := [*islice(lines, 1000)]:
            yield "".join(batch).encode(self._codec)


def _evidence(file: BinaryIO) -> bytes:
    """The file's start, and its first few megabytes that are not ASCII, in whole lines."""
    kept = b""
    while len(kept) < _EVIDENCE and (block := file.read(_BLOCK)):
        block += file.readline(_EVIDENCE)
        if not kept or not block.isascii():
            kept += block
    return kept


def _lines(file: BinaryIO, codec: str) -> Iterator[str]:
    wrapper, count = TextIOWrapper(file, codec, newline=""), 0
    try:
        while line := wrapper.readline(MAX_ROW):
            count += 1
            if len(line) == MAX_ROW:
                raise Unreadable(f"line {count:,} is longer than the limit of {MAX_ROW:,} characters")
            yield line
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            count += error.object[: error.start].decode(codec, "replace").count("\n")
        raise Unreadable(
            f"line {count + 1:,} is not valid {codec}: repair it, or choose another encoding"
        ) from error
