"""Reads the sheets of a workbook that have a token a row."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from langseam.boundaries import RECORD
from langseam.formats.corpora.tables.cells import Cells, cell_at, filled_width
from langseam.formats.corpora.tables.columns import NamedColumns, NoSuitableColumn
from langseam.formats.corpora.tables.header import find_header
from langseam.formats.corpora.tokens.token_columns import TokenColumns
from langseam.formats.corpora.tokens.token_labels import token_mark
from langseam.formats.parts import TextBuilder, Value


def token_columns(first_rows: Sequence[Cells], requested: NamedColumns) -> TokenColumns | None:
    """Returns the columns' roles if a sheet's `first_rows` are tokens. `requested` has the user's names."""
    if not any(map(filled_width, first_rows)):
        return None
    header = find_header(first_rows, requested.column)
    body = first_rows[header.end :]
    filled = [index for index, cells in enumerate(body) if filled_width(cells)]
    has_breaks = bool(filled) and len(filled) <= filled[-1] - filled[0]
    with suppress(NoSuitableColumn):  # another sheet may have the column that was named
        rows = [body[index] for index in filled]
        columns = TokenColumns(header.names, rows, has_breaks, requested.column, requested.labels)
        return columns if columns.is_running_text() else None
    return None


def add_token_rows(
    builder: TextBuilder, rows: Iterable[tuple[int, Cells]], columns: TokenColumns, **fixed: Value
) -> None:
    """Appends the tokens of a sheet, with a part for each token and a record for each sentence.

    Args:
        builder: Collects the text.
        rows: The number and cells of each row that is not empty.
        columns: The roles of the cells.
        fixed: The fields that are the same for every row, such as the sheet.
    """
    starts_sentence, previous, opens = columns.sentence_finder(), -1, True
    own: dict[str, str] = {}
    for number, cells in rows:
        if starts_sentence(cells, number > previous + 1) or previous < 0:
            opens, own = True, columns.sentence_fields(cells)
        previous = number
        if not (form := " ".join(cell_at(cells, columns.token).split())):
            continue
        builder.add(("\n" if opens else " ") if builder.length else "")
        if opens:
            builder.boundary(RECORD)
        builder.part(**{**fixed, "row": number, **own})
        builder.metadata.add_row(builder.length, columns.metadata, cells)
        builder.token(form, token_mark(columns.label(cells), form), "")
        opens = False
