"""Comparing declared with detected languages. The benchmarks' scorer is the oracle for the scores."""

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from training.metrics import score

from langseam.errors import FileError
from langseam.formats import Source, check, read
from langseam.formats.parts import Declared, Mark, TextBuilder

words = st.tuples(
    st.sampled_from(["en", "fr", "cy", "und"]),
    st.sampled_from(["en", "fr-CA", "cy", "", None]),
    st.sampled_from(["word ", "é", "12 ", "a, b\n"]),
)


@given(st.lists(words, max_size=12))
def test_the_scores_are_those_of_the_training_metrics(work_of, triples):
    assume(any(declared and text != "12 " for _, declared, text in triples))
    builder = TextBuilder()
    for _, declared, text in triples:
        builder.add(text, declared)
    work = work_of([(detected, text) for detected, _, text in triples], Source.from_builder(builder))
    found = check(work)
    expected = score([{"text": builder.text, "spans": builder.marks}], [work.corrected.spans])
    assert found.letter_error == pytest.approx(expected.error)
    assert found.switch_f1 == pytest.approx(expected.f1) or (found.switch_f1, expected.f1) == (100, 0)
    listed = sum(character.isalpha() for each in found.disagreements for character in each.text)
    assert listed == pytest.approx(found.letter_error * found.letters / 100)
    assert sum(each.letters for each in found.confusions) == found.letters


def page(work_of, background, *marks):
    stretches = [("en", "He only said,\n"), ("fr", "“bonne nuit” "), ("en", "and left."), ("zxx", " x=f(y)")]
    text = "".join(stretch for _, stretch in stretches)
    return check(work_of(stretches, Source(text, declared=Declared(marks, background))))


def test_unmarked_text_is_in_the_files_own_language(work_of):
    assert page(work_of, "en-GB").disagreements == ((15, 25, "en-GB", "fr", 1, "bonne nuit", 2),)
    found = page(work_of, "eng", Mark(14, 26, "fre"))
    assert (found.letter_error, found.switch_f1, found.disagreements, found.problems) == (0, 100, (), ())


def test_a_missing_or_wrong_page_language_is_a_problem(work_of):
    assert page(work_of, "").problems == ("it does not declare its language, which seems to be en",)
    assert len(page(work_of, "").disagreements) == 1
    assert page(work_of, "de").problems == (
        "it declares its language as de, but most of its unmarked text is en",
    )


def test_a_file_without_marks_cannot_be_checked(work_of):
    with pytest.raises(FileError, match="no language marks"):
        page(work_of, None)


def test_each_speakers_shares_are_of_the_letters_that_the_file_gives_one_language(work_of):
    builder = TextBuilder()
    for speaker, text, declared in (
        ("A", "abc ", "en"),
        ("B", "de ", "en"),
        ("B", "Name ", ""),
        ("A", "f", "cy"),
    ):
        builder.part(speaker=speaker)
        builder.add(text, declared)
    found = check(work_of([("en", "abc de Name f")], Source.from_builder(builder)))
    assert found.speakers == (("A", 4, {"en": 0.75, "cy": 0.25}, {"en": 1}), ("B", 2, {"en": 1}, {"en": 1}))


def test_labels_that_are_not_understood_give_an_error_and_no_score(work_by_pattern, faults):
    source = read(faults / "nolabels.csv", column="token", labels="categ")
    with pytest.raises(FileError, match=r'nothing to compare.*"2", "1"'):
        check(work_by_pattern(source, {}))


def test_names_and_stops_alone_give_no_score(work_by_pattern, read_bytes):
    source = read_bytes("a.conll", "Ana\tname\n!\tother\n", labels="2")
    with pytest.raises(FileError, match="no word is marked as being in one language"):
        check(work_by_pattern(source, {}))


def test_labels_that_are_not_understood_are_named_beside_the_score(work_by_pattern, read_bytes):
    found = check(work_by_pattern(read_bytes("a.conll", "we\ten\nwent\ten\nzho\tqaa\nlol\tslang\n"), {}))
    assert (found.letters, found.letter_error) == (6, 0)
    assert '"qaa", "slang"' in found.problems[0]


@pytest.mark.parametrize("label", ["MIX_ID_EN", "MIX-JV-EN", "id-en", "ID-EN", "en+id_suffix", "mixed"])
def test_a_mixed_word_is_not_judged(work_by_pattern, read_bytes, faults, label):
    source = read_bytes("a.conll", (faults / "mix.conll").read_text().replace("MIX_ID_EN", label))
    found = check(work_by_pattern(source, {".+": "id"}))
    assert (found.confusions, found.problems) == ((("id", "id", len("akulagidirumah")),), ())


def test_text_in_no_detected_language_is_listed_only_under_another_language_than_the_files(work_of):
    stretches = [("en", "We went home. "), ("und", "Zx "), ("en", "It rained. "), ("und", "Qy")]
    text = "".join(stretch for _, stretch in stretches)
    declared = Declared((Mark(len(text) - 2, len(text), "fr"),), "en")
    found = check(work_of(stretches, Source(text, declared=declared)))
    assert [(each.text, each.declared) for each in found.disagreements] == [("Qy", "fr")]
