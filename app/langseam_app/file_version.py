"""Detects whether a file has changed, without reading it."""

from pathlib import Path

FileVersion = tuple[int, int, int]  # a file's inode, size and modification time


def version_of(path: str | Path) -> FileVersion | None:
    """Returns the current version of the file at `path`, or None if it is missing or inaccessible."""
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns
