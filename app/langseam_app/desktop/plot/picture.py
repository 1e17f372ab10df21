"""Renders the plot as a PNG or SVG picture, of any size and with any of its lanes."""

from contextlib import nullcontext
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QFontMetrics, QImage, QImageWriter, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from langseam_app.desktop import theme
from langseam_app.desktop.document.lanes import LaneKey
from langseam_app.desktop.plot.key import Key, marks_in
from langseam_app.desktop.plot.painter import PlotPainter, plot_font
from langseam_app.desktop.plot.scene import FLAGS, GAP, least_size, scene_of_lanes
from langseam_app.desktop.session.session import Session

PICTURES = {"png": "Plot as PNG", "svg": "Plot as SVG"}
_CAPTION = 20  # the height of the axis's title


def least_picture_size(lanes: int) -> QSizeF:
    """Returns the smallest size of a picture with this number of `lanes`, and a key of three rows."""
    return least_size(lanes) + QSizeF(0, _CAPTION + 3 * FLAGS + GAP)


class Picture(NamedTuple):
    """The settings for a picture of the plot.

    Args:
        view: The range of offsets to show.
        lanes: The lanes to show.
        size: The picture's size, in pixels.
        magnification: The factor by which labels and lines are enlarged.
        on_white: Whether to use the light colours, whatever the theme.
    """

    view: tuple[float, float]
    lanes: list[LaneKey]
    size: QSize
    magnification: float
    on_white: bool

    def image(self, session: Session, scale: float = 1) -> QImage:
        """Renders the plot of `session` as a bitmap, at `scale` times the picture's size."""
        image = QImage(self.size * scale, QImage.Format.Format_RGB32)
        self._paint(session, image, scale)
        return image

    def svg(self, session: Session) -> bytes:
        """Renders the plot of `session` as the contents of an SVG file."""
        buffer, drawing = QBuffer(), QSvgGenerator()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        drawing.setOutputDevice(buffer)
        drawing.setTitle("langseam")
        drawing.setSize(self.size)
        drawing.setViewBox(QRectF(0, 0, self.size.width(), self.size.height()))
        drawing.setResolution(round(QApplication.primaryScreen().logicalDotsPerInch()))  # or labels shrink
        self._paint(session, drawing, 1)
        return bytes(buffer.data().data())

    def _paint(self, session: Session, device: QImage | QSvgGenerator, scale: float) -> None:
        size = QSizeF(self.size) / self.magnification
        # Which marks are in view does not depend on the height, so a first layout can size the key.
        scene = scene_of_lanes(session, self.view, size, self.lanes)
        key = Key(marks_in(scene), QFontMetrics(plot_font()), scene.axis.width())
        scene = scene_of_lanes(session, self.view, size - QSizeF(0, _CAPTION + key.height + GAP), self.lanes)
        with theme.on_white() if self.on_white else nullcontext(), QPainter(device) as painter:
            painter.fillRect(0, 0, self.size.width(), self.size.height(), theme.background())
            painter.scale(scale * self.magnification, scale * self.magnification)
            PlotPainter(painter, scene, session.colours).paint()
            caption = scene.axis.translated(0, _CAPTION - 2)
            painter.drawText(caption, Qt.AlignmentFlag.AlignCenter, "Position in characters")
            key.paint(painter, QPointF(caption.left(), scene.axis.bottom() + _CAPTION))


def as_png(image: QImage) -> bytes:
    """Encodes `image` as the contents of a PNG file."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())
