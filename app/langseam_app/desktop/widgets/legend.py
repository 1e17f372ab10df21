"""The legend: each language's number key, colour and share."""

from html import escape

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QLabel, QMenu

from langseam.profiles.names import language_name
from langseam.result import CATEGORIES
from langseam_app.desktop import theme
from langseam_app.desktop.document.display_text import percent, short_tag
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.widgets.basic import menu_text


class Legend(QLabel):
    """Lists the main languages in `session`, and explains any underlines.

    A click on a language limits the lists to it, and a right click offers to turn it into another.
    """

    replacement_asked = Signal(str)  # with the tag to replace everywhere

    def __init__(self, session: Session) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.setAccessibleName("Legend")
        self._session, self._pointed = session, ""
        flags = Qt.TextInteractionFlag
        self.setTextInteractionFlags(flags.LinksAccessibleByMouse | flags.LinksAccessibleByKeyboard)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setToolTip(
            "Each language's share of the characters. Click one to list only its places, "
            "or right-click it to turn it into another."
        )
        self.setContentsMargins(14, 4, 14, 4)
        self.linkActivated.connect(
            lambda tag: session.filter_by(None if tag == session.language_filter else tag)
        )
        self.linkHovered.connect(self._note_pointed)
        for signal in (session.findings_changed, session.recoloured, session.filtered):
            signal.connect(self._refresh)

    def magnify(self, magnification: float) -> None:
        """Sets the font to `magnification` times the application's font size."""
        font = QApplication.font()
        font.setPointSizeF(font.pointSizeF() * magnification)
        self.setFont(font)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_height()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        session, tag = self._session, self._pointed
        if tag and session.can_correct and session.findings.is_complete:
            menu = QMenu(self)
            menu.aboutToHide.connect(menu.deleteLater)
            menu.addAction(
                f"Turn All {menu_text(language_name(tag))} into…", lambda: self.replacement_asked.emit(tag)
            )
            menu.popup(event.globalPos())

    def _fit_height(self) -> None:
        """Reserves the height of the wrapped lines, which a splitter would not ask for."""
        if self.isVisible():
            self.setMinimumHeight(0)
            self.setMinimumHeight(self.heightForWidth(self.width()))

    def _note_pointed(self, tag: str) -> None:
        self._pointed = tag

    def _refresh(self) -> None:
        findings, legend = self._session.findings, self._session.state.legend
        numbers = {tag: f"{number}&nbsp;" for number, tag in enumerate(legend, 1)} | dict.fromkeys(
            CATEGORIES, ""
        )
        entries = [self._entry(tag, number) for tag, number in numbers.items() if tag in findings.shares]
        if (more := len(findings.shares) - len(entries)) and entries:
            entries.append(_non_breaking_html(f"and {more} more"))
        if findings.learnt:
            entries.append(f'<span style="color: {theme.accent().name()}">╌╌</span>&nbsp;learnt')
        if self._session.state.source.declared.marks:
            entries.append(_non_breaking_html("┈┈ marked in the file"))
        self.setText(("&nbsp;" * 4 + " ").join(entries) or "&nbsp;")
        self._fit_height()

    def _entry(self, tag: str, number: str) -> str:
        session, share = self._session, self._session.findings.shares[tag]
        is_faint = session.language_filter not in (None, tag)
        ink = theme.muted() if is_faint else theme.foreground()
        line = "underline" if tag == session.language_filter else "none"
        details = (f" ({tag})" if short_tag(tag) == tag else "") + (
            f" {percent(share)}" if share >= 0.005 else ""
        )
        return (
            f'<span style="color: {theme.muted().name()}">{number}</span>'
            f'<span style="color: {session.colours.of(tag).name()}">●</span>&nbsp;'
            f'<a href="{escape(tag)}" style="color: {ink.name()}; text-decoration: {line}">'
            f"<b>{_non_breaking_html(language_name(tag))}</b>{_non_breaking_html(details)}</a>"
        )


def _non_breaking_html(text: str) -> str:
    return escape(text).replace(" ", "&nbsp;")
