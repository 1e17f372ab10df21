"""Limits a marked copy to some languages, to confident guesses, or to what the user reviewed."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from langseam.corrections import checked_tag
from langseam.errors import SettingsError
from langseam.formats.source import Source, Work
from langseam.profiles.names import core_language
from langseam.ranges import Ranges, spans_as_ranges
from langseam.result import NO_LANGUAGE

CONFIRMING_CONFIDENCE = 0.6  # docs/marking.md has the measurements


@dataclass(frozen=True)
class MarkLimits:
    """What `mark` may write. Elsewhere the copy keeps the language that the file gives, or has none.

    Attributes:
        only: The tags or English names of the languages to mark, or None for all. A tag stands for its
            language in any script or region.
        min_confidence: The least confidence, from 0 to 1, of a guess that is marked. With None, a document is
            marked in the languages that it declares, that the user gave, or that reach CONFIRMING_CONFIDENCE
            somewhere in it. A corpus is marked in full, since a study needs a label for every word.
        reviewed: Whether to mark only the user's corrections.

    Raises:
        SettingsError: A language is unknown, or the confidence is out of range.
    """

    only: Iterable[str] | None = None
    min_confidence: float | None = None
    reviewed: bool = False

    def __post_init__(self) -> None:
        if self.only is not None:
            given = self.only.split(",") if isinstance(self.only, str) else self.only
            object.__setattr__(self, "only", tuple(map(checked_tag, given)))
        if self.min_confidence is not None and not 0 <= self.min_confidence <= 1:
            raise SettingsError(f"the least confidence must be from 0 to 1, not {self.min_confidence}")


DEFAULT_LIMITS = MarkLimits()


def withheld_by(limits: MarkLimits, work: Work) -> Ranges:
    """Returns the ranges that `limits` exclude in the `work` on one file, with their languages."""
    spans = spans_as_ranges(work.corrected)
    is_language = np.array([tag != NO_LANGUAGE for tag in spans.tags], np.bool_)[spans.languages]
    if limits.min_confidence is None and _is_document(work.source):
        marks, background = work.source.declared
        known = {background or "", *(mark.language for mark in marks), *work.corrections.tags}
        is_doubtful = in_unconfirmed_language(spans, known)
    else:
        is_doubtful = spans.confidences < (limits.min_confidence or 0)
    doubtful = _selected(spans, is_language & (limits.reviewed | is_doubtful))
    withheld = doubtful.inside(work.corrections, False)
    if limits.only is not None:
        wanted = {core_language(tag) or tag for tag in limits.only}
        is_other = np.array([(core_language(tag) or tag) not in wanted for tag in spans.tags], np.bool_)
        others = _selected(spans, is_language & is_other[spans.languages])
        # A correction that says that a mark in a wanted language is wrong is about that language too.
        marked = (each for each in work.source.declared.marks if core_language(each.language) in wanted)
        corrected = work.corrections.inside(Ranges.of(marked))
        withheld = withheld.overridden_by(others.inside(corrected, False))
    return withheld


def in_unconfirmed_language(
    spans: Ranges, known: Iterable[str], least: float = CONFIRMING_CONFIDENCE
) -> NDArray[np.bool_]:
    """Returns whether each of `spans` is in a language that is not `known`, and never has `least` confidence.

    A doubtful French phrase is usually right in a book that surely quotes French, and wrong elsewhere.
    """
    sure = (spans.tags[index] for index in np.unique(spans.languages[spans.confidences >= least]))
    confirmed = {*map(core_language, (*known, *sure))}
    return np.array([core_language(tag) not in confirmed for tag in spans.tags], np.bool_)[spans.languages]


def without(withheld: Ranges, work: Work) -> Work:
    """Returns the `work` on one file as its marker must see it, to leave the `withheld` ranges alone."""
    if not withheld:
        return work
    source, result = work.source, work.corrected
    if not _is_document(source):  # its marker writes a label for every word, so it is given the file's own
        own = source.label_overlay(replace(work.settings, marks="only")).over(result)
        result = spans_as_ranges(own).inside(withheld).overlay(result, source.text)
    return replace(
        work, result=result, corrections=work.corrections.inside(withheld, False), withheld=withheld
    )


def _selected(spans: Ranges, kept: NDArray[np.bool_]) -> Ranges:
    return Ranges.from_arrays(
        spans.starts[kept], spans.ends[kept], spans.languages[kept], spans.confidences[kept], spans.tags
    )


def _is_document(source: Source) -> bool:
    return (source.reader.marker or "").startswith("documents.")
