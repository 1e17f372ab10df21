from math import log2, sqrt
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.stats import entropy

from langseam.boundaries import TURN
from langseam.corrections import Corrections
from langseam.formats import Source, Work, summarise
from langseam.formats.parts import TextBuilder
from langseam.result import NO_SWITCH, ROW, Result
from langseam.segmentation import SegmentedText
from langseam.settings import Settings
from langseam.summary import tally
from langseam.switch_kinds import KINDS, classify_switches
from langseam.text import tokens


def tracked(*stretches):
    text = "".join(stretch for _, stretch in stretches)
    corrections, start = Corrections(), 0
    for language, stretch in stretches:
        corrections = corrections.with_language(start, start := start + len(stretch), language)
    guess = Result(np.array([(0, 1, 1, 0, NO_SWITCH, 1, 0, 0)][: len(text)], ROW), ("und",), len(text))
    return text, corrections.overlay(guess, text)


def summary_of(*stretches):
    text, result = tracked(*stretches)
    return tally(result, SegmentedText(text))[0].summary()


def test_the_measures_match_their_definitions():
    # Stretches of 3, 2 and 5 words: eight English words and two Spanish ones.
    summary = summary_of(
        ("en", "I don't know, "),
        ("es", "mi amigo "),
        ("en", "but we "),
        ("zxx", "42 "),
        ("en", "can ask her."),
    )
    squares = 0.8**2 + 0.2**2
    mean, deviation = 10 / 3, sqrt((3**2 + 2**2 + 5**2) / 3 - (10 / 3) ** 2)
    assert {each.name: each.value for each in summary.measures} == pytest.approx(
        {
            "M-index": (1 - squares) / ((2 - 1) * squares),
            "I-index": 2 / (10 - 1),
            "Burstiness": (deviation - mean) / (deviation + mean),
            "CMI": 100 * (1 - 8 / 10),
            "Entropy": entropy([8, 2], base=2),
        }
    )
    assert summary.switches == 2
    assert summary.shares == (
        ("en", 33 / 45, 8, 2, 4, 4, 5, 33, 0.8),
        ("es", 9 / 45, 2, 1, 2, 2, 2, 9, 0.2),
        ("zxx", 3 / 45, 0, 0, 0, 0, 0, 3, 0),
    )


@pytest.mark.parametrize(
    ("stretches", "values"),
    [
        ([], [None] * 5),
        ([("en", "one two")], [0, 0, None, 0, 0]),
        ([("en", "one "), ("und", "qzx "), ("fr", "un "), ("zh", "一")], [1, 1, -1, 200 / 3, log2(3)]),
    ],
)
def test_the_extremes(stretches, values):
    assert [each.value for each in summary_of(*stretches).measures] == pytest.approx(values)


@given(st.text("ab'- .1\u0301漢"), st.integers(1, 9))
@example("11111-a.1", 1)
def test_tokens_do_not_depend_on_the_size_of_a_block(text, size):
    def found():
        blocks = tokens.tokens(text, np.array([0, 5]))
        return [token for block in blocks for token in zip(*block, strict=True)]

    whole = found()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tokens, "_BLOCK", size)
        assert found() == whole


def test_each_kind_of_switch_and_each_speakers_summary():
    turns = [
        (
            "A",
            [
                ("en", "I saw the "),
                ("es", "abuela "),
                ("en", "there. "),
                ("es", "Estaba bien "),
                ("en", "I think."),
            ],
        ),
        ("B", [("es", "Qué bueno, "), ("en", "really!")]),
        ("A", [("en", "Yes. 42!")]),
    ]
    builder, corrections = TextBuilder(), Corrections()
    for speaker, stretches in turns:
        builder.boundary(TURN)
        builder.part(speaker=speaker)
        for language, text in stretches:
            corrections = corrections.with_language(builder.length, builder.length + len(text) + 1, language)
            builder.add(text)
        builder.add("\n")
    guess = Result(np.array([(0, 1, 1, 0, NO_SWITCH, 1, 0, 0)], ROW), ("und",), builder.length)
    work = Work(Source.from_builder(builder), Settings.of(), guess, corrections)
    kinds = ["insertion", "insertion", "between-sentences", "within-sentence", "between-turns", "insertion"]
    assert [KINDS[kind] for kind in work.kinds] == kinds

    first, second = summarise(work, "speaker").groups.values()
    assert (first.switches, [*first.kinds.values()]) == (4, [0, 1, 1, 1])  # the insertion counts once
    assert (second.switches, [*second.kinds.values()]) == (2, [1, 0, 0, 1])
    assert [(each.language, each.words, each.stretches) for each in first.shares] == [
        ("en", 7, 3),
        ("es", 3, 2),
    ]
    # A sentence with no word in any language counts, with 0, as in Gambäck's own program.
    assert first.measures[3].value == pytest.approx(100 * (1 / 5 + 2 / 4 + 0 + 0) / 4)


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["en", "es"]),
            st.sampled_from(["uno ", "Two. ", "a b\n", "dos más ", "Many more " * 40, "far " * 700]),
        ),
        max_size=14,
    )
)
def test_the_text_near_a_switch_gives_the_kind_that_the_whole_text_does(stretches):
    text, result = tracked(*stretches)
    with patch("langseam.switch_kinds._near_switches", lambda *uncut: uncut):
        whole = classify_switches(SegmentedText(text), result)
    assert np.array_equal(classify_switches(SegmentedText(text), result), whole)
