"""Set-off phrases are found in any language, and names, codes and neighbours invent none."""

import pytest

import langseam
from langseam.formats.reading import parse
from langseam.settings import Settings


def foreign_in(html, **settings):
    source = parse(html.encode(), "a.html")
    spans = source.run_tracker(Settings.of(**settings)).spans
    return [
        (span.language, source.text[span.start : span.end].strip(" ,"))
        for span in spans
        if span.language != "en"
    ]


def languages(text):
    return [span.language for span in langseam.track(text).spans]


@pytest.mark.parametrize(
    ("language", "phrase"),
    [
        ("fr", "Eh bien"),
        ("fr", "à cause des valets"),
        ("la", "Festina lente"),
        ("es", "por Dios"),
        ("it", "piano piano, signore"),
        ("de", "Gemütlichkeit"),
    ],
)
def test_a_phrase_in_italics_is_found_in_a_text_that_has_no_other_word_of_its_language(language, phrase):
    page = f"<p>He looked at us and said <i>{phrase}</i>, and then he went out into the garden."
    assert foreign_in(page) == [(language, phrase)]


@pytest.mark.parametrize("phrase", ["on", "me", "very large", "The Times", "Great Expectations", "Smith"])
def test_italics_for_stress_or_a_title_start_no_switch(phrase):
    assert foreign_in(f"<p>He looked at us and said <i>{phrase}</i>, and then he went out.") == []


def test_italics_start_no_switch_within_a_sentence_if_the_unit_is_the_sentence():
    page = "<p>He looked at us and said <i>à cause des valets</i>, and then he went out into the garden."
    assert foreign_in(page, unit="sentence") == []


def test_a_phrase_gets_no_language_that_the_user_has_excluded():
    page = "<p>He looked at us and said <i>Festina lente</i>, and then he went out into the garden."
    assert {language for language, _ in foreign_in(page, languages=["en", "de"])} <= {"de", "und"}


@pytest.mark.parametrize("joint", [", ", "\n", "\t", "; "])
def test_a_list_of_names_admits_no_language(joint):
    names = ["Özlem Yılmaz", "Piotr Kowalski", "Nguyen Van An", "Giulia Rossi", "Chinedu Okafor"]
    assert languages(f"These people came to the meeting:\n{joint.join(names)}") == ["en"]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("I N T R O D U C T I O N\nThis is the first chapter.", "en"),
        ("Wir haben git installiert und danach alles noch einmal geprüft.", "de"),
        ("今天跟朋友去夜市吃東西，超好吃的啦！下次還要再來喔～真的很推薦耶", "zh-Hant"),
    ],
)
def test_thin_evidence_invents_no_language(text, language):
    assert languages(text) == [language]


def test_a_clear_sentence_in_a_rare_language_is_still_found():
    text = (
        "She turned to the children. Mae'r tywydd yn braf iawn heddiw, ond roedd hi'n oer ddoe. They nodded."
    )
    assert languages(text) == ["en", "cy", "en"]


SPANISH = [
    "Mañana vamos a la playa con los niños",
    "No tengo ganas de cocinar esta noche",
    "El tren llega siempre tarde los lunes",
    "¿Alguien sabe dónde comprar entradas?",
    "Qué frío hace hoy en la oficina",
]


@pytest.mark.parametrize(
    ("post", "language", "neighbours"),
    [
        ("Preciso de comprar comida para casa", "pt", 10),
        ("Hoje não tenho vontade de sair de casa", "pt", 200),
        ("El nombre de gent que ve a la festa és molt gran", "ca", 200),
    ],
)
def test_neighbours_do_not_overrule_a_clear_post(post, language, neighbours):
    *_, result = langseam.track_many([*SPANISH * (neighbours // len(SPANISH)), post])
    assert [span.language for span in result.spans] == [language]


CZECH = [
    "Zítra pojedeme s dětmi k babičce",
    "Dneska se mi nechce vařit",
    "Vlak má v pondělí vždycky zpoždění",
    "Nevíte někdo, kde koupit lístky?",
    "V kanceláři je hrozná zima",
]


@pytest.mark.parametrize("sentence", ["Včera sme boli celý deň doma.", "Väčšina ľudí o tom nevie."])
def test_a_clear_post_is_not_lost_over_two_words_in_the_language_of_its_neighbours(sentence):
    *_, result = langseam.track_many([*CZECH * 100, f"{sentence} Do konce"])
    assert result.language == "sk"


def test_a_collection_of_romanised_hindi_has_no_urdu_posts():
    hindi = [
        "kal subah mandir jaana hai",
        "bhaiya aaj ghar kab aaoge",
        "mujhe ye gaana bahut pasand hai",
        "didi ne sabzi banayi hai",
        "thoda samay lagega par ho jayega",
    ]
    either = ["kuch nai hua", "bas thek hun", "wo bohat acha larka hai"]
    results = langseam.track_many([*hindi * 4, *either] * 10)
    assert {result.language for result in results} == {"hi-Latn"}


def test_a_language_that_only_the_neighbours_decide_is_not_sure():
    post = "la comida"
    assert langseam.track(post).language == "es"
    *_, result = langseam.track_many([*["Hoje não tenho vontade de sair de casa"] * 200, post])
    assert result.language == "es" or result.spans[0].confidence < 0.9
