"""Runs one tracker in the background, on whichever document it is given."""

import threading
from collections.abc import Iterator

from PySide6.QtCore import QObject, QTimer, Signal

from langseam.settings import Settings
from langseam_app.desktop.document.analysis import Analysis, Focus
from langseam_app.desktop.document.curves import Curves
from langseam_app.desktop.document.progress import Progress
from langseam_app.desktop.document.work_order import refine
from langseam_app.desktop.jobs.worker import Worker

GRACE = 150  # milliseconds for which curves outlast their settings, so that a dragged slider does not flicker


class Analyser(QObject):
    updated = Signal()
    compiling = Signal()
    outdated = Signal()  # the curves are those of other settings, and the new ones are slow to come

    def __init__(self, progress: Progress, parent: QObject) -> None:
        super().__init__(parent)
        self.worker = Worker(self, threads=2)
        self._progress = progress
        self._focus, self._has_run = Focus(), False
        self._painted = threading.Event()
        self._grace = QTimer(self, singleShot=True, interval=GRACE)
        self._grace.timeout.connect(self.outdated)

    @property
    def analysis(self) -> Analysis:
        return self._progress.analysis

    @property
    def fresh_curves(self) -> Curves | None:
        """None while they are being computed."""
        curves = self._progress.curves
        theirs, wanted = curves.analysis.settings, self.analysis.settings
        fresh = theirs == wanted or (theirs.tracker == wanted.tracker and self._grace.isActive())
        return curves if fresh and curves.lanes else None

    def serve(self, progress: Progress) -> None:
        self.cancel()
        self._progress = progress

    def restart(self, settings: Settings) -> None:
        self.cancel()
        self._progress.restart(settings)
        self._grace.start()

    def has(self, focus: Focus) -> bool:
        """Whether `want` would have nothing to do."""
        return focus == self._focus and (self.worker.busy or self.analysis.satisfies(focus))

    def want(self, focus: Focus) -> None:
        """Work towards `focus`. A job under way turns to it after the chunk in hand, so none is wasted."""
        self._focus, unplayed = focus, self._progress.unplayed
        if focus.stop is None and self.analysis is not unplayed:
            self.cancel()
            self._progress.hold(unplayed)
            self.updated.emit()
        if not self.worker.busy and not self.analysis.satisfies(focus):
            further = unplayed.until(focus.stop).exact > self.analysis.exact
            self.worker.start(self._steps(unplayed if further else self.analysis), self._arrive)

    def cancel(self) -> None:
        self.worker.cancel()
        self._painted.set()

    def _steps(self, analysis: Analysis) -> Iterator[Analysis | None]:
        from langseam.runtime.jit import announce_compiling

        has_compiled = False

        def announce() -> None:
            nonlocal has_compiled
            has_compiled = True
            self.compiling.emit()

        if analysis.text and not (analysis.pieces or self._has_run):
            with announce_compiling(announce):
                first = analysis.until(self._focus.stop).first_results()
            if has_compiled and first.frontier:  # then the curves too will keep the user waiting
                yield first
        self._has_run = True
        with announce_compiling(self.compiling.emit):
            for step in refine(analysis, lambda: self._focus):
                self._painted.clear()
                yield step
                if step and not step.satisfies(self._focus):
                    self._painted.wait(0.15)  # painting is several times slower while it shares the GIL
                    yield None

    def _arrive(self, analysis: Analysis | None) -> None:
        if analysis is not None:
            self._progress.take(analysis)
            self.updated.emit()
            QTimer.singleShot(1, self, lambda: self._painted.set())
