"""Describes each doubt to the labeller. The fitter uses this same code. No feature names a word."""

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.hash_table import STEPS
from langseam.profiles.word_cache import Scored
from langseam.runtime.jit import Struct, as_int, inner, kernel
from langseam.text.alphabet import HAN, LAST_UNSPACED
from langseam.text.context import HASHTAG, NAME, NEW_LINE, PARTICLE, SPACED
from langseam.text.word_stage import Texts
from langseam.text.words import Words
from langseam.trackers.default.boosted_trees import (
    LANES,
    MAGNITUDES_A_NAT,
    Blocks,
    block_of,
    level,
    magnitude,
)
from langseam.trackers.default.candidates.selection import Cast
from langseam.trackers.default.hmm import Habits
from langseam.trackers.default.word_classifier.spelling_counts import count_uses, use_of

# Odds and leads are the rarer member's over the commoner's.
DOUBT_FEATURES = block_of(
    *("odds", "context_odds", "proposed", "kinship"),
    *("lead", "exact_lead", "agreed_lead", "spelling_lead", "spelling_lead_a_letter"),
    # Of the word.
    *("length", "capitals", "is_name", "is_hashtag", "form", "best_rarity", "best_spelling", "listers"),
    # Of the text.
    *("words", "words_met", "density", "rate"),
    # Of the commoner member and the rarer, and of their use of the word.
    *((name, 2) for name in ("share", "thinness", "cost", "rarity", "spelling", "uses")),
    # Of the gaps before and after the word.
    *((name, 2) for name in ("gap", "gap_rate", "seam")),
    # Of the two words before it and the two after.
    *(
        (f"near_{name}", 4)
        for name in ("lead", "commoner", "rarer", "capitals", "length", "outer_gap", "cost")
    ),
)
EVEN = 128  # the level of no lead
UNLISTED = 255  # the rarity of a word that a list lacks
_ELSEWHERE = 40 * STEPS  # the spelling of a word in a language of another script


@inner
def _describe_use(
    word: Struct, entry: int, slot: int, model: Struct, lexicon: Struct, block: Struct, side: int, lane: int
) -> tuple[int, int]:
    """How a language uses the word. Return the costs of its spelling, and of the word by list or spelling."""
    detail, place = lexicon.detail[entry], slot - model.script_first[word.script]
    is_own_script = 0 <= place < model.script_size[word.script]
    rarity = as_int(lexicon.rarities[detail, np.uint64(place)]) if is_own_script else 0
    behind = 2 * as_int(lexicon.spellings[detail, np.uint64(place)]) if is_own_script else _ELSEWHERE
    block.cost[side, lane], block.rarity[side, lane] = lexicon.costs[entry, slot], rarity or UNLISTED
    block.spelling[side, lane] = level(behind) - is_own_script * (behind >= 255)
    block.thinness[side, lane] = as_int(model.thinness[slot])
    return behind, rarity or lexicon.best_spelling[detail] + behind


@inner
def _describe_word(word: Struct, entry: int, lexicon: Struct, block: Struct, lane: int) -> None:
    length, detail = word.end - word.start, lexicon.detail[entry]
    block.length[lane], block.capitals[lane] = min(length, 255), word.capitals
    block.is_name[lane], block.is_hashtag[lane] = word.role in (NAME, PARTICLE), word.role == HASHTAG
    block.form[lane] = 3 if HAN <= word.script <= LAST_UNSPACED else word.form
    block.best_rarity[lane] = lexicon.best_rarity[entry] or UNLISTED
    block.best_spelling[lane] = level(as_int(lexicon.best_spelling[detail] / np.float32(length + 1)))
    block.listers[lane] = min(lexicon.listers[detail], 255)


