"""Fits how this text switches, with soft counts, and gives each word's chance of each member of its cast.

The model is a hidden Markov chain. At a gap, with a rate for that kind of gap, the language is drawn afresh
by the members' shares. Forward-backward (Rabiner, 1989) gives the counts that refit the rates and shares.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.hash_table import STEPS
from langseam.profiles.word_cache import Scored
from langseam.runtime.jit import Struct, as_int, inner, kernel
from langseam.text.context import GAPS
from langseam.text.word_stage import Texts
from langseam.text.words import Words
from langseam.trackers.default.candidates.selection import Cast

Floats = NDArray[np.float32]
_MOST_ROUNDS, _SETTLED = 8, 0.15
_NATS_A_WORD = 8  # for a first guess at a guest's words, from its gain
_KINDS = len(GAPS)
_NEAR_WORD, _NEAR_SWITCH = 2, 4  # words on either side that are open too
_EXPONENT, _TWO_BIASES = 255 << 23, 254 << 23  # in the bits of a float
_ONE, _TINY = np.float32(1), np.float32(1e-12)


class Habits(NamedTuple):
    is_open: NDArray[np.uint8]  # by word; the others keep the member of their run
    chances: Floats  # by open word, and member of its text
    seams: Floats  # the chance of a switch before each word that is open, or follows one
    shares: Floats  # by member
    rates: Floats  # by kind of gap
    density: float  # switches a word


class _Scratch(NamedTuple):
    beliefs: Floats  # two rows, by member
    counts: Floats  # of words, by member
    pooled: Floats  # those of all the texts, by slot
    gaps: NDArray[np.int32]  # by text and kind
    switches: Floats  # by kind of gap
    exposures: Floats  # the chances to switch that there were, by kind of gap


@inner
def _open_words(
    scored: Scored,
    proposed: NDArray[np.int16],
    members: NDArray[np.void],
    shares: Floats,
    lexicon: Struct,
    rules: Struct,
    leads: Floats,
    is_open: NDArray[np.uint8],
) -> None:
    """Most words are in no doubt. Open those near a switch, or near a word that another member may have.

    The rarer that member is, the more it must lead by. `leads` is scratch.
    """
    misfit, allowance = as_int(STEPS * rules.open_misfit), np.float32(STEPS * rules.open_misfit_lead)
    for member in range(len(members)):
        leads[member] = -STEPS * rules.open_lead * math.log(shares[member])
    previous = proposed[0]
    for index in range(len(scored)):
        costs = lexicon.costs[scored[index]]
        own = costs[np.uint32(members[np.uint16(proposed[index])].slot)]
        switches, contested, previous = proposed[index] != previous, False, proposed[index]
        bar = np.float32(own) + allowance * (own > misfit)
        for member in range(len(members)):
            rival = np.float32(costs[np.uint32(members[member].slot)]) + leads[member]
            contested |= (member != previous) & (rival < bar)
        if switches or contested:
            near = _NEAR_SWITCH if switches else _NEAR_WORD
            for each in range(np.uint64(max(index - near, 0)), np.uint64(min(index + near + 1, len(scored)))):
                is_open[each] = True


@inner
def _rescaling(number: np.float32) -> np.float32:
    """The power of two that brings it near 1. Each word would have to wait for a division."""
    return np.int32(_TWO_BIASES - (np.float32(number).view(np.int32) & _EXPONENT)).view(np.float32)


@inner
def _pass_over(
    words: Words,
    scored: Scored,
    before: int,
    after: int,
    members: NDArray[np.void],
    shares: Floats,
    rates: Floats,
    lexicon: Struct,
    rules: Struct,
    chances: Floats,
    seams: Floats,
    scratch: Floats,
    counts: Floats,
    switches: Floats,
) -> None:
    """Forward-backward over `scored`, which lies between the members `before` and `after`, or -1 for none.

    It fills `chances` and `seams`, and adds to `switches` by kind of gap and to `counts` by member.
    """
    size, beliefs, weighted, total = len(members), scratch[0], scratch[1], _ONE
    for each in range(size):
        beliefs[each] = shares[each] if before < 0 else each == before
    for index in range(len(scored)):
        costs, rate = lexicon.costs[scored[index]], rates[words[index].gap]
        scale = _rescaling(total)
        kept, drawn, total = (_ONE - rate) * scale, rate * total * scale, np.float32(0)
        for each in range(size):
            likelihood = rules.likelihood[costs[np.uint32(members[each].slot)]]
            chances[index, each] = beliefs[each] = (kept * beliefs[each] + drawn * shares[each]) * likelihood
            total += beliefs[each]

    drawn = np.float32(0)
    for each in range(size):
        weighted[each] = after < 0 or each == after  # the likelihood of all that follows, from each member
        drawn += shares[each] * weighted[each]
    for index in range(len(scored) - 1, -1 - (before >= 0), -1):
        has_gap, place = after >= 0 or index + 1 < len(scored), np.uint64(max(index, 0))
        gap = words[np.uint64(index + 1)].gap if has_gap else 0
        costs, rate, scale = lexicon.costs[scored[place]], rates[gap], _rescaling(drawn)
        kept, fresh = (_ONE - rate) * scale, rate * scale
        afresh, drawn, total, stayed = fresh * drawn, np.float32(0), np.float32(0), np.float32(0)
        for each in range(size):
            forward = chances[place, each] if index >= 0 else np.float32(each == before)
            stayed += forward * (kept + fresh * shares[each]) * weighted[each]
            backward = kept * weighted[each] + afresh
            beliefs[each] = forward * backward
            total += beliefs[each]
            weighted[each] = backward * rules.likelihood[costs[np.uint32(members[each].slot)]]
            drawn += shares[each] * weighted[each]
        scale = _ONE / total
        seams[np.uint64(index + 1)] = seam = has_gap * (_ONE - stayed * scale)
        switches[gap] += seam
        for each in range(size if index >= 0 else 0):
            chances[place, each] = chance = beliefs[each] * scale + _TINY
            counts[each] += chance


@inner
def _set_shares(
    members: NDArray[np.void], counts: Floats, pooled: Floats, total: float, rules: Struct, shares: Floats
) -> float:
    """The text's counts, drawn towards the other texts'. Return the chance that two draws differ."""
    own = size = same = 0.0
    for each in range(len(members)):
        own += counts[each]
    for each in range(len(members)):
        elsewhere = max(pooled[members[each].slot] - counts[each], 0) / (
            max(total - own, 0) + rules.share_pull
        )
        shares[each] = counts[each] + rules.share_floor + rules.share_pull * elsewhere
        size += shares[each]
    for each in range(len(members)):
        shares[each] /= size
        same += shares[each] * shares[each]
    return 1 - same


@inner
def _refit_rates(switches: Floats, exposures: Floats, rules: Struct, rates: Floats) -> bool:
    """The first rates, times a factor for the chunk and one for the kind: switches seen over those expected.

    Return whether the expected switches have settled.
    """
    seen = expected = total = rules.regime_weight
    for kind in range(_KINDS):
        seen, expected = seen + switches[kind], expected + rules.rate[kind] * exposures[kind]
    moved = 0.0
    for kind in range(_KINDS):
        rate = rules.rate[kind] * seen / expected
        rate *= (switches[kind] + rules.habit_weight) / (rate * exposures[kind] + rules.habit_weight)
        rate = min(max(rate, 1e-5), 0.95)
        moved, total = moved + abs(rate - rates[kind]) * exposures[kind], total + rate * exposures[kind]
        rates[kind] = rate
    return bool(moved < _SETTLED * total)


@inner
def _pass_over_text(
    words: Words,
    scored: Scored,
    proposed: NDArray[np.int16],
    is_open: NDArray[np.uint8],
    members: NDArray[np.void],
    shares: Floats,
    rates: Floats,
    lexicon: Struct,
    rules: Struct,
    chances: Floats,
    seams: Floats,
    scratch: Floats,
    counts: Floats,
    switches: Floats,
) -> None:
    for each in range(len(members)):
        counts[each] = members[each].words
    start = 0
    for index in range(len(scored) + 1):
        if index < len(scored) and is_open[index]:
            counts[np.uint16(proposed[index])] -= 1
            continue
        if start < index:
            before = as_int(proposed[start - 1]) if start else -1
            after = as_int(proposed[index]) if index < len(scored) else -1
            _pass_over(
                words[start:], scored[start:index], before, after, members, shares, rates,
                lexicon, rules, chances[start:], seams[start:], scratch, counts, switches,
            )  # fmt: skip
        start = index + 1


@inner
def _settle(
    words: Words,
    texts: Texts,
    scored: Scored,
    cast: Cast,
    memory: Struct,
    lexicon: Struct,
    rules: Struct,
    habits: Habits,
    scratch: _Scratch,
) -> None:
    """Fill the arrays of `habits`, in rounds of expectation and maximisation."""
    (members, firsts, proposed, _, met), (is_open, chances, seams, shares, rates, _) = cast, habits
    beliefs, counts, pooled, gaps, switches, exposures = scratch
    for kind in range(_KINDS):
        rates[kind] = memory.rates[kind]
    for each in range(len(members)):
        counts[each] = members[each].words + members[each].gain / _NATS_A_WORD

    for turn in range(_MOST_ROUNDS):
        for kind in range(_KINDS):
            switches[kind] = exposures[kind] = 0
        for member in members:
            pooled[member.slot] = memory.words[member.slot]
        for each in range(len(members)):
            pooled[members[each].slot] += counts[each]
        for number in range(len(texts)):
            own, part = (
                slice(firsts[number], firsts[number + 1]),
                slice(texts[number].first, texts[number].last),
            )
            if own.stop - own.start < 2:
                for each in range(own.start, own.stop):
                    shares[each] = 1
                continue
            differing = np.float32(_set_shares(members[own], counts[own], pooled, met, rules, shares[own]))
            if turn == 0:
                _open_words(
                    scored[part], proposed[part], members[own], shares[own], lexicon, rules,
                    beliefs[0], is_open[part],
                )  # fmt: skip
                for index in range(np.uint64(part.start + 1), np.uint64(part.stop)):
                    gaps[number, words[index].gap] += 1
            _pass_over_text(
                words[part], scored[part], proposed[part], is_open[part], members[own], shares[own], rates,
                lexicon, rules, chances[part], seams[part.start :], beliefs, counts[own], switches,
            )  # fmt: skip
            for kind in range(_KINDS):
                exposures[kind] += differing * gaps[number, kind]
        if _refit_rates(switches, exposures, rules, rates):
            break


@kernel
def fit_habits(
    words: Words, texts: Texts, scored: Scored, cast: Cast, memory: Struct, lexicon: Struct, rules: Struct
) -> Habits:
    """It starts from the remembered rates, so a text whose habits hold needs one round a chunk."""
    widest = 1
    for number in range(len(texts)):
        widest = max(widest, cast.firsts[number + 1] - cast.firsts[number])
    is_open, chances = np.zeros(len(words), np.uint8), np.empty((len(words), widest), np.float32)
    seams, pooled = np.empty(len(words) + 1, np.float32), np.empty(len(cast.prior), np.float32)
    by_member, by_kind = np.empty((4, len(cast.members)), np.float32), np.empty((3, _KINDS), np.float32)
    gaps = np.zeros((len(texts), _KINDS), np.int32)
    scratch = _Scratch(by_member[2:], by_member[1], pooled, gaps, by_kind[1], by_kind[2])
    habits = Habits(is_open, chances, seams, by_member[0], by_kind[0], 0.0)
    _settle(words, texts, scored, cast, memory, lexicon, rules, habits, scratch)
    density = 0.0
    for switches in scratch.switches:
        density += switches / (len(words) + 1)
    return Habits(is_open, chances, seams, habits.shares, habits.rates, density)
