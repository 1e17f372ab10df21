"""Times the marking of EPUB books that are made from the chapters of a given one, less its marks.

python -m benchmarks.book BOOK.epub
"""

import argparse
import io
import re
import time
import zipfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from lxml import etree
from training.markdown_tables import heading, row

from langseam.formats import Work
from langseam.formats.marking import render_marked
from langseam.formats.reading import parse
from langseam.settings import Settings

OWN_SPAN = re.compile(rb'<span(?: (?:xml:)?lang="[^"]*")+>((?:(?!</?span).)*)</span>', re.DOTALL)
ATTRIBUTE = re.compile(rb' (?:xml:)?lang="[^"]*"')
NOVEL_BYTES = 3_000_000


def unzip(content: bytes) -> dict[str, bytes]:
    """Returns the files of the ZIP archive `content`, by name."""
    with zipfile.ZipFile(io.BytesIO(content)) as book:
        return {name: book.read(name) for name in book.namelist()}


def zip_entries(entries: dict[str, bytes]) -> bytes:
    """Returns an EPUB archive of the `entries`, which are keyed by name."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as book:
        for name, content in entries.items():
            book.writestr(name, content, zipfile.ZIP_STORED if name == "mimetype" else None)
    return file.getvalue()


def strip_marks(chapter: bytes) -> bytes:
    """Removes the language attributes from the body of a `chapter`, and each `span` that had no other."""
    head, body, rest = chapter.partition(b"<body")
    return head + body + ATTRIBUTE.sub(b"", OWN_SPAN.sub(rb"\1", rest))


def marked_copy(content: bytes) -> bytes:
    """Returns the book `content` as langseam marks it."""
    source, settings = parse(content, "a.epub"), Settings.of()
    return b"".join(render_marked(Work(source, settings, source.run_tracker(settings))))


def grow_book(bare: bytes, size: int, *, one_chapter: bool) -> bytes:
    """Returns a book of about `size` bytes of markup, by repeating the longer chapters of `bare`.

    With `one_chapter`, they are joined into a single file.
    """
    chapters = [each for name, each in unzip(bare).items() if name.endswith("html") and len(each) > 10_000]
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
    return zip_entries(
        {
            "META-INF/container.xml": b'<container><rootfile full-path="package"/></container>',
            "package": f"<package><language>en</language>{items}</package>".encode(),
            **{f"{number}.xhtml": chapter for number, chapter in enumerate(chapters)},
        }
    )


def repack(content: bytes) -> bytes:
    """Unzips, parses, serialises and zips the book `content`: the least that any marking must do."""
    return zip_entries(
        {name: etree.tostring(etree.fromstring(each)) for name, each in unzip(content).items()}
    )


def seconds(job: Callable[[bytes], object], content: bytes, runs: int) -> float:
    """Returns the mean processor time of `job(content)` over so many `runs`."""
    start = time.process_time()
    for _ in range(runs):
        job(content)
    return (time.process_time() - start) / runs


def print_speed(bare: bytes) -> None:
    """Prints the time to mark books of 3 MB and 30 MB that are made from `bare`."""
    heading("Book", "Unzip, parse and zip 3 MB", "Mark 3 MB", "Ratio", "Mark 30 MB", "Growth")
    for label, one_chapter in (("Many chapters", False), ("One chapter", True)):
        small, large = (grow_book(bare, NOVEL_BYTES * times, one_chapter=one_chapter) for times in (1, 10))
        marked_copy(small)
        # The sizes take turns and do equal work, since a machine's speed drifts.
        jobs = (repack, small, 10), (marked_copy, small, 10), (marked_copy, large, 1)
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
    """Runs the benchmark that the command line describes."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book", type=Path)
    published = parser.parse_args().book.read_bytes()
    bare = zip_entries(
        {
            name: strip_marks(each) if name.endswith("html") else each
            for name, each in unzip(published).items()
        }
    )
    print_speed(bare)


if __name__ == "__main__":
    main()
