"""A report of the other words that the last correction changed."""

from collections import Counter

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLabel, QVBoxLayout, QWidget

from langseam.formats.shared.safe_text import words_after
from langseam.profiles.names import language_name
from langseam_app.counts import format_count
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.widgets.basic import bar, flat_button

MOST_NAMED = 3  # spellings
_MOST_COUNTED = 300  # words from which the commonest spellings are taken


class LearntChanges(QWidget):
    """Names the other words that the last correction in `session` changed, and offers to list or undo them.

    It also counts the similar words that the review would now ask about. It is hidden if there are neither.
    """

    list_asked = Signal()
    reported = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__(visible=False)
        self._session = session
        self.label = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.label.setMinimumWidth(100)
        self.list_button = flat_button("List", "List the words that changed", self.list_asked.emit)
        self.undo_button = flat_button("Undo", "Take back the correction, and these changes", session.undo)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(bar(self.label, self.list_button, self.undo_button))
        session.findings_changed.connect(self._refresh)

    def _refresh(self) -> None:
        changed, model = self._session.learning.changed, self._session.state.review_model
        count = len(changed.starts) if changed else 0
        sentences = (
            [f"That changed {format_count(count, 'other word')}: {self._examples()}."] if count else []
        )
        if changed is not None and model and len(model.unconfirmed):
            sentences.append(f"F7 asks about {format_count(len(model.unconfirmed), 'similar word')}.")
        if (report := " ".join(sentences)) and report != self.label.text():
            self.reported.emit(report)
        self.label.setText(report)
        for button in (self.list_button, self.undo_button):
            button.setVisible(count > 0)
        self.setVisible(bool(report))

    def _examples(self) -> str:
        """Returns the commonest of the changed words by language, as in "quai, rue to French"."""
        findings, changed = self._session.findings, self._session.learning.changed
        assert changed
        counts = Counter(
            (span.language, words_after(findings.text[start:end], 0, 20))
            for start, end in zip(*(each[:_MOST_COUNTED].tolist() for each in changed), strict=True)
            if (span := findings.span_at(start))
        )
        by_language: dict[str, list[str]] = {}
        for (tag, word), _ in counts.most_common(MOST_NAMED):
            by_language.setdefault(tag, []).append(f"“{word}”")
        named = "; ".join(f"{', '.join(words)} to {language_name(tag)}" for tag, words in by_language.items())
        return named + (", and more" if len(counts) > MOST_NAMED else "")
