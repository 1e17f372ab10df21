"""Asking the user for a file or a folder."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from langseam.formats import READERS
from langseam.formats.shared import compression
from langseam_app.desktop.session.preferences import Preferences


def files_to_read(parent: QWidget, title: str, *, several: bool = False) -> list[str]:
    every = [extension for reader in READERS.values() for extension in reader.extensions] + [
        compression.SUFFIX
    ]
    dialog = QFileDialog(parent, title, str(Preferences().folder))
    dialog.setNameFilters([_filter("Texts and saved work", every), "All files (*)"])
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles if several else QFileDialog.FileMode.ExistingFile)
    return _ask(dialog)


def file_to_write(parent: QWidget, title: str, label: str, name: str) -> str | None:
    """`name` is the suggestion. Its extension is added to a name that has none."""
    dialog = QFileDialog(parent, title, str(Preferences().folder), _filter(label, [Path(name).suffix]))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(name).suffix)
    dialog.selectFile(name)
    return next(iter(_ask(dialog)), None)


def folder(parent: QWidget, title: str) -> str | None:
    dialog = QFileDialog(parent, title, str(Preferences().folder))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    return next(iter(_ask(dialog)), None)


def _filter(label: str, extensions: Iterable[str]) -> str:
    return f"{label} ({' '.join(f'*{extension}' for extension in extensions)})"


def _ask(dialog: QFileDialog) -> list[str]:
    paths = dialog.selectedFiles() if dialog.exec() else []
    dialog.deleteLater()
    if paths:
        Preferences().note_folder_of(paths[0])
    return paths
