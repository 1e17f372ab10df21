"""Where the parts of a text meet, as its file or its caller knows. It loads no Numba."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Offsets = NDArray[np.int64]

# Italics or the like start or end; a true paragraph break; a new speaker; an unrelated text starts.
EMPHASIS, PARAGRAPH, TURN, RECORD = range(4)


class Boundaries(NamedTuple):
    """Each offset is where a part starts. No span crosses a RECORD, and no switch is counted there."""

    offsets: Offsets  # rising
    kinds: NDArray[np.uint8]

    def between(self, start: int, end: int) -> "Boundaries":
        """Those in `start:end`, counted from `start`."""
        if not len(self.offsets):
            return NO_BOUNDARIES
        first, last = self.offsets.searchsorted((start, end))
        return Boundaries(self.offsets[first:last] - start, np.array(self.kinds[first:last], np.uint8))

    def followed_by(self, later: "Boundaries", offset: int) -> "Boundaries":
        """With those of a text that starts at `offset`."""
        return Boundaries(np.append(self.offsets, later.offsets + offset), np.append(self.kinds, later.kinds))

    @property
    def records(self) -> Offsets:
        return self.offsets.compress(self.kinds == RECORD)


NO_BOUNDARIES = Boundaries(np.empty(0, np.int64), np.empty(0, np.uint8))


def union(*offsets: Offsets) -> Offsets:
    """Rising, and each once. NumPy's `union1d` hashes them, which takes many times as long as merging."""
    merged = np.sort(np.concatenate(offsets), kind="stable")
    return merged.compress(np.diff(merged, prepend=merged[:1] - 1))
