"""A drop-down list that filters a table by language."""

from PySide6.QtWidgets import QComboBox

from langseam.profiles.names import language_name
from langseam_app.desktop.session.session import Session


class LanguageFilter(QComboBox):
    """Offers "All languages" and each language that `session` has found. `name` is for screen readers.

    The chosen language stays on the list even after it has disappeared from the text.
    """

    def __init__(self, session: Session, name: str) -> None:
        super().__init__(minimumContentsLength=9)
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._session = session
        self._listed: set[str] = set()
        self.addItem("All languages", None)
        session.opened.connect(lambda: self.setCurrentIndex(0))
        session.findings_changed.connect(self._update_choices)

    @property
    def tag(self) -> str | None:
        """The tag of the chosen language, or None for all languages."""
        return self.currentData() or None

    def _update_choices(self) -> None:
        chosen = self.tag
        if (tags := {*self._session.findings.shares, *filter(None, [chosen])}) != self._listed:
            self._listed = tags
            self.blockSignals(True)
            self.model().removeRows(1, self.count() - 1)
            for tag in sorted(tags, key=language_name):
                self.addItem(language_name(tag), tag)
            self.setCurrentIndex(self.findData(chosen) if chosen else 0)
            self.blockSignals(False)
