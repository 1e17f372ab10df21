"""The Inspector panel, which paints the page for the chosen paper's model."""

from functools import lru_cache

from PySide6.QtCore import QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QFont, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from langseam.profiles.names import language_name
from langseam.text.codes import code_points
from langseam.trackers.papers.inspection import BitsForwardPass, HistogramForwardPass
from langseam.trackers.registry import TRACKERS
from langseam_app.desktop import theme
from langseam_app.desktop.plot.inspector.bits import paint_bits
from langseam_app.desktop.plot.inspector.histogram import paint_histogram
from langseam_app.desktop.plot.inspector.mixture import paint_mixture
from langseam_app.desktop.plot.inspector.row_painter import RowPainter
from langseam_app.desktop.session.inspection import Inspection
from langseam_app.desktop.session.session import Session

MIN_SIZE = QSize(340, 172)
_COUNTED = 3000  # the previous span's histogram counts at most this many of its last characters


@lru_cache(maxsize=1)
def _symbol_shares(text: str) -> dict[str, float]:
    from langseam.trackers.papers.symbols import symbols  # slow to import, but loaded by now

    found = symbols(code_points(text))
    return dict(zip(found.labels, found.background.tolist(), strict=True))


class Inspector(QWidget):
    """Shows the state of the paper's model in `session`, at the cursor or where Play has reached."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._inspection = session, Inspection(session)
        self.setAccessibleName("Inspector")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.magnify(1)
        for signal in (
            session.findings_changed,
            session.advanced,
            session.selected,
            self._inspection.arrived,
        ):
            signal.connect(self.update)
        session.scheduler.paper.updated.connect(self._end_waiting)
        self._waiting = False

    def magnify(self, magnification: float) -> None:
        """Draws everything at `magnification` times its normal size."""
        self._magnification = magnification
        self.setMinimumSize(MIN_SIZE * magnification)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.background())
            painter.scale(self._magnification, self._magnification)
            font = QFont(self.font())
            font.setPointSizeF(font.pointSizeF() * 0.95)
            painter.setFont(font)
            area = QRectF(0, 0, *(QSizeF(self.size()) / self._magnification).toTuple()).adjusted(
                10, 6, -10, -6
            )
            self.setAccessibleDescription(self._paint(RowPainter(painter, area)))

    def _end_waiting(self) -> None:
        if self._waiting:
            self.update()

    def _paint(self, rows: RowPainter) -> str:
        """Paints the model's page, or a message if there is none. Returns a text for screen readers."""
        session, settings = self._session, self._inspection.settings
        if not session.document.text or not settings:
            return _paint_message(rows, "Here you can look inside the papers' models as they read a text.")
        offset = session.now if session.playing else session.cursor
        workings = self._inspection.at(offset)
        self._waiting = not workings
        if not workings:
            return _paint_message(
                rows, f"Computing {TRACKERS[settings.tracker].label}…" * (not session.scheduler.halted)
            )
        if not (seen := int(workings.offsets.searchsorted(offset))):
            return _paint_message(rows, "Click in the text, or press Play, to see the model at work.")
        if isinstance(workings, BitsForwardPass):
            return paint_bits(rows, workings, seen, session.document.text, settings)
        if isinstance(workings, HistogramForwardPass):
            return paint_histogram(rows, workings, seen, *self._previous_span(offset))
        return paint_mixture(rows, workings, seen)

    def _previous_span(self, offset: int) -> tuple[dict[str, float], str]:
        """Returns the symbol shares and the language of the span before the one that holds `offset`."""
        findings = self._session.state.reference
        index = findings.switch_at(offset - 1)
        if index is None:
            return {}, ""
        switch, start = findings.switch(index), int(findings.offsets[index - 1]) if index else 0
        text = self._session.document.text[max(start, switch.offset - _COUNTED) : switch.offset]
        return _symbol_shares(text), language_name(switch.before)


def _paint_message(rows: RowPainter, message: str) -> str:
    rows.painter.setPen(theme.muted())
    rows.painter.drawText(rows.rest, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, message)
    return message
