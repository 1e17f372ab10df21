"""Decides what the trackers work on, and when."""

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

import langseam
from langseam.boundaries import RECORD
from langseam_app.desktop.document.analysis import Focus
from langseam_app.desktop.jobs.analyser import Analyser
from langseam_app.desktop.jobs.worker import Worker
from langseam_app.desktop.session.document_state import PAPER_TRACKERS, DocumentState

# Milliseconds after a small edit in a long text, or a correction, in which text out of view is not analysed.
TYPING_PAUSE = 400
MANY_RECORDS = 20_000  # the paper models restart at each record, which is slow with more than this


class Scheduler(QObject):
    """Runs the main tracker and the paper model that is compared with it, the main tracker first.

    A window has one scheduler, which works on whichever document is open.
    """

    progressed = Signal()  # work has started, advanced or ended
    halting = Signal()  # the work was cancelled, or has failed
    failed = Signal(str)
    _compiling_began = Signal()  # from the thread of `warm_up`

    def __init__(self, state: DocumentState, parent: QObject) -> None:
        super().__init__(parent)
        self._state = state
        self.compiling = self.halted = False
        self.shows_models = True  # if not, no paper model is run
        self.paper_tracker: str | None = PAPER_TRACKERS[0]
        self.main, self.paper = Analyser(state.main, self), Analyser(state.paper, self)
        self._paper_turn = QTimer(self, singleShot=True)  # after the main result is painted
        self._paper_turn.timeout.connect(self._schedule_paper)
        self._typing = QTimer(self, singleShot=True, interval=TYPING_PAUSE)
        self._typing.timeout.connect(self.schedule)
        for analyser in (self.main, self.paper):
            analyser.updated.connect(self._note_result)
            analyser.compiling.connect(self._note_compiling)
            analyser.worker.finished.connect(self.schedule)
            analyser.worker.failed.connect(self._fail)

    @property
    def comparing(self) -> bool:
        """Whether a paper model is shown under the main tracker."""
        return self.shows_models and self.paper_tracker not in (None, self._state.document.settings.tracker)

    @property
    def compares_all(self) -> bool:
        """Whether the paper model runs on the whole text. If not, it runs on the view after zooming in."""
        boundaries = self.main.analysis.boundaries
        return not boundaries or int(np.count_nonzero(boundaries.kinds == RECORD)) <= MANY_RECORDS

    @property
    def busy(self) -> bool:
        """Whether either tracker is working, or is about to."""
        waiting = self._paper_turn.isActive() or self._typing.isActive()
        return waiting or self.main.worker.busy or self.paper.worker.busy

    def warm_up(self) -> None:
        """Loads the default tracker in the background, compiling it if this is the first run."""

        def track() -> None:
            from langseam.runtime.jit import announce_compiling

            with announce_compiling(self._compiling_began.emit):
                langseam.track("Ready.")

        self._compiling_began.connect(self._note_compiling)
        Worker(self).call(track, lambda _: self._note_result())

    def attach(self, state: DocumentState) -> None:
        """Cancels the work under way, and turns to `state`: another document, or the same after an edit."""
        self._state, self.halted = state, False
        self.main.attach(state.main)
        self.paper.attach(state.paper)
        self._typing.stop()

    def adopt_settings(self, *, afresh: bool = False) -> None:
        """Restarts each tracker whose settings have changed, or both trackers if `afresh`."""
        document = self._state.document
        if afresh or self.main.analysis.settings != document.settings:
            self.main.restart(document.settings)
        tracker = self.paper_tracker if self.comparing else None
        paper_settings = document.settings_for(tracker) if tracker else self.paper.analysis.settings
        if afresh or self.paper.analysis.settings != paper_settings:
            self.paper.restart(paper_settings)
        elif not tracker:
            self.paper.cancel()

    def defer_work_out_of_view(self) -> None:
        """Puts off work outside the view for TYPING_PAUSE, to keep the window quick to respond."""
        self._typing.start()

    def halt(self) -> None:
        """Stops both trackers until `resume` or `attach` is called."""
        self.halted = True
        self._typing.stop()
        self.main.cancel()
        self.paper.cancel()
        self.halting.emit()
        self.progressed.emit()

    def resume(self) -> None:
        """Lets the trackers work again after `halt`, and starts any work that is due."""
        self.halted = False
        self.schedule()

    def schedule(self) -> None:
        """Starts any work that the document's focus calls for, unless the scheduler is halted."""
        if not self.halted:
            self.main.request(self._state.focus._replace(whole=not self._typing.isActive()))
            if self._paper_is_due() and not self._paper_turn.isActive():
                # During Play, the longer the unsettled part, the longer the wait.
                shown = self._state.main.shown
                self._paper_turn.start(10 + max(shown.stop - shown.settled, 0) // 30)
        self.progressed.emit()

    def _paper_is_due(self) -> bool:
        """Whether the paper model has work to do, and the main tracker has finished the part in view."""
        main = self.main.analysis
        ready = self.comparing and not self.halted and (bool(main.pieces) or main.complete)
        return (
            ready
            and main.urgent_offset(self._state.focus) is None
            and not self.paper.has_requested(self._paper_focus())
        )

    def _paper_focus(self) -> Focus:
        is_free = self.main.analysis.has_all_curves and not self._typing.isActive()
        return self._state.focus._replace(whole=is_free and self.compares_all)

    def _schedule_paper(self) -> None:
        if self._paper_is_due():
            self.paper.request(self._paper_focus())
        self.progressed.emit()

    def _note_compiling(self) -> None:
        self.compiling = True
        self.progressed.emit()

    def _note_result(self) -> None:
        self.compiling = False
        self.schedule()

    def _fail(self, message: str) -> None:
        self.halt()
        self.failed.emit(message)
