"""What the window plots for the default tracker."""

import numpy as np
from numpy.typing import NDArray

from langseam.estimators import SDWE, MixtureWeights
from langseam.estimators.alarms import takeovers
from langseam.profiles.model import Model
from langseam.result import NO_LANGUAGE, UNKNOWN
from langseam.runtime.jit import Struct
from langseam.trackers.base import SCORE_LANE, Lane, Passage
from langseam.trackers.default.likelihoods import word_likelihoods
from langseam.trackers.default.pipeline import Workings
from langseam.trackers.default.word_classifier.posteriors import NO_OPTION, OPTIONS
from langseam.trackers.plotting import curve, in_chunk

ALARM_LEVEL = 0.7  # the weight that another language must reach to take over
_PRIOR = 0.03  # words' worth for each language: small, as one language mostly has all the weight
_URNS = 8


def weight_lane(passage: Passage, work: Workings, model: Model, lexicon: Struct, retention: float) -> Lane:
    """The weights of a mixture of the cast's languages, learnt word by word from the likelihoods alone."""
    slots = np.unique(work.cast.members["slot"])
    slots = slots.compress([model.tags[slot] not in (UNKNOWN, NO_LANGUAGE) for slot in slots])
    ends = work.words["end"].astype(np.int64) - 1  # a word is known at its last letter
    weights = np.empty((len(ends), 0))
    if len(slots) and len(ends):
        likelihoods = word_likelihoods(passage.codes, work.words, work.scored, slots, model, lexicon)
        weights = MixtureWeights(len(slots), prior=_PRIOR, retention=retention).feed(likelihoods)
    tags = [model.tags[slot] for slot in slots]
    return Lane(
        "language-weights",
        f"Markov mixture, λ = {retention:g}: language weights",
        [curve(tag, passage, ends, column, tag) for tag, column in zip(tags, weights.T, strict=False)],
        note="Learnt from the words so far.",
        forward=True,
        alarms=in_chunk(passage, ends[takeovers(weights, ALARM_LEVEL)]),
        shown=True,
    )


def _decided(work: Workings) -> NDArray[np.int32]:
    """Each word's slot."""
    return np.repeat(work.runs["slot"], work.runs["last"] - work.runs["first"])


def share_lane(passage: Passage, work: Workings, tags: tuple[str, ...], memory: int) -> Lane:
    """Each language's running share of the words, from the multinomial SDWE."""
    slots, path = np.unique(_decided(work), return_inverse=True)
    curves = []
    if len(path):
        urns = SDWE(len(slots), memory, urns=_URNS, blank=True, seed=passage.offset)
        if passage.start:
            urns.feed(np.full(memory, path[0]), at=[])
        shares = urns.feed(path)
        for index, slot in enumerate(slots):
            curves.append(curve(tags[slot], passage, work.words["start"], shares[:, index], tags[slot]))
    return Lane(
        "word-shares",
        f"SDWE, N = {memory}: share of words",
        curves,
        note="By the languages that were decided.",
    )


def score_lane(passage: Passage, work: Workings) -> Lane:
    """The labeller's chance that each word's language is not that of the word before.

    It is drawn above one half where the search placed a switch, and below elsewhere.
    """
    slots = work.verdicts["slots"][:, :OPTIONS]
    chances = np.where(np.logical_and.accumulate(slots != NO_OPTION, axis=1), work.verdicts["chances"], 0)
    shared = slots[1:, :, None] == slots[:-1, None, :]
    differs = 1 - (shared * chances[1:, :, None] * chances[:-1, None, :]).sum(axis=(1, 2))
    scores = np.zeros(len(slots))
    scores[1:] = np.where(np.diff(_decided(work)) != 0, differs.clip(0.51, 1), differs.clip(0, 0.49))
    scores[work.texts["first"][work.texts["first"] < len(scores)]] = 0
    return Lane(
        SCORE_LANE, "Labeller: switch score", [curve("score", passage, work.words["start"], scores)], 0.5
    )
