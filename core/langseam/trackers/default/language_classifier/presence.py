"""Fitted forests rate each member of a cast, as the labeller takes all their languages to be present.

A member may be a mirage, whose words are another member's. Or it may stand in for a language with no profile.
"""

import math

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.model import UNKNOWN_SLOT
from langseam.runtime.jit import Struct, as_int, inner, kernel
from langseam.text.word_stage import Texts
from langseam.trackers.default.candidates.selection import Cast
from langseam.trackers.default.hmm import Floats
from langseam.trackers.default.language_classifier.statistics import Tallies
from langseam.trackers.default.word_classifier.posteriors import NO_OPTION, OPTIONS, Verdicts

RATING = np.dtype(
    [
        ("trust", np.float32),  # the chance that it is no mirage
        ("confidence", np.float32),  # in its name, if it is none
        ("slot", np.int32),  # its name
    ]
)
Ratings = NDArray[np.void]
REAL, RIGHT, UNKNOWN = range(3)  # the rater's outputs
_FEWEST_UNKNOWN = 8  # words
_UNKNOWN_ODDS = 2.0  # from which so many words lose their name
_FULL_TRUST = 0.97


@inner
def _chance(odds: float) -> float:
    return 1 / (1 + math.exp(min(-odds, 30)))


@kernel
def rate_members(cast: Cast, tallies: Tallies, odds: Floats, model: Struct, rules: Struct) -> Ratings:
    """From the rater's log-odds. The most trusted member of each text has full trust."""
    ratings, row = np.empty(len(tallies), RATING), 0
    for number in range(len(cast.firsts) - 1):
        anchor = cast.firsts[number]
        for each in range(anchor, cast.firsts[number + 1]):
            rating = ratings[each]
            rating.slot, rating.trust, rating.confidence = cast.members[each].slot, 0, 0.5
            if tallies[each].words:
                own, row = odds[:, row], row + 1
                rating.trust = _chance(own[REAL] + rules.credulity)
                rating.confidence = _chance(own[RIGHT])
                is_long = tallies[each].words >= _FEWEST_UNKNOWN
                if own[UNKNOWN] > _UNKNOWN_ODDS and is_long and not model.is_taught[rating.slot]:
                    rating.slot, rating.confidence = UNKNOWN_SLOT, _chance(own[UNKNOWN])
                # No language can take over a script that none has.
                is_unread = rating.slot == UNKNOWN_SLOT and not model.script_size[tallies[each].script]
                if rating.trust > _FULL_TRUST or is_unread:
                    rating.trust = 1
                anchor = each if rating.trust > ratings[anchor].trust else anchor
        if anchor < cast.firsts[number + 1]:
            ratings[anchor].trust = 1
    return ratings


@inner
def _discount(verdict: Struct, neighbour: int, trusts: Floats) -> None:
    """What a member loses goes to the word's likeliest more trusted one, or else to the neighbour's."""
    size = 1
    while verdict.slots[size] != NO_OPTION:
        size += 1
    for option in range(size):
        trust, heir = trusts[verdict.slots[option]], size
        if trust == 1:
            continue
        for other in range(size):
            if trusts[verdict.slots[other]] > trust and (
                heir == size or verdict.chances[other] > verdict.chances[heir]
            ):
                heir = other
        if heir == size:
            if size == OPTIONS:
                continue
            verdict.slots[size], verdict.slots[size + 1], verdict.chances[size] = neighbour, NO_OPTION, 0
            size += 1
        verdict.chances[heir] += (1 - trust) * verdict.chances[option]
        verdict.chances[option] *= trust


@kernel
def discount_verdicts(texts: Texts, cast: Cast, ratings: Ratings, verdicts: Verdicts) -> None:
    """Multiply each member's chances by its trust."""
    trusts = np.empty(len(cast.prior), np.float32)
    for number in range(len(texts)):
        neighbour, is_doubted = as_int(0), False  # the neighbour is the last language in full trust
        for each in range(cast.firsts[number + 1] - 1, cast.firsts[number] - 1, -1):
            slot = as_int(cast.members[each].slot)
            trusts[slot] = trust = ratings[each].trust
            neighbour, is_doubted = slot if trust == 1 else neighbour, is_doubted or trust < 1
        for index in range(np.uint64(texts[number].first), np.uint64(texts[number].last * is_doubted)):
            verdict = verdicts[index]
            if trusts[np.uint16(verdict.slots[0])] == 1:
                neighbour = as_int(verdict.slots[0])
                if verdict.slots[1] == NO_OPTION:
                    continue
            _discount(verdict, neighbour, trusts)
