import textwrap

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from langseam.boundaries import NO_BOUNDARIES
from langseam.profiles.current import current_model
from langseam.text import alphabet, sentences
from langseam.text.codes import code_points
from langseam.text.sentences import possible_ends, sentence_starts
from langseam.text.word_stage import read_words

LONG = "a line that is long enough to have been wrapped here"


@pytest.mark.parametrize(
    "marked",
    [
        "It rained.| We left?!| Yes…|\tNo",
        "He said (“go.”)| Then, e.g. this at 3.5 or A.B",
        "「行こう。」|はい！？|OK",
        f"{LONG}\nand goes on\n|after a short one",
        f"{LONG}\r\nand goes on\r|\nafter a short one",
        f"{LONG}\nand goes on in {LONG}",
        f"{LONG}\nMary says, with a capital",
        f"{LONG}\n\n|but not before an empty line",
        "Բարև։| Գնանք։| წვიმს.| წავედით",
        "Dr. Smith met J. R. Hall.| So did I.|\n|We saw it in 3D.| Prof.| Lee did not see it at all that day",
    ],
)
def test_a_sentence_starts_at_each_bar(marked):
    bars = [index for index, character in enumerate(marked) if character == "|"]
    expected = [index - count for count, index in enumerate(bars)]
    assert sentence_starts(marked.replace("|", "")).tolist() == expected


WORDS = st.sampled_from(["J", "Dr", "OK", "Mrs", "Smith", "Ул", "Да", "É", "E\u0301", "E\u0301ve", "U.S"])
ENDINGS = st.sampled_from(["", " a", " so", " iP", " then"])
GAPS = st.sampled_from([" ", ", ", ". ", ".  ", "? ", "... ", '." ', ".) ", "). ", "!. ", "… "])


def assert_same_as_tracker(text, ends):
    words, _ = read_words(code_points(text), 0, len(text), *NO_BOUNDARIES, current_model().struct[0])
    assert np.unique(words["start"].searchsorted(ends)).tolist() == words["level"].nonzero()[0][1:].tolist()


@given(st.lists(st.tuples(WORDS, ENDINGS, GAPS).map("".join), min_size=1, max_size=12))
def test_before_capitals_the_sentences_are_those_of_the_tracker(pieces):
    text = f"Here {''.join(pieces)}End"
    assert_same_as_tracker(text, sentence_starts(text))


LINES = st.lists(st.sampled_from(["so", "Mary", "went", "afterwards", "home."]), max_size=30).map(" ".join)


@given(st.lists(LINES, max_size=8), st.sampled_from(["\n", "\r\n", "\r"]), st.integers(10, 150))
def test_in_wrapped_text_the_possible_ends_are_those_of_the_tracker(paragraphs, line_end, width):
    lines = [line for each in ["Here", *paragraphs, "End"] for line in textwrap.wrap(each, width) or [""]]
    text = line_end.join(lines)
    assert_same_as_tracker(text, possible_ends(code_points(text)))


def test_the_stops_are_those_of_the_shipped_alphabet():
    entries = current_model().struct[0]["entries"]
    stops = np.flatnonzero((entries < alphabet.FIRST_MARK) & (entries & alphabet.STOP > 0))
    assert {*map(chr, stops)} == {*sentences.STOPS}


@given(st.lists(st.sampled_from([*'aB ."。」\r\n\ud800', "x" * 20])).map("".join), st.integers(1, 50))
def test_the_blocks_that_it_works_in_move_no_start(text, block):
    whole = sentence_starts(text).tolist()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sentences, "_BLOCK", block)
        assert sentence_starts(text).tolist() == whole
