"""Tells the outputs of earlier runs from the user's own files, where both lie in an input folder.

A marked copy looks like any other page or table. So a run whose output folder is inside an input folder lists
what it wrote in a hidden file there, the manifest. A file that has changed since then counts as the user's.
"""

import json
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from langseam.errors import FileError
from langseam.formats.origin import hash_of
from langseam.runtime.cleanup import cleaning_up
from langseam.runtime.safe_write import atomic_write
from langseam_app.file_version import version_of

MANIFEST = ".langseam-outputs.json"
# For messages: why a file is passed over, and what is wrong with a folder if all of its files are.
EARLIER_OUTPUT = "written by an earlier run"
ONLY_EARLIER_OUTPUTS = "this folder holds only the outputs of an earlier run"

# The start of each kind of output that combines several texts. Saved work with corrections is the user's.
_COMBINED_OUTPUT = re.compile(
    rb"\xef\xbb\xbfsource,(?:offset,line,|start,end,|language,share,|phrase,language,|lane,curve,)"
    rb'|\[\n\{"format": "langseam"'
    rb"|(?:\[\n(?:\[\n\]\n,)*(?:\[\n)?)?"  # an array may open with the empty arrays of texts without words
    rb'\{"source": "(?:[^"\\]|\\.)*", (?:"start": \d+, "end": \d+, "sentence": '
    rb'|"by": (?:"(?:[^"\\]|\\.)*"|\[.*?\]), "group": |"phrase": ".*", "language": '
    rb'|"switches": \d+, "kinds": |"letters": \d+, "letter_error": )'
    rb'|\{"format": "langseam",.*?"corrections": \[\]'
    rb'|<svg [^>]*class="langseam-chart"'
    rb"|# newdoc id = .*\n# sent_id = .*-1\n(?:#.*\n|\n|\d+\t[^\t]+(?:\t_){7}\t.*\n)+?.*(?:\t_){7}\t.*Lang="
    rb"|.*: (?:no|[\d,]+) (?:switch|span|phrase|disagreement)(?:e?s)?; "
)

Manifest = dict[str, dict[str, str]]  # by each output's relative path: its "sha256" and its "input" folder


def is_combined_output(path: str) -> bool:
    """Returns whether the file at `path` starts like the combined output of `track` or `check`."""
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):  # noqa: PTH113
        return False
    with Path(path).open("rb") as file:
        return bool(_COMBINED_OUTPUT.match(file.read(1 << 14)))


def recorded_outputs(found: Sequence[str], named: Sequence[str]) -> set[str]:
    """Returns the files in `found` that a manifest lists as outputs, and that have not changed since.

    Only outputs that were made from a named folder, or from a folder inside one, count. So if the user names
    an output folder itself, its files are inputs. A file that the user names is always an input.

    Args:
        found: All files that were found. Manifests are looked for in their folders, and in those above.
        named: The files and folders that the user named.
    """
    outputs = set()
    parents = {Path(each) for each in set(map(os.path.dirname, found))}
    given = {Path(each).resolve() for each in filter(os.path.isdir, named)}
    for folder in parents.union(*(each.parents for each in parents)) if given else ():
        for name, entry in _read_manifest(folder).items():
            made_from = (folder / entry["input"]).resolve()
            if given & {made_from, *made_from.parents} and hash_of(folder / name) == entry["sha256"]:
                outputs.add(folder / name)
    return {path for path in {*found} - {*named} if Path(path) in outputs} if outputs else set()


@contextmanager
def recording_outputs(
    folder: str, targets: Sequence[Path], named: Sequence[str], warn: Callable[[str], object]
) -> Iterator[None]:
    """Adds the files that the `with` block writes to the manifest, even if the run is interrupted.

    Args:
        folder: The output folder. Nothing is recorded unless it is a named folder or lies inside one.
        targets: The files that the block may write.
        named: The files and folders that the user named.
        warn: Is called with a message if the manifest cannot be written.
    """
    real = Path(folder).resolve()
    enclosing = [each for each in filter(os.path.isdir, named) if real.is_relative_to(Path(each).resolve())]
    if not enclosing:
        yield
        return
    made_from = Path(os.path.relpath(max(Path(each).resolve() for each in enclosing), real)).as_posix()
    before = [*map(version_of, targets)]

    def write_manifest() -> None:
        written = {
            target.relative_to(folder).as_posix(): {"sha256": digest, "input": made_from}
            for target, earlier in zip(targets, before, strict=True)
            if version_of(target) != earlier and (digest := hash_of(target))
        }
        if written:
            content = json.dumps(_read_manifest(real) | written, indent=1).encode()
            try:
                with atomic_write(Path(folder, MANIFEST)) as file:
                    file.write(content)
            except FileError as error:
                warn(f"{error}, so a later run will take these outputs for inputs")

    with cleaning_up(write_manifest):
        yield


def _read_manifest(folder: Path) -> Manifest:
    """Returns the folder's manifest. A missing or damaged one lists nothing, so the files are the user's."""
    with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
        listed = json.loads((folder / MANIFEST).read_bytes())
        return {name: {key: str(entry[key]) for key in ("sha256", "input")} for name, entry in listed.items()}
    return {}
