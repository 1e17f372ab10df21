"""Compares two labellings of one text word by word, as between two annotators."""

import unicodedata
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.boundaries import NO_BOUNDARIES, PARAGRAPH, Offsets, union
from langseam.errors import FileError
from langseam.formats.checking import NoMarks, Speaker, line_numbers, speaker_shares, switch_indices
from langseam.formats.corpora.labels import NUMBERED, is_unknown_label, language_subtag, unknown_label
from langseam.formats.file_labels import NO_LABEL, label_tags, labelled_words, result_tag, word_ranges
from langseam.formats.shared.letter_alignment import common_runs
from langseam.formats.source import Source, Work
from langseam.profiles.names import core_language
from langseam.word_kinds import Strings


class LabelPair(NamedTuple):
    """A cell of the confusion matrix: the words with this pair of labels."""

    label: str
    other: str
    words: int
    letters: int


class Difference(NamedTuple):
    """Neighbouring words on which the two labellings differ in the same way. Offsets are the first text's."""

    start: int
    end: int
    label: str
    other: str
    text: str
    line: int  # in the first file if its reader can tell, and otherwise in its text


class Agreement(NamedTuple):
    """What `compare_labellings` returns."""

    words: int  # the number compared: those that both texts have, and both label
    agreement: float  # the percentage of them that have the same label
    kappa: float | None  # Cohen's. It is undefined if all the words have one and the same label.
    confusions: tuple[LabelPair, ...]  # the largest first, including those where the two agree
    disagreements: tuple[Difference, ...]
    problems: tuple[str, ...]  # such as that some words were not compared, and why
    # The rest is as in what `check` returns, with the first labelling as declared and the other as detected.
    letters: int
    letter_error: float
    switch_f1: float
    speakers: tuple[Speaker, ...]


class _Labelling(NamedTuple):
    """The words of a work, with an item in each array for each word."""

    name: str
    starts: Offsets
    ends: Offsets
    labels: Strings
    letters: str  # of all the words, run together
    edges: Offsets  # where each word starts in `letters`, and last their length


class _Pairs(NamedTuple):
    """The words that are compared, with an item in each array for each."""

    words: Offsets  # the index in the first labelling. One that the other cuts in two occurs twice.
    letters: Offsets
    labels: Strings
    others: Strings


def compare_labellings(work: Work, other: Work) -> Agreement:
    """Compares two labellings of one text, word by word.

    The labelling of saved work is all that it shows. That of any other file is its own labels, with any
    corrections over them. Words are matched by their letters, so the two may differ in format, punctuation
    and tokenisation. A word that one of them cuts in two counts as two.

    Args:
        work: The first labelling, as `track_file` returns it.
        other: The second.

    Returns:
        The agreement, Cohen's kappa and the disagreements.

    Raises:
        FileError: One has no labels, or the two are not the same text.
    """
    numbered: dict[str, str] = {}  # so that lang1 has one meaning in both
    as_results = _is_labelled_by_result(work) or _is_labelled_by_result(other)
    first, second = (_labelling(each, numbered, as_results) for each in (work, other))
    mine, theirs, letters = _paired_words(first, second)
    paired = [len(union(each)) for each in (mine, theirs)]
    if not len(mine) or 2 * max(paired) < min(len(first.starts), len(second.starts)):
        raise FileError(
            f"{first.name} and {second.name} are not the same text: only {paired[0]:,} of the first's "
            f"{len(first.starts):,} words are in the second, in the same order"
        )
    problems = [
        f"{len(own.starts) - count:,} of the {len(own.starts):,} words of {own.name} are not in {rest.name}, "
        "and are not compared"
        for own, rest, count in ((first, second, paired[0]), (second, first, paired[1]))
        if count < len(own.starts)
    ]
    if len(mine) > min(paired):
        problems.append("the two cut some words differently, so each piece of those counts as a word")
    labels, others = first.labels[mine], second.labels[theirs]
    for name, own in (first.name, labels), (second.name, others):
        if count := np.count_nonzero(own == NO_LABEL):
            problems.append(f"{count:,} of {len(own):,} words have no label in {name}, and are not compared")
    both = (labels != NO_LABEL) & (others != NO_LABEL)
    if not both.any():
        raise FileError(f"{first.name} and {second.name}: no word has a label in both")
    labels, others = _with_one_spelling(labels[both], others[both])
    return _agreement(work.source, first, _Pairs(mine[both], letters[both], labels, others), problems)


