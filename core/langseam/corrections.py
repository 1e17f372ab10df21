"""The user's corrections. They lie over a result and never feed the tracker."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.result import NEW_RECORD, NO_LANGUAGE, NO_SWITCH, ROW, Result, Rows, Span, switch_of


class Correction(NamedTuple):
    start: int
    end: int
    language: str


@dataclass(frozen=True)
class Corrections:
    """Ranges in rising order that never overlap. Every change returns a new object, which suits undo."""

    ranges: tuple[Correction, ...] = ()

    def __iter__(self) -> Iterator[Correction]:
        return iter(self.ranges)

    def __len__(self) -> int:
        return len(self.ranges)

    def within(self, start: int, end: int) -> tuple[Correction, ...]:
        """The corrections that overlap `start:end`, whole."""
        first = bisect_right(self.ranges, start, key=lambda each: each.end)
        return self.ranges[first : bisect_right(self.ranges, end - 1, key=lambda each: each.start)]

    def cleared(self, start: int, end: int) -> "Corrections":
        """Give `start:end` back to the tracker."""
        heads = [each._replace(end=min(each.end, start)) for each in self if each.start < start]
        tails = [each._replace(start=max(each.start, end)) for each in self if each.end > end]
        return _joined(heads + tails)

    def with_language(self, start: int, end: int, language: str) -> "Corrections":
        if start >= end:
            return self
        return _joined(sorted([*self.cleared(start, end), Correction(start, end, language)]))

    def edited(self, start: int, removed: int, inserted: int) -> "Corrections":
        """Follow an edit of the text. New text joins a correction only if it lies inside it."""
        end, shift = start + removed, inserted - removed
        moved = []
        for first, last, language in self:
            inside = first <= start and end <= last if removed else first < start < last
            if inside:
                moved.append(Correction(first, last + shift, language))
            else:
                moved.append(Correction(first, min(last, start), language))
                moved.append(Correction(max(first, end) + shift, last + shift, language))
        return _joined(moved)

    def switch_added(self, shown: Result, offset: int, language: str) -> "Corrections":
        """Start `language` at `offset`, up to the end of that span of the corrected result `shown`."""
        return self.with_language(offset, _span_at(shown, offset).end, language)

    def switch_deleted(self, shown: Result, offset: int) -> "Corrections":
        """Carry the language before the switch at `offset` on to the next switch."""
        _, before, _, end = _neighbourhood(shown, offset)
        return self._recoloured(shown, offset, end, before)

    def switch_moved(self, shown: Result, offset: int, target: int) -> "Corrections":
        """Move the switch at `offset` to `target`, but no further than the switches on either side."""
        start, before, after, end = _neighbourhood(shown, offset)
        if target < offset:
            return self.with_language(max(target, start), offset, after)
        return self.with_language(offset, min(target, end), before)

    def _recoloured(self, shown: Result, start: int, end: int, language: str) -> "Corrections":
        """Set the language of the spans in `start:end`, but for those that have none."""
        corrections = self
        for span in shown.spans_of(*np.searchsorted(shown.rows["start"], [start, end])):
            if span.language != NO_LANGUAGE:
                corrections = corrections.with_language(span.start, span.end, language)
        return corrections

    def overlay(self, result: Result, text: str) -> Result:
        """`result` with the corrections in force. It may cover only the start of `text`.

        A span has confidence 1 if all of it is corrected, and otherwise that of its uncorrected part.
        Laying the same corrections over the outcome changes nothing more.
        """
        ranges = self.within(0, result.length)
        if not ranges:
            return result
        tags = tuple(dict.fromkeys([*result.tags, *(each.language for each in ranges)]))
        starts = np.array([each.start for each in ranges])
        ends = np.minimum([each.end for each in ranges], result.length)
        rows = _cut(result, text, np.union1d(starts, ends[ends < result.length]))

        covering = np.searchsorted(starts, rows["start"], side="right") - 1
        corrected = (covering >= 0) & (rows["start"] < ends[covering])
        # The trackers that know no language also place switches within one; only a correction removes those.
        seams = (rows["before"] == rows["language"]) & ~corrected
        rows["language"][corrected] = np.array([tags.index(each.language) for each in ranges])[
            covering[corrected]
        ]
        rows["switch_confidence"][corrected | (rows["before"] == NO_SWITCH)] = 1
        _mark_switches(rows, tags, seams)
        return Result(_merged(rows, corrected), tags, result.length)


def advance(text: str, start: int, line: int, column: int, end: int) -> tuple[int, int]:
    """The line and column of `end`, given those of `start`. It needs no compiled code."""
    if end > start and text[end - 1 : end + 1] == "\r\n":
        line, column = advance(text, start, line, column, end - 1)
        return line, column + 1
    last = max(text.rfind("\n", start, end), text.rfind("\r", start, end))
    if last < 0:
        return line, column + end - start
    ends = text.count("\n", start, end) + text.count("\r", start, end) - text.count("\r\n", start, end)
    return line + ends, end - last


def _joined(ranges: list[Correction]) -> Corrections:
    """Drop the empty ranges, and join neighbours of one language."""
    kept: list[Correction] = []
    for each in ranges:
        if each.start >= each.end:
            continue
        if kept and kept[-1].end >= each.start and kept[-1].language == each.language:
            kept[-1] = kept[-1]._replace(end=each.end)
        else:
            kept.append(each)
    return Corrections(tuple(kept))


def _span_at(result: Result, offset: int) -> Span:
    following = int(np.searchsorted(result.rows["start"], offset, side="right"))
    return result.spans_of(following - 1, following)[0]


def _neighbourhood(result: Result, offset: int) -> tuple[int, str, str, int]:
    """For the switch at `offset`: the switch before, the languages on each side, and the switch after.

    The edge of its record stands in for a switch that lies beyond it.
    """
    offsets = np.concatenate([[0], result.switch_rows["start"], [result.length]])
    index = int(np.searchsorted(offsets, offset))
    if not 0 < index < len(offsets) - 1 or offsets[index] != offset:
        raise ValueError(f"there is no switch at {offset}")
    switch = switch_of(result.switch_rows[index - 1], result.tags)
    edges = np.concatenate([offsets, result.rows["start"][result.rows["before"] == NEW_RECORD]])
    return int(edges[edges < offset].max()), switch.before, switch.after, int(edges[edges > offset].min())


def _cut(result: Result, text: str, offsets: NDArray[np.int64]) -> Rows:
    """A copy of the rows, with one starting at each of `offsets`."""
    rows = result.rows
    holders = np.searchsorted(rows["start"], offsets, side="right") - 1
    new = rows["start"][holders] != offsets
    added, place = rows[holders[new]], (0, 1, 1)
    for row, offset in zip(added, offsets[new].tolist(), strict=True):
        place = max(place, (int(row["start"]), int(row["line"]), int(row["column"])))
        place = (offset, *advance(text, *place, offset))
        row["start"], row["line"], row["column"] = place
    added["before"] = NO_SWITCH
    # NumPy copies opaque records many times faster than ones with fields.
    opaque = np.dtype((np.void, ROW.itemsize))
    cut: Rows = np.insert(rows.view(opaque), holders[new] + 1, added.view(opaque)).view(ROW)
    # A row's letters are taken to be spread evenly over it.
    edges, before = np.append(rows["start"], result.length), np.append(0, rows["letters"].cumsum())
    cut["letters"] = np.diff(np.interp(cut["start"], edges, before).round(), append=before[-1])
    return cut


def _mark_switches(rows: Rows, tags: tuple[str, ...], seams: NDArray[np.bool_]) -> None:
    """A switch leads from the last span that has a language to the next in its record, where they differ."""
    none = tags.index(NO_LANGUAGE) if NO_LANGUAGE in tags else NO_SWITCH
    spoken = np.flatnonzero(rows["language"] != none)
    languages = rows["language"][spoken]
    switched = (languages[1:] != languages[:-1]) | seams[spoken[1:]]
    opens_record = rows["before"] == NEW_RECORD
    switched &= np.diff(opens_record.cumsum()[spoken]) == 0
    rows["before"] = np.where(opens_record, NEW_RECORD, NO_SWITCH)
    rows["before"][spoken[1:][switched]] = languages[:-1][switched]


def _merged(rows: Rows, corrected: NDArray[np.bool_]) -> Rows:
    opens = rows["before"] != NO_SWITCH
    opens[0] = True
    opens[1:] |= rows["language"][1:] != rows["language"][:-1]
    firsts = np.flatnonzero(opens)
    # The least, so that a doubtful guess stays doubtful beside a correction.
    confidence = np.minimum.reduceat(np.where(corrected, 1, rows["confidence"]), firsts)
    merged = rows.take(firsts)
    merged["confidence"], merged["letters"] = confidence, np.add.reduceat(rows["letters"], firsts)
    return merged
