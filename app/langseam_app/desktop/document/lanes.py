"""Which of the trackers' lanes the user wants to see, and which of those there is room for."""

from collections.abc import Sequence
from typing import NamedTuple

ENLARGED = 3  # shares of the room for an enlarged lane, where the others have one


class LaneKey(NamedTuple):
    tracker: str
    name: str


class LaneChoice:
    def __init__(self) -> None:
        self.enlarged: LaneKey | None = None
        self.isolated: LaneKey | None = None
        self._chosen: dict[LaneKey, bool] = {}  # the latest choice last

    def wants(self, key: LaneKey, by_default: bool) -> bool:
        return self._chosen.get(key, by_default)

    def choose(self, key: LaneKey, shown: bool) -> None:
        self._chosen.pop(key, None)
        self._chosen[key] = shown
        self.isolated = None

    def toggle_enlarged(self, key: LaneKey) -> None:
        self.enlarged, self.isolated = None if key == self.enlarged else key, None

    def toggle_isolated(self, key: LaneKey) -> None:
        self.isolated = None if key == self.isolated else key

    def shares(self, wanted: Sequence[Sequence[LaneKey]], room: int) -> dict[LaneKey, int]:
        """The lanes to show of each tracker's `wanted`, with their shares, where `room` lanes would fit.

        Those that the user asked for come first, then each tracker's first, and so on.
        """
        ranks = {key: rank for keys in wanted for rank, key in enumerate(keys)}
        asked = [key for key in (self.enlarged, *reversed(self._chosen)) if key and key in ranks]
        kept = list(dict.fromkeys([*asked, *sorted(ranks, key=ranks.__getitem__)]))
        if self.enlarged in ranks:
            room = max(room - ENLARGED + 1, 1)
        return {key: ENLARGED if key == self.enlarged else 1 for key in kept[: max(room, 1)]}
