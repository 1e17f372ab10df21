"""What the user named: files, folders and standard input."""

import codecs
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any, AnyStr, NamedTuple

from langseam.atomic import same_file
from langseam.errors import FileError
from langseam.formats import READERS
from langseam.formats.folders import can_list, files_in
from langseam.formats.reading import MAX_FILE_BYTES, parse, read
from langseam.formats.source import Source

STDIN = "-"

_READ_SIZE = 1 << 20
# How each output that holds several texts starts. Saved work that has corrections is no mere output.
_OUR_OUTPUT = re.compile(
    rb"\xef\xbb\xbfsource,(?:offset,line,|start,end,|language,share,|lane,curve,)"
    rb'|\[\n(?:\{"format": "langseam"|(?:\[\n)?\{"source": )|\{"source": '
    rb'|\{"format": "langseam",.*?"corrections": \[\]'
    rb"|# newdoc id = .*\n(?:#.*\n)+1\t[^\t]+(?:\t_){7}\tLang="
    rb"|.*: (?:no|[\d,]+) (?:switch|span|word|disagreement)(?:e?s)?; "
)


class Input(NamedTuple):
    path: str
    name: Path  # within the folder that was given, for naming its output


def expand(paths: Iterable[str]) -> list[Input]:
    """Each folder gives way to the files in it and below it, in order of name."""
    inputs = []
    for path in paths:
        if path == STDIN:
            inputs.append(Input(path, Path("text")))
        elif found := [Input(each, Path(each).relative_to(path)) for each in files_in(path)]:
            inputs += found
        else:  # reading it will say what is wrong with an empty or closed folder
            inputs.append(Input(path, Path(Path(path).name)))
    return inputs


def are_several(inputs: Sequence[Input], files: Sequence[str]) -> bool:
    """A folder counts as several even if it holds one file, so that an output keeps its shape."""
    return len(files) > 1 or inputs[0].path != files[0]


def without_earlier_output(inputs: list[Input], files: Sequence[str], output: str | None) -> list[Input]:
    """What an earlier run wrote into an input folder is no input. Any other file of that name still is."""
    if not (output and os.path.isfile(output) and os.access(output, os.R_OK)):  # noqa: PTH113
        return inputs
    with Path(output).open("rb") as file:
        if not _OUR_OUTPUT.match(file.read(1 << 14)):
            return inputs
    return [each for each in inputs if each.path in files or not same_file(each.path, output)] or inputs


def only_marked_formats(
    inputs: list[Input], files: Sequence[str], kind_of: Callable[[str], str]
) -> list[Input]:
    """A folder, such as a site's, also holds pictures and style sheets. Those are passed over."""
    named = set(files)
    kept = [each for each in inputs if each.path in named or READERS[kind_of(each.path)].marker]
    if not kept:
        raise FileError(f"{files[0]}: no file in this folder is in a format that has language marks")
    return kept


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
