"""The review queue: the passages where the file's own marks and the tracker disagree."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QHeaderView, QPushButton, QTableView, QVBoxLayout, QWidget

from langseam import formats
from langseam.corrections import Corrections
from langseam.formats.checking import Comparison, Disagreement
from langseam.formats.parts import in_words
from langseam.formats.snippets import printable, words_after
from langseam.formats.source import Source, Work
from langseam.formats.wanted import profiles_for
from langseam.profiles.names import core_language, language_name
from langseam.result import UNKNOWN
from langseam_app.desktop.model.findings import percent
from langseam_app.desktop.state.apart import call_apart_if_long
from langseam_app.desktop.state.session import Session
from langseam_app.desktop.state.worker import Worker
from langseam_app.desktop.views.table.model import Index
from langseam_app.desktop.views.widgets import caption, menu_text, named, plain_tip

HEADINGS = ("Line", "Marked", "Found", "Text", "Sure")
_ROOT = QModelIndex()


def can_check(source: Source) -> bool:
    return bool(source.declared.marks) or source.declared.background is not None


def known_tag(declared: str) -> str:
    """The tag that the tracker gives the language which a file spells so."""
    language = core_language(declared)
    return next(
        iter(profiles_for(declared)), language if language.isascii() and language.isalpha() else UNKNOWN
    )


def _is_answered(passage: Disagreement, corrections: Corrections) -> bool:
    ranges = corrections.within(passage.start, passage.end)
    return (
        sum(min(end, passage.end) - max(start, passage.start) for start, end, _ in ranges)
        == passage.end - passage.start
    )


def _compared(steps: Iterator[Work | None]) -> Iterator[Comparison | None]:
    for work in steps:
        yield call_apart_if_long(formats.check, work) if work else None


class Queue(QAbstractTableModel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.passages: Sequence[Disagreement] = ()

    def show(self, passages: Sequence[Disagreement]) -> None:
        self.beginResetModel()
        self.passages = passages
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.passages)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        shown = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return HEADINGS[section] if shown else None

    def data(self, index: Index, role: int = 0) -> str | None:
        start, _, declared, detected, confidence, text, line = self.passages[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            cells = f"{line:,}", printable(declared), detected, words_after(text, 0, 80), percent(confidence)
            return cells[index.column()]
        if role == Qt.ItemDataRole.ToolTipRole:
            place = printable(in_words(self._session.state.source.place(start)))
            return "".join(map(plain_tip, filter(None, (place, words_after(text, 0, 300)))))
        return None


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
        self.queue = Queue(session)
        self.news = caption(wrap=True)
        self.view = named(QTableView(showGrid=False, wordWrap=False), "Passages to review")
        self.take, self.keep = QPushButton(), QPushButton()
        self._lay_out()

        self._soon.timeout.connect(self._check)
        self._worker.failed.connect(self.news.setText)
        self.view.selectionModel().currentRowChanged.connect(self._go_to)
        self.view.clicked.connect(self._go_to)
        self.take.clicked.connect(self.take_found)
        self.keep.clicked.connect(self.keep_marked)
        for signal in (session.opened, session.edited, session.extended, session.settings_changed):
            signal.connect(self._forget)
        session.found.connect(self._refresh)

    @property
    def current(self) -> Disagreement | None:
        index = self.view.currentIndex()
        return self.queue.passages[index.row()] if index.isValid() else None

    def next_passage(self) -> None:
        self._wants_next = not self._checked
        if count := self.queue.rowCount():
            self.view.selectRow((self.view.currentIndex().row() + 1) % count)

    def take_found(self) -> None:
        if passage := self.current:
            self._answer(passage, passage.detected)

    def keep_marked(self) -> None:
        if passage := self.current:
            self._answer(passage, known_tag(passage.declared))

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _lay_out(self) -> None:
        view = self.view
        view.setModel(self.queue)
        view.setFrameShape(QFrame.Shape.NoFrame)
        view.setTabKeyNavigation(False)
        view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        view.verticalHeader().hide()
        view.verticalHeader().setDefaultSectionSize(view.fontMetrics().height() + 8)
        view.horizontalHeader().setDefaultSectionSize(view.fontMetrics().horizontalAdvance("Marked") + 12)
        view.horizontalHeader().setHighlightSections(False)
        view.horizontalHeader().setSectionResizeMode(HEADINGS.index("Text"), QHeaderView.ResizeMode.Stretch)
        self.news.setMargin(6)
        answers = QHBoxLayout()
        answers.setContentsMargins(6, 4, 6, 4)
        for button in (self.take, self.keep):
            button.setMinimumWidth(100)
            answers.addWidget(button)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.news)
        layout.addWidget(view, 1)
        layout.addLayout(answers)

    def _answer(self, passage: Disagreement, tag: str) -> None:
        corrections = self._session.document.corrections
        self._session.correct(corrections.with_language(*self._session.state.whole_words(*passage[:2]), tag))

    def _forget(self) -> None:
        self._worker.cancel()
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
            self._worker.start(_compared(state.work(corrected=False)), self._take)

    def _take(self, comparison: Comparison | None) -> None:
        if comparison:
            self._found, self._problems, self._checked = comparison.disagreements, comparison.problems, True
            self._list()
            if self.current is None and self._wants_next:
                self.next_passage()

    def _list(self) -> None:
        """A passage leaves the queue once the user has given all of it a language."""
        corrections, before = self._session.document.corrections, self.current
        waiting = [each for each in self._found if not _is_answered(each, corrections)]
        if waiting != self.queue.passages:
            row = self.view.currentIndex().row()
            self.queue.show(waiting)
            if before and waiting:
                self.view.selectRow(
                    waiting.index(before) if before in waiting else min(row, len(waiting) - 1)
                )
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
