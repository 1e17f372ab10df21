"""Turns corrections into examples for the review's regression, and fits its weights to examples."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.boundaries import Offsets
from langseam.ranges import Ranges, indices_in_ranges
from langseam.result import NAME
from langseam.review import kernels
from langseam.review.features import LEAST_UNCERTAINTY, ReviewFeatures, by_feature
from langseam.review.kernels import Coefficients, Examples, Flags, Floats, Numbers, Rivals, Variances
from langseam.text.context import PLAIN, ROLES

Phrase = tuple[int, ...]  # the spellings of its words

# These hyperparameters are not fitted: they were chosen by the learning curves of benchmarks/review.py.
VARIANCES = Variances(
    by_feature(
        {
            "constant": 0.27,
            "was_weighed": 0.45,
            "classifier_odds": 0.0108,
            "lead": 0.0225,
            "guess_cost": 0.05,
            "ngram_lead": 0.027,
            "usage_lead": 0.063,
            "guess_neighbours": 0.045,
            "rival_neighbours": 0.18,
            "prior_excess": 0.27,
        }
    ),
    guess=0.1,
    role=0.45,
    ngrams=4.0,
    phrase=40.0,
)
MOST_PHRASE_WORDS = 6  # a longer correction says little of each word in it
LONG_WORD = 12  # letters. A longer word counts as this long.
DECISIVE_LETTERS = 5  # a shorter word often belongs to two languages, so its context always has a say
CONFIRMING_ANSWERS = 2  # how many must agree on a spelling before they change its words that were certain
_LEAST_PRIOR = np.log(LEAST_UNCERTAINTY / (1 - LEAST_UNCERTAINTY))  # log-odds
_POSSIBLE_NAME = 0.2  # a word that is this likely to be a name becomes one after a single answer
_FEW_ANSWERS = 30  # at this many answers, the weights that all words share have half of their VARIANCES
_MOST_REPEATS = 3  # examples of one spelling with one answer
_RULED_OUT = -50  # log-odds


class Answers(NamedTuple):
    """The words that some ranges give a language to, with an entry for each word."""

    words: Offsets
    languages: NDArray[np.int16]  # as `ReviewFeatures.language_number` numbers them
    ranges: Offsets  # the index of its range
    sizes: Offsets  # the number of words in that range
    is_whole: Flags  # whether the range covers all of the word. Part of a word says nothing of the whole.

    @classmethod
    def of(cls, features: ReviewFeatures, ranges: Ranges) -> "Answers":
        """Returns the words of the text with these `features` that the `ranges` overlap."""
        firsts, lasts = features.words_in(ranges)
        sizes = np.maximum(lasts - firsts, 0)
        words, own = indices_in_ranges(firsts, lasts), np.arange(len(sizes)).repeat(sizes)
        numbers = np.array([*map(features.language_number, ranges.tags)], np.int16)
        is_whole = (ranges.starts[own] <= features.starts[words]) & (features.ends[words] <= ranges.ends[own])
        return cls(words, numbers[ranges.languages[own]], own, sizes[own], is_whole)

    def select(self, chosen: Offsets | Flags) -> "Answers":
        """Returns the `chosen` entries."""
        return Answers(*(column[chosen] for column in self))  # type: ignore[arg-type]

    def voters(self, spellings: Numbers) -> "Answers":
        """Returns one word for each spelling in each range. `spellings` are those of the text's words."""
        return self.select(np.unique(self.ranges << 32 | spellings[self.words], return_index=True)[1])

    def context(self, guessed: NDArray[np.int16]) -> NDArray[np.int16]:
        """Returns each word's language as its neighbours see it in a fit: `guessed`, or a long range's."""
        context, is_long = guessed.copy(), self.sizes > MOST_PHRASE_WORDS
        context[self.words[is_long]] = self.languages[is_long]
        return context

    def phrases(self, spellings: Numbers) -> dict[Phrase, int]:
        """Returns the spellings of each short range of several words, with the range's language."""
        short = self.select((self.sizes > 1) & (self.sizes <= MOST_PHRASE_WORDS))
        firsts = short.select(np.unique(short.ranges, return_index=True)[1])
        return {
            tuple(spellings[word : word + size].tolist()): language
            for word, size, language in zip(
                firsts.words, firsts.sizes, firsts.languages.tolist(), strict=True
            )
        }


