"""Reads plain text, keeping its line endings, and detects the encoding of any text file."""

import codecs
import re
import sys
from io import BytesIO
from typing import BinaryIO

import webencodings

from langseam.formats.errors import Unreadable
from langseam.formats.source import Source

# Both are Firefox's detector, chardetng. Neither has wheels for every Python and machine.
if sys.version_info < (3, 14):
    from chardetng_py import detect as _legacy_label
else:
    from turbohtml import detect as _detection

    def _legacy_label(content: bytes) -> str:
        return _detection.detect(content).encoding or "windows-1252"


LINE_END = re.compile(r"\r\n?|\n")
LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)")
FENCE = re.compile(r"```\w*\s*")  # the line on either side of data that was copied from a chat or a web page

_START_BYTES, _BLOCK_BYTES, _SAMPLE_BYTES = 1 << 16, 1 << 18, 1 << 22
# UTF-32's little-endian mark starts like UTF-16's.
_BOMS = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# Controls that no terminal, chat program or CHAT transcript uses.
_BINARY = bytes([0, 1, 4, 5, 6, *range(0x10, 0x15), 0x17, 0x18, 0x19, 0x1C])
_NO_CHARACTER = re.compile("[\ue000-\uf8ff\ufffd]")  # an eighth of random bytes give these, if read as UTF-16
_AMONG_LATIN = re.compile("[à-ž–-…](?<![^ -~].)(?![^\\0-~])")
_JIS_SHIFT = b"\x1b$B"


def read(content: bytes, encoding: str | None) -> Source:
    """Reads `content` as plain text in `encoding`, or else in the encoding that is detected."""
    return decode(content, encoding or detect(content))


def detect(content: bytes, declared: str = "") -> str:
    """Returns the encoding of `content`, or raises Unreadable if it is binary.

    `declared` is the encoding that the file's markup names. It is trusted unless the file has a BOM or is
    UTF-16.
    """
    if marked := next((name for bom, name in _BOMS.items() if content.startswith(bom)), None):
        return marked
    head = content[:_START_BYTES]
    if head.startswith(b"%PDF-"):  # much of one can be ASCII
        raise Unreadable("this is a binary file (a PDF), not text")
    if _is_binary(head):
        # The spaces and line ends of UTF-16 have a zero for their high byte.
        wide = "utf-16-be" if head[::2].count(0) > head[1::2].count(0) else "utf-16-le"
        if 0 not in head or _is_binary(_NO_CHARACTER.sub("\0", head.decode(wide, "replace")).encode(), 0.002):
            raise Unreadable("this is a binary file, not text")
        return wide
    if named := _codec(declared):
        # If the file were in UTF-16, the label could not have been read.
        return "utf-8" if named.startswith("utf-16") else named
    if _is_utf8(sample := encoding_sample(BytesIO(content))):
        return "utf-8"
    label = _legacy_label(sample)
    return _codec(label) or label


def decode(content: bytes, encoding: str) -> Source:
    """Returns `content` decoded from `encoding`, without any BOM. Invalid bytes raise Unreadable."""
    try:
        text = content.decode(encoding)
    except LookupError as error:
        raise Unreadable(f"unknown encoding {encoding!r}") from error
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(encoding, "replace")
        line = before.count("\n") + before.count("\r") - before.count("\r\n") + 1
        raise invalid_line(line, encoding) from error
    except UnicodeError as error:
        raise Unreadable(f"it is not valid {encoding}: choose another encoding") from error
    return Source(text.removeprefix("\ufeff"), encoding=codecs.lookup(encoding).name)


def invalid_line(line: int, encoding: str) -> Unreadable:
    """Returns the error for a file whose line number `line` is not valid in `encoding`."""
    return Unreadable(f"line {line:,} is not valid {encoding}: repair it, or choose another encoding")


def encoding_sample(file: BinaryIO, longest_line: int = -1) -> bytes:
    """Returns a sample of `file` from which to detect its encoding.

    The sample is the file's start, and its first few megabytes that are not plain ASCII. Each block is read
    on to the end of its line, by at most `longest_line` bytes (-1 for no limit).
    """
    kept = b""
    while len(kept) < _SAMPLE_BYTES and (block := file.read(_BLOCK_BYTES)):
        block += file.readline(longest_line)
        if not kept or not block.isascii() or _JIS_SHIFT in block:
            kept += block
    return kept


def _codec(label: str) -> str | None:
    """Returns Python's name for what browsers mean by a label: Latin-1 is Windows-1252, GBK is GB18030."""
    found = webencodings.lookup(label)
    if found is None or found.name in ("replacement", "x-user-defined"):
        return None
    return "gb18030" if found.name == "gbk" else str(found.codec_info.name)


def _is_binary(content: bytes, share: float = 0.01) -> bool:
    return len(content) - len(content.translate(None, _BINARY)) > share * len(content)


def _is_utf8(content: bytes) -> bool:
    """Returns True also for UTF-8 with a few bad bytes, so that decoding reports the first of them."""
    if content.isascii():
        return _JIS_SHIFT not in content
    text = content.decode(errors="replace")
    if not (damaged := text.count("\ufffd") and text.count("\ufffd") - content.count("\ufffd".encode())):
        return True
    # Legacy text has valid UTF-8 by chance, but hardly ever an accent or a quote among Latin letters.
    sound = len(text) - len(text.encode("ascii", "ignore")) - damaged
    return sound >= damaged or 10 * len(_AMONG_LATIN.findall(text)) >= damaged
