"""What the default tracker makes of one word, for the tip over it."""

from typing import NamedTuple

from langseam.text.codes import code_points
from langseam.trackers.base import Passage
from langseam.trackers.registry import DEFAULT_TRACKER
from langseam_app.desktop.document.analysis import Analysis
from langseam_app.desktop.document.pieces import pieces_between

Chances = list[tuple[str, float]]


class WordDoubts(NamedTuple):
    word: str
    alone: Chances
    in_context: Chances  # none if another tracker places the switches


def doubts_at(analysis: Analysis, offset: int) -> WordDoubts | None:
    """It loads Numba, and decides a whole chunk again."""
    from langseam.engine import CONTEXT
    from langseam.trackers.default.explain import chances_in_context, leading_languages
    from langseam.trackers.default.tracker import DefaultTracker

    settings, tracked, in_context = analysis.settings, analysis.tracked, []
    index = tracked.index_at(offset)
    if tracked.prose[offset : offset + 1].isspace():  # which a tag is
        return None
    if not (found := leading_languages(tracked.text, index, settings.languages)):
        return None
    for piece in pieces_between(analysis.pieces, offset, offset + 1) * (settings.tracker == DEFAULT_TRACKER):
        start, end = tracked.index_at(piece.start), tracked.index_after(piece.end)
        first, last = max(start - CONTEXT, 0), min(end + CONTEXT, tracked.index_after(analysis.stop))
        codes = code_points(tracked.text[first:last])
        passage = Passage(codes, start - first, end - first, first, tracked.boundaries.between(first, last))
        tracker = DefaultTracker(settings.languages, **dict(settings.parameters))  # type: ignore[arg-type]
        in_context = chances_in_context(tracker, passage, piece.chunk.start.state, index)
    return WordDoubts(*found, in_context)
