"""Fits the three models that give words their kinds, and scores each with the languages of a set left out."""

from pathlib import Path

from langseam.engine import Checkpoint, chunks_by, join
from langseam.profiles.model import Model
from langseam.replay import replay
from langseam.trackers.default.tracker import DefaultTracker
from langseam.weights import Weights
from langseam.word_judging import judge_chunk
from langseam.word_kinds import Judgements
from langseam.word_labels import Word, words_by_record

from . import loans, mixed_words, names
from .fitting import Blind
from .markdown_tables import heading, row
from .metrics import kind_f1, pair_of
from .synthetic import SyntheticText
from .trials import Trial


def words_of(trial: Trial, tracker: DefaultTracker) -> list[list[Word]]:
    """Returns what `langseam.words` would give for the `trial`'s documents, with this `tracker`."""
    chunks = [*chunks_by(tracker, trial.text, trial.records, Checkpoint(), len(trial.text))]
    judged = map(judge_chunk, replay(tracker, trial.text, trial.records))
    return words_by_record(trial.text, trial.records, join(chunks), Judgements(tracker.tags, judged))


def _print_f1(trial: Trial, kind: str, model: Model, weights: Weights) -> None:
    found = words_of(trial, DefaultTracker(None, model=model, fitted=weights))
    kinds = [[(word.start, word.end, word.kind) for word in words] for words in found]
    row(trial.name, f"{kind_f1(trial.documents, kinds, kind):.1f}")


def fit_loans(sets: Path, model: Model, weights: Weights, blind: Blind) -> tuple[Weights, Blind]:
    """Fits the regression for loans to the `sets`, and prints its scores.

    Returns the `weights` with it, and the `blind` parts with one that was fitted without their pair.
    `model` holds the profiles.
    """
    trials = loans.read_sets(sets)
    gathered = [*loans.gather_examples(trials, model, weights)]
    blind = {name: {**parts, "loans": loans.fit(gathered, pair_of(name))} for name, parts in blind.items()}
    heading("Set, with Spanish and English left out of the fit", "F1 of loans", "Loans found, %")
    fitted = weights._replace(**blind.get("mixed/posts-es-en", {}))
    for trial in (trial for trial in trials if trial.pair == {"es", "en"}):
        f1, found = loans.score(trial, DefaultTracker(None, loans="origin", model=model, fitted=fitted))
        row(trial.name, f"{f1:.1f}" if trial.name.startswith("news") else "", f"{found:.1f}")
    return weights._replace(loans=loans.fit(gathered)), blind


def fit_names_and_mixed_words(
    sets: Path, generator: SyntheticText, model: Model, weights: Weights, blind: Blind
) -> Weights:
    """Returns the `weights` with those two classifiers, and prints their scores.

    Args:
        sets: The folder of the labelled sets.
        generator: Draws the synthetic text.
        model: The profiles.
        weights: Those of the tracker itself.
        blind: The parts of the tracker's weights that were fitted without each pair of languages.
    """
    tracker, named = DefaultTracker(None, model=model, fitted=weights), names.read_sets(sets)
    name_examples = [*names.gather_examples(named, tracker)]
    mixed_examples = [*mixed_words.gather_examples(mixed_words.trials(sets, generator), tracker)]
    weights = weights._replace(
        name_classifier=names.fit(name_examples), mixed_word_classifier=mixed_words.fit(mixed_examples)
    )

    heading("Set, with its languages left out of the fit", "F1 of names")
    for trial in named:
        _print_f1(trial, "name", model, weights._replace(name_classifier=names.fit(name_examples, trial)))
    heading("Set, with its pair left out of the fit", "F1 of mixed words")
    for trial in mixed_words.read_sets(sets):
        parts = {
            key: part
            for name, own in blind.items()
            if pair_of(name) == trial.pair
            for key, part in own.items()
        }
        left_out = weights._replace(
            name_classifier=names.fit(name_examples, trial),
            mixed_word_classifier=mixed_words.fit(mixed_examples, trial.pair),
            **parts,
        )
        _print_f1(trial, "mixed", model, left_out)
    return weights
