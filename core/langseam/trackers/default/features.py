"""Describes each doubt to the labeller. The fitter uses this same code. No feature names a word."""

import math

import numpy as np
from numpy.typing import NDArray

from langseam.compiled import Struct, as_int, inner, kernel
from langseam.profiles.lexicon import Scored
from langseam.profiles.model import UNKNOWN_SLOT
from langseam.profiles.table import STEPS
from langseam.text.alphabet import HAN, LAST_UNSPACED
from langseam.text.context import (
    BROKEN,
    HASHTAG,
    JOINED,
    NAME,
    NEW_LINE,
    OPENING,
    PARTICLE,
    PAUSED,
    QUOTED,
    QUOTED_SENTENCE,
    SENTENCE,
    SPACED,
)
from langseam.text.reading import Texts
from langseam.text.words import ALL_CAPITALS, NO_CAPITALS, WITH_DIGITS, Words
from langseam.trackers.default.cast import Cast
from langseam.trackers.default.habits import Floats, Habits
from langseam.trackers.default.tallies import tally, use_of

# Where each group of features starts. Those of a member stand twice: the commoner's, then the rarer's.
_CONTEST, _WORD, _GAPS, _NEIGHBOURS, _TEXT, _MEMBERS = 0, 8, 19, 29, 49, 54
_KINSHIP = _CONTEST + 4
_OF_MEMBER, _MEMBER_SIZE = 15, 21  # the rest are of its use of the word
FEATURES = _MEMBERS + 2 * _MEMBER_SIZE
# Those that could give away which text a doubt is from. Its length, density and shares are not counted.
OF_TEXT = (
    _KINSHIP,
    *range(_TEXT + 3, _MEMBERS),
    *range(_MEMBERS + 2, _MEMBERS + _OF_MEMBER),
    *range(FEATURES - _MEMBER_SIZE + 2, FEATURES - _MEMBER_SIZE + _OF_MEMBER),
)
_ELSEWHERE = 40.0  # nats; the spelling of a word in a language of another script


@inner
def _describe_gap(gap: int, features: Floats) -> None:
    features[0], features[1] = gap == JOINED, gap in (PAUSED, BROKEN)
    features[2], features[3] = gap in (QUOTED, QUOTED_SENTENCE), SENTENCE <= gap <= NEW_LINE
    features[4] = gap in (BROKEN, NEW_LINE)


@inner
def _describe_text(text: Struct, size: int, met: float, density: float, features: Floats) -> None:
    words = text.last - text.first
    features[0], features[1] = (
        math.log(min(words, 1000)) / 4,
        math.log(min(met, 4000) / min(words, 4000) + 1) / 4,
    )
    features[2], features[3] = math.log(max(density, 0) + 0.002) / 3 + 1, min(20 * text.tags / words, 1)
    features[4] = min(size - 2, 4) / 4


@inner
def _describe_member(
    member: Struct, share: float, found: Struct, words: int, met: float, model: Struct, features: Floats
) -> None:
    features[0], features[1] = math.log(share) / 4, math.log((member.met + 1) / (met + 2)) / 4
    features[2], features[3] = (
        min(member.words, 20) / 20,
        math.log(min(member.gain / words, 2) + 0.01) / 4 + 1,
    )
    features[4], features[5] = min(member.prior, 12) / 6, member.is_partner
    features[6], features[7] = member.slot == model.english, member.slot == UNKNOWN_SLOT
    features[8], features[9] = (
        min(model.thinness[member.slot], 6) / 4,
        min(model.capitals[member.slot], 0.3) * 4,
    )
    size = found.words + 2
    features[10], features[11] = found.cost / (2 * STEPS * size), found.lead / (5 * STEPS * size)
    features[12], features[13] = 3 * found.common / size, found.spellings / size
    features[14] = min(found.spellings, 40) / 40


