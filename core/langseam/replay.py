"""Runs the default tracker's stages over a text, for callers that need more than its spans."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from langseam import engine
from langseam.boundaries import Boundaries
from langseam.settings import Settings
from langseam.trackers.base import Passage
from langseam.trackers.default.pipeline import StageOutputs
from langseam.trackers.default.tracker import DefaultTracker
from langseam.trackers.registry import DEFAULT_TRACKER


class Replayed(NamedTuple):
    """What the stages made of one chunk. The word `cache` is valid only until the next chunk is replayed."""

    tracker: DefaultTracker
    passage: Passage
    outputs: StageOutputs
    cache: Any


def default_tracker(settings: Settings) -> DefaultTracker:
    """Returns the default tracker with these `settings`. Of another tracker's, it keeps the languages."""
    if settings.tracker != DEFAULT_TRACKER:
        settings = Settings(DEFAULT_TRACKER, settings.languages, Settings.of().parameters, settings.prefer)
    tracker = engine.tracker_for(settings)
    assert isinstance(tracker, DefaultTracker)
    return tracker


def replay(tracker: DefaultTracker, text: str, boundaries: Boundaries) -> Iterator[Replayed]:
    """Yields the `tracker`'s outputs for each chunk of a `text` with these `boundaries`."""
    start, state = 0, None
    while True:
        end = engine.chunk_end(text, boundaries, start, len(text))
        passage = engine.passage_for(text, boundaries, 0, start, end, len(text))
        with tracker.stage_outputs(passage, state) as (outputs, cache):
            start, state = end, tracker.state_after(outputs, state)
            yield Replayed(tracker, passage, outputs, cache)
        if end == len(text):
            return
