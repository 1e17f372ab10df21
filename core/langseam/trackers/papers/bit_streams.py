"""Turns text into streams of bits, for the bits tracker."""

import numpy as np
from numpy.typing import NDArray

from langseam.runtime.jit import inner
from langseam.text.codes import Codes
from langseam.trackers.papers.symbols import AFTER_LATIN, is_latin, letter_offsets

_FIRST_ACCENT = 0x300


def top_bits(codes: Codes) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Returns a bit for each letter in `codes`, which is 1 unless the letter is ASCII, and their offsets."""
    offsets = letter_offsets(codes)
    high = codes > 0x7F
    high[:-1] |= (codes[1:] >= _FIRST_ACCENT) & (codes[1:] < AFTER_LATIN)  # é, encoded as e and an accent
    return high[offsets].astype(np.int64), offsets


@inner
def starts_word(codes: Codes, previous: int, offset: int) -> bool:
    """Returns whether the letter at `offset` in `codes` starts a word. `previous` is the letter before it.

    It does if a non-letter other than an accent comes just before it, or if only one of the two is Latin.
    """
    if offset > previous + 1 and not _FIRST_ACCENT <= codes[offset - 1] < AFTER_LATIN:
        return True
    return is_latin(codes[previous]) != is_latin(codes[offset])


def all_bits(codes: Codes) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    """Returns the bits of `codes` in UTF-8, most significant first, and where each character's bits start."""
    text = codes.tobytes().decode("utf-32-le", "surrogatepass")
    encoded = np.frombuffer(text.encode("utf-8", "surrogatepass"), np.uint8)
    return np.unpackbits(encoded), 8 * np.flatnonzero(encoded & 0xC0 != 0x80)
