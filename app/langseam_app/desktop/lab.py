"""The Lab: a window that reruns the papers' experiments with the user's parameters."""

import gc
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QImage, QKeySequence, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import (
    QFormLayout,
    QHBoxLayout,
    QHeaderView,
    QListWidget,
    QMenu,
    QPushButton,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from langseam.experiments import EXPERIMENTS
from langseam.trackers.parameter_specs import Value
from langseam_app.desktop.jobs.worker import Worker
from langseam_app.desktop.widgets import file_dialogs
from langseam_app.desktop.widgets.basic import action, caption, name_widget, plain_tip
from langseam_app.desktop.widgets.notice import Notice
from langseam_app.desktop.widgets.parameter_controls import NumberControl

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from langseam.experiments.outcome import Measurement, Outcome

DPI = 96
MIN_HEIGHT_FOR_TABLE = 720  # pixels
EXPORTS = {".png": "PNG picture", ".svg": "SVG picture", ".pdf": "PDF picture", ".csv": "CSV numbers"}


class DrawnExperiment(NamedTuple):
    """The outcome of the experiment `name` with the parameters `values`, and its rendered figure."""

    name: str
    values: dict[str, Value]
    outcome: "Outcome"
    figure: "Figure"
    image: QImage


def _render(
    name: str, values: dict[str, Value], size: tuple[float, float], scale: float, last: DrawnExperiment | None
) -> DrawnExperiment:
    """Runs an experiment and draws it at `size` inches, reusing what it can of the `last` one.

    This runs in a worker thread, so the slow imports of Numba and Matplotlib happen there too.
    """
    from langseam.experiments.drawing import draw, render_pixels

    experiment = EXPERIMENTS[name]
    outcome = (
        last.outcome if last and (last.name, last.values) == (name, values) else experiment.run(**values)
    )
    figure = draw(experiment.title, outcome.panels, size, last.figure if last else None)
    rgba = render_pixels(figure, DPI * scale)
    image = QImage(rgba.data, rgba.shape[1], rgba.shape[0], QImage.Format.Format_RGBA8888).copy()
    image.setDevicePixelRatio(scale)
    return DrawnExperiment(name, values, outcome, figure, image)


def _export_experiment(name: str, values: dict[str, Value], suffix: str, path: Path) -> None:
    """Runs an experiment, and writes its numbers or its figure to `path` in the format of `suffix`."""
    from langseam.experiments.csv_export import save_numbers
    from langseam.experiments.drawing import draw, save_picture

    outcome = EXPERIMENTS[name].run(**values)
    if suffix == ".csv":
        save_numbers(outcome, path)
    else:
        save_picture(draw(EXPERIMENTS[name].title, outcome.panels), path, suffix[1:])


class FigureView(QWidget):
    """Shows an experiment's `image` on white, as it would be printed."""

    resized = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.setMinimumSize(560, 330)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), Qt.GlobalColor.white)
            painter.drawImage(0, 0, self.image)
            if self.image.isNull():
                painter.setPen(Qt.GlobalColor.darkGray)
                waiting = "Preparing the experiments. The very first time, this takes some seconds."
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, waiting)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()


class MeasureTable(QTableWidget):
    """A table of an experiment's measurements."""

    def __init__(self) -> None:
        super().__init__()
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setTabKeyNavigation(False)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)

    def show_measures(self, measures: list["Measurement"]) -> None:
        """Shows `measures` with a row for each subject and a column for each quantity."""
        subjects = list(dict.fromkeys(measure.subject for measure in measures))
        names = list(dict.fromkeys(measure.name for measure in measures))
        self.clear()
        self.setRowCount(len(subjects))
        self.setColumnCount(len(names))
        self.setVerticalHeaderLabels(subjects)
        self.setHorizontalHeaderLabels([name[0].upper() + name[1:] for name in names])
        for subject, name, value in measures:
            item = QTableWidgetItem(f"{value:.3f}" if value < 10 else f"{value:,.0f}")
            item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
            self.setItem(subjects.index(subject), names.index(name), item)
        # The same height for every experiment, so that the picture keeps its size.
        self.setFixedHeight(5 * self.verticalHeader().defaultSectionSize() + 12)


