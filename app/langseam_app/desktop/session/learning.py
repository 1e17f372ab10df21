"""Keeps what a document's corrections learn up to date, in the background."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from langseam_app.desktop.document.analysis import DETAIL
from langseam_app.desktop.document.phrases import Occurrences
from langseam_app.desktop.document.review_setup import LessonEffect, learn, study
from langseam_app.desktop.jobs.worker import Worker
from langseam_app.desktop.session.document_state import DocumentState

if TYPE_CHECKING:
    from langseam.review.features import Learner

MOST_UNASKED = 20_000_000  # characters. The learner of a longer text takes much memory, so it must be needed.


class Learning(QObject):
    learnt = Signal()  # the state has a new lesson
    progressed = Signal()
    failed = Signal(str)

    def __init__(self, state: DocumentState, parent: QObject) -> None:
        super().__init__(parent)
        self.is_asked = False  # whether questions are wanted, even before any correction
        self.changed: Occurrences | None = None  # by the user's last correction, once that is known
        self._state, self._owes_news = state, False
        self._studier, self._fitter = Worker(self, threads=2), Worker(self, threads=2)
        self._studied: object = None  # what each worker was last given
        self._given: tuple[object, ...] = ()
        for worker in (self._studier, self._fitter):
            worker.failed.connect(self.failed)
            worker.finished.connect(self.progressed)

    @property
    def is_awaited(self) -> bool:
        """Whether the user is waiting for the learner to be made."""
        return self._studier.busy and (self.is_asked or self._state.document.needs_lesson)

    @property
    def is_fitting(self) -> bool:
        return self._fitter.busy

    def serve(self, state: DocumentState) -> None:
        self._state = state
        self.halt()
        self.expect_news(False)

    def halt(self) -> None:
        self._studier.cancel()
        self._fitter.cancel()
        self._studied, self._given = None, ()

    def expect_news(self, expected: bool) -> None:
        """Whether the next lesson comes of something that the user has just done."""
        self._owes_news, self.changed = expected and self._state.document.learns, None

    def drive(self) -> None:
        state, document = self._state, self._state.document
        if self._studied not in (None, state.basis):
            self.halt()
        if learner := state.learner:
            given = learner, state.main.unplayed.text, document.corrections, document.learns
            if state.lesson:
                self._fitter.cancel()
                self._given = ()
            elif given != self._given:
                self._given = given
                self._fitter.call(partial(learn, *given, state.learnt), self._take_lesson)
        elif self._studied is None and self._is_wanted() and state.main.unplayed.complete:
            self._studied = state.basis
            self._studier.finish(study(state.main.unplayed, state.source, document.saved), self._take_learner)
            self.progressed.emit()

    def _is_wanted(self) -> bool:
        """A long text is studied unasked, so that its first correction need not wait. Not so after edits."""
        document = self._state.document
        is_unedited = document.text is document.text_as_opened and not document.is_head
        is_long = DETAIL < len(document.text) <= MOST_UNASKED
        return self.is_asked or document.needs_lesson or (document.learns and is_unedited and is_long)

    def _take_learner(self, learner: "Learner") -> None:
        if self._studied == self._state.basis:
            self._state.take_learner(learner)
            self.drive()

    def _take_lesson(self, effect: LessonEffect) -> None:
        self._given = ()
        if self._state.take_lesson(effect):
            if self._owes_news:
                self._owes_news, self.changed = False, effect.changed
            self.learnt.emit()
        else:
            self.drive()
