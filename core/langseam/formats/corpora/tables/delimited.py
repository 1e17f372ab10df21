"""Reads and marks CSV and TSV. A marked row keeps its own characters, and gains four cells."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from langseam.formats.corpora.tables.added_columns import ADDED, NO_TEXT, AddedCells, added_indices
from langseam.formats.corpora.tables.cells import Cells, filled_width
from langseam.formats.corpora.tables.columns import NamedColumns, choose_in_rows
from langseam.formats.corpora.tables.header import find_header, with_row_names
from langseam.formats.corpora.tables.left_out import UnreadColumns, left_out_above
from langseam.formats.corpora.tables.line_table import MAX_ROW, LineTable, TableRow
from langseam.formats.corpora.text_column import SAMPLE_ROWS
from langseam.formats.errors import Unreadable
from langseam.formats.omissions import Omission
from langseam.formats.plain import FENCE

_STATED = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)  # Excel's way to name the delimiter


class _Dialect(NamedTuple):
    """How a file separates its cells."""

    delimiter: str
    spaced: bool = False  # whether a space follows each delimiter


class CommaTable(LineTable):
    """A CSV file. Its delimiter is detected, and need not be a comma."""

    _delimiters = ",;\t|"  # the likeliest first

    def _open(self, lines: Iterator[str], requested: NamedColumns) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW))
        sample = [*islice(lines, SAMPLE_ROWS)]
        stated = _STATED.fullmatch(sample[0])
        self._dialect = _guess_dialect(
            sample[bool(stated) :], stated[1] if stated else self._delimiters, requested
        )
        rows = _rows(chain(sample[bool(stated) :], lines), self._dialect)
        first = [*islice(rows, SAMPLE_ROWS)]
        first_cells = with_row_names([cells for _, cells, _ in first], requested.column)
        self._header, self.columns = header, columns = choose_in_rows(first_cells, requested)
        self._left_out_above = left_out_above(first_cells, header, columns.text)
        self._unread = UnreadColumns(columns)
        self._added_indices, self._width = added_indices(columns.names), len(columns.names)
        self._appends = self._added_indices == [*range(self._width, self._width + len(ADDED))]
        # A TSV file with bare quotes in its cells can only be read by a program that knows no quoting.
        self._quotes = self._dialect.delimiter != "\t" or not any(map(_has_bare_quotes, first))
        above = [(number, (), raw) for number, _, raw in first[: header.end]]
        body = self._unread.counting(self._body(chain(first[header.end :], rows)))
        self.rows = chain([(-1, (), sample[0])] if stated else [], above, body)

    @property
    def left_out(self) -> tuple[Omission, ...]:
        return *self._left_out_above, *self._unread.omissions

    def _body(self, rows: Iterator[TableRow]) -> Iterator[TableRow]:
        for row in rows:
            if len(row[1]) > self._width and filled_width(row[1]) > self._width:
                raise Unreadable(
                    f"row {row[0]:,} has more cells than the header's {self._width}: put quotes round any "
                    f"cell that holds {self._dialect.delimiter!r}, or name the extra column"
                )
            yield (row[0], (), row[2]) if row[2].startswith("`") and FENCE.fullmatch(row[2]) else row

    def _marked_row(self, row: TableRow, found: AddedCells | None, overwrite: bool) -> str:
        number, cells, raw = row
        delimiter = self._dialect.delimiter
        if self._header.start < number <= self._header.end and raw.strip():
            added = [
                name for name, index in zip(ADDED, self._added_indices, strict=True) if index >= self._width
            ]
            cells, appends = self.columns.names, True
        elif found or filled_width(cells):
            language, shares, switches, spans = found or NO_TEXT
            if self._quotes:
                shares, spans = _quoted(shares), _quoted(spans)
            added, appends = [language, shares, str(switches), spans], self._appends
        else:
            return raw
        line = raw.rstrip("\r\n")
        if appends and len(cells) == self._width:
            return delimiter.join([line, *added]) + raw[len(line) :]
        written = _as_written(line, cells, self._dialect)
        written += [""] * (max(self._added_indices) + 1 - len(written))
        for index, cell in zip(self._added_indices, added, strict=True):
            if overwrite or index >= len(cells) or not cells[index].strip():
                written[index] = cell
        return delimiter.join(written) + raw[len(line) :]


class TabTable(CommaTable):
    """A TSV file. It is read as CSV is, but a tab is the likeliest delimiter."""

    _delimiters = "\t,;|"


def _guess_dialect(sample: Sequence[str], delimiters: str, requested: NamedColumns) -> _Dialect:
    """Returns the dialect that gives a header, and the most rows of that header's width.

    A table with one column gets the first of `delimiters`.
    """
    ranks: dict[_Dialect, tuple[object, ...]] = {}
    for delimiter in delimiters:
        dialect = _Dialect(delimiter)
        rows = with_row_names(_parse_sample(sample, dialect), requested.column)
        if not any(map(filled_width, rows)):
            continue
        header, start, end, named, _ = find_header(rows, requested.column)
        own = [name for name in header[1:] if name not in ADDED]  # marking adds no spaces
        if own and all(name.startswith(" ") for name in own):
            rows = _parse_sample(sample, dialect := _Dialect(delimiter, spaced=True))
        body = [cells for cells in rows[start:] if filled_width(cells)]
        even = sum(len(cells) == len(header) for cells in body) / (len(body) or 1)
        # Sentences have commas of their own, but no tabs.
        several = len(header) > 1 and (named or start < end or even >= (0.5 if delimiter == "\t" else 0.9))
        ranks[dialect] = (named, several, even, len(header))
    return max(ranks, key=ranks.__getitem__, default=_Dialect(delimiters[0]))


def _parse_sample(sample: Sequence[str], dialect: _Dialect) -> list[Cells]:
    """Parses rows up to the first error, since the sample may end inside a cell or the dialect be wrong."""
    rows: list[Cells] = []
    with suppress(csv.Error):
        for cells in csv.reader(sample, delimiter=dialect.delimiter, skipinitialspace=dialect.spaced):
            rows.append(cells)
    return rows


def _rows(lines: Iterator[str], dialect: _Dialect) -> Iterator[TableRow]:
    taken: list[str] = []
    again: list[str] = []  # lines to read once more, the last first

    def feed() -> str:
        line = again.pop() if again else next(lines, "")
        taken.append(line)
        return line

    def reader() -> Iterator[list[str]]:
        return csv.reader(
            iter(feed, ""), delimiter=dialect.delimiter, skipinitialspace=dialect.spaced, strict=True
        )

    rows, number, width = reader(), 0, 0
    while True:
        number += 1
        try:
            cells = next(rows)
        except StopIteration:
            return
        except csv.Error as error:
            if dialect.delimiter != "\t":
                raise Unreadable(
                    f"row {number:,} has a quoted cell that ends wrongly: double each quote inside it"
                ) from error
            cells = None
        # TSV is often written with no quoting at all, and then a text may just start with a quote.
        if cells is None or (len(taken) > 1 and dialect.delimiter == "\t" and _are_whole_rows(taken, width)):
            again += reversed(taken[1:])
            del taken[1:]
            cells, rows = taken[0].rstrip("\r\n").split("\t"), reader()
        yield number, cells, "".join(taken)
        taken.clear()
        width = len(cells) or width


def _are_whole_rows(lines: Sequence[str], width: int) -> bool:
    return width > 1 and all(line.count("\t") == width - 1 for line in lines)


def _has_bare_quotes(row: TableRow) -> bool:
    _, cells, raw = row
    return any('"' in cell and _quoted(cell) not in raw for cell in cells)


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'


def _as_written(line: str, cells: Cells, dialect: _Dialect) -> list[str]:
    """Returns each of the line's cells as it is written, with its quotes and spaces."""
    written, start = [], 0
    for cell in cells:
        end = start
        while dialect.spaced and line.startswith(" ", end):
            end += 1
        quoted = _quoted(cell)
        end += len(quoted if line.startswith(quoted, end) else cell)
        written.append(line[start:end])
        start = end + 1
    return written
