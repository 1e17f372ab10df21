"""Asks which column, sheet or tiers have the text, and shows what each holds."""

from collections.abc import Collection

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QLabel,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from langseam.formats.errors import TextChoice
from langseam.formats.shared.safe_text import printable
from langseam_app.desktop.widgets.basic import name_widget

_Button = QDialogButtonBox.StandardButton


class TextChoiceDialog(QDialog):
    """Lists a file's columns, sheets or tiers, with samples of the one that is highlighted."""

    def __init__(
        self, parent: QWidget, subject: str, text_choice: TextChoice, present: Collection[str] = ()
    ) -> None:
        """Builds the dialog.

        Args:
            parent: The window.
            subject: Names the file or files in the question.
            text_choice: What there is to choose among.
            present: The values that are read at present, which start as chosen. If none, the likely ones do.
        """
        super().__init__(parent)
        self.setWindowTitle("Where is the text?")
        self.resize(720, 400)
        self._text_choice = text_choice
        question = (
            f"Tick the {text_choice.argument}s that have"
            if text_choice.several
            else f"Choose the {text_choice.argument} that has"
        )
        self.list = name_widget(QListWidget(), f"{text_choice.argument.title()}s")
        self.preview = name_widget(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "Preview")
        self.preview.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.buttons = QDialogButtonBox(_Button.Open | _Button.Cancel)
        halves, layout = QHBoxLayout(), QVBoxLayout(self)
        halves.addWidget(self.list, 1)
        halves.addWidget(self.preview, 3)
        layout.addWidget(
            QLabel(
                f"{question} the text of {printable(subject)}.",
                textFormat=Qt.TextFormat.PlainText,
                wordWrap=True,
            )
        )
        layout.addLayout(halves)
        layout.addWidget(self.buttons)

        likely = [row for row, option in enumerate(text_choice.options) if option.is_likely] or [0]
        chosen = [row for row, option in enumerate(text_choice.options) if option.value in present] or likely
        for row, option in enumerate(text_choice.options):
            item = QListWidgetItem(printable(option.label), self.list)
            if text_choice.several:
                item.setCheckState(Qt.CheckState.Checked if row in chosen else Qt.CheckState.Unchecked)
        self.list.currentRowChanged.connect(self._show_samples)
        self.list.setCurrentRow(chosen[0])
        self.list.itemChanged.connect(lambda: self.buttons.button(_Button.Open).setEnabled(bool(self.value)))
        if not text_choice.several:
            self.list.itemDoubleClicked.connect(self.accept)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    @property
    def value(self) -> str:
        """The choice as `formats.read` takes it, with commas between several values."""
        options = self._text_choice.options
        if not self._text_choice.several:
            return options[self.list.currentRow()].value
        ticks = (self.list.item(row).checkState() == Qt.CheckState.Checked for row in range(len(options)))
        return ",".join(option.value for option in options if next(ticks))

    def _show_samples(self, row: int) -> None:
        samples = self._text_choice.options[row].samples
        self.preview.setPlainText("\n".join(printable(" ".join(each.split())) for each in samples))


def ask_text_choice(
    parent: QWidget, subject: str, text_choice: TextChoice, present: Collection[str] = ()
) -> dict[str, str] | None:
    """Runs a `TextChoiceDialog`, and returns the choice as arguments of `formats.read`, or None on Cancel.

    `parent`, `subject`, `text_choice` and `present` are passed to the dialog.
    """
    dialog = TextChoiceDialog(parent, subject, text_choice, present)
    choice = {text_choice.argument: dialog.value} if dialog.exec() else None
    dialog.deleteLater()
    return choice
