"""A corrected result, indexed for the questions that the views ask of it."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from langseam.ranges import UNLOCATED, Ranges, advance
from langseam.result import NEUTRAL, NO_SWITCH, Result, Span, Switch, switch_of
from langseam.summary import shares
from langseam_app.desktop.document.analysis import PENDING
from langseam_app.desktop.document.word_edges import widened

_NONE = Ranges()


class Findings:
    def __init__(
        self, result: Result, text: str, settled: int, corrections: Ranges = _NONE, learnt: Ranges = _NONE
    ) -> None:
        """Switches from `settled` on are provisional. Both sets of ranges lie over `result` already."""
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
        found = shares(result)
        self.whole = PENDING not in found  # every part of the text has a language
        analysed = 1 - found.pop(PENDING, 0)
        self.shares = {tag: share / analysed for tag, share in found.items()}  # the largest first

    @cached_property
    def listed(self) -> NDArray[np.intp]:
        """The rows of the result that the table lists: the switches, and the stretches with no language."""
        if self.shares.keys().isdisjoint(NEUTRAL):
            return self.switch_rows
        listed = ~self.result.is_spoken[self.languages]
        listed &= np.diff(self.starts, append=self.result.length) > 1  # not an empty file's line end
        listed[self.switch_rows] = True
        return np.flatnonzero(listed)

    def entry(self, row: int) -> Switch:
        """A listed row. A stretch with no language has "" before it, and its own confidence."""
        start, _, _, language, before, confidence, sureness, _ = self.result.rows[row].item()
        tags, (line, column) = self.result.tags, self.line_and_column(start)
        if before > NO_SWITCH:
            return Switch(start, line, column, tags[before], tags[language], sureness)
        return Switch(start, line, column, "", tags[language], confidence)

    def line_and_column(self, offset: int) -> tuple[int, int]:
        """Counted from the nearest row that has its own: counting for all rows would hold up each answer."""
        row, rows = int(self.starts.searchsorted(offset, "right")) - 1, self.result.rows
        while row >= 0 and rows["line"][row] == UNLOCATED:
            row -= 1
        start, line, column = rows[row].item()[:3] if row >= 0 else (0, 1, 1)
        return advance(self.text, start, line, column, offset)

    def switch(self, index: int) -> Switch:
        return switch_of(self.result.rows[self.switch_rows[index]], self.result.tags)

    def switch_at(self, offset: int) -> int | None:
        """The number of the last switch at or before `offset`."""
        index = int(np.searchsorted(self.offsets, offset, "right")) - 1
        return index if index >= 0 else None

    def nearest_switch(self, offset: float) -> int | None:
        """The offset of the switch nearest to `offset`."""
        return int(self.offsets[np.abs(self.offsets - offset).argmin()]) if len(self.offsets) else None

    def is_corrected(self, offset: int) -> bool:
        """Whether the user placed the switch at `offset`."""
        return bool(self.corrections.within(offset - 1, offset + 1))

    def span_at(self, offset: int) -> Span | None:
        spans = self.spans_between(offset, offset + 1)
        return spans[0] if spans and spans[0].language != PENDING else None

    def spans_between(self, start: int, end: int) -> list[Span]:
        first = max(int(np.searchsorted(self.starts, start, "right")) - 1, 0)
        return self.result.spans_of(first, int(np.searchsorted(self.starts, end)))

    def languages_between(self, start: int, end: int, most: int) -> list[str]:
        """In order of appearance, or none if there are more than `most` stretches."""
        first, last = max(int(self.starts.searchsorted(start, "right")) - 1, 0), self.starts.searchsorted(end)
        languages = self.languages[first:last].tolist() if last - first <= most else []
        return [self.result.tags[each] for each in dict.fromkeys(languages)]

    def whole_words(self, start: int, end: int) -> tuple[int, int]:
        """What a correction of this selection covers: its punctuation too, or if it is empty, its stretch."""
        first, last = self.span_at(start), self.span_at(max(end - 1, start))
        if not first or not last:
            return start, end
        if start == end:
            return first.start, first.end
        return widened(self.text, start, end, first.start, last.end)
