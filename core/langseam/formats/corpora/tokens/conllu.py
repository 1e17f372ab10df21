"""Reads and marks CoNLL-U. Marking sets `Lang=` and `CSID=` in the MISC column, and changes nothing else."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from langseam.boundaries import PARAGRAPH, RECORD, TURN
from langseam.formats import plain
from langseam.formats.corpora.labels import (
    LabelSpellings,
    declared_language,
    token_languages,
    tokens_in,
)
from langseam.formats.corpora.tokens.comments import REASON, CommentFields, count_left_out, key_and_value
from langseam.formats.errors import Unreadable
from langseam.formats.parts import NO_SINGLE_LANGUAGE, TextBuilder
from langseam.formats.shared.patching import Edit, marked_copy, original_text
from langseam.formats.source import Source, Work
from langseam.result import AMBIGUOUS, MIXED, NAME, NO_LANGUAGE
from langseam.text.tokens import is_word

# The values of `CSID=` for our categories. Treebanks of code-switching use that key beside `Lang=`.
CATEGORY_IDS = {NAME: "NAME", MIXED: "MIXED", AMBIGUOUS: "AMBIGUOUS"}

_COLUMN = r"\t[^\t\r\n]*+"
# A word's number, the last one of its range or the stop of an empty node, its form and its MISC; or any line.
_LINE = re.compile(
    rf"(?:(\d{{1,9}})(?:-(\d{{1,9}})|(\.)\d+)?\t([^\t\r\n]++){_COLUMN * 7}\t((?> *+[^\t\r\n ]++)*+) *+"
    r"|([^\r\n]*+))(?:\r\n?|\n|\Z)"
)
_LANGUAGE = re.compile(r"(?<![^|])Lang(?:ID)?=([^|]*)", re.IGNORECASE)
_CSID = re.compile(r"(?<![^|])CSID=([^|]*)")
_GLOSS = re.compile(r"(?:Gloss|Note|Translation)=(?!Yes\b)([^|]*)")


# A token's form, and the offset and content of each MISC column: first on the token's own line, and then on
# the lines of its words, if it has several as Spanish "del" does.
_Token = tuple[str, list[tuple[int, str]]]


class _Sentence(NamedTuple):
    """A sentence's tokens, the line of the first, and the keys and values of its comments."""

    line: int
    comments: list[tuple[str, str]]
    tokens: list[_Token]


def read(content: bytes, encoding: str | None) -> Source:
    """Reads the treebank in `content`, with a part for each sentence. `encoding` overrides detection."""
    file, builder, speaker = plain.read(content, encoding), TextBuilder(), ""
    has_glosses, fields = bool(_GLOSS.search(file.text)), CommentFields()
    for line, remarks, tokens in _sentences(file.text):
        count_left_out(remarks, [form for form, _ in tokens], builder.left_out)
        if not tokens:
            continue
        comments = {key or value: value for key, value in remarks}
        earlier, speaker = speaker, comments.get("speaker") or comments.get("speaker_id", "")
        opens = not builder.length or "newdoc" in comments or "newdoc id" in comments
        builder.boundary(RECORD if opens else TURN if speaker != earlier else PARAGRAPH)
        builder.part(speaker=speaker, sent_id=comments.get("sent_id", ""), file_line=line)
        fields.add(builder.length, remarks, opens)
        for (form, columns), gap in zip(tokens, " " * (len(tokens) - 1) + "\n", strict=True):
            miscs = [misc for _, misc in columns]
            label = _label(*miscs)
            builder.token(form, label and declared_language(label, form), gap)
            if has_glosses:
                glosses = " ".join(_GLOSS.findall("|".join(miscs)))
                builder.left_out.add_readable_as("text", glosses, "glosses and notes in MISC", REASON)
    fields.copy_to(builder.metadata)
    return Source.from_builder(builder, encoding=file.encoding)


def mark(work: Work, replace: bool) -> Iterator[bytes]:
    """Yields the marked treebank of `work`. A word's mark stays, unless corrected or `replace` is set."""
    tokens = [token for sentence in _sentences(original_text(work.source)) for token in sentence.tokens]
    languages, corrections = [*token_languages(work)], tokens_in(work.corrections, work)
    marks = _FileMarks(tokens, languages, corrections)
    edits: list[Edit] = []
    for (form, columns), tag, corrected, is_withheld in zip(
        tokens, languages, corrections, tokens_in(work.withheld, work), strict=True
    ):
        if is_withheld or (tag == NO_LANGUAGE and not (corrected and is_word(form))):
            continue
        if not (corrected or replace) and _label(*[misc for _, misc in columns]) is not None:
            continue
        if len(columns) > 1 and _label(columns[0][1]) is None:
            columns = columns[1:]  # the language belongs on the words of a multiword token
        edits += [(start, start + len(misc), marks.mark(misc, tag, replace)) for start, misc in columns]
    yield marked_copy(work.source, edits)


