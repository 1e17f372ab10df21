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


def cell_at(cells: Cells, place: int) -> str:
    return cells[place] if place < len(cells) else ""


def column_of(rows: Iterable[Cells], place: int) -> list[str]:
    """The cells at `place` that are not blank."""
    return [cells[place] for cells in rows if place < len(cells) and cells[place].strip()]


def extent(cells: Cells) -> int:
    """How many cells there are, up to the last that is not blank."""
    return next((index for index in range(len(cells), 0, -1) if cells[index - 1].strip()), 0)
