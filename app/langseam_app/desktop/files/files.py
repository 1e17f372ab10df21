"""The commands that open and save files. Any that would lose unsaved work asks first."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar, cast

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from langseam import formats
from langseam.errors import FileError
from langseam.formats import EXPORTERS
from langseam.formats.detection import kind_of
from langseam.formats.errors import ChoiceNeeded, TextChoice
from langseam.formats.shared.folders import can_list
from langseam.formats.source import Source, Work
from langseam.settings import Settings
from langseam_app.counts import format_count
from langseam_app.desktop.document.document import Document
from langseam_app.desktop.document.omissions import FORMAT, choice_for, files_of
from langseam_app.desktop.document.tail import ends_inside_a_character
from langseam_app.desktop.files.text_choice_dialog import ask_text_choice
from langseam_app.desktop.jobs.file_reading import (
    Choices,
    FilesRead,
    Preview,
    preview_if_large,
    read_collection,
    read_source,
    unread_files_message,
)
from langseam_app.desktop.jobs.guarded_write import write_unless_changed
from langseam_app.desktop.jobs.job_queue import JobQueue
from langseam_app.desktop.jobs.subprocess_call import call_in_subprocess_if_large
from langseam_app.desktop.jobs.worker import ignore
from langseam_app.desktop.session.document_state import DocumentState
from langseam_app.desktop.session.preferences import Preferences
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.widgets import file_dialogs
from langseam_app.desktop.widgets.basic import Answer, ask
from langseam_app.file_version import FileVersion, version_of
from langseam_app.samples import is_sample

Returned = TypeVar("Returned")
# A file's label, the columns or tiers on offer, and those read at present.
_Question = tuple[str, TextChoice, Sequence[str]]


def _values_read(source: Source, text_choice: TextChoice) -> list[str]:
    """Returns the columns, sheets or tiers that the text came from, if its reader named them."""
    named = source.choices.get(text_choice.argument)
    return [named, *named.split(",")] if named else []


class Files(QObject):
    """Opens and saves the document of `session`, and remembers how it was read so as to read it again."""

    written = Signal(str)  # a message for the status bar
    shown = Signal()  # a text that was read is now the open document
    unfinished = Signal(str)  # the path of a file that may still be being written

    def __init__(self, window: QWidget, session: Session, job_queue: JobQueue) -> None:
        super().__init__(window)
        self._window, self._session, self._job_queue = window, session, job_queue
        self.chosen_encoding: str | None = None  # the encoding that the user chose for the open file
        self._paths: Sequence[str] = ()  # the paths that the open collection was read from
        # The user's reading choices by file label, which is "" for a single file.
        self._choices: Mapping[str, Choices] = {}
        self._before_preview: DocumentState | None = None
        job_queue.abandoned.connect(self._drop_preview)

    def new(self) -> None:
        """Replaces the document with an empty one."""
        self.confirm_unsaved_work(lambda: self.show(Source("")))

    def ask_open(self) -> None:
        """Asks for one or more files, and opens them."""
        if paths := file_dialogs.ask_files_to_read(self._window, "Open"):
            self.open(*paths)

    def ask_open_folder(self) -> None:
        """Asks for a folder, and opens its files as one collection."""
        if folder := file_dialogs.ask_folder(self._window, "Open every file in a folder"):
            self.open(folder)

    def open(self, *paths: str, encoding: str | None = None, choices: Choices | None = None) -> None:
        """Reads `paths` in the background, and shows them. Several files or a folder make one collection.

        `encoding` and `choices` (arguments of `formats.read`) apply only to a single file. The question about
        unsaved work comes after the reading, so that it also covers what was typed meanwhile.
        """
        if len(paths) > 1 or can_list(paths[0]):
            self._open_collection(paths, {}, {})
        else:
            self._read(
                Path(paths[0]).name, self._file_steps(paths[0], encoding, choices or {}), lambda then: then()
            )

    def read_again(self, encoding: str | None = None) -> None:
        """Opens the document's file again with the user's earlier choices, and in `encoding` if given."""
        path = self._session.document.source.path
        self.open(path, encoding=encoding or self.chosen_encoding, choices=self._choices.get(""))

    def include_left_out(self, source: Source, choice: str) -> None:
        """Reads again those files of `source` that had text left out, so as to include it.

        `choice` is the argument of `formats.read` to change. The user is asked for a column, sheet or tier,
        and "format" reads the files as plain text.
        """
        omitting = [
            (label, own, omission.text_choice)
            for label, own in files_of(source)
            for omission in [each for each in own.left_out if choice_for(each) == choice][:1]
        ]
        if choice == FORMAT:
            chosen: dict[str, Choices] = {label: {FORMAT: "text"} for label, _, _ in omitting}
        else:
            chosen = self._ask_choices(
                (label, text_choice, _values_read(own, text_choice))
                for label, own, text_choice in omitting
                if text_choice
            )
        choices = {**self._choices} | {
            label: {**self._choices.get(label, {}), **own} for label, own in chosen.items()
        }
        if chosen and source.files:
            known = {label: own for label, _, own in source.files if label not in chosen}
            self._open_collection(self._paths, choices, known)
        elif chosen:
            self.open(source.path, encoding=self.chosen_encoding, choices=choices[""])

    def _file_steps(
        self, path: str, encoding: str | None, choices: Choices
    ) -> Iterator[Preview | Callable[[], object]]:
        """Yields any preview, and last a function for the GUI thread that shows the file or asks about it."""
        version = version_of(path)
        try:
            yield from preview_if_large(path, encoding, choices)
            source = read_source(path, encoding, choices)
        except FileError as error:
            if isinstance(error, ChoiceNeeded) and error.text_choice.options:
                yield partial(self._ask_text_choice, path, encoding, choices, error.text_choice)
            elif kind_of(path) == "text" and not encoding and ends_inside_a_character(path):
                yield partial(self.unfinished.emit, path)
            else:
                raise
        else:
            show = partial(self.show, source, version, encoding, choices={"": choices})
            yield partial(self.confirm_unsaved_work, show)

    def _ask_text_choice(
        self, path: str, encoding: str | None, choices: Choices, text_choice: TextChoice
    ) -> None:
        self._drop_preview()
        if choice := ask_text_choice(self._window, Path(path).name, text_choice):
            self.open(path, encoding=encoding, choices={**choices, **choice})

    def _open_collection(
        self, paths: Sequence[str], choices: Mapping[str, Choices], known: Mapping[str, Source]
    ) -> None:
        def take(source: Source) -> None:
            unclear = (
                (label, text_choice, ())
                for label, _, text_choice in source.unreadable_files
                if text_choice and text_choice.options
            )
            if not choices and (chosen := self._ask_choices(unclear)):  # it asks only at the first reading
                self._open_collection(paths, chosen, {label: own for label, _, own in source.files})
            elif source.files:
                self.confirm_unsaved_work(partial(self.show, source, paths=paths, choices=choices))
            else:
                self._drop_preview()
                self._job_queue.failed.emit(unread_files_message(source))

        name = Path(paths[0]).absolute().name if len(paths) == 1 else "the files"
        self._read(name, read_collection(paths, choices, known), take)

    def _ask_choices(self, files: Iterable[_Question]) -> dict[str, Choices]:
        """Asks where each file's text is, and returns the choices by label.

        Files with the same columns or tiers share one question, and Cancel skips all that remain.
        """
        alike: dict[object, list[_Question]] = defaultdict(list)
        for label, text_choice, present in files:
            alike[text_choice.argument, *(each.value for each in text_choice.options)].append(
                (label, text_choice, present)
            )
        chosen: dict[str, Choices] = {}
        for (first, text_choice, present), *others in alike.values():
            subject = first or Path(self._session.document.source.path).name
            if others:
                subject += f", and of {format_count(len(others), 'other file')} like it"
            if not (choice := ask_text_choice(self._window, subject, text_choice, present)):
                break
            chosen |= dict.fromkeys([first, *(label for label, _, _ in others)], choice)
        return chosen

    def _read(
        self, name: str, steps: Iterable[Preview | FilesRead | Returned], then: Callable[[Returned], object]
    ) -> None:
        """Runs a reading job, showing its preview and its progress, and calls `then` with its last step."""

        def note(step: Preview | FilesRead | Returned) -> None:
            if isinstance(step, FilesRead):
                self._job_queue.report(f"Opening {name}: {step.done:,} of {step.total:,} files")
            elif isinstance(step, Preview) and not self._session.document.modified:
                self._before_preview = self._before_preview or self._session.state
                self._session.open(self._document(step.source, is_preview=True))

        self._job_queue.run(f"Opening {name}", steps, lambda last: then(cast(Returned, last)), each=note)

    def _drop_preview(self) -> None:
        """Restores the document from before the preview, which must not be taken for the whole text."""
        if earlier := self._before_preview:
            self._before_preview = None
            self._session.bind(earlier)

    def confirm_unsaved_work(self, proceed: Callable[[], object]) -> None:
        """Calls `proceed` once any unsaved work is saved or discarded, and never if the user cancels."""
        document = self._session.document
        answer = Answer.Discard
        if document.modified:
            answer = ask(
                self._window,
                "Unsaved work",
                f"Save your work on {document.name}?",
                "The text, the settings and your corrections are saved together as one JSON file.",
                Answer.Save,
                Answer.Discard,
                Answer.Cancel,
            )
        if answer == Answer.Save:
            self.save(lambda: self.confirm_unsaved_work(proceed))
        elif answer == Answer.Discard:
            proceed()

    def save(self, then: Callable[[], object] = ignore) -> None:
        """Saves the work, asking for a path if it has none, and calls `then` if that succeeds."""
        if path := self._session.document.saved_path:
            self._save_to(path, self._session.document.file_version, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] = ignore, ending: str = ".json") -> None:
        """Asks for a path, suggesting a name with this `ending`, and calls `then` once the work is saved."""
        path = file_dialogs.ask_file_to_write(
            self._window, "Save", "Saved work", self._session.document.stem + ending
        )
        if path and formats.format_of(path, EXPORTERS) != "json":
            path += ".json"  # or it would reopen as plain text
            if Path(path).exists():  # and the dialog has not asked about replacing this one
                self._job_queue.failed.emit(
                    f"{path} exists already, so nothing was saved: choose another name"
                )
                return
        if path:
            self._save_to(path, version_of(path), then)

    def show(
        self,
        source: Source,
        version: FileVersion | None = None,
        encoding: str | None = None,
        *,
        paths: Sequence[str] = (),
        choices: Mapping[str, Choices] | None = None,
    ) -> None:
        """Makes a source the open document, without asking about unsaved work.

        Args:
            source: The text that was read.
            version: The version of its file just before the reading.
            encoding: The encoding that the user chose. Like the next two, it is kept for reading again.
            paths: The paths that a collection was read from.
            choices: The user's reading choices, by file label.
        """
        self.chosen_encoding, self._paths, self._choices = encoding, paths, choices or {}
        self._before_preview = None
        self._session.open(self._document(source, version))
        if len(paths) < 2 and source.path and not is_sample(source.path):
            preferences = Preferences()
            preferences.add_recent(source.path)
            preferences.note_folder_of(source.path)
        self.shown.emit()

    def _document(
        self, source: Source, version: FileVersion | None = None, *, is_preview: bool = False
    ) -> Document:
        """Makes a document for `source`, with the present tracker and default parameters.

        Settings that were chosen in an empty window, or for the same file, were meant for this text, and
        stay.
        """
        earlier = self._session.document
        is_empty = not (earlier.text or earlier.can_undo)
        is_same = source.path and source.path == earlier.source.path
        settings = earlier.settings if is_empty or is_same else Settings.of(earlier.settings.tracker)
        learns = earlier.learns or earlier.is_settling
        return Document(source, settings, version, learns=learns, is_preview=is_preview)

    def _save_to(self, path: str, known: FileVersion | None, then: Callable[[], object]) -> None:
        """Saves to `path`, asking first if the file is no longer the `known` version."""
        document, revision = self._session.document, self._session.document.revision
        activity = f"Saving {Path(path).name}"

        def write(work: Work | None) -> None:
            assert work
            job = partial(
                call_in_subprocess_if_large, partial(formats.export, path=path, format="json"), work
            )
            self._job_queue.call(
                activity, partial(write_unless_changed, path, known, job), end, cancellable=False
            )

        def end(version: FileVersion | None) -> None:
            if version is None:
                self._ask_to_replace(path, then)
                return
            document.mark_saved(path, revision, version)
            Preferences().add_recent(path)
            if (origin := document.source.path) and not (document.opened_saved or is_sample(origin)):
                Preferences().note_saved_work(origin, path)
            self._session.changed.emit()
            self.written.emit(f"Saved {path}")
            then()

        self._job_queue.run(activity, self._session.state.work(), write)

    def _ask_to_replace(self, path: str, then: Callable[[], object]) -> None:
        theirs = version_of(path)
        answer = ask(
            self._window,
            "The file has changed",
            f"Another window or program has changed {Path(path).name} since you opened or saved it.",
            "If you replace it, those changes are lost. Save under another name to keep both.",
            Answer.No,
            Answer.Yes,
            Answer.Cancel,
            labels=("Save &As…", "&Replace"),
        )
        if answer == Answer.Yes:
            self._save_to(path, theirs, then)
        elif answer == Answer.No:
            self.save_as(then, "-copy.json")
