"""Runs a tracker over a text, one chunk at a time. Whole texts and live streams share this code.

The places where the text is cut into chunks depend only on the text, so the result does not depend on how the
text arrived. Each full chunk is tracked once, from the text around it and the state that the previous chunk
left. The unfinished last chunk, the tail, is tracked anew whenever a result is asked for.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pkgutil import resolve_name
from typing import NamedTuple

import numpy as np

from langseam.boundaries import NO_BOUNDARIES, Boundaries
from langseam.profiles.taught import revision as taught_revision
from langseam.result import ROW, Result, Rows, Switch, merge_continued
from langseam.runtime.fork_lock import loading
from langseam.settings import Settings
from langseam.text.codes import code_points
from langseam.text.lines import locate
from langseam.trackers.base import Lane, Passage, State, Tracker
from langseam.trackers.registry import DEFAULT_TRACKER, TRACKERS
from langseam.trackers.segment_labelling import SegmentLabeller

CHUNK = 16_000  # the most code points in a full chunk
CONTEXT = 2_000  # code points shown to the tracker on each side of a chunk
# Where a chunk may end, the best first: at a line, a sentence or a word.
_CUTS = (("\n", "\r"), (". ", "? ", "! ", "。", "। "), (" ",))


class Checkpoint(NamedTuple):
    """The position and the tracker's state at the start of a chunk. Tracking can resume from it."""

    offset: int = 0
    line: int = 1
    column: int = 1
    state: State = None


class Chunk(NamedTuple):
    """The tracker's result for one chunk. Unless it is `final`, more text may still change it."""

    start: Checkpoint
    end: Checkpoint
    rows: Rows  # they tile the chunk, with starts in the whole text
    tags: tuple[str, ...]
    final: bool

    @property
    def reach(self) -> int:
        """The offset from which a change to the text no longer affects this chunk, if it is final."""
        return self.start.offset + CHUNK + CONTEXT

    @property
    def switches(self) -> Sequence[Switch]:
        return Result(self.rows, self.tags, self.end.offset).switches


_START = Checkpoint()


@lru_cache(maxsize=32)
def _tracker(settings: Settings, _taught: object) -> Tracker:
    """Build a tracker. `_taught` is only a cache key, so that teaching a language gives a new one."""
    info, parameters = TRACKERS[settings.tracker], dict(settings.parameters)
    with loading:
        factory = resolve_name(info.factory)
    if info.names_languages:
        tracker: Tracker = factory(settings.languages, prefer=settings.prefer, **parameters)
        return tracker
    unit = str(parameters.pop("unit"))
    return SegmentLabeller(factory(**parameters), settings.languages, unit, settings.prefer)


@lru_cache(maxsize=32)
def _tracker_named(
    name: str,
    languages: Iterable[str] | None,
    prefer: Iterable[str] | None,
    taught: object,
    **parameters: object,
) -> Tracker:
    """Like `_tracker`, but cached by the raw arguments. Checking them costs as much as a short text."""
    return _tracker(Settings.of(name, languages, prefer=prefer, **parameters), taught)


def tracker_for(settings: Settings) -> Tracker:
    """Return the shared tracker for `settings`, with the languages that are taught at present."""
    return _tracker(settings, taught_revision())


def release_trackers() -> None:
    """Empty the cache of trackers, each of which keeps its profiles in memory."""
    _tracker.cache_clear()
    _tracker_named.cache_clear()


def check_text(text: object) -> None:
    """Raise a TypeError unless `text` is a str."""
    if not isinstance(text, str):
        raise TypeError(f"text must be a str, not {type(text).__name__}")


def _is_final(start: int, stop: int) -> bool:
    """Whether the chunk at `start` stays the same, whatever text is added at `stop`."""
    return stop - start >= CHUNK + CONTEXT


