"""What the window plots for the default tracker."""

import numpy as np
from numpy.typing import NDArray

from langseam.estimators import SDWE
from langseam.trackers.base import SCORE_LANE, Curve, Lane, Passage
from langseam.trackers.default.labeller import NO_OPTION, OPTIONS
from langseam.trackers.default.stages import Workings

_URNS = 8


def _curve(
    label: str, passage: Passage, work: Workings, values: NDArray[np.float64], language: str | None = None
) -> Curve:
    starts = work.words["start"]
    inside = (starts >= passage.start) & (starts < passage.end)
    return Curve(
        label, starts[inside] + np.float64(passage.offset), values[inside].astype(np.float32), language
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
            curves.append(_curve(tags[slot], passage, work, shares[:, index], tags[slot]))
    return Lane("Share of words", curves, (0, 1), name="word-shares", shown=True)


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
        "Switch score", [_curve("score", passage, work, scores)], (0, 1), 0.5, name=SCORE_LANE, shown=True
    )
