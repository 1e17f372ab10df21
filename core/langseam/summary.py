"""A text in a few figures: the languages' shares, and the usual measures of code-switching."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from langseam.boundaries import union
from langseam.ranges import NO_RANGES, Ranges
from langseam.result import NEW_RECORD, UNKNOWN, Result
from langseam.segmentation import KINDS, Indices, SegmentedText, switch_kinds, word_runs

Group = TypeVar("Group", bound=Hashable)


class Share(NamedTuple):
    """One language's part of the text. A stretch is an unbroken run of its words."""

    language: str
    share: float  # of all characters, 0 to 1
    words: int
    stretches: int
    mean_stretch: float  # in words, as are the next two
    median_stretch: float
    longest_stretch: int


class Measure(NamedTuple):
    """A measure of code-switching, with what it means and the paper that it comes from."""

    name: str
    value: float | None  # None where the text is too short to define it
    meaning: str
    source: str


class Summary(NamedTuple):
    """The figures for one text, or for one group of its parts."""

    shares: tuple[Share, ...]  # the largest first
    switches: int
    measures: tuple[Measure, ...]
    kinds: dict[str, int]  # how many of the switches are of each kind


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


def character_shares(result: Result) -> dict[str, float]:
    """Each language's share of the characters of `result`, largest first. `Result.shares` counts letters."""
    return _shares(result.tags, result.rows["language"], np.diff(result.rows["start"], append=result.length))


def summarise(result: Result, text: str | SegmentedText, mixed_words: Ranges = NO_RANGES) -> Summary:
    """Summarise the `result` for `text`. `und` and any `mixed_words` are left out of the measures."""
    segmented = SegmentedText(text) if isinstance(text, str) else text
    return summarise_groups(result, segmented, np.zeros(1, np.int64), [None], mixed_words)[None]


def summarise_groups(
    result: Result,
    segmented: SegmentedText,
    starts: Indices,
    groups: Sequence[Group],
    mixed_words: Ranges = NO_RANGES,
) -> dict[Group, Summary]:
    """Summarise each group of a text's parts, such as each speaker's turns.

    A group's parts are read one after another, and a switch counts for the group in which it starts a
    language.

    Args:
        result: The result for the whole text.
        segmented: The text. A sentence must start at each part.
        starts: The offset of each part.
        groups: The group of each part.
        mixed_words: Ranges that are counted as Mixed, and not for their spans' languages. The switches stay.
    """
    numbers = {group: number for number, group in enumerate(dict.fromkeys(groups))}
    of_parts = np.array([numbers[group] for group in groups])

    def grouped(offsets: Indices) -> Iterator[Indices]:
        """The indices of the offsets that lie in each group."""
        owners = of_parts[np.maximum(starts.searchsorted(offsets, "right") - 1, 0)]
        sizes = np.bincount(owners, minlength=len(numbers))
        return iter(np.split(np.argsort(owners, kind="stable"), sizes.cumsum()[:-1]))

    switch_starts, counted = result.switch_rows["start"], mixed_words.overlay_unlocated(result)
    rows, found = counted.rows, word_runs(segmented, counted, with_categories=True)
    kinds = switch_kinds(segmented, result)
    edges = union(rows["start"], starts[starts < result.length])
    sizes = np.diff(edges, append=result.length)
    piece_languages = rows["language"][rows["start"].searchsorted(edges, "right") - 1]
    languages, records = rows["language"][found.spans], (rows["before"] == NEW_RECORD).cumsum()[found.spans]
    tags, is_measured = counted.tags, counted.is_language & (np.array(counted.tags) != UNKNOWN)

    summaries = {}
    located = edges, found.starts, switch_starts, _sentences(segmented)
    for group, pieces, own_runs, switches, sentences in zip(numbers, *map(grouped, located), strict=True):
        # A name or a mixed word does not end the stretch around it.
        spoken = counted.is_language[languages[own_runs]]
        runs, lengths = _runs(*(each[own_runs[spoken]] for each in (languages, records, found.words)))
        runs = np.append(runs, languages[own_runs[~spoken]])
        lengths = np.append(lengths, found.words[own_runs[~spoken]])
        portions = _shares(tags, piece_languages[pieces], sizes[pieces])
        own_runs = own_runs[is_measured[languages[own_runs]]]
        values = _measures(languages[own_runs], records[own_runs], found.words[own_runs])
        if values:
            values["CMI"] = _total_cmi(
                languages[own_runs], found.sentences[own_runs], found.words[own_runs]
            ) / len(sentences)
        summaries[group] = Summary(
            tuple(_share(tag, share, lengths[runs == tags.index(tag)]) for tag, share in portions.items()),
            len(switches),
            tuple(Measure(name, values.get(name), *about) for name, about in MEASURES.items()),
            dict(zip(KINDS, np.bincount(kinds[switches], minlength=len(KINDS)).tolist(), strict=True)),
        )
    return summaries


def _shares(tags: Sequence[str], languages: Indices, sizes: Indices) -> dict[str, float]:
    totals = np.bincount(languages, sizes)
    order = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]
    return {tags[index]: float(totals[index] / totals.sum()) for index in order}


def _runs(languages: Indices, records: Indices, words: Indices) -> tuple[Indices, Indices]:
    """Join neighbours with one language in one record. Return each stretch's language and word count."""
    if not len(words):
        return languages, words
    firsts = np.flatnonzero(np.diff(languages, prepend=-1) | np.diff(records, prepend=-1))
    return languages[firsts], np.add.reduceat(words, firsts)


def _share(tag: str, share: float, lengths: Indices) -> Share:
    if not len(lengths):
        return Share(tag, share, 0, 0, 0, 0, 0)
    mean, median = float(lengths.mean()), float(np.median(lengths))
    return Share(tag, share, int(lengths.sum()), len(lengths), mean, median, int(lengths.max()))


def _measures(languages: Indices, records: Indices, words: Indices) -> dict[str, float]:
    """The M-index, entropy, I-index and burstiness, as far as the text is long enough to define them."""
    if not (total := int(words.sum())):
        return {}
    portions = np.bincount(languages, words) / total
    portions = portions[portions > 0]
    squares = float(np.square(portions).sum())
    values = {
        "M-index": (1 - squares) / (max(len(portions) - 1, 1) * squares),
        "Entropy": float(portions @ np.log2(1 / portions)),
    }
    _, lengths = _runs(languages, records, words)
    if total > (texts := 1 + int(np.count_nonzero(np.diff(records)))):
        values["I-index"] = (len(lengths) - texts) / (total - texts)
    if len(lengths) > 1:
        mean, deviation = float(lengths.mean()), float(lengths.std())
        values["Burstiness"] = (deviation - mean) / (deviation + mean)
    return values


def _sentences(segmented: SegmentedText) -> Indices:
    """The start of each sentence that is not blank. One without words counts, with a CMI of 0."""
    edges = pairwise([0, *segmented.sentence_starts.tolist(), len(segmented.text)])
    return np.array([start for start, end in edges if segmented.text[start:end].strip()], np.int64)


def _total_cmi(languages: Indices, sentences: Indices, words: Indices) -> float:
    """The sum of the sentences' Code-Mixing Indices."""
    stride = int(languages.max()) + 1
    pairs, pair_indices = np.unique(sentences * stride + languages, return_inverse=True)
    counts = np.bincount(pair_indices, words)
    firsts = np.flatnonzero(np.diff(pairs // stride, prepend=-1))
    return float(100 * np.sum(1 - np.maximum.reduceat(counts, firsts) / np.add.reduceat(counts, firsts)))
