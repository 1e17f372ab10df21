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
from langseam_app.desktop.jobs.job_queue import Chores
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.teaching.teach_dialog import TeachDialog
from langseam_app.desktop.widgets.basic import Answer, ask

LONG_UNKNOWN = 300  # characters


class Teaching(QObject):
    told = Signal(str)
    offered = Signal(str)  # to `ask_for_unknown`

    def __init__(self, window: QWidget, session: Session, chores: Chores) -> None:
        super().__init__(window)
        self._window, self._session, self._chores = window, session, chores
        self._dialog: TeachDialog | None = None
        self._has_offered = False
        session.opened.connect(self._start_over)
        session.found.connect(self._look_for_unknown)

    def ask(self) -> None:
        if self._dialog is None:
            self._dialog = dialog = TeachDialog(self._window)
            dialog.accepted.connect(lambda: self._teach(dialog))
        self._dialog.offer(len(self._sample()), selected=self._session.anchor != self._session.cursor)

    def ask_forget(self, tag: str) -> None:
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
        """Once for each document. With a choice of languages, `und` only means none of those."""
        session = self._session
        if self._has_offered or session.document.settings.languages or not session.findings.whole:
            return
        if (span := self._longest_unknown()) and span.end - span.start >= LONG_UNKNOWN:
            self._has_offered = True
            self.offered.emit(
                f"A stretch of {span.end - span.start:,} characters is in"
                " no language that langseam knows. It can learn the language from it."
            )

    def ask_for_unknown(self) -> None:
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
        start, end = self._session.selection
        prose = self._session.state.source.prose
        return prose[start:end] or prose

    def _opened(self) -> tuple[Source, Ranges]:
        """The open text with its corrections. A selection is learnt whole, whatever its labels."""
        session = self._session
        if session.anchor != session.cursor:
            return Source(self._sample()), Ranges()
        return session.state.source, session.document.corrections

    def _teach(self, dialog: TeachDialog) -> None:
        tag, name, paths = dialog.tag.text().strip(), dialog.name.text().strip(), dialog.paths
        opened = self._opened() if dialog.from_text.isChecked() else None

        def teach() -> list[str]:
            texts, messages = teaching_text(tag, map(read_source, paths), opened=opened)
            return [*langseam.teach(tag, texts, name or None), *(f"{each}." for each in messages)]

        def taught(warnings: list[str]) -> None:
            dialog.clear()
            learnt = next(each for each in languages() if each.tag.lower() == tag.lower())
            if open_ones := self._session.document.settings.languages:
                self._open_only([*open_ones, learnt.tag])
            self._session.track_again()
            self.told.emit(" ".join([f"Taught {learnt.name} ({learnt.tag}).", *warnings]))

        self._chores.call(f"Learning {name or tag}", teach, taught, cancellable=False)

    def _forget(self, tag: str) -> None:
        name = language_name(tag)

        def forgotten(_: None) -> None:
            self._open_only(self._session.document.settings.languages or ())
            self._session.track_again()
            self.told.emit(f"Forgot the text added to {name}." if tag in shipped() else f"Forgot {name}.")

        self._chores.call(f"Forgetting {name}", lambda: langseam.forget(tag), forgotten, cancellable=False)

    def _open_only(self, tags: Iterable[str]) -> None:
        known = {language.tag for language in languages()}
        self._session.choose_languages(tag for tag in tags if tag in known)
