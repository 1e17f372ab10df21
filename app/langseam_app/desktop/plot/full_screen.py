"""The full-screen view, for a lecture: the plot takes most of the room, and its labels grow."""

from typing import NamedTuple

from PySide6.QtCore import QByteArray, QObject, Qt, Signal
from PySide6.QtWidgets import QDockWidget, QHBoxLayout, QMainWindow, QSplitter

from langseam_app.desktop.plot.inspector.view import Inspector
from langseam_app.desktop.plot.pane import PlotPane
from langseam_app.desktop.text.view import TextView

_PLAIN_HEIGHT = 640  # of a screen on which nothing need grow


class _Before(NamedTuple):
    panels: QByteArray
    split: list[int]
    state: Qt.WindowState
    points: int
    dock: QDockWidget  # the inspector's


class Stage(QObject):
    changed = Signal()

    def __init__(
        self,
        window: QMainWindow,
        splitter: QSplitter,
        upper_row: QHBoxLayout,
        text: TextView,
        plot: PlotPane,
        inspector: Inspector,
    ) -> None:
        """The inspector joins the text in `upper_row`, so that the plot has the whole width."""
        super().__init__(window)
        self._window, self._splitter, self._upper_row = window, splitter, upper_row
        self._text, self._plot, self._inspector = text, plot, inspector
        self._before: _Before | None = None

    @property
    def active(self) -> bool:
        return self._before is not None

    def toggle(self) -> None:
        (self.leave if self.active else self._enter)()

    def leave(self) -> None:
        if before := self._before:
            self._before = None
            self._magnify(1, before.points)
            before.dock.setWidget(self._inspector)
            self._inspector.show()
            before.dock.toggleViewAction().setEnabled(True)
            self._window.setWindowState(before.state)
            self._window.restoreState(before.panels)
            self._splitter.setSizes(before.split)
            self.changed.emit()

    def _enter(self) -> None:
        window, points = self._window, self._text.points
        docks = window.findChildren(QDockWidget)
        dock = next(each for each in docks if each.widget() is self._inspector)
        self._before = _Before(window.saveState(), self._splitter.sizes(), window.windowState(), points, dock)
        inspecting = dock.isVisible()
        for each in docks:
            each.hide()
        dock.toggleViewAction().setEnabled(False)
        self._upper_row.addWidget(self._inspector)
        self._inspector.setVisible(inspecting)
        screen = window.screen().size()
        magnification = min(max(min(screen.height(), screen.width() * 9 / 16) / _PLAIN_HEIGHT, 1.1), 2)
        self._magnify(magnification, round(points * magnification))
        window.showFullScreen()
        self._splitter.setSizes([2500, 7500])
        self.changed.emit()

    def _magnify(self, magnification: float, points: int) -> None:
        self._text.set_points(points)
        for view in (self._plot.view, self._plot.legend, self._inspector):
            view.magnify(magnification)
