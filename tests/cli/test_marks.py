"""`--marks`: the labels that people gave to words are kept, used alone, or ignored."""

import json
from collections import Counter
from pathlib import Path

import pylangacq
import pympi
import pytest
from hypothesis import given
from hypothesis import strategies as st

from langseam import track_file
from langseam.errors import SettingsError
from langseam.file_tracking import track_source
from langseam.formats import check
from langseam.formats.reading import parse
from langseam.result import AMBIGUOUS, MIXED, NAME

CHAT = """@UTF8
@Begin
@Languages:\teng, spa
@Participants:\tANA Adult, BEN Adult
@ID:\teng|test|ANA|||||Adult|||
@ID:\teng|test|BEN|||||Adult|||
*ANA:\tI was going to call@s you last night .
*BEN:\tse me acabó la batería y no pude encontrar el cargador .
*ANA:\t[- spa] pues okay@s:eng&spa voy a parquear@s:eng+spa the@s car@s .
@End
"""
TOKENS = "I was going to call you , Ana , pero se me acabó la batería lol".split(" ")  # noqa: SIM905


def labels_of(listed):
    return {row["word"]: (row["language"], row["set_by"]) for row in listed}


def token_file(labels):
    return "token\tlang\n" + "".join(map("{}\t{}\n".format, TOKENS, labels))


def test_a_transcripts_marks_are_kept_and_its_other_words_are_guessed(rows):
    Path("a.cha").write_text(CHAT)
    words = labels_of(rows("track", "a.cha", "--words"))
    assert [words[each] for each in ("call", "night", "batería", "pues", "okay", "parquear", "car")] == [
        ("es", "file"),
        ("en", "tracker"),
        ("es", "tracker"),
        ("es", "file"),
        (AMBIGUOUS, "file"),
        (MIXED, "file"),
        ("en", "file"),
    ]
    ignored = labels_of(rows("track", "a.cha", "--words", "--marks", "ignore"))
    assert ignored["call"] == ("en", "tracker")
    assert {set_by for _, set_by in ignored.values()} == {"tracker"}


def test_with_only_the_words_by_speaker_are_those_that_pylangacq_counts(rows):
    Path("a.cha").write_text(CHAT)
    tags = {"eng": "en", "spa": "es", "eng&spa": AMBIGUOUS, "eng+spa": MIXED}
    expected = Counter()
    for utterance in pylangacq.read_chat("a.cha", strict=False).utterances():
        tier = utterance.tiers[utterance.participant]
        main, other = ("spa", "eng") if "[- spa]" in tier else ("eng", "spa")
        for word in tier.removeprefix("[- spa]").split()[:-1]:
            code = (word.partition("@s:")[2] or other) if "@s" in word else main
            expected[utterance.participant, tags[code]] += 1
    listed = rows("track", "a.cha", "--words", "--marks", "only")
    assert Counter((row["speaker"], row["language"]) for row in listed) == expected


@given(st.lists(st.sampled_from(["en", "spa", "fr", "ne", "other", "_"]), min_size=16, max_size=16))
def test_each_label_shows_and_a_switch_lies_only_between_words_that_differ(labels):
    source = parse(token_file(labels).encode(), "a.conll")
    kept, ignored = (track_source(source, {"marks": marks}).result for marks in ("keep", "ignore"))
    tags = {"en": "en", "spa": "es", "fr": "fr", "ne": NAME, "other": "zxx"}

    def at(result, offset):
        return next(span.language for span in result.spans if offset < span.end)

    words = [each for each in zip(TOKENS, labels, source.tokens.starts, strict=True) if each[0] != ","]
    expected = [tags.get(label) or at(ignored, start) for _, label, start in words]
    assert [at(kept, start) for *_, start in words] == expected
    spoken = [tag for tag in expected if tag not in (NAME, "zxx")]
    assert len(kept.switches) == sum(map(str.__ne__, spoken, spoken[1:]))


def test_numbered_labels_get_the_language_of_their_words_whatever_the_order_of_languages(rows):
    Path("a.conll").write_text(token_file(["lang1"] * 3 + ["lang2"] + ["lang1"] * 5 + ["lang2"] * 7))
    words = labels_of(rows("track", "a.conll", "--words", "--languages", "es,en"))
    assert [words[each] for each in ("I", "to", "pero")] == [("en", "file"), ("es", "file"), ("es", "file")]


def test_words_without_a_usable_label_are_reported(run):
    Path("a.conll").write_text(token_file(["en"] * 9 + ["es"] * 4 + ["_", "_", "slang"]))
    assert 'so their words are guessed: "slang"' in run("track", "a.conll").stderr
    assert "2 of 14 words have no label" in run("track", "a.conll", "--marks", "only").stderr


def test_a_page_or_a_table_is_guessed_unless_marks_are_asked_for(run):
    Path("a.html").write_text('<html lang="en"><p>We said <i lang="fr">good night</i>, and went home.</p>')
    Path("a.csv").write_text("text,lang\nWe said good night and went home,fr\n")
    assert [track_file(name).result.shares for name in ("a.html", "a.csv")] == [{"en": 1}] * 2
    assert track_file("a.csv", marks="keep").result.language == "fr"
    page = track_file("a.html", marks="only")
    assert [page.source.text[each.start : each.end] for each in page.result.spans][1] == "good night, "
    assert page.result.shares["fr"] == 9 / 26
    with pytest.raises(SettingsError, match="keep, only, ignore"):
        track_file("a.csv", marks="all")


def test_the_language_of_a_whole_tier_or_utterance_hides_no_switch(run):
    eaf = pympi.Elan.Eaf()
    eaf.add_language("spa")
    eaf.add_tier("ANA", language="spa")
    eaf.add_annotation("ANA", 0, 900, " ".join(TOKENS[:-1]))
    eaf.to_file("a.eaf")
    assert len(track_file("a.eaf").result.switches) == 1
    assert track_file("a.eaf", marks="only").result.shares == {"es": 1}
    run("mark", "a.eaf", "-o", "b.eaf")
    assert track_file("b.eaf").result == track_file("a.eaf").result


def test_saved_work_remembers_the_setting_and_older_work_ignored_the_marks(run, rows):
    Path("a.cha").write_text(CHAT)
    run("track", "a.cha", "--marks", "only", "-o", "a.json")
    expected = labels_of(rows("track", "a.cha", "--marks", "only", "--words"))
    assert labels_of(rows("track", "a.json", "--words")) == expected
    assert labels_of(rows("track", "a.json", "--words", "--languages", "en,es")) == expected
    saved = json.loads(Path("a.json").read_text())
    del saved["settings"]["marks"]
    Path("a.json").write_text(json.dumps(saved))
    assert track_file("a.json").settings.marks == "ignore"


def test_checking_and_replacing_use_the_guesses_under_the_labels(run):
    Path("a.cha").write_text(CHAT)
    run("track", "a.cha", "-o", "a.json")
    expected = check(track_file("a.cha", marks="ignore"))
    assert "call" in [each.text for each in expected.disagreements]
    assert check(track_file("a.cha")) == check(track_file("a.json")) == expected
    run("mark", "a.json", "--replace", "-o", "b.cha")
    assert "to call you" in Path("b.cha").read_text()


def test_plain_text_has_no_labels_to_use_in_any_output(run):
    Path("a.txt").write_text(" ".join(TOKENS), encoding="utf-8")
    outcome = run("track", "a.txt", "--marks", "only", "-f", "csv")
    assert "14 of 14 words have no label" in outcome.stderr
    assert len(outcome.stdout.splitlines()) == 1
