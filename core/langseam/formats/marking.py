"""Writes a marked copy: the user's own file, with the languages added in that format's way."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path, PurePath
from pkgutil import resolve_name

from langseam.errors import FileError
from langseam.formats.errors import as_file_error
from langseam.formats.exporting import make_folder
from langseam.formats.omissions import Omission
from langseam.formats.reading import choices_for
from langseam.formats.registry import EXPORTERS, READERS, format_of
from langseam.formats.saved.realigning import realign
from langseam.formats.shared.compression import compress_for, inner_name, open_decompressed
from langseam.formats.source import Source, Work
from langseam.result import Result
from langseam.runtime.safe_write import atomic_write, protect_inputs

_MOST_LISTED = 5  # failures in one message


def mark(work: Work, path: str | Path, *, replace: bool = False) -> list[str]:
    """Writes a copy of the file that the text came from, with its languages marked.

    Args:
        work: The source and its result.
        path: The copy to write. For a collection it is a folder, and files that cannot hold marks are
            skipped.
        replace: Whether the detected languages replace the marks that the file already has. The user's
            corrections always do.

    Returns:
        Any messages for the user, such as that a correction could not be written.

    Raises:
        FileError: The format cannot hold marks, saved work cannot find its original file, or `path` is an
            input, has another format's extension or cannot be written.
    """
    source = work.source
    if source.files:
        return _mark_each(work, path, replace)
    if problem := why_unmarkable(source):
        raise FileError(f"{source.name or 'the text'}: {problem}")
    check_name(path, source.kind, source.name)
    source.protect([path])
    messages: list[str] = []
    with atomic_write(path) as file:
        file.writelines(compress_for(path, render_marked(work, replace, messages.append)))
    return messages


def marked_paths(source: Source, folder: str | Path) -> dict[str, Path]:
    """Returns where in `folder` `mark` writes each file of the collection `source`, by its label."""
    return {
        label: Path(folder, label + (own.reader.marked_as or ""))
        for label, _, own in source.files
        if own.reader.marker
    }


def _mark_each(work: Work, folder: str | Path, replace: bool) -> list[str]:
    """Marks the files of a collection. A failure is reported only after the rest have been written."""
    if not (paths := marked_paths(work.source, folder)):
        raise FileError(f"{work.source.name}: no file of this collection has a place for language marks")
    protect_inputs(paths.values(), [work.source.path, *work.source.origin.collection_places])
    problems, messages = [], []
    for (label, _, _), own in zip(work.source.files, work.per_file(), strict=True):
        try:
            if label in paths:
                make_folder(paths[label].parent)
                messages += [f"{label}: {each}" for each in mark(own, paths[label], replace=replace)]
        except FileError as error:
            problems.append(str(error))
    if problems:
        count = f"{len(problems):,} of {len(paths):,} copies could not be written"
        shown = problems if len(problems) <= _MOST_LISTED else [*problems[:_MOST_LISTED], "…"]
        raise FileError("\n".join([count + ":", *shown]))
    return messages


def render_marked(
    work: Work, replace: bool = False, tell: Callable[[str], object] = lambda _: None
) -> Iterator[bytes]:
    """Yields the bytes of the marked copy of `work`, a piece at a time.

    `replace` is as for `mark`. `tell` is called with each message for the user.
    """
    source = work.source
    if replace or work.settings.marks != "only":
        work = work.ignoring_marks()  # each marker keeps the file's labels by its format's own rules
    if source.origin.saved_as and source.original:
        # The marker parses the file again, and the release that saved the work may have read another text.
        work = realign(work, tell)
    with as_file_error(source.name):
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
    """Marks a table row by row, in constant memory, and returns the words that were left out.

    Args:
        path: The table.
        output: The copy to write. It is the same as `mark` would write.
        kind: A key of `READERS` whose entry has a `table`.
        track: Takes the rows' texts, and yields a result for each.
        replace: As for `mark`.
        encoding: As for `read`.
        choices: As for `read`.
    """
    check_name(output, kind, path)
    protect_inputs([output], [path])
    with as_file_error(path), open_decompressed(path) as file:
        table = resolve_name(f"langseam.formats.{READERS[kind].table}")(
            file, encoding, **choices_for(kind, choices)
        )
        with atomic_write(output) as copy:
            copy.writelines(compress_for(output, table.mark_rows(track, replace, {})))
    return tuple(table.left_out)


def why_unmarkable(source: Source) -> str | None:
    """Returns the reason why no marked copy of `source` can be made, or None if one can."""
    reader = source.reader
    if not reader.marker:
        return f"{reader.label} has no place for language marks: export it as .html or .docx instead"
    if source.original is None and not source.editable:
        return "it has moved or changed since the work was saved: put it beside the saved work"
    return None


def marked_extension(kind: str, name: str | PurePath) -> str:
    """Returns the extension for a marked copy of the file `name`, whose format is `kind`."""
    compressed = Path(name).suffix if inner_name(name) != Path(name) else ""
    return READERS[kind].marked_as or inner_name(name).suffix + compressed


def check_name(path: str | Path, kind: str, name: str | Path) -> None:
    """Raises a FileError if `path` has the extension of another format than the marked copy's.

    `name` is the file that is marked, and `kind` is its format.
    """
    right_extension, inner = marked_extension(kind, inner_name(name)), inner_name(path)
    given = inner.suffix.lower()
    fitting = () if READERS[kind].marked_as else READERS[kind].extensions
    if given not in (right_extension.lower(), *fitting) and (
        format_of(inner, READERS) or format_of(inner, EXPORTERS)
    ):
        raise FileError(
            f"{path}: the marked copy is not a {given} file: end its name with {right_extension or 'another'}"
        )
