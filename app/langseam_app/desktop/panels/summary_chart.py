"""The Summary panel's chart, which is the library's SVG drawn in the theme's colours."""

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QWidget

from langseam.formats.exports.chart import MOST_GROUPS, ChartStyle, chart
from langseam.formats.summarising import GroupedSummary
from langseam_app.desktop import theme
from langseam_app.desktop.session.session import Session

_NARROWEST = 280  # pixels


class SummaryChart(QWidget):
    """Draws a summary at the widget's width, in the languages' colours from `session`."""

    def __init__(self, session: Session) -> None:
        super().__init__(accessibleName="Chart of the summary")
        self._session, self._renderer = session, QSvgRenderer(self)
        self._summary: GroupedSummary | None = None
        self._drawn_for: ChartStyle | None = None
        session.recoloured.connect(self._redraw)

    def show_summary(self, summary: GroupedSummary | None) -> None:
        """Draws `summary`, or nothing if it is None."""
        self._summary, self._drawn_for = summary, None
        self._redraw()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Show, QEvent.Type.PaletteChange):
            self._redraw()
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.background())
            if self._drawn_for:
                self._renderer.render(painter, QRectF(self._renderer.viewBox()))
            elif self._summary:
                painter.setPen(theme.muted())
                painter.drawText(
                    self.rect(), Qt.AlignmentFlag.AlignCenter, f"A chart holds at most {MOST_GROUPS} groups."
                )

    def _redraw(self) -> None:
        summary = self._summary
        if not summary or len(summary.groups) > MOST_GROUPS:
            self.setMinimumHeight(0)
        elif self.isVisible():
            colours = self._session.colours.names(share.language for share in summary.whole.shares)
            style = ChartStyle(max(self.width(), _NARROWEST), colours, theme.foreground().name(), None)
            if style != self._drawn_for:
                self._drawn_for = style
                self._renderer.load(chart(summary, style))
                self.setMinimumHeight(self._renderer.defaultSize().height())
        self.update()
