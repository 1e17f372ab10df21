"""The bits, histogram and mixture trackers, which find change points without knowing any language."""

import random
import unicodedata
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import langseam
from langseam import engine
from langseam.settings import Settings
from langseam.text.codes import code_points
from langseam.trackers.base import Passage
from langseam.trackers.papers import split_test
from langseam.trackers.papers.bidirectional import find_peaks
from langseam.trackers.papers.bit_streams import all_bits, top_bits
from langseam.trackers.papers.bits import BitsDetector
from langseam.trackers.papers.chunk_overlap import OverlapDetector
from langseam.trackers.papers.histogram import HistogramDetector, disagreement
from langseam.trackers.papers.mixture import MixtureDetector
from langseam.trackers.papers.symbols import (
    GROUPS,
    LETTER,
    NOTHING,
    PARAGRAPH,
    SENTENCE,
    WORD,
    WRAPPED_LINE,
    symbols,
)
from langseam.trackers.registry import ESTIMATOR, TRACKERS

SAMPLES = Path(__file__).parents[2] / "sample_texts"
NAMES = ("bits", "histogram", "mixture")
RUNS = [(name, {"estimator": kind}) for name in NAMES[:2] for kind in ESTIMATOR.choices] + [("mixture", {})]
each_tracker = pytest.mark.parametrize("tracker", NAMES)
each_run = pytest.mark.parametrize(("tracker", "parameters"), RUNS)
LATIN, ARABIC, GREEK = "etaoinshrdlucmfw", "المينورتبعدسكهق", "αοετινσρπκμλυη"
awkward = st.lists(
    st.one_of(
        st.text(st.characters()), st.sampled_from(["\ud800", "\r\n", "\u0301" * 40, "한" * 30, ARABIC, LATIN])
    )
).map("".join)


def sentence(rng, letters, words=12):
    weights = [1 / rank for rank in range(2, len(letters) + 2)]
    return " ".join("".join(rng.choices(letters, weights, k=rng.randint(3, 7))) for _ in range(words)) + ". "


def spliced(alphabets, stretches, sentences=4, end=""):
    """Returns stretches of made-up words, each in the next alphabet, and the offsets of the switches."""
    rng = random.Random(1)
    parts = [
        "".join(sentence(rng, alphabets[index % len(alphabets)]) for _ in range(sentences)) + end
        for index in range(stretches)
    ]
    return "".join(parts), list(accumulate(map(len, parts[:-1])))


def switches(text, tracker, **parameters):
    return [switch.offset for switch in langseam.track(text, tracker, **parameters).switches]


def test_histogram_score_vector():
    text = symbols(code_points("a"))._replace(stream=np.array([0, 0, 0, 1, 1, 1]))
    expected = [0, 0.015549, 0.301283, 1.674995, 0.301283, 0.015549]
    np.testing.assert_allclose(disagreement("slwe", 2, text, 1, smoothing=1), expected, atol=1e-6)


def test_split_gain_vector():
    gain = split_test.split_gain(np.array([0, 0, 0, 1, 1, 1]), np.zeros((3, 3), np.int32), 0, 3, 6, 1.0)
    assert gain == pytest.approx(4.158883, abs=1e-6)


@given(st.lists(st.integers(0, 5), max_size=40), st.integers(1, 6))
def test_peaks_are_the_first_of_the_highest_within_the_gap(score, gap):
    expected = [
        t
        for t, value in enumerate(score)
        if value > max([1, *score[max(t - gap, 0) : t]]) and value >= max(score[t : t + gap + 1])
    ]
    assert find_peaks(np.array(score, float), 1.0, gap).tolist() == expected


@given(st.text("abc", min_size=4, max_size=40), st.data())
def test_evidence_is_a_leave_one_out_likelihood_ratio(text, data):
    point = data.draw(st.integers(1, len(text) - 1))
    expected = split_test._PRIOR_EVIDENCE[LETTER]
    pairs = [text[max(t - 1, 0) : t + 1] for t in range(len(text))]
    for features, weight, prior in zip(
        (text, pairs), split_test._WEIGHTS, split_test._EVIDENCE_PRIORS, strict=True
    ):
        for t, feature in enumerate(features):
            side = features[:point] if t < point else features[point:]
            if pooled := (features.count(feature) - 1) / (len(features) - 1):
                own = (side.count(feature) - 1 + prior * pooled) / (len(side) - 1 + prior)
                expected += weight * np.log(own / pooled)
    test = split_test.SplitTest(symbols(code_points(text)), 200)
    assert test.evidence_at(np.array([point]), np.empty(0, int)) == pytest.approx([expected])


