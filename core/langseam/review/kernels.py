"""The compiled loops of the review's multinomial logistic regression, which docs/review.md describes.

A word's "guess" is the language that the tracker gave it. A "rival" is a language that it may change to. A
"spelling" is a word type: all the words that are written alike.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.hash_table import STEPS
from langseam.runtime.jit import inner, kernel
from langseam.text.codes import Codes
from langseam.text.words import MIX
from langseam.weights import ReviewPrior

Floats = NDArray[np.float32]
Numbers = NDArray[np.int32]
Flags = NDArray[np.bool_]

# The features of a rival language at a word, each stored as STEPS times its value.
FEATURES = (
    *ReviewPrior._fields,
    "prior",  # the log-odds that those features give before any answer, up to _PRIOR_CAP
    "prior_excess",  # what they give beyond it
)
_SIZE = len(FEATURES)
_PRIOR_CAP = -0.35  # a rival's highest log-odds before any answer, so that only answers change a word
_LONGEST_NGRAM, _LONGEST_WORD = 4, 24  # letters
_SMOOTHING = 4  # pseudo-counts that pull each n-gram's share in a language towards the language's mean
# The log-odds that a language gains at a word when a neighbour changes to it: by the model, or by an answer.
_LEARNT_PULL, _ANSWERED_PULL = 0.6, 1.3
_BLOCK = 4096  # words that are scored together
_ENTRIES_PER_NAT, _ENTRIES = 32, 512  # of a look-up table of the logistic function
_PASSES = 12  # over the examples, in one fit
_LEAST_CURVATURE = 0.1


class NGrams(NamedTuple):
    """The letter n-grams of each spelling, numbered."""

    firsts: NDArray[np.int64]  # by spelling: where its n-grams start in `numbers`; one more entry ends them
    numbers: Numbers
    spellings: Floats  # by n-gram: how often it occurs among the spellings


class Guesses(NamedTuple):
    """What the tracker found, with an entry for each word."""

    spellings: Numbers  # equal for words that are spelt alike
    languages: NDArray[np.int16]  # the guessed language, as `ReviewFeatures.language_number` numbers it
    linked: Flags  # whether the word before is in the same record; there is one more entry, for the end
    roles: NDArray[np.uint8]  # plain word, name, opening word...: see text/context.py


class Scores(NamedTuple):
    """How well one language suits each spelling or each word, in STEPS to a nat."""

    costs: NDArray[np.int16]  # out of context
    ngram_scores: NDArray[np.int16]  # see `score_ngrams`
    usage: NDArray[np.int16]  # the logarithm of how many words with the spelling are in the language


class Leads(NamedTuple):
    """Those of a rival's FEATURES that compare its `Scores` with the guess's, each by word."""

    lead: NDArray[np.int8]
    lead_by_length: NDArray[np.int8]
    neighbour_lead: NDArray[np.int8]
    unweighed_lead: NDArray[np.int8]
    impossibility: NDArray[np.int8]
    ngram_lead: NDArray[np.int8]
    usage_lead: NDArray[np.int8]


class Rivals(NamedTuple):
    """The languages that a word may change to, and their features at every word."""

    languages: NDArray[np.int16]
    indices: NDArray[np.int16]  # by language: its index in `languages`, or -1
    features: NDArray[np.int8]  # by table, feature and word
    tables: NDArray[np.int64]  # by rival: the index of its table in `features`


class Coefficients(NamedTuple):
    """The weights that are fitted to the answers. Those of `guesses` to `phrases` have a column per rival."""

    slopes: Floats  # by feature
    guesses: Floats  # by guessed language
    roles: Floats  # by role
    spellings: Floats  # by spelling; `add_ngram_weights` adds the weights of its n-grams
    phrases: Floats  # by position in a corrected phrase. Positions count from 1 through all the phrases.
    phrase_positions: Numbers  # by word: its row of `phrases` if a corrected phrase recurs there, or else 0
    answered: Flags  # by word: whether a correction covers it


class Variances(NamedTuple):
    """The variances of the Gaussian prior on each kind of weight. A larger one lets answers move it more."""

    slopes: Floats  # by feature
    guess: float
    role: float
    ngrams: float
    phrase: float


class Examples(NamedTuple):
    """The corrected words that the regression is fitted to."""

    words: NDArray[np.int64]
    answers: NDArray[np.int16]  # each word's right language, as an index among the rivals
    weights: Floats  # how much each example counts
    variances: Floats  # of the prior on the weight of each word's spelling


@kernel
def ngram_keys(codes: Codes, ends: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.uint64]]:
    """Hashes the letter n-grams of each spelling. Returns `NGrams.firsts`, and the hashes.

    Args:
        codes: The spellings as code points, with a space before, between and after them.
        ends: The offset of the space after each spelling.
    """
    firsts, keys = np.zeros(len(ends) + 1, np.int64), np.empty(2 * _LONGEST_NGRAM * len(codes), np.uint64)
    count = start = 0
    for number in range(len(ends)):
        last = min(ends[number], start + _LONGEST_WORD)
        for first in range(start, last):
            key = np.uint64(0)
            for place in range(first, min(first + _LONGEST_NGRAM, last + 1)):
                key = (key + np.uint64(codes[place])) * MIX
                keys[count] = key
                count += place > start
        firsts[number + 1], start = count, ends[number]
    return firsts, keys[:count]


@kernel
def score_ngrams(ngrams: NGrams, shares: Floats, to_score: NDArray[np.int64]) -> Floats:
    """Returns, by spelling, how typical its n-grams are of a language, going by the text's other spellings.

    The score is a sum of log-likelihood ratios, divided by the square root of their number.

    Args:
        ngrams: The n-grams of every spelling.
        shares: By spelling, the share of its words that are in the language.
        to_score: The spellings to score. The others get 0.
    """
    found, rates, total = np.zeros(len(ngrams.spellings), np.float32), np.zeros(len(shares), np.float32), 0.0
    for spelling in range(len(shares)):
        if shares[spelling]:
            for place in range(ngrams.firsts[spelling], ngrams.firsts[spelling + 1]):
                found[ngrams.numbers[place]] += shares[spelling]
                total += shares[spelling]
    usual = (total + 1) / (len(ngrams.numbers) + 1)
    for spelling in to_score:
        first, last, ratio = ngrams.firsts[spelling], ngrams.firsts[spelling + 1], 1.0
        for ngram in ngrams.numbers[first:last]:
            others = max(found[ngram] - shares[spelling], 0) + _SMOOTHING * usual
            ratio *= others / (ngrams.spellings[ngram] - 1 + _SMOOTHING) / usual
        rates[spelling] = math.log(min(max(ratio, 1e-300), 1e300)) / math.sqrt(last - first)
    return rates


@kernel
def add_features(features: NDArray[np.int8], slopes: Floats, start: int, totals: Floats) -> None:
    """Adds the weighted sum of one rival's features to each word's total.

    Args:
        features: The rival's table, by feature and word.
        slopes: The weight of each feature.
        start: The word that the first total belongs to.
        totals: The totals of consecutive words, changed in place.
    """
    for feature in range(len(slopes)):
        if slopes[feature]:
            values, slope = (
                features[feature, start : start + len(totals)],
                slopes[feature] / np.float32(STEPS),
            )
            for index in range(len(totals)):
                totals[index] += slope * values[index]


@inner
def _clip(steps: float, low: float, high: float) -> float:
    """Keeps a value in STEPS between two limits in nats."""
    return min(max(steps, low * STEPS), high * STEPS)


@kernel
def fill_leads(
    guesses: Guesses, language: int, rival: Scores, own: Scores, lengths: Floats, out: Leads
) -> None:
    """Computes a rival's `Leads` at every word.

    Args:
        guesses: The tracker's guess for each word.
        language: The rival.
        rival: Its scores, by spelling.
        own: The scores of each word's guess, by word.
        lengths: The logarithm of each word's relative length.
        out: The arrays to fill.
    """
    # The leads that count for a word's neighbours, with a 0 beyond each end of the text.
    near = np.zeros(len(lengths) + 2, np.int8)
    for word in range(len(lengths)):
        spelling = np.uint32(guesses.spellings[word])
        lead = own.costs[word] - rival.costs[spelling]
        out.lead[word] = capped = _clip(lead, -8, 8)
        out.lead_by_length[word] = _clip(np.float32(capped) * lengths[word], -12, 12)
        out.unweighed_lead[word] = _clip(lead, 0, 8)
        out.impossibility[word] = _clip(-10 * STEPS - lead, 0, 8)
        out.ngram_lead[word] = _clip(rival.ngram_scores[spelling] - own.ngram_scores[word], -8, 8)
        out.usage_lead[word] = _clip(rival.usage[spelling] - own.usage[word], -6, 6)
        near[word + 1] = capped * (guesses.languages[word] != language)
    for word in range(len(lengths)):
        both = near[word] * guesses.linked[word] + near[word + 2] * guesses.linked[word + 1]
        out.neighbour_lead[word] = both // 2


@kernel
def fill_prior(features: NDArray[np.int8], slopes: Floats) -> None:
    """Computes the last two rows of a rival's `features` from the others and their `slopes`."""
    for start in range(0, features.shape[1], _BLOCK):
        totals = np.zeros(min(_BLOCK, features.shape[1] - start), np.float32)
        add_features(features, slopes, start, totals)
        prior, excess = features[_SIZE - 2, start:], features[_SIZE - 1, start:]
        for index in range(len(totals)):
            prior[index] = _clip(totals[index], -15, _PRIOR_CAP)
            excess[index] = _clip(totals[index] - np.float32(_PRIOR_CAP * STEPS), 0, 8)


