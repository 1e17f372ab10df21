"""The Qt model of the queue. It sorts and filters in NumPy, and formats only the visible rows."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt

from langseam.boundaries import Offsets
from langseam.formats.shared.safe_text import words_after
from langseam.profiles.names import language_name
from langseam_app.desktop.document.display_text import percent
from langseam_app.desktop.document.places import context, file_start, place_at, words_around
from langseam_app.desktop.document.queue_rows import (
    CountedRows,
    DifferenceRows,
    DoubtRows,
    PhraseRows,
    Rows,
    SwitchRows,
)
from langseam_app.desktop.review.copied_rows import line_in_file
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.widgets.basic import plain_tip
from langseam_app.desktop.widgets.item_table import ROOT, Index, match_names

PLACE, LANGUAGES, WORDS, CONFIDENCE = range(4)
_HEADINGS = {
    Rows: ("At", "Language", "Words", "Sure"),
    SwitchRows: ("At", "From, to", "Words before, after", "Sure"),
    PhraseRows: ("Count", "Language", "Phrase", "Sure"),
    DoubtRows: ("Count", "Language", "Words", "Sure"),
    DifferenceRows: ("At", "Theirs, ours", "Words", "Sure"),
}
_HEADING_TIPS = (
    "The number of characters before the place, or its file, speaker, time or row. Or how often it occurs.",
    "The language that the words have now is in the stronger type.",
    "The words, under those that come before them. Click to sort in the text's order.",
    "How likely the language or the switch is to be right. For the papers' models it is a strength.",
)
_Role = Qt.ItemDataRole


class Line(NamedTuple):
    """A line of a cell. A faint one is context, and one with a `tag` starts with that language's colour."""

    text: str
    is_faint: bool = False
    tag: str = ""


class Filters(NamedTuple):
    """Which rows to show: those that involve `language`, are less sure than `confidence`, and have `words`.

    Any limit on the confidence also hides the rows that have been reviewed.
    """

    language: str | None = None
    confidence: float | None = None
    words: str = ""


