"""Opening and saving. Whatever would lose work asks first."""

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
from langseam.formats.errors import Offer, Unclear
from langseam.formats.shared.folders import can_list
from langseam.formats.source import Source, Work
from langseam.settings import Settings
from langseam_app.desktop.document.display_text import counted
from langseam_app.desktop.document.document import Document, Stamp
from langseam_app.desktop.document.omissions import FORMAT, choice_for, files_of
from langseam_app.desktop.document.tail import ends_inside_a_character
from langseam_app.desktop.files.text_choice_dialog import ask_where
from langseam_app.desktop.jobs.file_reading import (
    Choices,
    Head,
    Headway,
    read_collection,
    read_head,
    read_source,
    unread_news,
)
from langseam_app.desktop.jobs.file_version import stamp_of, write_unless_changed
from langseam_app.desktop.jobs.job_queue import Chores
from langseam_app.desktop.jobs.subprocess_call import call_apart_if_long
from langseam_app.desktop.jobs.worker import ignore
from langseam_app.desktop.session.document_state import DocumentState
from langseam_app.desktop.session.preferences import Preferences
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.widgets import file_dialogs
from langseam_app.desktop.widgets.basic import Answer, ask
from langseam_app.samples import SAMPLES

Returned = TypeVar("Returned")
_Question = tuple[str, Offer, Sequence[str]]  # a file's label, what to choose among, and what is read now


def _values_read(source: Source, offer: Offer) -> list[str]:
    """The columns, sheets or tiers that the text came from, if its reader named them."""
    named = source.choices.get(offer.choice)
    return [named, *named.split(",")] if named else []


