"""The preview before marking, which counts what a marked copy would change and lets the user limit that."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QGridLayout,
    QLabel,
    QListWidget,
    QListWidgetItem,
    QTextBrowser,
    QWidget,
)

from langseam.formats import MarkLimits, preview_marks
from langseam.formats.receipt import Receipt
from langseam.formats.shared.safe_text import printable
from langseam.formats.source import Work
from langseam.profiles.names import language_name
from langseam.result import NO_LANGUAGE
from langseam.summary import character_shares
from langseam_app.desktop.jobs.subprocess_call import call_in_subprocess_if_large
from langseam_app.desktop.jobs.worker import Worker
from langseam_app.desktop.widgets.basic import name_widget

_MOST_MESSAGES = 5
_PAUSE = 200  # milliseconds after a change of the limits, before the marks are counted again
_CONFIDENCES = {  # the least confidence, and whether only corrections are marked
    "Recommended": (None, False),
    "Every guess": (0.0, False),
    **{f"At least {least:.0%} sure": (least, False) for least in (0.5, 0.7, 0.9, 0.99)},
    "Only what I reviewed": (None, True),
}
_TAG = Qt.ItemDataRole.UserRole


def describe_receipt(receipt: Receipt, *, is_preview: bool = False) -> list[str]:
    """Returns the counts of `receipt` and its first few messages as sentences, for a copy or `is_preview`."""
    more = ["…"] * (len(receipt.messages) > _MOST_MESSAGES)
    counts = [f"{line}." for line in receipt.lines(is_preview)]
    return [*map(printable, [*counts, *receipt.messages[:_MOST_MESSAGES], *more])]


class MarkDialog(QDialog):
    """Asks over `parent` what to mark in the copy of `work`. It can be accepted only once that is counted."""

    def __init__(self, parent: QWidget, work: Work) -> None:
        super().__init__(parent)
        self.setWindowTitle("Marked copies" if work.source.files else "Marked copy")
        self.resize(640, 380)
        self._work, self._worker = work, Worker(self)
        self._delay = QTimer(self, singleShot=True, interval=_PAUSE)
        self.languages = name_widget(QListWidget(), "Languages to mark")
        for tag in character_shares(work.corrected):
            if tag != NO_LANGUAGE:
                item = QListWidgetItem(language_name(tag), self.languages)
                item.setData(_TAG, tag)
                item.setCheckState(Qt.CheckState.Checked)
        self.confidence = name_widget(
            QComboBox(),
            "Confidence",
            "The recommended choice leaves out of a document the languages that are sure nowhere in it.",
        )
        self.confidence.addItems([*_CONFIDENCES])
        self.replace = QCheckBox("Replace the file's &own marks")
        self.replace.setToolTip("Otherwise they stay, except where you have corrected them.")
        self.preview = name_widget(QTextBrowser(), "What would change")
        self.preview.document().setDocumentMargin(10)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.write_button = buttons.addButton("&Write…", QDialogButtonBox.ButtonRole.AcceptRole)
        self._lay_out(buttons)
        self.replace.setVisible(bool(work.source.declared.marks))
        self.write_button.setDefault(True)

        for signal in (self.languages.itemChanged, self.confidence.currentIndexChanged, self.replace.toggled):
            signal.connect(self._count_soon)
        self._delay.timeout.connect(self._count)
        self._worker.failed.connect(self.preview.setPlainText)
        self.finished.connect(self._stop)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self._count_soon()
        self._delay.start(0)

    @property
    def choices(self) -> dict[str, Any]:
        """The user's choices, as the arguments `replace` and `limits` of `formats.mark`."""
        items = [*map(self.languages.item, range(self.languages.count()))]
        ticked = [item.data(_TAG) for item in items if item.checkState() == Qt.CheckState.Checked]
        only = None if len(ticked) == len(items) else ticked
        limits = MarkLimits(only, *_CONFIDENCES[self.confidence.currentText()])
        return {"replace": self.replace.isChecked(), "limits": limits}

    def _lay_out(self, buttons: QDialogButtonBox) -> None:
        limits, layout = QFormLayout(), QGridLayout(self)
        limits.addRow(self.languages)
        limits.addRow("&Confidence", self.confidence)
        limits.addRow(self.replace)
        for number, title in enumerate(("What to mark", "What would change")):
            layout.addWidget(QLabel(f"<b>{title}</b>"), 0, number)
            layout.setColumnStretch(number, 2 + number)
        layout.addLayout(limits, 1, 0)
        layout.addWidget(self.preview, 1, 1)
        layout.addWidget(buttons, 2, 0, 1, 2)

    def _stop(self) -> None:
        self._delay.stop()
        self._worker.cancel()

    def _count_soon(self) -> None:
        self._worker.cancel()
        self.write_button.setEnabled(False)
        self.preview.setPlainText("Counting…")
        self._delay.start(_PAUSE)

    def _count(self) -> None:
        count = partial(preview_marks, **self.choices)
        self._worker.call(partial(call_in_subprocess_if_large, count, self._work), self._show)

    def _show(self, receipt: Receipt) -> None:
        self.preview.setPlainText("\n\n".join(describe_receipt(receipt, is_preview=True)))
        self.write_button.setEnabled(True)
