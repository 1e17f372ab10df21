"""Finds the ambiguous words, and updates their posteriors with the word classifier's output.

A word's *leader* is the candidate that the HMM prefers for it. The word is ambiguous if another candidate, a
*rival*, comes close. The classifier decides between the leader and one rival at a time. It sees only how the
two compare and not which languages they are, so it carries over to pairs that it was never fitted on.
"""

import math
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.hash_table import STEPS
from langseam.profiles.word_cache import REPEATED, Scored
from langseam.runtime.jit import as_int, inner, kernel
from langseam.runtime.structs import (
    Array,
    Float32,
    Int32,
    KernelStruct,
    dtype_of,
)
from langseam.trackers.default.candidates.selection import Selection
from langseam.trackers.default.hmm import Floats, HmmFit
from langseam.trackers.default.parameters import Parameters
from langseam.trackers.default.scored_chunk import ScoredChunk

OPTIONS = 3  # the most languages in a word's posterior
NO_OPTION = -1


class Ambiguity(KernelStruct):
    """A choice between two candidates for one word. They are numbered within the word's text."""

    word: Int32
    text: Int32
    majority: Int32  # the candidate with the larger share of the text
    minority: Int32
    rival: Int32  # whichever of the two the HMM does not prefer for this word


class Posterior(KernelStruct):
    """A word's probability of each language that it may have."""

    probs: Annotated[Array, np.float32, OPTIONS]
    slots: Annotated[Array, np.int16, OPTIONS + 1]  # those languages, ended by NO_OPTION
    surprisal: Float32  # of a switch before the word, in nats; 0 if the word classifier gave none


AMBIGUITY, POSTERIOR = dtype_of(Ambiguity, align=True), dtype_of(Posterior)
# The classifier's outputs: the log-odds that the word is in the minority candidate, that a switch comes
# before it, and that one comes after it.
MINORITY, SWITCH_BEFORE, SWITCH_AFTER = range(3)
Ambiguities = NDArray[np.void]
Posteriors = NDArray[np.void]
_FEW_TEXTS = 50  # a chunk with more uses the ambiguity margin for collections
_CLEAR_LEAD = 3 * STEPS  # a candidate in which the word costs this much less is always considered


@inner
def set_two_options(posterior: Posterior, chosen: int, other: int, log_odds: float) -> None:
    """Makes a `posterior` a choice of the slots `chosen` and `other`, with the `log_odds` of the first."""
    prob = 1 / (1 + math.exp(-log_odds))
    posterior.slots[0], posterior.slots[1], posterior.slots[2] = chosen, other, NO_OPTION
    posterior.probs[0], posterior.probs[1] = prob, 1 - prob


@kernel
def find_ambiguities(
    chunk: ScoredChunk, selection: Selection, hmm: HmmFit, params: Parameters
) -> tuple[Ambiguities, Posteriors]:
    """Finds each word's leader, and up to two rivals.

    Args:
        chunk: The words and their costs.
        selection: Each text's candidates.
        hmm: The fitted HMM.
        params: The weights and settings.

    Returns:
        The ambiguities in the order of their words, and posteriors that give each word wholly to its leader.
    """
    _, texts, scored, cache = chunk
    ambiguities, posteriors = (
        np.empty((OPTIONS - 1) * len(scored), AMBIGUITY),
        np.empty(len(scored), POSTERIOR),
    )
    count, probs = 0, hmm.probs
    least = math.exp(
        -(
            params.labelling.collection_ambiguity_margin
            if len(texts) > _FEW_TEXTS
            else params.labelling.ambiguity_margin
        )
    )
    for number in range(len(texts)):
        candidates = selection.candidates[selection.firsts[number] : selection.firsts[number + 1]]
        shares = hmm.shares[selection.firsts[number] :]
        for index in range(np.uint64(texts[number].first), np.uint64(texts[number].last)):
            leader = as_int(selection.proposed[index])
            if hmm.is_uncertain[index]:
                for each in range(len(candidates)):
                    leader = each if probs[index, each] > probs[index, leader] else leader
                costs, best, second = cache.costs[scored[index]], NO_OPTION, NO_OPTION
                for each in range(len(candidates) if scored[index] != REPEATED else 0):
                    leads = costs[candidates[each].slot] + _CLEAR_LEAD < costs[candidates[leader].slot]
                    bar = least if shares[each] < shares[leader] else least * least
                    if each == leader or not (leads or probs[index, each] > bar * probs[index, leader]):
                        continue
                    if best == NO_OPTION or probs[index, each] > probs[index, best]:
                        best, second = each, best
                    elif second == NO_OPTION or probs[index, each] > probs[index, second]:
                        second = each
                for rival in (best, second):
                    if rival != NO_OPTION:
                        ambiguity = ambiguities[count]
                        ambiguity.word, ambiguity.text, ambiguity.rival = index, number, rival
                        ambiguity.majority, ambiguity.minority = (
                            (leader, rival) if shares[rival] < shares[leader] else (rival, leader)
                        )
                        count += 1
            posterior = posteriors[index]
            posterior.surprisal = 0
            posterior.slots[0], posterior.slots[1] = candidates[np.uint64(leader)].slot, NO_OPTION
            posterior.probs[0] = 1
    return ambiguities[:count], posteriors


@kernel
def update_posteriors(
    ambiguities: Ambiguities,
    log_odds: Floats,
    scored: Scored,
    selection: Selection,
    params: Parameters,
    posteriors: Posteriors,
) -> None:
    """Adds each rival to its word's posterior, and sets the surprisal of a switch on either side.

    An immediate repetition of the word gets the same posterior.

    Args:
        ambiguities: From `find_ambiguities`.
        log_odds: The word classifier's, by output and ambiguity.
        scored: Each word's entry in the cache.
        selection: Each text's candidates.
        params: The weights and settings.
        posteriors: Each word's posterior, which is changed in place.
    """
    for row in range(len(ambiguities)):
        ambiguity = ambiguities[row]
        posterior, first = posteriors[ambiguity.word], selection.firsts[ambiguity.text]
        lead = min(max(log_odds[MINORITY, row] + params.labelling.minority_bias, -20), 20)
        prob = posterior.probs[0] * math.exp(lead if ambiguity.rival == ambiguity.minority else -lead)
        option = 1 if posterior.slots[1] == NO_OPTION else 2
        posterior.slots[option], posterior.slots[option + 1] = (
            selection.candidates[first + ambiguity.rival].slot,
            NO_OPTION,
        )
        posterior.probs[option] = prob
        for each in range(option + 1):
            posterior.probs[each] /= 1 + prob
        for side in range(min(len(scored) - ambiguity.word, 2) if option == 1 else 0):
            beside = posteriors[ambiguity.word + side]
            # `log1p` is far slower.
            surprisal = math.log(np.float32(1) + math.exp(-log_odds[SWITCH_BEFORE + side, row]))
            beside.surprisal = (beside.surprisal + surprisal) / 2 if beside.surprisal else surprisal
        echo = ambiguity.word + 1
        while echo < len(scored) and scored[echo] == REPEATED:
            posteriors[echo] = posterior
            posteriors[echo].surprisal = 0
            echo += 1
