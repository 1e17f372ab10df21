"""No run replaces a user's file or writes the wrong format, and each copes with faults of the system."""

import errno
import json
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from langseam.errors import FileError
from langseam.formats import Work, export, read
from langseam_app.cli import parallel, terminal
from langseam_app.cli.commands import langseam as command
from langseam_app.cli.input.files import Input

MIXED = "The meeting starts at nine and everyone should come. La réunion commence à neuf heures précises."
PAGE = f"<meta charset=utf-8><p>{MIXED}</p>"


def write(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(content, encoding="utf-8")


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("saved", ["work.json", "../elsewhere/work.json"])
@pytest.mark.parametrize("since", ["nothing", "moved", "renamed", "edited", "moved and edited"])
def test_no_export_replaces_the_file_that_saved_work_came_from(run, monkeypatch, version, saved, since):
    write("p/page.html", PAGE)
    Path("elsewhere").mkdir()
    monkeypatch.chdir("p")
    run("track", "page.html", "-o", saved)
    write(saved, json.dumps(json.loads(Path(saved).read_bytes()) | {"version": version}))
    monkeypatch.chdir("..")
    folder = Path("p").rename("q") if "moved" in since else Path("p")
    page = (folder / "page.html").rename(folder / ("new.html" if since == "renamed" else "page.html"))
    write(page, content := PAGE + "<p>More." * ("edited" in since))

    assert "not replaced" in run("track", folder / saved, "-o", page, status=1).stderr
    source = read(folder / saved)
    with pytest.raises(FileError, match="not replaced"):
        export(Work(source, *source.saved), page)
    assert page.read_text(encoding="utf-8") == content


def test_an_export_may_share_the_name_of_a_source_that_is_elsewhere(run):
    write("page.html", PAGE)
    run("track", "page.html", "-o", "work.json")
    write("out/page.html", "an earlier export")
    run("track", "work.json", "-o", "out/page.html")
    assert "French" in Path("out/page.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "options",
    [
        *([f"f/all.{ending}"] for ending in ("csv", "json", "jsonl", "conllu", "txt")),
        ["f/all.csv", "--summary"],
        ["f/all.json", "--words"],
        ["f/out/", "-f", "html"],
        ["f", "-f", "csv"],
    ],
)
def test_an_output_inside_the_input_folder_can_be_written_again(run, options):
    write("f/a.txt", MIXED)
    outputs = []
    for _ in range(2):
        run("track", "f", "-o", *options)
        outputs.append({path: path.read_bytes() for path in Path("f").rglob("[!.]*.*")})
    assert outputs[0] == outputs[1]
    assert len(outputs[0]) == 2


def test_a_users_own_file_in_the_input_folder_is_still_an_input(run):
    write("f/a.txt", MIXED)
    write("f/all.csv", f"text\n{MIXED}\n")
    assert "is an input" in run("track", "f", "-o", "f/all.csv", status=1).stderr


@pytest.mark.parametrize("name", ["o.xlsx", "o.pdf", "o.tsv", "o.cvs"])
def test_a_name_that_promises_another_format_is_refused(run, name):
    write("a.txt", MIXED)
    assert "unknown kind of file" in run("track", "a.txt", "-o", name, status=2).stderr
    assert not Path(name).exists()
    run("track", "a.txt", "-o", name, "-f", "csv")


def test_the_file_on_standard_input_is_known_without_a_device_for_it(run, monkeypatch):
    write("a.csv", MIXED)
    with Path("a.csv").open() as file:
        monkeypatch.setattr(sys, "stdin", file)  # /dev/stdin is still the test's own
        assert command(["track", "-", "-o", "a.csv"], standalone_mode=False) == 1
    assert Path("a.csv").read_text(encoding="utf-8") == MIXED


@pytest.mark.parametrize(
    "damage",
    [{"texts": 5}, {"texts": [5]}, {"texts": []}, {"name": None}, {"script": "Nope"}, {"tag": ["a"]}],
)
def test_a_damaged_taught_file_is_named_and_can_be_forgotten(run, home, damage):
    shutil.copytree(Path(__file__).parents[1] / "fixtures" / "home-version-1", home, dirs_exist_ok=True)
    path = home / "languages" / "qab.json"
    write(path, json.dumps(json.loads(path.read_bytes()) | damage))
    write("a.txt", MIXED)
    assert "qab.json: this taught language is damaged" in run("track", "a.txt", status=1).stderr
    run("forget", "qab")
    run("track", "a.txt")


def test_windows_reports_a_closed_pipe_in_its_own_way(tmp_path, monkeypatch):
    def closed(_content):
        raise OSError(errno.EINVAL, "Invalid argument")

    with (tmp_path / "out").open("w") as file:
        output = SimpleNamespace(buffer=SimpleNamespace(write=closed), fileno=file.fileno)
        monkeypatch.setattr(terminal, "sys", SimpleNamespace(platform="win32", stdout=output))
        with pytest.raises(BrokenPipeError):
            terminal.write_table(b"row")


def test_files_are_done_in_turn_where_no_pool_of_workers_can_be_made(monkeypatch):
    def refuse(_process):
        raise PermissionError

    monkeypatch.setattr("multiprocessing.process.BaseProcess.start", refuse)
    inputs = [Input(name, Path(name)) for name in "ab"]
    assert [*parallel.map_in_order(lambda given: given.path.upper(), inputs, 128)] == ["A", "B"]


@pytest.mark.parametrize("obeyed", [True, False])
def test_a_windows_console_gets_colours_only_once_it_has_agreed_to_them(monkeypatch, obeyed):
    console = SimpleNamespace(isatty=lambda: True, fileno=lambda: 1)
    monkeypatch.setattr(terminal, "sys", SimpleNamespace(platform="win32", stdout=console))
    monkeypatch.setattr("colorama.winterm.enable_vt_processing", lambda _: obeyed)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert terminal.wants_colour() is obeyed
