"""The result as the views show it: with corrections applied, and indexed for look-ups by offset."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from langseam.phrases import are_foreign
from langseam.ranges import UNLOCATED, Ranges, advance
from langseam.result import (
    NEUTRAL,
    NO_LANGUAGE,
    NO_SWITCH,
    UNKNOWN,
    Result,
    Span,
    Switch,
    switch_of,
)
from langseam.summary import character_shares
from langseam_app.desktop.document.analysis import PENDING
from langseam_app.desktop.document.word_edges import widen_selection

_NONE = Ranges()


class Findings:
    """A result with the arrays and look-ups that the views need. It is not changed once it is made.

    Attributes:
        starts: The start of each span, that is, of each row of the result.
        languages: Each span's language, as an index of `result.tags`.
        switch_rows: The rows that start with a switch, leaving out those next to text not yet analysed.
        offsets: The offset of each of those switches.
        shares: Each language's share of the analysed text, the largest first.
    """

    def __init__(
        self, result: Result, text: str, settled: int, corrections: Ranges = _NONE, learnt: Ranges = _NONE
    ) -> None:
        """Indexes a result.

        Args:
            result: The spans, with `corrections` and `learnt` already applied.
            text: The text that the result is for.
            settled: The offset from which switches are provisional, during Play.
            corrections: The ranges whose language the user has set.
            learnt: The ranges that were changed by learning from those corrections.
        """
        self.result, self.text, self.corrections, self.learnt = result, text, corrections, learnt
        self.settled = settled
        self.starts = np.ascontiguousarray(result.rows["start"])
        self.languages = np.ascontiguousarray(result.rows["language"])
        before = result.rows["before"]
        switched = before > NO_SWITCH
        if PENDING in result.tags:
            pending = result.tags.index(PENDING)
            switched &= (before != pending) & (self.languages != pending)
        self.switch_rows = np.flatnonzero(switched)
        self.offsets = self.starts[self.switch_rows]
        found = character_shares(result)
        self.is_complete = PENDING not in found  # no part of the text is waiting for the tracker
        analysed = 1 - found.pop(PENDING, 0)
        self.shares = {tag: share / analysed for tag, share in found.items()}

    @cached_property
    def listed(self) -> NDArray[np.intp]:
        """The rows of the result that are listed as switches, which include the spans with no language."""
        if self.shares.keys().isdisjoint(NEUTRAL):
            return self.switch_rows
        listed = ~self.result.is_language[self.languages]
        # Leave out the line end that stands for an empty file.
        listed &= np.diff(self.starts, append=self.result.length) > 1
        listed[self.switch_rows] = True
        return np.flatnonzero(listed)

    @cached_property
    def main_language(self) -> str:
        """The language with the largest share, or "" if the text has none."""
        return next((tag for tag in self.shares if tag not in (UNKNOWN, *NEUTRAL)), "")

    @cached_property
    def are_foreign(self) -> NDArray[np.bool_]:
        """Whether each span has words that are not in the main language of their file, row or text."""
        characters = np.diff(self.starts, append=self.result.length)  # counting words would stall the window
        return are_foreign(self.result, characters, (NO_LANGUAGE, PENDING))

    def line_and_column(self, offset: int) -> tuple[int, int]:
        """Returns the line and column of `offset`, counted from the nearest earlier row that has them.

        Rows made by corrections have none, since locating them all would delay each answer in a review.
        """
        row, rows = int(self.starts.searchsorted(offset, "right")) - 1, self.result.rows
        while row >= 0 and rows["line"][row] == UNLOCATED:
            row -= 1
        start, line, column = rows[row].item()[:3] if row >= 0 else (0, 1, 1)
        return advance(self.text, start, line, column, offset)

    def switch(self, index: int) -> Switch:
        """Returns the switch with the given `index` among `offsets`."""
        return switch_of(self.result.rows[self.switch_rows[index]], self.result.tags)

    def switch_at(self, offset: int) -> int | None:
        """Returns the index of the last switch at or before `offset`, or None if there is none."""
        index = int(np.searchsorted(self.offsets, offset, "right")) - 1
        return index if index >= 0 else None

    def nearest_switch(self, offset: float) -> int | None:
        """Returns the offset of the switch nearest to `offset`, or None if there are no switches."""
        return int(self.offsets[np.abs(self.offsets - offset).argmin()]) if len(self.offsets) else None

    def is_corrected(self, offset: int) -> bool:
        """Whether a correction touches `offset`, so that a switch there was placed by the user."""
        return bool(self.corrections.within(offset - 1, offset + 1))

    def span_at(self, offset: int) -> Span | None:
        """Returns the span that holds `offset`, or None if the text there has not been analysed."""
        spans = self.spans_between(offset, offset + 1)
        return spans[0] if spans and spans[0].language != PENDING else None

    def spans_between(self, start: int, end: int) -> list[Span]:
        """Returns the spans that overlap the range from `start` to `end`."""
        first = max(int(np.searchsorted(self.starts, start, "right")) - 1, 0)
        return self.result.spans_of(first, int(np.searchsorted(self.starts, end)))

    def languages_between(self, start: int, end: int, most: int) -> list[str]:
        """Returns the languages from `start` to `end` in order, or none if there are over `most` spans."""
        first, last = max(int(self.starts.searchsorted(start, "right")) - 1, 0), self.starts.searchsorted(end)
        languages = self.languages[first:last].tolist() if last - first <= most else []
        return [self.result.tags[each] for each in dict.fromkeys(languages)]

    def correction_range(self, start: int, end: int) -> tuple[int, int]:
        """Returns the range that a correction of the selection from `start` to `end` covers.

        That is the selection with its punctuation, or the whole span if the selection is empty.
        """
        first, last = self.span_at(start), self.span_at(max(end - 1, start))
        if not first or not last:
            return start, end
        if start == end:
            return first.start, first.end
        return widen_selection(self.text, start, end, first.start, last.end)
