"""A corrected result, indexed for the questions that the views ask of it."""

from bisect import bisect_left, bisect_right
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from langseam.corrections import Corrections
from langseam.formats.parts import Declared, Mark
from langseam.profiles.names import language_name
from langseam.result import NO_LANGUAGE, NO_SWITCH, Result, Span, Switch, switch_of
from langseam.summary import shares
from langseam_app.desktop.model.analysis import PENDING


class Findings:
    def __init__(self, guess: Result, text: str, corrections: Corrections, settled: int) -> None:
        """Switches from `settled` on are provisional."""
        self.result = result = corrections.overlay(guess, text)
        self.corrections = corrections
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
        if NO_LANGUAGE not in self.shares:
            return self.switch_rows
        listed = self.languages == self.result.tags.index(NO_LANGUAGE)
        listed[self.switch_rows] = True
        return np.flatnonzero(listed)

    def entry(self, row: int) -> Switch:
        """A listed row. A stretch with no language has "" before it, and its own confidence."""
        start, line, column, language, before, confidence = self.result.rows[row].item()[:6]
        if before > NO_SWITCH:
            return switch_of(self.result.rows[row], self.result.tags)
        return Switch(start, line, column, "", self.result.tags[language], confidence)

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

    def next_doubtful(self, after: Span | None) -> Span | None:
        """Spans in order of rising confidence. Those that are certain or corrected are left out."""
        confidence = self.result.rows["confidence"]
        waiting = confidence < 1
        if PENDING in self.result.tags:
            waiting &= self.languages != self.result.tags.index(PENDING)
        if after:
            tied = (confidence == after.confidence) & (self.starts > after.start)
            waiting &= (confidence > after.confidence) | tied
        if not waiting.any():
            return None
        least = int(np.where(waiting, confidence, 2).argmin())
        return self.result.spans_of(least, least + 1)[0]


def marks_between(declared: Declared, start: int, end: int) -> list[Mark]:
    """The file's own marks that name a language."""
    first = bisect_right(declared.marks, start, key=lambda mark: mark.end)
    last = bisect_left(declared.marks, end, key=lambda mark: mark.start)
    return [mark for mark in declared.marks[first:last] if mark.language]


def describe(switch: Switch) -> str:
    if not switch.before:
        return language_name(switch.after)
    if switch.before == switch.after:
        return f"Change within {language_name(switch.after)}"
    return f"{language_name(switch.before)} → {language_name(switch.after)}"


def percent(fraction: float) -> str:
    """Rounding never turns a little into none, nor nearly all into all."""
    if 0 < fraction < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= fraction < 1 else f"{fraction:.0%}"
