"""`check --against`: the report on two annotators."""

import json
from pathlib import Path

import pytest
from sklearn.metrics import cohen_kappa_score

CHAT = "@Begin\n@Languages:\teng, spa\n*ANA:\t{} .\n*BEN:\t[- spa] {} .\n@End\n"


@pytest.fixture
def annotators(run):
    Path("a.cha").write_text(CHAT.format("I like la@s playa@s", "pues okay@s:eng&spa vamos"))
    Path("b.cha").write_text(CHAT.format("I like la playa@s", "pues okay@s vamos"))


def test_the_json_has_the_keys_of_a_check_and_kappa(run, annotators):
    found = json.loads(run("check", "a.cha", "--against", "b.cha", "-f", "json").stdout)
    assert found.keys() > json.loads(run("check", "a.cha", "-f", "json").stdout).keys()
    assert found["kappa"] == pytest.approx(cohen_kappa_score([*"eesss?s"], [*"eeesses"]))
    assert (found["words"], found["letters"], found["letter_error"]) == (7, 25, 100 * 6 / 25)
    assert found["switch_f1"] == 0  # one switches at la, and the other at playa, okay and vamos
    assert [
        [each[key] for key in ("text", "declared", "detected", "speaker", "line")]
        for each in found["disagreements"]
    ] == [
        ["la", "es", "en", "ANA", 3],
        ["okay", "und-x-ambig", "en", "BEN", 4],
    ]


def test_the_table_and_the_csv_list_the_disagreements(run, rows, annotators):
    table = run("check", "a.cha", "--against", "b.cha").stdout
    assert "2 disagreements; agreement 71.4% of 7 words; Cohen's kappa 0.517" in table
    assert "     4  Ambiguous en        okay  (BEN)" in table
    assert [row["text"] for row in rows("check", "a.cha", "--against", "b.cha")] == ["la", "okay"]


def test_no_input_is_replaced_and_a_wrong_call_is_explained(run, annotators):
    before = Path("b.cha").read_text()
    run("check", "a.cha", "--against", "b.cha", "-f", "csv", "-o", "b.cha", status=1)
    assert Path("b.cha").read_text() == before
    assert "one file with one other" in run("check", ".", "--against", "b.cha", status=2).stderr
    assert "c.cha" in run("check", "a.cha", "--against", "c.cha", status=1).stderr
