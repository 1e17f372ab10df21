"""Chooses each word's language from its posterior, with a small cost for each switch (Viterbi, 1967)."""

import math

import numpy as np
from numpy.typing import NDArray

from langseam.runtime.jit import as_int, inner, kernel
from langseam.text.word_stage import Texts
from langseam.text.words import Words
from langseam.trackers.default.hmm import Floats
from langseam.trackers.default.parameters import Parameters
from langseam.trackers.default.word_classifier.posteriors import NO_OPTION, OPTIONS, Posteriors

Labels = NDArray[np.int16]  # each word's slot


@inner
def _best_path(posteriors: Posteriors, switch_costs: Floats, scores: Floats, labels: Labels) -> None:
    """Fills `labels` with the path that has most words expected right, less its switches' costs.

    `scores` is scratch.
    """
    for index in range(len(labels)):
        posterior, option = posteriors[index], 0
        while posterior.slots[option] != NO_OPTION:
            best = (
                _best_before(posteriors, index, as_int(posterior.slots[option]), switch_costs, scores)[1]
                if index
                else 0.0
            )
            scores[index, option] = best + posterior.probs[option]
            option += 1
    slot = as_int(NO_OPTION)
    for index in range(len(labels), 0, -1):
        slot = _best_before(posteriors, index, slot, switch_costs, scores)[0]
        labels[index - 1] = slot


@inner
def _best_before(
    posteriors: Posteriors, index: int, slot: int, switch_costs: Floats, scores: Floats
) -> tuple[int, float]:
    """Returns the best slot for the word before `index` if word `index` has `slot`, and the path's score."""
    posterior, chosen, best, option = posteriors[index - 1], 0, -np.inf, 0
    switch_cost = switch_costs[index] if slot != NO_OPTION else 0
    while posterior.slots[option] != NO_OPTION:
        score = scores[index - 1, option] - switch_cost * (posterior.slots[option] != slot)
        if score > best:
            chosen, best = as_int(posterior.slots[option]), score
        option += 1
    return chosen, best


@inner
def _vote(words: Words, letters: NDArray[np.int32], labels: Labels) -> None:
    """Gives all the words the language of most of their letters. `letters` is zeroed scratch."""
    winner = labels[0]
    for index in range(len(labels)):
        letters[labels[index]] += words[index].end - words[index].start
        winner = labels[index] if letters[labels[index]] > letters[winner] else winner
    for index in range(len(labels)):
        letters[labels[index]], labels[index] = 0, winner


@kernel
def decode(words: Words, texts: Texts, posteriors: Posteriors, rates: Floats, params: Parameters) -> Labels:
    """Returns each word's slot.

    A switch's cost grows with the square of its surprisal. If the unit is the sentence or the paragraph, each
    unit then takes the language of most of its letters.

    Args:
        words: The chunk's words.
        texts: The chunk's texts.
        posteriors: Each word's posterior.
        rates: The HMM's switch rates, which give the surprisal where the word classifier gave none.
        params: The weights and settings.
    """
    switch_costs = np.empty(len(words), np.float32)
    labels, scores = np.empty(len(words), np.int16), np.empty((len(words), OPTIONS), np.float32)
    for text in texts:
        start = as_int(text.first)
        for index in range(start, text.last):  # unambiguous words cut the text into short searches
            posterior = posteriors[np.uint64(index)]
            labels[np.uint64(index)], is_sure = posterior.slots[0], posterior.slots[1] == NO_OPTION
            if is_sure or index + 1 == text.last:
                if not is_sure or (start < index and posteriors[np.uint64(index - 1)].slots[1] != NO_OPTION):
                    for each in range(start, index + 1):
                        surprisal = posteriors[each].surprisal or -math.log(rates[words[each].gap])
                        switch_costs[each - start] = params.labelling.switch_cost_scale * surprisal**2
                    _best_path(posteriors[start:], switch_costs, scores, labels[start : index + 1])
                start = index
    if params.unit:
        letters, start = np.zeros(params.prior.shape[0], np.int32), 0
        for index in range(1, len(words) + 1):
            if index == len(words) or words[index].level >= params.unit:
                _vote(words[start:], letters, labels[start:index])
                start = index
    return labels
