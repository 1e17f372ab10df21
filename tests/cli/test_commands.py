"""The output, messages and exit status of each command."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

import langseam
from langseam.formats import Work, read
from langseam.formats.exporting import render
from langseam.settings import Settings
from langseam.trackers.registry import TRACKERS
from langseam_app.cli.commands import langseam as command
from langseam_app.cli.input import stdin
from langseam_app.samples import SAMPLES

ENGLISH = "The meeting starts at nine and everyone should bring a copy of the report. "
FRENCH = "La réunion commence à neuf heures et chacun doit apporter une copie du rapport."
SAVED = Path(__file__).parents[1] / "fixtures" / "saved-version-1.json"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text(ENGLISH + FRENCH, encoding="utf-8")


def test_the_table_names_each_switch(run):
    title, _, row = run("track", "a.txt").stdout.splitlines()
    assert title == "a.txt: 1 switch; French 51%, English 49%"
    assert row.split()[:6] == ["1:76", "75", "English", "(en)", "French", "(fr)"]
    assert row.endswith("a copy of the report. | La réunion commence à")


@pytest.mark.parametrize(
    ("index", "languages"),
    [(0, {"en", "ar"}), (2, {"en", "fr", "de"}), (3, {"es", "en"}), (4, {"zh", "ja", "en"}), (5, {"en"})],
)
def test_each_sample_shows_what_its_label_says(rows, index, languages):
    assert {row["language"] for row in rows("track", SAMPLES[index].path, "--spans")} == languages


@pytest.mark.parametrize("tracker", ["histogram", "mixture"])
def test_the_letter_trackers_find_the_paragraphs_of_the_three_language_sample(rows, tracker):
    found = rows("track", SAMPLES[2].path, "--tracker", tracker)
    assert [(row["line"], row["column"], row["after"]) for row in found] == [
        ("3", "1", "fr"),
        ("5", "1", "de"),
        ("7", "1", "en"),
    ]


@pytest.mark.parametrize("tracker", TRACKERS)
def test_the_command_agrees_with_the_library(run, tracker):
    saved = json.loads(
        run("track", SAMPLES[1].path, "--tracker", tracker, "--sensitivity", 0.8, "-f", "json").stdout
    )
    result = langseam.track(saved["text"], tracker, sensitivity=0.8)
    assert saved["spans"] == [span._asdict() for span in result.spans]
    assert all(switch.pop("kind") for switch in saved["switches"])
    assert saved["switches"] == [switch._asdict() for switch in result.switches] != []


def test_languages_and_unit_reach_the_tracker(rows):
    assert {row["language"] for row in rows("track", "a.txt", "--spans", "-l", "English, ca")} <= {
        "en",
        "ca",
        "und",
    }
    assert rows("track", "a.txt", "--unit", "paragraph") == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--languages", "Englsh"], "did you mean en"),
        (["--sensitivity", "7"], "from 0 to 1"),
        (["--resolution", "7"], "profiles tracker has no 'resolution'"),
        (["--encoding", "base64"], "not a text encoding"),
        (["a.txt", "-o", "both.html"], "give -o a folder"),
        (["--summary", "-f", "ssml"], "not as ssml"),
    ],
)
def test_a_wrong_call_exits_with_2(run, arguments, cause):
    assert cause in run("track", "a.txt", *arguments, status=2).stderr


@pytest.mark.posix
def test_a_bad_file_is_reported_and_the_rest_go_on(run, rows):
    Path("in/sub").mkdir(parents=True)
    Path("in/.hidden").write_text(ENGLISH + FRENCH, encoding="utf-8")
    Path("in/bad.docx").write_text("no")
    os.mkfifo("in/pipe")
    shutil.copy("a.txt", "in/sub/b.txt")
    Path("in/c.srt").write_text(f"00:00:01,000 --> 00:00:02,000\n{ENGLISH}{FRENCH}", encoding="utf-8")
    found = rows("track", "in", "gone.txt", "./a.txt", status=1)
    assert [(row["source"], row["time"]) for row in found] == [
        ("in/c.srt", "00:00:01.000"),
        ("in/sub/b.txt", ""),
        ("./a.txt", ""),
    ]
    messages = run("track", "in", "gone.txt", "a.txt", status=1).stderr.splitlines()
    assert [message.split(": ")[1] for message in messages] == [
        "passed over 1 file",
        "in/bad.docx",
        "gone.txt",
        "2 of 5 files failed",
    ]


def test_several_files_in_one_json_or_a_folder(run):
    shutil.copy("a.txt", "b.txt")
    assert [each["source"] for each in json.loads(run("track", "b.txt", "a.txt", "-f", "json").stdout)] == [
        "b.txt",
        "a.txt",
    ]
    run("track", "a.txt", "b.txt", "-f", "html", "-o", "pages")
    assert sorted(path.name for path in Path("pages").iterdir()) == ["a.txt.html", "b.txt.html"]


def test_no_output_replaces_an_input_or_is_replaced_by_a_failure(run):
    Path("out.csv").write_text("earlier")
    run("track", "a.txt", "-o", "a.json")
    assert "is an input" in run("track", "a.txt", "out.csv", "-o", "./out.csv", status=1).stderr
    assert "is an input" in run("track", "a.json", "-o", "a.txt", status=1).stderr
    run("track", "gone.txt", "-o", "out.csv", status=1)
    assert Path("out.csv").read_text() == "earlier"
    assert Path("a.txt").read_text(encoding="utf-8") == ENGLISH + FRENCH


@pytest.mark.posix
def test_no_escape_sequence_reaches_the_terminal(run):
    Path("\x1b[2J.txt").write_text(f"{ENGLISH}\x1b[31m\x9b\x07 {FRENCH}", encoding="utf-8")
    outcome = run("track", "\x1b[2J.txt", "\x1b]0;gone", status=1)
    assert "French" in outcome.stdout
    assert not set(outcome.output) & set("\x1b\x9b\x07")


def test_saved_work_keeps_its_spans_until_a_setting_is_given_and_its_corrections_always(rows):
    assert [row["after"] for row in rows("track", SAVED)] == ["fr", "qaa"]
    assert [row["after"] for row in rows("track", SAVED, "--languages", "en")][-1] == "qaa"
    assert "fr" not in [row["after"] for row in rows("track", SAVED, "--languages", "en")]


@pytest.mark.parametrize(("listed", "export"), [([], "csv"), (["--spans"], "spans")])
@pytest.mark.parametrize(("copies", "cores"), [(0, 2), (40, 1), (40, 2)])
def test_standard_input_and_a_file_give_what_the_library_exports(
    run, monkeypatch, listed, export, copies, cores
):
    mixed = (SAMPLES[0].path.read_text(encoding="utf-8") + "We had a кофе there. " * 30) * copies
    Path("a.txt").write_text(mixed + ENGLISH * 20 * copies + mixed, encoding="utf-8-sig")
    monkeypatch.setattr("langseam.runtime.processes.cores", lambda: cores)
    monkeypatch.setattr("langseam_app.cli.streaming._PIECE", 7001)
    monkeypatch.setattr(stdin, "_READ_SIZE", 4999)
    with Path("a.txt").open() as file:
        monkeypatch.setattr(sys, "stdin", file)
        command(["track", "-", "-o", "out.csv", *listed], standalone_mode=False)
    source = read("a.txt")
    expected = b"".join(render(Work(source, Settings.of(), langseam.track(source.text)), export))
    assert Path("out.csv").read_bytes().replace(b'"-"', b'"a.txt"') == expected
    assert run("track", "a.txt", "-f", "csv", *listed).stdout_bytes == expected
    assert expected.count(b"\n") > 10 * copies


def test_a_name_and_words_with_signs_of_their_own_stay_as_they_are(run, rows):
    Path("100%s.conll").write_text('50%d\n"so"\n=sum\nNew York\n\\n\n')
    words = ["50%d", '"so"', "=sum", "New York", "\\n"]
    listed = json.loads(run("track", "100%s.conll", "--words", "-f", "json").stdout)
    assert [(each["source"], each["word"]) for each in listed] == [("100%s.conll", word) for word in words]
    cells = [(row["source"], row["word"]) for row in rows("track", "100%s.conll", "--words")]
    assert cells == [("100%s.conll", word.replace("=", "'=")) for word in words]


def test_an_output_that_cannot_be_written_does_not_stop_the_others(run):
    shutil.copy("a.txt", "b.txt")
    Path("pages/a.txt.html").mkdir(parents=True)
    assert (
        "1 of 2 files failed" in run("track", "a.txt", "b.txt", "-f", "html", "-o", "pages", status=1).stderr
    )
    assert Path("pages/b.txt.html").is_file()


def test_reproduce_lists_what_it_wrote(run, monkeypatch):
    monkeypatch.setattr("langseam.experiments.reproduce.reproduce", lambda folder: [folder / "results.csv"])
    assert run("reproduce", "-o", "new/figures").stdout == f"{Path('new/figures/results.csv')}\n"


def test_the_summary_in_each_form(run, rows):
    assert "Barnett et al. (2000)" in run("track", "a.txt", "--summary").stdout
    french, _ = rows("track", "a.txt", "--summary")
    assert (french["language"], french["words"], french["i_index"]) == ("fr", "14", f"{1 / 27:.4f}")
    assert json.loads(run("track", "a.txt", "--summary", "-f", "json").stdout)["switches"] == 1


def test_split(run):
    listed = run("split", "a.txt", "-o", "parts").stdout.split()
    assert [Path(each).as_posix() for each in listed] == ["parts/a.en.txt", "parts/a.fr.txt"]
    assert Path("parts/a.fr.txt").read_text(encoding="utf-8") == FRENCH + "\n"


def test_teach_list_and_forget(run):
    Path("taught.txt").write_text(SAMPLES[5].path.read_text()[::-1])
    assert "sample is small" in run("teach", "qaa", "taught.txt", "--name", "Backwards").stderr
    assert ["qaa", "Backwards", "Latn", "(taught)"] in map(str.split, run("languages").stdout.splitlines())
    run("forget", "qaa")
    assert "Backwards" not in run("languages").stdout
    assert "never taught" in run("forget", "qaa", status=1).stderr


@pytest.mark.parametrize("command", [["track"], ["mark", "-o", "marked/"]])
def test_what_many_files_leave_out_is_added_up_in_one_line(run, command):
    Path("site").mkdir()
    for name in "abcde":
        Path(f"site/{name}.html").write_text('<p>We went home early.<img alt="a red door"></p>')
    Path("site/f.csv").write_text("text,title\nwe went home early,a day in the rain\n")
    table, pages = run(*command, "site").stderr.splitlines()
    assert 'f.csv: left out the column "title" (5 words)' in table
    assert "a.html and 4 more files: left out titles and alt text (15 words)" in pages
