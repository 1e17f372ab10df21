"""The commands that make the open document learn from other files."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from langseam.formats.saved.provenance import is_unchanged
from langseam.formats.shared.safe_text import printable
from langseam.settings import LearntFile
from langseam_app.counts import format_count
from langseam_app.desktop.jobs.job_queue import JobQueue
from langseam_app.desktop.jobs.worker import Worker
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.widgets import file_dialogs

_MOST_LISTED = 4  # files or messages


class LearnFromCommands(QObject):
    """Chooses the files that the document in `session` learns from, in a dialog over `window`."""

    told = Signal(str)  # a message for the user

    def __init__(self, window: QWidget, session: Session, job_queue: JobQueue) -> None:
        super().__init__(window)
        self._window, self._session, self._job_queue = window, session, job_queue
        self._checker = Worker(self)
        session.settings_changed.connect(self._check_files)

    @property
    def files(self) -> tuple[LearntFile, ...]:
        """The files that the document learns from."""
        return self._session.document.settings.learn_from

    def ask(self) -> None:
        """Asks for files, and learns from them and from those that were chosen before."""
        title = "Learn from saved work, word lists or labelled corpora"
        if not (paths := file_dialogs.ask_files_to_read(self._window, title)):
            return
        document, earlier, messages = self._session.document, self.files, list[str]()
        settings = replace(document.settings, learn_from=())

        def learn() -> tuple[LearntFile, ...]:
            from langseam.review.learning_from import learn_from_files

            kept = (each.path for each in earlier if each.path.is_file())
            return learn_from_files(
                settings, [*kept, *paths], document.source.choices, messages.append
            ).learn_from

        def finish(files: tuple[LearntFile, ...]) -> None:
            if self._session.document is document:
                self._session.learn_from(files)
                report = (
                    f"This text now learns from {_names(files)}. Words that change get a dashed underline"
                )
                self.told.emit(
                    "\n".join(f"{printable(each)}." for each in [report, *messages[:_MOST_LISTED]])
                )

        self._job_queue.call("Learning from the files", learn, finish, cancellable=True)

    def stop(self) -> None:
        """Takes back all that was learnt from files."""
        self._session.learn_from(())

    def _check_files(self) -> None:
        """Drops any file that is gone, unless a saved result still holds what it taught."""
        files = self.files
        self._checker.cancel()
        if files and not self._session.document.saved:
            self._checker.call(lambda: tuple(filter(is_unchanged, files)), partial(self._keep, files))

    def _keep(self, files: tuple[LearntFile, ...], present: tuple[LearntFile, ...]) -> None:
        if gone := tuple(each for each in files if each not in present):
            self._session.learn_from(present)
            self.told.emit(
                printable(f"This text no longer learns from what has moved or changed: {_names(gone)}.")
            )


def _names(files: tuple[LearntFile, ...]) -> str:
    if len(files) > _MOST_LISTED:
        return format_count(len(files), "file")
    return ", ".join(Path(each.name).name for each in files)
