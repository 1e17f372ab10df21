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
from openpyxl.utils.escape import unescape

from langseam.formats.archive import COMPOUND_FILE, Archive, entry_name, open_archive
from langseam.formats.choosing import SAMPLE, key, listed
from langseam.formats.errors import Offer, Option, Unreadable, offering, samples_of
from langseam.formats.part_results import results_of_parts
from langseam.formats.parts import TextBuilder
from langseam.formats.source import Source, Work
from langseam.formats.tables.added import ADDED, NO_TEXT, added_cells, added_places
from langseam.formats.tables.columns import Cells, Columns, NamedColumns, NoText, choose, extent
from langseam.formats.tables.rows import add_rows, text_of
from langseam.formats.tables.sheet_markup import with_cells

_KIND = "an Excel workbook"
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
    with _opened(content, sheet, NamedColumns(**wanted)) as (_, sheets):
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
    choices, found = work.source.choices, added_cells(results_of_parts(work))
    wanted = NamedColumns(choices.get("column"))
    with _opened(work.source.original or b"", choices.get("sheet"), wanted) as (archive, sheets):
        changed = {}
        for _, entry, markup, columns, rows in sheets:
            added: dict[int, tuple[str | int, ...]] = {columns.header + 1: ADDED}
            kept: dict[int, Cells] = {columns.header + 1: columns.names}
            width = extent(columns.names)
            keeps = not replace and any(key(name) in ADDED for name in columns.names)
            for number, cells in rows:
                language, shares, switches, spans = next(found) if text_of(cells, columns) else NO_TEXT
                added[number] = (language, shares, switches, spans if len(spans) <= _LONGEST_CELL else "")
                width = max(width, extent(cells))
                if keeps:
                    kept[number] = cells
            changed[entry] = with_cells(markup, _places(columns.names, width), added, kept)
        yield archive.copy(changed)


@contextmanager
def _opened(
    content: bytes, sheet: str | None, wanted: NamedColumns
) -> Iterator[tuple[Archive, list[_Sheet]]]:
    if content.startswith(COMPOUND_FILE):
        raise Unreadable("it is password-protected, or in the old .xls format: save a plain .xlsx copy")
    with open_archive(content, _KIND) as archive, warnings.catch_warnings(action="ignore"):
        entries = _entries(archive)
        # All that openpyxl may parse counts towards the limit, before it starts.
        markup = {name: archive.markup(name) for name in archive.names if name.lower().endswith(".xml")}
        with _damage_reported():
            book = openpyxl.load_workbook(BytesIO(content), read_only=True, data_only=True, keep_links=False)
        with closing(book):
            contents = {name: (entry, markup[entry]) for name, entry in entries.items()}
            yield archive, _chosen(book.worksheets, contents, sheet, wanted)


@contextmanager
def _damage_reported() -> Iterator[None]:
    """openpyxl has no exception of its own."""
    try:
        yield
    except (AttributeError, IndexError, OSError, SyntaxError, TypeError) as error:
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
    worksheets: list[Any], entries: dict[str, tuple[str, bytes]], name: str | None, wanted: NamedColumns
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
    places = [place + 1 for place in added_places([*names, *[""] * width][:width])]
    if max(places) > _MOST_COLUMNS:
        raise Unreadable("the sheet has no room for four more columns")
    return places
