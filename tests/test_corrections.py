import re
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from langseam.corrections import Corrections
from langseam.ranges import Ranges, advance
from langseam.result import NEW_RECORD, NO_SWITCH, ROW, Result
from langseam.text.codes import code_points
from langseam.text.lines import locate

TAGS = ("en", "fr", "zxx")
SIZE = 12
offsets = st.integers(0, SIZE)
ranges = st.lists(st.tuples(offsets, offsets, st.sampled_from([*TAGS, "de"])), max_size=4)


def place(text, offset):
    ends = [0, *(found.end() for found in re.finditer(r"\r\n|\r|\n", text) if found.end() <= offset)]
    return len(ends), offset - ends[-1] + 1


def expected(labels, text):
    """Spans and switches from a label for each character, worked out the slow way."""
    spans, start = [], 0
    for label, run in groupby(labels):
        spans.append((start, start := start + len(list(run)), label))
    spoken = [span for span in spans if span[2] != "zxx"]
    return spans, [(b[0], *place(text, b[0]), a[2], b[2]) for a, b in pairwise(spoken) if a[2] != b[2]]


def result_of(labels, text=None):
    text = text or "x" * len(labels)
    spans, switches = expected(labels, text)
    before = {switch[0]: TAGS.index(switch[3]) for switch in switches}
    rows = [
        (start, *place(text, start), TAGS.index(tag), before.get(start, NO_SWITCH), 0.6, 0.7, 0)
        for start, _, tag in spans
    ]
    return Result(np.array(rows, ROW), TAGS, len(labels))


def applied(ranges):
    corrections, labels = Corrections(), [None] * SIZE
    for start, end, language in ranges:
        corrections = corrections.with_language(start, end, language)
        labels[start:end] = [language] * (end - start)
    return corrections, labels


def labels_of(corrections, size):
    return [next((each.language for each in corrections.within(at, at + 1)), None) for at in range(size)]


@given(st.lists(st.sampled_from(TAGS), max_size=SIZE), st.text("a\r\n", min_size=SIZE, max_size=SIZE), ranges)
def test_the_overlay_matches_relabelling_each_character(guessed, text, ranges):
    corrections, labels = applied(ranges)
    guess = result_of(guessed, text)
    shown = corrections.overlay(guess, text)
    spans, switches = expected([label or old for label, old in zip(labels, guessed, strict=False)], text)
    assert [span[:3] for span in shown.spans] == spans
    assert [switch[:5] for switch in shown.switches] == switches
    assert [span.confidence for span in shown.spans] == [1 if all(labels[a:b]) else 0.6 for a, b, _ in spans]
    assert corrections.overlay(shown, text) == shown
    assert guess == result_of(guessed, text)


@given(ranges, offsets, offsets, st.integers(0, 3))
def test_untouched_characters_keep_their_correction_through_an_edit(ranges, one, other, inserted):
    corrections, labels = applied(ranges)
    start, end = sorted((one, other))
    after = labels_of(corrections.edited(start, end - start, inserted), SIZE - (end - start) + inserted)
    assert after[:start] + after[start + inserted :] == labels[:start] + labels[end:]


def test_typing_inside_a_correction_extends_it_but_typing_beside_it_does_not():
    corrections = Corrections().with_language(2, 5, "fr")
    assert [list(corrections.edited(at, 0, 1)) for at in (2, 3, 5)] == [
        [(3, 6, "fr")],
        [(2, 6, "fr")],
        [(2, 5, "fr")],
    ]


def test_moving_adding_and_deleting_a_switch():
    guess, none = result_of(["en"] * 4 + ["fr"] * 4 + ["en"] * 4), Corrections()

    def switches(corrections):
        return [(each.offset, each.after) for each in corrections.overlay(guess, "x" * SIZE).switches]

    assert switches(none.switch_moved(guess, 4, 2)) == [(2, "fr"), (8, "en")]
    assert switches(none.switch_moved(guess, 4, 6)) == [(6, "fr"), (8, "en")]
    assert switches(none.switch_moved(guess, 4, 11)) == []
    assert switches(none.switch_added(guess, 10, "de")) == [(4, "fr"), (8, "en"), (10, "de")]
    assert switches(none.switch_deleted(guess, 8)) == [(4, "fr")]
    assert switches(none.switch_deleted(guess, 8).cleared(0, SIZE)) == [(4, "fr"), (8, "en")]


def test_a_switch_within_one_language_stays_until_it_is_deleted():
    guess = Result(np.array([(0, 1, 1, 0, NO_SWITCH, 1, 0, 0), (6, 1, 7, 0, 0, 1, 0.5, 0)], ROW), TAGS, SIZE)
    elsewhere = Corrections().with_language(0, 2, "fr")
    shown = elsewhere.overlay(guess, "x" * SIZE)
    assert [each.offset for each in shown.switches] == [2, 6]
    assert [
        each.offset for each in elsewhere.switch_deleted(shown, 6).overlay(guess, "x" * SIZE).switches
    ] == [2]


@given(st.text("a\r\n", max_size=12), st.data())
def test_lines_are_counted_alike_with_and_without_compiled_code(text, data):
    rows = np.zeros(1, ROW)
    rows["start"] = offset = data.draw(st.integers(0, len(text)))
    locate(rows, code_points(text), 0, len(text), 1, 1)
    assert advance(text, 0, 1, 1, offset) == rows[["line", "column"]].item()


def test_a_switch_is_not_moved_past_its_neighbours():
    guess, none = result_of(["zxx"] * 2 + ["en"] * 2 + ["fr"] * 3 + ["en"] * 2 + ["fr"] * 3), Corrections()
    assert [*none.switch_moved(guess, 7, 2)] == [(4, 7, "en")]
    assert [*none.switch_moved(guess, 4, 11)] == [(4, 7, "en")]


def test_a_switch_is_not_moved_into_another_record():
    guess = result_of(["fr"] * 4 + ["en"] * 4 + ["fr"] * 4)
    guess.rows["before"][1] = NEW_RECORD
    assert [*Corrections().switch_moved(guess, 8, 1)] == [(4, 8, "fr")]


def test_a_doubtful_span_stays_doubtful_when_a_correction_joins_it_to_a_sure_one():
    guess = result_of(["en"] * 4 + ["fr"] * 4 + ["en"] * 4)
    guess.rows["confidence"] = 0.5, 0.75, 0.875
    assert Corrections.of([(4, 8, "en")]).overlay(guess, "x" * SIZE).spans == [(0, SIZE, "en", 0.5)]


def test_a_learnt_range_that_joins_a_span_leaves_it_the_confidence_of_its_own_part():
    learnt = replace(Ranges.of([(4, 8, "en")]), confidences=np.array([0.25]))
    assert learnt.overlay(result_of(["en"] * 4 + ["fr"] * 8), "x" * SIZE).spans[0] == (0, 8, "en", 0.6)
