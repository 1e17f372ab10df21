"""From a path to a Source."""

from collections.abc import Mapping
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from pkgutil import resolve_name

from langseam.errors import SettingsError
from langseam.formats.detection import kind_of
from langseam.formats.errors import Unreadable, naming
from langseam.formats.origin import Origin
from langseam.formats.registry import MAX_FILE_BYTES, READERS
from langseam.formats.saved.originals import with_origins
from langseam.formats.shared.compression import unpacked
from langseam.formats.source import Source
from langseam.formats.unsupported import refuse_by_content, refuse_by_name


def read(
    path: str | Path,
    encoding: str | None = None,
    *,
    format: str | None = None,
    max_bytes: int = MAX_FILE_BYTES,
    **choices: str | None,
) -> Source:
    """Read a file in `format`, a key of READERS, or else by its name and looks.

    `encoding` overrides the one that is detected. `choices`, such as `column` or `tier`, say where the text
    is.
    """
    with naming(path):
        if not format:
            refuse_by_name(str(path))
        content = _content(Path(path), max_bytes)
        within = unpacked(content, max_bytes)
    source = parse(within, str(path), encoding, format=format, **choices)
    if source.saved:
        return with_origins(replace(source, path=str(path)))
    return replace(source, origin=Origin.of_file(path, sha256(content).hexdigest()))


def parse(
    content: bytes,
    name: str,
    encoding: str | None = None,
    *,
    format: str | None = None,
    **choices: str | None,
) -> Source:
    """What `read` gives for a file of this name and content."""
    if format and format not in READERS:
        raise SettingsError(f"unknown format {format!r}: choose from {', '.join(READERS)}")
    with naming(name):
        content = unpacked(content)
        kind = format or kind_of(name, content)
        if kind == "text" and not format:
            refuse_by_content(content)
        reader, taken = READERS[kind], choices_for(kind, choices)
        source: Source = resolve_name(f"langseam.formats.{reader.function}")(content, encoding, **taken)
    if source.saved:
        return source.outlined()
    return replace(source, path=name, name=name, kind=kind, original=content if reader.marker else None)


def choices_for(kind: str, choices: Mapping[str, str | None]) -> dict[str, str]:
    """Those that the reader takes.

    Plain text with a column or tier asked of it is likely a table by another name.
    """
    reader, given = READERS[kind], {name: value for name, value in choices.items() if value}
    for name in given.keys() - {"by", *reader.choices}:
        if kind == "text" or not any(name in each.choices for each in READERS.values()):
            raise Unreadable(
                f"it is read as {reader.label.lower()}, which has no {name}: give its format with --as"
            )
    return {name: value for name, value in given.items() if name in reader.choices}


def _content(path: Path, max_bytes: int) -> bytes:
    with path.open("rb") as file:
        # A pipe or a device has no size to ask for.
        size = path.stat().st_size
        if size <= max_bytes and len(content := file.read(-1 if size else max_bytes + 1)) <= max_bytes:
            return content
    raise Unreadable(f"the file is larger than the limit of {max_bytes / 1e6:,.0f} MB")