def test_bits_of_text():
    codes = code_points("a é,\U0001d400")
    assert [each.tolist() for each in top_bits(codes)] == [[0, 1, 1], [0, 2, 4]]
    stream, starts = all_bits(codes)
    assert np.packbits(stream).tobytes().decode() == "a é,\U0001d400"
    assert starts.tolist() == [0, 8, 16, 32, 40]


def test_symbols_of_text():
    text = symbols(code_points(" Ab'a, 3.5 é. Я"))
    assert text.stream.tolist() == [1, 2, 0, 1, 0, 3, 4, 0, 5]
    assert text.offsets.tolist() == [1, 2, 3, 4, 5, 11, 11, 12, 14]
    assert text.starts.tolist() == [WORD, LETTER, NOTHING, LETTER, NOTHING, WORD, NOTHING, NOTHING, SENTENCE]
    groups = [GROUPS[index] for index in text.groups[[0, 1, 2, 6, 8]]]
    assert groups == ["a e i o u", "other a–z", "word gaps", "accents", "other scripts"]


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("a line that is long enough to have been wrapped here\r\nb", WRAPPED_LINE),
        ("a\r\n\r\nb", PARAGRAPH),
        ("a\nB", SENTENCE),
        ("a.\nb", SENTENCE),
        ("a.b", LETTER),
        ("aя", WORD),
        ("я。я", SENTENCE),
    ],
)
def test_what_starts_at_a_letter(text, start):
    assert symbols(code_points(text)).starts[-1] == start


@each_tracker
def test_a_change_of_script_needs_no_space(tracker):
    rng = random.Random(0)
    first = sentence(rng, ARABIC, 60).replace(" ", "")[:-1]
    assert switches(f"{first}themaninthehat.{sentence(rng, LATIN, 60).replace(' ', '')}", tracker) == [
        len(first)
    ]


@each_run
def test_switches_at_the_ends_of_chunks_are_found_once_and_exactly(tracker, parameters):
    text, expected = spliced((LATIN, ARABIC), 180, end="\n")
    chunks = list(engine.chunks(text, Settings.of(tracker, **parameters)))
    assert len(chunks) >= 4
    assert {chunk.start.offset for chunk in chunks[1:]} <= set(expected)
    assert [switch.offset for switch in engine.join(chunks).switches] == expected


@pytest.mark.parametrize("shifts", [(-3, 3), (3, -3), (0, 0), (0, -3)])
def test_a_change_point_that_two_chunks_would_place_on_different_sides_of_their_border_shows_once(shifts):
    class Unsteady(OverlapDetector):
        def detect(self, codes):
            marks = np.flatnonzero(codes[5:] == ord("|")) + 5 + self.shift
            return marks, np.ones(len(marks))

    detector, codes = Unsteady(), code_points("a" * 100 + "|" + "b" * 100)
    state, found = None, []
    for shift, (start, end) in zip(shifts, pairwise((0, 100, 201)), strict=True):
        detector.shift = shift
        offsets, _, state = detector.find(Passage(codes, start, end, 0), state)
        found += offsets.tolist()
    assert found == [100 + shifts[0]]


@pytest.mark.parametrize(("tracker", "parameters"), RUNS[3:])
@pytest.mark.parametrize(
    "alphabets", [(LATIN, LATIN[::-1]), (GREEK, ARABIC), ("的一是不了人我在", "のにはをたがでて")]
)
def test_letter_trackers_need_no_latin_against_other_script(tracker, parameters, alphabets):
    text, expected = spliced(alphabets, 6, 8)
    assert switches(text, tracker, **parameters) == expected


@each_run
def test_one_language_has_no_switch(tracker, parameters):
    assert switches((SAMPLES / "no-switch.txt").read_text("utf-8"), tracker, **parameters) == []
    assert switches(spliced([LATIN], 1, 600)[0], tracker, **parameters) == []


def test_bits_places_the_switches_of_the_papers_text_exactly():
    text = "oncountrytofailto repayal" + "يسبوكصناعةأولطائر" + "Greecebecamethefi" + "ملمسؤولونفيسركة"
    assert switches(text, "bits") == [25, 42, 59]


def test_bits_starts_a_switch_at_the_word_even_if_its_first_letter_is_accented():
    text = "مرحبا بالعالم الكبير évidemment nous sommes partis"
    assert switches(text, "bits") == [text.index("é")]