class QueueModel(QAbstractTableModel):
    """Shows some `rows` of the text of `session`.

    Attributes:
        items: The item of `rows` in each row of the table.
    """

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._sorting = -1, Qt.SortOrder.AscendingOrder
        self.rows, self.items = Rows.at(session.findings), np.empty(0, np.int64)
        self.show(self.rows, Filters())

    def show(self, rows: Rows, filters: Filters) -> None:
        """Shows those of `rows` that pass the `filters`, in the order that the user has chosen."""
        items = self._sorted(rows, np.flatnonzero(_pass(rows, filters)))
        if is_reset := len(items) != len(self.items) or type(rows) is not type(self.rows):
            self.beginResetModel()
        self.rows, self.items, self._filters, self.source = (
            rows,
            items,
            filters,
            self._session.document.source,
        )
        self._cells: dict[int, list[list[Line]]] = {}
        if is_reset:
            self.endResetModel()

    def cells(self, row: int) -> list[list[Line]]:
        """Returns the lines of each cell in the table's `row`."""
        if row not in self._cells:
            if len(self._cells) > 500:
                self._cells.clear()
            item = self.items.item(row)
            self._cells[row] = [
                each(item) for each in (self._place, self._languages, self._words, self._status)
            ]
        return self._cells[row]

    def row_at(self, offset: int) -> int | None:
        """Returns the table's row for `offset` in the text, or None if it has none or the filters hide it."""
        item = self.rows.item_at(offset)
        return None if item is None else next(iter(np.flatnonzero(self.items == item).tolist()), None)

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.items)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(_HEADING_TIPS)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> str | None:
        by_role = {
            _Role.DisplayRole.value: _HEADINGS[type(self.rows)],
            _Role.ToolTipRole.value: _HEADING_TIPS,
        }
        return (
            by_role[role][section] if role in by_role and orientation == Qt.Orientation.Horizontal else None
        )

    def data(self, index: Index, role: int = _Role.DisplayRole) -> str | None:
        if role in (_Role.DisplayRole, _Role.AccessibleTextRole):
            return "\n".join(line.text for line in self.cells(index.row())[index.column()])
        if role == _Role.ToolTipRole:
            start = self.rows.starts.item(self.items[index.row()])
            line, column = line_in_file(start, self.rows.findings, self.source)
            words = (each.text for each in self.cells(index.row())[WORDS])
            lines = str(place_at(self.source, start)), f"Line {line:,}, column {column:,}", *words
            return "".join(map(plain_tip, filter(None, lines)))
        return None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = column, order
        self.show(self.rows, self._filters)

    def _sorted(self, rows: Rows, items: Offsets) -> Offsets:
        """Returns `items` in the user's order. With no column chosen, that is the order of `rows`."""
        column, direction = self._sorting
        if column < 0:
            return items
        keys: np.ndarray = rows.starts
        if column == LANGUAGES:
            keys = _name_ranks(rows.findings.result.tags)[rows.findings.languages[rows.spans]]
            if isinstance(rows, SwitchRows):
                keys += len(rows.other_tags) * np.where(
                    rows.others < 0, -1, _name_ranks(rows.other_tags)[rows.others.clip(0)]
                )
        elif column == CONFIDENCE:
            keys = rows.confidences
        elif column == PLACE and isinstance(rows, CountedRows):
            keys = rows.counts
        return items[
            np.argsort(keys[items] * (1 if direction == Qt.SortOrder.AscendingOrder else -1), kind="stable")
        ]

    def _place(self, item: int) -> list[Line]:
        rows, start = self.rows, self.rows.starts.item(item)
        if isinstance(rows, CountedRows):
            return [Line(f"{rows.counts[item]:,}" if rows.counts[item] else "")]
        heading, details = place_at(self.source, start)
        number = f"{start - file_start(self.source, start):,}"
        if isinstance(rows, DifferenceRows):
            number = f"line {rows.lines[item]:,}"
        # A cell has two lines, so the number is dropped if the heading and the details need both.
        lines = (heading, " ".join(details)) if heading else details
        return [*map(Line, (number, *filter(None, lines))[-2:])]

    def _languages(self, item: int) -> list[Line]:
        language, other = self.rows.language(item), self.rows.other(item)
        own = Line(language_name(language), tag=language)
        if not other:
            return [own]
        if isinstance(self.rows, DoubtRows):
            return [own] if other == language else [own, Line(f"or {language_name(other)}", True, other)]
        is_within = isinstance(self.rows, SwitchRows) and other == language
        return [Line("Change within" if is_within else language_name(other), True, other), own]

    def _words(self, item: int) -> list[Line]:
        start, end = self.rows.starts.item(item), self.rows.ends.item(item)
        if isinstance(self.rows, SwitchRows):
            before, words = words_around(self.source, start)
        else:
            before = context(self.source, start, end, 60)[0].rstrip()
            words = words_after(self.source.text[start : min(end, start + 200)], 0, 120)
        return [Line(before, True), Line(words)]

    def _status(self, item: int) -> list[Line]:
        findings, start = self.rows.findings, self.rows.starts.item(item)
        if self.rows.are_reviewed[item] and findings.is_corrected(start):
            return [Line("set by"), Line("you")]
        if findings.learnt.within(start, start + 1):
            return [Line("learnt")]
        confidence = Line(percent(self.rows.confidences.item(item)))
        return [confidence, Line("so far")] if start >= findings.settled else [confidence]


def _pass(rows: Rows, filters: Filters) -> np.ndarray:
    kept = np.ones(len(rows), np.bool_)
    if filters.language:
        kept &= rows.involve(filters.language)
    if filters.confidence is not None:
        kept &= ~rows.are_reviewed & (rows.confidences < filters.confidence)
    if isinstance(rows, PhraseRows):
        kept &= match_names(rows.words, filters.words)
    return kept


def _name_ranks(tags: tuple[str, ...]) -> Offsets:
    return np.argsort(np.argsort([*map(language_name, tags)]))
