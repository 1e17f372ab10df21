"""A collection: several files joined into one Source, in which each file starts a new record."""

import os
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, islice
from pathlib import Path

import numpy as np

from langseam.boundaries import NO_BOUNDARIES, RECORD, Boundaries
from langseam.errors import FileError, LangseamError
from langseam.formats.errors import ChoiceNeeded
from langseam.formats.origin import Origin
from langseam.formats.parts import Declared, Mark, Parts, Value
from langseam.formats.reading import read
from langseam.formats.registry import COLLECTION_KIND, FIELDS, FILE
from langseam.formats.saved.relative_paths import home_folder, user_name
from langseam.formats.shared.folders import can_list, files_in
from langseam.formats.source import CollectionFile, Source, UnreadableFile

MAX_FILES = 50_000


def list_files(paths: Sequence[str]) -> tuple[str, dict[str, str]]:
    """Lists the files that `paths` name, looking into any folders among them.

    Returns:
        The folder that holds them all, and each file's absolute path by its label. A label is the file's path
        within that folder. The folder is "" if the files are on several drives.
    """
    paths = [os.path.abspath(path) for path in paths]  # noqa: PTH100 (it also drops each "..")
    every = (each for path in paths for each in (files_in(path) if can_list(path) else [path]))
    if not (found := [*islice(every, MAX_FILES + 1)]):
        raise FileError(f"{paths[0]}: there are no files in this folder")
    if len(found) > MAX_FILES:
        raise FileError(f"{paths[0]}: a collection holds at most {MAX_FILES:,} files: choose fewer")
    try:
        folder = os.path.commonpath([path if can_list(path) else Path(path).parent for path in paths])
    except ValueError:  # they are on several drives
        return "", _without_user_name({path.replace(":", "").replace(os.sep, "/"): path for path in found})
    files = {path[len(folder) :].lstrip(os.sep).replace(os.sep, "/"): path for path in found}
    return folder, _without_user_name(files) if Path(folder) in home_folder().parents else files


def _without_user_name(files: dict[str, str]) -> dict[str, str]:
    """Replaces the user's name in the labels, which go into exports, unless two would then be equal."""
    names = {home_folder().name, user_name()}
    relabelled = {
        "/".join("user" if part in names else part for part in label.split("/")): path
        for label, path in files.items()
    }
    return relabelled if len(relabelled) == len(files) else files


def read_collection_file(
    label: str, path: str, read: Callable[[str], Source] = read
) -> Source | UnreadableFile:
    """Reads one file for a collection, and returns its source or the reason why it cannot be read.

    Args:
        label: What messages call the file.
        path: The file.
        read: Reads a path. A caller may wrap `read`, to pass options.
    """
    try:
        source = read(path)
    except LangseamError as error:
        text_choice = error.text_choice if isinstance(error, ChoiceNeeded) else None
        return UnreadableFile(label, str(error).removeprefix(f"{path}: ").replace(path, label), text_choice)
    return UnreadableFile(label, "this is saved work: open it by itself") if source.saved else source


def build_collection(name: str, entries: Iterable[tuple[str, Source | UnreadableFile]]) -> Source:
    """Returns the collection called `name`, given `entries`: each file's label and what was read.

    A line end follows each file's text, so that an empty file has an offset of its own too.
    """
    entries = [*entries]
    read = [(label, each) for label, each in entries if isinstance(each, Source)]
    sources = [source for _, source in read]
    starts = accumulate((len(each.text) + 1 for each in sources), initial=0)
    files = tuple(
        CollectionFile(label, start, source) for (label, source), start in zip(read, starts, strict=False)
    )
    marks = (
        Mark(start + first, start + last, language)
        for _, start, source in files
        for first, last, language in source.declared.marks
    )
    is_blanked = any(each.blanked_text for each in sources)
    return Source(
        "\n".join([*(each.text for each in sources), ""]),
        name,
        name,
        COLLECTION_KIND,
        parts=_join_parts(files),
        boundaries=_join_boundaries(files),
        declared=Declared(tuple(marks)),
        origin=Origin(collection_places=tuple(place for each in sources for place in each.origin.places)),
        blanked_text="\n".join([*(each.prose for each in sources), ""]) if is_blanked else None,
        files=files,
        unreadable_files=tuple(each for _, each in entries if isinstance(each, UnreadableFile)),
    )


def _join_parts(files: Sequence[CollectionFile]) -> Parts:
    used = {name for each in files for name in each.source.fields}
    fields: dict[str, list[Value]] = {name: [] for name in (FILE, *FIELDS) if name in {FILE, *used}}
    starts = [NO_BOUNDARIES.offsets]
    for label, start, source in files:
        own = source.parts.starts if source.fields else NO_BOUNDARIES.offsets
        opening = int(not len(own) or own[0] > 0)  # 1 if text comes before the file's first part
        starts.append(start + np.append(np.zeros(opening, np.int64), own))
        for name, values in fields.items():
            if name in source.fields:
                values += [""] * opening + [*source.parts.fields[name]]
            else:
                values += [label if name == FILE else ""] * len(starts[-1])
    return Parts(np.concatenate(starts), fields if files else {})


def _join_boundaries(files: Sequence[CollectionFile]) -> Boundaries:
    offsets, kinds = [NO_BOUNDARIES.offsets], [NO_BOUNDARIES.kinds]
    for _, start, source in files:
        own = (source.boundaries or NO_BOUNDARIES).between(1, len(source.text))
        offsets += [np.array([start]), own.offsets + start + 1]
        kinds += [np.array([RECORD], np.uint8), own.kinds]
    return Boundaries(np.concatenate(offsets), np.concatenate(kinds))
