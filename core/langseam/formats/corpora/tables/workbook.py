"""Reads and marks Excel workbooks.

openpyxl reads them. Saving with openpyxl would drop charts and the results of formulas, so the marker adds
its cells to each sheet's own XML, and copies all else.
"""

import dataclasses
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime, time
from io import BytesIO
from itertools import islice
from typing import Any, NamedTuple

import openpyxl
from openpyxl.utils.escape import unescape

from langseam.formats.corpora.part_results import corrections_of_parts, results_of_parts
from langseam.formats.corpora.tables.added_columns import ADDED, LANGUAGE, NO_TEXT, added_indices
from langseam.formats.corpora.tables.cells import Cells, cell_at, filled_width
from langseam.formats.corpora.tables.columns import Columns, NamedColumns, NoSuitableColumn, choose_in_rows
from langseam.formats.corpora.tables.header import TEXT_NAMES, Header
from langseam.formats.corpora.tables.left_out import UnreadColumns, left_out_above
from langseam.formats.corpora.tables.rows import RowMarks, add_rows, text_of
from langseam.formats.corpora.tables.sheet_markup import AddedRow, with_added_columns
from langseam.formats.corpora.tables.token_sheets import add_token_rows, token_columns
from langseam.formats.corpora.text_column import SAMPLE_ROWS, name_key, quoted_list
from langseam.formats.corpora.tokens.token_columns import TokenColumns
from langseam.formats.corpora.tokens.token_labels import TokenRow, label_changes, marked_cells
from langseam.formats.errors import TextChoice, TextOption, Unreadable, samples_of, with_text_choice
from langseam.formats.omissions import Omission, OmissionCounter
from langseam.formats.parts import TextBuilder
from langseam.formats.receipt import Changes
from langseam.formats.shared.archive import COMPOUND_FILE, Archive, entry_name, open_archive, parse_xml
from langseam.formats.source import Source, Work

_KIND = "an Excel workbook"
_MOST_ROWS, _LONGEST_CELL = 1 << 20, 32_767  # Excel's own
_UNCALCULATED = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")
_NOTES_AND_DRAWINGS = re.compile(r"xl/(?:comments/?[^/]*|drawings/[^/]*)\.xml")


class _Sheet(NamedTuple):
    """A sheet that is read, with its header and the roles of its columns."""

    name: str
    first_rows: list[Cells]
    header: Header
    columns: Columns
    rows: Iterator[tuple[int, Cells]]  # those below the header, with their numbers
    tokens: TokenColumns | None  # if it has a token a row


class _Book(NamedTuple):
    """An open workbook, both as a zip file and as openpyxl's sheets."""

    archive: Archive
    markup: dict[str, bytes]  # of each entry
    entries: dict[str, str]  # the entry that holds each sheet
    worksheets: list[Any]


def read(content: bytes, _encoding: str | None, sheet: str | None = None, **requested: str) -> Source:
    """Reads the workbook in `content`, with a record for each row.

    `sheet` names the one to read. By default, the visible sheets that clearly have a column of text are read.
    `requested` has the fields of NamedColumns.
    """
    builder = TextBuilder()
    left_out: list[Omission] = []
    with _open_book(content) as book:
        sheets = _choose_sheets(book.worksheets, sheet, NamedColumns(**requested))
        fields = {name for each in sheets for name in each.columns.fields}
        are_tokens = all(each.tokens for each in sheets)
        for name, first_rows, header, columns, rows, tokens in sheets:
            fixed = dict.fromkeys(fields, "") | ({"sheet": name} if len(sheets) > 1 else {})
            unread = UnreadColumns(columns)
            if tokens and are_tokens:
                add_token_rows(builder, unread.counting(rows), tokens, **fixed)
            else:
                add_rows(builder, unread.counting(rows), columns, are_turns=False, **fixed)
            where = f' of "{name}"' if len(sheets) > 1 else ""
            own = (*left_out_above(first_rows, header, columns.text), *unread.omissions)
            left_out += [each._replace(place=each.place + where) for each in own]
        left_out += _left_out_elsewhere(book, None if sheet else {each.name for each in sheets})
        is_uncalculated = any(_UNCALCULATED.search(book.markup[book.entries[each.name]]) for each in sheets)
    note = "some formulas have no result yet, and count as empty: save it from a spreadsheet"
    choices = {
        name: value for name, value in (("sheet", sheet), ("column", requested.get("column"))) if value
    }
    source = Source.from_builder(builder, choices=choices, notes=(note,) if is_uncalculated else ())
    return dataclasses.replace(source, left_out=tuple(left_out))