@inner
def _log_odds(
    word: int,
    guesses: Guesses,
    rivals: Rivals,
    weights: Coefficients,
    context: NDArray[np.int16],
    odds: Floats,
) -> None:
    """Fills `odds` with each rival's log-odds against the word's guess.

    A neighbour whose language in `context` is not its guess pulls the word towards its new language.
    """
    guess, spelling, role = guesses.languages[word], guesses.spellings[word], guesses.roles[word]
    for rival in range(len(odds)):
        odds[rival] = (
            weights.spellings[spelling, rival] + weights.guesses[guess, rival] + weights.roles[role, rival]
        )
        odds[rival] += weights.phrases[weights.phrase_positions[word], rival]
    for neighbour in (word - guesses.linked[word], word + guesses.linked[word + 1]):
        old, new = guesses.languages[neighbour], context[neighbour]
        if old != new and neighbour != word:
            pull = _ANSWERED_PULL if weights.answered[neighbour] else _LEARNT_PULL
            for rival in range(len(odds)):
                language = rivals.languages[rival]
                odds[rival] += pull * (int(language == new) - int(language == old))
                odds[rival] += pull * (old == guess and rivals.indices[guess] < 0)
    own = rivals.indices[guess]
    base = odds[own] if own >= 0 else np.float32(0)
    for rival in range(len(odds)):
        odds[rival] -= base
        if rival != own:
            row, total = rivals.features[rivals.tables[rival], :, word], np.float32(0)
            for feature in range(_SIZE):
                total += weights.slopes[feature] * row[feature]
            odds[rival] += total / STEPS


