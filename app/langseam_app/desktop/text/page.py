"""Pages: the slice of the document that the text view holds at one time.

Qt lays out whole paragraphs, which is slow for a long text, so the view holds only a page around the visible
lines. An *offset* counts code points from the start of the document. A *position* is Qt's index within the
page, which counts UTF-16 units and takes CRLF as one.
"""

import re

import numpy as np

from langseam.text.codes import code_points
from langseam_app.desktop.document.document import Edit

REACH = 10_000  # characters on each side of a page's middle
REACH_LINES = 250  # the same limit, in lines
PARAGRAPH = "\u2029"  # how Qt stores a line end

_LINE_END = re.compile("\r\n|[\r\n\u2029]")
# Qt drops these characters or uses them as internal markers, so a zero-width space is shown instead.
_UNSHOWABLE = re.compile("[\0\ufeff\ufffc\ufffe\ufdd0\ufdd1\ud800-\udfff]")


class TextPage:
    """The slice of `text` from `start` to `end`. Its attribute `shown` is that slice as Qt stores it."""

    def __init__(self, text: str, start: int, end: int) -> None:
        self.start, self.end = start, end
        part = text[start:end]
        self.shown = _UNSHOWABLE.sub("\u200b", _LINE_END.sub(PARAGRAPH, part))
        codes = code_points(part)
        widths = 1 + (codes > 0xFFFF)
        widths[:-1] -= (codes[:-1] == ord("\r")) & (codes[1:] == ord("\n"))
        self._positions = np.concatenate([[0], np.cumsum(widths)])

    def position(self, offset: int) -> int:
        """Returns Qt's position for `offset`, or for the nearer end of the page if it lies outside."""
        return int(self._positions[min(max(offset, self.start), self.end) - self.start])

    def offset(self, position: int) -> int:
        """Returns the document offset for Qt's `position`."""
        return min(self.start + int(np.searchsorted(self._positions, position)), self.end)

    def edit_to(self, shown: str, cursor: int) -> Edit:
        """Returns the edit to the document that changes this page's text into `shown`.

        `cursor` is Qt's position after the change. Where repeated letters allow several edits, the one that
        ends there is chosen.
        """
        old, new = (np.frombuffer(_encode_utf16(each), np.uint16) for each in (self.shown, shown))
        shortest = min(len(old), len(new))
        suffix = _common_prefix_length(old[::-1], new[::-1], min(shortest, len(new) - cursor))
        prefix = _common_prefix_length(old, new, shortest - suffix)
        if prefix and 0xD800 <= old[prefix - 1] < 0xDC00:  # do not split a surrogate pair
            prefix -= 1
        if suffix and 0xDC00 <= old[-suffix] < 0xE000:
            suffix -= 1
        typed = new[prefix : len(new) - suffix].tobytes().decode("utf-16-le", "surrogatepass")
        return Edit(
            self.offset(prefix), self.offset(len(old) - suffix), re.sub("[\u2028\u2029]", "\n", typed)
        )


def page_around(text: str, offset: int) -> tuple[int, int]:
    """Returns the start and end of a page of `text` that is centred on `offset`.

    The page is cut at line ends if possible, and otherwise at spaces.
    """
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


def _encode_utf16(text: str) -> bytes:
    return text.encode("utf-16-le", "surrogatepass")


def _common_prefix_length(first: np.ndarray, second: np.ndarray, most: int) -> int:
    differing = np.flatnonzero(first[:most] != second[:most])
    return int(differing[0]) if len(differing) else most
