"""Reads Standard Ebooks titles as labelled documents, and scores a tracker against the publisher's marks."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import numpy as np

from langseam.formats.reading import parse

from .trials import ALONE, BOOKS, Trial

HOST = "en"
# Marks in other languages are rare, and often romanised.
JUDGED = {"de", "es", "fr", "it", "la", "nl", "pt"}
_UNJUDGED = "mis"
# The publisher seldom gives a language to titles and species.
_TITLE_OR_SPECIES = re.compile(rb'<(?![^>]*xml:lang)\w+ (?=[^>]*epub:type="[^"]*(?:se:name|z3998:taxonomy))')
_WEIGHT, _USUAL_MARKS = 4, 150  # of an example; less in a book with more marks
_PLAIN_SHARE = 0.2  # of that weight, for a book without its italics
_FEWEST_QUOTING = 4  # books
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


def trials(sets: Path) -> Iterator[Trial]:
    """Yields a trial for each book to fit to in the folder `sets`, and one more for its plain text."""
    for path in sorted(sets.glob(f"{BOOKS}/*")):
        book = read_book(path)
        weight = _WEIGHT * min((_USUAL_MARKS / sum(tag != HOST for *_, tag in book["spans"])) ** 0.5, 1)
        yield Trial(BOOKS, [book], ALONE, weight)
        yield Trial(BOOKS, [{"text": book["text"], "spans": book["spans"]}], ALONE, _PLAIN_SHARE * weight)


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
        if truth in JUDGED:
            [(guess, _)] = Counter(guess for _, guess in run).most_common(1)
            marks, found, misnamed = (
                marks + 1,
                found + (guess == truth),
                misnamed + (guess not in (truth, HOST)),
            )
    for guess, run in groupby(pairs, itemgetter(1)):
        extra += guess != HOST and all(truth == HOST for truth, _ in run)
    return 100 * np.array([found, misnamed, extra]) / marks


def quoted_shares(books: Iterable[dict]) -> dict[str, float]:
    """Returns the mean share of the `books`' foreign phrases, for each language that several quote."""
    shares: dict[str, list[float]] = {}
    counts = [Counter(tag for _, _, tag in book["spans"] if tag != HOST) for book in books]
    for tags in counts:
        for tag, count in tags.items():
            # The root evens out a book that repeats one language hundreds of times.
            shares.setdefault(tag, []).append(count**0.5 / sum(each**0.5 for each in tags.values()))
    return {
        tag: round(sum(found) / len(counts), 3)
        for tag, found in sorted(shares.items())
        if len(found) >= _FEWEST_QUOTING
    }
