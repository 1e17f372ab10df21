"""Exports a row for each sentence or utterance, with its languages, switches and Code-Mixing Index."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.boundaries import Offsets
from langseam.formats.exports import csv_tables
from langseam.formats.exports.batches import BATCH, quotable_text, rows_of
from langseam.formats.grouping import GroupedText, Grouping, Key, no_such_field
from langseam.formats.source import Source, Work
from langseam.segmentation import Indices, word_runs
from langseam.sentence_mixing import measure_sentences
from langseam.switch_kinds import WITHIN_SENTENCE, classify_switches

_COLUMNS = "source,start,end,sentence,language,languages,words,switches,insertions,cmi,text"


class SentenceBatch(NamedTuple):
    """Consecutive sentences, with a column for each field."""

    start: Offsets
    end: Offsets
    sentence: list[int | None]  # its number in the table of words, or None if that lists none of it
    language: list[str]  # the one with the most words
    languages: list[str]  # all of them, as in "es+en"
    words: Indices
    switches: Indices  # inside it
    insertions: Indices
    cmi: NDArray[np.float64]
    text: list[str]  # on one line


class GroupedSentences(NamedTuple):
    """A work whose sentences are to be listed with their values of the fields `by`."""

    work: Work
    by: tuple[str, ...]
    files: list[tuple[Work, GroupedText]]
    messages: list[str]

    def batches(self) -> Iterator[tuple[Source, SentenceBatch, list[Key]]]:
        """Yields the sentences in batches, each with its file and with each sentence's values."""
        for work, (division, keys, _, _) in self.files:
            for batch in _sentence_batches(work):
                yield work.source, batch, [keys[each] for each in division.groups_at(batch.start).tolist()]


def grouped_sentences(work: Work, grouping: Grouping) -> GroupedSentences:
    """Looks up the fields of `grouping` in `work`. One that it does not have raises a FileError."""
    files = grouping.divide(work.source).values()
    for name in grouping.by:
        if all(name in each.lacking for each in files):
            raise no_such_field(work.source.name, name, grouping.choices(work.source))
    messages = [message for each in files for message in each.messages]
    return GroupedSentences(work, grouping.by, [*zip(work.per_file(), files, strict=True)], messages)


def sentences(work: Work) -> Iterator[bytes]:
    """Yields a table of the sentences of `work`."""
    return sentence_table(grouped_sentences(work, Grouping()))


def sentence_table(grouped: GroupedSentences) -> Iterator[bytes]:
    """Yields a table of the sentences of `grouped`."""
    yield sentence_header(fields := csv_tables.own_fields(grouped.work), grouped.by)
    yield from sentence_rows(grouped, fields)


def sentence_header(fields: Sequence[str], by: Sequence[str]) -> bytes:
    """Returns the header for `sentence_rows`, with a column for each of `fields` and of `by`."""
    return csv_tables.header(_COLUMNS, fields, by=by)


def sentence_rows(grouped: GroupedSentences, fields: Sequence[str]) -> Iterator[bytes]:
    """Yields a CSV row for each sentence of `grouped`, with a further column for each of `fields`."""
    for source, batch, keys in grouped.batches():
        yield csv_tables.rows(
            source,
            *batch[:2],
            [number or "" for number in batch.sentence],
            *batch[3:-1],
            csv_tables.cells([*map(csv_tables.fit_to_cell, batch.text)]),
            *csv_tables.field_columns(source, fields, batch.start),
            *([*map(csv_tables.value_cell, column)] for column in zip(*keys, strict=True)),
        )


def _sentence_batches(work: Work) -> Iterator[SentenceBatch]:
    segmented, result, text = work.source.segmented, work.corrected, quotable_text(work.source)
    counted = work.mixed_words.overlay_unlocated(result)
    runs = word_runs(segmented, counted)
    found = measure_sentences(segmented, counted, runs)
    is_numbered = np.isin(found.indices, runs.sentences) | bool(segmented.own_tokens)
    numbers = is_numbered.cumsum() * is_numbered
    kinds, insertions = classify_switches(segmented, result)
    is_inside = kinds >= WITHIN_SENTENCE
    owners = found.starts.searchsorted(result.switch_rows["start"][is_inside], "right") - 1
    switches = np.bincount(owners, minlength=len(numbers))
    inserted = np.bincount(owners, insertions[is_inside], len(numbers)).astype(np.int64)
    for first in range(0, len(numbers), BATCH):
        own = slice(first, first + BATCH)
        starts, ends = found.starts[own], found.ends[own]
        yield SentenceBatch(
            starts,
            ends,
            [number or None for number in numbers[own].tolist()],
            [tags[0] for tags in found.languages[own]],
            [*map("+".join, found.languages[own])],
            found.words[own],
            switches[own],
            inserted[own],
            found.cmi[own].round(4),
            [" ".join(text[start:end].split()) for start, end in rows_of((starts, ends))],
        )
