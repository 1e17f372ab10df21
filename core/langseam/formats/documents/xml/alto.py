"""Reads the words that OCR found on a page, from ALTO. Each block of text is a paragraph."""

from langseam.boundaries import PARAGRAPH
from langseam.formats.documents.xml.xml_text import XmlWalker, decode
from langseam.formats.parts import TextBuilder
from langseam.formats.source import Source

_TEXT_ELEMENTS = ("Page", "TextBlock", "TextLine", "String")


def read(content: bytes, encoding: str | None) -> Source:
    """Reads the ALTO file `content`. If `encoding` is None, it is detected."""
    markup = decode(content, encoding)
    pages = _Pages().walk(markup.text)
    return Source.from_builder(pages.builder, encoding=markup.encoding, notes=pages.notes)


class _Pages(XmlWalker):
    """Collects the words in `builder`. A word that is hyphenated at the end of a line is joined again."""

    def __init__(self) -> None:
        self.builder = TextBuilder()
        self._languages: list[str | None] = [None]  # of each open element
        self._last_language: str | None = None
        self._page = 0
        # What the next string starts, or that it is the rest of a hyphenated word.
        self._opens_page = self._opens_block = self._opens_line = self._continues = False

    def on_open(self, name: str, attributes: dict[str, str], prefixed_name: str, tag_end: int) -> None:
        own = name in _TEXT_ELEMENTS and (attributes.get("LANG") or attributes.get("language"))
        self._languages.append(own or self._languages[-1])
        if name == "String":
            self._add_string(attributes)
        elif name == "TextLine":
            self._opens_line = True
        elif name == "TextBlock":
            self._opens_block = True
        elif name == "HYP":
            self._continues = True
        elif name == "Page":
            number = attributes.get("PHYSICAL_IMG_NR", "")
            self._page = int(number) if number.isdecimal() and len(number) < 10 else self._page + 1
            self._opens_page = self._opens_block = True

    def _add_string(self, attributes: dict[str, str]) -> None:
        if not (word := attributes.get("CONTENT", "").strip()):
            return
        builder, language = self.builder, self._languages[-1]
        if builder.length and not self._continues:
            gap = "\n" if self._opens_block or self._opens_line else " "
            builder.add(gap, language if language == self._last_language else None)
            if self._opens_block:
                builder.boundary(PARAGRAPH)
        if self._opens_page:
            builder.part(page=self._page)
        self._opens_page = self._opens_block = self._opens_line = False
        self._continues, self._last_language = attributes.get("SUBS_TYPE") == "HypPart1", language
        builder.add(word.rstrip("-¬\xad") if self._continues else word, language)

    def on_close(self) -> None:
        self._languages.pop()

    def on_text(self, text: str, position: int | None) -> None:
        """ALTO's words are all in attributes. The text of its elements describes the scan."""