@inner
def _softmax(odds: Floats, has_guess: bool) -> np.float32:
    """Turns the rivals' log-odds into probabilities, in place.

    Returns the guess's probability if it is not among the rivals (`has_guess` is false), and otherwise 0.
    """
    top = np.float32(0)
    for each in odds:
        top = max(top, each)
    rest = np.float32(0 if has_guess else math.exp(-top))
    total = rest
    for rival in range(len(odds)):
        odds[rival] = 1 if odds[rival] == top else math.exp(odds[rival] - top)
        total += odds[rival]
    for rival in range(len(odds)):
        odds[rival] /= total
    return np.float32(rest / total)


@kernel
def fit(
    examples: Examples,
    guesses: Guesses,
    context: NDArray[np.int16],
    ngrams: NGrams,
    rivals: Rivals,
    variances: Variances,
    weights: Coefficients,
) -> Floats:
    """Fits the regression by dual coordinate ascent (Shalev-Shwartz and Zhang, 2013).

    Returns the n-grams' weights, by n-gram and rival. The other weights are written to `weights`.

    Args:
        examples: The corrected words.
        guesses: The tracker's guess for each word.
        context: Each word's language, as its neighbours should see it.
        ngrams: The n-grams of every spelling.
        rivals: The languages that a word may change to.
        variances: The prior on the weights.
        weights: The weights before any answer, changed in place.
    """
    count = len(rivals.languages)
    by_ngram, duals = (
        np.zeros((len(ngrams.spellings), count), np.float32),
        np.zeros((len(examples.words), count)),
    )
    odds, kept = np.empty(count, np.float32), np.empty(count, np.float32)
    for _ in range(_PASSES):
        for number in range(len(examples.words)):
            word, weight = examples.words[number], examples.weights[number]
            spelling, guess = guesses.spellings[word], guesses.languages[word]
            own = ngrams.numbers[ngrams.firsts[spelling] : ngrams.firsts[spelling + 1]]
            place, scale = weights.phrase_positions[word], len(own) ** -0.5
            for rival in range(count):
                kept[rival] = weights.spellings[spelling, rival]
                for ngram in own:
                    weights.spellings[spelling, rival] += scale * by_ngram[ngram, rival]
            _log_odds(word, guesses, rivals, weights, context, odds)
            _softmax(odds, rivals.indices[guess] >= 0)
            for rival in range(count):
                row = rivals.features[rivals.tables[rival], :, word]
                is_rival = rivals.languages[rival] != guess
                variance = examples.variances[number] + variances.ngrams + variances.guess + variances.role
                variance += variances.phrase * (place > 0)
                for feature in range(_SIZE * is_rival):
                    variance += variances.slopes[feature] * (row[feature] / STEPS) ** 2
                # All the rivals move at once, so each takes half of Newton's step.
                curvature = 2 * weight * variance * max(odds[rival] * (1 - odds[rival]), _LEAST_CURVATURE)
                target = weight * ((examples.answers[number] == rival) - odds[rival])
                step = (target - duals[number, rival]) / (1 + curvature)
                duals[number, rival] += step
                weights.spellings[spelling, rival] = kept[rival] + step * examples.variances[number]
                weights.guesses[guess, rival] += step * variances.guess
                weights.roles[guesses.roles[word], rival] += step * variances.role
                weights.phrases[place, rival] += step * variances.phrase * (place > 0)
                for ngram in own:
                    by_ngram[ngram, rival] += step * variances.ngrams * scale
                for feature in range(_SIZE * is_rival):
                    weights.slopes[feature] += step * variances.slopes[feature] * row[feature] / STEPS
    return by_ngram


