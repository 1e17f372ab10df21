"""What one tracker has found so far in a text that may be long, edited or still playing.

An analysis is a row of pieces, one for each of the engine's chunks. The leading pieces are exact: they
are what `langseam.track_file` gives. Later ones are drafts, shifted by an edit or decided out of turn because
the user is looking there. Curves cost several times as much as results, so those out of view are drawn in a
second pass. An analysis never changes, so threads can share it.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from langseam.boundaries import NO_BOUNDARIES, Boundaries
from langseam.formats.source import Source
from langseam.formats.tracked_text import TrackedText
from langseam.result import NO_SWITCH, ROW, Result, merge_continued
from langseam.settings import Settings
from langseam.text.codes import code_points
from langseam_app.desktop.document.document import Edit
from langseam_app.desktop.document.pieces import AnalysisPiece, pieces_between
from langseam_app.desktop.document.traces import strip_of

if TYPE_CHECKING:
    from langseam.engine import Checkpoint, Chunk

PENDING = ""  # the language of text that has not been analysed
DETAIL = 100_000  # a view of up to this many characters gets every point of the curves
OVERVIEW_STEP = 200  # characters to a point in wider views


class Focus(NamedTuple):
    """What is wanted of an analysis."""

    start: int = 0  # the part in view
    end: int = 0
    stop: int | None = None  # where Play has got to
    whole: bool = True  # False leaves the text outside the view for later

    @property
    def detailed(self) -> bool:
        return self.end - self.start <= DETAIL

    def is_near(self, start: int, end: int) -> bool:
        """Whether a part should keep every point of its curves. For all parts, that would take gigabytes."""
        return self.detailed and self.start - DETAIL // 2 < end and start < self.end + DETAIL // 2


@dataclass(frozen=True, eq=False)
class Analysis:
    tracked: TrackedText
    settings: Settings
    stop: int  # the text is taken to end here
    pieces: tuple[AnalysisPiece, ...] = ()
    exact: int = 0  # how many pieces are
    markup: Source | None = None  # where `text` is the prose of Markdown or the like, which can be edited
    # During Play, the whole text's own pieces for what is still unsettled. Their forward lanes are shown as
    # far as `stop`, so that no alarm moves when the chunks are cut anew, or a language joins the cast.
    ahead: tuple[AnalysisPiece, ...] = ()
    edition: object = field(default_factory=object)  # shared by the analyses that lead to one exact result

    @classmethod
    def of(cls, source: Source, settings: Settings) -> "Analysis":
        markup = source if source.reader.outliner else None
        return cls(source.tracked_text(), settings, len(source.text), markup=markup)

    def afresh(self, settings: Settings) -> "Analysis":
        return Analysis(self.tracked, settings, len(self.text), markup=self.markup)

    @property
    def text(self) -> str:
        """The source's prose."""
        return self.tracked.prose

    @property
    def boundaries(self) -> Boundaries | None:
        return self.tracked.prose_boundaries

    @property
    def unread(self) -> bool:
        """Whether the markup has been edited since it was parsed, so that `text` is only near its prose."""
        return self.markup is not None and self.markup.blanked is None

    @property
    def frontier(self) -> int:
        """Everything before this offset is exact."""
        return self.pieces[self.exact - 1].end if self.exact else 0

    @property
    def complete(self) -> bool:
        return self.frontier == self.stop and not self.unread

    @cached_property
    def undrawn(self) -> int:
        """Where the first exact piece without its curves starts, or else the frontier."""
        return next((piece.start for piece in self.pieces[: self.exact] if not piece.drawn), self.frontier)

    @property
    def is_drawn(self) -> bool:
        return self.complete and self.undrawn == self.stop

    @property
    def settled(self) -> int:
        """Switches from this offset on may still move, if Play has more text to add."""
        if self.stop == len(self.text) or not self.pieces:
            return len(self.text)
        return self.pieces[-1].start

    @cached_property
    def result(self) -> Result:
        """It covers the whole text, with PENDING wherever there is no piece."""
        tags = self.pieces[0].chunk.tags if self.pieces else ()
        pending = np.array([(0, 0, 0, len(tags), NO_SWITCH, 0, 0, 0)], ROW)
        parts, reached = [(0, pending[:0])], 0
        for piece in self.pieces:
            if reached < piece.start:
                parts.append((reached, pending))
            parts.append((piece.start, piece.rows))
            reached = piece.end
        if reached < len(self.text):
            parts.append((reached, pending))
        # As bytes: NumPy copies records field by field, ten times slower.
        rows = np.frombuffer(bytearray().join(part.view(np.uint8).data for _, part in parts), ROW)
        rows["start"] += np.repeat([start for start, _ in parts], [len(part) for _, part in parts])
        if self.frontier < len(self.text):
            tags += (PENDING,)
        return Result(merge_continued(rows, len(self.text)), tags, len(self.text))

    def after_edit(self, source: Source, start: int, end: int) -> "Analysis":
        """This analysis shifted to fit `source`, in which what lay from `start` to `end` was replaced."""
        text, shift, boundaries, markup = source.text, len(source.text) - len(self.text), None, None
        if self.markup:  # parsing it all again would hold up the typing
            text = Edit(start, end, text[start : end + shift]).applied_to(self.text)
            markup, known = source.edited(source.text), self.boundaries or NO_BOUNDARIES
            boundaries = known.between(0, start).followed_by(known.between(end, len(self.text)), end + shift)
        before, after = self._around(start, end)
        if before and before[-1].end == start:
            before[-1] = before[-1]._replace(edited=True)
        if after and after[0].start == end:
            after[0] = after[0]._replace(edited=True)
        moved = (AnalysisPiece(piece.start + shift, piece.end + shift, *piece[2:]) for piece in after)
        tracked = TrackedText(text, boundaries, source.text if markup else None)
        return Analysis(tracked, self.settings, len(text), (*before, *moved), self._unaffected(start), markup)

    def outlined(self) -> "Analysis":
        """With the true prose of edited markup. One backtick may have turned all the rest into code."""
        if not (self.markup and self.unread):
            return self
        markup = self.markup.outlined()
        tracked = markup.tracked_text()
        differing = np.flatnonzero(code_points(self.text) != code_points(markup.prose))[:1].tolist()
        old, new = (
            4 * each.offsets + each.kinds
            for each in (self.boundaries or NO_BOUNDARIES, markup.boundaries or NO_BOUNDARIES)
        )
        differing += (np.setxor1d(old, new)[:1] // 4).tolist()
        differing += np.setxor1d(self.tracked.tags, tracked.tags)[:1].tolist()
        exact = self._unaffected(min(differing)) if differing else self.exact
        return replace(self, tracked=tracked, exact=exact, markup=markup, ahead=())

    def until(self, stop: int | None) -> "Analysis":
        """What still holds if the text ends at `stop`."""
        stop = len(self.text) if stop is None else stop
        if stop == self.stop:
            return self
        exact = self._unaffected(stop)
        ahead = self.ahead if stop < len(self.text) else ()
        return replace(self, stop=stop, pieces=self.pieces[:exact], exact=exact, ahead=ahead)

    def urgent(self, focus: Focus) -> int | None:
        """An offset at which the user is waiting: an edit, or a part in view that lacks its curves."""
        for piece in self.pieces[self.exact :]:
            if piece.edited:
                return piece.start
        offset = focus.start
        while focus.detailed and offset < min(focus.end, self.stop):
            index = self._index(offset)
            if index is None or self.pieces[index].detail is None:
                return offset
            offset = self.pieces[index].end
        return None

    def satisfies(self, focus: Focus) -> bool:
        stop = len(self.text) if focus.stop is None else focus.stop
        return stop == self.stop and self.urgent(focus) is None and (not focus.whole or self.is_drawn)

    def decided_at(self, offset: int, focus: Focus, *, drawn: bool) -> "Analysis":
        """One chunk further on, at or on the way to `offset`. One that is near the view is always `drawn`."""
        from langseam import engine

        index, exact, index_at = self._index(offset), self.exact, self.tracked.index_at
        if is_decided := offset < self.frontier:
            assert index is not None
            chunk = self.pieces[index].chunk
        else:
            if index_at(offset) < index_at(self.frontier) + 2 * engine.CHUNK:
                resume = self.pieces[exact - 1].chunk.end if exact else None
                exact += 1
            elif index is None:
                resume = engine.Checkpoint(index_at(offset))
            else:
                resume = self.pieces[index].chunk.start._replace(offset=index_at(self.pieces[index].start))
            chunk = next(self._chunks(resume, self.stop))
        piece = self._piece(chunk, self.stop)
        start, end = piece.start, piece.end
        if (detailed := focus.is_near(start, end)) or drawn or not start:
            piece = self.drawn_piece(piece, detailed)
        else:
            drafts = [
                each.overview for each in pieces_between(self.pieces, start, end) if each[:2] == (start, end)
            ]
            piece = piece._replace(overview=next(iter(drafts), []))
        before, after = self._around(start, end)
        pieces = (*before, piece, *after)
        if piece.detail:  # it takes the place of detail that is now far from view
            pieces = tuple(
                each._replace(detail=None)
                if each.detail and not focus.is_near(each.start, each.end)
                else each
                for each in pieces
            )
        ahead = self._ahead_from(chunk.start) if end == self.stop < len(self.text) else self.ahead
        further = replace(self, pieces=pieces, exact=exact, ahead=ahead)
        return self._redrawn(further) if is_decided else further

    def with_curves(self, drawn: AnalysisPiece) -> "Analysis":
        """Unless that piece has been drawn or decided again meanwhile."""
        index = self._index(drawn.start)
        if index is None or self.pieces[index].drawn or self.pieces[index].chunk is not drawn.chunk:
            return self
        return self._redrawn(replace(self, pieces=(*self.pieces[:index], drawn, *self.pieces[index + 1 :])))

    def first_results(self) -> "Analysis":
        """Those of the first chunk, without its curves."""
        piece = self._piece(next(self._chunks(None, self.stop)), self.stop)
        return replace(self, pieces=(piece,), exact=1)

    def _redrawn(self, further: "Analysis") -> "Analysis":
        """Only its curves are new. It keeps the same result, so that the views need not hear of it."""
        if "result" in vars(self):
            vars(further)["result"] = self.result
        return further

    def drawn_piece(self, piece: AnalysisPiece, detailed: bool) -> AnalysisPiece:
        """The same piece with its curves."""
        from langseam import engine

        tracked = self.tracked
        lanes = tracked.source_lanes(
            engine.lanes(tracked.text, self.settings, piece.chunk, tracked.boundaries)
        )
        overview = [strip_of(lane, piece.start, OVERVIEW_STEP) for lane in lanes]
        detail = [strip_of(lane, piece.start) for lane in lanes] if detailed else None
        return piece._replace(overview=overview, detail=detail, drawn=True)

    def _chunks(self, resume: "Checkpoint | None", stop: int) -> Iterator["Chunk"]:
        from langseam import engine

        tracked = self.tracked
        return engine.chunks(
            tracked.text, self.settings, resume, tracked.index_after(stop), tracked.boundaries
        )

    def _piece(self, chunk: "Chunk", stop: int) -> AnalysisPiece:
        """A chunk at the source's offsets, without its curves."""
        start, end, reach = map(self.tracked.start_of, (chunk.start.offset, chunk.end.offset, chunk.reach))
        rows = self.tracked.source_rows(chunk.rows).view(np.uint8).copy().view(ROW)
        rows["start"] -= start
        return AnalysisPiece(start, min(end, stop), chunk, reach, rows, [], None, drawn=False)

    def _ahead_from(self, start: "Checkpoint") -> tuple[AnalysisPiece, ...]:
        known, ahead, length = {piece.chunk.start.offset: piece for piece in self.ahead}, [], len(self.text)
        while start.offset < self.tracked.index_after(self.stop):
            ahead.append(
                known.get(start.offset)
                or self.drawn_piece(self._piece(next(self._chunks(start, length)), length), detailed=True)
            )
            start = ahead[-1].chunk.end
        return tuple(ahead)

    def exact_chunks(self) -> Generator[None, None, list["Chunk"]]:
        """Those of all the tracked text, once any markup is `outlined`. It yields as a place to cancel."""
        whole = self.until(None)
        chunks = [piece.chunk for piece in whole.pieces[: whole.exact]]
        if not chunks or chunks[-1].final:
            for chunk in whole._chunks(chunks[-1].end if chunks else None, whole.stop):
                chunks.append(chunk)
                yield None
        return chunks

    def finish(self) -> Iterator[Result | None]:
        """Yield None as a place to cancel, and last the exact result for the whole text."""
        from langseam import engine

        outlined = self.outlined()
        yield outlined.tracked.source_result(engine.join((yield from outlined.exact_chunks())))

    def _index(self, offset: int) -> int | None:
        index = bisect_right(self.pieces, offset, key=lambda piece: piece.end)
        return index if index < len(self.pieces) and self.pieces[index].start <= offset else None

    def _unaffected(self, offset: int) -> int:
        """How many pieces stay exact, whatever becomes of the text from `offset` on."""
        return bisect_left(
            self.pieces, True, hi=self.exact, key=lambda p: not p.chunk.final or p.reach > offset
        )

    def _around(self, start: int, end: int) -> tuple[list[AnalysisPiece], list[AnalysisPiece]]:
        """The pieces before `start` and those after `end`, cut to fit."""
        before = list(self.pieces[: bisect_left(self.pieces, start, key=lambda piece: piece.start)])
        after = list(self.pieces[bisect_right(self.pieces, end, key=lambda piece: piece.end) :])
        if before and before[-1].end > start:
            before[-1] = before[-1].cut(before[-1].start, start)
        if after and after[0].start < end:
            after[0] = after[0].cut(end, after[0].end)
        return before, after
