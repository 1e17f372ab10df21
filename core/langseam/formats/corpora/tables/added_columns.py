"""The four columns that marking adds to a table: main language, shares, number of switches, and spans."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise
from operator import attrgetter

import numpy as np

from langseam.formats.corpora.text_column import name_key
from langseam.formats.exports.row_templates import fill_template, three_decimals
from langseam.formats.receipt import UNMARKED, changed_passages
from langseam.profiles.tags import STORED_TAG
from langseam.ranges import Ranges
from langseam.result import NO_LANGUAGE, NO_SWITCH, ROW, Result, Span, letter_shares
from langseam.text.letters import LETTER
from langseam.text.tokens import letter_counts

LANGUAGE, SPANS = "langseam_language", "langseam_spans"
ADDED = (LANGUAGE, "langseam_shares", "langseam_switches", SPANS)

# The shares and the spans are JSON. None of the four can be taken for a formula.
AddedCells = tuple[str, str, int, str]
NO_TEXT: AddedCells = (NO_LANGUAGE, "{}", 0, "[]")

_SPAN = '{"start": %s, "end": %s, "language": "%s", "confidence": %s}\n'
_SPAN_LANGUAGE = re.compile(r'"language": "([^"]*)"')
_SHARES = [str(each / 1000) for each in range(1001)]
_BATCH = 1000


def added_indices(names: Sequence[str]) -> list[int]:
    """Returns the index of each of ADDED among the columns `names`: its present one, or else a new one."""
    keys = [*map(name_key, names)]
    keys += [name for name in ADDED if name not in keys]
    return [keys.index(name) for name in ADDED]


def added_cells(results: Iterable[Result]) -> Iterator[AddedCells]:
    """Yields the four cells for each of `results`, which must have the same tags and not be empty.

    They are made in batches, since one at a time would cost more than tracking.
    """
    remaining = iter(results)
    while batch := [*islice(remaining, _BATCH)]:
        rows = np.frombuffer(b"".join([each.rows.tobytes() for each in batch]), ROW)
        edges = np.cumsum([0, *[len(each.rows) for each in batch]])
        ends = np.roll(rows["start"], -1)
        ends[edges[1:] - 1] = [each.length for each in batch]
        tags = np.array(batch[0].tags, object)[rows["language"]].tolist()
        spans = fill_template(
            _SPAN, rows["start"], ends, tags, three_decimals(rows["confidence"])
        ).splitlines()
        letters = [*zip(tags, rows["letters"].tolist(), strict=True)]
        counts = np.add.reduceat(rows["before"] > NO_SWITCH, edges[:-1]).tolist()
        for (first, last), switches in zip(pairwise(edges.tolist()), counts, strict=True):
            shares = letter_shares(letters[first:last])
            portions = ", ".join([f'"{tag}": {_SHARES[round(1000 * each)]}' for tag, each in shares.items()])
            yield (
                next(iter(shares), NO_LANGUAGE),
                f"{{{portions}}}",
                switches,
                f"[{', '.join(spans[first:last])}]",
            )


def earlier_spans(cell: str, length: int) -> list[Span]:
    """Returns the spans that an earlier marking wrote in `cell`.

    There are none if the cell is invalid, or its spans do not exactly cover a text of this `length`.
    """
    try:
        spans = [
            Span(int(each["start"]), int(each["end"]), each["language"], float(each.get("confidence", 1)))
            for each in json.loads(cell)
        ]
        edges = [0, *(span.end for span in spans)]
        are_valid = all(STORED_TAG.fullmatch(span.language) and 0 <= span.confidence <= 1 for span in spans)
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        return []
    cover_text = [span[:2] for span in spans] == [*pairwise(sorted(edges))] and edges[-1] == length
    return spans if are_valid and cover_text else []


def changed_spans(earlier_cell: str, found: AddedCells, text: str) -> Iterator[tuple[str, str]]:
    """Yields the tags before and after of each passage that `found` changes in a row's `text`.

    `earlier_cell` has the spans of an earlier marking, or is empty.
    """
    if not (earlier_cell and (old := earlier_spans(earlier_cell, len(text)))):
        return ((UNMARKED, tag) for tag in _SPAN_LANGUAGE.findall(found[3]) if tag != NO_LANGUAGE)
    new = earlier_spans(found[3], len(text))
    edges = sorted({len(text), *(span.start for span in (*old, *new))})
    starts = [start for start, end in pairwise(edges) if LETTER.search(text, start, end)]
    before, after = (
        [spans[bisect_right(spans, start, key=attrgetter("start")) - 1].language for start in starts]
        for spans in (old, new)
    )
    return changed_passages(zip(before, after, strict=True))


def corrected_cells(found: AddedCells, text: str, spans_cell: str, corrections: Ranges) -> AddedCells:
    """Returns the cells of a row that the user corrected, keeping its earlier marks elsewhere.

    Args:
        found: The cells from the corrected result, which serve if the row has no valid earlier spans.
        text: The row's text.
        spans_cell: The spans that an earlier marking wrote.
        corrections: Those in this row, with offsets in `text`.
    """
    if not (spans := earlier_spans(spans_cell, len(text))):
        return found
    starts, ends, tags, confidences = zip(*spans, strict=True)
    earlier = Ranges.from_arrays(
        np.array(starts), np.array(ends), np.arange(len(spans)), np.array(confidences), tags
    )
    blank = np.zeros(1, ROW)
    blank["before"] = NO_SWITCH
    result = earlier.overridden_by(corrections).overlay_unlocated(Result(blank, (NO_LANGUAGE,), len(text)))
    result.rows["letters"] = letter_counts(text, np.append(result.rows["start"], len(text)), addresses=False)
    return next(added_cells([result]))
