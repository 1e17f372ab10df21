"""What the user named: files, folders and standard input."""

import codecs
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any, AnyStr, NamedTuple

from langseam.errors import FileError
from langseam.formats.reading import parse, read
from langseam.formats.registry import MAX_FILE_BYTES
from langseam.formats.shared.folders import can_list, files_in
from langseam.formats.source import Source

STDIN = "-"

_READ_SIZE = 1 << 20


class Input(NamedTuple):
    path: str
    name: Path  # within the folder that was given, for naming its output
    target: Path | None = None  # its output, if it has one to itself


def expand(paths: Iterable[str], on_unfollowed: Callable[[str], object] | None = None) -> list[Input]:
    """Each folder gives way to the files in it and below it, in order of name. See `files_in`."""
    inputs = []
    for path in paths:
        if path == STDIN:
            inputs.append(Input(path, Path("text")))
        elif found := [Input(each, Path(each).relative_to(path)) for each in files_in(path, on_unfollowed)]:
            inputs += found
        else:  # reading it will say what is wrong with an empty or closed folder
            inputs.append(Input(path, Path(Path(path).name)))
    return inputs


def load(path: str, **reading: Any) -> Source:
    """`reading` holds the arguments of `formats.read`."""
    if path != STDIN:
        if can_list(path) and not any(files_in(path)):
            raise FileError(f"{path}: there are no files in this folder")
        return read(path, **reading)
    if reading.get("format", "text") != "text":
        return parse(b"".join(_within_limit(_blocks())), STDIN, **reading)
    encoding = reading.get("encoding")
    return Source(
        "".join(_within_limit(standard_input(encoding))), STDIN, STDIN, encoding=encoding or "utf-8"
    )


def standard_input(encoding: str | None) -> Iterator[str]:
    """The text as it arrives, up to any bad byte. A read may end in the middle of a character."""
    name = codecs.lookup(encoding or "utf-8").name
    decoder = codecs.getincrementaldecoder("utf-8-sig" if name == "utf-8" else name)()
    line = 1
    for block in chain(_blocks(), [b""]):
        state = decoder.getstate()
        try:
            piece = decoder.decode(block, final=not block)
        except UnicodeError as error:
            decoder.setstate(state)
            yield (piece := "".join(_sound_start(decoder, block)))
            line += piece.count("\n")
            raise FileError(
                f"standard input: line {line:,} is not valid {name}: give its encoding with --encoding"
            ) from error
        line += piece.count("\n")
        yield piece


def _sound_start(decoder: codecs.IncrementalDecoder, block: bytes) -> Iterator[str]:
    with suppress(UnicodeError):
        for index in range(len(block)):
            yield decoder.decode(block[index : index + 1])


def _blocks() -> Iterator[bytes]:
    try:
        while block := os.read(sys.stdin.fileno(), _READ_SIZE):
            yield block
    except OSError as error:
        raise FileError(f"standard input: cannot read: {error.strerror}") from error


def _within_limit(pieces: Iterator[AnyStr]) -> Iterator[AnyStr]:
    size = 0
    for piece in pieces:
        if (size := size + len(piece)) > MAX_FILE_BYTES:
            raise FileError(
                f"standard input: past the limit of {MAX_FILE_BYTES / 1e6:,.0f} MB: "
                "for plain text of any length, use --format csv"
            )
        yield piece
