"""Times each estimator per symbol, and the trackers that are built on them per character.

    python -m benchmarks.estimators SETS

SETS holds spliced/same-script.jsonl.xz and the other sets. Each figure is the least processor time of five
runs.
"""

import argparse
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from training.markdown_tables import heading, row
from training.metrics import read

import langseam
from langseam import estimators

SHORT, LONG = 80_000, 800_000


def seconds(*jobs: Callable[[], object]) -> list[float]:
    """Returns the least time of each of the `jobs`. They alternate, so a slow spell affects all alike."""
    timer = partial(timeit.timeit, timer=time.process_time, number=1)
    return np.min([[timer(job) for job in jobs] for _ in range(5)], axis=0).tolist()


def per_symbol(make: Callable, alphabet: int, length: int = LONG, **options: object) -> str:
    """Returns the nanoseconds per symbol of an estimator on a random stream, formatted.

    Args:
        make: Returns a new estimator.
        alphabet: The number of different symbols.
        length: The length of the stream.
        **options: Passed to the estimator's `feed`.
    """
    stream = np.random.default_rng(0).integers(alphabet, size=length)
    return f"{1e9 * seconds(lambda: make().feed(stream, **options))[0] / length:,.1f}"


def time_estimators() -> None:
    """Prints each estimator's time per symbol, for several sizes of alphabet."""
    print("Nanoseconds a symbol, with checks and random draws, reporting one probability after each")
    alphabets = (2, 4, 32, 65_536)
    heading("Estimator", *(f"{alphabet:,} symbols" for alphabet in alphabets))
    for kind in (estimators.BinomialSDWE, estimators.DirectScheme):
        row(kind.__name__, per_symbol(partial(kind, 200), 2, watch=[1]), "", "", "")
    makers = {
        "SDWE": lambda r: estimators.SDWE(r, 200),
        "VariableSDWE": lambda r: estimators.VariableSDWE(r, 10, 200),
        "HistogramSDWE": lambda r: estimators.HistogramSDWE(estimators.equal_width(0, r, r), 200),
        "SLWE": lambda r: estimators.SLWE(r, 0.995),
        "WindowMLE": lambda r: estimators.WindowMLE(r, 399),
    }
    for name, make in makers.items():
        row(name, *(per_symbol(partial(make, r), r, watch=[1]) for r in alphabets))
    rising = {r: np.linspace(1, 2, r) / (1.5 * r) for r in alphabets}
    row("CUSUM", *(per_symbol(partial(estimators.CUSUM, p, p[::-1], 8), r) for r, p in rising.items()))
    row("TwoSidedCUSUM", per_symbol(partial(estimators.TwoSidedCUSUM, 0.3, 8), 2), "", "", "")
    for projection in ("quasi-bayes", "moments", "kl"):
        make = partial(estimators.MarkovMixture, lags=(0, 1, 2), projection=projection, retention=0.995)
        times = (per_symbol(partial(make, r), r, 20_000, watch=[1]) for r in alphabets[:-1])
        row(f"MarkovMixture, 3 components, {projection}", *times, "")
    row("RegimeMixture", *(per_symbol(partial(estimators.RegimeMixture, r), r) for r in alphabets[:-1]), "")


def time_trackers(spliced: Path) -> None:
    """Prints the paper trackers' time per character, on texts from the folder of `spliced` sets."""

    def texts(name: str, language: str | None = None) -> list[str]:
        documents = read(spliced / f"{name}.jsonl.xz")
        return [each["text"] for each in documents if language in (None, each["spans"][0][2])]

    english, arabic = (" ".join(texts("monolingual", language)).split() for language in ("en", "ar"))
    kinds = {
        "en, fr, de": "\n".join(texts("same-script")),
        "70 languages": "\n".join(texts("paragraphs")),
        "Chinese": "\n".join(texts("monolingual", "zh")),
        "one line, no spaces": "".join(texts("scrambled")),
        "a switch at every word": "".join(map("{} {} ".format, english, arabic)),
    }
    print(f"\nMicroseconds a character for `track` on {LONG:,} characters, and that time over a tenth's")
    heading("Tracker", *kinds)
    for tracker in ("bits", "histogram", "mixture"):
        cells = []
        for text in kinds.values():
            tenth = (text * (SHORT // len(text) + 1))[:SHORT]
            short, long = seconds(*(partial(langseam.track, each, tracker) for each in (tenth, tenth * 10)))
            cells.append(f"{1e6 * long / LONG:.3f} (×{long / short:.1f})")
        row(tracker, *cells)


def main() -> None:
    """Runs the benchmark that the command line describes."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    spliced = parser.parse_args().folder / "spliced"
    time_estimators()
    time_trackers(spliced)


if __name__ == "__main__":
    main()
