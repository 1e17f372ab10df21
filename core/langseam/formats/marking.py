"""From a Work to a copy of the user's own file, with the languages marked."""

from collections.abc import Iterator
from pathlib import Path
from pkgutil import resolve_name

from langseam.atomic import atomic_write
from langseam.errors import FileError
from langseam.formats.catalogue import EXPORTERS, READERS, format_of
from langseam.formats.errors import naming
from langseam.formats.source import Source, Work


def mark(work: Work, path: str | Path, *, replace: bool = False) -> None:
    """Write a marked copy of the file that the text came from. Its author's marks stay unless `replace`."""
    source = work.source
    if problem := why_unmarkable(source):
        raise FileError(f"{source.name or 'the text'}: {problem}")
    check_name(path, source.kind, source.name)
    source.protect([path])
    with atomic_write(path) as file:
        file.writelines(marked(work, replace))


def marked(work: Work, replace: bool = False) -> Iterator[bytes]:
    with naming(work.source.name):
        yield from resolve_name(f"langseam.formats.{READERS[work.source.kind].marker}")(work, replace)


def why_unmarkable(source: Source) -> str | None:
    reader = READERS[source.kind]
    if not reader.marker:
        return f"{reader.label} has no place for language marks: export it as .html or .docx instead"
    if source.original is None and not source.editable:
        return "it has moved or changed since the work was saved: put it beside the saved work"
    return None


def marked_extension(kind: str, name: str | Path) -> str:
    """What the name of a marked copy should end with."""
    return READERS[kind].marked_as or Path(name).suffix


def check_name(path: str | Path, kind: str, name: str | Path) -> None:
    """Refuse a name that promises another format than the copy has."""
    wanted, given = marked_extension(kind, name), Path(path).suffix.lower()
    fitting = () if READERS[kind].marked_as else READERS[kind].extensions
    if given not in (wanted.lower(), *fitting) and (format_of(path, READERS) or format_of(path, EXPORTERS)):
        raise FileError(
            f"{path}: the marked copy is not a {given} file: end its name with {wanted or 'another'}"
        )
