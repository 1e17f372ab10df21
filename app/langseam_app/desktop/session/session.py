"""What the views are bound to. It holds the state of the document in view, and tells them of each change."""

from collections.abc import Iterable

from PySide6.QtCore import QElapsedTimer, QObject, QTimer, Signal

from langseam.corrections import Corrections
from langseam.errors import LangseamError
from langseam.formats.source import Source
from langseam.settings import Settings
from langseam.trackers.parameter_specs import Value
from langseam_app.desktop.document.analysis import DETAIL, Analysis
from langseam_app.desktop.document.document import Document, Edit
from langseam_app.desktop.document.findings import Findings
from langseam_app.desktop.session.colours import LanguageColours
from langseam_app.desktop.session.document_state import DocumentState
from langseam_app.desktop.session.learning import Learning
from langseam_app.desktop.session.scheduler import Scheduler

MANY_SPANS = 10_000
RESULT_WAIT, LESSON_WAIT = 100, 250  # milliseconds, after which the views show what there is
PACE = 100  # unsettled characters to each millisecond between two decisions during Play


class Session(QObject):
    opened = Signal()  # another document is in view
    edited = Signal()  # an edit, or a step of undo or redo
    rewritten = Signal()  # one of those that has changed the text
    extended = Signal()  # text has come from a file that is followed
    changed = Signal()  # the text, the corrections, the settings or the saved state
    settings_changed = Signal()
    found = Signal()  # new findings
    advanced = Signal()  # Play has moved on, or there are new curves, with no new findings
    recoloured = Signal()
    selected = Signal()
    jumped = Signal()  # the cursor is at the start of a part, which should come to the top
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.state = DocumentState(Document(Source(""), Settings.of()))
        self._played, self._asked = 0, QElapsedTimer()
        self._in_frames = False
        self.copied = 0  # the hash of what a view last gave the clipboard
        self.scheduler = Scheduler(self.state, self)
        self.scheduler.main.updated.connect(self._note_analysis)
        self.scheduler.failed.connect(self.failed)
        self.learning = Learning(self.state, self)
        self.learning.learnt.connect(self._note_result)
        self.learning.failed.connect(self.failed)
        self.scheduler.halting.connect(self.learning.halt)
        self.scheduler.progressed.connect(self._drive_learning)
        self._overdue = QTimer(self, singleShot=True)
        self._overdue.timeout.connect(self._find)

    def open(self, document: Document) -> None:
        state, earlier = DocumentState(document), self.state
        if earlier.document.is_head and document.text.startswith(earlier.document.text):
            state.take_over(earlier)
        self.bind(state)

    def bind(self, state: DocumentState) -> None:
        """Show a document as it was left."""
        self.state = state
        state.focus = state.focus._replace(stop=None)
        state.main.hold(state.main.unplayed)
        state.index()
        self.scheduler.serve(state)
        self.learning.serve(state)
        self.opened.emit()
        self._settle_settings()
        if (state.anchor or state.cursor) and not state.takes_over:
            self.selected.emit()
        state.takes_over = False

    @property
    def document(self) -> Document:
        return self.state.document

    @property
    def findings(self) -> Findings:
        return self.state.findings

    @property
    def colours(self) -> LanguageColours:
        return self.state.colours

    @property
    def anchor(self) -> int:
        return self.state.anchor

    @property
    def cursor(self) -> int:
        return self.state.cursor

    @property
    def selection(self) -> tuple[int, int]:
        return min(self.anchor, self.cursor), max(self.anchor, self.cursor)

    @property
    def playing(self) -> bool:
        return self.state.focus.stop is not None

    @property
    def can_correct(self) -> bool:
        return bool(self.document.text) and not (self.playing or self.document.is_head)

    @property
    def now(self) -> int:
        """How much of the text is shown: as far as Play has got, or all of it."""
        return self._played if self.playing else len(self.document.text)

    def select(self, anchor: int, cursor: int | None = None) -> None:
        """Go to a place, in every view."""
        state = self.state
        state.anchor, state.cursor, state.worked_on = anchor, anchor if cursor is None else cursor, None
        self.selected.emit()

    def jump(self, offset: int) -> None:
        self.select(offset)
        self.jumped.emit()

    def deselect(self, cursor: int) -> None:
        """End the selection once it has been worked on. Find carries on from it all the same."""
        worked_on = self.state.worked_on or self.selection
        self.select(cursor)
        self.state.worked_on = worked_on

    def look_at(self, start: int, end: int) -> None:
        self.state.focus = self.state.focus._replace(start=start, end=end)
        self.keep_colours_apart(start, end)
        self.scheduler.drive()

    def keep_colours_apart(self, start: int, end: int) -> None:
        if self.state.separate_colours(start, end):
            self.recoloured.emit()

    def play_to(self, stop: int | None, *, frame: bool = False) -> None:
        """Show the result for the text up to `stop`. None shows all of it again.

        A `frame` is one of many. It moves the views on at once, and the trackers follow at their own pace:
        they decide all that is unsettled each time, so the longer that is, the less often they are asked.
        """
        state, self._played, self._in_frames = self.state, stop or 0, frame
        shown, asked = state.main.shown, state.focus.stop
        if not frame or asked is None or self._asked.elapsed() > (shown.stop - shown.settled) / PACE:
            self._asked.start()
            state.focus = state.focus._replace(stop=stop)
            self.scheduler.resume()
        if self._overdue.isActive():
            self._find()
        else:
            self.advanced.emit()

    def edit(self, edit: Edit) -> None:
        try:
            self.document.edit(edit)
        except LangseamError as error:
            self.failed.emit(str(error))
            edit = Edit(edit.start, edit.start, "")
        self._follow(edit)

    def extend(self, text: str) -> None:
        """Add text at the end. The selection stays, but a cursor at the end moves on with it."""
        state, edit = self.state, self.document.extend(text)
        if state.anchor == state.cursor == edit.start:
            state.anchor = state.cursor = len(self.document.text)
        state.follow(edit)
        state.index()
        self.scheduler.serve(state)
        self.extended.emit()
        self.scheduler.drive()
        self.found.emit()
        self.changed.emit()

    def correct(self, corrections: Corrections) -> None:
        if corrections != self.document.corrections:
            self.document.correct(corrections, self.selection[0])
            self.learning.expect_news(True)
            self._relearn()

    def set_learning(self, learns: bool) -> None:
        self.document.learns = learns
        self.learning.expect_news(False)
        self._relearn()

    def undo(self) -> None:
        if self.document.can_undo:
            self._follow(self.document.undo())

    def redo(self) -> None:
        if self.document.can_redo:
            self._follow(self.document.redo())

    def make_editable(self) -> None:
        """The text loses the file's boundaries, so it is tracked again."""
        self.document.make_editable()
        for progress in (self.state.main, self.state.paper):
            progress.hold(Analysis.of(self.document.source, progress.analysis.settings))
        self.scheduler.serve(self.state)
        self._settle_settings()

    def choose_tracker(self, tracker: str) -> None:
        self.document.choose_tracker(tracker)
        self._settle_settings()

    def choose_paper_tracker(self, tracker: str | None) -> None:
        self.scheduler.paper_tracker = tracker
        self._settle_settings()

    def choose_languages(self, tags: Iterable[str]) -> None:
        self.document.choose_languages(tags)
        self._settle_settings()

    def set_parameter(self, tracker: str, name: str, value: Value) -> None:
        self.document.set_parameter(tracker, name, value)
        self._settle_settings()

    def track_again(self) -> None:
        """Drop every earlier result, as when the known languages have changed."""
        self.document.forget_saved_result()
        self._settle_settings(afresh=True)

    def _follow(self, edit: Edit) -> None:
        """Bring everything into line with the document, after it has made `edit`."""
        state, scheduler = self.state, self.scheduler
        state.anchor = state.cursor = edit.start + len(edit.text)
        self.learning.expect_news(False)
        if rewrites := bool(edit.text) or edit.start < edit.end:
            state.focus = state.focus._replace(stop=None)
            state.follow(edit)
            scheduler.serve(state)
            if edit.small and len(self.document.text) > DETAIL:
                scheduler.note_typing()
        scheduler.resume()
        # With very many spans, shifting them costs more than waiting for the tracker's answer.
        is_near = scheduler.main.worker.busy if rewrites else self.learning.is_fitting
        waits = edit.small and is_near and len(self.findings.starts) > MANY_SPANS
        if not waits:
            self._overdue.stop()
            state.index()
        elif not self._overdue.isActive():
            self._overdue.start(RESULT_WAIT)
        self.edited.emit()
        if rewrites:
            self.rewritten.emit()
        if not waits:
            self.found.emit()
        self.selected.emit()
        self.changed.emit()

    def _relearn(self) -> None:
        """With very many spans, showing the corrections alone would only delay showing what they teach."""
        self.learning.drive()
        if self.scheduler.busy and self.learning.is_fitting:
            self.scheduler.note_typing()  # the curves can wait
            self.scheduler.drive()
        if self.learning.is_fitting and len(self.findings.starts) > MANY_SPANS:
            self._overdue.start(LESSON_WAIT)
        else:
            self._find()
        self.changed.emit()

    def _drive_learning(self) -> None:
        if not self.scheduler.halted:
            self.learning.drive()

    def _settle_settings(self, *, afresh: bool = False) -> None:
        self.scheduler.adopt_settings(afresh=afresh)
        self._find()
        self.settings_changed.emit()
        self.changed.emit()
        self.scheduler.resume()

    def _note_analysis(self) -> None:
        if self.state.main.shown.result is self.state.tracked and not self._overdue.isActive():
            self.advanced.emit()
        else:
            self._note_result()

    def _note_result(self) -> None:
        if self._in_frames and self.playing:  # it is painted with the next frame
            self._overdue.start(RESULT_WAIT)
        else:
            self._find()

    def _find(self) -> None:
        self._overdue.stop()
        self.state.index()
        self.found.emit()
