"""From a Work to files."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from pkgutil import resolve_name

from langseam.errors import FileError
from langseam.formats.errors import naming
from langseam.formats.exports.batches import captioned_spans
from langseam.formats.registry import EXPORTERS, format_of
from langseam.formats.saved.source_names import with_absolute_names, with_relative_names
from langseam.formats.shared.compression import inner_name
from langseam.formats.source import Source, Work
from langseam.runtime.safe_write import atomic_write


def render(work: Work, format: str) -> Iterator[bytes]:
    """The bytes of one export, a piece at a time. `format` is a key of EXPORTERS."""
    yield from resolve_name(f"langseam.formats.{EXPORTERS[format].function}")(work)


def export(work: Work, path: str | Path, format: str | None = None, *, private: bool = False) -> None:
    """Write one export, by default in the format of the path's extension.

    It never replaces the file that the text came from, though saved work may be saved over itself. It names
    that file by a path relative to `path`. A `private` export can be read by the user alone, and has the
    absolute path.
    """
    format = format or format_of(path, EXPORTERS)
    if format is None:
        known = dict.fromkeys(each.extensions[0] for each in EXPORTERS.values())
        raise FileError(f"{path}: unknown kind of file: end its name with one of {', '.join(known)}")
    if format == format_of(path, EXPORTERS) == "json":
        work.source.origin.protect([path], saving=True)
    else:
        work.source.protect([path])
    work = with_absolute_names(work) if private else with_relative_names(work, path)
    with atomic_write(path, private=private) as file:
        file.writelines(render(work, format))


def split(work: Work, folder: str | Path) -> list[Path]:
    """Write a file for each language: subtitles from subtitles, and otherwise `NAME.TAG.txt`."""
    source = work.source
    with naming(source.name):
        contents = (
            resolve_name(f"langseam.formats.{each}")(work) if (each := _splitter(source)) else _texts(work)
        )
    paths = [split_path(source, folder, tag) for tag in contents]
    source.protect(paths)
    make_folder(folder)
    for path, content in zip(paths, contents.values(), strict=True):
        with atomic_write(path) as file:
            file.write(content)
    return paths


def _splitter(source: Source) -> str | None:
    return source.reader.splitter if source.original else None


def _texts(work: Work) -> dict[str, bytes]:
    """Each stretch starts a line, after its speaker, time or row and a tab."""
    stretches, place = defaultdict(list), ""
    for start, end, language, caption in captioned_spans(work):
        place = f"{caption}\t" if caption else place
        if stretch := work.source.text[start:end].strip():
            stretches[language].append(f"{place}{stretch}\n")
    return {tag: "".join(lines).encode(errors="replace") for tag, lines in stretches.items()}


def split_path(source: Source, folder: str | Path, tag: str) -> Path:
    """Where `split` writes one language."""
    stem = (source.path != "-" and inner_name(source.path).stem) or "text"
    extension = (inner_name(source.name).suffix or ".srt") if _splitter(source) else ".txt"
    return Path(folder, f"{stem}.{re.sub(r'[^A-Za-z0-9-]', '_', tag)}{extension}")


def make_folder(folder: str | Path) -> None:
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(f"{folder}: cannot make the folder: {error.strerror}") from error
