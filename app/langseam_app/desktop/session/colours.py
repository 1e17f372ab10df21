"""The languages' colours, which colour-blind readers can tell apart."""

from collections.abc import Collection, Iterable

from PySide6.QtGui import QColor

from langseam.colours import OKABE_ITO
from langseam.result import NEUTRAL, UNKNOWN

GREY = "#999999"
# After Okabe and Ito's seven come a violet, a brown, a lime, a teal and a wine red.
COLOURS = (*OKABE_ITO, "#8A63D2", "#8C6239", "#9BC53D", "#17BEBB", "#A4243B")


class LanguageColours:
    """Gives each language a colour when it first appears, which it then keeps."""

    def __init__(self) -> None:
        self._slots: dict[str, int] = {}
        self._present: set[str] = set()

    def admit(self, present: Iterable[str]) -> None:
        """A newcomer takes the least used colour. One that comes back keeps its own, if that is free."""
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
        """Give these distinct colours, for as long as there are any. Return whether one had to change."""
        kept = [tag for tag in dict.fromkeys(tags) if tag in self._slots][: len(COLOURS)]
        owners = {self._slots[tag]: tag for tag in reversed(kept)}
        clashing = [tag for tag in kept if owners[self._slots[tag]] != tag]
        self._slots.update(zip(clashing, sorted(set(range(len(COLOURS))) - set(owners)), strict=False))
        return bool(clashing)

    @property
    def order(self) -> tuple[str, ...]:
        return tuple(self._slots)

    def in_order(self, tags: Collection[str]) -> list[str]:
        """In the order in which they were given colours. Those that have none come last."""
        return [tag for tag in self._slots if tag in tags] + [tag for tag in tags if tag not in self._slots]

    def of(self, tag: str) -> QColor:
        return QColor(COLOURS[self._slots[tag]] if tag in self._slots else GREY)
