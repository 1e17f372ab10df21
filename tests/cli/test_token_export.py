"""`track -f tokens`: every token with its label, also in LinCE's scheme."""

from dataclasses import replace
from pathlib import Path

import pytest

from langseam import track_file
from langseam.formats import export, read
from langseam.ranges import Ranges
from langseam.result import AMBIGUOUS

POSTS = (
    "id,text\n"
    'p1,"I was going to call Maria, pero se me acabó la batería #sad @ana"\n'
    "p2,\n"
    'p3,"No pude ir.\nSee you at 8!"\n'
)


def records(text):
    """Parses the export as a script would: each record's comments, and its rows."""
    for block in text.strip("\n").split("\n\n"):
        lines = block.split("\n")
        comments = dict(line[2:].split(" = ") for line in lines if "\t" not in line)
        yield comments, [line.split("\t") for line in lines if "\t" in line]


@pytest.fixture
def posts(run):
    Path("posts.csv").write_text(POSTS, encoding="utf-8")


def test_every_character_is_in_a_token_of_its_record(run, posts):
    first, second = records(run("track", "posts.csv", "-f", "tokens").stdout)
    assert (first[0]["id"], second[0]) == ("p1", {"id": "p3", "row": "4"})
    assert " ".join(row[0] for row in second[1]) == "No pude ir . See you at 8 !"
    assert [row[1] for row in second[1]] == ["es"] * 3 + ["zxx"] + ["en"] * 3 + ["zxx"] * 2
    assert "".join(row[0] for row in first[1]) == POSTS.split('"')[1].replace(" ", "")


@pytest.mark.parametrize(
    ("languages", "english", "spanish"), [("en,es", "lang1", "lang2"), ("es,English", "lang2", "lang1")]
)
def test_lince_labels_follow_the_order_of_the_languages_and_are_read_back(
    run, posts, languages, english, spanish
):
    run("track", "posts.csv", "--scheme", "lince", "--languages", languages, "-o", "a.conll")
    (comments, rows), _ = records(Path("a.conll").read_text(encoding="utf-8"))
    labels = {token: label for token, label, _ in rows}
    assert [labels[each] for each in ("going", "Maria", ",", "acabó", "@ana")] == [
        english,
        "ne",
        "other",
        spanish,
        "other",
    ]
    assert (comments[english], comments[spanish]) == ("en", "es")

    assert read("a.conll").messages == []
    again = run("track", "a.conll", "--scheme", "lince", "--languages", languages).stdout
    (own_comments, own_rows), _ = records(again)
    assert [row[:2] for row in own_rows] == [row[:2] for row in rows]
    assert (own_comments["id"], own_rows[0][2]) == (comments["id"], "file")


def test_saved_work_is_published_with_its_corrections_and_what_was_learnt(run, posts):
    work = track_file("posts.csv")

    def range_of(word, language):
        return (start := work.source.text.index(word)), start + len(word), language

    corrections = work.corrections.with_language(*range_of("Maria", "es")).with_language(
        *range_of("No", AMBIGUOUS)
    )
    learnt = Ranges.of([range_of("batería", "pt")])
    result = learnt.overlay(work.result, work.source.text)
    export(replace(work, result=result, corrections=corrections, learnt=learnt), "work.json")
    published = run("track", "work.json", "-f", "tokens", "--scheme", "lince", "--languages", "es,en").stdout
    for line in ("Maria\tlang1\tuser", "No\tambiguous\tuser", "batería\tfw\tlearnt", "going\tlang2\ttracker"):
        assert line in published.splitlines()


def test_transcripts_share_one_output_and_keep_their_speakers_and_marks(run):
    for name in ("a.cha", "b.cha"):
        Path(name).write_text(
            "@Begin\n@Languages:\teng, spa\n*ANA:\tI want to parquear@s:eng+spa here .\n@End\n"
        )
    found = [*records(run("track", "a.cha", "b.cha", "--scheme", "lince", "-l", "en,es").stdout)]
    assert [(comments["source"], comments["speaker"]) for comments, _ in found] == [
        ("a.cha", "ANA"),
        ("b.cha", "ANA"),
    ]
    assert found[1][1][3] == ["parquear", "mixed", "file"]


@pytest.mark.parametrize(
    "options", [[], ["-l", "Hindi"], ["-l", "en,es", "-f", "csv"], ["-l", "en,es", "--words"]]
)
def test_a_scheme_needs_tokens_and_two_languages(run, posts, options):
    assert "--scheme" in run("track", "posts.csv", "--scheme", "lince", *options, status=2).stderr
