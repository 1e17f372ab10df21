"""Cuts the start off a large file, as a small file of the same format, to show while the rest is read."""

import zlib
from contextlib import suppress
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from langseam.formats.errors import Unreadable
from langseam.formats.shared.compression import open_decompressed

_BY_LINES = (
    "csv",
    "tsv",
    "jsonl",
    "conllu",
    "tokens",
    "chat",
    "whatsapp",
    "dialogue",
    "subtitles",
    "ass",
    "email",
)
_MOST_ENTRIES = 100


def read_preview(path: str, kind: str, size: int) -> bytes | None:
    """Returns about `size` bytes of whole rows or turns from the file at `path`, whose format is `kind`.

    It returns None if the format cannot be cut or the file cannot be read. The reader may still refuse the
    bytes.
    """
    with suppress(OSError, BadZipFile, zlib.error, RuntimeError, EOFError, Unreadable):
        if kind == "xlsx":
            return _cut_workbook(path, size)
        if kind in _BY_LINES:
            return _cut_lines(path, size, quoted=kind == "csv")
    return None


def _cut_lines(path: str, size: int, *, quoted: bool) -> bytes:
    with open_decompressed(path) as file:
        lines = file.read(size).splitlines(keepends=True)[:-1]
    quotes = sum(line.count(b'"') for line in lines) if quoted else 0
    while quotes % 2:  # it would end inside a cell
        quotes -= lines.pop().count(b'"')
    return b"".join(lines)


def _cut_workbook(path: str, size: int) -> bytes:
    """Cuts each sheet and the table of strings, which is in order of first use and so can be cut too."""
    with ZipFile(path) as whole, ZipFile(content := BytesIO(), "w") as preview:
        for name in [*dict.fromkeys(whole.namelist())][:_MOST_ENTRIES]:
            with whole.open(name) as entry:
                markup = entry.read(size if "worksheets/" in name else 4 * size)
                is_cut = bool(entry.read(1))
            for item, ending in ((b"</row>", b"</sheetData></worksheet>"), (b"</si>", b"</sst>")):
                if is_cut and item in markup:
                    markup = markup[: markup.rindex(item)] + item + ending
            preview.writestr(name, markup)
    return content.getvalue()
