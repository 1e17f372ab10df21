"""The tables of the worked example in docs/tracker.md hold what the stages really give."""

from pathlib import Path

import numpy as np
import pytest

import langseam
from langseam.profiles.hash_table import STEPS
from langseam.text.codes import code_points
from langseam.text.context import GAPS, ROLES
from langseam.trackers.base import Passage
from langseam.trackers.default.tracker import DefaultTracker
from langseam.trackers.default.word_classifier.posteriors import NO_OPTION

PAGE = Path(__file__).parents[2] / "docs" / "tracker.md"
SENTENCE = "Maria ordered the schnitzel, pero no le gustó nada."
PASSAGE = Passage(code_points(SENTENCE), 0, len(SENTENCE), 0)


def row(label, cells):
    shown = (f"{cell:.2f}" if isinstance(cell, float | np.floating) else str(cell) for cell in cells)
    return f"| {' | '.join([label, *shown])} |"


def posterior_rows(posteriors, tags):
    by_word = []
    for posterior in posteriors:
        slots = posterior["slots"].tolist()
        by_word.append(dict(zip(slots[: slots.index(NO_OPTION)], posterior["probs"], strict=False)))
    return [row(f"P({tag})", [probs.get(slot, 0.0) for probs in by_word]) for slot, tag in tags.items()]


def make_tables():
    """Returns the body of each of the page's tables, as lines of Markdown."""
    tracker, undiscounted = DefaultTracker(None), DefaultTracker(None)
    undiscounted.params["labelling"]["presence_bias"] = np.inf
    with undiscounted.stage_outputs(PASSAGE, None) as (outputs, _):
        classified = outputs.posteriors
    with tracker.stage_outputs(PASSAGE, None) as (outputs, cache):
        costs = cache["costs"][outputs.scored] / STEPS
    words, candidates, hmm = outputs.words, outputs.selection.candidates, outputs.hmm
    tags = {slot: tracker.tags[slot] for slot in candidates["slot"].tolist()}
    proposed = outputs.selection.proposed
    hmm_probs = np.where(hmm.is_uncertain[:, None], hmm.probs, np.eye(len(tags))[proposed])
    result = langseam.track(SENTENCE)
    return {
        "words": [
            row("Word", [SENTENCE[start:end] for start, end in words[["start", "end"]].tolist()]),
            "|---" * (len(words) + 1) + "|",
            row("Gap before", [GAPS[gap] for gap in words["gap"]]),
            row("Role", [ROLES[role] for role in words["role"]]),
        ],
        "costs": [row(tag, costs[:, tracker.tags.index(tag)]) for tag in (*tags.values(), "fr")],
        "candidates": [
            row(tag, [each["prior"], each["words"], each["gain"]])
            for tag, each in zip(tags.values(), candidates, strict=True)
        ],
        "hmm": [
            row("Proposed run", [tags[slot] for slot in candidates["slot"][proposed]]),
            *(row(f"P({tag})", probs) for tag, probs in zip(tags.values(), hmm_probs.T, strict=True)),
        ],
        "word classifier": [
            row("Rivals", np.bincount(outputs.ambiguities["word"], minlength=len(words))),
            *posterior_rows(classified, tags),
        ],
        "language classifier": [
            row(tag, [int(stats["words"]), presence["prob_present"]])
            for tag, stats, presence in zip(tags.values(), outputs.statistics, outputs.presences, strict=True)
        ],
        "decoding": [
            *posterior_rows(outputs.posteriors, tags),
            row("Label", [tags[slot] for slot in outputs.labels]),
        ],
        "spans": [
            row(f"`{SENTENCE[span.start : span.end].strip()}`", [span.start, span.language, span.confidence])
            for span in result.spans
        ],
    }


@pytest.fixture(scope="module")
def page():
    return PAGE.read_text("utf-8")


def test_the_page_shows_what_each_stage_makes_of_its_sentence(page):
    assert f"> {SENTENCE}" in page
    for stage, lines in make_tables().items():
        table = "\n".join(lines)
        assert f"{table}\n\n" in page, f"The table for the stage '{stage}' should be:\n{table}"


def test_the_page_names_files_that_exist(page):
    root = PAGE.parents[1]
    folders = root, root / "core/langseam", root / "core/langseam/trackers/default"
    paths = [each for each in page.split("`")[1::2] if each.endswith((".py", ".json", "/"))]
    paths = [each for each in paths if each not in ("fitted-books/", "kinds/")]  # folders of SETS
    assert paths
    assert [path for path in paths if not any((folder / path).exists() for folder in folders)] == []
