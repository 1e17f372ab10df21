"""A table of numbered items that sorts in NumPy, and makes a cell only when it is shown."""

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
    heading: str
    cell: Callable[[int], str]
    width: str = ""  # as wide as this text, or else it shares what room is left
    keys: Callable[[], ArrayLike] | None = None  # by item, to sort by. Without them, the items' own order.
    to_right: bool = False


class ListingModel(QAbstractTableModel):
    def __init__(self, view: QTableView, columns: Sequence[Column], tip: Callable[[int], str] | None) -> None:
        super().__init__(view)
        self.columns, self._tip = columns, tip
        self.items: Items = np.empty(0, np.int64)  # by row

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
                if self.columns[index.column()].to_right
                else Qt.AlignmentFlag.AlignLeft
            )
            return side | Qt.AlignmentFlag.AlignAbsolute | Qt.AlignmentFlag.AlignVCenter
        if role == _Role.ToolTipRole:
            text = self._tip(self.items.item(index.row())) if self._tip else str(self.data(index))
            return "".join(map(plain_tip, filter(None, text.split("\n"))))
        return None


class Listing(QTableView):
    chosen = Signal(int)  # the user has clicked an item, or moved to it with the keys

    def __init__(self, name: str, columns: Sequence[Column], tip: Callable[[int], str] | None = None) -> None:
        """A `tip` gives plain lines for an item."""
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.listed = ListingModel(self, columns, tip)
        self._is_placing = False
        self.setAccessibleName(name)
        self.setModel(self.listed)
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
        header.sortIndicatorChanged.connect(lambda: self.show_items(np.sort(self.listed.items), self.current))
        self.selectionModel().currentRowChanged.connect(self._choose)
        self.clicked.connect(self._choose)

    @property
    def current(self) -> int | None:
        index = self.currentIndex()
        return self.listed.items.item(index.row()) if index.isValid() else None

    def show_items(self, items: Items, current: int | None = None) -> None:
        """They rise. The view stays where it was scrolled to."""
        header, model, scroll = self.horizontalHeader(), self.listed, self.verticalScrollBar().value()
        if header.isSortIndicatorShown() and (number := header.sortIndicatorSection()) >= 0:
            keys = np.asarray(by())[items] if (by := model.columns[number].keys) else items
            falling = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
            items = items[np.argsort(-keys if falling else keys, kind="stable")]
        if len(items) == len(model.items):
            model.items = items
            self.viewport().update()
        else:
            model.beginResetModel()
            model.items = items
            model.endResetModel()
            self.verticalScrollBar().setValue(scroll)
        self.mark(current, scroll=False)

    def mark(self, item: int | None, *, scroll: bool = True) -> None:
        """Make it the current one, without choosing it."""
        rows = np.flatnonzero(self.listed.items == item)[:1].tolist() if item is not None else []
        self._is_placing = True
        self.setAutoScroll(scroll)
        if rows:
            self.setCurrentIndex(self.listed.index(rows[0], 0))
        else:
            self.selectionModel().clear()
        self.setAutoScroll(True)
        self._is_placing = False

    def _choose(self) -> None:
        if not self._is_placing and (item := self.current) is not None:
            self.chosen.emit(item)


def ranks(names: Sequence[str]) -> Items:
    """Keys that sort these by the alphabet."""
    folded = [*map(str.casefold, names)]
    return np.argsort(np.array(sorted(range(len(folded)), key=folded.__getitem__), np.int64))


def matching(names: Sequence[str], query: str) -> NDArray[np.bool_]:
    """Which of these hold the query, in any case."""
    if not (query := query.strip().casefold()):
        return np.ones(len(names), np.bool_)
    return np.fromiter((query in name.casefold() for name in names), np.bool_, len(names))
