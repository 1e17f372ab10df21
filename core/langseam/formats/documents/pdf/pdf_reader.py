"""Reads the text layer of a PDF page by page, with PDFium."""

import logging
import re
from collections.abc import Iterator
from contextlib import closing
from ctypes import c_double, c_ushort
from itertools import accumulate
from math import hypot
from threading import Lock

import pypdfium2 as pdfium
from pypdfium2 import raw

from langseam.formats.documents.left_out import TITLES, LeftOutText, with_left_out
from langseam.formats.documents.pdf import forms, vertical_text
from langseam.formats.documents.pdf.reading_order import Glyph, logical_lines
from langseam.formats.errors import Unreadable
from langseam.formats.parts import Parts
from langseam.formats.source import Source

MAX_PAGES = 50_000

# It would advise users to rebuild PDFium whenever a form has an XFA copy, which is not needed.
logging.getLogger("pypdfium2").setLevel(logging.ERROR)

_PDFIUM = Lock()  # it must never run on two threads at once
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
# PDFium's marks for a hyphen that ends a line, in a page's text and in its list of characters.
_HYPHEN_IN_TEXT, _HYPHEN_IN_LIST = "\ufffe", "\x02"


def read(content: bytes, _encoding: str | None) -> Source:
    """Reads the PDF whose bytes are `content`. Each page with text is a part."""
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(content)) as document:
            if len(document) > MAX_PAGES:
                raise Unreadable(f"it has more pages than the limit of {MAX_PAGES:,}")
            document.init_forms()
            left_out_texts = [(TITLES, bookmark.get_title()) for bookmark in document.get_toc()]
            pages = [_page_text(document, index, left_out_texts) for index in range(len(document))]
            attached, language = document.count_attachments(), _language(document)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable("it is password-protected: save a copy without the password") from error
        raise Unreadable("it is damaged, or not a PDF") from error
    texts = {number: text + "\n" for number, text in enumerate(pages, 1) if text}
    if not texts:
        raise Unreadable("it has no text layer, so it is probably a scan: run OCR on it first")
    offsets = tuple(accumulate(map(len, texts.values()), initial=0))[:-1]
    blank = len(pages) - len(texts)
    notes: tuple[str, ...] = (f"{blank:,} of its {len(pages):,} pages had no text layer",) if blank else ()
    if attached:
        notes += (
            f"left out the files attached to it ({attached:,}): save them from a PDF viewer and open them",
        )
    text, parts = "".join(texts.values())[:-1], Parts.of(offsets, page=[*texts])
    source = Source(text, parts=parts, notes=notes, header_languages=(language,) if language else ())
    return with_left_out(source, left_out_texts)


def _language(document: pdfium.PdfDocument) -> str:
    """Returns the tag that the document's catalogue gives as its language, or "" if there is none."""
    tag = (c_ushort * 64)()  # PDFium leaves it empty if the tag is longer
    raw.FPDFCatalog_GetLanguage(document, tag, 2 * len(tag))
    return bytes(tag).decode("utf-16-le", "replace").rstrip("\0")


def _page_text(document: pdfium.PdfDocument, index: int, left_out_texts: list[LeftOutText]) -> str:
    """Returns the text of the page at `index`, and adds its comments and hidden text to `left_out_texts`."""
    with closing(document[index]) as page, closing(page.get_textpage()) as layer:
        text: str = layer.get_text_range()
        # PDFium reverses the English words of a line that also holds Arabic or Hebrew.
        if (found := _RIGHT_TO_LEFT.search(text)) and raw.FPDFText_GetCharAngle(layer, found.start()) == 0:
            left, _, right, _ = page.get_bbox()
            text = "\n".join(logical_lines(_passages(layer), (left + right) / 2))
        elif vertical_text.EAST_ASIAN.search(text) and not page.get_rotation():
            text = "\n".join(vertical_text.in_reading_order(_boxed_lines(layer)))
        entries, left_out_of_forms = forms.read_annotations(page)
        text = "\n".join([text.strip(), *entries])
        left_out_texts += left_out_of_forms
    # The list of characters holds each half of a surrogate pair apart.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text.replace("\r\n", "\n").replace(_HYPHEN_IN_TEXT, "\xad").replace("\0", "").strip()


def _listed_lines(layer: pdfium.PdfTextPage) -> Iterator[re.Match[str]]:
    """Yields PDFium's lines, as matches in its list of characters, which can differ from the page's text."""
    handle = layer.raw
    codes = [min(raw.FPDFText_GetUnicode(handle, index), 0x10FFFF) for index in range(layer.count_chars())]
    return re.finditer("[^\r\n]+", "".join(map(chr, codes)).replace(_HYPHEN_IN_LIST, _HYPHEN_IN_TEXT))


def _boxed_lines(layer: pdfium.PdfTextPage) -> Iterator[vertical_text.Line]:
    for line in _listed_lines(layer):
        if words := line[0].strip():
            start = line.start() + line[0].index(words)
            ends = (layer.get_charbox(index, loose=True) for index in (start, start + len(words) - 1))
            left, bottom, right, top = zip(*ends, strict=True)
            yield vertical_text.Line(min(left), min(bottom), max(right), max(top), words)


def _passages(layer: pdfium.PdfTextPage) -> Iterator[list[Glyph]]:
    """Yields the glyphs of each of PDFium's lines.

    A line with no right-to-left letter is already in order, and is given as one wide glyph.
    """
    for line in _listed_lines(layer):
        if _RIGHT_TO_LEFT.search(line[0]):
            yield list(_glyphs(layer, line.start(), line[0]))
        elif words := line[0].strip():
            start = line.start() + line[0].index(words)
            [first] = _glyphs(layer, start, words[0])
            [last] = _glyphs(layer, start + len(words) - 1, words[-1])
            yield [first._replace(right=last.right, text=words)]


def _glyphs(layer: pdfium.PdfTextPage, first: int, text: str) -> Iterator[Glyph]:
    handle, box, matrix, x, y = layer.raw, raw.FS_RECTF(), raw.FS_MATRIX(), c_double(), c_double()
    baseline, size = None, 0.0
    for index, character in enumerate(text, first):
        raw.FPDFText_GetLooseCharBox(handle, index, box)
        if character == " " and box.right <= box.left:
            continue  # PDFium made it up, often in the wrong place
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        if y.value != baseline:
            raw.FPDFText_GetMatrix(handle, index, matrix)
            baseline, size = y.value, raw.FPDFText_GetFontSize(handle, index) * hypot(matrix.c, matrix.d)
        yield Glyph(box.left, box.right, y.value, size, character)
