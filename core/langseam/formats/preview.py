"""The start of a large file, as a small file of the same format, for showing while the rest is read."""

import zlib
from contextlib import suppress
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from langseam.formats.errors import Unreadable
from langseam.formats.shared.compression import open_unpacked

_BY_LINES = ("csv", "tsv", "jsonl", "conllu", "tokens", "chat", "whatsapp", "dialogue", "subtitles")
_MOST_ENTRIES = 100


def head_of(path: str, kind: str, size: int) -> bytes | None:
    """About `size` bytes of whole rows or turns, if the format allows. Its reader may yet refuse them."""
    with suppress(OSError, BadZipFile, zlib.error, RuntimeError, EOFError, Unreadable):
        if kind == "xlsx":
            return _of_workbook(path, size)
        if kind in _BY_LINES:
            return _of_lines(path, size, quoted=kind == "csv")
    return None


def _of_lines(path: str, size: int, *, quoted: bool) -> bytes:
    with open_unpacked(path) as file:
        lines = file.read(size).splitlines(keepends=True)[:-1]
    quotes = sum(line.count(b'"') for line in lines) * quoted
    while quotes % 2:  # it would end inside a cell
        quotes -= lines.pop().count(b'"')
    return b"".join(lines)


def _of_workbook(path: str, size: int) -> bytes:
    """Strings are stored in the order of their first use, so the first rows need only the first of them."""
    with ZipFile(path) as whole, ZipFile(content := BytesIO(), "w") as head:
        for name in [*dict.fromkeys(whole.namelist())][:_MOST_ENTRIES]:
            with whole.open(name) as entry:
                markup = entry.read(size if "worksheets/" in name else 4 * size)
                is_cut = bool(entry.read(1))
            for item, ending in ((b"</row>", b"</sheetData></worksheet>"), (b"</si>", b"</sst>")):
                if is_cut and item in markup:
                    markup = markup[: markup.rindex(item)] + item + ending
            head.writestr(name, markup)
    return content.getvalue()
