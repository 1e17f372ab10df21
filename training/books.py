"""Reads Standard Ebooks titles as labelled documents, and scores a tracker against the publisher's marks."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import numpy as np

from langseam.formats.reading import parse

HOST = "en"
# Marks in other languages are rare, and often romanised.
_JUDGED = {"de", "es", "fr", "it", "la", "nl", "pt"}
_UNJUDGED = "mis"
# The publisher seldom gives a language to titles and species.
_TITLE_OR_SPECIES = re.compile(rb'<(?![^>]*xml:lang)\w+ (?=[^>]*epub:type="[^"]*(?:se:name|z3998:taxonomy))')
_WORD = re.compile(r"[^\W\d_]+")


def read_book(path: Path) -> dict:
    """Returns the book at `path` as a labelled document, which also has the reader's `boundaries`."""
    marked = io.BytesIO()
    with zipfile.ZipFile(path) as original, zipfile.ZipFile(marked, "w") as copy:
        for name in original.namelist():
            page = _TITLE_OR_SPECIES.sub(rb'\g<0>xml:lang="%b" ' % _UNJUDGED.encode(), original.read(name))
            copy.writestr(name, page)
    source, spans, reached = parse(marked.getvalue(), path.name), [], 0
    for start, end, tag in source.declared.marks:
        spans += [[reached, start, HOST]] + [[start, end, tag.partition("-")[0]]] * (tag != _UNJUDGED)
        reached = end
    spans.append([reached, len(source.text), HOST])
    return {"id": path.stem, "text": source.text, "spans": spans, "boundaries": source.boundaries}


def _word_languages(text: str, spans: Iterable[Sequence]) -> list[str]:
    languages = np.zeros(len(text), "U3")
    for start, end, tag, *_ in spans:
        languages[start:end] = HOST if tag in ("und", "zxx") else tag.partition("-")[0]
    return languages[[word.start() for word in _WORD.finditer(text)]].tolist()


def score_marks(book: dict, spans: Iterable[Sequence]) -> np.ndarray:
    """Returns the found, misnamed and extra marks, as percentages of the publisher's.

    A mark is found or misnamed by most of its words. An extra one lies wholly in text that has no mark.

    Args:
        book: From `read_book`.
        spans: The tracker's spans for its text.
    """
    pairs = [*zip(*(_word_languages(book["text"], each) for each in (book["spans"], spans)), strict=True)]
    marks = found = misnamed = extra = 0
    for truth, run in groupby(pairs, itemgetter(0)):
        if truth in _JUDGED:
            [(guess, _)] = Counter(guess for _, guess in run).most_common(1)
            marks, found, misnamed = marks + 1, found + (guess == truth), misnamed + (guess not in (truth, HOST))
    for guess, run in groupby(pairs, itemgetter(1)):
        extra += guess != HOST and all(truth == HOST for truth, _ in run)
    return 100 * np.array([found, misnamed, extra]) / marks
