"""Measures how much error is left after learning from other files.

    python -m benchmarks.learn_from SETS [--left-out FOLDER] [--speed]

Each set's even documents are written to a file, which its odd documents then learn from. `--left-out` is as
for `benchmarks.review`. With `--speed`, it only times learning from 100,000 words and from a million.
"""

import argparse
import csv
import random
import re
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

from training.markdown_tables import heading, row
from training.metrics import judged_letters
from training.review_set import TUNED

import langseam
from benchmarks.review import UNSEEN, Oracle
from langseam import formats
from langseam.collection import as_one_text
from langseam.formats.source import Source, Work
from langseam.review import learning_from
from langseam.settings import Settings

_TOKEN = re.compile(r"https?://\S+|[#@]?\w+(?:['’-]\w+)*|\S|\n")


class Halves:
    """A labelled set whose even documents teach, and whose odd documents are measured."""

    def __init__(self, path: Path, left_out: Path | None, folder: Path) -> None:
        self.name, self._folder = path.name.split(".")[0], folder
        self.even, self.odd = (Oracle(path, left_out).select(slice(first, None, 2)) for first in (0, 1))
        self.error = self._error([])

    def error_left(self, *files: Path) -> float:
        """Returns the error after learning from the `files`, as a share of the error without them."""
        return self._error([*files]) / self.error

    def _error(self, files: list[Path]) -> float:
        learning_from._learn.cache_clear()  # it may hold the same file, tracked with another set's weights
        return 100 * float(self.odd.errors(self.odd.start_review(learn_from=files).results())[1].mean())

    def tokens(self) -> Iterator[tuple[str, str]]:
        """Yields each token of the even documents with its label, and a line end after each line."""
        text, labels = self.even.whole["text"], ["_"] * self.even.starts[-1]
        for start, end, tag in self.even.whole["spans"]:
            labels[start:end] = [tag] * (end - start)
        return ((found[0], labels[found.start()]) for found in _TOKEN.finditer(text))

    def corpus(self, most_words: int | None = None) -> Path:
        """Writes the even documents with a token a line, up to `most_words` labelled ones."""
        lines, words = ["token\tlang"], 0
        for token, label in self.tokens():
            lines.append("" if token == "\n" else f"{token}\t{label}")
            if (words := words + (label != "_" and token.isalpha())) == most_words:
                break
        path = self._folder / f"{self.name}-{most_words}.conll"
        path.write_text("\n".join([*lines, ""]), "utf-8")
        return path

    def word_list(self) -> Path:
        """Writes each labelled word of the even documents once, with its commonest label."""
        labels: dict[str, Counter[str]] = defaultdict(Counter)
        for token, label in self.tokens():
            if label != "_" and token.isalpha():
                labels[token.lower()][label] += 1
        return self._table("list", "word", [(word, _commonest(own)) for word, own in labels.items()])

    def labelled_rows(self) -> Path:
        """Writes each even document as a row of a table, with only its main language as the label."""
        rows = []
        for each in filter(lambda each: each["spans"], self.even.documents):
            rows.append((each["text"], _commonest(Counter(judged_letters(each, ())[1].astype(str).tolist()))))
        return self._table("rows", "text", rows)

    def saved_review(self, answers: int) -> Path:
        """Reviews the even documents, and saves the work after so many `answers`."""
        review, (text, boundaries) = self.even.start_review(), as_one_text(self.even.texts)
        while answers and (question := review.question()):
            review.answer(question, tag := self.even.label(question))
            answers -= bool(tag)
        source, path = Source(text, boundaries=boundaries), self._folder / f"{self.name}.json"
        formats.export(Work(source, Settings.of(), review._features.guess, review._corrections), path)
        return path

    def _table(self, kind: str, column: str, rows: list[tuple[str, str]]) -> Path:
        with (path := self._folder / f"{self.name}-{kind}.csv").open(
            "w", encoding="utf-8", newline=""
        ) as file:
            csv.writer(file).writerows([(column, "language"), *rows])
        return path


def _commonest(counts: Counter[str]) -> str:
    return counts.most_common(1)[0][0]


def print_errors(sets: list[Halves]) -> None:
    """Prints the table of docs/learning-from-files.md for these `sets`."""
    corpora = {each.name: each.corpus() for each in sets}
    columns: dict[str, Callable[[Halves], float]] = {
        "All the labels": lambda each: each.error_left(corpora[each.name]),
        "The first 1,000": lambda each: each.error_left(each.corpus(1000)),
        "The first 30": lambda each: each.error_left(each.corpus(30)),
        "100 answers": lambda each: each.error_left(each.saved_review(100)),
        "A word list": lambda each: each.error_left(each.word_list()),
        "A label a row": lambda each: each.error_left(each.labelled_rows()),
        "Another set, at worst": lambda each: max(
            each.error_left(path) for name, path in corpora.items() if name != each.name
        ),
    }
    heading("Set", "Error", *columns)
    found = []
    for each in sets:
        found.append([measure(each) for measure in columns.values()])
        row(each.name, f"{each.error:.2f}%", *(f"{share:.2f}" for share in found[-1]))
    row("Geometric mean", "", *(f"{geometric_mean(column):.2f}" for column in zip(*found, strict=True)))


def print_times(sets: list[Halves], folder: Path) -> None:
    """Prints the time to learn from a token file in `folder`, whose sentences are drawn from `sets`."""
    files = (each.corpus().read_text("utf-8") for each in sets)
    sentences = [each.strip("\n") for file in files for each in file.split("\n\n")[1:-1]]
    heading("Labelled words", "Seconds")
    for goal in (1000, 100_000, 1_000_000):  # the first loads the kernels
        chosen, words, drawn = [], 0, random.Random(0)
        while words < goal:
            chosen.append(drawn.choice(sentences))
            words += len(re.findall(r"^[^\W\d]\S*\t[^_]", chosen[-1], re.MULTILINE))
        (path := folder / "large.conll").write_text("\n\n".join(chosen), "utf-8")
        start = time.perf_counter()
        langseam.track_many(sets[0].odd.texts[:1], learn_from=[path])
        row(f"{goal:,}", f"{time.perf_counter() - start:.1f}")


def main() -> None:
    """Runs the benchmark that the command line describes."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", type=Path)
    parser.add_argument("--left-out", type=Path)
    parser.add_argument("--speed", action="store_true")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        paths = (options.sets / f"mixed/{name}.jsonl.xz" for name in sorted((*TUNED, *UNSEEN)))
        sets = [Halves(path, options.left_out, Path(folder)) for path in paths]
        if options.speed:
            print_times(sets, Path(folder))
        else:
            print_errors(sets)


if __name__ == "__main__":
    main()
