"""Reads an ODT file, a line for each paragraph.

The order is headers, the body with its tables, text boxes, notes and footers.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from lxml import etree

from langseam.formats.documents import xml_events
from langseam.formats.documents.layout import Element, Layout, character_ranges
from langseam.formats.documents.left_out import (
    COMMENTS,
    DELETIONS,
    HIDDEN,
    OBJECTS,
    RUBY,
    TITLES,
    LeftOutText,
    with_left_out,
)
from langseam.formats.documents.odt.odt_styles import NAMESPACES, OdtStyles, TextFormat
from langseam.formats.documents.proofing import WESTERN, declared_languages, split_by_script_family
from langseam.formats.errors import Unreadable
from langseam.formats.parts import TextBuilder
from langseam.formats.shared.archive import Archive, Node, open_archive
from langseam.formats.source import Source

_MANIFEST = "META-INF/manifest.xml"
# The streams of text, in the order in which they are read.
_HEADERS, _BODY, _BOXES, _NOTES, _FOOTERS = range(5)
_PARAGRAPHS = ("text:p", "text:h")
_WRAPPABLE = {*_PARAGRAPHS, "text:span", "text:a", "text:meta", "text:meta-field", "text:ruby-base"}
_SYNTAX = (
    "office:binary-data", "text:note-citation", "text:script", "text:number", "text:index-title-template",
    "dc:creator", "dc:date", "meta:date-string", "meta:creator-initials", "loext:sender-initials",
)  # fmt: skip
# Elements whose text is not read, with the place that it is reported under. Syntax is not reported.
_HIDDEN_ELEMENTS = {
    **dict.fromkeys(_SYNTAX, ""),
    **dict.fromkeys(("text:hidden-text", "text:hidden-paragraph", "table:covered-table-cell"), HIDDEN),
    **dict.fromkeys(("office:forms", "draw:object"), OBJECTS),
    **dict.fromkeys(("svg:title", "svg:desc"), TITLES),
    "office:annotation": COMMENTS,
    "text:tracked-changes": DELETIONS,
    "text:ruby-text": RUBY,
}


def read(content: bytes, _encoding: str | None) -> Source:
    """Reads the ODT file whose bytes are `content`. The format fixes its encoding."""
    with open_package(content) as archive:
        document = OdtDocument(archive)
        hidden = (each for part in document.parts.values() for each in part.left_out_texts)
        left_out_texts = [*hidden, *_left_out_of_other_parts(archive)]
    return with_left_out(
        replace(Source.from_builder(document.builder), declared=document.declared), left_out_texts
    )


def _left_out_of_other_parts(archive: Archive) -> Iterator[LeftOutText]:
    """Yields the document's title, and the text of embedded charts and documents."""
    for name in archive.names:
        with suppress(etree.XMLSyntaxError):  # the body can be read without them
            if name == "meta.xml":
                yield TITLES, archive.tree(name).findtext(".//{*}title", "")
            elif name.endswith("/content.xml"):
                paragraphs = archive.tree(name).iter("{*}p", "{*}h")
                yield from ((OBJECTS, "".join(map(str, each.itertext()))) for each in paragraphs)


def open_package(content: bytes) -> AbstractContextManager[Archive]:
    """Opens the ODT file whose bytes are `content` as a zip archive."""
    return open_archive(content, "an ODT file")


class OdtDocument:
    """The parsed ODT file in `archive`, for both the reader and the marker."""

    def __init__(self, archive: Archive) -> None:
        if _MANIFEST in archive and b"encryption-data" in archive.markup(_MANIFEST):
            raise Unreadable("it is password-protected: save a copy without the password")
        names = ["content.xml", *(["styles.xml"] if "styles.xml" in archive else [])]
        roots = {name: archive.tree(name) for name in names}
        if roots["content.xml"].find("office:body/office:text", NAMESPACES) is None:
            raise Unreadable("it is not a text document, but another kind of OpenDocument file")
        common = [each for root in roots.values() for each in root.iterfind("office:styles", NAMESPACES)]
        self.builder = TextBuilder()
        self.parts = {
            name: OdtPart(self.builder, archive.markup(name).decode("utf-8-sig"), root, common)
            for name, root in roots.items()
        }
        for stream in range(_FOOTERS + 1):
            for part in self.parts.values():
                part.replay(stream)
        self.defaults = [tag for tag in self.parts["content.xml"].styles.default.languages if tag]
        self.declared = declared_languages(self.builder)


class _Context(NamedTuple):
    """The state inside an open element."""

    element: Element
    format: TextFormat
    stream: int
    in_paragraph: bool


