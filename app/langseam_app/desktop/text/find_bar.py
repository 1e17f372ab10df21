"""Find: searches the whole document, not only the page in view."""

import re
from collections.abc import Iterator

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QPushButton, QWidget

from langseam_app.desktop.jobs.worker import Worker
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.widgets.basic import caption, named

SLICE = 10_000  # characters to a search call, which no other thread can interrupt


def search(text: str, query: str, origin: int, *, backward: bool) -> Iterator[tuple[int, int] | None]:
    """Yield None for each slice that lacks `query`, then its place. Case is ignored, and the search wraps."""
    pattern = re.compile(f"(?=({re.escape(query)}))", re.IGNORECASE)
    slices = [
        (start, min(start + SLICE, end))
        for first, end in ((origin, len(text)), (0, origin))
        for start in range(first, end, SLICE)
    ]
    for start, end in reversed(slices) if backward else slices:
        places = [found.span(1) for found in pattern.finditer(text, start, end + len(query) - 1)]
        if places:
            yield places[-1 if backward else 0]
            return
        yield None


class FindBar(QWidget):
    closed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(visible=False)
        self._session = session
        self._worker = Worker(self)
        self._found = False
        self.field = named(QLineEdit(placeholderText="Find in the text", clearButtonEnabled=True), "Find")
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

    def ask(self) -> None:
        self.show()
        self.field.setFocus()
        self.field.selectAll()

    def find_next(self) -> None:
        self._find(1)

    def find_previous(self) -> None:
        self._find(0, backward=True)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            event.setAccepted(event.key() == Qt.Key.Key_Escape)  # which otherwise leaves the full screen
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
        self._worker.cancel()
        self.outcome.clear()
        self._found = False
        if not self.isVisible():
            self.ask()
        if query := self.field.text():
            start, end = self._session.state.worked_on or self._session.selection
            origin = start + skip * (start < end)
            self._worker.start(
                search(self._session.document.text, query, origin, backward=backward), self._show
            )

    def _show(self, place: tuple[int, int] | None) -> None:
        if place:
            self._found = True
            self._session.select(*place)

    def _close(self) -> None:
        self.hide()
        self.closed.emit()
