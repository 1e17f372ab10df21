"""Cuts arrays that cover a whole passage down to its chunk, for the plot."""

import numpy as np
from numpy.typing import NDArray

from langseam.estimators.base import Integers, Reals
from langseam.trackers.base import Curve, Passage


def chunk_curve(
    label: str, passage: Passage, offsets: Integers, values: Reals, language: str | None = None
) -> Curve:
    """Returns the part of a curve that lies in a passage's chunk.

    Args:
        label: The curve's name.
        passage: The chunk and its context.
        offsets: Rising indices of `passage.codes`.
        values: The value at each offset.
        language: The tag of the language whose colour the curve takes, if any.
    """
    start, end = np.searchsorted(offsets, [passage.start, passage.end])
    return Curve(label, chunk_positions(passage, offsets), values[start:end].astype(np.float32), language)


def chunk_positions(passage: Passage, offsets: Integers) -> NDArray[np.float64]:
    """Returns the rising `offsets` that lie in the chunk of `passage`, as positions in the whole text."""
    start, end = np.searchsorted(offsets, [passage.start, passage.end])
    return offsets[start:end].astype(np.float64) + passage.offset
