"""The default tracker, as the engine sees it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from langseam import weights
from langseam.profiles.current import current_model
from langseam.profiles.model import Model
from langseam.profiles.word_cache import borrow, borrowed
from langseam.result import Rows
from langseam.runtime.jit import Struct
from langseam.trackers.base import Lane, Passage, State
from langseam.trackers.default.chunk_state import blank_memory
from langseam.trackers.default.curves import score_lane, share_lane, weight_lane
from langseam.trackers.default.parameters import make_rules
from langseam.trackers.default.pipeline import Workings, decide, work_through


class DefaultTracker:
    """Its state is what it remembers. It may be used from several threads."""

    def __init__(
        self,
        languages: tuple[str, ...] | None,
        unit: str = "word",
        sensitivity: float = 0.5,
        memory: int = 24,
        retention: float = 0.7,
        *,
        model: Model | None = None,
        fitted: weights.Weights | None = None,
    ) -> None:
        self.model = model or current_model()
        self.tags = self.model.tags
        self.rules = make_rules(self.model, fitted or weights.shipped(), languages, unit, sensitivity)
        self.blank = blank_memory(self.rules[0])
        self._plotted_words, self._retention = memory, retention

    def decide(self, passage: Passage, state: State) -> tuple[Rows, State]:
        codes, start, end, _, (offsets, kinds) = passage
        model, memory = self.model, self.blank if state is None else state
        lexicon = borrow(model)
        rows, memory = decide(
            codes, start, end, offsets, kinds, memory, model.struct, model.table, lexicon, self.rules
        )
        model.idle.append(lexicon)
        return rows, memory

    @contextmanager
    def workings(self, passage: Passage, state: State) -> Iterator[tuple[Workings, Struct]]:
        """What each stage makes of the passage, and on loan the lexicon that holds its words' scores."""
        codes, start, end, _, boundaries = passage
        (memory,) = self.blank if state is None else state
        stages: Any = work_through
        with borrowed(self.model) as lexicon:
            given = memory, self.model.struct[0], self.model.table, lexicon, self.rules[0]
            yield stages.py_func(codes, start, end, *boundaries, *given), lexicon

    def lanes(self, passage: Passage, state: State) -> list[Lane]:
        with self.workings(passage, state) as (work, lexicon):
            return [
                weight_lane(passage, work, self.model, lexicon, self._retention),
                share_lane(passage, work, self.tags, self._plotted_words),
                score_lane(passage, work),
            ]
