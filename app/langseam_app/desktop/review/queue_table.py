"""The queue's table, whose cells have two lines and whose current row is shown in the text."""

import numpy as np
from PySide6.QtCore import QItemSelectionModel, QRect, Qt, Signal
from PySide6.QtGui import QFocusEvent, QFont, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QApplication,
    QFrame,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from langseam.boundaries import Offsets
from langseam_app.desktop import theme
from langseam_app.desktop.document.queue_rows import CountedRows, Rows, SwitchRows
from langseam_app.desktop.jobs.worker import Worker
from langseam_app.desktop.review.copied_rows import as_tab_separated
from langseam_app.desktop.review.queue_model import CONFIDENCE, LANGUAGES, PLACE, WORDS, Filters, QueueModel
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.widgets.item_table import Index

_Align = Qt.AlignmentFlag
_LOOK_AHEAD = 20  # rows after the current one, of which the first that remains takes over if it goes


class _TwoLineDelegate(QStyledItemDelegate):
    """Paints the lines of each cell of `model`, with the languages' colours from `session`."""

    def __init__(self, model: QueueModel, session: Session) -> None:
        super().__init__(model)
        self._model, self._session = model, session

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        section, cell, metrics = index.column(), option.rect, option.fontMetrics
        lines = self._model.cells(index.row())[section]
        painter.save()
        painter.setLayoutDirection(Qt.LayoutDirection.LayoutDirectionAuto)
        painter.fillRect(cell, theme.background())
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(cell, theme.faded(theme.accent(), 0.16))
        painter.fillRect(cell.left(), cell.bottom(), cell.width(), 1, theme.faded(theme.rule(), 0.6))
        top = cell.center().y() - len(lines) * metrics.height() // 2
        side = _Align.AlignRight if section in (PLACE, CONFIDENCE) else _Align.AlignLeft
        for number, (text, is_faint, tag) in enumerate(lines):
            box = QRect(cell.left() + 5, top + number * metrics.height(), cell.width() - 10, metrics.height())
            if tag:
                painter.fillRect(
                    box.left(), box.top() + 2, 4, box.height() - 3, self._session.colours.of(tag)
                )
                box.setLeft(box.left() + 9)
            elision = (
                Qt.TextElideMode.ElideLeft if is_faint and section == WORDS else Qt.TextElideMode.ElideRight
            )
            painter.setPen(theme.muted() if is_faint else theme.foreground())
            font = QFont(option.font)
            font.setBold(section == WORDS and not (is_faint or isinstance(self._model.rows, SwitchRows)))
            painter.setFont(font)
            flags = side | _Align.AlignAbsolute | _Align.AlignVCenter | Qt.TextFlag.TextDontClip
            painter.drawText(box, flags, painter.fontMetrics().elidedText(text, elision, box.width()))
        painter.restore()


