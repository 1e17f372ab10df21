"""Scores the shipped weights on romanised, missing and taught languages, for docs/accuracy.md.

    python -m training.report SETS TRAINING_FOLDER

It uses the odd half of each source, which the weights were not fitted to.
"""

import sys
from collections import Counter
from itertools import cycle
from pathlib import Path

from langseam import weights
from langseam.boundaries import NO_BOUNDARIES
from langseam.engine import Checkpoint, chunks_by, join
from langseam.profiles.building import corpus, romanised
from langseam.profiles.current import current_model
from langseam.profiles.names import language_name
from langseam.profiles.taught import Taught
from langseam.trackers.default.tracker import DefaultTracker

from . import trials, unknown_languages
from .markdown_tables import heading, row
from .synthetic import SyntheticText, document, sentences
from .trials import ALONE, TOGETHER, Trial

_RATE = 0.12  # English insertions per word
_COPIES = 3  # how many times each line is mixed
_TAUGHT = ("cy", "eu", "mi", "so", "sq")
_SIZES = (2_000, 5_000, 20_000)  # bytes of text that a language is taught from


def print_romanised(synthetic: SyntheticText) -> None:
    """Prints the scores on each romanised language, with English mixed in by the `synthetic` generator."""
    tracker = DefaultTracker(None)
    heading("Language", "Spelt by", "Lines", "Together", "Alone")
    for tag in sorted(romanised.TAGS):
        sources = synthetic.sources[tag]
        typed = [line for name, lines in sources.items() if name != "romanised" for line in lines]
        for label, lines in (("people", typed), ("program", sources.get("romanised", []))):
            if len(lines) >= 5:
                documents = [
                    document(synthetic.mixed_line(tag, "en", _RATE, line)) for line in lines * _COPIES
                ]
                scores = (Trial(tag, documents, way).score(tracker) for way in (TOGETHER, ALONE))
                name = language_name(tag).partition(" (")[0]
                row(name, label, len(lines), *(f"{error:.1f} / {f1:.0f}" for error, f1, _ in scores))


def _outcome_shares(tracker: DefaultTracker, texts: list[str]) -> list[float]:
    """Returns the percentages of characters that are `und`, and that get a language at 0.9 or more."""
    sizes: Counter = Counter()
    for text in texts:
        result = join([*chunks_by(tracker, text, NO_BOUNDARIES, Checkpoint(), len(text))])
        for start, end, language, confidence in result.spans:
            sizes[language if language in ("und", "zxx") else confidence >= 0.9] += end - start
    return [100 * sizes[outcome] / sizes.total() for outcome in ("und", True)]


def print_missing(folder: Path, synthetic: SyntheticText, news: dict[str, list[str]]) -> None:
    """Prints what becomes of text in languages whose profiles are left out.

    Args:
        folder: The profiles' training text.
        synthetic: Supplies lines for a language with too little news.
        news: Sentences of news, by tag.
    """
    tracker = DefaultTracker(
        None,
        model=unknown_languages.model_without(folder, unknown_languages.TESTED, weights.shipped().scoring),
    )
    heading(
        f"With {len(unknown_languages.TESTED)} languages left out",
        "`und`, %",
        "Named at 0.9 or more, %",
        "The worst",
    )
    for label, size in (("One sentence", 1), ("Five", 5), ("Twenty", 20)):
        outcomes = {}
        for tag in unknown_languages.TESTED:
            lines = (news[tag] if len(news.get(tag, ())) >= 20 else synthetic.lines[tag])[:100]
            outcomes[tag] = _outcome_shares(
                tracker, [" ".join(lines[first : first + size]) for first in range(0, len(lines), size)]
            )
        worst = max(outcomes, key=lambda tag: outcomes[tag][1])
        means = (sum(column) / len(outcomes) for column in zip(*outcomes.values(), strict=True))
        row(label, *(f"{mean:.1f}" for mean in means), f"{language_name(worst)}, {outcomes[worst][1]:.0f}%")


def print_taught(folder: Path, news: dict[str, list[str]]) -> None:
    """Prints the error on languages that are left out and then taught from samples of several sizes.

    Args:
        folder: The profiles' training text.
        news: Sentences of news, by tag.
    """
    heading("Error after teaching", *map(language_name, _TAUGHT))
    samples = {tag: "\n".join(corpus.read_material(folder, tag).texts["flores"]).encode() for tag in _TAUGHT}
    for size in _SIZES:
        taught = [
            Taught(f"x{tag}", tag, "Latn", [samples[tag][:size].decode(errors="ignore")]) for tag in _TAUGHT
        ]
        tracker = DefaultTracker(
            None, model=unknown_languages.model_without(folder, _TAUGHT, weights.shipped().scoring, taught)
        )
        errors = []
        for tag in _TAUGHT:
            turns = zip(news[tag], cycle(news["en"]))
            text = document(
                piece for own, other in turns for piece in ((f"{other} ", "en"), (f"{own} ", f"x{tag}"))
            )
            errors.append(Trial(tag, [text]).score(tracker).error)
        row(f"{size // 1000} kB", *(f"{error:.2f}" for error in errors))


if __name__ == "__main__":
    sets, training_folder = map(Path, sys.argv[1:])
    odd = SyntheticText(training_folder, current_model(), 1)
    odd_news = sentences(trial for trial in trials.labelled(sets, 1) if trial.name.startswith("spliced/"))
    print_romanised(odd)
    print_missing(training_folder, odd, odd_news)
    print_taught(training_folder, odd_news)
