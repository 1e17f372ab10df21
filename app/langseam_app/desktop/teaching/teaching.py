"""Teaching a language from the window, and forgetting it."""

from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

import langseam
from langseam.formats.source import Source
from langseam.formats.teaching_text import teaching_text
from langseam.profiles.names import language_name, languages, shipped
from langseam.ranges import Ranges
from langseam.result import UNKNOWN, Span
from langseam_app.desktop.jobs.file_reading import read_source
from langseam_app.desktop.jobs.job_queue import JobQueue
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.teaching.teach_dialog import TeachDialog
from langseam_app.desktop.widgets.basic import Answer, ask

LONG_UNKNOWN = 300  # characters of unknown language in one span, from which teaching is offered


class Teaching(QObject):
    """The Teach and Forget commands. Teaching is also offered for a long span in an unknown language."""

    told = Signal(str)  # a message for the user
    offered = Signal(str)  # a message whose button should call `ask_for_unknown`

    def __init__(self, window: QWidget, session: Session, job_queue: JobQueue) -> None:
        super().__init__(window)
        self._window, self._session, self._job_queue = window, session, job_queue
        self._dialog: TeachDialog | None = None
        self._has_offered = False
        session.opened.connect(self._start_over)
        session.findings_changed.connect(self._look_for_unknown)

    def ask(self) -> None:
        """Opens the dialog that teaches a language."""
        if self._dialog is None:
            self._dialog = dialog = TeachDialog(self._window)
            dialog.accepted.connect(lambda: self._teach(dialog))
        self._dialog.offer(len(self._sample()), selected=self._session.anchor != self._session.cursor)

    def ask_forget(self, tag: str) -> None:
        """Asks for confirmation, and then forgets what was taught of the language `tag`."""
        question = f"Forget what you taught langseam of {language_name(tag)}?"
        detail = "The open document and your own files stay as they are. To get it back, teach it again."
        if (
            ask(
                self._window,
                "Forget",
                question,
                detail,
                Answer.Cancel,
                Answer.Yes,
                labels=("Cancel", "&Forget"),
            )
            == Answer.Yes
        ):
            self._forget(tag)

    def _start_over(self) -> None:
        self._has_offered = False

    def _look_for_unknown(self) -> None:
        """Offers to teach, at most once for each document.

        Nothing is offered if the user has restricted the languages, since `und` then means only "none of
        those".
        """
        session = self._session
        if self._has_offered or session.document.settings.languages or not session.findings.is_complete:
            return
        if (span := self._longest_unknown()) and span.end - span.start >= LONG_UNKNOWN:
            self._has_offered = True
            self.offered.emit(
                f"A stretch of {span.end - span.start:,} characters is in"
                " no language that langseam knows. It can learn the language from it."
            )

    def ask_for_unknown(self) -> None:
        """Selects the longest span in an unknown language, and opens the dialog to teach from it."""
        if span := self._longest_unknown():
            self._session.select(span.end, span.start)
        self.ask()

    def _longest_unknown(self) -> Span | None:
        findings = self._session.findings
        result = findings.result
        if UNKNOWN not in findings.shares:
            return None
        lengths = np.diff(findings.starts, append=result.length)
        row = int((lengths * (findings.languages == result.tags.index(UNKNOWN))).argmax())
        return result.spans_of(row, row + 1)[0]

    def _sample(self) -> str:
        """Returns the selected prose, or all of it if nothing is selected."""
        start, end = self._session.selection
        prose = self._session.state.source.prose
        return prose[start:end] or prose

    def _open_text(self) -> tuple[Source, Ranges]:
        """Returns the open text and its corrections, or a selection as plain text that is used whole."""
        session = self._session
        if session.anchor != session.cursor:
            return Source(self._sample()), Ranges()
        return session.state.source, session.document.corrections

    def _teach(self, dialog: TeachDialog) -> None:
        tag, name, paths = dialog.tag.text().strip(), dialog.name.text().strip(), dialog.paths
        opened = self._open_text() if dialog.from_text.isChecked() else None

        def teach() -> list[str]:
            texts, messages = teaching_text(tag, map(read_source, paths), opened=opened)
            return [*langseam.teach(tag, texts, name or None), *(f"{each}." for each in messages)]

        def finish(warnings: list[str]) -> None:
            dialog.clear()
            learnt = next(each for each in languages() if each.tag.lower() == tag.lower())
            if allowed := self._session.document.settings.languages:
                self._restrict_languages([*allowed, learnt.tag])
            self._session.track_again()
            self.told.emit(" ".join([f"Taught {learnt.name} ({learnt.tag}).", *warnings]))

        self._job_queue.call(f"Learning {name or tag}", teach, finish, cancellable=False)

    def _forget(self, tag: str) -> None:
        name = language_name(tag)

        def finish(_: None) -> None:
            self._restrict_languages(self._session.document.settings.languages or ())
            self._session.track_again()
            self.told.emit(f"Forgot the text added to {name}." if tag in shipped() else f"Forgot {name}.")

        self._job_queue.call(f"Forgetting {name}", lambda: langseam.forget(tag), finish, cancellable=False)

    def _restrict_languages(self, tags: Iterable[str]) -> None:
        """Restricts the document to `tags`, and drops forgotten languages from those and the preferred."""
        known = {language.tag for language in languages()}
        preferred = self._session.document.settings.prefer or ()
        self._session.choose_languages(
            filter(known.__contains__, tags), filter(known.__contains__, preferred)
        )
