"""Plain text, with its line endings as they are."""

import codecs

import chardet
import numpy as np

from langseam.formats.errors import Unreadable
from langseam.formats.source import Source

_BLOCK = 1 << 18
_NEIGHBOURS = 6  # cells of eight bytes on each side. Fewer lose Italian's lone accents.


def read(content: bytes, encoding: str | None) -> Source:
    return decode(content, encoding or detect(content))


def detect(content: bytes, declaration: bytes = b"") -> str:
    """The encoding of `content`. `declaration` is any markup in it that names one."""
    evidence = declaration + _evidence(content)
    # Plain ASCII can pass for these two.
    guess = chardet.detect(
        evidence, prefer_superset=not evidence.isascii(), exclude_encodings=("hz", "utf-7")
    )
    if guess["encoding"] is None:
        raise Unreadable(f"this is a binary file ({guess['mime_type']}), not text")
    return "utf-8" if _is_mostly_utf8(evidence) else guess["encoding"]


def decode(content: bytes, encoding: str) -> Source:
    try:
        text = content.decode(encoding)
    except LookupError as error:
        raise Unreadable(f"unknown encoding {encoding!r}") from error
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise Unreadable(
            f"line {line:,} is not valid {encoding}: repair it, or choose another encoding"
        ) from error
    return Source(text.removeprefix("\ufeff"), encoding=codecs.lookup(encoding).name)


def _evidence(content: bytes) -> bytes:
    """The passages that are not ASCII.

    chardet assumes one language, so a page of English would outvote the Russian sentence in it.
    """
    if b"\0" in content[:_BLOCK] or content.isascii():  # binary, UTF-16 or 7-bit: all of it counts
        return content[:_BLOCK]
    cells = np.frombuffer(content, np.uint64, len(content) // 8)
    high = np.flatnonzero(np.append(cells & np.uint64(0x8080808080808080) != 0, True))[: _BLOCK // 8]
    near = np.zeros(high[-1] + _NEIGHBOURS + 1, np.bool_)
    near[np.maximum(high[:, None] + np.arange(-_NEIGHBOURS, _NEIGHBOURS + 1), 0)] = True
    near = near[: len(cells)]
    return cells[: len(near)][near].tobytes() + content[len(near) * 8 :][:7]


def _is_mostly_utf8(evidence: bytes) -> bool:
    """One damaged byte makes chardet garble all of a UTF-8 file. Decoding it as UTF-8 names that byte."""
    text = evidence.decode(errors="replace")
    damaged = text.count("\ufffd")
    return damaged > 0 and len(text) - len(text.encode("ascii", "ignore")) > 4 * damaged
