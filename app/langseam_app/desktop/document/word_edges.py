"""Finds the edges of words, so that the user's corrections start and end where a tracker's spans would.

A switch lies at the start of a word, before its opening quote or clause number.
"""

import re
import unicodedata

from langseam.phrases import is_letter
from langseam.text.unspaced import UNSPACED_CHARACTER

NEAR = 12  # characters
LONGEST_GAP = 200  # the most characters searched for the end of a word, or for the next word
_WORD_START = re.compile(r"(?<=\s)\S")
_FRENCH_OPENING = re.compile(r"(?<![\w.,!?])«\s")  # in German, this mark closes a quotation
# A clause number or bullet that opens a line or follows a tab. A year with a full stop does not count.
_ITEM_MARKER = re.compile(
    r"(?<![^\t\r\n])[ \xa0]*+((?:(?:(?!\d{4}\.|\s)[\W\d_]"
    r"|(?:[ivxIVX]{2,5}|[^\W\d_])(?=\)|\.[\s\d]))[ \t\xa0]*+){1,16})\Z"
)


def nearest_word_start(text: str, offset: int) -> int:
    """Returns the start of the word in `text` nearest to `offset`, or `offset` if no word starts nearby."""
    starts = [found.start() for found in _WORD_START.finditer(text, max(offset - NEAR, 0), offset + NEAR)]
    return min(starts, key=lambda start: abs(start - offset), default=offset)


def word_at(text: str, offset: int) -> tuple[int, int]:
    """Returns the range of the word at `offset` in `text`, with its inner hyphens and apostrophes.

    The range is empty between words, and in scripts that are written without spaces.
    """

    def belongs(place: int) -> bool:
        around = text[max(place - 1, 0) : place + 2 : 2]
        is_joint = text[place] in "-'’" and len(around) == 2 and all(map(_is_spaced_letter, around))
        return is_joint or _is_spaced_letter(text[place])

    start = end = offset
    while start > max(offset - LONGEST_GAP, 0) and belongs(start - 1):
        start -= 1
    while end < min(offset + LONGEST_GAP, len(text)) and belongs(end):
        end += 1
    return start, end


def is_inside_word(text: str, offset: int) -> bool:
    """Whether `offset` in `text` lies between two letters of a script that is written with spaces."""
    return 0 < offset < len(text) and _is_spaced_letter(text[offset - 1]) and _is_spaced_letter(text[offset])


def widen_selection(text: str, start: int, end: int, floor: int, ceiling: int) -> tuple[int, int]:
    """Returns a selection widened to take in the punctuation and spaces that go with its words.

    Otherwise, correcting a sentence's last word would leave its full stop as a span of its own.

    Args:
        text: The whole text.
        start: The start of the selection.
        end: The end of the selection.
        floor: The lowest offset that the range may reach.
        ceiling: The highest offset that it may reach.
    """
    while start < end - 1 and text[start].isspace():
        start += 1
    if start - floor <= LONGEST_GAP and not any(map(is_letter, text[floor:start])):
        start = floor
    following = text[end : min(end + LONGEST_GAP, ceiling)]
    gap = next((index for index, each in enumerate(following) if is_letter(each)), None)
    last = end + len(following) if gap is None else _before_opening(text, end + gap, end)
    return _before_opening(text, start, floor), last


def _is_spaced_letter(character: str) -> bool:
    return is_letter(character) and not UNSPACED_CHARACTER.match(character)


def _before_opening(text: str, offset: int, floor: int) -> int:
    """Moves `offset` back over opening punctuation and any clause number, as far as `floor`.

    This repeats the trackers' rule in `langseam.text.context`, which is compiled: a correction must not have
    to wait for the compiler.
    """
    start = offset
    while start > floor:
        if text[start - 1] in "\"'¿¡#*_" or unicodedata.category(text[start - 1]) in ("Ps", "Pi", "Pf"):
            start -= 1
        elif start - 2 >= floor and _FRENCH_OPENING.match(text, start - 2):
            start -= 2
        else:
            break
    # With no space before it, an ambiguous quotation mark is taken as closing.
    if start and not text[start - 1].isspace():
        start = offset - len(text[start:offset].lstrip("\"'’”»*_"))
    marker = _ITEM_MARKER.search(text, max(floor, start - LONGEST_GAP), start)
    return marker.start(1) if marker else start
