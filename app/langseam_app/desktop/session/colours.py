"""The languages' colours, which colour-blind readers can tell apart."""

import zlib
from collections.abc import Iterable

from PySide6.QtGui import QColor

from langseam.colours import OKABE_ITO
from langseam.result import NEUTRAL, UNKNOWN

GREY = "#999999"
# After Okabe and Ito's seven come a violet, a brown, a lime, a teal and a wine red.
COLOURS = (*OKABE_ITO, "#8A63D2", "#8C6239", "#9BC53D", "#17BEBB", "#A4243B")
# Each of these languages has the colour at its place in COLOURS. Any other shares one, chosen by its tag.
_OWNERS = ("en", "es", "fr", "de", "ar", "zh", "ru", "la", "pt", "it", "nl", "ja")
_SHARED = (1, 2, 3, 4, 5, 7, 8, 9, 11)  # not the blues, as most texts have some English


def _usual_slot(tag: str) -> int:
    return _OWNERS.index(tag) if tag in _OWNERS else _SHARED[zlib.crc32(tag.encode()) % len(_SHARED)]


class LanguageColours:
    """Gives a language the same colour in every text, unless that would clash with another in view."""

    def __init__(self) -> None:
        self._moved: dict[str, int] = {}  # the index in COLOURS of each language that has given way

    def separate(self, tags: Iterable[str]) -> bool:
        """Makes the colours of `tags` distinct, as far as colours last. Returns whether any changed."""
        kept = [tag for tag in dict.fromkeys(tags) if tag not in (UNKNOWN, *NEUTRAL)][: len(COLOURS)]
        kept.sort(key=lambda tag: tag not in _OWNERS)
        holders = {self._slot(tag): tag for tag in reversed(kept)}
        clashing = [tag for tag in kept if holders[self._slot(tag)] != tag]
        free = [slot for slot in dict.fromkeys([*_SHARED, *range(len(COLOURS))]) if slot not in holders]
        self._moved.update(zip(clashing, free, strict=False))
        return bool(clashing)

    def of(self, tag: str) -> QColor:
        """Returns the colour of the language `tag`, or grey for a tag that names no language."""
        return QColor(GREY if tag in (UNKNOWN, *NEUTRAL) else COLOURS[self._slot(tag)])

    def names(self, tags: Iterable[str]) -> dict[str, str]:
        """Returns the colour of each of `tags` as "#rrggbb", for a chart."""
        return {tag: self.of(tag).name() for tag in tags}

    def _slot(self, tag: str) -> int:
        return self._moved.get(tag, _usual_slot(tag))