class LabWindow(QWidget):
    """A window, owned by `parent`, that redraws the chosen experiment whenever a parameter changes."""

    redrawn = Signal()

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Lab: the papers' experiments")
        self.shown: DrawnExperiment | None = None
        self.controls: dict[str, NumberControl] = {}
        self._values: dict[str, Value] = {}
        self._stale = False
        self._renderer, self._writer = Worker(self), Worker(self)
        self.figures = name_widget(QListWidget(), "Experiment")
        self.figures.addItems([experiment.title for experiment in EXPERIMENTS.values()])
        self.figure_view = name_widget(FigureView(), "The experiment's plots")
        self.table = name_widget(MeasureTable(), "Measurements")
        self.claim = caption(wrap=True)
        self.notice = Notice()
        self.export_menu = QMenu(self)
        for suffix, label in EXPORTS.items():
            self.export_menu.addAction(action(self, f"{label}…", partial(self._export, suffix)))
        self.addAction(action(self, "Close", self.close, QKeySequence.StandardKey.Close))
        self._form = QFormLayout()
        self._lay_out()

        for worker in (self._renderer, self._writer):
            worker.failed.connect(self.notice.warn)
        for signal in (self._renderer.finished, self._renderer.failed):
            signal.connect(self._render_if_stale)
        for signal in (self._writer.finished, self._writer.failed):
            signal.connect(lambda: self.export_menu.setEnabled(True))
        self.figure_view.resized.connect(self._redraw)
        self.figures.currentRowChanged.connect(self._reset)
        self.figures.setCurrentRow(0)

    def _lay_out(self) -> None:
        self.reset_button = QPushButton("&Reset")
        self.reset_button.setToolTip("Go back to the experiment's own parameters")
        self.reset_button.clicked.connect(self._reset)
        self.numbers_button = QPushButton("&Numbers")
        self.numbers_button.setToolTip("Show the measurements under the plots")
        self.numbers_button.setCheckable(True)
        self.numbers_button.toggled.connect(self.table.setVisible)
        export = QPushButton("&Export")
        export.setMenu(self.export_menu)
        buttons = QHBoxLayout()
        buttons.addWidget(self.reset_button)
        buttons.addWidget(self.numbers_button)
        buttons.addWidget(export)
        side = QWidget()
        side.setFixedWidth(self.figures.sizeHintForColumn(0) + 30)
        controls = QVBoxLayout(side)
        controls.setContentsMargins(0, 0, 0, 0)
        controls.addWidget(self.figures, 1)
        controls.addLayout(self._form)
        controls.addLayout(buttons)
        self.claim.setFixedHeight(3 * self.claim.fontMetrics().lineSpacing() + 4)
        results = QVBoxLayout()
        for widget in (self.notice, self.figure_view, self.claim, self.table):
            results.addWidget(widget, int(widget is self.figure_view))
        layout = QHBoxLayout(self)
        layout.addWidget(side)
        layout.addLayout(results, 1)
        self.table.hide()
        self.resize(1220, 780)

    @property
    def _name(self) -> str:
        return list(EXPERIMENTS)[self.figures.currentRow()]

    def _reset(self) -> None:
        """Shows the chosen experiment with its default parameters."""
        parameters = EXPERIMENTS[self._name].parameters
        while self._form.rowCount():
            self._form.removeRow(0)
        self._values = {parameter.name: parameter.default for parameter in parameters}
        self.controls = {parameter.name: NumberControl(parameter) for parameter in parameters}
        for parameter, control in zip(parameters, self.controls.values(), strict=True):
            if isinstance(parameter.default, float):  # a λ, whose last digits matter
                control.box.setDecimals(4)
                control.box.setRange(*parameter.limits)
                control.box.setSingleStep(0.005)
            control.box.setFixedWidth(80)
            control.show_value(parameter.default)
            control.chosen.connect(partial(self._change, parameter.name))
            control.setToolTip(plain_tip(parameter.help))
            self._form.addRow(parameter.label, control)
        self._redraw()

    def _change(self, name: str, value: Value) -> None:
        self._values[name] = value
        self._redraw()

    def _redraw(self) -> None:
        """Asks for a new picture.

        One that is being drawn finishes first, so that dragging a slider animates.
        """
        self._stale = True
        if not self._renderer.busy:
            self._render_if_stale()

    def _render_if_stale(self) -> None:
        if self._stale and self.isVisible():
            self._stale = False
            size = self.figure_view.width() / DPI, self.figure_view.height() / DPI
            scale = self.devicePixelRatioF()
            self._renderer.call(
                partial(_render, self._name, dict(self._values), size, scale, self.shown), self._show
            )

    def _show(self, shown: DrawnExperiment) -> None:
        if self.shown is None:
            gc.freeze()  # or full garbage collections would scan the new imports and delay pictures
        self.shown, self.figure_view.image = shown, shown.image
        self.figure_view.update()
        self.claim.setText(EXPERIMENTS[shown.name].claim)
        self.table.show_measures(shown.outcome.measures)
        self.redrawn.emit()

    def _export(self, suffix: str) -> None:
        if path := file_dialogs.ask_file_to_write(self, "Export", EXPORTS[suffix], self._name + suffix):
            job = partial(_export_experiment, self._name, dict(self._values), suffix, Path(path))
            self.export_menu.setEnabled(False)  # or a second export would cancel this one
            self._writer.call(job, lambda _: self.notice.tell(f"Saved {path}"))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Hides the table of numbers when the window becomes low, and shows it when it becomes high."""
        before, now = (size.height() >= MIN_HEIGHT_FOR_TABLE for size in (event.oldSize(), event.size()))
        if before != now:
            self.numbers_button.setChecked(now)

    def showEvent(self, event: QShowEvent) -> None:
        self._redraw()
