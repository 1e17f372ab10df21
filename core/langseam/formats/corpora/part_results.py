"""A result for each row, message or annotation, as `track_many` would give it."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from langseam.boundaries import Offsets, union
from langseam.formats.source import Work
from langseam.ranges import Ranges
from langseam.result import NO_SWITCH, Result, Rows
from langseam.text.tokens import letter_counts


def results_of_parts(work: Work) -> Iterator[Result]:
    """The result within each part, without the character that ends it, and with offsets from its start."""
    whole, text, starts = work.corrected, work.source.text, work.source.parts.starts
    if not len(starts):
        return
    ends = np.append(starts[1:], len(text)) - 1
    edges = np.setdiff1d(union(whole.rows["start"], starts), ends, assume_unique=True)
    rows = whole.rows[whole.rows["start"].searchsorted(edges, "right") - 1]
    rows["start"] = edges
    if len(edges) > len(whole.rows) or work.corrections:  # a span runs on from one turn to the next
        rows["letters"] = letter_counts(text, np.append(edges, len(text)), addresses=False)
        rows = _without_leftovers(rows, starts)
    firsts = rows["start"].searchsorted(starts)
    rows["before"][firsts] = NO_SWITCH
    rows["start"] -= starts.repeat(np.diff(firsts, append=len(rows)))
    for (first, last), length in zip(
        pairwise([*firsts.tolist(), len(rows)]), (ends - starts).tolist(), strict=True
    ):
        yield Result(rows[first:last], whole.tags, length)


def _without_leftovers(rows: Rows, starts: Offsets) -> Rows:
    """A part starts in its own language, even if an emoji or the like is left from the span before."""
    opens = np.isin(rows["start"], starts)
    leftovers = np.flatnonzero(opens[:-1] & ~opens[1:] & (rows["letters"][:-1] == 0))
    rows["start"][leftovers + 1] = rows["start"][leftovers]
    return np.delete(rows, leftovers)


def corrected_parts(work: Work) -> list[bool]:
    """For each part, whether the user corrected any of it. A correction outranks the file's own mark."""
    starts = work.source.parts.starts
    ends = np.append(starts[1:], len(work.source.text))[: len(starts)] - 1
    return [*work.corrections.overlap(starts, ends).tolist()]


def corrections_of_parts(work: Work) -> dict[int, Ranges]:
    """The corrections in each part that has any, by the part's index and with offsets from its start."""
    starts = work.source.parts.starts
    edges = np.append(starts, len(work.source.text))
    indices = np.flatnonzero(corrected_parts(work)).tolist()
    return {index: work.corrections.part(edges[index], edges[index + 1] - 1) for index in indices}
