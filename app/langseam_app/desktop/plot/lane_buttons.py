"""Enlarge, Isolate and Hide, which appear at the head of the lane under the pointer."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QToolButton

from langseam_app.desktop.document.lanes import LaneKey
from langseam_app.desktop.plot.view import PlotView
from langseam_app.desktop.widgets.basic import flat_button


class LaneButtons(QFrame):
    def __init__(self, plot: PlotView) -> None:
        super().__init__(plot)
        self.setAutoFillBackground(True)
        self.hide()
        self._plot, self._key, choice = plot, LaneKey("", ""), plot.choice
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.enlarge = self._add("Give this lane more room", choice.toggle_enlarged)
        self.isolate = self._add("Show this lane alone. A double click does too.", choice.toggle_isolated)
        self.dismiss = self._add("The Lanes menu brings it back", partial(choice.choose, shown=False))
        self.dismiss.setText("Hide")
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        for button in (self.enlarge, self.isolate, self.dismiss):
            layout.addWidget(button)
        plot.rearranged.connect(self._follow)

    def _add(self, tip: str, change: Callable[[LaneKey], object]) -> QToolButton:
        def run() -> None:
            change(self._key)
            self.hide()
            self._plot.rearrange()

        button = flat_button("", tip, run)
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the Lanes menu serves the keyboard
        return button

    def _follow(self) -> None:
        plot = self._plot
        if slot := plot.pointed_lane:
            self._key = slot.key
            self.enlarge.setText("Shrink" if slot.key == plot.choice.enlarged else "Enlarge")
            self.isolate.setText("Show the others" if slot.key == plot.choice.isolated else "Isolate")
            self.adjustSize()
            self.move((slot.box.topRight() * plot.magnification).toPoint() - QPoint(self.width(), 0))
        self.setVisible(slot is not None)
