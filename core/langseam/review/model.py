"""Fits the review's regression to a set of corrections, and chooses the next question. See docs/review.md."""

from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

import numpy as np

from langseam.boundaries import Offsets, union
from langseam.ranges import Ranges, indices_in_ranges
from langseam.result import CATEGORIES
from langseam.review import kernels
from langseam.review.features import LEAST_UNCERTAINTY, ReviewFeatures
from langseam.review.fitting import (
    CONFIRMING_ANSWERS,
    LONG_WORD,
    MOST_PHRASE_WORDS,
    VARIANCES,
    Answers,
    choose_examples,
    fit_weights,
    initial_weights,
    may_change,
    pair_keys,
    trust_in,
)
from langseam.review.kernels import Coefficients, Flags, Floats

_EARLY_THRESHOLD = 0.3  # the log-odds that an unanswered spelling needs to change, falling as answers come
_MOST_EXAMPLES = 1500
_BEYOND_PULL = -5.5  # a rival with lower log-odds cannot win, whatever the word's neighbours change to
# These three and LONG_WORD rank the spellings for the next question.
_OWN_WORD_DISCOUNT = 0.7  # correcting the word that is asked about is no gain from learning
_MEAN_UNCERTAINTY_POWER = 0.8  # prefers a spelling whose words are all doubtful to one that is merely common
_SURE_NAME = 0.8  # a word that is this likely to be a name is not asked about, and a possible one less


class NextQuestion(NamedTuple):
    """A word to ask about, or its sentence or paragraph if the settings allow switches only between those."""

    start: int
    end: int
    guess: str  # the tag that it has now


