"""The buttons in the plot that open a tracker's controls: a lane's model, and the name by a row of flags."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from langseam_app.desktop import theme

_INSET, _ARROW = 4, 13  # the pixels before a button's text, and after it
PADDING = _INSET + _ARROW


class SettingsButton(NamedTuple):
    """A button as it was painted. The buttons are not widgets, so that they scale and move with the plot."""

    text: str
    tracker: str
    parameters: tuple[str, ...]  # empty for all that move the tracker's switches
    box: QRectF

    def paint(self, painter: QPainter) -> None:
        """Draws the frame, the text and an arrow."""
        box = self.box
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(theme.rule(), 1))
        painter.setBrush(theme.faded(theme.rule(), 0.25))
        painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 3, 3)
        painter.setPen(theme.foreground())
        painter.drawText(box.adjusted(_INSET, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, self.text)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.muted())
        x, y = box.right() - _ARROW / 2, box.center().y()
        painter.drawPolygon([QPointF(x - 3, y - 1.5), QPointF(x + 3, y - 1.5), QPointF(x, y + 2.5)])
        painter.restore()
