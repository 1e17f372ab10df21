"""How often each spelling is in each language within the chunk, going by the habits."""

import numpy as np

from langseam.profiles.word_cache import ECHO, Scored
from langseam.runtime.jit import as_int, inner, part
from langseam.text.word_stage import Texts
from langseam.text.words import MIX, Words
from langseam.trackers.default.candidates.selection import Cast
from langseam.trackers.default.hmm import Floats, Habits


@inner
def use_of(uses: Floats, key: np.uint64, slot: int) -> np.uint64:
    """Where `uses` counts a spelling's words in one language."""
    return np.uint64(((key + np.uint64(slot)) * MIX >> np.uint64(40)) & np.uint64(len(uses) - 1))


@part
def count_uses(words: Words, texts: Texts, scored: Scored, cast: Cast, habits: Habits) -> Floats:
    """Of the words that are open to question."""
    size = 64
    while size < 4 * len(words):
        size *= 2
    uses = np.zeros(size, np.float32)
    for number in range(len(texts)):
        members = cast.members[cast.firsts[number] : cast.firsts[number + 1]]
        for index in range(np.uint64(texts[number].first), np.uint64(texts[number].last)):
            if habits.is_open[index] and scored[index] != ECHO:
                for each in range(len(members)):
                    place = use_of(uses, words[index].key, as_int(members[each].slot))
                    uses[place] += habits.chances[index, each]
    return uses
