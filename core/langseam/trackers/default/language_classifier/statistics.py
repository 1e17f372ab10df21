"""Collects statistics on the words that the word classifier gave to each candidate.

A candidate *claims* the words on which its probability is at least CLAIMED. Its *host* is the other candidate
of the same text that claims most words.
"""

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.hash_table import STEPS
from langseam.profiles.name_levels import SURE_NAME, kernel_name_strength
from langseam.profiles.store import COMMON
from langseam.profiles.word_cache import REPEATED, WordCache
from langseam.runtime.jit import as_int, inner, kernel, scratch_bytes
from langseam.runtime.structs import (
    Float32,
    Int32,
    KernelStruct,
    UInt64,
    dtype_of,
)
from langseam.text.context import BROKEN, OPENING, PAUSED, QUOTED, QUOTED_SENTENCE, SPACED
from langseam.text.entries import is_unspaced
from langseam.text.word_stage import TextRecord
from langseam.text.words import Word, Words
from langseam.trackers.default.boosted_trees import log_level
from langseam.trackers.default.candidates.selection import Selection
from langseam.trackers.default.parameters import NEVER, Parameters
from langseam.trackers.default.scored_chunk import ScoredChunk
from langseam.trackers.default.word_classifier.posteriors import NO_OPTION, OPTIONS, Posteriors

CLAIMED = 0.3
_SAMPLE = 96  # the most words to sample, which is enough to identify a language


class _Claim(KernelStruct):
    """Consecutive words that one candidate claims."""

    first: Int32
    last: Int32  # exclusive
    candidate: Int32  # numbered within the text
    peak: Float32  # the candidate's highest probability on any of the words


class Statistics(KernelStruct):
    """What the words that a candidate claims in one text show about it. Leads and costs are in nats."""

    spellings: UInt64  # a bit for each distinct word of the sample, by its hash
    host: Int32  # the text's other candidate with most words, or itself if there is none
    latest: Int32  # the index of its last claim
    script: Int32  # of the last word in the sample

    # Of all its claims.
    words: Float32
    claims: Float32
    longest: Float32  # in words
    peak: Float32  # its highest probability on any word
    certainty: Float32  # a sum over the claims, which grows as their peaks come near 1
    bare_edges: Float32  # ends of claims with at most a space there
    paused_edges: Float32  # at punctuation within a sentence
    quoted_edges: Float32  # at a quotation mark

    # Of an evenly spaced sample of its words.
    sampled: Float32
    names: Float32  # the sum of their strengths as names
    capitalised: Float32
    lead: Float32  # how much less they cost in it than in the host
    top_lead: Float32  # the largest lead of one word
    margin: Float32  # how much less they cost in it than in the best other language, priors included
    own_margin: Float32  # the same, with the priors that a text has by itself
    near_rivals: Float32  # other languages that come within 3 nats, priors included
    peers: Float32  # other languages that come within 2 nats, however unlikely they are

    # Of the sample's plain words, which leaves out names, hashtags and the like.
    plain: Float32
    cost: Float32
    misfits: Float32  # words that cost more than 5 nats
    unlisted: Float32  # words that no language lists
    common: Float32  # words that are common in this language
    foreign: Float32  # words that are common in another language and cost more than 6 nats in this one
    letters: Float32
    unspaced: Float32  # words in a script without spaces


_CLAIM, STATISTICS = dtype_of(_Claim), dtype_of(Statistics, align=True)
StatisticsArray = NDArray[np.void]


@inner
def _find_claims(
    text: TextRecord,
    posteriors: Posteriors,
    candidate_of: NDArray[np.int16],
    statistics: StatisticsArray,
    claims: NDArray[np.void],
) -> int:
    """Fills `claims` for one text, counts each candidate's words, and returns the number of claims."""
    count, index = 0, as_int(text.first)
    while index < text.last:
        posterior, option, end = posteriors[np.uint64(index)], 0, index + 1
        while posterior.slots[1] == NO_OPTION and end < text.last:  # take unambiguous words in one step
            following = posteriors[np.uint64(end)]
            if following.slots[0] != posterior.slots[0] or following.slots[1] != NO_OPTION:
                break
            end += 1
        while posterior.slots[option] != NO_OPTION:
            if posterior.probs[option] >= CLAIMED:
                candidate = candidate_of[posterior.slots[option]]
                stats = statistics[candidate]
                if not stats.words or claims[stats.latest].last != index:
                    stats.latest, count = count, count + 1
                    claims[stats.latest].first, claims[stats.latest].candidate = index, candidate
                    claims[stats.latest].peak = 0
                claim = claims[stats.latest]
                claim.last, claim.peak = end, max(claim.peak, posterior.probs[option])
                stats.words += end - index
            option += 1
        index = end
    return count


@inner
def _add_claim(words: Words, text: TextRecord, claim: _Claim, stats: Statistics) -> None:
    stats.claims, stats.longest = stats.claims + 1, max(stats.longest, claim.last - claim.first)
    stats.peak = max(stats.peak, claim.peak)
    stats.certainty = stats.certainty + 128 - log_level(np.float32(1.01) - claim.peak)
    for edge in (claim.first, claim.last):
        if text.first < edge < text.last:
            gap = words[edge].gap
            stats.bare_edges += gap <= SPACED
            stats.paused_edges += gap in (PAUSED, BROKEN)
            stats.quoted_edges += gap in (QUOTED, QUOTED_SENTENCE)


