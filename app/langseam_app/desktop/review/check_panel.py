"""The passages where the file's own marks and the tracker disagree."""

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
from langseam_app.desktop.jobs.subprocess_call import call_apart_if_long
from langseam_app.desktop.jobs.worker import Worker
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.widgets.basic import bar, caption, column, menu_text
from langseam_app.desktop.widgets.item_table import Column, Listing


def known_tag(declared: str) -> str:
    """The tag that the tracker gives the language which a file spells so."""
    language = core_language(declared)
    return next(
        iter(profiles_for(declared)), language if language.isascii() and language.isalpha() else UNKNOWN
    )


def _is_answered(passage: Disagreement, answers: Ranges) -> bool:
    ranges = answers.within(passage.start, passage.end)
    return (
        sum(min(end, passage.end) - max(start, passage.start) for start, end, _ in ranges)
        == passage.end - passage.start
    )


def _compared(steps: Iterator[Work | None]) -> Iterator[Comparison | None]:
    for work in steps:
        yield call_apart_if_long(formats.check, work) if work else None


class CheckPanel(QWidget):
    """An answer is a correction, so it can be undone, and goes into the marked copy."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._found: Sequence[Disagreement] = ()
        self._problems: Sequence[str] = ()
        self._checked = self._wants_next = False
        self._worker = Worker(self)
        self._soon = QTimer(self, singleShot=True, interval=300)  # not at each keystroke
        self.news = caption(wrap=True)
        columns = [
            Column("Line", lambda item: f"{self._found[item].line:,}", "0,000"),
            Column("Marked", lambda item: printable(self._found[item].declared), "Marked"),
            Column("Found", lambda item: self._found[item].detected, "Found"),
            Column("Text", lambda item: words_after(self._found[item].text, 0, 80)),
            Column("Sure", lambda item: percent(self._found[item].confidence), "Sure"),
        ]
        self.view = Listing("Passages to review", columns, self._tip)
        self.take, self.keep = QPushButton(), QPushButton()
        for button in (self.take, self.keep):
            button.setMinimumWidth(100)
        column(bar(self.news), self.view, bar(self.take, self.keep, stretched=None), stretched=1, within=self)

        self._soon.timeout.connect(self._check)
        self._worker.failed.connect(self.news.setText)
        self.view.chosen.connect(self._go_to)
        self.take.clicked.connect(self.take_found)
        self.keep.clicked.connect(self.keep_marked)
        for signal in (session.opened, session.rewritten, session.extended, session.settings_changed):
            signal.connect(self._forget)
        session.found.connect(self._refresh)

    @property
    def current(self) -> Disagreement | None:
        return None if (item := self.view.current) is None else self._found[item]

    def next_passage(self) -> None:
        self._wants_next = not self._checked
        if count := self.view.listed.rowCount():
            self.view.selectRow((self.view.currentIndex().row() + 1) % count)

    def take_found(self) -> None:
        if passage := self.current:
            self._answer(passage, passage.detected)

    def keep_marked(self) -> None:
        if passage := self.current:
            self._answer(passage, known_tag(passage.declared))

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _tip(self, item: int) -> str:
        passage = self._found[item]
        return f"{place_at(self._session.state.source, passage.start)}\n{words_after(passage.text, 0, 300)}"

    def _answer(self, passage: Disagreement, tag: str) -> None:
        corrections = self._session.document.corrections
        self._session.correct(
            corrections.with_language(*self._session.findings.whole_words(*passage[:2]), tag)
        )

    def _forget(self) -> None:
        self._worker.cancel()
        self.view.show_items(np.empty(0, np.int64))
        self._found, self._problems, self._checked = (), (), False
        self._refresh()

    def _refresh(self) -> None:
        if self.isVisible():
            self._list()
            if not (self._checked or self._worker.busy or self._soon.isActive()):
                self._soon.start()

    def _check(self) -> None:
        state = self._session.state
        if state.findings.whole and state.main.analysis.complete and can_check(state.source):
            self._worker.start(_compared(state.work(is_corrected=False)), self._take)

    def _take(self, comparison: Comparison | None) -> None:
        if comparison:
            self._found, self._problems, self._checked = comparison.disagreements, comparison.problems, True
            self._list()
            if self.current is None and self._wants_next:
                self.next_passage()

    def _list(self) -> None:
        """A passage leaves the queue once all of it is corrected, or has changed by learning."""
        answers = self._session.findings.learnt.under(self._session.document.corrections)
        before, row = self.view.current, self.view.currentIndex().row()
        waiting = [
            item for item, each in enumerate(self._found) if not (answers and _is_answered(each, answers))
        ]
        self.view.show_items(np.array(waiting, np.int64), before)
        if before is not None and waiting and self.current is None:
            self.view.selectRow(min(row, len(waiting) - 1))
        if not can_check(self._session.state.source):
            news = "This text has no language marks to compare with."
        elif not self._checked:
            news = "Comparing the file's marks with what was found…"
        elif self._found:
            news = f"{len(waiting):,} of {len(self._found):,} passages are left to review."
        else:
            news = "The file's marks agree with what was found."
        self.news.setText(" ".join([news, *(f"{each[0].upper()}{each[1:]}." for each in self._problems)]))
        self._offer()

    def _offer(self) -> None:
        passage = self.current
        names = (passage.detected, known_tag(passage.declared)) if passage else ("as Found", "as Marked")
        for button, verb, name in zip((self.take, self.keep), ("Mark", "Keep"), names, strict=True):
            button.setText(f"{verb} {'as ' * bool(passage)}{menu_text(printable(language_name(name)))}")
            button.setEnabled(passage is not None)

    def _go_to(self) -> None:
        self._offer()
        if passage := self.current:
            self._session.select(passage.end, passage.start)
