"""The Check panel: the passages where the file's own language marks and the tracker disagree."""

from collections.abc import Iterator, Sequence

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QPushButton, QWidget

from langseam import formats
from langseam.formats.checking import Comparison, Disagreement, can_check
from langseam.formats.documents.mark_plan import profiles_for
from langseam.formats.shared.safe_text import printable, words_after
from langseam.formats.source import Work
from langseam.profiles.names import core_language, language_name
from langseam.ranges import Ranges
from langseam.result import UNKNOWN
from langseam_app.desktop.document.display_text import percent
from langseam_app.desktop.document.places import place_at
from langseam_app.desktop.jobs.subprocess_call import call_in_subprocess_if_large
from langseam_app.desktop.jobs.worker import Worker
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.widgets.basic import bar, caption, column, menu_text
from langseam_app.desktop.widgets.item_table import Column, ItemTable


def tracker_tag(declared: str) -> str:
    """Returns the tracker's tag for the language that a file marks as `declared`.

    For a language without a profile this is the primary subtag, or `und` if that is malformed.
    """
    language = core_language(declared)
    return next(
        iter(profiles_for(declared)), language if language.isascii() and language.isalpha() else UNKNOWN
    )


def _is_answered(passage: Disagreement, answers: Ranges) -> bool:
    """Returns whether `answers` cover the whole of `passage`."""
    ranges = answers.within(passage.start, passage.end)
    return (
        sum(min(end, passage.end) - max(start, passage.start) for start, end, _ in ranges)
        == passage.end - passage.start
    )


def _check_steps(steps: Iterator[Work | None]) -> Iterator[Comparison | None]:
    """Compares the finished work with its file's marks. Yields None for the steps before that."""
    for work in steps:
        yield call_in_subprocess_if_large(formats.check, work) if work else None


class CheckPanel(QWidget):
    """Lists the disagreements in `session`, and lets the user accept either language for each.

    An answer is stored as a correction, so it can be undone and it goes into a marked copy of the file.
    """

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._passages: Sequence[Disagreement] = ()
        self._problems: Sequence[str] = ()
        self._checked = self._selects_when_checked = False
        self._worker = Worker(self)
        self._delay = QTimer(self, singleShot=True, interval=300)  # not at each keystroke
        self.status = caption(wrap=True)
        columns = [
            Column("Line", lambda item: f"{self._passages[item].line:,}", "0,000"),
            Column("Marked", lambda item: printable(self._passages[item].declared), "Marked"),
            Column("Found", lambda item: self._passages[item].detected, "Found"),
            Column("Text", lambda item: words_after(self._passages[item].text, 0, 80)),
            Column("Sure", lambda item: percent(self._passages[item].confidence), "Sure"),
        ]
        self.view = ItemTable("Passages to review", columns, self._tip)
        self.take_button, self.keep_button = QPushButton(), QPushButton()
        for button in (self.take_button, self.keep_button):
            button.setMinimumWidth(100)
        column(
            bar(self.status),
            self.view,
            bar(self.take_button, self.keep_button, stretched=None),
            stretched=1,
            within=self,
        )

        self._delay.timeout.connect(self._check)
        self._worker.failed.connect(self.status.setText)
        self.view.chosen.connect(self._go_to_passage)
        self.take_button.clicked.connect(self.take_found)
        self.keep_button.clicked.connect(self.keep_marked)
        for signal in (session.opened, session.text_changed, session.extended, session.settings_changed):
            signal.connect(self._reset)
        session.findings_changed.connect(self._refresh)

    @property
    def current(self) -> Disagreement | None:
        """The selected passage, if there is one."""
        return None if (item := self.view.current) is None else self._passages[item]

    def next_passage(self) -> None:
        """Selects the next passage, wrapping around.

        If the check is unfinished, selects the first when it ends.
        """
        self._selects_when_checked = not self._checked
        if count := self.view.item_model.rowCount():
            self.view.selectRow((self.view.currentIndex().row() + 1) % count)

    def take_found(self) -> None:
        """Sets the selected passage to the language that the tracker found."""
        if passage := self.current:
            self._answer(passage, passage.detected)

    def keep_marked(self) -> None:
        """Sets the selected passage to the language that the file marks."""
        if passage := self.current:
            self._answer(passage, tracker_tag(passage.declared))

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _tip(self, item: int) -> str:
        passage = self._passages[item]
        return f"{place_at(self._session.state.source, passage.start)}\n{words_after(passage.text, 0, 300)}"

    def _answer(self, passage: Disagreement, tag: str) -> None:
        corrections = self._session.document.corrections
        self._session.correct(
            corrections.with_language(*self._session.findings.correction_range(*passage[:2]), tag)
        )

    def _reset(self) -> None:
        self._worker.cancel()
        self.view.show_items(np.empty(0, np.int64))
        self._passages, self._problems, self._checked = (), (), False
        self._refresh()

    def _refresh(self) -> None:
        if self.isVisible():
            self._list_passages()
            if not (self._checked or self._worker.busy or self._delay.isActive()):
                self._delay.start()

    def _check(self) -> None:
        state = self._session.state
        if state.findings.is_complete and state.main.analysis.complete and can_check(state.source):
            self._worker.start(_check_steps(state.work(is_corrected=False)), self._show_comparison)

    def _show_comparison(self, comparison: Comparison | None) -> None:
        if comparison:
            self._passages, self._problems, self._checked = (
                comparison.disagreements,
                comparison.problems,
                True,
            )
            self._list_passages()
            if self.current is None and self._selects_when_checked:
                self.next_passage()

    def _list_passages(self) -> None:
        """Lists the passages that corrections, and what was learnt from them, do not yet cover entirely."""
        answers = self._session.findings.learnt.overridden_by(self._session.document.corrections)
        before, row = self.view.current, self.view.currentIndex().row()
        unanswered = [
            item for item, each in enumerate(self._passages) if not (answers and _is_answered(each, answers))
        ]
        self.view.show_items(np.array(unanswered, np.int64), before)
        if before is not None and unanswered and self.current is None:
            self.view.selectRow(min(row, len(unanswered) - 1))
        if not can_check(self._session.state.source):
            status = "This text has no language marks to compare with."
        elif not self._checked:
            status = "Comparing the file's marks with what was found…"
        elif self._passages:
            status = f"{len(unanswered):,} of {len(self._passages):,} passages are left to review."
        else:
            status = "The file's marks agree with what was found."
        self.status.setText(" ".join([status, *(f"{each[0].upper()}{each[1:]}." for each in self._problems)]))
        self._update_buttons()

    def _update_buttons(self) -> None:
        passage = self.current
        names = ["Found", "Marked"]
        if passage:
            names = [language_name(passage.detected), language_name(tracker_tag(passage.declared))]
        for button, verb, name in zip(
            (self.take_button, self.keep_button), ("Mark", "Keep"), names, strict=True
        ):
            button.setText(f"{verb} as {menu_text(printable(name))}")
            button.setEnabled(passage is not None)

    def _go_to_passage(self) -> None:
        self._update_buttons()
        if passage := self.current:
            self._session.select(passage.end, passage.start)
