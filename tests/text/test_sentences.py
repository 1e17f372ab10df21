import pytest
from hypothesis import given
from hypothesis import strategies as st

from langseam.text import sentences
from langseam.text.sentences import sentence_starts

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
    ],
)
def test_a_sentence_starts_at_each_bar(marked):
    bars = [index for index, character in enumerate(marked) if character == "|"]
    expected = [index - count for count, index in enumerate(bars)]
    assert sentence_starts(marked.replace("|", "")).tolist() == expected


@given(st.lists(st.sampled_from([*'aB ."。」\r\n\ud800', "x" * 20])).map("".join), st.integers(1, 50))
def test_the_blocks_that_it_works_in_move_no_start(text, block):
    whole = sentence_starts(text).tolist()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sentences, "_BLOCK", block)
        assert sentence_starts(text).tolist() == whole
