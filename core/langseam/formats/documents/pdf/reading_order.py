"""Puts glyphs from their visual order on a page into logical order, by undoing the bidi algorithm."""

import re
import unicodedata
from bisect import bisect
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

_SPACE_WIDTH = 0.13  # of the font size: the least gap that parts two words
_STOPS = ".!?؟۔"
_LAM_ALEF = re.compile("ل[اأإآ]$")
# One sign for each bidi class: a left-to-right or right-to-left letter, a digit, a separator within a number,
# a sign beside a number, or a combining mark. Any other character is " ".
_BIDI_CLASSES = {
    "L": "L",
    "R": "R",
    "AL": "R",
    "EN": "9",
    "AN": "9",
    "CS": ",",
    "ES": ",",
    "ET": "%",
    "NSM": "m",
}
_NUMBER = "%*9(?:,?9)*%*"  # such as 12:30 or $1,000
# These search a line's string of classes for the runs against its direction. The first matches "Windows 11"
# or a number alone.
_LEFT_TO_RIGHT_RUN = re.compile(f"L(?:[^R]*L)?(?:[ ,]?{_NUMBER})?|{_NUMBER}")
_RIGHT_TO_LEFT_RUN = re.compile("R(?:[^L]*R)?")
_BRACKETS = {bracket: pair for pair in ("()", "[]", "{}", "«»") for bracket in pair}


class Glyph(NamedTuple):
    """A glyph on the page, with its font size and the characters that it stands for."""

    left: float
    right: float
    baseline: float  # rising up the page
    size: float
    text: str


def logical_lines(passages: Iterable[list[Glyph]], middle: float) -> Iterator[str]:
    """Yields the text of each line of a page, in logical order.

    Args:
        passages: Groups of glyphs in reading order. Each may be part of a line, or several lines.
        middle: The x coordinate of the page's middle. A line's alignment is a clue to its direction.
    """
    for line in _lines(passages):
        if cells := _cells(line):
            classes = "".join([_bidi_class(cell[0]) for cell in cells])
            centre = (min(glyph.left for glyph in line) + max(glyph.right for glyph in line)) / 2
            if _runs_right_to_left(cells, classes, (centre - middle) / (line[0].size or 1)):
                cells = _reverse_cells(cells, classes)
            else:
                for run in _RIGHT_TO_LEFT_RUN.finditer(classes):
                    cells[run.start() : run.end()] = _reverse_cells(cells[run.start() : run.end()], run[0])
            yield "".join(cells)


@cache
def _bidi_class(character: str) -> str:
    return _BIDI_CLASSES.get(unicodedata.bidirectional(character), " ")


def _lines(passages: Iterable[list[Glyph]]) -> Iterator[list[Glyph]]:
    """Regroups the glyphs into lines, by their baselines."""
    line: list[Glyph] = []
    baseline = 0.0
    for passage in passages:
        for glyph in sorted(passage, key=lambda glyph: -glyph.baseline):
            if line and abs(glyph.baseline - baseline) > 0.7 * max(glyph.size, line[0].size):
                yield line
                line = []
            if not line or _bidi_class(glyph.text[0]) != "m":  # a mark may float above or below its line
                baseline = glyph.baseline
            line.append(glyph)
    yield line


def _cells(line: list[Glyph]) -> list[str]:
    """Returns the line's cells from left to right. A cell is a glyph's text with its marks, or a space."""
    bases: list[Glyph] = []
    # By their middles, since some fonts start the two glyphs of lam-alef at one place.
    for glyph in sorted(line, key=lambda glyph: glyph.left + glyph.right):
        if bases and bases[-1][:2] == glyph[:2] and _bidi_class(glyph.text[0]) != "m":
            bases[-1] = glyph._replace(text=bases[-1].text + glyph.text)
        elif _bidi_class(glyph.text[0]) != "m":
            bases.append(glyph)
    texts = [_order_ligature(glyph.text) if len(glyph.text) > 1 else glyph.text for glyph in bases]
    lefts = [glyph.left for glyph in bases]
    for mark in (glyph for glyph in line if bases and _bidi_class(glyph.text[0]) == "m"):
        texts[max(bisect(lefts, (mark.left + mark.right) / 2) - 1, 0)] += mark.text

    cells: list[str] = []
    edge = None
    for glyph, text in zip(bases, texts, strict=True):
        if text.isspace():
            edge = None
            continue
        if cells and (edge is None or glyph.left - edge > _SPACE_WIDTH * glyph.size):
            cells.append(" ")
        cells.append(text)
        edge = glyph.right
    return cells


def _order_ligature(text: str) -> str:
    """Returns the letters that share a glyph in logical order.

    PDFium reverses them, unless it spelt out a presentation form itself.
    """
    is_spelt_out = _LAM_ALEF.match(text) or text == "الله"
    return text[::-1] if _bidi_class(text[0]) == "R" and not is_spelt_out else text


def _runs_right_to_left(cells: list[str], classes: str, displacement: float) -> bool:
    """Guesses a line's direction from its final stop, its outer letters, its alignment or its majority.

    `displacement` is how far the line stands to the right of the page's middle, in font sizes.
    """
    letters = re.sub("[^LR]", "", classes)
    if "R" not in letters:
        return False
    stops_left, stops_right = cells[0] in _STOPS, cells[-1] in _STOPS
    if stops_left != stops_right and classes.lstrip(" ,")[0] != "9" and classes.rstrip(" ,")[-1] != "9":
        return stops_left
    if letters[0] == letters[-1]:
        return letters[0] == "R"
    return displacement > 0 if abs(displacement) > 2 else letters.count("R") > letters.count("L")


def _reverse_cells(cells: list[str], classes: str) -> list[str]:
    """Returns the cells from right to left, except within left-to-right words and numbers."""
    cells = cells.copy()
    for run in _LEFT_TO_RIGHT_RUN.finditer(classes):
        cells[run.start() : run.end()] = cells[run.start() : run.end()][::-1]
    cells.reverse()
    # Some programs store a mirrored bracket and some do not, so its neighbours decide which it is.
    for index, cell in enumerate(cells):
        if cell in _BRACKETS and (index == 0 or cells[index - 1] == " "):
            cells[index] = _BRACKETS[cell][0]
        elif cell in _BRACKETS and (index + 1 == len(cells) or not cells[index + 1][0].isalnum()):
            cells[index] = _BRACKETS[cell][1]
    return cells
