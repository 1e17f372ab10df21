"""How fast a review learns, with a set's labels answering its questions.

    python benchmarks/review.py curves SETS   the error after 0 to 500 answers
    python benchmarks/review.py fit SETS      refits the PRIOR of review/learner.py

With `--left-out FOLDER`, which `python -m training` fills, no set is tracked by forests that saw its pair.

The error is that of the letters not asked about, as a share of what those letters had with no answers. A
word with no label is passed over, and that is no answer.
"""

import argparse
import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean
from unittest.mock import patch

import numpy as np
from report import heading, row
from scoring import judged_letters, pooled, read

import langseam
from langseam import Question, engine, weights
from langseam.profiles.hash_table import STEPS
from langseam.review.kernels import FEATURES

TUNED = ("chat-hi-en", "posts-es-en", "radio-fy-nl", "talk-cy-es")  # the constants were chosen on these
UNSEEN = ("comments-ar-fr", "interviews-co-fr", "posts-ga-en", "talk-tr-de")
FITTED = [f"mixed/{name}" for name in TUNED]
FITTED += ["real/novel-en-fr", "real/novels-es", "real/parliament-ca-es", "real/speech-en-es"]
ANSWERS = (10, 25, 50, 100, 200, 500)


class Corpus:
    def __init__(self, path: Path, left_out: Path | None = None) -> None:
        self.documents = read(path)
        self._weights = weights.shipped()
        if left_out and path.parent.name == "mixed":
            self._weights = weights.load(left_out / f"{path.name.split('.')[0]}.json")
        self.texts = [each["text"] for each in self.documents]
        self.starts = np.cumsum([0, *(len(text) + 1 for text in self.texts)])
        spans = [each["spans"] for each in self.documents]
        self.whole = {"text": "\n".join(self.texts), "spans": self._joined(spans)}
        self.tags = [tag for tag, _ in Counter(span[2] for span in self.whole["spans"]).most_common(2)]

    def review(self) -> langseam.Review:
        engine.release_trackers()
        with patch.object(weights, "shipped", lambda: self._weights):
            return langseam.Review(self.texts)

    def _joined(self, spans: list) -> list:
        starts = self.starts.tolist()
        return [(at + each[0], at + each[1], each[2]) for at, own in zip(starts, spans) for each in own]  # noqa: B905

    def wrong(self, results: list[langseam.Result]) -> tuple[np.ndarray, np.ndarray]:
        """The offset of each labelled letter, and whether it is wrong."""
        offsets, truth, given = judged_letters(self.whole, self._joined([each.spans for each in results]))
        return offsets, truth != given

    def label(self, question: Question) -> str | None:
        """The one that most of it has."""
        sizes: Counter[str] = Counter()
        for start, end, tag in self.documents[question.index]["spans"]:
            sizes[tag] += max(min(end, question.end) - max(start, question.start), 0)
        return max(+sizes, key=sizes.__getitem__, default=None)

    def random_questions(self) -> Iterator[Question]:
        words = [
            Question(index, *found.span(), "")
            for index, text in enumerate(self.texts)
            for found in re.finditer(r"[^\W\d_]+(?:['’-][^\W\d_]+)*", text)
        ]
        random.Random(0).shuffle(words)
        return iter(words)


def curve(
    corpus: Corpus, answers: tuple[int, ...], at_random: bool = False, slips: bool = False
) -> list[tuple[float, float, float]]:
    """At each number of answers: the share that is left, the same with the answered words, and the error."""
    review = corpus.review()
    offsets, before = corpus.wrong(review.results())
    questions = corpus.random_questions() if at_random else iter(review.question, None)
    asked, count, points = np.zeros(corpus.starts[-1], bool), 0, [(1.0, 1.0, 100 * before.mean())]
    for goal in answers:
        while count < goal and (question := next(questions, None)):
            if tag := corpus.label(question):
                count += 1
                if slips and count % 10 == 5:
                    tag = next(each for each in corpus.tags if pooled(each) != pooled(tag))
            review.answer(question, tag)
            asked[corpus.starts[question.index] :][question.start : question.end] = True
        after, others = corpus.wrong(review.results())[1], ~asked[offsets]
        points.append(
            (after[others].sum() / before[others].sum(), after.sum() / before.sum(), 100 * after.mean())
        )
    return points


def curves(sets: Path, left_out: Path | None) -> None:
    corpora = {name: Corpus(sets / f"mixed/{name}.jsonl.xz", left_out) for name in (*TUNED, *UNSEEN)}
    found = {name: curve(corpus, ANSWERS) for name, corpus in corpora.items()}

    def mean(title: str, chosen: list, column: int = 0) -> None:
        points = [*zip(*chosen, strict=True)][1:]
        row(title, "", *(f"{geometric_mean(each[column] for each in point):.2f}" for point in points))

    heading("Answers", "Error at 0", *map(str, ANSWERS))
    for name, points in found.items():
        row(
            name + " (tuned on)" * (name in TUNED),
            f"{points[0][2]:.2f}%",
            *(f"{p[0]:.2f}" for p in points[1:]),
        )
    mean("Geometric mean", [*found.values()])
    mean("Of the four not tuned on", [found[name] for name in UNSEEN])
    mean("With random questions", [curve(each, ANSWERS, at_random=True) for each in corpora.values()])
    mean("With one wrong answer in ten", [curve(each, ANSWERS, slips=True) for each in corpora.values()])
    mean("All letters, those asked about too", [*found.values()], 1)


def fit(sets: Path, left_out: Path | None) -> None:
    """A logistic regression of whether a rival is right, among the words where it or the guess is."""
    features, truths, shares = [], [], []
    for name in FITTED:
        corpus = Corpus(sets / f"{name}.jsonl.xz", left_out)
        learner = corpus.review()._learner
        labels = np.full(corpus.starts[-1], -1)
        for start, end, tag in corpus.whole["spans"]:
            labels[start:end] = learner.number(tag)
        labels, guesses = labels[learner.starts], learner.guesses.languages
        common = [each for each, count in Counter(labels[labels >= 0].tolist()).most_common(3) if count > 50]
        rivals = learner.rivals(common)
        for language in common:
            kept = (guesses != language) & ((labels == language) | (labels == guesses))
            features.append(rivals.features[rivals.shelves[rivals.places[language]], :-2][:, kept].T)
            truths.append(labels[kept] == language)
            shares.append(np.full(kept.sum(), (np.sum((labels >= 0) & (labels != guesses)) + 30) ** -0.5))
    x, y, weight = np.concatenate(features) / STEPS, np.concatenate(truths), np.concatenate(shares)
    prior, penalty = np.zeros(x.shape[1]), 2 * np.eye(x.shape[1])
    for _ in range(15):
        chance = 1 / (1 + np.exp(-x @ prior))
        slope = x.T @ (weight * (chance - y)) + penalty @ prior
        prior -= np.linalg.solve((x.T * weight * chance * (1 - chance)) @ x + penalty, slope)
    for name, value in zip(FEATURES, prior, strict=False):
        if name != "impossibility":
            print(f'    "{name}": {value:.2f},')


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("mode", choices=("curves", "fit"))
    parser.add_argument("sets", type=Path)
    parser.add_argument("--left-out", type=Path)
    options = parser.parse_args()
    {"curves": curves, "fit": fit}[options.mode](options.sets, options.left_out)


if __name__ == "__main__":
    main()
