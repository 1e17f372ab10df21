"""Review > Learn from Other Files, and what the window says on opening saved work."""

import json

import pytest

import langseam
from langseam import formats

TEXT = "We met the captain at the station. Nobody had seen the captain there before. The rope was wet.\n"


@pytest.fixture
def word_list(tmp_path):
    (tmp_path / "list.csv").write_text("word,language\ncaptain,fr\n")
    return tmp_path / "list.csv"


def learn_from(user, path):
    user.will_answer(path)
    user.choose("Learn from Other Files…")
    user.attend()
    user.wait()


def test_the_window_learns_as_the_library_does_and_takes_it_back(user, word_list):
    user.open_text(TEXT)
    assert not user.action("Stop Learning from Files").isEnabled()
    learn_from(user, word_list)
    assert user.languages_of("captain") == ["fr", "fr"] and "list.csv" in user.notice
    work = langseam.track_file(user.folder / "text.txt", learn_from=[word_list])
    assert user.session.findings.result.spans == work.result.spans
    user.choose("Learn from Corrections")
    assert user.languages_of("captain") == ["fr", "fr"]
    user.choose("Stop Learning from Files")
    assert user.stretches == [(TEXT.strip(), "en")]


def test_a_second_file_adds_to_the_first_and_the_next_text_learns_from_neither(user, word_list):
    (user.folder / "more.csv").write_text("station,de\n")
    user.open_text(TEXT)
    learn_from(user, word_list)
    learn_from(user, user.folder / "more.csv")
    assert user.languages_of("captain|station") == ["fr", "de", "fr"]
    user.open_text(TEXT, "next.txt")
    assert user.stretches == [(TEXT.strip(), "en")]


def test_a_file_with_nothing_to_learn_is_refused(user):
    user.open_text(TEXT)
    learn_from(user, user.folder / "text.txt")
    assert "nothing to learn from" in user.notice
    assert not user.action("Stop Learning from Files").isEnabled()


@pytest.mark.parametrize("is_gone", [False, True])
def test_saved_work_keeps_what_it_learnt_through_more_corrections(user, word_list, is_gone):
    user.open_text(TEXT)
    learn_from(user, word_list)
    path = user.write("Save As…", "work.json")
    assert [each["file"] for each in json.loads(path.read_bytes())["learnt_from"]] == ["list.csv"]
    user.open_text("Another text.", "other.txt")
    if is_gone:
        word_list.unlink()
    user.open(path)
    assert ("list.csv, which has since moved or changed" in user.report) == is_gone
    assert user.languages_of("captain") == ["fr", "fr"]

    user.select("rope")
    user.window.correcting.set_language("de")
    user.wait()
    user.choose("Save")
    learnt = formats.read(path).saved.learnt
    assert [(TEXT[start:end], tag) for start, end, tag in learnt] == [("captain ", "fr")] * 2

    user.set_parameter("sensitivity", 0.6)
    assert user.languages_of("captain") == ["en" if is_gone else "fr"] * 2
    assert ("no longer learns from" in user.notice) == is_gone


def test_the_window_says_that_another_version_made_the_work(user):
    user.open_text(TEXT)
    path = user.write("Save As…", "work.json")
    saved = json.loads(path.read_bytes()) | {"made_with": {"version": "0.1.7", "taught": {"qaa": "0" * 64}}}
    (user.folder / "old.json").write_text(json.dumps(saved))
    user.open(user.folder / "old.json")
    assert "langseam 0.1.7 made this work" in user.report and "(missing: qaa)" in user.report
