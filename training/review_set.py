"""A labelled set as a collection to review, for fitting and measuring the review."""

from collections.abc import Iterable, Sequence
from copy import copy
from pathlib import Path
from typing import Self
from unittest.mock import patch

import numpy as np

import langseam
from langseam import engine, weights

from .metrics import read

# The sets of `mixed/` on which the review's prior was fitted and its constants were chosen.
TUNED = ("chat-hi-en", "posts-es-en", "radio-fy-nl", "talk-cy-es")


class ReviewSet:
    """The documents of a labelled set, both one by one and joined as a `Review` joins them.

    Args:
        path: The set's file.
        left_out: A folder that `python -m training --left-out` has filled. A set of `mixed/` is then tracked
            with the weights that were fitted without its pair of languages.

    Attributes:
        starts: Each document's offset in the joined text, and then the offset after the last.
        whole: The joined text with its spans, as one labelled document.
    """

    def __init__(self, path: Path, left_out: Path | None = None) -> None:
        self._weights = weights.shipped()
        if left_out and path.parent.name == "mixed":
            held_out = weights.load(left_out / f"{path.name.split('.')[0]}.json")
            self._weights = held_out._replace(review=self._weights.review)  # its own may predate a refit
        self._set_documents(read(path))

    def select(self, documents: slice) -> Self:
        """Returns the set with only some of its `documents`."""
        part = copy(self)
        part._set_documents(self.documents[documents])
        return part

    def _set_documents(self, documents: list[dict]) -> None:
        self.documents = documents
        self.texts = [each["text"] for each in self.documents]
        self.starts = np.cumsum([0, *(len(text) + 1 for text in self.texts)])
        spans = self.join_spans(each["spans"] for each in self.documents)
        self.whole = {"text": "\n".join(self.texts), "spans": spans}

    def start_review(self, learn_from: Iterable[Path] = ()) -> langseam.Review:
        """Tracks the documents, and returns a review of them that has learnt only from `learn_from`."""
        engine.release_trackers()
        with patch.object(weights, "shipped", lambda: self._weights):
            return langseam.Review(self.texts, learn_from=learn_from)

    def join_spans(self, spans: Iterable[Iterable[Sequence]]) -> list[tuple[int, int, str]]:
        """Returns the `spans` of each document in one list, with offsets in the joined text."""
        by_document = zip(self.starts[:-1].tolist(), spans, strict=True)
        return [(at + start, at + end, tag) for at, own in by_document for start, end, tag, *_ in own]
