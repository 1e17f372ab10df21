"""Builds the review's features for a source, in the same way for the library and the window."""

from collections.abc import Generator, Sequence
from typing import TypeVar

from langseam import engine
from langseam.formats.source import Saved, Source
from langseam.formats.tracked_text import TrackedText
from langseam.ranges import Ranges, spans_as_ranges
from langseam.review.evidence import gather_evidence
from langseam.review.features import ReviewFeatures
from langseam.settings import Settings

Value = TypeVar("Value")


def gather_features(
    source: Source,
    tracked: TrackedText,
    settings: Settings,
    chunks: Sequence[engine.Chunk],
    saved: Saved | None = None,
) -> Generator[None, None, ReviewFeatures]:
    """Returns the features of a source. It yields after each chunk, so that the caller can cancel it.

    Args:
        source: The source, whose own language marks the review will not change.
        tracked: Its tracked text.
        settings: The user's settings.
        chunks: What the tracker made of that text.
        saved: Any saved result. Its spans are then the guesses that the review starts from.
    """
    labels = source.label_overlay(settings)
    guess = labels.over(tracked.source_result(engine.join(chunks)))
    if saved:  # the guesses under its corrections and learnt changes were not saved
        unsaved = spans_as_ranges(guess).inside(saved.learnt.overridden_by(saved.corrections))
        guess = unsaved.overlay_unlocated(saved.result)
    evidence = yield from gather_evidence(tracked.text, tracked.boundaries, tracked.settings(settings))
    evidence.move(tracked.offsets_of)
    fixed = labels.ranges(guess)
    if not settings.learn_from:  # files are learnt from in order to guess, so ignored marks must not count
        fixed = _author_marks(source).overridden_by(fixed)
    return ReviewFeatures(source.text, evidence, guess, fixed, settings)


def features_of(source: Source, settings: Settings) -> ReviewFeatures:
    """Tracks `source` with `settings`, and returns its features."""
    tracked = source.tracked_text()
    chunks = [*engine.chunks(tracked.text, tracked.settings(settings), boundaries=tracked.boundaries)]
    return _run_to_end(gather_features(source, tracked, settings, chunks))


def _run_to_end(steps: Generator[None, None, Value]) -> Value:
    try:
        while True:
            next(steps)
    except StopIteration as end:
        return end.value  # type: ignore[no-any-return]


def _author_marks(source: Source) -> Ranges:
    """Returns the file's own language marks, except a table's labels for whole rows, which fix no word."""
    return Ranges.of(
        (start + first, start + last, language)
        for _, start, own in source.all_files
        if own.tokens or "row" not in own.fields
        for first, last, language in own.declared.marks
    )
