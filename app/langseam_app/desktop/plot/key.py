"""The key under an exported picture, which explains the flags and the alarms in it."""

from collections.abc import Iterator
from enum import Enum

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPen

from langseam_app.desktop import theme
from langseam_app.desktop.plot.marks import are_crowded, draw_alarm, draw_flag
from langseam_app.desktop.plot.scene import FLAGS, Scene

_SPACE, _BETWEEN = 5, 18  # the pixels between a mark and its meaning, and between two entries


class Mark(Enum):
    """A kind of mark, with its meaning and its width in pixels."""

    FLAG = "switch", 11
    CORRECTED_FLAG = "switch set by the user", 11
    PROVISIONAL_FLAG = "switch that may still move", 11
    SWITCH_TICKS = "switches", 11
    ALARM = "alarm, from the text so far", 11
    DELAY = "its delay in characters", 44
    STRAY_ALARM = "alarm with no switch of its own", 11
    ALARM_TICKS = "alarms, from the text so far", 11

    def __init__(self, meaning: str, width: int) -> None:
        self.meaning, self.width = meaning, width


def marks_in(scene: Scene) -> list[Mark]:
    """Returns the kinds of mark that `scene` shows."""
    shown = set(_each_mark(scene))
    return [mark for mark in Mark if mark in shown]


def _each_mark(scene: Scene) -> Iterator[Mark]:
    for placed in scene.sections:
        if findings := placed.section.findings:
            offsets = findings.offsets[scene.visible(findings.offsets)]
            if are_crowded(len(offsets), placed.flags):
                yield Mark.SWITCH_TICKS
            else:
                for offset in offsets.tolist():
                    if findings.is_corrected(offset):
                        yield Mark.CORRECTED_FLAG
                    else:
                        yield Mark.PROVISIONAL_FLAG if offset >= findings.settled else Mark.FLAG
        if are_crowded(len(placed.alarms), placed.alarm_row):
            yield Mark.ALARM_TICKS
        else:
            for is_stray in np.isnan(placed.get_delays()):
                yield from [Mark.STRAY_ALARM] if is_stray else [Mark.ALARM, Mark.DELAY]


class Key:
    """A key to `marks`, in as many rows as its text needs with these font `metrics` and this `width`."""

    def __init__(self, marks: list[Mark], metrics: QFontMetrics, width: float) -> None:
        self._boxes: dict[Mark, QRectF] = {}
        left = top = 0
        for mark in marks:
            needed = mark.width + _SPACE + metrics.horizontalAdvance(mark.meaning)
            if left and left + needed > width:
                left, top = 0, top + FLAGS
            self._boxes[mark] = QRectF(left, top, needed + _BETWEEN, FLAGS)
            left += needed + _BETWEEN
        self.height = top + FLAGS if marks else 0

    def paint(self, painter: QPainter, corner: QPointF) -> None:
        """Paints the key with its top left at `corner`."""
        painter.save()
        painter.translate(corner)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for mark, box in self._boxes.items():
            _draw_mark(painter, mark, box)
            painter.setPen(theme.muted())
            text_box = box.adjusted(mark.width + _SPACE, 0, 0, 0)
            painter.drawText(text_box, Qt.AlignmentFlag.AlignVCenter, mark.meaning)
        painter.restore()


def _draw_mark(painter: QPainter, mark: Mark, box: QRectF) -> None:
    x = box.left() + 0.5
    match mark:
        case Mark.FLAG | Mark.CORRECTED_FLAG:
            draw_flag(painter, x, box, theme.rule(), square=mark is Mark.CORRECTED_FLAG)
        case Mark.PROVISIONAL_FLAG:
            draw_flag(painter, x, box, None)
        case Mark.ALARM:
            draw_alarm(painter, x + 5, box, x + 5)
        case Mark.DELAY:
            draw_alarm(painter, x + 21, box, x)
            painter.drawText(box.adjusted(28, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, "+n")
        case Mark.STRAY_ALARM:
            draw_alarm(painter, x + 5, box, None)
        case Mark.SWITCH_TICKS | Mark.ALARM_TICKS:
            painter.setPen(QPen(theme.alarm() if mark is Mark.ALARM_TICKS else theme.muted(), 1))
            for tick in (x, x + 3, x + 9):
                painter.drawLine(QPointF(tick, box.top() + 6), QPointF(tick, box.top() + 13))
