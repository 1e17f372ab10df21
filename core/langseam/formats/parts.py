"""What a reader finds besides the text (its parts and declared languages), and a builder to collect it."""

from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from langseam.boundaries import Boundaries, Offsets
from langseam.formats.metadata import MetadataBuilder
from langseam.formats.omissions import OmissionCounter
from langseam.result import NEUTRAL, UNKNOWN
from langseam.text.tokens import OwnTokens

Value = int | str

FILE_LINE = "file_line"  # a field for `check`: the part's line in the file, as an editor counts lines
DEPTH = "depth"  # a field for the window: how deeply a book's table of contents nests the chapter
INHERITED = "inherits_language"  # a field that is 1 where a part is marked only because its tier is
_NUMBERED = ("page", "row")

FOREIGN = "und-x-fw"  # the mark of a word in some other language, which the file does not name
NO_SINGLE_LANGUAGE = (*NEUTRAL, UNKNOWN, FOREIGN, "")  # the marks that name no language


@dataclass(frozen=True, eq=False)
class Parts:
    """The pages, cues, rows or turns of a text. Each runs from its start to the next one's."""

    starts: Offsets  # ascending
    fields: Mapping[str, Sequence[Value]]  # such as speaker, time, page or row, with a value for each part

    @classmethod
    def of(cls, starts: Sequence[int], **fields: Sequence[Value]) -> "Parts":
        """Returns the parts that begin at `starts`. Each of `fields` has a value for every part."""
        return cls(np.array(starts, np.int64), fields)

    def holding(self, offsets: Offsets) -> Offsets:
        """Returns the index of the part that holds each of `offsets`."""
        return np.maximum(self.starts.searchsorted(offsets, "right") - 1, 0)

    def values(self, field: str, offsets: Offsets) -> list[Value]:
        """Returns the value of `field` at each of `offsets`, or "" for each if there is no such field."""
        if field not in self.fields:
            return [""] * len(offsets)
        return [*map(self.fields[field].__getitem__, self.holding(offsets).tolist())]

    def at(self, offset: int, fields: Sequence[str]) -> dict[str, Value]:
        """Returns the value of each of `fields` at `offset`."""
        index = self.holding(np.array([offset])).item()
        return {field: self.fields[field][index] for field in fields}


NO_PARTS = Parts.of(())


def describe_place(fields: Mapping[str, Value]) -> str:
    """Returns the values of a part's `fields` in a few words, such as "page 3" or "ANA, 00:01:02.500"."""
    return ", ".join(
        f"{name} {value}" if name in _NUMBERED else str(value)
        for name, value in fields.items()
        if value != ""
    )


def format_time(milliseconds: int) -> str:
    """Returns a time in `milliseconds` as HH:MM:SS.mmm."""
    seconds = milliseconds // 1000
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{milliseconds % 1000:03}"


class Mark(NamedTuple):
    """A range of the text for which the file declares a language.

    That is a tag as the file spells it, or one of NO_SINGLE_LANGUAGE, such as NAME. Among those, "" says
    nothing more about the text.
    """

    start: int
    end: int
    language: str


class Declared(NamedTuple):
    """The languages that a file declares for its text.

    Attributes:
        marks: Ascending, and never overlapping.
        background: The language of the text that no mark covers. It is None if the format has no such thing,
            so that only marked text has a declared language. It is "" if the file ought to name one and does
            not, and "und" if the file need not. In those two cases, `check` uses the main language that was
            detected.
    """

    marks: tuple[Mark, ...] = ()
    background: str | None = None

    def __reduce__(self) -> tuple[object, ...]:
        """Pickles the marks as plain tuples, which is many times faster. The window waits meanwhile."""
        return _declared, ([*map(tuple, self.marks)], self.background)


def _declared(marks: list[tuple[int, int, str]], background: str | None) -> Declared:
    return Declared(tuple(map(Mark._make, marks)), background)


class TextBuilder:
    """Collects a reader's text piece by piece, with its parts, boundaries, marks and tokens.

    `length` is the number of characters so far, and `left_out` counts the words that the reader skips.
    `metadata` takes what the file says about its parts that exports do not show.
    """

    def __init__(self) -> None:
        self.length = 0
        self.left_out = OmissionCounter()
        self.metadata = MetadataBuilder()
        self._pieces: list[str] = []
        self._starts = array("q")
        self._fields: dict[str, list[Value]] = {}
        self._offsets, self._kinds = array("q"), array("B")
        self._marks: list[Mark] = []
        self._token_edges = array("q")

    def add(self, text: str, language: str | None = None) -> None:
        """Appends `text`. `language` is what the file declares for it, or None if it is unmarked."""
        start, self.length = self.length, self.length + len(text)
        self._pieces.append(text)
        if language is not None and text:
            self._mark(start, self.length, language)

    def token(self, form: str, language: str | None, after: str) -> None:
        """Appends `form` as one of the file's own tokens, and then the separator `after`.

        `language` is as for `add`.
        """
        start = self.length
        end = start + len(form)
        self.length = end + len(after)
        self._pieces += form, after
        self._token_edges.fromlist([start, end])
        if language is not None:
            self._mark(start, end, language)

    def boundary(self, kind: int) -> None:
        """Puts a boundary of `kind`, such as PARAGRAPH, at the end of the text so far.

        Of two boundaries at one offset, the stronger kind is kept.
        """
        if self._offsets and self._offsets[-1] == self.length:
            self._kinds[-1] = max(kind, self._kinds[-1])
        else:
            self._offsets.append(self.length)
            self._kinds.append(kind)

    def part(self, **fields: Value) -> None:
        """Starts a part with these `fields`, which must have the same names in every call.

        It replaces the previous part if that has no text.
        """
        if self._starts and self._starts[-1] == self.length:
            for name, value in fields.items():
                self._fields[name][-1] = value
            return
        self._starts.append(self.length)
        for name, value in fields.items():
            self._fields.setdefault(name, []).append(value)

    def _mark(self, start: int, end: int, language: str) -> None:
        if self._marks and self._marks[-1][1:] == (start, language):
            start = self._marks.pop().start
        self._marks.append(Mark(start, end, language))

    @property
    def text(self) -> str:
        return "".join(self._pieces)

    @property
    def parts(self) -> Parts:
        """The parts so far, without any field that is empty in all of them."""
        fields = {name: values for name, values in self._fields.items() if any(values)}
        return Parts(np.array(self._starts, np.int64), fields)

    @property
    def boundaries(self) -> Boundaries:
        every = Boundaries(np.array(self._offsets, np.int64), np.array(self._kinds, np.uint8))
        return every.between(0, self.length)

    @property
    def marks(self) -> tuple[Mark, ...]:
        return tuple(self._marks)

    @property
    def tokens(self) -> OwnTokens | None:
        edges = np.array(self._token_edges, np.int64)
        return OwnTokens(edges[::2].copy(), edges[1::2].copy()) if len(edges) else None
