"""Cuts text into words, and notes what lies between them."""

import numpy as np
from numpy.typing import NDArray

from langseam.runtime.jit import as_int, inner
from langseam.runtime.records import Int32, Record, UInt8, UInt64, dtype_of
from langseam.text.alphabet import (
    ASCII,
    BREAK,
    CYRILLIC,
    FIRST_LETTER,
    FIRST_MARK,
    HAN,
    HAS_TWIN,
    INHERITED,
    KANA,
    LAST_UNSPACED,
    LATIN,
    LINE,
    PAUSE,
    QUOTE,
    SCRIPT_SHIFT,
    SPACE,
    STOP,
    SUSPECT,
    UPPER,
)
from langseam.text.codes import Codes
from langseam.text.entries import entry_at, is_digit
from langseam.text.nonwords import IDENTIFIER, LINK, MARKUP, PROSE, SYNTAX, examine, spelt_with_digits


class Word(Record):
    """One word of a text, and what lies between it and the word before."""

    key: UInt64  # a hash of its letters, the same in upper and lower case
    start: Int32  # in code points
    end: Int32
    between: Int32  # the flags of all the characters since the word before, such as SPACE and STOP
    script: UInt8  # the id that the alphabet gives its script
    capitals: UInt8  # NO_CAPITALS, ALL_CAPITALS, or 1 for some
    form: UInt8  # ORDINARY, IN_KANA or WITH_DIGITS
    code_after: UInt8  # how much program code follows it on its line, up to the next word
    # These are set in context.py.
    gap: UInt8  # the kind of gap before it, as an index into GAPS
    level: UInt8  # the largest unit that starts at it: a word, a sentence or a paragraph
    role: UInt8  # whether it may be a name, a hashtag and so on, as an index into ROLES


WORD = dtype_of(Word, align=True)
Words = NDArray[np.void]
NO_CAPITALS, ALL_CAPITALS = 0, 2  # and 1 for some
ORDINARY, IN_KANA, WITH_DIGITS = range(3)
# Further roles in `between`. A TRUE_LINE is known not to be wrapped.
HOLDS_LINK, HOLDS_HANDLE, HOLDS_CODE, HOLDS_SYNTAX, TRUE_LINE, EMPHASIS_EDGE = (
    1 << bit for bit in range(18, 24)
)

MIX = np.uint64(0x9E3779B97F4A7C15)
PLAIN_SPACE = SPACE | ord(" ")
_HAN_PIECE, _PIECE = 2, 6  # letters
_HYPHEN, _AT, _BACKTICK, _OPEN_BRACE = b"-@`{"
_SOFT_HYPHEN = 0xAD


@inner
def _after_broken_line(codes: Codes, entries: NDArray[np.uint32], position: int, last: int) -> int:
    """Where the text goes on after a line end at `position`; 0 if there is none, or a blank line follows."""
    position += position + 1 < last and codes[position] == 13 and codes[position + 1] == 10
    if position >= last or (codes[position] != 10 and codes[position] != 13):
        return 0
    position += 1
    while position < last and codes[position] == 32:
        position += 1
    return position if position < last and entry_at(codes, entries, position) >= FIRST_LETTER else 0


@inner
def _read_rest(codes: Codes, entries: NDArray[np.uint32], word: Word, last: int) -> None:
    """Extend a word over marks, a hyphenated line end, and look-alikes from Latin or Cyrillic."""
    position, script = as_int(word.start), as_int(word.script)
    settled = False  # by a letter that only one of the two scripts has
    key = np.uint64(0)
    while position < last:
        entry = entry_at(codes, entries, position)
        other = entry >> SCRIPT_SHIFT
        if entry < FIRST_MARK:
            hyphen = codes[position] == _HYPHEN
            if not hyphen and codes[position - 1] != _SOFT_HYPHEN:
                break
            resumed = _after_broken_line(codes, entries, position + hyphen, last)
            if not resumed or entry_at(codes, entries, resumed) >> SCRIPT_SHIFT != script:
                break
            position = resumed
            continue
        if other != INHERITED:
            if other != script and (other + script != LATIN + CYRILLIC or (settled and not entry & HAS_TWIN)):
                break
            if not entry & HAS_TWIN:
                script, settled = other, True
        key = (key + np.uint64(entry | UPPER)) * MIX
        position += 1
    word.key, word.end, word.script = key, position, script


