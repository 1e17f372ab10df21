"""The default tracker through the public API: hard cases, ways of typing, and its settings."""

import random
import textwrap
import unicodedata
from pathlib import Path

import numpy as np
import pytest
from training.metrics import FITTED_CASES, fully_right, read_cases

import langseam
from langseam import engine
from langseam.settings import Settings
from langseam.trackers.default.explain import leading_languages

TESTS = Path(__file__).parents[1]
# Model-written and model-labelled.
CASES = [case for name in FITTED_CASES for case in read_cases(name)]
KNOWN_FAULTS = {
    "more-loanwords-3",
    "more-code-4",
    "more-chat-4",
    "set-phrase-5",
    "old-spelling-1",
    "roman-hindi-3",
    "greetings-3",
    "species-name-1",
    "kanji-lines-2",
    "code-table-1",
    "regional-speech-1",
}

ENGLISH = "The baker opened his shop before dawn, and the whole street smelled of warm bread."
FRENCH = "Les enfants sont arrivés très tôt à l'école, malgré la neige qui tombait depuis la veille."
GERMAN = "Später mussten wir über die große Brücke laufen, weil kein Bus mehr fuhr."
ARABIC = "وصل المسافرون إلى المدينة في المساء بعد رحلة طويلة."
MIXED = " ".join([ENGLISH, FRENCH, GERMAN, ARABIC])


def languages(text, *arguments, **settings):
    return [span.language for span in langseam.track(text, *arguments, **settings).spans]


def stretches(text, **settings):
    return [(span.language, text[span.start : span.end]) for span in langseam.track(text, **settings).spans]


@pytest.mark.parametrize(
    "case",
    [
        pytest.param(
            case, id=case["id"], marks=[pytest.mark.xfail(strict=True)] * (case["id"] in KNOWN_FAULTS)
        )
        for case in CASES
    ],
)
def test_hard_case(case):
    assert fully_right(case, langseam.track(case["text"]).spans)


DISGUISES = {
    "upper case": str.upper,
    "lower case": str.lower,
    "title case": str.title,
    "NFD": lambda text: unicodedata.normalize("NFD", text),
    "no diacritics": lambda text: text.translate(str.maketrans("éèàôäü", "eeaoau")),
    "soft hyphens": lambda text: " ".join("\xad".join(textwrap.wrap(word, 3)) for word in text.split()),
    "full width": lambda text: text.translate({code: code + 0xFEE0 for code in range(0x21, 0x7F)}),
    "wrapped": lambda text: textwrap.fill(text, 38),
    "wrapped with CRLF": lambda text: "\r\n".join(textwrap.wrap(text, 52)),
    "control characters": lambda text: text.replace("e", "e\0").replace(" ", "\x1b "),
}


@pytest.mark.parametrize("disguise", DISGUISES.values(), ids=DISGUISES)
def test_the_way_text_is_typed_changes_neither_languages_nor_places(disguise):
    found = stretches(disguise(MIXED))
    assert [language for language, _ in found] == ["en", "fr", "de", "ar"]
    assert [len(text.split()) for _, text in found] == [
        len(each.split()) for each in (ENGLISH, FRENCH, GERMAN, ARABIC)
    ]


@pytest.mark.parametrize(("opens", "closes"), ["“”", '""', "()", ("« ", " »"), ("(“", "”)"), "¿?"])
def test_a_switch_sits_before_the_opening_mark(opens, closes):
    assert stretches(f"{ENGLISH} {opens}{FRENCH}{closes} {GERMAN}")[1] == ("fr", f"{opens}{FRENCH}{closes} ")


@pytest.mark.parametrize("ending", ["", "."])
def test_a_german_closing_mark_stays_with_its_quotation(ending):
    quoted = f"»{GERMAN.rstrip('.')}{ending}« "
    assert stretches(f"{ENGLISH} {quoted}{FRENCH}")[1] == ("de", quoted)


def test_a_stretch_of_no_language_causes_no_switch():
    numbers = "3.14 2.71 1.41 " * 8
    text = f"{ENGLISH} {numbers}{FRENCH} {numbers}{FRENCH}"
    assert languages(text) == ["en", "zxx", "fr", "zxx", "fr"]
    assert stretches(text)[1] == ("zxx", numbers)
    assert [(each.offset, each.before, each.after) for each in langseam.track(text).switches] == [
        (text.index(FRENCH), "en", "fr")
    ]


def test_no_language_may_fill_whole_chunks():
    text = f"{ENGLISH}\n" + "1234 5678\n" * 5_000 + FRENCH
    assert languages(text) == ["en", "zxx", "fr"]
    assert len(langseam.track(text).switches) == 1


def test_a_block_of_code_is_no_language():
    code = """
def total(values):
    result = 0
    for value in values:
        result += value.price
    return result
"""
    assert languages(f"{GERMAN}\n\n{code}\n{GERMAN}") == ["de", "zxx", "de"]
    assert languages(f"{GERMAN}\n```\n{ENGLISH}\n```\n{GERMAN}") == ["de", "zxx", "de"]


