"""Keeps one tracker's analysis up to date in the background."""

import threading
from collections.abc import Iterator

from PySide6.QtCore import QObject, QTimer, Signal

from langseam.boundaries import Boundaries
from langseam.settings import Settings
from langseam_app.desktop.model.analysis import Analysis, Focus, refine
from langseam_app.desktop.model.curves import Curves
from langseam_app.desktop.model.document import Edit
from langseam_app.desktop.state.worker import Worker

GRACE = 150  # milliseconds for which curves outlast their settings, so that a dragged slider does not flicker


class Analyser(QObject):
    updated = Signal()
    compiling = Signal()
    outdated = Signal()  # the curves are those of other settings, and the new ones are slow to come
    analysis: Analysis
    shown: Analysis
    curves: Curves
    _unplayed: Analysis  # the last that was of the whole text

    def __init__(self, settings: Settings, parent: QObject) -> None:
        super().__init__(parent)
        self.worker = Worker(self, threads=2)
        self._focus = Focus()
        self._painted = threading.Event()
        self._grace = QTimer(self, singleShot=True, interval=GRACE)
        self._grace.timeout.connect(self.outdated)
        self.load("", settings)

    @property
    def fresh_curves(self) -> Curves | None:
        """None while they are being computed."""
        theirs, wanted = self.curves.analysis.settings, self.analysis.settings
        fresh = theirs == wanted or (theirs.tracker == wanted.tracker and self._grace.isActive())
        return self.curves if fresh and self.curves.analysis.pieces else None

    def load(self, text: str, settings: Settings, boundaries: Boundaries | None = None) -> None:
        self._hold(Analysis(text, settings, len(text), boundaries=boundaries))

    def restart(self, settings: Settings) -> None:
        """Begin again on the same text. The old analysis is shown until the new has something to show."""
        shown, curves = self.shown, self.curves
        self.load(shown.text, settings, self.analysis.boundaries)
        self.shown, self.curves = shown, curves
        self._grace.start()

    def follow(self, edit: Edit, text: str) -> None:
        """After a small edit the curves stay as they are for the moment that it takes to redo them."""
        curves, close = self.curves, edit.small and self.shown is self._unplayed
        self._hold(self._unplayed.after_edit(text, edit.start, edit.end))
        if close:
            self.curves = curves

    def has(self, focus: Focus) -> bool:
        """Whether `want` would have nothing to do."""
        return focus == self._focus and (self.worker.busy or self.analysis.satisfies(focus))

    def want(self, focus: Focus) -> None:
        """Work towards `focus`. A job under way turns to it after the chunk in hand, so none is wasted."""
        self._focus = focus
        if focus.stop is None and self.analysis is not self._unplayed:
            self._hold(self._unplayed)
            self.updated.emit()
        if not self.worker.busy and not self.analysis.satisfies(focus):
            further = self._unplayed.until(focus.stop).exact > self.analysis.exact
            self.worker.start(self._steps(self._unplayed if further else self.analysis), self._arrive)

    def cancel(self) -> None:
        self.worker.cancel()
        self._painted.set()

    def _hold(self, analysis: Analysis) -> None:
        self.cancel()
        self.analysis = self.shown = self._unplayed = analysis
        self.curves = Curves(analysis)

    def _steps(self, analysis: Analysis) -> Iterator[Analysis | None]:
        from langseam.compiled import announce_compiling

        with announce_compiling(self.compiling.emit):
            for step in refine(analysis, lambda: self._focus):
                self._painted.clear()
                yield step
                if step and not step.satisfies(self._focus):
                    self._painted.wait(0.15)  # painting is several times slower while it shares the GIL
                    yield None

    def _arrive(self, analysis: Analysis | None) -> None:
        if analysis is not None:
            self.analysis = self.shown = analysis
            self.curves = Curves(analysis)
            if analysis.stop == len(analysis.text):
                self._unplayed = analysis
            self.updated.emit()
            QTimer.singleShot(1, self, lambda: self._painted.set())
