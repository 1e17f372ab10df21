"""The shapes of flags and alarms, which the plot and the key of an exported picture share."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from langseam_app.desktop import theme

_MARK_ROOM = 12  # the pixels that a flag or an alarm needs


def are_crowded(count: int, row: QRectF) -> bool:
    """Whether `count` flags or alarms are too many for `row`, so that they are drawn as plain ticks."""
    return count > row.width() / _MARK_ROOM


def draw_flag(
    painter: QPainter, x: float, row: QRectF, colour: QColor | None, *, square: bool = False
) -> None:
    """Draws a flag at `x` in `row`, filled with `colour`. With none it is hollow, and its pole is dotted."""
    top = row.top()
    painter.setPen(QPen(theme.foreground(), 1, Qt.PenStyle.SolidLine if colour else Qt.PenStyle.DotLine))
    painter.drawLine(QPointF(x, top + 3), QPointF(x, row.bottom()))
    painter.setPen(QPen(theme.foreground(), 2 if square else 1))
    painter.setBrush(colour or theme.background())
    if square:
        painter.drawRect(QRectF(x, top + 3, 9, 9))
    else:
        painter.drawPolygon([QPointF(x, top + 2), QPointF(x + 10, top + 7), QPointF(x, top + 12)])


def draw_alarm(painter: QPainter, x: float, row: QRectF, switch_x: float | None) -> None:
    """Draws a triangle at `x` in `row`, with a bar back to `switch_x`. If that is None, it is hollow."""
    tip, base = row.top() + 3, row.top() + 13
    painter.setPen(QPen(theme.alarm(), 1.3))
    painter.setBrush(theme.background() if switch_x is None else theme.alarm())
    painter.drawPolygon([QPointF(x, tip), QPointF(x + 5, base), QPointF(x - 5, base)])
    if switch_x is not None:
        painter.drawPolyline([QPointF(switch_x, tip + 4), QPointF(switch_x, base), QPointF(x, base)])