def test_gibberish_gets_no_confident_name():
    rng = random.Random(1)
    for letters in (
        "abcdefghijklmnopqrstuvwxyz",
        "абвгдежзийклмнопрстуфхцчшщыэюя",
        "ابتثجحخدذرزسشصضطظعغفقكلمنهوي",
    ):
        for words in (4, 10, 60):
            text = " ".join("".join(rng.choices(letters, k=rng.randint(4, 10))) for _ in range(words))
            assert all(
                span.language == "und" or span.confidence < 0.9 for span in langseam.track(text).spans
            ), text


def test_one_word_in_another_script_is_a_switch_but_one_letter_is_not():
    assert languages("The word for book is كتاب in Arabic.") == ["en", "ar", "en"]
    assert languages("The angle α is twice β, so γ must be small. " * 20) == ["en"]


def test_croatian_does_not_switch_to_serbian_unless_both_are_asked_for():
    croatian = "Tko želi kruh i mlijeko, neka dođe na kolodvor sljedeći tjedan u siječnju. " * 5
    serbian = "Ko želi hleb i mleko, neka dođe ovde sledeće nedelje, pre podne, posle voza. " * 5
    assert len(languages(croatian + serbian)) == 1
    assert languages(croatian + serbian, languages=["hr", "sr-Latn"]) == ["hr", "sr-Latn"]


def test_a_language_that_was_not_chosen_never_wins_a_long_text():
    assert set(languages(f"{FRENCH} " * 400, languages=["en", "de"])) <= {"en", "de", "und"}


def test_a_script_with_no_profile_is_unknown():
    assert languages(f"{ENGLISH} ᏣᎳᎩ ᎦᏬᏂᎯᏍᏗ ᎣᏏᏲ ᏙᎯᏧ ᏩᏙ") == ["en", "und"]


def test_latin_lookalikes_in_serbian_words_change_nothing():
    text = "Он је најавио да ће влада ове године помоћи општинама које немају довољно новца."
    assert stretches(text.translate(str.maketrans("аеој", "aeoj")))[0][0] == "sr"
    assert len(languages(text.translate(str.maketrans("аеој", "aeoj")))) == 1


def test_the_sample_without_spaces_is_english_and_arabic():
    text = (TESTS.parent / "sample_texts" / "english-arabic-no-spaces.txt").read_text("utf-8")
    for tracker in ("profiles", "bits"):
        assert set(languages(text, tracker)) == {"en", "ar"}


def test_the_choice_can_be_restricted_by_tag_or_name():
    norwegian = "Vi dro til fjellet i helgen, og det var kaldt og klart."
    assert languages(norwegian) == ["nb"]
    assert languages(norwegian, languages=["da", "English"]) == ["da"]
    assert set(languages(MIXED, languages=["en", "fr"])) <= {"en", "fr", "und"}
    assert languages(f"{ENGLISH} {ARABIC}", "bits", ["en"]) == ["en", "und"]


def test_the_unit_sets_how_fine_the_stretches_are():
    first = "I was going to call you late last night pero no pude llamar. "
    text = f"{first}{FRENCH} {FRENCH}\n\n{GERMAN}"
    assert languages(text) == ["en", "es", "fr", "de"]
    assert stretches(text, unit="sentence") == [
        ("en", first),
        ("fr", f"{FRENCH} {FRENCH}\n\n"),
        ("de", GERMAN),
    ]
    assert languages(text, unit="paragraph") == ["fr", "de"]


def test_the_unit_moves_another_trackers_switch_to_a_sentence():
    text = f"{ENGLISH} He said {ARABIC} {ARABIC}"
    offsets = [each.offset for each in langseam.track(text, "bits", unit="sentence").switches]
    assert offsets == [len(ENGLISH) + 1]


def test_sensitivity_finds_fainter_stretches():
    text = " ".join(case["text"] for case in CASES if case["kind"] in ("loanwords", "names", "set-phrase"))
    counts = [len(langseam.track(text, sensitivity=each).switches) for each in (0.5, 0.75, 1)]
    assert counts[0] < counts[1] < counts[2]
    lone = "We walked along the river and she called it schrecklich before we all went home for tea."
    assert (languages(lone, sensitivity=0), languages(lone)) == (["en"], ["en", "de", "en"])


def test_an_ambiguous_word_gets_less_confidence_than_a_sentence():
    assert (
        langseam.track("hotel").spans[0].confidence < 0.8 < 0.99 < langseam.track(FRENCH).spans[0].confidence
    )


def test_the_score_crosses_its_threshold_just_at_the_switches():
    settings = Settings.of(memory=4)
    (chunk,) = engine.chunks(MIXED, settings)
    _, shares, score = engine.lanes(MIXED, settings, chunk)
    (curve,) = score.curves
    assert curve.positions[curve.values > score.threshold].tolist() == [
        each.offset for each in chunk.switches
    ]
    assert np.allclose(sum(each.values for each in shares.curves), 1)
    assert max(shares.curves, key=lambda each: each.values[-1]).language == "ar"


def test_a_words_leading_languages():
    word, leading = leading_languages(MIXED, MIXED.index("Brücke") + 2)
    assert (word, leading[0][0]) == ("Brücke", "de")
    assert 0.9 < leading[0][1] <= sum(share for _, share in leading) <= 1 + 1e-9
    assert leading_languages(MIXED, MIXED.index(" ")) is None
