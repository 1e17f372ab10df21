"""A file with a token a line as a table: its header, its rows, and the columns that hold other words."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice

from langseam.formats.corpora.labels import are_languages
from langseam.formats.corpora.tables.added_columns import LANGUAGE
from langseam.formats.corpora.tables.cells import cell_at
from langseam.formats.corpora.text_column import SAMPLE_ROWS, name_key
from langseam.formats.corpora.tokens.token_columns import LABEL_NAMES, TOKEN_NAMES, TokenColumns, variety
from langseam.formats.corpora.tokens.token_lines import Lines, Row
from langseam.text.letters import LETTER

_OTHER_NAMES = ("label", "tag", "pos", "upos", "ner", "lemma", "gloss", "translation")
_MOST_TITLES = 4
_TAG = re.compile(r"[BIES]-\w+|O")
_CODE = re.compile(r"[BIES]-.*|.*[\d=_].*|[A-Z$.:-]{1,6}")  # such as B-Person, Case=Nom or PROPN


class TokenTable:
    """A token file's rows and the role of each column, which reading and marking both use.

    The roles are chosen from the first rows. `token` and `labels` are the indices of their columns.
    """

    def __init__(self, text: str, column: str | None = None, labels: str | None = None) -> None:
        """Parses `text`. `column` and `labels` are the user's names or numbers for those two columns."""
        self.lines = Lines(text)
        rows = [*islice((row for row in self.lines if row.cells), SAMPLE_ROWS)]
        first = _first_data_row(rows, [column, labels])
        self.header = rows[first - 1] if first else None
        self.titles, body = rows[: max(first - 1, 0)], rows[first:]  # titles stand above the header
        width = max((len(row.cells) for row in rows[len(self.titles) :]), default=1)
        names = [cell_at(self.header.cells if self.header else (), index).strip() for index in range(width)]
        # The first row opens a sentence even if it follows the header directly.
        self.sentence_count = sum(row.opens or row is body[0] for row in body)
        self.columns = TokenColumns(
            names, [row.cells for row in body], self.sentence_count > 1, column, labels
        )
        self.names, self._sample = names, self.columns.sample
        self.token, self.labels = self.columns.token, self.columns.labels
        self.lines.token = self.token

    def rows(self) -> Iterator[Row]:
        """Yields the rows and comments, without the header."""
        starts_sentence = self.columns.sentence_finder()
        for row in self.lines:
            if not row.cells:
                yield row
            elif not (self.header and row.number <= self.header.number):
                opens = starts_sentence(row.cells, row.opens)
                yield row if opens == row.opens else row._replace(opens=opens)

    def form(self, row: Row) -> str:
        """Returns the token of `row`, or "" for a comment or a row whose token is missing."""
        return cell_at(row.cells, self.token).strip()

    @property
    def has_doubtful_header(self) -> bool:
        """Whether the header could be a row of text, as `word` with its translation beside it is."""
        known = {*map(name_key, self.names)} & {*TOKEN_NAMES, *LABEL_NAMES, *_OTHER_NAMES}
        return (
            self.header is not None and len(known) < 2 and self.labels is None and not self.columns.dividing
        )

    def holds_text(self, index: int, cells: Mapping[str, int], tokens: Mapping[str, int]) -> bool:
        """Returns whether the column at `index` has words of its own, such as glosses, not tags or lemmas.

        `cells` and `tokens` count the values in that column and in the tokens' column.
        """
        lettered = {cell: count for cell, count in cells.items() if LETTER.search(cell)}
        words = {cell: count for cell, count in lettered.items() if not _CODE.fullmatch(cell)}
        if sum(words.values()) <= sum(lettered.values()) / 4 or are_languages(Counter(words).elements()):
            return False
        # A column that first occurs below the sample has no cells in it.
        sample = self._sample[index] if index < len(self._sample) else []
        pairs = zip(sample, self._sample[self.token], strict=False)
        are_lemmas = [form.lower().startswith(cell.lower()) for cell, form in pairs if cell in words]
        # Tags come from a small set, so they repeat far more than the tokens do.
        is_varied = len(words) / sum(words.values()) >= 0.4 * len(tokens) / (sum(tokens.values()) or 1)
        return is_varied and sum(are_lemmas) <= len(are_lemmas) / 3

    def is_word_list(self) -> bool:
        """Whether the columns hold only words and numbers, as in a list of words with their translations."""
        counts = [*map(Counter, self._sample)]
        others = [
            index for index in range(len(counts)) if index != self.token and variety(self._sample[index])
        ]
        return bool(others) and all(
            self.holds_text(index, counts[index], counts[self.token]) for index in others
        )

    def ends_with_tags(self) -> bool:
        """Whether the last column holds languages, or named-entity tags such as B-PER."""
        cells = self._sample[-1]
        tags = sum(bool(_TAG.fullmatch(cell)) for cell in cells)
        return tags >= 0.9 * len(cells) or self.labels == len(self.names) - 1

    def title(self, index: int) -> str:
        """Returns what a message calls the column at `index`."""
        name = cell_at(self.names, index)
        return f'the column "{name}"' if name else f"column {index + 1}"


def _first_data_row(rows: list[Row], requested: list[str | None]) -> int:
    """The index of the row below the header, or 0 if there is no header."""
    given = {name_key(name) for name in requested if name and not name.isdecimal()}
    names = [[*map(name_key, row.cells)] for row in rows[: _MOST_TITLES + 1]]
    known = [{*each} & {*TOKEN_NAMES, *given} | {*each[1:]} & {*LABEL_NAMES, *_OTHER_NAMES} for each in names]
    for index, each in enumerate(known):
        if LANGUAGE in each or (len(each) > 1 and (index == 0 or each & {*LABEL_NAMES, *given})):
            return index + 1
    if not rows or len(first := names[0]) < 2:
        return 0
    for index, name in enumerate(first if len(rows) > 2 else ()):  # a name above a column of numbers
        if (
            not any(map(str.isdecimal, first))
            and name
            and all(cell_at(row.cells, index).isdecimal() for row in rows[1:])
        ):
            return 1
    if not known[0]:
        return 0
    # The first token may just happen to be "word", with a label that recurs below.
    recurs = any(name_key(row.cells[-1]) == first[-1] for row in rows[1:])
    return int(not (recurs or are_languages(first[-1:]) or any(map(str.isdecimal, first))))
