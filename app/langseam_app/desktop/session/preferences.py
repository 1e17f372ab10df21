"""What the window remembers between runs."""

from pathlib import Path

from PySide6.QtCore import QSettings

from langseam.runtime.user_folder import home
from langseam_app.desktop.session.document_state import PAPER_TRACKERS

MOST_RECENT = 8


class Preferences(QSettings):
    """The window's stored preferences, in `window.ini` in the user's langseam folder."""

    def __init__(self) -> None:
        super().__init__(str(home() / "window.ini"), QSettings.Format.IniFormat)

    @property
    def recent_files(self) -> list[str]:
        """The paths for Open Recent, the latest first."""
        paths = self.value("recent") or []
        return [paths] if isinstance(paths, str) else list(paths)  # QSettings reads a list of one as a string

    def add_recent(self, path: str) -> None:
        """Puts `path` first among the recent files."""
        paths = dict.fromkeys([str(Path(path).absolute()), *self.recent_files])
        self.setValue("recent", list(paths)[:MOST_RECENT])

    @property
    def folder(self) -> Path:
        """The folder in which a file dialog starts."""
        folder = Path(str(self.value("folder", "")))
        return folder if folder.is_dir() else Path()

    def note_folder_of(self, path: str) -> None:
        """Makes file dialogs start in the folder that holds `path`."""
        self.setValue("folder", str(Path(path).absolute().parent))

    @property
    def theme(self) -> str:
        return str(self.value("theme", "system"))

    @property
    def paper_tracker(self) -> str | None:
        """The paper model to show under the main tracker, or None for none."""
        name = str(self.value("paper", PAPER_TRACKERS[0]))
        return name if name in PAPER_TRACKERS else None
