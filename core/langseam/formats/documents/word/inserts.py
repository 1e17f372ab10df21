"""Reads the web pages and plain texts that programs embed whole in a Word file, as an `altChunk`."""

import email
import re

from langseam.formats import plain
from langseam.formats.documents.webpage import html_reader as webpage
from langseam.formats.errors import Unreadable

# A web page may be packed as a MIME message (.mht).
_MIME_HEADER = re.compile(rb"^MIME-Version:", re.IGNORECASE | re.MULTILINE)


def inserted_text(name: str, content: bytes) -> str | None:
    """Returns the text of the embedded file called `name`, whose bytes are `content`.

    Returns None for a file that cannot be read, such as RTF or Word's own XML.
    """
    try:
        if _MIME_HEADER.search(content, 0, 2000):
            for part in email.message_from_bytes(content).walk():
                if part.get_content_type() == "text/html":
                    page = part.get_payload(decode=True)
                    charset = part.get_content_charset()
                    return webpage.read(page, charset).text if isinstance(page, bytes) else None
            return None
        if content.lstrip().startswith(b"{\\rtf") or b"<w:" in content[:5000].partition(b"<html")[0]:
            return None
        return (plain.read if name.lower().endswith(".txt") else webpage.read)(content, None).text
    except Unreadable:
        return None
