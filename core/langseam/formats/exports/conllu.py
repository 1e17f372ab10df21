"""Exports CoNLL-U with `Lang=` on each word, as in code-switching treebanks. The other columns are empty."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import PurePath
from unicodedata import normalize

from langseam.formats.corpora.tokens.conllu import CATEGORY_IDS
from langseam.formats.exports.described_tokens import token_batches
from langseam.formats.shared.safe_text import printable
from langseam.formats.source import Work
from langseam.result import NO_LANGUAGE, UNKNOWN

_MAX_TOKENS = 1000  # in a sentence, where a text has no punctuation

Token = tuple[int, int, str]  # its range, and its attributes for the MISC column


def render(work: Work) -> Iterator[bytes]:
    """Yields `work` as CoNLL-U. Each file of a collection is a document."""
    stem = PurePath(_one_line(work.source.name)).stem or "text"
    labels = [each.label for each in work.source.files] or [stem]
    for label, each in zip(labels, work.per_file(), strict=True):
        yield from _document(each, re.sub(r"[\s/]", "_", _one_line(label)))


def _document(work: Work, stem: str) -> Iterator[bytes]:
    source, text = work.source, work.source.text
    name = _one_line(source.name) or "text"
    for number, sentence in enumerate(_sentences(work), 1):
        lines = [f"# newdoc id = {name}"] if number == 1 else []
        place = source.place(sentence[0][0]) if source.fields else {}
        fields = {"sent_id": f"{stem}-{number}"} | {field: value for field, value in place.items() if value}
        lines += [f"# {field} = {_one_line(str(value))}" for field, value in fields.items()]
        # The last token is followed by a space, as the sentences are.
        following = [*(start for start, _, _ in sentence[1:]), len(text) + 1]
        words = [
            (text[start:end], attributes, end < later)
            for (start, end, attributes), later in zip(sentence, following, strict=True)
        ]
        written = "".join([f"{form} " if spaced else form for form, _, spaced in words])
        lines.append(f"# text = {written.rstrip()}")
        lines += [
            f"{index}\t{form}\t_\t_\t_\t_\t_\t_\t_\t{_misc(attributes, spaced)}"
            for index, (form, attributes, spaced) in enumerate(words, 1)
        ]
        # The format allows only composed characters.
        yield normalize("NFC", "\n".join(lines) + "\n\n").encode(errors="replace")


@cache
def _attributes(language: str, kind: str, origin: str) -> str:
    """Returns the attributes of a word with this `language`, `kind` and `origin`."""
    if language in CATEGORY_IDS:
        attributes = [f"CSID={CATEGORY_IDS[language]}", f"Lang={UNKNOWN}"]
    else:
        attributes = [] if language == NO_LANGUAGE else [f"Lang={language}"]
    if origin:
        attributes.append(f"OrigLang={origin}")
    if kind != "word":
        attributes.append(f"WordKind={kind.title()}")
    return "|".join(attributes)


def _misc(attributes: str, spaced: bool) -> str:
    """Returns a token's MISC column. `spaced` is whether a space follows the token."""
    return (attributes if spaced else f"{attributes}|SpaceAfter=No".lstrip("|")) or "_"


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def _sentences(work: Work) -> Iterator[list[Token]]:
    sentence_starts = work.source.segmented.sentence_starts
    sentence: list[Token] = []
    current = 0
    for starts, ends, languages, kinds, origins, _ in token_batches(work):
        numbers = sentence_starts.searchsorted(starts, "right").tolist()
        tokens = zip(starts.tolist(), ends.tolist(), map(_attributes, languages, kinds, origins), strict=True)
        for number, token in zip(numbers, tokens, strict=True):
            if sentence and (number != current or len(sentence) == _MAX_TOKENS):
                yield sentence
                sentence = []
            sentence.append(token)
            current = number
    if sentence:
        yield sentence
