"""The review's loops over words. Each is one step of a regression that docs/review.md describes."""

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
    "prior",  # the log-odds that those features give before any answer, up to CAUTION
    "prior_excess",  # what they give beyond it
)
_SIZE = len(FEATURES)
CAUTION = -0.35  # the most log-odds that a rival has before any answer, so that only answers change a word
_LONGEST_GRAM, _LONGEST_WORD = 4, 24
_SMOOTHING = 4  # spellings' worth of the language's usual share, in each n-gram
# The log-odds that pass to a language from a neighbour that has changed to it: by learning, and by an answer.
_LEARNT_SWAY, _ANSWERED_SWAY = 0.6, 1.3
_BLOCK = 4096
_FINENESS, _MARGINS = 32, 512  # of a table of chances: its entries to a nat, and in all
_PASSES = 12
_LEAST_CURVATURE = 0.1


class Grams(NamedTuple):
    """The letter n-grams of each spelling."""

    firsts: NDArray[np.int64]  # where each spelling's start, and where the last's end
    numbers: Numbers
    spellings: Floats  # by n-gram: how many have it


class Guesses(NamedTuple):
    """By word. Languages are numbered by kin."""

    spellings: Numbers
    languages: NDArray[np.int16]
    linked: Flags  # the word before is of the same record; there is one more entry, for the end
    roles: NDArray[np.uint8]


class Rivals(NamedTuple):
    """The languages that a word may change to."""

    languages: NDArray[np.int16]
    places: NDArray[np.int16]  # by language: its place among these, or -1
    features: NDArray[np.int8]  # by shelf, feature and word
    shelves: NDArray[np.int64]  # each one's place in `features`


class Coefficients(NamedTuple):
    """What the answers have taught. All but `slopes` are by rival, last."""

    slopes: Floats  # by feature
    guesses: Floats
    roles: Floats
    spellings: Floats  # with those of their n-grams, once `spread`
    phrases: Floats  # by place in a corrected phrase, from 1
    places: Numbers  # by word: that place, if the phrase recurs there, or else 0
    answered: Flags  # by word


class Variances(NamedTuple):
    """Of the weights' prior."""

    slopes: Floats
    guess: float
    role: float
    grams: float
    phrase: float


class Answers(NamedTuple):
    words: NDArray[np.int64]
    answers: NDArray[np.int16]  # places among the rivals
    weights: Floats
    variances: Floats  # of the spelling's weight


@kernel
def gram_keys(codes: Codes, ends: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.uint64]]:
    """For spellings that each lie between two spaces, the second at its end: `Grams.firsts`, and keys."""
    firsts, keys = np.zeros(len(ends) + 1, np.int64), np.empty(2 * _LONGEST_GRAM * len(codes), np.uint64)
    count = start = 0
    for number in range(len(ends)):
        last = min(ends[number], start + _LONGEST_WORD)
        for first in range(start, last):
            key = np.uint64(0)
            for place in range(first, min(first + _LONGEST_GRAM, last + 1)):
                key = (key + np.uint64(codes[place])) * MIX
                keys[count] = key
                count += place > start
        firsts[number + 1], start = count, ends[number]
    return firsts, keys[:count]


@kernel
def rate_letters(grams: Grams, shares: Floats, wanted: NDArray[np.int64]) -> Floats:
    """How typical each wanted spelling's n-grams are of a language that has these shares of the others."""
    found, rates, total = np.zeros(len(grams.spellings), np.float32), np.zeros(len(shares), np.float32), 0.0
    for spelling in range(len(shares)):
        if shares[spelling]:
            for place in range(grams.firsts[spelling], grams.firsts[spelling + 1]):
                found[grams.numbers[place]] += shares[spelling]
                total += shares[spelling]
    usual = (total + 1) / (len(grams.numbers) + 1)
    for spelling in wanted:
        first, last, ratio = grams.firsts[spelling], grams.firsts[spelling + 1], 1.0
        for gram in grams.numbers[first:last]:
            others = max(found[gram] - shares[spelling], 0) + _SMOOTHING * usual
            ratio *= others / (grams.spellings[gram] - 1 + _SMOOTHING) / usual
        rates[spelling] = math.log(min(max(ratio, 1e-300), 1e300)) / math.sqrt(last - first)
    return rates


