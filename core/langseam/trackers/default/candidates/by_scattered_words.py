"""Selects candidate languages that occur as scattered words, not in runs.

A language's *lead* on a word is how much less the word costs in it than in any language selected so far. If a
share e of the words came from that language, the log-likelihood would gain about the sum of its leads beyond
-ln e, less e for every word of the text. This is tested for two shares: a frequent language, with many small
leads, and a rare one, with a few large leads.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.hash_table import STEPS
from langseam.profiles.model import UNKNOWN_SLOT
from langseam.profiles.word_cache import Scored, WordCache
from langseam.runtime.jit import as_int, capped_sum, inlined, inner, scratch_bytes
from langseam.text.words import Words
from langseam.trackers.default.parameters import NEVER, Parameters

NONE_FOUND = -1
_SEEN_BITS = 10
_MAX_SURPLUS = 1 << 20  # small enough for a surplus and its slot to pack into 32 bits


class ScatterTest(NamedTuple):
    """What each language must gain to be selected, and working memory for the test."""

    word_costs: NDArray[np.float32]  # by slot: charged for each word of the text, in the frequent test
    thresholds: NDArray[np.float32]  # by slot: charged once, in both tests
    frequent: NDArray[np.uint16]  # by slot: the sum of its leads beyond the lower hinge
    rare: NDArray[np.uint16]  # the same beyond the higher hinge
    seen: NDArray[np.uint16]  # a small hash table of the spellings that have been counted
    misfits: NDArray[np.uint32]  # the words that fit the selected languages badly


@inlined
def new_scatter_test(slots: int, words: int) -> ScatterTest:
    """Allocates a test for so many `slots` and `words`. `set_thresholds` must be called before it is used."""
    floats, gains = np.empty(2 * slots, np.float32), scratch_bytes(4 * slots).view(np.uint16)
    seen, misfits = np.zeros(1 << _SEEN_BITS, np.uint16), np.empty(words + 1, np.uint32)
    return ScatterTest(floats[:slots], floats[slots:], gains[:slots], gains[slots:], seen, misfits)


@inner
def set_thresholds(
    test: ScatterTest, prior: NDArray[np.int16], words_seen: NDArray[np.float32], params: Parameters
) -> None:
    """Sets what each language must gain. `und` and the languages that the user left out can never pass.

    Args:
        test: Receives the word costs and thresholds.
        prior: Each slot's prior cost.
        words_seen: The words that each slot has had so far.
        params: The weights and settings.
    """
    word_cost = np.float32(
        STEPS * params.selection.frequent_cost_per_word * params.selection.frequent_halving_words
    )
    for slot in range(params.prior.shape[0]):
        test.word_costs[slot] = word_cost / (params.selection.frequent_halving_words + words_seen[slot])
    for slot in range(params.prior.shape[0]):
        test.thresholds[slot] = (
            params.selection.scattered_prior_scale * np.float32(prior[slot])
            if prior[slot] < NEVER
            else _MAX_SURPLUS
        )
    test.thresholds[UNKNOWN_SLOT] = _MAX_SURPLUS


@inner
def best_scattered_language(
    words: Words,
    scored: Scored,
    least_costs: NDArray[np.uint8],
    test: ScatterTest,
    salt: int,
    cache: WordCache,
    params: Parameters,
) -> tuple[int, float]:
    """Finds the language that best explains the words that the selected languages fit badly.

    Each spelling counts once, however often it occurs.

    Args:
        words: The words of one text, or of the whole chunk.
        scored: Each word's entry in the cache.
        least_costs: Each word's least cost among the languages selected so far.
        test: The thresholds and working memory.
        salt: A number that differs from call to call, so that `test.seen` need not be cleared.
        cache: Holds the words' costs.
        params: The weights and settings.

    Returns:
        The language's slot and its gain in nats, or NONE_FOUND and 0 if no language passes.
    """
    slots, (word_costs, thresholds, frequent, rare, seen, misfits) = params.prior.shape[0], test
    low = as_int(STEPS * params.selection.frequent_hinge)
    high = max(as_int(STEPS * params.selection.rare_hinge * math.log(len(words))), low)
    count = 0
    for index in range(len(words)):  # without a branch, which would often be mispredicted
        misfits[np.uint64(count)], count = index, count + (least_costs[index] > low)
    for slot in range(slots):
        frequent[slot] = rare[slot] = 0
    for index in misfits[:count]:
        key = words[index].key
        place, mark = key >> np.uint64(64 - _SEEN_BITS), np.uint16((key >> np.uint64(32)) + np.uint64(salt))
        costs, least = cache.costs[scored[index]], least_costs[index] * (seen[place] != mark)
        seen[place], past_low, past_high = mark, np.uint8(max(least - low, 0)), np.uint8(max(least - high, 0))
        for slot in range(slots):
            cost = costs[slot]
            frequent[slot] = capped_sum(frequent[slot], np.uint8(max(past_low, cost) - cost))
            rare[slot] = capped_sum(rare[slot], np.uint8(max(past_high, cost) - cost))
    if not count:
        return NONE_FOUND, 0.0

    size, rare_threshold, best = (
        np.float32(len(words)),
        np.float32(STEPS * params.selection.rare_threshold),
        np.int32(0),
    )
    for slot in range(slots):
        gain = max(
            np.float32(frequent[slot]) - size * word_costs[slot], np.float32(rare[slot]) - rare_threshold
        )
        surplus = min(np.int32(gain - thresholds[slot]), np.int32(_MAX_SURPLUS))
        best = max(best, np.int32(np.int32(surplus * slots) + np.int32(slot)))
    return (NONE_FOUND, 0.0) if best < slots else (best % slots, frequent[best % slots] / STEPS)
