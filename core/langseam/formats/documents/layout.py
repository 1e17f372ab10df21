"""Lays out tagged text as plain text, a line for each block, and maps its offsets back to the markup.

The readers of HTML, XML, ODT and subtitles build on `Layout`. Markdown's uses only `Element` and `Run`.
"""

import html
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from langseam.boundaries import EMPHASIS, PARAGRAPH
from langseam.formats.documents.left_out import LeftOutText
from langseam.formats.parts import TextBuilder, Value
from langseam.ranges import advance

_SPACES = re.compile("  +")
_REFERENCE = re.compile(r"&#?[0-9A-Za-z]+;?")  # such as "&eacute;" or "&#233"


@dataclass(slots=True, eq=False)
class Element:
    """An element of the markup, with the properties that it sets or inherits."""

    name: str
    parent: "Element | None"
    language: str | None  # in force here, or None for the document's own language
    by_author: bool = False  # whether `language` is an author's mark, and not just a default
    wrappable: bool = True  # whether a new element may go round its text
    verbatim: bool = False  # whether its white space is preserved, as in <pre>
    hidden: bool = False
    direction: str = "ltr"
    technical: bool = False  # code or a formula, which is never marked
    left_out_as: str = ""  # if hidden, the place its text is reported under; "" for syntax
    declares: bool = False  # whether it names a language itself, and does not just inherit one
    block: bool = False
    emphatic: bool = False
    holds_blocks: bool = False
    tag_end: int | None = None  # the position after its start tag, if that tag can take a mark
    start: int = 0  # its range in the extracted text
    end: int = 0

    def child(self, name: str) -> "Element":
        """Returns a new element called `name` inside this one, with the properties that are inherited."""
        return Element(
            name, self, self.language, self.by_author, self.wrappable, self.verbatim, self.hidden,
            self.direction, self.technical, self.left_out_as
        )  # fmt: skip


class Run(NamedTuple):
    """A range of the extracted text with no tag inside it, and no white space at its ends."""

    start: int
    end: int
    position: int | None  # in the markup: its start, or the white space before it. None if unknown.
    element: Element


class Layout:
    """Turns a parser's events (open, add text, close) into plain text with a line for each block.

    Args:
        builder: Receives the text, with its boundaries, parts and language marks.
        markup: The source that is being parsed.
        root: The element that holds all others.
    """

    def __init__(self, builder: TextBuilder, markup: str, root: Element) -> None:
        self.builder, self.markup, self.element = builder, markup, root
        self.runs: list[Run] = []
        self.left_out_texts: list[LeftOutText] = []
        # What goes before the next run, if there is one.
        self._boundary: int | None = PARAGRAPH
        self._gap = ""
        self._part: dict[str, Value] | None = None

    def start_part(self, **fields: Value) -> None:
        """Starts a part, such as a chapter or a cue, with these `fields` at the next run of text."""
        self._part = fields

    def open(self, element: Element) -> None:
        """Enters `element`, which must be a child of the current element."""
        element.start = self.builder.length
        self.element = element
        if element.block or element.emphatic:
            self._note_boundary(element)

    def close(self) -> None:
        """Leaves the current element."""
        element = self.element
        element.end = self.builder.length
        self.element = element.parent or element
        if element.block or element.emphatic:
            self._note_boundary(element)
        if element.block or element.holds_blocks:
            self.element.holds_blocks = True

    def _note_boundary(self, element: Element) -> None:
        if element.hidden:
            return
        if element.block:
            self._boundary, self._gap = PARAGRAPH, ""
        elif self._boundary is None:
            self._boundary = EMPHASIS

    def end_line(self, boundary: int = PARAGRAPH) -> None:
        """Puts the next run on a new line, after a boundary of the kind `boundary`."""
        self._boundary, self._gap = boundary, ""

    def wrap_line(self) -> None:
        """Puts the next run of verbatim text on a new line, with no paragraph boundary before it."""
        if self._boundary is None or self._boundary < PARAGRAPH:
            self._gap = "\n"

    def separate_words(self) -> None:
        """Puts a space before the next run, unless that follows white space or starts a line."""
        if self._boundary is None or self._boundary < PARAGRAPH:
            self._gap = self._gap or " "

    def add(self, text: str, position: int | None) -> None:
        """Adds `text` to the current element.

        `position` is where it starts in the markup, if that is known.
        """
        element, builder, boundary = self.element, self.builder, self._boundary
        if element.hidden:
            if element.left_out_as:
                self.left_out_texts.append((element.left_out_as, text))
            return
        if not (words := text.strip()):
            self._gap += text
            return
        gap, self._gap = self._gap, ""
        if len(words) < len(text):
            first = text.index(words[0])
            gap, self._gap = gap + text[:first], text[first + len(words) :]
        if not element.verbatim:
            gap, words = gap and _collapse_spaces(gap), _collapse_spaces(words)
        if boundary is not None and boundary >= PARAGRAPH:
            indent = gap.lstrip("\r\n" if element.verbatim else " ")
            gap = f"\n{indent}" if builder.length else indent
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
        """Yields the markup's line number for each of the ascending `offsets` into the extracted `text`."""
        place, run, locator = (0, 1, 1), None, None
        for offset in offsets:
            index = bisect_right(self.runs, offset, key=lambda each: each.start) - 1
            while index > 0 and self.runs[index].position is None:
                index -= 1
            holder = self.runs[index]
            if holder is not run:
                run = holder
                locator = None if holder.position is None else RunLocator(self.markup, holder, text)
            found = locator and locator.locate(offset := min(offset, holder.end - 1), offset + 1)
            position = found[0] if found else holder.position or 0
            if position < place[0]:  # lines can only be counted forwards
                place = (0, 1, 1)
            place = (position, *advance(self.markup, *place, position))
            yield place[1]


