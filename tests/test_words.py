"""`langseam.words` gives each word of some texts its language, its kind and a confidence."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import langseam


def names_in(text):
    (found,) = langseam.words([text])
    return [text[word.start : word.end] for word in found if word.kind == "name"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Then Katarzyna flew from Kraków to Nairobi.", ["Katarzyna", "Kraków", "Nairobi"]),
        pytest.param(
            "Yesterday Katarzyna flew from Kraków to Nairobi.",
            ["Katarzyna", "Kraków", "Nairobi"],
            marks=pytest.mark.xfail(reason="the opening word is taken for part of the name", strict=True),
        ),
        ("Der Hund von Herrn Kowalski schläft in der Küche.", ["Kowalski"]),
        ("ayer vi a shakira en barcelona con mi hermana", ["shakira", "barcelona"]),
        ("Вчера Наталья уехала в Новосибирск.", ["Наталья", "Новосибирск"]),
        ("Nothing here is a name. Sentences open with a capital.", []),
    ],
)
def test_names_are_found_with_or_without_capitals_to_go_by(text, names):
    assert names_in(text) == names


def test_a_name_has_the_language_of_the_text_around_it():
    (found,) = langseam.words(["We met Małgorzata Wiśniewska at the station last week."])
    assert {word.language for word in found} == {"en"}
    assert {word.origin for word in found} == {None}


def test_each_text_has_its_own_list_and_offsets():
    texts = ["no puedo ir hoy, I have to work late", "", "12:45 https://example.org", "Guten Morgen"]
    found = langseam.words(iter(texts))
    spelt = [
        [text[word.start : word.end] for word in words] for text, words in zip(texts, found, strict=True)
    ]
    assert spelt == [texts[0].replace(",", "").split(), [], [], ["Guten", "Morgen"]]
    assert [word.language for word in found[0]] == ["es"] * 4 + ["en"] * 5


def test_no_texts_give_no_lists():
    assert langseam.words([]) == []


def test_a_word_at_a_switch_is_less_sure_than_one_far_from_it():
    text = "The weather was lovely all through the morning no quiero salir de casa todavía"
    (found,) = langseam.words([text])
    sureness = {text[word.start : word.end]: word.confidence for word in found}
    assert sureness["no"] < min(sureness["weather"], sureness["todavía"])


@pytest.mark.parametrize("tracker", ["bits", "histogram", "mixture"])
def test_the_papers_trackers_give_words_too(tracker):
    (found,) = langseam.words(["Then Katarzyna flew home to see her parents."], tracker)
    assert [word.kind for word in found[:3]] == ["word", "name", "word"]


PIECES = [
    "the house",
    "la maison",
    "Berlin",
    "雨が降る",
    "l'été",
    "42",
    "@ana",
    "—",
    "\n",
    "e\u0301",
    "😀",
    "دار",
]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=8).map(" ".join), max_size=5))
def test_each_word_has_the_language_that_track_many_gives_its_place(texts):
    for words, result in zip(langseam.words(texts), langseam.track_many(texts), strict=True):
        assert [word.start for word in words] == sorted({word.start for word in words})
        for word in words:
            (span,) = (span for span in result.spans if span.start <= word.start < span.end)
            assert word.language == span.language or word.kind == "mixed"
            assert 0 <= word.confidence <= 1


def test_the_review_asks_about_no_plain_name():
    names = ["Ojeda", "Tupac", "Chukwu", "Nakamura", "Kowalczyk", "Guzmán"]
    texts = [f"Then {name} walked to the station, and said hola to the driver." for name in names] * 3
    review, asked = langseam.Review(texts), []
    while (question := review.question()) and len(asked) < 5:
        asked.append(texts[question.index][question.start : question.end])
        review.answer(question, None)
    assert asked
    assert not {*asked} & {*names}