@inner
def _describe_use(
    word: Struct, entry: int, slot: int, model: Struct, lexicon: Struct, features: Floats
) -> tuple[float, float]:
    """How a language uses the word. Return the costs of its spelling, and of the word by list or spelling."""
    detail, place = lexicon.detail[entry], slot - model.script_first[word.script]
    is_own_script = 0 <= place < model.script_size[word.script]
    rarity = lexicon.rarities[detail, place] / STEPS if is_own_script else 0.0
    behind = 2 * lexicon.spellings[detail, place] / STEPS if is_own_script else _ELSEWHERE
    features[0], features[1] = lexicon.costs[entry, slot] / (8 * STEPS), not is_own_script
    features[2], features[3], features[4] = (
        rarity > 0,
        (16 - rarity) / 6 if rarity else 0,
        min(behind, 24) / 12,
    )
    return behind, rarity if rarity else lexicon.best_spelling[detail] / STEPS + behind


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
) -> Floats:
    """A row of features for each doubt, whose word must have its details."""
    described, chances = np.empty((len(doubts), FEATURES), np.float32), habits.chances
    traits, number = np.empty((chances.shape[1] + 1, _MEMBER_SIZE), np.float32), -1
    if not len(doubts):
        return described
    tallies, uses = tally(words, texts, scored, cast, habits, lexicon)
    for row in range(len(doubts)):
        doubt, features = doubts[row], described[row]
        text, first = texts[doubt.text], cast.firsts[doubt.text]
        if doubt.text != number:
            number, size = doubt.text, as_int(cast.firsts[doubt.text + 1] - first)
            _describe_text(text, size, cast.met, habits.density, traits[-1])
            for each in range(size):
                member, share = cast.members[first + each], habits.shares[first + each]
                _describe_member(
                    member, share, tallies[member.slot], text.last - text.first, cast.met, model, traits[each]
                )
        for each in range(_MEMBERS - _TEXT):
            features[_TEXT + each] = traits[-1, each]
        of_commoner, of_rarer = features[_MEMBERS:], features[_MEMBERS + _MEMBER_SIZE :]
        for each in range(_OF_MEMBER):
            of_commoner[each], of_rarer[each] = traits[doubt.commoner, each], traits[doubt.rarer, each]

        index, word, entry = doubt.word, words[doubt.word], as_int(scored[doubt.word])
        commoner, rarer = (
            as_int(cast.members[first + doubt.commoner].slot),
            as_int(cast.members[first + doubt.rarer].slot),
        )
        commoner_spelling, commoner_cost = _describe_use(
            word, entry, commoner, model, lexicon, of_commoner[_OF_MEMBER:]
        )
        rarer_spelling, rarer_cost = _describe_use(word, entry, rarer, model, lexicon, of_rarer[_OF_MEMBER:])
        lead, length = (
            (as_int(lexicon.costs[entry, commoner]) - as_int(lexicon.costs[entry, rarer])) / STEPS,
            word.end - word.start,
        )
        for group, member, slot in ((of_commoner, doubt.commoner, commoner), (of_rarer, doubt.rarer, rarer)):
            elsewhere = max(uses[use_of(uses, word.key, slot)] - chances[index, member], 0)
            group[_MEMBER_SIZE - 1] = elsewhere / (elsewhere + 2)
        odds = math.log(max(chances[index, doubt.rarer] / chances[index, doubt.commoner], 1e-7))
        contest = features[_CONTEST:]
        contest[0], contest[1] = odds / 4, min(max(odds - rules.evidence * lead, -12), 12) / 6
        contest[2] = min(max(commoner_cost - rarer_cost, -16), 16) / 8
        contest[3] = min(max((commoner_spelling - rarer_spelling) / (length + 1), -3), 3)
        contest[4], contest[5] = (
            model.kinship[commoner, rarer],
            (cast.proposed[index] == doubt.rarer) - (cast.proposed[index] == doubt.commoner),
        )
        agreed = (
            min(abs(lead), abs(commoner_cost - rarer_cost), 16)
            / 8
            * (lead * (commoner_cost - rarer_cost) > 0)
        )
        contest[6], contest[7] = agreed * (lead > 0), agreed * (lead < 0)

        own, rarity = features[_WORD:], lexicon.best_rarity[entry] / STEPS
        own[0], own[1], own[2] = (
            min(length, 14) / 6,
            word.capitals != NO_CAPITALS,
            word.capitals == ALL_CAPITALS,
        )
        own[3], own[4] = word.role in (NAME, PARTICLE), word.role == HASHTAG
        own[5], own[6] = word.form == WITH_DIGITS, HAN <= word.script <= LAST_UNSPACED
        own[7] = (18 - rarity) / 8 if rarity else 0
        own[8] = min(lexicon.best_spelling[lexicon.detail[entry]] / (STEPS * (length + 1)), 6) / 3

        own[9], own[10] = word.role == OPENING, length <= 2

        _describe_gap(as_int(word.gap), features[_GAPS:])
        _describe_gap(
            as_int(words[index + 1].gap) if index + 1 < text.last else NEW_LINE, features[_GAPS + 5 :]
        )
        for each in range(4):
            near, beside = features[_NEIGHBOURS + 5 * each :], index + each - 2 + (each > 1)
            near[0] = near[1] = near[2] = near[3] = near[4] = 0
            if text.first <= beside < text.last:
                costs, member = lexicon.costs[scored[beside]], cast.proposed[beside]
                near[0] = min(
                    max(as_int(costs[commoner]) - as_int(costs[rarer]), -12 * STEPS), 12 * STEPS
                ) / (8 * STEPS)
                near[1] = (
                    chances[beside, doubt.commoner] if habits.is_open[beside] else member == doubt.commoner
                )
                near[2] = chances[beside, doubt.rarer] if habits.is_open[beside] else member == doubt.rarer
                near[3] = words[beside].capitals != NO_CAPITALS
                # The gap on the far side of a near neighbour, and a far one's cost in the rarer member.
                outer = beside + (each > 1)
                near[4] = (
                    costs[rarer] / (8 * STEPS)
                    if each in (0, 3)
                    else outer == text.last or words[outer].gap > SPACED
                )
    return described
