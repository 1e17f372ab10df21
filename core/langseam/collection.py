"""Tracks many texts as one collection, so that the languages of the others help to identify each one."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import overload

import numpy as np

from langseam.boundaries import RECORD, Boundaries
from langseam.engine import CHUNK, Chunk, Chunker, check_text, join
from langseam.result import NEW_RECORD, NO_SWITCH, ROW, Result
from langseam.settings import Settings

_BATCH = 16 * CHUNK  # about how many characters are taken from the caller at a time
_AT_ONCE = 256  # results that are made together; more would wake the garbage collector


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    """Group the texts into lists of about _BATCH characters, without reading far ahead."""
    remaining, count = iter(texts), 1
    while batch := [*islice(remaining, count)]:
        yield batch
        count = min(4 * count, 1 + count * _BATCH // (len(batch) + sum(map(len, batch))))


def as_one_text(texts: Iterable[str]) -> tuple[str, Boundaries]:
    """Join `texts` into one text, and return it with a record boundary at the start of each.

    Each text is followed by a line end, so that an empty one still has an offset of its own.
    """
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


class Results(Sequence[Result]):
    """A read-only sequence with a `Result` for each text of a collection.

    It is made from the result for the joined text that `as_one_text` gives. It stores arrays, and makes each
    `Result` when it is read.
    """

    def __init__(self, whole: Result) -> None:
        self._rows, self._tags = whole.rows.view(np.uint8).copy().view(ROW), whole.tags
        rows = self._rows
        edges = np.append(np.flatnonzero(rows["before"] == NEW_RECORD), len(rows))
        firsts, sizes = edges[:-1], np.diff(edges)
        lengths = np.diff(rows["start"][firsts], append=whole.length) - 1
        rows["start"] -= rows["start"][firsts].repeat(sizes)
        rows["line"] -= (rows["line"][firsts] - 1).repeat(sizes)
        rows["before"][firsts] = NO_SWITCH
        # A row that holds only the added line end is no part of the text.
        ends = edges[1:] - (rows["start"][edges[1:] - 1] >= lengths)
        self._records = np.array([firsts, ends, lengths])

    def __len__(self) -> int:
        return int(self._records.shape[1])

    @overload
    def __getitem__(self, index: int) -> Result: ...
    @overload
    def __getitem__(self, index: slice) -> list[Result]: ...
    def __getitem__(self, index: int | slice) -> Result | list[Result]:
        if isinstance(index, slice):
            return [*map(self._result, *self._records[:, index].tolist())]
        return self._result(*self._records[:, range(len(self))[index]].tolist())

    def __iter__(self) -> Iterator[Result]:
        for start in range(0, len(self), _AT_ONCE):
            yield from self[start : start + _AT_ONCE]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Results | list) and [*self] == [*other]

    def __repr__(self) -> str:
        return f"<Results: {len(self)} texts>"

    def _result(self, first: int, end: int, length: int) -> Result:
        return Result(self._rows[first:end], self._tags, length)


def _check_several(texts: Iterable[str]) -> None:
    if isinstance(texts, str):
        raise TypeError("texts must be an iterable of str, not one str")


def _decided(texts: Iterable[str], settings: Settings) -> Iterator[list[Chunk]]:
    """Track the texts in batches. Yield the chunks that each batch makes final, and last the tail."""
    _check_several(texts)
    chunker = Chunker(settings)
    yield from filter(None, (chunker.feed(*as_one_text(batch)) for batch in _batches(texts)))
    yield [chunker.tail()]


def results(texts: Iterable[str], settings: Settings) -> Iterator[Result]:
    """Yield a result for each of `texts` as soon as it is final, tracking them with `settings`.

    Unlike `track_collection`, it uses constant memory.
    """
    waiting: list[Chunk] = []
    for decided in _decided(texts, settings):
        whole = join([*waiting, *decided])
        if decided[-1].final:  # its last record may go on
            last = np.flatnonzero(whole.rows["before"] == NEW_RECORD)[-1]
            waiting = [decided[-1]._replace(rows=whole.rows[last:])]
            whole = Result(whole.rows[:last], whole.tags, int(whole.rows["start"][last]))
        yield from Results(whole)


def track_collection(texts: Iterable[str], settings: Settings) -> Results:
    """Return a result for each of `texts`, tracking them with `settings`."""
    return Results(join([*chain.from_iterable(_decided(texts, settings))]))
