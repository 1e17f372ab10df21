"""From arrays over a passage to what is plotted for its chunk."""

import numpy as np
from numpy.typing import NDArray

from langseam.estimators.base import Integers, Reals
from langseam.trackers.base import Curve, Passage


def curve(
    label: str, passage: Passage, offsets: Integers, values: Reals, language: str | None = None
) -> Curve:
    """The part of a curve over the passage that lies in its chunk."""
    start, end = np.searchsorted(offsets, [passage.start, passage.end])
    return Curve(label, in_chunk(passage, offsets), values[start:end].astype(np.float32), language)


def in_chunk(passage: Passage, offsets: Integers) -> NDArray[np.float64]:
    """Those of the rising offsets that lie in the chunk, as positions in the whole text."""
    start, end = np.searchsorted(offsets, [passage.start, passage.end])
    return offsets[start:end].astype(np.float64) + passage.offset
