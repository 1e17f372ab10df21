"""Finds where sentences start, for the summary and the exports. It loads no Numba.

It shares its rule for initials with the tracker, which finds sentence ends among its own words (context.py).
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from langseam.boundaries import PARAGRAPH, Boundaries, Offsets, union
from langseam.text.codes import Codes, code_points

_CLOSER, _WIDE_CLOSER, _STOP, _WIDE_STOP, _CR, _LF, _PARAGRAPH_END = (1 << bit for bit in range(7))
_FLAGS = np.zeros(0x110000, np.uint8)
for _flag, _characters in {
    _CLOSER: "\"'”’»)]",
    _WIDE_CLOSER: "”」』）",
    _STOP: ".!?…؟۔।॥።",
    _WIDE_STOP: "。！？",
    _CR: "\r",
    _LF: "\n",
    _PARAGRAPH_END: "\u2029",
}.items():
    _FLAGS[code_points(_characters)] |= _flag

_MOST_CLOSERS, _MOST_SPACES = 8, 4
_SHORT_LINE = 40  # characters; a line that is no longer than this was not wrapped
_LONGEST_INITIAL = 2  # letters
_FIRST_ACCENT, _LAST_ACCENT = 0x300, 0x36F
_BLOCK, _MARGIN = 1 << 18, 64


def is_initial(length: Any, has_capital: Any) -> Any:
    """Whether a word before a full stop is an initial or abbreviation, such as "J" or "Dr".

    That full stop ends no sentence, unless the line ends there too. The tracker compiles this function
    (context.py), and `sentence_starts` calls it with arrays.

    Args:
        length: The word's length in code points.
        has_capital: Whether any of its letters is a capital.
    """
    return has_capital & (length <= _LONGEST_INITIAL)


def sentence_starts(text: str, boundaries: Boundaries | None = None) -> Offsets:
    """Returns sorted offsets, each at or before a sentence's first word. The first sentence has none.

    A sentence ends at a stop or a line end, but not at the full stop of an initial. Nor does it end before a
    lower-case letter, which shows an abbreviation after a stop, and wrapping after a long line. The tracker
    differs there: it lets a language switch cheaply after such a stop, since chat often has no capitals.

    Args:
        text: The text.
        boundaries: The file's own boundaries, if any. Each paragraph and record starts a sentence.

    >>> sentence_starts("Dr. Smith left. We stayed.").tolist()
    [15]
    """
    found = [boundaries.offsets[boundaries.kinds >= PARAGRAPH] if boundaries else np.empty(0, np.int64)]
    for start in range(0, len(text), _BLOCK):
        first = max(start - _MARGIN, 0)
        starts = first + _starts(text[first : start + _BLOCK + _MARGIN])
        found.append(starts[(starts > start) & (starts <= start + _BLOCK)])
    return union(*found)


def _starts(text: str) -> Offsets:
    codes = code_points(text + "\0")  # so that there is something after every character
    characters, flags = codes.view("<U1"), _FLAGS.take(codes)
    marks = np.flatnonzero(flags >= _STOP)
    stops, wide, lines = (
        marks[flags[marks] & flag > 0] + 1 for flag in (_STOP, _WIDE_STOP, _CR | _LF | _PARAGRAPH_END)
    )
    wide = wide[flags[wide] != _WIDE_STOP]
    for _ in range(_MOST_CLOSERS):
        stops += flags[stops] & _CLOSER > 0
        wide += flags[wide] & _WIDE_CLOSER > 0
    stops = stops[np.strings.isspace(characters[stops])]
    stops = stops[~_follow_initials(codes, flags, stops)]
    ends = np.concatenate([stops, wide, lines])
    following = ends.copy()
    for _ in range(_MOST_SPACES):
        following += np.strings.isspace(characters[following])
    return np.append(ends[~np.strings.islower(characters[following])], _after_short_lines(flags, lines))


def _follow_initials(codes: Codes, flags: NDArray[np.uint8], ends: Offsets) -> NDArray[np.bool_]:
    """Which of `ends`, the offsets after stops, end the punctuation after an initial within a line."""
    characters = codes.view("<U1")
    dots = ends - 1
    for _ in range(_MOST_CLOSERS):  # back to the first punctuation mark
        if not (is_inside := flags[dots - 1] & (_STOP | _CLOSER) > 0).any():
            break
        dots -= is_inside

    length, has_capital = np.zeros(len(ends), np.int64), np.zeros(len(ends), np.bool_)
    in_word = characters[dots] == "."
    for back in range(1, _LONGEST_INITIAL + 2):
        places = np.maximum(dots - back, -1)  # the text ends with a character that is no letter
        before = characters[places]
        is_capital = np.strings.isupper(before)
        has_capital &= ~(in_word & np.strings.isdigit(before))  # "3D" is no word to the tracker
        is_accent = (codes[places] >= _FIRST_ACCENT) & (codes[places] <= _LAST_ACCENT)
        in_word &= is_capital | np.strings.islower(before) | is_accent
        length += in_word
        has_capital |= in_word & is_capital
    found: NDArray[np.bool_] = is_initial(length, has_capital)

    following = ends[found]
    for _ in range(_MOST_SPACES):
        following += np.strings.isspace(characters[following]) & (flags[following] < _CR)
    found[found] = flags[following] < _CR
    return found


def _after_short_lines(flags: NDArray[np.uint8], lines: Offsets) -> Offsets:
    """Returns those of `lines`, the offsets after line ends, whose line was short. CRLF counts at its CR."""
    later = lines[1:]
    is_crlf = (flags[later - 2] == _CR) & (flags[later - 1] == _LF)
    return later.compress((np.diff(lines) <= _SHORT_LINE) & ~is_crlf)
