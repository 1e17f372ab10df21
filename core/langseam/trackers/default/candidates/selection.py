"""Selects each text's candidates: the few languages that the later stages choose among.

A language is selected by its runs (`run_proposal.py`, then `by_runs.py`) or by its scattered words
(`by_scattered_words.py`). A language that the chunk's other texts or the earlier chunks use has a lower prior
cost. So once a book has had some French, a short French phrase is enough.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.hash_table import STEPS
from langseam.profiles.word_cache import Scored, WordCache
from langseam.runtime.jit import as_int, inner, kernel, scratch_bytes
from langseam.runtime.structs import (
    Float32,
    Int32,
    KernelStruct,
    dtype_of,
)
from langseam.trackers.default.candidates.by_runs import drop_weak_languages
from langseam.trackers.default.candidates.by_scattered_words import (
    NONE_FOUND,
    ScatterTest,
    best_scattered_language,
    new_scatter_test,
    set_thresholds,
)
from langseam.trackers.default.candidates.run_proposal import VITERBI_STEP, ProposalScratch, propose_runs
from langseam.trackers.default.chunk_state import ChunkState
from langseam.trackers.default.parameters import MAX_BEHIND, MAX_SHARED, NEVER, Parameters
from langseam.trackers.default.scored_chunk import ScoredChunk


class Candidate(KernelStruct):
    """A language that one text may use."""

    slot: Int32
    words: Int32  # in its proposed runs
    gain: Float32  # from scattered words, in nats
    prior: Float32  # its prior cost in nats, given this chunk and the earlier ones
    words_seen: Float32  # in this language, in this chunk and the earlier ones
    is_shared: Int32  # whether all the chunk's texts, if there are several, have it as a candidate


CANDIDATE = dtype_of(Candidate)
_NATS_PER_WORD = 5  # about what a language gains from each of its scattered words
_PRIOR_SHIFT = STEPS  # a change of prior cost that is worth proposing a text's runs again


class Selection(NamedTuple):
    """The candidates of all the texts in a chunk."""

    candidates: NDArray[np.void]  # of CANDIDATE, text after text
    firsts: NDArray[np.int32]  # text n has `candidates[firsts[n] : firsts[n + 1]]`
    proposed: NDArray[np.int16]  # for each word, the candidate of its run, numbered within its text
    prior: NDArray[np.int16]  # each slot's prior cost in eighths of a nat, given this chunk and earlier ones
    words_seen: float  # in all languages, in this chunk and the earlier ones


class _Proposal(NamedTuple):
    """The proposed runs, and the priors that follow from them."""

    path: NDArray[np.int16]  # each word's slot, until `_list_run_candidates` makes it a candidate's number
    words_seen: NDArray[np.float32]  # by slot
    prior: NDArray[np.int16]  # by slot


class _RunCandidates(NamedTuple):
    """The candidates that were selected by their runs."""

    candidates: NDArray[np.void]
    firsts: NDArray[np.int32]  # as in `Selection`
    least_costs: NDArray[np.uint8]  # each word's least cost among the languages selected so far


@inner
def _adapt_priors(words_seen: NDArray[np.float32], params: Parameters, prior: NDArray[np.int16]) -> float:
    """Fills `prior`, favouring the languages with many `words_seen`. Returns the total of those words."""
    slots, total, most = params.prior.shape[0], np.float32(0), np.float32(0)
    for slot in range(slots):
        if words_seen[slot]:
            total, most = total + words_seen[slot], max(most, words_seen[slot])
    enough = params.selection.familiar_words + params.selection.familiar_share * total
    # The priors are relative to the likeliest language, so its log-odds are added to every cost.
    top_log_odds = (
        math.log(1 + (most / enough) ** params.selection.familiar_power) if most >= enough / 2 else 0.0
    )
    lift = np.int16(STEPS * top_log_odds)
    for slot in range(slots):
        prior[slot] = min(np.int16(params.prior[slot] + lift), np.int16(NEVER))
    for slot in range(slots if top_log_odds else 0):
        if words_seen[slot] and prior[slot] < NEVER:
            odds = (
                math.exp(-params.prior[slot] / STEPS)
                + (words_seen[slot] / enough) ** params.selection.familiar_power
            )
            prior[slot] = STEPS * max(top_log_odds - math.log(odds), 0)
    return np.float64(total)


@inner
def _set_opening_costs(
    proposal: _Proposal, total: float, params: Parameters, costs: NDArray[np.uint8]
) -> None:
    """Fills `costs` with each language's cost as the first of a record, given the `total` of words seen.

    Its odds grow only in proportion to its words, and not as steeply as those of a switch to it. So the
    other records cannot overrule a clear one. But no record is clear between near-identical languages, such
    as romanised Hindi and Urdu, so those differ by their full priors.
    """
    numbers, (_, words_seen, prior), most = params.selection, proposal, np.float32(0)
    enough = numbers.familiar_words + numbers.familiar_share * total
    for slot in range(params.prior.shape[0]):
        if words_seen[slot]:
            most = max(most, words_seen[slot])
    top_log_odds = math.log(1 + max(np.float64(most - enough), 0.0) / numbers.opening_words)
    lift = np.int16(STEPS * top_log_odds)
    for slot in range(params.prior.shape[0]):
        costs[slot] = min(np.int16(params.prior[slot] + lift), prior[slot], np.int16(MAX_BEHIND))
    for slot in range(params.prior.shape[0]):
        if words_seen[slot] > enough and prior[slot] < NEVER:
            odds = (words_seen[slot] - enough) / numbers.opening_words
            costs[slot] = min(costs[slot], STEPS * max(top_log_odds - math.log(odds), 0))
    for slot in range(params.prior.shape[0]):
        for other in range(params.prior.shape[0] if params.group[slot] else 0):
            if params.group[other] == params.group[slot] and prior[other] < prior[slot]:
                costs[slot] = min(max(costs[slot], costs[other] + prior[slot] - prior[other]), MAX_BEHIND)


@inner
def _count_words(
    path: NDArray[np.int16], state: ChunkState, params: Parameters, words_seen: NDArray[np.float32]
) -> None:
    """Sets each slot's `words_seen` from the `path`, the earlier chunks and the user's named languages."""
    for slot in range(params.prior.shape[0]):
        words_seen[slot] = state.words[slot] + params.named_words[slot]
    start = 0
    for index in range(1, len(path) + 1):
        if index == len(path) or path[index] != path[start]:
            words_seen[path[start]] += index - start
            start = index


@inner
def _merge_alike(path: NDArray[np.int16], state: ChunkState, is_continued: bool, params: Parameters) -> None:
    """Replaces each group of near-identical languages in `path` by one of them.

    That is the one that the text had in earlier chunks, or else the one with most words.
    """
    settled = 0
    for index in range(len(path)):
        group = params.group[path[index]]
        if group and not settled >> group & 1:
            settled |= 1 << group
            winner, most = path[index], 0.0
            for slot in range(params.prior.shape[0]):
                if params.group[slot] == group:
                    size = len(path) * state.words[slot] * is_continued
                    for each in path:
                        size += each == slot
                    winner, most = (slot, size) if size > most else (winner, most)
            for each in range(len(path)):
                path[each] = winner if params.group[path[each]] == group else path[each]


@inner
def _find_or_add(candidates: NDArray[np.void], first: int, count: int, slot: int, params: Parameters) -> int:
    """Returns the index in `candidates[first:count]` of the language, or of another in its group.

    If there is none, the language is written at `count`, and that index is returned.
    """
    for index in range(first, count):
        other = candidates[index].slot
        if other == slot or (params.group[slot] and params.group[other] == params.group[slot]):
            return index
    candidate = candidates[count]
    candidate.slot, candidate.words, candidate.gain, candidate.is_shared = slot, 0, 0, False
    return count


@inner
def _lower_least_costs(scored: Scored, slot: int, cache: WordCache, least_costs: NDArray[np.uint8]) -> None:
    for index in range(len(scored)):
        least_costs[index] = min(least_costs[index], cache.costs[scored[index], np.uint64(slot)])


@inner
def _propose_all(
    chunk: ScoredChunk,
    state: ChunkState,
    params: Parameters,
    by_slot: NDArray[np.uint8],
    steps: NDArray[np.void],
    proposal: _Proposal,
) -> float:
    """Proposes runs for every text and adapts the priors to them. Returns the number of words seen.

    In a collection, a text is proposed again if the adapted priors may change its runs. `by_slot` and `steps`
    are scratch.
    """
    (words, texts, scored, cache), (path, words_seen, prior) = chunk, proposal
    slots = params.prior.shape[0]
    entry_costs, earlier = by_slot[:slots], by_slot[slots : 2 * slots]
    record_costs, scratch = by_slot[2 * slots : 3 * slots], ProposalScratch(by_slot[3 * slots :], steps)
    _count_words(path[:0], state, params, words_seen)
    total = _adapt_priors(words_seen, params, prior)
    for turn in range(2 if len(texts) > 1 else 1):
        is_new = turn == 0
        for slot in range(slots * turn):  # on the second turn only
            is_new |= prior[slot] < _PRIOR_SHIFT and entry_costs[slot] > prior[slot] + 2 * _PRIOR_SHIFT
        for slot in range(slots):
            earlier[slot], entry_costs[slot] = entry_costs[slot], min(prior[slot], MAX_BEHIND)
        if len(texts) > 1:
            _set_opening_costs(proposal, total, params, record_costs)
        for text in texts:
            own, is_stale = slice(text.first, text.last), is_new
            for slot in path[own][: 0 if is_new else len(path)]:  # empty if the text is stale already
                is_stale |= entry_costs[np.uint16(slot)] > earlier[np.uint16(slot)] + _PRIOR_SHIFT
            if is_stale and text.first < text.last:
                opening_costs = record_costs if len(texts) > 1 else entry_costs
                costs = opening_costs, entry_costs
                propose_runs(words[own], scored[own], costs, cache, params, scratch, path[own])
        _count_words(path, state, params, words_seen)
        total = _adapt_priors(words_seen, params, prior)
    return total


@inner
def _list_run_candidates(
    chunk: ScoredChunk, params: Parameters, path: NDArray[np.int16], found: _RunCandidates
) -> None:
    """Fills `found` from the `path`, and turns the path's slots into each text's numbers of candidates."""
    (_, texts, scored, cache), (by_runs, firsts, least_costs) = chunk, found
    firsts[0] = count = as_int(0)
    for number in range(len(texts)):
        own, start, slot, candidate = slice(texts[number].first, texts[number].last), count, -1, -1
        for index in range(np.uint64(own.start), np.uint64(own.stop)):
            if path[index] != slot:
                slot = path[index]
                candidate = _find_or_add(by_runs, start, count, as_int(slot), params)
                count += candidate == count
            by_runs[np.uint64(candidate)].words += 1
            path[index], least_costs[index] = candidate - start, 255
        for each in range(start, count):
            _lower_least_costs(scored[own], as_int(by_runs[each].slot), cache, least_costs[own])
        firsts[number + 1] = count


@inner
def _add_scattered_candidates(
    chunk: ScoredChunk,
    found: _RunCandidates,
    shared: NDArray[np.void],
    test: ScatterTest,
    params: Parameters,
    candidates: NDArray[np.void],
) -> None:
    """Fills `candidates` with each text's final list, and updates `found.firsts` to index it.

    A text has its candidates by runs and the `shared` ones. In a collection, it may also have one language
    that its own scattered words select.
    """
    (words, texts, scored, cache), (by_runs, firsts, least_costs) = chunk, found
    count = copied = as_int(0)
    for number in range(len(texts)):
        own, start = slice(texts[number].first, texts[number].last), count
        for each in range(copied, firsts[number + 1]):
            candidates[count] = by_runs[each]
            count += 1
        copied = as_int(firsts[number + 1])
        # The shared languages, and in a collection one more of its own. A text with no words gets none.
        for each in range(len(shared) + (len(texts) > 1) if count > start else 0):
            if each < len(shared):
                slot = as_int(shared[each].slot)
                gain = shared[each].gain * (own.stop - own.start) / len(words)
            else:
                salt = MAX_SHARED + 1 + number  # keeps these words apart from others in `test.seen`
                slot, gain = best_scattered_language(
                    words[own], scored[own], least_costs[own], test, salt, cache, params
                )
            if slot != NONE_FOUND:
                candidate = _find_or_add(candidates, start, count, slot, params)
                candidates[candidate].gain = gain
                candidates[candidate].is_shared = each < len(shared) and len(texts) > 1
                count += candidate == count
        firsts[number + 1] = count


@kernel
def select_candidates(chunk: ScoredChunk, state: ChunkState, params: Parameters) -> Selection:
    """Selects the candidate languages of each text in a chunk.

    Args:
        chunk: The words and their costs.
        state: What the earlier chunks have shown.
        params: The weights and settings.
    """
    words, texts, scored, cache = chunk
    slots, size = params.prior.shape[0], len(words)
    # Propose runs over all languages, and keep the languages whose runs save enough.
    path, prior, words_seen = np.empty(size, np.int16), np.empty(slots, np.int16), np.empty(slots, np.float32)
    by_slot, steps = scratch_bytes(4 * slots), np.empty(size, VITERBI_STEP)
    total = _propose_all(chunk, state, params, by_slot, steps, _Proposal(path, words_seen, prior))
    for text in texts:
        own, is_mixed, is_grouped = slice(text.first, text.last), False, False
        for index in range(np.uint64(text.first), np.uint64(text.last)):
            is_mixed |= path[index] != path[np.uint64(text.first)]
            is_grouped |= params.group[np.uint16(path[index])] != 0
        if is_grouped:
            _merge_alike(path[own], state, not text.is_record, params)
        if is_mixed:
            drop_weak_languages(words[own], scored[own], prior, cache, params, path[own])

    firsts, least_costs = np.empty(len(texts) + 1, np.int32), np.empty(size, np.uint8)
    found = _RunCandidates(np.empty(size + 1, CANDIDATE), firsts, least_costs)
    _list_run_candidates(chunk, params, path, found)

    # The whole chunk shares the languages that the user named, or that its scattered words select.
    test, shared, count = new_scatter_test(slots, size), np.empty(MAX_SHARED + 1, CANDIDATE), as_int(0)
    set_thresholds(test, prior, words_seen, params)
    for turn in range(MAX_SHARED if size else 0):
        slot, gain = as_int(params.named[turn]), 0.0
        if not slot:
            slot, gain = best_scattered_language(words, scored, least_costs, test, turn + 1, cache, params)
        if slot == NONE_FOUND:
            break
        if _find_or_add(shared, as_int(0), count, slot, params) == count:
            shared[count].gain, count = gain, count + 1
            words_seen[slot] += gain / _NATS_PER_WORD
            set_thresholds(test, prior, words_seen, params)
        _lower_least_costs(scored, slot, cache, least_costs)

    candidates = np.empty(firsts[-1] + (count + 1) * len(texts) + 1, CANDIDATE)
    _add_scattered_candidates(chunk, found, shared[:count], test, params, candidates)
    for candidate in candidates[: firsts[-1]]:
        candidate.prior, candidate.words_seen = prior[candidate.slot] / STEPS, words_seen[candidate.slot]
    return Selection(candidates[: firsts[-1]], firsts, path, prior, total)
