"""Editing a text file so that every byte but the additions comes back as it was."""

import codecs
from collections.abc import Iterable
from operator import itemgetter

from langseam.formats import plain
from langseam.formats.source import Source

BOM = "\ufeff"

Edit = tuple[int, int, str]  # a range of the text, and what takes its place


def exact_codec(encoding: str, head: bytes) -> str:
    """The codec that leaves any BOM in the text, and so writes back what it read."""
    name = codecs.lookup(encoding).name
    if name in ("utf-16", "utf-32"):
        return f"{name}-be" if head.startswith(BOM.encode(f"{name}-be")) else f"{name}-le"
    return name.removesuffix("-sig")


def original_text(source: Source) -> str:
    """What the reader saw."""
    return plain.read(source.original or b"", source.encoding).text


def marked_copy(source: Source, edits: Iterable[Edit]) -> bytes:
    """The source's file, with these edits to its `original_text`."""
    return rewritten(source.original or b"", source.encoding or "utf-8", edits)


def edited(markup: str, edits: Iterable[Edit]) -> str:
    pieces: list[str] = []
    position = 0
    for start, end, new in _in_order(edits):
        pieces += markup[position:start], new
        position = end
    pieces.append(markup[position:])
    return "".join(pieces)


def _in_order(edits: Iterable[Edit]) -> list[Edit]:
    """Those at one place stay as they were given."""
    return sorted(edits, key=itemgetter(0))


def rewritten(content: bytes, encoding: str, edits: Iterable[Edit]) -> bytes:
    """The file with these edits to its text, and every other byte as it was."""
    encoding = exact_codec(encoding, content)
    whole = content.decode(encoding)
    text = whole.removeprefix(BOM)
    bom = whole[: len(whole) - len(text)]
    if whole.encode(encoding, "replace") == content or encoding.startswith("iso2022"):
        return (bom + edited(text, edits)).encode(encoding)
    # Some East Asian encodings have two codes for one character, and encoding would not keep the file's.
    passed = len(bom.encode(encoding))
    pieces, position = [content[:passed]], 0
    for start, end, new in _in_order(edits):
        first = passed + len(text[position:start].encode(encoding))
        pieces += [content[passed:first], new.encode(encoding)]
        position, passed = end, first + len(text[start:end].encode(encoding))
    return b"".join([*pieces, content[passed:]])
