"""Where sentences start, by their punctuation and the file's own boundaries. It loads no Numba."""

import numpy as np
from numpy.typing import NDArray

from langseam.boundaries import PARAGRAPH, Boundaries, Offsets, union
from langseam.text.codes import code_points

_CLOSER, _WIDE_CLOSER, _STOP, _WIDE_STOP, _CR, _LF, _PARAGRAPH_END = (1 << bit for bit in range(7))
_ROLES = np.zeros(0x110000, np.uint8)
for _role, _characters in {
    _CLOSER: "\"'”’»)]",
    _WIDE_CLOSER: "”」』）",
    _STOP: ".!?…؟۔।॥።",
    _WIDE_STOP: "。！？",
    _CR: "\r",
    _LF: "\n",
    _PARAGRAPH_END: "\u2029",
}.items():
    _ROLES[code_points(_characters)] |= _role

_MOST_CLOSERS, _MOST_SPACES = 8, 4
_SHORT_LINE = 40
_BLOCK, _MARGIN = 1 << 18, 64


def sentence_starts(text: str, boundaries: Boundaries | None = None) -> Offsets:
    """Rising offsets, each at or before a sentence's first word. The first sentence has none.

    A small letter after a stop shows an abbreviation, and after a long line that the line was wrapped.
    """
    found = [boundaries.offsets[boundaries.kinds >= PARAGRAPH] if boundaries else np.empty(0, np.int64)]
    for start in range(0, len(text), _BLOCK):
        first = max(start - _MARGIN, 0)
        starts = first + _starts(text[first : start + _BLOCK + _MARGIN])
        found.append(starts[(starts > start) & (starts <= start + _BLOCK)])
    return union(*found)


def _starts(text: str) -> Offsets:
    codes = code_points(text + "\0")  # so that there is something after every character
    characters, roles = codes.view("<U1"), _ROLES.take(codes)
    marks = np.flatnonzero(roles >= _STOP)
    stops, wide, lines = (
        marks[roles[marks] & role > 0] + 1 for role in (_STOP, _WIDE_STOP, _CR | _LF | _PARAGRAPH_END)
    )
    wide = wide[roles[wide] != _WIDE_STOP]
    for _ in range(_MOST_CLOSERS):
        stops += roles[stops] & _CLOSER > 0
        wide += roles[wide] & _WIDE_CLOSER > 0
    ends = np.concatenate([stops[np.strings.isspace(characters[stops])], wide, lines])
    following = ends.copy()
    for _ in range(_MOST_SPACES):
        following += np.strings.isspace(characters[following])
    return np.append(ends[~np.strings.islower(characters[following])], _after_short_lines(roles, lines))


def _after_short_lines(roles: NDArray[np.uint8], lines: Offsets) -> Offsets:
    """Of the offsets after each line end, those whose line was short. CRLF is judged at its CR."""
    later = lines[1:]
    is_crlf = (roles[later - 2] == _CR) & (roles[later - 1] == _LF)
    return later.compress((np.diff(lines) <= _SHORT_LINE) & ~is_crlf)
