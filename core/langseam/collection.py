"""Many texts read as one collection, so that what the others show helps each one."""

from collections.abc import Iterable, Iterator
from itertools import islice, pairwise

import numpy as np

from langseam.boundaries import RECORD, Boundaries
from langseam.engine import CHUNK, Chunk, Chunker, check_text, decide_text, join
from langseam.mixing import token_tags
from langseam.result import NEW_RECORD, NO_SWITCH, Result, Rows
from langseam.settings import Settings
from langseam.text.tokens import OwnTokens
from langseam.trackers.catalogue import DEFAULT_TRACKER

_BATCH = 16 * CHUNK  # about how many characters are taken from the caller at a time


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    remaining, count = iter(texts), 1
    while batch := [*islice(remaining, count)]:
        yield batch
        count = min(4 * count, 1 + count * _BATCH // (len(batch) + sum(map(len, batch))))


def as_one_text(texts: Iterable[str]) -> tuple[str, Boundaries]:
    """Each text is a record, and is followed by a line end so that an empty one has a place too."""
    _check_several(texts)
    listed = [*texts]
    try:
        text = "\n".join([*listed, ""])
    except TypeError:
        for each in listed:
            check_text(each)
        raise
    sizes = np.fromiter(map(len, listed), np.int64, len(listed)) + 1
    return text, Boundaries(sizes.cumsum() - sizes, np.full(len(listed), RECORD, np.uint8))


def apart(whole: Result) -> list[Result]:
    """A result for each record of what `as_one_text` gave."""
    end = np.zeros(1, whole.rows.dtype)  # as if a further text began, which ends the last
    end["start"], end["before"] = whole.length, NEW_RECORD
    return _ended(np.concatenate([whole.rows, end]), whole.tags)[0]


def _check_several(texts: Iterable[str]) -> None:
    if isinstance(texts, str):
        raise TypeError("texts must be an iterable of str, not one str")


def _ended(rows: Rows, tags: tuple[str, ...]) -> tuple[list[Result], Rows]:
    """A result for each text that ends in these rows, and the rows that are left."""
    firsts = np.flatnonzero(rows["before"] == NEW_RECORD)
    done = rows[: firsts[-1]].copy()
    starts, sizes = rows["start"][firsts], np.diff(firsts)
    done["start"] -= starts[:-1].repeat(sizes)
    done["line"] -= (rows["line"][firsts[:-1]] - 1).repeat(sizes)
    done["before"][firsts[:-1]] = NO_SWITCH
    lengths = np.diff(starts) - 1
    # A row that holds only the added line end is no part of the text.
    ends = firsts[1:] - (done["start"][firsts[1:] - 1] >= lengths)
    parts = zip(firsts.tolist(), ends.tolist(), lengths.tolist(), strict=False)
    return [Result(done[first:end], tags, length) for first, end, length in parts], rows[firsts[-1] :]


def results(texts: Iterable[str], settings: Settings) -> Iterator[Result]:
    """A result for each text, as soon as it is final. Memory does not grow with the collection."""
    _check_several(texts)
    chunker = Chunker(settings)
    waiting: list[Chunk] = []
    for batch in _batches(texts):
        if finished := chunker.feed(*as_one_text(batch)):
            ready, left = _ended(join([*waiting, *finished]).rows, finished[-1].tags)
            waiting = [finished[-1]._replace(rows=left)]
            yield from ready
    yield from apart(join([*waiting, chunker.tail()]))


def track_many(
    texts: Iterable[str],
    tracker: str = DEFAULT_TRACKER,
    languages: Iterable[str] | None = None,
    **parameters: object,
) -> list[Result]:
    """Track a collection, with `track`'s settings. Each result counts its offsets within its own text."""
    return [*results(texts, Settings.of(tracker, languages, **parameters))]


def label(
    sentences: Iterable[Iterable[str]],
    tracker: str = DEFAULT_TRACKER,
    languages: Iterable[str] | None = None,
    **parameters: object,
) -> list[list[str]]:
    """A language for each of the caller's own tokens. The sentences are read as one collection."""
    settings = Settings.of(tracker, languages, **parameters)
    listed = []
    for sentence in sentences:
        if isinstance(sentence, str):
            raise TypeError("each sentence must be a list of tokens, not a str")
        listed.append([*sentence])
    text = "".join(" ".join([*tokens, ""]) for tokens in listed)
    sizes = np.array([len(token) for tokens in listed for token in tokens], np.int64)
    edges = np.append(0, (sizes + 1).cumsum())
    firsts = np.cumsum([0, *map(len, listed)])
    records = np.unique(edges[firsts])
    result = decide_text(text, settings, Boundaries(records, np.full(len(records), RECORD, np.uint8)))
    found = [*token_tags(result, OwnTokens(edges[:-1], edges[1:] - 1).blocks(text))]
    return [found[first:end] for first, end in pairwise(firsts.tolist())]