def mark(work: Work, replace: bool) -> Iterator[bytes | Changes]:
    """Yields the workbook of `work` with its added columns. `replace` overwrites earlier marks."""
    choices = work.source.choices
    changes: Changes = Counter()
    with _open_book(work.source.original or b"") as book:
        sheets = _choose_sheets(book.worksheets, choices.get("sheet"), NamedColumns(choices.get("column")))
        names, marked_rows = ((LANGUAGE,), _marked_tokens) if work.source.tokens else (ADDED, _marked_texts)
        changed = {}
        for sheet, added in zip(sheets, marked_rows(work, sheets, replace, changes), strict=True):
            for index in range(sheet.header.start, sheet.header.end):
                added[index + 1] = AddedRow(names, sheet.first_rows[index])
            entry = book.entries[sheet.name]
            changed[entry] = with_added_columns(book.markup[entry], sheet.columns.names, added)
        yield book.archive.copy(changed)
    yield changes


def _marked_texts(
    work: Work, sheets: list[_Sheet], replace: bool, changes: Changes
) -> Iterator[dict[int, AddedRow]]:
    """Yields what to add to each sheet, by row number, where each row is a text, and counts the `changes`."""
    marks = RowMarks(results_of_parts(work), replace, corrections_of_parts(work))
    for sheet in sheets:
        columns, added = sheet.columns, {}
        is_marked = any(name_key(each) in ADDED for each in columns.names)
        for number, cells in sheet.rows:
            found, overwrite = marks.next(text_of(cells, columns), cells, columns)
            language, shares, switches, spans = found or NO_TEXT
            values = (language, shares, switches, spans if len(spans) <= _LONGEST_CELL else "")
            added[number] = AddedRow(values, cells if is_marked and not overwrite else None)
        yield added
    changes.update(marks.changes)


def _marked_tokens(
    work: Work, sheets: list[_Sheet], replace: bool, changes: Changes
) -> Iterator[dict[int, AddedRow]]:
    """Like `_marked_texts`, where each row is a token."""
    tokens: list[dict[int, TokenRow]] = []
    for sheet in sheets:
        columns = sheet.columns
        ours = added_indices(columns.names)[0]
        theirs = None if columns.labels == ours else columns.labels
        forms = ((number, cell_at(cells, columns.text).strip(), cells) for number, cells in sheet.rows)
        tokens.append({number: TokenRow(form, cells, ours, theirs) for number, form, cells in forms if form})
    every = [row for rows in tokens for row in rows.values()]
    new_cells = [*marked_cells(work, every, replace)]
    changes.update(label_changes(every, new_cells))
    marked = iter(new_cells)
    for rows in tokens:
        added = {}
        for (number, row), cells in zip(rows.items(), marked, strict=False):
            values = tuple(value for index, value in cells.items() if index == row.ours)
            added[number] = AddedRow(
                values, None, tuple(each for each in cells.items() if each[0] != row.ours)
            )
        yield added


@contextmanager
def _open_book(content: bytes) -> Iterator[_Book]:
    if content.startswith(COMPOUND_FILE):
        raise Unreadable("it is password-protected, or in the old .xls format: save a plain .xlsx copy")
    with open_archive(content, _KIND) as archive, warnings.catch_warnings(action="ignore"):
        entries = _entries(archive)
        # All that openpyxl may parse counts towards the limit, before it starts.
        markup = {name: archive.markup(name) for name in archive.names if name.lower().endswith(".xml")}
        with _reporting_damage():
            book = openpyxl.load_workbook(BytesIO(content), read_only=True, data_only=True, keep_links=False)
        with closing(book):
            yield _Book(archive, markup, entries, book.worksheets)


@contextmanager
def _reporting_damage() -> Iterator[None]:
    """Turns openpyxl's errors into Unreadable. It has no exception class of its own."""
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


