"""Ranges of a text with a language each, and how they override a result. It loads no Numba."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from langseam.boundaries import Offsets, union
from langseam.result import NEW_RECORD, NO_SWITCH, ROW, Result, Rows

UNLOCATED = 0  # the line of a row that `locate_rows` has yet to place
_BATCH = 4096
# A row as plain bytes, which NumPy copies many times faster than a struct with fields.
_OPAQUE = np.dtype((np.void, ROW.itemsize))


class Range(NamedTuple):
    """A range of the text, end exclusive, and its language."""

    start: int
    end: int
    language: str


def indices_in_ranges(firsts: Offsets, lasts: Offsets) -> Offsets:
    """Returns the concatenation of `range(first, last)` for each pair of `firsts` and `lasts`."""
    sizes = np.maximum(lasts - firsts, 0)
    return np.asarray(np.arange(sizes.sum()) + (firsts - sizes.cumsum() + sizes).repeat(sizes))


def _none() -> Offsets:
    return np.empty(0, np.int64)


@dataclass(frozen=True, eq=False)
class Ranges:
    """Ranges with a language each, in order and never overlapping, such as the user's corrections.

    It is immutable, so the undo history and other threads can share it. Each method returns a new object.
    """

    starts: Offsets = field(default_factory=_none)
    ends: Offsets = field(default_factory=_none)
    languages: Offsets = field(default_factory=_none)  # they index `tags`
    confidences: NDArray[np.float64] = field(default_factory=lambda: np.empty(0))
    tags: tuple[str, ...] = ()  # sorted, and all in use

    @classmethod
    def of(cls, ranges: Iterable[tuple[int, int, str]]) -> Self:
        """Build from `ranges` of (start, end, tag), which must be in order. Each gets confidence 1."""
        starts, ends, languages = [*zip(*ranges, strict=True)] or ((), (), ())
        numbers = {tag: number for number, tag in enumerate(dict.fromkeys(languages))}
        columns = starts, ends, [*map(numbers.__getitem__, languages)]
        first, last, named = (np.array(column, np.int64) for column in columns)
        return cls.from_arrays(first, last, named, np.ones(len(first)), tuple(numbers))

    @classmethod
    def from_arrays(
        cls,
        starts: Offsets,
        ends: Offsets,
        languages: Offsets,
        confidences: NDArray[np.float64],
        tags: tuple[str, ...],
    ) -> Self:
        """Build from arrays of `starts`, `ends`, `confidences` and `languages`, which index `tags`.

        Empty ranges are dropped, and touching ones with the same language and confidence are joined.
        """
        if not (kept := starts < ends).any():
            return cls()
        starts, ends, languages, confidences = starts[kept], ends[kept], languages[kept], confidences[kept]
        used = tuple(sorted({tags[each] for each in np.flatnonzero(np.bincount(languages))}))
        languages = np.array([used.index(tag) if tag in used else -1 for tag in tags])[languages]
        apart = (starts[1:] > ends[:-1]) | (np.diff(languages) != 0) | (np.diff(confidences) != 0)
        opens, closes = np.append(True, apart), np.append(apart, True)
        return cls(starts[opens], ends[closes], languages[opens], confidences[opens], used)

    @classmethod
    def joined(cls, parts: Iterable[tuple[int, "Ranges"]]) -> Self:
        """Build from the ranges of consecutive texts. Each of the `parts` comes after its text's offset."""
        numbers: dict[str, int] = {}
        columns = [(_none(), _none(), _none(), np.empty(0))]
        for offset, part in parts:
            languages = np.array([numbers.setdefault(tag, len(numbers)) for tag in part.tags], np.int64)
            columns.append(
                (part.starts + offset, part.ends + offset, languages[part.languages], part.confidences)
            )
        starts, ends, languages, confidences = map(np.concatenate, zip(*columns, strict=True))
        return cls.from_arrays(starts, ends, languages, confidences, tuple(numbers))

    def __iter__(self) -> Iterator[Range]:
        batches = (self._listed(slice(first, first + _BATCH)) for first in range(0, len(self), _BATCH))
        return chain.from_iterable(batches)

    def __len__(self) -> int:
        return len(self.starts)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Ranges)
            and self.tags == other.tags
            and all(
                np.array_equal(getattr(self, name), getattr(other, name))
                for name in ("starts", "ends", "languages")
            )
        )

    def between(self, start: int, end: int) -> slice:
        """The slice of the arrays that holds the ranges which overlap `start:end`."""
        return slice(int(self.ends.searchsorted(start, "right")), int(self.starts.searchsorted(end)))

    def within(self, start: int, end: int) -> list[Range]:
        """The ranges that overlap `start:end`. They are not cut to fit it."""
        return self._listed(self.between(start, end))

    def holding(self, offsets: Offsets) -> Offsets:
        """For each of `offsets`, the index of the range that holds it, or -1."""
        found = self.starts.searchsorted(offsets, "right") - 1
        return np.where(offsets < np.append(self.ends, 0)[found], found, -1)

    def overlap(self, starts: Offsets, ends: Offsets) -> NDArray[np.bool_]:
        """For each range from `starts` to `ends`, whether one of these overlaps it."""
        return np.asarray(self.ends.searchsorted(starts, "right") < self.starts.searchsorted(ends))

    def part(self, start: int, end: int) -> Self:
        """The ranges cut to fit `start:end`, with offsets counted from `start`."""
        inside = self.between(start, end)
        first, last = (each[inside].clip(start, end) - start for each in (self.starts, self.ends))
        return self.from_arrays(first, last, self.languages[inside], self.confidences[inside], self.tags)

    def only(self, tags: Iterable[str]) -> Self:
        """The ranges that have one of these `tags`."""
        kept = np.isin(self.tags, [*tags])[self.languages]
        return self.from_arrays(
            self.starts[kept], self.ends[kept], self.languages[kept], self.confidences[kept], self.tags
        )

    def overridden_by(self, others: "Ranges") -> Self:
        """Combine these ranges with `others`, which win where the two overlap."""
        starts, ends, own, theirs = self._cut_by(others)
        taken = np.where(theirs < 0, own, len(self) + theirs)
        languages = np.append(self.languages, others.languages + len(self.tags))[taken]
        confidences = np.append(self.confidences, others.confidences)[taken]
        return self.from_arrays(starts, ends, languages, confidences, self.tags + others.tags)

    def inside(self, others: "Ranges", covered: bool = True) -> Self:
        """The parts of these ranges that `others` cover. If `covered` is false, the parts they do not."""
        starts, ends, own, theirs = self._cut_by(others)
        kept = (own >= 0) & ((theirs >= 0) == covered)
        own = own[kept]
        return self.from_arrays(
            starts[kept], ends[kept], self.languages[own], self.confidences[own], self.tags
        )

    def edited(self, start: int, removed: int, inserted: int) -> Self:
        """The ranges after an edit at `start` that `removed` and `inserted` so many characters.

        New text joins a range only if it lies inside that range.
        """
        first, last, end, shift = self.starts, self.ends, start + removed, inserted - removed
        inside = (first <= start) & (end <= last) if removed else (first < start) & (start < last)
        # Each range has a part before the edit and a part after it, either of which may be empty.
        starts = np.stack([first, np.where(inside, last, np.maximum(first, end)) + shift], 1)
        ends = np.stack([np.where(inside, last + shift, np.minimum(last, start)), last + shift], 1)
        return self.from_arrays(
            starts.ravel(), ends.ravel(), self.languages.repeat(2), self.confidences.repeat(2), self.tags
        )

    def overlay(self, result: Result, text: str) -> Result:
        """Return `result` with the languages of these ranges in place of its own.

        `text` gives the lines and columns of the new rows. The result may cover only its start. A span that
        lies wholly in ranges takes their confidence, and any other span keeps that of its uncovered part.
        """
        return locate_rows(self.overlay_unlocated(result), text)

    def overlay_unlocated(self, result: Result) -> Result:
        """Like `overlay` on `result`, but faster, since the new rows get the line UNLOCATED.

        Only the rows near a range are worked on.
        """
        if not (ranges := self and self.part(0, result.length)):
            return result
        result = Result(result.rows, tuple(dict.fromkeys([*result.tags, *ranges.tags])), result.length)
        starts, spoken = np.ascontiguousarray(result.rows["start"]), result.is_language
        near = _near(ranges, starts, spoken[result.rows["language"]])
        touched, others = np.flatnonzero(near), np.flatnonzero(~near)
        rows = result.rows.view(_OPAQUE).take(touched).view(ROW)
        # Each run of touched rows is treated as a record, so that no switch is made between two runs.
        leading = np.flatnonzero(np.diff(touched, prepend=-2) > 1)
        heads, befores = rows["start"][leading], rows["before"][leading]
        rows["before"][leading] = NEW_RECORD
        rows = _relabelled(Result(rows, result.tags, result.length), ranges)
        rows["before"][rows["start"].searchsorted(heads)] = befores

        places = starts[others].searchsorted(rows["start"])
        whole = result.rows.view(_OPAQUE).take(np.insert(others, places, 0))
        whole[places + np.arange(len(rows))] = rows.view(_OPAQUE)
        return Result(whole.view(ROW), result.tags, result.length)

    def _listed(self, part: slice) -> list[Range]:
        languages = map(self.tags.__getitem__, self.languages[part].tolist())
        return [*map(Range, self.starts[part].tolist(), self.ends[part].tolist(), languages)]

    def _cut_by(self, others: "Ranges") -> tuple[Offsets, Offsets, Offsets, Offsets]:
        """Cut at the edges of both sets. Return each piece's start, end, and index in each set or -1."""
        edges = union(self.starts, self.ends, others.starts, others.ends)
        own, theirs = self.holding(edges[:-1]), others.holding(edges[:-1])
        kept = (own >= 0) | (theirs >= 0)
        return edges[:-1][kept], edges[1:][kept], own[kept], theirs[kept]


