"""Keeps the review model fitted to the document's corrections, in the background."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from langseam_app.desktop.document.analysis import MAX_DETAILED_VIEW
from langseam_app.desktop.document.phrases import Occurrences
from langseam_app.desktop.document.review_setup import ReviewOutcome, build_features, fit_review
from langseam_app.desktop.jobs.worker import Worker
from langseam_app.desktop.session.document_state import DocumentState

if TYPE_CHECKING:
    from langseam.review.features import ReviewFeatures

# Characters. A longer text's features take so much memory that they are built only when needed.
MOST_PREPARED_IN_ADVANCE = 20_000_000


class Learning(QObject):
    """Builds a document's review features, and refits the review model when its corrections change."""

    learnt = Signal()  # the state has a newly fitted review model
    progressed = Signal()
    failed = Signal(str)

    def __init__(self, state: DocumentState, parent: QObject) -> None:
        super().__init__(parent)
        self.wants_questions = False  # if so, a model is needed even before any correction
        # The other words that the user's last correction changed, once they are known.
        self.changed: Occurrences | None = None
        self._state, self._expects_changes = state, False
        self._builder, self._fitter = Worker(self, threads=2), Worker(self, threads=2)
        self._built_for: object = None  # what each worker was last given
        self._fitted_for: tuple[object, ...] = ()
        for worker in (self._builder, self._fitter):
            worker.failed.connect(self.failed)
            worker.finished.connect(self.progressed)

    @property
    def is_awaited(self) -> bool:
        """Whether the user is waiting for the features to be built."""
        return self._builder.busy and (self.wants_questions or self._state.document.needs_review_model)

    @property
    def is_fitting(self) -> bool:
        return self._fitter.busy

    def attach(self, state: DocumentState) -> None:
        """Cancels the work under way, and turns to the document of `state`."""
        self._state = state
        self.halt()
        self.expect_changes(False)

    def halt(self) -> None:
        """Cancels the work under way. The next `schedule` starts it again."""
        self._builder.cancel()
        self._fitter.cancel()
        self._built_for, self._fitted_for = None, ()

    def expect_changes(self, expected: bool) -> None:
        """Clears `changed`. The next fit fills it in if that is `expected` from a new correction."""
        self._expects_changes, self.changed = expected and self._state.document.learns, None

    def schedule(self) -> None:
        """Starts the step that is missing, if any: building the features, or fitting the model."""
        state, document = self._state, self._state.document
        if self._built_for not in (None, state.features_key):
            self.halt()
        if features := state.review_features:
            given = features, state.main.full_analysis.text, document.corrections, document.learns
            if state.review_model:
                self._fitter.cancel()
                self._fitted_for = ()
            elif given != self._fitted_for:
                self._fitted_for = given
                self._fitter.call(partial(fit_review, *given, state.learnt), self._receive_outcome)
        elif self._built_for is None and self._is_wanted() and state.main.full_analysis.complete:
            self._built_for = state.features_key
            self._builder.finish(
                build_features(state.main.full_analysis, state.source, document.saved), self._receive_features
            )
            self.progressed.emit()

    def _is_wanted(self) -> bool:
        """Whether to build the features now.

        For a long, unedited text they are built in advance, so that its first correction need not wait.
        """
        document = self._state.document
        is_unedited = document.text is document.text_as_opened and not document.is_preview
        is_long = MAX_DETAILED_VIEW < len(document.text) <= MOST_PREPARED_IN_ADVANCE
        return (
            self.wants_questions
            or document.needs_review_model
            or (document.learns and is_unedited and is_long)
        )

    def _receive_features(self, features: "ReviewFeatures") -> None:
        if self._built_for == self._state.features_key:
            self._state.set_features(features)
            self.schedule()

    def _receive_outcome(self, outcome: ReviewOutcome) -> None:
        self._fitted_for = ()
        if self._state.set_outcome(outcome):
            if self._expects_changes:
                self._expects_changes, self.changed = False, outcome.changed
            self.learnt.emit()
        else:
            self.schedule()
