"""The rule for where a sentence ends. It loads no Numba.

A sentence may end at a stop, unless that is the full stop of an initial, and at a line end, unless the line
was only wrapped. `STOPS`, `is_initial` and `is_wrapped` define those terms. The default tracker compiles
them into its pass over the words (context.py), and everything else calls the functions at the end.
"""

import unicodedata
from typing import Any

import numpy as np
from numpy.typing import NDArray

from langseam.boundaries import PARAGRAPH, Boundaries, Offsets, union
from langseam.text.codes import Codes, code_points

# Unicode's Sentence_Terminal property, with the ellipsis and the Tibetan shad.
STOPS = (
    "!.?\u0589\u061d\u061e\u061f\u06d4\u0700\u0701\u0702\u07f9\u0837\u0839\u083d\u083e\u0964\u0965\u0f0d"
    "\u104a\u104b\u1362\u1367\u1368\u166e\u1735\u1736\u17d4\u17d5\u1803\u1809\u1944\u1945\u1aa8\u1aa9\u1aaa"
    "\u1aab\u1b4e\u1b4f\u1b5a\u1b5b\u1b5e\u1b5f\u1b7d\u1b7e\u1b7f\u1c3b\u1c3c\u1c7e\u1c7f\u2024\u2026\u203c"
    "\u203d\u2047\u2048\u2049\u2cf9\u2cfa\u2cfb\u2e2e\u2e3c\u2e53\u2e54\u2e60\u2e61\u3002\ua4ff\ua60e\ua60f"
    "\ua6f3\ua6f7\ua876\ua877\ua8ce\ua8cf\ua92f\ua9c8\ua9c9\uaa5d\uaa5e\uaa5f\uaaf0\uaaf1\uabeb\ufe12\ufe15"
    "\ufe16\ufe52\ufe56\ufe57\uff01\uff0e\uff1f\uff61\U00010a56\U00010a57\U00010f55\U00010f56\U00010f57"
    "\U00010f58\U00010f59\U00010f86\U00010f87\U00010f88\U00010f89\U00011047\U00011048\U000110be\U000110bf"
    "\U000110c0\U000110c1\U00011141\U00011142\U00011143\U000111c5\U000111c6\U000111cd\U000111de\U000111df"
    "\U00011238\U00011239\U0001123b\U0001123c\U000112a9\U000113d4\U000113d5\U0001144b\U0001144c\U000115c2"
    "\U000115c3\U000115c9\U000115ca\U000115cb\U000115cc\U000115cd\U000115ce\U000115cf\U000115d0\U000115d1"
    "\U000115d2\U000115d3\U000115d4\U000115d5\U000115d6\U000115d7\U00011641\U00011642\U0001173c\U0001173d"
    "\U0001173e\U00011944\U00011946\U00011a42\U00011a43\U00011a9b\U00011a9c\U00011c41\U00011c42\U00011ef7"
    "\U00011ef8\U00011f43\U00011f44\U00016a6e\U00016a6f\U00016af5\U00016b37\U00016b38\U00016b44\U00016d6e"
    "\U00016d6f\U00016e98\U0001bc9f\U0001da88"
)
WIDEST_WRAP = 130  # characters a line
REACH = 2 * WIDEST_WRAP + 10  # the characters on each side of a place that decide if a sentence ends there

_NARROWEST_WRAP, _USUAL_WRAP = 14, 50
_RAGGED_EDGE = 12  # the most that two wrapped lines differ in length
_SHORT_LINE = 40  # characters
_LONGEST_INITIAL = 2  # letters
_STEPS_BACK = np.arange(1, _LONGEST_INITIAL + 2)[:, None]
_MOST_CLOSERS, _MOST_SPACES = 8, 4
_FIRST_ACCENT, _LAST_ACCENT = 0x300, 0x36F
_BLOCK = 1 << 18

