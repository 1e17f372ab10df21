"""The Export commands. Each covers the whole text or collection, and asks before it replaces a file."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from langseam import formats
from langseam.formats import EXPORTERS
from langseam.formats.exporting import split_path
from langseam.formats.exports import curves, summary_tables
from langseam.formats.exports.chart import ChartStyle, chart
from langseam.formats.marking import marked_extension, marked_paths
from langseam.formats.receipt import Receipt
from langseam.formats.saved.source_names import source_with_relative_names, with_relative_names
from langseam.formats.source import Work
from langseam.runtime.safe_write import atomic_write
from langseam.summary import character_shares
from langseam_app.counts import format_count
from langseam_app.desktop.document.summaries import named_summary
from langseam_app.desktop.files.mark_dialog import MarkDialog, describe_receipt
from langseam_app.desktop.jobs.job_queue import JobQueue
from langseam_app.desktop.jobs.subprocess_call import call_in_subprocess_if_large
from langseam_app.desktop.jobs.worker import one_step
from langseam_app.desktop.plot.picture import PICTURES, as_png
from langseam_app.desktop.plot.picture_dialog import PictureDialog
from langseam_app.desktop.plot.view import PlotView
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.widgets import file_dialogs
from langseam_app.desktop.widgets.basic import Answer, ask
from langseam_app.earlier_outputs import recording_outputs


def _mark_and_record(mark: Callable[..., Receipt], work: Work, path: str) -> Receipt:
    """Marks a collection into the folder `path`, and records the copies so that it opens without them."""
    messages: list[str] = []
    copies = [*marked_paths(work.source, path).values()]
    with recording_outputs(path, copies, [work.source.path], messages.append):
        receipt = mark(work, path)
    receipt.messages += messages
    return receipt


class Exports(QObject):
    """Asks where each export should go, and writes it in the background."""

    written = Signal(str)  # a message for the status bar
    marked = Signal(str)  # the receipt for a marked copy
    warned = Signal(str)  # the same, if it says that some marks could not be written

    def __init__(self, window: QWidget, session: Session, job_queue: JobQueue) -> None:
        super().__init__(window)
        self._window, self._session, self._job_queue = window, session, job_queue

    def export(self, kind: str) -> None:
        """Exports the result in the format `kind`, a key of `EXPORTERS`."""
        exporter = EXPORTERS[kind]
        extension = exporter.extensions[0]
        # The suffix keeps the suggested name from being that of the open file.
        ending = (
            f"-{kind if formats.format_of(f'a{extension}', EXPORTERS) != kind else 'languages'}{extension}"
        )
        if path := file_dialogs.ask_file_to_write(
            self._window, "Export", exporter.label, self._session.document.stem + ending
        ):
            self._write_work(path, partial(formats.export, path=path, format=kind))

    def mark(self) -> None:
        """Shows what a marked copy of each open file would change, and writes what the user then chooses."""
        self._with_work("Counting the marks", self._preview_marks)

    def _preview_marks(self, work: Work) -> None:
        source, dialog = work.source, MarkDialog(self._window, work)
        accepted, mark = dialog.exec(), partial(formats.mark, **dialog.choices)
        dialog.deleteLater()
        if accepted and source.files:
            self._mark_each(work, mark)
        elif accepted:
            stem = Path(source.name).stem or self._session.document.stem
            name = f"{stem}-marked{marked_extension(source.kind, source.name)}"
            if path := file_dialogs.ask_file_to_write(self._window, "Export", "Marked copy", name):
                self._write_marked(work, path, mark, f"Wrote {Path(path).name}")

    def _mark_each(self, work: Work, mark: Callable[..., Receipt]) -> None:
        if folder := file_dialogs.ask_folder(self._window, "Choose a folder for the marked copies"):
            paths = marked_paths(work.source, folder).values()
            message = f"Wrote {format_count(len(paths), 'marked file')} in {folder}"
            if unmarkable := len(work.source.files) - len(paths):
                message += f", and passed over {unmarkable:,} with no place for marks"
            if self._may_replace(paths):
                self._write_marked(work, folder, partial(_mark_and_record, mark), message)

    def _write_marked(self, work: Work, path: str, mark: Callable[..., Receipt], message: str) -> None:
        def done(receipt: Receipt) -> None:
            (self.warned if receipt.messages else self.marked).emit(
                " ".join([f"{message}.", *describe_receipt(receipt)])
            )

        job = partial(call_in_subprocess_if_large, partial(mark, path=path), work)
        self._job_queue.call(f"Writing {Path(path).name}", job, done, cancellable=False)

    def export_summary(self, by: tuple[str, ...]) -> None:
        """Exports the summary as CSV, grouped by the fields `by`."""
        self._export_summed_up(
            "CSV of the summary",
            "csv",
            lambda work, path: summary_tables.summary(with_relative_names(work, path), by),
        )

    def export_chart(self, by: tuple[str, ...]) -> None:
        """Exports the summary's chart as SVG, grouped by the fields `by`, in the window's colours."""
        style = ChartStyle(colours=self._session.colours.names(self._session.findings.shares))
        self._export_summed_up(
            "Chart of the summary",
            "svg",
            lambda work, _: one_step(lambda: chart(named_summary(work, by), style)),
        )

    def _export_summed_up(
        self, label: str, extension: str, render: Callable[[Work, str], Iterable[bytes]]
    ) -> None:
        name = f"{self._session.document.stem}-summary.{extension}"
        if self._job_queue.activity:
            self.written.emit(f"{self._job_queue.activity}: wait for that first.")
        elif path := file_dialogs.ask_file_to_write(self._window, "Export", label, name):
            self._with_work("Summing up", lambda work: self._write_pieces(path, render(work, path)))

    def export_picture(self, kind: str, plot: PlotView) -> None:
        """Asks for a picture's options, and exports `plot` in the format `kind`, "png" or "svg"."""
        dialog = PictureDialog(self._session, plot)
        accepted, picture = dialog.exec(), dialog.picture
        dialog.deleteLater()
        name = f"{self._session.document.stem}-plot.{kind}"
        if accepted and (
            path := file_dialogs.ask_file_to_write(self._window, "Export", PICTURES[kind], name)
        ):
            if kind == "svg":
                self._write_pieces(path, [picture.svg(self._session)])
            else:
                self._write_pieces(path, map(as_png, [picture.image(self._session)]))

    def export_curves(self) -> None:
        """Exports as CSV the main tracker's curves, as `track --curves` does, and then the paper model's."""
        session, name = self._session, f"{self._session.document.stem}-curves.csv"
        if path := file_dialogs.ask_file_to_write(self._window, "Export", "CSV of curves", name):
            source, paper = (
                source_with_relative_names(session.document.source, path),
                str(session.scheduler.paper_tracker),
            )
            parts = [curves.curve_rows(source, session.document.settings)]
            if session.scheduler.comparing:
                parts.append(curves.curve_rows(source, session.document.settings_for(paper), f"{paper}:"))
            self._write_pieces(path, chain([curves.HEADER], *parts))

    def _write_pieces(self, path: str, pieces: Iterable[bytes]) -> None:
        """Writes `pieces` to `path`, iterating over them in the background. Cancelling writes nothing."""
        source = self._session.document.source

        def steps() -> Iterator[None]:
            source.protect([path])
            with atomic_write(path) as file:
                for piece in pieces:
                    file.write(piece)
                    yield None
            yield None

        self._job_queue.run(
            f"Writing {Path(path).name}", steps(), lambda _: self.written.emit(f"Wrote {path}")
        )

    def split(self) -> None:
        """Asks for a folder, and writes each language's text to a file of its own there."""
        if folder := file_dialogs.ask_folder(self._window, "Choose a folder for the languages' files"):
            self._with_work("Splitting the text", partial(self._split_into, folder))

    def _split_into(self, folder: str, work: Work) -> None:
        paths = [split_path(work.source, folder, tag) for tag in character_shares(work.corrected)]
        if self._may_replace(paths):
            message = f"Wrote a file for each language in {folder}"
            self._write("Splitting the text", partial(formats.split, folder=folder), message, work)

    def _may_replace(self, paths: Iterable[Path]) -> bool:
        if not (names := [path.name for path in paths if os.path.lexists(path)]):
            return True
        listed = ", ".join(names[:8]) + (f" and {len(names) - 8:,} more" if len(names) > 8 else "")
        question, detail = f"Replace {listed}?", "The folder already holds a file of each of these names."
        return ask(self._window, "Replace files", question, detail, Answer.No, Answer.Yes) == Answer.Yes

    def _with_work(self, activity: str, use: Callable[[Work], object]) -> None:
        """Completes the analysis as a job that can be cancelled, and then calls `use` with the work."""
        self._job_queue.run(activity, self._session.state.work(), lambda work: work and use(work))

    def _write(self, activity: str, write: Callable[[Work], object], message: str, work: Work) -> None:
        job = partial(call_in_subprocess_if_large, write, work)
        self._job_queue.call(activity, job, lambda _: self.written.emit(message), cancellable=False)

    def _write_work(self, path: str, write: Callable[[Work], object]) -> None:
        activity = f"Writing {Path(path).name}"
        self._with_work(activity, partial(self._write, activity, write, f"Wrote {path}"))
