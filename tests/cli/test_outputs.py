"""Which files a run may replace, and which files of a folder it passes over."""

import json
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from langseam.formats import read

RELEASED = Path(__file__).parents[1] / "fixtures" / "saved-0.2.0"
CORRECTED = (RELEASED / "letter.json").read_bytes()
PAGE = (RELEASED / "letter.html").read_bytes()
MIXED = "The meeting starts at nine and everyone should come. La réunion commence à neuf heures précises."


def write(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)


def files(folder):
    return {path.as_posix(): path.read_bytes() for path in Path(folder).rglob("[!.]*") if path.is_file()}


@pytest.fixture
def site(run):
    write("site/a.html", PAGE)
    write("site/sub/b.html", PAGE)


@pytest.mark.parametrize(
    ("arguments", "output"),
    [
        ("track a.txt -o work.json", "work.json"),
        ("track a.txt -f csv -o work.json", "work.json"),
        ("track a.txt --summary -o work.txt", "work.txt"),
        ("track site -o work.json", "work.json"),
        ("track site -f json -o out/", "out/sub/b.html.json"),
        ("track - -f csv -o work.json", "work.json"),
        ("check site -o work.json", "work.json"),
        ("mark posts.jsonl -o work.jsonl", "work.jsonl"),
        ("mark site posts.jsonl -o out/", "out/posts.jsonl"),
        ("mark posts.json -o out/", "out/posts.jsonl"),
        ("split a.txt -o out", "out/a.fr.txt"),
    ],
)
def test_corrections_are_replaced_only_by_force(run, site, monkeypatch, arguments, output):
    write("a.txt", MIXED)
    write("posts.jsonl", (json.dumps({"text": MIXED}) + "\n") * 2)
    run("track", "posts.jsonl", "-o", "posts.json")
    write(output, CORRECTED)
    monkeypatch.setattr("langseam_app.cli.input.stdin._blocks", lambda: iter([MIXED.encode()]))
    monkeypatch.setattr(
        "langseam_app.cli.output.protection.sys", SimpleNamespace(stdin=SimpleNamespace(fileno=lambda: 0))
    )
    before = files(".")
    message = run(*arguments.split(), status=1).stderr
    assert f"{Path(output)}: this is saved work with corrections" in message
    assert files(".") == before
    run(*arguments.split(), "--force")
    assert Path(output).read_bytes() != CORRECTED


def test_the_papers_results_do_not_replace_corrections(run):
    write("out/results.csv", CORRECTED)
    assert "--force" in run("reproduce", "-o", "out", status=1).stderr


def shapes():
    saved = json.loads(CORRECTED)
    plain = json.dumps(saved | {"corrections": [], "text": "a" * 3_000_000})
    yield pytest.param(json.dumps(saved, indent=2, sort_keys=True), id="sorted keys")
    yield pytest.param(CORRECTED.decode().encode("utf-16"), id="utf-16")
    yield pytest.param(CORRECTED[:-200], id="cut short")
    yield pytest.param(f"{plain}\n{json.dumps(saved)}\n", id="the last of several lines")
    yield pytest.param(f"[\n{plain},{json.dumps(saved)}]", id="the last of an array")
    yield pytest.param((RELEASED.parent / "saved-version-1.json").read_bytes(), id="version 1")


@pytest.mark.parametrize("content", [*shapes()])
def test_corrections_are_found_in_any_shape_of_saved_work(run, site, content):
    write("work.json", content)
    assert "--force" in run("track", "site/a.html", "-o", "work.json", status=1).stderr


def test_saved_work_without_corrections_is_replaced_even_if_its_text_quotes_some(run):
    write("a.txt", CORRECTED)
    run("track", "a.txt", "-o", "work.json")
    write("a.txt", MIXED)
    run("track", "a.txt", "-o", "work.json")
    assert read("work.json").text == MIXED


@pytest.mark.parametrize("command", [["mark"], ["track", "-f", "html"]])
@pytest.mark.parametrize("second", ["other/a.html", "other/A.html"])  # many file systems ignore case
@pytest.mark.parametrize("force", [[], ["--force"]])
def test_two_inputs_never_write_one_output(run, site, command, second, force):
    write(second, PAGE)
    message = run(*command, "site/a.html", second, "-o", "out/", *force, status=2).stderr
    assert "two inputs would both be written to" in message
    assert not Path("out").exists()


def test_force_does_not_replace_an_input(run):
    write("work.json", CORRECTED)
    assert "is an input" in run("track", "work.json", "-o", "work.json", "--force", status=1).stderr


