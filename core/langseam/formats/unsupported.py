"""Refuses the formats that have no reader, whose markup or encoding would otherwise be tracked as text."""

import re
from typing import NamedTuple

from langseam.formats.errors import Unreadable
from langseam.formats.shared.compression import inner_name


class _Format(NamedTuple):
    """A format that has no reader, and what the user can do about it."""

    name: str
    advice: str
    extensions: str
    opening: bytes = b"(?!)"  # a pattern for the start of such a file, whatever its name


_FORMATS = (
    _Format("this kind of document", "save it as .docx, .html or .txt", ".doc .rtf .pages", rb"\{\\rtf"),
    _Format("this kind of table", "save it as .xlsx or .csv", ".xls .xlsb .ods .numbers"),
    _Format("a presentation (PowerPoint or the like)", "save it as a PDF", ".pptx .ppt .ppsx .odp .key"),
    _Format(
        "a picture",
        "get its text with an OCR program first",
        ".png .jpg .jpeg .gif .bmp .tif .tiff .webp .heic .avif .svg",
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    ),
    _Format("this kind of e-mail", "save the message as .eml", ".emlx .msg .pst"),
    _Format("a web archive", "save the page as .html", ".mht .mhtml"),
    _Format("this kind of archive", "unpack it first", ".tar .tgz .bz2 .xz .zst .7z .rar"),
)
_SAMPLE_BYTES = 1 << 14


def refuse_by_name(name: str) -> None:
    """Raises Unreadable, with advice, if the file `name` has the extension of an unsupported format."""
    suffix = inner_name(name).suffix.lower()
    for each in _FORMATS:
        if suffix in each.extensions.split():
            raise Unreadable(f"{each.name} is not read: {each.advice}")


def refuse_by_content(content: bytes) -> None:
    """Raises Unreadable, with advice, if `content` starts as an unsupported format does.

    It is called for files that would otherwise be read as plain text.
    """
    head = content[:_SAMPLE_BYTES].removeprefix(b"\xef\xbb\xbf").lstrip()
    for each in _FORMATS:
        if re.match(each.opening, head):
            raise Unreadable(f"{each.name} is not read: {each.advice}")
