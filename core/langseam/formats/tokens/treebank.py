"""CoNLL-U. Marking adds `Lang=` to each word's last column, and changes nothing else."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from langseam.boundaries import PARAGRAPH, RECORD, TURN
from langseam.formats import plain
from langseam.formats.editing import marked_copy, original_text
from langseam.formats.errors import Unreadable
from langseam.formats.labels import declared_language, token_languages
from langseam.formats.parts import TextBuilder
from langseam.formats.source import Source, Work
from langseam.result import NEUTRAL

LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)")

_ID = re.compile(r"(\d{1,9})(?:-(\d{1,9})|(\.\d+))?")
_LANGUAGE = re.compile(r"(?<![^|])Lang(?:ID)?=([^|]*)", re.IGNORECASE)
_MIXED = re.compile(r"(?<![^|])CSID=MIXED")


class _Token(NamedTuple):
    """As it is written. One such as Spanish "del" holds several words."""

    form: str
    columns: list[tuple[int, str]]  # where MISC starts, and MISC, on its line and then on those of its words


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
        for index, token in enumerate(tokens, 1):
            builder.token(token.form, _declared(token))
            builder.add(" " if index < len(tokens) else "\n")
    return Source.built(builder, encoding=file.encoding)


def mark(work: Work, replace: bool) -> Iterator[bytes]:
    text = original_text(work.source)
    tokens = (token for sentence in _sentences(text) for token in sentence.tokens)
    edits = (
        (start, start + len(misc), _with_language(misc, language, replace))
        for token, language in zip(tokens, token_languages(work), strict=True)
        if language not in NEUTRAL
        for start, misc in token.columns[1:] or token.columns
    )
    yield marked_copy(work.source, edits)


def _sentences(text: str) -> Iterator[_Sentence]:
    sentence, covered = _Sentence(0, {}, []), 0
    for number, found in enumerate(LINE.finditer(text + "\n"), 1):
        line = found[1]
        if not line.strip():
            if sentence.tokens:
                yield sentence
                sentence, covered = _Sentence(0, {}, []), 0
        elif line.startswith("#"):
            name, _, value = line[1:].partition("=")
            sentence.comments[name.strip().lower()] = value.strip()
        else:
            cells = line.rstrip(" ").split("\t")
            if len(cells) != 10 or not cells[1] or not (identity := _ID.fullmatch(cells[0])):
                raise Unreadable(
                    f"line {number:,} is not CoNLL-U, which has a number, a word and eight more columns "
                    "with tabs between: for a token a line, use --as tokens"
                )
            misc = (found.start() + line.rindex("\t") + 1, cells[9])
            if identity[3]:  # an empty node is no part of the text
                continue
            if sentence.tokens and not identity[2] and int(identity[1]) <= covered:
                sentence.tokens[-1].columns.append(misc)
            else:
                sentence = sentence if sentence.line else sentence._replace(line=number)
                sentence.tokens.append(_Token(cells[1], [misc]))
                covered = int(identity[2] or 0)


def _declared(token: _Token) -> str | None:
    labels = {found[1] for _, misc in token.columns if (found := _LANGUAGE.search(misc))}
    if not labels:
        return None
    mixed = len(labels) > 1 or any(_MIXED.search(misc) for _, misc in token.columns)
    return "" if mixed else declared_language(labels.pop(), token.form)


def _with_language(misc: str, tag: str, replace: bool) -> str:
    language = tag.partition("-")[0]  # the format takes a bare ISO 639 code
    if found := _LANGUAGE.search(misc):
        return misc[: found.start(1)] + language + misc[found.end(1) :] if replace else misc
    attributes = [] if misc in ("_", "") else misc.split("|")
    place = next((index for index, each in enumerate(attributes) if each.lower() > "lang="), len(attributes))
    return "|".join([*attributes[:place], f"Lang={language}", *attributes[place:]])
