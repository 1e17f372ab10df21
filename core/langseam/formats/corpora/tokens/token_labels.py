"""The labels in a table with a token a row: the mark that each gives, and the cells that marking writes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from langseam.formats.corpora.labels import (
    LabelSpellings,
    declared_language,
    token_languages,
    tokens_in,
)
from langseam.formats.corpora.tables.cells import Cells, cell_at
from langseam.formats.receipt import UNMARKED, Changes, changed_passages
from langseam.formats.source import Work
from langseam.text.tokens import is_word

NO_LABELS = ("", "_")


def token_mark(label: str, form: str) -> str | None:
    """Returns the language of the `Mark` that `label` gives the token `form`, or None if it is blank."""
    return None if label in NO_LABELS else declared_language(label, form)


class TokenRow(NamedTuple):
    """A token's row, and the indices of its two columns of labels. Either may be absent."""

    form: str
    cells: Cells
    ours: int | None  # the column that marking adds
    theirs: int | None  # the file's own


def marked_cells(work: Work, rows: Sequence[TokenRow], replace: bool) -> Iterator[dict[int, str]]:
    """Yields the cells to write, by column, for each of `rows`, which are the tokens of `work`.

    Labels that are already there stay, except on the words that the user corrected, or with `replace`.
    """
    labels = ["" if row.theirs is None else cell_at(row.cells, row.theirs).strip() for row in rows]
    languages, corrections = [*token_languages(work)], tokens_in(work.corrections, work)
    spellings = LabelSpellings(labels, languages, corrections)
    for (form, old, ours, theirs), label, tag, in_correction in zip(
        rows, labels, languages, corrections, strict=True
    ):
        corrected, cells = in_correction and is_word(form), {}
        if ours is not None and (replace or corrected or cell_at(old, ours).strip() in NO_LABELS):
            cells[ours] = tag
        if theirs is not None and (replace or corrected):
            cells[theirs] = tag if replace else spellings.label(tag, label) or tag
        yield cells


def label_changes(rows: Sequence[TokenRow], marked: Sequence[dict[int, str]]) -> Changes:
    """Counts the passages whose label changes when `rows` are given their `marked` cells."""

    def change(row: TokenRow, cells: dict[int, str]) -> tuple[str, str]:
        for column, label in cells.items():
            old = cell_at(row.cells, column).strip()
            return UNMARKED if old in NO_LABELS else old, label
        return UNMARKED, UNMARKED

    return Counter(changed_passages(map(change, rows, marked)))
