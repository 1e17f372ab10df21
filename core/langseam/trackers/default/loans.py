"""Finds the words that were left with the language around them, but plainly come from another.

That other language is the word's *origin*, and the one around it is its *host*. A logistic regression judges
each such word by its frequencies and its spelling in the two. In a text that mixes the two languages anyway,
the word becomes a switch. Elsewhere it is a *loan*, which is a switch only if the user asks for that.
"""

import math
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.hash_table import STEPS
from langseam.profiles.model import NO_LANGUAGE_SLOT, ProfileModel
from langseam.profiles.name_levels import GRADE_BITS
from langseam.profiles.store import MANY_CAPITALS
from langseam.profiles.word_cache import REPEATED
from langseam.runtime.jit import as_int, inner, kernel
from langseam.runtime.structs import Float32, Int32, KernelStruct, dtype_of
from langseam.text.context import ABBREVIATION, JOINED, NEW_SCRIPT, PAUSED, WORD_LEVEL
from langseam.text.entries import is_unspaced
from langseam.text.words import EMPHASIS_EDGE, NO_CAPITALS, ORDINARY, Word, Words
from langseam.trackers.default.decoding.viterbi import Labels
from langseam.trackers.default.hmm import Floats
from langseam.trackers.default.parameters import MAX_LENDERS, NEVER, Parameters
from langseam.trackers.default.phrase_classifier.phrases import is_edge
from langseam.trackers.default.scored_chunk import ScoredChunk
from langseam.trackers.default.word_classifier.features import uncapped_costs
from langseam.trackers.default.word_classifier.posteriors import Posteriors, set_two_options
from langseam.weights import LoanWeights


class Loan(KernelStruct):
    """A word that may come from another language. Hyphens and apostrophes may join it from several pieces."""

    features: Annotated[LoanWeights, np.dtype([(name, np.float32) for name in LoanWeights._fields])]
    first: Int32  # its first piece
    last: Int32  # exclusive
    word: Int32  # its longest piece, which is the one that is judged
    host: Int32  # a slot
    origin: Int32
    mixing: Float32  # as in `Mixing`, for the two languages
    log_odds: Float32  # that it is from its origin


LOAN = dtype_of(Loan)
Loans = NDArray[np.void]
_FEATURES, _ROW_SIZE = len(LoanWeights._fields), LOAN.itemsize // 4  # in numbers of four bytes
# By slot: how much the chunk switches into or out of the language within clauses. It is in nats, to be added
# to the log-odds of a word's origin, and is 0 if that seldom happens.
Mixing = Floats
RELATED = 0.3  # the similarity of close relatives
_SHORTEST = 4  # letters; a shorter word is often a filler such as "ehm", and is judged only as a loan
_SLACK = 2 * STEPS  # a word that costs more than this above its host is not considered
_UNLISTED = 20.0  # the negative log frequency, in nats, that stands for a word that a list lacks
MAX_PARTNERS = 3  # the most languages that a chunk is taken to mix
_PRIOR_WORDS = 60  # without a switch, so that one foreign word in a short text is not much mixing


@kernel
def measure_mixing(words: Words, labels: Labels, params: Parameters) -> Mixing:
    """Returns how much each language mixes with others, from the `words`, `labels` and `params`."""
    mixing, numbers = np.zeros(params.prior.shape[0], np.float32), params.labelling
    for index in range(1, len(labels)):
        if labels[index] != labels[index - 1]:
            word = words[index]
            is_in_clause = word.level == WORD_LEVEL and (word.gap <= PAUSED or word.gap == NEW_SCRIPT)
            if is_in_clause and not word.between & EMPHASIS_EDGE:
                mixing[labels[index]] += 1
                mixing[labels[index - 1]] += 1
    least = np.float32((len(labels) + _PRIOR_WORDS) * numbers.least_mixing)
    for slot in range(len(mixing)):
        switches = mixing[slot] - 1  # a text that changes language once does not mix the two
        is_mixed = switches > least and slot > NO_LANGUAGE_SLOT
        nats = numbers.mixing_scale * math.log(switches / least) if is_mixed else 0.0
        mixing[slot] = min(nats, numbers.most_mixing)
    return mixing


