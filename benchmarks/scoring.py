"""The accuracy measures, and the reading of labelled sets.

A set holds one JSON document a line: its `text` and its `spans`, each [start, end, tag] in code points.
Only the letters inside a labelled span are judged.
"""

import json
import lzma
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise, starmap
from pathlib import Path
from typing import NamedTuple

import numpy as np

# Standards that readers cannot tell apart in a phrase count as one language.
POOLED = {"bs": "hr", "sr": "hr", "sh": "hr", "ms": "id", "no": "nb", "fil": "tl", "kmr": "ku"}


class Score(NamedTuple):
    error: float  # percent of labelled letters given the wrong language, or none
    f1: float  # of switches placed between exactly the right two letters
    false: float  # false switches per 10,000 letters


def read(path: Path) -> list[dict]:
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8", newline="\n") as lines:
        return [json.loads(line) for line in lines]


def pooled(tag: str) -> str:
    """The language that a tag counts as, or "" for none."""
    language = "hi" if tag == "ur-Latn" else tag.partition("-")[0]
    return "" if language in ("und", "zxx", "un") else POOLED.get(language, language)


def pair_of(name: str) -> frozenset[str]:
    """The languages in a set's name, such as `radio-fy-nl`."""
    languages = [part for part in name.split("-")[1:] if len(part) == 2]
    return frozenset(languages if len(languages) == 2 else ())


def judged_letters(document: dict, spans: Iterable[Sequence]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The offset, true language and given language of each labelled letter."""
    text = document["text"]
    truth, given = np.zeros((2, len(text)), "S4")
    for labels, marked in ((truth, document["spans"]), (given, spans)):
        for start, end, tag, *_ in marked:
            labels[start:end] = pooled(tag)
    letters = np.strings.isalpha(np.frombuffer(text.encode("utf-32-le"), "<U1"))
    offsets = np.flatnonzero(letters & (truth != b""))
    return offsets, truth[offsets], given[offsets]


def _changes(labels: np.ndarray, documents: np.ndarray) -> np.ndarray:
    named = np.flatnonzero(labels != labels.dtype.type())
    return named[1:][(labels[named[1:]] != labels[named[:-1]]) & (np.diff(documents[named]) == 0)]


def score_letters(truth: np.ndarray, given: np.ndarray, documents: np.ndarray) -> Score:
    """From each judged letter's true language, given language and document. No language is 0 or ""."""
    real, flagged = _changes(truth, documents), _changes(given, documents)
    hits = len(np.intersect1d(real, flagged, assume_unique=True))
    return Score(
        100 * float((truth != given).mean()),
        200 * hits / max(len(real) + len(flagged), 1),
        1e4 * (len(flagged) - hits) / len(truth),
    )


def score(documents: Iterable[dict], predictions: Iterable[Iterable[Sequence]]) -> Score:
    _, truth, given = zip(*starmap(judged_letters, zip(documents, predictions, strict=True)), strict=True)
    numbers = np.repeat(np.arange(len(truth)), [*map(len, truth)])
    return score_letters(np.concatenate(truth), np.concatenate(given), numbers)


def fully_right(case: dict, spans: Sequence[Sequence]) -> bool:
    """Whether every labelled letter is right, and just the expected languages show, in order."""
    _, truth, given = judged_letters(case, spans)
    shown = [language for language, _ in groupby(filter(None, (pooled(span[2]) for span in spans)))]
    return shown == [pooled(tag) for tag in case["languages"]] and bool((truth == given).all())


def switch_offsets(spans: Sequence[Sequence]) -> list[int]:
    """The offsets at which labelled spans change language."""
    return [after[0] for before, after in pairwise(spans) if before[2] != after[2]]


def near_f1(real: Iterable[Sequence[int]], flagged: Iterable[Sequence[int]], within: int) -> float:
    """F1 of switch offsets, one list a document. A flag matches one real switch at most `within` away."""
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
