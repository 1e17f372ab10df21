"""Draws one lane of the plot: its heading, its y axis and its curves."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPen

from langseam.profiles.names import language_name
from langseam.trackers.base import NEW_COMPONENT
from langseam_app.desktop import theme
from langseam_app.desktop.document.traces import HIGH, LOW, MEAN, Strip, Trace
from langseam_app.desktop.plot.canvas import CROWDED, Canvas, round_step
from langseam_app.desktop.plot.scene import HEADING, PlacedLane
from langseam_app.desktop.plot.settings_button import PADDING, SettingsButton
from langseam_app.desktop.plot.stack import Band, paint_stack
from langseam_app.desktop.session.colours import LanguageColours

_Align = Qt.AlignmentFlag


def curve_colours(strip: Strip, languages: LanguageColours) -> dict[str, QColor]:
    """Returns a colour for each curve of `strip`. A language's curve takes its colour from `languages`."""
    if strip.stacked:
        return {
            key: theme.component_colour(None if key == NEW_COMPONENT else index)
            for index, key in enumerate(strip.traces)
        }
    return {
        key: theme.as_line(languages.of(key)) if trace.language else theme.curve_colour(index)
        for index, (key, trace) in enumerate(strip.traces.items())
    }


def curve_name(key: str, trace: Trace) -> str:
    """Returns the label of `trace`, which a strip holds under `key`: its language's name, or the key."""
    return language_name(key) if trace.language else key


def axis_limits(values: Iterable[NDArray[np.float32]], threshold: float | None) -> tuple[float, float]:
    """Returns round lower and upper limits for a y axis that holds all `values` and the `threshold`."""
    known = np.concatenate([[1.1 * threshold] if threshold else [], *(each.ravel() for each in values)])
    known = known[np.isfinite(known)]
    low, high = (float(known.min()), float(known.max())) if len(known) else (0, 0)
    if high - low < 1e-6:
        return min(np.floor(low), 0), max(np.ceil(high), 1)
    step = round_step((high - low) / 12)
    return np.floor(low / step + 1e-4) * step + 0.0, np.ceil(high / step - 1e-4) * step + 0.0


