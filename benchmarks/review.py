"""Measures the review's error after 0 to 500 answers, with a set's labels answering its questions.

    python -m benchmarks.review SETS [--left-out FOLDER]

With `--left-out FOLDER`, which `python -m training` fills, no set is tracked by forests that saw its pair.

The error is that of the letters not asked about, as a share of what those letters had with no answers. A word
with no label is passed over, and does not count as an answer.
"""

import argparse
import random
import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from statistics import geometric_mean

import numpy as np
from training.markdown_tables import heading, row
from training.metrics import judged_letters, pooled
from training.review_set import TUNED, ReviewSet

import langseam
from langseam import Question

UNSEEN = ("comments-ar-fr", "interviews-co-fr", "posts-ga-en", "talk-tr-de")
ANSWERS = (10, 25, 50, 100, 200, 500)


class Oracle(ReviewSet):
    """A labelled set that answers a review's questions from its labels."""

    @cached_property
    def tags(self) -> list[str]:
        """The two tags with the most spans."""
        return [tag for tag, _ in Counter(span[2] for span in self.whole["spans"]).most_common(2)]

    def errors(self, results: list[langseam.Result]) -> tuple[np.ndarray, np.ndarray]:
        """Returns the offset of each labelled letter, and whether the `results` have it wrong."""
        offsets, truth, given = judged_letters(self.whole, self.join_spans([each.spans for each in results]))
        return offsets, truth != given

    def label(self, question: Question) -> str | None:
        """Returns the tag of most of the characters that `question` is about, or None if none has one."""
        sizes: Counter[str] = Counter()
        for start, end, tag in self.documents[question.index]["spans"]:
            sizes[tag] += max(min(end, question.end) - max(start, question.start), 0)
        return max(+sizes, key=sizes.__getitem__, default=None)

    def random_questions(self) -> Iterator[Question]:
        """Returns a question about every word, in a random order."""
        words = [
            Question(index, *found.span(), "")
            for index, text in enumerate(self.texts)
            for found in re.finditer(r"[^\W\d_]+(?:['’-][^\W\d_]+)*", text)
        ]
        random.Random(0).shuffle(words)
        return iter(words)


def learning_curve(
    oracle: Oracle, answers: tuple[int, ...], at_random: bool = False, slips: bool = False
) -> list[tuple[float, float, float]]:
    """Reviews a set, and returns three figures for no answers and for each number of `answers`.

    They are the share of the first error that remains on the letters not asked about, that share on all
    letters, and the error in percent.

    Args:
        oracle: The set.
        answers: The numbers of answers at which to measure, ascending.
        at_random: Whether to ask about random words, and not those that the review chooses.
        slips: Whether every tenth answer is wrong.
    """
    review = oracle.start_review()
    offsets, before = oracle.errors(review.results())
    questions = oracle.random_questions() if at_random else iter(review.question, None)
    asked, count, points = np.zeros(oracle.starts[-1], bool), 0, [(1.0, 1.0, 100 * before.mean())]
    for goal in answers:
        while count < goal and (question := next(questions, None)):
            if tag := oracle.label(question):
                count += 1
                if slips and count % 10 == 5:
                    tag = next(each for each in oracle.tags if pooled(each) != pooled(tag))
            review.answer(question, tag)
            asked[oracle.starts[question.index] :][question.start : question.end] = True
        after, others = oracle.errors(review.results())[1], ~asked[offsets]
        points.append(
            (after[others].sum() / before[others].sum(), after.sum() / before.sum(), 100 * after.mean())
        )
    return points


def print_curves(sets: Path, left_out: Path | None) -> None:
    """Prints the table of docs/review.md for the folder `sets`. `left_out` is as for `ReviewSet`."""
    oracles = {name: Oracle(sets / f"mixed/{name}.jsonl.xz", left_out) for name in (*TUNED, *UNSEEN)}
    found = {name: learning_curve(oracle, ANSWERS) for name, oracle in oracles.items()}

    def print_mean(title: str, chosen: list, column: int = 0) -> None:
        points = [*zip(*chosen, strict=True)][1:]
        row(title, "", *(f"{geometric_mean(each[column] for each in point):.2f}" for point in points))

    heading("Answers", "Error at 0", *map(str, ANSWERS))
    for name, points in found.items():
        row(
            name + " (tuned on)" * (name in TUNED),
            f"{points[0][2]:.2f}%",
            *(f"{p[0]:.2f}" for p in points[1:]),
        )
    print_mean("Geometric mean", [*found.values()])
    print_mean("Of the four not tuned on", [found[name] for name in UNSEEN])
    print_mean(
        "With random questions", [learning_curve(each, ANSWERS, at_random=True) for each in oracles.values()]
    )
    print_mean(
        "With one wrong answer in ten",
        [learning_curve(each, ANSWERS, slips=True) for each in oracles.values()],
    )
    print_mean("All letters, those asked about too", [*found.values()], 1)


def main() -> None:
    """Runs the benchmark that the command line describes."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", type=Path)
    parser.add_argument("--left-out", type=Path)
    options = parser.parse_args()
    print_curves(options.sets, options.left_out)


if __name__ == "__main__":
    main()
