"""Puts cells into the XML of one sheet of a workbook, and leaves all else in it as it was."""

from lxml import etree
from openpyxl.utils import column_index_from_string, get_column_letter

from langseam.formats.archive import Node, parsed, serialised
from langseam.formats.tables.columns import Cells
from langseam.formats.tables.rows import cell_at


def with_cells(
    markup: bytes, places: list[int], added: dict[int, tuple[str | int, ...]], kept: dict[int, Cells]
) -> bytes:
    """Rows, and the `places` of the added cells, count from 1.

    `kept` has the cells of the rows in which what is already filled stays.
    """
    root = parsed(markup)
    prefix, number = root.tag.removesuffix("worksheet"), 0
    for row in [*root.iter(prefix + "row")]:
        number = int(row.get("r") or number + 1)
        if number not in added:
            continue
        row.attrib.pop("spans", "")  # an optional hint of the row's width
        cells, place = {}, 0
        for cell in row.iterchildren(prefix + "c"):
            letters = cell.get("r", "").rstrip("0123456789")
            cells[place := column_index_from_string(letters) if letters else place + 1] = cell
        for place, value in zip(places, added[number], strict=True):
            if not cell_at(kept.get(number, ()), place - 1):
                _put(row, cells, place, _cell(row, prefix, f"{get_column_letter(place)}{number}", value))
    for dimension in root.iter(prefix + "dimension"):
        first, _, last = dimension.get("ref", "A1").partition(":")
        widest = max(*places, column_index_from_string((last or first).rstrip("0123456789")))
        dimension.set("ref", f"{first}:{get_column_letter(widest)}{number}")
    return serialised(root)


def _cell(row: Node, prefix: str, reference: str, value: str | int) -> Node:
    cell = row.makeelement(prefix + "c", r=reference)
    if isinstance(value, int):
        etree.SubElement(cell, prefix + "v").text = str(value)
    else:
        cell.set("t", "inlineStr")
        etree.SubElement(etree.SubElement(cell, prefix + "is"), prefix + "t").text = value
    return cell


def _put(row: Node, cells: dict[int, Node], place: int, cell: Node) -> None:
    """Cells must stand in the order of their columns. One that only had a style passes it on."""
    if (earlier := cells.get(place)) is not None:
        if style := earlier.get("s"):
            cell.set("s", style)
        row.replace(earlier, cell)
    elif before := max((each for each in cells if each < place), default=0):
        cells[before].addnext(cell)
    else:
        row.insert(0, cell)
    cells[place] = cell
