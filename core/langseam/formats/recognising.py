"""Which reader a file is for."""

from pathlib import Path

from langseam.formats.catalogue import READERS, format_of


def kind_of(path: str | Path, content: bytes | None = None) -> str:
    """A key of READERS. The file is opened only if its name leaves a doubt and `content` is not given."""
    return format_of(path, READERS) or "text"