NO_RANGES = Ranges()


def spans_as_ranges(result: Result) -> Ranges:
    """The spans of `result`, with their confidences."""
    rows = result.rows
    ends = np.append(rows["start"][1:], result.length)[: len(rows)]
    return Ranges.from_arrays(
        rows["start"], ends, rows["language"].astype(np.int64), rows["confidence"], result.tags
    )


def advance(text: str, start: int, line: int, column: int, end: int) -> tuple[int, int]:
    """Return the line and column of the offset `end` of `text`, given the `line` and `column` at `start`.

    It repeats `text/lines.py` in plain Python, so that a correction never waits for the compiler.
    """
    if end > start and text[end - 1 : end + 1] == "\r\n":
        line, column = advance(text, start, line, column, end - 1)
        return line, column + 1
    last = max(text.rfind("\n", start, end), text.rfind("\r", start, end))
    if last < 0:
        return line, column + end - start
    ends = text.count("\n", start, end) + text.count("\r", start, end) - text.count("\r\n", start, end)
    return line + ends, end - last


def locate_rows(result: Result, text: str) -> Result:
    """Return `result` with the line and column in `text` filled in for each UNLOCATED row."""
    if not len(missing := np.flatnonzero(result.rows["line"] == UNLOCATED)):
        return result
    rows = result.rows.view(_OPAQUE).copy().view(ROW)
    starts, lines, columns = rows["start"], rows["line"], rows["column"]
    for index in missing.tolist():
        known = (each.item(index - 1) for each in (starts, lines, columns)) if index else (0, 1, 1)
        lines[index], columns[index] = advance(text, *known, starts.item(index))  # type: ignore[call-arg]
    return Result(rows, result.tags, result.length)