@pytest.mark.parametrize("command", [["mark"], ["track", "-f", "html"]])
def test_an_output_folder_in_the_input_is_written_again_and_is_never_an_input(run, rows, site, command):
    run(*command, "site", "-o", "site/out/")
    first = files("site")
    assert (
        "passed over 2 files: 2 written by an earlier run" in run(*command, "site", "-o", "site/out/").stderr
    )
    assert files("site") == first

    Path("site/a.html").unlink()  # its output is still no input
    moved = Path("site").rename("moved")
    assert {Path(row["source"]) for row in rows("track", ".")} == {moved / "sub/b.html"}
    assert len({row["source"] for row in rows("track", moved / "out", "--spans")}) == 2


@pytest.mark.parametrize(("command", "own"), [(["mark"], "a.html"), (["track", "-f", "html"], "a.html.html")])
@pytest.mark.parametrize("was_output", [False, True])
def test_the_users_file_in_the_output_folder_is_neither_replaced_nor_skipped(
    run, rows, site, command, own, was_output
):
    if was_output:
        run(*command, "site", "-o", "site/fr/")
    write(f"site/fr/{own}", PAGE + b"<p>Edited by hand.")
    before = files("site")
    assert "is an input" in run(*command, "site", "-o", "site/fr/", status=1).stderr
    assert files("site") == before
    assert Path("site/fr", own) in {Path(row["source"]) for row in rows("track", "site")}


@pytest.mark.parametrize("damage", ["", "[]", '{"a.html": 1}', '{"a.html": {}}'])
def test_outputs_count_as_the_users_files_once_their_record_is_damaged(run, site, damage):
    run("mark", "site", "-o", "site/out/")
    write("site/out/.langseam-outputs.json", damage)
    assert "is an input" in run("mark", "site", "-o", "site/out/", status=1).stderr


def test_an_output_folder_outside_the_input_gets_only_the_outputs(run, site):
    run("mark", "site", "-o", "out/")
    assert sorted(path.name for path in Path("out").iterdir()) == ["a.html", "sub"]


def test_records_with_a_source_key_are_not_taken_for_an_earlier_output(run, site):
    write("site/posts.jsonl", (json.dumps({"source": "forum", "text": MIXED}) + "\n") * 2)
    assert "is an input" in run("track", "site", "-o", "site/posts.jsonl", status=1).stderr


@pytest.mark.parametrize("arguments", ["check", "track --summary", "track --by file", "track --words"])
@pytest.mark.parametrize("output", ["site/all.json", "site/all.jsonl"])
def test_a_shared_output_in_the_input_folder_is_written_again(run, site, arguments, output):
    run(*arguments.split(), "site", "-o", output)
    first = files("site")
    assert "1 written by an earlier run" in run(*arguments.split(), "site", "-o", output).stderr
    assert files("site") == first


def test_a_list_of_words_is_written_again_though_its_first_file_has_none(run, site):
    write("site/0.txt", "")
    run("track", "site", "--words", "-o", "site/all.json")
    assert "1 written by an earlier run" in run("track", "site", "--words", "-o", "site/all.json").stderr


def test_teach_passes_over_the_outputs_of_an_earlier_run(run, home):
    write("site/a.txt", MIXED)
    run("track", "site", "-o", "site/out/")
    assert "passed over 1 file: 1 written by an earlier run" in run("teach", "en", "site").stderr
    assert json.loads((home / "languages" / "en.json").read_bytes())["texts"] == [MIXED]


def test_one_message_counts_the_files_that_are_passed_over(run, site):
    for name in ("a.txt", "b.txt", "c.txt"):
        write(f"site/{name}", MIXED)
    write("site/posts.csv", f"text\n{MIXED}\n")
    texts = f"3 in a format that has no language marks ({Path('site/a.txt')}, {Path('site/b.txt')}, …)"
    assert run("mark", "site", "-o", "out/").stderr == f"langseam: passed over 3 files: {texts}\n"
    assert run("check", "site").stderr == (
        f"langseam: passed over 4 files: {texts}; 1 with no language marks ({Path('site/posts.csv')})\n"
    )


def test_the_source_is_as_typed_unless_saved_work_could_not_find_it(run, monkeypatch):
    shutil.copytree(RELEASED, "study")
    Path("elsewhere").mkdir()
    monkeypatch.chdir("study")
    run("track", "./corpus/talk.cha", "-o", "near.json")
    run("track", "./corpus/talk.cha", "-o", "../elsewhere/far.json")
    run("track", "collection.json", "-f", "json", "-o", "../elsewhere/")
    monkeypatch.chdir("..")
    assert read("study/near.json").name == "./corpus/talk.cha"
    assert read("elsewhere/far.json").name == "../study/corpus/talk.cha"
    run("mark", "elsewhere/far.json", "elsewhere/collection.json.json", "-o", "out/")
    assert len(files("out")) == 3
