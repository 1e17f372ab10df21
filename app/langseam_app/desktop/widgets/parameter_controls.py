"""Controls for a tracker's or an experiment's parameters. Each emits `chosen` with a new value."""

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
from langseam_app.desktop.widgets.basic import name_widget

SLIDER_STEPS = 100


class ChoiceControl(QComboBox):
    """A drop-down list of the choices of `parameter`."""

    chosen = Signal(object)

    def __init__(self, parameter: Parameter) -> None:
        super().__init__()
        self.setAccessibleName(parameter.label)
        self.addItems(parameter.choices)
        self.currentTextChanged.connect(lambda text: self.chosen.emit(text))

    def show_value(self, value: Value) -> None:
        """Selects `value`."""
        self.setCurrentText(str(value))


class NumberControl(QWidget):
    """A slider and a spin box for a numeric `parameter`.

    The slider is logarithmic if the parameter's lower limit is positive.
    """

    chosen = Signal(object)

    def __init__(self, parameter: Parameter) -> None:
        super().__init__()
        low, high = parameter.limits
        is_integer = isinstance(parameter.default, int)
        scale, unscale = (math.log, math.exp) if low > 0 else (float, float)
        step = (scale(high) - scale(low)) / SLIDER_STEPS
        slider = name_widget(QSlider(Qt.Orientation.Horizontal), parameter.label)
        slider.setMaximum(SLIDER_STEPS)
        self.box = box = name_widget(QDoubleSpinBox(), parameter.label)
        box.setKeyboardTracking(False)
        box.setMinimumWidth(70)
        box.setDecimals(0 if is_integer else 2)
        box.setSingleStep(1 if is_integer else (high - low) / 20)
        box.setRange(low, high)
        box.setSuffix(f" {parameter.measured_in}".rstrip())
        self.setFocusProxy(box)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(slider)
        layout.addWidget(box)

        def on_box_changed(value: float) -> None:
            if not slider.isSliderDown():
                slider.setValue(round((scale(value) - scale(low)) / step))
            self.chosen.emit(round(value) if is_integer else value)

        slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        slider.actionTriggered.connect(
            lambda: box.setValue(unscale(scale(low) + slider.sliderPosition() * step))
        )
        box.valueChanged.connect(on_box_changed)

    def show_value(self, value: Value) -> None:
        """Sets the spin box and the slider to `value`."""
        if self.box.value() != value:
            self.box.setValue(float(value))
