"""The object that all views observe. Every change to the open document goes through it, and is signalled."""

from collections.abc import Iterable
from dataclasses import replace

from PySide6.QtCore import QElapsedTimer, QObject, QTimer, Signal

from langseam.corrections import Corrections
from langseam.errors import LangseamError
from langseam.formats.source import Source
from langseam.settings import LearntFile, Settings
from langseam.trackers.parameter_specs import Value
from langseam_app.desktop.document.analysis import MAX_DETAILED_VIEW, Analysis
from langseam_app.desktop.document.document import Document, Edit
from langseam_app.desktop.document.findings import Findings
from langseam_app.desktop.session.colours import LanguageColours
from langseam_app.desktop.session.document_state import DocumentState
from langseam_app.desktop.session.learning import Learning
from langseam_app.desktop.session.scheduler import Scheduler

MANY_SPANS = 10_000  # with more, refreshing the views is slow, so it waits briefly for the next result
# Milliseconds that the views wait for the tracker and for the review model.
RESULT_WAIT, FIT_WAIT = 100, 250
# During Play, requests to the trackers are 1 ms apart for every PACE unsettled characters.
PACE = 100


class Session(QObject):
    """The open document with its selection and findings, the commands that change it, and their signals."""

    leaving = Signal()  # another document is about to be shown
    opened = Signal()  # another document is in view
    edited = Signal()  # there was an edit, an undo or a redo
    text_changed = Signal()  # as `edited`, but only if the text changed, and not just the corrections
    extended = Signal()  # a followed file has added text
    changed = Signal()  # the text, the corrections, the settings or the saved state
    settings_changed = Signal()
    retracked = Signal()  # the main tracker has started again on the same text
    layout_changed = Signal()
    filtered = Signal()  # `language_filter` has changed
    findings_changed = Signal()
    advanced = Signal()  # Play has moved on, or there are new curves, with no new findings
    recoloured = Signal()
    selected = Signal()
    jumped = Signal()  # the cursor has moved to a part's start, which views should scroll to the top
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.state = DocumentState(Document(Source(""), Settings.of()))
        self._played, self._asked = 0, QElapsedTimer()
        self._in_frames = False
        self.language_filter: str | None = None  # the language that the lists are limited to
        self.copied_hash = 0  # the hash of the text that a view last put on the clipboard
        self.scheduler = Scheduler(self.state, self)
        self.scheduler.main.updated.connect(self._note_analysis)
        self.scheduler.failed.connect(self.failed)
        self.learning = Learning(self.state, self)
        self.learning.learnt.connect(self._note_result)
        self.learning.failed.connect(self.failed)
        self.scheduler.halting.connect(self.learning.halt)
        self.scheduler.progressed.connect(self._schedule_learning)
        self._overdue = QTimer(self, singleShot=True)
        self._overdue.timeout.connect(self._publish_findings)

    def open(self, document: Document) -> None:
        """Shows a new `document`. If it completes the preview on screen, the selection and colours stay."""
        state, earlier = DocumentState(document), self.state
        if earlier.document.is_preview and document.text.startswith(earlier.document.text):
            state.inherit_view(earlier)
        self.bind(state)

    def bind(self, state: DocumentState) -> None:
        """Shows the document of `state` as it was left, but with Play ended, and resumes its analysis."""
        self.leaving.emit()
        self.state = state
        state.focus = state.focus._replace(stop=None)
        state.main.reset_to(state.main.full_analysis)
        state.refresh_findings()
        self.scheduler.attach(state)
        self.learning.attach(state)
        self.opened.emit()
        if not state.replaces_preview:
            self.filter_by(None)
        self._apply_settings()
        if (state.anchor or state.cursor) and not state.replaces_preview:
            self.selected.emit()
        state.replaces_preview = False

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
        """The end of the selection that stays put. The other end is the cursor."""
        return self.state.anchor

    @property
    def cursor(self) -> int:
        return self.state.cursor

    @property
    def selection(self) -> tuple[int, int]:
        """The start and end of the selection, in ascending order."""
        return min(self.anchor, self.cursor), max(self.anchor, self.cursor)

    @property
    def playing(self) -> bool:
        """Whether Play, running or paused, is showing only the start of the text."""
        return self.state.focus.stop is not None

    @property
    def shows_models(self) -> bool:
        """Whether the window has the Models layout, and not Review."""
        return self.scheduler.shows_models

    @property
    def can_correct(self) -> bool:
        return bool(self.document.text) and not (self.playing or self.document.is_preview)

    @property
    def now(self) -> int:
        """The offset up to which the text is shown: Play's position, or else the end of the text."""
        return self._played if self.playing else len(self.document.text)

    def select(self, anchor: int, cursor: int | None = None) -> None:
        """Selects from `anchor` to `cursor` in every view, or only places the cursor if that is None."""
        state = self.state
        state.anchor, state.cursor, state.corrected_selection = (
            anchor,
            anchor if cursor is None else cursor,
            None,
        )
        self.selected.emit()

    def jump(self, offset: int) -> None:
        """Puts the cursor at `offset`, and scrolls it to the top of the view."""
        self.select(offset)
        self.jumped.emit()

    def deselect(self, cursor: int) -> None:
        """Collapses the selection to `cursor` after a correction. Find still continues from the selection."""
        corrected_selection = self.state.corrected_selection or self.selection
        self.select(cursor)
        self.state.corrected_selection = corrected_selection

    def filter_by(self, tag: str | None) -> None:
        """Limits the lists to the language `tag`, or lifts the limit if that is None."""
        if tag != self.language_filter:
            self.language_filter = tag
            self.filtered.emit()

    def show_models(self, shown: bool) -> None:
        """Sets whether the Models layout is `shown`, and with it whether a paper model is run."""
        self.scheduler.shows_models = shown
        self.scheduler.adopt_settings()
        self.scheduler.schedule()
        self.layout_changed.emit()

    def set_visible_range(self, start: int, end: int) -> None:
        """Records that the text from `start` to `end` is in view, so that it is analysed first."""
        self.state.focus = self.state.focus._replace(start=start, end=end)
        self.keep_colours_apart(start, end)
        self.scheduler.schedule()

    def keep_colours_apart(self, start: int, end: int) -> None:
        """Gives distinct colours to the languages from `start` to `end`, if any of them share one."""
        if self.state.separate_colours(start, end):
            self.recoloured.emit()

    def play_to(self, stop: int | None, *, frame: bool = False) -> None:
        """Shows the result for the text up to the offset `stop`, or for all of it if that is None.

        With `frame`, the call is one frame of a running Play. The views then move on at once, and the
        trackers follow at their own pace: each request makes them decide all the unsettled text again, so the
        longer that is, the less often they are asked.
        """
        state, self._played, self._in_frames = self.state, stop or 0, frame
        shown, asked = state.main.shown, state.focus.stop
        if not frame or asked is None or self._asked.elapsed() > (shown.stop - shown.settled) / PACE:
            self._asked.start()
            state.focus = state.focus._replace(stop=stop)
            self.scheduler.resume()
        if self._overdue.isActive():
            self._publish_findings()
        else:
            self.advanced.emit()

    def edit(self, edit: Edit) -> None:
        """Makes `edit`, or emits `failed` if the text would become too long."""
        try:
            self.document.edit(edit)
        except LangseamError as error:
            self.failed.emit(str(error))
            edit = Edit(edit.start, edit.start, "")
        self._after_edit(edit)

    def extend(self, text: str) -> None:
        """Appends `text` from a followed file. The selection stays, but a cursor at the end moves with it."""
        state, edit = self.state, self.document.extend(text)
        if state.anchor == state.cursor == edit.start:
            state.anchor = state.cursor = len(self.document.text)
        state.apply_edit(edit)
        state.refresh_findings()
        self.scheduler.attach(state)
        self.extended.emit()
        self.scheduler.schedule()
        self.findings_changed.emit()
        self.changed.emit()

    def correct(self, corrections: Corrections, place: int | None = None) -> None:
        """Replaces the document's `corrections`, and starts to learn from them.

        Undo will put the cursor at the offset `place`, or else where it is now.
        """
        if corrections != self.document.corrections:
            self.document.correct(corrections, self.selection[0] if place is None else place)
            self.learning.expect_changes(True)
            self._relearn()

    def set_learning(self, learns: bool) -> None:
        """Sets whether the document `learns` from its corrections."""
        self.document.learns = learns
        self.learning.expect_changes(False)
        self._relearn()

    def start_settling(self) -> bool:
        """Stops learning, so that settling a disagreement changes no other word. Returns whether it had to.

        What was learnt is part of the labelling that is being compared, so it is kept as corrections.
        """
        document, learnt = self.document, self.findings.learnt
        if not document.learns:
            return False
        corrections = document.corrections
        for tag in learnt.tags:
            own = learnt.only([tag]).inside(document.corrections, False)
            corrections = corrections.with_language_at(own.starts, own.ends, tag) if own else corrections
        document.is_settling = True
        self.correct(corrections)
        self.set_learning(False)
        return True

    def undo(self) -> None:
        """Undoes the last edit or correction, if there is one."""
        if self.document.can_undo:
            self._after_edit(self.document.undo())

    def redo(self) -> None:
        """Redoes the last step that was undone, if there is one."""
        if self.document.can_redo:
            self._after_edit(self.document.redo())

    def make_editable(self) -> None:
        """Turns the document into plain text. That loses the file's boundaries, so it is tracked again."""
        self.document.make_editable()
        for progress in (self.state.main, self.state.paper):
            progress.reset_to(Analysis.of(self.document.source, progress.analysis.settings))
        self.scheduler.attach(self.state)
        self._apply_settings(afresh=True)

    def choose_tracker(self, tracker: str) -> None:
        """Makes `tracker` the main tracker, whose switches are listed and exported."""
        self.document.choose_tracker(tracker)
        self._apply_settings()

    def choose_paper_tracker(self, tracker: str | None) -> None:
        """Shows the paper model `tracker` under the main tracker, or none if it is None."""
        self.scheduler.paper_tracker = tracker
        self._apply_settings()

    def choose_languages(self, tags: Iterable[str], prefer: Iterable[str] = ()) -> None:
        """Restricts the trackers to `tags`, or allows all if there are none, and sets those to `prefer`."""
        self.document.choose_languages(tags, prefer)
        self._apply_settings()

    def learn_from(self, files: tuple[LearntFile, ...]) -> None:
        """Makes the document learn from these `files`, and from no others."""
        self.document.settings = replace(self.document.settings, learn_from=files)
        self._apply_settings()

    def set_parameter(self, tracker: str, name: str, value: Value) -> None:
        """Sets the parameter `name` of `tracker` to `value`, and tracks again where that matters."""
        self.document.set_parameter(tracker, name, value)
        self._apply_settings()

    def track_again(self) -> None:
        """Drops every earlier result and tracks afresh, as is needed after teaching a language."""
        self.document.forget_saved_result()
        self._apply_settings(afresh=True)

    def _after_edit(self, edit: Edit) -> None:
        """Updates the analyses and the views after the document has made `edit`."""
        state, scheduler = self.state, self.scheduler
        state.anchor = state.cursor = edit.start + len(edit.text)
        self.learning.expect_changes(False)
        if changes_text := bool(edit.text) or edit.start < edit.end:
            state.focus = state.focus._replace(stop=None)
            state.apply_edit(edit)
            scheduler.attach(state)
            if edit.small and len(self.document.text) > MAX_DETAILED_VIEW:
                scheduler.defer_work_out_of_view()
        scheduler.resume()
        # With very many spans, shifting them costs more than waiting for the tracker's answer.
        result_is_coming = scheduler.main.worker.busy if changes_text else self.learning.is_fitting
        waits = edit.small and result_is_coming and len(self.findings.starts) > MANY_SPANS
        if not waits:
            self._overdue.stop()
            state.refresh_findings()
        elif not self._overdue.isActive():
            self._overdue.start(RESULT_WAIT)
        self.edited.emit()
        if changes_text:
            self.text_changed.emit()
        if not waits:
            self.findings_changed.emit()
        self.selected.emit()
        self.changed.emit()

    def _relearn(self) -> None:
        """Refits the review model after a change to the corrections, and refreshes the findings.

        With very many spans, the refresh waits for the fit, which showing the bare corrections would delay.
        """
        self.learning.schedule()
        if self.scheduler.busy and self.learning.is_fitting:
            self.scheduler.defer_work_out_of_view()  # the curves can wait
            self.scheduler.schedule()
        if self.learning.is_fitting and len(self.findings.starts) > MANY_SPANS:
            self._overdue.start(FIT_WAIT)
        else:
            self._publish_findings()
        self.changed.emit()

    def _schedule_learning(self) -> None:
        if not self.scheduler.halted:
            self.learning.schedule()

    def _apply_settings(self, *, afresh: bool = False) -> None:
        restarts = afresh or self.state.main.analysis.settings != self.document.settings
        self.scheduler.adopt_settings(afresh=afresh)
        if restarts:
            self.retracked.emit()
        self._publish_findings()
        self.settings_changed.emit()
        self.changed.emit()
        self.scheduler.resume()

    def _note_analysis(self) -> None:
        if self.state.main.shown.result is self.state.shown_result and not self._overdue.isActive():
            self.advanced.emit()
        else:
            self._note_result()

    def _note_result(self) -> None:
        if self._in_frames and self.playing:  # it is painted with the next frame
            self._overdue.start(RESULT_WAIT)
        else:
            self._publish_findings()

    def _publish_findings(self) -> None:
        self._overdue.stop()
        self.state.refresh_findings()
        self.findings_changed.emit()
