"""The profiles tracker, as the engine sees it."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from langseam.compiled import Struct
from langseam.profiles.current import current_model
from langseam.profiles.tuning import Decoding
from langseam.result import ROW, Rows
from langseam.trackers.base import Lane, Passage, State
from langseam.trackers.profiles.curves import score_lane, share_lane
from langseam.trackers.profiles.decoding import decide
from langseam.trackers.profiles.rows import NOTHING
from langseam.trackers.profiles.workspace import Workspace, costs_for, new_workspace

_ROW_SIZE = ROW.itemsize


class ProfilesTracker:
    """Its state is the last language, as an index into `tags`. It may be used from several threads."""

    def __init__(
        self,
        languages: tuple[str, ...] | None,
        unit: str = "word",
        sensitivity: float = 0.5,
        memory: int = 24,
    ) -> None:
        self.model = current_model()
        self.tags = self.model.tags
        self.costs = costs_for(self.model, Decoding(), languages, unit, sensitivity)
        self._memory = memory

    def _borrow(self) -> Workspace:
        try:
            workspace: Workspace = self.model.idle.pop()
        except IndexError:
            workspace = new_workspace()
        return workspace

    def decide(self, passage: Passage, state: State, lent: Workspace | None = None) -> tuple[Rows, State]:
        codes, start, end = passage[:3]
        _, _, model, table, idle = self.model
        struct, found = workspace = lent or self._borrow()
        before = NOTHING if state is None else state
        count, language = decide(codes, start, end, before, model, table, self.costs, struct)
        rows = np.frombuffer(found[: count * _ROW_SIZE].copy(), ROW)  # quicker than copying records
        if lent is None:
            idle.append(workspace)
        return rows, language

    @contextmanager
    def workings(self, passage: Passage, state: State) -> Iterator[tuple[Rows, Struct]]:
        """Decide the passage, and lend out the workspace with its words, scores and runs."""
        workspace = self._borrow()
        yield self.decide(passage, state, workspace)[0], workspace.struct[0]
        self.model.idle.append(workspace)

    def lanes(self, passage: Passage, state: State) -> list[Lane]:
        with self.workings(passage, state) as (_, work):
            return [share_lane(passage, work, self.tags, self._memory), score_lane(passage, work)]
