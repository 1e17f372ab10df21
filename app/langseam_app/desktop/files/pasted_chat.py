"""Offers to read a pasted chat as a chat file is read: by speaker, and without its timestamps."""

from functools import partial

from PySide6.QtCore import QObject

from langseam.formats.detection import kind_of
from langseam.formats.reading import parse
from langseam.formats.source import Source
from langseam_app.desktop.document.document import Document
from langseam_app.desktop.files.files import Files
from langseam_app.desktop.jobs.job_queue import JobQueue
from langseam_app.desktop.jobs.worker import Worker
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.widgets.notice import Notice

_CHATS = ("whatsapp", "dialogue")
_SAMPLE_LENGTH = 40_000  # characters from which the format is detected


def _detect_kind(text: str) -> str:
    return kind_of("", text[:_SAMPLE_LENGTH].encode(errors="replace"))


def _read_chat(text: str, kind: str) -> Source:
    return parse(text.encode(errors="replace"), "", "utf-8", format=kind)


class PastedChat(QObject):
    """Detects a chat in pasted text, and converts the document to a chat and back."""

    def __init__(self, session: Session, job_queue: JobQueue, files: Files, notice: Notice) -> None:
        super().__init__(session)
        self._session, self._job_queue, self._files, self._notice = session, job_queue, files, notice
        self._worker = Worker(self)
        session.opened.connect(self._worker.cancel)

    def look(self) -> None:
        """Offers the conversion if the text looks like a chat. Call it after a paste into an empty text."""
        self._worker.call(partial(_detect_kind, self._session.document.text), self._offer)

    def restore(self, chat: Source) -> None:
        """Replaces `chat` with all the plain text that was pasted."""
        self._take(revision=0, source=Source((chat.original or b"").decode()))

    def _offer(self, kind: str) -> None:
        if kind in _CHATS:
            message = "This looks like a chat. Read as one, it has figures by speaker, but cannot be edited."
            self._notice.tell(message, "Read as a Chat", partial(self._accept, kind))

    def _accept(self, kind: str) -> None:
        document = self._session.document
        take = partial(self._take, document.revision)
        self._job_queue.call(
            "Reading the chat", partial(_read_chat, document.text, kind), take, cancellable=True
        )

    def _take(self, revision: int, source: Source) -> None:
        """Opens `source`, asking first if the document has corrections or has changed since `revision`."""
        earlier = self._session.document
        document = Document(source, earlier.settings, learns=earlier.learns)
        document.mark_unsaved()
        if earlier.corrections or earlier.revision != revision:
            self._files.confirm_unsaved_work(partial(self._session.open, document))
        else:
            self._session.open(document)
