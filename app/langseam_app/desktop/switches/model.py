"""The Qt model of the table of switches. It sorts and filters in NumPy, and formats only the visible rows."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QAbstractTableModel, Qt

from langseam.profiles.names import language_name
from langseam.result import NO_SWITCH, Switch
from langseam_app.desktop.document.display_text import describe_switch, percent
from langseam_app.desktop.document.findings import Findings
from langseam_app.desktop.document.places import file_start, place_at, words_around
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.switches.copied_rows import CopiedRows, relative_to_file
from langseam_app.desktop.widgets.basic import plain_tip
from langseam_app.desktop.widgets.item_table import ROOT, Index

PLACE, LANGUAGES, WORDS, CONFIDENCE = range(4)
HEADINGS = ("At", "From, to", "Words before, after", "Sure")
HEADING_TIPS = (
    "The number of characters before the switch, or its file, speaker, time or row",
    "The languages on each side",
    "The text on each side",
    "How likely the switch is to be real. For the papers' models it is a strength, not a probability.",
)
_Role = Qt.ItemDataRole


class SwitchCells(NamedTuple):
    """A switch, and the text of its row in the table."""

    switch: Switch
    cells: tuple[tuple[str, ...], ...]  # the lines of text in each column


class SwitchModel(QAbstractTableModel):
    """Has a row for each switch in `session`, and for each span that has no language.

    To filter the rows, set `language` or `confidence_limit` and call `refresh`.
    """

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.language: str | None = None
        self.confidence_limit = np.inf
        self._sorting = PLACE, Qt.SortOrder.AscendingOrder
        self._order = np.empty(0, np.intp)  # for each table row, its row in the result
        self.refresh()

    def refresh(self) -> None:
        """Rebuilds the rows from the latest findings, the filters and the sort order."""
        findings = self._session.findings
        order = self._filter_and_sort(findings)
        resized = len(order) != len(self._order)
        if resized:
            self.beginResetModel()
        self._findings, self._order = findings, order
        self._source = self._session.document.source
        self._rows: dict[int, SwitchCells] = {}
        if resized:
            self.endResetModel()

    def row(self, number: int) -> SwitchCells:
        """Returns the switch and the cells of the table row with this `number`."""
        if number not in self._rows:
            if len(self._rows) > 500:
                self._rows.clear()
            self._rows[number] = self._format_row(self._findings.entry(self._order[number]))
        return self._rows[number]

    def row_at(self, offset: int) -> int | None:
        """Returns the table row for the span at `offset`, or else for the last switch at or before it.

        Returns None if there is no such row, or if the filters hide it.
        """
        findings = self._findings
        rows = np.flatnonzero(self._order == findings.starts.searchsorted(offset, "right") - 1)
        if not len(rows) and (index := findings.switch_at(offset)) is not None:
            rows = np.flatnonzero(self._order == findings.switch_rows[index])
        return int(rows[0]) if len(rows) else None

    def rows_to_copy(self, rows: NDArray[np.intp]) -> CopiedRows:
        """Returns a snapshot of the table rows with the numbers `rows`."""
        return CopiedRows(self._findings, self._order[rows], self._source)

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._order)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(HEADINGS)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> str | None:
        texts = {_Role.DisplayRole.value: HEADINGS, _Role.ToolTipRole.value: HEADING_TIPS}.get(role)
        return texts[section] if texts and orientation == Qt.Orientation.Horizontal else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> str | None:
        if role in (_Role.DisplayRole, _Role.AccessibleTextRole):
            return "\n".join(self.row(index.row()).cells[index.column()])
        if role == _Role.ToolTipRole:
            switch, cells = self.row(index.row())
            in_file = relative_to_file(switch, self._findings, self._source)
            where = f"{describe_switch(switch)}, at line {in_file.line:,}, column {in_file.column:,}"
            lines = str(place_at(self._source, switch.offset)), where, *cells[WORDS]
            return "".join(map(plain_tip, filter(None, lines)))
        return None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = column, order
        self.refresh()

    def _filter_and_sort(self, findings: Findings) -> NDArray[np.intp]:
        """Returns the rows of the result that pass the filters, in the table's order.

        This runs after each keystroke, so it reads only the fields that it needs.
        """
        tags, listed = findings.result.tags, findings.listed

        def field(name: str) -> np.ndarray:
            return findings.result.rows[name][listed]

        def confidences() -> np.ndarray:
            return np.where(field("before") > NO_SWITCH, field("switch_confidence"), field("confidence"))

        kept = np.ones(len(listed), bool)
        if self.confidence_limit < np.inf:
            kept &= confidences() < self.confidence_limit
        if self.language:
            language_number = tags.index(self.language) if self.language in tags else len(tags)
            kept &= (field("before") == language_number) | (field("language") == language_number)
        order = np.flatnonzero(kept)
        column, direction = self._sorting
        if column == LANGUAGES:
            ranks = np.argsort(np.argsort([language_name(tag) for tag in tags]))
            pairs = (
                np.where(field("before") > NO_SWITCH, ranks[field("before")], -1) * len(tags)
                + ranks[field("language")]
            )
            order = order[np.argsort(pairs[order], kind="stable")]
        elif column == CONFIDENCE:
            order = order[np.argsort(confidences()[order], kind="stable")]
        return listed[order if direction == Qt.SortOrder.AscendingOrder else order[::-1]]

    def _format_row(self, switch: Switch) -> SwitchCells:
        offset = switch.offset
        heading, details = place_at(self._source, offset)
        # A cell has two lines, so the offset is dropped if the heading and the details need both.
        lines = (heading, " ".join(details)) if heading else details
        place = (f"{offset - file_start(self._source, offset):,}", *filter(None, lines))[-2:]
        languages = language_name(switch.before), language_name(switch.after)
        if not switch.before:
            languages = "", languages[1]
        elif switch.before == switch.after:
            languages = "Change within", languages[1]
        confidence: tuple[str, ...] = (percent(switch.confidence),)
        if self._findings.is_corrected(offset):
            confidence = "set by", "you"
        elif offset >= self._findings.settled:
            confidence += ("so far",)
        return SwitchCells(switch, (place, languages, words_around(self._source, offset), confidence))
