"""Watches the open file for changes on disk."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from langseam.errors import LangseamError
from langseam.formats.source import Source
from langseam_app.desktop.document.tail import Tail
from langseam_app.desktop.files.files import Files
from langseam_app.desktop.jobs.job_queue import JobQueue
from langseam_app.desktop.jobs.worker import Worker
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.widgets.notice import Notice
from langseam_app.file_version import FileVersion, version_of

POLL_EVERY = 250  # milliseconds


class FileWatch(QObject):
    """Appends what the document's file gains while it is followed, or else offers to reload it.

    It polls, since that survives log rotation, and works on network drives, which send no notifications.
    """

    changed = Signal()  # `following` may have changed

    def __init__(self, session: Session, job_queue: JobQueue, files: Files, notice: Notice) -> None:
        super().__init__(session)
        self._session, self._job_queue, self._files, self._notice = session, job_queue, files, notice
        self.following = False
        self._tail: Tail | None = None  # kept through a pause in following
        self._unshown = ""  # text that was read during Play, and is held back until Play ends
        self._offered: FileVersion | None = None
        self._worker = Worker(self)
        self._worker.failed.connect(self._fail)
        self._timer = QTimer(self, interval=POLL_EVERY)
        self._timer.timeout.connect(self._poll)
        self._timer.start()
        session.opened.connect(self._start_over)
        files.unfinished.connect(self._offer_unfinished)

    @property
    def can_follow(self) -> bool:
        """Whether the document came from a text file, and is neither saved work nor a preview."""
        document, source = self._session.document, self._session.document.source
        return bool(source.encoding and source.path and not (document.opened_saved or document.is_preview))

    def toggle(self) -> None:
        """Starts or pauses following the file."""
        self.following = not self.following
        if self.following:
            self._notice.hide()
            self._session.select(len(self._session.document.text))
        self.changed.emit()

    def close(self) -> None:
        """Stops watching for good, and closes the file."""
        self._timer.stop()
        self._start_over()

    def _start_over(self) -> None:
        self._worker.cancel()
        if self._tail:
            self._worker.call(self._tail.close)
        self.following, self._tail, self._unshown, self._offered = False, None, "", None
        self.changed.emit()

    def _poll(self) -> None:
        document = self._session.document
        if self._worker.busy or self._job_queue.activity:
            return
        if not self.following:
            if document.file and document.file_version:
                self._worker.call(
                    partial(version_of, document.file), partial(self._compare, document.file_version)
                )
        elif self._tail:
            path, tail = document.source.path, self._tail
            self._worker.call(lambda: (version_of(path), tail.read()), lambda found: self._receive(*found))
        else:
            self._tail = Tail(document.source.path, self._encoding())
            self._worker.call(partial(self._tail.read_past, document.text_as_opened), self._begin)

    def _encoding(self) -> str:
        """Returns the encoding to follow the file in: the user's choice, or else the detected one.

        If the file was ASCII so far, even with half a character at its end, UTF-8 is assumed.
        """
        document = self._session.document
        text, detected = document.text_as_opened, str(document.source.encoding)
        undecided = text.isascii() or (text[:-3].isascii() and not text[-1].isascii())
        return self._files.chosen_encoding or ("utf-8" if undecided and "utf" not in detected else detected)

    def _begin(self, added: str | None) -> None:
        source = self._session.document.source
        if added is not None and source.editable:
            self._show(added)
        else:  # the file was rewritten, or the text was extracted from a structured format
            self._start_over()
            self._follow_from_start(source.path, self._encoding())

    def _follow_from_start(self, path: str, encoding: str) -> None:
        def begin() -> None:
            self._files.show(Source("", path, path, encoding=encoding), encoding=encoding)
            self.toggle()

        self._files.confirm_unsaved_work(begin)

    def _offer_unfinished(self, path: str) -> None:
        message = f"{Path(path).name} ends inside a character, as it may while it is being written."
        self._notice.tell(message, "Follow", partial(self._follow_from_start, path, "utf-8"))

    def _receive(self, version: FileVersion | None, added: str) -> None:
        if not self._session.document.saved_path:
            self._session.document.file_version = version or self._session.document.file_version
        self._show(added)

    def _show(self, added: str) -> None:
        self._unshown += added
        if self._unshown and not self._session.playing:
            added, self._unshown = self._unshown, ""
            try:
                self._session.extend(added)
            except LangseamError as error:
                self._fail(str(error))
            if "\ufffd" in added:
                self._notice.warn("Some of what was added is not in the file's encoding. It shows as \ufffd.")

    def _compare(self, known: FileVersion, version: FileVersion | None) -> None:
        """Offers to reload if the file is no longer the `known` version, once for each reading or save."""
        document = self._session.document
        has_changed = version is not None and version != known
        is_current = known == document.file_version  # a save may have ended since the poll began
        if has_changed and is_current and known != self._offered and not self._job_queue.activity:
            self._offered = known
            hint = " File > Follow the File shows text as it is added." if self.can_follow else ""
            self._notice.tell(
                f"{Path(document.file).name} has changed on disk.{hint}", "Reload", self._reload
            )

    def _reload(self) -> None:
        document = self._session.document
        if document.saved_path:
            self._files.open(document.file)
        else:
            self._files.read_again()

    def _fail(self, message: str) -> None:
        self.following = False
        self._notice.warn(message)
        self.changed.emit()
