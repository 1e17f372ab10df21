"""Finds the files that the text of saved work came from."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from langseam.formats.errors import Unreadable
from langseam.formats.origin import Origin
from langseam.formats.shared.compression import decompress
from langseam.formats.source import CollectionFile, Source


def with_origins(saved: Source) -> Source:
    """Looks for the files that the text of `saved` came from. It is saved work, just read from its `path`.

    Returns the source with its `origin` set, and with the `original` bytes of each file that is needed for
    marking.
    """
    if not saved.files:
        return _with_original(
            replace(saved, origin=Origin.of_saved(saved.name, saved.origin.sha256, saved.path))
        )
    files, folder = [], PureWindowsPath(saved.name).name
    for label, start, source in saved.files:
        origin = Origin.of_saved(source.name, source.origin.sha256, saved.path, label, f"{folder}/{label}")
        files.append(
            CollectionFile(label, start, _with_original(replace(source, path=saved.path, origin=origin)))
        )
    places = tuple(place for each in files for place in each.source.origin.places)
    origin = Origin(saved_as=Path(saved.path).resolve(), collection_places=places)
    return replace(saved, files=tuple(files), origin=origin)


def _with_original(source: Source) -> Source:
    """Puts the place where the file is found first, and reads the file if marking will need it."""
    if path := source.origin.find():
        places = tuple(dict.fromkeys([path, *source.origin.places]))
        source = replace(source, origin=source.origin._replace(places=places))
    if not source.reader.marker or source.editable:
        return source
    if path:
        with suppress(OSError, Unreadable):
            return replace(source, original=decompress(path.read_bytes()))
    if source.kind != "docx":
        return source
    note = f"{source.name} has moved or changed, so a Word export will be a new document and not a copy of it"
    return replace(source, notes=(note,))
