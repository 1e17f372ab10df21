"""Finds each text's cast: the few languages that it uses.

A language joins by its runs (`proposal.py`, `admission.py`) or by its scattered words (`guests.py`). What the
chunk's other texts and the earlier chunks use is likelier, so a book remembers its French.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.hash_table import STEPS
from langseam.profiles.word_cache import Scored
from langseam.runtime.jit import Struct, as_int, inner, kernel, scratch_bytes
from langseam.text.word_stage import Texts
from langseam.text.words import Words
from langseam.trackers.default.candidates.by_runs import admit
from langseam.trackers.default.candidates.by_scattered_words import (
    NO_GUEST,
    Door,
    best_guest,
    new_door,
    set_prices,
)
from langseam.trackers.default.candidates.run_proposal import FARTHEST, STEP, propose
from langseam.trackers.default.parameters import MOST_PARTNERS, NEVER

MEMBER = np.dtype(
    [
        ("slot", np.int32),
        ("words", np.int32),  # in its runs
        ("gain", np.float32),  # from scattered words, in nats
        ("prior", np.float32),  # in nats, given the chunk and those before
        ("met", np.float32),  # its words in the chunk and those before
        ("is_partner", np.int32),  # it is a guest of all the chunk's texts
    ]
)
_NATS_A_WORD = 5  # about what a guest gains from each of its words
_SURPRISE = STEPS  # a change of prior that has a text proposed again


class Cast(NamedTuple):
    members: NDArray[np.void]
    firsts: NDArray[np.int32]  # where each text's members start, and where the last's end
    proposed: NDArray[np.int16]  # for each word, the member of its run, counted within its text
    prior: NDArray[np.int16]  # by slot
    met: float  # the words of all languages


@inner
def _adapt(met: NDArray[np.float32], rules: Struct, prior: NDArray[np.int16]) -> float:
    """Fill `prior`, given the words `met` in each language. Return their total."""
    slots, total, most = rules.prior.shape[0], np.float32(0), np.float32(0)
    for slot in range(slots):
        if met[slot]:
            total, most = total + met[slot], max(most, met[slot])
    enough = rules.familiar_words + rules.familiar_share * total
    lead = math.log(1 + (most / enough) ** rules.familiar_power) if most >= enough / 2 else 0.0
    lift = np.int16(STEPS * lead)
    for slot in range(slots):
        prior[slot] = min(np.int16(rules.prior[slot] + lift), np.int16(NEVER))
    for slot in range(slots if lead else 0):
        if met[slot] and prior[slot] < NEVER:
            odds = math.exp(-rules.prior[slot] / STEPS) + (met[slot] / enough) ** rules.familiar_power
            prior[slot] = STEPS * max(lead - math.log(odds), 0)
    return np.float64(total)


@inner
def _count(path: NDArray[np.int16], memory: Struct, rules: Struct, met: NDArray[np.float32]) -> None:
    for slot in range(rules.prior.shape[0]):
        met[slot] = memory.words[slot] + rules.named_words[slot]
    start = 0
    for index in range(1, len(path) + 1):
        if index == len(path) or path[index] != path[start]:
            met[path[start]] += index - start
            start = index


@inner
def _merge_alike(path: NDArray[np.int16], memory: Struct, goes_on: bool, rules: Struct) -> None:
    """Of languages that are alike, keep the one that the text had before, or else the one with most words."""
    settled = 0
    for index in range(len(path)):
        group = rules.group[path[index]]
        if group and not settled >> group & 1:
            settled |= 1 << group
            winner, most = path[index], 0.0
            for slot in range(rules.prior.shape[0]):
                if rules.group[slot] == group:
                    size = len(path) * memory.words[slot] * goes_on
                    for each in path:
                        size += each == slot
                    winner, most = (slot, size) if size > most else (winner, most)
            for each in range(len(path)):
                path[each] = winner if rules.group[path[each]] == group else path[each]


@inner
def _place(members: NDArray[np.void], first: int, count: int, slot: int, rules: Struct) -> int:
    """Where the language, or one alike, is in `members[first:count]`. Else it is put at `count`."""
    for index in range(first, count):
        other = members[index].slot
        if other == slot or (rules.group[slot] and rules.group[other] == rules.group[slot]):
            return index
    member = members[count]
    member.slot, member.words, member.gain, member.is_partner = slot, 0, 0, False
    return count


@inner
def _fit(scored: Scored, slot: int, lexicon: Struct, fits: NDArray[np.uint8]) -> None:
    for index in range(len(scored)):
        fits[index] = min(fits[index], lexicon.costs[scored[index], np.uint64(slot)])


@inner
def _propose_all(
    words: Words,
    texts: Texts,
    scored: Scored,
    memory: Struct,
    lexicon: Struct,
    rules: Struct,
    scratch: NDArray[np.uint8],
    steps: NDArray[np.void],
    met: NDArray[np.float32],
    prior: NDArray[np.int16],
    path: NDArray[np.int16],
) -> float:
    """Fill `path`, and `met` and `prior` to suit it. Return all the words met.

    In a collection, the texts that the others give a reason to doubt are proposed a second time.
    """
    slots = rules.prior.shape[0]
    tolls, earlier, behind = scratch[:slots], scratch[slots : 2 * slots], scratch[2 * slots :]
    _count(path[:0], memory, rules, met)
    total = _adapt(met, rules, prior)
    for turn in range(2 if len(texts) > 1 else 1):
        is_new = turn == 0
        for slot in range(slots * turn):
            is_new |= prior[slot] < _SURPRISE and tolls[slot] > prior[slot] + 2 * _SURPRISE
        for slot in range(slots):
            earlier[slot], tolls[slot] = tolls[slot], min(prior[slot], FARTHEST)
        for text in texts:
            own, is_doubted = slice(text.first, text.last), is_new
            for slot in path[own][: 0 if is_new else len(path)]:
                is_doubted |= tolls[np.uint16(slot)] > earlier[np.uint16(slot)] + _SURPRISE
            if is_doubted and text.first < text.last:
                propose(words[own], scored[own], tolls, lexicon, rules, behind, steps, path[own])
        _count(path, memory, rules, met)
        total = _adapt(met, rules, prior)
    return total


@inner
def _seat_runners(
    texts: Texts,
    scored: Scored,
    lexicon: Struct,
    rules: Struct,
    path: NDArray[np.int16],
    runners: NDArray[np.void],
    firsts: NDArray[np.int32],
    fits: NDArray[np.uint8],
) -> None:
    """List each text's members by runs, turn the slots of `path` into those, and fill `fits`."""
    firsts[0] = count = as_int(0)
    for number in range(len(texts)):
        own, start, slot, member = slice(texts[number].first, texts[number].last), count, -1, -1
        for index in range(np.uint64(own.start), np.uint64(own.stop)):
            if path[index] != slot:
                slot = path[index]
                member = _place(runners, start, count, as_int(slot), rules)
                count += member == count
            runners[np.uint64(member)].words += 1
            path[index], fits[index] = member - start, 255
        for each in range(start, count):
            _fit(scored[own], as_int(runners[each].slot), lexicon, fits[own])
        firsts[number + 1] = count


