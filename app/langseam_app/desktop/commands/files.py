"""Opening, saving and exporting. Whatever would lose work asks first."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from langseam import formats
from langseam.atomic import atomic_write
from langseam.errors import FileError
from langseam.formats import EXPORTERS, READERS
from langseam.formats.marking import marked_extension
from langseam.formats.recognising import kind_of
from langseam.formats.source import Source, Work
from langseam.formats.writing import split_path
from langseam.reports import curves
from langseam.summary import shares
from langseam_app.desktop.commands import file_dialogs
from langseam_app.desktop.commands.picture_dialog import PictureDialog
from langseam_app.desktop.model.document import Document, Stamp, check_size
from langseam_app.desktop.model.tail import ends_inside_a_character
from langseam_app.desktop.state import apart
from langseam_app.desktop.state.apart import call_apart, call_apart_if_long
from langseam_app.desktop.state.chores import Chores
from langseam_app.desktop.state.preferences import Preferences
from langseam_app.desktop.state.session import Session
from langseam_app.desktop.state.stamps import stamp_of, write_unless_changed
from langseam_app.desktop.state.worker import ignore
from langseam_app.desktop.views.plot.picture import PICTURES, as_png
from langseam_app.desktop.views.plot.view import PlotView
from langseam_app.desktop.views.widgets import Answer, ask, ask_text
from langseam_app.samples import SAMPLES

MAX_FILE_BYTES = 500_000_000


def read_source(path: str, encoding: str | None = None, choices: Mapping[str, str] | None = None) -> Source:
    read = partial(formats.read, path, encoding, max_bytes=MAX_FILE_BYTES, **choices or {})
    parsed = kind_of(path) != "text"
    large = os.path.isfile(path) and Path(path).stat().st_size > apart.LARGE  # noqa: PTH113 (it never raises)
    source = call_apart(read) if parsed and large else read()
    check_size(len(source.text), path)
    return source


class Files(QObject):
    written = Signal(str)  # a message for the status bar
    unfinished = Signal(str)  # the path of a file that may still be being written

    def __init__(self, window: QWidget, session: Session, chores: Chores) -> None:
        super().__init__(window)
        self._window, self._session, self._chores = window, session, chores
        self.chosen_encoding: str | None = None  # the user's, for the open file

    def new(self) -> None:
        self.unless_work_is_lost(lambda: self.show(Source("")))

    def ask_open(self) -> None:
        for path in file_dialogs.files_to_read(self._window, "Open"):
            self.open(path)

    def open(self, path: str, encoding: str | None = None, choices: Mapping[str, str] | None = None) -> None:
        """The question about unsaved work comes last, so it also covers what is typed during the reading."""

        def read() -> Callable[[], object]:
            stamp = stamp_of(path)
            try:
                source = read_source(path, encoding, choices)
            except FileError as error:
                # Where the command line would ask for an option, the window asks for its value.
                for name in READERS[kind_of(path)].choices:
                    if f"--{name}" in str(error) or name in (choices or ()):
                        return partial(self._ask_where, path, encoding, name, str(error))
                if kind_of(path) == "text" and not encoding and ends_inside_a_character(path):
                    return partial(self.unfinished.emit, path)
                raise
            return partial(self.unless_work_is_lost, partial(self.show, source, stamp, encoding))

        self._chores.call(f"Opening {Path(path).name}", read, lambda then: then(), cancellable=True)

    def _ask_where(self, path: str, encoding: str | None, name: str, problem: str) -> None:
        question = re.sub(f",? with --{name}", "", problem.removeprefix(f"{path}: "))
        if answer := ask_text(self._window, Path(path).name, question[:1].upper() + question[1:]):
            self.open(path, encoding, {name: answer})

    def unless_work_is_lost(self, proceed: Callable[[], object]) -> None:
        """Proceed once the work is saved, or the user has given it up."""
        document = self._session.document
        answer = Answer.Discard
        if document.modified:
            answer = ask(
                self._window,
                "Unsaved work",
                f"Save your changes to {document.name}?",
                "The text, the settings and your corrections are saved together as one file.",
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
        path = file_dialogs.file_to_write(self._window, "Save", "Saved work", self._suggested(ending))
        if path and formats.format_of(path, EXPORTERS) != "json":
            path += ".json"  # or it would reopen as plain text
            if Path(path).exists():  # and the dialog has not asked about replacing this one
                self._chores.failed.emit(f"{path} exists already, so nothing was saved: choose another name")
                return
        if path:
            self._save_to(path, stamp_of(path), then)

    def export(self, kind: str) -> None:
        exporter = EXPORTERS[kind]
        extension = exporter.extensions[0]
        # A Word file's copy must not be offered the name of the Word file.
        ending = (
            f"-{kind if formats.format_of(f'a{extension}', EXPORTERS) != kind else 'languages'}{extension}"
        )
        if path := file_dialogs.file_to_write(
            self._window, "Export", exporter.label, self._suggested(ending)
        ):
            doing, write = f"Writing {Path(path).name}", partial(formats.export, path=path, format=kind)
            self._with_work(doing, partial(self._write, doing, write, lambda: self._wrote(path)))

    def mark(self) -> None:
        """Write a copy of the user's own file. Their corrections go in, even over the author's marks."""
        source, answer = self._session.state.source, Answer.No
        if source.declared.marks:
            answer = ask(
                self._window,
                "Marked copy",
                "This file has language marks already. Keep them in the copy?",
                "Either way, your corrections go in.",
                Answer.No,
                Answer.Yes,
                Answer.Cancel,
                labels=("&Keep Them", "&Replace Them"),
            )
        name = f"{Path(source.name).stem}-marked{marked_extension(source.kind, source.name)}"
        if answer != Answer.Cancel and (
            path := file_dialogs.file_to_write(self._window, "Export", "Marked copy", name)
        ):
            doing, write = (
                f"Writing {Path(path).name}",
                partial(formats.mark, path=path, replace=answer == Answer.Yes),
            )
            self._with_work(doing, partial(self._write, doing, write, lambda: self._wrote(path)))

    def export_picture(self, kind: str, plot: PlotView) -> None:
        dialog = PictureDialog(self._session, plot)
        accepted, picture = dialog.exec(), dialog.picture
        dialog.deleteLater()
        name = self._suggested(f"-plot.{kind}")
        if accepted and (path := file_dialogs.file_to_write(self._window, "Export", PICTURES[kind], name)):
            if kind == "svg":
                self._write_pieces(path, [picture.svg(self._session)])
            else:
                self._write_pieces(path, map(as_png, [picture.image(self._session)]))

    def export_curves(self) -> None:
        """The main tracker's as `track --curves` gives them, and then those of the papers' model in view."""
        session, name = self._session, self._suggested("-curves.csv")
        if path := file_dialogs.file_to_write(self._window, "Export", "CSV of curves", name):
            source, paper = session.document.source, str(session.scheduler.paper_tracker)
            parts = [curves.curve_rows(source, session.document.settings)]
            if session.scheduler.comparing:
                parts.append(curves.curve_rows(source, session.document.settings_for(paper), f"{paper}:"))
            self._write_pieces(path, chain([curves.HEADER], *parts))

    def _write_pieces(self, path: str, pieces: Iterable[bytes]) -> None:
        """They are made in the background. Cancel leaves no file."""
        source = self._session.document.source

        def steps() -> Iterator[None]:
            source.protect([path])
            with atomic_write(path) as file:
                for piece in pieces:
                    file.write(piece)
                    yield None
            yield None

        self._chores.run(f"Writing {Path(path).name}", steps(), lambda _: self._wrote(path))

    def split(self) -> None:
        if folder := file_dialogs.folder_to_fill(self._window, "Choose a folder for one file a language"):
            self._with_work("Splitting the text", partial(self._split_into, folder))

    def _split_into(self, folder: str, work: Work) -> None:
        paths = [split_path(work.source, folder, tag) for tag in shares(work.corrected)]
        if names := [path.name for path in paths if os.path.lexists(path)]:
            listed = ", ".join(names[:8]) + (f" and {len(names) - 8} more" if len(names) > 8 else "")
            question, detail = f"Replace {listed}?", "The folder already holds a file of each of these names."
            if ask(self._window, "Replace files", question, detail, Answer.No, Answer.Yes) != Answer.Yes:
                return
        done = partial(self.written.emit, f"Wrote one file a language in {folder}")
        self._write("Splitting the text", partial(formats.split, folder=folder), done, work)

    def show(self, source: Source, stamp: Stamp | None = None, encoding: str | None = None) -> None:
        """The tracker and its settings carry over to another text, but not the choice of its languages."""
        earlier, self.chosen_encoding = self._session.document, encoding
        same = not earlier.text or (source.path and source.path == earlier.source.path)
        settings = earlier.settings if same else replace(earlier.settings, languages=None)
        self._session.open(Document(source, settings, stamp))
        if source.path and not any(Path(source.path) == sample.path for sample in SAMPLES):
            preferences = Preferences()
            preferences.add_recent(source.path)
            preferences.note_folder_of(source.path)

    def _suggested(self, ending: str) -> str:
        return Path(self._session.document.name).stem + ending

    def _save_to(self, path: str, known: Stamp | None, then: Callable[[], object]) -> None:
        """`known` is the version of the file that the user means to replace."""
        document, revision = self._session.document, self._session.document.revision
        doing = f"Saving {Path(path).name}"

        def write(work: Work) -> None:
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

        self._with_work(doing, write)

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

    def _with_work(self, doing: str, use: Callable[[Work], object]) -> None:
        """Finish the analysis, which can be cancelled, and then use the work as it stands now."""
        self._chores.run(doing, self._session.state.work(), lambda work: work and use(work))

    def _write(
        self, doing: str, write: Callable[[Work], object], then: Callable[[], object], work: Work
    ) -> None:
        self._chores.call(
            doing, partial(call_apart_if_long, write, work), lambda _: then(), cancellable=False
        )

    def _wrote(self, path: str) -> None:
        self.written.emit(f"Wrote {path}")
