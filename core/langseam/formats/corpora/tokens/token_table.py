"""The columns of a file with a token a line: the header, the tokens, their labels, and any other words."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, pairwise

from langseam.formats.corpora.labels import are_languages
from langseam.formats.corpora.tables.added_columns import LANGUAGE
from langseam.formats.corpora.tables.cells import cell_at
from langseam.formats.corpora.tables.columns import find_column
from langseam.formats.corpora.text_column import SAMPLE_ROWS, name_key
from langseam.formats.corpora.tokens.token_lines import Lines, Row
from langseam.formats.errors import TextChoice, TextOption, Unreadable, samples_of, with_text_choice
from langseam.text.letters import LETTER

_TOKEN_NAMES = ("token", "tokens", "word", "words", "form", "text")
_LABEL_NAMES = ("lang", "language", "langid", "lang_id", "lid", LANGUAGE)
_OTHER_NAMES = ("label", "tag", "pos", "upos", "ner", "lemma", "gloss", "translation")
_SENTENCE_NAME = re.compile(r"sent(?:ence)?[ _]?(?:id|no|#)?")
_MOST_TITLES = 4
_DIGIT = re.compile(r"\d")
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
        self.names = [
            cell_at(self.header.cells if self.header else (), index).strip() for index in range(width)
        ]
        self._sample = [[cell_at(row.cells, index).strip() for row in body] for index in range(width)]
        try:
            self.token = find_column(self.names, column) if column else self._token_column()
        except Unreadable as error:
            raise with_text_choice(error, self.text_choice()) from None
        self.lines.token = self.token
        self.labels = find_column(self.names, labels) if labels else self._label_column()
        # The first row opens a sentence even if it follows the header directly.
        self.sentence_count = sum(row.opens or row is body[0] for row in body)
        self._sentence = self._sentence_column()

    def rows(self) -> Iterator[Row]:
        """Yields the rows and comments, without the header."""
        sentence = None
        for row in self.lines:
            if self.header and row.cells and row.number <= self.header.number:
                continue
            if self._sentence is not None and row.cells:
                earlier, sentence = sentence, cell_at(row.cells, self._sentence).strip() or sentence
                row = row._replace(opens=sentence != earlier)
            yield row

    def form(self, row: Row) -> str:
        """Returns the token of `row`, or "" for a comment or a row whose token is missing."""
        return cell_at(row.cells, self.token).strip()

    @property
    def has_doubtful_header(self) -> bool:
        """Whether the header could be a row of text, as `word` with its translation beside it is."""
        known = {*map(name_key, self.names)} & {*_TOKEN_NAMES, *_LABEL_NAMES, *_OTHER_NAMES}
        return self.header is not None and len(known) < 2 and self.labels is None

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
            index for index in range(len(counts)) if index != self.token and _variety(self._sample[index])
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

    def text_choice(self) -> TextChoice:
        """Returns the columns that could be read as the tokens."""
        options = (
            TextOption(
                str(index + 1),
                name or f"Column {index + 1}",
                samples_of(cells),
                _variety(cells) > 0.2 * len(cells),
            )
            for index, (name, cells) in enumerate(zip(self.names, self._sample, strict=True))
        )
        return TextChoice("column", tuple(each for each in options if each.samples))

    def _token_column(self) -> int:
        """Returns the column named "token" or the like, or else the first with many different words."""
        keys = [*map(name_key, self.names)]
        if named := [keys.index(name) for name in _TOKEN_NAMES if name in keys]:
            return named[0]
        varieties = [*map(_variety, self._sample)]
        return next(index for index, each in enumerate(varieties) if 3 * each >= max(varieties))

    def _label_column(self) -> int | None:
        """Returns the first column of languages, so the file's own precedes an earlier marking's."""
        found = (
            index
            for index, (name, cells) in enumerate(zip(self.names, self._sample, strict=True))
            if name_key(name) in _LABEL_NAMES or (index > self.token and are_languages(cells))
        )
        return next((index for index in found if index != self.token), None)

    def _sentence_column(self) -> int | None:
        """Returns the column of sentence ids. It needs such a name, unless there are no empty lines."""
        for index, (name, cells) in enumerate(zip(self.names, self._sample, strict=True)):
            ids = [*filter(None, cells)]
            is_numbered = (
                self.sentence_count == 1 and index < self.token and ids and all(map(_DIGIT.search, ids))
            )
            changes = sum(first != second for first, second in pairwise(ids))
            if (is_numbered or _SENTENCE_NAME.fullmatch(name_key(name))) and changes < len(cells) / 2:
                return index
        return None


def _variety(cells: Sequence[str]) -> int:
    """Counts the different cells that have a letter and no digit."""
    return sum(bool(LETTER.search(cell)) and not _DIGIT.search(cell) for cell in {*cells})


def _first_data_row(rows: list[Row], requested: list[str | None]) -> int:
    """The index of the row below the header, or 0 if there is no header."""
    given = {name_key(name) for name in requested if name and not name.isdecimal()}
    names = [[*map(name_key, row.cells)] for row in rows[: _MOST_TITLES + 1]]
    known = [
        {*each} & {*_TOKEN_NAMES, *given} | {*each[1:]} & {*_LABEL_NAMES, *_OTHER_NAMES} for each in names
    ]
    for index, each in enumerate(known):
        if LANGUAGE in each or (len(each) > 1 and (index == 0 or each & {*_LABEL_NAMES, *given})):
            return index + 1
    if not rows or len(first := names[0]) < 2 or not known[0]:
        return 0
    # The first token may just happen to be "word", with a label that recurs below.
    recurs = any(name_key(row.cells[-1]) == first[-1] for row in rows[1:])
    return int(not (recurs or are_languages(first[-1:]) or any(map(str.isdecimal, first))))
