"""Sums up what the labeller gave to each member of each text's cast."""

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.hash_table import STEPS
from langseam.profiles.store import COMMON
from langseam.profiles.word_cache import ECHO, Scored
from langseam.runtime.jit import Struct, as_int, inner, kernel, scratch_bytes
from langseam.text.alphabet import HAN, LAST_UNSPACED
from langseam.text.context import BROKEN, OPENING, PAUSED, QUOTED, QUOTED_SENTENCE, SPACED
from langseam.text.word_stage import Texts
from langseam.text.words import Words
from langseam.trackers.default.boosted_trees import magnitude
from langseam.trackers.default.candidates.selection import Cast
from langseam.trackers.default.parameters import NEVER
from langseam.trackers.default.word_classifier.posteriors import NO_OPTION, OPTIONS, Verdicts

CLAIMED = 0.3  # the chance from which a member claims a word
_SAMPLE = 96  # words that are enough to tell a language by
# Words in a row that one member claims.
_CLAIM = np.dtype([("first", np.int32), ("last", np.int32), ("member", np.int32), ("peak", np.float32)])
TALLY = np.dtype(
    [
        ("spellings", np.uint64),  # a bit for each, by its hash
        ("host", np.int32),  # the other member with most words, or itself if there is none
        ("latest", np.int32),  # its last claim
        ("script", np.int32),  # of its last word in the sample
        *(
            (name, np.float32)
            for name in (
                *("words", "claims", "longest", "peak", "certainty"),
                *("bare_edges", "paused_edges", "quoted_edges"),
                # Of a sample of its words. Leads and costs are in nats.
                *("sampled", "lead", "top_lead", "margin", "near_rivals"),
                "peers",  # the languages that fit it as well, however rare they are
                # Of those in the sample that are no names.
                *("plain", "cost", "misfits", "unlisted", "common", "foreign", "letters", "unspaced"),
            )
        ),
    ],
    align=True,
)
Tallies = NDArray[np.void]


@inner
def _find_claims(
    text: Struct, verdicts: Verdicts, member_of: NDArray[np.int16], tallies: Tallies, claims: NDArray[np.void]
) -> int:
    count, index = 0, as_int(text.first)
    while index < text.last:
        verdict, option, end = verdicts[np.uint64(index)], 0, index + 1
        while verdict.slots[1] == NO_OPTION and end < text.last:  # words in no doubt go in one step
            following = verdicts[np.uint64(end)]
            if following.slots[0] != verdict.slots[0] or following.slots[1] != NO_OPTION:
                break
            end += 1
        while verdict.slots[option] != NO_OPTION:
            if verdict.chances[option] >= CLAIMED:
                member = member_of[verdict.slots[option]]
                own = tallies[member]
                if not own.words or claims[own.latest].last != index:
                    own.latest, count = count, count + 1
                    claims[own.latest].first, claims[own.latest].member = index, member
                    claims[own.latest].peak = 0
                claim = claims[own.latest]
                claim.last, claim.peak = end, max(claim.peak, verdict.chances[option])
                own.words += end - index
            option += 1
        index = end
    return count


@inner
def _add_claim(words: Words, text: Struct, claim: Struct, own: Struct) -> None:
    own.claims, own.longest = own.claims + 1, max(own.longest, claim.last - claim.first)
    own.peak, own.certainty = (
        max(own.peak, claim.peak),
        own.certainty + 128 - magnitude(np.float32(1.01) - claim.peak),
    )
    for edge in (claim.first, claim.last):
        if text.first < edge < text.last:
            gap = words[edge].gap
            own.bare_edges += gap <= SPACED
            own.paused_edges += gap in (PAUSED, BROKEN)
            own.quoted_edges += gap in (QUOTED, QUOTED_SENTENCE)


