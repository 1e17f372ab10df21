"""The plot as a picture, of any size and with any of its lanes."""

from contextlib import nullcontext
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QImageWriter, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from langseam_app.desktop import theme
from langseam_app.desktop.document.lanes import LaneKey
from langseam_app.desktop.plot.painter import PlotPainter
from langseam_app.desktop.plot.scene import scene_of_lanes
from langseam_app.desktop.session.session import Session

PICTURES = {"png": "Plot as PNG", "svg": "Plot as SVG"}
_CAPTION = 20  # the height of the axis's title


class Picture(NamedTuple):
    view: tuple[float, float]
    lanes: list[LaneKey]
    size: QSize
    magnification: float  # of the labels and the lines
    on_white: bool

    def image(self, session: Session, reduction: float = 1) -> QImage:
        image = QImage(self.size * reduction, QImage.Format.Format_RGB32)
        self._paint(session, image, reduction)
        return image

    def svg(self, session: Session) -> bytes:
        buffer, drawing = QBuffer(), QSvgGenerator()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        drawing.setOutputDevice(buffer)
        drawing.setTitle("langseam")
        drawing.setSize(self.size)
        drawing.setViewBox(QRectF(0, 0, self.size.width(), self.size.height()))
        drawing.setResolution(round(QApplication.primaryScreen().logicalDotsPerInch()))  # or labels shrink
        self._paint(session, drawing, 1)
        return bytes(buffer.data().data())

    def _paint(self, session: Session, device: QImage | QSvgGenerator, reduction: float) -> None:
        size = QSizeF(self.size) / self.magnification
        scene = scene_of_lanes(session, self.view, size - QSizeF(0, _CAPTION), self.lanes)
        with theme.on_white() if self.on_white else nullcontext(), QPainter(device) as painter:
            painter.fillRect(0, 0, self.size.width(), self.size.height(), theme.background())
            painter.scale(reduction * self.magnification, reduction * self.magnification)
            painter.setFont(QApplication.font())
            PlotPainter(painter, scene, session.colours).paint()
            caption = scene.axis.translated(0, _CAPTION - 2)
            painter.drawText(caption, Qt.AlignmentFlag.AlignCenter, "Position in characters")


def as_png(image: QImage) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())