def _agreement(source: Source, first: _Labelling, pairs: _Pairs, problems: list[str]) -> Agreement:
    words, letters, labels, others = pairs
    starts = first.starts[words]
    counts = Counter(zip(labels.tolist(), others.tolist(), strict=True))
    pair_letters: Counter[tuple[str, str]] = Counter()
    by_speaker: Counter[tuple[str, str, str]] = Counter()
    for speaker, label, other, size in zip(
        source.parts.values("speaker", starts), labels, others, letters.tolist(), strict=True
    ):
        pair_letters[label, other] += size
        by_speaker[str(speaker), label, other] += size
    records = (source.boundaries or NO_BOUNDARIES).records.searchsorted(starts, "right")
    mine, theirs = (
        switch_indices(np.array([*map(core_language, each)]), records) for each in (labels, others)
    )
    both, either = len(np.intersect1d(mine, theirs)), len(mine) + len(theirs)
    return Agreement(
        len(words),
        100 * float(np.mean(labels == others)),
        _cohens_kappa(counts),
        tuple(LabelPair(*pair, count, pair_letters[pair]) for pair, count in counts.most_common()),
        _differences(source, first, pairs),
        tuple(problems),
        int(letters.sum()),
        100 * float(letters[labels != others].sum() / letters.sum()),
        200 * both / either if either else 100.0,
        tuple(speaker_shares(by_speaker)),
    )


def _is_labelled_by_result(work: Work) -> bool:
    """Whether the annotator worked on the tracker's result, and so accepted what was not corrected."""
    has_marks = any(each.source.declared.marks for each in work.source.all_files)
    return bool(work.source.saved or (work.corrections and not has_marks))


def _labelling(work: Work, numbered: dict[str, str], as_result: bool) -> _Labelling:
    """With `as_result`, the labels are those that a result can have. `numbered` gains what lang1 means."""
    source, name = work.source, work.source.path or work.source.name or "the text"
    result, by_result = work.corrected, _is_labelled_by_result(work)
    columns = []
    for _, offset, own in source.all_files:
        if by_result:
            cuts = result.rows["start"] - offset
            starts, ends = word_ranges(own, cuts[(cuts > 0) & (cuts < len(own.text))])
            labels = np.full(len(starts), NO_LABEL, object)
        else:
            starts, ends, indices, spellings = words = labelled_words(own, with_defaults=True)
            tags = label_tags(words, work.result, offset, work.settings)
            tags = [_shared_meaning(*each, numbered) for each in zip(spellings, tags, strict=True)]
            if as_result:
                tags = [tag if tag == NO_LABEL or is_unknown_label(tag) else result_tag(tag) for tag in tags]
            labels = np.array(tags, object)[indices]
        columns.append((offset + starts, offset + ends, labels))
    starts, ends, labels = map(np.concatenate, zip(*columns, strict=True))
    middles = (starts + ends) // 2
    shown = by_result | (work.corrections.holding(middles) >= 0)
    spans = result.rows["start"].searchsorted(middles[shown], "right") - 1
    labels[shown] = np.array(result.tags, object)[result.rows["language"][spans]]
    if (labels == NO_LABEL).all():
        raise NoMarks(f"{name}: it has no language labels to compare")
    forms = [
        _letters(source.text[start:end]) for start, end in zip(starts.tolist(), ends.tolist(), strict=True)
    ]
    return _Labelling(name, starts, ends, labels, "".join(forms), np.cumsum([0, *map(len, forms)]))