def trust_in(answers: int) -> float:
    """Returns the share of their VARIANCES that the weights which all words share have after some `answers`.

    The first few answers may all lean one way by chance, so they mostly affect words like their own.
    """
    return 1 - _FEW_ANSWERS / (answers + _FEW_ANSWERS)


def initial_weights(features: ReviewFeatures, rivals: Rivals, phrases: Sequence[Phrase] = ()) -> Coefficients:
    """Returns the weights before any answer, under which a rival's log-odds are its "prior" feature.

    Args:
        features: Those of the text.
        rivals: The languages that a word may change to.
        phrases: The corrected phrases. Each has MOST_PHRASE_WORDS rows of weights, after a first unused row.
    """
    sizes = len(rivals.indices), len(ROLES), len(features.counts), 1 + MOST_PHRASE_WORDS * len(phrases)
    by_guess, by_role, by_spelling, by_position = (
        np.zeros((size, len(rivals.languages)), np.float32) for size in sizes
    )
    return Coefficients(
        by_feature({"prior": 1}),
        by_guess,
        by_role,
        by_spelling,
        by_position,
        find_phrases(features, phrases),
        np.zeros(len(features.starts), np.bool_),
    )


def find_phrases(features: ReviewFeatures, phrases: Sequence[Phrase]) -> Numbers:
    """Returns `Coefficients.phrase_positions` for these `phrases` in the text with these `features`.

    Each phrase is searched for by its rarest word. Where two overlap, the longer one counts. A spelling of -1
    is one that the text lacks.
    """
    spellings, counts = features.guesses.spellings, features.counts
    positions = np.zeros(len(spellings), np.int32)
    if not phrases:
        return positions
    rarest = [min(phrase, key=counts.item) for phrase in phrases]
    is_wanted = np.zeros(len(counts), np.bool_)
    is_wanted[rarest] = True
    words = np.flatnonzero(is_wanted.take(spellings))
    words = words[np.argsort(spellings[words], kind="stable")]
    spelt = spellings[words]
    for number in sorted(range(len(phrases)), key=lambda each: (len(phrases[each]), phrases[each])):
        phrase, rare = phrases[number], rarest[number]
        steps = np.arange(len(phrase))
        places = words[slice(*spelt.searchsorted(np.array([rare, rare + 1], np.int32)))]
        found = places[:, None] + steps - phrase.index(rare)
        found = found[(found[:, 0] >= 0) & (found[:, -1] < len(spellings))]
        positions[found[(spellings[found] == phrase).all(axis=1)]] = 1 + MOST_PHRASE_WORDS * number + steps
    return positions


