"""The curves that the window plots for the default tracker. They play no part in its decisions."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from langseam.estimators import SDWE, MixtureWeights
from langseam.estimators.alarms import find_leader_changes
from langseam.profiles.model import Model
from langseam.result import NO_LANGUAGE, UNKNOWN
from langseam.trackers.base import SCORE_LANE, Lane, Passage
from langseam.trackers.default.likelihoods import word_likelihoods
from langseam.trackers.default.pipeline import StageOutputs
from langseam.trackers.default.word_classifier.posteriors import NO_OPTION, OPTIONS
from langseam.trackers.plotting import chunk_curve, chunk_positions

ALARM_LEVEL = 0.7  # the weight that another language must reach to take over
_PRIOR = 0.03  # each language's pseudo-count of words; small, as one language mostly has all the weight
_URNS = 8


def weight_lane(passage: Passage, outputs: StageOutputs, model: Model, cache: Any, retention: float) -> Lane:
    """Returns the weights of a mixture of the candidate languages, with an alarm where the leader changes.

    The weights are learnt word by word from the likelihoods alone, and not from the tracker's labels.

    Args:
        passage: The chunk, with the text on either side.
        outputs: What the stages made of the chunk.
        model: The language profiles.
        cache: Holds the words' costs.
        retention: The mixture's forgetting factor, λ.
    """
    slots = np.unique(outputs.selection.candidates["slot"])
    slots = slots.compress([model.tags[slot] not in (UNKNOWN, NO_LANGUAGE) for slot in slots])
    ends = outputs.words["end"].astype(np.int64) - 1  # a word is known at its last letter
    weights = np.empty((len(ends), 0))
    if len(slots) and len(ends):
        likelihoods = word_likelihoods(passage.codes, outputs.words, outputs.scored, slots, model, cache)
        weights = MixtureWeights(len(slots), prior=_PRIOR, retention=retention).feed(likelihoods)
    tags = [model.tags[slot] for slot in slots]
    return Lane(
        "language-weights",
        f"Markov mixture, retention λ = {retention:g}: language weights",
        [chunk_curve(tag, passage, ends, column, tag) for tag, column in zip(tags, weights.T, strict=False)],
        note="They follow a switch a few words late.",
        forward=True,
        alarms=chunk_positions(passage, ends[find_leader_changes(weights, ALARM_LEVEL)]),
        shown=True,
        parameters=("retention",),
    )


def _decided_slots(outputs: StageOutputs) -> NDArray[np.int32]:
    """Returns the slot that was decided for each word."""
    return np.repeat(outputs.runs["slot"], outputs.runs["last"] - outputs.runs["first"])


def share_lane(passage: Passage, outputs: StageOutputs, tags: tuple[str, ...], memory: int) -> Lane:
    """Returns each language's running share of the decided words, as the multinomial SDWE estimates it.

    Args:
        passage: The chunk, with the text on either side.
        outputs: What the stages made of the chunk.
        tags: Each slot's language tag.
        memory: The estimator's resolution, N. A larger one reacts more slowly.
    """
    slots, path = np.unique(_decided_slots(outputs), return_inverse=True)
    curves = []
    if len(path):
        urns = SDWE(len(slots), memory, urns=_URNS, blank=True, seed=passage.offset)
        if passage.start:
            urns.feed(np.full(memory, path[0]), at=[])
        shares = urns.feed(path)
        for index, slot in enumerate(slots):
            curves.append(
                chunk_curve(tags[slot], passage, outputs.words["start"], shares[:, index], tags[slot])
            )
    return Lane(
        "word-shares",
        f"SDWE, memory {memory} words: share of words",
        curves,
        note="It counts the words as the tracker labelled them.",
        parameters=("memory",),
    )


def score_lane(passage: Passage, outputs: StageOutputs) -> Lane:
    """Returns the probability, by the posteriors, that each word's language differs from the one before.

    It is clipped to lie above one half where decoding placed a switch, and below one half elsewhere.

    Args:
        passage: The chunk, with the text on either side.
        outputs: What the stages made of the chunk.
    """
    slots = outputs.posteriors["slots"][:, :OPTIONS]
    probs = np.where(np.logical_and.accumulate(slots != NO_OPTION, axis=1), outputs.posteriors["probs"], 0)
    shared = slots[1:, :, None] == slots[:-1, None, :]
    differs = 1 - (shared * probs[1:, :, None] * probs[:-1, None, :]).sum(axis=(1, 2))
    scores = np.zeros(len(slots))
    scores[1:] = np.where(np.diff(_decided_slots(outputs)) != 0, differs.clip(0.51, 1), differs.clip(0, 0.49))
    scores[outputs.texts["first"][outputs.texts["first"] < len(scores)]] = 0
    return Lane(
        SCORE_LANE,
        "Word classifier: switch score",
        [chunk_curve("score", passage, outputs.words["start"], scores)],
        threshold=0.5,
        note="It passes the threshold where the tracker finds a switch.",
        parameters=("unit", "sensitivity", "loans"),
    )