@inner
def _list_origins(
    mixing: Mixing, with_lenders: np.bool_, params: Parameters, origins: NDArray[np.int16]
) -> int:
    """Fills `origins` with the languages that mix most, and then perhaps the lenders. Returns how many."""
    count = 0
    for slot in range(len(mixing)):
        if mixing[slot]:
            weakest = 0
            for each in range(count):
                weakest = each if mixing[origins[each]] < mixing[origins[weakest]] else weakest
            if count < MAX_PARTNERS:
                origins[count], count = slot, count + 1
            elif mixing[slot] > mixing[origins[weakest]]:
                origins[weakest] = slot
    for slot in params.lenders[: MAX_LENDERS if with_lenders else 0]:
        if slot and params.prior[slot] < NEVER:
            origins[count], count = slot, count + 1
    return count


@inner
def _set_extent(chunk: ScoredChunk, labels: Labels, index: int, loan: Loan) -> bool:
    """Sets the loan's pieces. Returns whether `index` is the longest, and all the others fit the origin."""
    words, _, scored, cache = chunk
    first, last = index, index + 1
    while words[first].gap == JOINED:
        first -= 1
    while last < len(labels) and words[last].gap == JOINED:
        last += 1
    loan.first, loan.last, loan.word = first, last, index
    length = words[index].end - words[index].start
    for each in range(first, last):
        costs, size = cache.costs[scored[each]], words[each].end - words[each].start
        if size > length - (each < index) or costs[loan.origin] > costs[loan.host] + _SLACK:
            return False
    return True


@inner
def _may_lend(origin: int, host: int, model: ProfileModel) -> bool:
    """Whether mixing makes the language `origin` a likely source of words in the language `host`.

    Words go from the larger language to the smaller, and the smaller one's word list is too noisy to show
    otherwise. Close relatives share too many words for a spelling to tell.
    """
    is_larger = host != model.english and model.data_deficit[origin] <= model.data_deficit[host]
    return bool(is_larger and model.similarity[origin, host] < RELATED)


@kernel
def find_loans(
    chunk: ScoredChunk,
    labels: Labels,
    is_relabelled: NDArray[np.bool_],
    mixing: Mixing,
    with_lenders: np.bool_,
    model: ProfileModel,
    params: Parameters,
) -> Loans:
    """Returns the words worth judging, each with the origin that fits it best.

    Args:
        chunk: The words and their costs.
        labels: Each word's slot.
        is_relabelled: Whether a stage after decoding gave each word its label. Such a word is passed over.
        mixing: From `measure_mixing`.
        with_lenders: Whether an origin may be a language that lends to many others, though this text does not
            mix with it.
        model: The language profiles.
        params: The weights and settings.
    """
    words, _, scored, cache = chunk
    origins = np.empty(MAX_PARTNERS + MAX_LENDERS, np.int16)
    size = _list_origins(mixing, with_lenders, params, origins)
    shortest = _SHORTEST - 1 if with_lenders else _SHORTEST
    loans, count = np.empty(len(labels) * (size > 0), LOAN), 0
    for index in range(len(loans)):
        word, host = words[index], np.uint16(labels[index])
        if word.end - word.start < shortest or is_relabelled[index] or scored[index] == REPEATED:
            continue
        costs, loan = cache.costs[scored[index]], loans[count]
        least, loan.host, loan.origin = np.float32(costs[host] + _SLACK), host, host
        for origin in origins[:size]:
            shared = min(mixing[origin], mixing[host]) * _may_lend(as_int(origin), as_int(host), model)
            cost = costs[origin] + (0 if shared else params.lending_cost[origin] if with_lenders else NEVER)
            is_alike = origin == host or (params.group[host] and params.group[host] == params.group[origin])
            if cost < least and not is_alike:
                least, loan.origin, loan.mixing = np.float32(cost), origin, shared
        if loan.origin != host and host > NO_LANGUAGE_SLOT and word.form == ORDINARY:
            count += not is_unspaced(word.script) and _set_extent(chunk, labels, as_int(index), loan)
    return loans[:count]


