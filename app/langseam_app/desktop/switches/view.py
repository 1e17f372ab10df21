"""The table of switches, with its filters."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QItemSelectionModel, QModelIndex, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QFrame,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from langseam_app.counts import format_count
from langseam_app.desktop import theme
from langseam_app.desktop.jobs.worker import Worker
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.switches.model import CONFIDENCE, LANGUAGES, PLACE, WORDS, SwitchModel
from langseam_app.desktop.widgets.basic import bar, caption, column, name_widget
from langseam_app.desktop.widgets.item_table import Index
from langseam_app.desktop.widgets.language_filter import LanguageFilter

CONFIDENCE_LIMITS = (0.99, 0.9, 0.7, 0.5)
_Align = Qt.AlignmentFlag


class TwoLineDelegate(QStyledItemDelegate):
    """Paints the cells of `model` on two lines, in the languages' colours from `session`.

    For languages and words, the first line is what precedes the switch and the second is what follows it.
    """

    def __init__(self, model: SwitchModel, session: Session) -> None:
        super().__init__(model)
        self._model, self._session = model, session

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, section, cell, metrics = (
            self._model.row(index.row()),
            index.column(),
            option.rect,
            option.fontMetrics,
        )
        lines = row.cells[section]
        painter.setLayoutDirection(Qt.LayoutDirection.LayoutDirectionAuto)
        painter.fillRect(cell, theme.background())
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(cell, theme.faded(theme.accent(), 0.16))
        painter.fillRect(cell.left(), cell.bottom(), cell.width(), 1, theme.faded(theme.rule(), 0.6))
        top = cell.center().y() - len(lines) * metrics.height() // 2
        for number, line in enumerate(lines):
            box = QRect(cell.left() + 5, top + number * metrics.height(), cell.width() - 10, metrics.height())
            if section == LANGUAGES and line:
                colour = self._session.colours.of(row.switch.after if number else row.switch.before)
                painter.fillRect(box.left(), box.top() + 2, 4, box.height() - 3, colour)
                box.setLeft(box.left() + 9)
            before = section in (LANGUAGES, WORDS) and number == 0
            elision = (
                Qt.TextElideMode.ElideLeft if before and section == WORDS else Qt.TextElideMode.ElideRight
            )
            side = _Align.AlignRight if section in (PLACE, CONFIDENCE) else _Align.AlignLeft
            painter.setPen(theme.muted() if before else theme.foreground())
            flags = side | _Align.AlignAbsolute | _Align.AlignVCenter | Qt.TextFlag.TextDontClip
            painter.drawText(box, flags, metrics.elidedText(line, elision, box.width()))


class SwitchTable(QWidget):
    """The table of the switches in `session`, with its filters. Its selected row follows the cursor."""

    delete_asked = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._is_syncing = False
        self._copier = Worker(self)
        self.model = SwitchModel(session)
        self.view = self._make_view()
        self.count = caption()
        self.language_filter = LanguageFilter(session, "Show the switches of one language")
        self.confidence_filter = name_widget(QComboBox(), "Show only switches of low confidence")
        self.confidence_filter.addItem("Any confidence", np.inf)
        for limit in CONFIDENCE_LIMITS:
            self.confidence_filter.addItem(f"Below {limit:.0%}", limit)
        self._repaint = QTimer(self, singleShot=True, interval=100)  # after the text and the plot
        self._repaint.timeout.connect(self.view.viewport().update)
        self._play_refresh = QTimer(self, singleShot=True, interval=250)
        self._play_refresh.timeout.connect(self._refresh)
        self._rows = 0
        column(bar(self.count, self.language_filter, self.confidence_filter), self.view, within=self)

        for box in (self.language_filter, self.confidence_filter):
            box.currentIndexChanged.connect(self._filter)
        self.view.selectionModel().currentRowChanged.connect(self._go_to_row)
        self.view.clicked.connect(self._go_to_row)
        self.view.horizontalHeader().sortIndicatorChanged.connect(self._show_new_order)
        session.opened.connect(self._clear_filters)
        session.findings_changed.connect(self._show_findings)
        session.recoloured.connect(self.view.viewport().update)
        session.selected.connect(self._show_selection)

    def copy(self) -> None:
        """Copies the selected rows, or all if none is selected, in a form that pastes into a spreadsheet."""
        rows = self._selected_rows()
        rows = rows if len(rows) else np.arange(self.model.rowCount())
        self._copier.call(
            self.model.rows_to_copy(rows).as_tab_separated,
            self._put_on_clipboard,
        )

    def _put_on_clipboard(self, text: str) -> None:
        self._session.copied_hash = hash(text)
        QApplication.clipboard().setText(text)

    def _selected_rows(self) -> NDArray[np.intp]:
        """Returns the selected rows' numbers. Qt's `selectedRows` would slowly make an object for each."""
        selection, selected = self.view.selectionModel().selection(), np.zeros(self.model.rowCount(), bool)
        for each in map(selection.at, range(selection.count())):
            selected[each.top() : each.bottom() + 1] = True
        return np.flatnonzero(selected)

    def _make_view(self) -> QTableView:
        view = _TableView(self)
        view.setAccessibleName("Switches")
        view.setModel(self.model)
        view.setItemDelegate(TwoLineDelegate(self.model, self._session))
        view.setFrameShape(QFrame.Shape.NoFrame)
        view.setShowGrid(False)
        view.setTabKeyNavigation(False)
        view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        view.verticalHeader().hide()
        view.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        view.verticalHeader().setDefaultSectionSize(2 * view.fontMetrics().height() + 9)
        header = view.horizontalHeader()
        # Given the view's selection model, a header would check every row to see if a column is selected.
        header.setSelectionModel(QItemSelectionModel(self.model, header))
        view.verticalHeader().setSelectionModel(header.selectionModel())
        header.setSectionResizeMode(WORDS, QHeaderView.ResizeMode.Stretch)
        for section, widest in ((LANGUAGES, "Change within    "), (CONFIDENCE, "set by   ")):
            header.resizeSection(section, view.fontMetrics().horizontalAdvance(widest) + 10)
        view.sortByColumn(PLACE, Qt.SortOrder.AscendingOrder)
        view.setSortingEnabled(True)
        return view

    def _clear_filters(self) -> None:
        self.confidence_filter.setCurrentIndex(0)
        self.view.scrollToTop()

    def _filter(self) -> None:
        self.model.language, self.model.confidence_limit = (
            self.language_filter.tag,
            self.confidence_filter.currentData(),
        )
        self._refresh()

    def _show_findings(self) -> None:
        """Refreshes the table. During Play, changes that add or remove no row are shown less often."""
        if not self._session.playing or len(self._session.findings.listed) != self._rows:
            self._refresh()
        elif not self._play_refresh.isActive():
            self._play_refresh.start()

    def _refresh(self) -> None:
        session = self._session
        self._play_refresh.stop()
        self._rows = len(session.findings.listed)
        self.model.refresh()
        if not self._repaint.isActive():
            self._repaint.start()
        shown, total, switches = (
            self.model.rowCount(),
            len(session.findings.listed),
            len(session.findings.offsets),
        )
        count = format_count(switches, "switch")
        if not session.findings.is_complete or session.document.is_preview:
            count += " so far"
        self.count.setText(count if shown == total else f"{shown:,} of {total:,}")
        source = session.document.source
        widest = max("0,000", f"{len(source.text):,}", "00:00:00" if source.fields else "", key=len)
        widest = "a-file-name.txt" if source.files else widest
        self.view.setColumnWidth(PLACE, self.view.fontMetrics().horizontalAdvance(widest) + 18)
        if session.playing:
            self.view.scrollToBottom()
        elif len(self._selected_rows()) <= 1:
            self._select_row_at_cursor(scroll=False)

    def _show_new_order(self) -> None:
        self.view.viewport().update()
        self._show_selection()

    def _go_to_row(self, index: QModelIndex) -> None:
        if index.isValid() and not self._is_syncing:
            self._is_syncing = True
            self._session.select(self.model.row(index.row()).switch.offset)
            self._is_syncing = False

    def _show_selection(self) -> None:
        if not self._is_syncing:
            self._select_row_at_cursor(scroll=True)

    def _select_row_at_cursor(self, *, scroll: bool) -> None:
        """Selects the row of the span at the cursor, or else of the last switch before it."""
        row = self.model.row_at(self._session.selection[0])
        selection = self.view.selectionModel()
        self._is_syncing = True
        self.view.setAutoScroll(scroll)
        if row is None:
            selection.clear()
        else:
            flags = selection.SelectionFlag
            selection.setCurrentIndex(self.model.index(row, 0), flags.ClearAndSelect | flags.Rows)
        self.view.setAutoScroll(True)
        self._is_syncing = False


class _TableView(QTableView):
    """A table view in which the Delete key asks `table` to delete the current switch."""

    def __init__(self, table: SwitchTable) -> None:
        super().__init__()
        self._table = table

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Delete):
            index = self.currentIndex()
            if not index.isValid() or self._table.model.row(index.row()).switch.before:  # a real switch
                self._table.delete_asked.emit()
        else:
            super().keyPressEvent(event)
