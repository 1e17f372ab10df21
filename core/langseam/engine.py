"""One code path for whole texts and live streams.

The text is cut into chunks at places that the text alone fixes. Each full chunk is decided once, from
the text around it and the state left by the one before. The unfinished tail is decided when asked for.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pkgutil import resolve_name
from typing import NamedTuple

import numpy as np

from langseam.boundaries import NO_BOUNDARIES, Boundaries
from langseam.profiles.taught import stamp as taught_stamp
from langseam.result import ROW, Result, Rows, Switch, merge_continued
from langseam.runtime.fork_lock import loading
from langseam.settings import Settings
from langseam.text.codes import code_points
from langseam.text.lines import locate
from langseam.trackers.base import Lane, Passage, State, Tracker
from langseam.trackers.registry import DEFAULT_TRACKER, TRACKERS
from langseam.trackers.segment_labelling import NamedSeams

CHUNK = 16_000
CONTEXT = 2_000  # code points shown to the tracker on each side of a chunk
_CUTS = (("\n", "\r"), (". ", "? ", "! ", "。", "। "), (" ",))


class Checkpoint(NamedTuple):
    """All that is needed, with the text, to carry on from the start of a chunk."""

    offset: int = 0
    line: int = 1
    column: int = 1
    state: State = None


class Chunk(NamedTuple):
    """A decided part of the text. Its switches are provisional unless it is `final`."""

    start: Checkpoint
    end: Checkpoint
    rows: Rows  # they tile the chunk, with starts in the whole text
    tags: tuple[str, ...]
    final: bool

    @property
    def reach(self) -> int:
        """No change to the text at or after this offset alters the chunk, if it is final."""
        return self.start.offset + CHUNK + CONTEXT

    @property
    def switches(self) -> Sequence[Switch]:
        return Result(self.rows, self.tags, self.end.offset).switches


_START = Checkpoint()


@lru_cache(maxsize=32)
def _tracker(settings: Settings, _taught: object) -> Tracker:
    info, parameters = TRACKERS[settings.tracker], dict(settings.parameters)
    with loading:
        factory = resolve_name(info.factory)
    if info.names_languages:
        tracker: Tracker = factory(settings.languages, **parameters)
        return tracker
    unit = str(parameters.pop("unit"))
    return NamedSeams(factory(**parameters), settings.languages, unit)


@lru_cache(maxsize=32)
def _tracker_named(
    name: str, languages: Iterable[str] | None, taught: object, **parameters: object
) -> Tracker:
    """Spares a short text the checking of settings, which would take as long as tracking it."""
    return _tracker(Settings.of(name, languages, **parameters), taught)


def tracker_for(settings: Settings) -> Tracker:
    return _tracker(settings, taught_stamp())


def release_trackers() -> None:
    """Let go of the trackers made so far, each of which keeps its profiles in memory."""
    _tracker.cache_clear()
    _tracker_named.cache_clear()


def check_text(text: object) -> None:
    if not isinstance(text, str):
        raise TypeError(f"text must be a str, not {type(text).__name__}")


def _cut(text: str, start: int, boundaries: Boundaries) -> int:
    """Where the full chunk from `start` ends: after its last record, else line, else sentence, else word."""
    limit = start + CHUNK
    if len(records := boundaries.between(limit - CHUNK // 2, limit).records):
        return limit - CHUNK // 2 + int(records[-1])
    for marks in _CUTS:
        for mark in marks:
            if (found := text.rfind(mark, limit - CHUNK // 4, limit)) >= 0:
                end = found + len(mark)
                return end + (text[end - 1 : end + 1] == "\r\n")
    return limit


def _passage(text: str, boundaries: Boundaries, base: int, start: int, end: int, stop: int) -> Passage:
    first = start - CONTEXT if start > CONTEXT else 0
    last = end + CONTEXT if end + CONTEXT < stop else stop
    codes = code_points(text[first:last])
    return Passage(codes, start - first, end - first, base + first, boundaries.between(first, last))


def _rows(tracker: Tracker, passage: Passage, start: Checkpoint) -> tuple[Rows, int, int, State]:
    """The rows of a chunk, and the line, column and state at its end."""
    codes, first, end, offset, _ = passage
    if first == end:
        return np.empty(0, ROW), start.line, start.column, start.state
    rows, state = tracker.decide(passage, start.state)
    line, column = locate(rows, codes, first, end, start.line, start.column)
    if offset:
        rows["start"] += offset
    return rows, line, column, state


def _decide(
    tracker: Tracker, text: str, boundaries: Boundaries, base: int, start: Checkpoint, stop: int
) -> Chunk:
    """The chunk at `start`, where `text[:stop]` and its `boundaries` are the whole text from `base` on."""
    first = start.offset - base
    final = stop - first >= CHUNK + CONTEXT
    end = _cut(text, first, boundaries) if final else stop
    rows, *reached = _rows(tracker, _passage(text, boundaries, base, first, end, stop), start)
    return Chunk(start, Checkpoint(base + end, *reached), rows, tracker.tags, final)


def chunks_by(
    tracker: Tracker, text: str, boundaries: Boundaries, start: Checkpoint, stop: int
) -> Iterator[Chunk]:
    while (chunk := _decide(tracker, text, boundaries, 0, start, stop)).final:
        yield chunk
        start = chunk.end
    yield chunk


def chunks(
    text: str,
    settings: Settings,
    resume: Checkpoint | None = None,
    stop: int | None = None,
    boundaries: Boundaries | None = None,
) -> Iterator[Chunk]:
    """Decide `text[:stop]` chunk by chunk, from the start or from `resume`. The last is the tail."""
    tracker, stop = tracker_for(settings), len(text) if stop is None else stop
    yield from chunks_by(tracker, text, boundaries or NO_BOUNDARIES, resume or _START, stop)


def decide_text(text: str, settings: Settings, boundaries: Boundaries | None = None) -> Result:
    return join([*chunks(text, settings, boundaries=boundaries)])


def lanes(text: str, settings: Settings, chunk: Chunk, boundaries: Boundaries | None = None) -> list[Lane]:
    """The curves to plot over one chunk of `text`."""
    start, end = chunk.start.offset, chunk.end.offset
    passage = _passage(text, boundaries or NO_BOUNDARIES, 0, start, end, len(text) if chunk.final else end)
    return tracker_for(settings).lanes(passage, chunk.start.state)


def join(decided: Sequence[Chunk]) -> Result:
    """The result for the text up to the end of these chunks, of which there is at least one."""
    last = decided[-1]
    if len(decided) == 1:
        return Result(last.rows, last.tags, last.end.offset)
    rows = np.concatenate([chunk.rows.view(np.uint8) for chunk in decided]).view(ROW)
    return Result(merge_continued(rows, last.end.offset), last.tags, last.end.offset)


class Chunker:
    """Decides text as it arrives, and keeps only the undecided part."""

    def __init__(self, settings: Settings) -> None:
        self._tracker = tracker_for(settings)
        self._next = _START
        self._pieces: list[str] = []
        self._boundaries = NO_BOUNDARIES  # counted from the first piece
        self._base = 0  # offset of the first piece
        self._length = 0

    def feed(self, piece: str, boundaries: Boundaries | None = None) -> list[Chunk]:
        """Add text, with boundaries counted within it, and return the chunks that it makes final."""
        if boundaries:
            self._boundaries = self._boundaries.followed_by(boundaries, self._length - self._base)
        self._pieces.append(piece)
        self._length += len(piece)
        finished = []
        while self._length - self._next.offset >= CHUNK + CONTEXT:
            finished.append(self.tail())
            self._next = finished[-1].end
        if finished:
            base = self._next.offset - CONTEXT
            self._boundaries = self._boundaries.between(base - self._base, self._length + 1 - self._base)
            self._pieces, self._base = [self._pieces[0][base - self._base :]], base
        return finished

    def tail(self) -> Chunk:
        """The undecided part, decided as if the text ended here. Asking changes nothing."""
        text = "".join(self._pieces)
        self._pieces = [text]
        return _decide(self._tracker, text, self._boundaries, self._base, self._next, len(text))


class Stream:
    """Tracks text that arrives in pieces. It takes the same settings as `track`."""

    def __init__(
        self, tracker: str = DEFAULT_TRACKER, languages: Iterable[str] | None = None, **parameters: object
    ) -> None:
        self._chunker = Chunker(Settings.of(tracker, languages, **parameters))
        self._finished: list[Chunk] = []

    def feed(self, piece: str) -> None:
        check_text(piece)
        self._finished += self._chunker.feed(piece)

    def result(self) -> Result:
        """What `track` gives for all the text fed so far."""
        return join([*self._finished, self._chunker.tail()])


def track(
    text: str, tracker: str = DEFAULT_TRACKER, languages: Iterable[str] | None = None, **parameters: object
) -> Result:
    """Find the languages of `text` and the switches between them.

    `languages` restricts the choice, by tag or English name. `parameters` are the tracker's own.
    """
    check_text(text)
    try:
        if languages is not None and not isinstance(languages, str):
            languages = tuple(languages)
        chosen = _tracker_named(tracker, languages, taught_stamp(), **parameters)
    except TypeError:  # a setting that cannot be hashed, which the full check will name
        chosen = _tracker(Settings.of(tracker, languages, **parameters), taught_stamp())
    length = len(text)
    if length < CHUNK + CONTEXT:  # all tail, so there are no chunks to keep or join
        return Result(_rows(chosen, Passage(code_points(text), 0, length, 0), _START)[0], chosen.tags, length)
    return join([*chunks_by(chosen, text, NO_BOUNDARIES, _START, length)])
