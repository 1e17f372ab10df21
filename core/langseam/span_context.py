"""Describes each span by its place in its sentence: its host language, words, position and role."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.result import Result
from langseam.segmentation import Indices, SegmentedText, firsts_of_runs
from langseam.switch_kinds import hosted_runs

# What is known of a span from some of its words. The counts for adjacent parts of a span can be joined.
SPAN_COUNTS = np.dtype(
    [
        ("words", np.int64),
        ("openings", np.int64),  # how many of them open a sentence
        ("opens", np.bool_),  # whether the first does
        ("closes", np.bool_),  # whether the last closes one
        ("host", np.int32),  # of the first, as an index of the result's tags
        ("is_inserted", np.bool_),  # of the first
    ]
)
SpanCounts = NDArray[np.void]
Strings = NDArray[np.object_]


class SpanContexts(NamedTuple):
    """An item in each array for each span. A span with no words has "" in each string."""

    host: Strings  # as in `HostedRuns`, or its own language if it runs over several sentences
    words: Indices
    position: Strings  # "initial", "medial", "final", "whole" or "across"
    role: Strings  # "host", "insertion" or "alternation", or "" for a Name, Mixed or Ambiguous


def count_spans(
    segmented: SegmentedText, result: Result, start: int = 0, end: int | None = None
) -> SpanCounts:
    """Return the SPAN_COUNTS of each span of `result`, from the words of `segmented` in `start:end`."""
    counts = np.zeros(len(result.rows), SPAN_COUNTS)
    if not len(counts):
        return counts
    limits = np.array([start, result.length if end is None else end])
    runs, hosts, is_inserted = hosted_runs(segmented, result, limits)
    opens = np.diff(runs.sentences, prepend=-1) > 0
    closes = np.append(opens[1:], True)
    inside = np.arange(*runs.starts.searchsorted(limits))
    if not len(firsts := firsts_of_runs(runs.spans[inside])):
        return counts
    heads, tails = inside[firsts], inside[np.append(firsts[1:], len(inside)) - 1]
    spans = runs.spans[heads]
    counts["words"][spans] = np.add.reduceat(runs.words[inside], firsts)
    counts["openings"][spans] = np.add.reduceat(opens[inside], firsts, dtype=np.int64)
    counts["opens"][spans], counts["closes"][spans] = opens[heads], closes[tails]
    counts["host"][spans], counts["is_inserted"][spans] = hosts[heads], is_inserted[heads]
    return counts


def joined_counts(earlier: SpanCounts, later: SpanCounts) -> SpanCounts:
    """Return the counts of spans, given those of their `earlier` and their `later` words."""
    joined = np.where(earlier["words"] > 0, earlier, later)
    joined["closes"] = np.where(later["words"] > 0, later["closes"], earlier["closes"])
    for name in ("words", "openings"):
        joined[name] = earlier[name] + later[name]
    return joined


def span_contexts(result: Result, counts: SpanCounts) -> SpanContexts:
    """Describe the spans of `result`, given the `counts` of all their words."""
    languages, opens, closes = result.rows["language"], counts["opens"], counts["closes"]
    is_empty, is_several = counts["words"] == 0, counts["openings"] > opens
    hosts = np.where(is_several, languages, counts["host"])
    positions = np.select([is_empty, opens & closes, is_several, opens, closes], range(5), 5)
    roles = np.select(
        [is_empty | ~result.is_language[languages], hosts == languages, counts["is_inserted"]], range(3), 3
    )
    return SpanContexts(
        np.array([*result.tags, ""], object)[np.where(is_empty, -1, hosts)],
        counts["words"],
        np.array(["", "whole", "across", "initial", "final", "medial"], object)[positions],
        np.array(["", "host", "insertion", "alternation"], object)[roles],
    )
