"""Which row of a table is its header, and which column holds the text."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from langseam.formats.choosing import is_prose, key, listed, word_count
from langseam.formats.errors import Offer, Option, Unreadable, offering, samples_of
from langseam.formats.labels import are_languages
from langseam.formats.tables.added import ADDED, SPANS

Cells = Sequence[str]

_TEXT_NAMES = {
    "text", "body", "caption", "comment", "content", "full_text", "message", "post", "review", "sentence",
    "transcript", "transcription", "tweet", "utterance",
}  # fmt: skip
_LABEL_NAMES = ("language", "lang", "label", SPANS)
_TITLE_ROWS = 30
_NUMBER = re.compile(r"[-+$€£]?\d[\d.,:/ -]*%?")


class NamedColumns(NamedTuple):
    """The columns that the user named."""

    column: str | None = None
    labels: str | None = None
    by: str | None = None


class Columns(NamedTuple):
    names: Cells
    header: int  # its index among the rows, or -1 if there is none
    text: int
    labels: int | None
    fields: dict[str, int]  # the speaker, and what the summary is grouped by
    notes: tuple[str, ...]


class NoText(Unreadable):
    """No column is the one that was asked for, or could be. Another sheet may have it."""


def extent(cells: Cells) -> int:
    """How many cells there are, up to the last that is not empty."""
    return next((index for index in range(len(cells), 0, -1) if cells[index - 1].strip()), 0)


def find_header(rows: Sequence[Cells], column: str | None) -> tuple[int, bool]:
    """Its index, past any title, and whether it has the name of a text column. Some row must not be empty."""
    extents = [*map(extent, rows)]
    counts = Counter(filter(None, extents))
    usual = max(counts, key=lambda each: (counts[each], each))
    first = next(index for index, each in enumerate(extents) if each >= usual)
    names = {key(column)} if column and not column.isdigit() else _TEXT_NAMES
    for index, cells in enumerate(rows[: first + _TITLE_ROWS]):
        for place, name in enumerate(cells):
            # A title may be just such a name, and so may a cell below the header.
            if key(name) in names and extents[index] >= min(usual, 2):
                below = _column(rows[index + 1 :], place)
                if index <= first or names is not _TEXT_NAMES or is_prose(below):
                    return index, True
    return first, False


def looks_like_data(cells: Cells) -> bool:
    """A header may hold a survey's questions, but no other sentences."""
    return any(word_count(cell) >= 5 and not cell.rstrip().endswith(("?", ":", ")")) for cell in cells)


def choose(rows: Sequence[Cells], wanted: NamedColumns, header: int | None = None) -> Columns:
    """`rows` are the table's first. `header` is given where the format leaves no doubt about it."""
    if not any(map(extent, rows)):
        raise NoText("the table is empty")
    if header is None:
        header, named = find_header(rows, wanted.column)
        if not named and _is_no_header(rows[header], rows[header + 1 :]):
            if not (wanted.column or "").isdigit():
                refusal = NoText(
                    "the table seems to have no header row: add one, or give the number of the column that "
                    "has the text with --column"
                )
                raise offering(refusal, _offer([""] * max(map(len, rows)), rows))
            header = -1
    names = rows[header] if header >= 0 else [""] * max(map(len, rows))
    body = rows[header + 1 :]
    notes: tuple[str, ...] = ()
    try:
        text, others = (place_of(names, wanted.column), []) if wanted.column else _plain_choice(names, body)
    except Unreadable as error:
        raise offering(error, _offer(names, body)) from None
    if others:
        notes = (f'the text is taken from the column "{names[text]}", and not from {listed(others)}',)

    keys = [*map(key, names)]
    fields = {"speaker": keys.index("speaker")} if "speaker" in keys else {}
    if wanted.by and (key(wanted.by) in keys or key(wanted.by) not in ("file", "row", "sheet")):
        fields[key(wanted.by)] = place_of(names, wanted.by)
    found = (keys.index(name) for name in _LABEL_NAMES if name in keys)
    labelled = (place for place in found if keys[place] == SPANS or are_languages(_column(body, place)))
    labels = place_of(names, wanted.labels) if wanted.labels else next(labelled, None)
    return Columns(names, header, text, labels, fields, notes)


def _offer(names: Cells, body: Sequence[Cells]) -> Offer:
    counts, options = Counter(map(key, names)), []
    for place, name in enumerate(names):
        cells, number = _column(body, place), str(place + 1)
        if key(name) not in ADDED and (samples := samples_of(cells)):
            value = name if name.strip() and counts[key(name)] == 1 else number
            options.append(Option(value, name.strip() or f"Column {number}", samples, is_prose(cells)))
    return Offer("column", tuple(options))


def _is_no_header(first: Cells, body: Sequence[Cells]) -> bool:
    """Whether it has a sentence or a number, and no name over a column of numbers, nor a question."""
    following = next((cells for cells in body if extent(cells)), ())
    numbers = [[bool(_NUMBER.fullmatch(cell.strip())) for cell in cells] for cells in (first, following)]
    named = any(below and not here for here, below in zip(*numbers, strict=False))
    asks = sum("?" in cell for cell in first) > 1
    return not (named or asks) and (looks_like_data(first) or (any(numbers[0]) and numbers[0] == numbers[1]))


def _column(rows: Sequence[Cells], place: int) -> list[str]:
    return [cells[place] for cells in rows if place < len(cells)]


def place_of(names: Cells, wanted: str) -> int:
    places = [place for place, name in enumerate(names) if name == wanted]
    places = places or [place for place, name in enumerate(names) if key(name) == key(wanted)]
    if len(places) > 1:
        numbers = " or ".join(str(place + 1) for place in places)
        raise Unreadable(f'several columns are named "{wanted}": give the number of one, {numbers}')
    if not places and wanted.isdecimal() and 0 < int(wanted) <= len(names):
        return int(wanted) - 1
    if not places:
        raise NoText(f'it has no column "{wanted}": choose from {listed(filter(str.strip, names))}')
    return places[0]


def _plain_choice(names: Cells, body: Sequence[Cells]) -> tuple[int, list[str]]:
    """The text's column, and the names of any others that have sentences."""
    own = {place: _column(body, place) for place, name in enumerate(names) if key(name) not in ADDED}
    worded = [
        place for place, cells in own.items() if any(map(word_count, cells)) or key(names[place]) == "text"
    ]
    worded = worded or [*own]
    likely = [place for place in worded if key(names[place]) in _TEXT_NAMES or is_prose(own[place])] or worded
    plain = [place for place in likely if key(names[place]) == "text"] or likely
    if len(plain) == 1:
        return plain[0], [names[place] for place in likely if place != plain[0]]
    alike = len({key(names[place]) for place in plain}) < len(plain)
    choices = listed(
        names[place] if names[place].strip() and not alike else str(place + 1) for place in likely
    )
    refusal = Unreadable if any(is_prose(own[place]) for place in likely) else NoText
    raise refusal(f"say which column has the text, with --column: {choices}")
