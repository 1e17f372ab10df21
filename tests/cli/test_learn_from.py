"""`--learn-from` in each command, and what saved work records of how it was made."""

import csv
import json
import shutil
from importlib.metadata import version
from pathlib import Path

import pytest

import langseam

TEXT = "We met the captain at the station. Nobody had seen the captain there before.\n"
LEARNT = ("fr", "learnt")


@pytest.fixture(autouse=True)
def files(run):
    Path("new.txt").write_text(TEXT)
    Path("list.csv").write_text("word,language\ncaptain,fr\n")


def captains(listed):
    return {(row["language"], row["set_by"]) for row in listed if row["word"] == "captain"}


def test_track_lists_the_words_as_learnt_and_only_in_that_run(rows):
    listed = rows("track", "new.txt", "--words", "--learn-from", "list.csv")
    assert captains(listed) == {LEARNT}
    assert {(row["language"], row["set_by"]) for row in listed} == {LEARNT, ("en", "tracker")}
    assert captains(rows("track", "new.txt", "--words")) == {("en", "tracker")}


def test_output_that_is_otherwise_streamed_has_what_was_learnt(rows, run):
    assert [row["after"] for row in rows("track", "new.txt", "--learn-from", "list.csv")] == ["fr", "en"] * 2
    Path("posts.csv").write_text(f"id,text\n1,{TEXT}")
    run("mark", "posts.csv", "--column", "text", "--learn-from", "list.csv", "-o", "marked.csv")
    (row,) = csv.DictReader(Path("marked.csv").read_text().splitlines())
    assert "fr" in row["langseam_spans"]


def test_several_files_teach_several_inputs(rows):
    Path("more.tsv").write_text("station\tde\n")
    Path("other.txt").write_text(TEXT)
    listed = rows(
        "track", "new.txt", "other.txt", "--words", "--learn-from", "list.csv", "--learn-from", "more.tsv"
    )
    assert [row["language"] for row in listed if row["set_by"] == "learnt"] == ["fr", "de", "fr"] * 2


def test_split_and_check_learn_too_and_a_file_s_own_labels_come_first(rows, run):
    run("split", "new.txt", "--learn-from", "list.csv", "-o", "parts")
    assert Path("parts/new.fr.txt").read_text().split() == ["captain"] * 2
    Path("gold.conll").write_text(
        "".join(f"{word}\t{'de' if word == 'captain' else 'en'}\n" for word in TEXT.split())
    )
    assert [row["detected"] for row in rows("check", "gold.conll", "--learn-from", "list.csv")] == ["fr"] * 2
    assert captains(rows("track", "gold.conll", "--words", "--learn-from", "list.csv")) == {("de", "file")}


def test_a_folder_teaches_with_its_labelled_files_and_names_the_others(run):
    Path("old").mkdir()
    shutil.copy("list.csv", "old")
    Path("old/notes.txt").write_text("These are the words that we agreed on.")
    outcome = run("track", "new.txt", "--learn-from", "old", "-f", "csv")
    assert ",fr," in outcome.stdout and "notes.txt" in outcome.stderr


@pytest.mark.parametrize(
    ("name", "cause"), [("gone.csv", "cannot read"), ("new.txt", "nothing to learn from")]
)
def test_a_file_that_cannot_teach_stops_the_run(run, name, cause):
    assert cause in run("track", "new.txt", "--learn-from", name, "-o", "out.csv", status=1).stderr
    assert not Path("out.csv").exists()


def test_no_output_replaces_a_file_that_is_learnt_from(run):
    run("track", "new.txt", "--learn-from", "list.csv", "-o", "list.csv", "--force", status=1)
    assert Path("list.csv").read_text() == "word,language\ncaptain,fr\n"


def test_saved_work_finds_what_it_learnt_from_after_its_folder_has_moved(rows, run):
    Path("study/out").mkdir(parents=True)
    shutil.move("list.csv", "study")
    run("track", "new.txt", "--learn-from", Path("study/list.csv"), "-o", "study/out/new.json")
    Path("study").rename("moved")
    assert run("track", "moved/out/new.json").stderr == ""
    assert captains(rows("track", "moved/out/new.json", "--words", "--sensitivity", 0.6)) == {LEARNT}


@pytest.mark.parametrize("spoil", [Path.unlink, lambda path: path.write_text("captain,de\n")])
def test_saved_work_keeps_its_result_when_a_file_that_it_learnt_from_is_gone(rows, run, spoil):
    run("track", "new.txt", "--learn-from", "list.csv", "-o", "new.json")
    before = rows("track", "new.json", "--words")
    spoil(Path("list.csv"))
    assert rows("track", "new.json", "--words") == before and captains(before) == {LEARNT}
    assert "list.csv, which has since moved or changed" in run("track", "new.json").stderr
    again = run("track", "new.json", "--sensitivity", 0.6, "-f", "json")
    assert "no longer learns from list.csv" in again.stderr
    assert json.loads(again.stdout)["learnt"] == json.loads(again.stdout)["learnt_from"] == []


def test_saved_work_keeps_its_corrections_when_it_learns_from_a_file(rows, run):
    saved = json.loads(run("track", "new.txt", "-f", "json").stdout)
    saved["corrections"] = [{"start": 11, "end": 18, "language": "en"}]
    Path("new.json").write_text(json.dumps(saved))
    listed = rows("track", "new.json", "--words", "--learn-from", "list.csv")
    assert next(row for row in listed if row["word"] == "captain")["set_by"] == "user"
    assert next(row for row in listed if row["word"] == "captain")["language"] == "en"


def test_saved_work_says_that_another_version_made_it_and_a_copy_still_does(run):
    run("track", "new.txt", "-o", "new.json")
    assert run("track", "new.json").stderr == ""
    saved = json.loads(Path("new.json").read_bytes())
    assert saved["made_with"] == {"version": version("langseam"), "taught": {}}
    saved["made_with"]["version"] = "0.1.7"
    Path("new.json").write_text(json.dumps(saved))
    run("track", "new.json", "-o", "copy.json")
    assert (
        f"langseam 0.1.7 made this work, and this is {version('langseam')}"
        in run("track", "copy.json").stderr
    )


def test_saved_work_says_which_taught_languages_differ(run):
    sample = "mi wile moku e kili suwi lon tomo mi. jan pona mi li lukin e waso lon sewi. " * 40
    run("track", "new.txt", "-o", "before.json")
    langseam.teach("tok", [sample])
    run("track", "new.txt", "-o", "after.json")
    assert "(new: tok)" in run("track", "before.json").stderr
    assert run("track", "after.json").stderr == ""
    langseam.forget("tok")
    assert "(missing: tok)" in run("track", "after.json").stderr
