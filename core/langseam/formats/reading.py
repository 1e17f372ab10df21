"""From a path to a Source."""

from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from pkgutil import resolve_name

from langseam.errors import FileError
from langseam.formats.catalogue import READERS, format_of
from langseam.formats.errors import Unreadable
from langseam.formats.source import Source

MAX_FILE_BYTES = 2_000_000_000

# Their markup or packing would otherwise be taken for text.
_NOT_READ = (".doc", ".odt", ".rtf", ".pages", ".epub")


def read(path: str | Path, encoding: str | None = None, *, max_bytes: int = MAX_FILE_BYTES) -> Source:
    """Read a file by its extension, or as plain text. `encoding` overrides the one that is detected."""
    kind = format_of(path, READERS) or "text"
    try:
        if Path(path).suffix.lower() in _NOT_READ:
            raise Unreadable("this format is not read: save it as .docx, .html or .txt")
        content = _content(Path(path), max_bytes)
        source: Source = resolve_name(f"langseam.formats.{READERS[kind].function}")(content, encoding)
    except OSError as error:
        raise FileError(f"{path}: cannot read: {error.strerror or error}") from error
    except Unreadable as error:
        raise FileError(f"{path}: {error}") from error
    if source.saved:
        return _with_original(replace(source, path=str(path)))
    return replace(source, path=str(path), name=str(path), kind=kind, sha256=sha256(content).hexdigest())


def _content(path: Path, max_bytes: int) -> bytes:
    with path.open("rb") as file:
        # A pipe or a device has no size to ask for.
        size = path.stat().st_size
        if size <= max_bytes and len(content := file.read(-1 if size else max_bytes + 1)) <= max_bytes:
            return content
    raise Unreadable(f"the file is larger than the limit of {max_bytes / 1e6:,.0f} MB")


def _with_original(source: Source) -> Source:
    """Find the Word file that saved work came from, where it was or beside the saved file."""
    if source.kind != "docx":
        return source
    for path in (Path(source.name), Path(source.path).with_name(Path(source.name).name or "?")):
        try:
            content = _content(path, MAX_FILE_BYTES) if path.is_file() else b""
        except (OSError, Unreadable):
            continue
        if sha256(content).hexdigest() == source.sha256:
            return replace(source, original=content)
    note = f"{source.name} has moved or changed, so a Word export will be a new document and not a copy of it"
    return replace(source, notes=(note,))
