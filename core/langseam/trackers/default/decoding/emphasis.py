"""Relabels short emphasised phrases, because writers set foreign phrases in italics.

A short phrase between two changes of emphasis takes the candidate that its own words fit best. It pays
nothing for switching, and the neighbouring words have no influence.
"""

import math

import numpy as np

from langseam.profiles.hash_table import STEPS
from langseam.profiles.word_cache import Scored, WordCache
from langseam.runtime.jit import as_int, inner, kernel
from langseam.text.words import EMPHASIS_EDGE
from langseam.trackers.default.candidates.selection import Selection
from langseam.trackers.default.decoding.viterbi import Labels
from langseam.trackers.default.parameters import Parameters
from langseam.trackers.default.scored_chunk import ScoredChunk
from langseam.trackers.default.word_classifier.posteriors import NO_OPTION, Posteriors

_LONGEST = 8  # words
_LEAD = 1  # nats by which the best candidate must beat the language of the word after the phrase


@inner
def _cost(scored: Scored, slot: int, cache: WordCache) -> int:
    total = 0
    for entry in scored:
        total += cache.costs[entry][slot]
    return total


@kernel
def weigh_emphasis(
    chunk: ScoredChunk, selection: Selection, params: Parameters, posteriors: Posteriors, labels: Labels
) -> None:
    """Relabels the emphasised phrases that fit another candidate clearly better, if the unit is the word.

    Args:
        chunk: The words and their costs.
        selection: Each text's candidates.
        params: The weights and settings.
        posteriors: Each word's posterior, which is changed in place.
        labels: Each word's slot, which is changed in place.
    """
    words, texts, scored, cache = chunk
    for number in range(0 if params.unit else len(texts)):
        candidates, start = selection.candidates[selection.firsts[number] : selection.firsts[number + 1]], -1
        for end in range(as_int(texts[number].first), texts[number].last):
            if not words[np.uint64(end)].between & EMPHASIS_EDGE:
                continue
            if start >= 0 and end - start <= _LONGEST:
                around = best = as_int(labels[end])
                usual = least = _cost(scored[start:end], around, cache)
                for candidate in candidates:
                    cost = _cost(scored[start:end], as_int(candidate.slot), cache)
                    if candidate.slot and cost < least:
                        best, least = as_int(candidate.slot), cost
                if usual - least > _LEAD * STEPS:
                    prob = 1 / (1 + math.exp((least - usual) / STEPS))
                    for index in range(start, end):
                        posterior = posteriors[index]
                        labels[index] = posterior.slots[0] = best
                        posterior.slots[1], posterior.slots[2] = around, NO_OPTION
                        posterior.probs[0], posterior.probs[1] = prob, 1 - prob
            start = end
