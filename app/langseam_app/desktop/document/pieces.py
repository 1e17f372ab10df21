"""The pieces of an analysis: each is one of the engine's chunks, or what an edit has left of one."""

from bisect import bisect_left, bisect_right
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from langseam.result import NO_SWITCH, Rows
from langseam_app.desktop.document.traces import Strip

if TYPE_CHECKING:
    from langseam.engine import Chunk


class AnalysisPiece(NamedTuple):
    """Rows and curves count their positions from `start`, so that a piece moves at no cost."""

    start: int
    end: int
    chunk: "Chunk"  # its positions are indices of the tracked text, as that was when the chunk was decided
    reach: int  # no change at or after this offset alters an exact piece, if its chunk is final
    rows: Rows
    overview: list[Strip]
    detail: list[Strip] | None
    edited: bool = False
    drawn: bool = True  # or else `overview` is empty, or that of the draft which the piece replaced

    def cut(self, start: int, end: int) -> "AnalysisPiece":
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
    first = bisect_right(pieces, start, key=lambda piece: piece.end)
    return pieces[first : bisect_left(pieces, end, key=lambda piece: piece.start)]
