"""Scores the shipped weights on woven text that they were not fitted to: romanised, and in missing languages.

python -m training.report SETS TRAINING_FOLDER
"""

import sys
from collections import Counter
from itertools import cycle
from pathlib import Path

from benchmarks.report import heading, row

from langseam import weights
from langseam.boundaries import NO_BOUNDARIES
from langseam.engine import Checkpoint, chunks_by, join
from langseam.profiles.building import corpus, romanised
from langseam.profiles.current import current_model
from langseam.profiles.names import language_name
from langseam.profiles.taught import Taught
from langseam.trackers.default.tracker import DefaultTracker

from . import left_out, trials
from .trials import ALONE, TOGETHER, Trial
from .woven import Loom, document, sentences

_RATE = 0.12  # of English insertions, a word
_WEAVES = 3  # of each line
_TAUGHT = ("cy", "eu", "mi", "so", "sq")
_SIZES = (2_000, 5_000, 20_000)  # bytes


def print_romanised(loom: Loom) -> None:
    tracker = DefaultTracker(None)
    heading("Language", "Spelt by", "Lines", "Together", "Alone")
    for tag in sorted(romanised.TAGS):
        sources = loom.sources[tag]
        typed = [line for name, lines in sources.items() if name != "romanised" for line in lines]
        for label, lines in (("people", typed), ("program", sources.get("romanised", []))):
            if len(lines) >= 5:
                documents = [document(loom.mixed_line(tag, "en", _RATE, line)) for line in lines * _WEAVES]
                scores = (Trial(tag, documents, way).score(tracker) for way in (TOGETHER, ALONE))
                name = language_name(tag).partition(" (")[0]
                row(name, label, len(lines), *(f"{error:.1f} / {f1:.0f}" for error, f1, _ in scores))


def _fates(tracker: DefaultTracker, texts: list[str]) -> list[float]:
    """The percentages of the characters that are `und`, and that are named at 0.9 or more."""
    sizes: Counter = Counter()
    for text in texts:
        result = join([*chunks_by(tracker, text, NO_BOUNDARIES, Checkpoint(), len(text))])
        for start, end, language, confidence in result.spans:
            sizes[language if language in ("und", "zxx") else confidence >= 0.9] += end - start
    return [100 * sizes[fate] / sizes.total() for fate in ("und", True)]


def print_missing(folder: Path, loom: Loom, news: dict[str, list[str]]) -> None:
    tracker = DefaultTracker(
        None, model=left_out.model_without(folder, left_out.TESTED, weights.shipped().scoring)
    )
    heading(
        f"With {len(left_out.TESTED)} languages left out", "`und`, %", "Named at 0.9 or more, %", "The worst"
    )
    for label, size in (("One sentence", 1), ("Five", 5), ("Twenty", 20)):
        fates = {}
        for tag in left_out.TESTED:
            lines = (news[tag] if len(news.get(tag, ())) >= 20 else loom.lines[tag])[:100]
            fates[tag] = _fates(
                tracker, [" ".join(lines[first : first + size]) for first in range(0, len(lines), size)]
            )
        worst = max(fates, key=lambda tag: fates[tag][1])
        means = (sum(column) / len(fates) for column in zip(*fates.values(), strict=True))
        row(label, *(f"{mean:.1f}" for mean in means), f"{language_name(worst)}, {fates[worst][1]:.0f}%")


def print_taught(folder: Path, news: dict[str, list[str]]) -> None:
    heading("Error after teaching", *map(language_name, _TAUGHT))
    samples = {tag: "\n".join(corpus.material(folder, tag).texts["flores"]).encode() for tag in _TAUGHT}
    for size in _SIZES:
        taught = [
            Taught(f"x{tag}", tag, "Latn", [samples[tag][:size].decode(errors="ignore")]) for tag in _TAUGHT
        ]
        tracker = DefaultTracker(
            None, model=left_out.model_without(folder, _TAUGHT, weights.shipped().scoring, taught)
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
    odd = Loom(training_folder, current_model(), 1)
    odd_news = sentences(trial for trial in trials.labelled(sets, 1) if trial.name.startswith("spliced/"))
    print_romanised(odd)
    print_missing(training_folder, odd, odd_news)
    print_taught(training_folder, odd_news)
