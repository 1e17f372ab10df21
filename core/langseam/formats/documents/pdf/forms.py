"""Reads a PDF page's annotations: form fields, typed text and comments. None is in its text layer."""

from collections.abc import Callable, Iterator
from ctypes import POINTER, cast, create_string_buffer
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from langseam.formats.documents.left_out import COMMENTS, HIDDEN, LeftOutText

_HIDDEN_FLAGS = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
# A pop-up repeats the comment that it belongs to.
_NOT_COMMENTS = (raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_LINK)
_CHOICES = (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)


def read_annotations(page: pdfium.PdfPage) -> tuple[list[str], list[LeftOutText]]:
    """Returns the lines that the annotations of `page` show, from the top down, and their left-out text.

    Comments and hidden entries are left out. The document's `init_forms` must have been called.
    """
    found, left_out_texts = [], []
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation, box = raw.FPDFPage_GetAnnot(page, index), raw.FS_RECTF()
        try:
            if raw.FPDFAnnot_GetSubtype(annotation) not in _NOT_COMMENTS:
                left_out_texts.append(
                    (COMMENTS, _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents"))
                )
            elif raw.FPDFAnnot_GetFlags(annotation) & _HIDDEN_FLAGS:
                left_out_texts += [(HIDDEN, text) for text in _texts(page.formenv, annotation)]
            else:
                raw.FPDFAnnot_GetRect(annotation, box)
                found += [(-round(box.top), box.left, text) for text in _texts(page.formenv, annotation)]
        finally:
            raw.FPDFPage_CloseAnnot(annotation)
    found.sort(key=lambda entry: entry[:2])
    return [line for *_, text in found for line in text.splitlines() if line.strip()], left_out_texts


def _texts(form: Any, annotation: Any) -> Iterator[str]:
    """Yields the text of a free-text annotation, a text field or a choice. A password is never read."""
    subtype = raw.FPDFAnnot_GetSubtype(annotation)
    if subtype == raw.FPDF_ANNOT_FREETEXT:
        yield _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
    if subtype != raw.FPDF_ANNOT_WIDGET or not form:
        return
    kind = raw.FPDFAnnot_GetFormFieldType(form, annotation)
    if kind in _CHOICES:
        options = range(raw.FPDFAnnot_GetOptionCount(form, annotation))
        chosen = [each for each in options if raw.FPDFAnnot_IsOptionSelected(form, annotation, each)]
        yield from (_string(raw.FPDFAnnot_GetOptionLabel, form, annotation, each) for each in chosen)
        if chosen:
            return
    elif kind != raw.FPDF_FORMFIELD_TEXTFIELD:
        return
    if not raw.FPDFAnnot_GetFormFieldFlags(form, annotation) & raw.FPDF_FORMFLAG_TEXT_PASSWORD:
        yield _string(raw.FPDFAnnot_GetFormFieldValue, form, annotation)


def _string(getter: Callable[..., int], *arguments: Any) -> str:
    """Calls a PDFium `getter` twice, for the length and then for the string."""
    buffer = create_string_buffer(getter(*arguments, None, 0))
    getter(*arguments, cast(buffer, POINTER(raw.FPDF_WCHAR)), len(buffer))
    return buffer.raw.decode("utf-16-le", "replace").rstrip("\0")
