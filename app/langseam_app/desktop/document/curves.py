"""Gathers from an analysis the curves and alarms for one view of the plot."""

from collections import Counter
from functools import cached_property

import numpy as np

from langseam_app.desktop.document.analysis import DETAIL, Analysis
from langseam_app.desktop.document.findings import Findings
from langseam_app.desktop.document.pieces import AnalysisPiece, pieces_between
from langseam_app.desktop.document.traces import HIGH, Positions, Strip, Trace, joined

MOST_LANGUAGES = 9
FAINT = 0.2  # a language whose curve stays below this in view is left out


class Curves:
    """`now` is where Play has got to, or the end of the text. Nothing after it is given."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self._pieces = tuple(piece for piece in analysis.pieces if piece.overview)
        self._overviews: dict[tuple[int, str], Trace | None] = {}

    @cached_property
    def flags(self) -> Findings:
        """What the tracker alone found."""
        return Findings(self.analysis.result, self.analysis.text, self.analysis.settled)

    @property
    def lanes(self) -> list[Strip]:
        """For their titles and the like. Their traces are only those of the first piece."""
        return self._pieces[0].overview if self._pieces else []

    def strip(self, lane: int, start: int, end: int, now: int) -> Strip:
        """Of the curves that stand for languages, only the largest few in view."""
        strip, wide = self.lanes[lane], end - start > DETAIL
        pieces = self._foreseen if strip.forward else self._pieces
        keys = [key for key, trace in strip.traces.items() if not trace.language]
        if wide:
            found = {key: self._overview(pieces, lane, key) for key in keys or self._commonest(start, end)}
        else:
            pieces = pieces_between(pieces, start, end)
            keys = keys or _heaviest(pieces, lane, start, min(end, now))
            found = {key: _detail(pieces, lane, key, start, end) for key in keys}
        return strip._replace(
            traces={key: trace.between(0, now + 1) for key, trace in found.items() if trace}
        )

    def alarms(self, now: int) -> Positions:
        return self._alarms[: self._alarms.searchsorted(now, "right")]

    @cached_property
    def _alarms(self) -> Positions:
        raised = [
            piece.start + strip.alarms
            for piece in self._foreseen
            for strip in piece.overview
            if strip.alarms is not None
        ]
        return np.concatenate([np.empty(0), *raised])

    @cached_property
    def _foreseen(self) -> tuple[AnalysisPiece, ...]:
        pieces, ahead = self._pieces, self.analysis.ahead
        return (*(piece for piece in pieces if piece.end <= ahead[0].start), *ahead) if ahead else pieces

    def _commonest(self, start: int, end: int) -> list[str]:
        result = self.analysis.result
        samples = np.linspace(start, min(end, self.analysis.stop - 1), 2000, dtype=np.int64)
        counts = np.bincount(
            result.rows["language"][np.searchsorted(result.rows["start"], samples, "right") - 1]
        )
        return sorted(result.tags[index] for index in np.argsort(-counts)[:MOST_LANGUAGES] if counts[index])

    def _overview(self, pieces: tuple[AnalysisPiece, ...], lane: int, key: str) -> Trace | None:
        if (lane, key) not in self._overviews:
            self._overviews[lane, key] = joined(
                (piece.start, piece.end, trace)
                for piece in pieces
                if (trace := piece.overview[lane].traces.get(key))
            )
        return self._overviews[lane, key]


def _heaviest(pieces: tuple[AnalysisPiece, ...], lane: int, start: int, end: int) -> list[str]:
    weights: Counter[str] = Counter()
    for piece in pieces:
        for tag, trace in (piece.detail or piece.overview)[lane].traces.items():
            values = trace.between(start - piece.start, end - piece.start).values[HIGH]
            if count := np.count_nonzero(values > FAINT):
                weights[tag] += int(count)
    return sorted(tag for tag, _ in weights.most_common(MOST_LANGUAGES))


def _detail(pieces: tuple[AnalysisPiece, ...], lane: int, key: str, start: int, end: int) -> Trace | None:
    return joined(
        (piece.start, piece.end, trace.between(start - piece.start, end - piece.start, margin=1))
        for piece in pieces
        if (trace := (piece.detail or piece.overview)[lane].traces.get(key))
    )
