"""Several files opened as one collection: its exports, marked copies, saved work and checks."""

import csv
import json
import shutil

import openpyxl
import pytest

from langseam import engine, formats
from langseam.corrections import Corrections
from langseam.errors import FileError
from langseam.formats import Work, summarise
from langseam.formats.collection import build_collection, list_files, read_collection_file
from langseam.formats.errors import ChoiceNeeded
from langseam.formats.preview import read_preview
from langseam.formats.reading import parse
from langseam.result import AMBIGUOUS, MIXED, NAME
from langseam.settings import Settings

ENGLISH = "The ferry left the harbour at dawn and nobody on board had slept very well."
FRENCH = "Le bateau a quitté le port et personne à bord n'avait bien dormi."
FILES = {
    "a.txt": f"{ENGLISH}\r\n{FRENCH}",
    "empty.txt": "",
    "notes.md": f"{ENGLISH}\n\n```\ncode\n```\n\n{FRENCH}\n",
    "picture.png": "\0\1\4" * 99,
    "site/page.html": f'<html lang="en"><p>{ENGLISH}</p><p>{FRENCH}</p></html>',
    "site/posts.csv": f"id,text\n1,{FRENCH}\n2,{ENGLISH} {FRENCH}\n",
    "talk.cha": f"@Begin\n@Languages:\teng, fra\n*ANA:\t{ENGLISH}\n*LUC:\t{FRENCH}\n@End\n",
}


def tracked(source, corrections=Corrections()):  # noqa: B008
    return Work(
        source, Settings.of(), engine.track_text(source.prose, Settings.of(), source.boundaries), corrections
    )


@pytest.fixture
def folder(tmp_path):
    for name, content in FILES.items():
        (path := tmp_path / "corpus" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode())
    return tmp_path / "corpus"


@pytest.fixture
def work(folder):
    name, files = list_files([str(folder)])
    return tracked(
        build_collection(name, [(label, read_collection_file(label, path)) for label, path in files.items()])
    )


def table(work, path, kind):
    formats.export(work, path, kind)
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = [{name: cell for name, cell in row.items() if cell} for row in csv.DictReader(file)]
    return [row | {"confidence": ""} for row in rows]


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.*")}


@pytest.mark.parametrize("kind", ["csv", "spans", "words"])
def test_a_table_of_the_collection_has_each_files_own_rows(work, folder, tmp_path, kind):
    assert [(each.label, each.cause) for each in work.source.unreadable_files] == [
        ("picture.png", "a picture is not read: get its text with an OCR program first")
    ]
    alone = [tracked(formats.read(folder / name)) for name in FILES if name != "picture.png"]
    expected = [row for each in alone for row in table(each, tmp_path / "one.csv", kind)]
    assert table(work, tmp_path / "all.csv", kind) == expected != []


def test_marked_copies_are_those_of_each_file_alone_even_from_saved_work_that_has_moved(
    work, folder, tmp_path
):
    (expected := tmp_path / "alone" / "site").mkdir(parents=True)
    for name in ("notes.md", "site/page.html", "talk.cha"):
        formats.mark(tracked(formats.read(folder / name)), expected.parent / name)
    formats.export(work, tmp_path / "work.json")
    (moved := tmp_path / "moved").mkdir()
    for name in ("work.json", "corpus"):
        shutil.move(tmp_path / name, moved)
    saved = formats.read(moved / "work.json")
    for _ in range(2):  # and over the earlier copies
        formats.mark(Work(saved, *saved.saved), tmp_path / "out")
    written = contents(tmp_path / "out")
    assert b"langseam_language" in written.pop("site/posts.csv")
    assert written == contents(expected.parent)


def test_no_output_replaces_a_file_of_the_collection(work, folder, tmp_path):
    before = contents(folder)
    formats.export(work, tmp_path / "work.json")
    saved = formats.read(tmp_path / "work.json")
    for each in (work, Work(saved, *saved.saved)):
        with pytest.raises(FileError, match="this is an input"):
            formats.mark(each, folder)
        with pytest.raises(FileError, match="this is an input"):
            formats.export(each, folder / "site" / "posts.csv")
    assert contents(folder) == before


def test_one_files_marked_copy_does_not_replace_another_file_of_the_collection(folder):
    (folder / "page.html").write_text(f"<p>{FRENCH}</p>", "utf-8")
    before = contents(folder)
    name, files = list_files([str(folder)])
    source = build_collection(
        name, [(label, read_collection_file(label, path)) for label, path in files.items()]
    )
    with pytest.raises(FileError, match="this is an input"):
        formats.mark(tracked(source), folder / "site")
    assert contents(folder) == before


