"""What the default tracker makes of one word, for the tip over it."""

from typing import NamedTuple

from langseam.boundaries import NO_BOUNDARIES
from langseam.text.codes import code_points
from langseam.trackers.base import Passage
from langseam.trackers.catalogue import DEFAULT_TRACKER
from langseam_app.desktop.model.analysis import Analysis
from langseam_app.desktop.model.pieces import pieces_between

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

    settings, in_context = analysis.settings, []
    if not (found := leading_languages(analysis.text, offset, settings.languages)):
        return None
    for piece in pieces_between(analysis.pieces, offset, offset + 1) * (settings.tracker == DEFAULT_TRACKER):
        first, last = max(piece.start - CONTEXT, 0), min(piece.end + CONTEXT, analysis.stop)
        boundaries = (analysis.boundaries or NO_BOUNDARIES).between(first, last)
        codes = code_points(analysis.text[first:last])
        passage = Passage(codes, piece.start - first, piece.end - first, first, boundaries)
        tracker = DefaultTracker(settings.languages, **dict(settings.parameters))  # type: ignore[arg-type]
        in_context = chances_in_context(tracker, passage, piece.chunk.start.state, offset)
    return WordDoubts(*found, in_context)
