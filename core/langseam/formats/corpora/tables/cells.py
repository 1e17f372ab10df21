"""The cells of a table, whatever format they came from."""

from collections.abc import Iterable, Sequence

Cells = Sequence[str]


class Tokens(str):
    """A cell that holds a list of strings. As a string, it is its items with spaces between them."""

    items: list[str]

    def __new__(cls, items: list[str]) -> "Tokens":
        cell = super().__new__(cls, " ".join(items))
        cell.items = items
        return cell


def cell_at(cells: Cells, index: int) -> str:
    """Returns the one of `cells` at `index`, or "" if the row is too short."""
    return cells[index] if index < len(cells) else ""


def column_of(rows: Iterable[Cells], index: int) -> list[str]:
    """Returns the cells of `rows` at `index` that are not blank."""
    return [cells[index] for cells in rows if index < len(cells) and cells[index].strip()]


def filled_width(cells: Cells) -> int:
    """Returns the number of `cells` up to the last that is not blank."""
    return next((index for index in range(len(cells), 0, -1) if cells[index - 1].strip()), 0)
