"""Chooses the column of a table that holds the text, and those with its speakers and labels."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from langseam.formats.corpora.labels import are_languages
from langseam.formats.corpora.tables.added_columns import ADDED, SPANS
from langseam.formats.corpora.tables.cells import Cells, Tokens, column_of, extent
from langseam.formats.corpora.tables.header import TEXT_NAMES, Header, find_header
from langseam.formats.corpora.text_column import is_prose, key, listed, word_count
from langseam.formats.errors import Offer, Option, Unreadable, offering, samples_of

_LABEL_NAMES = ("language", "lang", "label")
_MOST_OFFERED = 200


class NamedColumns(NamedTuple):
    """The columns that the user named."""

    column: str | None = None
    labels: str | None = None
    by: str | None = None


class Column(NamedTuple):
    path: tuple[str, ...]  # its name, or in JSON the keys that lead to it
    sample: list[str]  # its first cells that are not blank

    @property
    def name(self) -> str:
        return ".".join(self.path)

    @property
    def key(self) -> str:
        return key(self.path[-1])

    @property
    def is_prose(self) -> bool:
        # A list of tags, one for each token, has few different items.
        return is_prose(" ".join({*each.items}) if isinstance(each, Tokens) else each for each in self.sample)


class Columns(NamedTuple):
    """What each column is used for. The numbers are indices of `names`."""

    names: Cells
    text: int
    labels: int | None
    spans: int | None  # those of an earlier marking
    fields: dict[str, int]  # the speaker, and what the summary is grouped by
    offer: Offer | None  # the columns to choose among, unless the user chose


class NoText(Unreadable):
    """No column is the one that was asked for, or clearly holds the text. Another sheet may have it."""


def choose_in_rows(rows: Sequence[Cells], wanted: NamedColumns) -> tuple[Header, Columns]:
    """The header and the columns of a table that starts with `rows`."""
    if not any(map(extent, rows)):
        raise NoText("the table is empty")
    header = find_header(rows, wanted.column)
    body = rows[header.end :]
    columns = [Column((name,), column_of(body, place)) for place, name in enumerate(header.names)]
    return header, choose(columns, wanted)


def choose(columns: Sequence[Column], wanted: NamedColumns) -> Columns:
    names = [column.name for column in columns]
    try:
        text = place_of(names, wanted.column) if wanted.column else _likeliest(columns)
    except Unreadable as error:
        raise offering(error, _offer(columns)) from None

    # In JSON these are the keys beside the text and those of the objects that hold it. The nearest wins.
    parent = columns[text].path[:-1]
    near = [place for place, each in enumerate(columns) if each.path[:-1] == parent[: len(each.path) - 1]]
    near.sort(key=lambda place: (len(columns[place].path), -place))
    places = {columns[place].key: place for place in near}
    fields = {"speaker": places["speaker"]} if "speaker" in places else {}
    if wanted.by and (key(wanted.by) in map(key, names) or key(wanted.by) not in ("file", "row", "sheet")):
        fields[key(wanted.by)] = place_of(names, wanted.by)
    labels = place_of(names, wanted.labels) if wanted.labels else _labels(columns, places, text)
    return Columns(names, text, labels, places.get(SPANS), fields, None if wanted.column else _offer(columns))


def place_of(names: Cells, wanted: str) -> int:
    """The index of the column with this name, or with this number counted from 1."""
    places = [place for place, name in enumerate(names) if name == wanted]
    places = places or [place for place, name in enumerate(names) if key(name) == key(wanted)]
    if len(places) > 1:
        numbers = " or ".join(str(place + 1) for place in places)
        raise Unreadable(f'several columns are named "{wanted}": give the number of one, {numbers}')
    if not places and wanted.isdecimal() and 0 < int(wanted) <= len(names):
        return int(wanted) - 1
    if not places:
        choices = listed(filter(str.strip, names)) or f"the numbers 1 to {len(names)}"
        raise NoText(f'it has no column "{wanted}": choose from {choices}')
    return places[0]


def _likeliest(columns: Sequence[Column]) -> int:
    """The column named "text". Failing that, the one with the most words, if it has no close rival."""
    own = {place: each for place, each in enumerate(columns) if each.key not in ADDED}
    words = {place: sum(map(word_count, each.sample)) for place, each in own.items()}
    worded = [place for place, each in own.items() if words[place] or key(each.name) == "text"] or [*own]
    if not worded:
        raise NoText("it holds no text")
    prose = {place for place in worded if own[place].is_prose}
    named = {place for place in worded if own[place].key in TEXT_NAMES}
    # What lies deeper in JSON than a text is about that text, such as its hashtags or its author.
    if depth := min((len(own[place].path) for place in prose & named), default=0):
        worded = [place for place in worded if len(own[place].path) <= depth]
    likely = [place for place in worded if place in prose or place in named] or worded
    are_texts = (place for place in likely if own[place].key == "text")
    texts = [place for place in are_texts if place in prose or len(own[place].path) == 1]
    if len(texts) == 1:
        return texts[0]
    longest = max(worded, key=words.__getitem__)
    if likely == [longest] or named.intersection(likely) == {longest}:
        return longest
    if len(likely) == 1 and likely[0] in named:
        return likely[0]
    choices = listed(_values(columns, sorted({*likely, longest})))
    raise NoText(f"say which column has the text, with --column: {choices}")


def _labels(columns: Sequence[Column], places: dict[str, int], text: int) -> int | None:
    """The column of languages. For a list of tokens it is a list too, under any name."""
    if any(isinstance(cell, Tokens) for cell in columns[text].sample):
        for place in sorted({*places.values()} - {text}):
            cells = (cell for cell in columns[place].sample if isinstance(cell, Tokens))
            if are_languages(label for cell in cells for label in cell.items):
                return place
    for place in (places[name] for name in _LABEL_NAMES if name in places):
        if are_languages(columns[place].sample):
            return place
    others = (place for place, each in enumerate(columns) if place != text and each.key not in ADDED)
    beside = (place for place in others if columns[place].path[:-1] == columns[text].path[:-1])
    return next(
        (place for place in beside if _are_surely_languages(columns[place].sample)), places.get(SPANS)
    )


def _are_surely_languages(cells: Sequence[str]) -> bool:
    """For a column whose name does not say so. "DE" may be a country, and "no" an answer."""
    counts = Counter(cell for cell in cells if len(cell) < 30 and not cell.isupper() and key(cell) != "no")
    if len(counts) > max(len(cells) / 2, 3):
        return False
    return sum(count for cell, count in counts.items() if are_languages([cell])) >= 0.7 * len(cells) > 0


def _values(columns: Sequence[Column], places: Iterable[int]) -> list[str]:
    """What to give as `--column` for each of these: its name if no other has it, or else its number."""
    counts = Counter(key(column.name) for column in columns)
    names = ((place, columns[place].name) for place in places)
    return [name if name.strip() and counts[key(name)] == 1 else str(place + 1) for place, name in names]


def _offer(columns: Sequence[Column]) -> Offer:
    places = [place for place, each in enumerate(columns) if each.sample and each.key not in ADDED]
    if len(places) > _MOST_OFFERED:
        places = sorted(sorted(places, key=lambda place: not columns[place].is_prose)[:_MOST_OFFERED])
    options = []
    for place, value in zip(places, _values(columns, places), strict=True):
        column = columns[place]
        label = column.name.strip() or f"Column {place + 1}"
        options.append(Option(value, label, samples_of(column.sample), column.is_prose))
    return Offer("column", tuple(options))