@inner
def _clipped(number: float, least: float, most: float) -> float:
    return min(max(number, least), most)


@inner
def _describe(chunk: ScoredChunk, word: Word, model: ProfileModel, params: Parameters, loan: Loan) -> None:
    words, _, scored, cache = chunk
    entry = as_int(scored[loan.word])
    in_host, host_spelling, _ = uncapped_costs(word, entry, as_int(loan.host), model, cache)
    in_origin, origin_spelling, _ = uncapped_costs(word, entry, as_int(loan.origin), model, cache)
    name_share, has_capital = cache.name_level[entry] >> GRADE_BITS, word.capitals != NO_CAPITALS
    is_telling = has_capital and model.capitals[loan.host] < MANY_CAPITALS
    is_set_off = is_edge(words[loan.first]) and (loan.last == len(words) or is_edge(words[loan.last]))
    named: Any = loan.features
    named.constant = 1
    named.frequency_lead = _clipped(
        (in_host / STEPS or _UNLISTED) - (in_origin / STEPS or _UNLISTED), -3.0, 6.0
    )
    named.spelling_lead = _clipped((host_spelling - origin_spelling) / STEPS, -3.0, 8.0)
    named.spelling_cost, named.is_unlisted = min(origin_spelling / STEPS, 10.0), in_origin == 0
    named.length, named.is_abbreviation = min(word.end - word.start, 6), word.role == ABBREVIATION
    named.name_share, named.capitalised_name_share = name_share, name_share * has_capital
    named.inner_capital = is_telling and word.gap <= PAUSED
    named.opening_capital = is_telling and word.gap > PAUSED
    named.is_set_off = is_set_off
    named.similarity = model.similarity[loan.host, loan.origin]
    named.is_unusual = loan.mixing == 0 and params.lending_cost[loan.origin] > 0


@kernel
def judge_loans(chunk: ScoredChunk, loans: Loans, model: ProfileModel, params: Parameters) -> None:
    """Sets the features and the log-odds of the `loans` of a `chunk`, by the `model` and the `params`.

    `detail_words` must have been run on their words.
    """
    # A kernel cannot loop over a struct's fields. The features come first, so they are read as plain floats.
    numbers = loans.view(np.float32)
    for row, loan in enumerate(loans):
        _describe(chunk, chunk.words[loan.word], model, params, loan)
        loan.log_odds = loan.mixing
        for each in range(_FEATURES):
            loan.log_odds += numbers[row * _ROW_SIZE + each] * params.loan_weights[each]


@kernel
def relabel_loans(
    loans: Loans,
    are_switches: np.bool_,
    params: Parameters,
    posteriors: Posteriors,
    labels: Labels,
    is_relabelled: NDArray[np.bool_],
) -> None:
    """Gives each word its origin, if it is more likely a switch than not. The last three arguments change.

    Args:
        loans: From `judge_loans`.
        are_switches: Whether loans count as switches. If not, a word needs higher odds.
        params: The weights and settings.
        posteriors: Each word's posterior.
        labels: Each word's slot.
        is_relabelled: Whether a stage after decoding gave each word its label.
    """
    for loan in loans[: 0 if params.unit else len(loans)]:
        log_odds = loan.log_odds - (0 if are_switches else params.labelling.switch_margin)
        for index in range(loan.first, loan.last if log_odds > 0 else 0):
            set_two_options(posteriors[index], loan.origin, loan.host, log_odds)
            labels[index], is_relabelled[index] = loan.origin, True
