"""What the views share: the document, its analyses and the selection. Every change goes through here."""

from collections.abc import Iterable, Iterator
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from langseam.corrections import Corrections
from langseam.errors import LangseamError
from langseam.formats.source import Source, Work
from langseam.settings import Settings
from langseam.trackers.catalogue import TRACKERS
from langseam.trackers.parameters import Value
from langseam_app.desktop.model.analysis import DETAIL, Focus
from langseam_app.desktop.model.document import Document, Edit
from langseam_app.desktop.model.findings import Findings
from langseam_app.desktop.state.analyser import Analyser
from langseam_app.desktop.state.memory import make_room_to_edit
from langseam_app.desktop.state.worker import Worker
from langseam_app.desktop.theme import COLOURS, LanguageColours

MANY_SPANS = 10_000
MANY_IN_VIEW = 500
LEADING = 9
TYPING_PAUSE = 400  # milliseconds after a small edit for which text out of view is left alone
PAPER_TRACKERS = tuple(name for name, info in TRACKERS.items() if not info.names_languages)


class Session(QObject):
    opened = Signal()
    edited = Signal()
    extended = Signal()  # text has come from a file that is followed
    recoloured = Signal()
    halting = Signal()
    changed = Signal()  # the text, the corrections, the settings or the saved state
    settings_changed = Signal()
    found = Signal()  # new findings
    selected = Signal()
    progressed = Signal()
    failed = Signal(str)
    findings: Findings
    reference: Findings  # what alarms are timed against: during Play, the findings for the whole text
    _unplayed_is_whole: bool

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.document = Document(Source(""), Settings.of())
        self.compiling = False
        self.paper_tracker: str | None = PAPER_TRACKERS[0]
        self.main = Analyser(self.document.settings, self)  # it places the switches that are exported
        self.paper = Analyser(self.document.settings_for(PAPER_TRACKERS[0]), self)
        self._paper_turn = QTimer(self, singleShot=True)  # after the main result is painted
        self._paper_turn.timeout.connect(self._drive_paper)
        self._spare = Worker(self)
        self._overdue = QTimer(self, singleShot=True, interval=100)
        self._overdue.timeout.connect(self._find)
        self._typing = QTimer(self, singleShot=True, interval=TYPING_PAUSE)
        self._typing.timeout.connect(self._drive)
        self.main.updated.connect(self._find)
        for analyser in (self.main, self.paper):
            analyser.updated.connect(self._note_result)
            analyser.updated.connect(self.make_room)
            analyser.compiling.connect(self._note_compiling)
            analyser.worker.finished.connect(self._drive)
            analyser.worker.failed.connect(self._fail)
        self.open(self.document)

    def open(self, document: Document) -> None:
        self.document = document
        self.colours = LanguageColours()
        self.colours.admit(document.saved_legend)
        self.anchor = self.cursor = 0
        self.focus = Focus(0, len(document.text))
        self._load()
        self.halted = False
        self._typing.stop()
        self.make_room()
        self._index()
        self.opened.emit()
        self._settle_settings()

    @property
    def selection(self) -> tuple[int, int]:
        return min(self.anchor, self.cursor), max(self.anchor, self.cursor)

    @property
    def leading_languages(self) -> list[str]:
        """The largest few, in an order that holds still while their shares change."""
        shares = self.findings.shares
        return sorted(self.colours.in_order(list(shares)[:LEADING]), key=lambda tag: shares[tag] < 0.01)

    def select(self, anchor: int, cursor: int | None = None) -> None:
        """Go to a place, in every view."""
        self.anchor, self.cursor = anchor, anchor if cursor is None else cursor
        self.selected.emit()

    def edit(self, edit: Edit) -> None:
        try:
            self.document.edit(edit)
        except LangseamError as error:
            self.failed.emit(str(error))
            edit = Edit(edit.start, edit.start, "")
        self._follow(edit)

    def extend(self, text: str) -> None:
        """Add text at the end. The selection stays, but a cursor at the end moves on with it."""
        edit = self.document.extend(text)
        if self.anchor == self.cursor == edit.start:
            self.anchor = self.cursor = len(self.document.text)
        self.main.follow(edit, self.document.text)
        self.paper.follow(edit, self.document.text)
        self._index()
        self.extended.emit()
        self._drive()
        self.found.emit()
        self.changed.emit()

    def correct(self, corrections: Corrections) -> None:
        self.document.correct(corrections, self.selection[0])
        self._find()
        self.changed.emit()

    def undo(self) -> None:
        if self.document.can_undo:
            self._follow(self.document.undo())

    def redo(self) -> None:
        if self.document.can_redo:
            self._follow(self.document.redo())

    def make_editable(self) -> None:
        had_boundaries = self.document.source.boundaries is not None
        self.document.make_editable()
        if had_boundaries:
            self._load()
            self._drive()
        self.changed.emit()

    def _load(self) -> None:
        document, boundaries = self.document, self.document.source.boundaries
        self.main.load(document.text, document.settings, boundaries)
        self.paper.load(
            document.text, document.settings_for(self.paper.analysis.settings.tracker), boundaries
        )

    def choose_tracker(self, tracker: str) -> None:
        self.document.choose_tracker(tracker)
        self._settle_settings()

    def choose_paper_tracker(self, tracker: str | None) -> None:
        self.paper_tracker = tracker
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
        for analyser in (self.main, self.paper):
            analyser.restart(analyser.analysis.settings)
        self._settle_settings()

    @property
    def comparing(self) -> bool:
        """Whether a paper's model is shown under the main tracker."""
        return self.paper_tracker not in (None, self.document.settings.tracker)

    @property
    def playing(self) -> bool:
        return self.focus.stop is not None

    @property
    def now(self) -> int:
        """How much of the text is shown: as far as Play has got, or all of it."""
        return self.main.shown.stop

    def keep_colours_apart(self, start: int, end: int) -> None:
        """For a part that has come into view, in a text with more languages than there are colours."""
        if len(self.findings.shares) > len(COLOURS):
            in_view = self.findings.languages_between(start, end, MANY_IN_VIEW)
            if self.colours.separate([*in_view, *self.leading_languages]):
                self.recoloured.emit()

    def play_to(self, stop: int | None) -> None:
        """Show the result for the text up to `stop`. None shows all of it again."""
        self.focus = self.focus._replace(stop=stop)
        self.resume()

    def look_at(self, start: int, end: int) -> None:
        self.focus = self.focus._replace(start=start, end=end)
        self.keep_colours_apart(start, end)
        self._drive()

    @property
    def busy(self) -> bool:
        waiting = self._paper_turn.isActive() or self._typing.isActive()
        return waiting or self.main.worker.busy or self.paper.worker.busy

    def halt(self) -> None:
        self.halted = True
        self._typing.stop()
        self.main.cancel()
        self.paper.cancel()
        self.halting.emit()
        self.progressed.emit()

    def resume(self) -> None:
        self.halted = False
        self._drive()

    def make_room(self) -> None:
        if not self._spare.busy:
            self._spare.call(partial(make_room_to_edit, self.document.text))

    def work(self) -> Iterator[Work | None]:
        """Steps for a worker, the last of which is the work as it stands now, with its exact result."""
        document = self.document
        source, settings, corrections = document.source, document.settings, document.corrections
        results = [saved] if (saved := document.saved_result) else self.main.analysis.finish()
        legend = self.colours.order
        return (Work(source, settings, result, corrections, legend) if result else None for result in results)

    def _follow(self, edit: Edit) -> None:
        """Bring everything into line with the document, after it has made `edit`."""
        self.anchor = self.cursor = edit.start + len(edit.text)
        if edit.text or edit.start < edit.end:
            self.focus = self.focus._replace(stop=None)
            self.main.follow(edit, self.document.text)
            self.paper.follow(edit, self.document.text)
            if edit.small and len(self.document.text) > DETAIL:
                self._typing.start()
        self.resume()
        # With very many spans, shifting them costs more than waiting for the tracker's answer.
        waits = edit.small and self.main.worker.busy and len(self.findings.starts) > MANY_SPANS
        if not waits:
            self._index()
        elif not self._overdue.isActive():
            self._overdue.start()
        self.edited.emit()
        if not waits:
            self.found.emit()
        self.selected.emit()
        self.changed.emit()

    def _settle_settings(self) -> None:
        if self.main.analysis.settings != self.document.settings:
            self.main.restart(self.document.settings)
        if not self.comparing:
            self.paper.cancel()
        elif self.paper.analysis.settings != (wanted := self.document.settings_for(str(self.paper_tracker))):
            self.paper.restart(wanted)
        self._find()
        self.settings_changed.emit()
        self.changed.emit()
        self.resume()

    def _drive(self) -> None:
        if not self.halted:
            self.main.want(self.focus._replace(whole=not self._typing.isActive()))
            if self._paper_is_due() and not self._paper_turn.isActive():
                # Play decides all that is unsettled again and again. The longer that is, the less often.
                unsettled = max(self.now - self.main.shown.settled, 0)
                self._paper_turn.start(10 + unsettled // 60)
        self.progressed.emit()

    def _paper_is_due(self) -> bool:
        """The papers' model waits until the main tracker has done the part in view, then the rest."""
        main = self.main.analysis
        ready = self.comparing and not self.halted and (bool(main.pieces) or main.complete)
        return ready and main.urgent(self.focus) is None and not self.paper.has(self._paper_focus())

    def _paper_focus(self) -> Focus:
        return self.focus._replace(whole=self.main.analysis.complete and not self._typing.isActive())

    def _drive_paper(self) -> None:
        if self._paper_is_due():
            self.paper.want(self._paper_focus())
        self.progressed.emit()

    def _note_compiling(self) -> None:
        self.compiling = True
        self.progressed.emit()

    def _note_result(self) -> None:
        self.compiling = False
        self._drive()

    def _fail(self, message: str) -> None:
        self.halt()
        self.failed.emit(message)

    def _index(self) -> None:
        self._overdue.stop()
        shown, document = self.main.shown, self.document
        if shown.stop < len(shown.text):  # Play shows what the tracker alone makes of the text
            self.findings = self.main.curves.flags
            if not self._unplayed_is_whole:
                self.reference = self.findings
        else:
            guess = document.saved_result or shown.result
            self.findings = Findings(guess, document.text, document.corrections, shown.settled)
            self.reference, self._unplayed_is_whole = self.findings, self.findings.whole
        self.colours.admit(self.findings.shares)

    def _find(self) -> None:
        self._index()
        self.found.emit()