def chunk_end(text: str, boundaries: Boundaries, start: int, stop: int) -> int:
    """Returns where the chunk at `start` ends, in a `text` with these `boundaries` that ends at `stop`.

    A full chunk ends at the last record that fits, or else at a line, a sentence or a word.
    """
    if not _is_final(start, stop):
        return stop
    limit = start + CHUNK
    if len(records := boundaries.between(limit - CHUNK // 2, limit).records):
        return limit - CHUNK // 2 + int(records[-1])
    for marks in _CUTS:
        for mark in marks:
            if (found := text.rfind(mark, limit - CHUNK // 4, limit)) >= 0:
                end = found + len(mark)
                return end + (text[end - 1 : end + 1] == "\r\n")
    return limit


def passage_for(text: str, boundaries: Boundaries, base: int, start: int, end: int, stop: int) -> Passage:
    """Returns the tracker's input for `text[start:end]`, with context on each side up to the offset `stop`.

    `boundaries` are those of `text`, and `base` is the offset of `text` within the whole text.
    """
    first = start - CONTEXT if start > CONTEXT else 0
    last = end + CONTEXT if end + CONTEXT < stop else stop
    codes = code_points(text[first:last])
    return Passage(codes, start - first, end - first, base + first, boundaries.between(first, last))


def _rows(tracker: Tracker, passage: Passage, start: Checkpoint) -> tuple[Rows, int, int, State]:
    """Track one passage. Return its rows, and the line, column and state at its end."""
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
    """Track the chunk at `start`, taking the text to end at `stop`.

    `text` and `boundaries` hold the whole text from the offset `base` on, since a stream drops what is final.
    """
    first = start.offset - base
    end = chunk_end(text, boundaries, first, stop)
    rows, *reached = _rows(tracker, passage_for(text, boundaries, base, first, end, stop), start)
    return Chunk(start, Checkpoint(base + end, *reached), rows, tracker.tags, _is_final(first, stop))


def chunks_by(
    tracker: Tracker, text: str, boundaries: Boundaries, start: Checkpoint, stop: int
) -> Iterator[Chunk]:
    """Like `chunks`, for a caller that already has the `tracker` and a `start`."""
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
    """Track a text, and yield the result for each chunk in turn. The last chunk is the tail.

    Args:
        text: The whole text.
        settings: The tracker and its parameters.
        resume: The checkpoint to start from. By default, the start of the text.
        stop: The offset at which the text is taken to end. By default, its length.
        boundaries: The records, turns and paragraphs that the text's file gives.
    """
    tracker, stop = tracker_for(settings), len(text) if stop is None else stop
    yield from chunks_by(tracker, text, boundaries or NO_BOUNDARIES, resume or _START, stop)


def track_text(text: str, settings: Settings, boundaries: Boundaries | None = None) -> Result:
    """Track all of `text` with these `settings` and any `boundaries` from its file."""
    return join([*chunks(text, settings, boundaries=boundaries)])


def lanes(text: str, settings: Settings, chunk: Chunk, boundaries: Boundaries | None = None) -> list[Lane]:
    """Compute the curves to plot over one `chunk` that `chunks` gave.

    `text`, `settings` and `boundaries` must be those that `chunks` was given.
    """
    start, end = chunk.start.offset, chunk.end.offset
    passage = passage_for(text, boundaries or NO_BOUNDARIES, 0, start, end, len(text) if chunk.final else end)
    return tracker_for(settings).lanes(passage, chunk.start.state)


def join(decided: Sequence[Chunk]) -> Result:
    """Join consecutive chunks into one result. `decided` must hold at least one."""
    last = decided[-1]
    if len(decided) == 1:
        return Result(last.rows, last.tags, last.end.offset)
    rows = np.concatenate([chunk.rows.view(np.uint8) for chunk in decided]).view(ROW)
    return Result(merge_continued(rows, last.end.offset), last.tags, last.end.offset)


class Chunker:
    """Tracks text as it arrives, with these settings, and keeps only the text that is not final yet."""

    def __init__(self, settings: Settings) -> None:
        self._tracker = tracker_for(settings)
        self._next = _START
        self._pieces: list[str] = []
        self._boundaries = NO_BOUNDARIES  # counted from the first piece
        self._base = 0  # offset of the first piece
        self._length = 0

    def feed(self, piece: str, boundaries: Boundaries | None = None) -> list[Chunk]:
        """Add a `piece` of text and its own `boundaries`. Return the chunks that have become final."""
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
        """Track the text that is not final yet, as if it ended here. This changes no later result."""
        text = "".join(self._pieces)
        self._pieces = [text]
        return _decide(self._tracker, text, self._boundaries, self._base, self._next, len(text))


class Stream:
    """Tracks text that arrives in pieces. Its result is always what `track` gives for the text so far.

    Args:
        tracker: "profiles" (the default), or "bits", "histogram" or "mixture", which know no language.
        languages: The tags or English names to choose among. By default, all known languages.
        prefer: The languages that you expect. They win close decisions, and others are still found.
        parameters: `unit` ("word", "sentence" or "paragraph": where a switch may fall), `sensitivity` (0 to
            1: higher finds shorter stretches), and the tracker's own parameters.

    >>> stream = Stream(languages=["English", "French"])
    >>> stream.feed("The train was late again. Nous som")
    >>> stream.feed("mes rentrés à pied.")
    >>> [(switch.offset, switch.after) for switch in stream.result().switches]
    [(26, 'fr')]
    """

    def __init__(
        self,
        tracker: str = DEFAULT_TRACKER,
        languages: Iterable[str] | None = None,
        *,
        prefer: Iterable[str] | None = None,
        **parameters: object,
    ) -> None:
        self._chunker = Chunker(Settings.of(tracker, languages, prefer=prefer, **parameters))
        self._finished: list[Chunk] = []

    def feed(self, piece: str) -> None:
        """Add the next `piece` of text. It may end anywhere, even inside a word."""
        check_text(piece)
        self._finished += self._chunker.feed(piece)

    def result(self) -> Result:
        """The result for all the text so far. Switches in its last 18,000 characters may still move."""
        return join([*self._finished, self._chunker.tail()])


def track(
    text: str,
    tracker: str = DEFAULT_TRACKER,
    languages: Iterable[str] | None = None,
    *,
    prefer: Iterable[str] | None = None,
    **parameters: object,
) -> Result:
    """Find the languages of a text, and the places where it switches between them.

    Args:
        text: The text. For a file use `track_file`, and for many short texts `track_many`.
        tracker: "profiles" (the default), or "bits", "histogram" or "mixture", which know no language.
        languages: The tags or English names to choose among. By default, all known languages.
        prefer: The languages that you expect. They win close decisions, and others are still found.
        parameters: `unit` ("word", "sentence" or "paragraph": where a switch may fall), `sensitivity` (0 to
            1: higher finds shorter stretches), and the tracker's own parameters.

    Returns:
        The result, with its `spans` and `switches`.

    Raises:
        SettingsError: A tracker, language or parameter is unknown, or a value is out of range.

    >>> text = "I was going to call you last night, pero se me acabó la batería."
    >>> [(span.language, text[span.start : span.end]) for span in track(text).spans]
    [('en', 'I was going to call you last night, '), ('es', 'pero se me acabó la batería.')]
    """
    check_text(text)
    try:
        if languages is not None and not isinstance(languages, str):
            languages = tuple(languages)
        if prefer is not None and not isinstance(prefer, str):
            prefer = tuple(prefer)
        chosen = _tracker_named(tracker, languages, prefer, taught_revision(), **parameters)
    except TypeError:  # a setting that cannot be hashed, which the full check will name
        chosen = _tracker(Settings.of(tracker, languages, prefer=prefer, **parameters), taught_revision())
    length = len(text)
    if length < CHUNK + CONTEXT:  # a short text is one chunk, and this shortcut is faster
        return Result(_rows(chosen, Passage(code_points(text), 0, length, 0), _START)[0], chosen.tags, length)
    return join([*chunks_by(chosen, text, NO_BOUNDARIES, _START, length)])