@kernel
def describe_doubts(
    words: Words,
    texts: Texts,
    scored: Scored,
    cast: Cast,
    habits: Habits,
    doubts: NDArray[np.void],
    model: Struct,
    lexicon: Struct,
    rules: Struct,
) -> Blocks:
    """Each doubt's word must have its details."""
    blocks, chances = np.empty((len(doubts) + LANES - 1) // LANES, DOUBT_FEATURES), habits.chances
    if not len(doubts):
        return blocks
    uses = count_uses(words, texts, scored, cast, habits)
    for row in range(len(doubts)):
        doubt, block, lane = doubts[row], blocks[row // LANES], row % LANES
        text, first, index = texts[doubt.text], cast.firsts[doubt.text], np.uint64(doubt.word)
        word, entry, size = words[index], as_int(scored[index]), text.last - text.first
        _describe_word(word, entry, lexicon, block, lane)
        block.words[lane] = magnitude(np.float32(min(size, 1000)))
        block.words_met[lane] = level(magnitude(np.float32(min(cast.met / size, 30))))
        block.density[lane] = level(magnitude(np.float32(habits.density)))
        block.rate[lane] = level(magnitude(habits.rates[SPACED]))

        by_spelling = exact = 0
        for side in range(2):
            member, sign = (np.uint32(doubt.rarer), -1) if side else (np.uint32(doubt.commoner), 1)
            slot = as_int(cast.members[first + member].slot)
            spelling, cost = _describe_use(word, entry, slot, model, lexicon, block, side, lane)
            by_spelling, exact = by_spelling + sign * spelling, exact + sign * cost
            block.share[side, lane] = level(magnitude(habits.shares[first + member]))
            block.uses[side, lane] = level(
                as_int(4 * (uses[use_of(uses, word.key, slot)] - chances[index, member]))
            )
            gap = words[index + np.uint64(side)].gap if doubt.word + side < text.last else np.uint8(NEW_LINE)
            block.gap[side, lane], block.gap_rate[side, lane] = gap, level(magnitude(habits.rates[gap]))

            is_within = text.first < doubt.word + side < text.last
            block.seam[side, lane] = (
                as_int(np.float32(255) * habits.seams[index + np.uint64(side)]) if is_within else 0
            )

        commoner, rarer = np.uint32(doubt.commoner), np.uint32(doubt.rarer)
        slots = np.uint32(cast.members[first + commoner].slot), np.uint32(cast.members[first + rarer].slot)
        lead = as_int(lexicon.costs[entry, slots[0]]) - as_int(lexicon.costs[entry, slots[1]])
        odds = magnitude(chances[index, rarer] / chances[index, commoner])
        block.odds[lane] = level(odds)
        block.context_odds[lane] = level(odds - as_int(rules.evidence * (MAGNITUDES_A_NAT / STEPS) * lead))
        block.proposed[lane] = 1 + (cast.proposed[index] == rarer) - (cast.proposed[index] == commoner)
        block.kinship[lane] = as_int(10 * model.kinship[slots[0], slots[1]])
        block.lead[lane], block.exact_lead[lane] = level(EVEN + lead), level(EVEN + exact)
        block.agreed_lead[lane] = level(EVEN + max(min(lead, exact), 0) + min(max(lead, exact), 0))
        block.spelling_lead[lane] = level(EVEN + by_spelling)
        block.spelling_lead_a_letter[lane] = level(
            EVEN + as_int(4 * by_spelling / (word.end - word.start + 1))
        )

        for each in range(4):
            beside = doubt.word + each - 2 + (each > 1)
            is_there = text.first <= beside < text.last
            place = np.uint64(beside if is_there else doubt.word)
            near, costs, member = words[place], lexicon.costs[scored[place]], cast.proposed[place]
            is_open, outer = habits.is_open[place], beside + (each > 1)
            block.near_lead[each, lane] = level(
                EVEN + is_there * (as_int(costs[slots[0]]) - as_int(costs[slots[1]]))
            )
            block.near_cost[each, lane] = is_there * costs[slots[1]]
            chance = chances[place, commoner] if is_open else np.float32(member == commoner)
            block.near_commoner[each, lane] = is_there * as_int(np.float32(255) * chance)
            chance = chances[place, rarer] if is_open else np.float32(member == rarer)
            block.near_rarer[each, lane] = is_there * as_int(np.float32(255) * chance)
            block.near_capitals[each, lane] = is_there * near.capitals
            block.near_length[each, lane] = is_there * min(near.end - near.start, 255)
            block.near_outer_gap[each, lane] = (
                words[outer].gap if is_there and outer < text.last else NEW_LINE
            )
    return blocks
