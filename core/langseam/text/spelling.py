"""Normalises a word's spelling, in the same way for training and for tracking."""

import numpy as np
from numpy.typing import NDArray

from langseam.runtime.jit import as_int, inner
from langseam.text.alphabet import (
    COMPOSES,
    CYRILLIC,
    EXPANDS,
    FIRST_LETTER,
    FIRST_MARK,
    FOLDED,
    LONGEST,
    SCRIPT_SHIFT,
    AlphabetTables,
)
from langseam.text.codes import Codes
from langseam.text.entries import entry_at, is_digit
from langseam.text.words import Word

_STRESS = 0x301  # the combining acute accent
_UNUSUAL = 255 << SCRIPT_SHIFT | EXPANDS | COMPOSES


@inner
def _compose(compositions: NDArray[np.int64], first: int, second: int) -> int:
    """Returns the letter that `first` and `second` compose, or 0 if there is none."""
    pair = first << 18 | second
    low, high = 0, len(compositions) - 1
    while low < high:
        middle = (low + high) >> 1
        if compositions[middle] >> 18 < pair:
            low = middle + 1
        else:
            high = middle
    return int(compositions[low] & FOLDED) if compositions[low] >> 18 == pair else 0


@inner
def spell(codes: Codes, word: Word, alphabet: AlphabetTables, letters: NDArray[np.uint32]) -> int:
    """Writes the normalised spelling of a word, and returns its length, which is at most LONGEST.

    Letters are case-folded and composed. A letter that is repeated three times or more is written once, and a
    Latin or Cyrillic homoglyph takes the script of its word.

    Args:
        codes: The text.
        word: The word, which lies in `codes`.
        alphabet: The tables to fold and compose by.
        letters: Receives the spelling's code points.
    """
    count, is_plain, before, earlier = as_int(word.end - word.start), True, 0, 0
    for place in range(min(count, LONGEST)):  # most words need no more than this, which has no branch
        entry = entry_at(codes, alphabet.entries, word.start + place)
        letters[place] = letter = entry & FOLDED
        is_plain &= (entry & _UNUSUAL == word.script << SCRIPT_SHIFT) & (letter != 0)
        is_plain &= (letter != before) | (letter != earlier)
        before, earlier = letter, before
    if is_plain:
        return min(count, LONGEST)

    count = stretched = 0
    for position in range(word.start, word.end):
        entry = entry_at(codes, alphabet.entries, position)
        if is_digit(codes[position]):
            entry = as_int(codes[position])
        elif entry < FIRST_MARK:  # the hyphen and line end of a broken word
            continue
        if entry >= FIRST_LETTER and entry >> SCRIPT_SHIFT != word.script:
            side = 1 if word.script == CYRILLIC else 0
            for twin in range(alphabet.twins.shape[1]):
                if alphabet.twins[1 - side, twin] == entry & FOLDED:
                    entry = as_int(alphabet.twins[side, twin])
        for part in range(4 if entry & EXPANDS else 1):
            piece = as_int(alphabet.expansions[entry & FOLDED, part]) if entry & EXPANDS else entry
            letter = int(piece & FOLDED)
            if piece & COMPOSES and count:
                composed = _compose(alphabet.compositions, as_int(letters[count - 1]), letter)
                if composed:
                    count -= 1
                    letter = composed
            if letter in (0, stretched) or (letter == _STRESS and word.script == CYRILLIC):
                continue
            stretched = 0
            if count >= 2 and letters[count - 1] == letter and letters[count - 2] == letter:
                count, stretched = count - 1, letter
                continue
            if count == LONGEST:
                return count
            letters[count] = letter
            count += 1
    return count
