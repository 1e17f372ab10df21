"""Draws the whole plot, for the screen or for an exported picture."""

from math import ceil, isnan

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen
from PySide6.QtWidgets import QApplication

from langseam.profiles.names import language_name
from langseam_app.desktop import theme
from langseam_app.desktop.document.analysis import PENDING
from langseam_app.desktop.document.findings import Findings
from langseam_app.desktop.plot.canvas import Canvas, round_step
from langseam_app.desktop.plot.lane import LanePainter
from langseam_app.desktop.plot.marks import are_crowded, draw_alarm, draw_flag
from langseam_app.desktop.plot.scene import PlacedSection, Scene
from langseam_app.desktop.plot.settings_button import PADDING, SettingsButton
from langseam_app.desktop.session.colours import LanguageColours

TICK_ROOM = 85  # the least distance between labels of the x axis, in pixels
_Align = Qt.AlignmentFlag
_SMOOTH = QPainter.RenderHint.Antialiasing


def plot_font() -> QFont:
    """Returns the font of the plot's labels, which is a little smaller than the application's."""
    font = QApplication.font()
    font.setPointSizeF(font.pointSizeF() * 0.9)
    return font


class PlotPainter:
    """Paints `scene` with `painter`, in the languages' `colours`.

    An `interactive` plot has buttons that open the trackers' controls. `paint` lists them in `buttons`.
    """

    def __init__(
        self, painter: QPainter, scene: Scene, colours: LanguageColours, *, interactive: bool = False
    ) -> None:
        self._interactive = interactive
        self.buttons: list[SettingsButton] = []
        self._painter, self._scene, self._colours = painter, scene, colours
        self._canvas = Canvas(painter, scene.ribbon, scene.view)
        self._lanes: list[LanePainter] = []
        painter.setFont(plot_font())

    def paint(self, placeholder: str = "") -> None:
        """Paints the ribbon, each tracker's flags, lanes and alarms, and the x axis.

        `placeholder` is written in place of a tracker that has no curves yet, with its name for `{}`.
        """
        for placed in self._scene.sections:
            lanes = [LanePainter(self._canvas, lane, self._colours) for lane in placed.lanes]
            self._lanes += lanes
            self._paint_name(placed)
            for lane in lanes:
                if button := lane.paint(interactive=self._interactive):
                    self.buttons.append(button)
            if findings := placed.section.findings:
                if placed is self._scene.sections[0]:
                    self._paint_ribbon(findings)
                self._paint_flags(findings, placed.flags, lanes)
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

    def _paint_name(self, placed: PlacedSection) -> None:
        """Writes the tracker's name in the margin by its flags."""
        section, row = placed.section, placed.flags
        if self._interactive:
            width = self._painter.fontMetrics().horizontalAdvance(section.name) + PADDING
            box = QRectF(max(row.left() - width - 5, 0), row.top(), width, row.height() - 2)
            self.buttons.append(SettingsButton(section.name, section.tracker, (), box))
            self.buttons[-1].paint(self._painter)
        else:
            self._canvas.write_in_margin(row.center().y(), section.name)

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
        crowded = are_crowded(len(offsets), row)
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
        canvas, painter, visible = self._canvas, self._painter, self._scene.visible(findings.offsets)
        if self._paint_ticks_if_crowded(findings.offsets[visible], row, theme.muted()):
            return
        xs = np.floor(canvas.xs(findings.offsets[visible]))
        for lane in lanes:
            colour = theme.faded(theme.COMPONENT_NAME if lane.is_stacked else theme.muted(), 0.5)
            canvas.draw_verticals(xs, lane.body.top(), lane.body.bottom(), colour)
        painter.save()
        painter.setRenderHint(_SMOOTH)
        for index, x in enumerate((xs + 0.5).tolist(), visible.start):
            switch = findings.switch(index)
            fill = None if switch.offset >= findings.settled else self._colours.of(switch.after)
            draw_flag(painter, x, row, fill, square=findings.is_corrected(switch.offset))
        painter.restore()

    def _paint_alarms(self, placed: PlacedSection) -> None:
        """Draws a triangle at each alarm, with a bar back to its switch. An alarm without one is hollow."""
        canvas, painter, row, colour = self._canvas, self._painter, placed.alarm_row, theme.alarm()
        canvas.write_in_margin(row.center().y(), "alarms")
        if self._paint_ticks_if_crowded(placed.alarms, row, colour):
            return
        xs, delays = canvas.xs(placed.alarms).tolist(), placed.get_delays()
        # A delay is written only if it ends before the next mark's bar starts, or within the right margin.
        lefts = canvas.xs(placed.alarms - np.nan_to_num(delays)).tolist()
        painter.save()
        painter.setRenderHint(_SMOOTH)
        for alarm, delay, x, following in zip(
            placed.alarms.tolist(), delays.tolist(), xs, [*lefts[1:], row.right() + 19], strict=False
        ):
            draw_alarm(painter, x, row, None if isnan(delay) else canvas.x(alarm - delay))
            label = f"+{delay:.0f}"
            if not isnan(delay) and x + painter.fontMetrics().horizontalAdvance(label) + 13 < following:
                painter.drawText(QRectF(x + 7, row.top(), 60, row.height()), _Align.AlignVCenter, label)
        painter.restore()
