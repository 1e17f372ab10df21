"""Counts how often the HMM gives each spelling to each language within a chunk."""

import numpy as np

from langseam.profiles.word_cache import REPEATED
from langseam.runtime.jit import allocating_inner, as_int, inner
from langseam.text.words import MIX
from langseam.trackers.default.candidates.selection import Selection
from langseam.trackers.default.hmm import Floats, HmmFit
from langseam.trackers.default.scored_chunk import ScoredChunk


@inner
def count_index(counts: Floats, key: np.uint64, slot: int) -> np.uint64:
    """Returns the index in `counts` for a spelling's `key` in the language `slot`. Indices may collide."""
    return np.uint64(((key + np.uint64(slot)) * MIX >> np.uint64(40)) & np.uint64(len(counts) - 1))


@allocating_inner
def count_spellings(chunk: ScoredChunk, selection: Selection, hmm: HmmFit) -> Floats:
    """Returns a hash table of expected counts, to be read with `count_index`. Only uncertain words count.

    Args:
        chunk: The words and their costs.
        selection: Each text's candidates.
        hmm: The fitted HMM.
    """
    words, texts, scored, _ = chunk
    size = 64
    while size < 4 * len(words):
        size *= 2
    counts = np.zeros(size, np.float32)
    for number in range(len(texts)):
        candidates = selection.candidates[selection.firsts[number] : selection.firsts[number + 1]]
        for index in range(np.uint64(texts[number].first), np.uint64(texts[number].last)):
            if hmm.is_uncertain[index] and scored[index] != REPEATED:
                for each in range(len(candidates)):
                    place = count_index(counts, words[index].key, as_int(candidates[each].slot))
                    counts[place] += hmm.probs[index, each]
    return counts
