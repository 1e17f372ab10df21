"""Decides what the trackers work on, and when. One serves all of a window's documents, in turn."""

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from langseam.boundaries import RECORD
from langseam_app.desktop.document.analysis import Focus
from langseam_app.desktop.jobs.analyser import Analyser
from langseam_app.desktop.session.document_state import PAPER_TRACKERS, DocumentState

TYPING_PAUSE = 400  # milliseconds after a small edit or a correction for which text out of view is left alone
MANY_RECORDS = 20_000  # the papers' models start afresh at each, which is slow


class Scheduler(QObject):
    progressed = Signal()
    halting = Signal()
    failed = Signal(str)

    def __init__(self, state: DocumentState, parent: QObject) -> None:
        super().__init__(parent)
        self._state = state
        self.compiling = self.halted = False
        self.paper_tracker: str | None = PAPER_TRACKERS[0]
        self.main, self.paper = Analyser(state.main, self), Analyser(state.paper, self)
        self._paper_turn = QTimer(self, singleShot=True)  # after the main result is painted
        self._paper_turn.timeout.connect(self._drive_paper)
        self._typing = QTimer(self, singleShot=True, interval=TYPING_PAUSE)
        self._typing.timeout.connect(self.drive)
        for analyser in (self.main, self.paper):
            analyser.updated.connect(self._note_result)
            analyser.compiling.connect(self._note_compiling)
            analyser.worker.finished.connect(self.drive)
            analyser.worker.failed.connect(self._fail)

    @property
    def comparing(self) -> bool:
        """Whether a paper's model is shown under the main tracker."""
        return self.paper_tracker not in (None, self._state.document.settings.tracker)

    @property
    def compares_all(self) -> bool:
        """Or else only the part in view, once that is small."""
        boundaries = self.main.analysis.boundaries
        return not boundaries or int(np.count_nonzero(boundaries.kinds == RECORD)) <= MANY_RECORDS

    @property
    def busy(self) -> bool:
        waiting = self._paper_turn.isActive() or self._typing.isActive()
        return waiting or self.main.worker.busy or self.paper.worker.busy

    def serve(self, state: DocumentState) -> None:
        """Turn to this document, or to its text after a change. What was found for another stays with it."""
        self._state, self.halted = state, False
        self.main.serve(state.main)
        self.paper.serve(state.paper)
        self._typing.stop()

    def adopt_settings(self, *, afresh: bool = False) -> None:
        """Begin again wherever the settings have changed, or everywhere if `afresh`."""
        document = self._state.document
        if afresh or self.main.analysis.settings != document.settings:
            self.main.restart(document.settings)
        tracker = self.paper_tracker if self.comparing else None
        wanted = document.settings_for(tracker) if tracker else self.paper.analysis.settings
        if afresh or self.paper.analysis.settings != wanted:
            self.paper.restart(wanted)
        elif not tracker:
            self.paper.cancel()

    def note_typing(self) -> None:
        self._typing.start()

    def halt(self) -> None:
        self.halted = True
        self._typing.stop()
        self.main.cancel()
        self.paper.cancel()
        self.halting.emit()
        self.progressed.emit()

    def resume(self) -> None:
        self.halted = False
        self.drive()

    def drive(self) -> None:
        if not self.halted:
            self.main.want(self._state.focus._replace(whole=not self._typing.isActive()))
            if self._paper_is_due() and not self._paper_turn.isActive():
                shown = self._state.main.shown  # during Play, a long unsettled part is decided less often
                self._paper_turn.start(10 + max(shown.stop - shown.settled, 0) // 30)
        self.progressed.emit()

    def _paper_is_due(self) -> bool:
        """The papers' model waits until the main tracker has done the part in view, then the rest."""
        main = self.main.analysis
        ready = self.comparing and not self.halted and (bool(main.pieces) or main.complete)
        return ready and main.urgent(self._state.focus) is None and not self.paper.has(self._paper_focus())

    def _paper_focus(self) -> Focus:
        is_free = self.main.analysis.is_drawn and not self._typing.isActive()
        return self._state.focus._replace(whole=is_free and self.compares_all)

    def _drive_paper(self) -> None:
        if self._paper_is_due():
            self.paper.want(self._paper_focus())
        self.progressed.emit()

    def _note_compiling(self) -> None:
        self.compiling = True
        self.progressed.emit()

    def _note_result(self) -> None:
        self.compiling = False
        self.drive()

    def _fail(self, message: str) -> None:
        self.halt()
        self.failed.emit(message)
