"""The keys and buttons that answer a row of the queue."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QMenu, QPushButton, QSizePolicy, QVBoxLayout, QWidget

from langseam.profiles.names import language_name
from langseam.result import CATEGORIES, NEUTRAL, UNKNOWN
from langseam_app.desktop.document.analysis import PENDING
from langseam_app.desktop.document.queue_rows import DifferenceRows
from langseam_app.desktop.review.commands import CorrectionCommands
from langseam_app.desktop.review.queue_table import QueueTable
from langseam_app.desktop.session.document_state import LEGEND_SIZE
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.widgets.basic import add_keys, caption, menu_text

MOST_OFFERED = 3  # languages that get a button


class Answers(QWidget):
    """Sets the language of the rows that are selected in `table`, through the commands `correcting`.

    A number key always gives the language with that number in the legend of `session`. Only the languages
    that are plausible for the row have a button.
    """

    answering = Signal()  # an answer is about to be made
    confirmed = Signal()  # an answer has repeated a correction, so the session signals no change

    def __init__(self, session: Session, table: QueueTable, correcting: CorrectionCommands) -> None:
        super().__init__()
        self._session, self._table, self._correcting = session, table, correcting
        self._offered: list[str] = []
        self.buttons = [QPushButton() for _ in range(MOST_OFFERED)]
        self.other_button, self.hint = QPushButton("Other"), caption()
        self.hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        menu = QMenu(self)
        self.other_button.setMenu(menu)
        others: dict[str, Callable[[], object]] = {
            language_name(tag): partial(self.give, tag) for tag in CATEGORIES
        }
        for name, run in (others | {"Other Language…": self._ask_language}).items():
            menu.addAction(f"{name}\t{name[0]}", run)
            add_keys(table, run, name[0])
        for number in range(LEGEND_SIZE):
            add_keys(table, partial(self._give_numbered, number), str(number + 1))
        add_keys(table, self.confirm, "Return", "Enter")
        add_keys(table, self.give_theirs, "K")

        row = QHBoxLayout()
        for number, button in enumerate(self.buttons):
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            button.clicked.connect(partial(self._give_offered, number))
            row.addWidget(button, 1)
        row.addWidget(self.other_button)
        for button in (*self.buttons, self.other_button):
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so that a click leaves the keys with the table
        layout = QVBoxLayout(self)
        layout.setContentsMargins(6, 6, 6, 4)
        layout.setSpacing(4)
        layout.addLayout(row)
        layout.addWidget(self.hint)
        table.moved.connect(self.refresh)

    @property
    def item(self) -> int | None:
        """The item to answer, or None if there is none or the text cannot be corrected now."""
        item = self._table.item if self._session.can_correct else None
        return None if item is None or self._table.rows.language(item) == PENDING else item

    def give(self, tag: str) -> None:
        """Sets the selected rows to the language `tag`. If there is just one, goes on to the next row."""
        table, session = self._table, self._session
        if (item := self.item) is None:
            return
        self.answering.emit()
        rows, items, earlier = table.rows, table.selected_items, session.document.corrections
        if len(items) > 1:
            rows.note_answer(items, tag)
            self._correcting.set_all(partial(rows.extents, items), tag)
        else:
            rows.note_answer(items := np.array([item]), tag)
            corrections = session.document.corrections.with_language_at(*rows.extents(items), tag)
            # The move comes first, since the correction may remove the row. Undo returns to it.
            table.go_to_unreviewed(table.currentIndex().row() + 1)
            session.correct(corrections, rows.starts.item(item))
        if session.document.corrections is earlier:
            self.confirmed.emit()

    def confirm(self) -> None:
        """Answers with the language that the current row has now."""
        if (item := self.item) is not None:
            self.give(self._table.rows.language(item))

    def give_theirs(self) -> None:
        """Answers with the language of the file that the rows differ from, if they are such a list."""
        if (item := self.item) is not None and isinstance(self._table.rows, DifferenceRows):
            self.give(self._table.rows.other(item))

    def refresh(self) -> None:
        """Offers the languages that are plausible for the current row."""
        item, rows, legend = self.item, self._table.rows, self._session.state.legend
        own, theirs = ("", "") if item is None else (rows.language(item), rows.other(item))
        theirs = theirs if isinstance(rows, DifferenceRows) else ""
        keys = {theirs: "K", own: "↵"} | {tag: str(number) for number, tag in enumerate(legend, 1)}
        plausible = [] if item is None else [tag for tag in self._plausible(item) if tag and tag in keys]
        self._offered = sorted(plausible[:MOST_OFFERED], key=keys.__getitem__)
        for number, button in enumerate(self.buttons):
            button.setVisible(number < len(self._offered))
            for tag in self._offered[number : number + 1]:
                button.setText(f"{keys[tag]}  {menu_text(language_name(tag))}")
                button.setDefault(tag == own)
        self.other_button.setVisible(item is not None)
        hint = (
            f"Enter {'takes' if theirs else 'keeps'} {language_name(own)}. "
            if own
            else "Choose a row to set its language."
        )
        if theirs:
            hint += f"K takes {language_name(theirs)}."
        elif own:
            hint += "E lists every place with these words."
        self.hint.setText(hint)

    def _plausible(self, item: int) -> list[str]:
        """Returns the row's own languages, then its neighbour's, the main one and the usual foreign one."""
        rows, findings = self._table.rows, self._table.rows.findings
        tags = [rows.language(item), rows.other(item)]
        foreign = {tag: share for tag, share in findings.shares.items() if tag not in (UNKNOWN, *NEUTRAL)}
        foreign.pop(findings.main_language, None)
        usual = [tag for tag, share in foreign.items() if 2 * share > sum(foreign.values())]
        if tags[0] != findings.main_language:
            before = findings.languages[max(rows.spans.item(item) - 1, 0)]
            tags += [findings.result.tags[before], findings.main_language, *usual]
        elif not tags[1]:
            tags += usual or [*foreign][:1]
        return [*dict.fromkeys(tags)]

    def _give_offered(self, number: int) -> None:
        self._table.setFocus()
        self.give(self._offered[number])

    def _give_numbered(self, number: int) -> None:
        for tag in self._session.state.legend[number : number + 1]:
            self.give(tag)

    def _ask_language(self) -> None:
        if (item := self.item) is not None:
            rows = self._table.rows
            self._correcting.ask_language_of(rows.starts.item(item), rows.ends.item(item), self.give)
