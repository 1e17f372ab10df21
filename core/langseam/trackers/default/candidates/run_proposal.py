"""One pass of Viterbi's algorithm over all the languages, which proposes runs of words in a few of them."""

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.word_cache import ECHO, Scored
from langseam.runtime.jit import Struct, as_int, capped_sum, inner, prefetch
from langseam.text.context import PAUSED
from langseam.text.words import Words

# A step is a few words that get one language.
STEP = np.dtype([("start", np.int32), ("cost", np.int16), ("leader", np.int16)])
FARTHEST = 255  # that a language can trail: the pass works in bytes, which go fastest
_GROUP = 4
_LONG_TEXT = 120  # words
_AHEAD = 12  # words whose costs are on their way from memory


@inner
def _entry(scored: Scored, index: int, end: int) -> np.uint16:
    return np.uint16(scored[np.uint64(index)]) if index < end else np.uint16(ECHO)


@inner
def propose(
    words: Words,
    scored: Scored,
    tolls: NDArray[np.uint8],
    lexicon: Struct,
    rules: Struct,
    behind: NDArray[np.uint8],
    steps: NDArray[np.void],
    path: NDArray[np.int16],
) -> None:
    """Fill `path` with slots. A language pays its toll to enter. `behind` and `steps` are scratch.

    A language needs a long stretch to be admitted to a long text, so there the words go in small groups.
    """
    costs, slots = lexicon.costs, rules.prior.shape[0]
    for slot in range(slots):
        behind[slot] = tolls[slot]  # how far each language's best path trails the best of all
    least, leader = np.uint8(0), 0
    size = _GROUP if len(words) > _LONG_TEXT else 1
    start = count = as_int(0)
    while start < len(words):
        end = limit = min(start + size, len(words))
        for index in range(start + _GROUP - 1, start, -1):  # a group ends early at any break
            end = index if index < limit and words[np.uint64(min(index, limit - 1))].gap > PAUSED else end
        for index in range(start + _AHEAD, start + _AHEAD + (_GROUP if size > 1 else 0)):
            for line in range(0, slots, 64):
                prefetch(costs[_entry(scored, index, len(words))], line)
        first, second = costs[_entry(scored, start, end)], costs[_entry(scored, start + 1, end)]
        third, fourth = costs[_entry(scored, start + 2, end)], costs[_entry(scored, start + 3, end)]
        switch = np.uint8(min(rules.switch[words[np.uint64(start)].gap], FARTHEST))
        earlier, lowest = least, np.uint8(FARTHEST)
        for slot in range(slots):
            added = capped_sum(capped_sum(first[slot], second[slot]), capped_sum(third[slot], fourth[slot]))
            cost = min(np.uint8(behind[slot] - earlier), capped_sum(switch, tolls[slot]))
            behind[slot] = cost = capped_sum(cost, max(added, rules.floor[slot]))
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

    # No pointers were kept: undoing each step shows where the path entered its language.
    end, trailing = len(words), 0
    for back in range(count - 1, -1, -1):
        step = steps[np.uint64(back)]
        start, total = as_int(step.start), trailing + step.cost
        trailing = total
        for index in range(np.uint64(start), np.uint64(end)):
            trailing -= costs[scored[index], np.uint64(leader)]
            path[index] = leader
        entry = rules.switch[words[np.uint64(start)].gap] + tolls[np.uint64(leader)]
        if back and (trailing == entry or total >= FARTHEST):  # past the cap, it may have come from anywhere
            leader, trailing = as_int(steps[back - 1].leader), 0
        end = start
