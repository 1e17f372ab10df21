"""Recognises links, addresses, paths, identifiers and hashes, whose letters are in no language."""

import numpy as np
from numpy.typing import NDArray

from langseam.runtime.jit import inner
from langseam.text.alphabet import (
    ASCII,
    DIGIT,
    FIRST_LETTER,
    FIRST_MARK,
    HAN,
    INHERITED,
    LAST_UNSPACED,
    LATIN,
    LONGEST,
    SCRIPT_SHIFT,
    SPACE,
    SUSPECT,
    UPPER,
)
from langseam.text.codes import Codes
from langseam.text.entries import entry_at, is_digit
from langseam.text.markup import markup_end

# A sentence may name an IDENTIFIER, such as a flag or a function. SYNTAX belongs to a program.
PROSE, LINK, SERIAL, MARKUP, IDENTIFIER, SYNTAX = range(6)

_LOWER, _CAPITAL, _NUMBER = b"aA0"
_AT, _BACKSLASH, _SLASH, _DOT, _COLON, _UNDERSCORE, _DASH, _DOLLAR = b"@\\/.:_-$"
_EQUALS, _OPEN_BRACE, _CLOSE_BRACE, _GREATER, _PLUS, _AMPERSAND, _SEMICOLON = b"={}>+&;"
_OPEN_ROUND, _CLOSE_ROUND, _CLOSE_SQUARE = b"()]"
_TRAILING = tuple(b".,;:!?\"')")
_NEVER_LETTERS = tuple(b"014")
_LONGEST_ENDING = 5  # in brackets, as in "Lehrer(innen)"


@inner
def _shape(entry: int) -> int:
    """The ASCII character that stands for an entry's class, or 0 if it cannot be part of an identifier."""
    if entry < FIRST_MARK:
        return 0 if entry & SPACE else _NUMBER if entry & DIGIT else entry & ASCII
    if entry >> SCRIPT_SHIFT > LATIN:
        return 0
    return _CAPITAL if entry & UPPER else _LOWER


@inner
def spelt_with_digits(
    codes: Codes, entries: NDArray[np.uint32], position: int, first: int, last: int
) -> tuple[int, int]:
    """The word in which the digit at `position` stands for a letter, as in Arabic's "3aref"; or 0 and 0."""
    start, first = position, max(first, position - LONGEST)
    while start > first and (
        is_digit(codes[start - 1]) or entry_at(codes, entries, start - 1) >> SCRIPT_SHIFT == LATIN
    ):
        start -= 1
    end, letters, digits, run, is_code = start, 0, 0, 0, True
    while end < last:
        if is_digit(codes[end]):
            digits, run = digits + 1, run + 1
            if codes[end] in _NEVER_LETTERS or run > 1 + (letters > 0):
                return 0, 0
        elif entry_at(codes, entries, end) >> SCRIPT_SHIFT == LATIN:
            letters, run = letters + 1, 0
            is_code &= entry_at(codes, entries, end) & UPPER != 0  # as a share's or a part's name is
        else:
            break
        end += 1
        if end - start == LONGEST:
            return 0, 0
    return (start, end) if letters > digits and not is_code else (0, 0)


@inner
def examine(
    codes: Codes, entries: NDArray[np.uint32], position: int, first: int, last: int
) -> tuple[int, int, int]:
    """The kind, start and end of the markup at `position`, or of the unspaced run of Latin around it."""
    closed = markup_end(codes, entries, position, last)
    if closed:
        return MARKUP, position, closed
    start = position
    while start > first and _shape(entry_at(codes, entries, start - 1)):
        start -= 1

    link = identifier = syntax = rooted = dotted = called = False
    slashes = alternations = braces = opened = 0
    earlier = before = 0
    end = start
    while end < last:
        entry = entry_at(codes, entries, end)
        shape = _shape(entry)
        if shape == 0:
            is_spaced_letter = entry >= FIRST_LETTER and not HAN <= entry >> SCRIPT_SHIFT <= LAST_UNSPACED
            if not (is_spaced_letter and (link or before == _AT)):
                break
            shape = _LOWER
        is_mark = entry < FIRST_MARK and entry & SUSPECT and shape != _NUMBER
        if is_mark and end > position and markup_end(codes, entries, end, last):
            break
        end += 1
        if entry >> SCRIPT_SHIFT == INHERITED:
            continue
        is_letter, after_letter = (shape | 32) == _LOWER, (before | 32) == _LOWER
        is_word, after_word = is_letter or shape == _NUMBER, after_letter or before == _NUMBER
        if is_word and after_word and is_letter != after_letter:
            alternations += not spelt_with_digits(codes, entries, end - 1 - is_letter, start, last)[1]
        if shape == _SLASH:
            slashes += 1
            link |= before == _SLASH and earlier == _COLON
            rooted |= slashes == 1 and not after_word
        link |= before == _AT and (is_word or shape == _UNDERSCORE)
        link |= is_word and before == _BACKSLASH and earlier != 0
        # A single letter after a dot is an abbreviation's; a second makes it a domain or an extension.
        link |= dotted and is_letter
        dotted = shape == _LOWER and before == _DOT and (earlier | 32) == _LOWER

        identifier |= is_word and before == _UNDERSCORE and earlier in (_LOWER, _CAPITAL, _UNDERSCORE)
        is_flag = before == _DASH and earlier == _DASH and end - start == 3
        identifier |= is_letter and (before == _DOLLAR or is_flag)
        identifier |= shape == before and shape in (_COLON, _PLUS)
        if shape == _OPEN_ROUND and before == _LOWER:
            opened = end
        elif opened and not is_word:  # brackets with only a few letters hold an ending, as in "file(s)"
            is_closed = shape == _CLOSE_ROUND
            called |= end - 1 == opened and (is_closed or shape != _DASH)
            called |= is_closed and end - 1 - opened > _LONGEST_ENDING
            opened = 0
        syntax |= shape in (_SEMICOLON, _COLON) and called and before == _CLOSE_ROUND
        syntax |= shape == _SEMICOLON and before == _CLOSE_SQUARE and earlier == _LOWER
        syntax |= shape == _EQUALS or (shape == before and shape == _AMPERSAND)
        syntax |= is_letter and before == _GREATER and earlier == _DASH
        braces += (shape == _OPEN_BRACE) - (shape == _CLOSE_BRACE)
        earlier, before = before, shape

    is_face = 2 <= end - start <= 3 and codes[start] == _EQUALS and before not in (_EQUALS, _GREATER)
    if link or (slashes >= 2 and rooted) or slashes >= 4:
        kind = LINK
    elif (syntax and not is_face) or (braces and end - start <= 2):
        kind = SYNTAX
    elif identifier or called:
        kind = IDENTIFIER
    elif 8 * alternations >= end - start or syntax:
        kind = SERIAL
    else:
        return PROSE, start, end
    while end > position + 1 and codes[end - 1] in _TRAILING:
        end -= 1
    return kind, start, end
