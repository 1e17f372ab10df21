"""Converts XML that marks its foreign passages: XHTML, TEI, and Word's documents."""

import io
import zipfile
from collections.abc import Iterator

import regex
from lxml import etree

from .documents import Converted, Entry, Piece, as_lines, label_of

_NAMESPACES = {"w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main"}
_PARAGRAPHS_A_DOCUMENT = 50


def _pieces(element: etree._Element, label: str, entry: Entry) -> Iterator[Piece]:
    """Yields the text within `element`. Each element's start tag is looked up in the set's `labels`."""
    attributes = "".join(f" {key.rpartition('}')[2]}={value}" for key, value in element.items())
    label = label_of(f"<{etree.QName(element).localname}{attributes}>", entry, label)
    if label != "omit":
        yield element.text or "", label
        for child in element:
            yield from _pieces(child, label, entry)
            yield child.tail or "", label


def _single_spaced(pieces: Iterator[Piece]) -> list[Piece]:
    """Returns `pieces` with one space for each run of XML's white space, and none at either end."""
    kept: list[Piece] = []
    for text, label in pieces:
        for part in regex.findall(r"[^ \t\r\n]+| ", regex.sub(r"[\t\r\n]", " ", text)):
            if part != " " or (kept and kept[-1][0] != " "):
                kept.append((part, label))
    return kept[:-1] if kept and kept[-1][0] == " " else kept


def chapters(name: str, content: bytes, entry: Entry) -> Converted:
    """Converts each element at the XPath `chapters`, with a line for each of its `paragraphs`."""
    root = etree.fromstring(content, etree.XMLParser(remove_comments=True, remove_pis=True))
    found = root.xpath(entry["chapters"])
    for number, chapter in enumerate(found, 1):
        paragraphs = (
            _single_spaced(_pieces(each, entry["language"], entry))
            for each in chapter.xpath(entry["paragraphs"])
        )
        yield name if len(found) == 1 else f"{name}/{number}", as_lines(filter(None, paragraphs))


def _run_piece(run: etree._Element, entry: Entry) -> Piece:
    """Returns a run's text, labelled by its properties, each given as in " lang=es-ES"."""
    properties = (
        f" {etree.QName(each).localname}={''.join(each.xpath('@w:val', namespaces=_NAMESPACES))}"
        for each in run.iterfind("w:rPr/*", _NAMESPACES)
    )
    return "".join(run.xpath("w:t/text()", namespaces=_NAMESPACES)), label_of("".join(properties), entry)


def word_document(name: str, content: bytes, entry: Entry) -> Converted:
    """Converts the paragraphs of one `style`, fifty to a document."""
    root = etree.fromstring(zipfile.ZipFile(io.BytesIO(content)).read("word/document.xml"))
    styled = root.xpath("//w:p[w:pPr/w:pStyle/@w:val=$style]", namespaces=_NAMESPACES, style=entry["style"])
    paragraphs = [[_run_piece(run, entry) for run in each.iterfind(".//w:r", _NAMESPACES)] for each in styled]
    for first in range(0, len(paragraphs), _PARAGRAPHS_A_DOCUMENT):
        yield f"{name}/{first + 1}", as_lines(paragraphs[first : first + _PARAGRAPHS_A_DOCUMENT])
