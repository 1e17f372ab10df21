"""Chooses the column of a table that holds the text, and those with its speakers and labels."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from langseam.formats.corpora.labels import are_languages
from langseam.formats.corpora.tables.added_columns import ADDED, SPANS
from langseam.formats.corpora.tables.cells import Cells, Tokens, column_of, filled_width
from langseam.formats.corpora.tables.header import TEXT_NAMES, Header, find_header
from langseam.formats.corpora.text_column import estimate_words, is_prose, name_key, quoted_list
from langseam.formats.errors import TextChoice, TextOption, Unreadable, samples_of, with_text_choice

_LABEL_NAMES = ("language", "lang", "label")
_MOST_OFFERED = 200


class NamedColumns(NamedTuple):
    """The columns that the user named."""

    column: str | None = None
    labels: str | None = None


class Column(NamedTuple):
    """A column's name and first cells, from which its role is guessed."""

    path: tuple[str, ...]  # its name, or in JSON the keys that lead to it
    sample: list[str]  # its first cells that are not blank

    @property
    def name(self) -> str:
        return ".".join(self.path)

    @property
    def key(self) -> str:
        return name_key(self.path[-1])

    @property
    def is_prose(self) -> bool:
        # A list of tags, one for each token, has few different items.
        return is_prose(" ".join({*each.items}) if isinstance(each, Tokens) else each for each in self.sample)


class Columns(NamedTuple):
    """What each column is used for. The numbers are indices of `names`."""

    names: Cells
    text: int
    labels: int | None
    spans: int | None  # the spans that an earlier marking wrote
    fields: dict[str, int]  # those that exports show, such as the speaker
    text_choice: TextChoice | None  # the columns to choose among, unless the user chose

    @property
    def metadata(self) -> dict[str, int]:
        """The other columns, by name. One with no name, or with an earlier one's, goes by its number."""
        found: dict[str, int] = {}
        for index, name in enumerate(map(str.strip, self.names)):
            if index not in (self.text, self.spans, *self.fields.values()):
                found[name if name and name not in found else str(index + 1)] = index
        return found


class NoSuitableColumn(Unreadable):
    """No column is the one that was asked for, or clearly holds the text. Another sheet may have it."""


def choose_in_rows(rows: Sequence[Cells], requested: NamedColumns) -> tuple[Header, Columns]:
    """Finds the header and the columns' roles in a table's first `rows`. `requested` is as for `choose`."""
    if not any(map(filled_width, rows)):
        raise NoSuitableColumn("the table is empty")
    header = find_header(rows, requested.column)
    body = rows[header.end :]
    columns = [Column((name,), column_of(body, index)) for index, name in enumerate(header.names)]
    return header, choose(columns, requested)


def choose(columns: Sequence[Column], requested: NamedColumns) -> Columns:
    """Finds the role of each of `columns`. `requested` has any that the user named. Others are guessed."""
    names = [column.name for column in columns]
    try:
        text = find_column(names, requested.column) if requested.column else _guess_text_column(columns)
    except Unreadable as error:
        raise with_text_choice(error, _text_choice(columns)) from None

    # In JSON these are the keys beside the text and those of the objects that hold it. The nearest wins.
    parent = columns[text].path[:-1]
    near = [index for index, each in enumerate(columns) if each.path[:-1] == parent[: len(each.path) - 1]]
    near.sort(key=lambda index: (len(columns[index].path), -index))
    indices = {columns[index].key: index for index in near}
    fields = {"speaker": indices["speaker"]} if "speaker" in indices else {}
    labels = (
        find_column(names, requested.labels)
        if requested.labels
        else _guess_label_column(columns, indices, text)
    )
    return Columns(
        names, text, labels, indices.get(SPANS), fields, None if requested.column else _text_choice(columns)
    )


