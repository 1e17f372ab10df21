"""Computes, for the inspector, a paper model's internal state (its workings) around one place in the text."""

from functools import partial
from pkgutil import resolve_name
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from langseam.boundaries import NO_BOUNDARIES
from langseam.settings import Settings
from langseam.trackers.base import State
from langseam.trackers.papers.inspection import ForwardPass
from langseam.trackers.registry import TRACKERS, UNIT
from langseam_app.desktop.document.pieces import pieces_between
from langseam_app.desktop.jobs.worker import Worker
from langseam_app.desktop.session.session import Session

BLOCK = 2000  # characters. Two blocks are computed at once, so that the next is ready when Play reaches it


class _BlockWorkings(NamedTuple):
    """The workings for the text from the start of `block` to the end of the next block."""

    settings: Settings
    block: int
    workings: ForwardPass


def _compute_workings(text: str, settings: Settings, block: int, start: int, state: State) -> _BlockWorkings:
    """Runs the model from `start`, where the block's chunk begins with the tracker's `state`."""
    from langseam.engine import passage_for  # slow to import, but loaded by now

    parameters = {name: value for name, value in settings.parameters if name != UNIT.name}
    detector = resolve_name(TRACKERS[settings.tracker].factory)(**parameters)
    end = min((block + 2) * BLOCK, len(text))
    passage = passage_for(text, NO_BOUNDARIES, 0, min(start, end), end, end)
    return _BlockWorkings(settings, block, detector.forward_pass(passage, state and state.detector))


class Inspection(QObject):
    """Computes workings for `session` in the background, and keeps the latest."""

    arrived = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._worker = Worker(self)
        self._known: _BlockWorkings | None = None
        self._asked: tuple[Settings | None, int, int] | None = None
        session.opened.connect(self._forget)
        for signal in (session.edited, session.extended):
            signal.connect(self._ask_again)

    @property
    def settings(self) -> Settings | None:
        """The settings of the chosen paper model, or else of the main tracker if it is a paper model."""
        session = self._session
        tracker = session.scheduler.paper_tracker or session.document.settings.tracker
        return None if TRACKERS[tracker].names_languages else session.document.settings_for(tracker)

    def at(self, offset: int) -> ForwardPass | None:
        """Returns the workings around `offset`, or None if they are not ready. `arrived` signals new ones."""
        session, settings, block = self._session, self.settings, offset // BLOCK
        analyser = session.scheduler.paper if session.scheduler.comparing else session.scheduler.main
        analysis = analyser.analysis
        # Once there are curves, the model's kernels are compiled and this job will be short.
        if analyser.fresh_curves and analysis.settings == settings:
            pieces = pieces_between(analysis.pieces, block * BLOCK, block * BLOCK + 1)
            resume = (pieces[0].start, pieces[0].chunk.start.state) if pieces else (block * BLOCK, None)
            # The state is a new object when a draft has been replaced, and may then hold other regimes.
            if self._asked != (asked := (settings, block, id(resume[1]))):
                self._asked = asked
                job = partial(_compute_workings, analysis.text, analysis.settings, block, *resume)
                self._worker.call(job, self._take)
        known = self._known
        fits = (
            known and settings and known.settings.tracker == settings.tracker and 0 <= block - known.block < 2
        )
        return known.workings if known and fits else None

    def _ask_again(self) -> None:
        self._asked = None

    def _forget(self) -> None:
        self._worker.cancel()
        self._known = self._asked = None

    def _take(self, known: _BlockWorkings) -> None:
        self._known = known
        self.arrived.emit()
