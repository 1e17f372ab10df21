"""The layout and text helpers that the Inspector's three pages share."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from langseam_app.desktop import theme

LINE = 20  # the height of a line of text
CELL = 19  # the width of one symbol in a row of symbols
LEFT, RIGHT, CENTRE = (
    int(side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip)
    for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight, Qt.AlignmentFlag.AlignHCenter)
)


class RowPainter:
    """Paints with `painter` in rows, from the top of `area` down. `rest` is the area not yet used."""

    def __init__(self, painter: QPainter, area: QRectF) -> None:
        self.painter, self.rest = painter, QRectF(area)

    def row(self, height: float = LINE) -> QRectF:
        """Takes a row of this `height` from the top of the unused area, and returns its box."""
        row = QRectF(self.rest.left(), self.rest.top(), self.rest.width(), height)
        self.rest.setTop(row.bottom())
        return row

    def write(self, box: QRectF, text: str, align: int = LEFT, colour: QColor | None = None) -> None:
        """Writes `text` in `box`, with the Qt flags `align`, in `colour` or else the normal text colour."""
        self.painter.setPen(colour or theme.foreground())
        self.painter.drawText(box, align, text)

    def caption(self, text: str) -> None:
        """Writes `text` in grey on a new row, shortened to fit."""
        row = self.row()
        fitted = self.painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(row.width()))
        self.write(row, fitted, colour=theme.muted())

    def recent(self, seen: int) -> range:
        """Returns the indices of as many of the last of `seen` symbols as fit in a row."""
        return range(max(seen - int(self.rest.width() // CELL), 0), seen)

    def cells(self, labels: list[str]) -> list[QRectF]:
        """Writes `labels` at the right of a new row, frames the last, and returns their boxes."""
        row = self.row(LINE + 2)
        boxes = [
            QRectF(row.right() - CELL * count, row.top(), CELL - 1, row.height() - 1)
            for count in range(len(labels), 0, -1)
        ]
        for box, label in zip(boxes, labels, strict=True):
            self.write(box, label, CENTRE)
        self.painter.setPen(theme.accent())
        self.painter.drawRects(boxes[-1:])
        return boxes
