"""Reads files for the window. A slow read first yields a preview of the text's start, to show meanwhile."""

import os
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from langseam import formats
from langseam.errors import FileError
from langseam.formats.collection import build_collection, list_files, read_collection_file
from langseam.formats.detection import kind_of
from langseam.formats.preview import read_preview
from langseam.formats.reading import parse
from langseam.formats.shared.safe_text import printable
from langseam.formats.source import Source, UnreadableFile
from langseam_app.counts import describe_passed_over, format_count
from langseam_app.desktop.document.document import check_size
from langseam_app.desktop.jobs.subprocess_call import LARGE, call_in_subprocess
from langseam_app.earlier_outputs import EARLIER_OUTPUT, ONLY_EARLIER_OUTPUTS, recorded_outputs

MAX_FILE_BYTES = 500_000_000
PREVIEW_BYTES = 100_000
REPORT_EVERY = 0.2  # seconds before a collection's preview, and between reports of progress

Choices = Mapping[str, str]  # arguments of `formats.read`, such as the column or the format


class Preview(NamedTuple):
    """The start of a text that is still being read."""

    source: Source


class FilesRead(NamedTuple):
    """How many of a collection's files have been read."""

    done: int
    total: int


def read_source(path: str, encoding: str | None = None, choices: Choices | None = None) -> Source:
    """Reads the file at `path`, in `encoding` and with `choices` if given, within the window's size limits.

    A large file that needs parsing is read in a subprocess.
    """
    read = partial(formats.read, path, encoding, max_bytes=MAX_FILE_BYTES, **choices or {})
    source = call_in_subprocess(read) if _size(path) > LARGE and kind_of(path) != "text" else read()
    check_size(len(source.text), path)
    return source


def preview_if_large(
    path: str, encoding: str | None = None, choices: Choices | None = None
) -> Iterator[Preview]:
    """Yields the first rows or turns of a large file, if they can be read without the rest.

    `path`, `encoding` and `choices` are as for `read_source`.
    """
    if _size(path) > 10 * PREVIEW_BYTES and (
        content := read_preview(path, kind := kind_of(path), PREVIEW_BYTES)
    ):
        with suppress(FileError):
            yield Preview(parse(content, path, encoding, **{"format": kind, **(choices or {})}))


def read_collection(
    paths: Sequence[str], choices: Mapping[str, Choices], known: Mapping[str, Source]
) -> Iterator[Preview | FilesRead | Source]:
    """Reads files as one collection. A note counts any outputs of earlier runs that were passed over.

    Args:
        paths: The files and folders.
        choices: The reading choices of each file that has any, by the file's label.
        known: Files that have been read already and need not be read again, by label.

    Yields:
        If the reading is slow, at most one preview and reports of progress. Last, the whole collection.
    """
    name, listed = list_files(paths)
    files, notes = _without_earlier_outputs(listed, paths)
    found: list[tuple[str, Source | UnreadableFile]] = []
    length, due, has_preview = 0, time.monotonic() + REPORT_EVERY, False
    for label, path in files.items():
        for preview in () if has_preview else preview_if_large(path, choices=choices.get(label)):
            has_preview = True
            yield Preview(build_collection(name, [*found, (label, preview.source)]))
        own = known.get(label) or read_collection_file(
            label, path, partial(read_source, choices=choices.get(label))
        )
        found.append((label, own))
        length += 1 + len(own.text) if isinstance(own, Source) else 0
        check_size(length, name or "The collection")
        if time.monotonic() > due and len(found) < len(files):
            if length and not has_preview:
                has_preview = True
                yield Preview(build_collection(name, found))
                time.sleep(REPORT_EVERY)  # painting it is several times slower while it shares the GIL
            yield FilesRead(len(found), len(files))
            due = time.monotonic() + REPORT_EVERY
    yield replace(build_collection(name, found), notes=notes)


def _without_earlier_outputs(
    files: dict[str, str], named: Sequence[str]
) -> tuple[dict[str, str], tuple[str, ...]]:
    """Returns the user's own `files`, as absolute paths by label, and a note if there were others."""
    outputs = recorded_outputs([*files.values()], [*map(os.path.abspath, named)])
    kept = {label: path for label, path in files.items() if path not in outputs}
    if not kept:
        raise FileError(f"{named[0]}: {ONLY_EARLIER_OUTPUTS}")
    if passed_over := [label for label in files if label not in kept]:
        return kept, (f"Passed over {describe_passed_over({EARLIER_OUTPUT: passed_over})}",)
    return kept, ()


def unread_files_message(source: Source) -> str:
    """Returns a message that counts the files of `source` that could not be read, and explains a few."""
    unread = source.unreadable_files
    lines = [f"{printable(label)}: {printable(without_option(cause))}" for label, cause, _ in unread[:3]]
    count = f"{len(unread):,} of {format_count(len(unread) + len(source.files), 'file')} could not be read."
    if len(unread) > len(lines):
        lines.append("…")
    return "\n".join([count, *lines])


def without_option(cause: str) -> str:
    """Returns a reader's error message, `cause`, without its mention of a command-line option."""
    return re.sub(r",? with --\w+", "", cause)


def _size(path: str) -> int:
    return Path(path).stat().st_size if os.path.isfile(path) else 0  # noqa: PTH113 (it never raises)
