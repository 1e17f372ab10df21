"""Message bars above the text. Unlike dialogs, they let the user go on working."""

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
from langseam_app.desktop.widgets.basic import name_widget

MOST_LINES = 5  # a longer reading report scrolls


class _Bar(QWidget):
    """A coloured bar with the `message` widget, any buttons added to `_offers`, and a Dismiss button."""

    def __init__(self, message: QWidget) -> None:
        super().__init__(visible=False)
        self._is_warning = False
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
        colour = theme.alarm() if self._is_warning else theme.accent()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.faded(colour, 0.15))
            painter.fillRect(0, 0, 4, self.height(), colour)


class Notice(_Bar):
    """Shows the latest message or error, with at most one button that offers an action."""

    def __init__(self) -> None:
        label = name_widget(QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True), "Message")
        super().__init__(label)
        self.label = label
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.button = QPushButton()
        self.button.clicked.connect(self._accept_offer)
        self._offers.addWidget(self.button)
        self._offer: Callable[[], object] | None = None

    def tell(self, message: str, offer: str = "", on_accept: Callable[[], object] | None = None) -> None:
        """Replaces the bar's text with `message`. With an `offer`, a button so labelled calls `on_accept`."""
        self._is_warning, self._offer = False, on_accept
        self.label.setText(message)
        self.button.setText(offer)
        self.button.setVisible(bool(offer))
        self.show()
        self.update()

    def add(self, message: str, offer: str, on_accept: Callable[[], object]) -> None:
        """Adds `message` under any that is shown, with an `offer` as for `tell`, unless one is on offer."""
        earlier = [self.label.text()] * self.isVisible()
        if not (earlier and self.button.isVisible()):
            self.tell("\n".join([*earlier, message]), offer, on_accept)

    def warn(self, message: str) -> None:
        """Replaces the bar's text with `message`, in the colour of an error."""
        self.tell(message)
        self._is_warning = True

    def withdraw(self, line: str) -> bool:
        """Removes `line` from the message, and hides the bar if that leaves it empty.

        Returns whether this call hid the bar.
        """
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
    """Lists what the reader left out of the open file.

    It is a bar of its own, so that no other message replaces it.
    """

    def __init__(self) -> None:
        text = name_widget(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "How the file was read")
        super().__init__(text)
        self.text = text
        self.buttons: list[QPushButton] = []
        text.setFrameShape(QFrame.Shape.NoFrame)
        text.viewport().setAutoFillBackground(False)
        text.document().documentLayout().documentSizeChanged.connect(
            self._fit_height, Qt.ConnectionType.QueuedConnection
        )

    def tell(self, report: str, offers: Mapping[str, Callable[[], object]]) -> None:
        """Shows `report`, or hides the bar if it is empty. `offers` maps button labels to their actions."""
        for button in self.buttons:
            button.hide()
            button.deleteLater()
        self.buttons = [*map(QPushButton, offers)]
        for button, run in zip(self.buttons, offers.values(), strict=True):
            button.clicked.connect(lambda _=False, run=run: run())
            self._offers.addWidget(button)
        self.text.setPlainText(report)
        self._fit_height()
        self.setVisible(bool(report))

    def _fit_height(self) -> None:
        document = self.text.document()
        lines = min(document.lineCount(), MOST_LINES)
        height = lines * (self.text.fontMetrics().lineSpacing() + 1) + 2 * document.documentMargin()
        self.text.setFixedHeight(int(height) + 1)