class LanePainter:
    """Paints `lane` on `canvas`. The curves of languages take their colours from `languages`."""

    def __init__(self, canvas: Canvas, lane: PlacedLane, languages: LanguageColours) -> None:
        self._canvas, self._painter, self._strip = canvas, canvas.painter, lane.strip
        self._tracker = lane.key.tracker
        self._colours = curve_colours(lane.strip, languages)
        self._traces = {key: self._downsample(trace) for key, trace in lane.strip.traces.items()}
        self._heading = QRectF(lane.box.left(), lane.box.top() + 1, lane.box.width(), HEADING - 1)
        self.body = lane.box.adjusted(0, HEADING, 0, 0)
        self.is_stacked = lane.strip.stacked
        if self.is_stacked:
            self._low, self._high = 0.0, 1.0
            # A component without weight, such as one that is not yet discovered, has no band and no key.
            self._traces = {key: each for key, each in self._traces.items() if (each.values[HIGH] > 0).any()}
        else:
            self._low, self._high = axis_limits(
                (each.values for each in self._traces.values()), lane.strip.threshold
            )

    def paint(self, *, interactive: bool = False) -> SettingsButton | None:
        """Paints the frame, the y axis, the curves, any threshold and the heading.

        If the plot is `interactive` and parameters drive the lane, the title starts with a button for their
        controls, and that is returned.
        """
        self._paint_scale()
        if self.is_stacked:
            self._paint_stack()
        else:
            for key, trace in self._traces.items():
                self._paint_trace(trace, self._colours[key])
        if self._strip.threshold is not None:
            y = float(self._y(self._strip.threshold))
            self._painter.setPen(_dashed_pen())
            self._painter.drawLine(QPointF(self.body.left(), y), QPointF(self.body.right(), y))
        if not (interactive and self._strip.parameters):
            self._paint_heading(self._heading, self._strip.label)
            return None
        model, _, rest = self._strip.label.partition(": ")
        width = self._painter.fontMetrics().horizontalAdvance(model) + PADDING
        box = QRectF(self._heading.left(), self._heading.top() + 1, width, self._heading.height() - 2)
        button = SettingsButton(model, self._tracker, self._strip.parameters, box)
        button.paint(self._painter)
        self._paint_heading(self._heading.adjusted(width + 6, 0, 0, 0), rest)
        return button

    def paint_dots(self, offset: int) -> None:
        """Paints a dot on each curve at `offset`, unless the lane is stacked."""
        if self.is_stacked:
            return
        for key, trace in self._strip.traces.items():
            if (value := trace.at(offset)) is not None:
                self._canvas.draw_dot(
                    QPointF(self._canvas.x(offset), float(self._y(value))), self._colours[key]
                )

    def _y(self, values: NDArray[np.float32] | float) -> NDArray[np.float64]:
        heights = np.clip((values - self._low) / (self._high - self._low), 0, 1)
        return np.asarray(self.body.bottom() - 2 - heights * (self.body.height() - 4), float)

    def _downsample(self, trace: Trace) -> Trace:
        """Returns the visible part of `trace`, with at most one point per pixel.

        From far out, languages' curves and stacked weights keep one point in four pixels. With more, they are
        too jagged to read, and slow to fill.
        """
        canvas = self._canvas
        pixels = 4 if (trace.language or self._strip.stacked) and canvas.step > 4 * CROWDED else 1
        return trace.between(canvas.start, canvas.end, margin=1).downsample(pixels * canvas.step)

    def _paint_scale(self) -> None:
        painter, body = self._painter, self.body
        painter.setPen(QPen(theme.rule(), 0))
        painter.drawRect(body)
        ticks = [(self._low, body.bottom() - 6), (self._high, body.top() + 6)]
        if body.height() > 90:
            ticks.append(((self._low + self._high) / 2, body.center().y()))
            painter.setPen(QPen(theme.faded(theme.rule(), 0.5), 0))
            painter.drawLine(
                QPointF(body.left(), body.center().y()), QPointF(body.right(), body.center().y())
            )
        for value, y in ticks:
            self._canvas.write_in_margin(y, f"{round(value, 9):.4g}")

    def _xs(self, trace: Trace) -> NDArray[np.float64]:
        return self._canvas.xs(trace.positions).clip(self.body.left(), self.body.right())

    def _paint_stack(self) -> None:
        # Means still sum to 1 after downsampling, which minima and maxima do not.
        bands = [Band(key, self._colours[key], trace.values[MEAN]) for key, trace in self._traces.items()]
        if bands:
            paint_stack(self._canvas, self.body, self._xs(self._traces[bands[0].name]), bands)

    def _paint_trace(self, trace: Trace, colour: QColor) -> None:
        """Draws a curve. Where it is crowded, its range is drawn as a band behind its mean."""
        canvas, body = self._canvas, self.body
        xs, ys = self._xs(trace), self._y(trace.values)
        is_score = self._strip.threshold is not None  # drawn by its maxima, so that no peak is lost
        if canvas.step <= CROWDED and (trace.language or len(self._traces) == 1):
            canvas.fill_under(xs, ys[MEAN], body.bottom(), theme.faded(colour, 0.12))
        elif canvas.step > CROWDED and not is_score and not trace.language:
            canvas.draw_verticals(xs, ys[LOW], ys[HIGH], theme.faded(colour, 0.18))
        canvas.draw_curve(xs, ys[HIGH if is_score else MEAN], colour, bold=canvas.step <= CROWDED)

    def _paint_heading(self, room: QRectF, title: str) -> None:
        """Writes `title` in the box `room`, followed by the lane's legend and its note if they fit."""
        painter, metrics, box = self._painter, self._painter.fontMetrics(), QRectF(room)
        thickness = 9 if self.is_stacked else 2
        keys = [
            (curve_name(key, trace), QPen(self._colours[key], thickness, c=Qt.PenCapStyle.FlatCap))
            for key, trace in self._traces.items()
            if trace.language or len(self._strip.traces) > 1
        ]
        if self._strip.threshold is not None:
            keys.append(("threshold", _dashed_pen()))

        def write(text: str, colour: QColor) -> None:
            painter.setPen(colour)
            painter.drawText(box, _Align.AlignVCenter, text)
            box.setLeft(box.left() + metrics.horizontalAdvance(text) + 14)

        write(metrics.elidedText(title, Qt.TextElideMode.ElideRight, int(box.width())), theme.foreground())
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


def _dashed_pen() -> QPen:
    return QPen(theme.muted(), 1, Qt.PenStyle.DashLine, Qt.PenCapStyle.FlatCap)