# A wide stop, as in Chinese, needs no space after it.
_CLOSER, _WIDE_CLOSER, _STOP, _WIDE_STOP, _CR, _LF, _PARAGRAPH_END = (1 << bit for bit in range(7))
_FLAGS = np.zeros(0x110000, np.uint8)
_FLAGS[code_points(STOPS)] = [
    _WIDE_STOP if unicodedata.east_asian_width(stop) in ("W", "F", "H") else _STOP for stop in STOPS
]
for _flag, _characters in {
    _CLOSER: "\"'”’»›)]“‘«‹",  # German closes with the last four
    _WIDE_CLOSER: "”」』）",
    _CR: "\r",
    _LF: "\n",
    _PARAGRAPH_END: "\u2029",
}.items():
    _FLAGS[code_points(_characters)] |= _flag


def is_initial(length: Any, has_capital: Any) -> Any:
    """Whether a word before a full stop is an initial or abbreviation, such as "J" or "Dr".

    That full stop ends no sentence, unless the line ends there too. The arguments are numbers or arrays.

    Args:
        length: The word's length in code points.
        has_capital: Whether any of its letters is a capital.
    """
    return has_capital & (length <= _LONGEST_INITIAL)


def is_wrapped(length: Any, above: Any, below: Any, next_word: Any) -> Any:
    """Whether a line ended only because the next word did not fit on it. The arguments are numbers or arrays.

    Args:
        length: The line's length in code points.
        above: That of the line before it.
        below: That of the line after it.
        next_word: That of the text up to the first space in the line after it.
    """
    # With the next word it would overflow the margin, which the lines around it do not.
    overflows = (length + 1 + next_word > above) & (length + 1 + next_word > below)
    is_even = (abs(above - length) <= _RAGGED_EDGE) | (abs(below - length) <= _RAGGED_EDGE)
    is_usual = (length >= _USUAL_WRAP) | ((length >= _NARROWEST_WRAP) & is_even)
    return overflows & is_usual & (length <= WIDEST_WRAP) & (below > 0)


def sentence_starts(text: str, boundaries: Boundaries | None = None) -> Offsets:
    """Returns sorted offsets, each at or before a sentence's first word. The first sentence has none.

    These are the `possible_ends`, less those where a lower-case letter shows that the sentence goes on: after
    "e.g.", a quoted question or a long line. A tracker may switch there, since chat often has no capitals.

    Args:
        text: The text.
        boundaries: The file's own boundaries, if any. Each paragraph and record starts a sentence.

    >>> sentence_starts("Dr. Smith left. We stayed.").tolist()
    [15]
    """
    found = [boundaries.offsets[boundaries.kinds >= PARAGRAPH] if boundaries else np.empty(0, np.int64)]
    for start in range(0, len(text), _BLOCK):
        first = max(start - REACH, 0)
        codes = code_points(text[first : start + _BLOCK + REACH] + "\0")
        ends, certain = _find_ends(codes)
        starts = first + np.append(ends[~_precede_lower_case(codes, ends)], certain)
        found.append(starts[(starts > start) & (starts <= start + _BLOCK)])
    return union(*found)


def possible_ends(codes: Codes) -> Offsets:
    """Returns the offsets in `codes`, in no order, after the stops and line ends that may end a sentence."""
    return _find_ends(np.append(codes, np.uint32(0)))[0]


