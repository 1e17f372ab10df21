"""The Contents panel: a text's files, chapters, speakers or rows, each with its languages and switches."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QComboBox, QLineEdit, QStyledItemDelegate, QStyleOptionViewItem

from langseam.formats.registry import FILE
from langseam.formats.shared.safe_text import printable
from langseam.formats.source import Source, UnreadableFile
from langseam.profiles.names import language_name
from langseam_app.counts import format_count
from langseam_app.desktop import theme
from langseam_app.desktop.document.contents import Contents, GroupStatistics, groupings
from langseam_app.desktop.document.display_text import percent
from langseam_app.desktop.document.findings import Findings
from langseam_app.desktop.jobs.file_reading import without_option
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.widgets.background_panel import BackgroundPanel
from langseam_app.desktop.widgets.basic import bar, caption, column, name_widget
from langseam_app.desktop.widgets.item_table import Column, Index, ItemTable, match_names

NAME, LANGUAGES, SWITCHES = range(3)


def _tally_groups(known: Contents | None, source: Source, field: str, findings: Findings) -> GroupStatistics:
    return GroupStatistics.of(known or Contents.of(source, field), findings)


class ContentsPanel(BackgroundPanel):
    """Lists the groups of parts in `session`, by the field that the user chooses.

    The table's items are numbered with the files that could not be read first, and then the groups.
    """

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._tally: GroupStatistics | None = None
        self._depths = np.empty(0, np.int64)  # of each group
        self._unread: tuple[UnreadableFile, ...] = ()
        self.grouping = name_widget(QComboBox(), "What to list")
        self.search = name_widget(
            QLineEdit(placeholderText="Search", clearButtonEnabled=True), "Search by name"
        )
        self.count = caption()
        self.view = ItemTable(
            "Contents",
            [
                Column("Name", self._indented_name),
                Column(
                    "Languages", self._languages, "Languages", partial(self._sort_keys, self._language_keys)
                ),
                Column(
                    "Switches",
                    self._switches,
                    "Switches",
                    partial(self._sort_keys, lambda each: each.switches),
                    True,
                ),
            ],
            lambda item: f"{self._name(item)}\n{self._languages(item)}",
        )
        self.view.setItemDelegateForColumn(LANGUAGES, _ShareBarDelegate(self))
        column(
            bar(self.grouping, self.search, self.count, stretched=1),
            self.view,
            within=self,
        )

        self.grouping.activated.connect(self._regroup)
        self.search.textChanged.connect(self._list_items)
        session.filtered.connect(self._list_items)
        self.view.chosen.connect(partial(self._go_to, next_occurrence=False))
        self.view.activated.connect(lambda: self._go_to(self.view.current, next_occurrence=True))
        session.opened.connect(self._show_document)
        session.selected.connect(lambda: self.view.set_current(self._item_at_cursor()))
        session.recoloured.connect(self.view.viewport().update)

    def shares_in(self, item: int) -> dict[str, float] | None:
        """Returns each language's share of `item`, or None if it is a file that could not be read."""
        group = item - len(self._unread)
        return self._tally.shares_in(group) if self._tally and group >= 0 else None

    def refresh(self) -> None:
        """Starts counting each group's languages and switches in the background."""
        source, field = self.session.state.source, self.grouping.currentData()
        if field in source.fields:
            known = self._tally and self._tally.contents
            self.worker.call(
                partial(_tally_groups, known, source, field, self.session.findings), self._show_tally
            )

    def _show_document(self) -> None:
        self.grouping.clear()
        for field in groupings(self.session.state.source):
            self.grouping.addItem(f"{field.title()}s", field)
        if not self.session.state.replaces_preview:
            self.search.clear()
        self._show_tally(None)

    def _regroup(self) -> None:
        self._show_tally(None)
        self.refresh()

    def _show_tally(self, tally: GroupStatistics | None) -> None:
        self._tally = tally
        self._depths = tally.contents.depths() if tally else np.empty(0, np.int64)
        self._unread = (
            self.session.state.source.unreadable_files if tally and tally.contents.field == FILE else ()
        )
        self._list_items()

    def _list_items(self) -> None:
        tally, tag = self._tally, self.session.language_filter
        names = [each.label for each in self._unread] + (tally.contents.names if tally else [])
        kept = match_names(names, self.search.text())
        if tag:
            kept &= self._sort_keys(self._language_keys) > 0
        self.view.show_items(np.flatnonzero(kept), self._item_at_cursor())
        whole = format_count(len(names), tally.contents.field) if tally else ""
        having = f" have {language_name(tag)}" if tag else ""
        self.count.setText(whole if kept.all() else f"{kept.sum():,} of {len(names):,}{having}")

    def _item_at_cursor(self) -> int | None:
        tally = self._tally
        return len(self._unread) + tally.contents.group_at(self.session.selection[0]) if tally else None

    def _go_to(self, item: int | None, *, next_occurrence: bool) -> None:
        """Jumps to the start of `item`, or to its `next_occurrence`, such as a speaker's next turn."""
        group = -1 if item is None else item - len(self._unread)
        if self._tally and group >= 0 and (next_occurrence or item != self._item_at_cursor()):
            after = self.session.cursor if next_occurrence else -1
            self.session.jump(self._tally.contents.start_after(group, after))

    def _sort_keys(self, by_group: Callable[[GroupStatistics], ArrayLike]) -> np.ndarray:
        """Returns a key for every item: -1 for the unread files, and `by_group` for the groups."""
        return np.append(np.full(len(self._unread), -1), by_group(self._tally) if self._tally else [])

    def _language_keys(self, tally: GroupStatistics) -> ArrayLike:
        """Returns each group's share of the language in the filter, or else how mixed the group is."""
        return tally.shares_of(tag) if (tag := self.session.language_filter) else tally.mixedness()

    def _name(self, item: int) -> str:
        if self._tally and item >= len(self._unread):
            return self._tally.contents.names[item - len(self._unread)]
        return printable(self._unread[item].label)

    def _indented_name(self, item: int) -> str:
        group = item - len(self._unread)
        return "\N{EM SPACE}" * (self._depths.item(group) if group >= 0 else 0) + self._name(item)

    def _languages(self, item: int) -> str:
        if (shares := self.shares_in(item)) is None:
            return f"Not read: {printable(without_option(self._unread[item].cause))}"
        return ", ".join(f"{language_name(tag)} {percent(share)}" for tag, share in shares.items())

    def _switches(self, item: int) -> str:
        group = item - len(self._unread)
        return f"{self._tally.switches[group]:,}" if self._tally and group >= 0 else ""


class _ShareBarDelegate(QStyledItemDelegate):
    """Paints a group's languages as a stacked bar."""

    def __init__(self, panel: ContentsPanel) -> None:
        super().__init__(panel)
        self._panel = panel

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        """Hides the cell's text, which is for screen readers, unless it says why a file was not read."""
        super().initStyleOption(option, index)
        option.palette.setColor(option.palette.ColorRole.Text, theme.alarm())
        if self._shares(index) is not None:
            option.text = ""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if (shares := self._shares(index)) is not None:
            box, colours = QRectF(option.rect).adjusted(4, 7, -4, -7), self._panel.session.colours
            painter.fillRect(box, theme.rule())
            left = box.left()
            for tag in self._panel.session.state.in_legend_order(shares):
                width = shares[tag] * box.width()
                painter.fillRect(QRectF(left, box.top(), width, box.height()), colours.of(tag))
                left += width

    def _shares(self, index: Index) -> dict[str, float] | None:
        return self._panel.shares_in(self._panel.view.item_model.items.item(index.row()))
