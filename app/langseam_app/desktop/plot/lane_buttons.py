"""The Enlarge, Isolate and Hide buttons of a lane."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QToolButton

from langseam_app.desktop.document.lanes import LaneKey
from langseam_app.desktop.plot.view import PlotView
from langseam_app.desktop.widgets.basic import flat_button


class LaneButtons(QFrame):
    """The buttons that appear at the top right of whichever lane of `plot` is under the pointer."""

    def __init__(self, plot: PlotView) -> None:
        super().__init__(plot)
        self.setAutoFillBackground(True)
        self.hide()
        self._plot, self._key, choice = plot, LaneKey("", ""), plot.choice
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.enlarge_button = self._add("Give this lane more room", choice.toggle_enlarged)
        self.isolate_button = self._add(
            "Show this lane alone. A double click does too.", choice.toggle_isolated
        )
        self.hide_button = self._add("The Lanes menu brings it back", partial(choice.choose, shown=False))
        self.hide_button.setText("Hide")
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        for button in (self.enlarge_button, self.isolate_button, self.hide_button):
            layout.addWidget(button)
        plot.rearranged.connect(self._move_to_lane)

    def _add(self, tip: str, change: Callable[[LaneKey], object]) -> QToolButton:
        def run() -> None:
            change(self._key)
            self.hide()
            self._plot.rearrange()

        button = flat_button("", tip, run)
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # keyboard users have the Lanes menu
        return button

    def _move_to_lane(self) -> None:
        plot = self._plot
        if lane := plot.pointed_lane:
            self._key = lane.key
            self.enlarge_button.setText("Shrink" if lane.key == plot.choice.enlarged else "Enlarge")
            self.isolate_button.setText("Show the others" if lane.key == plot.choice.isolated else "Isolate")
            self.adjustSize()
            self.move((lane.box.topRight() * plot.magnification).toPoint() - QPoint(self.width(), 0))
        self.setVisible(lane is not None)
