import pickle
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import langseam
from langseam import engine
from langseam.settings import Settings
from langseam.trackers.registry import TRACKERS

SAMPLES = [
    path.read_text("utf-8") for path in sorted((Path(__file__).parents[1] / "sample_texts").glob("*.txt"))
]
LONG = "\n".join(SAMPLES)
LONG *= 1 + 3 * engine.CHUNK // len(LONG)

any_text = st.text(
    st.characters() | st.characters(categories=["Cs"]) | st.sampled_from(" \r\n.“«-`@/_1aяع中")
)
pieces = st.one_of(
    any_text,
    st.sampled_from([line for sample in SAMPLES for line in sample.splitlines(keepends=True)]),
    st.sampled_from(["0123456789 " * 9, "\r\n", "https://example.org/" + "a/" * 30 + " ", "x = f(y);\n"]),
)
# Repeats carry some texts over the ends of chunks.
texts = st.lists(st.tuples(pieces, st.sampled_from([1, 1, 1, 3, 200])), max_size=8).map(
    lambda parts: "".join(piece * times for piece, times in parts)
)


def assert_sound(text, result):
    spans = list(result.spans)
    assert "".join(text[span.start : span.end] for span in spans) == text
    assert all(span.start < span.end and 0 <= span.confidence <= 1 for span in spans)
    assert all(before.end == after.start for before, after in pairwise(spans))
    named = [span for span in spans if span.language != "zxx"]
    meetings = {after.start: (before.language, after.language) for before, after in pairwise(named)}
    switches = {switch.offset: (switch.before, switch.after) for switch in result.switches}
    assert switches.items() <= meetings.items()
    assert {offset for offset, (before, after) in meetings.items() if before != after} <= switches.keys()
    assert all(a.language != b.language or b.start in switches for a, b in pairwise(spans))
    for switch in result.switches[:: 1 + len(switches) // 20]:
        lines = re.split(r"\r\n|\r|\n", text[: switch.offset])
        assert (switch.line, switch.column) == (len(lines), len(lines[-1]) + 1)
        assert 0 <= switch.confidence <= 1


@pytest.mark.parametrize("tracker", TRACKERS)
@given(
    texts, st.lists(st.floats(0, 1), max_size=6), st.sampled_from(["word", "word", "sentence", "paragraph"])
)
def test_spans_tile_any_text_and_any_cutting_ends_in_the_batch_result(tracker, text, cuts, unit):
    whole = langseam.track(text, tracker, unit=unit)
    assert_sound(text, whole)

    stream = langseam.Stream(tracker, unit=unit)
    for start, end in pairwise([0, *sorted(int(cut * len(text)) for cut in cuts), len(text)]):
        stream.feed(text[start:end])
        stream.result()
    assert stream.result() == whole


@pytest.mark.parametrize("tracker", TRACKERS)
def test_a_stream_always_shows_the_result_for_its_prefix(tracker):
    stream = langseam.Stream(tracker)
    for end in range(9_000, len(LONG), 9_000):
        stream.feed(LONG[end - 9_000 : end])
        assert stream.result() == langseam.track(LONG[:end], tracker)
    assert_sound(LONG[:end], stream.result())


def test_a_switch_at_the_end_of_a_chunk_is_found_once():
    english, french = (
        "The river was high after the rain.\n",
        "Nous sommes rentrés à la maison avant la nuit.\n",
    )
    for lines in range(engine.CHUNK // len(english) - 2, engine.CHUNK // len(english) + 3):
        result = langseam.track(english * lines + french * 100)
        assert [switch[:5] for switch in result.switches] == [
            (lines * len(english), lines + 1, 1, "en", "fr")
        ]


def test_a_chunk_is_decided_alike_when_resumed_from_its_checkpoint():
    decided = list(engine.chunks(LONG, Settings.of()))
    resumed = list(engine.chunks(LONG, Settings.of(), decided[1].start))
    assert engine.join([decided[0], *resumed]) == engine.join(decided) == langseam.track(LONG)


def test_what_was_tracked_before_changes_no_result():
    code = "import sys, langseam; print(langseam.track(sys.stdin.buffer.read().decode()).spans)"
    fresh = subprocess.run(
        [sys.executable, "-c", code], input=SAMPLES[1].encode(), capture_output=True, check=True
    )
    # Enough new words to fill the word cache, and empty it again.
    langseam.track(
        " ".join(f"{number:o}".translate(str.maketrans("01234567", "aeiklmst")) for number in range(60_000))
    )
    assert fresh.stdout.decode().strip() == str(langseam.track(SAMPLES[1]).spans)


@pytest.mark.parametrize("tracker", TRACKERS)
def test_threads_get_the_results_that_one_thread_gets(tracker):
    work = [LONG[start : start + 20_000] for start in range(0, 8_000, 1_000)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda text: langseam.track(text, tracker), work))
    assert together == [langseam.track(text, tracker) for text in work]


def test_track_and_its_results_survive_pickling():
    result = pickle.loads(pickle.dumps(langseam.track))(LONG)
    assert len(result.switches) > 10
    for original in (result, result.spans, result.switches, result.spans[0]):
        assert pickle.loads(pickle.dumps(original)) == original


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"tracker": "magic"}, "unknown tracker 'magic'"),
        ({"colour": 3}, "has no 'colour'"),
        ({"sensitivity": 7}, "from 0 to 1"),
        ({"unit": "page"}, "word, sentence, paragraph"),
        ({"languages": []}, "empty"),
    ],
)
def test_wrong_settings_are_named(arguments, message):
    with pytest.raises(langseam.SettingsError, match=message):
        langseam.track("text", **arguments)


def test_bytes_are_refused():
    with pytest.raises(TypeError, match="must be a str, not bytes"):
        langseam.track(b"text")
