"""Measures how soon each tracker's online alarm detects a switch, and how well switches are then placed.

    python -m benchmarks.alarms SETS

An alarm is raised from the text so far. A flag is a switch of the final result. SETS holds
spliced/same-script.jsonl.xz and the other sets, and books/a-room-with-a-view.epub.
"""

import argparse
import random
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
from training.markdown_tables import heading, row
from training.metrics import read, switch_offsets

import langseam
from langseam import engine, formats
from langseam.settings import Settings
from langseam.trackers.base import Lane
from langseam.trackers.registry import DEFAULT_TRACKER, TRACKERS

REACH = 200  # characters after a switch within which an alarm finds it
WORDS = 8  # the same, for the language weights' stricter test
NEAR = 20  # characters on either side, for a placed switch
_WORD = re.compile(r"\S*\w\S*")


def english_and_arabic(sets: list[list[dict]]) -> list[dict]:
    """Returns thirty documents of six alternating passages, drawn with replacement from the `sets`."""
    passages = {"en": [], "ar": []}
    for document in (document for each in sets for document in each):
        for start, end, tag in document["spans"]:
            if tag in passages and end - start >= 100:
                passages[tag].append(document["text"][start:end])
    rng, documents = random.Random(1), []
    for _ in range(30):
        text, spans = "", []
        for tag in ("en", "ar") * 3:
            passage = rng.choice(passages[tag])
            spans.append((len(text), len(text) + len(passage), tag))
            text += passage + " "
        documents.append({"text": text, "spans": spans})
    return documents


def lanes_of(text: str, tracker: str) -> list[Lane]:
    """Returns the plot lanes that `tracker` gives for all the chunks of `text`."""
    settings = Settings.of(tracker)
    return [lane for chunk in engine.chunks(text, settings) for lane in engine.lanes(text, settings, chunk)]


def alarms_of(text: str, tracker: str) -> list[float]:
    """Returns the offsets in `text` at which `tracker` raises an alarm."""
    return [alarm for lane in lanes_of(text, tracker) if lane.alarms is not None for alarm in lane.alarms]


def flags_of(text: str, tracker: str) -> list[float]:
    """Returns the offsets in `text` at which `tracker` finally places a switch."""
    return [switch.offset for switch in langseam.track(text, tracker).switches]


def end_of_words(text: str, switch: int) -> int:
    """Returns the offset in `text` at which the first WORDS words after `switch` end."""
    ends = [word.end() for word in _WORD.finditer(text, switch, switch + 100 * WORDS)]
    return ends[:WORDS][-1]


def score_marks(
    documents: list[dict], marks_in: Callable[[str], list[float]], early: int, last: Callable[[str, int], int]
) -> list[str]:
    """Returns the share of switches missed, false marks per 10,000 letters, and median delay.

    A switch is found by the first mark in its window, which ends before the next switch's starts.

    Args:
        documents: The labelled documents.
        marks_in: Returns the offsets of the alarms or flags in a text.
        early: How many characters before a switch its window starts.
        last: Returns the window's last offset, given the text and the switch.
    """
    delays, switches, marked, letters = [], 0, 0, 0
    for document in documents:
        text, offsets = document["text"], switch_offsets(document["spans"])
        marks = marks_in(text)
        for switch, following in pairwise([*offsets, len(text) + early + 1]):
            end = min(last(text, switch), following - early - 1)
            found = marks[bisect_left(marks, switch - early) : bisect_right(marks, end)]
            delays += [mark - switch for mark in found[:1]]
        switches += len(offsets)
        marked += len(marks)
        letters += sum(map(str.isalpha, text))
    false = 1e4 * (marked - len(delays)) / letters
    return [
        f"{1 - len(delays) / max(switches, 1):.1%}",
        f"{false:.1f}",
        f"{np.median(delays):.0f}" if delays else "",
    ]


def share_of_words_right(documents: list[dict]) -> float:
    """Returns the share of the `documents`' words at which the true language has the greatest weight."""
    right = []
    for document in documents:
        starts, tags = zip(*((start, tag) for start, _, tag in document["spans"]), strict=True)
        for lane in lanes_of(document["text"], DEFAULT_TRACKER):
            if lane.curves and lane.name == "language-weights":
                heaviest = np.argmax([curve.values for curve in lane.curves], axis=0)
                for place, column in zip(lane.curves[0].positions, heaviest, strict=True):
                    right.append(lane.curves[column].language == tags[bisect_right(starts, place) - 1])
    return float(np.mean(right))


def share_of_returns_recognised(documents: list[dict]) -> float:
    """Returns how often the mixture gives a language that comes back the component that it last had.

    A stretch's component is the heaviest in its last third. It must not be another language's too.
    """
    recognised = []
    for document in documents:
        lanes = [lane for lane in lanes_of(document["text"], "mixture") if lane.name == "component-weights"]
        positions = np.concatenate([lane.curves[0].positions for lane in lanes])
        weights = np.hstack([[curve.values for curve in lane.curves] for lane in lanes])
        components: dict[str, int] = {}
        for start, end, tag in document["spans"]:
            first, last = positions.searchsorted([(start + 2 * end) / 3, end])
            component = int(weights[:, first:last].sum(axis=1).argmax())
            if tag in components:
                recognised.append([tag] == [each for each in components if components[each] == component])
            components[tag] = component
    return float(np.mean(recognised))


def main() -> None:
    """Runs the benchmark that the command line describes."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    spliced, novel = folder / "spliced", formats.read(folder / "books" / "a-room-with-a-view.epub").text
    same, *others = (
        read(spliced / f"{name}.jsonl.xz") for name in ("same-script", "paragraphs", "monolingual")
    )
    sets = english_and_arabic(others), same

    heading(
        "Model",
        *(f"{name}: {each}" for name in ("en/ar", "same-script") for each in ("missed", "false", "delay")),
        "novel: all",
    )
    for tracker in TRACKERS:
        for what, marks, early, reach in (("alarm", alarms_of, 0, REACH), ("flags", flags_of, NEAR, NEAR)):
            judge = partial(
                score_marks,
                marks_in=partial(marks, tracker=tracker),
                early=early,
                last=lambda _, at, reach=reach: at + reach,
            )
            in_novel = judge([{"text": novel, "spans": []}])[1]
            row(f"`{tracker}`, {what}", *(cell for documents in sets for cell in judge(documents)), in_novel)

    print("\nLanguages that come back, and get their old component of the mixture")
    heading("en/ar", "same-script")
    row(*(f"{share_of_returns_recognised(documents):.1%}" for documents in sets))

    print("\nThe language weights on same-script")
    heading("Texts", "Heaviest is right", f"Missed within {WORDS} words", "False", "Delay")
    for name, documents in (("All", same), ("The half not used to choose the constants", same[1::2])):
        alarms = score_marks(documents, partial(alarms_of, tracker=DEFAULT_TRACKER), 0, end_of_words)
        row(name, f"{share_of_words_right(documents):.1%}", *alarms)


if __name__ == "__main__":
    main()
