"""The door for languages that come as scattered words.

Were a share e of the words drawn from a guest, the log-likelihood would gain about the sum of its leads
beyond -ln e, less e for every word. That is tried for a common guest and for a rare one.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.hash_table import STEPS
from langseam.profiles.model import UNKNOWN_SLOT
from langseam.profiles.word_cache import Scored
from langseam.runtime.jit import Struct, as_int, capped_sum, inlined, inner, scratch_bytes
from langseam.text.words import Words
from langseam.trackers.default.parameters import NEVER

NO_GUEST = -1
_SEEN_BITS = 10
_MOST = 1 << 20  # of a surplus, so that it packs into 32 bits with its slot


class Door(NamedTuple):
    """What each slot must gain to come in, and room to count that."""

    tolls: NDArray[np.float32]  # for each word of the text
    fees: NDArray[np.float32]
    common: NDArray[np.uint16]
    rare: NDArray[np.uint16]
    seen: NDArray[np.uint16]  # marks of spellings
    misfits: NDArray[np.uint32]  # words


@inlined
def new_door(slots: int, words: int) -> Door:
    prices, gains = np.empty(2 * slots, np.float32), scratch_bytes(4 * slots).view(np.uint16)
    seen, misfits = np.zeros(1 << _SEEN_BITS, np.uint16), np.empty(words + 1, np.uint32)
    return Door(prices[:slots], prices[slots:], gains[:slots], gains[slots:], seen, misfits)


@inner
def set_prices(door: Door, prior: NDArray[np.int16], met: NDArray[np.float32], rules: Struct) -> None:
    toll = np.float32(STEPS * rules.common_per_word * rules.common_familiarity)
    for slot in range(rules.prior.shape[0]):
        door.tolls[slot] = toll / (rules.common_familiarity + met[slot])
    for slot in range(rules.prior.shape[0]):
        door.fees[slot] = rules.guest_prior * np.float32(prior[slot]) if prior[slot] < NEVER else _MOST
    door.fees[UNKNOWN_SLOT] = _MOST


@inner
def best_guest(
    words: Words,
    scored: Scored,
    fits: NDArray[np.uint8],
    door: Door,
    stamp: int,
    lexicon: Struct,
    rules: Struct,
) -> tuple[int, float]:
    """The slot that best explains the words that cost `fits` so far, and its gain in nats.

    Each spelling counts once, for which `stamp` must differ from call to call.
    """
    slots, (tolls, fees, common, rare, seen, misfits) = rules.prior.shape[0], door
    low = as_int(STEPS * rules.common_hinge)
    high = max(as_int(STEPS * rules.rare_hinge * math.log(len(words))), low)
    count = 0
    for index in range(len(words)):  # with no branch, which could not be foreseen
        misfits[np.uint64(count)], count = index, count + (fits[index] > low)
    for slot in range(slots):
        common[slot] = rare[slot] = 0
    for index in misfits[:count]:
        key = words[index].key
        place, mark = key >> np.uint64(64 - _SEEN_BITS), np.uint16((key >> np.uint64(32)) + np.uint64(stamp))
        costs, fit = lexicon.costs[scored[index]], fits[index] * (seen[place] != mark)
        seen[place], past_low, past_high = mark, np.uint8(max(fit - low, 0)), np.uint8(max(fit - high, 0))
        for slot in range(slots):
            cost = costs[slot]
            common[slot] = capped_sum(common[slot], np.uint8(max(past_low, cost) - cost))
            rare[slot] = capped_sum(rare[slot], np.uint8(max(past_high, cost) - cost))
    if not count:
        return NO_GUEST, 0.0

    size, fee, best = np.float32(len(words)), np.float32(STEPS * rules.rare_fee), np.int32(0)
    for slot in range(slots):
        gain = max(np.float32(common[slot]) - size * tolls[slot], np.float32(rare[slot]) - fee)
        surplus = min(np.int32(gain - fees[slot]), np.int32(_MOST))
        best = max(best, np.int32(np.int32(surplus * slots) + np.int32(slot)))
    return (NO_GUEST, 0.0) if best < slots else (best % slots, common[best % slots] / STEPS)
