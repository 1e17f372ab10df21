"""Counts the languages or the foreign phrases of each group, in one file or in several that are pooled."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from langseam.boundaries import NO_BOUNDARIES
from langseam.formats.corpora.text_column import quoted_list
from langseam.formats.grouping import GroupedText, Grouping, Key, first_spellings, no_such_field
from langseam.formats.parts import Value
from langseam.formats.source import Source, Work
from langseam.phrases import Phrase, PhraseCounts, foreign_phrases
from langseam.segmentation import Division
from langseam.summary import Summary, Tally, tally

Counts = TypeVar("Counts", Tally, PhraseCounts)

_NUMBER_OR_DATE = re.compile(r"\d{1,9}(?:\.\d+)?|\d{4}(?:-\d\d){1,2}|\d{1,3};\d*(?:\.\d*)?")  # or CHAT's age


class GroupedSummary(NamedTuple):
    """The summary of each group of one or more files."""

    name: str  # of the file, or of the files together
    by: tuple[str, ...]
    groups: dict[Key, Summary]  # by the group's value of each of `by`. Without any, the one key is ().
    whole: Summary  # of all the groups, each read by itself
    messages: list[str]  # for the user, such as that a speaker is not in the table of speakers


class GroupedPhrases(NamedTuple):
    """The foreign phrases of each group, the commonest first. The fields are as in `GroupedSummary`."""

    name: str
    by: tuple[str, ...]
    groups: dict[Key, list[Phrase]]
    messages: list[str]


@dataclass
class GroupCounts(Generic[Counts]):
    """The counts of each group in the files that have been added so far."""

    name: str
    by: tuple[str, ...]
    counts: dict[Key, Counts] = field(default_factory=dict)
    files: int = 0
    lacking: dict[str, list[str]] = field(default_factory=dict)  # the files that lack each field
    choices: dict[str, None] = field(default_factory=dict)  # the fields that any of them has
    messages: list[str] = field(default_factory=list)

    def add(self, groups: Iterable[tuple[Key, Counts]]) -> None:
        """Adds the counts of `groups`, which must not be used afterwards."""
        for key, counts in groups:
            if self.counts.setdefault(key, counts) is not counts:
                self.counts[key].update(counts)

    def update(self, other: "GroupCounts[Counts]") -> None:
        """Adds the files of `other`, which must not be used afterwards."""
        self.add(other.counts.items())
        for name, files in other.lacking.items():
            self.lacking.setdefault(name, []).extend(files)
        self.files += other.files
        self.choices |= other.choices
        self.messages += other.messages

    def finish(self) -> tuple[dict[Key, Counts], list[str]]:
        """Returns the groups in order, and the messages. A field that no file has raises a FileError."""
        messages = [*self.messages]
        for name, files in self.lacking.items():
            if len(files) == self.files:
                raise no_such_field(self.name, name, self.choices)
            messages.append(
                f'"{name}" is left blank for the files that have no such field: {quoted_list(files)}'
            )
        spelt, joined = first_spellings(self.by, self.counts)
        counts, self.counts = self.counts, {}
        self.add((spelt[key], own) for key, own in counts.items())
        ranks: list[dict[Value, int]] = [_ranks(column) for column in zip(*self.counts, strict=True)]
        keys = sorted(self.counts, key=lambda key: [*map(dict.__getitem__, ranks, key)])
        return {key: self.counts[key] for key in keys}, messages + joined


def summarise(
    works: Work | Iterable[Work],
    by: str | Sequence[str] = (),
    metadata: Iterable[str | Path] = (),
    date_order: str | None = None,
) -> GroupedSummary:
    """Gives the words, characters, switches and measures of code-switching of each group.

    Args:
        works: One work, or several, which are pooled.
        by: The field or fields to group by, such as "speaker", "sex", a column or "date:month".
        metadata: The paths of tables that describe speakers or files. Their columns are fields too.
        date_order: How to read a date such as 01/02/03: "dmy", "mdy" or "ymd". By default the dates decide.

    Raises:
        FileError: No work has one of the fields, or a table or the dates cannot be read.

    Example:
        >>> from langseam import track_file
        >>> summary = summarise(track_file("sample_texts/posts.csv"), by="city")
        >>> {key: (group.words, group.switches) for key, group in summary.groups.items()}
        {('Miami',): (52, 3), ('Madrid',): (21, 0)}
    """
    grouping = Grouping([by] if isinstance(by, str) else by, metadata, date_order)
    pooled, names = GroupCounts[Tally]("", grouping.by), []
    for work in [works] if isinstance(works, Work) else works:
        pooled.update(count_groups(work, grouping, tally_languages))
        names.append(work.source.name)
    pooled.name = pooled_name(names)
    return grouped_summary(pooled)


def count_groups(
    work: Work, grouping: Grouping, count: Callable[[Work, Division], list[Counts]]
) -> GroupCounts[Counts]:
    """Counts each group that `grouping` makes of `work`. `count` is `tally_languages` or `tally_phrases`."""
    source, files = work.source, grouping.divide(work.source)
    total = GroupCounts[Counts](source.name, grouping.by, files=len(files))
    total.choices = dict.fromkeys(grouping.choices(source))
    for label, (_, _, lacking, messages) in files.items():
        for name in lacking:
            total.lacking.setdefault(name, []).append(label)
        total.messages += messages
    # Counting many small files at once is several times faster, but the joined text lacks their own tokens.
    if source.files and not any(each.source.tokens for each in source.files):
        keys, division = _joined_groups(source, files.values())
        total.add(zip(keys, count(work, division), strict=False))
    else:
        for own, (division, keys, _, _) in zip(work.per_file(), files.values(), strict=True):
            total.add(zip(keys, count(own, division), strict=True))
    return total


def _joined_groups(source: Source, files: Iterable[GroupedText]) -> tuple[list[Key], Division]:
    """Divides a whole collection. The line ends between its files are one more group, which has no key."""
    numbers: dict[Key, int] = {}
    starts, groups = [], []
    for (_, start, own), (division, keys, _, _) in zip(source.files, files, strict=True):
        own_numbers = np.array([numbers.setdefault(key, len(numbers)) for key in keys])
        starts += [start + division.starts, np.array([start + len(own.text)])]
        groups += [own_numbers[division.groups], np.array([-1])]
    return [*numbers], Division(np.concatenate(starts), np.concatenate(groups) % (len(numbers) + 1))


def tally_languages(work: Work, division: Division) -> list[Tally]:
    """Returns the counts for the summary of each group in the `division` of `work`."""
    return tally(work.corrected, work.source.segmented, division, work.mixed_words)


def tally_phrases(work: Work, division: Division) -> list[PhraseCounts]:
    """Counts the foreign phrases of each group in the `division` of `work`.

    Where there are speakers, a phrase is foreign to its utterance or message, and not to the whole file.
    """
    source, counts = work.source, [PhraseCounts() for _ in range(division.size)]
    units = source.parts.starts if "speaker" in source.fields else NO_BOUNDARIES.offsets
    phrases, starts, _, numbers = foreign_phrases(source.segmented, work.corrected, units)
    for group, number in zip(division.groups_at(starts).tolist(), numbers.tolist(), strict=True):
        counts[group].add(phrases[number].words, phrases[number].language)
    return counts


def grouped_summary(counts: GroupCounts[Tally]) -> GroupedSummary:
    """Works out the summaries from `counts`. A field that none of its files has raises a FileError."""
    tallies, messages = counts.finish()
    whole = Tally()
    for each in tallies.values():
        whole.update(each)
    groups = {key: each.summary() for key, each in tallies.items()}
    return GroupedSummary(counts.name, counts.by, groups, whole.summary(), messages)


def grouped_phrases(counts: GroupCounts[PhraseCounts]) -> GroupedPhrases:
    """Ranks the phrases in `counts`. A field that none of its files has raises a FileError."""
    phrases, messages = counts.finish()
    groups = {key: sorted(each.phrases, key=lambda phrase: -phrase.times) for key, each in phrases.items()}
    return GroupedPhrases(counts.name, counts.by, groups, messages)


def pooled_name(names: Sequence[str]) -> str:
    """Returns what to call the files or folders `names` together."""
    return names[0] if len(names) == 1 else f"{len(names):,} files"


def group_name(by: Sequence[str], key: Key) -> str:
    """Returns what to call the group whose values of the fields `by` are `key`, as in "female, 34"."""
    values = (f"{name} not given" if value == "" else str(value) for name, value in zip(by, key, strict=True))
    return ", ".join(values)


def _ranks(column: Iterable[Value]) -> dict[Value, int]:
    """Orders a field's values: numbers and dates by size, others as they first occur, and a blank last."""
    values = [value for value in dict.fromkeys(column) if value != ""]
    if all(_NUMBER_OR_DATE.fullmatch(str(value)) for value in values):
        values.sort(
            key=lambda value: [float(each) for each in re.split("[-;]", str(value)) if each.strip(".")]
        )
    return {value: rank for rank, value in enumerate([*values, ""])}
