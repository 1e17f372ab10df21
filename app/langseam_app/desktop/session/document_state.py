"""All that the window knows of one document. It has no threads or signals, so it can be set aside."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from langseam.corrections import Corrections
from langseam.formats.source import Source, Work
from langseam.ranges import Ranges
from langseam.result import NEUTRAL, UNKNOWN, Result
from langseam.trackers.registry import TRACKERS
from langseam_app.desktop.document.analysis import Focus
from langseam_app.desktop.document.document import Document, Edit
from langseam_app.desktop.document.findings import Findings
from langseam_app.desktop.document.progress import Progress
from langseam_app.desktop.document.review_setup import (
    ReviewOutcome,
    apply_corrections,
    build_features,
    fit_review,
)
from langseam_app.desktop.session.colours import LanguageColours

if TYPE_CHECKING:
    from langseam.review.features import ReviewFeatures
    from langseam.review.model import ReviewModel

LEGEND_SIZE = 9  # languages with a number key
_ALWAYS_NUMBERED, _LEAST_SHARE = 5, 0.01  # after the largest few, a language needs this share for a number
MANY_IN_VIEW = 500  # spans: with more in view, the colours are not adjusted
PAPER_TRACKERS = tuple(name for name, info in TRACKERS.items() if not info.names_languages)


class DocumentState:
    """A `document` with its analyses, review model, findings, colours and selection."""

    findings: Findings
    shown_result: Result  # the main tracker's result when the findings were last refreshed
    reference: Findings  # what alarms are timed against: during Play, the findings for the whole text

    def __init__(self, document: Document) -> None:
        self.document = document
        self.colours = LanguageColours()
        self.legend = [*document.saved_legend]  # the languages of the number keys, in order
        self.anchor = self.cursor = 0
        # The selection that a correction has just ended, from which Find continues.
        self.corrected_selection: tuple[int, int] | None = None
        self.focus = Focus(0, len(document.text))
        self.main = Progress(document.source, document.settings)  # its switches are the ones exported
        self.paper = Progress(document.source, document.settings_for(PAPER_TRACKERS[0]))
        # The changes last learnt from corrections, kept through edits and new settings until the next fit.
        self.learnt = Ranges()
        self.replaces_preview = False  # if so, the views keep their positions
        self._features: ReviewFeatures | None = None
        self._built_for: object = None  # the `features_key` that the features were built for
        self._outcome: ReviewOutcome | None = None
        self._whole_is_known = False
        self.refresh_findings()

    @property
    def source(self) -> Source:
        """The document's source. Edited Markdown has its marks and boundaries once it is parsed again."""
        return self.main.analysis.markup or self.document.source

    def in_legend_order(self, tags: Iterable[str]) -> list[str]:
        """Returns `tags` in the legend's order, followed by those that it does not have."""
        return sorted(tags, key=lambda tag: [*self.legend, tag].index(tag))

    @property
    def features_key(self) -> object:
        """A value that changes whenever the review's features must be built again."""
        return self.main.full_analysis.generation, self.document.saved is None

    @property
    def review_features(self) -> "ReviewFeatures | None":
        """The review's features for the current text and settings, or None if they are not built yet."""
        if self._built_for != self.features_key:
            self._features = self._outcome = None
        return self._features

    @property
    def review_model(self) -> "ReviewModel | None":
        """The review model for the current corrections, or None if it is not fitted yet."""
        outcome = self.review_features and self._outcome
        return outcome.model if outcome and self.fits(outcome.model) else None

    def fits(self, model: "ReviewModel") -> bool:
        """Whether `model` was fitted with the current features, corrections and `learns`."""
        document = self.document
        is_alike = model.features is self.review_features and model.learns == document.learns
        return is_alike and model.corrections == document.corrections

    def inherit_view(self, preview: "DocumentState") -> None:
        """Takes the selection and the colours from the `preview` that this document replaces."""
        self.replaces_preview, self.anchor, self.cursor, self.colours = (
            True,
            preview.anchor,
            preview.cursor,
            preview.colours,
        )

    def set_features(self, features: "ReviewFeatures") -> None:
        """Stores `features` as those of the current text and settings."""
        self._features, self._built_for, self._outcome = features, self.features_key, None

    def set_outcome(self, outcome: ReviewOutcome) -> bool:
        """Stores `outcome` unless the document has changed since its fit began. Returns whether it did."""
        if fits := self.fits(outcome.model):
            self._outcome = outcome
        return fits

    def apply_edit(self, edit: Edit) -> None:
        """Shifts the analyses and the learnt changes to fit `edit`, which the document has just made."""
        source, self.corrected_selection = self.document.source, None
        self.learnt = self.learnt and self.learnt.edited(edit.start, edit.end - edit.start, len(edit.text))
        self.main.apply_edit(edit, source)
        self.paper.apply_edit(edit, source)

    def refresh_findings(self) -> None:
        """Rebuilds the findings from the latest analysis, corrections and review model."""
        shown = self.main.shown
        self.shown_result = shown.result
        if shown.stop < len(shown.text):  # Play shows what the tracker alone makes of the text
            self.findings = self.main.curves.raw_findings
        else:
            self.findings = self._corrected_findings()
            self.learnt = self.findings.learnt
            self._whole_is_known = self.findings.is_complete
        if shown.stop == len(shown.text) or not self._whole_is_known:
            self.reference = self.findings
        self._update_legend()
        self.colours.separate(self.legend)

    def separate_colours(self, start: int, end: int) -> bool:
        """Gives distinct colours to the languages from `start` to `end`, and returns whether any changed.

        This is needed only if the text has languages that are not in the legend.
        """
        if self.findings.shares.keys() <= {*self.legend, UNKNOWN, *NEUTRAL}:
            return False
        in_view = self.findings.languages_between(start, end, MANY_IN_VIEW)
        return self.colours.separate([*self.legend, *in_view])

    def work(self, *, is_corrected: bool = True) -> Iterator[Work | None]:
        """Returns a job for a worker, whose last step is the `Work` to save or export, with its exact result.

        The job uses the document as it is at this call, and its earlier steps are None. Unless
        `is_corrected`, the corrections are left out.
        """
        document, analysis, legend = self.document, self.main.analysis, tuple(self.legend)
        source, settings, saved, learns = document.source, document.settings, document.saved, document.learns
        corrections = document.corrections if is_corrected else Corrections()
        needs_review_model, known = is_corrected and document.needs_review_model, self.review_features

        def steps() -> Iterator[Work | None]:
            reparsed = analysis.reparse_markup()
            own, learnt = reparsed.markup or source, saved.learnt if saved else Ranges()
            if needs_review_model:
                features = known or (yield from build_features(reparsed, own, saved))
                found = fit_review(features, reparsed.text, corrections, learns, learnt).findings
                yield Work(own, settings, found.result, corrections, legend, found.learnt, learns)
            else:
                for guess in [saved.result] if saved else reparsed.finish():
                    yield Work(own, settings, guess, corrections, legend, learnt, learns) if guess else None

        return steps()

    def _update_legend(self) -> None:
        """Numbers the languages by their shares. From the first correction on, each keeps its number."""
        shares = {
            tag: share for tag, share in self.reference.shares.items() if tag not in (UNKNOWN, *NEUTRAL)
        }
        leading = [
            tag for rank, tag in enumerate(shares) if rank < _ALWAYS_NUMBERED or shares[tag] >= _LEAST_SHARE
        ]
        corrections = self.document.corrections
        if corrections or self.document.can_redo:
            # Work that earlier releases saved has every language in its legend.
            kept = (
                self.legend
                if len(self.legend) <= LEGEND_SIZE
                else [tag for tag in self.legend if tag in leading]
            )
            large = [tag for tag in leading if shares[tag] >= _LEAST_SHARE] if kept else leading
            leading = [*kept, *large, *(tag for tag in corrections.tags if tag not in (UNKNOWN, *NEUTRAL))]
        self.legend = [*dict.fromkeys(leading)][:LEGEND_SIZE]

    def _corrected_findings(self) -> Findings:
        """Returns the findings with the corrections and learnt changes applied.

        Unchanged saved work is shown as it was saved. While a fit is awaited, the last one's changes stay.
        """
        document, saved, features, shown = (
            self.document,
            self.document.saved,
            self.review_features,
            self.main.shown,
        )
        if saved and document.is_as_saved:
            return Findings(saved.result, shown.text, shown.settled, saved.corrections, saved.learnt)
        if self._outcome and self.review_model:
            return self._outcome.findings
        guess = features.guess if features else saved.result if saved else shown.result
        learnt = self.learnt if document.has_anything_to_learn else Ranges()
        return apply_corrections(guess, shown.text, shown.settled, document.corrections, learnt)
