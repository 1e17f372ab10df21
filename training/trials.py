"""A trial is a labelled set together with a way of tracking it. The fitters learn from and score trials."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from langseam.boundaries import NO_BOUNDARIES, RECORD, Boundaries
from langseam.engine import Checkpoint, chunks_by
from langseam.profiles.model import Model
from langseam.text.codes import code_points
from langseam.trackers.base import Tracker

from .metrics import Score, pair_of, pooled, read, score_letters

# The ways to track a set: as one collection; a document at a time, told its languages; or untold.
TOGETHER, TOLD, ALONE = "together", "told", "alone"
UNLABELLED = 0
BOOKS = "fitted-books"  # the folder of the books that are fitted to, and the name of their trials
_KINDS = ("mixed", "real", "spliced", "web")  # the folders of sets that are fitted to
# The weight of a set's training examples, by its name or else its kind. Noisy labels count for less. Small or
# easy sets, which yield few ambiguous words, count for more.
_WEIGHTS = {
    "mixed": 2,
    "web": 30,
    "real": 2.4,
    "spliced": 2.4,
    "close": 12,
    "monolingual": 6,
    "same-script": 20,
    "parliament-ca-es": 10,
    "tweets-ga-en": 5,
    "chat-hi-en": 0.8,
    "radio-fy-nl": 6,
    "posts-ga-en": 5,
}
_NUMBERS = {"": UNLABELLED}


def language_number(tag: str) -> int:
    """Returns a number for the language that `tag` is scored as. Gibberish, labelled `und`, has its own."""
    return _NUMBERS.setdefault(tag if tag == "und" else pooled(tag), len(_NUMBERS))


@dataclass(eq=False)
class Trial:
    """Labelled documents, and the way in which they are tracked: TOGETHER, TOLD or ALONE."""

    name: str
    documents: list[dict]
    way: str = ALONE
    weight: float = 1  # of each training example from it
    pair: frozenset[str] = frozenset()  # the two languages that it mixes, as `pooled` names them
    model: Model | None = None  # the profiles to track it with, if some are left out

    @cached_property
    def text(self) -> str:
        """All the documents, each followed by a line break."""
        return "".join(document["text"] + "\n" for document in self.documents)

    @cached_property
    def starts(self) -> np.ndarray:
        """Each document's offset in `text`, and then the length of `text`."""
        return np.cumsum([0, *(len(document["text"]) + 1 for document in self.documents)])

    @cached_property
    def records(self) -> Boundaries:
        """A record boundary at the start of each document."""
        return Boundaries(self.starts[:-1], np.full(len(self.documents), RECORD, np.uint8))

    @cached_property
    def truth(self) -> np.ndarray:
        """The language number of each code point of `text`, or UNLABELLED if it is not a labelled letter."""
        truth = np.zeros(len(self.text), np.int16)
        for offset, document in zip(self.starts.tolist(), self.documents, strict=False):
            for start, end, tag in document["spans"]:
                truth[offset + start : offset + end] = language_number(tag)
        return truth * self._is_letter

    @property
    def _is_letter(self) -> np.ndarray:
        return np.strings.isalpha(code_points(self.text).view("<U1"))

    def has_kind(self, kind: str) -> np.ndarray:
        """Returns whether each code point of `text` is a letter of a word of this `kind`, such as "loan"."""
        marked = np.zeros(len(self.text), np.bool_)
        for offset, document in zip(self.starts.tolist(), self.documents, strict=False):
            for start, end, own, *_ in document.get("kinds", ()):
                marked[offset + start : offset + end] |= own == kind
        return marked & self._is_letter

    @cached_property
    def named(self) -> tuple[str, ...] | None:
        """The tags that the tracker is told to choose among, or None unless the way is TOLD."""
        tags = (span[2] for document in self.documents for span in document["spans"])
        return tuple(sorted({tag for tag in tags if pooled(tag) in self.pair})) if self.way == TOLD else None

    def run(
        self, tracker: Tracker, on_text: Callable[[int], None] = lambda _: None
    ) -> Iterator[tuple[int, np.ndarray]]:
        """Yields each chunk's span rows, after the offset in `text` that they count from.

        Args:
            tracker: The tracker to run.
            on_text: Called with that offset before each text is tracked.
        """
        if self.way == TOGETHER:
            parts = [(0, self.text, self.records)]
        else:
            offsets = zip(self.starts.tolist(), self.documents, strict=False)
            parts = [
                (offset, each["text"], each.get("boundaries", NO_BOUNDARIES)) for offset, each in offsets
            ]
        for offset, text, boundaries in parts:
            on_text(offset)
            for chunk in chunks_by(tracker, text, boundaries, Checkpoint(), len(text)):
                yield offset, chunk.rows

    @cached_property
    def _judged(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The offset, true language and document of each labelled letter."""
        offsets = np.flatnonzero(self.truth)
        return offsets, self.truth[offsets], np.searchsorted(self.starts, offsets, "right")

    def score(self, tracker: Tracker) -> Score:
        """Runs `tracker` on the documents, and scores its spans."""
        offsets, parts = zip(*self.run(tracker), strict=True)
        rows = np.frombuffer(b"".join(parts), parts[0].dtype)
        starts = rows["start"] + np.repeat(offsets, [*map(len, parts)])
        numbers = np.array([0 if tag == "und" else language_number(tag) for tag in tracker.tags], np.int16)
        judged, truth, documents = self._judged
        given = np.repeat(
            numbers[rows["language"]], np.diff(np.searchsorted(judged, starts), append=len(judged))
        )
        return score_letters(np.where(truth == language_number("und"), 0, truth), given, documents)


def labelled(folder: Path, half: int) -> list[Trial]:
    """Returns trials of the labelled sets: each set in every way of tracking that suits it.

    Args:
        folder: Holds the sets, as KIND/NAME.jsonl.xz.
        half: 0 for the even documents, or 1 for the odd ones. The sets of `mixed/` are always whole.
    """
    trials = []
    for path in sorted(path for kind in _KINDS for path in folder.glob(f"{kind}/*.jsonl.xz")):
        kind, stem = path.parent.name, path.name.partition(".")[0]
        documents = read(path) if kind == "mixed" else read(path)[half::2]
        weight = _WEIGHTS.get(stem) or _WEIGHTS[kind]
        is_short = len(documents) > 100
        ways = (TOGETHER, TOLD, ALONE) if kind == "mixed" else (TOGETHER, ALONE) if is_short else (ALONE,)
        trials += [Trial(f"{kind}/{stem}", documents, way, weight / len(ways), pair_of(stem)) for way in ways]
    return trials
