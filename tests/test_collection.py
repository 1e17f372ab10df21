import pickle
import tracemalloc
from itertools import islice, repeat

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import langseam
from langseam import collection, engine
from langseam.boundaries import RECORD, Boundaries
from langseam.corrections import Corrections
from langseam.settings import Settings
from langseam.trackers.registry import TRACKERS

ENGLISH = "The baker opened his shop before dawn, and the whole street smelled of warm bread."
FRENCH = "Les enfants sont arrivés très tôt à l'école, malgré la neige qui tombait depuis la veille."
RUSSIAN = "Мы вчера долго ждали автобус и в итоге пошли пешком."

pieces = st.sampled_from(["", "\r", "\n", "12 ", "`", "1234 " * 30, f"{ENGLISH}\n", f"{RUSSIAN} "])
texts = st.lists(st.tuples(pieces, st.sampled_from([1, 1, 1, 2, 250])), max_size=3).map(
    lambda parts: "".join(piece * times for piece, times in parts)
)


def outline(result):
    return [span[:3] for span in result.spans], [switch[:5] for switch in result.switches], result.length


@given(st.lists(texts, max_size=8))
def test_clear_texts_get_together_what_they_get_alone(texts):
    texts = [text.replace("`", "'", text.count("`") - 1) for text in texts]
    together = langseam.track_many(iter(texts))
    assert [outline(result) for result in together] == [outline(langseam.track(text)) for text in texts]


@pytest.mark.parametrize("tracker", TRACKERS)
def test_no_switch_is_counted_between_texts(tracker):
    results = langseam.track_many([ENGLISH, RUSSIAN, "", "42", RUSSIAN] * 150, tracker)
    assert [result.language for result in results] == ["en", "ru", "zxx", "zxx", "ru"] * 150
    assert not any(result.switches for result in results)


def test_working_memory_does_not_grow_with_the_collection():
    def peak(count):
        tracemalloc.start()
        assert sum(1 for _ in islice(collection.results(repeat(ENGLISH), Settings.of()), count)) == count
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    langseam.track_many([ENGLISH])
    assert peak(60_000) < 1.5 * peak(12_000)


def test_shares_count_letters():
    result = langseam.track(f"{ENGLISH} {'12 ' * 40}{RUSSIAN}")
    english, russian = (sum(map(str.isalpha, text)) for text in (ENGLISH, RUSSIAN))
    assert result.shares == {"en": english / (english + russian), "ru": russian / (english + russian)}
    assert result.language == "en"
    assert (langseam.track("1 + 1").language, langseam.track("").shares) == ("zxx", {})


def test_the_callers_tokens_are_labelled_and_never_cut_anew():
    tokens = ["pero", "no", "quiero", "ir", ",", "because", "it's", "too late", "!"]
    assert langseam.label([tokens, [], ["", "..."], RUSSIAN.split()]) == [
        ["es", "es", "es", "es", "zxx", "en", "en", "en", "zxx"],
        [],
        ["zxx", "zxx"],
        ["ru"] * 10,
    ]
    assert langseam.label([]) == langseam.track_many([]) == []


@pytest.mark.parametrize(
    ("function", "argument", "message"),
    [
        (langseam.track_many, ENGLISH, "not one str"),
        (langseam.track_many, [ENGLISH, None], "must be a str, not NoneType"),
        (langseam.label, ["pero", "it"], "list of tokens"),
    ],
)
def test_the_wrong_shape_of_input_is_named(function, argument, message):
    with pytest.raises(TypeError, match=message):
        function(argument)


def test_a_correction_makes_no_switch_between_records():
    text = f"{ENGLISH}\n{ENGLISH}\n{FRENCH}"
    starts = np.array([0, len(ENGLISH) + 1, 2 * len(ENGLISH) + 2])
    result = engine.track_text(text, Settings.of(), Boundaries(starts, np.full(3, RECORD, np.uint8)))
    corrected = Corrections().with_language(0, starts[1], "de").overlay(result, text)
    assert [span.start for span in result.spans] == [span.start for span in corrected.spans] == [*starts]
    assert [span.language for span in corrected.spans] == ["de", "en", "fr"]
    assert result.switches == corrected.switches == []


def test_the_results_are_read_as_a_list_is():
    texts = ["Guten Morgen, wie geht es dir?", "", "The ferry left at six.", "12:45"] * 100
    results = langseam.track_many(texts)
    listed = [results[index] for index in range(len(texts))]
    assert [each.length for each in results] == [*map(len, texts)]
    assert (results, results[-2], results[5:1:-2]) == (listed, listed[-2], listed[5:1:-2])
    assert pickle.loads(pickle.dumps(results)) == results
    with pytest.raises(IndexError):
        results[len(texts)]
