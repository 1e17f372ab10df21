"""The text view with what goes with it: a margin, a scroll bar for long texts, word tips and the welcome."""

from functools import partial
from html import escape

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QHBoxLayout, QScrollBar, QToolTip, QVBoxLayout, QWidget

from langseam.formats.shared.safe_text import printable
from langseam.profiles.names import language_name
from langseam_app.desktop.document.display_text import percent
from langseam_app.desktop.document.places import marks_between
from langseam_app.desktop.document.word_explanation import WordDoubts, doubts_at
from langseam_app.desktop.jobs.worker import Worker
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.text.margin import Margin
from langseam_app.desktop.text.view import TextView
from langseam_app.desktop.text.welcome import Welcome
from langseam_app.desktop.widgets.basic import named


class TextPane(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._lookup = Worker(self)
        self.view = TextView(session)
        self.margin = Margin(session, self.view)
        self.welcome = Welcome()
        self.bar = named(QScrollBar(), "Position in the text")
        self.bar.setSingleStep(200)
        self.bar.setPageStep(1500)
        self.bar.hide()
        QVBoxLayout(self.view.viewport()).addWidget(self.welcome, alignment=Qt.AlignmentFlag.AlignCenter)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.margin)
        layout.addWidget(self.view)
        layout.addWidget(self.bar)

        self.view.viewport().installEventFilter(self)
        self.view.scrolled.connect(self._show_position)
        self.bar.valueChanged.connect(self.view.scroll_to)
        session.opened.connect(self._show_position)
        session.edited.connect(self._show_position)
        session.extended.connect(self._show_position)

    def _show_position(self) -> None:
        """The view's own scroll bar spans only its page."""
        length, page = len(self._session.document.text), self.view.page
        paged = page.end - page.start < length
        self.welcome.setVisible(not length)
        self.bar.setVisible(paged)
        policy = Qt.ScrollBarPolicy
        self.view.setVerticalScrollBarPolicy(policy.ScrollBarAlwaysOff if paged else policy.ScrollBarAsNeeded)
        if paged and not self.bar.isSliderDown():
            self.bar.blockSignals(True)
            self.bar.setMaximum(length)
            self.bar.setValue(self.view.top_offset)
            self.bar.blockSignals(False)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            self._explain(event.pos(), event.globalPos())
            return True
        if event.type() == QEvent.Type.Leave:
            self._lookup.cancel()
        return False

    def _explain(self, point: QPoint, screen_point: QPoint) -> None:
        offset = self.view.offset_at(point)
        span = self._session.findings.span_at(offset)
        if span is None or (self.view.point_of(offset) - point).manhattanLength() > 2 * self.view.points:
            QToolTip.hideText()
            return
        findings, standing = self._session.findings, f"confidence {escape(percent(span.confidence))}"
        if findings.corrections.within(offset, offset + 1):
            standing = "set by you"
        elif findings.learnt.within(offset, offset + 1):
            standing = "learnt from your corrections"
        heading = f"<nobr><b>{escape(language_name(span.language))}</b>, {standing}</nobr>"
        declared = self._session.state.source.declared
        if tag := next((mark.language for mark in marks_between(declared, offset, offset + 1)), None):
            heading += f"<br><nobr>The file marks it as <b>{escape(printable(tag))}</b></nobr>"
        self._lookup.call(
            partial(doubts_at, self._session.state.main.shown, offset),
            lambda doubts: QToolTip.showText(screen_point, heading + _described(doubts), self.view),
        )


def _described(doubts: WordDoubts | None) -> str:
    if not doubts:
        return ""
    word, parts = f"<b>{escape(printable(doubts.word[:40]))}</b>", []
    for where, chances in (("here", doubts.in_context), ("on its own", doubts.alone)):
        rows = "".join(
            f"<tr><td>{escape(language_name(tag))}&nbsp;&nbsp;</td>"
            f"<td align=right>{escape(percent(chance))}</td></tr>"
            for tag, chance in chances
        )
        parts.append(rows and f"<hr><nobr>The word {word} {where}:</nobr><table>{rows}</table>")
    return "".join(parts)
