"""Fits a hidden Markov model (HMM) to the chunk, and gives each word's probability of each candidate.

The hidden state is a word's language. At each gap the language is drawn afresh with some probability, the
*switch rate* of that kind of gap. The draw follows the candidates' *shares* of the text, and may give the
same language again. Expectation-maximisation (EM) fits the rates to the whole chunk and the shares to each
text, with expected counts from the forward-backward algorithm (Rabiner, 1989).

To save time, only *uncertain* words go through forward-backward. The others keep the candidate of their
proposed run.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.hash_table import STEPS
from langseam.profiles.word_cache import Scored, WordCache
from langseam.runtime.jit import as_int, inner, kernel
from langseam.text.context import GAPS
from langseam.text.words import Words
from langseam.trackers.default.candidates.selection import Selection
from langseam.trackers.default.chunk_state import ChunkState
from langseam.trackers.default.parameters import Parameters
from langseam.trackers.default.scored_chunk import ScoredChunk

Floats = NDArray[np.float32]
_MAX_ROUNDS = 8
_CONVERGED = 0.15  # EM stops when the expected switches change by less than this share
_NATS_PER_WORD = 8  # turns a gain from scattered words into a first guess at their number
_KINDS = len(GAPS)
_NEAR_WORD, _NEAR_SWITCH = 2, 4  # words on either side that are uncertain too
_EXPONENT, _TWO_BIASES = 255 << 23, 254 << 23  # in the bits of a float
_ONE, _TINY = np.float32(1), np.float32(1e-12)


class HmmFit(NamedTuple):
    """The HMM as fitted to a chunk."""

    is_uncertain: NDArray[np.uint8]  # by word
    probs: Floats  # by word and candidate of its text; set only for uncertain words
    switch_probs: Floats  # of a switch before each word; set only next to an uncertain word
    shares: Floats  # by candidate: its share of its text
    rates: Floats  # by kind of gap
    switch_density: float  # expected switches per word


class _Scratch(NamedTuple):
    """Working memory for `_run_em`."""

    beliefs: Floats  # two rows, by candidate
    counts: Floats  # expected words, by candidate
    pooled: Floats  # two rows, by slot; see `_pool_counts`
    groups: NDArray[np.uint8]  # by text: its row of `pooled`
    gaps: NDArray[np.int32]  # the number of gaps, by text and kind
    switches: Floats  # expected, by kind of gap
    exposures: Floats  # by kind of gap: the switches to expect if its rate were 1


class _Text(NamedTuple):
    """One text's part of the chunk's arrays."""

    # By word.
    words: Words
    scored: Scored
    proposed: NDArray[np.int16]
    is_uncertain: NDArray[np.uint8]
    probs: Floats
    switch_probs: Floats
    # By candidate.
    candidates: NDArray[np.void]
    shares: Floats
    counts: Floats


class _Round(NamedTuple):
    """What all the texts share in a round of EM."""

    rates: Floats  # by kind of gap
    switches: Floats  # the expected number so far, by kind of gap
    beliefs: Floats  # two rows of scratch, by candidate


@inner
def _mark_uncertain(text: _Text, cache: WordCache, params: Parameters, leads: Floats) -> None:
    """Marks the words near a proposed switch, or near a word that another candidate competes for.

    The smaller that candidate's share, the better it must fit the word. `leads` is scratch.
    """
    scored, proposed, is_uncertain = text.scored, text.proposed, text.is_uncertain
    candidates, shares = text.candidates, text.shares
    misfit, allowance = (
        as_int(STEPS * params.labelling.uncertain_misfit),
        np.float32(STEPS * params.labelling.uncertain_misfit_slack),
    )
    for candidate in range(len(candidates)):
        leads[candidate] = -STEPS * params.labelling.uncertain_lead * math.log(shares[candidate])
    previous = proposed[0]
    for index in range(len(scored)):
        costs = cache.costs[scored[index]]
        own = costs[np.uint32(candidates[np.uint16(proposed[index])].slot)]
        switches, contested, previous = proposed[index] != previous, False, proposed[index]
        bar = np.float32(own) + allowance * (own > misfit)
        for candidate in range(len(candidates)):
            rival = np.float32(costs[np.uint32(candidates[candidate].slot)]) + leads[candidate]
            contested |= (candidate != previous) & (rival < bar)
        if switches or contested:
            near = _NEAR_SWITCH if switches else _NEAR_WORD
            for each in range(np.uint64(max(index - near, 0)), np.uint64(min(index + near + 1, len(scored)))):
                is_uncertain[each] = True


@inner
def _rescaling_factor(number: np.float32) -> np.float32:
    """Returns the power of two that brings `number` near 1. A division would hold up every word."""
    return np.int32(_TWO_BIASES - (np.float32(number).view(np.int32) & _EXPONENT)).view(np.float32)


@inner
def _forward_backward(
    text: _Text, start: int, end: int, em: _Round, cache: WordCache, params: Parameters
) -> None:
    """Runs forward-backward over the text's words from `start` to `end`.

    The words on either side, if there are any, are fixed to their proposed candidates. The function fills the
    text's `probs` and `switch_probs`, and adds to its `counts` and to the round's `switches`.
    """
    words, scored = text.words[start:], text.scored[start:end]
    probs, switch_probs = text.probs[start:], text.switch_probs[start:]
    candidates, shares, counts = text.candidates, text.shares, text.counts
    rates, switches, scratch = em
    before = as_int(text.proposed[start - 1]) if start else -1
    after = as_int(text.proposed[end]) if end < len(text.scored) else -1

    size, beliefs, weighted, total = len(candidates), scratch[0], scratch[1], _ONE
    for each in range(size):
        beliefs[each] = shares[each] if before < 0 else each == before
    for index in range(len(scored)):
        costs, rate = cache.costs[scored[index]], rates[words[index].gap]
        scale = _rescaling_factor(total)
        kept, drawn, total = (_ONE - rate) * scale, rate * total * scale, np.float32(0)
        for each in range(size):
            likelihood = params.likelihood[costs[np.uint32(candidates[each].slot)]]
            probs[index, each] = beliefs[each] = (kept * beliefs[each] + drawn * shares[each]) * likelihood
            total += beliefs[each]

    drawn = np.float32(0)
    for each in range(size):
        weighted[each] = after < 0 or each == after  # the likelihood of all that follows, by candidate
        drawn += shares[each] * weighted[each]
    for index in range(len(scored) - 1, -1 - (before >= 0), -1):
        has_gap, place = after >= 0 or index + 1 < len(scored), np.uint64(max(index, 0))
        gap = words[np.uint64(index + 1)].gap if has_gap else 0
        costs, rate, scale = cache.costs[scored[place]], rates[gap], _rescaling_factor(drawn)
        kept, fresh = (_ONE - rate) * scale, rate * scale
        afresh, drawn, total, stayed = fresh * drawn, np.float32(0), np.float32(0), np.float32(0)
        for each in range(size):
            forward = probs[place, each] if index >= 0 else np.float32(each == before)
            stayed += forward * (kept + fresh * shares[each]) * weighted[each]
            backward = kept * weighted[each] + afresh
            beliefs[each] = forward * backward
            total += beliefs[each]
            weighted[each] = backward * params.likelihood[costs[np.uint32(candidates[each].slot)]]
            drawn += shares[each] * weighted[each]
        scale = _ONE / total
        switch_probs[np.uint64(index + 1)] = switch_prob = has_gap * (_ONE - stayed * scale)
        switches[gap] += switch_prob
        for each in range(size if index >= 0 else 0):
            probs[place, each] = prob = beliefs[each] * scale + _TINY
            counts[each] += prob


@inner
def _pool_counts(selection: Selection, state: ChunkState, scratch: _Scratch) -> tuple[float, float]:
    """Sums the counts of two groups of texts into the rows of `pooled`, and returns each row's total.

    The first group is the earlier chunks and the texts that are mostly in the main language. The other texts
    are pooled apart, so that the main language does not take over those that are wholly in another.
    """
    candidates, firsts, counts, pooled = (
        selection.candidates,
        selection.firsts,
        scratch.counts,
        scratch.pooled,
    )
    for candidate in candidates:
        pooled[0, candidate.slot], pooled[1, candidate.slot] = state.words[candidate.slot], 0
    main, apart = 0, 0.0
    for each in range(len(candidates)):
        main = each if candidates[each].words_seen > candidates[main].words_seen else main
    for number in range(len(firsts) - 1):
        leader = firsts[number]
        for each in range(firsts[number], firsts[number + 1]):
            leader = each if counts[each] > counts[leader] else leader
        group = as_int(
            len(firsts) > 2
            and leader < firsts[number + 1]
            and candidates[leader].slot != candidates[main].slot
        )
        scratch.groups[number] = group
        for each in range(firsts[number], firsts[number + 1]):
            pooled[group, candidates[each].slot] += counts[each]
            apart += group * counts[each]
    return selection.words_seen - apart, apart


@inner
def _set_shares(
    candidates: NDArray[np.void],
    counts: Floats,
    pooled: Floats,
    total: float,
    params: Parameters,
    shares: Floats,
) -> float:
    """Sets a text's `shares` from its `counts`, smoothed towards those of the other texts in its group.

    Returns the probability that two draws from the shares differ.
    """
    own = size = same = 0.0
    for each in range(len(candidates)):
        own += counts[each]
    for each in range(len(candidates)):
        elsewhere = max(pooled[candidates[each].slot] - counts[each], 0) / (
            max(total - own, 0) + params.labelling.share_pull
        )
        shares[each] = counts[each] + params.labelling.share_floor + params.labelling.share_pull * elsewhere
        size += shares[each]
    for each in range(len(candidates)):
        shares[each] /= size
        same += shares[each] * shares[each]
    return 1 - same


@inner
def _refit_rates(switches: Floats, exposures: Floats, params: Parameters, rates: Floats) -> bool:
    """The M step for the switch rates. Returns whether they have converged.

    Each rate is its prior times two factors, one for the whole chunk and one for its kind of gap. Each factor
    is a smoothed ratio of the switches found to those predicted.
    """
    seen = expected = total = params.labelling.overall_rate_prior
    for kind in range(_KINDS):
        seen, expected = seen + switches[kind], expected + params.rates[kind] * exposures[kind]
    moved = 0.0
    for kind in range(_KINDS):
        rate = params.rates[kind] * seen / expected
        rate *= (switches[kind] + params.labelling.gap_rate_prior) / (
            rate * exposures[kind] + params.labelling.gap_rate_prior
        )
        rate = min(max(rate, 1e-5), 0.95)
        moved, total = moved + abs(rate - rates[kind]) * exposures[kind], total + rate * exposures[kind]
        rates[kind] = rate
    return bool(moved < _CONVERGED * total)


@inner
def _expect_counts(text: _Text, em: _Round, cache: WordCache, params: Parameters) -> None:
    """The E step for one text: runs forward-backward over each stretch of uncertain words."""
    candidates, counts, size = text.candidates, text.counts, len(text.scored)
    for each in range(len(candidates)):
        counts[each] = candidates[each].words
    start = 0
    for index in range(size + 1):
        if index < size and text.is_uncertain[index]:
            counts[np.uint16(text.proposed[index])] -= 1
            continue
        if start < index:
            _forward_backward(text, start, index, em, cache, params)
        start = index + 1


@inner
def _run_em(
    chunk: ScoredChunk,
    selection: Selection,
    state: ChunkState,
    params: Parameters,
    hmm: HmmFit,
    scratch: _Scratch,
) -> None:
    """Fills the arrays of `hmm`, in rounds of expectation and maximisation."""
    words, texts, scored, cache = chunk
    candidates, firsts, proposed, _, _ = selection
    is_uncertain, probs, switch_probs, shares, rates, _ = hmm
    beliefs, counts, pooled, groups, gaps, switches, exposures = scratch
    em = _Round(rates, switches, beliefs)
    for kind in range(_KINDS):
        rates[kind] = state.rates[kind]
    for each in range(len(candidates)):
        counts[each] = candidates[each].words + candidates[each].gain / _NATS_PER_WORD

    for turn in range(_MAX_ROUNDS):
        for kind in range(_KINDS):
            switches[kind] = exposures[kind] = 0
        totals = _pool_counts(selection, state, scratch)
        for number in range(len(texts)):
            own = slice(firsts[number], firsts[number + 1])
            part = slice(texts[number].first, texts[number].last)
            if own.stop - own.start < 2:
                for each in range(own.start, own.stop):
                    shares[each] = 1
                continue
            group = groups[number]
            differing = np.float32(
                _set_shares(candidates[own], counts[own], pooled[group], totals[group], params, shares[own])
            )
            text = _Text(
                words[part], scored[part], proposed[part], is_uncertain[part], probs[part],
                switch_probs[part.start :], candidates[own], shares[own], counts[own],
            )  # fmt: skip
            if turn == 0:
                _mark_uncertain(text, cache, params, beliefs[0])
                for index in range(np.uint64(part.start + 1), np.uint64(part.stop)):
                    gaps[number, words[index].gap] += 1
            _expect_counts(text, em, cache, params)
            for kind in range(_KINDS):
                exposures[kind] += differing * gaps[number, kind]
        if _refit_rates(switches, exposures, params, rates):
            break


@kernel
def fit_hmm(chunk: ScoredChunk, selection: Selection, state: ChunkState, params: Parameters) -> HmmFit:
    """Fits the HMM to a chunk.

    EM starts from the last chunk's rates, so a text that keeps switching in the same way needs only one round
    for each chunk.

    Args:
        chunk: The words and their costs.
        selection: Each text's candidates.
        state: What the earlier chunks have shown.
        params: The weights and settings.
    """
    words, texts = chunk.words, chunk.texts
    widest = 1
    for number in range(len(texts)):
        widest = max(widest, selection.firsts[number + 1] - selection.firsts[number])
    is_uncertain, probs = np.zeros(len(words), np.uint8), np.empty((len(words), widest), np.float32)
    switch_probs, pooled = (
        np.empty(len(words) + 1, np.float32),
        np.empty((2, len(selection.prior)), np.float32),
    )
    by_candidate, by_kind = (
        np.empty((4, len(selection.candidates)), np.float32),
        np.empty((3, _KINDS), np.float32),
    )
    gaps, groups = np.zeros((len(texts), _KINDS), np.int32), np.empty(len(texts), np.uint8)
    scratch = _Scratch(by_candidate[2:], by_candidate[1], pooled, groups, gaps, by_kind[1], by_kind[2])
    hmm = HmmFit(is_uncertain, probs, switch_probs, by_candidate[0], by_kind[0], 0.0)
    _run_em(chunk, selection, state, params, hmm, scratch)
    switch_density = 0.0
    for switches in scratch.switches:
        switch_density += switches / (len(words) + 1)
    return HmmFit(is_uncertain, probs, switch_probs, hmm.shares, hmm.rates, switch_density)