def _find_ends(codes: Codes) -> tuple[Offsets, Offsets]:
    """Returns the possible ends, and those of them that follow a short line with no comma at its end.

    `codes` must end with a 0, so that there is something after every character.
    """
    characters, flags = codes.view("<U1"), _FLAGS.take(codes)
    marks = np.flatnonzero(flags >= _STOP)
    if not len(marks):
        return marks, marks
    kinds, ends = flags[marks], marks + 1
    stops, wide, lines = (ends[kinds & flag > 0] for flag in (_STOP, _WIDE_STOP, _CR | _LF | _PARAGRAPH_END))
    wide = wide[flags[wide] != _WIDE_STOP]
    for ends, closer in ((stops, _CLOSER), (wide, _WIDE_CLOSER)):
        for _ in range(_MOST_CLOSERS if len(ends) else 0):
            if not (is_closed := flags[ends] & closer > 0).any():
                break
            ends += is_closed
    stops = stops[np.strings.isspace(characters[stops])]
    if len(stops):
        stops = stops[~_follow_initials(codes, flags, stops)]
    if not len(lines):
        return np.concatenate([stops, wide]), lines
    lines, lengths = _unwrapped(codes, flags, lines)
    is_certain = (lengths <= _SHORT_LINE) & (characters[lines - 2] != ",")
    return np.concatenate([stops, wide, lines]), lines[is_certain]


def _precede_lower_case(codes: Codes, ends: Offsets) -> NDArray[np.bool_]:
    characters, following = codes.view("<U1"), ends.copy()
    for _ in range(_MOST_SPACES):
        following += np.strings.isspace(characters[following])
    found = np.strings.islower(characters[following])
    # Georgian's letters count as lower case, but its sentences start with them.
    found[found] = np.strings.title(characters[following[found]]) != characters[following[found]]
    return found


def _follow_initials(codes: Codes, flags: NDArray[np.uint8], ends: Offsets) -> NDArray[np.bool_]:
    """Which of `ends`, the offsets after stops, end the punctuation after an initial within a line."""
    characters = codes.view("<U1")
    dots = ends - 1
    for _ in range(_MOST_CLOSERS):  # back to the first punctuation mark
        if not (is_inside := flags[dots - 1] & (_STOP | _CLOSER) > 0).any():
            break
        dots -= is_inside

    # A row for each step back from the stop. The text ends with a character that is no letter.
    places = np.maximum(dots - _STEPS_BACK, -1)
    before, is_capital = characters[places], np.strings.isupper(characters[places])
    if not is_capital.any():
        return np.zeros(len(ends), np.bool_)
    is_accent = (codes[places] >= _FIRST_ACCENT) & (codes[places] <= _LAST_ACCENT)
    is_letter = is_capital | np.strings.islower(before) | is_accent
    in_word = np.logical_and.accumulate(is_letter & (characters[dots] == "."))
    follows_digit = (in_word[:-1] & np.strings.isdigit(before[1:])).any(axis=0)  # the tracker skips "3D"
    has_capital = (in_word & is_capital).any(axis=0) & ~follows_digit
    found: NDArray[np.bool_] = is_initial(in_word.sum(axis=0), has_capital)

    following = ends[found]
    for _ in range(_MOST_SPACES):
        following += np.strings.isspace(characters[following]) & (flags[following] < _CR)
    found[found] = flags[following] < _CR
    return found


def _unwrapped(codes: Codes, flags: NDArray[np.uint8], ends: Offsets) -> tuple[Offsets, Offsets]:
    """Returns those of `ends`, the offsets after line ends, that are not wrapping, and the lines' lengths."""
    ends = ends[(flags[ends - 1] != _LF) | (flags[ends - 2] != _CR)]  # CRLF counts at its CR
    if not len(ends):
        return ends, ends
    starts = ends + ((flags[ends - 1] == _CR) & (flags[ends] == _LF))  # of the next lines
    lengths = np.append(ends, len(codes)) - 1 - np.append(0, starts)
    spaces = np.flatnonzero(codes <= ord(" "))
    next_words = spaces[spaces.searchsorted(starts)] - starts
    lengths = np.minimum(lengths, WIDEST_WRAP + 2)  # the tracker measures no further
    wrapped = is_wrapped(lengths[:-1], np.append(0, lengths[:-2]), lengths[1:], next_words)
    kept = ~wrapped | (flags[ends - 1] == _PARAGRAPH_END)
    return ends[kept], lengths[:-1][kept]
