"""The question of a review, in its context, with its answers on single keys."""

from collections.abc import Callable
from functools import partial
from html import escape
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QLabel, QPushButton, QSizePolicy, QVBoxLayout, QWidget

from langseam.formats.shared.safe_text import words_after
from langseam.profiles.names import language_name
from langseam.result import CATEGORIES
from langseam_app.desktop import theme
from langseam_app.desktop.document.places import context, place_at
from langseam_app.desktop.review.learning_status import LessonNews
from langseam_app.desktop.session.questions import Questions
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.widgets.basic import caption, menu_text, named

if TYPE_CHECKING:
    from langseam.review.model import Doubt

OPTIONS = 4
CONTEXT = 65  # characters on each side
PATIENCE = 300  # milliseconds for which a question outlasts its answer, so that the panel does not flicker


class ReviewPanel(QWidget):
    other_asked = Signal()  # for a language that is not on offer
    closed = Signal()

    def __init__(self, session: Session, questions: Questions) -> None:
        super().__init__(focusPolicy=Qt.FocusPolicy.StrongFocus, accessibleName="Review")
        self._session, self._questions = session, questions
        self._shown: Doubt | None = None
        self.progress, self.place, self.times = QLabel(), caption(), caption()
        self.times.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.place.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.place.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.context = named(
            QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True, margin=8), "The question"
        )
        self.options = [
            self._button("", partial(self._choose, each), str(each + 1)) for each in range(OPTIONS)
        ]
        self._others = [
            self._button(f"{name[0]}  {name}", partial(questions.answer, tag), name[0])
            for tag, name in zip(CATEGORIES, map(language_name, CATEGORIES), strict=True)
        ]
        self._others.append(self._button("O  Other…", self.other_asked.emit, "O"))
        self.back = self._button("←  Back", questions.go_back, "Left", "Backspace")
        self.skip = self._button("Skip  →", questions.skip, "Right", "S")
        self.close_button = self._button("Close", self.closed.emit)
        self.news = LessonNews(session, names_doubts=False)
        self._lay_out()
        self._patience = QTimer(self, singleShot=True, interval=PATIENCE)
        self._patience.timeout.connect(self._show_question)
        questions.changed.connect(self._follow)
        session.found.connect(self._follow)

    def lead(self) -> None:
        """Take the keys, and show the question in the other views."""
        self.setFocus()
        if doubt := self._questions.current:
            self._session.select(doubt.end, doubt.start)

    def showEvent(self, event: QShowEvent) -> None:
        self._questions.begin()

    def hideEvent(self, event: QHideEvent) -> None:
        self._questions.end()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.closed.emit()
        else:
            super().keyPressEvent(event)

    def _button(self, text: str, run: Callable[[], object], *keys: str) -> QPushButton:
        """It never takes the focus, which it would lose whenever it is disabled."""
        button = QPushButton(text)
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        button.setMinimumWidth(60)
        button.clicked.connect(self.setFocus)
        button.clicked.connect(lambda: run())
        shortcut = QShortcut(self)
        shortcut.setAutoRepeat(False)
        shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        shortcut.setKeys([*map(QKeySequence, keys)])
        shortcut.activated.connect(button.click)
        return button

    def _lay_out(self) -> None:
        self.context.setAutoFillBackground(True)
        self.context.setBackgroundRole(self.palette().ColorRole.Base)
        self.context.setFixedHeight(4 * self.fontMetrics().lineSpacing() + 16)
        self.context.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        heading, answers, others, moves = QHBoxLayout(), QGridLayout(), QHBoxLayout(), QHBoxLayout()
        ending = QHBoxLayout()
        ending.addWidget(self.news, 1)
        ending.addWidget(self.close_button)
        heading.addWidget(self.progress)
        heading.addWidget(self.place, 1)
        for number, button in enumerate(self.options):
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            button.setMinimumHeight(button.sizeHint().height() + 6)
            answers.addWidget(button, *divmod(number, 2))
        for row, buttons in ((others, self._others), (moves, (self.back, self.skip))):
            for button in buttons:
                row.addWidget(button)
        moves.insertWidget(1, self.times, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(6, 2, 6, 2)
        layout.setSpacing(5)
        layout.addLayout(heading)
        layout.addWidget(self.context)
        for rows in (answers, others, moves, ending):
            layout.addLayout(rows)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def _choose(self, number: int) -> None:
        if doubt := self._questions.current:
            self._questions.answer(doubt.options[number])

    def _follow(self) -> None:
        if not self.isVisible():
            return
        if self._questions.current or not (self._questions.is_waiting and self._shown):
            self._show_question()
        elif not self._patience.isActive():
            self._patience.start()

    def _show_question(self) -> None:
        questions, doubt, before = self._questions, self._questions.current, self._shown
        self._patience.stop()
        self._shown, options = doubt, doubt.options if doubt else ()
        can_answer = bool(doubt) and self._session.can_correct
        span = doubt and self._session.findings.span_at(doubt.start)
        for number, button in enumerate(self.options):
            tag = options[number] if number < len(options) else ""
            is_present = bool(span and span.language == tag)
            button.setText(tag and f"{number + 1}  {menu_text(language_name(tag))}{' (as now)' * is_present}")
            button.setEnabled(can_answer and bool(tag))
            button.setFlat(not tag)
        for button in (*self._others, self.skip):
            button.setEnabled(can_answer)
        self.back.setEnabled(questions.number > 1)
        if doubt:
            self._show_context(doubt)
            if doubt is not before and self.window().focusWidget() is self:
                self.lead()
        else:
            for label in (self.progress, self.place, self.times):
                label.clear()
            done = "Nothing more is in doubt." if questions.number > 1 else "Nothing is in doubt."
            self.context.setText("Looking for what is in doubt…" if questions.is_waiting else done)

    def _show_context(self, doubt: "Doubt") -> None:
        source, questions = self._session.document.source, self._questions
        words = words_after(source.text[doubt.start : doubt.end], 0, 2 * CONTEXT)
        before, after = map(
            escape, context(source, doubt.start, doubt.end, max(CONTEXT - len(words) // 2, 0))
        )
        self.context.setText(
            f'{before}<b style="color: {theme.accent().name()}"><u>{escape(words)}</u></b>{after}'
        )
        self.progress.setText(f"Question {questions.number:,} of {max(questions.total, questions.number):,}")
        self.times.setText(f"The word occurs {doubt.alike + 1:,} times" * bool(doubt.alike))
        self.place.setText(str(place_at(source, doubt.start)))
