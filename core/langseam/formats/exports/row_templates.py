"""Formats CSV or JSON rows from columns of values, which is faster than formatting a row at a time."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

ColumnValues = Sequence[Any] | NDArray[Any]

as_json = json.JSONEncoder(ensure_ascii=False).encode

_THOUSANDTHS = np.array([f"{each / 1000:.3f}" for each in range(1001)], object)


def as_list(column: ColumnValues) -> Sequence[Any]:
    """Returns `column` as a sequence of Python values."""
    return column.tolist() if isinstance(column, np.ndarray) else column


def fill_template(template: str, *columns: ColumnValues) -> str:
    """Returns `template` repeated for each row, with its `%` fields filled from `columns`, one each."""
    values: list[Any] = [None] * (len(columns) * len(columns[0]))
    for place, column in enumerate(columns):
        values[place :: len(columns)] = as_list(column)
    return template * len(columns[0]) % tuple(values)


def literal(text: str) -> str:
    """Returns `text` escaped, so that a row template holds it as it is."""
    return text.replace("%", "%%")


def three_decimals(shares: NDArray[np.float64]) -> NDArray[np.object_]:
    """Returns `shares`, which are numbers from 0 to 1, as strings with three decimal places."""
    return _THOUSANDTHS.take(np.rint(1000 * shares).astype(np.int64))


def json_objects(columns: Mapping[str, ColumnValues], separator: str) -> str:
    """Returns a JSON object for each row of the named `columns`, joined by `separator`."""
    members = ", ".join(f"{literal(as_json(name))}: %s" for name in columns)
    objects = fill_template(f"{{{members}}}{separator}", *map(_json_values, columns.values()))
    return objects.removesuffix(separator)


def _json_values(column: ColumnValues) -> ColumnValues:
    if isinstance(column, np.ndarray) and column.dtype.kind in "if":
        return column
    # One call for them all. JSON escapes any line end within a value.
    return json.dumps(as_list(column), ensure_ascii=False, separators=("\n", ""))[1:-1].split("\n")


def encode_json(piece: str) -> bytes:
    """Returns a `piece` of JSON in UTF-8, with Unicode's other line separators escaped."""
    # Some readers of JSON Lines also end a line at these three.
    piece = piece.replace("\x85", "\\u0085").replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")
    return piece.encode(errors="replace")