def test_saved_work_holds_the_whole_collection(work, tmp_path):
    work = Work(work.source, work.settings, work.result, Corrections().with_language(4, 10, "fr-CA"))
    formats.export(work, tmp_path / "work.json")
    first, saved = (tmp_path / "work.json").read_bytes(), formats.read(tmp_path / "work.json")
    assert (saved.saved.result, saved.unreadable_files) == (work.corrected, work.source.unreadable_files)
    assert saved.place(len(saved.text) - 5) == {"file": "talk.cha", "speaker": "LUC", "row": ""}
    formats.export(Work(saved, *saved.saved), tmp_path / "work.json")
    assert (tmp_path / "work.json").read_bytes() == first


@pytest.mark.parametrize("label", ["../a.txt", "/a.txt", "b\\..\\..\\a.txt", ""])
def test_saved_work_cannot_send_a_copy_out_of_its_folder(work, tmp_path, label):
    formats.export(work, path := tmp_path / "work.json")
    saved = json.loads(path.read_bytes())
    saved["files"][0]["label"] = label
    path.write_text(json.dumps(saved))
    with pytest.raises(FileError, match="leads out of its folder"):
        formats.read(path)


def test_check_compares_each_file_with_its_own_marks(work):
    found = formats.check(work)
    places = [(work.source.place(each.start)["file"], each.detected) for each in found.disagreements]
    assert places == [("notes.md", "fr"), ("site/page.html", "fr"), ("talk.cha", "fr")]
    assert all(work.source.text[each.start : each.end] == each.text for each in found.disagreements)


def test_the_preview_of_a_workbook_reads_as_its_first_rows(tmp_path):
    book = openpyxl.Workbook()
    for row in [("id", "text"), *((number, f"{ENGLISH} {number}") for number in range(3000))]:
        book.active.append(row)
    book.save(path := tmp_path / "posts.xlsx")
    preview = parse(read_preview(str(path), "xlsx", 20_000), "posts.xlsx").text
    assert 50 < preview.count("\n") < 500 and formats.read(path).text.startswith(preview)


def test_an_unclear_table_offers_its_columns(tmp_path):
    (path := tmp_path / "survey.csv").write_text(f"id,question,answer\n1,{ENGLISH},{FRENCH}\n", "utf-8")
    with pytest.raises(ChoiceNeeded) as refusal:
        formats.read(path)
    assert [(each.value, each.samples, each.is_likely) for each in refusal.value.text_choice.options] == [
        ("id", ("1",), False),
        ("question", (ENGLISH,), True),
        ("answer", (FRENCH,), True),
    ]


@pytest.mark.parametrize("category", [NAME, MIXED, AMBIGUOUS])
def test_a_name_mixed_or_ambiguous_word_is_in_no_measure_and_gets_no_language(folder, tmp_path, category):
    for name in ("site/page.html", "talk.cha"):
        plain = tracked(source := formats.read(folder / name))
        start = source.text.index("harbour")
        named = tracked(source, Corrections().with_language(start, start + 8, category))
        assert named.corrected.switches == plain.corrected.switches
        before, after = (summarise(each).whole for each in (plain, named))
        words = {each.language: each.words for each in after.shares}
        assert words.pop(category) == 1
        assert sum(words.values()) == sum(each.words for each in before.shares) - 1
        copies = [tmp_path / f"{number}{name[name.index('.') :]}" for number in range(2)]
        for each, copy in zip((plain, named), copies, strict=True):
            formats.mark(each, copy)
        own_mark = {MIXED: b"@s:eng+fra", AMBIGUOUS: b"@s:eng&fra"}.get(category, b"") * (name == "talk.cha")
        assert copies[0].read_bytes().replace(b"harbour", b"harbour" + own_mark) == copies[1].read_bytes()
    formats.export(named, tmp_path / "a.conllu")
    assert "harbour" in next(
        line for line in (tmp_path / "a.conllu").read_text("utf-8").split("\n") if "CSID=" in line
    )


def test_a_regional_tag_is_marked_within_its_own_language(folder, tmp_path):
    source = formats.read(folder / "site/page.html")
    start = source.text.index("harbour")
    formats.mark(tracked(source, Corrections().with_language(start, start + 8, "en-GB")), tmp_path / "a.html")
    assert '<span lang="en-GB">harbour</span>' in (tmp_path / "a.html").read_text("utf-8")
