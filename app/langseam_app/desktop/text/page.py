"""The part of a text that the text view holds, and how its offsets map to Qt's positions.

Qt lays out whole paragraphs, so a long text is shown through a page that slides along it. Qt counts
UTF-16 units and takes CRLF as one, where offsets count code points.
"""

import re

import numpy as np

from langseam.text.codes import code_points
from langseam_app.desktop.document.document import Edit

REACH = 10_000  # characters on each side of a page's middle
REACH_LINES = 250
PARAGRAPH = "\u2029"  # how Qt stores a line end

_LINE_END = re.compile("\r\n|[\r\n\u2029]")
# Qt drops these, or takes them for marks of its own.
_UNSHOWABLE = re.compile("[\0\ufeff\ufffc\ufffe\ufdd0\ufdd1\ud800-\udfff]")


class TextPage:
    def __init__(self, text: str, start: int, end: int) -> None:
        self.start, self.end = start, end
        part = text[start:end]
        self.shown = _UNSHOWABLE.sub("\u200b", _LINE_END.sub(PARAGRAPH, part))
        codes = code_points(part)
        widths = 1 + (codes > 0xFFFF)
        widths[:-1] -= (codes[:-1] == ord("\r")) & (codes[1:] == ord("\n"))
        self._positions = np.concatenate([[0], np.cumsum(widths)])

    def position(self, offset: int) -> int:
        """Qt's position for `offset`, or for the nearer end of the page if it lies outside."""
        return int(self._positions[min(max(offset, self.start), self.end) - self.start])

    def offset(self, position: int) -> int:
        return min(self.start + int(np.searchsorted(self._positions, position)), self.end)

    def edit_to(self, shown: str, cursor: int) -> Edit:
        """The edit that made the page read `shown`. It ends at `cursor`, which settles repeated letters."""
        old, new = (np.frombuffer(_units(each), np.uint16) for each in (self.shown, shown))
        shortest = min(len(old), len(new))
        tail = _common(old[::-1], new[::-1], min(shortest, len(new) - cursor))
        head = _common(old, new, shortest - tail)
        head -= head > 0 and 0xD800 <= old[head - 1] < 0xDC00  # never half a surrogate pair
        tail -= tail > 0 and 0xDC00 <= old[-tail] < 0xE000
        typed = new[head : len(new) - tail].tobytes().decode("utf-16-le", "surrogatepass")
        return Edit(self.offset(head), self.offset(len(old) - tail), re.sub("[\u2028\u2029]", "\n", typed))


def page_around(text: str, offset: int) -> tuple[int, int]:
    """The start and end of a page with `offset` in its middle, cut between lines or else between words."""
    start, end = max(offset - REACH, 0), min(offset + REACH, len(text))
    above = [found.end() for found in _LINE_END.finditer(text, start, offset)]
    below = [found.start() for found in _LINE_END.finditer(text, offset, end)]
    if len(above) > REACH_LINES:
        start = above[-REACH_LINES]
    elif start > 0:
        near = start + REACH // 4
        start = above[0] if above and above[0] < near else max(text.find(" ", start, near) + 1, start)
    if len(below) > REACH_LINES:
        end = below[REACH_LINES]
    elif end < len(text):
        near = end - REACH // 4
        end = below[-1] if below and below[-1] > near else max(text.rfind(" ", near, end), near)
    return start, end


def _units(text: str) -> bytes:
    return text.encode("utf-16-le", "surrogatepass")


def _common(first: np.ndarray, second: np.ndarray, most: int) -> int:
    differing = np.flatnonzero(first[:most] != second[:most])
    return int(differing[0]) if len(differing) else most
