"""What a reader finds besides the text: its parts, and the languages that the file declares."""

from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from langseam.boundaries import Boundaries, Offsets
from langseam.formats.omissions import OmissionCounter
from langseam.text.tokens import OwnTokens

Value = int | str

FILE_LINE = "file_line"  # a field for `check`: where the part stands in the file, as an editor counts lines
_NUMBERED = ("page", "row")


@dataclass(frozen=True, eq=False)
class Parts:
    """Pages, cues, rows or turns. Each runs from its start to the next one's."""

    starts: Offsets  # rising
    fields: Mapping[str, Sequence[Value]]  # such as speaker, time, page or row, with a value for each part

    @classmethod
    def of(cls, starts: Sequence[int], **fields: Sequence[Value]) -> "Parts":
        return cls(np.array(starts, np.int64), fields)

    def holding(self, offsets: Offsets) -> Offsets:
        """The index of the part at each offset."""
        return np.maximum(self.starts.searchsorted(offsets, "right") - 1, 0)

    def values(self, field: str, offsets: Offsets) -> list[Value]:
        """The field at each offset, or "" if these parts lack it."""
        if field not in self.fields:
            return [""] * len(offsets)
        return [*map(self.fields[field].__getitem__, self.holding(offsets).tolist())]

    def at(self, offset: int, fields: Sequence[str]) -> dict[str, Value]:
        index = self.holding(np.array([offset])).item()
        return {field: self.fields[field][index] for field in fields}


NO_PARTS = Parts.of(())


def in_words(fields: Mapping[str, Value]) -> str:
    """A place in a few words, such as "page 3" or "ANA, 00:01:02.500"."""
    return ", ".join(
        f"{name} {value}" if name in _NUMBERED else str(value)
        for name, value in fields.items()
        if value != ""
    )


def clock(milliseconds: int) -> str:
    seconds = milliseconds // 1000
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{milliseconds % 1000:03}"


class Mark(NamedTuple):
    start: int
    end: int
    language: str  # as the file spells it, or "" for a stretch that is marked as no one language


class Declared(NamedTuple):
    """The languages that a file claims for its text."""

    marks: tuple[Mark, ...] = ()  # rising, and never overlapping
    # Of what no mark covers. It is "" where the file ought to name one and does not, and None where the
    # format has no such thing, so that only marked text makes a claim. It is "und" where the file need not
    # name one, and the language that most of it is in serves.
    background: str | None = None

    def __reduce__(self) -> tuple[object, ...]:
        """Plain tuples pickle many times faster than named ones, and the window waits meanwhile."""
        return _declared, ([*map(tuple, self.marks)], self.background)


def _declared(marks: list[tuple[int, int, str]], background: str | None) -> Declared:
    return Declared(tuple(map(Mark._make, marks)), background)


class TextBuilder:
    """Gathers a text piece by piece, with its parts, boundaries, marks and tokens."""

    def __init__(self) -> None:
        self.length = 0
        self.left_out = OmissionCounter()
        self._pieces: list[str] = []
        self._starts = array("q")
        self._fields: dict[str, list[Value]] = {}
        self._offsets, self._kinds = array("q"), array("B")
        self._marks: list[Mark] = []
        self._token_edges = array("q")

    def add(self, text: str, language: str | None = None) -> None:
        """`language` is what the file declares for this piece, if it is not the background."""
        start, self.length = self.length, self.length + len(text)
        self._pieces.append(text)
        if language is not None and text:
            self._mark(start, self.length, language)

    def token(self, form: str, language: str | None, after: str) -> None:
        """`after` parts it from the next."""
        start = self.length
        end = start + len(form)
        self.length = end + len(after)
        self._pieces += form, after
        self._token_edges.fromlist([start, end])
        if language is not None:
            self._mark(start, end, language)

    def boundary(self, kind: int) -> None:
        """Of two at one offset, the stronger stands."""
        if self._offsets and self._offsets[-1] == self.length:
            self._kinds[-1] = max(kind, self._kinds[-1])
        else:
            self._offsets.append(self.length)
            self._kinds.append(kind)

    def part(self, **fields: Value) -> None:
        """Start a part. Every call names the same fields. An empty part gives way to the next."""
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
        """A field that is empty throughout is left out."""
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
