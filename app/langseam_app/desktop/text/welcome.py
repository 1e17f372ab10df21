"""The welcome screen of an empty window."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QLabel, QPushButton, QVBoxLayout, QWidget

from langseam.formats.shared.safe_text import printable
from langseam_app.desktop.session.preferences import Preferences
from langseam_app.desktop.widgets.basic import caption, menu_text, plain_tip
from langseam_app.desktop.widgets.icons import application_icon

MOST_LISTED = 4  # recent files
_WIDEST_NAME = 150  # pixels


class Welcome(QWidget):
    """Says what langseam does, and has buttons that open a sample, a file or recent work."""

    open_asked = Signal(str)  # with the path of a recent file

    def __init__(self) -> None:
        super().__init__()
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.sample_button = QPushButton("Try the English and Arabic sample", default=True)
        self.open_button = QPushButton("Open a file…")
        self.recent_buttons = [QPushButton() for _ in range(MOST_LISTED)]
        for number, button in enumerate(self.recent_buttons):
            button.clicked.connect(partial(self._open_recent, number))
        self._recent_title, self._paths = caption("Carry on with"), list[str]()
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
        layout.addLayout(self._recent_row())

    def showEvent(self, event: QShowEvent) -> None:
        """Lists the recent files. One whose work has been saved gives way to that work."""
        preferences = Preferences()
        paths = dict.fromkeys(preferences.saved_work_of(path) or path for path in preferences.recent_files)
        self._paths = [*paths][:MOST_LISTED]
        self._recent_title.setVisible(bool(self._paths))
        for number, button in enumerate(self.recent_buttons):
            button.setVisible(number < len(self._paths))
            for path in self._paths[number : number + 1]:
                name = self.fontMetrics().elidedText(
                    printable(Path(path).name), Qt.TextElideMode.ElideMiddle, _WIDEST_NAME
                )
                button.setText(menu_text(name))
                button.setToolTip(plain_tip(path))

    def _recent_row(self) -> QHBoxLayout:
        row = QHBoxLayout()
        row.setSpacing(4)
        row.addStretch()
        for widget in (self._recent_title, *self.recent_buttons):
            row.addWidget(widget)
        row.addStretch()
        return row

    def _open_recent(self, number: int) -> None:
        self.open_asked.emit(self._paths[number])