@kernel
def add_ngram_weights(ngrams: NGrams, by_ngram: Floats, has_weight: Flags, by_spelling: Floats) -> None:
    """Adds to each spelling's weights those of its n-grams, so that scoring need not visit the n-grams.

    Args:
        ngrams: The n-grams of every spelling.
        by_ngram: The weights that `fit` returned.
        has_weight: By n-gram, whether any example has it. The others are skipped.
        by_spelling: `Coefficients.spellings`, changed in place.
    """
    for spelling in range(len(by_spelling)):
        first, last = ngrams.firsts[spelling], ngrams.firsts[spelling + 1]
        scale = np.float32(1 / math.sqrt(last - first))
        for ngram in ngrams.numbers[first:last]:
            if has_weight[ngram]:
                for rival in range(by_ngram.shape[1]):
                    by_spelling[spelling, rival] += scale * by_ngram[ngram, rival]


@kernel
def best_rivals(guesses: Guesses, rivals: Rivals, weights: Coefficients) -> tuple[NDArray[np.int16], Floats]:
    """Returns each word's best rival, and that rival's log-odds against the guess.

    This is a fast form of `_log_odds` for all the words, which ignores changed neighbours and corrected
    phrases. `reconsider` then rescores the few words where those matter.

    Args:
        guesses: The tracker's guess for each word.
        rivals: The languages that a word may change to.
        weights: The regression's weights.
    """
    size, count = len(guesses.languages), len(rivals.languages)
    best, odds = np.zeros(size, np.int16), np.full(size, -np.inf, np.float32)
    totals, bases = np.empty((count + 1, _BLOCK), np.float32), np.empty(_BLOCK, np.float32)
    totals[-1] = 0  # for a guess that is no rival
    by_spelling, by_guess, by_role, places = weights.spellings, weights.guesses, weights.roles, rivals.indices
    for start in range(0, size, _BLOCK):
        end = min(start + _BLOCK, size)
        spellings, languages, roles = (
            guesses.spellings[start:end],
            guesses.languages[start:end],
            guesses.roles[start:end],
        )
        for index in range(end - start):
            spelling, guess, role = np.uint32(spellings[index]), np.uint16(languages[index]), roles[index]
            for rival in range(count):
                totals[rival, index] = (
                    by_spelling[spelling, rival] + by_guess[guess, rival] + by_role[role, rival]
                )
            bases[index] = totals[places[guess], index]
        leaders, leads = best[start:end], odds[start:end]
        for rival in range(count):
            own, language = totals[rival, : end - start], rivals.languages[rival]
            add_features(rivals.features[rivals.tables[rival]], weights.slopes, start, own)
            for index in range(end - start):
                lead = own[index] - bases[index]
                wins = (languages[index] != language) & (lead > leads[index])
                leaders[index], leads[index] = (
                    language if wins else leaders[index],
                    lead if wins else leads[index],
                )
    return best, odds


