"""The writing direction of a language."""

from functools import lru_cache

from langseam.profiles import taught
from langseam.profiles.names import is_right_to_left


def direction_of(tag: str) -> str:
    """Returns "rtl" or "ltr" for the language `tag`, as HTML's `dir` attribute takes it."""
    return _direction(tag, taught.revision())


@lru_cache(maxsize=1024)
def _direction(tag: str, _taught: object) -> str:
    """Cached, since a marker asks at every run and a tag with a region is slow to look up.

    `_taught` is only part of the cache's key, so that the answer is renewed when a language is taught.
    """
    return "rtl" if is_right_to_left(tag) else "ltr"
