"""Takes a publisher's marks out of an EPUB book, marks it anew, and compares. Then times the marking.

python benchmarks/book.py BOOK.epub [--language fr] [--keep COPY.epub] [--speed]
"""

import argparse
import io
import re
import time
import zipfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from lxml import etree
from report import heading, row

from langseam.boundaries import EMPHASIS, Boundaries
from langseam.engine import decide_text
from langseam.formats import Work
from langseam.formats.marking import marked
from langseam.formats.reading import parse
from langseam.settings import Settings

OWN_SPAN = re.compile(rb'<span(?: (?:xml:)?lang="[^"]*")+>((?:(?!</?span).)*)</span>', re.DOTALL)
ATTRIBUTE = re.compile(rb' (?:xml:)?lang="[^"]*"')
NOVEL_BYTES = 3_000_000


def entries(content: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(content)) as book:
        return {name: book.read(name) for name in book.namelist()}


def zipped(entries: dict[str, bytes]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as book:
        for name, content in entries.items():
            book.writestr(name, content, zipfile.ZIP_STORED if name == "mimetype" else None)
    return file.getvalue()


def stripped(chapter: bytes) -> bytes:
    """A span that was there only for its language goes too, or it would give the answer away."""
    head, body, rest = chapter.partition(b"<body")
    return head + body + ATTRIBUTE.sub(b"", OWN_SPAN.sub(rb"\1", rest))


def marked_copy(content: bytes, emphasis: bool = True) -> bytes:
    source, settings = parse(content, "a.epub"), Settings.of()
    if not emphasis:
        kept = source.boundaries.kinds != EMPHASIS
        source = replace(source, boundaries=Boundaries(*(each[kept] for each in source.boundaries)))
    return b"".join(marked(Work(source, settings, decide_text(source.text, settings, source.boundaries))))


def letters_in(content: bytes, language: str) -> np.ndarray:
    """For each letter of the chapters, whether it is marked as this language. lxml reads them."""
    found = []
    for name, chapter in entries(content).items():
        if name.endswith("html"):
            for text in etree.fromstring(chapter).xpath("//*[local-name() = 'body']//text()"):
                holder = text.getparent().getparent() if text.is_tail else text.getparent()
                found += [holder.xpath(f"lang('{language}')")] * sum(map(str.isalpha, text))
    return np.array(found)


def score(published: bytes, bare: bytes, language: str) -> None:
    truth = letters_in(published, language)
    heading("", "Of the publisher's letters, found", "Precision")
    for label, emphasis in (("With emphasis as evidence", True), ("Without", False)):
        found = letters_in(marked_copy(bare, emphasis), language)
        row(label, f"{(found & truth).sum() / truth.sum():.1%}", f"{(found & truth).sum() / found.sum():.1%}")


def grown(bare: bytes, size: int, *, one_chapter: bool) -> bytes:
    """A book of about this much markup, from the longer chapters of `bare`."""
    chapters = [each for name, each in entries(bare).items() if name.endswith("html") and len(each) > 10_000]
    chapters *= size // sum(map(len, chapters)) + 1
    chapters = chapters[: np.searchsorted(np.cumsum([*map(len, chapters)]), size) + 1]
    if one_chapter:
        bodies = (
            each[each.index(b">", each.index(b"<body")) + 1 : each.index(b"</body>")] for each in chapters[1:]
        )
        chapters = [chapters[0].replace(b"</body>", b"".join(bodies) + b"</body>")]
    items = "".join(
        f'<item id="c{n}" href="{n}.xhtml" media-type="application/xhtml+xml"/><itemref idref="c{n}"/>'
        for n in range(len(chapters))
    )
    return zipped(
        {
            "META-INF/container.xml": b'<container><rootfile full-path="package"/></container>',
            "package": f"<package><language>en</language>{items}</package>".encode(),
            **{f"{number}.xhtml": chapter for number, chapter in enumerate(chapters)},
        }
    )


def repacked(content: bytes) -> bytes:
    return zipped({name: etree.tostring(etree.fromstring(each)) for name, each in entries(content).items()})


def seconds(job: Callable[[bytes], object], content: bytes, runs: int) -> float:
    start = time.process_time()
    for _ in range(runs):
        job(content)
    return (time.process_time() - start) / runs


def speed(bare: bytes) -> None:
    heading("Book", "Unzip, parse and zip 3 MB", "Mark 3 MB", "Ratio", "Mark 30 MB", "Growth")
    for label, one_chapter in (("Many chapters", False), ("One chapter", True)):
        small, large = (grown(bare, NOVEL_BYTES * times, one_chapter=one_chapter) for times in (1, 10))
        marked_copy(small)
        # The sizes take turns and do equal work, since a machine's speed drifts.
        jobs = (repacked, small, 10), (marked_copy, small, 10), (marked_copy, large, 1)
        floor, short, long = np.min([[seconds(*job) for job in jobs] for _ in range(3)], axis=0)
        row(
            label,
            f"{floor:.2f} s",
            f"{short:.2f} s",
            f"{short / floor:.1f}×",
            f"{long:.1f} s",
            f"{long / short:.1f}×",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book", type=Path)
    parser.add_argument("--language", default="fr")
    parser.add_argument("--keep", type=Path, help="write the marked copy here")
    parser.add_argument("--speed", action="store_true", help="time the marking, and do not score it")
    arguments = parser.parse_args()
    published = arguments.book.read_bytes()
    bare = zipped(
        {name: stripped(each) if name.endswith("html") else each for name, each in entries(published).items()}
    )
    if arguments.keep:
        arguments.keep.write_bytes(marked_copy(bare))
    if arguments.speed:
        speed(bare)
    else:
        score(published, bare, arguments.language)


if __name__ == "__main__":
    main()
