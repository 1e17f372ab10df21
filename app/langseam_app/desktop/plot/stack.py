"""Draws a stacked lane: weights that sum to 1, as filled bands that lie on one another."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor

from langseam_app.desktop import theme
from langseam_app.desktop.plot.canvas import CROWDED, Canvas, Pixels

_NAME_MARGIN = 3  # pixels on each side of a band's name


class Band(NamedTuple):
    """One component of a stacked lane, with its weight at each point."""

    name: str
    colour: QColor
    weights: NDArray[np.float32]


def paint_stack(canvas: Canvas, body: QRectF, xs: Pixels, bands: list[Band]) -> None:
    """Fills the box `body` with `bands`, the first at the bottom, and names each where there is room.

    `xs` are the points' x coordinates. Where the weights are NaN, the box stays empty.
    """
    shares = np.cumsum([np.zeros(len(xs)), *(band.weights for band in bands)], axis=0).clip(0, 1)
    edges = body.bottom() - shares * body.height()  # band n lies between rows n and n + 1
    smooth = canvas.step <= CROWDED
    for first, last in _runs(np.isfinite(edges[-1])):
        # Each band is filled down to the bottom and then overpainted, so that no seam shows between two.
        for band, top in zip(bands[::-1], edges[:0:-1], strict=True):
            canvas.fill_under(xs[first:last], top[first:last], body.bottom(), band.colour, smooth=smooth)
    for band, bottom, top in zip(bands, edges, edges[1:], strict=False):
        _write_name(canvas, band.name, xs, top, bottom)


def _runs(mask: NDArray[np.bool_]) -> list[list[int]]:
    """Returns the start and the end of each run of True in `mask`."""
    runs: list[list[int]] = np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2).tolist()
    return runs


def _write_name(canvas: Canvas, name: str, xs: Pixels, top: Pixels, bottom: Pixels) -> None:
    """Writes `name` in the middle of each stretch of a band that is wide and high enough to hold it."""
    painter, metrics = canvas.painter, canvas.painter.fontMetrics()
    half, height = metrics.horizontalAdvance(name) / 2 + _NAME_MARGIN, metrics.height()
    painter.setPen(theme.COMPONENT_NAME)
    for first, last in _runs(bottom - top >= height):
        left, right = xs[first], xs[last - 1]
        if right - left < 2 * half:
            continue
        middle = (left + right) / 2
        start, end = xs.searchsorted((middle - half, middle + half)).tolist()
        under = slice(max(start - 1, first), min(end + 1, last))
        upper, lower = top[under].max(), bottom[under].min()
        if lower - upper >= height:
            box = QRectF(middle - half, upper, 2 * half, lower - upper)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, name)
