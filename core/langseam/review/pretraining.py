"""Fits the review's regression to a labelled text, and carries its weights over to other texts."""

import numpy as np

from langseam.boundaries import Offsets
from langseam.ranges import Ranges
from langseam.result import CATEGORIES
from langseam.review import kernels
from langseam.review.evidence import look_up
from langseam.review.features import ReviewFeatures
from langseam.review.fitting import (
    LONG_WORD,
    VARIANCES,
    Answers,
    choose_examples,
    find_phrases,
    fit_weights,
    initial_weights,
    may_change,
    trust_in,
)
from langseam.review.kernels import Coefficients, Examples, Flags, Floats, Rivals
from langseam.review.votes import Votes

# These hyperparameters were chosen by benchmarks/learn_from.py.
_LABELLED_SLOPES = 0.05  # the least variance of a feature's slope, where words are labelled one by one
_LABELLED_SPELLING = 2.0  # the variance of a labelled spelling's own weight
_USUAL_LETTERS = 4  # a labelled word counts in proportion to its letters, and one of this many counts once
_CORRECTION_GAIN = 2  # how much more a correction counts here, where words have other contexts than its own
_SETTLED_ODDS = 2  # the least log-odds of a long word whose corrections all agree, in any context
_EARLY_MARGIN = 1.0  # log-odds that a spelling without a label of its own loses, falling as trust grows
_UNLIKE = 15  # two texts are unlike in a language if it is this many times commoner in one of them...
_CHANCE_WORDS = 10  # ...even allowing for this many words by chance
_MOST_CORRECTED_WORDS = 100_000