@kernel
def add_features(features: NDArray[np.int8], slopes: Floats, start: int, totals: Floats) -> None:
    """Add one rival's features, by their slopes, to the totals of the words from `start` on."""
    for feature in range(len(slopes)):
        if slopes[feature]:
            values, slope = (
                features[feature, start : start + len(totals)],
                slopes[feature] / np.float32(STEPS),
            )
            for index in range(len(totals)):
                totals[index] += slope * values[index]


@inner
def _weigh(
    word: int,
    guesses: Guesses,
    rivals: Rivals,
    weights: Coefficients,
    around: NDArray[np.int16],
    odds: Floats,
) -> None:
    """Fill in each rival's log-odds against the guess, where the neighbours have the languages `around`."""
    guess, spelling, role = guesses.languages[word], guesses.spellings[word], guesses.roles[word]
    for rival in range(len(odds)):
        odds[rival] = (
            weights.spellings[spelling, rival] + weights.guesses[guess, rival] + weights.roles[role, rival]
        )
        odds[rival] += weights.phrases[weights.places[word], rival]
    for neighbour in (word - guesses.linked[word], word + guesses.linked[word + 1]):
        old, new = guesses.languages[neighbour], around[neighbour]
        if old != new and neighbour != word:
            sway = _ANSWERED_SWAY if weights.answered[neighbour] else _LEARNT_SWAY
            for rival in range(len(odds)):
                language = rivals.languages[rival]
                odds[rival] += sway * (int(language == new) - int(language == old))
                odds[rival] += sway * (old == guess and rivals.places[guess] < 0)
    own = rivals.places[guess]
    base = odds[own] if own >= 0 else np.float32(0)
    for rival in range(len(odds)):
        odds[rival] -= base
        if rival != own:
            row, total = rivals.features[rivals.shelves[rival], :, word], np.float32(0)
            for feature in range(_SIZE):
                total += weights.slopes[feature] * row[feature]
            odds[rival] += total / STEPS


@inner
def _to_chances(odds: Floats, has_guess: bool) -> np.float32:
    """Turn log-odds into chances. Return that of a guess which is not among them."""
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
    examples: Answers,
    guesses: Guesses,
    around: NDArray[np.int16],
    grams: Grams,
    rivals: Rivals,
    variances: Variances,
    weights: Coefficients,
) -> Floats:
    """Fill `weights` by dual coordinate ascent (Shalev-Shwartz and Zhang, 2013). Return the n-grams'."""
    count = len(rivals.languages)
    by_gram, duals = (
        np.zeros((len(grams.spellings), count), np.float32),
        np.zeros((len(examples.words), count)),
    )
    odds, kept = np.empty(count, np.float32), np.empty(count, np.float32)
    for _ in range(_PASSES):
        for number in range(len(examples.words)):
            word, weight = examples.words[number], examples.weights[number]
            spelling, guess = guesses.spellings[word], guesses.languages[word]
            own = grams.numbers[grams.firsts[spelling] : grams.firsts[spelling + 1]]
            place, scale = weights.places[word], len(own) ** -0.5
            for rival in range(count):
                kept[rival] = weights.spellings[spelling, rival]
                for gram in own:
                    weights.spellings[spelling, rival] += scale * by_gram[gram, rival]
            _weigh(word, guesses, rivals, weights, around, odds)
            _to_chances(odds, rivals.places[guess] >= 0)
            for rival in range(count):
                row = rivals.features[rivals.shelves[rival], :, word]
                is_rival = rivals.languages[rival] != guess
                reach = examples.variances[number] + variances.grams + variances.guess + variances.role
                reach += variances.phrase * (place > 0)
                for feature in range(_SIZE * is_rival):
                    reach += variances.slopes[feature] * (row[feature] / STEPS) ** 2
                # All the rivals move at once, so each takes half of Newton's step.
                curvature = 2 * weight * reach * max(odds[rival] * (1 - odds[rival]), _LEAST_CURVATURE)
                wanted = weight * ((examples.answers[number] == rival) - odds[rival])
                step = (wanted - duals[number, rival]) / (1 + curvature)
                duals[number, rival] += step
                weights.spellings[spelling, rival] = kept[rival] + step * examples.variances[number]
                weights.guesses[guess, rival] += step * variances.guess
                weights.roles[guesses.roles[word], rival] += step * variances.role
                weights.phrases[place, rival] += step * variances.phrase * (place > 0)
                for gram in own:
                    by_gram[gram, rival] += step * variances.grams * scale
                for feature in range(_SIZE * is_rival):
                    weights.slopes[feature] += step * variances.slopes[feature] * row[feature] / STEPS
    return by_gram


