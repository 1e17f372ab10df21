"""Results and marked tables, in the libraries that corpus builders keep them in."""

from pathlib import Path

import datasets
import pandas as pd

import langseam
from langseam.engine import track_text
from langseam.formats import Work, mark, read
from langseam.settings import Settings

POSTS = pd.read_csv(Path(__file__).parents[1] / "sample_texts" / "posts.csv", dtype=str)


def test_spans_survive_a_dataset():
    stored = datasets.Dataset.from_pandas(POSTS).map(
        lambda post: {"spans": langseam.track(post["text"]).spans}
    )
    assert [[span[:3] for span in post["spans"]] for post in stored] == [
        [[*span[:3]] for span in langseam.track(text).spans] for text in POSTS.text
    ]


def test_marked_json_lines_load_as_a_dataset(tmp_path):
    POSTS.to_json(tmp_path / "a.jsonl", orient="records", lines=True)
    source, settings = read(tmp_path / "a.jsonl"), Settings.of()
    mark(Work(source, settings, track_text(source.text, settings, source.boundaries)), tmp_path / "b.jsonl")
    stored = datasets.Dataset.from_json(str(tmp_path / "b.jsonl"), cache_dir=tmp_path)
    assert [[span["language"] for span in post["langseam_spans"]] for post in stored] == [
        [span.language for span in result.spans] for result in langseam.track_many(POSTS.text)
    ]
