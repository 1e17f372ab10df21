"""`Review`: which questions it asks, and which words an answer changes."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import langseam
from langseam import Question, Review

ROOMS = ["hall", "yard", "garden", "kitchen", "library", "stable", "cellar", "tower"]
FRENCH = "Nous avons attendu toute la journée dans la cour, mais personne n'est venu nous chercher."
NOVEL = [f"They found the old aide-de-camp asleep in the {room} before dinner." for room in ROOMS]
NOVEL += [FRENCH] * 3
GERMAN = "Die Fähre verließ den Hafen im Morgengrauen, und niemand hatte gut geschlafen."
HARBOUR = [f"The wet rope, which should have been with the nets, was in the {room}." for room in ROOMS]
POSTS = [
    "no puedo ir hoy, I have to work late",
    "el meeting fue muy largo pero bueno",
    "mañana tengo otro meeting con el jefe",
    "I told her no me gusta and she laughed",
    "vamos al mall después de la clase",
    "so me dijo que no, y me fui a casa",
    "",
    "12:45",
] * 3


def about(texts, index, words):
    start = texts[index].index(words)
    return Question(index, start, start + len(words), "")


def languages_of(words, texts, results):
    return [
        next(span.language for span in result.spans if span.end > found.start())
        for text, result in zip(texts, results, strict=True)
        for found in re.finditer(rf"\b{words}\b", text)
    ]


def other_than(words, review):
    """Returns a language of NOVEL that the words do not have now."""
    return "en" if languages_of(words, NOVEL, review.results())[0] == "fr" else "fr"


@pytest.mark.parametrize(
    "settings", [{}, {"tracker": "bits"}, {"unit": "sentence"}, {"languages": ["es", "en"]}]
)
@pytest.mark.parametrize("texts", [POSTS, POSTS * 60, [], [""], ["12:45"]], ids=lambda texts: len(texts))
def test_with_no_answers_the_results_are_those_of_track_many(texts, settings):
    review = Review(iter(texts), **settings)
    if question := review.question():
        review.answer(question, None)
    assert review.results() == langseam.track_many(texts, **settings)


def test_one_answer_changes_the_same_word_elsewhere_and_another_takes_it_back():
    review, question = Review(NOVEL), about(NOVEL, 0, "aide-de-camp")
    guess = languages_of("aide", NOVEL, review.results())[0]
    for language in (other_than("aide", review), guess):
        review.answer(question, language)
        results = review.results()
        assert {*languages_of("(aide|camp)", NOVEL, results)} == {language}
        assert {*languages_of("(old|asleep)", NOVEL, results)} == {"en"}
        assert [result.spans[0][:3] for result in results[-3:]] == [(0, len(FRENCH), "fr")] * 3


def letters_not_in(language, texts, results):
    spans = [(text, span) for text, result in zip(texts, results, strict=False) for span in result.spans]
    return [text[span.start : span.end].strip(" ,.") for text, span in spans if span.language != language]


@pytest.mark.parametrize("slip", ["de", "fr", "kpv", "Name", "Mixed"])
@pytest.mark.parametrize("words", ["The", "which", "rope", "with the nets"])
def test_one_slip_overturns_no_word_that_was_certain_and_is_asked_about(words, slip):
    review = Review([*HARBOUR, FRENCH, GERMAN])
    review.answer(about(HARBOUR, 0, words), slip)
    assert letters_not_in("en", HARBOUR, review.results()) == [words]
    question = review.question()
    asked = HARBOUR[question.index][question.start : question.end]
    assert asked.lower() in words.lower().split() and question.guess == "en"
    review.answer(question, "en")
    assert letters_not_in("en", HARBOUR, review.results()) == [words]
    for later in iter(review.question, None):
        assert [*HARBOUR, FRENCH, GERMAN][later.index][later.start : later.end].lower() != asked.lower()
        review.answer(later, None)


@pytest.mark.parametrize("word", ["which", "rope"])
def test_a_second_answer_that_agrees_overturns_words_that_were_certain(word):
    review = Review([*HARBOUR, FRENCH])
    review.answer(about(HARBOUR, 0, word), "fr")
    review.answer(review.question(), "fr")
    assert letters_not_in("en", HARBOUR, review.results()) == [word] * len(HARBOUR)


@pytest.mark.parametrize("language", ["cy", "fr-CA", "kpv"])
def test_an_answer_may_bring_in_a_language_and_affects_only_this_review(language):
    review = Review(NOVEL[:-3])
    for index in (1, 2):
        review.answer(about(NOVEL, index, "dinner"), language)
    assert {*languages_of("dinner", NOVEL[:-3], review.results())} == {language}
    assert {*languages_of("dinner", NOVEL, Review(NOVEL).results())} == {"en"}


def test_more_languages_are_learnt_than_there_was_room_for_at_first():
    tags = [each.tag for each in langseam.languages() if each.script == "Latn" and len(each.tag) == 2][:20]
    words = [f"qu{vowel}{consonant}x{vowel}{consonant}" for vowel in "aeiou" for consonant in "bdkz"]
    texts = [f"They saw the {word} in the yard." for word in words * 3]
    review = Review(texts)
    for index, (word, tag) in enumerate(zip(words, tags, strict=False)):
        for place in (index, index + len(words)):
            review.answer(about(texts, place, word), tag)
        review.question()
    assert [languages_of(word, texts, review.results())[2] for word in words] == tags


def test_a_corrected_phrase_changes_where_it_recurs_but_its_small_words_do_not():
    texts = [f"We sat on a bench in the {room}, and she said on a roll again." for room in ROOMS]
    review = Review(texts)
    for index in (0, 1):
        review.answer(about(texts, index, "on a roll"), "fr")
    results = review.results()
    assert {*languages_of("(on a roll|a roll|roll)", texts, results)} == {"fr"}
    assert {*languages_of("(on a bench|a bench)", texts, results)} == {"en"}


def test_each_spelling_is_asked_once_and_the_questions_end():
    review, asked = Review(POSTS), []
    for question in iter(review.question, None):
        assert question == review.question()
        spans = review.results()[question.index].spans
        assert question.guess == next(span.language for span in spans if span.end > question.start)
        asked.append(POSTS[question.index][question.start : question.end].lower())
        review.answer(question, question.guess if len(asked) % 2 else None)
    assert len(asked) == len({*asked}) > 0


def test_nothing_is_uncertain_in_plain_prose():
    assert Review(["The ferry left the harbour early, and nobody had slept very well."]).question() is None


def test_a_word_in_another_script_is_not_asked_about():
    texts = [
        "She wrote the word سلام on the board and then sat down again.",
        "He ordered a bowl of борщ and some bread at the little place.",
    ]
    review, asked = Review(texts), []
    while question := review.question():
        asked.append(texts[question.index][question.start : question.end])
        review.answer(question, None)
    assert not {"سلام", "борщ"} & {*asked}


def test_a_foreign_word_that_was_missed_is_asked_about():
    texts = [f"They put the old pensionnat beside the {room}, and nobody said a word." for room in ROOMS]
    review = Review([*texts, FRENCH], sensitivity=0)
    question = review.question()
    assert (texts[question.index][question.start : question.end], question.guess) == ("pensionnat", "en")


@pytest.mark.parametrize("category", ["Name", "mixed", "Ambiguous"])
def test_a_name_or_the_like_starts_no_switch_and_has_no_share(category):
    texts = ["We walked home slowly with Zoltán after the long concert."]
    review = Review(texts)
    review.answer(about(texts, 0, "Zoltán"), category)
    (result,) = review.results()
    assert [span.language[:6] for span in result.spans] == ["en", "und-x-", "en"]
    assert (result.switches, result.shares) == ([], {"en": 1.0})


def test_a_name_spreads_to_its_own_word_and_not_to_others_that_are_uncertain():
    texts = [
        f"Madame left her {word} in the {room}."
        for word in ("paletot", "estrade", "cahier")
        for room in ROOMS
    ]
    review = Review([*texts, *[FRENCH] * 3])
    review.answer(about(texts, 0, "Madame"), "Name")
    spans = [
        (text, span) for text, result in zip(texts, review.results(), strict=False) for span in result.spans
    ]
    assert [text[span.start : span.end] for text, span in spans if span.language == "und-x-name"] == [
        "Madame "
    ] * 24


def test_a_name_makes_no_other_word_uncertain():
    texts = [f"They found the old captain with Lucy in the {room} before dinner." for room in ROOMS]
    review = Review(texts)
    review.answer(about(texts, 0, "Lucy"), "Name")
    assert review.question() is None


def test_a_name_with_a_capital_leaves_the_common_word_alone():
    texts = [f"We hope that Rose will put a rose in the {room}." for room in ROOMS]
    review = Review(texts)
    review.answer(about(texts, 0, "Rose"), "Name")
    assert {*languages_of("Rose", texts, review.results())} == {"und-x-name"}
    assert {*languages_of("rose", texts, review.results())} == {"en"}
    review.answer(about(texts, 0, "rose"), "Name")
    assert {*languages_of("rose", texts, review.results())} == {"und-x-name"}


def test_whole_sentences_stay_whole():
    review = Review(POSTS, unit="sentence")
    for _ in range(5):
        if question := review.question():
            review.answer(question, "en" if question.guess == "es" else "es")
    assert all(len(result.spans) <= 1 for result in review.results())


@given(
    st.lists(
        st.tuples(
            st.integers(0, 5),
            st.integers(0, 25),
            st.integers(1, 6),
            st.sampled_from(["en", "es", "de", "Name"]),
        ),
        max_size=5,
    )
)
def test_the_answers_stand_and_the_spans_tile_each_text(answers):
    review, given = Review(POSTS), {}
    for index, start, size, language in answers:
        review.answer(Question(index, start, start + size, ""), language)
        given = {place: each for place, each in given.items() if place[0] != index}
        given |= {(index, offset): language for offset in range(start, start + size)}
    results = review.results()
    for text, result in zip(POSTS, results, strict=True):
        assert "".join(text[span.start : span.end] for span in result.spans) == text
        assert all((switch.line, switch.column) == (1, switch.offset + 1) for switch in result.switches)
    for (index, offset), language in given.items():
        found = next(span.language for span in results[index].spans if span.end > offset)
        assert found == language.replace("Name", "und-x-name")


@pytest.mark.parametrize(
    ("question", "language", "cause"),
    [
        (Question(0, 0, 2, ""), "Elvish!", "neither a known language"),
        (Question(0, 5, 99, ""), "en", "does not lie"),
    ],
)
def test_a_wrong_answer_is_refused_with_its_cause(question, language, cause):
    with pytest.raises(langseam.SettingsError, match=cause):
        Review(POSTS).answer(question, language)


def test_the_questions_come_in_order_of_how_many_letters_they_could_correct():
    counts = {"estrade": 2, "pensionnat": 8, "paletot": 4}
    texts = [
        f"They put the old {word} beside the {room}, and nobody said a word."
        for word, count in counts.items()
        for room in ROOMS[:count]
    ]
    review, asked = Review([*texts, FRENCH], sensitivity=0), []
    for question in iter(review.question, None):
        asked.append([*texts, FRENCH][question.index][question.start : question.end])
        review.answer(question, None)
    assert [word for word in asked if word in counts] == ["pensionnat", "paletot", "estrade"]


@pytest.mark.parametrize("pair", ["garage carte", "bureau dame", "route carte"])
def test_an_answer_pulls_an_uncertain_neighbour_along_but_not_that_word_elsewhere(pair):
    first, second = pair.split()
    texts = [f"They found the {pair} there before dinner.", f"We all spoke of the {second} and went home."]
    review = Review([*texts, FRENCH, FRENCH])
    assert letters_not_in("en", texts, review.results()) == []
    review.answer(about(texts, 0, first), "fr")
    assert letters_not_in("en", texts, review.results()) == [pair]


@pytest.mark.parametrize(("phrase", "neighbour"), [("very garage", "carte"), ("very table", "carte")])
def test_a_corrected_phrase_ends_where_it_was_told_to(phrase, neighbour):
    texts = [f"They found the {phrase} {neighbour} there before dinner."]
    review = Review([*texts, FRENCH, FRENCH])
    review.answer(about(texts, 0, phrase), "fr")
    assert letters_not_in("en", texts, review.results()) == [phrase]


def test_names_do_not_change_the_language_of_the_word_between_them():
    texts = ["They gave Lucy chambre Mary before dinner."]
    review = Review([*texts, FRENCH, FRENCH], sensitivity=0)
    for name in ("Lucy", "Mary"):
        review.answer(about(texts, 0, name), "Name")
    assert letters_not_in("en", texts, review.results()) == ["Lucy", "Mary"]


def test_answers_about_part_of_a_word_do_not_change_the_whole_word_elsewhere():
    review = Review([*HARBOUR[:3], FRENCH, FRENCH])
    for index in (0, 1):
        review.answer(about(HARBOUR, index, "rop"), "fr")
    assert letters_not_in("en", HARBOUR[:3], review.results()) == ["rop", "rop"]


def test_a_sentence_changes_only_if_most_of_its_letters_would():
    texts = [*HARBOUR[:3], "A rope."]
    review = Review([*texts, FRENCH, FRENCH], unit="sentence")
    for index in (0, 1):
        review.answer(about(texts, index, "rope"), "fr")
    assert letters_not_in("en", texts, review.results()) == ["rope", "rope", "A rope"]
