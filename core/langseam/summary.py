"""A text in a few figures: the languages' shares, and the usual measures of code-switching.

A text is first counted into a `Tally` for each group of its parts. Tallies add up, so files can be pooled.
"""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import accumulate
from math import log2, sqrt
from typing import NamedTuple

import numpy as np

from langseam.boundaries import Offsets, union
from langseam.ranges import NO_RANGES, Ranges
from langseam.result import NEW_RECORD, NO_LANGUAGE, Result
from langseam.segmentation import (
    UNDIVIDED,
    Division,
    Indices,
    SegmentedText,
    WordRuns,
    firsts_of_runs,
    is_measured,
    word_runs,
)
from langseam.sentence_mixing import measure_sentences
from langseam.switch_kinds import INSERTION, KINDS, classify_switches


class Share(NamedTuple):
    """One language's part of the text. A stretch is an unbroken run of its words."""

    language: str
    share: float  # of all characters, 0 to 1
    words: int
    stretches: int
    mean_stretch: float  # in words, as are the next two
    median_stretch: float
    longest_stretch: int
    characters: int  # with spaces and punctuation
    word_share: float  # of all words, 0 to 1


class Measure(NamedTuple):
    """A measure of code-switching, with what it means and the paper that it comes from."""

    name: str
    value: float | None  # None where the text is too short to define it
    meaning: str
    source: str


class Summary(NamedTuple):
    """The figures for one text, or for one group of its parts."""

    shares: tuple[Share, ...]  # the one with the most characters first
    switches: int
    measures: tuple[Measure, ...]
    kinds: dict[str, int]  # the switches of each kind, where an insertion counts once for both its ends
    sentences: int

    @property
    def words(self) -> int:
        return sum(share.words for share in self.shares)

    @property
    def characters(self) -> int:
        return sum(share.characters for share in self.shares)


MEASURES = {
    "M-index": (
        "How evenly the languages share the words: 0 is one language, 1 is equal shares.",
        "Barnett et al. (2000)",
    ),
    "I-index": ("The chance that the next word is in another language.", "Guzmán et al. (2016)"),
    "Burstiness": (
        "How much the stretches vary in length: -1 is regular, near 1 is in bursts.",
        "Goh and Barabási (2008)",
    ),
    "CMI": (
        "The percentage of a sentence's words outside its main language, averaged over sentences.",
        "Gambäck and Das (2014)",
    ),
    "Entropy": ("The bits that it takes to name a word's language.", "Guzmán et al. (2017)"),
}


@dataclass(slots=True)
class Tally:
    """The counts from which a `Summary` is worked out."""

    characters: Counter[str] = field(default_factory=Counter)  # by language
    stretches: Counter[tuple[str, int]] = field(default_factory=Counter)  # by language and length in words
    # The same without the words that the measures pass over, so that the stretches round those are joined.
    measured: Counter[tuple[str, int]] = field(default_factory=Counter)
    kinds: Counter[str] = field(default_factory=Counter)
    switches: int = 0
    records: int = 0  # that have a measured word
    sentences: int = 0
    total_cmi: float = 0

    def update(self, other: "Tally") -> None:
        """Add the counts of `other`, which are of another text or group."""
        self.characters.update(other.characters)
        self.stretches.update(other.stretches)
        self.measured.update(other.measured)
        self.kinds.update(other.kinds)
        self.switches += other.switches
        self.records += other.records
        self.sentences += other.sentences
        self.total_cmi += other.total_cmi

    def summary(self) -> Summary:
        """Work out the shares and the measures."""
        lengths: dict[str, dict[int, int]] = defaultdict(dict)
        for (tag, length), count in sorted(self.stretches.items()):
            lengths[tag][length] = count
        characters = self.characters.total()
        words = sum(length * count for (_, length), count in self.stretches.items())
        values = self._measures()
        return Summary(
            tuple(
                _share(tag, own, lengths[tag], characters, words)
                for tag, own in self.characters.most_common()
            ),
            self.switches,
            tuple(Measure(name, values.get(name), *about) for name, about in MEASURES.items()),
            {kind: self.kinds[kind] for kind in KINDS},
            self.sentences,
        )

    def _measures(self) -> dict[str, float]:
        """The measures that the text is long enough to define."""
        words: dict[str, int] = defaultdict(int)
        for (tag, length), count in self.measured.items():
            words[tag] += length * count
        if not (total := sum(words.values())):
            return {}
        portions = [own / total for own in words.values()]
        squares, stretches = sum(each**2 for each in portions), self.measured.total()
        values = {
            "M-index": (1 - squares) / (max(len(portions) - 1, 1) * squares),
            "Entropy": sum(each * log2(1 / each) for each in portions),
        }
        if self.sentences:
            values["CMI"] = self.total_cmi / self.sentences
        if total > self.records:
            values["I-index"] = (stretches - self.records) / (total - self.records)
        if stretches > 1:
            mean = total / stretches
            spread = sum(count * (length - mean) ** 2 for (_, length), count in self.measured.items())
            deviation = sqrt(spread / stretches)
            values["Burstiness"] = (deviation - mean) / (deviation + mean)
        return values