@inner
def _seat_guests(
    words: Words,
    texts: Texts,
    scored: Scored,
    fits: NDArray[np.uint8],
    runners: NDArray[np.void],
    partners: NDArray[np.void],
    door: Door,
    lexicon: Struct,
    rules: Struct,
    members: NDArray[np.void],
    firsts: NDArray[np.int32],
) -> None:
    """Each text's members are its runners, the partners and a guest of its own. `firsts` moves to suit."""
    count = seated = as_int(0)
    for number in range(len(texts)):
        own, start = slice(texts[number].first, texts[number].last), count
        for each in range(seated, firsts[number + 1]):
            members[count] = runners[each]
            count += 1
        seated = as_int(firsts[number + 1])
        for each in range(len(partners) + (len(texts) > 1) if count > start else 0):
            if each < len(partners):
                slot, gain = (
                    as_int(partners[each].slot),
                    partners[each].gain * (own.stop - own.start) / len(words),
                )
            else:
                stamp = MOST_PARTNERS + 1 + number
                slot, gain = best_guest(words[own], scored[own], fits[own], door, stamp, lexicon, rules)
            if slot != NO_GUEST:
                member = _place(members, start, count, slot, rules)
                members[member].gain, members[member].is_partner = (
                    gain,
                    each < len(partners) and len(texts) > 1,
                )
                count += member == count
        firsts[number + 1] = count


@kernel
def find_cast(
    words: Words, texts: Texts, scored: Scored, memory: Struct, lexicon: Struct, rules: Struct
) -> Cast:
    slots, size = rules.prior.shape[0], len(words)
    path, prior, met = np.empty(size, np.int16), np.empty(slots, np.int16), np.empty(slots, np.float32)
    scratch, steps = scratch_bytes(3 * slots), np.empty(size, STEP)
    total = _propose_all(words, texts, scored, memory, lexicon, rules, scratch, steps, met, prior, path)
    for text in texts:
        own, is_mixed, is_grouped = slice(text.first, text.last), False, False
        for index in range(np.uint64(text.first), np.uint64(text.last)):
            is_mixed |= path[index] != path[np.uint64(text.first)]
            is_grouped |= rules.group[np.uint16(path[index])] != 0
        if is_grouped:
            _merge_alike(path[own], memory, not text.is_record, rules)
        if is_mixed:
            admit(words[own], scored[own], prior, lexicon, rules, path[own])

    runners, firsts = np.empty(size + 1, MEMBER), np.empty(len(texts) + 1, np.int32)
    fits = np.empty(size, np.uint8)  # each word's least cost among the cast
    _seat_runners(texts, scored, lexicon, rules, path, runners, firsts, fits)

    door, partners, count = new_door(slots, size), np.empty(MOST_PARTNERS + 1, MEMBER), as_int(0)
    set_prices(door, prior, met, rules)
    for turn in range(MOST_PARTNERS if size else 0):
        slot, gain = as_int(rules.named[turn]), 0.0
        if not slot:
            slot, gain = best_guest(words, scored, fits, door, turn + 1, lexicon, rules)
        if slot == NO_GUEST:
            break
        if _place(partners, as_int(0), count, slot, rules) == count:
            partners[count].gain, count = gain, count + 1
            met[slot] += gain / _NATS_A_WORD
            set_prices(door, prior, met, rules)
        _fit(scored, slot, lexicon, fits)

    members = np.empty(firsts[-1] + (count + 1) * len(texts) + 1, MEMBER)
    _seat_guests(words, texts, scored, fits, runners, partners[:count], door, lexicon, rules, members, firsts)
    for member in members[: firsts[-1]]:
        member.prior, member.met = prior[member.slot] / STEPS, met[member.slot]
    return Cast(members[: firsts[-1]], firsts, path, prior, total)
