"""Saved work finds the file that it came from, and no export gives away the user's name."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from langseam.file_tracking import track_source
from langseam.formats import EXPORTERS, Work, export, mark, read
from langseam.formats.collection import build_collection, list_files, read_collection_file

# Release 0.2.0 saved these, and every later release must open them. Never change them.
FIXTURES = Path(__file__).parents[1] / "fixtures"
RELEASED = FIXTURES / "saved-0.2.0"
USER = "quentina"


@pytest.fixture
def study(tmp_path, monkeypatch):
    """The fixtures, in the home folder of USER. The current folder is elsewhere."""
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home" / USER))
    monkeypatch.setenv("LOGNAME", USER)
    monkeypatch.chdir(tmp_path)
    return shutil.copytree(RELEASED, tmp_path / "home" / USER / "study")


def reopened(path):
    return track_source(read(path), {})


def collection(*paths):
    name, files = list_files([*map(str, paths)])
    return track_source(
        build_collection(name, [(label, read_collection_file(label, path)) for label, path in files.items()]),
        {},
    )


def saved_as(work, path, format=None, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    export(work, path, format, **options)
    return path


def originals(work):
    return [each.source.original for each in work.per_file()]


@pytest.mark.parametrize("written", ["as typed", "absolute", "on another machine"])
@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("letter", ["letter.html"]),
        ("talk", ["corpus/talk.cha"]),
        ("collection", ["corpus/site/posts.csv", "corpus/talk.cha"]),
    ],
)
def test_work_that_0_2_0_saved_opens_whole_and_finds_its_files(study, name, files, written):
    path = study / f"{name}.json"
    saved = json.loads(path.read_bytes())
    folder = {"as typed": "", "absolute": f"{study}/", "on another machine": f"C:\\Users\\{USER}\\"}[written]
    for each in (saved, *saved.get("files", ())):
        each["source"] = folder + each["source"]
    path.write_text(json.dumps(saved))
    if (name, written) == ("talk", "on another machine"):  # it can then be found only beside the saved work
        shutil.move(study / files[0], study)
    work = reopened(path)
    assert originals(work) == [(RELEASED / each).read_bytes() for each in files]

    again = saved_as(work, study / "later" / "again.json")
    assert USER not in again.read_text("utf-8")
    assert originals(reopened(again)) == originals(work)
    kept = json.loads(again.read_bytes())
    assert saved["corrections"]
    assert kept["settings"] == saved["settings"] | {"loans": "host", "prefer": None, "marks": "ignore"}
    for key in saved.keys() - {"source", "files", "version", "switches", "settings"}:
        assert kept[key] == saved[key], key
    assert [each["offset"] for each in kept["switches"]] == [each["offset"] for each in saved["switches"]]


def test_what_0_2_0_corrected_and_learnt_reaches_the_marked_copy(study):
    work = reopened(study / "letter.json")
    assert [work.source.text[start:end] for start, end, _ in work.learnt] == ["Zorblat"]
    mark(work, study / "copy.html")
    assert (study / "copy.html").read_text("utf-8").count('lang="de">Zorblat') == 2


def test_work_that_0_1_0_saved_finds_its_file(study):
    saved = json.loads((FIXTURES / "saved-version-1.json").read_bytes())
    saved["source"] = "corpus/talk.cha"
    saved["source_sha256"] = read(study / "corpus/talk.cha").origin.sha256
    (study / "old.json").write_text(json.dumps(saved))
    assert read(study / "old.json").origin.find() == study / "corpus/talk.cha"


@pytest.mark.parametrize(
    ("file", "folder", "expected"),
    [
        (f"home/{USER}/study/a.html", f"home/{USER}/study", "a.html"),
        (f"home/{USER}/study/a.html", f"home/{USER}", "study/a.html"),
        (f"home/{USER}/study/a.html", f"home/{USER}/other/deep", "../../study/a.html"),
        (f"home/{USER}/study/a.html", "shared", "~/study/a.html"),
        (f"home/{USER}/study/a.html", "home", "~/study/a.html"),
        ("shared/a.html", f"home/{USER}", "../../shared/a.html"),
        (f"media/{USER}/stick/a.html", f"home/{USER}", "../../media/$USER/stick/a.html"),
    ],
)
def test_the_saved_path_has_no_user_name_and_leads_to_the_file(study, tmp_path, file, folder, expected):
    (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(study / "letter.html", tmp_path / file)
    path = saved_as(reopened(tmp_path / file), tmp_path / folder / "work.json")
    assert json.loads(path.read_bytes())["source"] == expected
    assert read(path).original == (study / "letter.html").read_bytes()


def test_a_file_on_another_drive_is_only_named(study, monkeypatch):
    def other_drive(*_):
        raise ValueError("path is on mount 'D:', start on mount 'C:'")

    work = reopened(study / "corpus/talk.cha")
    monkeypatch.setattr("os.path.relpath", other_drive)
    assert json.loads(saved_as(work, study / "work.json").read_bytes())["source"] == "talk.cha"


@pytest.mark.posix
def test_saved_work_finds_its_file_from_a_linked_folder(study, tmp_path):
    (study / "deep/down").mkdir(parents=True)
    (study / "link").symlink_to("deep/down")
    path = saved_as(reopened(study / "corpus/talk.cha"), study / "link/work.json")
    assert read(path).original == (study / "corpus/talk.cha").read_bytes()


def test_a_study_can_be_moved_as_a_whole(study, tmp_path):
    work = collection(study / "corpus")
    saved_as(work, study / "saved" / "work.json")
    assert originals(reopened(study.rename(tmp_path / "moved") / "saved" / "work.json")) == originals(work)


@pytest.mark.parametrize("format", [key for key in EXPORTERS if key != "docx"])
@pytest.mark.parametrize("opened", ["a file", "a folder", "the home folder", "files far apart"])
def test_no_export_holds_the_users_name(study, tmp_path, format, opened):
    far = shutil.copy(study / "letter.html", tmp_path)
    work = {
        "a file": lambda: reopened(study / "letter.html"),
        "a folder": lambda: collection(study / "corpus"),
        "the home folder": lambda: collection(study.parent),
        "files far apart": lambda: collection(study / "corpus", far),
    }[opened]()
    content = saved_as(work, tmp_path / "shared" / "out", format).read_text("utf-8")
    if (format, opened) != ("phrases", "a folder"):  # no row or utterance there has a foreign phrase
        assert "Nous" in content or "marché" in content or "boulangerie" in content
    assert USER not in content
    assert str(tmp_path) not in content


def test_a_recovery_copy_finds_the_file_of_reopened_work(study, tmp_path):
    work = reopened(study / "talk.json")
    copy = saved_as(work, tmp_path / "unsaved" / "copy.json", private=True)
    (tmp_path / "unsaved/damaged").mkdir()
    source = read(copy.rename(tmp_path / "unsaved/damaged/copy.json"))
    assert (source.name, source.original) == (str(study / "corpus/talk.cha"), work.source.original)
    recovered = Work(replace(source, path=source.name), *source.saved)
    assert json.loads(saved_as(recovered, study / "b.json").read_bytes())["source"] == "corpus/talk.cha"
