"""Two labellings of one text: kappa, the disagreements, and texts that differ."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from langseam import track_file
from langseam.errors import FileError
from langseam.file_tracking import track_source
from langseam.formats import compare_labellings, export
from langseam.formats.reading import parse
from langseam.formats.shared.letter_alignment import common_runs

SENTENCE = "I was going to call you last night pero se me acabó la batería y no pude encontrar el cargador"
WORDS = SENTENCE.split()
LABELS = ["en"] * 8 + ["es"] * 12
SCHEME = ["lang1", "lang2", "ne", "mixed", "ambiguous", "other", "fw", "unk", "doubtful"]


def work_on(text, name="a.conll"):
    return track_source(parse(text.encode(), name), {})


def labelled(words, labels, name="a.conll"):
    lines = (f"{word}\t{label}\n" for word, label in zip(words, labels, strict=True))
    return work_on("token\tlang\n" + "".join(lines), name)


@given(st.lists(st.tuples(*[st.sampled_from(SCHEME)] * 2), min_size=len(WORDS), max_size=len(WORDS)))
def test_kappa_equals_that_of_scikit_learn(pairs):
    first, second = zip(*pairs, strict=True)
    found = compare_labellings(labelled(WORDS, first), labelled(WORDS, second))
    assert found.words == len(WORDS)
    assert found.agreement == pytest.approx(100 * sum(a == b for a, b in pairs) / len(pairs))
    if len({*first, *second}) == 1:
        assert found.kappa is None
    else:
        assert found.kappa == pytest.approx(cohen_kappa_score(first, second))
    differing = [word for word, (a, b) in zip(WORDS, pairs, strict=True) if a != b]
    assert " ".join(each.text for each in found.disagreements).split() == differing


def test_neighbouring_words_are_one_disagreement_and_spellings_do_not_matter():
    other = ["English"] * 10 + ["spa"] * 9 + ["name"]
    found = compare_labellings(labelled(WORDS, LABELS), labelled(WORDS, other))
    assert [each[2:] for each in found.disagreements] == [
        ("es", "en", "pero se", 10),
        ("es", "und-x-name", "cargador", 21),
    ]
    assert found.problems == ()


def test_an_unmarked_word_of_a_transcript_has_the_language_of_its_header():
    chat = "@Begin\n@Languages:\teng, spa\n*ANA:\tI don't like la playa@s , the beach@s:eng&spa .\n@End\n"
    tokens = labelled(
        ["I", "do", "n't", "like", "la", "playa", "the", "beach", "!"],
        ["en", "en", "en", "en", "es", "es", "en", "ambiguous", "other"],
    )
    for found in (
        compare_labellings(work_on(chat, "a.cha"), tokens),
        compare_labellings(tokens, work_on(chat, "a.cha")),
    ):
        assert (found.words, [each.text for each in found.disagreements]) == (8, ["la"])
        assert found.problems == (
            "the two cut some words differently, so each piece of those counts as a word",
        )


def test_words_that_one_lacks_or_leaves_unlabelled_are_counted_and_not_compared():
    words, labels = [*WORDS[:9], "sí", *WORDS[10:]], [*LABELS[:-1], "_"]
    found = compare_labellings(labelled(WORDS, LABELS), labelled(words, labels, "b.conll"))
    assert (found.words, found.kappa) == (18, 1)
    assert found.problems == (
        "1 of the 20 words of a.conll are not in b.conll, and are not compared",
        "1 of the 20 words of b.conll are not in a.conll, and are not compared",
        "1 of 19 words have no label in b.conll, and are not compared",
    )


def test_a_second_annotator_may_have_labelled_only_a_part():
    found = compare_labellings(labelled(WORDS, LABELS), labelled(WORDS[5:15], LABELS[5:15]))
    assert (found.words, found.agreement) == (10, 100)


def test_another_text_or_one_without_labels_is_refused():
    with pytest.raises(FileError, match="are not the same text"):
        compare_labellings(labelled(WORDS, LABELS), labelled(WORDS[::-1], LABELS))
    with pytest.raises(FileError, match=r"b\.txt: it has no language labels"):
        compare_labellings(labelled(WORDS, LABELS), work_on(SENTENCE, "b.txt"))


def test_saved_work_is_compared_as_it_is_shown_and_a_correction_settles_a_disagreement(tmp_path):
    plain = work_on(SENTENCE, "a.txt")
    export(replace(plain, corrections=plain.corrections.with_language(0, 2, "fr")), tmp_path / "a.json")
    saved, tokens = track_file(tmp_path / "a.json"), labelled(WORDS, LABELS)
    assert [each[:5] for each in compare_labellings(tokens, saved).disagreements] == [(0, 1, "en", "fr", "I")]
    settled = replace(tokens, corrections=tokens.corrections.with_language(0, 1, "fr"))
    assert compare_labellings(settled, saved).kappa == 1


@given(st.text("ab", max_size=300), st.text("ab", max_size=300))
def test_common_runs_are_equal_and_in_order(first, second):
    reached = (0, 0)
    for here, there, length in common_runs(first, second):
        assert here >= reached[0]
        assert there >= reached[1]
        assert first[here : here + length] == second[there : there + length]
        reached = here + length, there + length
