"""The Export dialog, which lists everything that the window can write, grouped by purpose."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from langseam.formats import EXPORTERS
from langseam.formats.source import Source
from langseam_app.desktop.files.exports import Exports
from langseam_app.desktop.plot.picture import PICTURES
from langseam_app.desktop.plot.view import PlotView
from langseam_app.desktop.session.preferences import Preferences
from langseam_app.desktop.widgets.basic import caption, name_widget

MARKED, TABLES, READING, DATA, FIGURES = PURPOSES = (
    "Your file, marked",
    "Tables",
    "Text to read or hear",
    "Data for programs",
    "Pictures",
)
_FORMATS = {  # the purpose and the description of each of EXPORTERS
    "csv": (TABLES, "A row for each switch, with the words on both sides."),
    "spans": (TABLES, "A row for each stretch of one language."),
    "words": (TABLES, "A row for each word, with its language and its kind."),
    "sentences": (TABLES, "A row for each sentence or utterance, with its switches and Code-Mixing Index."),
    "phrases": (TABLES, "A row for each foreign word or phrase, with its count."),
    "html": (READING, "The text in colour, with each stretch's language marked for screen readers."),
    "docx": (READING, "A new document, in which each stretch is spell-checked in its own language."),
    "ssml": (READING, "The text with a change of language at each switch."),
    "json": (DATA, "The text, the settings, the corrections and the result. It is what Save writes."),
    "jsonl": (DATA, "The same, with a line for each file."),
    "conllu": (DATA, "The sentences and tokens, with each token's language."),
    "tokens": (DATA, "A corpus to publish: every token, with its record and its label."),
    "lince": (DATA, "The same, with the labels lang1, lang2, ne, mixed, ambiguous, fw and other."),
}
_ROW_HEIGHT = 28


class ExportChoice(NamedTuple):
    """Something to export. `run` asks any further questions, and writes it."""

    purpose: str
    label: str
    description: str
    run: Callable[[], object]


def export_choices(
    exports: Exports, source: Source, plot: PlotView, grouping: tuple[str, ...]
) -> list[ExportChoice]:
    """Returns all that `exports` can write of `source`, given the `plot` and the summary's `grouping`."""
    choices = []
    if any(each.reader.marker for each in [source, *(own for _, _, own in source.files)]):
        label = "Marked copies of the files" if source.files else "Marked copy of the file"
        about = "The same format and layout, with the languages marked. The original does not change."
        choices.append(ExportChoice(MARKED, label, about, exports.mark))
    for kind, exporter in EXPORTERS.items():
        purpose, about = _FORMATS.get(kind, (TABLES if ".csv" in exporter.extensions else DATA, ""))
        choices.append(ExportChoice(purpose, exporter.label, about, partial(exports.export, kind)))
    choices += [
        ExportChoice(
            TABLES,
            "CSV of the summary",
            "Words and characters by language, grouped as in the Summary panel.",
            partial(exports.export_summary, grouping),
        ),
        ExportChoice(TABLES, "CSV of curves", "The values behind the plot.", exports.export_curves),
        ExportChoice(
            READING, "Split by language", "A text file for each language, in a folder.", exports.split
        ),
        ExportChoice(
            FIGURES,
            "Chart of the summary",
            "An SVG of the languages and switches, grouped as in the Summary panel.",
            partial(exports.export_chart, grouping),
        ),
    ]
    about = "The plot, with the lanes and the size that you choose next."
    return choices + [
        ExportChoice(FIGURES, label, about, partial(exports.export_picture, kind, plot))
        for kind, label in PICTURES.items()
    ]


class ExportDialog(QDialog):
    """A dialog over `parent` for choosing one of `choices`. It starts at the one that was chosen last."""

    def __init__(self, parent: QWidget, choices: list[ExportChoice]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export")
        self.resize(560, 340)
        self._choices, self._listed = choices, list[ExportChoice]()
        self.purposes = name_widget(QListWidget(), "Purpose")
        self.formats = name_widget(QListWidget(), "Format")
        self.description = caption(wrap=True)
        self.description.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.description.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 2)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        export = buttons.addButton("&Export…", QDialogButtonBox.ButtonRole.AcceptRole)
        layout = QGridLayout(self)
        layout.addWidget(self.purposes, 0, 0, 2, 1)
        layout.addWidget(self.formats, 0, 1)
        layout.addWidget(self.description, 1, 1)
        layout.addWidget(buttons, 2, 0, 1, 2)
        layout.setColumnStretch(1, 1)
        export.setDefault(True)
        _fill(self.purposes, [each for each in PURPOSES if any(each == choice.purpose for choice in choices)])
        self.purposes.setFixedWidth(self.purposes.sizeHintForColumn(0) + 40)

        self.purposes.currentTextChanged.connect(self._list_formats)
        self.formats.currentRowChanged.connect(lambda: self.description.setText(self.choice.description))
        self.formats.itemDoubleClicked.connect(self.accept)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.select(str(Preferences().value("export", "")))
        self.formats.setFocus()

    @property
    def choice(self) -> ExportChoice:
        return self._listed[max(self.formats.currentRow(), 0)]

    def select(self, label: str) -> None:
        """Highlights the choice with this `label`, or else the first."""
        chosen = next((each for each in self._choices if each.label == label), self._choices[0])
        self.purposes.setCurrentItem(self.purposes.findItems(chosen.purpose, Qt.MatchFlag.MatchExactly)[0])
        self.formats.setCurrentRow(self._listed.index(chosen))

    def _list_formats(self, purpose: str) -> None:
        self.formats.clear()
        self._listed = [each for each in self._choices if each.purpose == purpose]
        _fill(self.formats, [each.label for each in self._listed])
        self.formats.setCurrentRow(0)


def _fill(widget: QListWidget, labels: list[str]) -> None:
    for label in labels:
        size = QSize(widget.fontMetrics().horizontalAdvance(label), _ROW_HEIGHT)
        QListWidgetItem(label, widget).setSizeHint(size)


def ask_export(parent: QWidget, choices: list[ExportChoice]) -> None:
    """Asks over `parent` which of `choices` to export, and runs it."""
    dialog = ExportDialog(parent, choices)
    accepted, choice = dialog.exec(), dialog.choice
    dialog.deleteLater()
    if accepted:
        Preferences().setValue("export", choice.label)
        choice.run()
