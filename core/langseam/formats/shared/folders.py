"""The files in a folder, as the command line and the window both take them."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

# Hidden files, Word's lock files, and what Windows leaves in folders.
_CLUTTER = (".", "~$", "Thumbs.db", "desktop.ini")


def files_in(folder: str, on_unfollowed: Callable[[str], object] | None = None) -> Iterator[str]:
    """Those in it and below it, in order of name. There are none if it is no folder that can be listed.

    `on_unfollowed` is called with each link to a folder, pipe or device, as these are passed over.
    """
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name) if can_list(folder) else ():
        if entry.name.startswith(_CLUTTER):
            continue
        if entry.is_dir(follow_symlinks=False) and can_list(entry.path):
            yield from files_in(entry.path, on_unfollowed)
        elif entry.is_dir(follow_symlinks=False) or _is_file_or_broken(entry.path):
            yield entry.path
        elif on_unfollowed:
            on_unfollowed(entry.path)


def can_list(folder: str) -> bool:
    return os.access(folder, os.R_OK | os.X_OK) and Path(folder or os.devnull).is_dir()


def _is_file_or_broken(path: str) -> bool:
    """A pipe would wait for ever, and a link to a folder may lead in a circle."""
    return not os.access(path, os.F_OK) or Path(path).is_file()
