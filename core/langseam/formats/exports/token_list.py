"""Exports a corpus with a token a line: the token, its label, and who set that label."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache

import numpy as np

from langseam.boundaries import PARAGRAPH, Offsets
from langseam.formats.corpora.labels import language_subtag
from langseam.formats.corpora.text_column import name_key
from langseam.formats.exports.described_tokens import token_batches
from langseam.formats.parts import Value
from langseam.formats.shared.safe_text import printable
from langseam.formats.source import Source, Work
from langseam.profiles.names import core_language
from langseam.result import AMBIGUOUS, MIXED, NAME, NO_LANGUAGE

# Takes a token's language, its kind and who set it, and returns its label.
Scheme = Callable[[str, str, str], str]

_ID_NAME = re.compile(r"id$|^id[ _.-]")  # such as post_id, TweetID or id_str
_LINCE_CATEGORIES = {NAME: "ne", MIXED: "mixed", AMBIGUOUS: "ambiguous", NO_LANGUAGE: "other"}


def with_tags(work: Work) -> Iterator[bytes]:
    """Yields the tokens of `work`, labelled with language tags."""
    return _corpus(work, lambda language, _kind, _set_by: language, {})


def with_lince_labels(work: Work, languages: Sequence[str] | None = None) -> Iterator[bytes]:
    """Yields the tokens of `work`, labelled as in the LinCE benchmark (Aguilar et al., 2020).

    The first two of `languages` are lang1 and lang2. By default they are those of the work's settings, or
    else its two largest.
    """
    tags = languages or work.settings.languages or filter(core_language, work.corrected.shares)
    numbered = dict(zip(distinct_languages(tags), ("lang1", "lang2"), strict=False))

    @cache
    def label(language: str, kind: str, set_by: str) -> str:
        if language in _LINCE_CATEGORIES:
            return _LINCE_CATEGORIES[language]
        if kind == "mixed":
            return "mixed"
        if kind == "name" and set_by != "user":  # a user who gives a word a language says that it is no name
            return "ne"
        return numbered.get(language_subtag(language), "fw")

    return _corpus(work, label, {number: language for language, number in numbered.items()})


def distinct_languages(tags: Iterable[str]) -> list[str]:
    """Returns the languages of `tags` in order. One that is there in two scripts counts once."""
    return [*dict.fromkeys(map(language_subtag, tags))]


def _corpus(work: Work, scheme: Scheme, meanings: dict[str, str]) -> Iterator[bytes]:
    """`meanings` has the language of each label such as lang1, for the comments at the top."""
    names = [each.label for each in work.source.files] or [work.source.name]
    for name, own in zip(names, work.per_file(), strict=True):
        yield from _file(own, scheme, _comments({"source": name, **meanings}))


def _file(work: Work, scheme: Scheme, heading: str) -> Iterator[bytes]:
    source, text = work.source, work.source.prose
    record_starts, id_column = _record_starts(source), _id_column(source)
    last, count = -1, 0
    for starts, ends, languages, kinds, _, set_by in token_batches(work):
        forms = (text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True))
        lines = [
            f"{form if form.isprintable() else _one_line(form)}\t{label}\t{setter}\n"
            for form, label, setter in zip(forms, map(scheme, languages, kinds, set_by), set_by, strict=True)
        ]
        records = np.append(last, record_starts.searchsorted(starts, "right"))
        firsts, last = np.flatnonzero(np.diff(records)), records[-1]
        places = source.places(starts[firsts])
        ids = source.metadata.values(id_column, starts[firsts]) if id_column else [""] * len(firsts)
        for index, first in enumerate(firsts.tolist()):
            place = {field: values[index] for field, values in places.items()}
            own_id = place.pop("sent_id", "")
            comments = _comments({"id": ids[index] or own_id or (count + 1), **place})
            lines[first] = ("\n" if count else heading) + comments + lines[first]
            count += 1
        yield "".join(lines).encode(errors="replace")
    if count:
        yield b"\n"


def _record_starts(source: Source) -> Offsets:
    """Where each row, turn or utterance starts. In a text that has none, each sentence is a record."""
    if source.boundaries and {"row", "speaker", "time"} & {*source.fields}:
        return source.boundaries.offsets[source.boundaries.kinds >= PARAGRAPH]
    return source.segmented.sentence_starts


def _id_column(source: Source) -> str | None:
    """The table's column named id, or else the first such as post_id that has no value twice."""
    if "sent_id" in source.fields:
        return None
    keys = {name_key(name): name for name in source.metadata.fields}
    named = (name for key, name in keys.items() if _ID_NAME.search(key))
    columns = source.metadata.fields
    return keys.get("id") or next(
        (name for name in named if len({*columns[name]}) == len(columns[name])), None
    )


def _comments(fields: Mapping[str, Value]) -> str:
    return "".join(f"# {key} = {_one_line(str(value))}\n" for key, value in fields.items() if value != "")


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))
