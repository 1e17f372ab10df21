"""A table for long lists, which sorts in NumPy and formats a cell only when it is shown.

Each row shows an item, which is an integer index into data that the table's owner holds.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtWidgets import QFrame, QHeaderView, QTableView

from langseam_app.desktop.widgets.basic import plain_tip

Index = QModelIndex | QPersistentModelIndex
Items = NDArray[np.int64]
ROOT = QModelIndex()
_Role = Qt.ItemDataRole


class Column(NamedTuple):
    """The definition of one column of an `ItemTable`.

    Args:
        heading: The text in the header.
        cell: Returns the text to show for an item.
        width: A sample text that sets the column's width. Columns without one share the remaining width.
        keys: Returns a numeric sort key for every item. Without it, the column sorts by the items' indices.
        align_right: Whether the cells are aligned to the right.
    """

    heading: str
    cell: Callable[[int], str]
    width: str = ""
    keys: Callable[[], ArrayLike] | None = None
    align_right: bool = False


class ItemModel(QAbstractTableModel):
    """The Qt model of an `ItemTable`. It takes the table as `view`, and the table's `columns` and `tip`."""

    def __init__(self, view: QTableView, columns: Sequence[Column], tip: Callable[[int], str] | None) -> None:
        super().__init__(view)
        self.columns, self._tip = columns, tip
        self.items: Items = np.empty(0, np.int64)  # the item in each row

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.items)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        shown = role == _Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self.columns[section].heading if shown else None

    def data(self, index: Index, role: int = 0) -> object:
        if role == _Role.DisplayRole:
            return self.columns[index.column()].cell(self.items.item(index.row()))
        if role == _Role.TextAlignmentRole:
            side = (
                Qt.AlignmentFlag.AlignRight
                if self.columns[index.column()].align_right
                else Qt.AlignmentFlag.AlignLeft
            )
            return side | Qt.AlignmentFlag.AlignAbsolute | Qt.AlignmentFlag.AlignVCenter
        if role == _Role.ToolTipRole:
            text = self._tip(self.items.item(index.row())) if self._tip else str(self.data(index))
            return "".join(map(plain_tip, filter(None, text.split("\n"))))
        return None


class ItemTable(QTableView):
    """A sortable table of items, of which at most one is selected.

    Args:
        name: The table's name for screen readers.
        columns: The columns, from left to right.
        tip: Returns an item's tooltip as lines of plain text. By default the tooltip is the cell's text.
    """

    chosen = Signal(int)  # the user has clicked an item, or moved to it with the keys

    def __init__(self, name: str, columns: Sequence[Column], tip: Callable[[int], str] | None = None) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.item_model = ItemModel(self, columns, tip)
        self._is_setting_current = False
        self.setAccessibleName(name)
        self.setModel(self.item_model)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        rows, header, metrics = self.verticalHeader(), self.horizontalHeader(), self.fontMetrics()
        rows.hide()
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        rows.setDefaultSectionSize(metrics.height() + 8)
        header.setHighlightSections(False)
        for number, column in enumerate(columns):
            if column.width:
                header.resizeSection(number, metrics.horizontalAdvance(column.width) + 24)
            else:
                header.setSectionResizeMode(number, QHeaderView.ResizeMode.Stretch)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(any(column.keys for column in columns))
        header.sortIndicatorChanged.connect(
            lambda: self.show_items(np.sort(self.item_model.items), self.current)
        )
        self.selectionModel().currentRowChanged.connect(self._emit_chosen)
        self.clicked.connect(self._emit_chosen)

    @property
    def current(self) -> int | None:
        """The selected item, if there is one."""
        index = self.currentIndex()
        return self.item_model.items.item(index.row()) if index.isValid() else None

    def show_items(self, items: Items, current: int | None = None) -> None:
        """Shows `items` in the user's sort order and selects `current`, without scrolling.

        The items must be given in ascending order.
        """
        header, model, scroll = self.horizontalHeader(), self.item_model, self.verticalScrollBar().value()
        if header.isSortIndicatorShown() and (number := header.sortIndicatorSection()) >= 0:
            keys = np.asarray(sort_keys())[items] if (sort_keys := model.columns[number].keys) else items
            descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
            items = items[np.argsort(-keys if descending else keys, kind="stable")]
        if len(items) == len(model.items):
            model.items = items
            self.viewport().update()
        else:
            model.beginResetModel()
            model.items = items
            model.endResetModel()
            self.verticalScrollBar().setValue(scroll)
        self.set_current(current, scroll=False)

    def set_current(self, item: int | None, *, scroll: bool = True) -> None:
        """Selects `item` without emitting `chosen`, and brings it into view if `scroll` is set.

        The selection is cleared if the item is None or is not listed.
        """
        rows = np.flatnonzero(self.item_model.items == item)[:1].tolist() if item is not None else []
        self._is_setting_current = True
        self.setAutoScroll(scroll)
        if rows:
            self.setCurrentIndex(self.item_model.index(rows[0], 0))
        else:
            self.selectionModel().clear()
        self.setAutoScroll(True)
        self._is_setting_current = False

    def _emit_chosen(self) -> None:
        if not self._is_setting_current and (item := self.current) is not None:
            self.chosen.emit(item)


def alphabetical_ranks(names: Sequence[str]) -> Items:
    """Returns the position of each of `names` in alphabetical order, ignoring case."""
    folded = [*map(str.casefold, names)]
    return np.argsort(np.array(sorted(range(len(folded)), key=folded.__getitem__), np.int64))


def match_names(names: Sequence[str], query: str) -> NDArray[np.bool_]:
    """Returns whether each of `names` contains `query`, ignoring case. An empty query matches all."""
    if not (query := query.strip().casefold()):
        return np.ones(len(names), np.bool_)
    return np.fromiter((query in name.casefold() for name in names), np.bool_, len(names))
