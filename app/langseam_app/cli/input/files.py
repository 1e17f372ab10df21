"""Turns the paths on the command line into a list of inputs, and reads each one."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from langseam.errors import FileError
from langseam.formats.reading import parse, read
from langseam.formats.shared.folders import can_list, files_in
from langseam.formats.source import Source
from langseam_app.cli.input import stdin

STDIN = "-"


class Input(NamedTuple):
    """One file to process, or standard input if `path` is `STDIN`."""

    path: str
    name: Path  # relative to the folder that the user named; its output is named after it
    target: Path | None = None  # its output file, unless it shares one with other inputs


def expand_folders(paths: Iterable[str], on_unfollowed: Callable[[str], object]) -> list[Input]:
    """Returns an input for each file, with each folder replaced by the files below it, in order of name.

    Args:
        paths: The files and folders that the user named. `STDIN` stands for standard input.
        on_unfollowed: Is called with each path in a folder that is neither a regular file nor a real folder.
    """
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
    """Reads one input.

    Args:
        path: A file, or `STDIN`. Standard input is plain text unless `reading` names a format.
        reading: The keyword arguments of `formats.read`.
    """
    if path != STDIN:
        if can_list(path) and not any(files_in(path)):
            raise FileError(f"{path}: there are no files in this folder")
        return read(path, **reading)
    if reading.get("format", "text") != "text":
        return parse(stdin.read_bytes(), STDIN, **reading)
    encoding = reading.get("encoding")
    return Source(stdin.read_text(encoding), STDIN, STDIN, encoding=encoding or "utf-8")
