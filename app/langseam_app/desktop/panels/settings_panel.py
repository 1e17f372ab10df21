"""The Settings panel. Its controls are built from the parameters that each tracker declares."""

from functools import partial

from PySide6.QtWidgets import (
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from langseam.trackers.registry import TRACKERS, UNIT
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.widgets.basic import name_widget, plain_tip
from langseam_app.desktop.widgets.parameter_controls import ChoiceControl, NumberControl


class TrackerForm(QWidget):
    """A form with a control for each of one tracker's parameters.

    Args:
        session: The session whose settings the form shows and changes.
        tracker: The tracker's name.
        main: Whether this tracker places the switches. Only then is its `unit` parameter offered.
    """

    def __init__(self, session: Session, tracker: str, *, main: bool) -> None:
        super().__init__()
        self._session, self._tracker = session, tracker
        info = TRACKERS[tracker]
        self._parameters = [each for each in info.parameters if main or each != UNIT]
        self.controls: dict[str, ChoiceControl | NumberControl] = {}
        role = "places the switches" if main else "the papers' model, for comparison"
        reset = name_widget(QPushButton("Reset", flat=True), f"Reset the settings of {info.label}")
        reset.clicked.connect(self._reset)
        heading = QHBoxLayout()
        heading.addWidget(
            name_widget(QLabel(f"<b>{info.label}</b>: {role}"), info.label, plain_tip(info.summary)), 1
        )
        heading.addWidget(reset)
        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.setVerticalSpacing(4)
        form.addRow(heading)
        for parameter in self._parameters:
            control = ChoiceControl(parameter) if parameter.choices else NumberControl(parameter)
            control.chosen.connect(partial(session.set_parameter, tracker, parameter.name))
            label = QLabel(parameter.label)
            label.setMinimumWidth(90)
            for widget in (label, control):
                widget.setToolTip(plain_tip(parameter.help))
            form.addRow(label, control)
            self.controls[parameter.name] = control

    def refresh(self) -> None:
        """Shows the tracker's current settings, without reporting them as changes."""
        values = dict(self._session.document.settings_for(self._tracker).parameters)
        for name, control in self.controls.items():
            control.blockSignals(True)
            control.show_value(values[name])
            control.blockSignals(False)

    def _reset(self) -> None:
        for parameter in self._parameters:
            self._session.set_parameter(self._tracker, parameter.name, parameter.default)


class SettingsPanel(QWidget):
    """Shows a form for the main tracker of `session`, and one for any paper's model beside it."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.forms: dict[str, TrackerForm] = {}
        self._layout = QVBoxLayout(self)
        self._layout.setSpacing(8)
        self._layout.addStretch()
        session.settings_changed.connect(self._refresh)

    def _refresh(self) -> None:
        session = self._session
        trackers = [
            session.document.settings.tracker,
            *([str(session.scheduler.paper_tracker)] * session.scheduler.comparing),
        ]
        if trackers != list(self.forms):
            for form in self.forms.values():
                form.hide()
                form.deleteLater()
            self.forms = {name: TrackerForm(session, name, main=name == trackers[0]) for name in trackers}
            for index, form in enumerate(self.forms.values()):
                self._layout.insertWidget(index, form)
        for form in self.forms.values():
            form.refresh()
