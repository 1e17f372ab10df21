"""Draws one lane: its heading, its scale and its curves."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPen

from langseam.profiles.names import language_name
from langseam_app.desktop import theme
from langseam_app.desktop.document.traces import HIGH, LOW, MEAN, Strip, Trace
from langseam_app.desktop.plot.canvas import Canvas, round_step
from langseam_app.desktop.plot.scene import HEADING, Slot
from langseam_app.desktop.session.colours import LanguageColours

CROWDED = 10  # characters to a pixel, above which the range of values is drawn behind their mean
_Align = Qt.AlignmentFlag


def colours_of(strip: Strip, languages: LanguageColours) -> dict[str, QColor]:
    return {
        key: theme.as_line(languages.of(key)) if trace.language else theme.curve_colour(index)
        for index, (key, trace) in enumerate(strip.traces.items())
    }


def name_of(key: str, trace: Trace) -> str:
    return language_name(key) if trace.language else key


def scale_of(values: Iterable[NDArray[np.float32]], threshold: float | None) -> tuple[float, float]:
    """Round figures that hold the values and the threshold."""
    known = np.concatenate([[1.1 * threshold] if threshold else [], *(each.ravel() for each in values)])
    known = known[np.isfinite(known)]
    low, high = (float(known.min()), float(known.max())) if len(known) else (0, 0)
    if high - low < 1e-6:
        return min(np.floor(low), 0), max(np.ceil(high), 1)
    step = round_step((high - low) / 12)
    return np.floor(low / step + 1e-4) * step + 0.0, np.ceil(high / step - 1e-4) * step + 0.0


class LanePainter:
    def __init__(self, canvas: Canvas, slot: Slot, languages: LanguageColours) -> None:
        self._canvas, self._painter, self._strip = canvas, canvas.painter, slot.strip
        self._colours = colours_of(slot.strip, languages)
        self._traces = {key: self._thinned(trace) for key, trace in slot.strip.traces.items()}
        self._heading = QRectF(slot.box.left(), slot.box.top() + 1, slot.box.width(), HEADING - 1)
        self.body = slot.box.adjusted(0, HEADING, 0, 0)
        self._low, self._high = scale_of(
            (each.values for each in self._traces.values()), slot.strip.threshold
        )

    def paint(self) -> None:
        self._paint_scale()
        for key, trace in self._traces.items():
            self._paint_trace(trace, self._colours[key])
        if self._strip.threshold is not None:
            y = float(self._y(self._strip.threshold))
            self._painter.setPen(_dashed())
            self._painter.drawLine(QPointF(self.body.left(), y), QPointF(self.body.right(), y))
        self._paint_heading()

    def mark(self, offset: int) -> None:
        """A dot on each curve."""
        for key, trace in self._strip.traces.items():
            if (value := trace.at(offset)) is not None:
                self._canvas.dot(QPointF(self._canvas.x(offset), float(self._y(value))), self._colours[key])

    def _y(self, values: NDArray[np.float32] | float) -> NDArray[np.float64]:
        heights = np.clip((values - self._low) / (self._high - self._low), 0, 1)
        return np.asarray(self.body.bottom() - 2 - heights * (self.body.height() - 4), float)

    def _thinned(self, trace: Trace) -> Trace:
        """Languages' curves cross each other all the time, and are legible only with some room."""
        canvas = self._canvas
        pixels = 4 if trace.language and canvas.step > 4 * CROWDED else 1
        return trace.between(canvas.start, canvas.end, margin=1).thinned(pixels * canvas.step)

    def _paint_scale(self) -> None:
        painter, body = self._painter, self.body
        painter.setPen(QPen(theme.rule(), 0))
        painter.drawRect(body)
        marks = [(self._low, body.bottom() - 6), (self._high, body.top() + 6)]
        if body.height() > 90:
            marks.append(((self._low + self._high) / 2, body.center().y()))
            painter.setPen(QPen(theme.faded(theme.rule(), 0.5), 0))
            painter.drawLine(
                QPointF(body.left(), body.center().y()), QPointF(body.right(), body.center().y())
            )
        for value, y in marks:
            self._canvas.in_margin(y, f"{round(value, 9):.4g}")

    def _paint_trace(self, trace: Trace, colour: QColor) -> None:
        canvas, body = self._canvas, self.body
        xs, ys = canvas.xs(trace.positions).clip(body.left(), body.right()), self._y(trace.values)
        scored = self._strip.threshold is not None  # a score's peaks are what counts
        if canvas.step <= CROWDED and (trace.language or len(self._traces) == 1):
            canvas.fill_under(xs, ys[MEAN], body.bottom(), theme.faded(colour, 0.12))
        elif canvas.step > CROWDED and not scored and not trace.language:
            canvas.uprights(xs, ys[LOW], ys[HIGH], theme.faded(colour, 0.18))
        canvas.curve(xs, ys[HIGH if scored else MEAN], colour, bold=canvas.step <= CROWDED)

    def _paint_heading(self) -> None:
        """The title, then the key, then the note, for as long as there is room."""
        painter, metrics, box = self._painter, self._painter.fontMetrics(), QRectF(self._heading)
        keys = [
            (name_of(key, trace), QPen(self._colours[key], 2))
            for key, trace in self._traces.items()
            if trace.language or len(self._traces) > 1
        ]
        if self._strip.threshold is not None:
            keys.append(("threshold", _dashed()))

        def write(text: str, colour: QColor) -> None:
            painter.setPen(colour)
            painter.drawText(box, _Align.AlignVCenter, text)
            box.setLeft(box.left() + metrics.horizontalAdvance(text) + 14)

        write(
            metrics.elidedText(self._strip.label, Qt.TextElideMode.ElideRight, int(box.width())),
            theme.foreground(),
        )
        if sum(31 + metrics.horizontalAdvance(label) for label, _ in keys) - 14 <= box.width():
            for label, pen in keys:
                painter.setPen(pen)
                painter.drawLine(
                    QPointF(box.left(), box.center().y()), QPointF(box.left() + 12, box.center().y())
                )
                box.setLeft(box.left() + 17)
                write(label, theme.muted())
        if metrics.horizontalAdvance(self._strip.note) <= box.width():
            write(self._strip.note, theme.muted())


def _dashed() -> QPen:
    return QPen(theme.muted(), 1, Qt.PenStyle.DashLine, Qt.PenCapStyle.FlatCap)
