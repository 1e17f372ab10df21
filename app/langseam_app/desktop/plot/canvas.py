"""Strokes along the text's axis. Their cost is bounded by the pixels, not by the length of the text.

Everything is drawn in pixel coordinates and within its lane, so that an SVG export needs no clipping
and keeps its precision at any offset.
"""

from math import floor, log10

import numpy as np
from numpy.typing import NDArray
from pyqtgraph import arrayToQPath
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPaintEngine, QPainter, QPen

from langseam_app.desktop import theme

Pixels = NDArray[np.float64]
BOLD = 1.5  # the width of a curve
_SMOOTH = QPainter.RenderHint.Antialiasing


def round_step(least: float) -> float:
    """The smallest of 1, 2, 5, 10 and the like that is at least this."""
    power = 10.0 ** floor(log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)


class Canvas:
    def __init__(self, painter: QPainter, across: QRectF, view: tuple[float, float]) -> None:
        """`view` is the part of the text that spans the width of `across`."""
        self.painter, self._left = painter, across.left()
        self.start, self.end = view
        self.step = (self.end - self.start) / across.width()  # characters to a pixel

    def x(self, offset: float) -> float:
        """Of the nearer edge, for an offset out of view."""
        return self._left + (min(max(offset, self.start), self.end) - self.start) / self.step

    def xs(self, offsets: Pixels | NDArray[np.int64]) -> Pixels:
        return np.asarray(self._left + (offsets - self.start) / self.step)

    def in_margin(self, y: float, text: str) -> None:
        self.painter.setPen(theme.muted())
        align = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        self.painter.drawText(QRectF(0, y - 10, self._left - 5, 20), align, text)

    def uprights(self, xs: Pixels, starts: Pixels | float, ends: Pixels | float, colour: QColor) -> None:
        lines = np.column_stack(np.broadcast_arrays(xs, starts, ends))
        lines = lines[np.isfinite(lines[:, 1])]
        self.painter.setPen(QPen(colour, 0))
        self.painter.drawPath(
            arrayToQPath(np.repeat(lines[:, 0], 2), lines[:, 1:].ravel(), connect="pairs", finiteCheck=False)
        )

    def curve(self, xs: Pixels, ys: Pixels, colour: QColor, *, bold: bool) -> None:
        """Several hairlines make a bolder line, many times faster than a wide pen does."""
        painter, path = self.painter, arrayToQPath(xs, ys, connect="finite")
        width = BOLD if bold else 1
        painter.setRenderHint(_SMOOTH)
        if painter.paintEngine().type() == QPaintEngine.Type.SVG:
            painter.strokePath(path, QPen(colour, width, j=Qt.PenJoinStyle.RoundJoin))
        else:
            hair = 1 / painter.deviceTransform().m11()
            painter.setPen(QPen(colour, 0))
            painter.drawPath(path)
            for shift in np.arange(width - hair, 0.01, -0.8 * hair).tolist():
                painter.drawPath(path.translated(0, shift))
                painter.drawPath(path.translated(shift, 0))
        painter.setRenderHint(_SMOOTH, False)

    def fill_under(self, xs: Pixels, ys: Pixels, floor: float, colour: QColor) -> None:
        if len(xs) and np.isfinite(ys).all():
            outline = np.concatenate([xs[:1], xs, xs[-1:]]), np.concatenate([[floor], ys, [floor]])
            self.painter.fillPath(arrayToQPath(*outline, finiteCheck=False), colour)

    def dot(self, point: QPointF, colour: QColor) -> None:
        self.painter.save()
        self.painter.setRenderHint(_SMOOTH)
        self.painter.setPen(QPen(theme.background(), 1))
        self.painter.setBrush(colour)
        self.painter.drawEllipse(point, 4, 4)
        self.painter.restore()
