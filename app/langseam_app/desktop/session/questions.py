"""The questions of a review: the one in hand, and the way back through those already put."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from langseam_app.desktop.jobs.worker import Worker
from langseam_app.desktop.session.session import Session

if TYPE_CHECKING:
    from langseam.review.model import Doubt


class _Put(NamedTuple):
    doubt: "Doubt"
    is_answered: bool


class Questions(QObject):
    """An answer is a correction: one made in any other way counts too, and Undo brings its question back."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._worker = session, Worker(self)
        self._past: list[_Put] = []
        self._latest: Doubt | None = None
        self._steps_back = 0
        self._corrections = session.document.corrections
        self.is_waiting = True  # for the latest
        self._worker.failed.connect(session.failed)
        for signal in (session.opened, session.rewritten):
            signal.connect(self._start_over)
        session.changed.connect(self._note_corrections)
        session.learning.learnt.connect(self._ask)

    @property
    def current(self) -> "Doubt | None":
        return self._past[-self._steps_back].doubt if self._steps_back else self._latest

    @property
    def number(self) -> int:
        return len(self._past) - self._steps_back + 1

    @property
    def total(self) -> int:
        return len(self._past) + (self._latest.left if self._latest else 0)

    def begin(self) -> None:
        self._session.learning.is_asked = True
        self._session.scheduler.resume()
        self._ask()

    def end(self) -> None:
        self._session.learning.is_asked = False

    def answer(self, language: str) -> None:
        if doubt := self.current:
            self._steps_back = max(self._steps_back - 1, 0)
            self._session.correct(self._session.document.corrections.with_language(*doubt.extent, language))
            self.changed.emit()

    def skip(self) -> None:
        if self._steps_back:
            self._steps_back -= 1
            self.changed.emit()
        elif self._latest:
            self._past.append(_Put(self._latest, False))
            self._latest = None
            self._ask()

    def go_back(self) -> None:
        self._steps_back = min(self._steps_back + 1, len(self._past))
        self.changed.emit()

    def _start_over(self) -> None:
        self._past, self._latest, self._steps_back = [], None, 0
        self._ask()

    def _note_corrections(self) -> None:
        corrections = self._session.document.corrections
        if corrections is self._corrections:
            return
        self._corrections = corrections
        put = self._past + ([_Put(self._latest, True)] if self._latest else [])
        are_set = corrections.holding(np.array([each.doubt.start for each in put], np.int64)) >= 0
        past = [
            _Put(doubt, is_set)
            for (doubt, was_answered), is_set in zip(put, are_set.tolist(), strict=True)
            if is_set or not was_answered
        ]
        self._steps_back *= len(past) == len(self._past)
        self._past, self._latest = past, None
        self._ask()

    def _ask(self) -> None:
        self._worker.cancel()
        self.is_waiting = True
        if self._session.learning.is_asked and (lesson := self._session.state.lesson):
            self._worker.call(partial(lesson.doubt, [each.doubt.start for each in self._past]), self._take)
        self.changed.emit()

    def _take(self, doubt: "Doubt | None") -> None:
        self._latest, self.is_waiting = doubt, False
        self.changed.emit()
