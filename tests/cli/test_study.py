"""The manual's study gives what its page says."""

import csv
import shlex
import shutil
from pathlib import Path

ROOT = Path(__file__).parents[2]


def table(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return [*csv.DictReader(file)]


def test_the_study_runs_from_posts_to_a_corpus_and_a_figure(run):
    for folder in ("docs/study", "sample_texts"):
        shutil.copytree(ROOT / folder, folder)
    lines = (ROOT / "docs/study.md").read_text("utf-8").splitlines()
    _, phrases, _, agreement, *_ = [
        run(*shlex.split(line)[1:]).stdout for line in lines if line.startswith("langseam ")
    ]
    assert "email" in phrases.splitlines()[2] and "meeting" in phrases
    assert all(part in agreement for part in ("2 disagreements", "parking", "tacos"))

    learnt = [row for row in table("words.csv") if row["word"] in ("email", "parking")]
    assert [(row["language"], row["set_by"]) for row in learnt] == [("es", "learnt")] * 3
    corpus = Path("june.conll").read_text("utf-8").splitlines()
    assert [line for line in corpus if line.startswith("# id")] == [
        f"# id = {post['id']}" for post in table("docs/study/june.csv")
    ]
    assert "email\tlang1\tlearnt" in corpus

    groups = {(row["generation"], row["language"]): row for row in table("generations.csv")}
    first, second = groups["first", "es"], groups["second", "en"]
    assert min(float(first["word_share"]), float(second["word_share"])) > 0.5
    assert float(first["i_index"]) < float(second["i_index"])
    assert f">{first['total_words']} words<" in Path("generations.svg").read_text("utf-8")
    words = sum(int(row["words"]) for row in table("sentences.csv") if row["generation"] == "first")
    assert words == int(first["total_words"])