class OdtPart(Layout):
    """One XML file of the package: content.xml, or styles.xml, which holds the headers and footers.

    A note or a text box stands in the middle of its sentence in the XML. So the parser's events are first
    sorted into streams (headers, body, boxes, notes and footers), and `replay` lays out one stream at a time.

    Args:
        builder: Receives the text.
        markup: The file's XML.
        root: The same XML as a tree, for its styles and namespaces.
        common: The elements that hold the styles which all parts share.
    """

    def __init__(self, builder: TextBuilder, markup: str, root: Node, common: list[Node]) -> None:
        super().__init__(builder, markup, Element("", None, ""))
        self.styles = OdtStyles([*common, *root.iterfind("office:automatic-styles", NAMESPACES)])
        usual = {uri: prefix for prefix, uri in NAMESPACES.items()}
        # The file's own prefix for each namespace, which is nearly always the usual one.
        self.prefixes = {usual[uri]: prefix for prefix, uri in root.nsmap.items() if uri in usual and prefix}
        self._usual = {own: prefix for prefix, own in self.prefixes.items()}
        self._streams: list[list[Callable[[], None]]] = [[] for _ in range(_FOOTERS + 1)]
        self._open = [_Context(self.element, self.styles.default, _BODY, False)]
        xml_events.walk(markup, self._on_open, self._on_close, self._on_text)

    def replay(self, stream: int) -> None:
        """Adds the text of one `stream`, such as the headers, to the builder."""
        self.end_line()
        for event in self._streams[stream]:
            event()
        self._streams[stream].clear()

    def _on_open(self, name: str, attributes: dict[str, str], _tag_end: int) -> None:
        prefix, _, local = name.rpartition(":")
        name = f"{self._usual.get(prefix, prefix)}:{local}"
        parent, format, stream, in_paragraph = self._open[-1]
        element, text = parent.child(name), self.prefixes.get("text", "text")
        style = attributes.get(f"{text}:style-name")
        if name in _PARAGRAPHS:
            element.block = in_paragraph = True
            own = self.styles.format("paragraph", style or "Standard")
            format = own.over(self.styles.format("paragraph", None))
        elif style and name in _WRAPPABLE:
            outer, format = format, self.styles.format("text", style).over(format)
            element.emphatic = bool(format.emphatic) != bool(outer.emphatic)
        elif name.startswith(("style:header", "style:footer")):
            stream = _HEADERS if local.startswith("header") else _FOOTERS
            element.hidden |= attributes.get(f"{prefix}:display") == "false"
        elif name == "text:note" or (prefix in ("draw", "dr3d") and in_paragraph):
            stream, in_paragraph = max(stream, _NOTES if local == "note" else _BOXES), False
            element.hidden |= bool(format.hidden)
        element.wrappable, element.language = name in _WRAPPABLE, format.languages[WESTERN] or ""
        element.hidden |= name in _HIDDEN_ELEMENTS or (
            name == "text:section" and attributes.get(f"{text}:display") == "none"
        )
        if element.hidden:
            element.left_out_as = _HIDDEN_ELEMENTS.get(name, parent.left_out_as if parent.hidden else HIDDEN)
        if prefix == "form":
            self.left_out_texts += [
                (OBJECTS, attributes.get(each, "")) for each in ("form:label", "form:current-value")
            ]
        elif name == "text:hidden-text":
            self.left_out_texts.append((HIDDEN, attributes.get(f"{text}:string-value", "")))
            element.left_out_as = ""  # its content repeats that value
        self._open.append(_Context(element, format, stream, in_paragraph))
        self._streams[stream].append(partial(self.open, element))
        if name in ("text:s", "text:tab"):
            self._on_text(" ", None)
        elif name == "text:line-break" and not element.hidden and not format.hidden:
            self._streams[stream].append(self.end_line)

    def _on_close(self) -> None:
        self._streams[self._open.pop().stream].append(self.close)

    def _on_text(self, text: str, position: int | None) -> None:
        element, format, stream, in_paragraph = self._open[-1]
        if element.hidden or (in_paragraph and format.hidden):
            if place := element.left_out_as if element.hidden else HIDDEN:
                self.left_out_texts.append((place, text))
            return
        if not in_paragraph:
            return
        events = self._streams[stream]
        for piece, family in split_by_script_family(text):
            inner = element.child(element.name)
            inner.language = format.languages[family] or ""
            events += [partial(self.open, inner), partial(self.add, piece, position), self.close]
            if position is not None and len(piece) < len(text):
                found = [(position, position), *character_ranges(self.markup, position, piece)]
                position = found[-1][1] if len(found) > len(piece) else None
