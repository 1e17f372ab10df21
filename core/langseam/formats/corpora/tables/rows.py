"""Turns a table's rows into the text of a Source, and results back into cells for those rows."""

from collections import Counter
from collections.abc import Iterable, Mapping

from langseam.boundaries import PARAGRAPH, RECORD, TURN
from langseam.formats.corpora.labels import declared_language
from langseam.formats.corpora.tables.added_columns import (
    AddedCells,
    added_cells,
    changed_spans,
    corrected_cells,
    earlier_spans,
)
from langseam.formats.corpora.tables.cells import Cells, Tokens, cell_at
from langseam.formats.corpora.tables.columns import Columns
from langseam.formats.parts import TextBuilder, Value
from langseam.formats.receipt import Changes
from langseam.ranges import Ranges
from langseam.result import Result


def text_of(cells: Cells, columns: Columns) -> str:
    """Returns the text among a row's `cells`, whose roles are in `columns`, or "" if it is blank."""
    text = cell_at(cells, columns.text)
    return "" if text.isspace() else text


class RowMarks:
    """Gives each row of a table its added cells, in order.

    `results` has one for each row with a text, and `corrections` is by the index of those rows. With
    `replace`, the cells of an earlier marking are overwritten. `changes` counts the passages marked so far.
    """

    def __init__(self, results: Iterable[Result], replace: bool, corrections: Mapping[int, Ranges]) -> None:
        self._found = enumerate(added_cells(results))
        self._replace, self._corrections = replace, corrections
        self.changes: Changes = Counter()

    def next(self, text: str, cells: Cells, columns: Columns) -> tuple[AddedCells | None, bool]:
        """Returns the next row's added cells, and whether they overwrite an earlier marking.

        `text` and `cells` are the row's, and `columns` has their roles. The added cells are None if there is
        no text.
        """
        if not text:
            return None, self._replace
        index, found = next(self._found)
        earlier = "" if columns.spans is None else cell_at(cells, columns.spans)
        if is_corrected := not self._replace and index in self._corrections:
            found = corrected_cells(found, text, earlier, self._corrections[index])
        if (overwrite := self._replace or is_corrected) or not earlier:
            for tags in changed_spans(earlier, found, text):
                self.changes[tags] += 1
        return found, overwrite


def add_rows(
    builder: TextBuilder,
    rows: Iterable[tuple[int, Cells]],
    columns: Columns,
    are_turns: bool,
    **fixed: Value,
) -> None:
    """Appends each row's text, followed by a line end as in `track_many`.

    Args:
        builder: Collects the text.
        rows: Each row's number and cells.
        columns: The roles of the cells.
        are_turns: Whether the rows are turns of one conversation. Otherwise each is a record.
        fixed: The fields that are the same for every row, such as the sheet.
    """
    speaker, others = None, columns.metadata
    for number, cells in rows:
        if not (text := text_of(cells, columns)):
            continue
        own = {name: cell_at(cells, index).strip() for name, index in columns.fields.items()}
        builder.boundary(RECORD if not are_turns else PARAGRAPH if own.get("speaker") == speaker else TURN)
        builder.part(**{**fixed, "row": number, **own})
        builder.metadata.add_row(builder.length, others, cells)
        speaker = own.get("speaker")
        label = "" if columns.labels is None else cell_at(cells, columns.labels)
        if label and columns.labels == columns.spans:
            _add_with_spans(builder, text, label)
        elif isinstance(text, Tokens):
            labels = label.items if isinstance(label, Tokens) else [label] * len(text.items)
            are_aligned = len(labels) == len(text.items)
            _add_tokens(builder, text, [*map(_declared, labels, text.items)] if are_aligned else [])
        else:
            builder.add(text, _declared(label, text))
        builder.add("\n")


def _declared(label: str, text: str) -> str | None:
    return declared_language(label, text) if label else None


def _add_with_spans(builder: TextBuilder, text: str, cell: str) -> None:
    """Appends a row's text, marked with the spans that an earlier marking wrote in `cell`."""
    spans = earlier_spans(cell, len(text))
    if not isinstance(text, Tokens):
        for start, end, language, _ in spans:
            builder.add(text[start:end], language)
        builder.add("" if spans else text)
        return
    languages, start, remaining = [], 0, iter(spans)
    span = next(remaining, None)
    for token in text.items:
        while span and span.end <= start:
            span = next(remaining, None)
        languages.append(span.language if span else None)
        start += len(token) + 1
    _add_tokens(builder, text, languages)


def _add_tokens(builder: TextBuilder, text: Tokens, languages: list[str | None]) -> None:
    """`languages` has one for each token, or is empty."""
    for index, token in enumerate(text.items):
        builder.add(" " if index else "")
        if token.strip():
            builder.token(token, languages[index] if languages else None, "")
        else:
            builder.add(token)
