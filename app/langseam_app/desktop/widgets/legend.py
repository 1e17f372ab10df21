"""The legend above the plot."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel

from langseam.profiles.names import language_name
from langseam_app.desktop import theme
from langseam_app.desktop.document.display_text import percent, short_tag
from langseam_app.desktop.session.session import Session


class Legend(QLabel):
    """Lists the main languages in `session` with their colours and shares, and explains any underlines."""

    def __init__(self, session: Session) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.setAccessibleName("Legend")
        self._session = session
        self.setContentsMargins(14, 4, 14, 4)
        session.findings_changed.connect(self._refresh)
        session.recoloured.connect(self._refresh)

    def magnify(self, magnification: float) -> None:
        """Sets the font to `magnification` times the application's font size."""
        font = QApplication.font()
        font.setPointSizeF(font.pointSizeF() * magnification)
        self.setFont(font)

    def _refresh(self) -> None:
        shares, colours = self._session.findings.shares, self._session.colours
        leading = self._session.state.leading_languages
        entries = [
            f'<span style="color: {colours.of(tag).name()}">●</span>&nbsp;'
            f"<b>{_non_breaking_html(language_name(tag))}</b>"
            f"{_non_breaking_html(f' ({tag})' if short_tag(tag) == tag else '')}"
            f"&nbsp;{escape(percent(shares[tag]))}"
            for tag in leading
        ]
        if len(shares) > len(leading):
            entries.append(_non_breaking_html(f"and {len(shares) - len(leading)} more"))
        if self._session.findings.learnt:
            entries.append(f'<span style="color: {theme.accent().name()}">╌╌</span>&nbsp;learnt')
        if self._session.state.source.declared.marks:
            entries.append(_non_breaking_html("┈┈ marked in the file"))
        self.setText(("&nbsp;" * 4 + " ").join(entries) or "&nbsp;")


def _non_breaking_html(text: str) -> str:
    return escape(text).replace(" ", "&nbsp;")