class QueueTable(QTableView):
    """Shows rows of the text of `session`. Choosing a row selects its words, and the cursor chooses a row."""

    moved = Signal()  # another row is current, or none is

    def __init__(self, session: Session) -> None:
        super().__init__(showGrid=False)
        self.setAccessibleName("Queue")
        self.setMinimumHeight(50)
        self._session, self._copier = session, Worker(self)
        self._is_syncing = False
        self.queue_model = model = QueueModel(session)
        self.setModel(model)
        self.setItemDelegate(_TwoLineDelegate(model, session))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().height() + 9)
        header = self.horizontalHeader()
        # Given the view's selection model, a header would check every row to see if a column is selected.
        header.setSelectionModel(QItemSelectionModel(model, header))
        self.verticalHeader().setSelectionModel(header.selectionModel())
        header.setSectionResizeMode(WORDS, QHeaderView.ResizeMode.Stretch)
        for section, widest in ((LANGUAGES, "Change within    "), (CONFIDENCE, "set by   ")):
            header.resizeSection(section, self.fontMetrics().horizontalAdvance(widest) + 10)
        header.setSortIndicatorClearable(True)
        self.clear_order()
        self.setSortingEnabled(True)

        self.selectionModel().currentRowChanged.connect(self._select_words)
        self.clicked.connect(self._select_words)
        header.sortIndicatorChanged.connect(self.viewport().update)
        header.sortIndicatorChanged.connect(self._follow_cursor)
        session.recoloured.connect(self.viewport().update)
        session.selected.connect(self._follow_cursor)

    @property
    def rows(self) -> Rows:
        return self.queue_model.rows

    @property
    def item(self) -> int | None:
        """The item of the current row, if there is one."""
        index = self.currentIndex()
        return self.queue_model.items.item(index.row()) if index.isValid() else None

    @property
    def selected_items(self) -> Offsets:
        """The items of the selected rows. Qt's `selectedRows` would slowly make an object for each."""
        selection, items = self.selectionModel().selection(), self.queue_model.items
        selected = np.zeros(len(items), np.bool_)
        for each in map(selection.at, range(selection.count())):
            selected[each.top() : each.bottom() + 1] = True
        return items[selected]

    def show_rows(self, rows: Rows, filters: Filters) -> None:
        """Shows the `rows` that pass the `filters`, and keeps the user's place among them.

        The row at the cursor is current. Failing that, the current row stays, or the next one that remains.
        """
        model, row, scroll = self.queue_model, self.currentIndex().row(), self.verticalScrollBar().value()
        places = [self._session.selection[0]]
        if row >= 0 and type(rows) is type(self.rows) and not isinstance(rows, SwitchRows):
            places += self.rows.starts[model.items[row : row + _LOOK_AHEAD]].tolist()
        is_in_view = row < 0 or self.viewport().rect().intersects(self.visualRect(self.currentIndex()))
        scrolls = type(rows) is not type(self.rows) or (is_in_view and not isinstance(rows, SwitchRows))
        model.show(rows, filters)
        self._fit_first_column()
        self.verticalScrollBar().setValue(scroll)
        if len(self.selected_items) <= 1:
            self._set_row(
                next((each for each in map(model.row_at, places) if each is not None), None), scrolls
            )
            if self.hasFocus() and model.row_at(places[0]) is None:
                self._select_words()  # the keys must answer the words that the user sees selected

    def clear_order(self) -> None:
        """Goes back from the order of a column to the list's own order."""
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)

    def show_place(self, offset: int) -> None:
        """Makes the row at `offset` current, if there is one, and leaves the text as it is."""
        if (row := self.queue_model.row_at(offset)) is not None:
            self._set_row(row, True)

    def go_to(self, row: int) -> None:
        """Makes `row` current, or the nearest row that there is, and selects its words in the text."""
        if count := self.queue_model.rowCount():
            self._set_row(min(max(row, 0), count - 1), True)
            self._select_words()

    def go_to_unreviewed(self, first: int) -> None:
        """Goes to the next row that is not yet reviewed, from the row `first` on and then from the top."""
        rows = np.flatnonzero(~self.rows.are_reviewed[self.queue_model.items])
        if len(rows):
            self.go_to(rows.item(rows.searchsorted(first) % len(rows)))

    def copy(self) -> None:
        """Copies the selected rows, or all if none is selected, in a form that pastes into a spreadsheet."""
        model, items = self.queue_model, self.selected_items
        given = model.rows, items if len(items) else model.items, model.source
        self._copier.call(lambda: as_tab_separated(*given), self._put_on_clipboard)

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Starts at the first row to review. Qt would make the top row current without showing that."""
        if self.item is None and event.reason() != Qt.FocusReason.MouseFocusReason:
            self.go_to_unreviewed(0)
        super().focusInEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Keeps the current row in view if it was, as when a bar appears under the table."""
        index = self.currentIndex()
        was_in_view = index.isValid() and 0 <= self.visualRect(index).top() < event.oldSize().height()
        super().resizeEvent(event)
        if was_in_view:
            self.scrollTo(index)

    def keyboardSearch(self, search: str) -> None:
        """Does nothing: letters are answers here, and Qt's search would format every row."""

    def _put_on_clipboard(self, text: str) -> None:
        self._session.copied_hash = hash(text)
        QApplication.clipboard().setText(text)

    def _fit_first_column(self) -> None:
        source = self._session.document.source
        widest = max("0,000", f"{len(source.text):,}", "00:00:00" if source.fields else "", key=len)
        widest = (
            "Count" if isinstance(self.rows, CountedRows) else "a-file-name.txt" if source.files else widest
        )
        self.setColumnWidth(PLACE, self.fontMetrics().horizontalAdvance(widest) + 18)

    def _select_words(self) -> None:
        if not self._is_syncing and (item := self.item) is not None:
            self._is_syncing, start = True, self.rows.starts.item(item)
            self._session.select(
                start if isinstance(self.rows, SwitchRows) else self.rows.ends.item(item), start
            )
            self._is_syncing = False
            self.moved.emit()

    def _follow_cursor(self) -> None:
        if not self._is_syncing:
            row = self.queue_model.row_at(self._session.selection[0])
            if row is not None or isinstance(self.rows, SwitchRows):
                self._set_row(row, True)

    def _set_row(self, row: int | None, scrolls: bool) -> None:
        selection = self.selectionModel()
        self._is_syncing = True
        self.setAutoScroll(False)
        if row is None:
            selection.clear()
        else:
            flags = selection.SelectionFlag
            selection.setCurrentIndex(self.queue_model.index(row, 0), flags.ClearAndSelect | flags.Rows)
            if scrolls:
                self.scrollTo(self.currentIndex())
        self.setAutoScroll(True)
        self._is_syncing = False
        self.moved.emit()
