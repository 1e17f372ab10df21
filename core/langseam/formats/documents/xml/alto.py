"""Reads the words that OCR found on a page, from ALTO. Each block of text is a paragraph."""

from langseam.formats.documents.xml.xml_text import XmlText

_TEXT_ELEMENTS = ("Page", "TextBlock", "TextLine", "String")


class ScannedPages(XmlText):
    """The pages of an ALTO file. A word that is hyphenated at the end of a line is joined again."""

    def __init__(self, markup: str) -> None:
        super().__init__(markup)
        self.element.verbatim = True
        self._page = 0
        self._continues = False  # whether the next string is the rest of a hyphenated word

    def on_open(self, name: str, attributes: dict[str, str], prefixed_name: str, tag_end: int) -> None:
        element = self.element.child(name)
        if name in _TEXT_ELEMENTS:
            element.language = attributes.get("LANG") or attributes.get("language") or element.language
        self.open(element)
        if name == "Page":
            number = attributes.get("PHYSICAL_IMG_NR", "")
            self._page = int(number) if number.isdecimal() and len(number) < 10 else self._page + 1
            self.start_part(page=self._page)
        elif name == "HYP":
            self._continues = True
        elif name == "String":
            self._add_string(attributes)
        elif name == "TextBlock" and not self._continues:
            self.end_line()
        elif name == "TextLine" and not self._continues:
            self.wrap_line()

    def _add_string(self, attributes: dict[str, str]) -> None:
        word, is_first_half = attributes.get("CONTENT", "").strip(), attributes.get("SUBS_TYPE") == "HypPart1"
        if not self._continues:
            self.separate_words()
        self.add(word.rstrip("-¬\xad") if is_first_half else word, None)
        self._continues = is_first_half

    def on_text(self, text: str, position: int | None) -> None:
        """ALTO's words are all in attributes. The text of its elements describes the scan."""
