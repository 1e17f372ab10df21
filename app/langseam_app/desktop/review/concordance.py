"""The concordance (keyword in context) at the bottom of the Phrases panel."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from langseam.formats.shared.safe_text import words_after
from langseam_app.desktop.document.display_text import short_tag
from langseam_app.desktop.document.phrases import NOWHERE, Occurrences
from langseam_app.desktop.document.places import context, place_at
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.widgets.item_table import Column, Index, ItemTable

BEFORE, WORDS, AFTER, LANGUAGE = range(4)


class Concordance(ItemTable):
    """Lists ranges of the text of `session`, each with its context and its current language.

    Choosing a row selects its range in the other views.
    """

    def __init__(self, session: Session) -> None:
        columns = [
            Column("Before", lambda item: self._context(item, 40)[0].rstrip(), align_right=True),
            Column("Words", self._words, "Words"),
            Column("After", lambda item: self._context(item, 40)[1].lstrip()),
            Column("In", self._language, "0000"),
        ]
        super().__init__("Concordance", columns, self._tip)
        self._session, self.places = session, NOWHERE
        self.setItemDelegate(_KeywordDelegate(self))
        self.chosen.connect(lambda item: session.select(*reversed(self._range(item))))
        session.findings_changed.connect(self.viewport().update)

    def show_places(self, places: Occurrences) -> None:
        """Replaces the rows with `places`."""
        self.places = places
        self.show_items(np.arange(len(places.starts)))
        self.scrollToTop()
        widths = [
            self.fontMetrics().horizontalAdvance(self._words(item)) for item in self.item_model.items[:30]
        ]
        self.setColumnWidth(WORDS, min(int(1.15 * max([40, *widths])) + 12, self.width() // 3))

    def _range(self, item: int) -> tuple[int, int]:
        return self.places.starts.item(item), self.places.ends.item(item)

    def _context(self, item: int, width: int) -> tuple[str, str]:
        return context(self._session.document.source, *self._range(item), width)

    def _words(self, item: int) -> str:
        return words_after(self._session.document.text[slice(*self._range(item))], 0, 80)

    def _language(self, item: int) -> str:
        span = self._session.findings.span_at(self._range(item)[0])
        return short_tag(span.language) if span else ""

    def _tip(self, item: int) -> str:
        place = place_at(self._session.document.source, self._range(item)[0])
        return f"{place}\n{self._words(item).join(self._context(item, 120))}"


class _KeywordDelegate(QStyledItemDelegate):
    """Shows the keyword in bold, and shortens the text before it from the left."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.font.setBold(index.column() == WORDS)
        if index.column() == BEFORE:
            option.textElideMode = Qt.TextElideMode.ElideLeft
