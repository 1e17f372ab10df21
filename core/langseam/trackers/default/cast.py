"""Finds each text's cast: the few languages that it uses.

A language joins by its runs (`proposal.py`, `admission.py`) or by its scattered words (`guests.py`). What the
chunk's other texts and the earlier chunks use is likelier, so a book remembers its French.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.compiled import Struct, as_int, inner, kernel
from langseam.profiles.lexicon import Scored
from langseam.profiles.table import STEPS
from langseam.text.reading import Texts
from langseam.text.words import Words
from langseam.trackers.default.admission import admit
from langseam.trackers.default.guests import NO_GUEST, SEEN_BITS, best_guest
from langseam.trackers.default.proposal import STEP, propose
from langseam.trackers.default.rules import MOST_PARTNERS, NEVER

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
    total = most = 0.0
    for slot in range(rules.prior.shape[0]):
        prior[slot] = rules.prior[slot]
        if met[slot]:
            total, most = total + met[slot], max(most, met[slot])
    enough = rules.familiar_words + rules.familiar_share * total
    if most < enough / 2:
        return total
    lead = math.log(1 + (most / enough) ** rules.familiar_power)
    for slot in range(rules.prior.shape[0]):
        if prior[slot] < NEVER:
            if met[slot]:
                odds = math.exp(-prior[slot] / STEPS) + (met[slot] / enough) ** rules.familiar_power
                prior[slot] = STEPS * max(lead - math.log(odds), 0)
            else:
                prior[slot] += as_int(STEPS * lead)
    return total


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


@kernel
def find_cast(
    words: Words, texts: Texts, scored: Scored, memory: Struct, lexicon: Struct, rules: Struct
) -> Cast:
    slots, size = rules.prior.shape[0], len(words)
    path, steps, scratch = np.empty(size, np.int16), np.empty(size, STEP), np.empty((3, slots), np.int16)
    prior, earlier, behind, met = scratch[0], scratch[1], scratch[2], np.empty(slots, np.float32)

    # In a collection, the texts that the others give a reason to doubt are proposed a second time.
    _count(path[:0], memory, rules, met)
    total = _adapt(met, rules, prior)
    for turn in range(2 if len(texts) > 1 else 1):
        is_new = turn == 0
        for slot in range(slots * turn):
            is_new |= prior[slot] < _SURPRISE and earlier[slot] > prior[slot] + 2 * _SURPRISE
        for text in texts:
            first, last, is_doubted = text.first, text.last, is_new
            for index in range(first, first if is_new else last):
                is_doubted |= prior[path[index]] > earlier[path[index]] + _SURPRISE
            if is_doubted and first < last:
                own = path[first:last]
                propose(words[first:last], scored[first:last], prior, lexicon, rules, behind, steps, own)
        for slot in range(slots):
            earlier[slot] = prior[slot]
        _count(path, memory, rules, met)
        total = _adapt(met, rules, prior)

    runners, ends, count = np.empty(size + 1, MEMBER), np.empty(len(texts), np.int32), as_int(0)
    fits = np.empty(size, np.uint8)  # each word's least cost among the cast
    for number in range(len(texts)):
        first, last, start = texts[number].first, texts[number].last, count
        own, is_mixed, is_grouped = path[first:last], False, False
        for index in range(len(own)):
            is_mixed |= own[index] != own[0]
            is_grouped |= rules.group[np.uint16(own[index])] != 0
            fits[first + index] = 255
        if is_grouped:
            _merge_alike(own, memory, not texts[number].is_record, rules)
        if is_mixed:
            admit(words[first:last], scored[first:last], prior, lexicon, rules, own)
        slot = member = -1
        for index in range(len(own)):
            if own[index] != slot:
                slot = own[index]
                member = _place(runners, start, count, as_int(slot), rules)
                count += member == count
            runners[np.uint64(member)].words += 1
            own[index] = member - start
        for each in range(start, count):
            _fit(scored[first:last], as_int(runners[each].slot), lexicon, fits[first:last])
        ends[number] = count

    gains, seen = np.empty((2, slots), np.int32), np.zeros(1 << SEEN_BITS, np.uint16)
    partners, found = np.empty(MOST_PARTNERS + 1, MEMBER), as_int(0)
    for turn in range(MOST_PARTNERS if size else 0):
        slot, gain = as_int(rules.named[turn]), 0.0
        if not slot:
            slot, gain = best_guest(words, scored, fits, prior, met, lexicon, rules, gains, seen, turn + 1)
        if slot == NO_GUEST:
            break
        if _place(partners, as_int(0), found, slot, rules) == found:
            partners[found].gain, found = gain, found + 1
            met[slot] += gain / _NATS_A_WORD
        _fit(scored, slot, lexicon, fits)

    members = np.empty(count + (MOST_PARTNERS + 1) * len(texts) + 1, MEMBER)
    firsts, count = np.empty(len(texts) + 1, np.int32), as_int(0)
    for number in range(len(texts)):
        first, last = texts[number].first, texts[number].last
        firsts[number] = start = count
        if first == last:
            continue
        for each in range(ends[number - 1] if number else 0, ends[number]):
            members[count] = runners[each]
            count += 1
        for each in range(found + (len(texts) > 1)):
            slot, gain = as_int(partners[each].slot), np.float64(partners[each].gain * (last - first) / size)
            if each == found:
                stamp = MOST_PARTNERS + 1 + number
                slot, gain = best_guest(
                    words[first:last],
                    scored[first:last],
                    fits[first:last],
                    prior,
                    met,
                    lexicon,
                    rules,
                    gains,
                    seen,
                    stamp,
                )
            if slot != NO_GUEST:
                member = _place(members, start, count, slot, rules)
                members[member].gain, members[member].is_partner = gain, each < found and len(texts) > 1
                count += member == count
    firsts[len(texts)] = count
    for each in range(count):
        members[each].prior, members[each].met = prior[members[each].slot] / STEPS, met[members[each].slot]
    return Cast(members[:count], firsts, path, prior, total)
