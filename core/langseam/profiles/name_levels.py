"""What the profiles know of a word as a name, in any language. It is packed into one number, its name level.

The high bits say what share of the word's uses are as a name, and the low bits how many languages and lists
have it as one. A word that is not known as a name has the level 0.
"""

from langseam.runtime.jit import inner

GRADE_BITS = 3
GRADES = 1 << GRADE_BITS  # of each of the two parts
NAME_LEVELS = GRADES * GRADES
SURE_NAME = 0.7  # a strength
_SELDOM, _NEARLY_ALWAYS, _WIDESPREAD = 2, 6, 3  # grades


def name_strength(level: int) -> float:
    """Returns how surely a word with this name `level` is a name, from 0 to 1."""
    share, spread = level >> GRADE_BITS, level & GRADES - 1
    by_share = min(max(share - _SELDOM, 0) / (_NEARLY_ALWAYS - _SELDOM), 1)
    return by_share * min((spread + 1) / (_WIDESPREAD + 1), 1)


kernel_name_strength = inner(name_strength)
