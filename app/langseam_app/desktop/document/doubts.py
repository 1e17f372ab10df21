"""Turns the words that the review is unsure of into questions about whole phrases."""

from collections.abc import Collection
from typing import TYPE_CHECKING

import numpy as np

from langseam.boundaries import EMPHASIS, Boundaries, Offsets
from langseam.ranges import indices_in_ranges
from langseam_app.desktop.document.findings import Findings
from langseam_app.desktop.document.queue_rows import DoubtRows

if TYPE_CHECKING:
    from langseam.review.model import ReviewModel

MOST_WORDS = 6  # in a phrase that is asked about as a whole


def doubt_rows(
    model: "ReviewModel", findings: Findings, boundaries: Boundaries, passed: Collection[int]
) -> DoubtRows:
    """Lists what is worth asking about, the most useful first.

    Args:
        model: The review model, fitted to the corrections of `findings`.
        findings: The result as the user sees it.
        boundaries: The text's boundaries, which show where italics start and end.
        passed: The offsets of the words that the user has skipped. Their spellings are left out.
    """
    features, words = model.features, model.doubtful_words(passed)
    firsts, lasts = _phrases_around(words, model, findings, boundaries)
    kept = _are_first_to_hold(firsts, lasts)
    words, firsts, lasts = words[kept], firsts[kept], lasts[kept]
    counts = np.where(lasts - firsts == 1, features.counts[features.guesses.spellings[words]], 0)
    return DoubtRows(
        findings,
        features.starts[firsts],
        features.ends[lasts - 1],
        *model.best_rivals(words),
        counts,
        model.uncertainties(words).astype(np.float64),
    )


def _phrases_around(
    words: Offsets, model: "ReviewModel", findings: Findings, boundaries: Boundaries
) -> tuple[Offsets, Offsets]:
    """Returns the first word of the phrase that holds each of `words`, and the word after its last.

    The phrase is the sentence or paragraph if switches may fall only between those. Otherwise it is a short
    run of italics, or else a short foreign span. Failing that, a word that occurs once comes with its
    doubtful neighbours, and one that recurs stays alone, so that the answer teaches its other places.
    """
    features = model.features
    if features.units is not None:
        units = features.units.searchsorted(words, "right")
        return features.units[units - 1], np.append(features.units, len(features.starts))[units]
    firsts, lasts = _runs_in_doubt(words, model)
    recurs = features.counts[features.guesses.spellings[words]] > 1
    firsts, lasts = np.where(recurs, words, firsts), np.where(recurs, words + 1, lasts)
    is_emphasis = boundaries.kinds == EMPHASIS
    are_italic = np.concatenate([[False], is_emphasis[:-1] & is_emphasis[1:], [False]])
    for edges, are_phrases in (
        (np.append(findings.starts, len(findings.text)), findings.are_foreign),
        (np.concatenate([[0], boundaries.offsets, [len(findings.text)]]), are_italic),
    ):
        holders = edges.searchsorted(features.starts[words], "right") - 1
        starts, ends = edges[holders], edges[holders + 1]
        own_firsts, own_lasts = features.starts.searchsorted(starts), features.starts.searchsorted(ends)
        fits = are_phrases[holders] & (own_lasts - own_firsts <= MOST_WORDS)
        fits &= ~findings.corrections.overlap(features.starts[own_firsts], features.ends[own_lasts - 1])
        firsts, lasts = np.where(fits, own_firsts, firsts), np.where(fits, own_lasts, lasts)
    return firsts, lasts


def _runs_in_doubt(words: Offsets, model: "ReviewModel") -> tuple[Offsets, Offsets]:
    """Widens each word over the neighbours, a space apart, that have its language and are also in doubt."""
    from langseam.review.features import LEAST_UNCERTAINTY

    features, ends = model.features, []
    languages = features.guesses.languages
    for step in (-1, 1):
        reached = words
        for _ in range((MOST_WORDS - 1) // 2):
            beside = (reached + step).clip(0, len(languages) - 1)
            left, right = np.minimum(reached, beside), np.maximum(reached, beside)
            joins = (features.starts[right] - features.ends[left] <= 1) & features.guesses.linked[right]
            joins &= (languages[beside] == languages[words]) & (
                model.uncertainties(beside) >= LEAST_UNCERTAINTY
            )
            reached = np.where(joins, beside, reached)
        ends.append(reached)
    return ends[0], ends[1] + 1


def _are_first_to_hold(firsts: Offsets, lasts: Offsets) -> np.ndarray:
    """Returns whether each phrase shares no word with a phrase before it in the list."""
    phrases = np.arange(len(firsts)).repeat(lasts - firsts)
    _, earliest, word_numbers = np.unique(indices_in_ranges(firsts, lasts), True, True)
    overlapping = phrases[phrases[earliest][word_numbers] != phrases]
    return np.isin(np.arange(len(firsts)), overlapping, invert=True)
