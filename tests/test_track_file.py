from pathlib import Path

import pytest

import langseam
from langseam.corrections import Corrections
from langseam.formats import Work, export

POSTS = Path(__file__).parents[1] / "sample_texts" / "posts.csv"


def test_no_switch_is_counted_between_a_tables_rows():
    work = langseam.track_file(POSTS, column="text")
    separately = langseam.track_many(work.source.text.splitlines())
    assert len(work.result.switches) == sum(len(each.switches) for each in separately) == 3


def test_it_takes_the_readers_options_and_the_trackers_settings():
    work = langseam.track_file(POSTS, "bits", ["en"], format="text", encoding="utf-8", sensitivity=0.2)
    assert work.result == langseam.track(POSTS.read_bytes().decode(), "bits", ["en"], sensitivity=0.2)
    with pytest.raises(langseam.SettingsError, match="colum"):
        langseam.track_file(POSTS, colum="text")


def test_saved_work_keeps_its_corrections_and_the_settings_that_are_not_given(tmp_path):
    first = langseam.track_file(POSTS, sensitivity=0.3)
    export(
        Work(first.source, first.settings, first.result, Corrections.of([(0, 5, "cy")])), tmp_path / "a.json"
    )
    for options in ({}, {"unit": "sentence"}):
        work = langseam.track_file(tmp_path / "a.json", **options)
        assert work.result.spans[0][:3] == (0, 5, "cy")
        assert dict(work.settings.parameters) == dict(first.settings.parameters) | options
