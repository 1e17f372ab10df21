"""Keeps track of the file that a text came from, so that it can be found again and is never overwritten.

Saved work holds that file's hash and a path. The path may be absolute, relative to the saved work, or as it
was typed in a folder that is not recorded. The file may since have been moved or renamed.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import file_digest
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from langseam.errors import FileError
from langseam.formats.saved.relative_paths import absolute_path
from langseam.runtime.safe_write import protect_inputs, same_file


class Origin(NamedTuple):
    """Where the file that a text came from may be, and the hash by which to recognise it."""

    places: tuple[Path, ...] = ()  # absolute paths, the likeliest first
    sha256: str | None = None
    saved_as: Path | None = None  # the saved work that named the file, if the text was read from one
    collection_places: tuple[Path, ...] = ()  # where the files of a collection may be

    @classmethod
    def of_file(cls, path: str | Path, sha256: str) -> "Origin":
        """Returns the origin of a text just read from `path`, whose content has the hash `sha256`."""
        return cls((Path(path).absolute(),), sha256)

    @classmethod
    def of_saved(cls, name: str, sha256: str | None, path: str | Path, *within: str) -> "Origin":
        """Returns the origin of a text that was read from saved work.

        Args:
            name: The original file's path, as the saved work has it.
            sha256: That file's hash, if the saved work has one.
            path: The saved work.
            within: More paths to try, relative to the saved work's folder. The files of a collection have
                these.
        """
        saved = Path(path).resolve()
        if name in ("", "-"):
            return cls((), sha256, saved)
        places = [
            *_places_from(saved, name),
            *(saved.parent / each for each in within),
            Path(name).absolute(),
        ]
        return cls(tuple(each for each in dict.fromkeys(places) if not same_file(each, saved)), sha256, saved)

    @staticmethod
    def leads_to(file: Path, name: str, saved: str | Path) -> bool:
        """Returns whether work saved at the path `saved` would find `file` by `name`, from any folder."""
        return any(same_file(file, place) for place in _places_from(Path(saved).resolve(), name))

    def find(self) -> Path | None:
        """Returns the file's path, or None if it has changed or is in none of its places."""
        return next(filter(self._has_its_content, self.places), None)

    def protect(self, outputs: Iterable[str | Path], *, saving: bool = False) -> None:
        """Raises a FileError if any of `outputs` is, or may be, the original file or the saved work.

        With `saving`, an output may be the saved work.
        """
        for output in filter(os.path.isfile, outputs):
            if self.saved_as and same_file(output, self.saved_as):
                protect_inputs([] if saving else [output], [self.saved_as])
                continue
            protect_inputs([output], (*self.places, *self.collection_places))
            if not self.places or (not self.saved_as and os.path.exists(self.places[0])):  # noqa: PTH110
                continue
            # A file that has both moved and changed can be recognised only by its name.
            named_alike = Path(output).resolve().name.casefold() in (p.name.casefold() for p in self.places)
            if self._has_its_content(output) or (named_alike and not self.find()):
                raise FileError(
                    f"{output}: this seems to be the file that the text came from, so it is not replaced: "
                    "choose another name"
                )

    def _has_its_content(self, path: str | Path) -> bool:
        return bool(self.sha256) and hash_of(path) == self.sha256


def hash_of(path: str | Path) -> str | None:
    """Returns the SHA-256 of the file at `path`, or None if it is no regular file or cannot be read."""
    if os.path.isfile(path):  # noqa: PTH113 (it never raises)
        with suppress(OSError), Path(path).open("rb") as file:
            return file_digest(file, "sha256").hexdigest()
    return None


def _places_from(saved: Path, name: str) -> Iterator[Path]:
    """Yields the paths that `name` may mean in the saved work at `saved`, the likeliest first."""
    given = PureWindowsPath(name)  # it takes either slash, and the work may come from another system
    if not given.root or os.path.exists(name):  # noqa: PTH110 (it never raises)
        yield absolute_path(given.as_posix(), saved.parent)
    yield saved.parent / given.name
    if not given.root:
        yield saved.parent / name  # where a backslash or a colon is part of a name
        yield from (folder / given.as_posix() for folder in saved.parents)
