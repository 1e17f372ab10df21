"""Reads and marks every HTML file under a folder, and compares the outcome with html5lib's reading.

python -m benchmarks.pages FOLDER [--keep FOLDER_FOR_THE_MARKED_COPIES]
"""

import argparse
import re
from collections import Counter
from pathlib import Path

from training.markdown_tables import heading, row

from benchmarks.visible_words import visible_words
from langseam.formats import Work, check
from langseam.formats.marking import render_marked
from langseam.formats.reading import parse
from langseam.settings import Settings

MARKS = re.compile(r' (?:xml:lang|lang|dir)="[\w-]*"|<span lang="[^>]*>|<span>|</span>')


def tracked(content, name, encoding):
    """Parses the file `name` from its `content` in this `encoding`, and returns it tracked, as a `Work`."""
    source = parse(content, name, encoding)
    return Work(source, Settings.of(), source.run_tracker(Settings.of()))


def main():
    """Prints for how many of the pages each claim holds, and names the pages that fail one."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--encoding", help="for pages that were saved in another than they declare")
    arguments = parser.parse_args()
    paths, counts = sorted(arguments.folder.rglob("*.html")), Counter()
    for path in paths:
        content = path.read_bytes()
        work = tracked(content, path.name, arguments.encoding)
        copy = b"".join(render_marked(work))
        again = tracked(copy, path.name, arguments.encoding)
        before, after = (each.decode(work.source.encoding).lstrip("\ufeff") for each in (content, copy))
        unmarked = [
            each for each in check(again).disagreements if each.declared == again.source.declared.background
        ]
        counts["The copy has marks"] += copy != content
        for claim, holds in {
            "The words are those of html5lib's tree": work.source.text.split() == visible_words(before),
            "The copy has the same words, by html5lib": visible_words(after) == visible_words(before),
            "The copy differs only in marks": MARKS.sub("", after) == MARKS.sub("", before),
            "Marking the copy changes nothing": b"".join(render_marked(again)) == copy,
            "No passage is left unmarked": not unmarked,
        }.items():
            counts[claim] += holds
            if not holds:
                print(f"{path.relative_to(arguments.folder)} fails: {claim}")
        if arguments.keep:
            target = arguments.keep / path.relative_to(arguments.folder)
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(copy)
    heading("", f"Of {len(paths)} pages")
    for claim, count in counts.items():
        row(claim, str(count))


if __name__ == "__main__":
    main()