def _choose_sheets(worksheets: list[Any], name: str | None, requested: NamedColumns) -> list[_Sheet]:
    """The named sheet, or else the visible ones that clearly have a column of text."""
    shown = [
        each
        for each in worksheets
        if (name_key(each.title) == name_key(name) if name else each.sheet_state == "visible")
    ]
    if not shown:
        titles = quoted_list(each.title for each in worksheets)
        raise Unreadable(f'it has no sheet "{name or ""}": choose from {titles}')
    sheets, refusals, text_choices = [], [], []
    for worksheet in shown:
        first_rows = [*islice(_rows(worksheet), SAMPLE_ROWS)]
        try:
            header, columns, tokens = _choose_columns(first_rows, requested)
        except NoSuitableColumn as error:
            refusals.append(f'in the sheet "{worksheet.title}", {error}' if len(shown) > 1 else str(error))
            text_choices += [error.text_choice] if error.text_choice else []
            continue
        below = islice(enumerate(_rows(worksheet), 1), header.end, None)
        rows = ((number, cells) for number, cells in below if filled_width(cells))
        sheets.append(_Sheet(worksheet.title, first_rows, header, columns, rows, tokens))
    titles_of_text = [name_key(each.columns.names[each.columns.text]) for each in sheets]
    if named := [each for each, title in zip(sheets, titles_of_text, strict=True) if title in TEXT_NAMES]:
        return named
    if of_tokens := [each for each in sheets if each.tokens]:
        return of_tokens
    if len(set(titles_of_text)) == 1 and (requested.column or not text_choices):
        return sheets
    if not sheets:
        refusal = Unreadable("; ".join(refusals))
        raise with_text_choice(refusal, text_choices[0]) if text_choices else refusal
    text_choice = _text_choice(shown)
    titles = quoted_list(option.value for option in text_choice.options)
    raise with_text_choice(Unreadable(f"say which sheet has the text, with --sheet: {titles}"), text_choice)


def _choose_columns(
    first_rows: list[Cells], requested: NamedColumns
) -> tuple[Header, Columns, TokenColumns | None]:
    if not (tokens := token_columns(first_rows, requested)):
        return *choose_in_rows(first_rows, requested), None
    header, columns = choose_in_rows(first_rows, requested._replace(column=str(tokens.token + 1)))
    text_choice = None if requested.column else tokens.text_choice()
    return header, columns._replace(labels=tokens.labels, text_choice=text_choice), tokens


def _text_choice(worksheets: list[Any]) -> TextChoice:
    options = []
    for each in worksheets:
        if samples := samples_of(" ".join(cells) for cells in islice(_rows(each), SAMPLE_ROWS)):
            options.append(TextOption(each.title, each.title, samples, each.sheet_state == "visible"))
    return TextChoice("sheet", tuple(options))


def _left_out_elsewhere(book: _Book, sheets_read: set[str] | None) -> tuple[Omission, ...]:
    """The words of comments, of text boxes and, unless the user named a sheet, of the other sheets."""
    counter = OmissionCounter()
    others = [each for each in book.worksheets if sheets_read and each.title not in sheets_read]
    text_choice = _text_choice(book.worksheets) if others else None
    for each in others:
        place = f'the {"" if each.sheet_state == "visible" else "hidden "}sheet "{each.title}"'
        text = "\n".join(" ".join(cells) for cells in _rows(each))
        counter.add(text, place, "to read another sheet, give --sheet", text_choice)
    for name in filter(_NOTES_AND_DRAWINGS.fullmatch, book.markup):
        text = " ".join(each.text or "" for each in parse_xml(book.markup[name]).iter("{*}t"))
        counter.add(text, "comments and text boxes", "only cells are read, so copy them into cells")
    return counter.omissions


def _rows(worksheet: Any) -> Iterator[Cells]:
    worksheet.reset_dimensions()  # many programs state them wrongly
    with _reporting_damage():
        for values in islice(worksheet.iter_rows(values_only=True), _MOST_ROWS):
            yield [_text(value) for value in values]


def _text(value: object) -> str:
    if isinstance(value, str):
        return str(unescape(value))
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return "" if value is None else str(value)
