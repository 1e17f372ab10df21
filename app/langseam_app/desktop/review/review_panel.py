"""The Review panel, which asks for the language of ambiguous words, one at a time."""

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
from langseam_app.desktop.review.learning_status import LearningStatus
from langseam_app.desktop.session.questions import Questions
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.widgets.basic import caption, menu_text, name_widget

if TYPE_CHECKING:
    from langseam.review.model import NextQuestion

OPTIONS = 4  # buttons for the likeliest languages
CONTEXT = 65  # characters on each side
HOLD_TIME = 300  # milliseconds that an answered question stays while the next is found, to avoid flicker


class ReviewPanel(QWidget):
    """Shows the current one of `questions` in its context in `session`. Each answer has a single key."""

    other_asked = Signal()  # the user wants to answer with a language that has no button
    closed = Signal()

    def __init__(self, session: Session, questions: Questions) -> None:
        super().__init__(focusPolicy=Qt.FocusPolicy.StrongFocus, accessibleName="Review")
        self._session, self._questions = session, questions
        self._shown: NextQuestion | None = None
        self.progress, self.place, self.times = QLabel(), caption(), caption()
        self.times.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.place.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.place.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.context = name_widget(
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
        self.learning_status = LearningStatus(session, mentions_questions=False)
        self._lay_out()
        self._hold_timer = QTimer(self, singleShot=True, interval=HOLD_TIME)
        self._hold_timer.timeout.connect(self._show_question)
        questions.changed.connect(self._refresh)
        session.findings_changed.connect(self._refresh)

    def focus_question(self) -> None:
        """Takes the keyboard focus, and selects the question's word in the other views."""
        self.setFocus()
        if question := self._questions.current:
            self._session.select(question.end, question.start)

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
        """Returns a button that calls `run` when it is clicked or one of `keys` is pressed.

        The panel keeps the focus, because a button would lose it whenever it is disabled.
        """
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
        ending.addWidget(self.learning_status, 1)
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
        if question := self._questions.current:
            self._questions.answer(question.options[number])

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        if self._questions.current or not (self._questions.is_waiting and self._shown):
            self._show_question()
        elif not self._hold_timer.isActive():
            self._hold_timer.start()

    def _show_question(self) -> None:
        questions, question, before = self._questions, self._questions.current, self._shown
        self._hold_timer.stop()
        self._shown, options = question, question.options if question else ()
        can_answer = bool(question) and self._session.can_correct
        span = question and self._session.findings.span_at(question.start)
        for number, button in enumerate(self.options):
            tag = options[number] if number < len(options) else ""
            note = " (as now)" if span and span.language == tag else ""
            button.setText(f"{number + 1}  {menu_text(language_name(tag))}{note}" if tag else "")
            button.setEnabled(can_answer and bool(tag))
            button.setFlat(not tag)
        for button in (*self._others, self.skip):
            button.setEnabled(can_answer)
        self.back.setEnabled(questions.number > 1)
        if question:
            self._show_context(question)
            if question is not before and self.window().focusWidget() is self:
                self.focus_question()
        else:
            for label in (self.progress, self.place, self.times):
                label.clear()
            done = "Nothing more is in doubt." if questions.number > 1 else "Nothing is in doubt."
            self.context.setText("Looking for what is in doubt…" if questions.is_waiting else done)

    def _show_context(self, question: "NextQuestion") -> None:
        source, questions = self._session.document.source, self._questions
        words = words_after(source.text[question.start : question.end], 0, 2 * CONTEXT)
        before, after = map(
            escape, context(source, question.start, question.end, max(CONTEXT - len(words) // 2, 0))
        )
        self.context.setText(
            f'{before}<b style="color: {theme.accent().name()}"><u>{escape(words)}</u></b>{after}'
        )
        self.progress.setText(f"Question {questions.number:,} of {max(questions.total, questions.number):,}")
        self.times.setText(f"The word occurs {question.alike + 1:,} times" if question.alike else "")
        self.place.setText(str(place_at(source, question.start)))