@kernel
def spread(grams: Grams, by_gram: Floats, taught: Flags, by_spelling: Floats) -> None:
    """Add to each spelling's weights those of its n-grams. Only the `taught` ones have any."""
    for spelling in range(len(by_spelling)):
        first, last = grams.firsts[spelling], grams.firsts[spelling + 1]
        scale = np.float32(1 / math.sqrt(last - first))
        for gram in grams.numbers[first:last]:
            if taught[gram]:
                for rival in range(by_gram.shape[1]):
                    by_spelling[spelling, rival] += scale * by_gram[gram, rival]


@kernel
def contest(guesses: Guesses, rivals: Rivals, weights: Coefficients) -> tuple[NDArray[np.int16], Floats]:
    """Each word's best rival and its log-odds. It is `_weigh`, but blind to neighbours and phrases."""
    size, count = len(guesses.languages), len(rivals.languages)
    best, odds = np.zeros(size, np.int16), np.full(size, -np.inf, np.float32)
    totals, bases = np.empty((count + 1, _BLOCK), np.float32), np.empty(_BLOCK, np.float32)
    totals[-1] = 0  # for a guess that is no rival
    by_spelling, by_guess, by_role, places = weights.spellings, weights.guesses, weights.roles, rivals.places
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
            add_features(rivals.features[rivals.shelves[rival]], weights.slopes, start, own)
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
    around: NDArray[np.int16],
    best: NDArray[np.int16],
    odds: Floats,
) -> None:
    """Put right what `contest` gave these words, with their neighbours."""
    found = np.empty(len(rivals.languages), np.float32)
    for word in words:
        _weigh(word, guesses, rivals, weights, around, found)
        odds[word] = -np.inf
        for rival in range(len(found)):
            if found[rival] > odds[word] and rivals.languages[rival] != guesses.languages[word]:
                best[word], odds[word] = rivals.languages[rival], found[rival]


@kernel
def chances(
    words: NDArray[np.int64],
    guesses: Guesses,
    rivals: Rivals,
    weights: Coefficients,
    around: NDArray[np.int16],
) -> Floats:
    """By word and rival. The last column is for a guess that is no rival."""
    found = np.empty((len(words), len(rivals.languages) + 1), np.float32)
    for number in range(len(words)):
        word, odds = words[number], found[number, :-1]
        _weigh(word, guesses, rivals, weights, around, odds)
        found[number, -1] = _to_chances(odds, rivals.places[guesses.languages[word]] >= 0)
    return found


@kernel
def tally_doubts(
    spellings: Numbers, count: int, odds: Floats, strangeness: Floats, is_open: Flags
) -> tuple[Floats, Floats, NDArray[np.int64]]:
    """By spelling: the sum of its open words' chances of being wrong, the greatest, and which word has it."""
    sums, greatest, words = (
        np.zeros(count, np.float32),
        np.zeros(count, np.float32),
        np.zeros(count, np.int64),
    )
    by_margin = (1 / (1 + np.exp(np.arange(_MARGINS + 1) / _FINENESS))).astype(np.float32)
    for word in range(len(is_open)):
        if is_open[word]:
            doubt = max(by_margin[int(min(abs(odds[word]) * _FINENESS, _MARGINS))], strangeness[word])
            spelling = spellings[word]
            sums[spelling] += doubt
            if doubt > greatest[spelling]:
                greatest[spelling], words[spelling] = doubt, word
    return sums, greatest, words