@kernel
def reconsider(
    words: NDArray[np.int64],
    guesses: Guesses,
    rivals: Rivals,
    weights: Coefficients,
    context: NDArray[np.int16],
    best: NDArray[np.int16],
    odds: Floats,
) -> None:
    """Finds the best rival of some words again, now with their neighbours and corrected phrases.

    Args:
        words: The words to rescore.
        guesses: The tracker's guess for each word.
        rivals: The languages that a word may change to.
        weights: The regression's weights.
        context: Each word's language, as its neighbours should see it.
        best: The languages that `best_rivals` returned, changed in place.
        odds: The log-odds that it returned, changed in place.
    """
    found = np.empty(len(rivals.languages), np.float32)
    for word in words:
        _log_odds(word, guesses, rivals, weights, context, found)
        odds[word] = -np.inf
        for rival in range(len(found)):
            if found[rival] > odds[word] and rivals.languages[rival] != guesses.languages[word]:
                best[word], odds[word] = rivals.languages[rival], found[rival]


@kernel
def log_odds(guesses: Guesses, rivals: Rivals, weights: Coefficients) -> Floats:
    """Returns each rival's log-odds against the guess, by word and rival, with no neighbour changed.

    Args:
        guesses: The tracker's guess for each word.
        rivals: The languages that a word may change to.
        weights: The regression's weights.
    """
    found = np.empty((len(guesses.languages), len(rivals.languages)), np.float32)
    for word in range(len(found)):
        _log_odds(word, guesses, rivals, weights, guesses.languages, found[word])
    return found


@kernel
def sum_uncertainty(
    spellings: Numbers, count: int, odds: Floats, miss_probabilities: Floats, is_open: Flags
) -> tuple[Floats, Floats, NDArray[np.int64]]:
    """Sums the words' uncertainty, the probability that their present language is wrong, by spelling.

    Returns three arrays by spelling: the sum, the greatest uncertainty, and the word that has it.

    Args:
        spellings: Each word's spelling.
        count: The number of spellings.
        odds: The log-odds of each word's best rival.
        miss_probabilities: The least uncertainty of each word: see `ReviewFeatures`.
        is_open: Whether each word may still change. The others are skipped.
    """
    sums, greatest, words = (
        np.zeros(count, np.float32),
        np.zeros(count, np.float32),
        np.zeros(count, np.int64),
    )
    by_margin = (1 / (1 + np.exp(np.arange(_ENTRIES + 1) / _ENTRIES_PER_NAT))).astype(np.float32)
    for word in range(len(is_open)):
        if is_open[word]:
            uncertainty = max(
                by_margin[int(min(abs(odds[word]) * _ENTRIES_PER_NAT, _ENTRIES))], miss_probabilities[word]
            )
            spelling = spellings[word]
            sums[spelling] += uncertainty
            if uncertainty > greatest[spelling]:
                greatest[spelling], words[spelling] = uncertainty, word
    return sums, greatest, words
