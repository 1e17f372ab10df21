"""The Find bar. It searches the whole document, of which the text view holds only one page."""

import re
from collections.abc import Iterator

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QPushButton, QWidget

from langseam_app.desktop.jobs.worker import Worker
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.widgets.basic import caption, name_widget

SLICE = 10_000  # characters searched in one regex call, during which no other thread can run


def search(text: str, query: str, origin: int, *, backward: bool) -> Iterator[tuple[int, int] | None]:
    """Finds `query` in `text`, ignoring case, in steps that a worker can cancel.

    The search starts at the offset `origin`, runs `backward` if asked, and wraps around. It yields None for
    each slice of the text that has no match, and finally the start and end of the first match, if any.
    """
    pattern = re.compile(f"(?=({re.escape(query)}))", re.IGNORECASE)
    slices = [
        (start, min(start + SLICE, end))
        for first, end in ((origin, len(text)), (0, origin))
        for start in range(first, end, SLICE)
    ]
    for start, end in reversed(slices) if backward else slices:
        matches = [found.span(1) for found in pattern.finditer(text, start, end + len(query) - 1)]
        if matches:
            yield matches[-1 if backward else 0]
            return
        yield None


class FindBar(QWidget):
    """Searches the document of `session` as the user types, and selects the match."""

    closed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(visible=False)
        self._session = session
        self._worker = Worker(self)
        self._found = False
        self.field = name_widget(
            QLineEdit(placeholderText="Find in the text", clearButtonEnabled=True), "Find"
        )
        self.outcome = caption()
        layout = QHBoxLayout(self)
        layout.setContentsMargins(14, 4, 8, 4)
        layout.addWidget(self.field, 2)
        layout.addWidget(self.outcome, 1)
        for label, run in (
            ("Previous", self.find_previous),
            ("Next", self.find_next),
            ("Close", self._close),
        ):
            button = QPushButton(label)
            button.clicked.connect(run)
            layout.addWidget(button)
        self.field.textChanged.connect(lambda: self._find(0))
        self._worker.finished.connect(lambda: self.outcome.setText("" if self._found else "Not found"))
        session.opened.connect(self._worker.cancel)
        session.edited.connect(self._worker.cancel)

    def open_bar(self) -> None:
        """Shows the bar, with the previous query selected and ready to be typed over."""
        self.show()
        self.field.setFocus()
        self.field.selectAll()

    def find_next(self) -> None:
        """Selects the next match after the current selection."""
        self._find(1)

    def find_previous(self) -> None:
        """Selects the last match before the current selection."""
        self._find(0, backward=True)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            event.setAccepted(event.key() == Qt.Key.Key_Escape)  # or Esc would leave the full screen
            return event.isAccepted()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._close()
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.find_previous()
        else:
            self.find_next()

    def _find(self, skip: int, *, backward: bool = False) -> None:
        """Searches from `skip` characters after the start of the selection, or else from the cursor."""
        self._worker.cancel()
        self.outcome.clear()
        self._found = False
        if not self.isVisible():
            self.open_bar()
        if query := self.field.text():
            start, end = self._session.state.corrected_selection or self._session.selection
            origin = start + skip if start < end else start
            self._worker.start(
                search(self._session.document.text, query, origin, backward=backward), self._show
            )

    def _show(self, match: tuple[int, int] | None) -> None:
        if match:
            self._found = True
            self._session.select(*match)

    def _close(self) -> None:
        self.hide()
        self.closed.emit()
