"""The CoNLL-U export: its tokens, its language attributes, and the Universal Dependencies validator."""

import subprocess
import sys
from unicodedata import normalize

import conllu

from langseam.formats import export
from langseam.formats.exporting import render
from langseam.result import NAME


def forms(work):
    sentences = conllu.parse(b"".join(render(work, "conllu")).decode())
    return [[word["form"] for word in sentence] for sentence in sentences]


def test_handles_hashtags_and_addresses_stay_whole(work_of):
    text = "@ana_m: see https://a.org/x?y=1, (www.b.es) or me.too@c.co.uk #día_libre in C#."
    expected = "@ana_m : see https://a.org/x?y=1 , ( www.b.es ) or me.too@c.co.uk #día_libre in C # ."
    assert forms(work_of([("en", text)])) == [expected.split()]


def test_a_long_run_of_stops_is_exported_quickly(work_of):
    # Trying each stop in turn as the start of a sentence's end would take many minutes.
    content = b"".join(render(work_of([("en", "Wait" + ".?" * 150_000 + "x")]), "conllu"))
    assert (content.count(b"\t_" * 7 + b"\t"), content.count(b"Lang=en")) == (300_002, 2)


def test_the_validator_accepts_decomposed_text(work_of, tmp_path):
    stretches = [("fr", normalize("NFD", "L'été à Noël. ")), ("ko", normalize("NFD", "한국어 좋아요."))]
    export(work_of(stretches), tmp_path / "a.conllu")
    outcome = subprocess.run(
        [sys.executable, "-m", "udtools.cli", "--lang=ud", "--level=1", tmp_path / "a.conllu"],
        capture_output=True,
    )
    assert outcome.returncode == 0, outcome.stderr.decode()


def test_only_words_have_a_language_or_are_names(work_of, tmp_path):
    stretches = [
        ("en", "@ana: ask "),
        (NAME, "Lucy, @bo (12) "),
        ("es", "por favor! https://a.es/x "),
        ("zxx", "xD"),
    ]
    export(work_of(stretches), tmp_path / "a.conllu")
    words = [word for each in conllu.parse((tmp_path / "a.conllu").read_text("utf-8")) for word in each]
    marks = {word["form"]: [*map((word["misc"] or {}).get, ("CSID", "Lang"))] for word in words}
    assert len(marks) == 14
    assert {form: mark for form, mark in marks.items() if any(mark)} == {
        "ask": [None, "en"],
        "Lucy": ["NAME", "und"],
        "por": [None, "es"],
        "favor": [None, "es"],
    }
    command = [sys.executable, "-m", "udtools.cli", "--lang=ud", "--level=1", tmp_path / "a.conllu"]
    assert "PASSED" in subprocess.run(command, capture_output=True, text=True).stderr