def _near(ranges: Ranges, starts: Offsets, is_language: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Select the rows that the ranges can affect.

    Those are the rows that a range overlaps, and their neighbours up to the next row with a language on each
    side, whose switch may change.
    """
    spoken = np.concatenate([[0], np.flatnonzero(is_language), [len(starts) - 1]])
    first = starts.searchsorted(ranges.starts, "right") - 1
    last = starts.searchsorted(ranges.ends) - 1
    first = spoken[np.maximum(spoken.searchsorted(first) - 1, 0)]
    last = spoken[np.minimum(spoken.searchsorted(last, "right"), len(spoken) - 1)]
    opened, closed = (np.bincount(each, minlength=len(starts) + 1) for each in (first, last + 1))
    return np.asarray((opened - closed).cumsum()[:-1] > 0)


def _relabelled(result: Result, ranges: Ranges) -> Rows:
    """Cut the rows at the ranges' edges, give the covered ones their language, and redo the switches."""
    rows = _cut(result, union(ranges.starts, ranges.ends[ranges.ends < result.length]))
    latest = ranges.starts.searchsorted(rows["start"], "right") - 1
    covered = (latest >= 0) & (rows["start"] < ranges.ends[latest])
    # The trackers that know no language also place switches within one; only a range removes those.
    change_points = (rows["before"] == rows["language"]) & ~covered
    numbers = np.array([result.tags.index(tag) for tag in ranges.tags])
    rows["language"][covered] = numbers[ranges.languages[latest[covered]]]
    rows["confidence"][covered] = ranges.confidences[latest[covered]]
    placed = covered | (rows["before"] == NO_SWITCH)
    rows["switch_confidence"][placed] = ranges.confidences[latest[placed]]
    _mark_switches(rows, result.is_language, change_points)
    return _merged(rows, covered)


def _cut(result: Result, offsets: Offsets) -> Rows:
    """Return a copy of the rows, split so that one starts at each of `offsets`."""
    rows = result.rows
    holders = rows["start"].searchsorted(offsets, "right") - 1
    new = rows["start"][holders] != offsets
    added = rows.view(_OPAQUE).take(holders[new]).view(ROW)
    added["start"], added["line"], added["before"] = offsets[new], UNLOCATED, NO_SWITCH
    cut: Rows = np.insert(rows.view(_OPAQUE), holders[new] + 1, added.view(_OPAQUE)).view(ROW)
    # A row's letters are taken to be spread evenly over it.
    edges, before = np.append(rows["start"], result.length), np.append(0, rows["letters"].cumsum())
    cut["letters"] = np.diff(np.interp(cut["start"], edges, before).round(), append=before[-1])
    return cut


def _mark_switches(rows: Rows, is_language: NDArray[np.bool_], change_points: NDArray[np.bool_]) -> None:
    """Set each row's `before`: a switch is a change of language between rows of one record.

    NEUTRAL rows are skipped. A row that `change_points` marks keeps its switch even if the language stays.
    """
    spoken = np.flatnonzero(is_language[rows["language"]])
    languages = rows["language"][spoken]
    switched = (languages[1:] != languages[:-1]) | change_points[spoken[1:]]
    opens_record = rows["before"] == NEW_RECORD
    switched &= np.diff(opens_record.cumsum()[spoken]) == 0
    rows["before"] = np.where(opens_record, NEW_RECORD, NO_SWITCH)
    rows["before"][spoken[1:][switched]] = languages[:-1][switched]


def _merged(rows: Rows, covered: NDArray[np.bool_]) -> Rows:
    """Merge neighbouring rows that have one language and no switch between them."""
    opens = rows["before"] != NO_SWITCH
    opens[1:] |= rows["language"][1:] != rows["language"][:-1]
    firsts = np.flatnonzero(opens)
    # A span gets the lowest confidence of its uncorrected rows, so that a doubtful guess stays doubtful.
    rest = np.minimum.reduceat(np.where(covered, np.inf, rows["confidence"]), firsts)
    merged: Rows = rows.view(_OPAQUE).take(firsts).view(ROW)
    merged["confidence"] = np.where(rest < np.inf, rest, np.minimum.reduceat(rows["confidence"], firsts))
    merged["letters"] = np.add.reduceat(rows["letters"], firsts)
    return merged
