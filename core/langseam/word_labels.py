"""`words`, which gives each word of some texts its language, kind and confidence."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from langseam.boundaries import Boundaries
from langseam.collection import as_one_text
from langseam.collection_tracking import track_joined
from langseam.ranges import NO_RANGES, Ranges
from langseam.result import NO_LANGUAGE, Result
from langseam.segmentation import SegmentedText
from langseam.settings import Paths, Settings
from langseam.trackers.registry import DEFAULT_TRACKER
from langseam.word_judging import judge_text
from langseam.word_kinds import Judgements, WordDescriber


class Word(NamedTuple):
    """A word of a text. Offsets are code points, end exclusive.

    Attributes:
        language: That of its span. A mixed word has the language of its affix.
        kind: "name" for a person, place, organisation, brand or title; "loan" for a word that is plainly from
            another language than the text around it; "mixed" for a stem of one language with an affix of
            another; and otherwise "word".
        origin: The language of a loan or of a mixed word's stem, and otherwise None.
        confidence: The probability that `language` is right for this word.
    """

    start: int
    end: int
    language: str
    kind: str
    origin: str | None
    confidence: float


def words_by_record(
    text: str, records: Boundaries, result: Result, judgements: Judgements, learnt: Ranges = NO_RANGES
) -> list[list[Word]]:
    """Returns the words of each of the `records` of a joined `text`, from its `result` and `judgements`.

    `learnt` are the ranges of the result that were learnt from files.
    """
    describer, edges = WordDescriber(judgements, result, learnt=learnt), records.offsets
    found: list[Word] = []
    owners = [np.empty(0, np.intp)]
    for block in SegmentedText(text, records).tokens(result):
        if block.is_word.any():
            starts, ends = block.starts[block.is_word], block.ends[block.is_word]
            tags, confidences, kinds, origins, _ = describer.describe(starts, ends)
            owner, kept = edges.searchsorted(starts, "right") - 1, tags != NO_LANGUAGE
            origins[origins == ""] = None
            columns = starts - edges[owner], ends - edges[owner], tags, kinds, origins, confidences
            found += map(Word, *(column[kept].tolist() for column in columns))
            owners.append(owner[kept])
    firsts = np.concatenate(owners).searchsorted(range(len(edges) + 1)).tolist()
    return [found[first:last] for first, last in pairwise(firsts)]


def words(
    texts: Iterable[str],
    tracker: str = DEFAULT_TRACKER,
    languages: Iterable[str] | None = None,
    *,
    prefer: Iterable[str] | None = None,
    learn_from: Paths | None = None,
    **parameters: object,
) -> list[list[Word]]:
    """Give each word of some texts its language and its kind. The texts are tracked as one collection.

    Args:
        texts: The texts, such as the posts of a corpus, in their order.
        tracker: "profiles" (the default), or "bits", "histogram" or "mixture", which know no language.
        languages: The tags or English names to choose among. By default, all known languages.
        prefer: The languages that you expect, as for `track`.
        learn_from: Files to learn from, as for `track_many`.
        parameters: `unit`, `sensitivity`, `loans` and the tracker's own parameters, as for `track`.

    Returns:
        A list of words for each text, with offsets within it. Numbers, punctuation and links are left out.

    >>> (found,) = words(["Anna hat die App gedownloadet"])
    >>> [word[2:5] for word in (found[0], found[1], found[4])]
    [('de', 'name', None), ('de', 'word', None), ('de', 'mixed', 'en')]
    """
    settings = Settings.of(tracker, languages, prefer=prefer, **parameters)
    text, boundaries = as_one_text(texts)
    result, learnt = track_joined(text, boundaries, settings, learn_from)
    return words_by_record(text, boundaries, result, judge_text(text, boundaries, settings), learnt)
