"""A correction reaches the marked copy, even from an earlier release's work, or a message says why not."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

import langseam
from langseam.corrections import Corrections
from langseam.formats import export, read
from langseam.result import MIXED


def save_with_correction(path, word, language, **options):
    work = langseam.track_file(path, **options)
    start = work.source.text.index(word)
    export(replace(work, corrections=Corrections.of([(start, start + len(word), language)])), "work.json")


def change_saved_work(**values):
    Path("work.json").write_text(json.dumps(json.loads(Path("work.json").read_bytes()) | values))


@pytest.mark.parametrize(("item", "word", "language"), [("aa3", "aa3", "en"), ("goed@n", "goed", MIXED)])
def test_a_mark_that_chat_forbids_is_reported(run, item, word, language):
    Path("a.cha").write_text(f"@Begin\n@Languages:\tyue, eng\n*CHI:\thou2 {item} .\n@End\n")
    save_with_correction("a.cha", word, language, languages=["yue"])
    assert (
        f'the corrections to "{word}" are not in the copy' in run("mark", "work.json", "-o", "b.cha").stderr
    )


def test_saved_work_without_a_choice_of_tier_finds_the_tier_by_its_text(run, faults):
    Path("a.eaf").write_bytes((faults / "translation-chosen.eaf").read_bytes())
    tier = run("track", "a.eaf", status=1).stderr.split('"')[3]
    word = read("a.eaf", tier=tier).text.split()[0]
    save_with_correction("a.eaf", word, "cy", tier=tier)
    change_saved_work(choices={})
    run("mark", "work.json", "-o", "b.eaf")
    assert f'TIER_ID="{tier}-language"' in (copy := Path("b.eaf").read_text(encoding="utf-8"))
    assert re.search("<ANNOTATION_VALUE>[a-z+]*cy", copy)


def test_a_correction_to_words_that_are_no_longer_read_is_reported(run):
    transcript = "@Begin\n@Languages:\teng\n*CHI:\tI want the gagaga{} ball now .\n@End\n"
    Path("a.cha").write_text(transcript.format(""))
    save_with_correction("a.cha", "gagaga", "cy")
    Path("a.cha").write_text(transcript.format("@b"))
    change_saved_work(source_sha256=read("a.cha").origin.sha256)
    assert 'the corrections to "gagaga" are not in' in run("mark", "work.json", "-o", "b.cha").stderr
    assert "gagaga@b ball" in Path("b.cha").read_text()
