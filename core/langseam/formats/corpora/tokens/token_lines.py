"""Splits a file with a token a line into comments, XML tags and rows of cells."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from langseam.formats import plain
from langseam.formats.corpora.text_column import SAMPLE_ROWS

_TAG = re.compile(r"</?([A-Za-z][\w:.-]*)(?:\s+[\w:.-]+\s*=[^\t]*?)?\s*/?>|<[?!][\w-][^\t]*>")
_CLOSING_TAG = re.compile(r"</([A-Za-z][\w:.-]*)>")
_SENTENCE_TAGS = ("s", "sent", "sentence")
_KEYED_COMMENT = re.compile(r"#+ ?[\w.:-]+(?: \w+)?(?: ?=|: )")
_SENTIMIX_HEADER = re.compile(r"meta[\t ]\d+(?:[\t ]\w*)?\s*")  # a post's number and sentiment
_QUOTED = r'"(?>[^"]|"")*+"'
_QUOTABLE = ",;\t"  # the separators with which a cell may stand in quotes
_CELLS = {
    " ": re.compile("([^ ]+)"),
    **{each: re.compile(rf"(?:^|{each})( *{_QUOTED}(?={each}|$)|[^{each}]*)") for each in _QUOTABLE},
}
# A row ends at the first line end that is outside quotes.
_ROWS = {
    each: re.compile(rf"(?>(?: *{_QUOTED}(?![^{each}\r\n])|[^{each}\r\n]*+){each}?)*+") for each in _QUOTABLE
}
_BARE_TABS = re.compile("(?:^|\t)([^\t]*)")


class Row(NamedTuple):
    """A token with its columns, or a comment. It is one line, unless a quoted cell has a line break."""

    number: int  # of its first line, from 1
    start: int  # in the file's text
    line: str
    cells: list[str]  # there are none in a comment
    opens: bool  # whether a sentence starts here


class Lines:
    """Iterates over a file's rows. The separator is the tab, comma, semicolon or space of its first lines."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.elements = {*_CLOSING_TAG.findall(text)}  # those of a vertical (.vrt) file
        self.token = 0  # the column that takes a line's extra cells, unless tabs part the columns
        lines = (found[1] for found in plain.LINE.finditer(text) if found[1].strip())
        sample = [*islice((line for line in lines if not line.startswith(("#", "<"))), SAMPLE_ROWS)]
        self._has_post_headers = bool(sample and _SENTIMIX_HEADER.fullmatch(sample[0]))
        self.separator, self._usual_width = _separator(sample)
        # With tabs, a quotation mark is most often a token of its own.
        self._has_bare_tabs = self.separator == "\t" and not (sample and '"\t"' in sample[0])

    def __iter__(self) -> Iterator[Row]:
        """Yields the rows and the comments. Empty lines and tags only end a sentence."""
        opens, in_sentence, row_end = True, False, 0
        blank = f" {self.separator}" if self._usual_width > 1 else None
        for number, found in enumerate(plain.LINE.finditer(self._text), 1):
            if found.start() < row_end:
                continue
            line = found[1]
            if not line.strip().strip(blank) or line.startswith("-DOCSTART-") or plain.FENCE.fullmatch(line):
                opens = True
            elif line[0] == "<" and (name := self._tag_name(line.rstrip())) is not None:
                if name in _SENTENCE_TAGS:
                    opens, in_sentence = True, line[1] != "/"
                opens |= not in_sentence and name != "g"  # <g/> says that no space lies between two tokens
            elif line[0] == "#" and self._is_comment(line):
                opens = True
                yield Row(number, found.start(), line, [], opens)
            elif not (opens and self._has_post_headers and _SENTIMIX_HEADER.fullmatch(line)):
                if '"' in line:
                    line = self._whole_row(line, found.start())
                    row_end = found.start() + len(line)
                yield Row(number, found.start(), line, self._cells(line), opens)
                opens = False

    def with_cells(self, line: str, cells: dict[int, str]) -> str:
        """Returns `line` with `cells` set, by column index. Missing columns before them are added empty."""
        if self._is_simple(line) and cells.keys() == {self._usual_width}:
            return line + self.separator + cells[self._usual_width]
        spans = self._spans(line)
        empty = "_" if self.separator == " " else ""
        added = [cells.get(index, empty) for index in range(len(spans), max(cells) + 1)]
        line = self.separator.join([line[: spans[-1][1]], *added]) + line[spans[-1][1] :]
        for index in sorted((each for each in cells if each < len(spans)), reverse=True):
            line = line[: spans[index][0]] + cells[index] + line[spans[index][1] :]
        return line

    def _whole_row(self, line: str, start: int) -> str:
        """Returns `line`, which is at `start`, with the further lines that its quoted cells take up."""
        found = _ROWS[self.separator].match(self._text, start) if self.separator in _QUOTABLE else None
        if not found or len(found[0]) <= len(line) or not self._has_usual_width(found[0]):
            return line
        # Many files escape nothing, and then two rows whose tokens are quotation marks look like one cell.
        widths = (each.count(self.separator) + 1 for each in plain.LINE_END.split(found[0]))
        return line if sum(width >= self._usual_width for width in widths) > 1 else found[0]

    def _has_usual_width(self, line: str) -> bool:
        return len(_CELLS[self.separator].findall(line)) == self._usual_width

    def _is_bare(self, line: str) -> bool:
        """Whether every tab in `line` parts two cells, and its quotation marks are text."""
        if not self._has_bare_tabs or '"' not in line:
            return self._has_bare_tabs
        needs_quotes = line.count("\t") >= self._usual_width or plain.LINE_END.search(line)
        return not (needs_quotes and self._has_usual_width(line))

    def _is_simple(self, line: str) -> bool:
        """Whether `line` has no quotes and the usual width, so that it needs no pattern, which is slower."""
        return (
            self.separator != " " and '"' not in line and line.count(self.separator) == self._usual_width - 1
        )

    def _cells(self, line: str) -> list[str]:
        if self._is_bare(line):
            return line.split("\t")
        if self._is_simple(line):
            return [*map(str.strip, line.split(self.separator))]
        cells = [line[start:end].strip() for start, end in self._spans(line)]
        return [*map(_unquoted, cells)] if self.separator in _QUOTABLE else cells

    def _spans(self, line: str) -> list[tuple[int, int]]:
        cell = _BARE_TABS if self._is_bare(line) else _CELLS[self.separator]
        spans = [found.span(1) for found in cell.finditer(line)]
        # A token may hold the separator, as "New York" does, or be an unquoted comma.
        if self.separator != "\t" and (extra := len(spans) - self._usual_width) > 0:
            last = self.token + extra
            spans[self.token : last + 1] = [(spans[self.token][0], spans[last][1])]
        return spans

    def _tag_name(self, line: str) -> str | None:
        """Returns an XML tag's name, "" for an XML comment or declaration, or None for a token like <URL>."""
        if not (found := _TAG.fullmatch(line)):
            return None
        name = found[1] or ""
        return name if line != f"<{name}>" or name in self.elements or name in _SENTENCE_TAGS else None

    def _is_comment(self, line: str) -> bool:
        """Tells a comment from a row whose token is a hashtag or the sign # itself."""
        if _KEYED_COMMENT.match(line):
            return True
        if self.separator == " ":
            width = len(line.split())
            return width != self._usual_width and (width > 1 or self.token > 0)
        first, separator, _ = line.strip().partition(self.separator)
        return " " in first or (self.token > 0 and not separator)


def _separator(sample: list[str]) -> tuple[str, int]:
    """Returns the separator, and how many columns most lines have. One column is taken to have tabs."""
    # Commas and spaces also occur in tokens, so nearly every line must have them.
    found = []
    for separator, share in ("\t", 0.5), (",", 0.8), (";", 0.8), (" ", 0.9):
        cell = _BARE_TABS if separator == "\t" else _CELLS[separator]
        widths = [width for line in sample if (width := len(cell.findall(line))) > 1]
        if widths and len(widths) >= share * len(sample):
            found.append((separator, Counter(widths).most_common(1)[0][0]))
    # Where semicolons part the columns, the numbers may have decimal commas, and the header has none.
    if [separator for separator, _ in found[:2]] == [",", ";"] and "," not in sample[0]:
        return found[1]
    return found[0] if found else ("\t", 1)


def _unquoted(cell: str) -> str:
    """Returns the text of `cell`. A line break becomes a space, or it would split the sentence's line."""
    if len(cell) > 1 and cell[0] == cell[-1] == '"':
        return plain.LINE_END.sub(" ", cell[1:-1].replace('""', '"'))
    return cell
