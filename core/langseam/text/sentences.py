"""Where sentences start, by their punctuation and the file's own boundaries. It loads no Numba."""

import re

import numpy as np
from numpy.typing import NDArray

from langseam.boundaries import PARAGRAPH, Boundaries, union

_STOPS = ".!?…؟۔।॥።"
# It starts with one class of characters, which is the quickest to search for. Only the last stop of a run is
# tried further, so a run costs no more than its length.
_END = re.compile(
    rf"[{_STOPS}。！？\r\n\u2029]"
    rf"(?:(?<=[{_STOPS}])[\"'”’»)\]]*+(?=\s)|(?<=[。！？])[。！？]*+[”」』）]*+|(?<=[\r\n\u2029]))"
    r"(?=\s{0,4}+(.?))"
)
_SHORT_LINE = 40


def sentence_starts(text: str, boundaries: Boundaries | None = None) -> NDArray[np.int64]:
    """Rising offsets, each at or before a sentence's first word. The first sentence has none.

    A small letter after a stop shows an abbreviation, and after a long line that the line was wrapped.
    """
    starts = [
        found.end()
        for found in _END.finditer(text)
        if not found[1].islower() or (found[0].isspace() and _ends_short_line(text, found.start()))
    ]
    own = boundaries.offsets[boundaries.kinds >= PARAGRAPH] if boundaries else ()
    return union(np.array(starts, np.int64), np.array(own, np.int64))


def _ends_short_line(text: str, offset: int) -> bool:
    if text[offset - 1 : offset + 1] == "\r\n":
        return False  # it was judged at the CR
    line = text[max(offset - _SHORT_LINE, 0) : offset]
    return "\n" in line or "\r" in line
