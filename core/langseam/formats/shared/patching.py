"""Edits a text file so that every byte outside the edits stays as it was."""

import codecs
from collections.abc import Iterable
from operator import itemgetter

from langseam.formats import plain
from langseam.formats.source import Source

BOM = "\ufeff"

Edit = tuple[int, int, str]  # a range of the text, and what takes its place


def exact_codec(encoding: str, head: bytes) -> str:
    """Returns the variant of `encoding` that keeps any BOM in the text, and so writes back what it read.

    `head` is the file's first bytes, whose BOM gives the byte order.
    """
    name = codecs.lookup(encoding).name
    if name in ("utf-16", "utf-32"):
        return f"{name}-be" if head.startswith(BOM.encode(f"{name}-be")) else f"{name}-le"
    return name.removesuffix("-sig")


def original_text(source: Source) -> str:
    """Returns the whole file of `source`, decoded as its reader decoded it."""
    return plain.read(source.original or b"", source.encoding).text


def marked_copy(source: Source, edits: Iterable[Edit]) -> bytes:
    """Returns the file of `source` with `edits` applied, whose offsets count in its `original_text`."""
    return patch_bytes(source.original or b"", source.encoding or "utf-8", edits)


def apply_edits(markup: str, edits: Iterable[Edit]) -> str:
    """Returns `markup` with `edits` applied. They may come in any order, but must not overlap."""
    pieces: list[str] = []
    position = 0
    for start, end, new in _in_order(edits):
        pieces += markup[position:start], new
        position = end
    pieces.append(markup[position:])
    return "".join(pieces)


def _in_order(edits: Iterable[Edit]) -> list[Edit]:
    """Sorts edits by their start. Those with the same start keep their order."""
    return sorted(edits, key=itemgetter(0))


def patch_bytes(content: bytes, encoding: str, edits: Iterable[Edit]) -> bytes:
    """Returns the file `content`, in `encoding`, with `edits` applied to its text and every other byte kept.

    The offsets of the edits count from after any BOM.
    """
    encoding = exact_codec(encoding, content)
    whole = content.decode(encoding)
    text = whole.removeprefix(BOM)
    bom = whole[: len(whole) - len(text)]
    if whole.encode(encoding, "replace") == content or encoding.startswith("iso2022"):
        return (bom + apply_edits(text, edits)).encode(encoding)
    # Some East Asian encodings have two codes for one character, and encoding would not keep the file's.
    passed = len(bom.encode(encoding))
    pieces, position = [content[:passed]], 0
    for start, end, new in _in_order(edits):
        first = passed + len(text[position:start].encode(encoding))
        pieces += [content[passed:first], new.encode(encoding)]
        position, passed = end, first + len(text[start:end].encode(encoding))
    return b"".join([*pieces, content[passed:]])
