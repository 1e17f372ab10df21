"""The places where a text's records, turns, paragraphs and italics start. It loads no Numba."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Offsets = NDArray[np.int64]

# The kinds, weakest first: italics or bold start or end, a paragraph starts, another speaker starts, and an
# unrelated text (such as the next row of a table) starts.
EMPHASIS, PARAGRAPH, TURN, RECORD = range(4)


class Boundaries(NamedTuple):
    """Offsets at which the file or the caller says that a new part starts, and the kind of each.

    The tracker makes a switch cheaper at a boundary. No span crosses a RECORD, and no switch is counted
    there.
    """

    offsets: Offsets  # rising
    kinds: NDArray[np.uint8]

    def between(self, start: int, end: int) -> "Boundaries":
        """The boundaries from `start` up to `end`, with offsets counted from `start`."""
        if not len(self.offsets):
            return NO_BOUNDARIES
        first, last = self.offsets.searchsorted((start, end))
        return Boundaries(self.offsets[first:last] - start, np.array(self.kinds[first:last], np.uint8))

    def followed_by(self, later: "Boundaries", offset: int) -> "Boundaries":
        """These boundaries, and then the `later` ones of a text that starts at `offset`."""
        return Boundaries(np.append(self.offsets, later.offsets + offset), np.append(self.kinds, later.kinds))

    @property
    def records(self) -> Offsets:
        """The offsets at which records start."""
        return self.offsets.compress(self.kinds == RECORD)


NO_BOUNDARIES = Boundaries(np.empty(0, np.int64), np.empty(0, np.uint8))


def union(*offsets: Offsets) -> Offsets:
    """Merge arrays of `offsets` into one, sorted and without repeats. NumPy's `union1d` is far slower."""
    merged = np.sort(np.concatenate(offsets), kind="stable")
    return merged.compress(np.diff(merged, prepend=merged[:1] - 1))