def _shared_meaning(spelling: str, tag: str, numbered: dict[str, str]) -> str:
    """Returns `tag`, unless `spelling` is one such as lang1, which keeps the first meaning that it got."""
    if not NUMBERED.fullmatch(spelling):
        return tag
    return numbered.setdefault(spelling, unknown_label(spelling) if tag in numbered.values() else tag)


@lru_cache(maxsize=1 << 16)
def _letters(word: str) -> str:
    """The letters of `word`, without case or accents."""
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKD", word).casefold())) or word


def _paired_words(first: _Labelling, second: _Labelling) -> tuple[Offsets, Offsets, Offsets]:
    """Returns the indices of each two words that overlap, and how many letters they share.

    A word is left out unless both texts have all its letters.
    """
    runs = np.array([*common_runs(first.letters, second.letters)], np.int64)
    here, there, lengths = runs[runs[:, 2] > 0].T
    if not len(lengths):
        return lengths, lengths, lengths
    held = np.maximum(there.searchsorted(second.edges, "right") - 1, 0)
    is_shared = (there[held] <= second.edges) & (second.edges < (there + lengths)[held])
    pieces = union(first.edges[:-1], (second.edges + (here - there)[held])[is_shared])
    run = np.maximum(here.searchsorted(pieces, "right") - 1, 0)
    kept: NDArray[np.bool_] = (here[run] <= pieces) & (pieces < (here + lengths)[run])
    pieces, run = pieces[kept], run[kept]
    mine = first.edges.searchsorted(pieces, "right") - 1
    theirs = second.edges.searchsorted(pieces + (there - here)[run], "right") - 1
    kept = np.ones(len(pieces), np.bool_)
    for edges, words, starts in (first.edges, mine, here[run]), (second.edges, theirs, there[run]):
        kept &= (starts <= edges[words]) & (edges[words + 1] <= starts + lengths[run])
    ends = np.minimum(first.edges[mine + 1], second.edges[theirs + 1] + (here - there)[run])
    return mine[kept], theirs[kept], (ends - pieces)[kept]


def _with_one_spelling(labels: Strings, others: Strings) -> tuple[Strings, Strings]:
    """Gives tags of one language, such as zh and zh-Hant, the spelling that occurs first."""
    spellings: dict[str, str] = {}
    respelt = {
        tag: spellings.setdefault(language_subtag(tag), tag) if core_language(tag) else tag
        for tag in dict.fromkeys([*labels, *others])
    }
    return np.array([*map(respelt.get, labels)], object), np.array([*map(respelt.get, others)], object)


def _cohens_kappa(counts: Counter[tuple[str, str]]) -> float | None:
    """Cohen (1960): the agreement beyond chance, as a share of the most that is possible."""
    rows: Counter[str] = Counter()
    columns: Counter[str] = Counter()
    for (label, other), count in counts.items():
        rows[label] += count
        columns[other] += count
    total = counts.total()
    agreed = total * sum(counts[label, label] for label in rows)
    by_chance = sum(rows[label] * columns[label] for label in rows)
    return (agreed - by_chance) / (total**2 - by_chance) if by_chance < total**2 else None


def _differences(source: Source, first: _Labelling, pairs: _Pairs) -> tuple[Difference, ...]:
    """Joins the words whose two labels differ into passages, which end with their paragraph or record."""
    words, _, labels, others = pairs
    boundaries = source.boundaries or NO_BOUNDARIES
    paragraphs = boundaries.offsets[boundaries.kinds >= PARAGRAPH].searchsorted(first.starts[words], "right")
    joined = (labels[1:] == labels[:-1]) & (others[1:] == others[:-1])
    joined &= (np.diff(words) <= 1) & (np.diff(paragraphs) == 0)
    differs = labels != others
    opens, closes = differs & ~np.append(False, joined), differs & ~np.append(joined, False)
    starts, ends = first.starts[words[opens]].tolist(), first.ends[words[closes]].tolist()
    return tuple(
        Difference(start, end, label, other, source.text[start:end], line)
        for start, end, label, other, line in zip(
            starts, ends, labels[opens], others[opens], line_numbers(source, starts), strict=True
        )
    )
