"""Reads files for the window. Where that is slow, their start comes first, to be shown meanwhile."""

import os
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from langseam import formats
from langseam.errors import FileError
from langseam.formats.collection import gathered, listed_files, read_member
from langseam.formats.detection import kind_of
from langseam.formats.preview import head_of
from langseam.formats.reading import parse
from langseam.formats.shared.safe_text import printable
from langseam.formats.source import Source, Unread
from langseam_app.desktop.document.display_text import counted
from langseam_app.desktop.document.document import check_size
from langseam_app.desktop.jobs.subprocess_call import LARGE, call_apart

MAX_FILE_BYTES = 500_000_000
HEAD_BYTES = 100_000
PATIENCE = 0.2  # seconds of reading before the files read so far are shown, and between reports

Choices = Mapping[str, str]


class Head(NamedTuple):
    source: Source


class Headway(NamedTuple):
    done: int  # files
    total: int


def read_source(path: str, encoding: str | None = None, choices: Choices | None = None) -> Source:
    read = partial(formats.read, path, encoding, max_bytes=MAX_FILE_BYTES, **choices or {})
    source = call_apart(read) if _size(path) > LARGE and kind_of(path) != "text" else read()
    check_size(len(source.text), path)
    return source


def read_head(path: str, encoding: str | None = None, choices: Choices | None = None) -> Iterator[Head]:
    """The first rows or turns of a large file, if they can be read without the rest."""
    if _size(path) > 10 * HEAD_BYTES and (content := head_of(path, kind := kind_of(path), HEAD_BYTES)):
        with suppress(FileError):
            yield Head(parse(content, path, encoding, **{"format": kind, **(choices or {})}))


def read_collection(
    paths: Sequence[str], choices: Mapping[str, Choices], known: Mapping[str, Source]
) -> Iterator[Head | Headway | Source]:
    """Last comes the whole. `choices`, and the files that are `known` already, are by label."""
    name, files = listed_files(paths)
    found: list[tuple[str, Source | Unread]] = []
    length, due, has_head = 0, time.monotonic() + PATIENCE, False
    for label, path in files.items():
        for head in () if has_head else read_head(path, choices=choices.get(label)):
            has_head = True
            yield Head(gathered(name, [*found, (label, head.source)]))
        own = known.get(label) or read_member(label, path, partial(read_source, choices=choices.get(label)))
        found.append((label, own))
        length += 1 + len(own.text) if isinstance(own, Source) else 0
        check_size(length, name or "The collection")
        if time.monotonic() > due and len(found) < len(files):
            if length and not has_head:
                has_head = True
                yield Head(gathered(name, found))
                time.sleep(PATIENCE)  # painting it is several times slower while it shares the GIL
            yield Headway(len(found), len(files))
            due = time.monotonic() + PATIENCE
    yield gathered(name, found)


def unread_news(source: Source) -> str:
    unread = source.unread
    lines = [f"{printable(label)}: {printable(without_option(cause))}" for label, cause, _ in unread[:3]]
    count = f"{len(unread):,} of {counted(len(unread) + len(source.members), 'file')} could not be read."
    return "\n".join([count, *lines, *["…"] * (len(unread) > 3)])


def without_option(cause: str) -> str:
    """A reader's refusal, less the command line's way to mend it."""
    return re.sub(r",? with --\w+", "", cause)


def _size(path: str) -> int:
    return Path(path).stat().st_size if os.path.isfile(path) else 0  # noqa: PTH113 (it never raises)
