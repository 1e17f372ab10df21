"""Brings back the work that a crash left behind, one copy at a time."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from langseam.errors import LangseamError
from langseam.formats.source import Source
from langseam_app.desktop.document.document import Document
from langseam_app.desktop.files.files import Files
from langseam_app.desktop.jobs.file_reading import read_source
from langseam_app.desktop.jobs.job_queue import JobQueue
from langseam_app.desktop.session.recovery import Recovery, set_aside
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.widgets.notice import Notice

UNSAVED = "This is unsaved work from a run that ended suddenly. Save it to keep it."


def _first_readable(copies: list[Path]) -> tuple[Source | None, list[Path]]:
    """Returns the work in the first readable copy, and the new paths of the damaged copies before it."""
    damaged: list[Path] = []
    for copy in copies:
        try:
            return read_source(str(copy), choices={"format": "json"}), damaged
        except LangseamError:
            damaged.append(set_aside(copy))
    return None, damaged


class RecoveryCommands(QObject):
    """The commands that offer and open abandoned recovery copies. `Recovery` writes the copies."""

    def __init__(
        self, session: Session, recovery: Recovery, job_queue: JobQueue, files: Files, notice: Notice
    ) -> None:
        super().__init__(session)
        self._session, self._recovery, self._job_queue = session, recovery, job_queue
        self._files, self._notice = files, notice
        files.written.connect(self._note_saved)

    def offer(self) -> None:
        """Shows a notice with a button that recovers the work."""
        self._notice.tell("There is unsaved work from a run that ended suddenly.", "Recover", self.recover)

    def recover(self) -> None:
        """Opens the newest abandoned copy that can be read, and sets aside any damaged ones before it."""
        read = partial(_first_readable, self._recovery.abandoned())
        self._job_queue.call(
            "Recovering unsaved work", read, lambda found: self._take(*found), cancellable=True
        )

    def _note_saved(self) -> None:
        if self._notice.withdraw(UNSAVED) and self._recovery.abandoned():
            self.offer()

    def _take(self, source: Source | None, damaged: list[Path]) -> None:
        warnings = [f"A copy of unsaved work cannot be read. It is kept as {path}" for path in damaged]
        if warnings:
            self._notice.warn("\n".join(warnings))
        if source:
            self._files.confirm_unsaved_work(partial(self._show, source, warnings))

    def _show(self, source: Source, warnings: list[str]) -> None:
        self._recovery.adopt(Path(source.path))
        self._session.open(Document.recovered(source, self._session.document.settings))
        offer = "Recover the Next" if self._recovery.abandoned() else ""
        self._notice.tell("\n".join([UNSAVED, *warnings]), offer, self.recover)
