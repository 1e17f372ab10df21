"""Describes an offset for the user: its file, chapter, speaker or row, and the words around it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from langseam.boundaries import NO_BOUNDARIES, RECORD, TURN
from langseam.formats.parts import NO_SINGLE_LANGUAGE, Declared, Mark, Value, describe_place
from langseam.formats.shared.safe_text import WIDTH, printable, words_after, words_before
from langseam.formats.source import Source

_HEADINGS = ("file", "chapter", "sheet")
_DETAILS = ("speaker", "time", "page", "row", "sent_id")
_NUMBER_ALONE = re.compile(r"(\w+ )?(\d+|[IVXLCDM]+)\.?")  # "XII" or "Chapter 12"
_LONGEST_TITLE = 60  # characters


class Place(NamedTuple):
    """Where an offset lies, in words."""

    heading: str  # the file, chapter or sheet
    details: tuple[str, ...]  # the speaker, time, page or row

    def __str__(self) -> str:
        return ", ".join(filter(None, (self.heading, *self.details)))


def chapter_title(source: Source, part: int) -> str:
    """Returns a title for the chapter that is `part` of `source`: its first line, cut to length.

    That line is the heading, if the chapter has one. If it gives only a number, the next line is added.
    """
    start, *following = source.parts.starts[part : part + 2].tolist()
    opening = source.text[start : min([start + 10 * _LONGEST_TITLE, *following])]
    first, second, *_ = [*filter(None, map(str.strip, opening.splitlines())), "", ""]
    if _NUMBER_ALONE.fullmatch(first) and 0 < len(second) <= _LONGEST_TITLE:
        first = f"{first.rstrip('.')}. {second}"
    return words_after(first, 0, _LONGEST_TITLE) + ("…" if len(first) > _LONGEST_TITLE else "")


def shown_value(source: Source, field: str, part: int) -> Value:
    """Returns the value of `field` for `part` of `source`. A chapter is shown by its title."""
    value = source.parts.fields[field][part]
    if field == "chapter" and value:
        return chapter_title(source, part) or value
    return value


def place_at(source: Source, offset: int) -> Place:
    """Returns the place of `offset` in `source`."""
    part = source.parts.holding(np.array([offset])).item()
    fields = {field: shown_value(source, field, part) for field in source.fields}

    def named(names: Iterable[str]) -> list[str]:
        return [
            printable(describe_place({name: fields[name]})) for name in names if fields.get(name, "") != ""
        ]

    # Drop a time's milliseconds, and its hours if they are zero.
    details = (re.sub(r"^(?:00:)?([\d:]+:\d\d)\.\d+$", r"\1", each) for each in named(_DETAILS))
    return Place(", ".join(named(_HEADINGS)), tuple(details))


def file_start(source: Source, offset: int) -> int:
    """Returns the start of the file that holds `offset` if `source` is a collection, or else 0."""
    index = bisect_right(source.files, offset, key=lambda each: each.start)
    return source.files[index - 1].start if index else 0


def _text_on_each_side(source: Source, start: int, end: int, width: int, kind: int) -> tuple[str, str]:
    """Returns the text on each side of a range, up to `width` or a boundary at least as strong as `kind`."""
    first, last = max(start - width - 1, 0), end + width + 1
    offsets, kinds = (source.boundaries or NO_BOUNDARIES).between(first, last)
    edges = (first + offsets[kinds >= kind]).tolist()
    before = source.text[max([first, *(edge for edge in edges if edge <= start)]) : start]
    return before, source.text[end : min([last, *(edge for edge in edges if edge >= max(end, start + 1))])]


def words_around(source: Source, offset: int) -> tuple[str, str]:
    """Returns a few words before and after `offset` in `source`, without leaving its row or file."""
    before, after = _text_on_each_side(source, offset, offset, WIDTH, RECORD)
    return words_before(before, len(before)), words_after(after, 0)


def context(source: Source, start: int, end: int, width: int) -> tuple[str, str]:
    """Returns up to `width` characters of `source` on each side of the range from `start` to `end`.

    The words stay within the range's turn or record, and keep any space next to the range.
    """
    before, after = _text_on_each_side(source, start, end, width, TURN)
    return (
        words_before(before, len(before), width) + (" " if before[-1:].isspace() else ""),
        (" " if after[:1].isspace() else "") + words_after(after, 0, width),
    )


def marks_between(declared: Declared, start: int, end: int) -> list[Mark]:
    """Returns the marks in `declared` that name a language and overlap the range from `start` to `end`."""
    first = bisect_right(declared.marks, start, key=lambda mark: mark.end)
    last = bisect_left(declared.marks, end, key=lambda mark: mark.start)
    return [mark for mark in declared.marks[first:last] if mark.language not in NO_SINGLE_LANGUAGE]
