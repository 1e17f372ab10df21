"""Text within tags, as in HTML, ODT, Markdown and WebVTT: what is read, and where each piece of it stands."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from langseam.boundaries import EMPHASIS, PARAGRAPH
from langseam.formats.documents.left_out import Unread
from langseam.formats.parts import TextBuilder, Value
from langseam.ranges import advance

_SPACES = re.compile("  +")
_REFERENCE = re.compile(r"&#?[0-9A-Za-z]+;?")


@dataclass(slots=True, eq=False)
class Element:
    name: str
    parent: "Element | None"
    language: str | None  # in force here, or None for the whole text's
    kept: bool = False  # whether that is an author's mark, and not just a background
    wrappable: bool = True  # whether a new element may go round its text
    verbatim: bool = False  # whether its white space counts
    hidden: bool = False
    direction: str = "ltr"
    technical: bool = False  # code or a formula, which is never marked
    unread_as: str = ""  # if it is hidden, the place that its text is reported under; "" for syntax
    declares: bool = False  # whether it names its language itself
    block: bool = False
    emphatic: bool = False
    holds_blocks: bool = False
    tag_end: int | None = None  # where its start tag ends in the markup, if that can take a mark
    start: int = 0  # in the text
    end: int = 0

    def child(self, name: str) -> "Element":
        return Element(
            name, self, self.language, self.kept, self.wrappable, self.verbatim, self.hidden, self.direction,
            self.technical, self.unread_as
        )  # fmt: skip


class Run(NamedTuple):
    """Text with no tag inside it, and no white space at its ends."""

    start: int
    end: int
    position: int | None  # in the markup: at its start, or in the white space before it
    element: Element


class Layout:
    """Takes the events of a walk through `markup`, and adds a line to the text for each block."""

    def __init__(self, builder: TextBuilder, markup: str, root: Element) -> None:
        self.builder, self.markup, self.element = builder, markup, root
        self.runs: list[Run] = []
        self.unread: list[Unread] = []
        # What goes before the next run, if there is one.
        self._boundary: int | None = PARAGRAPH
        self._gap = ""
        self._part: dict[str, Value] | None = None

    def start_part(self, **fields: Value) -> None:
        self._part = fields

    def open(self, element: Element) -> None:
        element.start = self.builder.length
        self.element = element
        if element.block or element.emphatic:
            self._edge(element)

    def close(self) -> None:
        element = self.element
        element.end = self.builder.length
        self.element = element.parent or element
        if element.block or element.emphatic:
            self._edge(element)
        if element.block or element.holds_blocks:
            self.element.holds_blocks = True

    def _edge(self, element: Element) -> None:
        if element.hidden:
            return
        if element.block:
            self._boundary, self._gap = PARAGRAPH, ""
        elif self._boundary is None:
            self._boundary = EMPHASIS

    def end_line(self, boundary: int = PARAGRAPH) -> None:
        self._boundary, self._gap = boundary, ""

    def wrap_line(self) -> None:
        """A new line of verbatim text that is no break in it."""
        if self._boundary is None or self._boundary < PARAGRAPH:
            self._gap = "\n"

    def add(self, text: str, position: int | None) -> None:
        element, builder, boundary = self.element, self.builder, self._boundary
        if element.hidden:
            if element.unread_as:
                self.unread.append((element.unread_as, text))
            return
        if not (words := text.strip()):
            self._gap += text
            return
        gap, self._gap = self._gap, ""
        if len(words) < len(text):
            first = text.index(words[0])
            gap, self._gap = gap + text[:first], text[first + len(words) :]
        if not element.verbatim:
            gap, words = gap and _collapsed(gap), _collapsed(words)
        if boundary is not None and boundary >= PARAGRAPH:
            gap = "\n" * bool(builder.length) + gap.lstrip("\r\n" if element.verbatim else " ")
        if gap:
            # Between two pieces of one mark, the space is part of the mark.
            within = element.language and self.runs and self.runs[-1].element.language == element.language
            builder.add(gap, element.language if within else None)
        start = builder.length
        if boundary is not None and start:
            builder.boundary(boundary)
        if self._part is not None:
            builder.part(**self._part)
        self._boundary = self._part = None
        self.runs.append(Run(start, start + len(words), position, element))
        builder.add(words, element.language)

    def lines(self, text: str, offsets: Iterable[int]) -> Iterator[int]:
        """The line of the markup that holds each of these rising offsets of the builder's text."""
        place, run, edges = (0, 1, 1), None, None
        for offset in offsets:
            index = bisect_right(self.runs, offset, key=lambda each: each.start) - 1
            while index > 0 and self.runs[index].position is None:
                index -= 1
            holder = self.runs[index]
            if holder is not run:
                run, edges = holder, Edges(self.markup, holder, text) if holder.position is not None else None
            found = edges and edges.of(offset := min(offset, holder.end - 1), offset + 1)
            position = found[0] if found else holder.position or 0
            place = (
                position,
                *advance(self.markup, *(place if position >= place[0] else (0, 1, 1)), position),
            )
            yield place[1]


def _collapsed(text: str) -> str:
    for space in "\t\n\r\f":  # several times faster than one pattern for them all
        text = text.replace(space, " ")
    return _SPACES.sub(" ", text) if "  " in text else text


class Edges:
    """Finds ranges of a run in the markup. Most runs are written there just as they read."""

    def __init__(self, markup: str, run: Run, text: str) -> None:
        assert run.position is not None
        words, self._start = text[run.start : run.end], run.start
        self._position = run.position
        while markup[self._position : self._position + 1].isspace():
            self._position += 1
        literal = markup.startswith(words, self._position) and "&" not in words
        self._places = None if literal else [*places(markup, self._position, words)]

    def of(self, start: int, end: int) -> tuple[int, int] | None:
        start, end = start - self._start, end - self._start
        if self._places is None:
            return self._position + start, self._position + end
        return (self._places[start][0], self._places[end - 1][1]) if end <= len(self._places) else None


def places(markup: str, position: int, words: str) -> Iterator[tuple[int, int]]:
    """Where each character of `words` starts and ends in the markup, for as long as the two agree.

    White space gets no width, since it may have been collapsed.
    """
    spelt, start, end = "", position, position
    for character in words:
        if character.isspace():
            yield end, end
            continue
        while not spelt:
            start = position
            spelt, position = _spelling(markup, position)
            if position == start:
                return
        if spelt[0] != character:
            return
        spelt, end = spelt[1:], position
        yield start, end


def _spelling(markup: str, position: int) -> tuple[str, int]:
    """What the character or the reference at `position` stands for, and where it ends."""
    written = markup[position : position + 1]
    if written == "&" and (found := _REFERENCE.match(markup, position)):
        written, meant = found[0], html.unescape(found[0])
        # A reference without its semicolon may run on into a word.
        while len(meant) > 1 and written[-1] == meant[-1]:
            written, meant = written[:-1], meant[:-1]
        return meant.strip(), position + len(written)
    return written.strip().strip("\0"), position + len(written)
