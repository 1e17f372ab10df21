"""Lets kernels look up a character's entry in the alphabet, and test its class."""

import numpy as np
from numpy.typing import NDArray

from langseam.runtime.jit import as_int, inner
from langseam.text.alphabet import FIRST_LETTER, HAN, LAST_CODE, LAST_UNSPACED, SCRIPT_SHIFT
from langseam.text.codes import Codes


@inner
def entry_at(codes: Codes, entries: NDArray[np.uint32], position: int) -> int:
    """Returns the entry for `codes[position]` from the alphabet's `entries`."""
    # An unsigned index spares the test for a negative one.
    return as_int(entries[min(codes[np.uint64(position)], np.uint32(LAST_CODE))])


@inner
def is_unspaced(script: int) -> bool:
    """Whether the script with the id `script` is written without spaces between words."""
    return HAN <= script <= LAST_UNSPACED


@inner
def is_spaced_letter(entry: int) -> bool:
    """Whether the alphabet's `entry` is a letter of a script that puts spaces between words."""
    return entry >= FIRST_LETTER and not is_unspaced(entry >> SCRIPT_SHIFT)


@inner
def is_digit(code: int) -> bool:
    """Whether the code point `code` is an ASCII digit."""
    return 48 <= code <= 57
