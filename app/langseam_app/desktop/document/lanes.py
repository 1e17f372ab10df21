"""Which of the trackers' lanes the user wants in the plot, and how they share its height."""

from collections.abc import Sequence
from typing import NamedTuple

ENLARGED = 3  # the height of an enlarged lane, in ordinary lanes


class LaneKey(NamedTuple):
    """Identifies a lane by its tracker and its name."""

    tracker: str
    name: str


class LaneChoice:
    """The lanes that the user has shown or hidden, the one enlarged, and the one shown alone (isolated)."""

    def __init__(self) -> None:
        self.enlarged: LaneKey | None = None
        self.isolated: LaneKey | None = None
        self._chosen: dict[LaneKey, bool] = {}  # the latest choice last

    def wants(self, key: LaneKey, by_default: bool) -> bool:
        """Whether the lane `key` should be shown. `by_default` applies if the user has not chosen."""
        return self._chosen.get(key, by_default)

    def choose(self, key: LaneKey, shown: bool) -> None:
        """Records whether the lane `key` is to be `shown`, and ends any isolation."""
        self._chosen.pop(key, None)
        self._chosen[key] = shown
        self.isolated = None

    def toggle_enlarged(self, key: LaneKey) -> None:
        """Enlarges the lane `key`, or restores it if it is enlarged. Either ends any isolation."""
        self.enlarged, self.isolated = None if key == self.enlarged else key, None

    def toggle_isolated(self, key: LaneKey) -> None:
        """Shows the lane `key` alone, or brings back the others if it is alone already."""
        self.isolated = None if key == self.isolated else key

    def shares(self, requested: Sequence[Sequence[LaneKey]], room: int) -> dict[LaneKey, int]:
        """Returns the lanes that fit, each with its relative height.

        Lanes that the user chose have priority, then each tracker's first lane, then its second, and so on.

        Args:
            requested: For each tracker, the lanes that it would show.
            room: How many lanes of ordinary height fit.
        """
        ranks = {key: rank for keys in requested for rank, key in enumerate(keys)}
        asked = [key for key in (self.enlarged, *reversed(self._chosen)) if key and key in ranks]
        kept = list(dict.fromkeys([*asked, *sorted(ranks, key=ranks.__getitem__)]))
        if self.enlarged in ranks:
            room = max(room - ENLARGED + 1, 1)
        return {key: ENLARGED if key == self.enlarged else 1 for key in kept[: max(room, 1)]}
