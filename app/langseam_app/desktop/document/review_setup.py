"""From an analysis to the library's learner, and from corrections to what they change elsewhere."""

from collections.abc import Generator
from typing import TYPE_CHECKING, NamedTuple

from langseam.formats.source import Saved, Source
from langseam.ranges import Ranges, spans_as_ranges
from langseam.result import Result
from langseam_app.desktop.document.analysis import Analysis
from langseam_app.desktop.document.findings import Findings
from langseam_app.desktop.document.phrases import Occurrences

if TYPE_CHECKING:
    from langseam.review.features import Learner
    from langseam.review.model import Lesson


class LessonEffect(NamedTuple):
    lesson: "Lesson"
    findings: Findings
    changed: Occurrences  # the words that this lesson has changed


def study(analysis: Analysis, source: Source, saved: Saved | None) -> Generator[None, None, "Learner"]:
    """It yields as a place to cancel. The learner builds on the spans of any `saved` work."""
    from langseam import engine
    from langseam.review.evidence import gather
    from langseam.review.features import Learner

    text, tracked, settings = analysis.text, analysis.tracked, analysis.settings
    chunks = yield from analysis.exact_chunks()
    guess = tracked.source_result(engine.join(chunks))
    if saved:  # the guesses beneath its corrections and its lessons were not saved
        guess = spans_as_ranges(guess).inside(saved.learnt.under(saved.corrections)).laid_over(saved.result)
    evidence = yield from gather(tracked.text, tracked.boundaries, settings, chunks)
    evidence.move(tracked.offsets_of)
    learner = Learner(text, evidence, guess, _authored(source), settings)
    yield
    # A rehearsal loads the kernels, or compiles them, which would hold up the first answer.
    learn(learner, text, Ranges.of([(0, min(len(text), 100), guess.tags[0])]), True, Ranges())
    return learner


def learn(learner: "Learner", text: str, corrections: Ranges, learns: bool, earlier: Ranges) -> LessonEffect:
    """`earlier` is what was learnt until now."""
    from langseam.review.model import Lesson

    lesson = Lesson(learner, corrections, learns=learns)
    findings = corrected(learner.guess, text, len(text), corrections, lesson.learnt)
    return LessonEffect(lesson, findings, Occurrences(*lesson.changes_since(earlier)))


def corrected(guess: Result, text: str, settled: int, corrections: Ranges, learnt: Ranges) -> Findings:
    ranges = learnt.under(corrections) if learnt else corrections
    return Findings(ranges.laid_over(guess), text, settled, corrections, learnt)


def _authored(source: Source) -> Ranges:
    """The file's own marks. A table's label for a whole row sets no word's language."""
    return Ranges.of(
        (start + first, start + last, language)
        for _, start, own in source.members or [("", 0, source)]
        if own.tokens or "row" not in own.fields
        for first, last, language in own.declared.marks
    )
