"""Says how many other words the last correction has changed, and offers to show them."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QLabel, QToolButton, QWidget

from langseam_app.desktop.model.labels import counted
from langseam_app.desktop.state.session import Session


class LessonNews(QWidget):
    show_asked = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.label = QLabel()
        self.button = QToolButton()
        self.button.hide()
        self.button.setText("Show Them")
        self.button.clicked.connect(self.show_asked)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.label)
        layout.addWidget(self.button)
        layout.addStretch()
        session.found.connect(self._refresh)

    def _refresh(self) -> None:
        changed = self._session.learning.changed
        count = len(changed.starts) if changed else 0
        self.label.setText(f"That changed {counted(count, 'other word')}." if count else "")
        self.button.setVisible(count > 0)
