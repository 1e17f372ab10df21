"""Which way a language is written."""

from functools import lru_cache

from langseam.profiles import taught
from langseam.profiles.names import is_right_to_left


def direction_of(tag: str) -> str:
    """As HTML's `dir` has it."""
    return _direction(tag, taught.stamp())


@lru_cache(maxsize=1024)
def _direction(tag: str, _taught: object) -> str:
    """A marker asks at every run, and a tag with a region takes long to look up."""
    return "rtl" if is_right_to_left(tag) else "ltr"
