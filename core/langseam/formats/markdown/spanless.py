"""Tracks Markdown as if its span tags were not there, so that marking it changes nothing that is found."""

import re
from collections.abc import Callable

import numpy as np

from langseam.boundaries import Boundaries
from langseam.result import Result

SPAN_TAG = re.compile(r"</?span\b[^<>\r\n]*>")

Decide = Callable[[str, Boundaries | None], Result]


def decided(text: str, prose: str, boundaries: Boundaries, decide: Decide) -> Result:
    """Even as blanks, the tags would move the tracker's chunks and tip its close decisions."""
    tags = [tag.span() for tag in SPAN_TAG.finditer(text) if prose[tag.start() : tag.end()].isspace()]
    if not tags:
        return decide(prose, boundaries)
    starts, ends = np.array(tags).T
    dropped = np.append(0, (ends - starts).cumsum())  # before each tag, and after the last
    kept = "".join(prose[start:end] for start, end in zip([0, *ends], [*starts, None], strict=True))
    offsets = boundaries.offsets - dropped[ends.searchsorted(boundaries.offsets, "right")]
    result = decide(kept, boundaries._replace(offsets=offsets))

    rows, places = result.rows.copy(), starts - dropped[:-1]
    line_starts = rows["start"] - rows["column"] + 1
    shifts = dropped[places.searchsorted(rows["start"], "right")] * (rows["start"] > 0)
    rows["column"] += shifts - dropped[places.searchsorted(line_starts)]
    rows["start"] += shifts
    return Result(rows, result.tags, len(text))
