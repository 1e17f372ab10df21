"""DOCX: headers, the body with its tables and text boxes, notes, then footers. A paragraph is a line."""

from langseam.formats.source import Source
from langseam.formats.word.package import open_package, paragraphs, parse, text_parts


def read(content: bytes, _encoding: str | None) -> Source:
    with open_package(content) as package:
        lines = [
            "".join([text for _, text in paragraph])
            for name in text_parts(package)
            for paragraph in paragraphs(parse(package, name))
        ]
    return Source("\n".join(lines))
