"""Makes short pieces of a user's text safe to show in a terminal, a label or a spreadsheet."""

import re
from collections.abc import Iterable

WIDTH = 40

# Control characters, line separators, bidirectional overrides and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA_STARTS = frozenset("=+-@＝＋－＠")


def printable(text: str) -> str:
    """Returns `text` with U+FFFD for whatever could break the line, command a terminal or fail to encode."""
    return text if text.isprintable() else _UNPRINTABLE.sub("\ufffd", text)


def words_before(text: str, offset: int, width: int = WIDTH) -> str:
    """Returns the words of `text` within `width` characters before `offset`, as one printable line."""
    start = offset - width
    words = text[start if start > 0 else 0 : offset].split()
    if start > 0 and len(words) > 1 and not text[start - 1].isspace() and not text[start].isspace():
        del words[0]
    return printable(" ".join(words))


def words_after(text: str, offset: int, width: int = WIDTH) -> str:
    """Returns the words of `text` within `width` characters from `offset` on, as one printable line."""
    end = offset + width
    words = text[offset:end].split()
    if end < len(text) and len(words) > 1 and not text[end - 1].isspace() and not text[end].isspace():
        del words[-1]
    return printable(" ".join(words))


def safe_cells(texts: Iterable[str]) -> list[str]:
    """Returns `texts` with an apostrophe before each that a spreadsheet would run as a formula.

    A lone hyphen, which names standard input, is left as it is.
    """
    return ["'" + text if text.lstrip()[:1] in _FORMULA_STARTS and text != "-" else text for text in texts]


def safe_cell(text: str) -> str:
    """Returns what `safe_cells` gives for one `text`."""
    return safe_cells([text])[0]