def choose_examples(
    features: ReviewFeatures, corrected: Answers, rivals: Rivals, most: int
) -> tuple[Examples, list[Phrase]]:
    """Chooses examples, preferring the words of short corrections. Returns them, and their phrases.

    Args:
        features: Those of the text.
        corrected: The words of the corrections.
        rivals: The languages that a word may change to, which include those of the corrections.
        most: The greatest number of examples.
    """
    guesses, whole = features.guesses, np.flatnonzero(corrected.is_whole)
    by_size = np.argsort(np.minimum(corrected.sizes[whole], 255).astype(np.uint8), kind="stable")
    chosen = corrected.select(whole[by_size[: 20 * most]])
    is_early = _first_few(pair_keys(guesses.spellings[chosen.words], chosen.languages))
    words, languages, ranges, sizes, _ = chosen.select(np.flatnonzero(is_early)[:most])
    short = corrected.select(corrected.sizes <= MOST_PHRASE_WORDS)
    phrases = short.select(np.isin(short.ranges, ranges)).phrases(guesses.spellings)
    # A long word seldom belongs to two languages, so a correction of one counts for more.
    letters = np.minimum(features.ends[words] - features.starts[words], LONG_WORD)
    weights = np.where(languages == guesses.languages[words], 1, 0.5 + 0.12 * letters)
    weights = np.where(sizes <= MOST_PHRASE_WORDS, weights, 2 / sizes).astype(np.float32)
    # The less likely the prior found an answer, the more freely its spelling's own weight may move.
    places, priors = rivals.indices[languages], features.priors(rivals, words)
    surprises = (priors.max(axis=0, initial=0) - priors[places, np.arange(len(words))] - 2).clip(0)
    variances = (1.5 + 0.06 * letters**2 + surprises).astype(np.float32)
    return Examples(words, places, weights, variances), [*phrases]


def fit_weights(
    features: ReviewFeatures,
    rivals: Rivals,
    examples: Examples,
    context: NDArray[np.int16],
    variances: Variances,
    trust: float,
    weights: Coefficients,
) -> Floats:
    """Fits the regression, and returns the weights by n-gram and rival.

    Args:
        features: Those of the text.
        rivals: The languages that a word may change to.
        examples: The words to fit it to.
        context: Each word's language, as its neighbours should see it.
        variances: The prior on the weights.
        trust: What `trust_in` gives.
        weights: All the other weights, as `initial_weights` gives them. They are changed in place.
    """
    guesses, (slopes, guess, role, *rest) = features.guesses, variances
    prior = Variances(slopes * np.float32(trust), guess * trust, role * trust, *rest)
    by_ngram = kernels.fit(examples, guesses, context, features.ngrams, rivals, prior, weights)
    # Calling "Will" a Name says nothing of "will", unless a word without a capital was called one too.
    is_named = examples.answers == (name := rivals.indices[features.language_number(NAME)])
    if is_named.any() and PLAIN not in guesses.roles[examples.words[is_named]]:
        weights.roles[PLAIN, name] = _RULED_OUT
    return by_ngram


def may_change(
    features: ReviewFeatures, rivals: Rivals, words: Offsets, languages: NDArray[np.int16], votes: Offsets
) -> Flags:
    """Returns whether each word may change to a rival that has beaten its guess.

    One answer may be a slip. So a word changes only if that rival was plausible before any answer, or if
    enough answers about its own spelling agree: one if the word was uncertain, and otherwise two.

    Args:
        features: Those of the text.
        rivals: The languages that a word may change to.
        words: The words.
        languages: The rival that has won at each.
        votes: How many answers give each word's spelling that language.
    """
    were_possible = (features.priors(rivals, words) >= _LEAST_PRIOR) & (
        rivals.languages[:, None] != features.guesses.languages[words]
    )
    were_uncertain = were_possible.any(axis=0) | (features.miss_probabilities[words] >= LEAST_UNCERTAINTY)
    return np.asarray(
        were_possible[rivals.indices[languages], np.arange(len(words))]
        | (votes >= np.where(were_uncertain, 1, CONFIRMING_ANSWERS))
        | ((languages == features.language_number(NAME)) & (features.name_probs[words] >= _POSSIBLE_NAME))
    )


def pair_keys(spellings: np.ndarray, languages: np.ndarray) -> Offsets:
    """Returns one number for each pair of one of the `spellings` and one of the `languages`."""
    return np.asarray(spellings.astype(np.int64) << 16 | languages)


def _first_few(keys: Offsets) -> Flags:
    """Returns whether each key is among the first _MOST_REPEATS with its value."""
    order, kept = np.argsort(keys, kind="stable"), np.ones(len(keys), np.bool_)
    kept[order[_MOST_REPEATS:]] = keys[order[_MOST_REPEATS:]] != keys[order[:-_MOST_REPEATS]]
    return kept
