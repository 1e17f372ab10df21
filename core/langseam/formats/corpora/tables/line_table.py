"""Tables that are lines of text, and so can be marked as they are read, in constant memory."""

import codecs
import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from io import BytesIO, TextIOWrapper
from itertools import chain, islice, tee
from typing import BinaryIO

from langseam.formats import plain
from langseam.formats.corpora.part_results import corrections_of_parts, results_of_parts
from langseam.formats.corpora.tables.added_columns import AddedCells
from langseam.formats.corpora.tables.cells import Cells
from langseam.formats.corpora.tables.columns import Columns, NamedColumns
from langseam.formats.corpora.tables.rows import RowMarks, add_rows, text_of
from langseam.formats.errors import Unreadable
from langseam.formats.omissions import Omission
from langseam.formats.parts import TextBuilder
from langseam.formats.receipt import Changes
from langseam.formats.shared.patching import BOM, exact_codec
from langseam.formats.source import Source, Work
from langseam.ranges import Ranges
from langseam.result import Result

MAX_ROW = 16_000_000  # characters

# A row's number, its cells, and its own characters in the file. A row that is not data has no cells.
TableRow = tuple[int, Cells, str]
Tracking = Callable[[Iterable[str]], Iterator[Result]]


class LineTable(ABC):
    """The base of CSV, TSV and JSON tables: it decodes a file, and reads or marks its rows one by one.

    A subclass parses the lines (`_open`) and writes a marked row (`_marked_row`). `rows` can be iterated only
    once.
    """

    columns: Columns
    rows: Iterator[TableRow]
    are_turns = False  # whether the rows are the turns of one conversation, and not separate records
    longest_line = MAX_ROW

    def __init__(
        self, file: BinaryIO, encoding: str | None, with_metadata: bool = False, /, **requested: str
    ) -> None:
        """Opens `file` in `encoding`, or else the detected one. `requested` has `NamedColumns`' fields.

        Unless `with_metadata` is set, the rows may lack the cells that marking does not need.
        """
        self._with_metadata = with_metadata
        try:
            self.encoding = codecs.lookup(encoding or plain.detect(plain.encoding_sample(file, MAX_ROW))).name
        except LookupError as error:
            raise Unreadable(f"unknown encoding {encoding!r}") from error
        file.seek(0)
        self._codec = exact_codec(self.encoding, file.read(4))
        file.seek(0)
        lines = _lines(file, self._codec, self.longest_line)
        first = next(lines, "")
        self._bom = BOM if first.startswith(BOM) else ""
        self._open(chain([first.removeprefix(BOM)], lines), NamedColumns(**requested))

    @abstractmethod
    def _open(self, lines: Iterator[str], requested: NamedColumns) -> None:
        """Sets `columns` and `rows`."""

    @abstractmethod
    def _marked_row(self, row: TableRow, found: AddedCells | None, overwrite: bool) -> str:
        """Returns the row as the marked copy has it. `found` is None if it has no text to track.

        Cells that an earlier marking filled stay, unless `overwrite` is set.
        """

    @property
    @abstractmethod
    def left_out(self) -> tuple[Omission, ...]:
        """The words that are not read. It is complete once `rows` is exhausted."""

    @classmethod
    def read(cls, content: bytes, encoding: str | None, **requested: str) -> Source:
        """Reads the table in `content`. `encoding` and `requested` are as for the constructor."""
        table, builder = cls(BytesIO(content), encoding, True, **requested), TextBuilder()
        rows = ((number, cells) for number, cells, _ in table.rows)
        add_rows(builder, rows, table.columns, table.are_turns)
        choices = {"column": requested["column"]} if "column" in requested else {}
        source = Source.from_builder(builder, encoding=table.encoding, choices=choices)
        return dataclasses.replace(source, left_out=table.left_out)

    @classmethod
    def mark(cls, work: Work, replace: bool) -> Iterator[bytes | Changes]:
        """Returns the marked table of `work`, in pieces. With `replace`, earlier marks are overwritten."""
        source = work.source
        table = cls(BytesIO(source.original or b""), source.encoding, **source.choices)
        return table.mark_rows(lambda _: results_of_parts(work), replace, corrections_of_parts(work))

    def mark_rows(
        self, track: Tracking, replace: bool, corrections: Mapping[int, Ranges]
    ) -> Iterator[bytes | Changes]:
        """Yields the bytes of the marked copy, and then the count of its changes.

        Args:
            track: Takes the rows' texts, and yields a result for each. It may read some way ahead.
            replace: Whether to overwrite the cells of an earlier marking.
            corrections: The user's corrections, by the row's index among those that have a text.
        """
        rows, ahead = tee((row, text_of(row[1], self.columns)) for row in self.rows)
        marks = RowMarks(track(text for _, text in ahead if text), replace, corrections)
        del ahead  # or it would hold every row that `track` does not ask for
        lines = (self._marked_row(row, *marks.next(text, row[1], self.columns)) for row, text in rows)
        yield self._bom.encode(self._codec)
        while batch := [*islice(lines, 1000)]:
            yield "".join(batch).encode(self._codec)
        yield marks.changes


def _lines(file: BinaryIO, codec: str, longest: int) -> Iterator[str]:
    wrapper, count = TextIOWrapper(file, codec, newline=""), 0
    try:
        while line := wrapper.readline(longest):
            count += 1
            if len(line) == longest:
                raise Unreadable(f"line {count:,} is longer than the limit of {MAX_ROW:,} characters")
            yield line
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            count += error.object[: error.start].decode(codec, "replace").count("\n")
        raise plain.invalid_line(count + 1, codec) from error
