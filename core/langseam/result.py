"""What a tracker found: spans that tile the text, and the switches between them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

UNKNOWN = "und"
NO_LANGUAGE = "zxx"
# What a user may call a word in place of a language. Only a correction gives these.
NAME, MIXED, AMBIGUOUS = "und-x-name", "und-x-mixed", "und-x-ambig"
CATEGORIES = (NAME, MIXED, AMBIGUOUS)
NEUTRAL = (NO_LANGUAGE, *CATEGORIES)  # they start no switch, and stay out of the measures
NO_SWITCH, NEW_RECORD = -1, -2  # values of a row's `before` that name no language

# One row per span. `language` and `before` index a tuple of tags. A row starts with a switch
# unless `before` is NO_SWITCH or NEW_RECORD; `line`, `column` and `switch_confidence` describe that switch.
ROW = np.dtype(
    [
        ("start", np.int64),
        ("line", np.int64),
        ("column", np.int64),
        ("language", np.int32),
        ("before", np.int32),
        ("confidence", np.float64),
        ("switch_confidence", np.float64),
        ("letters", np.int64),  # the number of letters in its words
    ]
)
Rows = NDArray[np.void]


class Span(NamedTuple):
    """A stretch in one language. Offsets are code points, end exclusive."""

    start: int
    end: int
    language: str
    confidence: float


class Switch(NamedTuple):
    """The place where a new language starts. Lines and columns count from 1."""

    offset: int
    line: int
    column: int
    before: str
    after: str
    confidence: float


@dataclass(eq=False, repr=False)
class Result:
    """The spans and switches of a text. It does not hold the text itself.

    Attributes:
        rows: A ROW for each span. `spans` and `switches` are made from these when first read.
        tags: The language tags that the rows refer to by index.
        length: The length of the text, in code points.
    """

    rows: Rows
    tags: tuple[str, ...]
    length: int

    @cached_property
    def spans(self) -> list[Span]:
        """The stretches in one language each. They cover the whole text, in order."""
        return self.spans_of(0, len(self.rows))

    @cached_property
    def switches(self) -> list[Switch]:
        """The places where the language changes, in order."""
        return [switch_of(row, self.tags) for row in self.switch_rows]

    @property
    def shares(self) -> dict[str, float]:
        """Each language's share of the letters, the largest first."""
        tags = map(self.tags.__getitem__, self.rows["language"].tolist())
        return letter_shares(zip(tags, self.rows["letters"].tolist(), strict=True))

    @property
    def language(self) -> str:
        """The tag of the language with the most letters, or `zxx` if the text has no words."""
        return next(iter(self.shares), NO_LANGUAGE)

    @property
    def is_language(self) -> NDArray[np.bool_]:
        """For each of `tags`, whether it can take part in a switch, which the NEUTRAL tags cannot."""
        return np.array([tag not in NEUTRAL for tag in self.tags], np.bool_)

    @property
    def switch_rows(self) -> Rows:
        """The rows that start with a switch."""
        return self.rows.compress(self.rows["before"] > NO_SWITCH)

    def spans_of(self, first: int, last: int) -> list[Span]:
        """Return `spans[first:last]` without making all the other spans."""
        rows = self.rows[first:last]
        ends = [*self.rows["start"][first + 1 : last + 1].tolist(), self.length]
        return [
            Span(row[0], end, self.tags[row[3]], row[5])
            for row, end in zip(rows.tolist(), ends, strict=False)
        ]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Result) and self.spans == other.spans and self.switches == other.switches

    def __repr__(self) -> str:
        return f"<Result: {len(self.rows)} spans, {len(self.switch_rows)} switches>"


def letter_shares(spans: Iterable[tuple[str, int]]) -> dict[str, float]:
    """Each language's share of the letters, largest first. `spans` has each span's tag and letters."""
    letters: dict[str, int] = {}
    total = 0
    for tag, count in spans:
        if count and tag not in NEUTRAL:
            letters[tag] = letters.get(tag, 0) + count
            total += count
    return {tag: letters[tag] / total for tag in sorted(letters, key=letters.__getitem__, reverse=True)}


def switch_of(row: np.void, tags: Sequence[str]) -> Switch:
    """The switch at the start of `row`, whose languages are indices of `tags`."""
    start, line, column, language, before, _, confidence, _ = row.item()
    return Switch(start, line, column, tags[before], tags[language], confidence)


def merge_continued(rows: Rows, length: int) -> Rows:
    """Merge each of `rows` into the previous one if it has the same language and starts no switch or record.

    A span that crosses from one chunk to the next gives such rows. Confidences are averaged by length, for
    which `length` gives the end of the last row.
    """
    starts, languages, confidences = rows["start"], rows["language"], rows["confidence"]
    opens = rows["before"] != NO_SWITCH
    opens[:1] = True
    opens[1:] |= languages[1:] != languages[:-1]
    merged = rows.compress(opens)
    if len(rows):
        merged["letters"] = np.add.reduceat(rows["letters"], opens.nonzero()[0])
    merged_starts, averages = merged["start"], merged["confidence"]
    for folded, index in enumerate((~opens).nonzero()[0].tolist(), 1):  # about one a chunk
        end, target = starts.item(index + 1) if index + 1 < len(rows) else length, index - folded
        share = (end - starts.item(index)) / (end - merged_starts.item(target))
        averages[target] = (1 - share) * averages.item(target) + share * confidences.item(index)
    return merged
