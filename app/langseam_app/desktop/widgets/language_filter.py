"""The drop-down list that limits the queue and the contents to one language."""

from PySide6.QtWidgets import QComboBox

from langseam.profiles.names import language_name
from langseam_app.desktop.session.session import Session


class LanguageFilter(QComboBox):
    """Shows and sets the language filter of `session`. It offers "All languages" and each that was found.

    The chosen language stays on the list even after it has disappeared from the text.
    """

    def __init__(self, session: Session) -> None:
        super().__init__(minimumContentsLength=9)
        self.setAccessibleName("Show only one language")
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._session = session
        self._listed: set[str] = set()
        self.addItem("All languages", None)
        self.currentIndexChanged.connect(lambda: session.filter_by(self.currentData()))
        for signal in (session.findings_changed, session.filtered):
            signal.connect(self._refresh)

    def _refresh(self) -> None:
        chosen = self._session.language_filter
        self.blockSignals(True)
        if (tags := {*self._session.findings.shares, *filter(None, [chosen])}) != self._listed:
            self._listed = tags
            self.model().removeRows(1, self.count() - 1)
            for tag in sorted(tags, key=language_name):
                self.addItem(language_name(tag), tag)
        self.setCurrentIndex(self.findData(chosen) if chosen else 0)
        self.blockSignals(False)
