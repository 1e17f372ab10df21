"""The one spelling of a word that training and tracking share."""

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

_STRESS = 0x301
_UNUSUAL = 255 << SCRIPT_SHIFT | EXPANDS | COMPOSES


@inner
def _merged(compositions: NDArray[np.int64], first: int, second: int) -> int:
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
    """Write the word's folded, composed letters, and return how many there are.

    A letter drawn out to three or more stands once, and a stray look-alike takes the script of its word.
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
                merged = _merged(alphabet.compositions, as_int(letters[count - 1]), letter)
                if merged:
                    count -= 1
                    letter = merged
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
