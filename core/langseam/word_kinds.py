"""Describes a tracked text word by word: each word's language, kind and confidence."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam import engine
from langseam.boundaries import Boundaries
from langseam.collection import as_one_text
from langseam.replay import Replayed, replay
from langseam.result import NO_LANGUAGE, NO_SWITCH, Result
from langseam.segmentation import SegmentedText, spans_holding
from langseam.settings import Settings
from langseam.trackers.registry import DEFAULT_TRACKER

_NAME_THRESHOLD = 0.33  # of a word's probability; the best F1 lies below one half
_JUDGED = np.dtype([("start", np.int64), ("end", np.int64), ("name_prob", np.float32), ("prob", np.float32)])


class Word(NamedTuple):
    """A word of a text. Offsets are code points, end exclusive.

    `kind` is "name" for a person, place, organisation, brand or title, and otherwise "word". A name has the
    language of the text around it. `origin` is None for both. `confidence` is that of the language.
    """

    start: int
    end: int
    language: str
    kind: str
    origin: str | None
    confidence: float


def _judge(chunk: Replayed) -> NDArray[np.void]:
    """Returns a _JUDGED for each of the tracker's words in the chunk."""
    tracker, passage, outputs, cache = chunk
    judged, posteriors = np.empty(len(outputs.words), _JUDGED), outputs.posteriors
    judged["start"], judged["end"] = (passage.offset + outputs.words[edge] for edge in ("start", "end"))
    judged["name_prob"] = tracker.name_probs(passage, outputs, cache)
    options = (posteriors["slots"][:, :-1] == outputs.labels[:, None]).argmax(axis=1)
    judged["prob"] = posteriors["probs"][np.arange(len(options)), options]
    return judged[slice(*outputs.words["start"].searchsorted((passage.start, passage.end)))]


def _longest_pieces(
    judged: NDArray[np.void], starts: NDArray[np.int64], ends: NDArray[np.int64]
) -> NDArray[np.void]:
    """Returns the longest of the tracker's words that overlaps each token, or a blank one if none does."""
    firsts, lasts = judged["end"].searchsorted(starts, "right"), judged["start"].searchsorted(ends)
    judged = np.append(judged, np.array((0, 0, 0, 1), _JUDGED))
    lengths, best = judged["end"] - judged["start"], np.full(len(starts), -1)
    for step in range(min((lasts - firsts).max(initial=0), 4)):
        pieces = np.where(firsts + step < lasts, firsts + step, -1)
        best = np.where(lengths[pieces] > lengths[best], pieces, best)
    return judged.take(best)


def describe_words(
    text: str, boundaries: Boundaries, result: Result, chunks: Iterable[Replayed]
) -> list[Word]:
    """Returns the words of a `text` with these `boundaries`, from its `result` and replayed `chunks`."""
    judged, blocks = np.concatenate([*map(_judge, chunks)]), [*SegmentedText(text, boundaries).tokens(result)]
    if not blocks:
        return []
    starts, ends, is_word = map(np.concatenate, zip(*blocks, strict=True))
    rows = np.concatenate([spans_holding(result, block) for block in blocks])
    tags = np.array(result.tags, object)[result.rows["language"]][rows]
    starts, ends, rows, tags = (each[is_word & (tags != NO_LANGUAGE)] for each in (starts, ends, rows, tags))
    pieces = _longest_pieces(judged, starts, ends)
    is_name = pieces["name_prob"] >= _NAME_THRESHOLD
    # Names start no switch, so a stretch that the tracker took for another language holds some other word.
    is_switched = result.rows["before"] > NO_SWITCH
    is_name &= (~is_switched | (np.bincount(rows, ~is_name, len(is_switched)) > 0) | _returns(result))[rows]
    confidences = np.minimum(pieces["prob"], result.rows["confidence"][rows]).round(3)
    kinds = np.where(is_name, "name", "word")
    columns = starts, ends, tags, kinds, np.full(len(starts), None), confidences
    return [*map(Word, *(column.tolist() for column in columns))]


def _returns(result: Result) -> NDArray[np.bool_]:
    """Whether each span goes back to the language of the last but one, as after a quotation."""
    languages = result.rows["language"]
    return np.append([False, False], languages[2:] == languages[:-2])[: len(languages)]


def words(
    texts: Iterable[str],
    tracker: str = DEFAULT_TRACKER,
    languages: Iterable[str] | None = None,
    *,
    prefer: Iterable[str] | None = None,
    **parameters: object,
) -> list[list[Word]]:
    """Give each word of some texts its language and its kind. The texts are tracked as one collection.

    Args:
        texts: The texts, such as the posts of a corpus, in their order.
        tracker: "profiles" (the default), or "bits", "histogram" or "mixture", which know no language.
        languages: The tags or English names to choose among. By default, all known languages.
        prefer: The languages that you expect, as for `track`.
        parameters: `unit`, `sensitivity` and the tracker's own parameters, as for `track`.

    Returns:
        A list of words for each text, with offsets within it. Numbers, punctuation and links are left out.

    >>> (found,) = words(["Anna hat die Katze in Lissabon gefunden"])
    >>> [word.kind for word in found]
    ['name', 'word', 'word', 'word', 'word', 'name', 'word']
    >>> found[0][:5]
    (0, 4, 'de', 'name', None)
    """
    settings = Settings.of(tracker, languages, prefer=prefer, **parameters)
    text, boundaries = as_one_text(texts)
    chunks = [*engine.chunks(text, settings, boundaries=boundaries)]
    found = describe_words(text, boundaries, engine.join(chunks), replay(text, boundaries, settings, chunks))
    return by_record(found, boundaries)


def by_record(found: list[Word], records: Boundaries) -> list[list[Word]]:
    """Splits the words `found` in a joined text at its `records`, from which their offsets then count."""
    firsts = np.searchsorted([word.start for word in found], records.offsets).tolist()
    return [
        [Word(word.start - offset, word.end - offset, *word[2:]) for word in found[first:last]]
        for offset, (first, last) in zip(
            records.offsets.tolist(), pairwise([*firsts, len(found)]), strict=True
        )
    ]
