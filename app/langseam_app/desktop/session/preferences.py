"""What the window remembers between runs."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QFileInfo, QSettings

from langseam.runtime.user_folder import home
from langseam_app.desktop.session.document_state import PAPER_TRACKERS

MOST_RECENT = 8
_MOST_REMEMBERED = 100  # files with a bookmark, and files with saved work


class Bookmark(NamedTuple):
    """Where the user was in a text of this `length`. Places are offsets."""

    length: int
    cursor: int
    top: int  # of the view
    shows_models: bool
    list_title: str  # of the queue's list
    list_place: int | None
    language: str | None  # that the lists were limited to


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

    def bookmark(self, path: str) -> Bookmark | None:
        """Returns where the user last was in the file or folder `path`, if that is known."""
        with suppress(TypeError):
            return Bookmark(*self._by_path("bookmarks").get(str(Path(path).absolute()), ()))
        return None

    def set_bookmark(self, path: str, bookmark: Bookmark) -> None:
        """Stores the `bookmark` of the file or folder `path`."""
        self._remember("bookmarks", path, bookmark)

    def saved_work_of(self, path: str) -> str | None:
        """Returns the file in which work on the file or folder `path` was saved, if it is still there."""
        saved = str(self._by_path("saved").get(str(Path(path).absolute()), ""))
        return saved if QFileInfo(saved).isFile() else None

    def note_saved_work(self, path: str, saved: str) -> None:
        """Records that the work on the file or folder `path` is in the file `saved`."""
        self._remember("saved", path, str(Path(saved).absolute()))

    def _by_path(self, key: str) -> dict[str, Any]:
        with suppress(ValueError, TypeError):
            return dict(json.loads(str(self.value(key, "{}"))))
        return {}

    def _remember(self, key: str, path: str, value: object) -> None:
        known, path = self._by_path(key), str(Path(path).absolute())
        known.pop(path, None)
        self.setValue(key, json.dumps(dict([*known.items(), (path, value)][-_MOST_REMEMBERED:])))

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
