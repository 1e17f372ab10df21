"""Cuts text into words, and records what lies between them."""

import numpy as np
from numpy.typing import NDArray

from langseam.runtime.jit import as_int, inner
from langseam.runtime.structs import Int32, KernelStruct, UInt8, UInt64, dtype_of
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
from langseam.text.entries import entry_at, is_digit, is_unspaced
from langseam.text.nonwords import (
    IDENTIFIER,
    LINK,
    MARKUP,
    PROSE,
    SYNTAX,
    classify_run,
    find_word_with_digits,
)


class Word(KernelStruct):
    """One word of a text, and what lies between it and the word before."""

    key: UInt64  # a hash of its letters, the same in upper and lower case
    start: Int32  # in code points
    end: Int32
    between: Int32  # the flags of all the characters since the word before, such as SPACE and STOP
    script: UInt8  # the id that the alphabet gives its script
    capitals: UInt8  # NO_CAPITALS, ALL_CAPITALS, or 1 for some
    form: UInt8  # ORDINARY, IN_KANA, WITH_DIGITS, or REJOINED from pieces
    code_after: UInt8  # how much program code follows it on its line, up to the next word
    # These are set in context.py.
    gap: UInt8  # the kind of gap before it, as an index into GAPS
    level: UInt8  # the largest unit that starts at it: a word, a sentence or a paragraph
    role: UInt8  # whether it may be a name, a hashtag and so on, as an index into ROLES


WORD = dtype_of(Word, align=True)
Words = NDArray[np.void]
NO_CAPITALS, ALL_CAPITALS = 0, 2  # and 1 for some
ORDINARY, IN_KANA, WITH_DIGITS, REJOINED = range(4)
# Flags in `between` besides the alphabet's. A TRUE_LINE is a line end that is known not to be wrapping.
HOLDS_LINK, HOLDS_HANDLE, HOLDS_CODE, HOLDS_SYNTAX, TRUE_LINE, EMPHASIS_EDGE = (
    1 << bit for bit in range(18, 24)
)

MIX = np.uint64(0x9E3779B97F4A7C15)  # the multiplier of all hashes: 2**64 over the golden ratio
PLAIN_SPACE = SPACE | ord(" ")
_HAN_PIECE, _PIECE = 2, 6  # letters in a piece of Han or kana, and of another unspaced script
_HYPHEN, _AT, _BACKTICK, _OPEN_BRACE = b"-@`{"
_PLACEHOLDER_STARTS = tuple(b"{%:")
_SOFT_HYPHEN = 0xAD


@inner
def _after_broken_line(codes: Codes, entries: NDArray[np.uint32], position: int, last: int) -> int:
    """Returns the offset of the letter that starts the next line, if a line ends at `position`; or else 0."""
    position += position + 1 < last and codes[position] == 13 and codes[position + 1] == 10
    if position >= last or (codes[position] != 10 and codes[position] != 13):
        return 0
    position += 1
    while position < last and codes[position] == 32:
        position += 1
    return position if position < last and entry_at(codes, entries, position) >= FIRST_LETTER else 0


@inner
def _extend_word(codes: Codes, entries: NDArray[np.uint32], word: Word, last: int) -> None:
    """Reads `word` again, going on over combining marks, a hyphenated line end and homoglyphs."""
    position, script = as_int(word.start), as_int(word.script)
    settled = False  # whether a letter that is no homoglyph has shown the script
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
    """Takes the next few letters of an unspaced script as `word`. Kana and Han never share a piece."""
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
    """Makes `word` of `codes[start:end]`, in which digits stand for letters."""
    key, capitals, letters = np.uint64(0), 0, 0
    for position in range(start, end):
        entry = entry_at(codes, entries, position)
        key = (key + np.uint64(entry | UPPER)) * MIX
        capitals, letters = capitals + (entry & UPPER != 0), letters + (entry >= FIRST_LETTER)
    word.key, word.start, word.end, word.script, word.form = key, start, end, LATIN, WITH_DIGITS
    word.capitals, word.code_after = (capitals > 0) + (capitals == letters), 0


@inner
def _flags_of(kind: int, first_code: int) -> int:
    """Returns the `between` flags for a skipped link, piece of code or markup, given its first character."""
    if kind == MARKUP:
        if first_code in _PLACEHOLDER_STARTS:
            return SPACE | PAUSE
        return SPACE | (PAUSE | HOLDS_CODE if first_code == _BACKTICK else QUOTE)
    flags = SPACE | PAUSE | HOLDS_LINK * (kind == LINK) | HOLDS_HANDLE * (first_code == _AT)
    return flags | HOLDS_CODE * (kind >= IDENTIFIER) | HOLDS_SYNTAX * (kind == SYNTAX)


@inner
def find_words(codes: Codes, first: int, last: int, entries: NDArray[np.uint32], words: Words) -> int:
    """Fills `words` from `codes[first:last]`, and returns their number. `entries` is the alphabet's table.

    A word is a run of letters in one script, or a short piece of such a run in an unspaced script. Links,
    identifiers and markup are skipped. One more record is written after the last word, whose `between`
    describes the characters that follow that word.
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
                    kind, start, examined = classify_run(codes, entries, position - 1, examined, last)
                if kind == PROSE and is_digit(codes[position - 1]):
                    start, end = find_word_with_digits(codes, entries, position - 1, first, last)
                while (end or kind != PROSE) and count and words[count - 1].end > start:
                    count -= 1
                    between = words[count].between
                if end:
                    _read_with_digits(codes, entries, words[count], start, end)
                    words[count].between = between
                    count, position, between, entry = count + 1, end, 0, 0
                elif kind != PROSE:
                    entry, position = _flags_of(kind, as_int(codes[start])), examined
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
        if is_unspaced(script):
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
            _extend_word(codes, entries, word, last)
            position = word.end
    words[count].start = words[count].end = last
    words[count].between = between | LINE
    return count
