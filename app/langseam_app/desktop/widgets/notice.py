"""Bars above the text for news and errors. They never stop the user from working."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QLabel,
    QPlainTextEdit,
    QPushButton,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from langseam_app.desktop import theme
from langseam_app.desktop.widgets.basic import named

MOST_LINES = 5  # of a report, beyond which it scrolls


class _Bar(QWidget):
    """A message, the buttons in `_offers`, and Dismiss."""

    def __init__(self, message: QWidget) -> None:
        super().__init__(visible=False)
        self._alarming = False
        self._offers = QVBoxLayout()
        message.setMinimumWidth(100)  # or a long path would widen the window
        dismiss = QPushButton("Dismiss")
        dismiss.clicked.connect(self.hide)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(16, 6, 8, 6)
        layout.addWidget(message, 1)
        layout.addLayout(self._offers)
        layout.addWidget(dismiss)

    def paintEvent(self, event: QPaintEvent) -> None:
        colour = theme.alarm() if self._alarming else theme.accent()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.faded(colour, 0.15))
            painter.fillRect(0, 0, 4, self.height(), colour)


class Notice(_Bar):
    """The latest news or error, with at most one offer."""

    def __init__(self) -> None:
        label = named(QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True), "Message")
        super().__init__(label)
        self.label = label
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.button = QPushButton()
        self.button.clicked.connect(self._accept_offer)
        self._offers.addWidget(self.button)
        self._offer: Callable[[], object] | None = None

    def tell(self, message: str, offer: str = "", on_accept: Callable[[], object] | None = None) -> None:
        self._alarming, self._offer = False, on_accept
        self.label.setText(message)
        self.button.setText(offer)
        self.button.setVisible(bool(offer))
        self.show()
        self.update()

    def warn(self, message: str) -> None:
        self.tell(message)
        self._alarming = True

    def withdraw(self, line: str) -> bool:
        """Remove a line that is no longer true, and close if it was the last. Return whether it closed."""
        lines = self.label.text().split("\n")
        if self.isHidden() or line not in lines:
            return False
        lines.remove(line)
        self.label.setText("\n".join(lines))
        self.setVisible(bool(lines))
        return not lines

    def _accept_offer(self) -> None:
        self.hide()
        if self._offer:
            self._offer()


class ReadingReport(_Bar):
    """All that was left out of the open file. It has a bar of its own, so that no other news replaces it."""

    def __init__(self) -> None:
        text = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "How the file was read")
        super().__init__(text)
        self.text = text
        self.buttons: list[QPushButton] = []
        text.setFrameShape(QFrame.Shape.NoFrame)
        text.viewport().setAutoFillBackground(False)
        text.document().documentLayout().documentSizeChanged.connect(
            self._fit, Qt.ConnectionType.QueuedConnection
        )

    def tell(self, report: str, offers: Mapping[str, Callable[[], object]]) -> None:
        """An empty report closes the bar. `offers` has what each button does, by its label."""
        for button in self.buttons:
            button.hide()
            button.deleteLater()
        self.buttons = [*map(QPushButton, offers)]
        for button, run in zip(self.buttons, offers.values(), strict=True):
            button.clicked.connect(lambda _=False, run=run: run())
            self._offers.addWidget(button)
        self.text.setPlainText(report)
        self._fit()
        self.setVisible(bool(report))

    def _fit(self) -> None:
        document = self.text.document()
        lines = min(document.lineCount(), MOST_LINES)
        height = lines * (self.text.fontMetrics().lineSpacing() + 1) + 2 * document.documentMargin()
        self.text.setFixedHeight(int(height) + 1)
