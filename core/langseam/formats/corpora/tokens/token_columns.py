"""The roles of the columns in a table with a token a row: the tokens, their labels, and their sentences."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise

from langseam.formats.corpora.labels import are_languages
from langseam.formats.corpora.tables.added_columns import LANGUAGE
from langseam.formats.corpora.tables.cells import Cells, cell_at
from langseam.formats.corpora.tables.columns import find_column
from langseam.formats.corpora.text_column import estimate_words, is_prose, name_key
from langseam.formats.errors import TextChoice, TextOption, Unreadable, samples_of, with_text_choice
from langseam.text.letters import LETTER

TOKEN_NAMES = ("token", "tokens", "word", "words", "form", "text")
LABEL_NAMES = ("lang", "language", "langid", "lang_id", "lid", LANGUAGE)

_NUMBER = r"[ _.-]?(?:id|idx|index|no|nr|num|number|enum|#)?"
SENTENCE_NAME = re.compile(f"(?:sent|sentence){_NUMBER}")
# What else holds tokens, and ends a sentence where it ends.
RECORD_NAME = re.compile(
    f"id|(?:utt|utterance|turn|line|seg|segment|post|tweet|comment|message|msg|record|text|doc|document|file)"
    f"{_NUMBER}"
)
_DIGIT = re.compile(r"\d")
_PUNCTUATION = {*".,?!"}


class TokenColumns:
    """The index of the column that has each role, or None. They are chosen from a table's first rows.

    Attributes:
        token: The column of the tokens.
        labels: That of their languages.
        speaker: That of the speaker.
        sentence_id: That whose value names a token's sentence or record.
        dividing: All those in which a new value starts a sentence.
    """

    def __init__(
        self,
        names: Sequence[str],
        rows: Sequence[Cells],
        has_breaks: bool = False,
        column: str | None = None,
        labels: str | None = None,
    ) -> None:
        """Finds the roles.

        Args:
            names: One for each column, which is "" where there is no header.
            rows: The first rows below the header.
            has_breaks: Whether empty lines or the like part those rows into sentences.
            column: The user's name or number for the column of the tokens.
            labels: The same for that of their languages.
        """
        self.names, self._keys, self._has_breaks = names, [*map(name_key, names)], has_breaks
        self.sample = [[cell_at(cells, index).strip() for cells in rows] for index in range(len(names))]
        try:
            self.token = find_column(names, column) if column else self._token_column()
        except Unreadable as error:
            raise with_text_choice(error, self.text_choice()) from None
        self.labels = find_column(names, labels) if labels else self._label_column()
        self.speaker = self._keys.index("speaker") if "speaker" in self._keys else None
        sentences, records = self._runs_named(SENTENCE_NAME), self._runs_named(RECORD_NAME)
        self._has_named_ids = bool(sentences or records)
        self._position = None if has_breaks or sentences else self._position_column()
        if not (has_breaks or self._has_named_ids or self._position is not None):
            sentences = self._runs_of_numbers()[:1]
        self._ignores_breaks = bool(sentences)
        self.sentence_id = max(sentences or records, key=self._changes, default=None)
        self.dividing = [*sentences, *records, *([] if self.speaker is None else [self.speaker])]

    def sentence_finder(self) -> Callable[[Cells, bool], bool]:
        """Returns a function that is given each row in turn, and says whether a sentence starts there.

        It takes the row's cells, and whether a break precedes it. An empty id repeats the one above.
        """
        values, position = dict.fromkeys(self.dividing, ""), -1

        def opens(cells: Cells, follows_break: bool) -> bool:
            nonlocal position
            is_new = follows_break and not self._ignores_breaks
            for index, earlier in values.items():
                values[index] = cell_at(cells, index).strip() or earlier
                is_new |= values[index] != earlier
            if self._position is not None and _is_count(cell := cell_at(cells, self._position).strip()):
                is_new |= int(cell) <= position
                position = int(cell)
            return is_new

        return opens

    def label(self, cells: Cells) -> str:
        """Returns the label among a row's `cells`, or ""."""
        return _value(cells, self.labels)

    def sentence_fields(self, cells: Cells) -> dict[str, str]:
        """Returns the speaker and the id of the sentence whose first row has these `cells`."""
        return {"speaker": _value(cells, self.speaker), "sent_id": _value(cells, self.sentence_id)}

    @cached_property
    def metadata(self) -> dict[str, int]:
        """The columns that have a name, other than the tokens' and the speaker's, as fields to group by."""
        named = {name.strip(): index for index, name in reversed([*enumerate(self.names)])}
        return {
            name: index
            for name, index in reversed(named.items())
            if name and index not in (self.token, self.speaker)
        }

    def is_running_text(self) -> bool:
        """Whether the rows are the tokens of sentences, and not posts, one-word answers or a word list."""
        forms = [*filter(None, self.sample[self.token])]
        if len(forms) < 3 or sum(estimate_words(form) > 1 for form in forms) > 0.1 * len(forms):
            return False
        for index, cells in enumerate(self.sample):  # such as a post, with its keyword beside it
            if is_prose(cells) and all(cells) and not self._has_runs(index):
                return False
        if sum(form in _PUNCTUATION for form in forms) >= max(0.03 * len(forms), 2):
            return True
        if self._keys[self.token] not in TOKEN_NAMES:
            return variety(forms) > len(forms) / 5 and self._labels_vary_within_sentences()
        if self._has_named_ids or self._position is not None:
            return True
        if self._keys[self.token] == "text":
            return False
        if self.speaker is not None and self._has_runs(self.speaker):
            return True
        has_sentences = self._has_breaks or self.sentence_id is not None
        words_recur = len({*forms}) < 0.8 * len(forms)
        return self.labels is not None and (has_sentences or words_recur or "token" in self._keys[self.token])

    def text_choice(self) -> TextChoice:
        """Returns the columns that could be read as the tokens."""
        options = (
            TextOption(
                str(index + 1),
                name or f"Column {index + 1}",
                samples_of(cells),
                variety(cells) > 0.2 * len(cells),
            )
            for index, (name, cells) in enumerate(zip(self.names, self.sample, strict=True))
        )
        return TextChoice("column", tuple(each for each in options if each.samples))

    def _labels_vary_within_sentences(self) -> bool:
        if self.labels is None or self.sentence_id is None:
            return False
        ids = self.sample[self.sentence_id]
        return len({*zip(ids, self.sample[self.labels], strict=True)}) > len({*ids})

    def _token_column(self) -> int:
        """Returns the column named "token" or the like, or else the first with many different words."""
        if named := [self._keys.index(name) for name in TOKEN_NAMES if name in self._keys]:
            return named[0]
        varieties = [*map(variety, self.sample)]
        return next(index for index, each in enumerate(varieties) if 3 * each >= max(varieties))

    def _label_column(self) -> int | None:
        """Returns the first column of languages, so the file's own precedes an earlier marking's."""
        found = (
            index
            for index, (key, cells) in enumerate(zip(self._keys, self.sample, strict=True))
            if key in LABEL_NAMES or ((index > self.token or key == "label") and are_languages(cells))
        )
        return next((index for index in found if index != self.token), None)

    def _position_column(self) -> int | None:
        """Returns the column that numbers the tokens afresh in each sentence."""
        for index, cells in enumerate(self.sample):
            if cells and cells[0] in ("0", "1") and all(map(_is_count, cells)):
                numbers = [*map(int, cells)]
                restarts = [later for earlier, later in pairwise(numbers) if later != earlier + 1]
                if {*restarts} == {numbers[0]} and len(restarts) < len(numbers) / 3:
                    return index
        return None

    def _runs_named(self, name: re.Pattern[str]) -> list[int]:
        named = (index for index, key in enumerate(self._keys) if name.fullmatch(key) and index != self.token)
        # A column such as "comment" may hold an annotator's notes, which start nothing.
        return [index for index in named if self._has_runs(index) and self._is_id(index)]

    def _runs_of_numbers(self) -> list[int]:
        numbered = (index for index in range(self.token) if self._is_numbered(index))
        return [*filter(self._has_runs, numbered)]

    def _is_id(self, index: int) -> bool:
        return all(self.sample[index]) or self._is_numbered(index)

    def _is_numbered(self, index: int) -> bool:
        ids = [*filter(None, self.sample[index])]
        return bool(ids) and all(map(_DIGIT.search, ids))

    def _has_runs(self, index: int) -> bool:
        return self._changes(index) < len(self.sample[index]) / 2

    def _changes(self, index: int) -> int:
        return sum(first != second for first, second in pairwise(filter(None, self.sample[index])))


def variety(cells: Sequence[str]) -> int:
    """Counts the different `cells` that have a letter and no digit."""
    return sum(bool(LETTER.search(cell)) and not _DIGIT.search(cell) for cell in {*cells})


def _value(cells: Cells, index: int | None) -> str:
    return "" if index is None else cell_at(cells, index).strip()


def _is_count(cell: str) -> bool:
    return cell.isdecimal() and len(cell) < 10
