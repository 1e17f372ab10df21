"""Turns offsets into line and column numbers. A line ends at LF, CRLF or CR."""

import numpy as np

from langseam.result import Rows
from langseam.runtime.jit import inner, lean_kernel
from langseam.text.codes import Codes

LF, CR = 10, 13


@inner
def _advance(codes: Codes, start: int, end: int, line: int, column: int) -> tuple[int, int]:
    """Returns the line and column of `end`, given the `line` and `column` of `start`."""
    stretch = codes[start:end]
    following = codes[start + 1 : end + 1]
    ends = np.int32(0)
    for index in range(len(following)):  # free of branches, so that it vectorises
        is_end = (stretch[index] == LF) | ((stretch[index] == CR) & (following[index] != LF))
        ends = np.int32(ends + is_end)
    if len(following) < len(stretch):
        ends = np.int32(ends + ((stretch[-1] == LF) | (stretch[-1] == CR)))
    if ends == 0:
        return line, column + end - start
    last = end - 1
    while codes[last] != LF and (codes[last] != CR or (last + 1 < len(codes) and codes[last + 1] == LF)):
        last -= 1
    return line + int(ends), end - last


@lean_kernel
def locate(rows: Rows, codes: Codes, start: int, end: int, line: int, column: int) -> tuple[int, int]:
    """Fills in the line and column at which each of `rows` starts, and returns those of `end`.

    Args:
        rows: Spans in order, whose starts are offsets into `codes` from `start` to `end`.
        codes: The text.
        start: The offset to count from.
        end: The offset to count to.
        line: The line of `start`.
        column: The column of `start`.
    """
    for index in range(len(rows)):
        row = rows[index]
        line, column = _advance(codes, start, row["start"], line, column)
        row["line"], row["column"] = line, column
        start = row["start"]
    return _advance(codes, start, end, line, column)
