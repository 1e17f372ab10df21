"""The pieces of an analysis: each is one of the engine's chunks, or what an edit has left of one."""

from bisect import bisect_left, bisect_right
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from langseam.result import NO_SWITCH, Rows
from langseam_app.desktop.document.traces import Strip

if TYPE_CHECKING:
    from langseam.engine import Chunk


class AnalysisPiece(NamedTuple):
    """The spans and curves from `start` to `end`.

    Positions in `rows` and in the curves count from `start`, so that an edit can shift a piece at no cost.
    """

    start: int
    end: int
    chunk: "Chunk"  # its positions index the tracked text as it was when the chunk was decided
    reach: int  # no change at or after this offset alters an exact piece, if its chunk is final
    rows: Rows
    overview: list[Strip]  # a strip for each lane, downsampled for wide views
    detail: list[Strip] | None  # the same with every point, kept only near the view
    edited: bool = False  # whether it borders an edit, and so is decided again first
    has_curves: bool = True  # if False, `overview` is empty, or is that of the draft that this replaced

    def cut(self, start: int, end: int) -> "AnalysisPiece":
        """Returns the part of the piece from the offset `start` to the offset `end`."""
        first, last = start - self.start, end - self.start
        starts = self.rows["start"]
        rows = self.rows[np.searchsorted(starts, first, "right") - 1 : np.searchsorted(starts, last)].copy()
        if rows["start"][0] < first:
            rows["start"][0], rows["before"][0] = first, NO_SWITCH
        rows["start"] -= first
        overview = [strip.cut(first, last) for strip in self.overview]
        detail = self.detail and [strip.cut(first, last) for strip in self.detail]
        return self._replace(start=start, end=end, rows=rows, overview=overview, detail=detail)


def pieces_between(pieces: tuple[AnalysisPiece, ...], start: int, end: int) -> tuple[AnalysisPiece, ...]:
    """Returns those of the ordered `pieces` that overlap the range from `start` to `end`."""
    first = bisect_right(pieces, start, key=lambda piece: piece.end)
    return pieces[first : bisect_left(pieces, end, key=lambda piece: piece.start)]
