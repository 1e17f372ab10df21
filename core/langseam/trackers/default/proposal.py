"""One pass of Viterbi's algorithm over all the languages, which proposes runs of words in a few of them."""

import numpy as np
from numpy.typing import NDArray

from langseam.compiled import Struct, as_int, inner
from langseam.profiles.lexicon import ECHO, Scored
from langseam.text.context import PAUSED
from langseam.text.words import Words

# A step is a few words that get one language.
STEP = np.dtype([("start", np.int32), ("cost", np.int16), ("leader", np.int16)])
_GROUP = 4
_LONG_TEXT = 120  # words


@inner
def _entry(scored: Scored, index: int, end: int) -> np.uint16:
    return np.uint16(scored[np.uint64(index)]) if index < end else np.uint16(ECHO)


@inner
def propose(
    words: Words,
    scored: Scored,
    prior: NDArray[np.int16],
    lexicon: Struct,
    rules: Struct,
    behind: NDArray[np.int16],
    steps: NDArray[np.void],
    path: NDArray[np.int16],
) -> None:
    """Fill `path` with each word's slot. `behind` and `steps` are scratch.

    A language needs a long stretch to be admitted to a long text, so there the words go in small groups.
    """
    costs, slots = lexicon.costs, rules.prior.shape[0]
    for slot in range(slots):
        behind[slot] = prior[slot]  # how far each language's best path trails the best of all
    least, leader = np.int16(0), 0
    size = _GROUP if len(words) > _LONG_TEXT else 1
    start = count = as_int(0)
    while start < len(words):
        end = limit = min(start + size, len(words))
        for index in range(start + _GROUP - 1, start, -1):  # a group ends early at any break
            end = index if index < limit and words[np.uint64(min(index, limit - 1))].gap > PAUSED else end
        first, second = costs[_entry(scored, start, end)], costs[_entry(scored, start + 1, end)]
        third, fourth = costs[_entry(scored, start + 2, end)], costs[_entry(scored, start + 3, end)]
        switch = np.int16(rules.switch[words[np.uint64(start)].gap])
        earlier, least = least, np.int16(32_767)
        for slot in range(slots):
            cost = min(np.int16(behind[slot] - earlier), np.int16(switch + prior[slot]))
            cost = np.int16(cost + first[slot] + second[slot] + third[slot] + fourth[slot])
            behind[slot] = cost = max(cost, rules.floor[slot])
            least = min(least, cost)
        if behind[leader] != least:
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
        start = as_int(steps[np.uint64(back)].start)
        trailing += steps[np.uint64(back)].cost
        for index in range(np.uint64(start), np.uint64(end)):
            trailing -= costs[scored[index], np.uint64(leader)]
            path[index] = leader
        if back and trailing == rules.switch[words[np.uint64(start)].gap] + prior[np.uint64(leader)]:
            leader, trailing = as_int(steps[back - 1].leader), 0
        end = start
