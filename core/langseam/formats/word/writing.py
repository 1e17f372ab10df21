"""DOCX with each run's proofing language set: a copy of the opened file, or else a new document."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from copy import copy, deepcopy
from io import BytesIO
from itertools import groupby
from zipfile import ZIP_DEFLATED, ZipFile

from lxml import etree

from langseam.errors import FileError
from langseam.formats.errors import Unreadable
from langseam.formats.markup import escape
from langseam.formats.proofing import Proofing, proofing
from langseam.formats.records import spans
from langseam.formats.source import Work
from langseam.formats.word import package as word
from langseam.formats.word.package import Element
from langseam.profiles.names import is_right_to_left
from langseam.summary import shares

_SCHEMAS = "http://schemas.openxmlformats.org"
_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_CONTENT_TYPES = (
    f'{_XML}<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Override PartName="/word/document.xml" '
    'ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>'
)
_RELATIONSHIPS = (
    f'{_XML}<Relationships xmlns="{_SCHEMAS}/package/2006/relationships"><Relationship Id="rId1" '
    f'Type="{_SCHEMAS}/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/>'
    "</Relationships>"
)
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
# The schema fixes the order of a run's properties, and these come after `lang`.
_AFTER_LANG = ("eastAsianLayout", "specVanish", "oMath", "rPrChange")


def mark(work: Work, _replace: bool) -> Iterator[bytes]:
    return render(work)


def render(work: Work) -> Iterator[bytes]:
    file = BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as package:
        if work.source.kind != "docx" or work.source.original is None:
            package.writestr("[Content_Types].xml", _CONTENT_TYPES)
            package.writestr("_rels/.rels", _RELATIONSHIPS)
            package.writestr("word/document.xml", "".join(_new_document(work)))
        else:
            try:
                _copy(work, work.source.original, package)
            except Unreadable as error:
                raise FileError(f"{work.source.name}: {error}") from error
    yield file.getvalue()


def _new_document(work: Work) -> Iterator[str]:
    """A paragraph for each line, in the direction of the language that starts it."""
    text = work.source.text
    styles = {tag: _new_styles(tag) for tag in shares(work.corrected)}
    yield f'{_XML}<w:document xmlns:w="{_SCHEMAS}/wordprocessingml/2006/main"><w:body><w:p>'
    empty = True
    for start, end, language, _ in spans(work.corrected):
        paragraph_style, run_style = styles[language]
        start += start > 0 and text[start - 1 : start + 1] == "\r\n"
        for index, line in enumerate(re.split(r"\r\n?|\n", escape(text[start:end]))):
            if index:
                yield "</w:p><w:p>"
                empty = True
            if line:
                content = line.replace("\t", '</w:t><w:tab/><w:t xml:space="preserve">')
                yield paragraph_style if empty else ""
                yield f'<w:r>{run_style}<w:t xml:space="preserve">{content}</w:t></w:r>'
                empty = False
    yield "</w:p></w:body></w:document>"


def _new_styles(tag: str) -> tuple[str, str]:
    attributes = "".join(f' w:{name}="{value}"' for name, value in proofing(tag).items())
    language = f"<w:lang{attributes}/>" if attributes else ""
    if is_right_to_left(tag):
        return "<w:pPr><w:bidi/></w:pPr>", f"<w:rPr><w:rtl/>{language}</w:rPr>"
    return "", f"<w:rPr>{language}</w:rPr>"


def _copy(work: Work, original: bytes, package: ZipFile) -> None:
    with word.open_package(original) as source:
        roots = {name: word.parse(source, name) for name in word.text_parts(source)}
        styles = [word.parse(source, name) for name in source.namelist() if name == "word/styles.xml"]
        marker = _Marker(work, [*styles, *roots.values()])
        for root in roots.values():
            marker.mark(root)
        for entry in source.infolist():
            if entry.filename in roots:
                tree = roots[entry.filename].getroottree()
                content = etree.tostring(tree, encoding="UTF-8", xml_declaration=True, standalone=True)
            else:
                content = word.unpacked(source, entry)
            package.writestr(copy(entry), content, compresslevel=1)


class _Marker:
    """Walks the parts as the reader did, splits each run where its language changes, and marks it."""

    def __init__(self, work: Work, roots: list[Element]) -> None:
        self._w = w = word.namespace(roots[-1])
        used = [value for root in roots for each in root.iter(w + "lang") for value in each.values()]
        self._used = tuple(dict.fromkeys(map(str, used)))
        self._spans = list(spans(work.corrected))
        self._ends = [span[1] for span in self._spans]
        self._offset = 0
        self._attributes: dict[tuple[str, tuple[object, ...]], Proofing] = {}

    def mark(self, root: Element) -> None:
        for paragraph in word.paragraphs(root):
            pieces = [piece for element, text in paragraph for piece in self._cut(element, text)]
            self._offset += 1
            for run, group in groupby(pieces, lambda piece: piece[0].getparent()):
                if run is not None and run.tag == self._w + "r":
                    self._split(run, list(group))

    def _cut(self, element: Element, text: str) -> Iterator[tuple[Element, str]]:
        """The element, and a new one after it for each further span in its text, with their languages."""
        start, end = self._offset, self._offset + len(text)
        while self._offset < end:
            _, span_end, language, _ = self._spans[bisect_right(self._ends, self._offset)]
            if self._offset > start:
                element.addnext(element := element.makeelement(element.tag))
            if self._offset > start or span_end < end:
                element.text = text[self._offset - start : span_end - start]
                element.set(_SPACE, "preserve")
            self._offset = min(span_end, end)
            yield element, language

    def _split(self, run: Element, pieces: list[tuple[Element, str]]) -> None:
        firsts = [next(group) for _, group in groupby(pieces, lambda piece: piece[1])]
        properties = run.find(self._w + "rPr")
        if properties is None:
            run.insert(0, properties := run.makeelement(self._w + "rPr"))
        # From the end, so that each child moves once.
        for element, language in reversed(firsts[1:]):
            run.addnext(later := run.makeelement(run.tag))
            later.extend([deepcopy(properties), element, *element.itersiblings()])
            self._set_language(later[0], language)
        self._set_language(properties, firsts[0][1])

    def _set_language(self, properties: Element, tag: str) -> None:
        w = self._w
        language = properties.find(w + "lang")
        own = () if language is None else tuple(language.values())
        if (tag, own) not in self._attributes:
            self._attributes[tag, own] = proofing(tag, [*map(str, own), *self._used])
        if not (attributes := self._attributes[tag, own]):
            return
        if language is None:
            later = (
                index
                for index, each in enumerate(properties)
                if not str(each.tag).startswith(w) or each.tag.removeprefix(w) in _AFTER_LANG
            )
            properties.insert(next(later, len(properties)), language := properties.makeelement(w + "lang"))
        for name, value in attributes.items():
            language.set(w + name, value)
