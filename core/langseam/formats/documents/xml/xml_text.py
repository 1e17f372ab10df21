"""What the readers of XML share: decoding a file, walking it, and saying what it refers to but lacks."""

import re
from abc import ABC, abstractmethod
from typing import Self

from langseam.formats import plain
from langseam.formats.corpora.text_column import quoted_list
from langseam.formats.documents import xml_events
from langseam.formats.documents.layout import Element, Layout
from langseam.formats.errors import Unreadable
from langseam.formats.parts import TextBuilder
from langseam.formats.source import Source

MAX_MARKUP_CHARACTERS = 200_000_000
MAX_DEPTH = 500

_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml\s[^<>]*?encoding\s*=\s*["']([\w.:-]+)""")
_LATE_DECLARATION = re.compile(r"\s+<\?xml\s[^<>]*>")


def decode(content: bytes, encoding: str | None) -> Source:
    """Returns a source whose text is the markup in `content`, in `encoding` or else the declared one."""
    declared = _DECLARED_ENCODING.match(content)
    markup = plain.decode(
        content, encoding or plain.detect(content, declared[1].decode() if declared else "")
    )
    if len(markup.text) > MAX_MARKUP_CHARACTERS:
        raise Unreadable(f"its XML is longer than the limit of {MAX_MARKUP_CHARACTERS:,} characters")
    return markup


class XmlWalker(ABC):
    """Walks XML. A subclass is given each element's name without its prefix.

    After `walk`, `notes` names any entities and included files whose text is missing.
    """

    notes: tuple[str, ...] = ()

    def walk(self, markup: str) -> Self:
        """Parses `markup`, and returns this walker. Raises Unreadable if it is malformed or too deep."""
        depth, included = 0, []

        def on_open(name: str, attributes: dict[str, str], tag_end: int) -> None:
            nonlocal depth
            if (depth := depth + 1) > MAX_DEPTH:
                raise Unreadable(f"its elements are nested deeper than the limit of {MAX_DEPTH:,}")
            local_name = name.rpartition(":")[2]
            if local_name == "include" and "href" in attributes:
                included.append(attributes["href"])
            self.on_open(local_name, attributes, name, tag_end)

        def on_close() -> None:
            nonlocal depth
            depth -= 1
            self.on_close()

        if late := _LATE_DECLARATION.match(markup):  # XML allows nothing before it, but pasting leaves a line
            markup = re.sub(r"\S", " ", late[0]) + markup[late.end() :]
        entities = xml_events.walk(markup, on_open, on_close, self.on_text)
        if entities:
            self.notes += (
                f"the entities {quoted_list(entities)} are not read, since the file does not define them as "
                "short, plain text: expand them first, as xmllint --noent does",
            )
        if included:
            self.notes += (f"the included files {quoted_list(included)} are not read: open them themselves",)
        return self

    @abstractmethod
    def on_open(self, name: str, attributes: dict[str, str], prefixed_name: str, tag_end: int) -> None:
        """Handles a start tag. `tag_end` is the position after it."""

    @abstractmethod
    def on_close(self) -> None:
        """Handles the end of an element."""

    @abstractmethod
    def on_text(self, text: str, position: int | None) -> None:
        """Handles a piece of text. `position` is as in `xml_events.walk`."""


class XmlText(Layout, XmlWalker):
    """Lays out the text of the XML `markup` as it walks it. A subclass says what each element means."""

    remedy = ""  # how to have the text read that the subclass hides

    def __init__(self, markup: str) -> None:
        super().__init__(TextBuilder(), markup, Element("", None, None))
        self.background: str | None = None  # as in `Declared`

    @classmethod
    def parse(cls, content: bytes, encoding: str | None) -> tuple[Self, str]:
        """Returns the walked file `content`, and its encoding, which is detected if `encoding` is None."""
        markup = decode(content, encoding)
        assert markup.encoding
        return cls(markup.text).walk(markup.text), markup.encoding

    @classmethod
    def read(cls, content: bytes, encoding: str | None) -> Source:
        """Reads the file `content`. If `encoding` is None, it is detected."""
        parsed, encoding = cls.parse(content, encoding)
        return parsed.source(encoding)

    def source(self, encoding: str) -> Source:
        """Returns what was read, from a file in `encoding`."""
        for place, text in self.left_out_texts:
            self.builder.left_out.add(text, place, self.remedy)
        return Source.from_builder(self.builder, self.background, encoding=encoding, notes=self.notes)

    def on_close(self) -> None:
        self.close()

    def on_text(self, text: str, position: int | None) -> None:
        self.add(text, position)
