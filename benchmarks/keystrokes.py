"""Counts the keystrokes that bring a book to 95% of its publisher's marks, through the window's queue.

    python -m benchmarks.keystrokes BOOK.epub...

The marks are removed, and a simulated user who knows them answers the words in doubt. No window is opened.
"""

import argparse
from pathlib import Path

import numpy as np
from training import books
from training.markdown_tables import heading, row

from langseam.corrections import Corrections
from langseam.formats import Source
from langseam.ranges import Ranges
from langseam.review.source_features import features_of
from langseam.settings import Settings
from langseam_app.desktop.document.doubts import doubt_rows
from langseam_app.desktop.document.review_setup import fit_review

GOAL = 0.95
OTHER = 4  # keys for a language that has no number: O, its tag and Enter
SELECTING = 2  # a drag counts as two keys
RETURNING = 1  # F7, after a correction in the text


class Reviewer:
    """A user who knows the marks of the book at `path`, and counts the keys that they press."""

    def __init__(self, path: Path) -> None:
        book = books.read_book(path)
        self.text, self.boundaries, self.truth = book["text"], book["boundaries"], Ranges.of(book["spans"])
        source = Source(self.text, boundaries=self.boundaries)
        self.features = features_of(source, Settings.of(prefer=[books.HOST]))
        self.marks = Ranges.of(each for each in book["spans"] if each[2] in books.JUDGED)
        self.corrections, self.keys, self.answers = Corrections(), 0, 0
        self.refit()
        self.numbered = {*list(self.findings.shares)[:5]}

    def refit(self) -> None:
        """Learns from the corrections, as the window does after each."""
        self.model, self.findings, _ = fit_review(self.features, self.text, self.corrections, True, Ranges())

    def missing(self) -> int:
        """Returns how many more marks must be right. A mark is right if most of its words are."""
        return int(np.ceil(GOAL * len(self.marks))) - int(self.right().sum())

    def right(self) -> np.ndarray:
        """Returns whether each mark is right."""
        words = np.flatnonzero((marks := self.marks.holding(self.features.starts)) >= 0)
        found = self.findings.languages[
            self.findings.starts.searchsorted(self.features.starts[words], "right") - 1
        ]
        tags = np.array([tag.partition("-")[0] for tag in self.findings.result.tags])[found]
        are_right = tags == np.array(self.marks.tags)[self.marks.languages[marks[words]]]
        return np.asarray(np.bincount(marks[words], 2 * are_right - 1, len(self.marks)) > 0)

    def answer(self, start: int, end: int, offered: set[str]) -> None:
        """Answers a question from `start` to `end`, in which the languages `offered` take one key.

        If the question has two languages, or is a small part of a wrong mark, the mark is set in the text.
        """
        pieces = self.truth.within(start, end)
        self.keys += not self.answers  # F7 opens the list
        self.answers += 1
        if not pieces:  # a title or a species, which the publisher does not judge
            self.keys += 1
            return
        first, last, tag = next((each for each in pieces if each.language != books.HOST), pieces[0])
        mark = self.marks.holding(np.array([first])).item()
        is_part = mark >= 0 and 2 * (end - start) <= last - first and not self.right()[mark]
        if len({each.language for each in pieces}) > 1 or is_part:
            start, end, offered = first, last, self.numbered
            self.keys += SELECTING + RETURNING
        self.keys += 1 if tag in offered else OTHER
        self.numbered.add(tag)
        self.corrections = self.corrections.with_language(*self.findings.correction_range(start, end), tag)
        self.refit()

    def work_through_queue(self) -> None:
        """Answers the words in doubt from the top, until the goal is reached or none is left."""
        rows, item = doubt_rows(self.model, self.findings, self.boundaries, ()), 0
        while item < len(rows) and self.missing() > 0:
            self.answer(rows.starts.item(item), rows.ends.item(item), {rows.language(item), *self.numbered})
            item += 1
            rows = doubt_rows(self.model, self.findings, self.boundaries, ()).after(rows, item + 1)


def main(reviewer: type[Reviewer] = Reviewer) -> None:
    """Prints a row for each book on the command line, which `reviewer` works through."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("books", type=Path, nargs="+")
    heading(
        "Book", "Marks", "Right at first", "Answers", "Right then", "Left to find by reading", "Keystrokes"
    )
    for path in parser.parse_args().books:
        user = reviewer(path)
        at_first = user.right().mean()
        user.work_through_queue()
        left = max(user.missing(), 0)
        cells = len(user.marks), f"{at_first:.0%}", user.answers, f"{user.right().mean():.0%}", left
        row(path.stem, *map(str, cells), f"{user.keys + left * (SELECTING + 1):,}")


if __name__ == "__main__":
    main()
