"""Draws the whole plot, for the screen or for an exported picture."""

from math import ceil, isnan

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen

from langseam.profiles.names import language_name
from langseam_app.desktop import theme
from langseam_app.desktop.document.analysis import PENDING
from langseam_app.desktop.document.findings import Findings
from langseam_app.desktop.plot.canvas import Canvas, round_step
from langseam_app.desktop.plot.lane import LanePainter
from langseam_app.desktop.plot.scene import PlacedSection, Scene
from langseam_app.desktop.session.colours import LanguageColours

MARK_ROOM = 12  # with fewer pixels than this for each, flags and alarms are drawn as ticks
TICK_ROOM = 85  # the least distance between labels of the x axis, in pixels
_Align = Qt.AlignmentFlag
_SMOOTH = QPainter.RenderHint.Antialiasing


class PlotPainter:
    """Paints `scene` with `painter`, in the languages' `colours`."""

    def __init__(self, painter: QPainter, scene: Scene, colours: LanguageColours) -> None:
        self._painter, self._scene, self._colours = painter, scene, colours
        self._canvas = Canvas(painter, scene.ribbon, scene.view)
        self._lanes: list[LanePainter] = []
        font = QFont(painter.font())
        font.setPointSizeF(font.pointSizeF() * 0.9)
        painter.setFont(font)

    def paint(self, placeholder: str = "") -> None:
        """Paints the ribbon, each tracker's flags, lanes and alarms, and the x axis.

        `placeholder` is written in place of a tracker that has no curves yet, with its name for `{}`.
        """
        for placed in self._scene.sections:
            lanes = [LanePainter(self._canvas, lane, self._colours) for lane in placed.lanes]
            self._lanes += lanes
            for lane in lanes:
                lane.paint()
            if findings := placed.section.findings:
                if placed is self._scene.sections[0]:
                    self._paint_ribbon(findings)
                self._paint_flags(findings, placed.flags, lanes)
            self._canvas.write_in_margin(placed.flags.center().y(), placed.section.name)
            if placed.section.curves:
                self._paint_alarms(placed)
            else:
                self._painter.setPen(theme.muted())
                self._painter.drawText(
                    placed.lanes_box, _Align.AlignCenter, placeholder.format(placed.section.name)
                )
        self._paint_axis()

    def paint_cursor(self, offset: float, colour: QColor, width: float = 2) -> None:
        """Draws a vertical line of this `colour` and `width` at `offset`. Call `paint` first.

        The line crosses the ribbon and the lanes, but not the lanes' headings.
        """
        if self._canvas.start <= offset <= self._canvas.end:
            left = self._canvas.x(offset) - width / 2
            for body in (lane.body for lane in self._lanes if lane.is_stacked):  # or the fills would hide it
                outline = QRectF(left - 1, body.top(), width + 2, body.height())
                self._painter.fillRect(outline, theme.background())
            for band in (self._scene.ribbon, *(lane.body for lane in self._lanes)):
                self._painter.fillRect(QRectF(left, band.top(), width, band.height()), colour)

    def shade_range(self, start: int, end: int, colour: QColor) -> None:
        """Covers the plot with the translucent `colour` from offset `start` to offset `end`."""
        corners = QPointF(self._canvas.x(start), 0), QPointF(self._canvas.x(end), self._scene.axis.top())
        self._painter.fillRect(QRectF(*corners), colour)

    def paint_pointer(self, offset: int) -> None:
        """Marks `offset` with a thin line and a dot on each curve. Call `paint` first."""
        self.paint_cursor(offset, theme.faded(theme.foreground(), 0.5), 1)
        for lane in self._lanes:
            lane.paint_dots(offset)

    def _paint_axis(self) -> None:
        canvas, painter, axis = self._canvas, self._painter, self._scene.axis
        step = int(round_step(max(TICK_ROOM * canvas.step, 1)))
        painter.setPen(QPen(theme.muted(), 0))
        painter.drawLine(axis.topLeft(), axis.topRight())
        for offset in range(ceil(canvas.start / step) * step, int(canvas.end) + 1, step):
            x, label = canvas.x(offset), f"{offset:,}"
            half = painter.fontMetrics().horizontalAdvance(label) / 2 + 1
            painter.drawLine(QPointF(x, axis.top()), QPointF(x, axis.top() + 3))
            if x + half < axis.right() + 13:
                painter.drawText(QRectF(x - half, axis.top() + 3, 2 * half, 18), _Align.AlignCenter, label)

    def _paint_ribbon(self, findings: Findings) -> None:
        """Colours each pixel column of the ribbon by its language, and underlines the corrections."""
        canvas, painter, ribbon = self._canvas, self._painter, self._scene.ribbon
        width = int(ribbon.width())
        offsets = (canvas.start + (np.arange(width) + 0.5) * canvas.step).astype(np.int64)
        offsets = offsets[offsets < findings.result.length]
        if not len(offsets):
            return
        languages = findings.languages[np.searchsorted(findings.starts, offsets, "right") - 1]
        edges = [0, *(np.flatnonzero(np.diff(languages)) + 1).tolist(), len(offsets)]
        tags = {int(index): findings.result.tags[index] for index in np.unique(languages)}
        fills = {
            index: theme.faded(self._colours.of(tag), 0.55) for index, tag in tags.items() if tag != PENDING
        }
        painter.setPen(theme.foreground())
        for first, last, language in zip(edges, edges[1:], languages[edges[:-1]].tolist(), strict=False):
            if language in fills:
                box = QRectF(ribbon.left() + first, ribbon.top(), last - first, ribbon.height())
                painter.fillRect(box, fills[language])
                if last - first > 14:
                    self._write_first_that_fits(box, language_name(tags[language]), tags[language])
        for start, end, _ in findings.corrections.within(int(canvas.start), int(canvas.end) + 1)[:width]:
            left, right = canvas.x(start), canvas.x(end)
            painter.fillRect(QRectF(left, ribbon.bottom() - 2, max(right - left, 1), 2), theme.foreground())

    def _write_first_that_fits(self, box: QRectF, *texts: str) -> None:
        for text in texts:
            if self._painter.fontMetrics().horizontalAdvance(text) + 4 <= box.width():
                self._painter.drawText(box, _Align.AlignCenter, text)
                return

    def _paint_ticks_if_crowded(self, offsets: np.ndarray, row: QRectF, colour: QColor) -> bool:
        """Draws plain ticks if `offsets` are too many for full marks in `row`. Returns whether it did."""
        crowded = len(offsets) > row.width() / MARK_ROOM
        if crowded:
            xs = np.floor(self._canvas.xs(offsets))
            self._canvas.draw_verticals(
                xs[np.append(True, xs[1:] != xs[:-1])], row.top() + 8, row.bottom() - 3, colour
            )
        return crowded

    def _paint_flags(self, findings: Findings, row: QRectF, lanes: list[LanePainter]) -> None:
        """Draws a flag at each switch, and a faint line below it through the `lanes`.

        A flag is triangular for the tracker's switch and square for the user's. It is hollow while
        provisional.
        """
        canvas, painter, top = self._canvas, self._painter, row.top()
        first, last = np.searchsorted(findings.offsets, (ceil(canvas.start), int(canvas.end) + 1)).tolist()
        if self._paint_ticks_if_crowded(findings.offsets[first:last], row, theme.muted()):
            return
        xs = np.floor(canvas.xs(findings.offsets[first:last]))
        for lane in lanes:
            colour = theme.faded(theme.COMPONENT_NAME if lane.is_stacked else theme.muted(), 0.5)
            canvas.draw_verticals(xs, lane.body.top(), lane.body.bottom(), colour)
        painter.save()
        painter.setRenderHint(_SMOOTH)
        for index, x in enumerate((xs + 0.5).tolist(), first):
            switch = findings.switch(index)
            provisional = switch.offset >= findings.settled
            painter.setPen(
                QPen(theme.foreground(), 1, Qt.PenStyle.DotLine if provisional else Qt.PenStyle.SolidLine)
            )
            painter.drawLine(QPointF(x, top + 3), QPointF(x, row.bottom()))
            painter.setPen(QPen(theme.foreground(), 1))
            painter.setBrush(theme.background() if provisional else self._colours.of(switch.after))
            if findings.is_corrected(switch.offset):
                painter.setPen(QPen(theme.foreground(), 2))
                painter.drawRect(QRectF(x, top + 3, 9, 9))
            else:
                painter.drawPolygon([QPointF(x, top + 2), QPointF(x + 10, top + 7), QPointF(x, top + 12)])
        painter.restore()

    def _paint_alarms(self, placed: PlacedSection) -> None:
        """Draws a triangle at each alarm, with a bar back to its switch. An alarm without one is hollow."""
        canvas, painter, row, colour = self._canvas, self._painter, placed.alarm_row, theme.alarm()
        canvas.write_in_margin(row.center().y(), "alarms")
        if self._paint_ticks_if_crowded(placed.alarms, row, colour):
            return
        xs, delays = canvas.xs(placed.alarms).tolist(), placed.get_delays()
        lefts = canvas.xs(placed.alarms - np.nan_to_num(delays)).tolist()
        tip, base = row.top() + 3, row.top() + 13
        painter.save()
        painter.setRenderHint(_SMOOTH)
        painter.setPen(QPen(colour, 1.3))
        for alarm, delay, x, following in zip(
            placed.alarms.tolist(), delays.tolist(), xs, [*lefts[1:], row.right() + 19], strict=False
        ):
            painter.setBrush(theme.background() if isnan(delay) else colour)
            painter.drawPolygon([QPointF(x, tip), QPointF(x + 5, base), QPointF(x - 5, base)])
            if not isnan(delay):
                cause, label = canvas.x(alarm - delay), f"+{delay:.0f}"
                painter.drawPolyline([QPointF(cause, tip + 4), QPointF(cause, base), QPointF(x, base)])
                if x + painter.fontMetrics().horizontalAdvance(label) + 13 < following:
                    painter.drawText(QRectF(x + 7, row.top(), 60, row.height()), _Align.AlignVCenter, label)
        painter.restore()
