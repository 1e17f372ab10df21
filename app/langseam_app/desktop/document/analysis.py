"""What one tracker has found so far in a text that may be long, edited or still playing.

An analysis is a sequence of pieces, one for each of the engine's chunks. The leading pieces are *exact*: they
are what `langseam.track_file` gives. Later ones are *drafts*, which an edit has shifted, or which were
decided out of turn because the user is looking there. Curves cost several times as much as spans, so those
out of view are computed in a second pass. An analysis is immutable, so threads can share it.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from langseam.boundaries import NO_BOUNDARIES, Boundaries
from langseam.formats.label_ranges import LabelOverlay
from langseam.formats.source import Source
from langseam.formats.tracked_text import TrackedText
from langseam.ranges import Ranges
from langseam.result import NO_SWITCH, ROW, UNKNOWN, Result, merge_continued
from langseam.settings import Settings
from langseam.text.codes import code_points
from langseam_app.desktop.document.document import Edit
from langseam_app.desktop.document.pieces import AnalysisPiece, pieces_between
from langseam_app.desktop.document.traces import strip_of

if TYPE_CHECKING:
    from langseam.engine import Checkpoint, Chunk

PENDING = ""  # the language of text that has not been analysed
MAX_DETAILED_VIEW = 100_000  # a view of up to this many characters gets every point of the curves
OVERVIEW_STEP = 200  # characters per point of the curves in wider views


class Focus(NamedTuple):
    """What the window needs from an analysis at present, which decides what is computed first."""

    start: int = 0  # the part in view
    end: int = 0
    stop: int | None = None  # the offset that Play has reached, or None outside Play
    whole: bool = True  # False leaves the text outside the view for later

    @property
    def detailed(self) -> bool:
        """Whether the view is narrow enough to show every point of the curves."""
        return self.end - self.start <= MAX_DETAILED_VIEW

    def is_near(self, start: int, end: int) -> bool:
        """Whether the text from `start` to `end` is near enough to the view to keep its detailed curves.

        Keeping them for the whole text would take gigabytes.
        """
        return (
            self.detailed
            and self.start - MAX_DETAILED_VIEW // 2 < end
            and start < self.end + MAX_DETAILED_VIEW // 2
        )


@dataclass(frozen=True, eq=False)
class Analysis:
    """One tracker's pieces for one text and one set of settings. Its methods return new analyses."""

    tracked: TrackedText
    labels: LabelOverlay  # the file's own, which the result has in place of the guesses
    settings: Settings
    stop: int  # the text is analysed as if it ended here, which is before its end during Play
    pieces: tuple[AnalysisPiece, ...] = ()
    exact_count: int = 0  # how many of the leading pieces are exact
    # The source, if it is editable markup such as Markdown, and `text` is its prose.
    markup: Source | None = None
    # During Play, the pieces of the whole text that cover the unsettled part. Their forward lanes are shown
    # as far as `stop`, so that no alarm moves when the chunks are cut anew or a candidate language is added.
    lookahead: tuple[AnalysisPiece, ...] = ()
    # A token shared by all the analyses that lead to the same exact result.
    generation: object = field(default_factory=object)

    @classmethod
    def of(cls, source: Source, settings: Settings) -> "Analysis":
        """Returns an analysis of `source` under `settings`, with nothing decided yet."""
        markup = source if source.reader.markup_parser else None
        return cls(
            source.tracked_text(), source.label_overlay(settings), settings, len(source.text), markup=markup
        )

    def restart(self, settings: Settings) -> "Analysis":
        """Returns an analysis of the same text under `settings`, with nothing decided yet."""
        labels = self.labels.source.label_overlay(settings)
        return Analysis(self.tracked, labels, settings, len(self.text), markup=self.markup)

    @property
    def text(self) -> str:
        """The source's text with any markup blanked out, so that offsets are the same in both."""
        return self.tracked.prose

    @property
    def boundaries(self) -> Boundaries | None:
        return self.tracked.prose_boundaries

    @property
    def engine_settings(self) -> Settings:
        """The user's `settings`, completed with the languages that the file declares."""
        return self.tracked.settings(self.settings)

    @property
    def is_markup_stale(self) -> bool:
        """Whether the markup was edited after it was parsed, so that `text` only approximates its prose."""
        return self.markup is not None and self.markup.blanked_text is None

    @property
    def frontier(self) -> int:
        """The offset at which the exact pieces end."""
        return self.pieces[self.exact_count - 1].end if self.exact_count else 0

    @property
    def complete(self) -> bool:
        """Whether the spans are exact as far as `stop`. Some curves may still be missing."""
        return self.frontier == self.stop and not self.is_markup_stale

    @cached_property
    def curves_frontier(self) -> int:
        """The start of the first exact piece that lacks its curves, or else the frontier."""
        return next(
            (piece.start for piece in self.pieces[: self.exact_count] if not piece.has_curves), self.frontier
        )

    @property
    def has_all_curves(self) -> bool:
        """Whether the analysis is complete, and every piece has its curves too."""
        return self.complete and self.curves_frontier == self.stop

    @property
    def settled(self) -> int:
        """The offset from which switches may still move as Play adds text. Outside Play, the text's end."""
        if self.stop == len(self.text) or not self.pieces:
            return len(self.text)
        return self.pieces[-1].start

    @cached_property
    def result(self) -> Result:
        """The pieces joined into a result for the whole text, with PENDING wherever there is no piece."""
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
        # Joined as bytes, since NumPy copies structs field by field, which is ten times slower.
        rows = np.frombuffer(bytearray().join(part.view(np.uint8).data for _, part in parts), ROW)
        rows["start"] += np.repeat([start for start, _ in parts], [len(part) for _, part in parts])
        if self.frontier < len(self.text):
            tags += (PENDING,)
        guess = Result(merge_continued(rows, len(self.text)), tags, len(self.text))
        if not (self.pieces and (labels := self.labels.ranges(guess))):
            return guess
        analysed = Ranges.of((piece.start, piece.end, UNKNOWN) for piece in self.pieces)
        return labels.inside(analysed).overlay(guess, self.text)

    def after_edit(self, source: Source, start: int, end: int) -> "Analysis":
        """Returns this analysis shifted to fit an edit. Pieces that the edit could affect become drafts.

        Args:
            source: The source after the edit.
            start: The start of the range that was replaced.
            end: The end of that range, in the text before the edit.
        """
        text, shift, boundaries, markup = source.text, len(source.text) - len(self.text), None, None
        if self.markup:  # parsing it all again would hold up the typing
            text = Edit(start, end, text[start : end + shift]).applied_to(self.text)
            markup, known = source.with_text(source.text), self.boundaries or NO_BOUNDARIES
            boundaries = known.between(0, start).followed_by(known.between(end, len(self.text)), end + shift)
        before, after = self._around(start, end)
        if before and before[-1].end == start:
            before[-1] = before[-1]._replace(edited=True)
        if after and after[0].start == end:
            after[0] = after[0]._replace(edited=True)
        moved = (AnalysisPiece(piece.start + shift, piece.end + shift, *piece[2:]) for piece in after)
        tracked = TrackedText(text, boundaries, source.text if markup else None, self.tracked.declared)
        return Analysis(
            tracked,
            source.label_overlay(self.settings),
            self.settings,
            len(text),
            (*before, *moved),
            self._count_unaffected(start),
            markup,
        )

    def reparse_markup(self) -> "Analysis":
        """Returns the analysis with edited markup parsed again, or itself if there is no such markup.

        Pieces stay exact only before the first difference that this makes: one new backtick may have turned
        all the rest of the text into code.
        """
        if not (self.markup and self.is_markup_stale):
            return self
        markup = self.markup.with_markup_parsed()
        tracked = markup.tracked_text()
        differing = np.flatnonzero(code_points(self.text) != code_points(markup.prose))[:1].tolist()
        old, new = (  # each boundary as one number, since there are four kinds
            4 * each.offsets + each.kinds
            for each in (self.boundaries or NO_BOUNDARIES, markup.boundaries or NO_BOUNDARIES)
        )
        differing += (np.setxor1d(old, new)[:1] // 4).tolist()
        differing += np.setxor1d(self.tracked.tags, tracked.tags)[:1].tolist()
        if tracked.declared != self.tracked.declared:
            differing.append(0)
        exact_count = self._count_unaffected(min(differing)) if differing else self.exact_count
        labels = markup.label_overlay(self.settings)
        return replace(
            self, tracked=tracked, labels=labels, exact_count=exact_count, markup=markup, lookahead=()
        )

    def until(self, stop: int | None) -> "Analysis":
        """Returns the part of the analysis that holds if the text ends at `stop` (None for its real end)."""
        stop = len(self.text) if stop is None else stop
        if stop == self.stop:
            return self
        exact_count = self._count_unaffected(stop)
        lookahead = self.lookahead if stop < len(self.text) else ()
        return replace(
            self, stop=stop, pieces=self.pieces[:exact_count], exact_count=exact_count, lookahead=lookahead
        )

    def urgent_offset(self, focus: Focus) -> int | None:
        """Returns an offset that the user is waiting for, or None.

        That is the place of an edit, or else a part in the view of `focus` that lacks its detailed curves.
        """
        for piece in self.pieces[self.exact_count :]:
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
        """Whether nothing is left to compute for `focus`."""
        stop = len(self.text) if focus.stop is None else focus.stop
        return (
            stop == self.stop
            and self.urgent_offset(focus) is None
            and (not focus.whole or self.has_all_curves)
        )

    def decide_chunk_at(self, offset: int, focus: Focus, *, with_curves: bool) -> "Analysis":
        """Returns the analysis with one more chunk decided, or with the curves of an exact chunk computed.

        Args:
            offset: The place that is needed. Within two chunks past the frontier, the next exact chunk is
                decided. Further on, a draft is decided at the offset itself.
            focus: The view. A piece near it always gets its curves, in detail.
            with_curves: Whether to compute the curves even if the piece is far from the view. The first
                piece always gets them.
        """
        from langseam import engine

        index, exact_count, index_at = self._index(offset), self.exact_count, self.tracked.index_at
        if is_decided := offset < self.frontier:
            assert index is not None
            chunk = self.pieces[index].chunk
        else:
            if index_at(offset) < index_at(self.frontier) + 2 * engine.CHUNK:
                resume = self.pieces[exact_count - 1].chunk.end if exact_count else None
                exact_count += 1
            elif index is None:
                resume = engine.Checkpoint(index_at(offset))
            else:
                resume = self.pieces[index].chunk.start._replace(offset=index_at(self.pieces[index].start))
            chunk = next(self._chunks(resume, self.stop))
        piece = self._piece(chunk, self.stop)
        start, end = piece.start, piece.end
        if (detailed := focus.is_near(start, end)) or with_curves or not start:
            piece = self.compute_curves(piece, detailed)
        else:
            drafts = [
                each.overview for each in pieces_between(self.pieces, start, end) if each[:2] == (start, end)
            ]
            piece = piece._replace(overview=next(iter(drafts), []))
        before, after = self._around(start, end)
        pieces = (*before, piece, *after)
        if piece.detail:  # to bound memory, drop the detail that is now far from view
            pieces = tuple(
                each._replace(detail=None)
                if each.detail and not focus.is_near(each.start, each.end)
                else each
                for each in pieces
            )
        lookahead = self._lookahead_from(chunk.start) if end == self.stop < len(self.text) else self.lookahead
        further = replace(self, pieces=pieces, exact_count=exact_count, lookahead=lookahead)
        return self._keep_result(further) if is_decided else further

    def with_curves(self, piece: AnalysisPiece) -> "Analysis":
        """Returns the analysis with the curves of `piece`, unless it has them or was decided again since."""
        index = self._index(piece.start)
        if index is None or self.pieces[index].has_curves or self.pieces[index].chunk is not piece.chunk:
            return self
        return self._keep_result(
            replace(self, pieces=(*self.pieces[:index], piece, *self.pieces[index + 1 :]))
        )

    def first_results(self) -> "Analysis":
        """Returns the analysis with only the first chunk decided, and without its curves."""
        piece = self._piece(next(self._chunks(None, self.stop)), self.stop)
        return replace(self, pieces=(piece,), exact_count=1)

    def _keep_result(self, further: "Analysis") -> "Analysis":
        """Gives `further`, in which only curves are new, the same result object, so that no view reloads."""
        if "result" in vars(self):
            vars(further)["result"] = self.result
        return further

    def compute_curves(self, piece: AnalysisPiece, detailed: bool) -> AnalysisPiece:
        """Returns `piece` with its overview curves, and with every point of them too if `detailed`."""
        from langseam import engine

        tracked = self.tracked
        lanes = tracked.source_lanes(
            engine.lanes(tracked.text, self.engine_settings, piece.chunk, tracked.boundaries)
        )
        overview = [strip_of(lane, piece.start, OVERVIEW_STEP) for lane in lanes]
        detail = [strip_of(lane, piece.start) for lane in lanes] if detailed else None
        return piece._replace(overview=overview, detail=detail, has_curves=True)

    def _chunks(self, resume: "Checkpoint | None", stop: int) -> Iterator["Chunk"]:
        from langseam import engine

        tracked = self.tracked
        return engine.chunks(
            tracked.text, self.engine_settings, resume, tracked.index_after(stop), tracked.boundaries
        )

    def _piece(self, chunk: "Chunk", stop: int) -> AnalysisPiece:
        """Converts a chunk to a piece at the source's offsets, without curves."""
        start, end, reach = map(self.tracked.start_of, (chunk.start.offset, chunk.end.offset, chunk.reach))
        rows = self.tracked.source_rows(chunk.rows).view(np.uint8).copy().view(ROW)
        rows["start"] -= start
        return AnalysisPiece(start, min(end, stop), chunk, reach, rows, [], None, has_curves=False)

    def _lookahead_from(self, start: "Checkpoint") -> tuple[AnalysisPiece, ...]:
        """Returns the pieces of the whole text from `start` until past `stop`, reusing those known."""
        known, lookahead, length = (
            {piece.chunk.start.offset: piece for piece in self.lookahead},
            [],
            len(self.text),
        )
        while start.offset < self.tracked.index_after(self.stop):
            lookahead.append(
                known.get(start.offset)
                or self.compute_curves(self._piece(next(self._chunks(start, length)), length), detailed=True)
            )
            start = lookahead[-1].chunk.end
        return tuple(lookahead)

    def exact_chunks(self) -> Generator[None, None, list["Chunk"]]:
        """Returns the exact chunks of the whole text, deciding any that are missing.

        It yields after each, so that it can be cancelled. Call `reparse_markup` first.
        """
        whole = self.until(None)
        chunks = [piece.chunk for piece in whole.pieces[: whole.exact_count]]
        if not chunks or chunks[-1].final:
            for chunk in whole._chunks(chunks[-1].end if chunks else None, whole.stop):
                chunks.append(chunk)
                yield None
        return chunks

    def finish(self) -> Iterator[Result | None]:
        """Yields None at each point where it can be cancelled, and last the exact result for the text."""
        from langseam import engine

        reparsed = self.reparse_markup()
        chunks = yield from reparsed.exact_chunks()
        yield reparsed.labels.over(reparsed.tracked.source_result(engine.join(chunks)))

    def _index(self, offset: int) -> int | None:
        """Returns the index of the piece that holds `offset`, if any does."""
        index = bisect_right(self.pieces, offset, key=lambda piece: piece.end)
        return index if index < len(self.pieces) and self.pieces[index].start <= offset else None

    def _count_unaffected(self, offset: int) -> int:
        """Returns how many pieces stay exact, however the text changes from `offset` on."""
        return bisect_left(
            self.pieces, True, hi=self.exact_count, key=lambda p: not p.chunk.final or p.reach > offset
        )

    def _around(self, start: int, end: int) -> tuple[list[AnalysisPiece], list[AnalysisPiece]]:
        """Returns the pieces before `start` and the pieces after `end`, cut to fit."""
        before = list(self.pieces[: bisect_left(self.pieces, start, key=lambda piece: piece.start)])
        after = list(self.pieces[bisect_right(self.pieces, end, key=lambda piece: piece.end) :])
        if before and before[-1].end > start:
            before[-1] = before[-1].cut(before[-1].start, start)
        if after and after[0].start < end:
            after[0] = after[0].cut(end, after[0].end)
        return before, after
