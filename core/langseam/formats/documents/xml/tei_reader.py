"""Reads the text of a TEI document, with its pages, its speakers and the languages that `xml:lang` gives."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from langseam.boundaries import RECORD, TURN
from langseam.formats.documents.layout import Element
from langseam.formats.documents.xml.xml_text import XmlText
from langseam.formats.parts import Declared
from langseam.formats.source import Source

_SPEAKER_LABEL = "speaker"
_OTHER_READINGS = "other readings"
# Elements whose text is not read, with the place that it is reported under. Data and names are not reported.
_HIDDEN = {
    **dict.fromkeys(("binaryObject", "fs", _SPEAKER_LABEL), ""),
    **dict.fromkeys(("desc", "figDesc"), "descriptions"),
    **dict.fromkeys(("facsimile", "index", "interp", "interpGrp", "spanGrp", "standOff"), "annotations"),
    "teiHeader": "the header",
    "del": "deletions",
    "fw": "running heads",
    "rt": "ruby text",
}
_UNEDITED = ("abbr", "am", "orig", "sic")  # in a <choice>, beside the editor's form
_ALTERNATIVES = ("app", "choice", "rdgGrp")
_NO_OWN_TEXT = (*_ALTERNATIVES, "subst")  # so their white space only lays out the markup
_DIVISIONS = {
    "TEI", "TEI.2", "teiCorpus", "text", "group", "front", "body", "back", "div",
    *(f"div{level}" for level in range(8)),
}  # fmt: skip
_BLOCKS = _DIVISIONS | {
    "ab", "addrLine", "argument", "byline", "caption", "castItem", "cell", "closer", "dateline", "def",
    "docAuthor", "docEdition", "docImprint", "eg", "entry", "entryFree", "epigraph", "figure", "head",
    "imprimatur", "item", "l", "label", "lg", "line", "list", "listBibl", "note", "opener", "p", "post",
    "postscript", "row", "salute", "sense", "signed", "sp", "stage", "table", "titlePart", "trailer", "u",
}  # fmt: skip
# Elements that start a new word, even with no space before them.
_WORD_STARTS = {
    "actor", "addName", "bibl", "cit", "forename", "form", "gramGrp", "orth", "pause", "pron", "role",
    "roleDesc", "s", "space", "surname", "w",
}  # fmt: skip
_BREAKS = ("lb", "cb", "pb")
_EMPHATIC = {"emph", "foreign", "hi", "mentioned", "q", "quote", "soCalled", "term", "title"}
_TECHNICAL = {"att", "code", "egXML", "formula", "gi", "ident", "math", "tag", "val"}
# The other elements that hold text, and that TEI's schema does not allow to hold <foreign>.
_NO_FOREIGN = {
    "am", "c", "collection", "depth", "dim", "ex", "g", "geo", "height", "idno", "institution", "line",
    "locus", "m", "measureGrp", "msName", "pc", "postBox", "postCode", "repository", "series", "w", "width",
    "zone",
}  # fmt: skip


def lines(source: Source, offsets: list[int]) -> Iterator[int]:
    """Yields the line number in the file of each of the ascending `offsets` into the text of `source`."""
    return TeiDocument.parse(source.original or b"", source.encoding)[0].lines(source.text, offsets)


class TeiDocument(XmlText):
    """A TEI document or corpus, for both the reader and the marker.

    Its own language, `background`, is the one that its divisions declare for most of the text.
    """

    remedy = "only the edited text is read; to read other elements, give --as xml and --column"

    def __init__(self, markup: str) -> None:
        super().__init__(markup)
        self.is_p4 = False  # TEI's older version, which has `lang` for `xml:lang`
        self.undeclared_texts: list[Element] = []  # the <text> elements that have no language
        self._has_reading: set[Element] = set()  # the <app> and <choice> elements whose reading is chosen
        self._page = self._label = ""  # the latter is the text of the current <speaker>
        # The open turns with their speakers, and the notes and stage directions, which have none.
        self._turns = [(self.element, "")]
        self._fields = {"page": "", "speaker": ""}  # of the current part
        self._opens_record = False
        self._joins = False  # whether the next text continues a word, after <lb break="no"/>

    def walk(self, markup: str) -> "TeiDocument":
        super().walk(markup)
        sizes: Counter[str] = Counter()
        for start, end, _, element in self.runs:
            if not element.by_author and not element.technical:
                sizes[element.language or ""] += end - start
        self.background = max(sizes, key=sizes.__getitem__, default="")
        for *_, element in self.runs:
            element.by_author |= not self._is_background(element.language)
        return self

    def _is_background(self, language: str | None) -> bool:
        return language in (None, self.background)

    @property
    def declared(self) -> Declared:
        """The document's own language, and the marks that differ from it."""
        marks = (
            each for each in self.builder.marks if not (each.language and self._is_background(each.language))
        )
        return Declared(tuple(marks), self.background)

    def source(self, encoding: str) -> Source:
        return replace(super().source(encoding), declared=self.declared)

    def on_open(self, name: str, attributes: dict[str, str], prefixed_name: str, tag_end: int) -> None:
        parent, element = self.element, self.element.child(prefixed_name)
        self.is_p4 |= name in ("TEI.2", "teiCorpus.2")
        element.tag_end, element.wrappable = tag_end, name not in _NO_FOREIGN
        element.block, element.emphatic = name in _BLOCKS, name in _EMPHATIC
        if language := attributes.get("lang" if self.is_p4 else "xml:lang", "").strip():
            element.language, element.declares = language, True
            element.by_author |= name not in _DIVISIONS
            # A bare mark is no emphasis, or marking would change what is found in the copy.
            element.emphatic &= name != "foreign" or len(attributes) > 1
        if name in _TECHNICAL or element.technical:
            element.technical, element.language = True, ""
        if not parent.hidden:
            self._hide_if_not_text(element, name, _local_name(parent))
        if not element.hidden:
            self._note_place(element, name, attributes)
        self.open(element)

    def _hide_if_not_text(self, element: Element, name: str, parent_name: str) -> None:
        """Of alternatives, one is read: the editor's form in a <choice>, or else the first."""
        if name in _HIDDEN:
            element.hidden, element.left_out_as = True, _HIDDEN[name]
        elif parent_name in _ALTERNATIVES and name != "note":
            if name in _UNEDITED or self.element in self._has_reading:
                element.hidden, element.left_out_as = True, _OTHER_READINGS
            else:
                self._has_reading.add(self.element)

    def _note_place(self, element: Element, name: str, attributes: dict[str, str]) -> None:
        """Notes a new document, turn, page or word at the start of `element`."""
        if name in ("TEI", "TEI.2"):
            self._opens_record, self._page = True, ""
        elif name == "text" and element.language is None:
            self.undeclared_texts.append(element)
        elif name in ("sp", "u", "post"):
            self._turns.append((element, " ".join(attributes.get("who", "").replace("#", "").split())))
        elif name in ("note", "stage"):
            self._turns.append((element, ""))
        elif name == "pb":
            self._page = attributes.get("n", "").strip()
        if name in _BREAKS and attributes.get("break") == "no":
            self._joins = True
            if "\n" in self._gap:  # it only lays out the markup
                self._gap = ""
        elif name == "lb" or name in _WORD_STARTS or attributes.get("break") == "yes":
            self.separate_words()

    def on_close(self) -> None:
        turn, speaker = self._turns[-1]
        if self.element is turn:
            self._turns.pop()
        elif _local_name(self.element) == _SPEAKER_LABEL:
            if self.element.parent is turn:
                self._turns[-1] = turn, speaker or " ".join(self._label.split()).strip(".: ")
            self._label = ""
        self._has_reading.discard(self.element)
        self.close()

    def on_text(self, text: str, position: int | None) -> None:
        element = self.element
        if element.hidden:
            if _SPEAKER_LABEL in (_local_name(element), _local_name(element.parent)):
                self._label += text
        elif text.isspace():
            if (self._joins and "\n" in text) or _local_name(element) in _NO_OWN_TEXT:
                return
        else:
            text, self._joins = text.lstrip() if self._joins and text[0] == "\n" else text, False
            self._start_part_if_new()
        self.add(text, position)

    def _start_part_if_new(self) -> None:
        fields = {"page": self._page, "speaker": self._turns[-1][1]}
        if self._opens_record or fields["speaker"] != self._fields["speaker"]:
            self.end_line(RECORD if self._opens_record else TURN)
        if self._opens_record or fields != self._fields:
            self.start_part(**fields)
        self._fields, self._opens_record = fields, False


def _local_name(element: Element | None) -> str:
    return element.name.rpartition(":")[2] if element else ""
