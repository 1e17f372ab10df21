"""Stepping through the findings, and correcting them."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from langseam.formats.snippets import words_after
from langseam.profiles.names import language_name
from langseam.result import Span
from langseam_app.desktop.commands.language_picker import LanguagePicker
from langseam_app.desktop.model.findings import percent
from langseam_app.desktop.state.session import Session


class Review(QObject):
    told = Signal(str)  # a message for the status bar

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        self._doubtful: Span | None = None
        session.opened.connect(self._start_over)
        session.settings_changed.connect(self._start_over)

    def next_switch(self) -> None:
        offsets = self._session.findings.offsets
        self._go_to_switch(int(np.searchsorted(offsets, self._session.selection[0], "right")))

    def previous_switch(self) -> None:
        self._go_to_switch(
            int(np.searchsorted(self._session.findings.offsets, self._session.selection[0])) - 1
        )

    def next_doubtful(self) -> None:
        self._doubtful = span = self._session.findings.next_doubtful(self._doubtful)
        if span:
            self._session.select(span.end, span.start)
            self.told.emit(f"{language_name(span.language)}, confidence {percent(span.confidence)}")
        else:
            self.told.emit("There are no more doubtful stretches.")

    def set_language(self, tag: str) -> None:
        """Of the selection, or else of the stretch at the cursor."""
        start, end = self._target()
        self._session.correct(self._session.document.corrections.with_language(start, end, tag))
        self._session.deselect(start)

    def set_leading_language(self, number: int) -> None:
        for tag in self._session.state.leading_languages[number : number + 1]:
            self.set_language(tag)

    def ask_language(self) -> None:
        self._pick("Set language", "The language of", self._target(), self.set_language)

    def ask_new_switch(self) -> None:
        session, offset = self._session, self._session.selection[0]

        def add(tag: str) -> None:
            session.correct(session.document.corrections.switch_added(session.findings.result, offset, tag))

        self._pick("Add a switch", "The language that starts at", (offset, len(session.document.text)), add)

    def delete_switch(self) -> None:
        """The switch that starts the stretch at the cursor."""
        findings = self._session.findings
        index = findings.switch_at(self._session.selection[0])
        if index is not None and findings.whole:
            self._session.correct(
                self._session.document.corrections.switch_deleted(
                    findings.result, int(findings.offsets[index])
                )
            )

    def move_switch(self, offset: int, target: int) -> None:
        findings = self._session.findings
        if findings.whole and offset in findings.offsets:
            self._session.correct(
                self._session.document.corrections.switch_moved(findings.result, offset, target)
            )
            self._session.select(target)

    def move_nearest_switch(self) -> None:
        cursor = self._session.cursor
        if (offset := self._session.findings.nearest_switch(cursor)) is not None:
            self.move_switch(offset, cursor)

    def clear_corrections(self) -> None:
        document = self._session.document
        corrections = document.corrections.cleared(*self._target())
        if corrections != document.corrections:
            document.forget_saved_result()  # it has the corrections in it, and not the guesses beneath
            self._session.correct(corrections)

    def _start_over(self) -> None:
        self._doubtful = None

    def _go_to_switch(self, index: int) -> None:
        if len(offsets := self._session.findings.offsets):
            self._session.select(int(offsets[index % len(offsets)]))

    def _target(self) -> tuple[int, int]:
        return self._session.state.whole_words(*self._session.selection)

    def _pick(self, title: str, lead: str, place: tuple[int, int], chosen: Callable[[str], None]) -> None:
        start, end = place
        words = words_after(self._session.document.text[start : min(end, start + 100)], 0, 60)
        hint = f"{lead} “{words}{'…' * (end - start > 60)}”"
        findings = self._session.findings
        here = [span.language for span in findings.spans_between(start, start + 1)]
        picker = LanguagePicker(self._window, title, hint, [*here, *findings.shares])
        picker.accepted.connect(lambda: chosen(picker.tag))
        picker.open()
