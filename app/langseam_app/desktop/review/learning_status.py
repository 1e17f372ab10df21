"""Says how many other words the last correction has changed or put in doubt, and offers to show them."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QLabel, QToolButton, QWidget

from langseam_app.desktop.document.display_text import counted
from langseam_app.desktop.session.session import Session


class LessonNews(QWidget):
    show_asked = Signal()

    def __init__(self, session: Session, *, names_doubts: bool) -> None:
        """The review's own panel asks about the doubts, and so need not name them."""
        super().__init__()
        self._session, self._names_doubts = session, names_doubts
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
        changed, lesson = self._session.learning.changed, self._session.state.lesson
        count = len(changed.starts) if changed else 0
        news = [f"That changed {counted(count, 'other word')}."] if count else []
        if self._names_doubts and changed is not None and lesson and len(lesson.unconfirmed):
            news.append(f"F7 asks about {counted(len(lesson.unconfirmed), 'similar word')}.")
        self.label.setText(" ".join(news))
        self.button.setVisible(count > 0)
