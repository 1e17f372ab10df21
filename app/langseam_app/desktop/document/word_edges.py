"""Where the user's switches belong: like the trackers', at the start of a word, before its opening quote."""

import re
import unicodedata

NEAR = 12  # characters
LONGEST_GAP = 200  # characters between two words
_WORD_START = re.compile(r"(?<=\s)\S")
_FRENCH_OPENING = re.compile(r"(?<![\w.,!?])«\s")  # in German, that mark closes
# A clause number or bullet that opens a line or follows a tab. A year and a full stop are none.
_ITEM_MARKER = re.compile(
    r"(?<![^\t\r\n])[ \xa0]*+((?:(?:(?!\d{4}\.|\s)[\W\d_]"
    r"|(?:[ivxIVX]{2,5}|[^\W\d_])(?=\)|\.[\s\d]))[ \t\xa0]*+){1,16})\Z"
)
# Thai, Lao, Tibetan, Myanmar, Khmer, kana and ideographs are written without spaces.
_UNSPACED = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3005-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]")


def nearest_word_start(text: str, offset: int) -> int:
    """Or `offset` itself, in text without spaces."""
    starts = [found.start() for found in _WORD_START.finditer(text, max(offset - NEAR, 0), offset + NEAR)]
    return min(starts, key=lambda start: abs(start - offset), default=offset)


def word_at(text: str, offset: int) -> tuple[int, int]:
    """The letters around `offset`, with the hyphens and apostrophes between them. It may be empty."""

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
    return 0 < offset < len(text) and _is_spaced_letter(text[offset - 1]) and _is_spaced_letter(text[offset])


def trimmed(text: str) -> str:
    """From its first letter to its last, on one line."""
    start, end = 0, len(text)
    while start < end and not _is_letter(text[start]):
        start += 1
    while start < end and not _is_letter(text[end - 1]):
        end -= 1
    return " ".join(text[start:end].split())


def widened(text: str, start: int, end: int, floor: int, ceiling: int) -> tuple[int, int]:
    """A selection with the punctuation and spaces that go with its words, from `floor` to `ceiling` at most.

    Without them, correcting a sentence's last word would leave its full stop as a stretch of its own.
    """
    while start < end - 1 and text[start].isspace():
        start += 1
    if start - floor <= LONGEST_GAP and not any(map(_is_letter, text[floor:start])):
        start = floor
    following = text[end : min(end + LONGEST_GAP, ceiling)]
    gap = next((index for index, each in enumerate(following) if _is_letter(each)), None)
    last = end + len(following) if gap is None else _before_opening(text, end + gap, end)
    return _before_opening(text, start, floor), last


def _is_letter(character: str) -> bool:
    return unicodedata.category(character)[0] in "LM"


def _is_spaced_letter(character: str) -> bool:
    return _is_letter(character) and not _UNSPACED.match(character)


def _before_opening(text: str, offset: int, floor: int) -> int:
    """The trackers' rule, `context.opening`, which is compiled code that a correction must not wait for."""
    start = offset
    while start > floor:
        if text[start - 1] in "\"'¿¡#*_" or unicodedata.category(text[start - 1]) in ("Ps", "Pi", "Pf"):
            start -= 1
        elif start - 2 >= floor and _FRENCH_OPENING.match(text, start - 2):
            start -= 2
        else:
            break
    if start and not text[start - 1].isspace():  # with no space to go by, a mark that can close does so
        start = offset - len(text[start:offset].lstrip("\"'’”»*_"))
    marker = _ITEM_MARKER.search(text, max(floor, start - LONGEST_GAP), start)
    return marker.start(1) if marker else start