def character_shares(result: Result) -> dict[str, float]:
    """Each language's share of the characters of `result`, largest first. `Result.shares` counts letters."""
    totals = np.bincount(result.rows["language"], np.diff(result.rows["start"], append=result.length))
    order = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]
    return {result.tags[index]: float(totals[index] / totals.sum()) for index in order}


def tally(
    result: Result,
    segmented: SegmentedText,
    division: Division = UNDIVIDED,
    mixed_words: Ranges = NO_RANGES,
) -> list[Tally]:
    """Count each group of a text's parts, such as each speaker's turns.

    A group's parts are read one after another, and a switch counts for the group in which it starts a
    language.

    Args:
        result: The result for the whole text.
        segmented: The text.
        division: The group of each of its parts.
        mixed_words: Ranges that are counted as Mixed, and not for their spans' languages. The switches stay.
    """
    tallies = [Tally() for _ in range(division.size)]
    if not len(result.rows):
        return tallies
    counted = mixed_words.overlay_unlocated(result)
    runs = word_runs(segmented, counted, division.starts)
    _count_characters(tallies, counted, division)
    _count_stretches(tallies, counted, runs, division)
    _count_switches(tallies, result, segmented, division)
    sentences = measure_sentences(segmented, counted, runs)
    for group, cmi in zip(division.groups_at(sentences.starts).tolist(), sentences.cmi.tolist(), strict=True):
        tallies[group].sentences += 1
        tallies[group].total_cmi += cmi
    return tallies


def _count_characters(tallies: list[Tally], result: Result, division: Division) -> None:
    starts = result.rows["start"]
    edges = union(starts, division.starts[division.starts < result.length])
    languages = result.rows["language"][starts.searchsorted(edges, "right") - 1]
    sizes = np.diff(edges, append=result.length)
    for group, language, count in _totals(sizes, division.groups_at(edges), languages):
        tallies[group].characters[result.tags[language]] = count


def _count_stretches(tallies: list[Tally], result: Result, runs: WordRuns, division: Division) -> None:
    runs = runs.selected(np.argsort(division.groups_at(runs.starts), kind="stable"))
    groups, tags = division.groups_at(runs.starts), result.tags
    records = (result.rows["before"] == NEW_RECORD).cumsum()[runs.spans]

    def stretches(kept: Indices, separators: Indices) -> Iterator[tuple[int, ...]]:
        """Join the `kept` runs that differ in none of group, language and `separators`, and count them."""
        firsts = firsts_of_runs(groups[kept], runs.languages[kept], separators[kept])
        lengths, heads = np.add.reduceat(runs.words[kept], firsts), kept[firsts]
        return _totals(np.ones_like(firsts), groups[heads], runs.languages[heads], lengths)

    # A name or a mixed word does not end the stretch around it, and is a stretch by itself.
    is_language = result.is_language[runs.languages]
    is_category = ~is_language & (np.array(tags) != NO_LANGUAGE)[runs.languages]
    for is_kept, separators in ((is_language, records), (is_category, runs.spans)):
        for group, language, length, count in stretches(np.flatnonzero(is_kept), separators):
            tallies[group].stretches[tags[language], length] = count
    measured = np.flatnonzero(is_measured(result)[runs.languages])
    for group, language, length, count in stretches(measured, records):
        tallies[group].measured[tags[language], length] = count
    for group in groups[measured[firsts_of_runs(groups[measured], records[measured])]].tolist():
        tallies[group].records += 1


def _count_switches(
    tallies: list[Tally], result: Result, segmented: SegmentedText, division: Division
) -> None:
    kinds, insertions = classify_switches(segmented, result)
    groups = division.groups_at(result.switch_rows["start"])
    for group, count in _totals(np.ones_like(groups), groups):
        tallies[group].switches = count
    for group, kind, count in _totals(np.where(kinds == INSERTION, insertions, 1), groups, kinds):
        tallies[group].kinds[KINDS[kind]] = count


def _totals(amounts: Offsets, *keys: Indices) -> Iterator[tuple[int, ...]]:
    """Each distinct row of the columns `keys`, followed by the sum of its `amounts`."""
    order = np.lexsort(keys[::-1])
    firsts = firsts_of_runs(*(each[order] for each in keys))
    sums = np.add.reduceat(amounts[order], firsts)
    return zip(*(each[order[firsts]].tolist() for each in keys), sums.tolist(), strict=True)


def _share(
    tag: str, characters: int, lengths: Mapping[int, int], all_characters: int, all_words: int
) -> Share:
    """`lengths` says how many stretches have each number of words, in ascending order."""
    share = characters / all_characters
    if not lengths:
        return Share(tag, share, 0, 0, 0, 0, 0, characters, 0.0)
    sizes, ranks = [*lengths], [*accumulate(lengths.values())]
    stretches, words = ranks[-1], sum(length * count for length, count in lengths.items())
    median = sum(sizes[bisect_right(ranks, rank)] for rank in ((stretches - 1) // 2, stretches // 2)) / 2
    return Share(
        tag, share, words, stretches, words / stretches, median, sizes[-1], characters, words / all_words
    )
