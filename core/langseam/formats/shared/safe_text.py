"""Short pieces of users' text, made safe for where they are shown."""

import re
from collections.abc import Iterable

WIDTH = 40

# Controls, the marks that reorder what follows them, and halves of characters.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA_STARTS = frozenset("=+-@＝＋－＠")


def printable(text: str) -> str:
    """One line that can neither command a terminal nor fail to encode."""
    return text if text.isprintable() else _UNPRINTABLE.sub("\ufffd", text)


def words_before(text: str, offset: int, width: int = WIDTH) -> str:
    """The words within `width` characters before `offset`, on one line."""
    start = offset - width
    words = text[start if start > 0 else 0 : offset].split()
    if start > 0 and len(words) > 1 and not text[start - 1].isspace() and not text[start].isspace():
        del words[0]
    return printable(" ".join(words))


def words_after(text: str, offset: int, width: int = WIDTH) -> str:
    """The words within `width` characters from `offset` on, on one line."""
    end = offset + width
    words = text[offset:end].split()
    if end < len(text) and len(words) > 1 and not text[end - 1].isspace() and not text[end].isspace():
        del words[-1]
    return printable(" ".join(words))


def safe_cells(texts: Iterable[str]) -> list[str]:
    """Texts that a spreadsheet will not run as formulas. A lone hyphen names standard input."""
    return ["'" + text if text.lstrip()[:1] in _FORMULA_STARTS and text != "-" else text for text in texts]


def safe_cell(text: str) -> str:
    return safe_cells([text])[0]