@inner
def _add_word(word: Word, entry: int, slot: int, host_slot: int, cache: WordCache, stats: Statistics) -> None:
    cost, host_cost = as_int(cache.costs[entry, slot]), as_int(cache.costs[entry, host_slot])
    neg_log_freq, as_name = (
        cache.best_neg_log_freq[entry],
        kernel_name_strength(as_int(cache.name_level[entry])),
    )
    stats.names, stats.capitalised = stats.names + as_name, stats.capitalised + (word.capitals > 0)
    stats.sampled, stats.spellings = (
        stats.sampled + 1,
        stats.spellings | np.uint64(1) << (word.key >> np.uint64(58)),
    )
    stats.lead = stats.lead + (host_cost - cost) / STEPS
    stats.top_lead = max(stats.top_lead, (host_cost - cost) / STEPS)
    stats.script = word.script
    if word.role <= OPENING and as_name < SURE_NAME:
        stats.plain, stats.cost = stats.plain + 1, stats.cost + cost / STEPS
        stats.misfits, stats.unlisted = (
            stats.misfits + (cost > 5 * STEPS),
            stats.unlisted + (neg_log_freq == 0),
        )
        stats.common += neg_log_freq > 0 and neg_log_freq + cost < COMMON * STEPS
        stats.foreign += 0 < neg_log_freq < COMMON * STEPS and cost > 6 * STEPS
        stats.letters += word.end - word.start
        stats.unspaced += is_unspaced(word.script)


@inner
def _add_sample(
    chunk: ScoredChunk,
    claims: NDArray[np.void],
    candidate: int,
    slot: int,
    host_slot: int,
    totals: NDArray[np.int16],
    stats: Statistics,
) -> None:
    """Adds a sample of the candidate's words to `stats`, and sets `totals` to their cost in each slot."""
    words, _, scored, cache = chunk
    slots, stride, skip = cache.costs.shape[1], 1 + as_int(stats.words) // _SAMPLE, 0
    for each in range(slots):
        totals[each] = 0
    for claim in claims:
        if claim.candidate == candidate:
            index = claim.first + skip
            while index < claim.last:
                entry = scored[np.uint64(index)]
                costs = cache.costs[entry]
                for each in range(slots):
                    totals[each] += costs[each]
                if entry != REPEATED:
                    _add_word(words[np.uint64(index)], as_int(entry), slot, host_slot, cache, stats)
                index += stride
            skip = index - claim.last


@inner
def _weigh_rivals(
    totals: NDArray[np.int16], prior: NDArray[np.int16], slot: int, params: Parameters, stats: Statistics
) -> None:
    """Sets the two margins, `near_rivals` and `peers`, from the sample's `totals` in every language."""
    total, totals[slot] = totals[slot], 255 * _SAMPLE
    alike, reach = np.int16(total + 2 * STEPS), np.int16(total + prior[slot] + 3 * STEPS)
    rival, near, peers = np.int16(32_767), np.int16(0), np.int16(0)
    own_rival, dearest = rival, np.int16(32_767 - 255 * _SAMPLE)
    for each in range(params.prior.shape[0] if params.group[slot] else 0):
        totals[each] = 255 * _SAMPLE if params.group[each] == params.group[slot] else totals[each]
    for each in range(params.prior.shape[0]):
        own_rival = min(own_rival, np.int16(totals[each] + min(params.prior[each], dearest)))
        cost = np.int16(totals[each] + min(prior[each], dearest))
        rival, near = min(rival, cost), np.int16(near + (cost < reach))
        peers = np.int16(peers + ((totals[each] < alike) & (prior[each] < np.int16(NEVER))))
    stats.margin = (rival - total - prior[slot]) / STEPS
    stats.own_margin = (own_rival - total - params.prior[slot]) / STEPS
    stats.near_rivals, stats.peers = float(near), float(peers)


@inner
def _collect_all(
    chunk: ScoredChunk,
    selection: Selection,
    posteriors: Posteriors,
    params: Parameters,
    scratch: NDArray[np.int16],
    claims: NDArray[np.void],
    statistics: StatisticsArray,
) -> None:
    words, texts, _, _ = chunk
    candidate_of, totals = scratch[: len(selection.prior)], scratch[len(selection.prior) :]
    for number in range(len(texts)):
        first, last = selection.firsts[number], selection.firsts[number + 1]
        candidates, found = selection.candidates[first:last], statistics[first:last]
        for each in range(len(candidates)):
            candidate_of[candidates[each].slot] = each
        count = _find_claims(texts[number], posteriors, candidate_of, found, claims)
        for claim in claims[:count]:
            _add_claim(words, texts[number], claim, found[claim.candidate])
        for each in range(len(candidates)):
            stats, most = found[each], 0.0
            stats.host = first + each
            for other in range(len(candidates)):
                if other != each and found[other].words > most:
                    stats.host, most = first + other, found[other].words
            if stats.words:
                slot, host_slot = as_int(candidates[each].slot), as_int(selection.candidates[stats.host].slot)
                _add_sample(chunk, claims[:count], each, slot, host_slot, totals, stats)
                _weigh_rivals(totals, selection.prior, slot, params, stats)


@kernel
def collect_statistics(
    chunk: ScoredChunk, selection: Selection, posteriors: Posteriors, params: Parameters
) -> StatisticsArray:
    """Returns the `Statistics` of each candidate.

    Args:
        chunk: The words and their costs.
        selection: Each text's candidates.
        posteriors: Each word's posterior.
        params: The weights and settings.
    """
    statistics, claims = (
        np.zeros(len(selection.candidates), STATISTICS),
        np.empty(OPTIONS * len(chunk.words), _CLAIM),
    )
    scratch = scratch_bytes(4 * len(selection.prior)).view(np.int16)
    _collect_all(chunk, selection, posteriors, params, scratch, claims, statistics)
    return statistics
