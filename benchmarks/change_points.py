"""Measures the accuracy of the trackers that find change points without any language profile.

    python -m benchmarks.change_points SETS

SETS holds spliced/scrambled.jsonl.xz and the other sets.
"""

import argparse
from pathlib import Path

from training.markdown_tables import heading, row
from training.metrics import near_f1, read, switch_offsets

import langseam
from langseam.trackers.registry import ESTIMATOR

NEAR = 20
LETTER_SETS = ("same-script", "paragraphs", "sentences", "close")


def flagged(text: str, tracker: str, **parameters: str) -> list[int]:
    """Returns the offsets of the switches that `tracker` finds in `text` with these `parameters`."""
    return [switch.offset for switch in langseam.track(text, tracker, **parameters).switches]


def f1(documents: list[dict], within: int, tracker: str, **parameters: str) -> str:
    """Returns the formatted F1 of `tracker` with `parameters` on the `documents`, `within` a distance."""
    real = [switch_offsets(document["spans"]) for document in documents]
    flags = [flagged(document["text"], tracker, **parameters) for document in documents]
    return f"{near_f1(real, flags, within):.1f}"


def false_rate(documents: list[dict], tracker: str, **parameters: str) -> str:
    """Returns the switches per 10,000 characters of `tracker` with `parameters` on unmixed `documents`."""
    flags = sum(len(flagged(document["text"], tracker, **parameters)) for document in documents)
    return f"{1e4 * flags / sum(len(document['text']) for document in documents):.1f}"


def as_one(documents: list[dict], between: str) -> list[dict]:
    """Joins the `documents` with `between`, so that switches also fall at the ends of chunks."""
    spans, length = [], 0
    for document in documents:
        spans += [(start + length, end + length, tag) for start, end, tag in document["spans"]]
        length += len(document["text"]) + len(between)
    return [{"text": between.join(document["text"] for document in documents), "spans": spans}]


def main() -> None:
    """Runs the benchmark that the command line describes."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    spliced = parser.parse_args().folder / "spliced"
    sets = {name: read(spliced / f"{name}.jsonl.xz") for name in ("scrambled", "monolingual", *LETTER_SETS)}

    print("F1 of exactly placed switches")
    heading("Tracker", "scrambled", "scrambled as one text")
    for estimator in ESTIMATOR.choices:
        texts = sets["scrambled"], as_one(sets["scrambled"], "")
        row(f"bits, {estimator}", *(f1(each, 0, "bits", estimator=estimator) for each in texts))

    print(f"\nF1 within {NEAR} characters, and false switches per 10,000 characters")
    columns = [sets[name] for name in LETTER_SETS] + [as_one(sets["paragraphs"], "\n")]
    heading("Tracker", *LETTER_SETS, "paragraphs as one text", "monolingual, false")
    runs = [("histogram", {"estimator": estimator}) for estimator in ESTIMATOR.choices] + [("mixture", {})]
    for tracker, parameters in runs:
        scores = [f1(documents, NEAR, tracker, **parameters) for documents in columns]
        false = false_rate(sets["monolingual"], tracker, **parameters)
        row(", ".join([tracker, *parameters.values()]), *scores, false)


if __name__ == "__main__":
    main()
