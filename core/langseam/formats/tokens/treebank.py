"""CoNLL-U. Marking adds `Lang=` to each word's last column, and changes nothing else."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from langseam.boundaries import PARAGRAPH, RECORD, TURN
from langseam.formats import plain
from langseam.formats.editing import marked_copy, original_text
from langseam.formats.errors import Unreadable
from langseam.formats.labels import declared_language, token_languages
from langseam.formats.parts import TextBuilder
from langseam.formats.source import Source, Work
from langseam.result import NEUTRAL

_COLUMN = r"\t[^\t\r\n]*+"
# A word's number, the last one of its range or the stop of an empty node, its form and its MISC; or any line.
_LINE = re.compile(
    rf"(?:(\d{{1,9}})(?:-(\d{{1,9}})|(\.)\d+)?\t([^\t\r\n]++){_COLUMN * 7}\t((?: *+[^\t\r\n ]++)*+) *+"
    r"|([^\r\n]*+))(?:\r\n?|\n|\Z)"
)
_LANGUAGE = re.compile(r"(?<![^|])Lang(?:ID)?=([^|]*)", re.IGNORECASE)
_MIXED = re.compile(r"(?<![^|])CSID=MIXED")


# Its form as written, and where MISC starts and what it holds: on its own line, and then on those of its
# words, if it has several as Spanish "del" does.
_Token = tuple[str, list[tuple[int, str]]]


class _Sentence(NamedTuple):
    line: int
    comments: dict[str, str]
    tokens: list[_Token]


def read(content: bytes, encoding: str | None) -> Source:
    file, builder, speaker = plain.read(content, encoding), TextBuilder(), ""
    for line, comments, tokens in _sentences(file.text):
        earlier, speaker = speaker, comments.get("speaker") or comments.get("speaker_id", "")
        opens = not builder.length or "newdoc" in comments or "newdoc id" in comments
        builder.boundary(RECORD if opens else TURN if speaker != earlier else PARAGRAPH)
        builder.part(speaker=speaker, sent_id=comments.get("sent_id", ""), file_line=line)
        for (form, columns), gap in zip(tokens, " " * (len(tokens) - 1) + "\n", strict=True):
            label = _label(*[misc for _, misc in columns])
            builder.token(form, label and declared_language(label, form), gap)
    return Source.built(builder, encoding=file.encoding)


def mark(work: Work, replace: bool) -> Iterator[bytes]:
    tokens = chain.from_iterable(sentence.tokens for sentence in _sentences(original_text(work.source)))
    edits = (
        (start, start + len(misc), _with_language(misc, language, replace))
        for (_, columns), language in zip(tokens, token_languages(work), strict=True)
        if language not in NEUTRAL
        for start, misc in columns[1:] or columns
    )
    yield marked_copy(work.source, edits)


def _sentences(text: str) -> Iterator[_Sentence]:
    comments: dict[str, str] = {}
    tokens: list[_Token] = []
    first_line = covered = 0
    for line, found in enumerate(_LINE.finditer(text + "\n"), 1):
        number, range_end, empty_node, form, misc, other = found.groups()
        if empty_node:  # it is no part of the text
            continue
        if form and covered and not range_end and int(number) <= covered:
            tokens[-1][1].append((found.start(5), misc))
        elif form:
            tokens.append((form, [(found.start(5), misc)]))
            first_line, covered = first_line or line, int(range_end) if range_end else 0
        elif other.startswith("#"):
            name, _, value = other[1:].partition("=")
            comments[name.strip().lower()] = value.strip()
        elif other.strip():
            raise Unreadable(
                f"line {line:,} is not CoNLL-U, which has a number, a word and eight more columns "
                "with tabs between: for a token a line, use --as tokens"
            )
        elif tokens:
            yield _Sentence(first_line, comments, tokens)
            comments, tokens, first_line, covered = {}, [], 0, 0


@lru_cache(maxsize=1024)
def _label(*miscs: str) -> str | None:
    """That of a token with these MISC columns. It is "" if the token is mixed."""
    labels = {found[1] for misc in miscs if (found := _LANGUAGE.search(misc))}
    if not labels:
        return None
    return "" if len(labels) > 1 or any(map(_MIXED.search, miscs)) else labels.pop()


@lru_cache(maxsize=1024)
def _with_language(misc: str, tag: str, replace: bool) -> str:
    language = tag.partition("-")[0]  # the format takes a bare ISO 639 code
    if found := _LANGUAGE.search(misc):
        return misc[: found.start(1)] + language + misc[found.end(1) :] if replace else misc
    attributes = [] if misc in ("_", "") else misc.split("|")
    place = next((index for index, each in enumerate(attributes) if each.lower() > "lang="), len(attributes))
    return "|".join([*attributes[:place], f"Lang={language}", *attributes[place:]])
