"""A review that learns: it asks about doubtful words, and each answer changes others like them."""

from collections.abc import Generator, Iterable
from typing import NamedTuple, cast

import numpy as np

from langseam import engine
from langseam.collection import Results, as_one_text
from langseam.corrections import Corrections, checked_tag
from langseam.errors import SettingsError
from langseam.ranges import Ranges
from langseam.review.evidence import Evidence, gather
from langseam.review.features import Learner
from langseam.review.model import Lesson
from langseam.settings import Settings
from langseam.trackers.registry import DEFAULT_TRACKER


class Question(NamedTuple):
    """Which language has `texts[index][start:end]`? `guess` is the one that it has now."""

    index: int  # type: ignore[assignment]
    start: int
    end: int
    guess: str


def _outcome(steps: Generator[None, None, Evidence]) -> Evidence:
    try:
        while True:
            next(steps)
    except StopIteration as end:
        return cast(Evidence, end.value)


class Review:
    """Tracks a collection as `track_many` does, with the same settings, and then learns from answers.

    What it learns holds for these texts alone.
    """

    def __init__(
        self,
        texts: Iterable[str],
        tracker: str = DEFAULT_TRACKER,
        languages: Iterable[str] | None = None,
        **parameters: object,
    ) -> None:
        settings = Settings.of(tracker, languages, **parameters)
        self._text, boundaries = as_one_text(texts)
        self._edges = np.append(boundaries.offsets, len(self._text))
        chunks = [*engine.chunks(self._text, settings, boundaries=boundaries)]
        evidence = _outcome(gather(self._text, boundaries, settings, chunks))
        self._learner = Learner(self._text, evidence, engine.join(chunks), Ranges(), settings)
        self._corrections = Corrections()
        self._latest = Lesson(self._learner, self._corrections)
        self._passed: list[int] = []

    def question(self) -> Question | None:
        """The one that would teach most, until it is answered. None when nothing is in doubt."""
        if not (doubt := self._lesson().doubt(self._passed)):
            return None
        index = int(self._edges.searchsorted(doubt.start, "right")) - 1
        start = self._edges.item(index)
        return Question(index, doubt.start - start, doubt.end - start, doubt.guess)

    def answer(self, question: Question, language: str | None) -> None:
        """Give any valid tag, an English name, or "Name", "Mixed" or "Ambiguous". None passes over it.

        The question may be of your own making, and a later answer replaces an earlier one.
        """
        index, start, end = question[:3]
        if not (
            0 <= index < len(self._edges) - 1 and 0 <= start < end < np.diff(self._edges[index : index + 2])
        ):
            raise SettingsError(f"{question} does not lie within these texts")
        start, end = start + self._edges.item(index), end + self._edges.item(index)
        if language is None:
            self._passed.append(start)
        else:
            extent = self._learner.widened(start, end)
            self._corrections = self._corrections.with_language(*extent, checked_tag(language))

    def results(self) -> Results:
        """As `track_many` gives, with the answers and all that they taught."""
        taught = self._lesson().learnt.laid_over(self._learner.guess)
        return Results(self._corrections.overlay(taught, self._text))

    def _lesson(self) -> Lesson:
        if self._latest.corrections is not self._corrections:
            self._latest = Lesson(self._learner, self._corrections)
        return self._latest
