"""The rows of the queue's lists, as arrays. An item is the index of a row in those arrays."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from langseam.boundaries import Offsets
from langseam.ranges import Ranges
from langseam.result import NO_SWITCH
from langseam_app.desktop.document.findings import Findings
from langseam_app.desktop.document.phrases import NOWHERE, Occurrences, foreign_phrases

Flags = NDArray[np.bool_]
NO_OTHER = -1


def _are_covered(places: Occurrences, ranges: Ranges) -> Flags:
    """Returns whether `ranges` cover the whole of each of `places`."""
    if not ranges:
        return np.zeros(len(places.starts), np.bool_)
    edges = np.stack([ranges.starts, ranges.ends], 1).ravel()
    covered = np.append(0, (ranges.ends - ranges.starts).cumsum()).repeat(2)[1:-1]
    before, after = (np.interp(offsets, edges, covered) for offsets in places)
    return np.asarray(after - before == places.ends - places.starts)


@dataclass(frozen=True, eq=False)
class Rows:
    """Ranges of the text, each with the language that `findings` gives it now.

    Attributes:
        others: Each row's second language, as an index of `other_tags`, or a negative number if it has none.
            Each kind of list says what that language is.
    """

    findings: Findings
    starts: Offsets
    ends: Offsets
    others: Offsets
    other_tags: tuple[str, ...]

    @staticmethod
    def at(findings: Findings, places: Occurrences = NOWHERE) -> "Rows":
        """Returns a row for each of `places`."""
        return Rows(findings, *places, np.full(len(places.starts), NO_OTHER), ())

    def __len__(self) -> int:
        return len(self.starts)

    def with_findings(self, findings: Findings) -> Self:
        """Returns the same rows, with the languages and corrections of newer `findings` for the same text."""
        return replace(self, findings=findings)

    @cached_property
    def spans(self) -> Offsets:
        """The row of the result in which each of these rows starts."""
        return self.findings.starts.searchsorted(self.starts, "right") - 1

    @cached_property
    def confidences(self) -> NDArray[np.float64]:
        return np.asarray(self.findings.result.rows["confidence"][self.spans], np.float64)

    @cached_property
    def are_reviewed(self) -> Flags:
        """Whether the user has set or confirmed each row's language."""
        return _are_covered(Occurrences(self.starts, self.ends), self.findings.corrections)

    def language(self, item: int) -> str:
        """Returns the tag that `item` has now."""
        return self.findings.result.tags[int(self.findings.languages[self.spans[item]])]

    def other(self, item: int) -> str:
        """Returns the tag of the second language of `item`, or "" if it has none."""
        return self.other_tags[number] if (number := self.others[item]) >= 0 else ""

    def involve(self, tag: str) -> Flags:
        """Returns whether each row has `tag` as its language or as its second language."""
        is_own = np.array([each == tag for each in self.findings.result.tags], np.bool_)
        numbers = [number for number, each in enumerate(self.other_tags) if each == tag]
        return np.asarray(is_own[self.findings.languages[self.spans]] | np.isin(self.others, numbers))

    def item_at(self, offset: int) -> int | None:
        """Returns the item that holds `offset`, if there is one."""
        return next(iter(np.flatnonzero((self.starts <= offset) & (offset < self.ends)).tolist()), None)

    def note_answer(self, items: Offsets, tag: str) -> None:
        """Notes that the user has given `tag` for `items`, for rows whose corrections would not show that."""

    def extents(self, items: Offsets) -> Occurrences:
        """Returns the ranges that an answer about `items` sets, which take in punctuation and spaces."""
        items = items[np.argsort(self.starts[items])]
        return Occurrences(self.starts[items], self.ends[items]).widened(self.findings)


class SwitchRows(Rows):
    """The spans that start with a switch or have no language. The second language is the one before."""

    @classmethod
    def of(cls, findings: Findings) -> Self:
        """Lists the switches of `findings`."""
        listed, result = findings.listed, findings.result
        starts, ends = findings.starts[listed], np.append(findings.starts[1:], result.length)[listed]
        return cls(findings, starts, ends, result.rows["before"][listed], result.tags)

    def with_findings(self, findings: Findings) -> Self:
        return self.of(findings)

    @cached_property
    def spans(self) -> Offsets:
        return self.findings.listed

    @cached_property
    def confidences(self) -> NDArray[np.float64]:
        rows = self.findings.result.rows
        of_switch, of_span = (rows[name][self.spans] for name in ("switch_confidence", "confidence"))
        return np.where(self.others > NO_SWITCH, of_switch, of_span)

    @cached_property
    def are_reviewed(self) -> Flags:
        corrections = self.findings.corrections
        return (
            corrections.overlap(self.starts - 1, self.starts + 1)
            if corrections
            else np.zeros(len(self), bool)
        )

    def item_at(self, offset: int) -> int | None:
        """Returns the item of the span at `offset`, or else of the last switch before it."""
        item = int(self.starts.searchsorted(offset, "right")) - 1
        if item >= 0 and offset < self.ends[item]:
            return item
        index = self.findings.switch_at(offset)
        return None if index is None else int(self.starts.searchsorted(self.findings.offsets[index]))

    def extents(self, items: Offsets) -> Occurrences:
        items = np.sort(items)
        return Occurrences(self.starts[items], self.ends[items])


@dataclass(frozen=True, eq=False)
class CountedRows(Rows):
    """Rows that each stand for several places. `counts` says how many, or is 0 where that is not known."""

    counts: Offsets


