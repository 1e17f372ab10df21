"""The window's two layouts, Models and Review, and the full screen."""

from typing import NamedTuple

from PySide6.QtCore import QByteArray, QObject, QSize, Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QLabel, QMainWindow, QSplitter, QTabWidget, QWidget

from langseam.formats.source import Source
from langseam_app.desktop.plot.inspector.view import Inspector
from langseam_app.desktop.plot.pane import PlotPane
from langseam_app.desktop.session.preferences import Preferences
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.text.view import TextView
from langseam_app.desktop.widgets.basic import column, scrolling
from langseam_app.samples import is_sample

_PLAIN_HEIGHT = 640  # the screen height, in pixels, for which the normal label size is meant
_SIDE_WIDTH = 410  # pixels
_BARS_HEIGHT = 85  # of the menu bar, the toolbar and the status bar
_TWO_LANES_HEIGHT = 318  # of the plot with its legend and controls, and a lane for each tracker


def suits_models(source: Source) -> bool:
    """Whether `source` opens in the Models layout, as plain text and the samples do."""
    return not source.files and (source.kind == "text" or is_sample(source.path))


class _BeforeFullScreen(NamedTuple):
    """What to restore on leaving the full screen."""

    state: Qt.WindowState
    points: int


class Layouts(QObject):
    """Arranges the views of `session` in `window`, and remembers each layout's sizes and panels.

    Args:
        window: The main window, whose central widget this makes.
        session: The session, which knows the current layout.
        text_area: The text with the bars above and below it.
        text: The text view, whose font the full screen enlarges.
        plot: The plot with its legend.
        side: The side panel.
        inspector: The inspector, which only the Models layout has.
    """

    changed = Signal()

    def __init__(
        self,
        window: QMainWindow,
        session: Session,
        text_area: QWidget,
        text: TextView,
        plot: PlotPane,
        side: QTabWidget,
        inspector: Inspector,
    ) -> None:
        super().__init__(window)
        self._window, self._session, self._text = window, session, text
        self._plot, self._side, self._inspector = plot, side, inspector
        self._before: _BeforeFullScreen | None = None
        self.shows_side = self.shows_inspector = self._is_empty = True
        self._side_is_in_use = False
        self._inspector_area = scrolling(inspector)
        self._inspector_box = column(QLabel("<b>Inspector</b>", margin=5), self._inspector_area)
        upper = QWidget()
        self._upper_row = QHBoxLayout(upper)  # the full screen puts the inspector here, by the text
        self._upper_row.setContentsMargins(0, 0, 0, 0)
        self._upper_row.addWidget(text_area, 1)
        self._main = _splitter(Qt.Orientation.Vertical, upper, plot)
        self._right = _splitter(Qt.Orientation.Vertical, side, self._inspector_box)
        self._halves = _splitter(Qt.Orientation.Horizontal, self._main, self._right)
        for splitter in (self._right, self._halves):
            splitter.setStretchFactor(0, 1)
        window.setCentralWidget(self._halves)
        self._restore()

    @property
    def is_full_screen(self) -> bool:
        return self._before is not None

    def choose(self, models: bool) -> None:
        """Shows the Models layout if `models` is set, and otherwise Review."""
        if models != self._session.shows_models:
            self.leave_full_screen()
            self.remember()
            self._session.show_models(models)
            self._restore()

    def set_empty(self, is_empty: bool) -> None:
        """Gives the whole window to the welcome while the text `is_empty`."""
        if is_empty != self._is_empty:
            self._is_empty = is_empty
            self._show_panels()

    def set_side_in_use(self, is_in_use: bool) -> None:
        """Has the inspector give way while the side panel `is_in_use` for more than a list of switches."""
        if is_in_use != self._side_is_in_use:
            self._side_is_in_use = is_in_use
            self._show_panels()

    def show_side(self, shown: bool) -> None:
        """Sets whether the side panel is `shown`. The full screen has none, so it is left."""
        self.leave_full_screen()
        self.shows_side = shown
        self._show_panels()

    def show_inspector(self, shown: bool) -> None:
        """Sets whether the Models layout has the inspector `shown`."""
        self.shows_inspector = shown
        self._show_panels()

    def toggle_full_screen(self) -> None:
        """Enters or leaves the full screen, which hides the side panel and enlarges the labels."""
        if self._before:
            self.leave_full_screen()
            return
        self.remember()
        self._before = _BeforeFullScreen(self._window.windowState(), self._text.points)
        self._upper_row.addWidget(self._inspector_box)
        screen = self._window.screen().size()
        magnification = min(max(min(screen.height(), screen.width() * 9 / 16) / _PLAIN_HEIGHT, 1.1), 2)
        self._show_panels()
        self._magnify(magnification, round(self._text.points * magnification))
        self._window.showFullScreen()
        if self._session.shows_models:
            self._main.setSizes([2500, 7500])

    def leave_full_screen(self) -> None:
        """Restores the layout from before the full screen, if the full screen is active."""
        if before := self._before:
            self._before = None
            self._magnify(1, before.points)
            self._right.addWidget(self._inspector_box)
            self._window.setWindowState(before.state)
            self._restore()

    def remember(self) -> None:
        """Stores the current layout's sizes and panels in the preferences."""
        preferences = self._preferences()
        for name, splitter in self._splitters().items():
            if all(splitter.sizes()) and not self._is_empty:  # a hidden half has the size 0
                preferences.setValue(name, splitter.saveState())
        preferences.setValue("side", self.shows_side)
        preferences.setValue("inspector", self.shows_inspector)

    def _preferences(self) -> Preferences:
        preferences = Preferences()
        preferences.beginGroup("models" if self._session.shows_models else "review")
        return preferences

    def _splitters(self) -> dict[str, QSplitter]:
        """Returns the splitters that the user can move in the current layout, by their preferences' names."""
        return {"halves": self._halves} | (
            {"main": self._main, "right": self._right} if self._session.shows_models else {}
        )

    def _restore(self) -> None:
        preferences, models = self._preferences(), self._session.shows_models
        self.shows_side = bool(preferences.value("side", True, bool))
        self.shows_inspector = bool(preferences.value("inspector", True, bool))
        self._show_panels()
        self._main.setStretchFactor(0, not models)
        self._main.handle(1).setEnabled(models)
        height = self._window.height() - _BARS_HEIGHT
        plot_height = max(height * 3 // 5, _TWO_LANES_HEIGHT) if models else 1
        self._main.setSizes([max(height - plot_height, 1), plot_height])
        self._right.setSizes([self._window.height(), 220])
        self._halves.setSizes([self._window.width() - _SIDE_WIDTH, _SIDE_WIDTH])
        for name, splitter in self._splitters().items():
            if isinstance(state := preferences.value(name), QByteArray):
                splitter.restoreState(state)

    def _show_panels(self) -> None:
        gives_way = self._side_is_in_use and self.shows_side and not self._before
        has_inspector = self.shows_inspector and self._session.shows_models and not gives_way
        self._side.setVisible(self.shows_side)
        self._inspector_box.setVisible(has_inspector)
        self._plot.setVisible(not self._is_empty)
        self._right.setVisible(not (self._before or self._is_empty) and (self.shows_side or has_inspector))
        self.changed.emit()

    def _magnify(self, magnification: float, points: int) -> None:
        self._text.set_points(points)
        for view in (self._plot.view, self._plot.legend, self._inspector):
            view.magnify(magnification)
        # The full screen has room for all of the inspector. A small window scrolls it.
        self._inspector_area.setMinimumSize(self._inspector.minimumSize() if self._before else QSize(0, 0))


def _splitter(orientation: Qt.Orientation, *widgets: QWidget) -> QSplitter:
    splitter = QSplitter(orientation, childrenCollapsible=False)
    for widget in widgets:
        splitter.addWidget(widget)
    return splitter
