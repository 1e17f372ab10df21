"""The full-screen layout, for lectures."""

from typing import NamedTuple

from PySide6.QtCore import QByteArray, QObject, Qt, Signal
from PySide6.QtWidgets import QDockWidget, QHBoxLayout, QMainWindow, QSplitter

from langseam_app.desktop.plot.inspector.view import Inspector
from langseam_app.desktop.plot.pane import PlotPane
from langseam_app.desktop.text.view import TextView

_PLAIN_HEIGHT = 640  # the screen height, in pixels, for which the normal label size is meant


class _SavedLayout(NamedTuple):
    """What to restore on leaving the full screen."""

    panels: QByteArray
    split: list[int]
    state: Qt.WindowState
    points: int
    dock: QDockWidget  # the dock that the inspector came from


class FullScreen(QObject):
    """Enters and leaves the full screen, which hides the panels, enlarges the plot and magnifies labels.

    Args:
        window: The main window.
        splitter: The splitter between the text and the plot.
        upper_row: The layout that holds the text. The inspector moves here, to give the plot the whole width.
        text: The text view, whose font is enlarged.
        plot: The plot and its legend, which are magnified.
        inspector: The inspector, which is magnified.
    """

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
        super().__init__(window)
        self._window, self._splitter, self._upper_row = window, splitter, upper_row
        self._text, self._plot, self._inspector = text, plot, inspector
        self._saved: _SavedLayout | None = None

    @property
    def active(self) -> bool:
        return self._saved is not None

    def toggle(self) -> None:
        """Enters the full screen, or leaves it if it is active."""
        (self.leave if self.active else self._enter)()

    def leave(self) -> None:
        """Restores the layout from before the full screen, if the full screen is active."""
        if saved := self._saved:
            self._saved = None
            self._magnify(1, saved.points)
            saved.dock.setWidget(self._inspector)
            self._inspector.show()
            saved.dock.toggleViewAction().setEnabled(True)
            self._window.setWindowState(saved.state)
            self._window.restoreState(saved.panels)
            self._splitter.setSizes(saved.split)
            self.changed.emit()

    def _enter(self) -> None:
        window, points = self._window, self._text.points
        docks = window.findChildren(QDockWidget)
        dock = next(each for each in docks if each.widget() is self._inspector)
        self._saved = _SavedLayout(
            window.saveState(), self._splitter.sizes(), window.windowState(), points, dock
        )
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