def find_column(names: Cells, requested: str) -> int:
    """Returns the index among `names` of the column `requested`, which is a name or a number counted from 1.

    An exact name is tried first, then a name as `name_key` simplifies it, and then a number.

    Raises:
        NoSuitableColumn: If none matches.
        Unreadable: If several have that name.
    """
    indices = [index for index, name in enumerate(names) if name == requested]
    indices = indices or [index for index, name in enumerate(names) if name_key(name) == name_key(requested)]
    if len(indices) > 1:
        numbers = " or ".join(str(index + 1) for index in indices)
        raise Unreadable(f'several columns are named "{requested}": give the number of one, {numbers}')
    if not indices and requested.isdecimal() and 0 < int(requested) <= len(names):
        return int(requested) - 1
    if not indices:
        choices = quoted_list(filter(str.strip, names)) or f"the numbers 1 to {len(names)}"
        raise NoSuitableColumn(f'it has no column "{requested}": choose from {choices}')
    return indices[0]


def _guess_text_column(columns: Sequence[Column]) -> int:
    """Returns the column named "text", or else the one with the most words, if it has no close rival."""
    own = {index: each for index, each in enumerate(columns) if each.key not in ADDED}
    words = {index: sum(map(estimate_words, each.sample)) for index, each in own.items()}
    worded = [index for index, each in own.items() if words[index] or name_key(each.name) == "text"] or [*own]
    if not worded:
        raise NoSuitableColumn("it holds no text")
    prose = {index for index in worded if own[index].is_prose}
    named = {index for index in worded if own[index].key in TEXT_NAMES}
    # What lies deeper in JSON than a text is about that text, such as its hashtags or its author.
    if depth := min((len(own[index].path) for index in prose & named), default=0):
        worded = [index for index in worded if len(own[index].path) <= depth]
    likely = [index for index in worded if index in prose or index in named] or worded
    are_texts = (index for index in likely if own[index].key == "text")
    texts = [index for index in are_texts if index in prose or len(own[index].path) == 1]
    if len(texts) == 1:
        return texts[0]
    longest = max(worded, key=words.__getitem__)
    if likely == [longest] or named.intersection(likely) == {longest}:
        return longest
    if len(likely) == 1 and likely[0] in named:
        return likely[0]
    choices = quoted_list(_option_values(columns, sorted({*likely, longest})))
    raise NoSuitableColumn(f"say which column has the text, with --column: {choices}")


def _guess_label_column(columns: Sequence[Column], indices: dict[str, int], text: int) -> int | None:
    """Returns the column of languages. For a list of tokens it is a list too, under any name."""
    if any(isinstance(cell, Tokens) for cell in columns[text].sample):
        for index in sorted({*indices.values()} - {text}):
            cells = (cell for cell in columns[index].sample if isinstance(cell, Tokens))
            if are_languages(label for cell in cells for label in cell.items):
                return index
    for index in (indices[name] for name in _LABEL_NAMES if name in indices):
        if are_languages(columns[index].sample):
            return index
    others = (index for index, each in enumerate(columns) if index != text and each.key not in ADDED)
    beside = (index for index in others if columns[index].path[:-1] == columns[text].path[:-1])
    return next(
        (index for index in beside if _are_surely_languages(columns[index].sample)), indices.get(SPANS)
    )


def _are_surely_languages(cells: Sequence[str]) -> bool:
    """A stricter test, for a column with another name: "DE" may be a country, and "no" an answer."""
    counts = Counter(
        cell for cell in cells if len(cell) < 30 and not cell.isupper() and name_key(cell) != "no"
    )
    if len(counts) > max(len(cells) / 2, 3):
        return False
    return sum(count for cell, count in counts.items() if are_languages([cell])) >= 0.7 * len(cells) > 0


def _option_values(columns: Sequence[Column], indices: Iterable[int]) -> list[str]:
    """Returns what to give as `--column` for each: its name if no other has it, or else its number."""
    counts = Counter(name_key(column.name) for column in columns)
    names = ((index, columns[index].name) for index in indices)
    return [name if name.strip() and counts[name_key(name)] == 1 else str(index + 1) for index, name in names]


def _text_choice(columns: Sequence[Column]) -> TextChoice:
    indices = [index for index, each in enumerate(columns) if each.sample and each.key not in ADDED]
    if len(indices) > _MOST_OFFERED:
        indices = sorted(sorted(indices, key=lambda index: not columns[index].is_prose)[:_MOST_OFFERED])
    options = []
    for index, value in zip(indices, _option_values(columns, indices), strict=True):
        column = columns[index]
        label = column.name.strip() or f"Column {index + 1}"
        options.append(TextOption(value, label, samples_of(column.sample), column.is_prose))
    return TextChoice("column", tuple(options))
