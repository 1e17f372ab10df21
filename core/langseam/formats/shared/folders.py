"""Lists the files in a folder, in the same way for the command line and the window."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

# Hidden files, Word's lock files, and what Windows leaves in folders.
_CLUTTER = (".", "~$", "Thumbs.db", "desktop.ini")


def files_in(folder: str, on_unfollowed: Callable[[str], object] | None = None) -> Iterator[str]:
    """Yields the files in and below `folder` in order of name, without hidden files and the like.

    Nothing is yielded if `folder` cannot be listed. A subfolder that cannot be listed, or a broken link, is
    yielded as a file, so that reading it reports the error. Pipes, devices and links to folders are skipped,
    and `on_unfollowed` is called with each.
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
    """Returns whether `folder` is a folder that the user may list."""
    return os.access(folder, os.R_OK | os.X_OK) and Path(folder or os.devnull).is_dir()


def _is_file_or_broken(path: str) -> bool:
    """False for a pipe, which could block for ever, and a link to a folder, which could form a cycle."""
    return not os.access(path, os.F_OK) or Path(path).is_file()
