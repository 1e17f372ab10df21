"""The door for languages that come as scattered words.

Were a share e of the words drawn from a guest, the log-likelihood would gain about the sum of its leads
beyond -ln e, less e for every word. That is tried for a common guest and for a rare one.
"""

import math

import numpy as np
from numpy.typing import NDArray

from langseam.compiled import Struct, as_int, inner
from langseam.profiles.lexicon import Scored
from langseam.profiles.model import UNKNOWN_SLOT
from langseam.profiles.table import STEPS
from langseam.text.words import Words
from langseam.trackers.default.rules import NEVER

SEEN_BITS = 10
NO_GUEST = -1
_MOST = 1 << 20  # of a surplus, so that it packs into 32 bits with its slot


@inner
def best_guest(
    words: Words,
    scored: Scored,
    fits: NDArray[np.uint8],
    prior: NDArray[np.int16],
    met: NDArray[np.float32],
    lexicon: Struct,
    rules: Struct,
    gains: NDArray[np.int32],
    seen: NDArray[np.uint16],
    stamp: int,
) -> tuple[int, float]:
    """The slot that best explains the words that cost `fits` so far, and its gain in nats.

    Each spelling counts once. `gains` and `seen` are scratch, and `stamp` differs from call to call.
    """
    slots, common, rare = rules.prior.shape[0], gains[0], gains[1]
    low = as_int(STEPS * rules.common_hinge)
    high = max(as_int(STEPS * rules.rare_hinge * math.log(len(words))), low)
    misfits = 0
    for index in range(len(words)):
        if fits[index] <= low:
            continue
        key = words[index].key
        place, mark = key >> np.uint64(64 - SEEN_BITS), np.uint16((key >> np.uint64(32)) + np.uint64(stamp))
        if seen[place] == mark:
            continue
        seen[place] = mark
        for slot in range(0 if misfits else slots):
            common[slot] = rare[slot] = 0
        misfits += 1
        costs, fit = lexicon.costs[scored[index]], np.int32(fits[index] - low)
        for slot in range(slots):
            common[slot] += max(np.int32(fit - costs[slot]), np.int32(0))
        if fits[index] > high:
            fit = np.int32(fits[index] - high)
            for slot in range(slots):
                rare[slot] += max(np.int32(fit - costs[slot]), np.int32(0))
    if not misfits:
        return NO_GUEST, 0.0

    toll = np.float32(STEPS * rules.common_per_word * len(words) * rules.common_familiarity)
    fee, best = np.float32(STEPS * rules.rare_fee), np.int32(0)
    for slot in range(slots):
        gain = max(
            np.float32(common[slot]) - toll / (rules.common_familiarity + met[slot]),
            np.float32(rare[slot]) - fee,
        )
        surplus = (
            np.int32(gain - rules.guest_prior * np.float32(prior[slot]))
            if prior[slot] < NEVER and slot != UNKNOWN_SLOT
            else np.int32(0)
        )
        best = max(best, np.int32(min(surplus, np.int32(_MOST)) * slots + slot))
    return (NO_GUEST, 0.0) if best < slots else (best % slots, common[best % slots] / STEPS)
