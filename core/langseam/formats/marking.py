"""From a Work to a copy of the user's own file, with the languages marked."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path, PurePath
from pkgutil import resolve_name

from langseam.errors import FileError
from langseam.formats.errors import naming
from langseam.formats.exporting import make_folder
from langseam.formats.omissions import Omission
from langseam.formats.reading import choices_for
from langseam.formats.registry import EXPORTERS, READERS, format_of
from langseam.formats.saved.realigning import realigned
from langseam.formats.shared.compression import inner_name, open_unpacked, packed_for
from langseam.formats.source import Source, Work
from langseam.result import Result
from langseam.runtime.safe_write import atomic_write, protect_inputs


def mark(work: Work, path: str | Path, *, replace: bool = False) -> list[str]:
    """Write a marked copy of the file that the text came from. Its author's marks stay unless `replace`.

    For a collection, `path` is a folder. Files that have no place for marks are passed over.
    It returns any messages for the user, such as that a correction could not be written.
    """
    source = work.source
    if source.members:
        return _mark_each(work, path, replace)
    if problem := why_unmarkable(source):
        raise FileError(f"{source.name or 'the text'}: {problem}")
    check_name(path, source.kind, source.name)
    source.protect([path])
    messages: list[str] = []
    with atomic_write(path) as file:
        file.writelines(packed_for(path, marked(work, replace, messages.append)))
    return messages


def marked_paths(source: Source, folder: str | Path) -> dict[str, Path]:
    """Where `mark` writes the files of a collection, by their labels."""
    return {
        label: Path(folder, label + (own.reader.marked_as or ""))
        for label, _, own in source.members
        if own.reader.marker
    }


def _mark_each(work: Work, folder: str | Path, replace: bool) -> list[str]:
    """A file that fails does not stop the rest."""
    if not (paths := marked_paths(work.source, folder)):
        raise FileError(f"{work.source.name}: no file of this collection has a place for language marks")
    protect_inputs(paths.values(), [work.source.path, *work.source.origin.members])
    problems, messages = [], []
    for (label, _, _), own in zip(work.source.members, work.files(), strict=True):
        try:
            if label in paths:
                make_folder(paths[label].parent)
                messages += [f"{label}: {each}" for each in mark(own, paths[label], replace=replace)]
        except FileError as error:
            problems.append(str(error))
    if problems:
        count = f"{len(problems):,} of {len(paths):,} copies could not be written"
        raise FileError("\n".join([count + ":", *problems[:5], *["…"] * (len(problems) > 5)]))
    return messages


def marked(
    work: Work, replace: bool = False, tell: Callable[[str], object] = lambda _: None
) -> Iterator[bytes]:
    """The bytes of the marked copy. `tell` is given each message for the user."""
    source = work.source
    if source.origin.saved_as and source.original:
        # A marker walks the file again, and another release's reader may have found another text in it.
        work = realigned(work, tell)
    with naming(source.name):
        for piece in resolve_name(f"langseam.formats.{source.reader.marker}")(work, replace):
            if isinstance(piece, str):
                tell(piece)
            else:
                yield piece


def mark_as_read(
    path: str,
    output: str | Path,
    kind: str,
    track: Callable[[Iterable[str]], Iterator[Result]],
    replace: bool,
    encoding: str | None = None,
    **choices: str,
) -> tuple[Omission, ...]:
    """Mark a table of any length in constant memory, as `mark` would, and return what was left out."""
    check_name(output, kind, path)
    protect_inputs([output], [path])
    with naming(path), open_unpacked(path) as file:
        table = resolve_name(f"langseam.formats.{READERS[kind].table}")(
            file, encoding, **choices_for(kind, choices)
        )
        with atomic_write(output) as copy:
            copy.writelines(packed_for(output, table.marked(track, replace, {})))
    return tuple(table.left_out)


def why_unmarkable(source: Source) -> str | None:
    reader = source.reader
    if not reader.marker:
        return f"{reader.label} has no place for language marks: export it as .html or .docx instead"
    if source.original is None and not source.editable:
        return "it has moved or changed since the work was saved: put it beside the saved work"
    return None


def marked_extension(kind: str, name: str | PurePath) -> str:
    """What the name of a marked copy should end with."""
    compressed = Path(name).suffix if inner_name(name) != Path(name) else ""
    return READERS[kind].marked_as or inner_name(name).suffix + compressed


def check_name(path: str | Path, kind: str, name: str | Path) -> None:
    """Refuse a name that promises another format than the copy has."""
    wanted, inner = marked_extension(kind, inner_name(name)), inner_name(path)
    given = inner.suffix.lower()
    fitting = () if READERS[kind].marked_as else READERS[kind].extensions
    if given not in (wanted.lower(), *fitting) and (format_of(inner, READERS) or format_of(inner, EXPORTERS)):
        raise FileError(
            f"{path}: the marked copy is not a {given} file: end its name with {wanted or 'another'}"
        )