@dataclass(frozen=True, eq=False)
class PhraseRows(CountedRows):
    """The distinct foreign phrases, the commonest first. A row's range is that of its first place.

    Attributes:
        words: Each row's words.
        places: The spans that the phrases fill, in the text's order.
        items: The item of each of those places.
    """

    words: list[str]
    places: Occurrences
    items: Offsets

    @classmethod
    def of(cls, findings: Findings) -> Self:
        """Lists the foreign phrases of `findings`."""
        words, first_places, places, phrases = foreign_phrases(findings)
        counts = np.bincount(phrases, minlength=len(words))
        order = np.argsort(-counts, kind="stable")
        starts, ends = (offsets[order] for offsets in first_places)
        listed, items = [words[each] for each in order.tolist()], np.argsort(order)[phrases]
        return cls(
            findings, starts, ends, np.full(len(words), NO_OTHER), (), counts[order], listed, places, items
        )

    @cached_property
    def confidences(self) -> NDArray[np.float64]:
        """The mean confidence of each phrase's places."""
        return (
            np.bincount(self.items, Rows.at(self.findings, self.places).confidences, len(self)) / self.counts
        )

    @cached_property
    def are_reviewed(self) -> Flags:
        are_open = ~_are_covered(self.places, self.findings.corrections)
        return np.asarray(np.bincount(self.items[are_open], minlength=len(self)) == 0)

    def item_at(self, offset: int) -> int | None:
        place = int(self.places.starts.searchsorted(offset, "right")) - 1
        return self.items.item(place) if place >= 0 and offset < self.places.ends[place] else None

    def extents(self, items: Offsets) -> Occurrences:
        chosen = np.isin(self.items, items)
        return Occurrences(self.places.starts[chosen], self.places.ends[chosen])


@dataclass(frozen=True, eq=False)
class DoubtRows(CountedRows):
    """The words and phrases that the review asks about. The second language is the likeliest other one.

    Attributes:
        uncertainties: The probability that each row had the wrong language when it was listed.
    """

    uncertainties: NDArray[np.float64]

    @cached_property
    def confidences(self) -> NDArray[np.float64]:
        return 1 - self.uncertainties

    def after(self, earlier: "DoubtRows", count: int) -> "DoubtRows":
        """Returns the first `count` of the `earlier` rows, and then these, less any that overlap them."""
        order = np.argsort(earlier.starts[:count])
        kept = Ranges(earlier.starts[order], earlier.ends[order])
        new = ~kept.overlap(self.starts, self.ends)
        tags = tuple(dict.fromkeys(earlier.other_tags + self.other_tags))
        others = np.array([*map(tags.index, self.other_tags), NO_OTHER])[self.others]

        def joined(old: np.ndarray, own: np.ndarray) -> np.ndarray:
            return np.append(old[:count], own[new])

        return DoubtRows(
            self.findings,
            joined(earlier.starts, self.starts),
            joined(earlier.ends, self.ends),
            joined(earlier.others, others),
            tags,
            joined(earlier.counts, self.counts),
            joined(earlier.uncertainties, self.uncertainties),
        )


@dataclass(frozen=True, eq=False)
class DifferenceRows(Rows):
    """The passages to which two labellings give different languages. The second language is the file's.

    Attributes:
        owns: The language that the tracker or the user gave to each passage, as an index of `other_tags`.
        lines: Each passage's line.
        remark: What to say of the comparison as a whole.
        earlier: The corrections from before the comparison, which settle nothing.
        confirmed: The items that the user has answered with their own language.
    """

    owns: Offsets
    lines: Offsets
    remark: str
    earlier: Ranges
    confirmed: set[int]

    @classmethod
    def of(
        cls,
        findings: Findings,
        passages: Iterable[tuple[int, int, str, str, int]],
        remark: str,
        earlier: Ranges,
    ) -> Self:
        """Lists `passages` of `findings`, each as its start, end, own tag, other tag and line.

        `remark` and `earlier` become the attributes.
        """
        numbers: dict[str, int] = {}
        table = [
            (start, end, *(numbers.setdefault(tag, len(numbers)) for tag in (own, other)), line)
            for start, end, own, other, line in passages
        ]
        starts, ends, owns, others, lines = np.array(table, np.int64).reshape(-1, 5).T.copy()
        return cls(findings, starts, ends, others, tuple(numbers), owns, lines, remark, earlier, set())

    @cached_property
    def are_reviewed(self) -> Flags:
        """Whether each passage has been settled, by the user or by what was learnt from the user."""
        findings, places = self.findings, Occurrences(self.starts, self.ends)
        numbers = [
            self.other_tags.index(tag) if tag in self.other_tags else NO_OTHER for tag in findings.result.tags
        ]
        is_new = np.array(numbers, np.int64)[findings.languages[self.spans]] != self.owns
        is_new |= ~_are_covered(places, self.earlier)
        is_new[[*self.confirmed]] = True
        return np.asarray(is_new & _are_covered(places, findings.learnt.overridden_by(findings.corrections)))

    def language(self, item: int) -> str:
        return super().language(item) if self.are_reviewed[item] else self.other_tags[self.owns[item]]

    def involve(self, tag: str) -> Flags:
        return np.asarray(super().involve(tag) | (np.array(self.other_tags, object)[self.owns] == tag))

    def note_answer(self, items: Offsets, tag: str) -> None:
        self.confirmed.update(item for item in items.tolist() if self.other_tags[self.owns[item]] == tag)
