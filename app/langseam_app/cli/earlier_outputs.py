"""Tells the outputs of earlier runs from the user's own files, where both lie in an input folder.

A marked copy looks like any other page or table. So a run whose output folder is inside an input folder lists
what it wrote in a hidden file there. A file that has changed since then counts as the user's.
"""

import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from langseam.errors import FileError
from langseam.formats.origin import hash_of
from langseam.runtime.cleanup import cleaning_up
from langseam.runtime.safe_write import atomic_write
from langseam_app.cli.inputs import Input
from langseam_app.cli.terminal import say

RECORD = ".langseam-outputs.json"

# How each output that holds several texts starts. Saved work that has corrections is no mere output.
_SHARED_OUTPUT = re.compile(
    rb"\xef\xbb\xbfsource,(?:offset,line,|start,end,|language,share,|lane,curve,)"
    rb'|\[\n\{"format": "langseam"'
    rb'|(?:\[\n){0,2}\{"source": "(?:[^"\\]|\\.)*", (?:"start": \d+, "end": \d+, "sentence": '
    rb'|"by": "(?:[^"\\]|\\.)*", "group": |"switches": \d+, "kinds": |"letters": \d+, "letter_error": )'
    rb'|\{"format": "langseam",.*?"corrections": \[\]'
    rb"|# newdoc id = .*\n# sent_id = .*-1\n(?:#.*\n|\n|\d+\t[^\t]+(?:\t_){7}\t.*\n)+?.*(?:\t_){7}\t.*Lang="
    rb"|.*: (?:no|[\d,]+) (?:switch|span|word|disagreement)(?:e?s)?; "
)

Entries = dict[str, dict[str, str]]  # for each output's path in its folder: "sha256", and its "input" folder


def is_shared_output(path: str) -> bool:
    """Whether the file starts as one that `track` or `check` writes for several inputs."""
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):  # noqa: PTH113
        return False
    with Path(path).open("rb") as file:
        return bool(_SHARED_OUTPUT.match(file.read(1 << 14)))


def recorded_outputs(inputs: Sequence[Input], named: Sequence[str]) -> set[Path]:
    """The unchanged outputs in the named folders that were made from those folders or from folders in them.

    So the files of an output folder are inputs when that folder itself is named.
    """
    outputs = set()
    parents = {Path(each) for each in {os.path.dirname(each.path) for each in inputs}}  # noqa: PTH120
    given = {Path(each).resolve() for each in filter(os.path.isdir, named)}
    for folder in parents.union(*(each.parents for each in parents)) if given else ():
        for name, entry in _entries(folder).items():
            made_from = (folder / entry["input"]).resolve()
            if given & {made_from, *made_from.parents} and hash_of(folder / name) == entry["sha256"]:
                outputs.add(folder / name)
    return outputs


@contextmanager
def recording(folder: str, targets: Sequence[Path], named: Sequence[str]) -> Iterator[None]:
    """If `folder` is in a named one, record the targets that the block writes, even when interrupted."""
    real = Path(folder).resolve()
    around = [each for each in filter(os.path.isdir, named) if real.is_relative_to(Path(each).resolve())]
    if not around:
        yield
        return
    made_from = Path(os.path.relpath(max(Path(each).resolve() for each in around), real)).as_posix()
    before = [*map(_version, targets)]

    def record() -> None:
        written = {
            target.relative_to(folder).as_posix(): {"sha256": digest, "input": made_from}
            for target, earlier in zip(targets, before, strict=True)
            if _version(target) != earlier and (digest := hash_of(target))
        }
        if written:
            content = json.dumps(_entries(real) | written, indent=1).encode()
            try:
                with atomic_write(Path(folder, RECORD)) as file:
                    file.write(content)
            except FileError as error:
                say(f"{error}, so a later run will take these outputs for inputs")

    with cleaning_up(record):
        yield


def _entries(folder: Path) -> Entries:
    """A damaged record lists nothing, so its files count as the user's and are not replaced."""
    with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
        listed = json.loads((folder / RECORD).read_bytes())
        return {name: {key: str(entry[key]) for key in ("sha256", "input")} for name, entry in listed.items()}
    return {}


def _version(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        status = path.stat()
        return status.st_ino, status.st_mtime_ns
    return None
