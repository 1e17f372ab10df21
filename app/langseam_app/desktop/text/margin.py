"""The margin beside the text, which gives each part's file or chapter and its speaker, time or row."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from langseam_app.desktop import theme
from langseam_app.desktop.document.places import Place, place_at
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.text.tints import LABEL_SCALE, lines_in
from langseam_app.desktop.text.view import TextView

SCALE = 0.8  # the labels' font size, relative to the text's
WIDEST = 19  # the greatest width of a label, in average characters
INDENT = 8  # pixels


class Margin(QWidget):
    """Labels the parts that `view` shows. It is hidden unless the document of `session` has such fields."""

    def __init__(self, session: Session, view: TextView) -> None:
        super().__init__(visible=False, accessibleName="Margin")
        self._session, self._view = session, view
        view.verticalScrollBar().valueChanged.connect(lambda: self.update())
        view.document().documentLayout().documentSizeChanged.connect(lambda: self.update())
        view.textChanged.connect(self.update)
        view.magnified.connect(self._fit_width)
        session.settings_changed.connect(self._fit_width)

    def labels(self) -> list[tuple[QRectF, Place]]:
        """Returns the box and the label for the first visible line, and for each that starts a part.

        A label's heading is empty if it is the same as that of the label before.
        """
        view, source, scroll = (
            self._view,
            self._session.document.source,
            self._view.verticalScrollBar().value(),
        )
        labels, part, heading = [], -1, ""
        for line in lines_in(view.document(), view.page, QRectF(0, scroll, 1, self.height())):
            top = line.origin.y() + line.layout.y() - scroll
            if top >= 0 and (line_part := source.parts.holding(np.array([line.end - 1])).item()) != part:
                place = place_at(source, line.end - 1)
                box = QRectF(INDENT, top, self.width() - 2 * INDENT, line.layout.height())
                labels.append((box, place._replace(heading="") if place.heading == heading else place))
                part, heading = line_part, place.heading
        return labels

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().alternateBase())
            painter.setPen(theme.muted())
            for number, (box, (heading, details)) in enumerate(self.labels()):
                above = box.top() - self._view.points * 0.9
                if heading and number:
                    painter.fillRect(QRectF(0, above - 1, self.width(), 1), theme.rule())
                if heading and details:
                    heading_box = QRectF(box.left(), above, box.width(), box.top() - above + 4)
                    _draw_elided(painter, heading_box, heading, self._font(LABEL_SCALE, bold=True))
                _draw_elided(painter, box, "  ".join(details) or heading, self._font(SCALE, bold=not details))

    def _font(self, scale: float, *, bold: bool) -> QFont:
        font = QFont(self._view.font())
        font.setPointSizeF(font.pointSizeF() * scale)
        font.setBold(bold)
        return font

    def _fit_width(self) -> None:
        """Shows or hides the margin, and sets its width from a sample of the document's labels."""
        source = self._session.document.source
        self.setVisible(bool(source.fields))
        if source.fields:
            metrics = QFontMetrics(self._font(SCALE, bold=True))
            places = [
                place_at(source, each) for each in np.linspace(0, len(source.text), 40, dtype=int).tolist()
            ]
            widest = max(
                metrics.horizontalAdvance(text)
                for each in places
                for text in (each.heading, "  ".join(each.details))
            )
            self.setFixedWidth(min(widest, WIDEST * metrics.averageCharWidth()) + 2 * INDENT + 2)


def _draw_elided(painter: QPainter, box: QRectF, text: str, font: QFont) -> None:
    painter.setFont(font)
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, int(box.width()))
    side = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute | Qt.AlignmentFlag.AlignVCenter
    painter.drawText(box, side | Qt.TextFlag.TextDontClip, shown)
