"""The queue: one panel that lists places in the text, and takes the user's answer about each."""

import math

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QSizePolicy

from langseam.formats.shared.safe_text import words_after
from langseam.formats.source import Work
from langseam.phrases import trim_to_letters
from langseam_app.counts import format_count
from langseam_app.desktop.document.phrases import LONGEST_PHRASE, Occurrences, occurrences
from langseam_app.desktop.document.queue_rows import DifferenceRows, Rows
from langseam_app.desktop.jobs.worker import Worker
from langseam_app.desktop.review.answers import Answers
from langseam_app.desktop.review.commands import CorrectionCommands
from langseam_app.desktop.review.learnt_changes import LearntChanges
from langseam_app.desktop.review.queue_lists import (
    Differences,
    Disagreements,
    Doubts,
    Phrases,
    Places,
    QueueList,
    Switches,
)
from langseam_app.desktop.review.queue_model import Filters
from langseam_app.desktop.review.queue_table import QueueTable
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.widgets.background_panel import BackgroundPanel
from langseam_app.desktop.widgets.basic import add_keys, bar, caption, column, name_widget
from langseam_app.desktop.widgets.language_filter import LanguageFilter

CONFIDENCE_LIMITS = (0.99, 0.9, 0.7, 0.5)
_ALWAYS_KEPT = 4  # lists. One more may compare the open text with another file.


