"""Runs every kernel once, so that all are compiled and kept: `python -m langseam.warming`."""

from langseam import engine
from langseam.experiments.registry import EXPERIMENTS
from langseam.profiles import bundle
from langseam.profiles.building.counting import count_text
from langseam.profiles.store import SHIPPED
from langseam.review import Review
from langseam.settings import Settings
from langseam.trackers.registry import ESTIMATOR, TRACKERS
from langseam.word_labels import words

_TEXTS = [
    "The ferry left at six, and we watched the harbour lights until they were gone.",
    "Le capitaine nous a offert du café, but it was too hot to drink, alors on a attendu.",
    "وصلنا إلى الجزيرة في الصباح وكان البحر هادئا.",
] * 8


def _track() -> None:
    text = "\n".join(_TEXTS)
    for name, info in TRACKERS.items():
        estimators = ESTIMATOR.choices if ESTIMATOR in info.parameters else ()
        for parameters in [{ESTIMATOR.name: each} for each in estimators] or [{}]:
            settings = Settings.of(name, None, **parameters)
            for chunk in engine.chunks(text, settings):
                engine.lanes(text, settings, chunk)


def _review() -> None:
    review = Review(_TEXTS)
    for language in ("fr", "en"):
        if question := review.question():
            review.answer(question, language)
    review.results()


def _words() -> None:
    words([*_TEXTS, "Wir haben die Dateien gedownloadet."])


def compile_all() -> None:
    """Run each kernel once. The kernels that a user is likely to need first are compiled first."""
    _track()
    _review()
    _words()
    count_text(_TEXTS[0], bundle.load(SHIPPED).alphabet)
    for experiment in EXPERIMENTS.values():
        experiment.run()


if __name__ == "__main__":
    compile_all()
