"""Exports the summary and the foreign phrases, with a row or an object for each group."""

from collections.abc import Iterator, Sequence
from typing import Any

from langseam.formats.exports.csv_tables import cell, header, value_cell
from langseam.formats.grouping import Grouping, Key
from langseam.formats.source import Work
from langseam.formats.summarising import (
    GroupedPhrases,
    GroupedSummary,
    count_groups,
    grouped_phrases,
    summarise,
    tally_phrases,
)
from langseam.result import NO_LANGUAGE
from langseam.summary import Share
from langseam.switch_kinds import KINDS

_SUMMARY_COLUMNS = (
    "source,language,share,words,stretches,mean_stretch,median_stretch,longest_stretch,"
    f"switches,m_index,i_index,burstiness,cmi,entropy,{','.join(KINDS).replace('-', '_')}"
)
_TOTAL_COLUMNS = ("characters", "word_share", "total_words", "total_characters", "total_sentences")
_NO_TEXT = Share(NO_LANGUAGE, 0.0, 0, 0, 0, 0, 0, 0, 0.0)  # so that an empty file has a row too
_PHRASE_COLUMNS = "source,phrase,language,count"


def summary(work: Work, by: str | Sequence[str] = ()) -> Iterator[bytes]:
    """Yields a table of the summary of `work`, grouped by the field or fields `by`."""
    grouped = summarise(work, by)
    yield summary_header(grouped.by)
    yield from summary_rows(grouped)


def summary_header(by: Sequence[str]) -> bytes:
    """Returns the header for `summary_rows`, with a column for each of the fields `by`."""
    return header(_SUMMARY_COLUMNS, by=by, last=_TOTAL_COLUMNS)


def summary_rows(grouped: GroupedSummary) -> Iterator[bytes]:
    """Yields a CSV row for each language in each group of `grouped`."""
    name = cell(grouped.name)
    for key, own in grouped.groups.items():
        measures = (measure.value for measure in own.measures)
        of_group = _cells(own.switches, *measures, *own.kinds.values()) + _key_cells(key)
        totals = _cells(own.words, own.characters, own.sentences)
        for *first, characters, word_share in own.shares or [_NO_TEXT]:
            yield f"{name}{_cells(*first)}{of_group}{_cells(characters, word_share)}{totals}\r\n".encode()


def summary_objects(grouped: GroupedSummary) -> Iterator[dict[str, Any]]:
    """Yields an object for JSON for each group of `grouped`."""
    for key, own in grouped.groups.items():
        yield {
            "source": grouped.name,
            **_group_members(grouped.by, key),
            "switches": own.switches,
            "kinds": own.kinds,
            "shares": [share._asdict() for share in own.shares],
            "measures": [measure._asdict() for measure in own.measures],
            "words": own.words,
            "characters": own.characters,
            "sentences": own.sentences,
        }


def phrases(work: Work) -> Iterator[bytes]:
    """Yields a table of the foreign phrases of `work`."""
    yield phrase_header(())
    yield from phrase_rows(grouped_phrases(count_groups(work, Grouping(), tally_phrases)))


def phrase_header(by: Sequence[str]) -> bytes:
    """Returns the header for `phrase_rows`, with a column for each of the fields `by`."""
    return header(_PHRASE_COLUMNS, by=by)


def phrase_rows(grouped: GroupedPhrases) -> Iterator[bytes]:
    """Yields a CSV row for each phrase in each group of `grouped`."""
    name = cell(grouped.name)
    for key, own in grouped.groups.items():
        ending = _key_cells(key)
        yield "".join(f"{name},{cell(words)},{tag},{times}{ending}\r\n" for words, tag, times in own).encode()


def phrase_objects(grouped: GroupedPhrases) -> Iterator[dict[str, Any]]:
    """Yields an object for JSON for each phrase in each group of `grouped`."""
    for key, own in grouped.groups.items():
        group = _group_members(grouped.by, key)
        for words, tag, times in own:
            yield {"source": grouped.name, **group, "phrase": words, "language": tag, "count": times}


def _group_members(by: Sequence[str], key: Key) -> dict[str, object]:
    """`by` and `group` are single values for one field, and lists for several."""
    if len(by) == 1:
        return {"by": by[0], "group": key[0]}
    return {"by": by, "group": key} if by else {}


def _cells(*figures: object) -> str:
    return "".join(
        [
            f",{each:.4f}" if isinstance(each, float) else "," if each is None else f",{each}"
            for each in figures
        ]
    )


def _key_cells(key: Key) -> str:
    return "".join([f",{value_cell(value)}" for value in key])
