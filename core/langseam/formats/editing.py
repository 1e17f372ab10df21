"""Editing a text file so that every byte but the additions comes back as it was."""

import codecs
from collections.abc import Iterable, Iterator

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
    return "".join(_spliced(markup, sorted(edits, key=lambda edit: edit[0])))


def _spliced(markup: str, edits: list[Edit]) -> Iterator[str]:
    position = 0
    for start, end, replacement in edits:
        yield from (markup[position:start], replacement)
        position = end
    yield markup[position:]


def rewritten(content: bytes, encoding: str, edits: Iterable[Edit]) -> bytes:
    """The file with these edits to its text, and every other byte as it was."""
    encoding = exact_codec(encoding, content)
    text = content.decode(encoding)
    shift = text.startswith(BOM)
    moved = sorted(((start + shift, end + shift, new) for start, end, new in edits), key=lambda edit: edit[0])
    if text.encode(encoding, "replace") == content or encoding.startswith("iso2022"):
        return "".join(_spliced(text, moved)).encode(encoding)
    # Some East Asian encodings have two codes for one character, and encoding would not keep the file's.
    pieces, position, passed = [], 0, 0
    for start, end, new in moved:
        first = passed + len(text[position:start].encode(encoding))
        pieces += [content[passed:first], new.encode(encoding)]
        position, passed = end, first + len(text[start:end].encode(encoding))
    return b"".join([*pieces, content[passed:]])
