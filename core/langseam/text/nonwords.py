"""Recognises links, addresses, paths, identifiers and hashes, whose letters are in no language."""

import numpy as np
from numpy.typing import NDArray

from langseam.runtime.jit import inner
from langseam.text.alphabet import (
    ASCII,
    DIGIT,
    FIRST_MARK,
    INHERITED,
    LATIN,
    LONGEST,
    SCRIPT_SHIFT,
    SPACE,
    SUSPECT,
    UPPER,
)
from langseam.text.codes import Codes
from langseam.text.entries import entry_at, is_digit, is_spaced_letter
from langseam.text.markup import markup_end

# What a run of characters is. A LINK is also an address, a handle or a path. A SERIAL mixes letters and
# digits, as a hash or a price does. An IDENTIFIER, such as a flag or a function, may occur in a sentence,
# whereas SYNTAX occurs only in a program.
PROSE, LINK, SERIAL, MARKUP, IDENTIFIER, SYNTAX = range(6)

_LOWER, _CAPITAL, _NUMBER = b"aA0"
_AT, _BACKSLASH, _SLASH, _DOT, _COLON, _UNDERSCORE, _DASH, _DOLLAR = b"@\\/.:_-$"
_EQUALS, _OPEN_BRACE, _CLOSE_BRACE, _GREATER, _PLUS, _AMPERSAND, _SEMICOLON = b"={}>+&;"
_OPEN_ROUND, _CLOSE_ROUND, _CLOSE_SQUARE = b"()]"
_TRAILING = tuple(b".,;:!?\"')")
_NEVER_LETTERS = tuple(b"014")  # digits that are not typed for letters
_LONGEST_ENDING = 5  # letters of a word's ending in brackets, as in "Lehrer(innen)"


@inner
def _shape(entry: int) -> int:
    """Returns the class of an alphabet's entry: "a", "A", "0", or the character itself if it is punctuation.

    It returns 0 for what cannot be in an identifier: white space, other scripts and non-ASCII symbols.
    """
    if entry < FIRST_MARK:
        return 0 if entry & SPACE else _NUMBER if entry & DIGIT else entry & ASCII
    if entry >> SCRIPT_SHIFT > LATIN:
        return 0
    return _CAPITAL if entry & UPPER else _LOWER


@inner
def find_word_with_digits(
    codes: Codes, entries: NDArray[np.uint32], position: int, first: int, last: int
) -> tuple[int, int]:
    """Finds a word in which a digit stands for a letter, as in romanised Arabic's "3aref".

    Returns the start and end of the word around the digit at `codes[position]`, or (0, 0) if there is none
    between the offsets `first` and `last`. `entries` is the alphabet's table.
    """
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
            is_code &= entry_at(codes, entries, end) & UPPER != 0  # as in a ticker or a part number
        else:
            break
        end += 1
        if end - start == LONGEST:
            return 0, 0
    return (start, end) if letters > digits and not is_code else (0, 0)


@inner
def classify_run(
    codes: Codes, entries: NDArray[np.uint32], position: int, first: int, last: int
) -> tuple[int, int, int]:
    """Decides whether the characters around `codes[position]` are prose, a link, code and so on.

    Returns the kind, start and end of the markup that starts there, or else of the run of Latin letters,
    digits and punctuation around it. It looks from the offset `first` to `last`. `entries` is the alphabet's
    table.
    """
    closed = markup_end(codes, entries, position, last)
    if closed:
        return MARKUP, position, closed
    start = position
    while start > first and _shape(entry_at(codes, entries, start - 1)):
        start -= 1

    link = identifier = syntax = rooted = dotted = called = priced = False
    slashes = alternations = braces = opened = 0
    earlier = before = 0
    end = start
    while end < last:
        entry = entry_at(codes, entries, end)
        shape = _shape(entry)
        if shape == 0:
            if not (is_spaced_letter(entry) and (link or before == _AT)):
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
            alternations += not find_word_with_digits(codes, entries, end - 1 - is_letter, start, last)[1]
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
        priced |= shape == _DOLLAR and before == _CAPITAL  # as in "R$" or "US$"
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

    is_emoticon = 2 <= end - start <= 3 and codes[start] == _EQUALS and before not in (_EQUALS, _GREATER)
    if link or (slashes >= 2 and rooted) or slashes >= 4:
        kind = LINK
    elif (syntax and not is_emoticon) or (braces and end - start <= 2):
        kind = SYNTAX
    elif identifier or called:
        kind = IDENTIFIER
    elif 8 * alternations >= end - start or syntax or priced:
        kind = SERIAL
    else:
        return PROSE, start, end
    while end > position + 1 and codes[end - 1] in _TRAILING:
        end -= 1
    return kind, start, end
