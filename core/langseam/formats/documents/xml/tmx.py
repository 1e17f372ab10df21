"""Reads a translation memory in TMX. Each segment is a record, marked with the language that it declares."""

from langseam.boundaries import RECORD
from langseam.formats.documents.xml.xml_text import XmlText
from langseam.formats.parts import FILE_LINE
from langseam.ranges import advance

# These hold the translated file's own formatting codes, such as "<b>".
_CODES = ("bpt", "ept", "it", "ph", "ut")


class TranslationMemory(XmlText):
    """The segments of a TMX file. The row of a segment is the number of its translation unit."""

    remedy = "only the segments are read; to read other elements, give --as xml and --column"

    def __init__(self, markup: str) -> None:
        super().__init__(markup)
        self.element.hidden = True
        self._unit, self._line, self._position = 0, 1, 0

    def on_open(self, name: str, attributes: dict[str, str], prefixed_name: str, tag_end: int) -> None:
        element = self.element.child(name)
        if name == "tu":
            self._unit += 1
        elif name == "tuv":
            element.language = attributes.get("xml:lang") or attributes.get("lang")  # "lang" until TMX 1.2
        elif name == "seg":
            element.hidden = False
            self._line, _ = advance(self.markup, self._position, self._line, 1, tag_end)
            self._position = tag_end
            self.end_line(RECORD)
            self.start_part(**{"row": self._unit, FILE_LINE: self._line})
        elif name in _CODES:
            element.hidden = True
        elif name == "note":
            element.left_out_as = "notes"
        elif name == "sub":
            element.left_out_as = "text inside formatting codes"
        if name in ("ph", "ut") or attributes.get("type") == "lb":  # often a line break or a variable
            self.separate_words()
        self.open(element)
