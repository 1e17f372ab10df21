"""Counts by group, sentence, span and phrase, against plain loops over words whose languages are known."""

import csv
import io
import random
from collections import Counter
from itertools import groupby, pairwise
from statistics import mean, median
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from langseam.boundaries import PARAGRAPH, TURN
from langseam.corrections import Corrections
from langseam.formats import Source, Work, summarise
from langseam.formats.exporting import render
from langseam.formats.parts import TextBuilder
from langseam.ranges import Ranges
from langseam.result import NAME, NO_SWITCH, ROW, Result
from langseam.segmentation import SegmentedText
from langseam.settings import Settings
from langseam.switch_kinds import KIND_REACH, KINDS, classify_switches
from langseam.text.sentences import REACH

WORDS = {"en": "the", "es": "casa", "fr": "oui", NAME: "Ana", "und": "qzx"}
LETTERS = {"e": "en", "s": "es", "f": "fr", "N": NAME}
NOT_MEASURED = (NAME, "und")

TRANSCRIPTS = st.lists(
    st.tuples(
        st.sampled_from("ABC"), st.lists(st.sampled_from([*WORDS, "en", "es"]), min_size=1, max_size=9)
    ),
    min_size=1,
    max_size=8,
)
SEXES = {"A": "female", "B": "male", "C": "female"}


@pytest.fixture(autouse=True, scope="module")
def no_mixed_words():
    with patch.object(Work, "mixed_words", Ranges()):
        yield


def work_of(utterances):
    """The work on `utterances`, each of which is a speaker and the language of each word."""
    builder, ranges, previous = TextBuilder(), [], None
    for speaker, tags in utterances:
        builder.boundary(PARAGRAPH if speaker == previous else TURN)
        builder.part(speaker=(previous := speaker))
        builder.metadata.add(builder.length, {"sex": SEXES[speaker]})
        for place, tag in enumerate(tags, 1):
            start = builder.length
            builder.add(WORDS[tag] + (" " if place < len(tags) else "\n"))
            ranges.append((start, builder.length, tag))
    guess = Result(np.array([(0, 1, 1, 0, NO_SWITCH, 1, 0, 0)], ROW), ("und",), builder.length)
    return Work(Source.from_builder(builder, kind="chat"), Settings.of(), guess, Corrections.of(ranges))


def sentences_of(*spelt):
    """The work on one speaker's sentences, given a letter of `LETTERS` for each word."""
    return work_of([("A", [LETTERS[letter] for letter in sentence]) for sentence in spelt])


def table(work, format):
    content = b"".join(render(work, format)).decode("utf-8-sig")
    return [*csv.DictReader(io.StringIO(content, newline=""))]


def main_language(tags):
    ranked = Counter(tag for tag in tags if tag not in NOT_MEASURED).most_common()
    return ranked[0][0] if ranked else "und"


def cmi(tags):
    """Gambäck and Das (2014): 100 (1 - max(w) / (n - u)), and 0 if n = u."""
    n, u = len(tags), sum(tag in NOT_MEASURED for tag in tags)
    return 100 * (1 - tags.count(main_language(tags)) / (n - u)) if n > u else 0


def stretches(tags):
    return [(tag, len([*run])) for tag, run in groupby(tag for tag in tags if tag != NAME)]


def insertions(tags):
    """The manual's two rules, a stretch at a time."""
    main, runs = main_language(tags), [(None, 0), *stretches(tags), (None, 0)]
    places = range(1, len(runs) - 1)
    around = {at: runs[at - 1][0] if runs[at - 1][0] == runs[at + 1][0] else None for at in places}
    first = {at for at in places if runs[at][0] != main and (runs[at][1] == 1 or around[at] == main)}
    second = {
        at
        for at in places
        if around[at] not in (None, main) and runs[at][1] <= min(runs[at - 1][1], runs[at + 1][1])
        if not {at - 1, at + 1} <= first
    }
    return len(second | {at for at in first if not {at - 1, at + 1} & second})


@given(TRANSCRIPTS)
def test_each_sentence_has_the_figures_of_its_words(utterances):
    listed = table(work_of(utterances), "sentences")
    assert [(row["speaker"], row["language"], int(row["words"])) for row in listed] == [
        (speaker, main_language(tags), len(tags)) for speaker, tags in utterances
    ]
    for row, (_, tags) in zip(listed, utterances, strict=True):
        assert float(row["cmi"]) == pytest.approx(cmi(tags), abs=1e-4)
        assert (int(row["switches"]), int(row["insertions"])) == (
            max(len(stretches(tags)) - 1, 0),
            insertions(tags),
        )


