"""The dialog for exporting a picture of the plot."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QListWidget,
    QListWidgetItem,
    QSpinBox,
    QVBoxLayout,
)

from langseam_app.desktop.plot.picture import Picture, least_picture_size
from langseam_app.desktop.plot.scene import sections_of
from langseam_app.desktop.plot.view import PlotView
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.widgets.basic import name_widget

SIZES = {  # width and height in pixels, and the labels' size in percent
    "Slide, 16:9": (1920, 1080, 200),
    "Slide, 4:3": (1600, 1200, 200),
    "Paper, 180 mm at 300 dpi": (2126, 1300, 280),
    "Paper, 85 mm at 300 dpi": (1004, 1000, 220),
}
_PREVIEW = QSize(480, 330)


def _spin_box(name: str, low: int, high: int, suffix: str) -> QSpinBox:
    box = name_widget(QSpinBox(minimum=low, maximum=high, singleStep=10, suffix=suffix), name)
    box.setKeyboardTracking(False)
    return box


class PictureDialog(QDialog):
    """Asks for a picture's lanes and size, and previews it.

    It offers all the lanes of `session`, and starts from the lanes and the range that `plot` shows.
    """

    def __init__(self, session: Session, plot: PlotView) -> None:
        super().__init__(plot.window())
        self.setWindowTitle("Export the plot")
        self._session, self._plot = session, plot
        self._keys = []
        self.lanes = name_widget(QListWidget(), "Lanes")
        self.lanes.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.lanes.setMinimumWidth(380)
        for section in sections_of(session):
            for key, strip in section.lanes.items():
                self._keys.append(key)
                item = QListWidgetItem(strip.label, self.lanes)
                item.setCheckState(
                    Qt.CheckState.Checked if key in plot.shown_lanes else Qt.CheckState.Unchecked
                )
        self.purpose = name_widget(QComboBox(), "For")
        for name, numbers in SIZES.items():
            self.purpose.addItem(name, numbers)
        self.purpose.addItem(
            "As in the window", (2 * plot.width(), 2 * plot.height(), 200 * plot.magnification)
        )
        self.numbers = [
            _spin_box("Width", 400, 8000, " px"),
            _spin_box("Height", 200, 8000, " px"),
            _spin_box("Labels", 50, 800, "%"),
        ]
        self.on_white = QCheckBox("On &white, whatever the theme")
        self.on_white.setChecked(True)
        self.preview = name_widget(QLabel(alignment=Qt.AlignmentFlag.AlignCenter), "Preview")
        self.preview.setFixedSize(_PREVIEW)
        self._lay_out()
        self._apply_preset()
        for signal in (
            self.lanes.itemChanged,
            self.on_white.toggled,
            *(box.valueChanged for box in self.numbers),
        ):
            signal.connect(self._show_preview)
        self.purpose.currentIndexChanged.connect(self._apply_preset)
        self._show_preview()

    @property
    def picture(self) -> Picture:
        """The chosen settings. The labels are smaller than asked if the lanes would not fit otherwise."""
        width, height, percent = (box.value() for box in self.numbers)
        checked = Qt.CheckState.Checked
        keys = [key for row, key in enumerate(self._keys) if self.lanes.item(row).checkState() == checked]
        least = least_picture_size(len(keys))
        magnification = min(percent / 100, width / least.width(), height / least.height())
        return Picture(self._plot.view, keys, QSize(width, height), magnification, self.on_white.isChecked())

    def _lay_out(self) -> None:
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        export = buttons.addButton("&Export…", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        form = QFormLayout()
        form.addRow(self.lanes)
        for widget in (self.purpose, *self.numbers):
            form.addRow(widget.accessibleName(), widget)
        form.addRow(self.on_white)
        columns = QHBoxLayout()
        columns.addLayout(form)
        columns.addWidget(self.preview)
        layout = QVBoxLayout(self)
        layout.addLayout(columns)
        layout.addWidget(buttons)
        export.setDefault(True)  # this works only once the button is in the dialog

    def _apply_preset(self) -> None:
        for box, value in zip(self.numbers, self.purpose.currentData(), strict=True):
            box.setValue(round(value))

    def _show_preview(self) -> None:
        picture, pixel_ratio = self.picture, self.devicePixelRatioF()
        fitted = picture.size.scaled(_PREVIEW * pixel_ratio, Qt.AspectRatioMode.KeepAspectRatio)
        image = picture.image(self._session, fitted.width() / picture.size.width())
        image.setDevicePixelRatio(pixel_ratio)
        self.preview.setPixmap(QPixmap.fromImage(image))
