"""A line above the text for news and errors. It never stops the user from working."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QLabel, QPushButton, QSizePolicy, QWidget

from langseam_app.desktop import theme
from langseam_app.desktop.views.widgets import named


class Notice(QWidget):
    def __init__(self) -> None:
        super().__init__(visible=False)
        self.label = named(QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True), "Message")
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.label.setMinimumWidth(100)  # or a long path would widen the window
        self.button = QPushButton()
        self.button.clicked.connect(self._accept_offer)
        dismiss = QPushButton("Dismiss")
        dismiss.clicked.connect(self.hide)
        self._alarming = False
        self._offer: Callable[[], object] | None = None
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(16, 6, 8, 6)
        layout.addWidget(self.label, 1)
        layout.addWidget(self.button)
        layout.addWidget(dismiss)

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

    def paintEvent(self, event: QPaintEvent) -> None:
        colour = theme.alarm() if self._alarming else theme.accent()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.faded(colour, 0.15))
            painter.fillRect(0, 0, 4, self.height(), colour)

    def _accept_offer(self) -> None:
        self.hide()
        if self._offer:
            self._offer()
