"""Runs the default tracker's stages again on a tracked text, for callers that need more than its spans."""

from collections.abc import Iterable, Iterator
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


def default_settings(settings: Settings) -> Settings:
    """Returns `settings` if they are for the default tracker, or else its defaults with their languages."""
    if settings.tracker == DEFAULT_TRACKER:
        return settings
    return Settings(DEFAULT_TRACKER, settings.languages, Settings.of().parameters, settings.prefer)


def replay(
    text: str, boundaries: Boundaries, settings: Settings, chunks: Iterable[engine.Chunk]
) -> Iterator[Replayed]:
    """Yields the default tracker's outputs for each chunk of a text.

    Args:
        text: The whole text.
        boundaries: Those that its reader found.
        settings: The settings that it was tracked with. If they name another tracker, the text is tracked
            anew with the default one, since only that judges single words.
        chunks: The chunks that tracking gave, each of which holds the state to start from.
    """
    if settings.tracker != DEFAULT_TRACKER:
        settings = default_settings(settings)
        chunks = engine.chunks(text, settings, boundaries=boundaries)
    tracker = engine.tracker_for(settings)
    assert isinstance(tracker, DefaultTracker)
    return replay_by(tracker, text, boundaries, chunks)


def replay_by(
    tracker: DefaultTracker, text: str, boundaries: Boundaries, chunks: Iterable[engine.Chunk]
) -> Iterator[Replayed]:
    """Like `replay` on a `text` and its `boundaries`, given the `tracker` that made the `chunks`."""
    for chunk in chunks:
        passage = engine.passage_for(text, boundaries, 0, chunk.start.offset, chunk.end.offset, len(text))
        with tracker.stage_outputs(passage, chunk.start.state) as (outputs, cache):
            yield Replayed(tracker, passage, outputs, cache)
