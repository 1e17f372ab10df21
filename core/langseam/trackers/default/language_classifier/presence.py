"""Applies the language classifier's output to the candidates and the words' posteriors.

The word classifier assumes that every candidate is present. But a candidate may be *spurious*: its words
really belong to another candidate. Or it may only be the nearest match to a language that has no profile.
"""

import math

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.model import UNKNOWN_SLOT, ProfileModel
from langseam.runtime.jit import as_int, inner, kernel
from langseam.runtime.structs import (
    Float32,
    Int32,
    KernelStruct,
    dtype_of,
)
from langseam.text.word_stage import Texts
from langseam.trackers.default.candidates.selection import Selection
from langseam.trackers.default.hmm import Floats
from langseam.trackers.default.language_classifier.statistics import Statistics, StatisticsArray
from langseam.trackers.default.parameters import Parameters
from langseam.trackers.default.word_classifier.posteriors import NO_OPTION, OPTIONS, Posterior, Posteriors


class Presence(KernelStruct):
    """The language classifier's conclusion about one candidate of one text."""

    prob_present: Float32  # that it is not spurious
    confidence: Float32  # that `slot` is the right language, if it is not spurious
    slot: Int32  # the language to report: its own, or `und`


PRESENCE = dtype_of(Presence)
Presences = NDArray[np.void]
# The classifier's outputs: the log-odds that a candidate is not spurious, that it is the right language for
# its words, and that they are in a language with no profile.
PRESENT, RIGHT, UNKNOWN = range(3)
# A candidate is reported as `und` if it has at least so many words, and those log-odds exceed this.
_FEWEST_UNKNOWN, _UNKNOWN_ODDS = 8, 2.0
_TOO_FEW_WORDS = 3  # to make a language clear, since one rare spelling may fit a relative better
_CERTAIN = 0.97  # a higher probability of presence is rounded up to 1
_SUREST_BY_NEIGHBOURS = 0.85  # the most confidence in a record's language, where it would lose by itself


@inner
def _sigmoid(log_odds: float) -> float:
    return 1 / (1 + math.exp(min(-log_odds, 30)))


@inner
def _is_clear(own: Statistics, host: Statistics, params: Parameters) -> bool:
    """Whether a candidate clearly has most of its text, and so is present whatever the other texts use."""
    # Names alone must not make it so. But `plain` counts only a sample of a long text, so both are compared.
    has_most = own.words > host.words and own.plain > max(host.plain, _TOO_FEW_WORDS)
    return bool(has_most and own.own_margin > params.labelling.clear_margin)


@kernel
def estimate_presence(
    selection: Selection,
    statistics: StatisticsArray,
    log_odds: Floats,
    model: ProfileModel,
    params: Parameters,
) -> Presences:
    """Returns a `Presence` for each candidate. Each text's likeliest candidate is taken to be present.

    Args:
        selection: Each text's candidates.
        statistics: Each candidate's statistics.
        log_odds: The language classifier's, by output and candidate that claims a word.
        model: The language profiles.
        params: The weights and settings.
    """
    presences, row = np.empty(len(statistics), PRESENCE), 0
    for number in range(len(selection.firsts) - 1):
        anchor = selection.firsts[number]
        for each in range(anchor, selection.firsts[number + 1]):
            presence = presences[each]
            presence.slot, presence.prob_present, presence.confidence = (
                selection.candidates[each].slot,
                0,
                0.5,
            )
            if statistics[each].words:
                own, row = log_odds[:, row], row + 1
                presence.prob_present = _sigmoid(own[PRESENT] + params.labelling.presence_bias)
                presence.confidence = _sigmoid(own[RIGHT])
                is_long = statistics[each].words >= _FEWEST_UNKNOWN
                if own[UNKNOWN] > _UNKNOWN_ODDS and is_long and not model.is_taught[presence.slot]:
                    presence.slot, presence.confidence = UNKNOWN_SLOT, _sigmoid(own[UNKNOWN])
                # Words in a script that no profile has cannot belong to another candidate.
                has_unknown_script = (
                    presence.slot == UNKNOWN_SLOT and not model.script_size[statistics[each].script]
                )
                is_clear = _is_clear(statistics[each], statistics[statistics[each].host], params)
                if presence.prob_present > _CERTAIN or has_unknown_script or is_clear:
                    presence.prob_present = 1
                anchor = each if presence.prob_present > presences[anchor].prob_present else anchor
        if anchor < selection.firsts[number + 1]:
            presence = presences[anchor]
            presence.prob_present = 1
            if (
                len(selection.firsts) > 2
                and statistics[anchor].own_margin < 0
                and presence.slot != UNKNOWN_SLOT
            ):
                presence.confidence = min(presence.confidence, _SUREST_BY_NEIGHBOURS)
    return presences


@inner
def _discount(posterior: Posterior, neighbour: int, probs_present: Floats) -> None:
    """Scales one word's probabilities by each language's probability of presence.

    What a language loses goes to the word's likeliest language among those more surely present. If the word
    has none, it goes to the slot `neighbour`.
    """
    size = 1
    while posterior.slots[size] != NO_OPTION:
        size += 1
    for option in range(size):
        prob_present, receiver = probs_present[posterior.slots[option]], size
        if prob_present == 1:
            continue
        for other in range(size):
            if probs_present[posterior.slots[other]] > prob_present and (
                receiver == size or posterior.probs[other] > posterior.probs[receiver]
            ):
                receiver = other
        if receiver == size:
            if size == OPTIONS:
                continue
            posterior.slots[size], posterior.slots[size + 1], posterior.probs[size] = neighbour, NO_OPTION, 0
            size += 1
        posterior.probs[receiver] += (1 - prob_present) * posterior.probs[option]
        posterior.probs[option] *= prob_present


@kernel
def discount_posteriors(
    texts: Texts, selection: Selection, presences: Presences, posteriors: Posteriors
) -> None:
    """Moves probability from the candidates that may be spurious to the others, in place.

    Args:
        texts: The chunk's texts.
        selection: Each text's candidates.
        presences: Each candidate's presence.
        posteriors: Each word's posterior.
    """
    probs_present = np.empty(len(selection.prior), np.float32)
    for number in range(len(texts)):
        # The neighbour is the most recent language that is certainly present.
        neighbour, has_uncertain = as_int(0), False
        for each in range(selection.firsts[number + 1] - 1, selection.firsts[number] - 1, -1):
            slot = as_int(selection.candidates[each].slot)
            probs_present[slot] = prob_present = presences[each].prob_present
            neighbour, has_uncertain = (
                slot if prob_present == 1 else neighbour,
                has_uncertain or prob_present < 1,
            )
        for index in range(np.uint64(texts[number].first), np.uint64(texts[number].last * has_uncertain)):
            posterior = posteriors[index]
            if probs_present[np.uint16(posterior.slots[0])] == 1:
                neighbour = as_int(posterior.slots[0])
                if posterior.slots[1] == NO_OPTION:
                    continue
            _discount(posterior, neighbour, probs_present)
