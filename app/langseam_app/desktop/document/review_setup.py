"""Connects an analysis to the library's review: builds its features, and fits its model to corrections."""

from collections.abc import Generator
from typing import TYPE_CHECKING, NamedTuple

from langseam.formats.source import Saved, Source
from langseam.ranges import Ranges
from langseam.result import Result
from langseam_app.desktop.document.analysis import Analysis
from langseam_app.desktop.document.findings import Findings
from langseam_app.desktop.document.phrases import Occurrences

if TYPE_CHECKING:
    from langseam.review.features import ReviewFeatures
    from langseam.review.model import ReviewModel


class ReviewOutcome(NamedTuple):
    """A fitted review model, and the findings with its corrections and learnt changes applied."""

    model: "ReviewModel"
    findings: Findings
    changed: Occurrences  # the words whose language differs from what was learnt before


def build_features(
    analysis: Analysis, source: Source, saved: Saved | None
) -> Generator[None, None, "ReviewFeatures"]:
    """Returns the review's features for a text. It yields now and then, so that it can be cancelled.

    Args:
        analysis: The main tracker's analysis, which is completed here if it is not yet.
        source: The source, whose own language marks the review will not change.
        saved: Any saved result. Its spans are then the guesses that the review starts from.
    """
    from langseam.review.learning_from import apply_learnt
    from langseam.review.source_features import gather_features

    text, settings = analysis.text, analysis.settings
    chunks = yield from analysis.exact_chunks()
    features = yield from gather_features(source, analysis.tracked, settings, chunks, saved)
    yield
    apply_learnt(features, settings, saved)
    yield
    # A trial fit loads or compiles the kernels, which would otherwise delay the first answer.
    fit_review(features, text, Ranges.of([(0, min(len(text), 100), features.guess.tags[0])]), True, Ranges())
    return features


def fit_review(
    features: "ReviewFeatures", text: str, corrections: Ranges, learns: bool, earlier: Ranges
) -> ReviewOutcome:
    """Fits the review model to the corrections, and applies what it learns.

    Args:
        features: The features of the text.
        text: The text itself.
        corrections: The ranges whose language the user has set.
        learns: Whether the corrections may change other words. If not, the model only chooses questions.
        earlier: What was learnt before, against which the changed words are found.
    """
    from langseam.review.model import ReviewModel

    model = ReviewModel(features, corrections, learns=learns)
    findings = apply_corrections(features.guess, text, len(text), corrections, model.learnt)
    return ReviewOutcome(model, findings, Occurrences(*model.changes_since(earlier)))


def apply_corrections(
    guess: Result, text: str, settled: int, corrections: Ranges, learnt: Ranges
) -> Findings:
    """Returns the findings for `guess` with `learnt` applied, and `corrections` over that.

    `text` and `settled` are as for `Findings`.
    """
    ranges = learnt.overridden_by(corrections) if learnt else corrections
    return Findings(ranges.overlay_unlocated(guess), text, settled, corrections, learnt)
