"""A token a line, with any further columns beside it, and an empty line after each sentence."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from langseam.boundaries import RECORD
from langseam.formats import plain
from langseam.formats.editing import Edit, marked_copy, original_text
from langseam.formats.labels import are_languages, declared_language, token_languages
from langseam.formats.parts import TextBuilder
from langseam.formats.source import Source, Work
from langseam.formats.tables.columns import ADDED, SAMPLE, key, place_of
from langseam.formats.tables.rows import cell_at
from langseam.formats.tokens.treebank import LINE

_TOKEN_NAMES = ("token", "tokens", "word", "form")
# A comment, or the tag that opens or closes a sentence in a vertical file.
_ASIDE = re.compile(r"# [^\t]*(?:=[^\t]*| [^\t]* [^\t]*)|</?[A-Za-z][^<>\t]*>|-DOCSTART-.*")


class _Line(NamedTuple):
    number: int
    start: int
    text: str
    cells: list[str]
    opens: bool  # a sentence


class _Walk:
    def __init__(self, text: str, column: str | None = None, labels: str | None = None) -> None:
        self._text = text
        self.separator = "\t"
        sample = [*islice(self._lines(), SAMPLE)]
        # Without tabs, a space is a separator only if every line has one: a token may hold a space.
        if sample and all("\t" not in line.text and " " in line.text.strip() for line in sample):
            self.separator = " "
            sample = [*islice(self._lines(), SAMPLE)]
        self.width = max((len(line.cells) for line in sample), default=1)
        first = [*map(key, sample[0].cells)] if sample else []
        named = [
            place for place, name in enumerate(first) if name in _TOKEN_NAMES or name == key(column or "\0")
        ]
        # The first token may just happen to be "word", with a label that recurs below.
        recurs = any(key(line.cells[-1]) == first[-1] for line in sample[1:])
        headed = named and len(first) > 1 and not recurs and not are_languages(first[-1:])
        self.header = sample.pop(0) if headed else None
        names = self.header.cells if self.header else [""] * self.width
        columns = [[cell_at(line.cells, place) for line in sample] for place in range(self.width)]
        worded = (place for place, cells in enumerate(columns) if not all(map(str.isdecimal, cells)))
        self.token = place_of(names, column) if column else named[0] if self.header else next(worded, 0)
        labelled = (
            place for place, cells in enumerate(columns) if place > self.token and are_languages(cells)
        )
        self.labels = place_of(names, labels) if labels else next(labelled, None)

    def tokens(self) -> Iterator[_Line]:
        opens = True
        for line in islice(self._lines(), bool(self.header), None):
            opens |= line.opens
            if cell_at(line.cells, self.token).strip():
                yield line._replace(opens=True) if opens else line
                opens = False

    def _lines(self) -> Iterator[_Line]:
        opens = True
        for number, found in enumerate(LINE.finditer(self._text), 1):
            line = found[1]
            if not line.strip() or _ASIDE.fullmatch(line):
                opens = True
            else:
                yield _Line(number, found.start(), line, line.split(self.separator), opens)
                opens = False


def read(
    content: bytes, encoding: str | None, column: str | None = None, labels: str | None = None
) -> Source:
    file, builder = plain.read(content, encoding), TextBuilder()
    walk = _Walk(file.text, column, labels)
    for number, _, _, cells, opens in walk.tokens():
        if builder.length:
            builder.add("\n" if opens else " ")
        if opens:
            builder.boundary(RECORD)
        builder.part(row=number, file_line=number)
        form, label = cells[walk.token].strip(), "" if walk.labels is None else cell_at(cells, walk.labels)
        builder.token(form, declared_language(label, form) if label else None)
    choices = {name: value for name, value in (("column", column), ("labels", labels)) if value}
    return Source.built(builder, encoding=file.encoding, choices=choices)


def mark(work: Work, replace: bool) -> Iterator[bytes]:
    """A new column of labels. With `replace`, they go into the file's own, if it has one."""
    text = original_text(work.source)
    walk = _Walk(text, work.source.choices.get("column"), work.source.choices.get("labels"))
    place = walk.labels if replace else None

    def labelled(line: _Line, label: str) -> Edit:
        cells = line.cells + [""] * (walk.width - len(line.cells))
        cells = [*cells, label] if place is None else [*cells[:place], label, *cells[place + 1 :]]
        return (line.start, line.start + len(line.text), walk.separator.join(cells))

    edits = [labelled(walk.header, ADDED[0])] if walk.header and place is None else []
    edits += [labelled(*pair) for pair in zip(walk.tokens(), token_languages(work), strict=True)]
    yield marked_copy(work.source, edits)


def looks_like(head: str) -> bool:
    """Single words in columns, in sentences or with languages beside them."""
    walk = _Walk(head)
    lines = [*islice(walk.tokens(), SAMPLE)]
    single = sum(" " not in line.text.strip() for line in lines)
    if len(lines) < 3 or single < 0.9 * len(lines):
        return False
    sentences = sum(line.opens for line in lines)
    if walk.width == 1:  # a list of words has no line that is just a stop
        return 1 < sentences <= sum(line.text in ".?!" for line in lines) * 2
    return (walk.labels is not None and not walk.header) or 1 < sentences <= len(lines) / 2
