"""The kinds of switch, and the measures over several records, on results that are written out by hand."""

import numpy as np
import pytest

from langseam.result import NEW_RECORD, NO_SWITCH, ROW, Result
from langseam.segmentation import SegmentedText
from langseam.summary import tally
from langseam.switch_kinds import KINDS, classify_switches

EN, ES = range(2)


def result_of(*spans):
    """The text and its result, given each span's text, its language and its row's `before`."""
    texts, languages, befores = zip(*spans, strict=True)
    rows = np.zeros(len(spans), ROW)
    rows["start"] = np.cumsum([0, *map(len, texts[:-1])])
    rows["language"], rows["before"] = languages, befores
    return "".join(texts), Result(rows, ("en", "es"), len("".join(texts)))


def test_both_switches_round_a_single_word_are_insertions():
    text, result = result_of(("we saw the ", EN, NO_SWITCH), ("abuela ", ES, EN), ("at home", EN, ES))
    assert [KINDS[each] for each in classify_switches(SegmentedText(text), result).kinds] == ["insertion"] * 2


def test_the_i_index_counts_no_step_from_one_record_to_the_next():
    text, result = result_of(
        ("we saw ", EN, NEW_RECORD), ("la casa\n", ES, EN), ("at home\n", EN, NEW_RECORD)
    )
    (counts,) = tally(result, SegmentedText(text))
    measures = {measure.name: measure.value for measure in counts.summary().measures}
    assert measures["I-index"] == pytest.approx(1 / 4)
