"""The popup with a tracker's controls, which opens from the lane or the flags that they drive."""

from collections.abc import Collection
from functools import partial

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFormLayout, QHBoxLayout, QLabel, QPushButton, QWidget

from langseam.trackers.parameter_specs import Parameter
from langseam.trackers.registry import TRACKERS, UNIT
from langseam_app.desktop import theme
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.widgets.basic import name_widget, plain_tip
from langseam_app.desktop.widgets.parameter_controls import ChoiceControl, NumberControl

_WIDTH, _INSET = 380, 12  # pixels


class SettingsPopup(QWidget):
    """Shows and changes some parameters of a tracker in `session`. Esc or a click outside closes it."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setAccessibleName("Settings")
        self.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)  # or a click on its button would reopen it
        self.setMinimumWidth(_WIDTH)
        self._session, self._tracker = session, ""
        self._parameters: list[Parameter] = []
        self.controls: dict[str, ChoiceControl | NumberControl] = {}
        self._title = QLabel()
        self.reset_button = QPushButton("Reset", flat=True)
        self.reset_button.setToolTip("Set these back to their defaults")
        self.reset_button.clicked.connect(self._reset)
        heading = QHBoxLayout()
        heading.addWidget(self._title, 1)
        heading.addWidget(self.reset_button)
        self._form = QFormLayout(self)
        self._form.addRow(heading)
        session.settings_changed.connect(self._show_values)

    def open(self, tracker: str, names: Collection[str], button: QRect) -> None:
        """Shows the controls level with a button, at the window's right, clear of the text and the plot.

        Args:
            tracker: The tracker's name.
            names: The parameters to offer. If it is empty, all that move the tracker's switches are offered.
            button: The button's box on the screen.
        """
        info, is_main = TRACKERS[tracker], tracker == self._session.document.settings.tracker
        self._tracker = tracker
        self._parameters = [
            each
            for each in info.parameters
            if (each.name in names if names else each.moves_switches)
            and (is_main or each != UNIT)  # the compared model takes the main tracker's unit
        ]
        self._title.setText(f"<b>{info.label}</b>" + ("" if names else ": where the switches fall"))
        self._title.setToolTip(plain_tip(info.summary))
        self._build_controls()
        self._show_values()
        self.adjustSize()
        self.move(self._corner_by(button))
        self.show()
        next(iter(self.controls.values()), self.reset_button).setFocus()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:  # the style's own frame cannot be seen in the dark theme
            painter.setPen(theme.accent())
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))

    def _corner_by(self, button: QRect) -> QPoint:
        owner = self.parentWidget()
        assert owner is not None
        room = owner.geometry().intersected(owner.screen().availableGeometry())
        top = min(button.bottom() + 2, room.bottom() - self.height())
        return QPoint(room.right() - self.width() - _INSET, max(top, room.top()))

    def _build_controls(self) -> None:
        while self._form.rowCount() > 1:
            self._form.removeRow(1)
        self.controls = {}
        for parameter in self._parameters:
            control = ChoiceControl(parameter) if parameter.choices else NumberControl(parameter)
            control.chosen.connect(partial(self._session.set_parameter, self._tracker, parameter.name))
            label = QLabel(parameter.label)
            self._form.addRow(label, control)
            for widget in (label, control):
                name_widget(widget, parameter.label, plain_tip(parameter.help)).show()
            self.controls[parameter.name] = control

    def _show_values(self) -> None:
        """Shows the tracker's current settings, without reporting them as changes."""
        for name, control in self.controls.items():
            control.blockSignals(True)
            control.show_value(dict(self._session.document.settings_for(self._tracker).parameters)[name])
            control.blockSignals(False)

    def _reset(self) -> None:
        for parameter in self._parameters:
            self._session.set_parameter(self._tracker, parameter.name, parameter.default)
