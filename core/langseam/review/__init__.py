"""Active learning on a tracked text: it asks about uncertain words, and each answer changes similar words."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from langseam.collection import Results, as_one_text
from langseam.corrections import Corrections, checked_tag
from langseam.errors import SettingsError
from langseam.formats.source import Source
from langseam.review.learning_from import apply_learnt, learn_from_files
from langseam.review.model import ReviewModel
from langseam.review.source_features import features_of
from langseam.settings import Paths, Settings
from langseam.trackers.registry import DEFAULT_TRACKER


class Question(NamedTuple):
    """Asks for the language of `texts[index][start:end]`. `guess` is the tag that it has now."""

    index: int  # type: ignore[assignment]
    start: int
    end: int
    guess: str


class Review:
    """Tracks a collection of texts as `track_many` does, and then improves the results from your answers.

    Call `question` and `answer` in turn for as long as you like, and `results` at any time. An answer also
    changes the same word, and words like it, elsewhere in these texts. No profile changes, and no other
    review.

    Args:
        texts: The texts of the collection.
        tracker: The name of the tracker.
        languages: The tags or English names of the languages to choose among, or None for all.
        prefer: The languages that you expect, as for `track`.
        learn_from: Files whose corrections or labels the review starts from, as for `track_many`.
        **parameters: The tracker's parameters, such as `unit` and `sensitivity`, as for `track`.

    Raises:
        SettingsError: The tracker, a language or a parameter is unknown, or a value is out of range.
        FileError: A file to learn from cannot be read, or has no labels or corrections.

    Example:
        "captain" was certainly English, so the first answer changes no other word. The review asks about
        another "captain" instead, and a second answer that agrees changes the third.

        >>> texts = [f"The old captain was asleep in the {room}." for room in ("hall", "yard", "garden")]
        >>> review = Review(texts)
        >>> review.answer(Question(index=0, start=8, end=15, guess="en"), "French")
        >>> [span.language for span in review.results()[2].spans]
        ['en']
        >>> question = review.question()
        >>> texts[question.index][question.start : question.end]
        'captain'
        >>> review.answer(question, "fr")
        >>> [span.language for span in review.results()[2].spans]
        ['en', 'fr', 'en']
    """

    def __init__(
        self,
        texts: Iterable[str],
        tracker: str = DEFAULT_TRACKER,
        languages: Iterable[str] | None = None,
        *,
        prefer: Iterable[str] | None = None,
        learn_from: Paths | None = None,
        **parameters: object,
    ) -> None:
        settings = learn_from_files(Settings.of(tracker, languages, prefer=prefer, **parameters), learn_from)
        self._text, boundaries = as_one_text(texts)
        self._edges = np.append(boundaries.offsets, len(self._text))
        self._features = apply_learnt(
            features_of(Source(self._text, boundaries=boundaries), settings), settings
        )
        self._corrections = Corrections()
        self._model = ReviewModel(self._features, self._corrections)
        self._passed: list[int] = []

    def question(self) -> Question | None:
        """Returns the question whose answer should correct the most letters, or None if none is left.

        The same question is returned until `answer` is called. It is about one word, or about a whole
        sentence or paragraph if that is the `unit`.

        >>> print(Review(["The ferry left the harbour early, and nobody had slept very well."]).question())
        None
        """
        if not (found := self._current_model().next_question(self._passed)):
            return None
        index = int(self._edges.searchsorted(found.start, "right")) - 1
        start = self._edges.item(index)
        return Question(index, found.start - start, found.end - start, found.guess)

    def answer(self, question: Question, language: str | None) -> None:
        """Sets the language of the characters that a question is about, and learns from that.

        A later answer about the same characters replaces an earlier one.

        Args:
            question: One that the method `question` returned, or one of your own. Its `guess` is ignored.
            language: Any valid BCP 47 tag, a language's English name, "Name", "Mixed" or "Ambiguous". None
                passes over the question, and its spelling is not asked about again.

        Raises:
            SettingsError: The question does not lie within the texts, or the language is not valid.

        Example:
            >>> review = Review(["We walked home slowly with Lucy after the long concert."])
            >>> review.answer(Question(0, 27, 31, "en"), "Name")
            >>> [span.language for span in review.results()[0].spans]
            ['en', 'und-x-name', 'en']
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
            extent = self._features.widened(start, end)
            self._corrections = self._corrections.with_language(*extent, checked_tag(language))

    def results(self) -> Results:
        """Returns a result for each text, as `track_many` does, with the answers and all that was learnt.

        >>> [result.shares for result in Review(["The ferry left the harbour early."]).results()]
        [{'en': 1.0}]
        """
        learnt = self._current_model().learnt.overlay_unlocated(self._features.guess)
        return Results(self._corrections.overlay(learnt, self._text))

    def _current_model(self) -> ReviewModel:
        if self._model.corrections is not self._corrections:
            self._model = ReviewModel(self._features, self._corrections)
        return self._model