class Files(QObject):
    written = Signal(str)  # a message for the status bar
    unfinished = Signal(str)  # the path of a file that may still be being written

    def __init__(self, window: QWidget, session: Session, chores: Chores) -> None:
        super().__init__(window)
        self._window, self._session, self._chores = window, session, chores
        self.chosen_encoding: str | None = None  # the user's, for the open file
        self._paths: Sequence[str] = ()  # those that a collection was opened from
        self._choices: Mapping[str, Choices] = {}  # the user's, by label: a single file's is ""
        self._before_head: DocumentState | None = None
        chores.abandoned.connect(self._drop_head)

    def new(self) -> None:
        self.unless_work_is_lost(lambda: self.show(Source("")))

    def ask_open(self) -> None:
        if paths := file_dialogs.files_to_read(self._window, "Open", several=True):
            self.open(*paths)

    def ask_open_folder(self) -> None:
        if folder := file_dialogs.folder(self._window, "Open every file in a folder"):
            self.open(folder)

    def open(self, *paths: str, encoding: str | None = None, choices: Choices | None = None) -> None:
        """Several files, or a folder, open as one collection.

        The question about unsaved work comes last, so it also covers what is typed during the reading.
        """
        if len(paths) > 1 or can_list(paths[0]):
            self._open_collection(paths, {}, {})
        else:
            self._read(
                Path(paths[0]).name, self._file_steps(paths[0], encoding, choices or {}), lambda then: then()
            )

    def read_again(self, encoding: str | None = None) -> None:
        """Open the document's file with the choices that the user made for it, and in `encoding` if given."""
        path = self._session.document.source.path
        self.open(path, encoding=encoding or self.chosen_encoding, choices=self._choices.get(""))

    def include_left_out(self, source: Source, choice: str) -> None:
        """Ask for the column, sheet or tier, or take plain text as the format, and read the files again."""
        omitting = [
            (label, own, omission.offer)
            for label, own in files_of(source)
            for omission in [each for each in own.left_out if choice_for(each) == choice][:1]
        ]
        if choice == FORMAT:
            chosen: dict[str, Choices] = {label: {FORMAT: "text"} for label, _, _ in omitting}
        else:
            chosen = self._ask_choices(
                (label, offer, _values_read(own, offer)) for label, own, offer in omitting if offer
            )
        choices = {**self._choices} | {
            label: {**self._choices.get(label, {}), **own} for label, own in chosen.items()
        }
        if chosen and source.members:
            known = {label: own for label, _, own in source.members if label not in chosen}
            self._open_collection(self._paths, choices, known)
        elif chosen:
            self.open(source.path, encoding=self.chosen_encoding, choices=choices[""])

    def _file_steps(
        self, path: str, encoding: str | None, choices: Choices
    ) -> Iterator[Head | Callable[[], object]]:
        stamp = stamp_of(path)
        try:
            yield from read_head(path, encoding, choices)
            source = read_source(path, encoding, choices)
        except FileError as error:
            if isinstance(error, Unclear) and error.offer.options:
                yield partial(self._ask_where, path, encoding, choices, error.offer)
            elif kind_of(path) == "text" and not encoding and ends_inside_a_character(path):
                yield partial(self.unfinished.emit, path)
            else:
                raise
        else:
            show = partial(self.show, source, stamp, encoding, choices={"": choices})
            yield partial(self.unless_work_is_lost, show)

    def _ask_where(self, path: str, encoding: str | None, choices: Choices, offer: Offer) -> None:
        self._drop_head()
        if choice := ask_where(self._window, Path(path).name, offer):
            self.open(path, encoding=encoding, choices={**choices, **choice})

    def _open_collection(
        self, paths: Sequence[str], choices: Mapping[str, Choices], known: Mapping[str, Source]
    ) -> None:
        def take(source: Source) -> None:
            unclear = ((label, offer, ()) for label, _, offer in source.unread if offer and offer.options)
            if chosen := {} if choices else self._ask_choices(unclear):
                self._open_collection(paths, chosen, {label: own for label, _, own in source.members})
            elif source.members:
                self.unless_work_is_lost(partial(self.show, source, paths=paths, choices=choices))
            else:
                self._drop_head()
                self._chores.failed.emit(unread_news(source))

        name = Path(paths[0]).absolute().name if len(paths) == 1 else "the files"
        self._read(name, read_collection(paths, choices, known), take)

    def _ask_choices(self, files: Iterable[_Question]) -> dict[str, Choices]:
        """By label. Files with the same columns or tiers share one question, and Cancel ends them all."""
        alike: dict[object, list[_Question]] = defaultdict(list)
        for label, offer, present in files:
            alike[offer.choice, *(each.value for each in offer.options)].append((label, offer, present))
        chosen: dict[str, Choices] = {}
        for (first, offer, present), *others in alike.values():
            subject = first or Path(self._session.document.source.path).name
            subject += f", and of {counted(len(others), 'other file')} like it" * bool(others)
            if not (choice := ask_where(self._window, subject, offer, present)):
                break
            chosen |= dict.fromkeys([first, *(label for label, _, _ in others)], choice)
        return chosen

    def _read(
        self, name: str, steps: Iterable[Head | Headway | Returned], then: Callable[[Returned], object]
    ) -> None:
        def note(step: Head | Headway | Returned) -> None:
            if isinstance(step, Headway):
                self._chores.report(f"Opening {name}: {step.done:,} of {step.total:,} files")
            elif isinstance(step, Head) and not self._session.document.modified:
                self._before_head = self._before_head or self._session.state
                self._session.open(self._document(step.source, is_head=True))

        self._chores.run(f"Opening {name}", steps, lambda last: then(cast(Returned, last)), each=note)

    def _drop_head(self) -> None:
        """The start of a text must not pass for the whole."""
        if earlier := self._before_head:
            self._before_head = None
            self._session.bind(earlier)

    def unless_work_is_lost(self, proceed: Callable[[], object]) -> None:
        """Proceed once the work is saved, or the user has given it up."""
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
            self.save(lambda: self.unless_work_is_lost(proceed))
        elif answer == Answer.Discard:
            proceed()

    def save(self, then: Callable[[], object] = ignore) -> None:
        if path := self._session.document.saved_path:
            self._save_to(path, self._session.document.stamp, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] = ignore, ending: str = ".json") -> None:
        path = file_dialogs.file_to_write(
            self._window, "Save", "Saved work", self._session.document.stem + ending
        )
        if path and formats.format_of(path, EXPORTERS) != "json":
            path += ".json"  # or it would reopen as plain text
            if Path(path).exists():  # and the dialog has not asked about replacing this one
                self._chores.failed.emit(f"{path} exists already, so nothing was saved: choose another name")
                return
        if path:
            self._save_to(path, stamp_of(path), then)

    def show(
        self,
        source: Source,
        stamp: Stamp | None = None,
        encoding: str | None = None,
        *,
        paths: Sequence[str] = (),
        choices: Mapping[str, Choices] | None = None,
    ) -> None:
        """`encoding`, `paths` and `choices` are what the user gave, and are kept for reading it again."""
        self.chosen_encoding, self._paths, self._choices = encoding, paths, choices or {}
        self._before_head = None
        self._session.open(self._document(source, stamp))
        if len(paths) < 2 and source.path and not any(Path(source.path) == sample.path for sample in SAMPLES):
            preferences = Preferences()
            preferences.add_recent(source.path)
            preferences.note_folder_of(source.path)

    def _document(self, source: Source, stamp: Stamp | None = None, *, is_head: bool = False) -> Document:
        """Another text starts from the default settings, but for the tracker, which the toolbar shows.

        Settings that were chosen in an empty window, or for the same file, were meant for this text.
        """
        earlier = self._session.document
        is_empty = not (earlier.text or earlier.can_undo)
        is_same = source.path and source.path == earlier.source.path
        settings = earlier.settings if is_empty or is_same else Settings.of(earlier.settings.tracker)
        return Document(source, settings, stamp, learns=earlier.learns, is_head=is_head)

    def _save_to(self, path: str, known: Stamp | None, then: Callable[[], object]) -> None:
        """`known` is the version of the file that the user means to replace."""
        document, revision = self._session.document, self._session.document.revision
        doing = f"Saving {Path(path).name}"

        def write(work: Work | None) -> None:
            assert work
            job = partial(call_apart_if_long, partial(formats.export, path=path, format="json"), work)
            self._chores.call(doing, partial(write_unless_changed, path, known, job), end, cancellable=False)

        def end(stamp: Stamp | None) -> None:
            if stamp is None:
                self._ask_to_replace(path, then)
                return
            document.mark_saved(path, revision, stamp)
            Preferences().add_recent(path)
            self._session.changed.emit()
            self.written.emit(f"Saved {path}")
            then()

        self._chores.run(doing, self._session.state.work(), write)

    def _ask_to_replace(self, path: str, then: Callable[[], object]) -> None:
        theirs = stamp_of(path)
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
