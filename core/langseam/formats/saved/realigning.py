"""Maps saved work onto the text that its file gives today, where an earlier release read it differently."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import partial
from itertools import accumulate
from statistics import mean
from typing import TypeVar

import numpy as np

from langseam.boundaries import union
from langseam.errors import FileError
from langseam.formats.corpora.text_column import quoted_list
from langseam.formats.errors import ChoiceNeeded
from langseam.formats.omissions import count_words
from langseam.formats.reading import parse
from langseam.formats.source import Source, Work
from langseam.ranges import Ranges, spans_as_ranges
from langseam.result import UNKNOWN

SomeRanges = TypeVar("SomeRanges", bound=Ranges)
Match = tuple[int, int, int]  # a range of the old text, and where it starts in the new

_LINE, _WORD = re.compile(r"[^\n]+\n?|\n"), re.compile(r"\S+|\s+")
_MOST_WORDS = 2000  # of a changed passage that is compared word by word, which takes quadratic time


def realign(work: Work, tell: Callable[[str], object]) -> Work:
    """Reads the original file of the saved `work` again, and returns the work for that text.

    Text that is in both versions keeps its languages, and the rest is tracked. `tell` is called with a
    message if corrections are lost. It raises a FileError if the two texts have little in common.
    """
    old, fresh = work.source.text, _read_again(work.source)
    if fresh.text == old:
        return replace(work, source=fresh)
    matches = matching_ranges(old, fresh.text)
    if 2 * sum(end - start for start, end, _ in matches) < min(len(old), len(fresh.text)):
        raise FileError(
            f"{work.source.path}: its text is not what {fresh.name} now reads as: mark that file itself"
        )
    lost = work.corrections.inside(Ranges.of((start, end, UNKNOWN) for start, end, _ in matches), False)
    if words := [old[start:end] for start, end, _ in lost if count_words(old[start:end])]:
        tell(
            f"the corrections to {quoted_list(words)} are not in the copy: "
            "those words are no longer read as text"
        )
    tracked = fresh.run_tracker(work.settings)
    result = move_ranges(spans_as_ranges(work.corrected), matches).overlay(tracked, fresh.text)
    corrections, learnt = move_ranges(work.corrections, matches), move_ranges(work.learnt, matches)
    return replace(work, source=fresh, result=result, corrections=corrections, learnt=learnt)


def _read_again(saved: Source) -> Source:
    """Reads the file. If the reader asks for a column, sheet or tier, the saved text's words decide."""
    read = partial(
        parse, saved.original or b"", saved.name, saved.encoding, format=saved.kind, **saved.choices
    )
    try:
        return read()
    except ChoiceNeeded as error:
        argument, options, several = error.text_choice
        words = {*saved.text.split()}
        shares = {
            each.value: mean(word in words for word in " ".join(each.samples).split() or [""])
            for each in options
        }
        if not (values := sorted((each for each in shares if shares[each] > 0.7), key=shares.__getitem__)):
            raise
        return read(**{argument: ",".join(values) if several else values[-1]})


def matching_ranges(old: str, new: str) -> list[Match]:
    """Returns what the texts `old` and `new` have in common: whole lines, and words of changed lines."""
    return [*_matches(_LINE.findall(old), _LINE.findall(new), 0, 0, by_lines=True)]


def _matches(
    old: Sequence[str], new: Sequence[str], old_start: int, new_start: int, *, by_lines: bool
) -> Iterator[Match]:
    before, after = (
        [*accumulate(map(len, old), initial=old_start)],
        [*accumulate(map(len, new), initial=new_start)],
    )
    for change, first, last, target, target_end in SequenceMatcher(None, old, new).get_opcodes():
        if change == "equal":
            yield before[first], before[last], after[target]
        elif change == "replace" and by_lines:
            old_words, new_words = (
                _WORD.findall("".join(each)) for each in (old[first:last], new[target:target_end])
            )
            if min(len(old_words), len(new_words)) <= 2 * _MOST_WORDS:
                yield from _matches(old_words, new_words, before[first], after[target], by_lines=False)


def move_ranges(ranges: SomeRanges, matches: Sequence[Match]) -> SomeRanges:
    """Returns the parts of `ranges` that lie within `matches`, at their offsets in the new text."""
    starts, ends, targets = np.array(matches, np.int64).reshape(-1, 3).T
    edges = union(ranges.starts, ranges.ends, starts, ends)
    own = ranges.holding(edges[:-1])
    match = starts.searchsorted(edges[:-1], "right") - 1
    kept = (own >= 0) & (edges[:-1] < np.append(ends, 0)[match])
    own, shifts = own[kept], (targets - starts)[match[kept]]
    first, last = edges[:-1][kept] + shifts, edges[1:][kept] + shifts
    return ranges.from_arrays(first, last, ranges.languages[own], ranges.confidences[own], ranges.tags)
