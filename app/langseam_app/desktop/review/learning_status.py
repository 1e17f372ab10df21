"""A one-line report of what was learnt from the last correction."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QLabel, QToolButton, QWidget

from langseam_app.counts import format_count
from langseam_app.desktop.session.session import Session


class LearningStatus(QWidget):
    """Says how many other words the last correction in `session` changed, with a button to show them.

    If `mentions_questions` is set, it also counts the similar words that a review would now ask about.
    """

    show_asked = Signal()

    def __init__(self, session: Session, *, mentions_questions: bool) -> None:
        super().__init__()
        self._session, self._mentions_questions = session, mentions_questions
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
        session.findings_changed.connect(self._refresh)

    def _refresh(self) -> None:
        changed, model = self._session.learning.changed, self._session.state.review_model
        count = len(changed.starts) if changed else 0
        sentences = [f"That changed {format_count(count, 'other word')}."] if count else []
        if self._mentions_questions and changed is not None and model and len(model.unconfirmed):
            sentences.append(f"F7 asks about {format_count(len(model.unconfirmed), 'similar word')}.")
        self.label.setText(" ".join(sentences))
        self.button.setVisible(count > 0)
