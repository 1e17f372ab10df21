"""How a reader or a marker refuses a file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from langseam.errors import FileError


class Unreadable(Exception):
    """The cause alone. `naming` adds the file's name, and raises a FileError."""


@contextmanager
def naming(path: str | Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FileError(f"{path}: cannot read: {error.strerror or error}") from error
    except Unreadable as error:
        raise FileError(f"{path}: {error}") from error