class _FileMarks:
    """Writes a word's mark in the way that the treebank writes its own."""

    def __init__(self, tokens: list[_Token], languages: list[str], corrected: list[bool]) -> None:
        values = [_values(columns[-1][1]) for _, columns in tokens]
        self._languages = LabelSpellings((language for language, _ in values), languages, corrected)
        self._csids = LabelSpellings((csid for _, csid in values), languages, corrected)
        pairs = [pair for pair, _ in Counter(values).most_common() if pair[1]]
        # Where one value occurs with several of the other, the commonest comes last and so is kept.
        self._csid_with = dict(reversed(pairs))
        self._language_with = {csid: language for language, csid in reversed(pairs)}
        self._has_language_ids = any(declared_language(csid) not in NO_SINGLE_LANGUAGE for _, csid in pairs)

    def mark(self, misc: str, tag: str, replace: bool) -> str:
        """Returns a word's `misc` column marked with `tag`. With `replace`, Lang= gets the standard code."""
        old_language, old_csid = _values(misc)
        if tag in CATEGORY_IDS:
            csid = self._csids.label(tag, old_csid) or CATEGORY_IDS[tag]
            # Not Lang=und, for which the validator has no features or relations.
            language = self._language_with.get(csid) or self._languages.label(tag, old_language) or ""
        elif tag == NO_LANGUAGE:
            language, csid = "", old_csid and "OTHER"
        else:
            code = tag.partition("-")[0]  # the format takes a bare ISO 639 code
            language = (old_language and not replace and self._languages.label(code, old_language)) or code
            csid = ""
            if old_csid and self._has_language_ids:
                csid = self._csid_with.get(language) or self._csids.label(code, old_csid) or code.upper()
        return _with_attribute(_with_attribute(misc, _LANGUAGE, "Lang=", language), _CSID, "CSID=", csid)


def _sentences(text: str) -> Iterator[_Sentence]:
    """Yields the sentences. Comments after the last one come as one more, which has no tokens."""
    comments: list[tuple[str, str]] = []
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
            comments.append(key_and_value(other))
        elif other.strip():
            raise Unreadable(
                f"line {line:,} is not CoNLL-U, which has a number, a word and eight more columns "
                "with tabs between: for a token a line, use --as tokens"
            )
        elif tokens:
            yield _Sentence(first_line, comments, tokens)
            comments, tokens, first_line, covered = [], [], 0, 0
    yield _Sentence(first_line, comments, tokens)


@lru_cache(maxsize=1024)
def _values(misc: str) -> tuple[str, str]:
    """Returns the values of `Lang=` and `CSID=` in a MISC column, with "" for one that is absent."""
    language, csid = _LANGUAGE.search(misc), _CSID.search(misc)
    return language[1] if language else "", csid[1] if csid else ""


@lru_cache(maxsize=1024)
def _label(*miscs: str) -> str | None:
    """Returns the label of a token with these MISC columns, or None. Words in two languages make it Mixed."""
    pairs = [*map(_values, miscs)]
    labels = {language or csid for language, csid in pairs} - {""}
    if not labels:
        return None
    categories = (csid for _, csid in pairs if csid in CATEGORY_IDS.values())
    return next(categories, MIXED if len(labels) > 1 else labels.pop())


@lru_cache(maxsize=1024)
def _with_attribute(misc: str, pattern: re.Pattern[str], name: str, value: str) -> str:
    """MISC with an attribute changed, added in alphabetical order, or removed if `value` is empty."""
    if (found := pattern.search(misc)) and value:
        return misc[: found.start(1)] + value + misc[found.end(1) :]
    attributes = [each for each in misc.split("|") if each not in ("_", "") and not pattern.match(each)]
    if value:
        later = (index for index, each in enumerate(attributes) if each.lower() > name.lower())
        attributes.insert(next(later, len(attributes)), name + value)
    return ("|".join(attributes) or "_") if found or value else misc