@each_tracker
def test_a_switch_sits_before_its_opening_quote(tracker):
    rng = random.Random(0)
    first, second = sentence(rng, LATIN, 40), sentence(rng, ARABIC, 40)
    assert switches(f"{first}«{second}»", tracker) == [len(first)]


@each_tracker
def test_accents_may_be_composed_or_not(tracker):
    text = spliced((LATIN, "áéíóúñçãõü", "가나다라마바사한글"), 6)[0]
    split = [len(unicodedata.normalize("NFD", text[:offset])) for offset in switches(text, tracker)]
    assert len(split) >= 3
    assert switches(unicodedata.normalize("NFD", text), tracker) == split


@each_tracker
def test_higher_sensitivity_finds_more(tracker):
    text = "".join(path.read_text("utf-8") for path in sorted(SAMPLES.glob("*.txt")))
    low, usual, high = (len(switches(text, tracker, sensitivity=each)) for each in (0, 0.5, 1))
    assert low <= usual < high


@each_tracker
@given(text=awkward, data=st.data())
def test_any_text_at_any_extreme_gives_rising_switches_and_finite_lanes(tracker, text, data):
    extremes = {
        each.name: data.draw(st.sampled_from(each.choices or each.limits))
        for each in TRACKERS[tracker].parameters
    }
    settings = Settings.of(tracker, **extremes)
    (chunk,) = engine.chunks(text, settings)
    assert all(a < b for a, b in pairwise([0, *(switch.offset for switch in chunk.switches), len(text) + 1]))
    assert all(0 <= switch.confidence <= 1 for switch in chunk.switches)
    for curve in (curve for lane in engine.lanes(text, settings, chunk) for curve in lane.curves):
        assert len(curve.positions) == len(curve.values)
        assert np.isfinite(curve.values).all()
        assert (np.diff([0, *curve.positions, len(text) - 1 if text else 0]) >= 0).all()


@each_tracker
def test_lanes_cover_their_chunk_and_the_score_passes_the_threshold_at_each_switch(tracker):
    text, settings = spliced((LATIN, ARABIC), 80, end="\n")[0], Settings.of(tracker)
    labels = set()
    for chunk in engine.chunks(text, settings):
        lanes = engine.lanes(text, settings, chunk)
        labels.add(tuple((lane.label, *(curve.label for curve in lane.curves)) for lane in lanes))
        for curve in (curve for lane in lanes for curve in lane.curves):
            assert 0 <= curve.positions[0] - chunk.start.offset < 100
            assert 0 < chunk.end.offset - curve.positions[-1] < 30
        (score,) = lanes[-1].curves
        for switch in chunk.switches:
            assert score.values[np.abs(score.positions - switch.offset) < 10].max() > lanes[-1].threshold
    assert len(labels) == 1


@each_tracker
def test_forward_lanes_and_their_alarms_stay_as_the_text_grows(tracker):
    text, settings = spliced((LATIN, ARABIC), 4)[0], Settings.of(tracker)
    late = forward_lanes(text, settings)
    assert sum(len(lane.alarms) for lane in late if lane.alarms is not None) >= 2
    for stop in range(100, len(text), 97):
        for before, after in zip(forward_lanes(text[:stop], settings), late, strict=True):
            for short, long in zip(before.curves, after.curves, strict=True):
                np.testing.assert_allclose(short.values, long.values[: len(short.values)], atol=1e-6)
            if before.alarms is not None:
                assert before.alarms.tolist() == after.alarms[after.alarms < stop].tolist()


@pytest.mark.parametrize("tracker", ["histogram", "mixture"])
def test_higher_sensitivity_raises_more_alarms(tracker):
    text = (SAMPLES / "english-french-german.txt").read_text("utf-8")
    low, high = (forward_lanes(text, Settings.of(tracker, sensitivity=each))[0].alarms for each in (0, 1))
    assert len(low) < len(high)


def forward_lanes(text, settings):
    lanes = engine.lanes(text, settings, next(engine.chunks(text, settings)))
    return [lane for lane in lanes if lane.forward]


@each_tracker
def test_the_alarm_follows_a_change_of_script_and_never_precedes_it(tracker):
    before = (SAMPLES / "english-arabic.txt").read_text("utf-8")[:609]
    (alarms,) = (
        each.alarms for each in forward_lanes(before, Settings.of(tracker)) if each.alarms is not None
    )
    assert 332 < alarms[0] < 360


