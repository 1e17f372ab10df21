"""Finds a table's header row, or that it has none."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from langseam.formats.corpora.tables.added_columns import ADDED
from langseam.formats.corpora.tables.cells import Cells, column_of, filled_width
from langseam.formats.corpora.text_column import estimate_words, is_prose, name_key
from langseam.text.unspaced import UNSPACED_PHRASE

TEXT_NAMES = {
    "text", "body", "caption", "comment", "content", "full_text", "message", "post", "review", "selftext",
    "sentence", "speech", "texts", "tokens", "transcript", "transcription", "tweet", "utterance", "words",
}  # fmt: skip

_MOST_TITLE_ROWS = 30
_MISSING_VALUES = ("na", "n/a", "nan", "null", "none")
_DIGITS, _LETTERS = re.compile(r"[-+]?\d+(?:[.,]\d+)*"), re.compile(r"[^\W\d_]+")
_SENTENCE_END = re.compile(rf"[.!?…。！？؟।]\W*\Z|{UNSPACED_PHRASE.pattern}")
# Qualtrics and SurveyMonkey put one or two more rows of header under the first. The last has such a cell.
_SURVEY_HEADER = re.compile(r"""\{["']ImportId["']|ResponseID\Z|Open-Ended Response\Z""")


class Header(NamedTuple):
    """A table's column names, and the rows that its header takes up."""

    names: Cells  # they are "" if the table has no header
    start: int  # the index of the header's first row. Any rows above it are a title.
    end: int  # the index of the first row of data. It equals `start` if there is no header.
    has_text_name: bool = False  # whether it has the name that was asked for, or one such as "text"
    is_guess: bool = False  # whether it may just as well be the first row of data


def find_header(rows: Sequence[Cells], column: str | None) -> Header:
    """Finds the header among a table's first `rows`, of which at least one has a cell.

    `column` is the name or number that the user gave for the text.
    """
    extents = [*map(filled_width, rows)]
    counts = Counter(filter(None, extents))
    usual = max(counts, key=lambda each: (counts[each], each))
    first = next(index for index, each in enumerate(extents) if each >= usual)
    asked_for = name_key(column) if column and not column.isdigit() else None
    for index, cells in enumerate(rows[: first + _MOST_TITLE_ROWS]):
        if extents[index] < min(usual, 2):  # a title may be just the word "Text"
            continue
        if asked_for in map(name_key, cells) if asked_for else _names_the_text(rows, index, first):
            return Header(cells, index, _end_of_header(rows, index), has_text_name=True)
    end = _end_of_header(rows, first)
    is_header = True if end > first + 1 else _is_header(rows[first], rows[end:])
    if is_header is False:
        # A narrow row just above the others may be data that lacks its last cells.
        while first and any(is_sentence(cell, 1) for cell in rows[first - 1]):
            first -= 1
        return Header(_names_without_header(rows), first, first)
    return Header(rows[first], first, end, is_guess=is_header is None)


def with_row_names(rows: list[Cells], column: str | None) -> list[Cells]:
    """Returns `rows`, with an empty first cell added to a header that has none over the row names.

    R writes tables in that way. `column` is the name that the user gave for the text.
    """
    header, *body = rows or [()]
    body = [cells for cells in body if cells]
    if not (header and body) or any(len(cells) != len(header) + 1 for cells in body):
        return rows
    are_names = len({cells[0] for cells in body}) == len(body) and not is_prose(column_of(body, 0))
    # Neither a title over the real header, nor a text that was cut at a comma.
    is_title = " " in "".join(header) or {*TEXT_NAMES, name_key(column or "\0")} & {*map(name_key, body[0])}
    is_cut = any(cells[-1].startswith(" ") for cells in body) or not column_of(body, len(header))
    return [["", *header], *rows[1:]] if are_names and not (is_title or is_cut) else rows


def _names_the_text(rows: Sequence[Cells], index: int, first_full_row: int) -> bool:
    """Whether the row has a name such as "text". A cell of data may be such a word too."""
    cells = rows[index]
    indices = [column_index for column_index, name in enumerate(cells) if name_key(name) in TEXT_NAMES]
    if not indices:
        return False
    below = [each for each in rows[index + 1 :] if each != cells]  # joined files repeat their header
    columns = [(cells[column_index], column_of(below, column_index)) for column_index in indices]
    if index <= first_full_row:  # unless it is one of a column's labels
        return any(name not in values or is_prose(values) for name, values in columns)
    follows_title = filled_width(rows[index - 1]) < min(filled_width(cells), 2)
    # A heading over a group of columns fills only the first of its cells.
    follows_headings = index == first_full_row + 1 and _has_gaps(rows[index - 1]) and not _has_gaps(cells)
    may_be_header = follows_title or (follows_headings and bool(_is_header(cells, below)))
    return may_be_header and any(is_prose(values) for _, values in columns)


def _has_gaps(cells: Cells) -> bool:
    """Whether a blank cell follows the first one and precedes a filled one."""
    return not all(map(str.strip, cells[1 : filled_width(cells)]))


def _end_of_header(rows: Sequence[Cells], start: int) -> int:
    further = islice((index for index in range(start + 1, len(rows)) if filled_width(rows[index])), 2)
    return 1 + max((index for index in further if any(map(_SURVEY_HEADER.match, rows[index]))), default=start)


def _is_header(cells: Cells, below: Sequence[Cells]) -> bool | None:
    """Whether a row is unlike those below it, or None if that is unclear."""
    every = ((cell.strip(), [*map(str.strip, column_of(below, index))]) for index, cell in enumerate(cells))
    if not (columns := [(cell, values) for cell, values in every if values]):
        return False if any(is_sentence(cell, len(cells)) for cell in cells) else None
    coded = [(cell, {*map(_shape, values)}) for cell, values in columns if _are_codes(values)]
    if any(_is_name_over_codes(cell, shapes) for cell, shapes in coded):
        return True
    is_like_the_codes = any(_shape(cell) in shapes for cell, shapes in coded)
    if is_like_the_codes or any(cell in values for cell, values in columns):
        return False
    has_sentence = any(is_sentence(cell, len(cells)) and is_prose(values) for cell, values in columns)
    # pandas leaves the cell over its index empty. A label that no other row has is likely the column's name.
    is_unlike = any(not cell for cell, _ in coded) or any(
        cell and 10 <= len(values) >= 5 * len({*values}) for cell, values in columns
    )
    if is_unlike or sum("?" in cell for cell in cells) > 1:  # the latter are a survey's questions
        return None if has_sentence else True
    if has_sentence:
        return False
    words = {word for cell in cells for word in _LETTERS.findall(cell.casefold())}
    return True if words & TEXT_NAMES else None


def _are_codes(values: Sequence[str]) -> bool:
    """Whether nearly all are numbers, dates or identifiers."""
    codes = sum(estimate_words(value) < 3 and bool(_DIGITS.search(value)) for value in values)
    return codes >= 0.9 * len(values)


def _shape(code: str) -> str:
    """The same for "doc7" and "doc12", or for any two dates in one style."""
    return _LETTERS.sub("a", _DIGITS.sub("0", code))


def _is_name_over_codes(cell: str, shapes: set[str]) -> bool:
    if not _LETTERS.search(cell) or cell.casefold() in _MISSING_VALUES or _shape(cell) in shapes:
        return False
    return not _DIGITS.search(cell) or not any("a" in shape for shape in shapes)


def is_sentence(cell: str, width: int) -> bool:
    """Returns whether `cell`, in a row of this `width`, is too long for a name or ends like a sentence."""
    return estimate_words(cell) >= (5 if width > 1 else 3) or bool(_SENTENCE_END.search(cell))


def _names_without_header(rows: Sequence[Cells]) -> list[str]:
    """Only the columns of an earlier marking have names. They are known by the spans in the last."""
    names = [""] * max(map(len, rows))
    spans = column_of(rows, len(names) - 1)
    if len(names) > len(ADDED) and spans and all(each.startswith(('[{"start": ', "[]")) for each in spans):
        names[-len(ADDED) :] = ADDED
    return names
