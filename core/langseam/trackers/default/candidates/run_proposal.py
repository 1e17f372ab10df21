"""Proposes runs of words in one language, with one pass of Viterbi's algorithm over all languages."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.word_cache import REPEATED, Scored, WordCache
from langseam.runtime.jit import as_int, capped_sum, inner, prefetch
from langseam.runtime.structs import (
    Int16,
    Int32,
    KernelStruct,
    dtype_of,
)
from langseam.text.context import PAUSED
from langseam.text.words import Words
from langseam.trackers.default.parameters import MAX_BEHIND, Parameters


class _Step(KernelStruct):
    """A step of the forward pass: one word, or a few neighbours that get the same language."""

    start: Int32  # its first word
    cost: Int16  # what the step adds to the best path's cost
    leader: Int16  # the slot in which the best path ends


VITERBI_STEP = dtype_of(_Step)


class ProposalScratch(NamedTuple):
    """Working memory for `propose_runs`."""

    behind: NDArray[np.uint8]  # by slot: how far the best path that ends there trails the best of all
    steps: NDArray[np.void]  # of VITERBI_STEP, with room for one a word


_GROUP = 4  # the most words in a step
_LONG_TEXT = 120  # words
_AHEAD = 12  # how many words ahead the costs are prefetched


@inner
def _cache_entry(scored: Scored, index: int, end: int) -> np.uint16:
    """Returns a word's entry in the cache, or from `end` on the entry REPEATED, which costs nothing."""
    return np.uint16(scored[np.uint64(index)]) if index < end else np.uint16(REPEATED)


@inner
def propose_runs(
    words: Words,
    scored: Scored,
    priors: tuple[NDArray[np.uint8], NDArray[np.uint8]],
    cache: WordCache,
    params: Parameters,
    scratch: ProposalScratch,
    path: NDArray[np.int16],
) -> None:
    """Finds the cheapest sequence of languages for one text.

    A path pays for each word, and at each switch for the kind of gap and the language that it enters. In a
    long text only long runs are selected anyway, so there the words are taken in small groups, which is
    faster.

    Args:
        words: The text's words.
        scored: Each word's entry in the cache.
        priors: By slot: the cost of starting in the language, and that of switching into it.
        cache: Holds the words' costs.
        params: The weights and settings.
        scratch: Working memory.
        path: Receives each word's slot.
    """
    (opening_costs, entry_costs), (behind, steps) = priors, scratch
    costs, slots = cache.costs, params.prior.shape[0]
    for slot in range(slots):
        behind[slot] = opening_costs[slot]
    least, leader = np.uint8(0), 0
    size = _GROUP if len(words) > _LONG_TEXT else 1
    start = count = as_int(0)
    while start < len(words):
        end = limit = min(start + size, len(words))
        for index in range(start + _GROUP - 1, start, -1):  # a group ends early at any break
            end = index if index < limit and words[np.uint64(min(index, limit - 1))].gap > PAUSED else end
        for index in range(start + _AHEAD, start + _AHEAD + (_GROUP if size > 1 else 0)):
            for line in range(0, slots, 64):
                prefetch(costs[_cache_entry(scored, index, len(words))], line)
        first, second = costs[_cache_entry(scored, start, end)], costs[_cache_entry(scored, start + 1, end)]
        third, fourth = (
            costs[_cache_entry(scored, start + 2, end)],
            costs[_cache_entry(scored, start + 3, end)],
        )
        switch = np.uint8(min(params.switch_costs[words[np.uint64(start)].gap], MAX_BEHIND))
        earlier, lowest = least, np.uint8(MAX_BEHIND)
        for slot in range(slots):
            added = capped_sum(capped_sum(first[slot], second[slot]), capped_sum(third[slot], fourth[slot]))
            cost = min(np.uint8(behind[slot] - earlier), capped_sum(switch, entry_costs[slot]))
            behind[slot] = cost = capped_sum(cost, max(added, params.floor[slot]))
            lowest = min(lowest, cost)
        # The leader seldom changes, so the next step need not wait for `lowest`.
        least = behind[np.uint64(leader)]
        if lowest < least:
            least = lowest
            found = np.int16(slots)
            for slot in range(slots):
                found = min(found, np.int16(slot) if behind[slot] == least else np.int16(slots))
            leader = as_int(found)
        step = steps[np.uint64(count)]
        step.leader, step.cost, step.start = leader, least, start
        start, count = end, count + 1

    # No back-pointers were kept. Undoing each step shows where the path entered its language.
    end, trailing = len(words), 0
    for back in range(count - 1, -1, -1):
        step = steps[np.uint64(back)]
        start, total = as_int(step.start), trailing + step.cost
        trailing = total
        for index in range(np.uint64(start), np.uint64(end)):
            trailing -= costs[scored[index], np.uint64(leader)]
            path[index] = leader
        switch_cost = params.switch_costs[words[np.uint64(start)].gap] + entry_costs[np.uint64(leader)]
        if back and (trailing == switch_cost or total >= MAX_BEHIND):  # a capped cost hides its origin
            leader, trailing = as_int(steps[back - 1].leader), 0
        end = start
