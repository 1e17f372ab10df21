"""From a table's rows to the text of a Source."""

import json
from collections.abc import Iterable, Mapping
from itertools import pairwise

from langseam.boundaries import RECORD
from langseam.formats.choosing import key
from langseam.formats.labels import declared_language
from langseam.formats.parts import TextBuilder, Value
from langseam.formats.tables.added import SPANS
from langseam.formats.tables.columns import Cells, Columns


def cell_at(cells: Cells, place: int) -> str:
    return cells[place] if place < len(cells) else ""


def text_of(cells: Cells, columns: Columns) -> str:
    """It is "" for a row that is no part of the text."""
    text = cell_at(cells, columns.text)
    return "" if text.isspace() else text


def add_rows(
    builder: TextBuilder, rows: Iterable[tuple[int, Cells]], columns: Columns, **fixed: Value
) -> None:
    """Each row comes with its number. Its text is followed by a line end, as in `track_many`."""
    labels = columns.labels
    spanned = labels is not None and key(cell_at(columns.names, labels)) == SPANS
    for number, cells in rows:
        if not (text := text_of(cells, columns)):
            continue
        builder.boundary(RECORD)
        own: Mapping[str, Value] = {
            name: cell_at(cells, place).strip() for name, place in columns.fields.items()
        }
        builder.part(**{**fixed, "row": number, **own})
        label = "" if labels is None else cell_at(cells, labels)
        if spanned:
            for start, end, language in _marked_spans(label, len(text)):
                builder.add(text[start:end], language)
        else:
            builder.add(text, declared_language(label, text) if label else None)
        builder.add("\n")


def _marked_spans(cell: str, length: int) -> list[tuple[int, int, str | None]]:
    """Those of an earlier marking, if they still tile the text."""
    try:
        spans = [(each["start"], each["end"], each["language"]) for each in json.loads(cell)]
        edges = [0, *(int(end) for _, end, _ in spans)]
        if [span[:2] for span in spans] == [*pairwise(sorted(edges))] and edges[-1] == length:
            return [(int(start), int(end), str(language)) for start, end, language in spans]
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        pass
    return [(0, length, None)]
