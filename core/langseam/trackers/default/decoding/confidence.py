"""Groups the labelled words into runs of one language, and gives each run and switch a confidence."""

import numpy as np
from numpy.typing import NDArray

from langseam.runtime.jit import as_int, inner, kernel
from langseam.runtime.structs import (
    Float32,
    Int32,
    KernelStruct,
    dtype_of,
)
from langseam.text.word_stage import Texts
from langseam.trackers.default.candidates.selection import Selection
from langseam.trackers.default.decoding.viterbi import Labels
from langseam.trackers.default.language_classifier.presence import Presences
from langseam.trackers.default.word_classifier.posteriors import NO_OPTION, Posterior, Posteriors


class Run(KernelStruct):
    """Consecutive words of one text that were given the same language."""

    first: Int32  # its first word
    last: Int32  # exclusive
    text: Int32
    slot: Int32
    confidence: Float32
    switch_confidence: Float32  # of the switch at its start


RUN = dtype_of(Run)
Runs = NDArray[np.void]
_MAX_CONFIDENCE = 0.999
_OVERRULED_PENALTY = 0.1  # the most confidence that one improbable word takes from a long run


@inner
def prob_of(posterior: Posterior, slot: int) -> np.float32:
    """Returns a word's probability of the language `slot`, from its `posterior`."""
    option = 0
    while posterior.slots[option] != NO_OPTION:
        if posterior.slots[option] == slot:
            return np.float32(posterior.probs[option])
        option += 1
    return np.float32(0)


@kernel
def word_confidences(
    texts: Texts,
    selection: Selection,
    presences: Presences,
    posteriors: Posteriors,
    labels: Labels,
    is_relabelled: NDArray[np.bool_],
) -> NDArray[np.float32]:
    """Returns how likely each word's language is to be right. The arguments are those of `find_runs`."""
    confidences, probs_right = np.empty(len(labels), np.float32), np.empty(len(selection.prior), np.float32)
    for number in range(len(texts)):
        for each in range(selection.firsts[number], selection.firsts[number + 1]):
            probs_right[selection.candidates[each].slot] = presences[each].confidence
        for index in range(texts[number].first, texts[number].last):
            prob_right = 1 if is_relabelled[index] else probs_right[labels[index]]
            confidences[index] = min(
                prob_right * prob_of(posteriors[index], as_int(labels[index])), _MAX_CONFIDENCE
            )
    return confidences


@kernel
def find_runs(
    texts: Texts,
    selection: Selection,
    presences: Presences,
    posteriors: Posteriors,
    labels: Labels,
    is_relabelled: NDArray[np.bool_],
) -> Runs:
    """Returns the runs of words in one language, in order.

    A run's confidence is the share of its words that are expected to be right, with a lower ceiling if any
    one word is improbable. A switch's confidence is the product of the probabilities of the words on its two
    sides, and at most the confidence of either run.

    Args:
        texts: The chunk's texts.
        selection: Each text's candidates.
        presences: Each candidate's presence.
        posteriors: Each word's posterior.
        labels: Each word's slot.
        is_relabelled: Whether each word has its label from a stage after decoding, and may be no candidate.
    """
    runs, count, candidate_of = np.empty(len(labels), RUN), 0, np.empty(len(selection.prior), np.int32)
    for number in range(len(texts)):
        for each in range(selection.firsts[number], selection.firsts[number + 1]):
            candidate_of[selection.candidates[each].slot] = each
        index, last, last_prob = as_int(texts[number].first), texts[number].last, np.float32(1)
        while index < last:
            run, prob_before = runs[count], last_prob
            run.first, run.text = index, number
            run.slot = labels[index] if is_relabelled[index] else presences[candidate_of[labels[index]]].slot
            total, least = np.float32(0), np.float32(1)
            first_prob = prob_of(posteriors[index], as_int(labels[index]))
            while index < last:
                reported = slot = as_int(labels[np.uint64(index)])
                prob_right = np.float32(1)
                if not is_relabelled[np.uint64(index)]:
                    presence = presences[candidate_of[np.uint64(slot)]]
                    reported, prob_right = as_int(presence.slot), np.float32(presence.confidence)
                if reported != run.slot:
                    break
                prob = prob_of(posteriors[np.uint64(index)], slot)
                total, least, index = total + prob * prob_right, min(least, prob), index + 1
                last_prob = prob
            run.last, ceiling = (
                index,
                _MAX_CONFIDENCE - _OVERRULED_PENALTY * min(np.float64(4 - 4 * least), 1.0),
            )
            run.confidence = min(total / (index - run.first), ceiling)
            before = runs[max(count - 1, 0)]
            run.switch_confidence = min(run.confidence, before.confidence, first_prob * prob_before)
            count += 1
    return runs[:count]
