"""Dialogs that ask for files or a folder. Each starts in the folder that was last used."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from langseam.formats import READERS
from langseam.formats.shared import compression
from langseam_app.desktop.session.preferences import Preferences


def ask_files_to_read(parent: QWidget, title: str) -> list[str]:
    """Asks for one or more existing files, in a dialog over `parent` with this `title`.

    Returns the chosen paths, which are none if the user cancels.
    """
    return _ask_existing(parent, title, QFileDialog.FileMode.ExistingFiles)


def ask_file_to_read(parent: QWidget, title: str) -> str | None:
    """Asks for one existing file, in a dialog over `parent` with this `title`. Returns None on Cancel."""
    return next(iter(_ask_existing(parent, title, QFileDialog.FileMode.ExistingFile)), None)


def _ask_existing(parent: QWidget, title: str, mode: QFileDialog.FileMode) -> list[str]:
    extensions = [extension for reader in READERS.values() for extension in reader.extensions] + [
        compression.SUFFIX
    ]
    dialog = QFileDialog(parent, title, str(Preferences().folder))
    dialog.setNameFilters([_name_filter("Texts and saved work", extensions), "All files (*)"])
    dialog.setFileMode(mode)
    return _run(dialog)


def ask_file_to_write(parent: QWidget, title: str, label: str, name: str) -> str | None:
    """Asks where to write a file. Returns the path, or None if the user cancels.

    Args:
        parent: The window to show the dialog over.
        title: The dialog's title.
        label: The name of the file type, for the dialog's filter.
        name: The suggested file name. Its extension is added if the user types a name without one.
    """
    dialog = QFileDialog(parent, title, str(Preferences().folder), _name_filter(label, [Path(name).suffix]))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(name).suffix)
    dialog.selectFile(name)
    return next(iter(_run(dialog)), None)


def ask_folder(parent: QWidget, title: str) -> str | None:
    """Asks for a folder in a dialog over `parent` with this `title`. Returns None if the user cancels."""
    dialog = QFileDialog(parent, title, str(Preferences().folder))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    return next(iter(_run(dialog)), None)


def _name_filter(label: str, extensions: Iterable[str]) -> str:
    return f"{label} ({' '.join(f'*{extension}' for extension in extensions)})"


def _run(dialog: QFileDialog) -> list[str]:
    paths = dialog.selectedFiles() if dialog.exec() else []
    dialog.deleteLater()
    if paths:
        Preferences().note_folder_of(paths[0])
    return paths
