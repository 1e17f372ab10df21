"""A token a line, with any further columns beside it, and an empty line after each sentence."""

import dataclasses
import re
from collections.abc import Iterator
from itertools import chain, islice, pairwise

from langseam.boundaries import RECORD
from langseam.formats import plain
from langseam.formats.choosing import SAMPLE, key
from langseam.formats.editing import Edit, marked_copy, original_text
from langseam.formats.labels import are_languages, declared_language, token_languages
from langseam.formats.parts import FILE_LINE, NO_PARTS, Parts, TextBuilder
from langseam.formats.source import Source, Work
from langseam.formats.tables.added import LANGUAGE
from langseam.formats.tables.cells import cell_at
from langseam.formats.tables.columns import place_of

_TOKEN_NAMES = ("token", "tokens", "word", "form")
# A comment, or the tag that opens or closes a sentence in a vertical file.
_ASIDE = re.compile(r"# [^\t]*(?:=[^\t]*| [^\t]* [^\t]*)|</?[A-Za-z][^<>\t]*>|-DOCSTART-.*")


# Its number, its range in the file, its cells, and whether it opens a sentence.
_Line = tuple[int, tuple[int, int], list[str], bool]
_END: _Line = (0, (0, 0), [], False)


class _Walk:
    def __init__(self, text: str, column: str | None = None, labels: str | None = None) -> None:
        self._text = text
        self.separator = "\t"
        lines = [*islice(self._lines(), SAMPLE)]
        # Without tabs, a space is a separator only if every line has one: a token may hold a space.
        if lines and all(len(cells) == 1 and " " in cells[0].strip() for _, _, cells, _ in lines):
            self.separator = " "
            lines = [*islice(self._lines(), SAMPLE)]
        sample = [cells for _, _, cells, _ in lines]
        self.width = max(map(len, sample), default=1)
        first = [*map(key, sample[0])] if sample else []
        named = [
            place for place, name in enumerate(first) if name in _TOKEN_NAMES or name == key(column or "\0")
        ]
        # The first token may just happen to be "word", with a label that recurs below.
        recurs = any(key(cells[-1]) == first[-1] for cells in sample[1:])
        headed = named and len(first) > 1 and not recurs and not are_languages(first[-1:])
        self.header = lines[0] if headed else None
        names = sample.pop(0) if headed else [""] * self.width
        columns = [[cell_at(cells, place) for cells in sample] for place in range(self.width)]
        worded = (place for place, cells in enumerate(columns) if not all(map(str.isdecimal, cells)))
        self.token = place_of(names, column) if column else named[0] if self.header else next(worded, 0)
        labelled = (
            place for place, cells in enumerate(columns) if place > self.token and are_languages(cells)
        )
        self.labels = place_of(names, labels) if labels else next(labelled, None)

    def tokens(self) -> Iterator[_Line]:
        opens = True
        for number, place, cells, is_first in islice(self._lines(), bool(self.header), None):
            opens |= is_first
            if cell_at(cells, self.token).strip():
                yield number, place, cells, opens
                opens = False

    def _lines(self) -> Iterator[_Line]:
        opens = True
        for number, found in enumerate(plain.LINE.finditer(self._text), 1):
            line = found[1]
            if not line.strip() or (line[0] in "#<-" and _ASIDE.fullmatch(line)):
                opens = True
            else:
                yield number, found.span(1), line.split(self.separator), opens
                opens = False


def read(
    content: bytes, encoding: str | None, column: str | None = None, labels: str | None = None
) -> Source:
    file, builder, numbers = plain.read(content, encoding), TextBuilder(), []
    walk = _Walk(file.text, column, labels)
    for (number, _, cells, opens), (later, _, _, ends) in pairwise(chain(walk.tokens(), [_END])):
        if opens:
            builder.boundary(RECORD)
        numbers.append(number)
        form, label = cells[walk.token].strip(), "" if walk.labels is None else cell_at(cells, walk.labels)
        gap = "\n" if ends else " " if later else ""
        builder.token(form, declared_language(label, form) if label else None, gap)
    choices = {name: value for name, value in (("column", column), ("labels", labels)) if value}
    source = Source.built(builder, encoding=file.encoding, choices=choices)
    parts = Parts(source.tokens.starts, {"row": numbers, FILE_LINE: numbers}) if source.tokens else NO_PARTS
    return dataclasses.replace(source, parts=parts)


def mark(work: Work, replace: bool) -> Iterator[bytes]:
    """A new column of labels. With `replace`, they go into the file's own, if it has one."""
    text = original_text(work.source)
    walk = _Walk(text, work.source.choices.get("column"), work.source.choices.get("labels"))
    place = walk.labels if replace else None

    def labelled(line: _Line, label: str) -> Edit:
        _, (start, end), cells, _ = line
        cells += [""] * (walk.width - len(cells))
        cells = [*cells, label] if place is None else [*cells[:place], label, *cells[place + 1 :]]
        return start, end, walk.separator.join(cells)

    edits = [labelled(walk.header, LANGUAGE)] if walk.header and place is None else []
    edits += [labelled(line, label) for line, label in zip(walk.tokens(), token_languages(work), strict=True)]
    yield marked_copy(work.source, edits)


def looks_like(head: str) -> bool:
    """Single words in columns, in sentences or with languages beside them."""
    walk = _Walk(head)
    lines = [*islice(walk.tokens(), SAMPLE)]
    texts = [head[start:end] for _, (start, end), _, _ in lines]
    single = sum(" " not in text.strip() for text in texts)
    if len(lines) < 3 or single < 0.9 * len(lines):
        return False
    sentences = sum(opens for *_, opens in lines)
    if walk.width == 1:  # a list of words has no line that is just a stop
        return 1 < sentences <= sum(text in ".?!" for text in texts) * 2
    return (walk.labels is not None and not walk.header) or 1 < sentences <= len(lines) / 2
