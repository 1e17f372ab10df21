"""The languages' colours, which colour-blind readers can tell apart."""

from collections.abc import Collection, Iterable

from PySide6.QtGui import QColor

from langseam.colours import OKABE_ITO
from langseam.result import NEUTRAL, UNKNOWN

GREY = "#999999"
# After Okabe and Ito's seven come a violet, a brown, a lime, a teal and a wine red.
COLOURS = (*OKABE_ITO, "#8A63D2", "#8C6239", "#9BC53D", "#17BEBB", "#A4243B")


class LanguageColours:
    """Gives each language a colour when it first appears, and changes it only to resolve a clash."""

    def __init__(self) -> None:
        self._slots: dict[str, int] = {}  # each language's index in COLOURS
        self._present: set[str] = set()

    def assign(self, present: Iterable[str]) -> None:
        """Gives colours to the languages that are now `present` in the text.

        A new language takes the least used colour. One that returns keeps its old colour, if that is free.
        """
        tags = [tag for tag in present if tag not in (UNKNOWN, *NEUTRAL)]
        taken = [self._slots[tag] for tag in tags if tag in self._present]
        for tag in sorted(
            (tag for tag in tags if tag not in self._present), key=lambda tag: tag not in self._slots
        ):
            if tag not in self._slots or (self._slots[tag] in taken and len(taken) < len(COLOURS)):
                given = [*self._slots.values()]
                self._slots[tag] = min(
                    range(len(COLOURS)), key=lambda slot: (taken.count(slot), given.count(slot))
                )
            taken.append(self._slots[tag])
        self._present = set(tags)

    def separate(self, tags: Iterable[str]) -> bool:
        """Makes the colours of `tags` distinct, as far as colours last. Returns whether any changed."""
        kept = [tag for tag in dict.fromkeys(tags) if tag in self._slots][: len(COLOURS)]
        owners = {self._slots[tag]: tag for tag in reversed(kept)}
        clashing = [tag for tag in kept if owners[self._slots[tag]] != tag]
        self._slots.update(zip(clashing, sorted(set(range(len(COLOURS))) - set(owners)), strict=False))
        return bool(clashing)

    @property
    def order(self) -> tuple[str, ...]:
        """Every language that has a colour, in the order in which they were given one."""
        return tuple(self._slots)

    def in_order(self, tags: Collection[str]) -> list[str]:
        """Returns `tags` in the order in which they were given colours. Those without one come last."""
        return [tag for tag in self._slots if tag in tags] + [tag for tag in tags if tag not in self._slots]

    def of(self, tag: str) -> QColor:
        """Returns the colour of the language `tag`, or grey if it has none."""
        return QColor(COLOURS[self._slots[tag]] if tag in self._slots else GREY)
