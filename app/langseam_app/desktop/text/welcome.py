"""The welcome screen of an empty window."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QLabel, QPushButton, QVBoxLayout, QWidget

from langseam_app.desktop.widgets.basic import caption
from langseam_app.desktop.widgets.icons import application_icon


class Welcome(QWidget):
    """Says what langseam does, and has buttons that open a sample or a file."""

    def __init__(self) -> None:
        super().__init__()
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.sample_button = QPushButton("Try the English and Arabic sample", default=True)
        self.open_button = QPushButton("Open a file…")
        emblem = QLabel(pixmap=application_icon().pixmap(72))
        heading = QLabel("<h2>Find where a text switches language</h2>")
        hint = caption(
            "Type or paste here, or drop files or a folder: text, Word, PDF, tables, transcripts and more."
        )
        buttons = QHBoxLayout()
        buttons.addStretch()
        for button in (self.sample_button, self.open_button):
            button.setMinimumSize(button.sizeHint().width() + 24, 34)
            buttons.addWidget(button)
        buttons.addStretch()
        layout = QVBoxLayout(self)
        layout.setSpacing(14)
        for label in (emblem, heading, hint):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
            layout.addWidget(label)
        layout.addLayout(buttons)
