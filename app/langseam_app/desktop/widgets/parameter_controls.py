"""A control for each kind of parameter, for the trackers' settings and the Lab."""

import math

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QDoubleSpinBox,
    QHBoxLayout,
    QSlider,
    QWidget,
)

from langseam.trackers.parameter_specs import Parameter, Value
from langseam_app.desktop.widgets.basic import named

NOTCHES = 100


class ChoiceControl(QComboBox):
    chosen = Signal(object)

    def __init__(self, parameter: Parameter) -> None:
        super().__init__()
        self.setAccessibleName(parameter.label)
        self.addItems(parameter.choices)
        self.currentTextChanged.connect(lambda text: self.chosen.emit(text))

    def show_value(self, value: Value) -> None:
        self.setCurrentText(str(value))


class NumberControl(QWidget):
    """A slider and a box. A range that starts above zero slides by ratios."""

    chosen = Signal(object)

    def __init__(self, parameter: Parameter) -> None:
        super().__init__()
        low, high = parameter.limits
        whole = isinstance(parameter.default, int)
        scale, unscale = (math.log, math.exp) if low > 0 else (float, float)
        notch = (scale(high) - scale(low)) / NOTCHES
        slider = named(QSlider(Qt.Orientation.Horizontal), parameter.label)
        slider.setMaximum(NOTCHES)
        self.box = box = named(QDoubleSpinBox(), parameter.label)
        box.setKeyboardTracking(False)
        box.setMinimumWidth(70)
        box.setDecimals(0 if whole else 2)
        box.setSingleStep(1 if whole else (high - low) / 20)
        box.setRange(low, high)
        self.setFocusProxy(box)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(slider)
        layout.addWidget(box)

        def follow(value: float) -> None:
            if not slider.isSliderDown():
                slider.setValue(round((scale(value) - scale(low)) / notch))
            self.chosen.emit(round(value) if whole else value)

        slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        slider.actionTriggered.connect(
            lambda: box.setValue(unscale(scale(low) + slider.sliderPosition() * notch))
        )
        box.valueChanged.connect(follow)

    def show_value(self, value: Value) -> None:
        if self.box.value() != value:
            self.box.setValue(float(value))
