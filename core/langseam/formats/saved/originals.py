"""Finds the files that the text of saved work came from."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from langseam.formats.errors import Unreadable
from langseam.formats.origin import Origin
from langseam.formats.shared.compression import unpacked
from langseam.formats.source import Member, Source


def with_origins(saved: Source) -> Source:
    """The saved work that was read from `saved.path`, with the files that its text came from."""
    if not saved.members:
        return _with_original(
            replace(saved, origin=Origin.of_saved(saved.name, saved.origin.sha256, saved.path))
        )
    members, folder = [], PureWindowsPath(saved.name).name
    for label, start, source in saved.members:
        origin = Origin.of_saved(source.name, source.origin.sha256, saved.path, label, f"{folder}/{label}")
        members.append(Member(label, start, _with_original(replace(source, path=saved.path, origin=origin))))
    places = tuple(place for each in members for place in each.source.origin.places)
    origin = Origin(saved_as=Path(saved.path).resolve(), members=places)
    return replace(saved, members=tuple(members), origin=origin)


def _with_original(source: Source) -> Source:
    """Note where the file is, and read it if a marked copy of it can be made."""
    if path := source.origin.find():
        places = tuple(dict.fromkeys([path, *source.origin.places]))
        source = replace(source, origin=source.origin._replace(places=places))
    if not source.reader.marker or source.editable:
        return source
    if path:
        with suppress(OSError, Unreadable):
            return replace(source, original=unpacked(path.read_bytes()))
    if source.kind != "docx":
        return source
    note = f"{source.name} has moved or changed, so a Word export will be a new document and not a copy of it"
    return replace(source, notes=(note,))
