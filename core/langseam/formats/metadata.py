"""Collects what a file says about its parts besides their text, such as a table's other columns."""

from array import array
from collections.abc import Mapping, Sequence
from itertools import zip_longest

import numpy as np

from langseam.boundaries import Offsets

# For formats in which each record may have names of its own, as JSON's keys and CoNLL-U's comments do.
MOST_FIELDS = 200
_BATCH = 1000  # rows


class MetadataBuilder:
    """Collects rows of named values. Each row holds from its offset in the text up to the next row's."""

    def __init__(self) -> None:
        self._starts = array("q")
        self._fields: dict[str, list[str]] = {}
        self._columns: Mapping[str, int] = {}
        self._waiting: list[Sequence[str]] = []

    def add_row(self, start: int, columns: Mapping[str, int], cells: Sequence[str]) -> None:
        """Adds a row of `cells` at the offset `start`. `columns` has the index of each field's cell."""
        if len(self._waiting) == _BATCH or (columns is not self._columns and columns != self._columns):
            self._take_waiting()
        self._columns = columns
        self._starts.append(start)
        self._waiting.append(cells)

    def add(self, start: int, values: Mapping[str, str]) -> None:
        """Adds `values`, by their fields' names, at the offset `start`. Other fields are blank there."""
        self.add_row(start, {name: index for index, name in enumerate(values)}, [*values.values()])

    def finish(self) -> tuple[Offsets, dict[str, list[str]]]:
        """Returns the rows' offsets, and for each field a list with its value in each row."""
        self._take_waiting()
        for values in self._fields.values():
            values += [""] * (len(self._starts) - len(values))
        return np.array(self._starts if self._fields else [], np.int64), self._fields

    def _take_waiting(self) -> None:
        """Turns the waiting rows into columns, which is much faster than appending cell by cell."""
        columns = [*zip_longest(*self._waiting, fillvalue="")]
        first = len(self._starts) - len(self._waiting)
        for name, index in self._columns.items() if self._waiting else ():
            values = self._fields.setdefault(name, [])
            if index < len(columns):
                shared = {cell: cell.strip() for cell in {*columns[index]}}  # equal values are stored once
                values += [""] * (first - len(values))
                values += map(shared.__getitem__, columns[index])
        self._waiting.clear()
