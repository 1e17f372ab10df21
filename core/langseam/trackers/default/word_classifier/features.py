"""Computes the word classifier's features, for both tracking and fitting.

No feature identifies a word or a language.
"""

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.hash_table import STEPS
from langseam.profiles.model import ProfileModel
from langseam.profiles.name_levels import kernel_name_strength
from langseam.profiles.word_cache import WordCache
from langseam.runtime.jit import as_int, inner, kernel
from langseam.runtime.structs import (
    KernelStruct,
    dtype_of,
)
from langseam.text.context import HASHTAG, NAME, NEW_LINE, PARTICLE, SPACED
from langseam.text.entries import is_unspaced
from langseam.text.words import Word
from langseam.trackers.default.boosted_trees import (
    LANES,
    LOG_LEVELS_PER_NAT,
    Blocks,
    Feature,
    FourFeatures,
    TwoFeatures,
    clip_level,
    log_level,
)
from langseam.trackers.default.candidates.selection import Selection
from langseam.trackers.default.hmm import HmmFit
from langseam.trackers.default.parameters import Parameters
from langseam.trackers.default.scored_chunk import ScoredChunk
from langseam.trackers.default.word_classifier.spelling_counts import count_index, count_spellings


class WordFeatures(KernelStruct):
    """A block of the word classifier's input. `weights.json` lists these names in this order.

    Of the two candidates compared, the majority has the larger share of the text.

    Odds are the minority candidate's against the majority candidate's. A lead is how much less a word costs
    in the minority candidate, added to EVEN.
    """

    hmm_odds: Feature
    context_odds: Feature  # the HMM's odds without the word's own evidence
    proposed: Feature  # whose run has the word: 0 for the majority, 2 for the minority, 1 for neither
    similarity: Feature  # of the two languages
    lead: Feature  # by the capped costs that the other stages use
    exact_lead: Feature  # by listed frequency, or else by character model, with no cap
    agreed_lead: Feature  # the smaller of those two if they have one sign, and otherwise none
    char_lead: Feature  # by the character models alone
    char_lead_per_letter: Feature

    # The word.
    length: Feature
    capitals: Feature
    is_name: Feature
    name_strength: Feature  # by the profiles
    is_hashtag: Feature
    form: Feature  # as in `Word`, or 4 for a script without spaces
    best_neg_log_freq: Feature  # in the language that uses it most
    best_char_cost: Feature  # per letter, in the best character model
    listing_languages: Feature  # how many languages' word lists have it

    # The text.
    text_words: Feature
    words_seen: Feature  # in this chunk and the earlier ones, as a multiple of the text's words
    switch_density: Feature
    space_rate: Feature  # the switch rate at a plain space

    # The majority candidate, then the minority candidate.
    share: TwoFeatures  # of the text's words
    data_deficit: TwoFeatures
    cost: TwoFeatures  # of the word
    neg_log_freq: TwoFeatures  # of the word
    char_cost: TwoFeatures  # of the word, above the best character model's
    spelling_count: TwoFeatures  # the word's other occurrences in this language, within the chunk

    # The gap before the word, then the gap after it.
    gap: TwoFeatures  # its kind
    gap_rate: TwoFeatures  # the switch rate at that kind
    switch_prob: TwoFeatures  # by the HMM

    # The two words before and the two words after, in the text's order.
    near_lead: FourFeatures
    near_majority: FourFeatures  # the HMM's probability of the majority candidate
    near_minority: FourFeatures
    near_capitals: FourFeatures
    near_length: FourFeatures
    near_outer_gap: FourFeatures  # the kind of gap on the neighbour's far side
    near_cost: FourFeatures  # in the minority candidate


WORD_FEATURES = dtype_of(WordFeatures)
EVEN = 128  # the level of no lead
UNLISTED = 255  # the level of negative log frequency for a word that a list lacks
_ELSEWHERE = 40 * STEPS  # the character-model cost of a word in a language of another script


