"""XLSX. openpyxl reads it. Saving with openpyxl would drop charts and results of formulas, so the marker adds
its cells to each sheet's own XML, and copies all else.
"""

import re
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime, time
from io import BytesIO
from itertools import islice
from typing import Any, NamedTuple

import openpyxl
from lxml import etree
from openpyxl.utils import column_index_from_string, get_column_letter
from openpyxl.utils.escape import unescape

from langseam.formats.archive import Archive, Node, entry_name, open_archive
from langseam.formats.errors import Offer, Option, Unreadable, offering, samples_of
from langseam.formats.parts import TextBuilder
from langseam.formats.source import Source, Work
from langseam.formats.tables.columns import (
    ADDED,
    SAMPLE,
    Cells,
    Columns,
    NoText,
    Wanted,
    choose,
    extent,
    key,
    listed,
)
from langseam.formats.tables.rows import NO_TEXT, add_rows, cell_at, results_of_parts, text_of, verdict

_KIND = "an Excel workbook"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_MOST_ROWS, _MOST_COLUMNS, _LONGEST_CELL = 1 << 20, 1 << 14, 32_767  # Excel's own
_UNCALCULATED = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")


class _Sheet(NamedTuple):
    name: str
    entry: str
    markup: bytes
    columns: Columns
    rows: Iterator[tuple[int, Cells]]  # those below the header


def read(content: bytes, _encoding: str | None, sheet: str | None = None, **wanted: str) -> Source:
    builder = TextBuilder()
    notes: list[str] = []
    with _opened(content, sheet, Wanted(**wanted)) as (_, sheets):
        fields = {name for each in sheets for name in each.columns.fields}
        for name, _, markup, columns, rows in sheets:
            fixed = dict.fromkeys(fields, "") | ({"sheet": name} if len(sheets) > 1 else {})
            add_rows(builder, rows, columns, **fixed)
            notes += columns.notes
            if _UNCALCULATED.search(markup):
                notes.append(
                    "some formulas have no result yet, and count as empty: save it from a spreadsheet"
                )
    choices = {name: value for name, value in (("sheet", sheet), ("column", wanted.get("column"))) if value}
    return Source.built(builder, choices=choices, notes=tuple(dict.fromkeys(notes)))


def mark(work: Work, replace: bool) -> Iterator[bytes]:
    choices, results = work.source.choices, results_of_parts(work)
    wanted = Wanted(choices.get("column"))
    with _opened(work.source.original or b"", choices.get("sheet"), wanted) as (archive, sheets):
        changed = {}
        for _, entry, markup, columns, rows in sheets:
            added: dict[int, tuple[str | int, ...]] = {columns.header + 1: ADDED}
            kept: dict[int, Cells] = {columns.header + 1: columns.names}
            width = extent(columns.names)
            for number, cells in rows:
                found = verdict(next(results)) if text_of(cells, columns) else NO_TEXT
                added[number] = found if len(found.spans) <= _LONGEST_CELL else (*found[:3], "")
                width = max(width, extent(cells))
                if not replace and ADDED[0] in columns.names:
                    kept[number] = cells
            changed[entry] = _marked(markup, _places(columns.names, width), added, kept)
        yield archive.copy(changed)


@contextmanager
def _opened(content: bytes, sheet: str | None, wanted: Wanted) -> Iterator[tuple[Archive, list[_Sheet]]]:
    if content.startswith(_COMPOUND_FILE):
        raise Unreadable("it is password-protected, or in the old .xls format: save a plain .xlsx copy")
    with open_archive(content, _KIND) as archive, warnings.catch_warnings(action="ignore"):
        entries = _entries(archive)
        # All that openpyxl may parse counts towards the limit, before it starts.
        markup = {name: archive.markup(name) for name in archive.names if name.lower().endswith(".xml")}
        with _damage_reported():
            book = openpyxl.load_workbook(BytesIO(content), read_only=True, data_only=True, keep_links=False)
        with closing(book):
            yield (
                archive,
                _chosen(
                    book.worksheets,
                    {name: (entry, markup[entry]) for name, entry in entries.items()},
                    sheet,
                    wanted,
                ),
            )


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except (
        AttributeError,
        IndexError,
        OSError,
        SyntaxError,
        TypeError,
    ) as error:  # openpyxl has none of its own
        raise Unreadable(f"it is damaged, or not {_KIND} ({error})") from error