@inner
def _add_word(word: Struct, cost: int, host_cost: int, rarity: int, own: Struct) -> None:
    own.sampled, own.spellings = own.sampled + 1, own.spellings | np.uint64(1) << (word.key >> np.uint64(58))
    own.lead, own.top_lead = (
        own.lead + (host_cost - cost) / STEPS,
        max(own.top_lead, (host_cost - cost) / STEPS),
    )
    own.script = word.script
    if word.role <= OPENING:
        own.plain, own.cost = own.plain + 1, own.cost + cost / STEPS
        own.misfits, own.unlisted = own.misfits + (cost > 5 * STEPS), own.unlisted + (rarity == 0)
        own.common += rarity > 0 and rarity + cost < COMMON * STEPS
        own.foreign += 0 < rarity < COMMON * STEPS and cost > 6 * STEPS
        own.letters += word.end - word.start
        own.unspaced += HAN <= word.script <= LAST_UNSPACED


@inner
def _sample(
    words: Words,
    scored: Scored,
    claims: NDArray[np.void],
    member: int,
    slot: int,
    host_slot: int,
    lexicon: Struct,
    totals: NDArray[np.int16],
    own: Struct,
) -> None:
    """How well a sample of the member's words fit it. Fill `totals` with their cost in every language."""
    slots, stride, skip = lexicon.costs.shape[1], 1 + as_int(own.words) // _SAMPLE, 0
    for each in range(slots):
        totals[each] = 0
    for claim in claims:
        if claim.member == member:
            index = claim.first + skip
            while index < claim.last:
                entry = scored[np.uint64(index)]
                costs, rarity = lexicon.costs[entry], as_int(lexicon.best_rarity[entry])
                for each in range(slots):
                    totals[each] += costs[each]
                if entry != ECHO:
                    _add_word(
                        words[np.uint64(index)], as_int(costs[slot]), as_int(costs[host_slot]), rarity, own
                    )
                index += stride
            skip = index - claim.last


@inner
def _weigh_rivals(
    totals: NDArray[np.int16], prior: NDArray[np.int16], slot: int, lexicon: Struct, own: Struct
) -> None:
    total, totals[slot] = totals[slot], 255 * _SAMPLE
    alike, reach = np.int16(total + 2 * STEPS), np.int16(total + prior[slot] + 3 * STEPS)
    rival, near, peers = np.int16(32_767), np.int16(0), np.int16(0)
    for each in range(lexicon.costs.shape[1]):
        cost = np.int16(totals[each] + min(prior[each], np.int16(32_767 - 255 * _SAMPLE)))
        rival, near = min(rival, cost), np.int16(near + (cost < reach))
        peers = np.int16(peers + ((totals[each] < alike) & (prior[each] < np.int16(NEVER))))
    own.margin, own.near_rivals, own.peers = (rival - total - prior[slot]) / STEPS, near, peers


@inner
def _tally_all(
    words: Words,
    texts: Texts,
    scored: Scored,
    cast: Cast,
    verdicts: Verdicts,
    lexicon: Struct,
    scratch: NDArray[np.int16],
    claims: NDArray[np.void],
    tallies: Tallies,
) -> None:
    member_of, totals = scratch[: len(cast.prior)], scratch[len(cast.prior) :]
    for number in range(len(texts)):
        first, last = cast.firsts[number], cast.firsts[number + 1]
        members, found = cast.members[first:last], tallies[first:last]
        for each in range(len(members)):
            member_of[members[each].slot] = each
        count = _find_claims(texts[number], verdicts, member_of, found, claims)
        for claim in claims[:count]:
            _add_claim(words, texts[number], claim, found[claim.member])
        for each in range(len(members)):
            own, most = found[each], 0.0
            own.host = first + each
            for other in range(len(members)):
                if other != each and found[other].words > most:
                    own.host, most = first + other, found[other].words
            if own.words:
                slot, host_slot = as_int(members[each].slot), as_int(cast.members[own.host].slot)
                _sample(words, scored, claims[:count], each, slot, host_slot, lexicon, totals, own)
                _weigh_rivals(totals, cast.prior, slot, lexicon, own)


@kernel
def tally(
    words: Words, texts: Texts, scored: Scored, cast: Cast, verdicts: Verdicts, lexicon: Struct
) -> Tallies:
    """One for each of the cast's members."""
    tallies, claims = np.zeros(len(cast.members), TALLY), np.empty(OPTIONS * len(words), _CLAIM)
    scratch = scratch_bytes(4 * len(cast.prior)).view(np.int16)
    _tally_all(words, texts, scored, cast, verdicts, lexicon, scratch, claims, tallies)
    return tallies
