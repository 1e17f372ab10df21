"""Finds the prose in Markdown, by the rules of CommonMark, GitHub and common extensions."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pyromark
from pyromark import Options

from langseam.boundaries import EMPHASIS, PARAGRAPH
from langseam.formats import plain
from langseam.formats.documents.layout import Element, Run
from langseam.formats.documents.left_out import COMMENTS, TEMPLATES, TITLES, LeftOutText, with_left_out
from langseam.formats.documents.markdown.extensions import (
    Extension,
    find_extensions,
    mask_extensions,
    mask_opening_lines,
)
from langseam.formats.documents.templates import blank_out, quoted_phrases
from langseam.formats.parts import TextBuilder
from langseam.formats.source import Source
from langseam.profiles.tags import LANGUAGE_TAG
from langseam.result import UNKNOWN

OPTIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_GFM
    | Options.ENABLE_HEADING_ATTRIBUTES
    | Options.ENABLE_YAML_STYLE_METADATA_BLOCKS
    | Options.ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS
)
INLINE = ("Emphasis", "Strong", "Strikethrough", "Link")

# Elements whose text is not prose. The parser's names have capitals, and HTML's have none.
_HIDDEN_ELEMENTS = (
    "CodeBlock",
    "MetadataBlock",
    "Image",
    "code",
    "kbd",
    "pre",
    "samp",
    "script",
    "style",
    "textarea",
    "svg",
)
_EMPHATIC = ("Emphasis", "Strong", "i", "em", "b", "strong", "cite", "q")
_VOID_ELEMENTS = (
    "area",
    "br",
    "col",
    "embed",
    "hr",
    "img",
    "input",
    "link",
    "meta",
    "source",
    "track",
    "wbr",
)
# A comment, a declaration, or a tag with its "/" (group 1), name (2) and attributes (3).
_HTML_TAG = re.compile(
    r"""<!--.*?(?:-->|\Z)|<[?!][^<>]*>|<(/?)([A-Za-z][^\s/<>]*+)((?>[^<>"']|"[^"]*"|'[^']*')*+)>""", re.S
)
_LANG = re.compile(r"""\s(?:xml:)?lang\s*=\s*["']?([^\s"'>]*)""", re.IGNORECASE)
# In front matter: lang: fr-CA, or language = "fr".
_FRONT_LANGUAGE = re.compile(
    rf"""^lang(?:uage)?\s*[:=]\s*["']?({LANGUAGE_TAG.pattern})["']?\s*$""", re.MULTILINE
)
# In front matter: a field that readers see, with any indented lines that continue it.
_FRONT_TITLE = re.compile(
    r"^(?:title|subtitle|description|summary|abstract|excerpt)\s*[:=](.*(?:\n[ \t]+.*)*)", re.MULTILINE
)
_TITLE_ATTRIBUTE = re.compile(r"""\s(?:alt|title)\s*=\s*("[^"]*"|'[^']*')""", re.IGNORECASE)
# A comment that is addressed to a program, such as "more" or "prettier-ignore".
_DIRECTIVE = re.compile(r"\W*(?:(?:more|toc|truncate)\W*$|\w+[-:/]\w)", re.IGNORECASE)
# What GitHub reads as a link, though CommonMark calls it text.
_BARE_LINK = re.compile(r"(?:https?://|www\.)[^\s<]+")
# No tag may part an element from its attributes, nor "[text] [label]", which is one link to some parsers.
_BOUND_TO_NEXT = re.compile(r"\{(?![{%])|(?<=\])\s?\[")
_BOUND_TO_PREVIOUS = re.compile(r"(?<=\]\s)\[")
_ITEM_MARKER = re.compile(r"\s*(?:[-*+]|\d+[.)])")
_REFERENCE = re.compile(r"&#?\w+;")
_NOT_SPACE = re.compile(r"\S")

# A parser's event: its kind (such as "Start" or "Text"), its element's name and details, and its range.
Event = tuple[str, str, Any, int, int]


def read(content: bytes, encoding: str | None) -> Source:
    """Reads the Markdown whose bytes are `content`. If `encoding` is None, it is detected."""
    return with_prose(plain.read(content, encoding))


def with_prose(source: Source) -> Source:
    """Returns `source` with the prose, boundaries, marks and left-out words that its Markdown text has."""
    document = MarkdownDocument(source.text)
    found = Source.from_builder(document.builder, document.language)
    source = replace(source, blanked_text=found.text, boundaries=found.boundaries, declared=found.declared)
    return with_left_out(source, document.left_out_texts)


def private_ranges(markup: str) -> list[tuple[int, int]]:
    """Returns the ranges of the comments and the front matter in `markup`, in order."""
    return sorted(MarkdownDocument(markup).private)


class MarkdownDocument:
    """The parsed Markdown `markup`, for both the reader and the marker.

    The builder's text is as long as the markup, with the same line ends, and blank where it is not prose. So
    an offset in the text is also a position in the markup.
    """

    def __init__(self, markup: str) -> None:
        self.markup, self.builder, self.language = markup, TextBuilder(), UNKNOWN
        self.runs: list[Run] = []
        self.blocks: list[tuple[int, int]] = []  # the range of the innermost block that holds each run
        self.left_out_texts: list[LeftOutText] = []
        self.private: list[tuple[int, int]] = []  # the ranges of comments and front matter
        self._element = Element("", None, None)
        self._blocks = [(0, len(markup))]
        self._boundary: int | None = None
        self._pending: tuple[int, int] | None = None  # adjacent text events, joined into one range
        # The parser knows no lone CR as a line end.
        self.masked, self._titles = mask_opening_lines(re.sub("\r(?!\n)", "\n", markup))
        events = [*_events(self.masked)]
        self.extensions = find_extensions(self.masked, _code_ranges(events))
        if self.extensions:
            self.masked = mask_extensions(self.masked, self.extensions)
            events = [*_events(self.masked)]
        for each in self.extensions:
            if each.kind == "comment":
                self._on_comment(each.start, each.end)
            elif each.kind == "template":
                self.left_out_texts.append((TEMPLATES, quoted_phrases(markup[each.start : each.end])))
        self._walk(events)

    def extensions_in(self, start: int, end: int) -> list[Extension]:
        """Returns the extensions that overlap `start` to `end`, or strictly contain it if it is empty."""
        first = last = bisect_right(self.extensions, start, key=lambda each: each.end)
        while last < len(self.extensions) and self.extensions[last].start < end:
            last += 1
        return self.extensions[first:last]

    def _walk(self, events: list[Event]) -> None:
        for kind, name, details, start, end in events:
            if kind in ("Text", "SoftBreak") and self._pending and self._pending[1] == start:
                self._pending = (self._pending[0], end)
                continue
            self._flush()
            if kind == "Text":
                self._pending = (start, end)
            elif kind == "InlineHtml" or (kind, name) == ("Start", "HtmlBlock"):
                self._on_html(start, end, block=kind == "Start")
            elif kind == "Start":
                self._on_start(name, details, start, end)
            elif kind == "End" and name != "HtmlBlock":
                self._on_end(name, end)
            elif kind == "HardBreak":
                self._boundary = PARAGRAPH
        while self._element.parent:
            self._close(len(self.markup))
        self._blank_until(len(self.markup))

    def _on_start(self, name: str, details: Any, start: int, end: int) -> None:
        element = self._open(name, start, block=name not in (*INLINE, "Image"))
        if element.block:
            self._blocks.append((start, end))
        if name == "MetadataBlock":
            self._on_front_matter(start, end)
        elif name == "Heading" and start in self._titles:
            element.wrappable = False
            self._add_prose(*self._titles[start])
        elif name == "Item" and (marker := _ITEM_MARKER.match(self.markup, start)):
            self._keep_sign(start, marker[0])  # so that a switch can go before it
        elif name == "TableCell" and self.markup[start - 1 : start] == "|":
            self._keep_sign(start - 1, "\t")  # which tells the tracker that a clause number may follow
        elif name in ("Link", "Image"):
            self.left_out_texts.append((TITLES, details["title"]))
        if name == "Link":
            element.hidden |= details["link_type"] in ("Autolink", "Email")
            # Their text is also the name of their target.
            element.wrappable &= details["link_type"] not in ("Shortcut", "Collapsed")
        if name in INLINE:
            self._allow_span_round(element, end)

    def _allow_span_round(self, element: Element, end: int) -> None:
        """Lets a span go round the whole `element`, unless that parts it from adjoining syntax."""
        markup = self.markup
        is_bound = _BOUND_TO_NEXT.match(markup, end) or _BOUND_TO_PREVIOUS.match(markup, element.start)
        if element.parent and element.parent.wrappable and not is_bound:
            element.tag_end = end

    def _on_front_matter(self, start: int, end: int) -> None:
        self.private.append((start, end))
        self.left_out_texts += [(TITLES, each) for each in _FRONT_TITLE.findall(self.masked, start, end)]
        if found := _FRONT_LANGUAGE.search(self.masked, start, end):
            self.language = found[1]

    def _on_comment(self, start: int, end: int) -> None:
        self.private.append((start, end))
        if not _DIRECTIVE.match(comment := self.markup[start:end]):
            self.left_out_texts.append((COMMENTS, comment))

    def _on_end(self, name: str, end: int) -> None:
        while self._element.name != name:
            self._close(end)
        if self._element.block:
            self._blocks.pop()
        self._close(end)

    def _on_html(self, start: int, end: int, block: bool) -> None:
        for tag in _HTML_TAG.finditer(self.markup, start, end):
            if self.masked[tag.start()] != "<":  # it is in a template tag or a formula
                continue
            if tag[0].startswith("<!--"):
                self._on_comment(*tag.span())
            self.left_out_texts += [(TITLES, each) for each in _TITLE_ATTRIBUTE.findall(tag[3] or "")]
            self._pending = (start, tag.start())
            self._flush()
            start, name = tag.end(), (tag[2] or "").lower()
            if block or name == "br":
                self._boundary = PARAGRAPH if name not in ("span", "a", *_EMPHATIC) else self._boundary
            if tag[1]:
                self._close_html(name, tag.end())
            elif name and name not in _VOID_ELEMENTS and not tag[3].endswith("/"):
                element = self._open(name, tag.start(), block=False)
                if language := _LANG.search(tag[3]):
                    element.language, element.tag_end = language[1], tag.end()
                    element.declares = element.by_author = True
        self._pending = (start, end)
        self._flush()
        if block:
            self._boundary = PARAGRAPH

    def _close_html(self, name: str, end: int) -> None:
        """Closes the HTML element `name`, if it was opened within the innermost Markdown element."""
        opened: Element | None = self._element
        while opened and opened.name != name and opened.name.islower():
            opened = opened.parent
        while opened and opened.name == name and self._element is not opened.parent:
            self._close(end)

    def _open(self, name: str, start: int, block: bool) -> Element:
        self._element = element = self._element.child(name)
        element.start, element.block, element.emphatic = start, block, name in _EMPHATIC
        element.hidden |= name in _HIDDEN_ELEMENTS
        self._note_boundary()
        return element

    def _close(self, end: int) -> None:
        self._note_boundary()
        self._element.end = end
        self._element = self._element.parent or self._element

    def _note_boundary(self) -> None:
        if self._element.block:
            self._boundary = PARAGRAPH
        elif self._element.emphatic and self._boundary is None:
            self._boundary = EMPHASIS

    def _flush(self) -> None:
        """Adds the pending text to the prose, less any extensions in it."""
        pending, self._pending = self._pending, None
        if pending is None or pending[0] < self.builder.length:
            return
        start, end = pending
        if self._element.name == "CodeBlock":  # so that it is tracked as text in no language
            self._blank_until(start)
            self.builder.add(_NOT_SPACE.sub("_", self.markup[start:end]))
        elif self._element.name == "Image" and not self.extensions_in(start, end):
            self.left_out_texts.append((TITLES, self.markup[start:end]))
        if self._element.hidden:
            return
        for each in self.extensions_in(start, end):
            self._add_prose(start, max(start, each.start))
            if each.words and each.start >= start:
                element = self._open(each.kind, each.start, block=False)
                self._allow_span_round(element, each.end)
                element.wrappable = False
                self._add_prose(*each.words)
                self._close(each.end)
            start = each.end
        self._add_prose(start, end)

    def _add_prose(self, start: int, end: int) -> None:
        written = _REFERENCE.sub(_decode_reference, _BARE_LINK.sub(_blanks, self.markup[start:end]))
        if not (words := written.strip()):
            return
        self._blank_until(start := start + written.index(words[0]))
        if self._boundary is not None and self.runs:
            self.builder.boundary(self._boundary)
        self._boundary = None
        self.runs.append(Run(start, start + len(words), start, self._element))
        self.blocks.append(self._blocks[-1])
        self.builder.add(words, self._element.language)

    def _keep_sign(self, start: int, sign: str) -> None:
        """Puts `sign` into the otherwise blank text at `start`, as a hint to the tracker."""
        if start >= self.builder.length and not self._element.hidden:
            self._blank_until(start)
            self.builder.add(sign)

    def _blank_until(self, end: int) -> None:
        self.builder.add(blank_out(self.markup[self.builder.length : end]))


def _blanks(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _decode_reference(found: re.Match[str]) -> str:
    """Decodes a reference such as "&eacute;", padded to the same length.

    A letter is padded with soft hyphens, since they do not split a word.
    """
    meant = html.unescape(found[0])
    if meant == found[0] or not meant.strip():
        return _blanks(found)
    return meant.ljust(len(found[0]), "\xad" if meant.isalpha() else " ")


def _code_ranges(events: list[Event]) -> Iterator[tuple[int, int]]:
    for kind, name, _, start, end in events:
        if kind == "Code" or (kind == "Start" and name in ("CodeBlock", "MetadataBlock")):
            yield start, end


def _events(markup: str) -> Iterator[Event]:
    """Yields the parser's events, with their ranges counted in code points."""
    parsed = re.sub("[\ud800-\udfff]", "\ufffd", markup)
    events: Any = [*pyromark.events_with_range(parsed, options=OPTIONS)]
    edges = np.array([(place["start"], place["end"]) for _, place in events], np.int64)
    # The parser counts in bytes of UTF-8.
    continuation_bytes = np.flatnonzero(np.frombuffer(parsed.encode(), np.uint8) >> 6 == 0b10)
    edges -= continuation_bytes.searchsorted(edges)
    collapsed = -1  # the start of the last link of the form "[label][]", whose range lacks the "[]"
    for (event, _), (start, end) in zip(events, edges.tolist(), strict=True):
        kind, value = _name_and_value(event)
        name, details = _name_and_value(value if kind in ("Start", "End") else "")
        if (kind, name) == ("Start", "Link") and details["link_type"] == "Collapsed":
            collapsed = start
        if start == collapsed and name == "Link" and markup.startswith("[]", end):
            end += 2
        yield kind, name, details, start, end


def _name_and_value(value: Any) -> tuple[str, Any]:
    """Unpacks an enum from the parser, which is either a name or a dictionary with one item."""
    return (value, None) if isinstance(value, str) else next(iter(value.items()))
