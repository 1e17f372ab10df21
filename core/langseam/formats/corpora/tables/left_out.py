"""Counts the words of a table that are not read: its other columns, and the rows above its data."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, zip_longest
from typing import Any, TypeVar

from langseam.formats.corpora.tables.added_columns import ADDED
from langseam.formats.corpora.tables.cells import Cells, cell_at, column_of
from langseam.formats.corpora.tables.columns import Columns
from langseam.formats.corpora.tables.header import Header, is_sentence
from langseam.formats.corpora.text_column import SAMPLE_ROWS, estimate_words, name_key
from langseam.formats.omissions import Omission, count_words
from langseam.formats.plain import FENCE

Row = TypeVar("Row", bound=tuple[Any, ...])  # its second item is its cells

_MOST_NAMES = 1000  # JSON may have a new key in every record
_CODE = re.compile(r"\S*[\d_@/]\S*|true|false|[a-z]{1,2}", re.IGNORECASE)


class UnreadColumns:
    """Counts the words in the columns that are not read, unless the user named the column to read."""

    def __init__(self, columns: Columns) -> None:
        self._columns = columns
        used = {columns.text, columns.labels, *columns.fields.values()}
        self._used = used | {index for index, name in enumerate(columns.names) if name_key(name) in ADDED}
        self._is_metadata: dict[str, bool] = {}
        self._words: Counter[str] = Counter()

    def counting(self, rows: Iterable[Row]) -> Iterator[Row]:
        """Yields `rows` unchanged, and counts their unread cells on the way."""
        remaining = iter(rows)
        while self._columns.text_choice and (batch := [*islice(remaining, SAMPLE_ROWS)]):
            for index, cells in enumerate(zip_longest(*[row[1] for row in batch], fillvalue="")):
                if index not in self._used:
                    name = cell_at(self._columns.names, index).strip()
                    self.add(f'the column "{name[:40]}"' if name else f"column {index + 1}", cells)
            yield from batch
        yield from remaining

    def add(self, place: str, cells: Sequence[str]) -> None:
        """Counts some `cells` of the column that messages call `place`.

        In a column of labels or identifiers, only sentences count.
        """
        if not (counts := Counter(filter(None, cells))):
            return
        if place not in self._is_metadata and len(self._is_metadata) >= _MOST_NAMES:
            self._words["further keys"] += count_words("\n".join(cells))
            return
        if place not in self._is_metadata:
            self._is_metadata[place] = are_metadata(counts)
        if self._is_metadata[place]:
            self._words[place] += count_words_in_sentences(counts)
        else:
            self._words[place] += count_words("\n".join(cells))

    @property
    def omissions(self) -> tuple[Omission, ...]:
        name = self._columns.names[self._columns.text].strip()
        chosen = f'"{name[:40]}"' if name else f"column {self._columns.text + 1}"
        remedy = f"the text is taken from {chosen}, unless you choose another with --column"
        counted = (+self._words).items()
        return tuple(Omission(place, words, remedy, self._columns.text_choice) for place, words in counted)


def count_words_in_sentences(counts: Counter[str]) -> int:
    """Returns the words of those cells that have three or more. `counts` has how often each cell occurs."""
    long = [cell for cell in counts if " " in cell or not cell.isascii()]
    return sum(counts[cell] * count_words(cell) for cell in long if estimate_words(cell) >= 3)


def are_metadata(counts: Counter[str]) -> bool:
    """Whether the cells in `counts` are labels, which recur, or nearly all identifiers, dates or links."""
    codes = sum(
        bool(_CODE.fullmatch(cell.strip())) or 3 * sum(map(str.isdigit, cell)) >= len(cell) for cell in counts
    )
    return 2 * len(counts) <= counts.total() or codes >= 0.9 * len(counts)


def left_out_above(rows: Sequence[Cells], header: Header, text: int) -> tuple[Omission, ...]:
    """Returns the omissions above the data: any title, and a header that may really be data.

    `rows` are the table's first rows, `header` was found in them, and `text` is the index of the column that
    is read.
    """
    title = "\n".join(cell for cells in rows[: header.start] for cell in cells if not FENCE.fullmatch(cell))
    name = header.names[text]
    is_statement = is_sentence(name, len(header.names)) and not name.rstrip().endswith(("?", ":", ")"))
    has_words = header.has_text_name or any(map(count_words, column_of(rows[header.end :], text)))
    is_guess = header.start < header.end and (header.is_guess or is_statement or not has_words)
    guessed = " ".join(header.names) if is_guess else ""
    found = (
        Omission("the title above the table", count_words(title), "to track it, move it into the table"),
        Omission(
            f"row {header.start + 1}",
            count_words(guessed),
            "it is taken for the header; if it is text, add a header above it",
        ),
    )
    return tuple(each for each in found if each.words)
