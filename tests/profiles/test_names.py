import pytest

import langseam
from langseam.profiles.names import core_language, is_right_to_left, language_name, resolve
from langseam.profiles.store import SHIPPED


def test_over_250_languages_ship_in_under_49_megabytes():
    tags = {language.tag for language in langseam.languages()}
    assert len({tag.partition("-")[0] for tag in tags}) >= 250
    assert {"eo", "la", "lg", "st", "ts"} <= tags
    assert SHIPPED.stat().st_size <= 49_000_000


@pytest.mark.parametrize(
    ("typed", "tags"),
    [
        (["EN", " french "], ("en", "fr")),
        (["pt_BR", "zh-TW"], ("pt", "zh-Hant")),
        (["Serbian"], ("sr", "sr-Latn")),
        (["Norwegian", "nb"], ("nb", "nn")),
        (["sr-Cyrl", "es-419", "zh-MO"], ("sr", "es", "zh-Hant")),
        (["sr-Latn-RS", "zh-Hans-HK", "de-CH-1996", "en-Latn-US"], ("sr-Latn", "zh", "de", "en")),
        (["cym", "fre", "iw", "ja-Jpan", "no-NO", "fil-PH"], ("cy", "fr", "he", "ja", "nb", "nn", "tl")),
        ("en,ar", ("en", "ar")),
    ],
)
def test_tags_and_names_are_understood(typed, tags):
    assert resolve(typed) == tags


@pytest.mark.parametrize(
    ("typed", "offered"), [("Frensh", r"fr \(French\)"), ("engl", r"en \(English\)"), ("th-Latn", "")]
)
def test_an_unknown_language_gets_the_near_ones(typed, offered):
    with pytest.raises(langseam.SettingsError, match=f"unknown language '{typed}': did you mean .*{offered}"):
        resolve([typed])


def test_names_and_directions():
    assert [language_name(tag) for tag in ("cy", "zxx", "qzz")] == ["Welsh", "No language", "qzz"]
    assert [is_right_to_left(tag) for tag in ("ar", "yi", "ar-Latn", "en")] == [True, True, False, False]


@pytest.mark.parametrize(
    "tags", [("ms", "id", "ind"), ("bs", "hr", "sr-Latn"), ("no", "nb-NO"), ("fil", "tl")]
)
def test_standards_of_one_language_share_a_core(tags):
    (core,) = {core_language(tag) for tag in tags}
    assert core