@inner
def uncapped_costs(
    word: Word, entry: int, slot: int, model: ProfileModel, cache: WordCache
) -> tuple[int, int, int]:
    """Returns three costs of a `word` in the language `slot`, from its detailed `entry` in the `cache`.

    They are its negative log frequency, or 0 if it is not listed; its character-model cost above the best
    character model's; and its cost by the word list if that has it, and otherwise by the character model.
    """
    detail, place = cache.detail[entry], slot - model.script_first[word.script]
    neg_log_freq, behind = 0, _ELSEWHERE
    if 0 <= place < model.script_size[word.script]:
        neg_log_freq = as_int(cache.neg_log_freqs[detail, np.uint64(place)])
        # The cache stores half of each character-model cost, to fit it in a byte.
        behind = 2 * as_int(cache.char_costs[detail, np.uint64(place)])
    return neg_log_freq, behind, neg_log_freq or cache.best_char_cost[detail] + behind


@inner
def _describe_in_language(
    word: Word,
    entry: int,
    slot: int,
    model: ProfileModel,
    cache: WordCache,
    cell: tuple[WordFeatures, int, int],
) -> tuple[int, int]:
    """Writes a word's features in one language into `cell`, which is `(block, side, lane)`.

    The side is 0 for the majority candidate and 1 for the minority. The lane is the word's place in its block
    of words.

    Returns the last two of `uncapped_costs`.
    """
    block, side, lane = cell
    neg_log_freq, behind, cost = uncapped_costs(word, entry, slot, model, cache)
    block.cost[side, lane], block.neg_log_freq[side, lane] = (
        cache.costs[entry, slot],
        neg_log_freq or UNLISTED,
    )
    block.char_cost[side, lane] = 255 if behind == _ELSEWHERE else min(behind, 254)
    block.data_deficit[side, lane] = as_int(model.data_deficit[slot])
    return behind, cost


@inner
def _describe_word(word: Word, entry: int, cache: WordCache, block: WordFeatures, lane: int) -> None:
    length, detail = word.end - word.start, cache.detail[entry]
    block.length[lane], block.capitals[lane] = min(length, 255), word.capitals
    block.is_name[lane], block.is_hashtag[lane] = word.role in (NAME, PARTICLE), word.role == HASHTAG
    block.name_strength[lane] = as_int(16 * kernel_name_strength(as_int(cache.name_level[entry])))
    block.form[lane] = 4 if is_unspaced(word.script) else word.form
    block.best_neg_log_freq[lane] = cache.best_neg_log_freq[entry] or UNLISTED
    block.best_char_cost[lane] = clip_level(as_int(cache.best_char_cost[detail] / np.float32(length + 1)))
    block.listing_languages[lane] = min(cache.list_count[detail], 255)


