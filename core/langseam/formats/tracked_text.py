"""The text that the tracker is given for a source, and how its offsets map to the source's own."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from numpy.typing import NDArray

from langseam.boundaries import NO_BOUNDARIES, Boundaries, Offsets
from langseam.formats.documents.markdown.strip_spans import span_tags
from langseam.profiles.names import tags_named
from langseam.result import ROW, Result, Rows
from langseam.word_kinds import Judgements

if TYPE_CHECKING:
    from langseam.settings import Settings
    from langseam.trackers.base import Lane

TrackFunction = Callable[["Settings", str, Boundaries | None], Result]
Position = TypeVar("Position", np.int32, np.int64, np.float64)


def run_engine(settings: "Settings", text: str, boundaries: Boundaries | None) -> Result:
    """Tracks `text` with `settings` and `boundaries`, loading the engine on first use."""
    from langseam.engine import track_text  # late, since work that has its result needs no Numba

    return track_text(text, settings, boundaries)


class TrackedText:
    """A source's prose without Markdown's span tags, so that marks do not change a file's result.

    Even as blanks, the tags would move the engine's chunks and tip close decisions. An *index* counts within
    `text`, and an *offset* within the source. Nothing is computed until it is needed.
    """

    def __init__(
        self,
        prose: str,
        boundaries: Boundaries | None,
        markup: str | None = None,
        declared: tuple[str, ...] = (),
    ) -> None:
        """Takes the source's `prose` and `boundaries`, and its text as `markup` if that has markup.

        `declared` has the main languages that the file declares, as it spells them.
        """
        self.prose, self.prose_boundaries, self._markup = prose, boundaries, markup
        self.declared = declared

    def settings(self, given: "Settings") -> "Settings":
        """Returns the settings to track with: if those `given` prefer no language, the declared ones are."""
        tags = given.prefer or tuple(sorted({tag for each in self.declared for tag in tags_named(each)}))
        return replace(given, prefer=tags or None)

    @cached_property
    def tags(self) -> Offsets:
        """The start and end offset of each tag that is removed. A text that is all tags keeps them."""
        tags = np.array(span_tags(self._markup or "", self.prose), np.int64).reshape(-1, 2)
        return tags if np.diff(tags).sum() < len(self.prose) else tags[:0]

    @cached_property
    def text(self) -> str:
        """The text to give the tracker."""
        starts, ends = self.tags.T.tolist()
        return "".join(self.prose[start:end] for start, end in zip([0, *ends], [*starts, None], strict=True))

    @cached_property
    def boundaries(self) -> Boundaries:
        """The source's boundaries, as indices in `text`."""
        own = self.prose_boundaries or NO_BOUNDARIES
        return own._replace(offsets=self._kept_before(own.offsets)) if len(self.tags) else own

    def index_at(self, offset: int) -> int:
        """Returns the index of the character at `offset`. A tag counts as the character before it."""
        return max(int(self._kept_before(np.array([offset + 1]))[0]) - 1, 0)

    def index_after(self, end: int) -> int:
        """Returns the length that `text` would have if the source were cut off at the offset `end`."""
        return end and self.index_at(end - 1) + 1

    def offsets_of(self, indices: NDArray[Position]) -> NDArray[Position]:
        """Returns the offset of the character at each of `indices`."""
        if not len(self.tags):
            return indices
        shifts = self._dropped[self._tag_indices.searchsorted(indices, "right")]
        return np.asarray(indices + shifts, indices.dtype)

    def start_of(self, index: int) -> int:
        """Returns the offset of a span or chunk that starts at `index`. The first starts at 0."""
        return index and int(self.offsets_of(np.array([index], np.int64))[0])

    def source_rows(self, rows: Rows) -> Rows:
        """Converts the engine's `rows` for `text` to the source's offsets and columns."""
        if not len(self.tags):
            return rows
        rows = rows.view(np.uint8).copy().view(ROW)  # NumPy copies records field by field, ten times slower
        starts = rows["start"]
        shifts = (self.offsets_of(starts) - starts) * (starts > 0)
        rows["column"] += shifts - self._dropped[self._tag_indices.searchsorted(starts - rows["column"] + 1)]
        rows["start"] += shifts
        return rows

    def source_result(self, result: Result) -> Result:
        """Converts the `result` for all of `text` to one for the source."""
        return Result(self.source_rows(result.rows), result.tags, len(self.prose))

    def judgements(self, given: "Settings", only_mixed: bool = False) -> Judgements:
        """Judges the words with the settings `given`, as `judge_text` does, but with the source's offsets."""
        from langseam.word_judging import judge_text  # late, as in `run_engine`

        tags, chunks = judge_text(self.text, self.boundaries, self.settings(given), only_mixed)
        return Judgements(tags, map(self._source_judgements, chunks))

    def _source_judgements(self, judged: NDArray[np.void]) -> NDArray[np.void]:
        judged["start"], judged["end"] = (
            self.offsets_of(judged["start"]),
            self.offsets_of(judged["end"] - 1) + 1,
        )
        return judged

    def source_lanes(self, lanes: list["Lane"]) -> list["Lane"]:
        """Converts the `lanes` of curves for `text` to the source's offsets."""
        return [
            lane._replace(
                curves=[each._replace(positions=self.offsets_of(each.positions)) for each in lane.curves],
                alarms=None if lane.alarms is None else self.offsets_of(lane.alarms),
            )
            for lane in lanes
        ]

    @cached_property
    def _dropped(self) -> Offsets:
        """The number of characters left out before each tag, and last their total."""
        return np.append(0, np.diff(self.tags).cumsum())

    @cached_property
    def _tag_indices(self) -> Offsets:
        """For each tag, the index of the character that follows it."""
        return self.tags[:, 0] - self._dropped[:-1]

    @cached_property
    def _tag_starts(self) -> Offsets:
        return np.ascontiguousarray(self.tags[:, 0])

    def _kept_before(self, offsets: Offsets) -> Offsets:
        if not len(self.tags):
            return offsets
        begun = self._tag_starts.searchsorted(offsets)
        # An offset inside a tag has had only part of that tag taken from it.
        return np.asarray(
            np.maximum(offsets - self._dropped[begun], self._tag_indices[begun - 1] * (begun > 0))
        )