class ReviewModel:
    """What one set of corrections implies for the other words of a text, and what to ask next.

    A model never changes: a new one is fitted after each answer.

    Attributes:
        learnt: The ranges outside the corrections whose language the model changes.
        unconfirmed: The indices of the words that the model would change, but that were certain before any
            answer. They are asked about instead.
    """

    def __init__(self, features: ReviewFeatures, corrections: Ranges, *, learns: bool = True) -> None:
        """Fits the model.

        Args:
            features: The text's words and their features.
            corrections: The ranges whose language the user has set.
            learns: Whether to learn from the corrections. If not, the model only chooses questions.
        """
        self.features, self.corrections, self.learns = features, corrections, learns
        guesses = features.guesses
        firsts, lasts = features.words_in(corrections)
        corrected, is_phrase = Answers.of(features, corrections), lasts - firsts > 1
        self._is_open = features.is_open.copy()
        self._is_open[corrected.words] = False
        # A correction of several words also says where they end, so the words beside it must not change.
        self._is_open[firsts[is_phrase & guesses.linked[firsts]] - 1] = False
        self._is_open[lasts[is_phrase & guesses.linked[lasts]]] = False
        self._answered = guesses.spellings[corrected.words[corrected.sizes <= MOST_PHRASE_WORDS]]

        self._rivals = features.rivals([*map(features.language_number, corrections.tags)] if learns else ())
        self._context = guesses.languages.copy()  # each word's language, as its neighbours see it
        self._trust = trust_in(int(np.count_nonzero(lasts > firsts)))
        voters = corrected.voters(guesses.spellings)
        self._votes = np.sort(pair_keys(guesses.spellings[voters.words], voters.languages))
        if learns and len(corrected.words):
            self._weights = self._fit(corrected)
            self._context[corrected.words] = corrected.languages
            self._weights.answered[corrected.words] = True
        else:
            self._weights = initial_weights(features, self._rivals)
        won, held_back = self._decide()
        self.learnt = self._changes(won)
        spellings, counts = np.unique(self._answered, return_counts=True)
        settled = spellings[counts >= CONFIRMING_ANSWERS]
        self.unconfirmed = held_back[~np.isin(guesses.spellings[held_back], settled)]

    def changes_since(self, earlier: Ranges) -> tuple[Offsets, Offsets]:
        """Returns the starts and ends of the words whose language differs from an earlier model's.

        `earlier` is that model's `learnt`. Words that are now corrected are left out.
        """
        features = self.features
        differing = _difference(earlier, self.learnt), _difference(self.learnt, earlier)
        words = union(*(indices_in_ranges(*features.words_in(each)) for each in differing))
        before, after = (features.languages_with(each, words) for each in (earlier, self.learnt))
        words = words[(before != after) & (self.corrections.holding(features.starts[words]) < 0)]
        return features.starts[words], features.ends[words]

    def next_question(self, passed: Collection[int] = ()) -> NextQuestion | None:
        """Returns the question whose answer should correct the most letters, or None if none is left.

        `passed` holds the offsets of words that the user has passed over. Their spellings are skipped.
        """
        features, (utilities, words) = self.features, self._utilities_without(passed)
        if not utilities.any():
            return None
        word = words[utilities.argmax()][None]
        asked = word if features.units is None else self._words_of(self._unit_of(word))
        start, end = features.starts.item(asked[0]), features.ends.item(asked[-1])
        learnt = self.learnt.within(start, start + 1)
        return NextQuestion(start, end, learnt[0].language if learnt else features.guess_at(word.item()))

    def doubtful_words(self, passed: Collection[int] = ()) -> Offsets:
        """Returns a word of each spelling that is worth asking about, the most useful first.

        `passed` is as for `next_question`.
        """
        utilities, words = self._utilities_without(passed)
        spellings = np.flatnonzero(utilities)
        return words[spellings[np.argsort(-utilities[spellings], kind="stable")]]

    def uncertainties(self, words: Offsets) -> Floats:
        """Returns the probability that each of `words` has the wrong language, or 0 if it cannot change."""
        by_rival = 1 / (1 + np.exp(np.abs(self._odds[words]).clip(max=50)))
        by_rival[np.isin(words, self.unconfirmed)] = 0.5
        return np.asarray(
            np.maximum(by_rival, self.features.miss_probabilities[words]) * self._is_open[words]
        )

    def best_rivals(self, words: Offsets) -> tuple[Offsets, tuple[str, ...]]:
        """Returns each of `words`' likeliest other language, as an index of the tags that come with it.

        The index is -1 for a word that has no rival.
        """
        languages = np.where(np.isfinite(self._odds[words]), self._best[words], -1)
        numbers, tags = np.full(len(words), -1), list[str]()
        for language in np.unique(languages[languages >= 0]).tolist():
            which, named = self.features.tags_for(
                words[languages == language], language, self.corrections.tags
            )
            numbers[languages == language] = which + len(tags)
            tags += named
        return numbers, tuple(tags)

    def _utilities_without(self, passed: Collection[int]) -> tuple[Floats, Offsets]:
        """Returns `_utilities`, with none for the spellings of the words at the offsets `passed`."""
        features, (utilities, words) = self.features, self._utilities
        utilities = utilities.copy()
        skipped = features.ends.searchsorted(np.array([*passed], np.int64), "right")
        skipped = skipped[skipped < len(features.ends)]
        utilities[features.guesses.spellings[skipped]] = 0
        if features.units is not None:
            utilities[np.isin(self._unit_of(words), self._unit_of(skipped))] = 0
        return utilities, words

    def _fit(self, corrected: Answers) -> Coefficients:
        features, rivals, ngrams = self.features, self._rivals, self.features.ngrams
        examples, phrases = choose_examples(features, corrected, rivals, _MOST_EXAMPLES)
        weights = initial_weights(features, rivals, phrases)
        context = corrected.context(features.guesses.languages)
        by_ngram = fit_weights(features, rivals, examples, context, VARIANCES, self._trust, weights)
        spellings, has_weight = features.guesses.spellings[examples.words], np.zeros(len(by_ngram), np.bool_)
        has_weight[
            ngrams.numbers[indices_in_ranges(ngrams.firsts[spellings], ngrams.firsts[spellings + 1])]
        ] = True
        kernels.add_ngram_weights(ngrams, by_ngram, has_weight, weights.spellings)
        return weights

    def _decide(self) -> tuple[Offsets, Offsets]:
        """Finds each word's best rival, then rescores the neighbours of changed words. Returns `_winners`."""
        guesses, weights = self.features.guesses, self._weights
        given = guesses, self._rivals, weights
        self._best, self._odds = kernels.best_rivals(*given)
        if weights.phrases.any():
            kernels.reconsider(
                np.flatnonzero(weights.phrase_positions), *given, guesses.languages, self._best, self._odds
            )
        won, _ = self._winners()
        self._context[won] = self._best[won]
        moved = np.flatnonzero(self._context != guesses.languages)
        # Name, Mixed and Ambiguous say nothing of the language of the words beside them.
        aside = moved[np.isin(self._context[moved], [*map(self.features.language_number, CATEGORIES)])]
        self._context[aside] = guesses.languages[aside]
        beside = np.append(moved[guesses.linked[moved]] - 1, moved[guesses.linked[moved + 1]] + 1)
        beside = beside[self._is_open[beside] & (self._odds[beside] > _BEYOND_PULL)]
        kernels.reconsider(beside, *given, self._context, self._best, self._odds)
        return self._winners()

    def _winners(self) -> tuple[Offsets, Offsets]:
        """Returns the words whose best rival beats the guess: those that change, and those held back."""
        words = np.flatnonzero((self._odds > 0) & self._is_open)
        # While answers are few, a spelling with no answer of its own needs a clear win to change.
        is_answered = np.isin(self.features.guesses.spellings[words], self._answered)
        threshold = _EARLY_THRESHOLD * (1 - max(self._trust, self.features.trust))
        words = words[is_answered | (self._odds[words] > threshold)]
        is_free = self._may_change(words)
        return words[is_free], words[~is_free]

    def _may_change(self, words: Offsets) -> Flags:
        """Returns whether each word may change to its best rival."""
        languages = self._best[words]
        keys = pair_keys(self.features.guesses.spellings[words], languages)
        votes = self._votes.searchsorted(keys, "right") - self._votes.searchsorted(keys)
        return may_change(self.features, self._rivals, words, languages, votes)

    def _changes(self, words: Offsets) -> Ranges:
        """Returns the ranges in which these words have their best rivals' tags."""
        features, languages, confidence = (
            self.features,
            self._best[words],
            1 / (1 + np.exp(-self._odds[words])),
        )
        if features.units is not None:
            words, languages, confidence = self._by_units(words, languages, confidence)
        numbers, tags = np.zeros(len(words), np.int64), list[str]()
        for language in np.unique(languages).tolist():
            which, named = features.tags_for(words[languages == language], language, self.corrections.tags)
            numbers[languages == language] = which + len(tags)
            tags += named
        confidences = confidence.astype(np.float64).round(3).clip(0.5, 0.999)
        return Ranges.from_arrays(*features.extents(words), numbers, confidences, tuple(tags))

    def _by_units(
        self, words: Offsets, languages: np.ndarray, confidence: Floats
    ) -> tuple[Offsets, np.ndarray, Floats]:
        """Turns changes of words into changes of whole sentences or paragraphs.

        A unit changes if most of its letters would change to one language. Returns the open words of those
        units, each with the new language and its confidence.
        """
        features = self.features
        keys, firsts, groups = np.unique(self._unit_of(words) << 16 | languages, True, True)
        sizes = features.ends - features.starts
        assert features.units is not None
        totals = np.add.reduceat(sizes, features.units) if len(words) else sizes
        won = np.flatnonzero(2 * np.bincount(groups, sizes[words], len(keys)) > totals[keys >> 16])
        changed = self._words_of(keys[won] >> 16)
        changed = changed[self._is_open[changed]]
        deciding = firsts[won][(keys[won] >> 16).searchsorted(self._unit_of(changed))]
        return changed, languages[deciding], confidence[deciding]

    def _unit_of(self, words: Offsets) -> Offsets:
        assert self.features.units is not None
        return self.features.units.searchsorted(words, "right") - 1

    def _words_of(self, units: Offsets) -> Offsets:
        assert self.features.units is not None
        edges = np.append(self.features.units, len(self._is_open))
        return indices_in_ranges(edges[units], edges[units + 1])

    @cached_property
    def _utilities(self) -> tuple[Floats, Offsets]:
        """By spelling: a score for how many letters an answer would correct, and the word to ask about."""
        features, odds = self.features, self._odds.copy()
        odds[self.unconfirmed] = 0
        given = (
            features.guesses.spellings,
            len(features.counts),
            odds,
            features.miss_probabilities,
            self._is_open,
        )
        sums, greatest, words = kernels.sum_uncertainty(*given)
        letters, counts = (
            np.minimum(features.ends[words] - features.starts[words], LONG_WORD),
            features.counts,
        )
        utilities = (
            sums
            * (1 - _OWN_WORD_DISCOUNT / counts)
            * (sums / counts) ** _MEAN_UNCERTAINTY_POWER
            * letters
            * (greatest >= LEAST_UNCERTAINTY)
        )
        utilities *= (1 - features.name_probs[words] / _SURE_NAME).clip(0)
        utilities[np.setdiff1d(self._answered, features.guesses.spellings[self.unconfirmed])] = 0
        return utilities, words


def _difference(ranges: Ranges, others: Ranges) -> Ranges:
    """Returns the `ranges` that `others` do not hold with the same offsets and tag."""
    if not others:
        return ranges
    match = np.minimum(others.starts.searchsorted(ranges.starts), len(others) - 1)
    theirs = np.array([others.tags.index(tag) if tag in others.tags else -1 for tag in ranges.tags], np.int64)
    kept = (others.starts[match] != ranges.starts) | (others.ends[match] != ranges.ends)
    kept |= others.languages[match] != theirs[ranges.languages]
    return Ranges(
        ranges.starts[kept], ranges.ends[kept], ranges.languages[kept], ranges.confidences[kept], ranges.tags
    )