@pytest.mark.parametrize(
    ("tracker", "parameters", "title"),
    [
        ("bits", {"resolution": 60}, "SDWE, memory 60 bits"),
        ("bits", {"resolution": 10, "estimator": "slwe"}, "SLWE, memory 10 bits"),
        ("histogram", {"resolution": 50, "estimator": "window"}, "Sliding window, memory 50 letters"),
        ("mixture", {"memory": 100}, "Markov mixture, memory 100 letters"),
    ],
)
def test_titles_name_the_estimator_and_its_settings(tracker, parameters, title):
    assert {
        lane.label.partition(":")[0] for lane in forward_lanes("Text", Settings.of(tracker, **parameters))
    } == {title}


def test_a_run_from_the_middle_of_a_text_soon_agrees_with_one_from_its_start():
    codes = code_points(spliced((LATIN, ARABIC), 12)[0])
    for detector, field in (
        (BitsDetector(40, 0.5, "sdwe"), "estimates"),
        (HistogramDetector(60, 0.5, "sdwe"), "shares"),
    ):
        whole, later = (
            getattr(detector.forward_pass(Passage(codes[start:], 0, len(codes) - start, start), None), field)
            for start in (0, 301)
        )
        np.testing.assert_array_equal(*(np.sort(rows[-1], None)[-30:] for rows in (whole, later)))


def test_a_name_has_a_capital_and_starts_no_sentence_or_line():
    text = symbols(code_points("Go to O'Hara, Éva. No\nIt"))
    labels = [text.labels[symbol] for symbol in text.stream[text.in_name]]
    assert "".join(labels) == "o␣hara␣e◌\u0301va␣"


def test_letters_keep_their_numbers_from_an_earlier_text():
    earlier = symbols(code_points("cab"))
    later = symbols(code_points("bd c"), earlier.letters)
    assert later.stream.tolist() == [3, 4, 0, 1]
    assert later.labels == ["␣", "c", "a", "b", "d"]


def component_weights(text):
    """Returns the positions, the heaviest component's name at each, and the alarms, over all chunks."""
    settings = Settings.of("mixture")
    lanes = [engine.lanes(text, settings, chunk)[0] for chunk in engine.chunks(text, settings)]
    weights = np.hstack([[curve.values for curve in lane.curves] for lane in lanes])
    np.testing.assert_allclose(weights.sum(axis=0), 1, atol=1e-5)
    names = np.array([curve.label for curve in lanes[0].curves])
    positions = np.concatenate([lane.curves[0].positions for lane in lanes])
    return positions, names[weights.argmax(axis=0)], np.concatenate([lane.alarms for lane in lanes])


def test_the_mixture_discovers_the_samples_languages_and_knows_english_again():
    text = (SAMPLES / "english-french-german.txt").read_text("utf-8")
    starts = [text.index(words) for words in ("Le marché", "Auf der anderen", "We nearly missed")]
    positions, names, alarms = component_weights(text)
    assert [*names[positions.searchsorted([*starts, len(text)]) - 1]] == [*"ABCA"]
    assert len(alarms) == 3 and ((alarms > starts) & (alarms < np.add(starts, 200))).all()


def test_the_mixture_raises_an_alarm_at_each_switch_of_the_arabic_sample():
    text = (SAMPLES / "english-arabic.txt").read_text("utf-8")
    _, names, alarms = component_weights(text)
    delays = alarms - switches(text, "profiles")
    assert {*names} <= {"A", "B", "new"} and ((delays >= 0) & (delays < 20)).all()


def test_a_language_keeps_its_component_from_chunk_to_chunk(monkeypatch):
    text, starts = spliced((LATIN, ARABIC, GREEK), 150, end="\n")
    positions, names, alarms = component_weights(text)
    assert [*names[positions.searchsorted(starts) - 1]] == [*"ABC" * 50][:-1]
    monkeypatch.setattr(engine, "CHUNK", len(text))
    assert alarms.tolist() == component_weights(text)[2].tolist()


def test_the_inspectors_pairs_are_the_commonest_of_each_language():
    codes = code_points("the then that " * 30 + "\n\nنار ناس نام بيت كتب سفر" * 30)
    workings = MixtureDetector(200, 0.5).forward_pass(Passage(codes, 0, len(codes), 0), None)
    english, arabic, unused, *_ = workings.pairs_after(len(workings.symbols))
    assert (english[:2], arabic[0], unused) == (["th", "he"], "نا", [])


def test_the_histogram_raises_no_alarm_while_its_estimate_only_wanders():
    (drift, _) = forward_lanes(spliced([LATIN], 1, 200)[0], Settings.of("histogram"))
    assert len(drift.alarms) == 0
