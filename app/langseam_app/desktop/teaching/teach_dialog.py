"""Asks for a language's name, its tag and the text to learn it from."""

from itertools import product
from pathlib import Path
from string import ascii_lowercase

from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QPushButton,
    QWidget,
)

from langseam.profiles.names import languages
from langseam_app.desktop.widgets import file_dialogs
from langseam_app.desktop.widgets.basic import caption

_Button = QDialogButtonBox.StandardButton


class TeachDialog(QDialog):
    """The form for teaching a language. The text comes from `paths`, the open text, or both."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Teach a language")
        self.setMinimumWidth(460)
        self.paths: list[str] = []
        self.name = QLineEdit()
        self.tag = QLineEdit()
        self.from_text = QCheckBox()
        self._meaning = caption(wrap=True)
        self._files = caption(wrap=True)
        self.choose = QPushButton("Choose Files…", autoDefault=False)
        self.buttons = QDialogButtonBox(_Button.Ok | _Button.Cancel)
        self.buttons.button(_Button.Ok).setText("Teach")
        form = QFormLayout(self)
        form.addRow(
            caption(
                "Give text in this language alone. About ten pages (20,000 letters) is enough.", wrap=True
            )
        )
        form.addRow("&Name", self.name)
        form.addRow("&Tag", self.tag)
        form.addRow("", self._meaning)
        form.addRow("Learn from", self.from_text)
        form.addRow("", self.choose)
        form.addRow("", self._files)
        form.addRow(self.buttons)
        self.choose.clicked.connect(self._choose_files)
        self.name.textEdited.connect(self._suggest_tag)
        self.tag.textChanged.connect(self._check)
        self.from_text.toggled.connect(self._check)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    def offer(self, characters: int, *, selected: bool) -> None:
        """Opens the dialog. It keeps what was entered before, so that a failed attempt can be corrected.

        Args:
            characters: The length of the open text that can be used.
            selected: Whether that text is a selection, and not the whole document.
        """
        self._suggest_tag()
        self.from_text.setText(
            f"The {'selection' if selected else 'whole open text'} ({characters:,} characters)"
        )
        self.from_text.setEnabled(characters > 0)
        self.from_text.setChecked(selected and not self.paths)
        self.name.setFocus()
        self._check()
        self.open()

    def clear(self) -> None:
        """Empties the name, the tag and the list of files."""
        self.name.clear()
        self.tag.setText("")
        self._show_files([])

    def _suggest_tag(self) -> None:
        """Unless the user typed a tag, fills in the named language's, or else a free private-use tag."""
        if not self.tag.isModified():
            name, taken = self.name.text().strip().casefold(), {each.tag for each in languages()}
            tags = [each.tag for each in languages() if each.name.casefold() == name]
            tags += [
                tag for pair in product("ab", ascii_lowercase) if (tag := f"q{''.join(pair)}") not in taken
            ]
            self.tag.setText(tags[0])

    def _choose_files(self) -> None:
        self._show_files(file_dialogs.ask_files_to_read(self, "Choose text in the language"))
        if self.paths:
            self.from_text.setChecked(False)  # a leftover selection would spoil the profile
        self.buttons.button(_Button.Ok).setFocus()

    def _show_files(self, paths: list[str]) -> None:
        self.paths = paths
        names = ", ".join(Path(path).name for path in paths[:5])
        self._files.setText(f"{names}…" if len(paths) > 5 else names)
        self._check()

    def _check(self) -> None:
        """Explains what the tag means, and enables Teach once there is a tag and some text."""
        tag = self.tag.text().strip()
        known = next((each for each in languages() if each.tag.lower() == tag.lower()), None)
        self._meaning.setText(
            f"This adds to what is known of {known.name}."
            if known
            else "The language's BCP 47 tag, or one of qaa to qtz for private use."
        )
        self.buttons.button(_Button.Ok).setEnabled(bool(tag and (self.paths or self.from_text.isChecked())))
