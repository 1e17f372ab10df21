import pytest
from hypothesis import given
from hypothesis import strategies as st

from langseam.boundaries import NO_BOUNDARIES
from langseam.profiles.current import current_model
from langseam.text import sentences
from langseam.text.codes import code_points
from langseam.text.sentences import sentence_starts
from langseam.text.word_stage import read_words

LONG = "a line that is long enough to have been wrapped"


@pytest.mark.parametrize(
    "marked",
    [
        "It rained.| We left?!| Yes…|\tNo",
        "He said (“go.”)| Then, e.g. this at 3.5 or A.B",
        "「行こう。」|はい！？|OK",
        f"{LONG}\nand goes on\n|after a short one",
        f"{LONG}\r\nand goes on\r|\nafter a short one",
        f"{LONG}\n|Then a capital",
        "Dr. Smith met J. R. Hall.| So did I.|\n|We saw it in 3D.| Prof.| Lee did not",
    ],
)
def test_a_sentence_starts_at_each_bar(marked):
    bars = [index for index, character in enumerate(marked) if character == "|"]
    expected = [index - count for count, index in enumerate(bars)]
    assert sentence_starts(marked.replace("|", "")).tolist() == expected


WORDS = st.sampled_from(["J", "Dr", "OK", "Mrs", "Smith", "Ул", "Да", "É", "E\u0301", "E\u0301ve", "U.S"])
ENDINGS = st.sampled_from(["", " a", " so", " iP", " then"])
GAPS = st.sampled_from([" ", ", ", ". ", ".  ", "? ", "... ", '." ', ".) ", "). ", "!. ", "… "])


@given(st.lists(st.tuples(WORDS, ENDINGS, GAPS).map("".join), min_size=1, max_size=12))
def test_before_capitals_the_sentences_are_those_of_the_tracker(pieces):
    text = f"Here {''.join(pieces)}End"
    words, _ = read_words(code_points(text), 0, len(text), *NO_BOUNDARIES, current_model().struct[0])
    first_words = words["start"].searchsorted(sentence_starts(text))
    assert first_words.tolist() == words["level"].nonzero()[0][1:].tolist()


@given(st.lists(st.sampled_from([*'aB ."。」\r\n\ud800', "x" * 20])).map("".join), st.integers(1, 50))
def test_the_blocks_that_it_works_in_move_no_start(text, block):
    whole = sentence_starts(text).tolist()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sentences, "_BLOCK", block)
        assert sentence_starts(text).tolist() == whole
