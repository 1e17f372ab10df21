"""Gives each word of a result its kind, origin and own confidence. It loads no Numba.

The tracker's *judgements* of its own words come from `word_judging.py`. This module matches them to the
tokens that users see, and lets the user's corrections override them.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam import result as results
from langseam.boundaries import Offsets
from langseam.profiles.names import language_name
from langseam.ranges import NO_RANGES, Ranges
from langseam.result import Result

WORD_KINDS = ("word", "name", "loan", "mixed")
WORD, NAME, LOAN, MIXED = range(len(WORD_KINDS))
NO_ORIGIN = -1
# One of the tracker's words. The three languages are indices of its tags.
JUDGEMENT = np.dtype(
    [
        ("start", np.int64),
        ("end", np.int64),
        ("label", np.int16),  # the language of its span, if loans are no switches
        ("host", np.int16),  # the same, but for a mixed word that of its affix
        ("origin", np.int16),  # of a loan or of a mixed word's stem, and otherwise NO_ORIGIN
        ("kind", np.int16),  # an index of WORD_KINDS
        ("confidence", np.float32),  # in `host`
        ("kind_prob", np.float32),  # of a loan or a mixed word
    ]
)
_MOST_PIECES = 4  # of a token, that are looked at
_SETTERS = np.array(["user", "file", "tracker", "learnt"], object)
Strings = NDArray[np.object_]


class Judgements(NamedTuple):
    """What the default tracker makes of a text's words."""

    tags: tuple[str, ...]
    chunks: Iterable[NDArray[np.void]]  # of JUDGEMENT, in the text's order; computed as they are read


class WordColumns(NamedTuple):
    """Some words, with an array for each field."""

    language: Strings
    confidence: NDArray[np.float64]
    kind: Strings  # of WORD_KINDS
    origin: Strings  # a tag, or ""
    set_by: Strings  # "tracker", "file", "learnt" or "user"


class WordDescriber:
    """Describes a text's words batch by batch, in the text's order, and keeps few judgements at a time.

    Args:
        judgements: Those of the text.
        result: Its spans, with the corrections and what was learnt from them.
        corrections: The ranges that the user set.
        learnt: The ranges that were learnt from those.
        file_labels: The ranges whose language is a label in the file.
    """

    def __init__(
        self,
        judgements: Judgements,
        result: Result,
        corrections: Ranges = NO_RANGES,
        learnt: Ranges = NO_RANGES,
        file_labels: Ranges = NO_RANGES,
    ) -> None:
        self._chunks, self._kept = iter(judgements.chunks), np.empty(0, JUDGEMENT)
        self._tags = np.array([*judgements.tags, ""], object)  # so that NO_ORIGIN gives ""
        self._result, self._corrections, self._learnt = result, corrections, learnt
        self._file_labels = file_labels
        self._span_starts, self._span_tags = (
            np.ascontiguousarray(result.rows["start"]),
            np.array(result.tags, object),
        )

    def describe(self, starts: Offsets, ends: Offsets) -> WordColumns:
        """Returns the columns for the tokens from `starts` to `ends`, which follow those of the last call."""
        own, middles = self._longest_pieces(starts, ends), (starts + ends) // 2
        spans = self._result.rows.take(self._span_starts.searchsorted(middles, "right") - 1)
        shown, origins = self._span_tags[spans["language"]], self._tags[own["origin"]]
        is_set, learnt = self._corrections.holding(middles) >= 0, self._learnt.holding(middles)
        is_label = ~is_set & (self._file_labels.holding(middles) >= 0)
        is_guess = ~is_set & ~is_label & (learnt < 0)

        # A judgement does not hold for a file's label, nor where a correction or another tracker disagrees.
        has_label, has_origin = shown == self._tags[own["label"]], shown == origins
        is_mixed = is_guess & (own["kind"] == MIXED) & (has_label | has_origin)
        holds = is_mixed | (own["kind"] == NAME) | ((own["kind"] == LOAN) & (has_label | has_origin))
        holds &= ~is_label
        kinds = np.select(
            [shown == results.NAME, shown == results.MIXED, holds], [NAME, MIXED, own["kind"]], WORD
        )
        confidences = np.select(
            [is_set | is_label, learnt >= 0, is_mixed | has_label, has_origin],
            [1, np.append(self._learnt.confidences, 0)[learnt], own["confidence"], own["kind_prob"]],
            spans["confidence"],
        )
        return WordColumns(
            np.where(is_mixed, self._tags[own["host"]], shown),
            confidences.round(3),
            np.array(WORD_KINDS, object)[kinds],
            np.where((kinds >= LOAN) & (own["kind"] >= LOAN), origins, ""),
            _SETTERS[np.select([is_set, is_label, is_guess], range(3), 3)],
        )

    def _longest_pieces(self, starts: Offsets, ends: Offsets) -> NDArray[np.void]:
        """Returns the judgement of the longest of the tracker's words in each token, or a blank one."""
        parts = [self._kept[self._kept["end"].searchsorted(starts[0], "right") :]]
        while not len(parts[-1]) or parts[-1]["end"][-1] < ends[-1]:
            if (chunk := next(self._chunks, None)) is None:
                break
            parts.append(chunk)
        self._kept = kept = np.concatenate(parts)
        firsts, lasts = kept["end"].searchsorted(starts, "right"), kept["start"].searchsorted(ends)
        padded = np.append(kept, np.array((0, 0, NO_ORIGIN, NO_ORIGIN, NO_ORIGIN, WORD, 0, 0), JUDGEMENT))
        lengths, best = padded["end"] - padded["start"], np.full(len(starts), -1)
        for step in range(min((lasts - firsts).max(), _MOST_PIECES)):
            pieces = np.where(firsts + step < lasts, firsts + step, -1)
            best = np.where(lengths[pieces] > lengths[best], pieces, best)
        return padded.take(best)


def mixed_ranges(judgements: Judgements) -> Ranges:
    """Returns the mixed words among the `judgements`, as ranges of the category Mixed."""
    found: Iterator[NDArray[np.void]] = (chunk[chunk["kind"] == MIXED] for chunk in judgements.chunks)
    mixed = np.concatenate([np.empty(0, JUDGEMENT), *found])
    return Ranges.from_arrays(
        mixed["start"], mixed["end"], np.zeros(len(mixed), np.int64), np.ones(len(mixed)), (results.MIXED,)
    )


def describe_kind(kind: str, origin: str) -> str:
    """Returns a phrase for users about a word of this `kind`, whose `origin` is a tag or ""."""
    if not origin:
        return "mixed word" if kind == "mixed" else kind
    return (
        f"loan from {language_name(origin)}"
        if kind == "loan"
        else f"mixed word, stem from {language_name(origin)}"
    )