@kernel
def describe_ambiguities(
    chunk: ScoredChunk,
    selection: Selection,
    hmm: HmmFit,
    ambiguities: NDArray[np.void],
    model: ProfileModel,
    params: Parameters,
) -> Blocks:
    """Returns blocks of `WordFeatures`, with a row for each ambiguity.

    Args:
        chunk: The words and their costs.
        selection: Each text's candidates.
        hmm: The fitted HMM.
        ambiguities: From `find_ambiguities`. `detail_words` must have been run on their words.
        model: The language profiles.
        params: The weights and settings.
    """
    words, texts, scored, cache = chunk
    blocks, probs = np.empty((len(ambiguities) + LANES - 1) // LANES, WORD_FEATURES), hmm.probs
    if not len(ambiguities):
        return blocks
    counts = count_spellings(chunk, selection, hmm)
    for row in range(len(ambiguities)):
        ambiguity, block, lane = ambiguities[row], blocks[row // LANES], row % LANES
        text, first, index = (
            texts[ambiguity.text],
            selection.firsts[ambiguity.text],
            np.uint64(ambiguity.word),
        )
        word, entry, size = words[index], as_int(scored[index]), text.last - text.first
        _describe_word(word, entry, cache, block, lane)
        block.text_words[lane] = log_level(np.float32(min(size, 1000)))
        block.words_seen[lane] = clip_level(log_level(np.float32(min(selection.words_seen / size, 30))))
        block.switch_density[lane] = clip_level(log_level(np.float32(hmm.switch_density)))
        block.space_rate[lane] = clip_level(log_level(hmm.rates[SPACED]))

        by_spelling = exact = 0
        # One loop fills two pairs: the majority and minority candidates, and the gaps before and after.
        for side in range(2):
            candidate, sign = (
                (np.uint32(ambiguity.minority), -1) if side else (np.uint32(ambiguity.majority), 1)
            )
            slot = as_int(selection.candidates[first + candidate].slot)
            spelling, cost = _describe_in_language(word, entry, slot, model, cache, (block, side, lane))
            by_spelling, exact = by_spelling + sign * spelling, exact + sign * cost
            block.share[side, lane] = clip_level(log_level(hmm.shares[first + candidate]))
            block.spelling_count[side, lane] = clip_level(
                as_int(4 * (counts[count_index(counts, word.key, slot)] - probs[index, candidate]))
            )
            gap = (
                words[index + np.uint64(side)].gap
                if ambiguity.word + side < text.last
                else np.uint8(NEW_LINE)
            )
            block.gap[side, lane], block.gap_rate[side, lane] = gap, clip_level(log_level(hmm.rates[gap]))

            is_within = text.first < ambiguity.word + side < text.last
            block.switch_prob[side, lane] = (
                as_int(np.float32(255) * hmm.switch_probs[index + np.uint64(side)]) if is_within else 0
            )

        majority, minority = np.uint32(ambiguity.majority), np.uint32(ambiguity.minority)
        slots = (
            np.uint32(selection.candidates[first + majority].slot),
            np.uint32(selection.candidates[first + minority].slot),
        )
        lead = as_int(cache.costs[entry, slots[0]]) - as_int(cache.costs[entry, slots[1]])
        odds = log_level(probs[index, minority] / probs[index, majority])
        block.hmm_odds[lane] = clip_level(odds)
        block.context_odds[lane] = clip_level(
            odds - as_int(params.labelling.cost_scale * (LOG_LEVELS_PER_NAT / STEPS) * lead)
        )
        block.proposed[lane] = (
            1 + (selection.proposed[index] == minority) - (selection.proposed[index] == majority)
        )
        block.similarity[lane] = as_int(10 * model.similarity[slots[0], slots[1]])
        block.lead[lane], block.exact_lead[lane] = clip_level(EVEN + lead), clip_level(EVEN + exact)
        block.agreed_lead[lane] = clip_level(EVEN + max(min(lead, exact), 0) + min(max(lead, exact), 0))
        block.char_lead[lane] = clip_level(EVEN + by_spelling)
        block.char_lead_per_letter[lane] = clip_level(
            EVEN + as_int(4 * by_spelling / (word.end - word.start + 1))
        )

        for each in range(4):
            beside = ambiguity.word + each - 2 + (each > 1)
            is_there = text.first <= beside < text.last
            place = np.uint64(beside if is_there else ambiguity.word)
            near, costs, candidate = words[place], cache.costs[scored[place]], selection.proposed[place]
            is_uncertain, outer = hmm.is_uncertain[place], beside + (each > 1)
            block.near_lead[each, lane] = clip_level(
                EVEN + is_there * (as_int(costs[slots[0]]) - as_int(costs[slots[1]]))
            )
            block.near_cost[each, lane] = is_there * costs[slots[1]]
            prob = probs[place, majority] if is_uncertain else np.float32(candidate == majority)
            block.near_majority[each, lane] = is_there * as_int(np.float32(255) * prob)
            prob = probs[place, minority] if is_uncertain else np.float32(candidate == minority)
            block.near_minority[each, lane] = is_there * as_int(np.float32(255) * prob)
            block.near_capitals[each, lane] = is_there * near.capitals
            block.near_length[each, lane] = is_there * min(near.end - near.start, 255)
            block.near_outer_gap[each, lane] = (
                words[outer].gap if is_there and outer < text.last else NEW_LINE
            )
    return blocks
