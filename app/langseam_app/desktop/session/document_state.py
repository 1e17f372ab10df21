"""All that the window knows of one document. It has no threads and no signals, so any number can be kept."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from langseam.corrections import Corrections
from langseam.formats.source import Source, Work
from langseam.ranges import Ranges
from langseam.result import Result
from langseam.trackers.registry import TRACKERS
from langseam_app.desktop.document.analysis import Focus
from langseam_app.desktop.document.document import Document, Edit
from langseam_app.desktop.document.findings import Findings
from langseam_app.desktop.document.progress import Progress
from langseam_app.desktop.document.review_setup import LessonEffect, corrected, learn, study
from langseam_app.desktop.session.colours import COLOURS, LanguageColours

if TYPE_CHECKING:
    from langseam.review.features import Learner
    from langseam.review.model import Lesson

LEADING = 9  # languages in the legend
MANY_IN_VIEW = 500  # stretches
PAPER_TRACKERS = tuple(name for name, info in TRACKERS.items() if not info.names_languages)


class DocumentState:
    findings: Findings
    tracked: Result  # the main tracker's, as the findings last took it
    reference: Findings  # what alarms are timed against: during Play, the findings for the whole text

    def __init__(self, document: Document) -> None:
        self.document = document
        self.colours = LanguageColours()
        self.colours.admit(document.saved_legend)
        self.anchor = self.cursor = 0
        self.worked_on: tuple[int, int] | None = None  # the selection that a correction has just ended
        self.focus = Focus(0, len(document.text))
        self.main = Progress(document.source, document.settings)  # it places the switches that are exported
        self.paper = Progress(document.source, document.settings_for(PAPER_TRACKERS[0]))
        self.learnt = Ranges()  # it stays through edits and changes of settings, until the next lesson
        self.takes_over = False  # from a head, so the views stay where they are
        self._learner: Learner | None = None
        self._studied: object = None  # the learner's basis
        self._effect: LessonEffect | None = None
        self._whole_is_known = False
        self.index()

    @property
    def source(self) -> Source:
        """With the marks and boundaries of edited Markdown, once the tracker has read it again."""
        return self.main.analysis.markup or self.document.source

    @property
    def leading_languages(self) -> list[str]:
        """The largest few, in an order that holds still while their shares change."""
        shares = self.findings.shares
        return sorted(self.colours.in_order(list(shares)[:LEADING]), key=lambda tag: shares[tag] < 0.01)

    @property
    def basis(self) -> object:
        """It changes whenever a learner would."""
        return self.main.unplayed.edition, self.document.saved is None

    @property
    def learner(self) -> "Learner | None":
        if self._studied != self.basis:
            self._learner = self._effect = None
        return self._learner

    @property
    def lesson(self) -> "Lesson | None":
        """That of the corrections as they are now, once it is known."""
        effect = self.learner and self._effect
        return effect.lesson if effect and self.fits(effect.lesson) else None

    def fits(self, lesson: "Lesson") -> bool:
        document = self.document
        is_alike = lesson.learner is self.learner and lesson.learns == document.learns
        return is_alike and lesson.corrections == document.corrections

    def take_over(self, head: "DocumentState") -> None:
        self.takes_over, self.anchor, self.cursor, self.colours = True, head.anchor, head.cursor, head.colours

    def take_learner(self, learner: "Learner") -> None:
        self._learner, self._studied, self._effect = learner, self.basis, None

    def take_lesson(self, effect: LessonEffect) -> bool:
        """Return whether it still holds."""
        if fits := self.fits(effect.lesson):
            self._effect = effect
        return fits

    def follow(self, edit: Edit) -> None:
        """After the document has made `edit`."""
        source, self.worked_on = self.document.source, None
        self.learnt = self.learnt and self.learnt.edited(edit.start, edit.end - edit.start, len(edit.text))
        self.main.follow(edit, source)
        self.paper.follow(edit, source)

    def index(self) -> None:
        """Bring the findings up to date."""
        shown = self.main.shown
        self.tracked = shown.result
        if shown.stop < len(shown.text):  # Play shows what the tracker alone makes of the text
            self.findings = self.main.curves.flags
        else:
            self.findings = self._corrected_findings()
            self.learnt = self.findings.learnt
            self._whole_is_known = self.findings.whole
        if shown.stop == len(shown.text) or not self._whole_is_known:
            self.reference = self.findings
        self.colours.admit(self.findings.shares)

    def separate_colours(self, start: int, end: int) -> bool:
        """For a part in view, where languages outnumber the colours. Return whether any changed."""
        if len(self.findings.shares) <= len(COLOURS):
            return False
        in_view = self.findings.languages_between(start, end, MANY_IN_VIEW)
        return self.colours.separate([*in_view, *self.leading_languages])

    def work(self, *, is_corrected: bool = True) -> Iterator[Work | None]:
        """Steps for a worker, the last of which is the work as it stands now, with its exact result."""
        document, analysis, legend = self.document, self.main.analysis, self.colours.order
        source, settings, saved, learns = document.source, document.settings, document.saved, document.learns
        corrections = document.corrections if is_corrected else Corrections()
        needs_lesson, known = is_corrected and document.needs_lesson, self.learner

        def steps() -> Iterator[Work | None]:
            outlined = analysis.outlined()
            own, learnt = outlined.markup or source, saved.learnt if saved else Ranges()
            if needs_lesson:
                learner = known or (yield from study(outlined, own, saved))
                found = learn(learner, outlined.text, corrections, learns, learnt).findings
                yield Work(own, settings, found.result, corrections, legend, found.learnt, learns)
            else:
                for guess in [saved.result] if saved else outlined.finish():
                    yield Work(own, settings, guess, corrections, legend, learnt, learns) if guess else None

        return steps()

    def _corrected_findings(self) -> Findings:
        """Saved work shows as it was saved. Until a lesson comes, what was learnt before stands."""
        document, saved, learner, shown = self.document, self.document.saved, self.learner, self.main.shown
        if saved and document.is_as_saved:
            return Findings(saved.result, shown.text, shown.settled, saved.corrections, saved.learnt)
        if self._effect and self.lesson:
            return self._effect.findings
        guess = learner.guess if learner else saved.result if saved else shown.result
        learnt = self.learnt if document.teaches else Ranges()
        return corrected(guess, shown.text, shown.settled, document.corrections, learnt)
