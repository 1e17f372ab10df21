"""How the window says where in a file or a collection an offset lies, and what stands around it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from langseam.boundaries import NO_BOUNDARIES, RECORD, TURN
from langseam.formats.parts import Declared, Mark, Value, in_words
from langseam.formats.shared.safe_text import WIDTH, printable, words_after, words_before
from langseam.formats.source import Source

_HEADINGS = ("file", "chapter", "sheet")
_DETAILS = ("speaker", "time", "page", "row", "sent_id")
_NUMBER_ALONE = re.compile(r"(\w+ )?(\d+|[IVXLCDM]+)\.?")  # "XII" or "Chapter 12"
_LONGEST_TITLE = 60  # characters


class Place(NamedTuple):
    heading: str  # the file, chapter or sheet
    details: tuple[str, ...]  # the speaker, time, page or row

    def __str__(self) -> str:
        return ", ".join(filter(None, (self.heading, *self.details)))


def chapter_title(source: Source, part: int) -> str:
    """Its first line, which is its heading if it has one, with the next if that only gives a number."""
    start, *following = source.parts.starts[part : part + 2].tolist()
    opening = source.text[start : min([start + 10 * _LONGEST_TITLE, *following])]
    first, second, *_ = [*filter(None, map(str.strip, opening.splitlines())), "", ""]
    if _NUMBER_ALONE.fullmatch(first) and 0 < len(second) <= _LONGEST_TITLE:
        first = f"{first.rstrip('.')}. {second}"
    return words_after(first, 0, _LONGEST_TITLE) + "…" * (len(first) > _LONGEST_TITLE)


def shown_value(source: Source, field: str, part: int) -> Value:
    """A reader knows a chapter by its title, and not by the name of its file in the book."""
    value = source.parts.fields[field][part]
    return (field == "chapter" and value and chapter_title(source, part)) or value


def place_at(source: Source, offset: int) -> Place:
    part = source.parts.holding(np.array([offset])).item()
    fields = {field: shown_value(source, field, part) for field in source.fields}

    def named(names: Iterable[str]) -> list[str]:
        return [printable(in_words({name: fields[name]})) for name in names if fields.get(name, "") != ""]

    # A time loses its milliseconds, and its hours while there are none.
    details = (re.sub(r"^(?:00:)?([\d:]+:\d\d)\.\d+$", r"\1", each) for each in named(_DETAILS))
    return Place(", ".join(named(_HEADINGS)), tuple(details))


def file_start(source: Source, offset: int) -> int:
    """Where the file that holds `offset` starts in a collection, or else 0."""
    index = bisect_right(source.members, offset, key=lambda each: each.start)
    return source.members[index - 1].start if index else 0


def _sides(source: Source, start: int, end: int, width: int, kind: int) -> tuple[str, str]:
    """The text on each side of a range, as far as a boundary of this kind or a stronger one."""
    first, last = max(start - width - 1, 0), end + width + 1
    offsets, kinds = (source.boundaries or NO_BOUNDARIES).between(first, last)
    edges = (first + offsets[kinds >= kind]).tolist()
    before = source.text[max([first, *(edge for edge in edges if edge <= start)]) : start]
    return before, source.text[end : min([last, *(edge for edge in edges if edge >= max(end, start + 1))])]


def words_around(source: Source, offset: int) -> tuple[str, str]:
    """Those before and after a switch, within its row or file."""
    before, after = _sides(source, offset, offset, WIDTH, RECORD)
    return words_before(before, len(before)), words_after(after, 0)


def context(source: Source, start: int, end: int, width: int) -> tuple[str, str]:
    """The words on each side, within the same turn or record, and with any space next to the range."""
    before, after = _sides(source, start, end, width, TURN)
    return (
        words_before(before, len(before), width) + " " * before[-1:].isspace(),
        " " * after[:1].isspace() + words_after(after, 0, width),
    )


def marks_between(declared: Declared, start: int, end: int) -> list[Mark]:
    """The file's own marks that name a language."""
    first = bisect_right(declared.marks, start, key=lambda mark: mark.end)
    last = bisect_left(declared.marks, end, key=lambda mark: mark.start)
    return [mark for mark in declared.marks[first:last] if mark.language]
