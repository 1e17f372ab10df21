"""Gathers from an analysis the curves and alarms for one view of the plot."""

from collections import Counter
from functools import cached_property

import numpy as np

from langseam_app.desktop.document.analysis import MAX_DETAILED_VIEW, Analysis
from langseam_app.desktop.document.findings import Findings
from langseam_app.desktop.document.pieces import AnalysisPiece, pieces_between
from langseam_app.desktop.document.traces import HIGH, Positions, Strip, Trace, join_traces

MOST_LANGUAGES = 9
FAINT = 0.2  # a language's curve is left out if it stays below this throughout the view


class Curves:
    """The curves and alarms of an `analysis`, joined across its pieces and cached."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self._pieces = tuple(piece for piece in analysis.pieces if piece.overview)
        self._overviews: dict[tuple[int, str], Trace | None] = {}

    @cached_property
    def raw_findings(self) -> Findings:
        """The tracker's own findings, without corrections."""
        return Findings(self.analysis.result, self.analysis.text, self.analysis.settled)

    @property
    def lanes(self) -> list[Strip]:
        """A strip for each lane, for its title and threshold. The traces cover only the first piece."""
        return self._pieces[0].overview if self._pieces else []

    def strip(self, lane: int, start: int, end: int, now: int) -> Strip:
        """Returns one lane's curves for a view. Of languages, only the MOST_LANGUAGES commonest are included.

        Args:
            lane: An index of `lanes`.
            start: The offset at which the view starts.
            end: The offset at which it ends.
            now: The offset that Play has reached, or the end of the text. Later points are left out.
        """
        strip, wide = self.lanes[lane], end - start > MAX_DETAILED_VIEW
        pieces = self._forward_pieces if strip.forward else self._pieces
        keys = [key for key, trace in strip.traces.items() if not trace.language]
        if wide:
            found = {
                key: self._overview(pieces, lane, key)
                for key in keys or self._commonest_languages(start, end)
            }
        else:
            pieces = pieces_between(pieces, start, end)
            keys = keys or _strongest_languages(pieces, lane, start, min(end, now))
            found = {key: _detailed_trace(pieces, lane, key, start, end) for key in keys}
        return strip._replace(
            traces={key: trace.between(0, now + 1) for key, trace in found.items() if trace}
        )

    def alarms(self, now: int) -> Positions:
        """Returns the offsets of the alarms up to `now`, which is Play's position or the end of the text."""
        return self._alarms[: self._alarms.searchsorted(now, "right")]

    @cached_property
    def _alarms(self) -> Positions:
        raised = [
            piece.start + strip.alarms
            for piece in self._forward_pieces
            for strip in piece.overview
            if strip.alarms is not None
        ]
        return np.concatenate([np.empty(0), *raised])

    @cached_property
    def _forward_pieces(self) -> tuple[AnalysisPiece, ...]:
        """The pieces that forward lanes and alarms are read from. See `Analysis.lookahead`."""
        pieces, lookahead = self._pieces, self.analysis.lookahead
        return (
            (*(piece for piece in pieces if piece.end <= lookahead[0].start), *lookahead)
            if lookahead
            else pieces
        )

    def _commonest_languages(self, start: int, end: int) -> list[str]:
        """Returns the languages that cover most of a wide view, estimated from evenly spaced offsets."""
        result = self.analysis.result
        samples = np.linspace(start, min(end, self.analysis.stop - 1), 2000, dtype=np.int64)
        counts = np.bincount(
            result.rows["language"][np.searchsorted(result.rows["start"], samples, "right") - 1]
        )
        return sorted(result.tags[index] for index in np.argsort(-counts)[:MOST_LANGUAGES] if counts[index])

    def _overview(self, pieces: tuple[AnalysisPiece, ...], lane: int, key: str) -> Trace | None:
        if (lane, key) not in self._overviews:
            self._overviews[lane, key] = join_traces(
                (piece.start, piece.end, trace)
                for piece in pieces
                if (trace := piece.overview[lane].traces.get(key))
            )
        return self._overviews[lane, key]


def _strongest_languages(pieces: tuple[AnalysisPiece, ...], lane: int, start: int, end: int) -> list[str]:
    """Returns the languages whose curves have the most points above FAINT in a narrow view."""
    weights: Counter[str] = Counter()
    for piece in pieces:
        for tag, trace in (piece.detail or piece.overview)[lane].traces.items():
            values = trace.between(start - piece.start, end - piece.start).values[HIGH]
            if count := np.count_nonzero(values > FAINT):
                weights[tag] += int(count)
    return sorted(tag for tag, _ in weights.most_common(MOST_LANGUAGES))


def _detailed_trace(
    pieces: tuple[AnalysisPiece, ...], lane: int, key: str, start: int, end: int
) -> Trace | None:
    return join_traces(
        (piece.start, piece.end, trace.between(start - piece.start, end - piece.start, margin=1))
        for piece in pieces
        if (trace := (piece.detail or piece.overview)[lane].traces.get(key))
    )