class Queue(BackgroundPanel):
    """Shows one list of places in the text of `session`, with its filters. `correcting` makes the answers.

    Attributes:
        current: The list that is shown.
        list_for_review: The last list that was shown, other than the switches or a list of places.
    """

    list_shown = Signal()  # `current` is another list
    left = Signal()  # the user wants the keyboard to go back to the text

    def __init__(self, session: Session, correcting: CorrectionCommands) -> None:
        super().__init__(session)
        self._correcting, self._searcher = correcting, Worker(self)
        self.switches, self.phrases, self.doubts, self.differences = (
            Switches(),
            Phrases(),
            Doubts(),
            Differences(),
        )
        self._lasting: list[QueueList] = [self.switches, self.phrases, self.doubts, self.differences]
        self.current: QueueList = self.switches
        self._earlier: QueueList = self.switches  # the list to return to from a list of places
        self.list_for_review: QueueList = self.phrases
        self._lifted: tuple[str | None, int] = None, 0  # the filters from before a list of places
        self._problem = ""  # why the list could not be made
        self._most_rows, self._progress = 0, 0.0
        self.chooser = name_widget(QComboBox(), "What to list")
        self.chooser.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.chooser.setMaximumWidth(220)
        self.count, self.message = caption(), caption(wrap=True)
        self.count.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.message.setContentsMargins(8, 2, 8, 6)
        self.language_filter = LanguageFilter(session)
        self.confidence_filter = name_widget(QComboBox(), "Show only what is unsure or not yet reviewed")
        self.confidence_filter.addItem("Any confidence", None)
        self.confidence_filter.addItem("Not yet reviewed", math.inf)
        for limit in CONFIDENCE_LIMITS:
            self.confidence_filter.addItem(f"Below {limit:.0%}", limit)
        self.search = name_widget(
            QLineEdit(placeholderText="Search", clearButtonEnabled=True), "Search the phrases"
        )
        self.table = QueueTable(session)
        self.answers = Answers(session, self.table, correcting)
        self.changes = LearntChanges(session)
        column(
            bar(self.chooser, self.count, stretched=1),
            bar(self.language_filter, self.confidence_filter, self.search, stretched=None),
            self.message,
            self.table,
            self.changes,
            self.answers,
            stretched=3,
            within=self,
        )
        self.setFocusProxy(self.table)
        self._repaint = QTimer(self, singleShot=True, interval=100)  # after the text and the plot
        self._play_refresh = QTimer(self, singleShot=True, interval=250)
        self._connect()

    @property
    def lasting_list(self) -> QueueList:
        """The current list, or the one before it if that is only a list of places."""
        return self._earlier if isinstance(self.current, Places) else self.current

    def return_to(self, title: str, place: int | None) -> None:
        """Shows the list with this `title`, if there is one, and later its row at the offset `place`."""
        for each in self._lasting:
            if each.title == title and each.applies_to(self.session.state):
                self.show_list(each)
                each.place = place

    def show_list(self, chosen: QueueList) -> None:
        """Shows the list `chosen`, at the row where the user left it."""
        if chosen is self.current:
            return
        self._earlier = self.lasting_list
        self.current, self._problem, place = chosen, "", chosen.place
        self.worker.cancel()
        self.table.clear_order()
        self.table.show_rows(Rows.at(self.session.findings), Filters())
        self._list_choices()
        self._show_afresh()
        if (
            place is not None
            and chosen is not self.switches
            and (row := self.table.queue_model.row_at(place)) is not None
        ):
            self.table.go_to(row)
        if chosen in self._lasting and chosen is not self.switches:
            self.list_for_review = chosen
        self._ask_for_questions()
        self.refresh_soon()
        self.list_shown.emit()

    def step(self, chosen: QueueList, rows: int) -> None:
        """Moves so many `rows` in the list `chosen` if the user is at work in it, and otherwise opens it."""
        is_at_work = chosen is self.current and self.table.hasFocus()
        self.show_list(chosen)
        self.table.setFocus()
        if self.table.item is None:
            self.table.go_to_unreviewed(0)
        else:
            self._move(rows if is_at_work else 0)

    def compare_with(self, other: Work) -> None:
        """Lists the words that `other`, another annotator's work on this text, labels differently."""
        self._lasting[_ALWAYS_KEPT:] = [Disagreements(other)]
        self.step(self._lasting[-1], 0)

    def list_changed(self) -> None:
        """Lists the other words that the last correction changed."""
        if changed := self.session.learning.changed:
            self._list_places("Changed by learning", changed)

    def refresh(self) -> None:
        """Starts finding the rows of the current list in the background, unless they are up to date."""
        if not self._problem and (job := self.current.job(self.session.state)):
            self.worker.start(job, self._receive)

    def report_failure(self, message: str) -> None:
        self._problem = message
        self._show_rows()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._ask_for_questions()

    def hideEvent(self, event: QHideEvent) -> None:
        self._ask_for_questions()

    def _connect(self) -> None:
        session, table = self.session, self.table
        self.chooser.activated.connect(self._choose)
        for signal in (session.filtered, self.confidence_filter.currentIndexChanged, self.search.textChanged):
            signal.connect(self._show_afresh)
        self._repaint.timeout.connect(table.viewport().update)
        self._play_refresh.timeout.connect(self._show_rows)
        self.changes.list_asked.connect(self.list_changed)
        self.answers.answering.connect(self._prepare_answer)
        self.answers.confirmed.connect(self._show_rows)
        table.moved.connect(self._note_place)
        table.doubleClicked.connect(self._list_every_place)
        add_keys(table, self._list_every_place, "E")
        add_keys(table, lambda: self._move(1), "Right", "S")
        add_keys(table, lambda: self._move(-1), "Left", "Backspace")
        add_keys(table, self._delete_switch, "Del")
        add_keys(table, self._leave, "Esc")
        session.opened.connect(self._show_document)
        for signal in (session.text_changed, session.extended, session.retracked):
            signal.connect(self._forget_rows)
        session.edited.connect(self._restart_progress)  # Undo takes answers back
        session.findings_changed.connect(self._show_findings)
        session.layout_changed.connect(self._show_rows)

    def _prepare_answer(self) -> None:
        if isinstance(self.current, Disagreements) and self.session.start_settling():
            self._correcting.told.emit("Learn from Corrections is now off, so that no other word changes.")

    def _choose(self) -> None:
        self.show_list(self.chooser.currentData())
        self.table.setFocus()

    def _list_choices(self) -> None:
        """Offers the lists that apply to the document, and leaves the current one if it no longer does."""
        places = [self.current] * isinstance(self.current, Places)
        lists = [each for each in (*self._lasting, *places) if each.applies_to(self.session.state)]
        if self.current not in lists:
            self.show_list(self._earlier if self._earlier in lists else self.switches)
            return
        self.chooser.clear()
        for each in lists:
            self.chooser.addItem(each.title, each)
        self.chooser.setCurrentIndex(lists.index(self.current))

    def _ask_for_questions(self) -> None:
        """Has the review model fitted while its questions are in view, even before any correction."""
        self.session.learning.wants_questions = is_wanted = self.current is self.doubts and self.isVisible()
        if is_wanted:
            self.session.scheduler.resume()

    def _show_document(self) -> None:
        del self._lasting[_ALWAYS_KEPT:]
        self.list_for_review = self.phrases
        self._forget_rows()
        if not self.session.state.replaces_preview:
            for each in self._lasting:
                each.place = None
            self.confidence_filter.setCurrentIndex(0)
            self.search.clear()
            self.table.scrollToTop()

    def _forget_rows(self) -> None:
        self.worker.cancel()
        self._searcher.cancel()
        self._problem = ""
        for each in (*self._lasting, self.current):
            each.forget()
        self._restart_progress()
        self._list_choices()
        if self.current is not self.switches:
            self._show_rows()
            self.refresh_soon()

    def _receive(self, rows: Rows | None) -> None:
        if rows is not None:
            place, had_row = self.current.place, self.table.item is not None
            self.current.receive(rows)
            self._show_rows()
            if not had_row and place is not None:
                self.table.show_place(place)
            if self.table.hasFocus() and not had_row:
                self.step(self.current, 0)

    def _show_findings(self) -> None:
        """Refreshes the rows. During Play, changes that add or remove no switch are shown less often."""
        if not self.session.playing or len(self.session.findings.listed) != len(self.table.rows):
            self._show_rows()
        elif not self._play_refresh.isActive():
            self._play_refresh.start()

    def _restart_progress(self) -> None:
        self._most_rows, self._progress = 0, 0.0

    def _show_afresh(self) -> None:
        self._restart_progress()
        self._show_rows()
        self.table.viewport().update()

    def _show_rows(self) -> None:
        session, current, table = self.session, self.current, self.table
        self._play_refresh.stop()
        current.update(session.findings)
        rows = Rows.at(session.findings) if current.rows is None else current.rows
        table.show_rows(
            rows, Filters(session.language_filter, self.confidence_filter.currentData(), self.search.text())
        )
        if not self._repaint.isActive():
            self._repaint.start()
        if session.playing and current is self.switches:
            table.scrollToBottom()
        self.search.setVisible(current is self.phrases)
        self.answers.setVisible(len(rows) > 0 and not (current is self.switches and session.shows_models))
        self.count.setText("" if current.rows is None else self._describe_count())
        remarks = [rows.remark] if isinstance(rows, DifferenceRows) else []
        if current.rows is None:
            remarks = [self._problem or "Looking…"]
        elif not len(rows) and session.findings.is_complete and session.document.text:
            remarks.insert(0, current.when_empty)
        self.message.setText(" ".join(filter(None, remarks)))
        self.message.setVisible(bool(self.message.text()))

    def _describe_count(self) -> str:
        """Counts the rows, and says how far the review has got. That share falls only on Undo."""
        findings, rows, items = self.session.findings, self.table.rows, self.table.queue_model.items
        count = format_count(
            len(findings.offsets) if self.current is self.switches else len(rows), self.current.noun
        )
        if len(items) < len(rows):
            count = f"{len(items):,} of {len(rows):,}"
        if not findings.is_complete or self.session.document.is_preview:
            return f"{count} so far"
        if not findings.corrections:
            self._restart_progress()
        self._most_rows = max(self._most_rows, len(items))
        if findings.corrections and self._most_rows:
            left = len(items) - int(rows.are_reviewed[items].sum())
            self._progress = max(self._progress, 1 - left / self._most_rows)
        return f"{count}, {math.floor(100 * self._progress)}% reviewed" if self._progress >= 0.01 else count

    def _note_place(self) -> None:
        if (item := self.table.item) is not None and self.table.rows is self.current.rows:
            self.current.visit(item)

    def _move(self, rows: int) -> None:
        self.table.go_to(self.table.currentIndex().row() + rows)

    def _delete_switch(self) -> None:
        item = self.table.item
        if self.current is self.switches and item is not None and self.table.rows.other(item):
            self._correcting.delete_switch()

    def _leave(self) -> None:
        if isinstance(self.current, Places):
            self.show_list(self._earlier)
            self._set_filters(*self._lifted)
        else:
            self.left.emit()

    def _list_every_place(self) -> None:
        if (item := self.table.item) is None:
            return
        rows, text = self.table.rows, self.session.findings.text
        start, end = rows.starts.item(item), rows.ends.item(item)
        if end - start <= LONGEST_PHRASE and (words := trim_to_letters(text[start:end])):
            title = f"“{words_after(words, 0, 24)}”"
            self._searcher.finish(occurrences(text, words), lambda found: self._list_places(title, found))
        else:
            self._correcting.told.emit("Choose a row with a word or a phrase first.")

    def _list_places(self, title: str, places: Occurrences) -> None:
        """Lists all of `places`. The filters would hide some, so they are lifted until the user goes back."""
        if not isinstance(self.current, Places):
            self._lifted = self.session.language_filter, self.confidence_filter.currentIndex()
        self._set_filters(None, 0)
        self.step(Places(title, self.session.findings, places), 0)

    def _set_filters(self, language: str | None, confidence_index: int) -> None:
        self.session.filter_by(language)
        self.confidence_filter.setCurrentIndex(confidence_index)
