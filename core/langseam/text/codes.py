"""Text as an array of code points."""

import codecs

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.uint32]
# Looked up now: a process that forks while another thread imports the codec would wait for ever.
_ENCODING = codecs.lookup("utf-32-le").name


def code_points(text: str) -> Codes:
    """Returns the code points of `text` as a read-only array, lone surrogates included."""
    return np.frombuffer(text.encode(_ENCODING, "surrogatepass"), np.uint32)
