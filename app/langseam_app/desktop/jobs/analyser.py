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

# Milliseconds for which old curves stay after a change of settings, so that dragging a slider does not make
# the plot flicker.
GRACE = 150


class Analyser(QObject):
    """Advances one tracker's `Progress` in a worker, towards the focus that it was last given."""

    updated = Signal()  # the progress has a new analysis
    compiling = Signal()  # the tracker is waiting for Numba to compile a kernel
    outdated = Signal()  # GRACE has passed since the settings changed, so old curves must go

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
        """The curves for the current settings, or None while they are being computed.

        For GRACE after a change of settings, the same tracker's old curves still count.
        """
        curves = self._progress.curves
        theirs, ours = curves.analysis.settings, self.analysis.settings
        fresh = theirs == ours or (theirs.tracker == ours.tracker and self._grace.isActive())
        return curves if fresh and curves.lanes else None

    def attach(self, progress: Progress) -> None:
        """Cancels the work under way, and turns to another `progress`."""
        self.cancel()
        self._progress = progress

    def restart(self, settings: Settings) -> None:
        """Cancels the work under way, and empties the analysis for new `settings`."""
        self.cancel()
        self._progress.restart(settings)
        self._grace.start()

    def has_requested(self, focus: Focus) -> bool:
        """Whether `focus` has been requested already, and is satisfied or being worked on."""
        return focus == self._focus and (self.worker.busy or self.analysis.satisfies(focus))

    def request(self, focus: Focus) -> None:
        """Works towards `focus`. A running job turns to it after its current chunk, so no work is wasted."""
        self._focus, full_analysis = focus, self._progress.full_analysis
        if focus.stop is None and self.analysis is not full_analysis:
            self.cancel()
            self._progress.reset_to(full_analysis)
            self.updated.emit()
        if not self.worker.busy and not self.analysis.satisfies(focus):
            further = full_analysis.until(focus.stop).exact_count > self.analysis.exact_count
            self.worker.start(self._steps(full_analysis if further else self.analysis), self._receive)

    def cancel(self) -> None:
        """Stops the work under way. What has been reported so far is kept."""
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
            if has_compiled and first.frontier:  # the curves will need compiling too, so show the spans now
                yield first
        self._has_run = True
        with announce_compiling(self.compiling.emit):
            for step in refine(analysis, lambda: self._focus):
                self._painted.clear()
                yield step
                if step and not step.satisfies(self._focus):
                    self._painted.wait(0.15)  # painting is several times slower while it shares the GIL
                    yield None

    def _receive(self, analysis: Analysis | None) -> None:
        if analysis is not None:
            self._progress.update(analysis)
            self.updated.emit()
            QTimer.singleShot(1, self, lambda: self._painted.set())
