"""What the whole chunk shows of each language and each spelling, once the habits are fitted."""

import numpy as np
from numpy.typing import NDArray

from langseam.compiled import Struct, as_int, inner, part
from langseam.profiles.lexicon import ECHO, Scored
from langseam.profiles.store import COMMON
from langseam.profiles.table import STEPS
from langseam.text.context import OPENING
from langseam.text.reading import Texts
from langseam.text.words import MIX, Words
from langseam.trackers.default.cast import Cast
from langseam.trackers.default.habits import Floats, Habits

# Of the open words that a language probably has. A true member's words fit it best, and include common ones.
TALLY = np.dtype([(name, np.float32) for name in ("words", "cost", "lead", "common", "spellings")])
_MOST_LEAD = 10 * STEPS


@inner
def use_of(uses: Floats, key: np.uint64, slot: int) -> np.uint64:
    """Where `uses` counts a spelling's words in one language."""
    return np.uint64(((key + np.uint64(slot)) * MIX >> np.uint64(40)) & np.uint64(len(uses) - 1))


@part
def tally(
    words: Words, texts: Texts, scored: Scored, cast: Cast, habits: Habits, lexicon: Struct
) -> tuple[NDArray[np.void], Floats]:
    """The tallies by slot, and the uses."""
    size = 64
    while size < 4 * len(words):
        size *= 2
    tallies, uses = np.empty(len(cast.prior), TALLY), np.zeros(size, np.float32)
    for member in cast.members:
        own = tallies[member.slot]
        own.words = own.cost = own.lead = own.common = own.spellings = 0
    for number in range(len(texts)):
        members = cast.members[cast.firsts[number] : cast.firsts[number + 1]]
        for index in range(np.uint64(texts[number].first), np.uint64(texts[number].last)):
            if not habits.is_open[index] or scored[index] == ECHO:
                continue
            costs, rarity = lexicon.costs[scored[index]], lexicon.best_rarity[scored[index]]
            for each in range(len(members)):
                chance, slot = habits.chances[index, each], as_int(members[each].slot)
                if chance < 0.1:
                    continue
                place = use_of(uses, words[index].key, slot)
                is_new = uses[place] == 0
                uses[place] += chance
                if words[index].role <= OPENING:
                    lead = _MOST_LEAD
                    for other in range(len(members)):
                        behind = as_int(costs[members[other].slot]) - as_int(costs[slot])
                        lead = lead if other == each else min(lead, behind)
                    own = tallies[slot]
                    own.words, own.spellings = own.words + chance, own.spellings + chance * is_new
                    own.cost, own.lead = own.cost + chance * costs[slot], own.lead + chance * lead
                    own.common += chance * (
                        rarity > 0 and rarity + costs[slot] < COMMON * STEPS and lead > 2 * STEPS
                    )
    return tallies, uses
