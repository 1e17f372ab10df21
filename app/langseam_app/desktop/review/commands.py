"""The commands that step through the switches and correct the result."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from langseam.formats.shared.safe_text import words_after
from langseam.phrases import trim_to_letters
from langseam.profiles.names import language_name
from langseam_app.counts import format_count
from langseam_app.desktop.document.phrases import LONGEST_PHRASE, Occurrences, occurrences
from langseam_app.desktop.document.word_edges import word_at
from langseam_app.desktop.jobs.worker import Worker
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.widgets.language_picker import LanguagePicker


class CorrectionCommands(QObject):
    """The correction commands for `session`. Those named `ask_...` open a language picker over `window`."""

    told = Signal(str)  # a message for the status bar

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        self._worker = Worker(self)
        self._worker.failed.connect(session.failed)
        for signal in (session.opened, session.text_changed):
            signal.connect(self._worker.cancel)

    def next_switch(self) -> None:
        """Moves the cursor to the next switch, or from the last to the first."""
        offsets = self._session.findings.offsets
        self._go_to_switch(int(np.searchsorted(offsets, self._session.selection[0], "right")))

    def previous_switch(self) -> None:
        """Moves the cursor to the previous switch, or from the first to the last."""
        self._go_to_switch(
            int(np.searchsorted(self._session.findings.offsets, self._session.selection[0])) - 1
        )

    def set_language(self, tag: str) -> None:
        """Sets the selection, or else the span at the cursor, to the language `tag`."""
        start, end = self._target_range()
        self._session.correct(self._session.document.corrections.with_language(start, end, tag))
        self._session.deselect(start)

    def set_leading_language(self, number: int) -> None:
        """Calls `set_language` with the legend's language at index `number`, if there is one."""
        for tag in self._session.state.legend[number : number + 1]:
            self.set_language(tag)

    def ask_language(self) -> None:
        """Asks for a language, and calls `set_language` with it."""
        self.ask_language_of(*self._target_range(), self.set_language)

    def ask_language_of(self, start: int, end: int, on_chosen: Callable[[str], None]) -> None:
        """Asks for the language of the text from `start` to `end`, and passes its tag to `on_chosen`."""
        self._open_picker("Set language", f"The language of {self._quote(start, end)}", start, on_chosen)

    def ask_every_occurrence(self) -> None:
        """Asks for a language for every occurrence of the selection, or else of the word at the cursor."""
        text, (start, end) = self._session.findings.text, self._session.selection
        start, end = (start, end) if start < end else word_at(text, start)
        if end - start <= LONGEST_PHRASE and (words := trim_to_letters(text[start:end])):
            self._worker.finish(occurrences(text, words), self._ask_language_at)
        else:
            self.told.emit("Select a word or a phrase first.")

    def _ask_language_at(self, places: Occurrences) -> None:
        """Asks for a language, and sets all of `places` to it in one correction."""
        if not (count := len(places.starts)):
            self.told.emit("Select whole words first.")
            return
        start, end = places.starts.item(0), places.ends.item(0)
        hint = f"The language of {format_count(count, 'place')}, starting with {self._quote(start, end)}"
        self._open_picker(
            "Set every occurrence",
            hint,
            start,
            partial(self.set_all, partial(places.widened, self._session.findings)),
        )

    def set_all(self, find_ranges: Callable[[], Occurrences], tag: str) -> None:
        """Calls `find_ranges` in the background, and sets those ranges to `tag` in one correction."""

        def correct(extents: Occurrences) -> None:
            self._session.correct(self._session.document.corrections.with_language_at(*extents, tag))
            self.told.emit(f"Set {format_count(len(extents.starts), 'place')} to {language_name(tag)}.")

        self._worker.call(find_ranges, correct)

    def ask_replacement(self, old: str) -> None:
        """Asks for a language, and sets every span of the language `old` to it."""
        session = self._session

        def replace(new: str) -> None:
            session.correct(session.document.corrections.language_replaced(session.findings.result, old, new))

        self._open_picker(
            "Turn one language into another", f"Turn all {language_name(old)} into", -1, replace
        )

    def ask_new_switch(self) -> None:
        """Asks for a language, and adds a switch to it at the cursor."""
        session, offset = self._session, self._session.selection[0]

        def add(tag: str) -> None:
            session.correct(session.document.corrections.switch_added(session.findings.result, offset, tag))

        hint = f"The language that starts at {self._quote(offset, len(session.document.text))}"
        self._open_picker("Add a switch", hint, offset, add)

    def delete_switch(self) -> None:
        """Deletes the last switch at or before the cursor, which is the one that the queue selects."""
        findings = self._session.findings
        index = findings.switch_at(self._session.selection[0])
        if index is not None and findings.is_complete:
            self._session.correct(
                self._session.document.corrections.switch_deleted(
                    findings.result, int(findings.offsets[index])
                )
            )

    def move_switch(self, offset: int, target: int) -> None:
        """Moves the switch at `offset` to the offset `target`, and puts the cursor there."""
        findings = self._session.findings
        if findings.is_complete and offset in findings.offsets:
            self._session.correct(
                self._session.document.corrections.switch_moved(findings.result, offset, target)
            )
            self._session.select(target)

    def move_nearest_switch(self) -> None:
        """Moves the switch that is nearest to the cursor to the cursor."""
        cursor = self._session.cursor
        if (offset := self._session.findings.nearest_switch(cursor)) is not None:
            self.move_switch(offset, cursor)

    def clear_corrections(self) -> None:
        """Removes the corrections in the selection, or else in the span at the cursor."""
        document = self._session.document
        corrections = document.corrections.cleared(*self._target_range())
        if corrections != document.corrections:
            document.forget_saved_result()  # it has the corrections merged in, so they cannot be removed
            self._session.correct(corrections)

    def _go_to_switch(self, index: int) -> None:
        if len(offsets := self._session.findings.offsets):
            self._session.select(int(offsets[index % len(offsets)]))

    def _target_range(self) -> tuple[int, int]:
        return self._session.findings.correction_range(*self._session.selection)

    def _quote(self, start: int, end: int) -> str:
        words = words_after(self._session.document.text[start : min(end, start + 100)], 0, 60)
        return f"“{words}{'…' if end - start > 60 else ''}”"

    def _open_picker(self, title: str, hint: str, offset: int, on_chosen: Callable[[str], None]) -> None:
        """Opens a language picker that lists the language at `offset` first, then the text's others."""
        findings = self._session.findings
        here = [span.language] if (span := findings.span_at(offset)) else []
        picker = LanguagePicker(self._window, title, hint, [*here, *findings.shares])
        picker.accepted.connect(lambda: on_chosen(picker.tag))
        picker.open()