def _collapse_spaces(text: str) -> str:
    for space in "\t\n\r\f":  # several times faster than one pattern for them all
        text = text.replace(space, " ")
    return _SPACES.sub(" ", text) if "  " in text else text


class RunLocator:
    """Maps ranges of the extracted text, within one run, to ranges of the markup.

    Most runs are written in the markup just as they read, and need only a shift.

    Args:
        markup: The document's source.
        run: A run whose position is known.
        text: The whole extracted text.
    """

    def __init__(self, markup: str, run: Run, text: str) -> None:
        assert run.position is not None
        words, self._start = text[run.start : run.end], run.start
        self._position = run.position
        while markup[self._position : self._position + 1].isspace():
            self._position += 1
        literal = markup.startswith(words, self._position) and "&" not in words
        self._ranges = None if literal else [*character_ranges(markup, self._position, words)]

    def locate(self, start: int, end: int) -> tuple[int, int] | None:
        """Returns the markup's range for the offsets `start` to `end`, or None if they cannot be matched."""
        start, end = start - self._start, end - self._start
        if self._ranges is None:
            return self._position + start, self._position + end
        return (self._ranges[start][0], self._ranges[end - 1][1]) if end <= len(self._ranges) else None


def character_ranges(markup: str, position: int, words: str) -> Iterator[tuple[int, int]]:
    """Yields the range in `markup` of each character of `words`, from `position` on, until the two disagree.

    White space gets an empty range, since it may have been collapsed.
    """
    decoded, start, end = "", position, position
    for character in words:
        if character.isspace():
            yield end, end
            continue
        while not decoded:
            start = position
            decoded, position = _decode_at(markup, position)
            if position == start:
                return
        if decoded[0] != character:
            return
        decoded, end = decoded[1:], position
        yield start, end


def _decode_at(markup: str, position: int) -> tuple[str, int]:
    """Returns the text that the character or reference at `position` stands for, and where it ends."""
    written = markup[position : position + 1]
    if written == "&" and (found := _REFERENCE.match(markup, position)):
        written, meant = found[0], html.unescape(found[0])
        # A reference without its semicolon may run on into a word.
        while len(meant) > 1 and written[-1] == meant[-1]:
            written, meant = written[:-1], meant[:-1]
        return meant.strip(), position + len(written)
    return written.strip().strip("\0"), position + len(written)
