"""Recognises the clause numbers and bullets that open a paragraph or a cell, such as "1.2", "(a)" and "•"."""

import numpy as np
from numpy.typing import NDArray

from langseam.runtime.jit import as_int, inner
from langseam.text.alphabet import FIRST_LETTER, FIRST_MARK, HAN, LINE, SCRIPT_SHIFT, SPACE
from langseam.text.codes import Codes
from langseam.text.entries import entry_at, is_digit
from langseam.text.words import Words

_TAB, _DOT, _CLOSE_ROUND = b"\t.)"
_ROMAN = tuple(b"ivxIVX")
_LONGEST_NUMERAL, _LONGEST_MARKER = 5, 16  # in printed characters
_YEAR_DIGITS = 4


@inner
def _is_enumerator(codes: Codes, entries: NDArray[np.uint32], start: int, end: int) -> bool:
    """Whether the letters `codes[start:end]` number an item, as in "(a)", "b." or "iv)"."""
    if end - start > _LONGEST_NUMERAL or end + 1 >= len(codes):
        return False
    for position in range(start, end if end - start > 1 else start):
        if codes[position] not in _ROMAN:
            return False
    if codes[end] != _DOT:
        return bool(codes[end] == _CLOSE_ROUND)
    is_alphabetic = entry_at(codes, entries, start) >> SCRIPT_SHIFT < HAN
    return is_alphabetic and (codes[end + 1] <= 32 or is_digit(codes[end + 1]))


@inner
def drop_enumerators(codes: Codes, entries: NDArray[np.uint32], words: Words, count: int) -> int:
    """Removes the words that only number a list item, such as the "a" of "(a)". Returns how many are left.

    Of the first `count` of `words`, it removes each such word that starts a line and has more words after it
    on that line. `codes` is the text, and `entries` is the alphabet's table.
    """
    kept = 0
    for index in range(count + 1):
        word = words[index]
        opens = index < count and (kept == 0 or word.between & LINE) and not words[index + 1].between & LINE
        if opens and _is_enumerator(codes, entries, as_int(word.start), as_int(word.end)):
            words[index + 1].between |= word.between
            continue
        if kept < index:
            words[kept] = word
        kept += 1
    return kept - 1


@inner
def item_start(codes: Codes, entries: NDArray[np.uint32], position: int, first: int) -> int:
    """Returns the start of the list number or bullet that precedes `position` in `codes`.

    The marker must start a line or follow a tab, and lie at or after the offset `first`. If there is none, it
    returns `position`. `entries` is the alphabet's table.
    """
    found = start = printed_start = position
    printed = digits = 0
    while printed <= _LONGEST_MARKER:
        entry = entry_at(codes, entries, start - 1) if start else LINE
        if entry < FIRST_MARK and entry & LINE:
            return printed_start
        if codes[start - 1] == _TAB:
            found = printed_start
        end, start = start, start - 1
        if entry >= FIRST_LETTER:
            while start >= max(first, 1) and entry_at(codes, entries, start - 1) >= FIRST_LETTER:
                start -= 1
        if start < first or (entry >= FIRST_LETTER and not _is_enumerator(codes, entries, start, end)):
            break
        digits = digits + 1 if is_digit(codes[start]) else 0
        # A year and a full stop end a sentence that was wrapped.
        if digits == _YEAR_DIGITS and start + digits < position and codes[start + digits] == _DOT:
            break
        if entry >= FIRST_MARK or not entry & SPACE:
            printed_start, printed = start, printed + end - start
    return found
