"""Orders vertical Chinese, Japanese and Korean text, whose columns are read downwards and from the right."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

EAST_ASIAN = re.compile("[\u3001-\u9fff\uac00-\ud7a3\uf900-\ufaff\ufe10-\ufe4f\uff01-\uffef]")


class Line(NamedTuple):
    """One of PDFium's lines: a row, a column, or one glyph of a column."""

    left: float
    bottom: float
    right: float
    top: float
    text: str

    @property
    def is_column(self) -> bool:
        """Whether it has several characters and is clearly taller than it is wide."""
        return len(self.text) > 1 and self.top - self.bottom > 1.5 * (self.right - self.left)

    @property
    def may_be_vertical(self) -> bool:
        """Whether it is a column, or a single glyph that may belong to one."""
        return self.is_column or len(self.text) == 1


def in_reading_order(lines: Iterable[Line]) -> Iterator[str]:
    """Yields the text of `lines`, with the columns of each tier (a band across the page) from the right.

    PDFium lists columns that start level with each other from the left. Horizontal lines keep their places.
    """
    tier: list[Line] = []
    bottom = top = 0.0
    for line in _join_glyphs(lines):
        if not line.may_be_vertical or line.top < bottom or line.bottom > top:
            yield from _from_the_right(tier)
            tier = []
        if line.may_be_vertical:
            bottom, top = (min(bottom, line.bottom), max(top, line.top)) if tier else (line.bottom, line.top)
            tier.append(line)
        else:
            yield line.text
    yield from _from_the_right(tier)


def _from_the_right(tier: list[Line]) -> list[str]:
    if any(line.is_column and EAST_ASIAN.search(line.text) for line in tier):
        tier = sorted(tier, key=lambda line: -line.left - line.right)
    return [line.text for line in tier]


def _join_glyphs(lines: Iterable[Line]) -> list[Line]:
    """Joins the lines that continue a column, since some programs place each of its glyphs separately."""
    joined: list[Line] = []
    for line in lines:
        if joined and _continues(above := joined[-1], line):
            gap = " " if above.text[-1].isascii() and line.text[0].isascii() else ""
            left, right = min(above.left, line.left), max(above.right, line.right)
            joined[-1] = Line(left, line.bottom, right, above.top, above.text + gap + line.text)
        else:
            joined.append(line)
    return joined


def _continues(above: Line, line: Line) -> bool:
    width = max(above.right - above.left, line.right - line.left)
    return (
        all(each.may_be_vertical for each in (above, line))
        and abs(above.left + above.right - line.left - line.right) < 1.5 * width
        and -0.5 * width < above.bottom - line.top < 1.5 * width
    )
