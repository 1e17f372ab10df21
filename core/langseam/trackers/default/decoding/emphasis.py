"""Writers set foreign phrases in italics, so a short phrase between two changes of emphasis stands alone.

Its own words choose its language from the cast, with no cost for switching and no say for its neighbours.
"""

import math

import numpy as np

from langseam.profiles.hash_table import STEPS
from langseam.profiles.word_cache import Scored
from langseam.runtime.jit import Struct, as_int, inner, kernel
from langseam.text.word_stage import Texts
from langseam.text.words import EMPHASIS_EDGE, Words
from langseam.trackers.default.candidates.selection import Cast
from langseam.trackers.default.decoding.viterbi import Labels
from langseam.trackers.default.word_classifier.posteriors import NO_OPTION, Verdicts

_LONGEST = 8  # words
_LEAD = 1  # nats


@inner
def _cost(scored: Scored, slot: int, lexicon: Struct) -> int:
    total = 0
    for entry in scored:
        total += lexicon.costs[entry][slot]
    return total


@kernel
def weigh_emphasis(
    words: Words,
    texts: Texts,
    scored: Scored,
    cast: Cast,
    lexicon: Struct,
    rules: Struct,
    verdicts: Verdicts,
    labels: Labels,
) -> None:
    for number in range(0 if rules.unit else len(texts)):
        members, start = cast.members[cast.firsts[number] : cast.firsts[number + 1]], -1
        for end in range(as_int(texts[number].first), texts[number].last):
            if not words[np.uint64(end)].between & EMPHASIS_EDGE:
                continue
            if start >= 0 and end - start <= _LONGEST:
                around = best = as_int(labels[end])
                usual = least = _cost(scored[start:end], around, lexicon)
                for member in members:
                    cost = _cost(scored[start:end], as_int(member.slot), lexicon)
                    if member.slot and cost < least:
                        best, least = as_int(member.slot), cost
                if usual - least > _LEAD * STEPS:
                    chance = 1 / (1 + math.exp((least - usual) / STEPS))
                    for index in range(start, end):
                        verdict = verdicts[index]
                        labels[index] = verdict.slots[0] = best
                        verdict.slots[1], verdict.slots[2] = around, NO_OPTION
                        verdict.chances[0], verdict.chances[1] = chance, 1 - chance
            start = end
