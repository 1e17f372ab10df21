"""The pattern for one letter, for code that works on strings. It loads neither NumPy nor Numba."""

import re

LETTER = re.compile(r"[^\W\d_]")  # in any script