class Pretrained:
    """The review's weights after a fit to one text, which can then be applied to any number of others.

    Spellings and n-grams are known by their hashes. Languages have the numbers of the labelled text's
    features.
    """

    def __init__(self, features: ReviewFeatures, labels: Ranges, corrections: Ranges) -> None:
        """Fits the weights.

        Args:
            features: Those of the labelled text.
            labels: Ranges in which every word was labelled, as in a corpus.
            corrections: Ranges that are learnt from as a review's own corrections are. They outrank `labels`.
        """
        guesses = features.guesses
        corrected, labelled = (Answers.of(features, each) for each in (corrections, labels))
        labelled = labelled.select(labelled.is_whole & ~features.touched_by(corrections)[labelled.words])
        rivals = features.add_rivals([*labels.tags, *corrections.tags])
        self._languages = rivals.languages  # by column of the weights
        self._tags = [*map(features.given_tag, range(len(rivals.indices)))]  # by language
        self._counts = np.bincount(guesses.languages, minlength=len(self._tags))  # of words, by guess
        self._spelling_keys = features.evidence.keys
        self._votes = Votes(features, labelled, corrected, len(self._tags))
        self._fit(features, rivals, labelled, corrected)

    def _fit(self, features: ReviewFeatures, rivals: Rivals, labelled: Answers, corrected: Answers) -> None:
        guessed = features.guesses.languages
        examples, self._phrases = choose_examples(features, corrected, rivals, _MOST_CORRECTED_WORDS)
        examples = examples._replace(
            weights=_CORRECTION_GAIN * examples.weights, variances=_CORRECTION_GAIN * examples.variances
        )
        examples = _shuffled(examples, _labelled_examples(features, labelled, rivals))
        mistakes = int(np.count_nonzero(labelled.languages != guessed[labelled.words]))
        self._trust = trust_in(len(np.unique(corrected.ranges)) + mistakes)
        # The words that a review asks about are not typical, so corrections alone move fewer of the slopes.
        slopes = np.maximum(VARIANCES.slopes, np.float32(_LABELLED_SLOPES * trust_in(mistakes)))
        variances = VARIANCES._replace(slopes=slopes)
        self._weights = initial_weights(features, rivals, self._phrases)
        by_ngram = fit_weights(
            features, rivals, examples, corrected.context(guessed), variances, self._trust, self._weights
        )
        has_weight = by_ngram.any(axis=1)
        self._ngram_keys, self._by_ngram = features.ngram_keys[has_weight], by_ngram[has_weight]

    def apply(self, features: ReviewFeatures) -> None:
        """Replaces the log-odds before any answer, in the `features` of a text, with those of these weights.

        It leaves alone the words of a language that the labelled text has no label for, or has far less of:
        a stray "Italian" word in Corsican says nothing of an Italian text. Only a labelled spelling may
        change to a language in which the two texts are unlike.
        """
        guesses, size = features.guesses, len(features.starts)
        numbers = np.array([*map(features.language_number, self._tags)])
        counts = np.bincount(guesses.languages, minlength=numbers.max() + 1)[numbers]
        is_rarer = _is_far_rarer(counts, size, self._counts, self._counts.sum())
        is_commoner = _is_far_rarer(self._counts, self._counts.sum(), counts, size)
        is_judged = self._votes.shown.any(axis=1) & (counts > 0) & ~is_commoner
        if not (languages := np.flatnonzero(self._votes.shown[is_judged].any(axis=0)).tolist()):
            return
        words = np.flatnonzero(np.isin(guesses.languages, numbers[is_judged]))
        rivals = features.add_rivals(self._tags[each] for each in languages)
        spellings = look_up(self._spelling_keys, features.evidence.keys)
        odds = kernels.log_odds(guesses, rivals, self._weights_for(features, rivals, numbers, spellings))
        spelt, guessed = spellings[guesses.spellings[words]], look_up(numbers, guesses.languages[words])
        before = features.priors(rivals, words)

        priors, was_labelled = {}, np.zeros(len(words), np.bool_)
        for language in languages:
            rival, support = numbers.item(language), self._votes.support(spelt, guessed, language)
            is_free = may_change(features, rivals, words, np.full(len(words), rival, np.int16), support.votes)
            is_free = (is_free & support.is_shown) | support.is_systematic
            # The tracker finds new names and mixed words as well as these weights would.
            if self._tags[language] in CATEGORIES:
                is_free &= support.is_undisputed
            elif is_rarer[language] or is_commoner[language]:
                is_free &= support.votes > 0
            old, new = before[rivals.indices[rival]], odds[words, rivals.indices[rival]]
            raised = np.maximum(new - _EARLY_MARGIN * (1 - self._trust) * (support.votes == 0), old)
            new = np.minimum(new, np.where(is_free, raised, old))
            priors[rival] = np.where(support.is_settled, new.clip(_SETTLED_ODDS), new)
            was_labelled |= support.votes > 0
        for rival, log_odds in priors.items():
            features.set_priors(rival, words, log_odds)
        features.trust = self._trust
        features.miss_probabilities[words[was_labelled]] = 0

    def _weights_for(
        self, features: ReviewFeatures, rivals: Rivals, numbers: Offsets, spellings: Offsets
    ) -> Coefficients:
        """Returns the weights with the rows and columns of another text.

        `numbers` has that text's number for each language of the labelled text. `spellings` has the labelled
        text's number for each spelling of that text, or -1.
        """
        fitted, columns = self._weights, look_up(numbers[self._languages], rivals.languages)

        def select(weights: Floats, rows: Offsets | slice = slice(-1)) -> Floats:
            return np.ascontiguousarray(np.pad(weights, (0, 1))[rows][:, columns])  # so -1 gives zeros

        by_spelling = select(fitted.spellings, spellings)
        ngrams = look_up(self._ngram_keys, features.ngram_keys)
        kernels.add_ngram_weights(features.ngrams, select(self._by_ngram, ngrams), ngrams >= 0, by_spelling)
        renumbered = look_up(features.evidence.keys, self._spelling_keys)
        return Coefficients(
            fitted.slopes,
            select(fitted.guesses, look_up(numbers, np.arange(len(rivals.indices)))),
            select(fitted.roles),
            by_spelling,
            select(fitted.phrases),
            find_phrases(features, [tuple(map(renumbered.item, phrase)) for phrase in self._phrases]),
            np.zeros(len(features.starts), np.bool_),
        )


def _is_far_rarer(counts: Offsets, total: int, other_counts: Offsets, other_total: int) -> Flags:
    """Compares each language's count among one text's words with its count among another's."""
    return np.asarray(_UNLIKE * (counts + _CHANCE_WORDS) * other_total < other_counts * total)


def _labelled_examples(features: ReviewFeatures, labelled: Answers, rivals: Rivals) -> Examples:
    words = labelled.words
    letters = np.minimum(features.ends[words] - features.starts[words], LONG_WORD)
    return Examples(
        words,
        rivals.indices[labelled.languages],
        (letters / _USUAL_LETTERS).astype(np.float32),
        np.full(len(words), _LABELLED_SPELLING, np.float32),
    )


def _shuffled(*parts: Examples) -> Examples:
    """Joins examples in a fixed random order. In the text's order, a fit would favour the text's end."""
    columns = [*map(np.concatenate, zip(*parts, strict=True))]
    order = np.random.RandomState(0).permutation(len(columns[0]))
    return Examples(*(column[order] for column in columns))
