"""The questions of a review: the current one, and the history of those already asked."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from langseam_app.desktop.jobs.worker import Worker
from langseam_app.desktop.session.session import Session

if TYPE_CHECKING:
    from langseam.review.model import NextQuestion


class _AskedQuestion(NamedTuple):
    """A question in the history, which was either answered or skipped."""

    question: "NextQuestion"
    is_answered: bool


class Questions(QObject):
    """Asks the review model of `session` for one question at a time.

    An answer is stored as an ordinary correction. So correcting the word in any other way answers the
    question too, and Undo brings the question back.
    """

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._worker = session, Worker(self)
        self._past: list[_AskedQuestion] = []
        self._latest: NextQuestion | None = None
        self._steps_back = 0
        self._corrections = session.document.corrections
        self.is_waiting = True  # whether the next new question is still being chosen
        self._worker.failed.connect(session.failed)
        for signal in (session.opened, session.text_changed):
            signal.connect(self._start_over)
        session.changed.connect(self._note_corrections)
        session.learning.learnt.connect(self._ask)

    @property
    def current(self) -> "NextQuestion | None":
        """The question to show: the newest, or an earlier one after `go_back`. None if there is none."""
        return self._past[-self._steps_back].question if self._steps_back else self._latest

    @property
    def number(self) -> int:
        """The position of the current question, counted from 1."""
        return len(self._past) - self._steps_back + 1

    @property
    def total(self) -> int:
        """The number of questions already asked, plus an estimate of those that remain."""
        return len(self._past) + (self._latest.left if self._latest else 0)

    def begin(self) -> None:
        """Starts asking questions, building the review's features first if need be."""
        self._session.learning.wants_questions = True
        self._session.scheduler.resume()
        self._ask()

    def end(self) -> None:
        """Stops choosing new questions."""
        self._session.learning.wants_questions = False

    def answer(self, language: str) -> None:
        """Answers the current question, by correcting its text to `language`."""
        if question := self.current:
            self._steps_back = max(self._steps_back - 1, 0)
            self._session.correct(
                self._session.document.corrections.with_language(*question.extent, language)
            )
            self.changed.emit()

    def skip(self) -> None:
        """Moves on to the next question without answering the current one."""
        if self._steps_back:
            self._steps_back -= 1
            self.changed.emit()
        elif self._latest:
            self._past.append(_AskedQuestion(self._latest, False))
            self._latest = None
            self._ask()

    def go_back(self) -> None:
        """Returns to the previous question, if there is one."""
        self._steps_back = min(self._steps_back + 1, len(self._past))
        self.changed.emit()

    def _start_over(self) -> None:
        self._past, self._latest, self._steps_back = [], None, 0
        self._ask()

    def _note_corrections(self) -> None:
        """Updates the history when the corrections change. A question whose answer was undone leaves it."""
        corrections = self._session.document.corrections
        if corrections is self._corrections:
            return
        self._corrections = corrections
        asked = self._past + ([_AskedQuestion(self._latest, True)] if self._latest else [])
        are_set = corrections.holding(np.array([each.question.start for each in asked], np.int64)) >= 0
        past = [
            _AskedQuestion(question, is_set)
            for (question, was_answered), is_set in zip(asked, are_set.tolist(), strict=True)
            if is_set or not was_answered
        ]
        if len(past) != len(self._past):
            self._steps_back = 0
        self._past, self._latest = past, None
        self._ask()

    def _ask(self) -> None:
        self._worker.cancel()
        self.is_waiting = True
        if self._session.learning.wants_questions and (model := self._session.state.review_model):
            self._worker.call(
                partial(model.next_question, [each.question.start for each in self._past]), self._receive
            )
        self.changed.emit()

    def _receive(self, question: "NextQuestion | None") -> None:
        self._latest, self.is_waiting = question, False
        self.changed.emit()