@inner
def _read_piece(codes: Codes, entries: NDArray[np.uint32], word: Word, last: int) -> None:
    """In a script without spaces, take the next few letters as a word. Kana stand apart from Han."""
    position, key = as_int(word.start), np.uint64(0)
    room = _HAN_PIECE if word.script == HAN else _PIECE
    kana = entry_at(codes, entries, position) & KANA
    while position < last:
        entry = entry_at(codes, entries, position)
        if entry >> SCRIPT_SHIFT != INHERITED:
            if entry >> SCRIPT_SHIFT != word.script or room == 0 or entry & KANA != kana:
                break
            room -= 1
        key = (key + np.uint64(entry)) * MIX
        position += 1
    word.key, word.end, word.capitals = key, position, NO_CAPITALS
    word.form = IN_KANA if kana else ORDINARY


@inner
def _read_with_digits(codes: Codes, entries: NDArray[np.uint32], word: Word, start: int, end: int) -> None:
    key, capitals, letters = np.uint64(0), 0, 0
    for position in range(start, end):
        entry = entry_at(codes, entries, position)
        key = (key + np.uint64(entry | UPPER)) * MIX
        capitals, letters = capitals + (entry & UPPER != 0), letters + (entry >= FIRST_LETTER)
    word.key, word.start, word.end, word.script, word.form = key, start, end, LATIN, WITH_DIGITS
    word.capitals, word.code_after = (capitals > 0) + (capitals == letters), 0


@inner
def _roles_of(kind: int, first_code: int) -> int:
    """What something that is passed over does between words."""
    if kind == MARKUP:
        return SPACE | (PAUSE | HOLDS_CODE if first_code == _BACKTICK else QUOTE)
    roles = SPACE | PAUSE | HOLDS_LINK * (kind == LINK) | HOLDS_HANDLE * (first_code == _AT)
    return roles | HOLDS_CODE * (kind >= IDENTIFIER) | HOLDS_SYNTAX * (kind == SYNTAX)


@inner
def find_words(codes: Codes, first: int, last: int, entries: NDArray[np.uint32], words: Words) -> int:
    """Fill `words` from `codes[first:last]` and return their number.

    A word is a run of letters in one script. The entry after the last word holds what follows it.
    """
    count = between = 0
    position = examined = first
    while position < last:
        entry = entry_at(codes, entries, position)
        if entry < FIRST_LETTER:
            position += 1
            if entry >= FIRST_MARK:
                continue
            is_plain = entry & (STOP | BREAK) and (position == last or codes[np.uint64(position)] <= 32)
            if entry & SUSPECT and not is_plain:
                kind, start, end = PROSE, 0, 0
                if position > examined:
                    kind, start, examined = examine(codes, entries, position - 1, examined, last)
                if kind == PROSE and is_digit(codes[position - 1]):
                    start, end = spelt_with_digits(codes, entries, position - 1, first, last)
                while (end or kind != PROSE) and count and words[count - 1].end > start:
                    count -= 1
                    between = words[count].between
                if end:
                    _read_with_digits(codes, entries, words[count], start, end)
                    words[count].between = between
                    count, position, between, entry = count + 1, end, 0, 0
                elif kind != PROSE:
                    entry, position = _roles_of(kind, as_int(codes[start])), examined
                    if count and not between & LINE and kind >= IDENTIFIER:
                        weight = 1 + (kind == SYNTAX) + 2 * (codes[position - 1] == _OPEN_BRACE)
                        words[count - 1].code_after = min(words[count - 1].code_after + weight, 99)
            between |= entry
            continue

        word = words[np.uint64(count)]
        count += 1
        script = entry >> SCRIPT_SHIFT
        word.start, word.script, word.between = position, script, between
        between = word.form = word.code_after = 0
        if HAN <= script <= LAST_UNSPACED:
            _read_piece(codes, entries, word, last)
            position = word.end
            continue
        key, in_any, in_all = np.uint64(0), 0, UPPER
        while entry >> SCRIPT_SHIFT == script:
            key = (key + np.uint64(entry | UPPER)) * MIX
            in_any |= entry
            in_all &= entry
            position += 1
            if position == last:
                entry = 0
                break
            entry = entry_at(codes, entries, position)
        word.key, word.end = key, position
        word.capitals = (in_any & UPPER != 0) + (in_all != 0)
        if entry == PLAIN_SPACE:
            between = entry
            position += 1
        elif entry >= FIRST_MARK or (entry & ASCII == _HYPHEN and codes[min(position + 1, last - 1)] <= 32):
            _read_rest(codes, entries, word, last)
            position = word.end
    words[count].start = words[count].end = last
    words[count].between = between | LINE
    return count
