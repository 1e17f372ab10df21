"""The text view with its margin, its scroll bar for long texts, its word tooltips and the welcome screen."""

from functools import partial
from html import escape

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QHBoxLayout, QScrollBar, QToolTip, QVBoxLayout, QWidget

from langseam.formats.shared.safe_text import printable
from langseam.profiles.names import language_name
from langseam_app.desktop.document.display_text import percent
from langseam_app.desktop.document.places import marks_between
from langseam_app.desktop.document.word_explanation import WordProbabilities, explain_word
from langseam_app.desktop.jobs.worker import Worker
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.text.margin import Margin
from langseam_app.desktop.text.view import TextView
from langseam_app.desktop.text.welcome import Welcome
from langseam_app.desktop.widgets.basic import name_widget


class TextPane(QWidget):
    """Lays out the text view of `session`, and shows a word's likeliest languages when the pointer rests."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._lookup = Worker(self)
        self.view = TextView(session)
        self.margin = Margin(session, self.view)
        self.welcome = Welcome()
        self.bar = name_widget(QScrollBar(), "Position in the text")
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
        """Updates the scroll bar for the whole text, and shows the welcome screen if the text is empty.

        The view's own scroll bar covers only its page, so it is hidden when the text is longer than that.
        """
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
            self._show_word_tip(event.pos(), event.globalPos())
            return True
        if event.type() == QEvent.Type.Leave:
            self._lookup.cancel()
        return False

    def _show_word_tip(self, point: QPoint, screen_point: QPoint) -> None:
        offset = self.view.offset_at(point)
        span = self._session.findings.span_at(offset)
        if span is None or (self.view.point_of(offset) - point).manhattanLength() > 2 * self.view.points:
            QToolTip.hideText()
            return
        findings = self._session.findings
        is_corrected, is_learnt = (
            each.within(offset, offset + 1) for each in (findings.corrections, findings.learnt)
        )
        status = f"confidence {escape(percent(span.confidence))}"
        if is_corrected or is_learnt:
            teachers = "other files or " * bool(self._session.document.settings.learn_from)
            status = "set by you" if is_corrected else f"learnt from {teachers}your corrections"
        heading = f"<nobr><b>{escape(language_name(span.language))}</b>, {status}</nobr>"
        declared = self._session.state.source.declared
        if tag := next((mark.language for mark in marks_between(declared, offset, offset + 1)), None):
            heading += f"<br><nobr>The file marks it as <b>{escape(printable(tag))}</b></nobr>"

        def show(explanation: WordProbabilities | None) -> None:
            # The word's kind is the tracker's judgement, which the user has overruled.
            kind = "" if is_corrected or is_learnt else _format_kind(explanation)
            QToolTip.showText(screen_point, heading + kind + _format_probabilities(explanation), self.view)

        self._lookup.call(partial(explain_word, self._session.state.main.shown, offset), show)


def _format_kind(explanation: WordProbabilities | None) -> str:
    """Returns a line of HTML that says what kind of word it is, unless it is an ordinary one."""
    return (
        f"<br><nobr>Probably a {escape(explanation.kind)}</nobr>" if explanation and explanation.kind else ""
    )


def _format_probabilities(explanation: WordProbabilities | None) -> str:
    """Returns HTML tables of a word's likeliest languages, in its context and on its own."""
    if not explanation:
        return ""
    word, parts = f"<b>{escape(printable(explanation.word[:40]))}</b>", []
    for where, probabilities in (("here", explanation.in_context), ("on its own", explanation.alone)):
        rows = "".join(
            f"<tr><td>{escape(language_name(tag))}&nbsp;&nbsp;</td>"
            f"<td align=right>{escape(percent(probability))}</td></tr>"
            for tag, probability in probabilities
        )
        parts.append(rows and f"<hr><nobr>The word {word} {where}:</nobr><table>{rows}</table>")
    return "".join(parts)
