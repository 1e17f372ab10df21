"""The accuracy metrics, and the reading of labelled sets.

A set holds one JSON document a line: its `text` and its `spans`, each [start, end, tag] in code points. Only
the letters inside a labelled span are judged.
"""

import json
import lzma
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise, starmap
from pathlib import Path
from typing import NamedTuple

import numpy as np

from langseam.profiles.tags import urdu_as_hindi

# The files of hard cases in `cases/`, which are model-written and model-labelled.
FITTED_CASES = ("cases", "more_cases", "cases-2", "cases-3")
UNSEEN_CASES = ("unseen_cases", "unseen_cases_3")  # no weight is fitted to these
# Standard languages that readers cannot tell apart in a phrase are scored as one language.
POOLED = {"bs": "hr", "sr": "hr", "sh": "hr", "ms": "id", "no": "nb", "fil": "tl", "kmr": "ku"}


class Score(NamedTuple):
    """The accuracy of a tracker on a set of documents."""

    error: float  # percent of labelled letters given the wrong language, or none
    f1: float  # of switches placed between exactly the right two letters
    false: float  # false switches per 10,000 letters


def read(path: Path) -> list[dict]:
    """Returns the documents of the labelled set at `path`, which may be compressed with xz."""
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8", newline="\n") as lines:
        return [json.loads(line) for line in lines]


def read_cases(name: str) -> list[dict]:
    """Returns the documents of the file of hard cases with this `name`. Each also lists its `languages`."""
    return read(Path(__file__).with_name("cases") / f"{name}.jsonl")


def pooled(tag: str) -> str:
    """Returns the language that `tag` is scored as, or "" if it names none."""
    language = urdu_as_hindi(tag).partition("-")[0]
    return "" if language in ("und", "zxx", "un") else POOLED.get(language, language)


def pair_of(name: str) -> frozenset[str]:
    """Returns the two languages in a set's `name`, such as `radio-fy-nl`, or nothing if it has no pair."""
    languages = [part for part in name.split("-")[1:] if len(part) == 2]
    return frozenset(languages if len(languages) == 2 else ())


def judged_letters(document: dict, spans: Iterable[Sequence]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Returns the offset, true language and predicted language of each labelled letter.

    Args:
        document: A labelled document.
        spans: The prediction for it, each span starting with (start, end, tag).
    """
    text = document["text"]
    truth, given = np.zeros((2, len(text)), "S4")
    for labels, marked in ((truth, document["spans"]), (given, spans)):
        for start, end, tag, *_ in marked:
            labels[start:end] = pooled(tag)
    letters = np.strings.isalpha(np.frombuffer(text.encode("utf-32-le"), "<U1"))
    offsets = np.flatnonzero(letters & (truth != b""))
    return offsets, truth[offsets], given[offsets]


def _switch_indices(labels: np.ndarray, documents: np.ndarray) -> np.ndarray:
    """Returns the letters whose language differs from that of the last letter with one in their document."""
    named = np.flatnonzero(labels != labels.dtype.type())
    return named[1:][(labels[named[1:]] != labels[named[:-1]]) & (np.diff(documents[named]) == 0)]


def score_letters(truth: np.ndarray, given: np.ndarray, documents: np.ndarray) -> Score:
    """Scores predictions from arrays with an entry for each judged letter. "No language" is 0 or "".

    Args:
        truth: The true languages.
        given: The predicted languages.
        documents: The index of each letter's document.
    """
    real, flagged = _switch_indices(truth, documents), _switch_indices(given, documents)
    hits = len(np.intersect1d(real, flagged, assume_unique=True))
    return Score(
        100 * float((truth != given).mean()),
        200 * hits / max(len(real) + len(flagged), 1),
        1e4 * (len(flagged) - hits) / len(truth),
    )


def score(documents: Iterable[dict], predictions: Iterable[Iterable[Sequence]]) -> Score:
    """Scores the `predictions`, which hold a list of spans for each of the labelled `documents`."""
    _, truth, given = zip(*starmap(judged_letters, zip(documents, predictions, strict=True)), strict=True)
    numbers = np.repeat(np.arange(len(truth)), [*map(len, truth)])
    return score_letters(np.concatenate(truth), np.concatenate(given), numbers)


def fully_right(case: dict, spans: Sequence[Sequence]) -> bool:
    """Returns whether `spans` have a `case`'s languages, in order, and every labelled letter right."""
    _, truth, given = judged_letters(case, spans)
    shown = [language for language, _ in groupby(filter(None, (pooled(span[2]) for span in spans)))]
    return shown == [pooled(tag) for tag in case["languages"]] and bool((truth == given).all())


def kind_f1(documents: Iterable[dict], predictions: Iterable[Iterable[Sequence]], kind: str) -> float:
    """Returns the F1, in percent, of the letters that are called a `kind` of word, such as "name".

    Args:
        documents: Labelled documents with `kinds`. Only letters that have a span or a kind are judged.
        predictions: For each document, ranges as (start, end, kind).
        kind: The kind to score.
    """
    hits = total = 0
    for document, guesses in zip(documents, predictions, strict=True):
        judged, truth, given = np.zeros((3, len(document["text"])), np.bool_)
        for start, end, *_ in (*document["spans"], *document["kinds"]):
            judged[start:end] = [*map(str.isalpha, document["text"][start:end])]
        for marked, ranges in ((truth, document["kinds"]), (given, guesses)):
            for start, end, own, *_ in ranges:
                marked[start:end] = judged[start:end] & (own == kind)
        hits, total = hits + (truth & given).sum(), total + truth.sum() + given.sum()
    return 200 * hits / max(total, 1)


def switch_offsets(spans: Sequence[Sequence]) -> list[int]:
    """Returns the offsets at which labelled `spans` change language."""
    return [after[0] for before, after in pairwise(spans) if before[2] != after[2]]


def near_f1(real: Iterable[Sequence[int]], flagged: Iterable[Sequence[int]], within: int) -> float:
    """Returns the F1 of switch offsets, in percent, allowing a tolerance.

    Args:
        real: The true offsets, a list for each document.
        flagged: The predicted offsets, likewise. Each can match only one true switch.
        within: The greatest distance of a match, in characters.
    """
    hits = total = 0
    for truths, flags in zip(real, flagged, strict=True):
        total += len(truths) + len(flags)
        unused = set(flags)
        for truth in truths:
            distance, nearest = min(((abs(flag - truth), flag) for flag in unused), default=(within + 1, 0))
            if distance <= within:
                unused.remove(nearest)
                hits += 1
    return 200 * hits / max(total, 1)
