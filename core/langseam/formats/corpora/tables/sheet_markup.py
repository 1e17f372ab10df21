"""Puts cells into the XML of one sheet of a workbook, and leaves all else in it as it was."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from lxml import etree
from openpyxl.utils import column_index_from_string, get_column_letter, range_boundaries

from langseam.formats.corpora.tables.added_columns import added_indices
from langseam.formats.corpora.tables.cells import Cells, cell_at
from langseam.formats.errors import Unreadable
from langseam.formats.shared.archive import Node, parse_xml, serialise_xml

_MOST_COLUMNS = 1 << 14  # Excel's own limit


class AddedRow(NamedTuple):
    """The values to add to one row of a sheet."""

    values: tuple[str | int, ...]  # for the added columns, from the first
    kept: Cells | None  # the row's present cells, of which the filled ones stay. None overwrites them.
    changed: tuple[tuple[int, str], ...] = ()  # the index and new value of any of the sheet's own cells


def with_added_columns(markup: bytes, names: Cells, added: Mapping[int, AddedRow]) -> bytes:
    """Returns a sheet's XML `markup` with the `added` cells, which are given by row number.

    They go where the header's `names` already has their columns, or else after every column in use.
    """
    root = parse_xml(markup)
    prefix = root.tag.removesuffix("worksheet")
    rows = [*_rows(root, prefix)]
    width = _width(root, prefix, rows, min(added, default=1))
    count = max([1, *(len(each.values) for each in added.values())])
    columns = [column + 1 for column in added_indices([*names, *[""] * width][:width])[:count]]
    if max(columns) > _MOST_COLUMNS:
        raise Unreadable("the sheet has no room for more columns")
    for number, row in (each for each in rows if each[0] in added):
        row.attrib.pop("spans", "")  # an optional hint of the row's width
        (values, kept, changed), cells = added[number], _cells(row, prefix)
        formulas = {column for column, cell in cells.items() if cell.find(prefix + "f") is not None}
        written = [
            (column, value)
            for column, value in zip(columns, values, strict=False)
            if kept is None or not (column in formulas or cell_at(kept, column - 1))
        ]
        written += [(index + 1, value) for index, value in changed if index + 1 not in formulas]
        for column, value in written:
            _put(row, cells, column, _cell(row, prefix, f"{get_column_letter(column)}{number}", value))
    for dimension in root.iter(prefix + "dimension"):
        first, _, last = dimension.get("ref", "A1").partition(":")
        widest = max(*columns, column_index_from_string((last or first).rstrip("0123456789")))
        dimension.set("ref", f"{first}:{get_column_letter(widest)}{rows[-1][0]}")
    return serialise_xml(root)


def _rows(root: Node, prefix: str) -> Iterator[tuple[int, Node]]:
    number = 0
    for row in root.iter(prefix + "row"):
        yield (number := int(row.get("r") or number + 1)), row


def _cells(row: Node, prefix: str) -> dict[int, Node]:
    """Returns a row's cells by the number of their column."""
    cells, column = {}, 0
    for cell in row.iterchildren(prefix + "c"):
        letters = cell.get("r", "").rstrip("0123456789")
        cells[column := column_index_from_string(letters) if letters else column + 1] = cell
    return cells


def _width(root: Node, prefix: str, rows: list[tuple[int, Node]], first_row: int) -> int:
    """The last column in use from `first_row` down. A formula uses its cells even if it shows nothing."""
    width = 0
    for row in (row for number, row in rows if number >= first_row):
        width = max(width, *(column for column, cell in _cells(row, prefix).items() if len(cell)), 0)
    for ranged in root.iter(prefix + "f", prefix + "mergeCell"):
        if reference := ranged.get("ref"):
            _, _, last_column, last_row = range_boundaries(reference)
            width = max(width, last_column or 0) if (last_row or first_row) >= first_row else width
    return width


def _cell(row: Node, prefix: str, reference: str, value: str | int) -> Node:
    cell = row.makeelement(prefix + "c", r=reference)
    if isinstance(value, int):
        etree.SubElement(cell, prefix + "v").text = str(value)
    else:
        cell.set("t", "inlineStr")
        etree.SubElement(etree.SubElement(cell, prefix + "is"), prefix + "t").text = value
    return cell


def _put(row: Node, cells: dict[int, Node], column: int, cell: Node) -> None:
    """Inserts a cell in the order of the columns. It keeps the style of any cell that it replaces."""
    if (earlier := cells.get(column)) is not None:
        if style := earlier.get("s"):
            cell.set("s", style)
        row.replace(earlier, cell)
    elif before := max((each for each in cells if each < column), default=0):
        cells[before].addnext(cell)
    else:
        row.insert(0, cell)
    cells[column] = cell
