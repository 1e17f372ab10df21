"""Drawing primitives for a plot whose x axis is the offset in the text.

Their cost depends on the number of pixels, not on the length of the text. Everything is drawn in pixel
coordinates and within its lane, so that an SVG export needs no clipping and is precise at any offset.
"""

from math import floor, log10

import numpy as np
from numpy.typing import NDArray
from pyqtgraph import arrayToQPath
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPaintEngine, QPainter, QPen

from langseam_app.desktop import theme

Pixels = NDArray[np.float64]
BOLD = 1.5  # the width of a bold curve, in pixels
CROWDED = 10  # characters per pixel above which curves are too jagged for bold lines or smooth fills
_SMOOTH = QPainter.RenderHint.Antialiasing


def round_step(least: float) -> float:
    """Returns the smallest number that is at least `least` and is 1, 2 or 5 times a power of ten."""
    power = 10.0 ** floor(log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)


class Canvas:
    """Draws with `painter`, mapping the range of offsets `view` onto the width of `area`."""

    def __init__(self, painter: QPainter, area: QRectF, view: tuple[float, float]) -> None:
        self.painter, self._left = painter, area.left()
        self.start, self.end = view
        self.step = (self.end - self.start) / area.width()  # characters per pixel

    def x(self, offset: float) -> float:
        """Returns the x coordinate of `offset`, or of the nearer edge if it is out of view."""
        return self._left + (min(max(offset, self.start), self.end) - self.start) / self.step

    def xs(self, offsets: Pixels | NDArray[np.int64]) -> Pixels:
        """Returns the x coordinates of `offsets`, without clipping them to the view."""
        return np.asarray(self._left + (offsets - self.start) / self.step)

    def write_in_margin(self, y: float, text: str) -> None:
        """Writes `text` in the left margin, centred on the height `y`."""
        self.painter.setPen(theme.muted())
        align = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        self.painter.drawText(QRectF(0, y - 10, self._left - 5, 20), align, text)

    def draw_verticals(
        self, xs: Pixels, starts: Pixels | float, ends: Pixels | float, colour: QColor
    ) -> None:
        """Draws a thin line in `colour` at each of `xs`, from its y in `starts` to its y in `ends`.

        A line whose start is NaN is skipped.
        """
        lines = np.column_stack(np.broadcast_arrays(xs, starts, ends))
        lines = lines[np.isfinite(lines[:, 1])]
        self.painter.setPen(QPen(colour, 0))
        self.painter.drawPath(
            arrayToQPath(np.repeat(lines[:, 0], 2), lines[:, 1:].ravel(), connect="pairs", finiteCheck=False)
        )

    def draw_curve(self, xs: Pixels, ys: Pixels, colour: QColor, *, bold: bool) -> None:
        """Draws a line in `colour` through the points `xs`, `ys`, with a gap at each NaN.

        Except in SVG, a `bold` curve is drawn as several shifted hairlines, which is many times faster than
        using a wide pen.
        """
        painter, path = self.painter, arrayToQPath(xs, ys, connect="finite")
        width = BOLD if bold else 1
        painter.setRenderHint(_SMOOTH)
        if painter.paintEngine().type() == QPaintEngine.Type.SVG:
            painter.strokePath(path, QPen(colour, width, j=Qt.PenJoinStyle.RoundJoin))
        else:
            pixel = 1 / painter.deviceTransform().m11()
            painter.setPen(QPen(colour, 0))
            painter.drawPath(path)
            for shift in np.arange(width - pixel, 0.01, -0.8 * pixel).tolist():
                painter.drawPath(path.translated(0, shift))
                painter.drawPath(path.translated(shift, 0))
        painter.setRenderHint(_SMOOTH, False)

    def fill_under(
        self, xs: Pixels, ys: Pixels, floor: float, colour: QColor, *, smooth: bool = False
    ) -> None:
        """Fills with `colour` between the curve `xs`, `ys` and the height `floor`, unless it has gaps.

        A `smooth` edge is antialiased, which is slow if the curve is jagged.
        """
        if len(xs) and np.isfinite(ys).all():
            outline = np.concatenate([xs[:1], xs, xs[-1:]]), np.concatenate([[floor], ys, [floor]])
            self.painter.setRenderHint(_SMOOTH, smooth)
            self.painter.fillPath(arrayToQPath(*outline, finiteCheck=False), colour)
            self.painter.setRenderHint(_SMOOTH, False)

    def draw_dot(self, point: QPointF, colour: QColor) -> None:
        """Draws a dot in `colour` at `point`."""
        self.painter.save()
        self.painter.setRenderHint(_SMOOTH)
        self.painter.setPen(QPen(theme.background(), 1))
        self.painter.setBrush(colour)
        self.painter.drawEllipse(point, 4, 4)
        self.painter.restore()
