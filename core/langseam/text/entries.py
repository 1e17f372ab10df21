"""Looks up a code point in the alphabet."""

import numpy as np
from numpy.typing import NDArray

from langseam.runtime.jit import as_int, inner
from langseam.text.alphabet import LAST_CODE
from langseam.text.codes import Codes


@inner
def entry_at(codes: Codes, entries: NDArray[np.uint32], position: int) -> int:
    # An unsigned index spares the test for a negative one.
    return as_int(entries[min(codes[np.uint64(position)], np.uint32(LAST_CODE))])


@inner
def is_digit(code: int) -> bool:
    return 48 <= code <= 57
