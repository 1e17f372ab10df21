"""Plain text, with its line endings as they are, and how any file's bytes become text."""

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

_HEAD, _BLOCK, _EVIDENCE = 1 << 16, 1 << 18, 1 << 22  # bytes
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
_NO_CHARACTER = re.compile("[\ue000-\uf8ff\ufffd]")  # an eighth of any other bytes, if read as UTF-16
_AMONG_LATIN = re.compile("[à-ž–-…](?<![^ -~].)(?![^\\0-~])")
_JIS_SHIFT = b"\x1b$B"


def read(content: bytes, encoding: str | None) -> Source:
    return decode(content, encoding or detect(content))


def detect(content: bytes, declared: str = "") -> str:
    """The encoding of `content`. `declared` is the label that its markup gives, which only a BOM outranks."""
    if marked := next((name for bom, name in _BOMS.items() if content.startswith(bom)), None):
        return marked
    head = content[:_HEAD]
    if head.startswith(b"%PDF-"):  # much of one can be ASCII
        raise Unreadable("this is a binary file (a PDF), not text")
    if _is_binary(head):
        # The spaces and line ends of UTF-16 have a zero for their high byte.
        wide = "utf-16-be" if head[::2].count(0) > head[1::2].count(0) else "utf-16-le"
        if 0 not in head or _is_binary(_NO_CHARACTER.sub("\0", head.decode(wide, "replace")).encode(), 0.002):
            raise Unreadable("this is a binary file, not text")
        return wide
    if named := _codec(declared):
        return "utf-8" if named.startswith("utf-16") else named  # a label that could be read is not in UTF-16
    if _is_utf8(sample := evidence(BytesIO(content))):
        return "utf-8"
    label = _legacy_label(sample)
    return _codec(label) or label


def decode(content: bytes, encoding: str) -> Source:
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
    return Unreadable(f"line {line:,} is not valid {encoding}: repair it, or choose another encoding")


def evidence(file: BinaryIO, longest_line: int = -1) -> bytes:
    """The file's start, and its first few megabytes that are not plain ASCII, in whole lines."""
    kept = b""
    while len(kept) < _EVIDENCE and (block := file.read(_BLOCK)):
        block += file.readline(longest_line)
        if not kept or not block.isascii() or _JIS_SHIFT in block:
            kept += block
    return kept


def _codec(label: str) -> str | None:
    """Python's name for what browsers mean by the label: Latin-1 is Windows-1252, and GBK is GB18030."""
    found = webencodings.lookup(label)
    if found is None or found.name in ("replacement", "x-user-defined"):
        return None
    return "gb18030" if found.name == "gbk" else str(found.codec_info.name)


def _is_binary(content: bytes, share: float = 0.01) -> bool:
    return len(content) - len(content.translate(None, _BINARY)) > share * len(content)


def _is_utf8(content: bytes) -> bool:
    """True too if it is UTF-8 with a few bad bytes, so that decoding names the first of them."""
    if content.isascii():
        return _JIS_SHIFT not in content
    text = content.decode(errors="replace")
    if not (damaged := text.count("\ufffd") and text.count("\ufffd") - content.count("\ufffd".encode())):
        return True
    # Legacy text makes sound sequences by chance, but hardly ever an accent or a quote among Latin letters.
    sound = len(text) - len(text.encode("ascii", "ignore")) - damaged
    return sound >= damaged or 10 * len(_AMONG_LATIN.findall(text)) >= damaged
