"""Writes a marked copy: the user's own file, with the languages added in that format's way."""

from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable, Iterator
from pathlib import Path, PurePath
from pkgutil import resolve_name

from langseam.errors import FileError
from langseam.formats.errors import as_file_error
from langseam.formats.exporting import make_folder
from langseam.formats.mark_limits import DEFAULT_LIMITS, MarkLimits, withheld_by, without
from langseam.formats.omissions import Omission
from langseam.formats.reading import choices_for, parse
from langseam.formats.receipt import Receipt, compare_marks, count_withheld
from langseam.formats.registry import EXPORTERS, READERS, format_of
from langseam.formats.saved.realigning import realign
from langseam.formats.shared.compression import compress_for, inner_name, open_decompressed
from langseam.formats.source import Source, Work
from langseam.result import Result
from langseam.runtime.safe_write import atomic_write, protect_inputs

_MOST_LISTED = 5  # failures in one message


def mark(
    work: Work, path: str | Path, *, replace: bool = False, limits: MarkLimits = DEFAULT_LIMITS
) -> Receipt:
    """Writes a copy of the file that the text came from, with its languages marked.

    Args:
        work: The source and its result.
        path: The copy to write. For a collection it is a folder, and files that cannot hold marks are
            skipped.
        replace: Whether the detected languages replace the marks that the file already has. The user's
            corrections always do.
        limits: Which languages to mark, and how sure they must be.

    Returns:
        What was added, changed and removed. Show its `messages` to your user.

    Raises:
        FileError: The format cannot hold marks, saved work cannot find its original file, or `path` is an
            input, has another format's extension or cannot be written.
    """
    source, receipt = work.source, Receipt()
    if source.files:
        paths = marked_paths(source, path)
        protect_inputs(paths.values(), [source.path, *source.origin.collection_places])

        def mark_file(label: str, own: Work) -> Receipt:
            make_folder(paths[label].parent)
            return mark(own, paths[label], replace=replace, limits=limits)

        return _for_each_file(work, mark_file)
    _refuse_if_unmarkable(source)
    source.protect([path])
    write_copy(path, source.kind, source.name, render_marked(work, replace, limits, receipt))
    return receipt


def preview_marks(work: Work, *, replace: bool = False, limits: MarkLimits = DEFAULT_LIMITS) -> Receipt:
    """Returns what `mark` would return for `work`, `replace` and `limits`, and writes nothing.

    Example:
        >>> from langseam import track_file
        >>> preview_marks(track_file("sample_texts/interview.cha"), limits=MarkLimits(only=["fi"])).changes
        Counter()
    """
    if work.source.files:
        return _for_each_file(work, lambda _, own: preview_marks(own, replace=replace, limits=limits))
    deque(render_marked(work, replace, limits, receipt := Receipt()), maxlen=0)
    return receipt


def marked_paths(source: Source, folder: str | Path) -> dict[str, Path]:
    """Returns where in `folder` `mark` writes each file of the collection `source`, by its label."""
    return {
        label: Path(folder, label + (own.reader.marked_as or ""))
        for label, _, own in source.files
        if own.reader.marker
    }


def _for_each_file(work: Work, mark_file: Callable[[str, Work], Receipt]) -> Receipt:
    """Adds up the receipts of a collection's files. A failure is raised only after the rest are done."""
    if not (count := sum(bool(each.source.reader.marker) for each in work.source.files)):
        raise FileError(f"{work.source.name}: no file of this collection has a place for language marks")
    problems, total = [], Receipt()
    for (label, _, source), own in zip(work.source.files, work.per_file(), strict=True):
        try:
            if source.reader.marker:
                total.add(mark_file(label, own), f"{label}: ")
        except FileError as error:
            problems.append(str(error))
    if problems:
        shown = problems if len(problems) <= _MOST_LISTED else [*problems[:_MOST_LISTED], "…"]
        raise FileError("\n".join([f"{len(problems):,} of {count:,} copies could not be written:", *shown]))
    return total


def write_copy(path: str | Path, kind: str, name: str, pieces: Iterable[bytes]) -> None:
    """Writes to `path` the `pieces` of a marked copy of the file `name`, whose format is `kind`."""
    check_name(path, kind, name)
    with atomic_write(path) as file:
        file.writelines(compress_for(path, pieces))


def render_marked(
    work: Work, replace: bool = False, limits: MarkLimits = DEFAULT_LIMITS, receipt: Receipt | None = None
) -> Iterator[bytes]:
    """Yields the bytes of the marked copy of the one file of `work`, a piece at a time.

    `replace` and `limits` are as for `mark`. Any `receipt` is complete once the last piece has been taken.
    """
    _refuse_if_unmarkable(work.source)
    messages = receipt.messages if receipt else []
    if replace or work.settings.marks != "only":
        work = work.ignoring_marks()  # each marker keeps the file's labels by its format's own rules
    if work.source.origin.saved_as and work.source.original:
        # The marker parses the file again, and the release that saved the work may have read another text.
        work = realign(work, messages.append)
    withheld = withheld_by(limits, work)
    source, pieces, changes = work.source, [], None
    with as_file_error(source.name):
        for piece in resolve_name(f"langseam.formats.{source.reader.marker}")(
            without(withheld, work), replace
        ):
            if isinstance(piece, str):
                messages.append(piece)
            elif isinstance(piece, Counter):
                changes = piece
            else:
                pieces.append(piece)
                yield piece
    if receipt:
        receipt.add(
            compare_marks(source, _read_back(source, pieces)) if changes is None else Receipt(changes)
        )
        receipt.withheld.update(count_withheld(withheld, work, replace))


def _read_back(source: Source, pieces: list[bytes]) -> Source:
    """Reads the marked copy of `source`, so that the receipt counts only what is really in it."""
    if (content := b"".join(pieces)) == source.original:
        return source
    encoding = source.encoding if source.original else None  # edited Markdown may be written in another
    return parse(content, source.name, encoding, format=source.kind, **source.choices)


class StreamedTable:
    """A table that is marked row by row, in constant memory.

    Args:
        path: The table.
        kind: A key of `READERS` whose entry has a `table`.
        encoding: As for `read`.
        choices: As for `read`.
    """

    def __init__(self, path: str, kind: str, encoding: str | None = None, **choices: str) -> None:
        self.left_out: tuple[Omission, ...] = ()  # known once the copy is complete
        self._path, self._kind, self._encoding, self._choices = path, kind, encoding, choices

    def render_marked(
        self, track: Callable[[Iterable[str]], Iterator[Result]], replace: bool, receipt: Receipt
    ) -> Generator[bytes, None, None]:
        """Yields what the function `render_marked` would for `replace` and `receipt`, with no limits.

        `track` takes the rows' texts, and yields a result for each.
        """
        with as_file_error(self._path), open_decompressed(self._path) as file:
            table = resolve_name(f"langseam.formats.{READERS[self._kind].table}")(
                file, self._encoding, **choices_for(self._kind, self._choices)
            )
            for piece in table.mark_rows(track, replace, {}):
                if isinstance(piece, Counter):
                    receipt.changes.update(piece)
                else:
                    yield piece
        self.left_out = tuple(table.left_out)


def _refuse_if_unmarkable(source: Source) -> None:
    if problem := why_unmarkable(source):
        raise FileError(f"{source.name or 'the text'}: {problem}")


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