@given(st.lists(TRANSCRIPTS, min_size=1, max_size=3))
def test_pooled_groups_have_the_counts_of_their_speakers_words(files):
    summary = summarise(map(work_of, files), by="Sex")
    assert {*summary.groups} == {(SEXES[speaker],) for file in files for speaker, _ in file}
    for (sex,), group in summary.groups.items():
        own = [[tags for speaker, tags in file if SEXES[speaker] == sex] for file in files]
        sentences = [tags for file in own for tags in file]
        by_file = [[tag for tags in file for tag in tags] for file in own]
        words = Counter(tag for tags in sentences for tag in tags)
        assert {share.language: (share.words, share.characters) for share in group.shares} == {
            tag: (count, count * (len(WORDS[tag]) + 1)) for tag, count in words.items()
        }
        for share in (share for share in group.shares if share.language != NAME):
            lengths = [size for tags in by_file for tag, size in stretches(tags) if tag == share.language]
            expected = len(lengths), mean(lengths), median(lengths), max(lengths)
            assert share[3:7] == pytest.approx(expected)
        spoken = [[(SEXES[who], tag) for who, tags in file for tag in tags if tag != NAME] for file in files]
        switches = [now[0] for file in spoken for before, now in pairwise(file) if before[1] != now[1]]
        assert (group.switches, group.sentences) == (switches.count(sex), len(sentences))
        assert group.kinds["insertion"] == sum(map(insertions, sentences))

        measures = {measure.name: measure.value for measure in group.measures}
        measured = [[tag for tag in tags if tag not in NOT_MEASURED] for tags in by_file]
        steps = [first != second for tags in measured for first, second in pairwise(tags)]
        assert measures["CMI"] == (pytest.approx(mean(map(cmi, sentences))) if any(measured) else None)
        assert measures["I-index"] == (pytest.approx(mean(steps)) if steps else None)


@pytest.mark.parametrize(
    ("sentence", "kinds", "count"),
    [
        ("eeesssee", ["insertion"] * 2, 1),
        ("eeeesss", ["within-sentence"], 0),
        ("eeees", ["insertion"], 1),
        ("seeee", ["insertion"], 1),
        ("eeessesse", ["insertion"] * 4, 2),  # the word between two insertions is none itself
        ("ssseeesseeeeeee", ["within-sentence", "insertion", "insertion"], 1),
        ("sssesseeeeeee", ["insertion", "insertion", "within-sentence"], 1),
        ("eeeeeeessesss", ["within-sentence", "insertion", "insertion"], 1),
        ("eeessff", ["within-sentence"] * 2, 0),
        ("eeesNsee", ["insertion"] * 2, 1),
        ("sfeee", ["insertion"] * 2, 2),
        ("e" * 70 + "s" * 41 + "e" * 70, ["within-sentence"] * 2, 0),
    ],
)
def test_insertions_are_told_from_alternations_and_counted_once(sentence, kinds, count):
    work = sentences_of(sentence)
    assert [KINDS[kind] for kind in work.kinds] == kinds
    assert summarise(work).whole.kinds["insertion"] == count


def test_each_span_has_its_host_words_position_and_role():
    spans = table(sentences_of("eeessee", "ff", "eeess", "seNee"), "spans")
    assert [
        (row["language"], row["host"], int(row["words"]), row["position"], row["role"]) for row in spans
    ] == [
        ("en", "en", 3, "initial", "host"),
        ("es", "en", 2, "medial", "insertion"),
        ("en", "en", 2, "final", "host"),
        ("fr", "fr", 2, "whole", "host"),
        ("en", "en", 3, "initial", "host"),
        ("es", "es", 3, "across", "host"),
        ("en", "en", 1, "medial", "host"),
        (NAME, "en", 1, "medial", ""),
        ("en", "en", 2, "final", "host"),
    ]
    assert table(sentences_of("eeess"), "spans")[1]["role"] == "alternation"


def test_an_insertion_into_the_lesser_language_has_that_host_and_is_a_phrase():
    work = sentences_of("sssesseeeeeeeee")
    assert [(row["host"], row["role"]) for row in table(work, "spans")] == [
        ("en", "alternation"),
        ("es", "insertion"),
        ("en", "alternation"),
        ("en", "host"),
    ]
    assert ("the", "en") in [(row["phrase"], row["language"]) for row in table(work, "phrases")]


def test_a_phrase_is_foreign_to_its_utterance_and_the_commonest_comes_first():
    phrases = table(sentences_of("ssse", "sssssssss", "eeesee", "eeee", "eseeNe"), "phrases")
    assert [(row["phrase"], row["language"], row["count"]) for row in phrases] == [
        ("casa", "es", "2"),
        ("the", "en", "1"),
    ]


@pytest.mark.parametrize("seed", range(5))
def test_only_the_text_within_reach_of_a_switch_decides_its_kind(seed):
    # One long sentence, with stretches whose lengths are near each limit.
    chance = random.Random(seed)
    runs = [letter * chance.choice([1, 1, 2, 7, 9, 38, 49]) for letter in "es" * 40]
    work = sentences_of("".join(runs))
    text, result = work.source.text, work.corrected
    for offset, kind in zip(result.switch_rows["start"], work.kinds, strict=True):
        start, end = max(offset - KIND_REACH + REACH, 0), min(offset + KIND_REACH - REACH, len(text))
        rows = result.rows[
            slice(*result.rows["start"].searchsorted([start, end - 1], "right") - [1, 0])
        ].copy()
        rows["start"] = np.maximum(rows["start"] - start, 0)
        excerpt = Result(rows, result.tags, end - start)
        kinds = classify_switches(SegmentedText(text[start:end]), excerpt).kinds
        assert kinds[excerpt.switch_rows["start"] == offset - start].tolist() == [kind]
