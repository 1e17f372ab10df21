"""Divides a work's result and corrections among its parts: its rows, messages or annotations."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from langseam.boundaries import Offsets, union
from langseam.formats.source import Work
from langseam.ranges import Ranges
from langseam.result import NO_SWITCH, Result, Rows
from langseam.text.tokens import letter_counts


def results_of_parts(work: Work) -> Iterator[Result]:
    """Yields a result for each part of `work`, as `track_many` would give it.

    Its offsets count from the part's start, and it leaves out the separator that ends the part.
    """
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
    """Merges a part's first span into its second if it has no letters, such as an opening emoji."""
    opens = np.isin(rows["start"], starts)
    leftovers = np.flatnonzero(opens[:-1] & ~opens[1:] & (rows["letters"][:-1] == 0))
    rows["start"][leftovers + 1] = rows["start"][leftovers]
    return np.delete(rows, leftovers)


def corrected_parts(work: Work) -> list[bool]:
    """Returns, for each part of `work`, whether the user corrected any of it."""
    starts = work.source.parts.starts
    ends = np.append(starts[1:], len(work.source.text))[: len(starts)] - 1
    return [*work.corrections.overlap(starts, ends).tolist()]


def corrections_of_parts(work: Work) -> dict[int, Ranges]:
    """Returns the corrections of `work` by the index of their part, with offsets from its start."""
    starts = work.source.parts.starts
    edges = np.append(starts, len(work.source.text))
    indices = np.flatnonzero(corrected_parts(work)).tolist()
    return {index: work.corrections.part(edges[index], edges[index + 1] - 1) for index in indices}
