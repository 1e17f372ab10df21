"""Writes a work as a new file (`export`), or as one file for each language (`split`)."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from pkgutil import resolve_name

from langseam.errors import FileError
from langseam.formats.errors import as_file_error
from langseam.formats.exports.batches import captioned_spans
from langseam.formats.registry import EXPORTERS, format_of
from langseam.formats.saved.source_names import with_absolute_names, with_relative_names
from langseam.formats.shared.compression import inner_name
from langseam.formats.source import Source, Work
from langseam.runtime.safe_write import atomic_write


def render(work: Work, format: str) -> Iterator[bytes]:
    """Yields the bytes of `work` in `format`, a key of EXPORTERS, a piece at a time."""
    yield from resolve_name(f"langseam.formats.{EXPORTERS[format].function}")(work)


def export(work: Work, path: str | Path, format: str | None = None, *, private: bool = False) -> None:
    """Writes the result, with the corrections, as a new file.

    The export names the text's original file by a path relative to `path`, so that it can be shared.

    Args:
        work: The source and its result.
        path: The file to write. It is replaced only once the new content is complete.
        format: A key of `EXPORTERS`. By default, the extension of `path` decides.
        private: Makes the export readable by the user alone, and names the original by its absolute path.

    Raises:
        FileError: The extension is unknown, the file cannot be written, or it is the file that the text came
            from. Saved work may be saved over itself.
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
    """Writes one file for each language, and returns their paths.

    Subtitles give subtitles, and any other format gives `NAME.TAG.txt`. No input is ever replaced.

    Args:
        work: The source and its result.
        folder: Where to write the files. It is made if need be.
    """
    source = work.source
    with as_file_error(source.name):
        splitter = _splitter(source)
        contents = resolve_name(f"langseam.formats.{splitter}")(work) if splitter else _split_as_text(work)
    paths = [split_path(source, folder, tag) for tag in contents]
    source.protect(paths)
    make_folder(folder)
    for path, content in zip(paths, contents.values(), strict=True):
        with atomic_write(path) as file:
            file.write(content)
    return paths


def _splitter(source: Source) -> str | None:
    return source.reader.splitter if source.original else None


def _split_as_text(work: Work) -> dict[str, bytes]:
    """Returns each language's text. A span starts a line, after any speaker, time or row and a tab."""
    stretches, place = defaultdict(list), ""
    for start, end, language, caption in captioned_spans(work):
        place = f"{caption}\t" if caption else place
        if stretch := work.source.text[start:end].strip():
            stretches[language].append(f"{place}{stretch}\n")
    return {tag: "".join(lines).encode(errors="replace") for tag, lines in stretches.items()}


def split_path(source: Source, folder: str | Path, tag: str) -> Path:
    """Returns the path in `folder` at which `split` writes the language `tag` of `source`."""
    stem = (source.path != "-" and inner_name(source.path).stem) or "text"
    extension = (inner_name(source.name).suffix or ".srt") if _splitter(source) else ".txt"
    return Path(folder, f"{stem}.{re.sub(r'[^A-Za-z0-9-]', '_', tag)}{extension}")


def make_folder(folder: str | Path) -> None:
    """Makes `folder` and its parents if need be, or raises a FileError."""
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(f"{folder}: cannot make the folder: {error.strerror}") from error
