"""Reads a file into a Source: finds its format, and calls that format's reader."""

from collections.abc import Mapping
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from pkgutil import resolve_name

from langseam.errors import SettingsError
from langseam.formats.detection import kind_of
from langseam.formats.errors import Unreadable, as_file_error
from langseam.formats.origin import Origin
from langseam.formats.registry import MAX_FILE_BYTES, READERS
from langseam.formats.saved.originals import with_origins
from langseam.formats.saved.provenance import with_provenance_checked
from langseam.formats.shared.compression import decompress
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
    """Reads the text of a file, with its structure and any languages that it declares.

    Args:
        path: The file. It may be compressed with gzip.
        encoding: Overrides the encoding that is detected.
        format: A key of `READERS`. By default, the file's name and content decide.
        max_bytes: The largest file to read, before and after decompression.
        choices: Where things are in the file. `column`, `sheet` and `tier` name what holds the text, and
            `labels` the column of declared languages.

    Returns:
        The source. Its `messages` say which words of the file were left out, so show them to your user. To
        track it as the command line does, use `langseam.track_file`.

    Raises:
        FileError: The file cannot be read, or it is unclear which column, sheet or tier holds the text.
        SettingsError: `format` is unknown.

    Example:
        >>> source = read("sample_texts/posts.csv", column="text")
        >>> source.kind
        'csv'
        >>> source.text.splitlines()[2]
        'The bus is late again and I have an exam at nine.'
        >>> source.place(source.text.index("The bus"))
        {'row': 4}
    """
    with as_file_error(path):
        if not format:
            refuse_by_name(str(path))
        content = _read_bytes(Path(path), max_bytes)
        within = decompress(content, max_bytes)
    source = parse(within, str(path), encoding, format=format, **choices)
    if source.saved:
        return with_provenance_checked(with_origins(replace(source, path=str(path))))
    return replace(source, origin=Origin.of_file(path, sha256(content).hexdigest()))


def parse(
    content: bytes,
    name: str,
    encoding: str | None = None,
    *,
    format: str | None = None,
    **choices: str | None,
) -> Source:
    """Reads a file that is already in memory, given its `content` and its `name`.

    `encoding`, `format` and `choices` are as for `read`. Unlike `read`, it records no origin, and refuses no
    format by its name alone.
    """
    if format and format not in READERS:
        raise SettingsError(f"unknown format {format!r}: choose from {', '.join(READERS)}")
    with as_file_error(name):
        content = decompress(content)
        kind = format or kind_of(name, content)
        if kind == "text" and not format:
            refuse_by_content(content)
        reader, taken = READERS[kind], choices_for(kind, choices)
        source: Source = resolve_name(f"langseam.formats.{reader.function}")(content, encoding, **taken)
    if source.saved:
        return source.with_markup_parsed()
    return replace(source, path=name, name=name, kind=kind, original=content if reader.marker else None)


def choices_for(kind: str, choices: Mapping[str, str | None]) -> dict[str, str]:
    """Returns the `choices` that have a value and that the reader of the format `kind` takes.

    One that is meant for another format is ignored, so that one command can read files of several formats.
    Plain text is refused instead: if a column or tier is asked of it, it is probably a table with another
    name.
    """
    reader, given = READERS[kind], {name: value for name, value in choices.items() if value}
    for name in given.keys() - {*reader.choices}:
        if kind == "text" or not any(name in each.choices for each in READERS.values()):
            raise Unreadable(
                f"it is read as {reader.label.lower()}, which has no {name}: give its format with --as"
            )
    return {name: value for name, value in given.items() if name in reader.choices}


def _read_bytes(path: Path, max_bytes: int) -> bytes:
    with path.open("rb") as file:
        # A pipe or a device has no size to ask for.
        size = path.stat().st_size
        if size <= max_bytes and len(content := file.read(-1 if size else max_bytes + 1)) <= max_bytes:
            return content
    raise Unreadable(f"the file is larger than the limit of {max_bytes / 1e6:,.0f} MB")