def _entries(archive: Archive) -> dict[str, str]:
    """The entry that holds each sheet."""
    links = {each.get("Id"): each.get("Target", "") for each in archive.tree("xl/_rels/workbook.xml.rels")}
    root = archive.tree("xl/workbook.xml")
    if root.get("conformance") == "strict":
        raise Unreadable("it is a Strict Open XML spreadsheet: save a copy as an ordinary Excel workbook")
    return {
        each.get("name", ""): entry_name("xl/workbook.xml", links[str(value)])
        for each in root.iter("{*}sheet")
        for name, value in each.items()
        if str(name).endswith("}id")
    }


def _chosen(
    worksheets: list[Any], entries: dict[str, tuple[str, bytes]], name: str | None, wanted: Wanted
) -> list[_Sheet]:
    """The named sheet, or else all the visible ones that have the text's column."""
    shown = [
        each
        for each in worksheets
        if (key(each.title) == key(name) if name else each.sheet_state == "visible")
    ]
    if not shown:
        raise Unreadable(f'it has no sheet "{name or ""}": choose from {listed(entries)}')
    sheets, refusals, offers = [], [], []
    for worksheet in shown:
        try:
            columns = choose([*islice(_rows(worksheet), SAMPLE)], wanted)
        except NoText as error:
            refusals.append(f'in the sheet "{worksheet.title}", {error}' if len(shown) > 1 else str(error))
            offers += [error.offer] if error.offer else []
            continue
        below = islice(enumerate(_rows(worksheet), 1), columns.header + 1, None)
        rows = ((number, cells) for number, cells in below if extent(cells))
        sheets.append(_Sheet(worksheet.title, *entries[worksheet.title], columns, rows))
    if not sheets:
        refusal = Unreadable("; ".join(refusals))
        raise offering(refusal, offers[0]) if offers else refusal
    titles = [key(each.columns.names[each.columns.text]) for each in sheets]
    if "text" in titles:
        return [each for each, title in zip(sheets, titles, strict=True) if title == "text"]
    if len(set(titles)) > 1:
        options = (
            Option(name, name, samples_of(text_of(cells, columns) for _, cells in rows), True)
            for name, _, _, columns, rows in sheets
        )
        refusal = Unreadable(
            f"say which sheet has the text, with --sheet: {listed(each.name for each in sheets)}"
        )
        raise offering(refusal, Offer("sheet", tuple(options)))
    return sheets


def _rows(worksheet: Any) -> Iterator[Cells]:
    worksheet.reset_dimensions()  # many programs state them wrongly
    with _damage_reported():
        for values in islice(worksheet.iter_rows(values_only=True), _MOST_ROWS):
            yield [_text(value) for value in values]


def _text(value: object) -> str:
    if isinstance(value, str):
        return str(unescape(value))
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return "" if value is None else str(value)


def _places(names: Cells, width: int) -> list[int]:
    """Where ADDED go, counted from 1: where they already are, or else after every cell in use."""
    keys = [key(name) for name in [*names, *[""] * width][:width]]
    keys += [name for name in ADDED if name not in keys]
    if len(keys) > _MOST_COLUMNS:
        raise Unreadable("the sheet has no room for four more columns")
    return [keys.index(name) + 1 for name in ADDED]


def _marked(
    markup: bytes, places: list[int], added: dict[int, tuple[str | int, ...]], kept: dict[int, Cells]
) -> bytes:
    """`kept` has the cells of the rows in which what is already filled stays."""
    root = etree.fromstring(markup, etree.XMLParser(resolve_entities=False, no_network=True, huge_tree=True))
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
                _put(row, cells, place, _cell(prefix, f"{get_column_letter(place)}{number}", value))
    for dimension in root.iter(prefix + "dimension"):
        first, _, last = dimension.get("ref", "A1").partition(":")
        widest = max(*places, column_index_from_string((last or first).rstrip("0123456789")))
        dimension.set("ref", f"{first}:{get_column_letter(widest)}{number}")
    return etree.tostring(root.getroottree(), encoding="UTF-8", xml_declaration=True, standalone=True)


def _cell(prefix: str, reference: str, value: str | int) -> Node:
    cell = etree.Element(prefix + "c", r=reference)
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
