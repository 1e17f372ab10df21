"""Exports a Word file with each run's proofing language set."""

from collections.abc import Iterator
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from langseam.formats.documents.word.word_marker import copy_with_proofing_languages, language_attributes
from langseam.formats.errors import as_file_error
from langseam.formats.exports.batches import captioned_spans
from langseam.formats.exports.escaping import escape
from langseam.formats.plain import LINE_END
from langseam.formats.source import Work
from langseam.profiles.names import is_right_to_left
from langseam.result import NEUTRAL, UNKNOWN
from langseam.summary import character_shares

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
_CAPTION = "<w:rPr><w:b/><w:noProof/></w:rPr>"


def render(work: Work) -> Iterator[bytes]:
    """Yields a copy of the Word file that `work` came from, if it is at hand, or else a new document."""
    if work.source.kind == "docx" and work.source.original is not None:
        with as_file_error(work.source.name):
            yield copy_with_proofing_languages(work)
        return
    file = BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as package:
        package.writestr("[Content_Types].xml", _CONTENT_TYPES)
        package.writestr("_rels/.rels", _RELATIONSHIPS)
        package.writestr("word/document.xml", "".join(_new_document(work)))
    yield file.getvalue()


def _new_document(work: Work) -> Iterator[str]:
    """Yields the document's XML: a paragraph for each line, in the direction of its first language."""
    text = work.source.text
    styles = {tag: _new_styles(tag) for tag in character_shares(work.corrected)}
    yield f'{_XML}<w:document xmlns:w="{_SCHEMAS}/wordprocessingml/2006/main"><w:body><w:p>'
    empty = True
    for start, end, language, caption in captioned_spans(work):
        paragraph_style, run_style = styles[language]
        start += start > 0 and text[start - 1 : start + 1] == "\r\n"
        for index, line in enumerate(LINE_END.split(escape(text[start:end]))):
            if index:
                yield "</w:p><w:p>"
                empty = True
            if line:
                content = line.replace("\t", '</w:t><w:tab/><w:t xml:space="preserve">')
                yield paragraph_style if empty else ""
                if caption:
                    yield f'<w:r>{_CAPTION}<w:t xml:space="preserve">{escape(caption)}: </w:t></w:r>'
                    caption = ""
                yield f'<w:r>{run_style}<w:t xml:space="preserve">{content}</w:t></w:r>'
                empty = False
    yield "</w:p></w:body></w:document>"


def _new_styles(tag: str) -> tuple[str, str]:
    """Returns the paragraph properties and the run properties for text in the language `tag`."""
    attributes = "".join(f' w:{name}="{value}"' for name, value in language_attributes(tag).items())
    language = "" if tag in (UNKNOWN, *NEUTRAL) else f"<w:lang{attributes}/>"
    if is_right_to_left(tag):
        return "<w:pPr><w:bidi/></w:pPr>", f"<w:rPr><w:rtl/>{language}</w:rPr>"
    return "", f"<w:rPr>{language}</w:rPr>"
