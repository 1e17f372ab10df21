"""Appends what is copied to the clipboard in other programs."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication

from langseam_app.desktop.document.document import Edit
from langseam_app.desktop.session.session import Session

# How password managers ask not to be recorded: on Linux, on Windows and on macOS.
_SECRET = ("passwordManagerHint", "ExcludeClipboardContentFromMonitorProcessing", "ConcealedType")


class ClipboardWatch(QObject):
    """Appends copied text to the document while `appending`, which is off for every new document."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.appending = False
        self._last = ""
        QApplication.clipboard().dataChanged.connect(self._take)
        session.opened.connect(self._stop)

    def toggle(self) -> None:
        """Turns appending on or off."""
        self.appending, self._last = not self.appending, ""
        self.changed.emit()

    def _stop(self) -> None:
        if self.appending:
            self.toggle()

    def _take(self) -> None:
        copied = QApplication.clipboard().mimeData() if self.appending else None
        if not copied or any(mark in kind for kind in copied.formats() for mark in _SECRET):
            return
        text, known = copied.text(), self._session.document.text
        repeated = text == self._last  # some programs announce one copy twice
        if text.strip() and not repeated and hash(text) != self._session.copied_hash:
            self._last = text
            line_end = "\n" if known and not known.endswith("\n") else ""
            self._session.edit(Edit(len(known), len(known), line_end + text))
