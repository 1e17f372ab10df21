import json
import random
import shutil
from pathlib import Path

import pytest

import langseam
from langseam import teaching
from langseam.profiles import current

ENGLISH = "The baker opened his shop before dawn, and the whole street smelled of warm bread. "


def invented(sentences, seed):
    """Text in a made-up language, whose words are always the same and follow Zipf's law."""
    maker = random.Random(0)
    syllables = [first + vowel for first in ("zh", "q", "vr", "tl", "xw", "m") for vowel in ("au", "i", "eo")]
    words = ["".join(maker.choices(syllables, k=1 + rank.bit_length() // 4)) for rank in range(900)]
    chance, weights = random.Random(seed), [1 / rank for rank in range(1, 901)]
    return "".join(
        " ".join(chance.choices(words, weights, k=9)).capitalize() + ". " for _ in range(sentences)
    )


def languages(text, **settings):
    return [span.language for span in langseam.track(text, **settings).spans]


def test_a_taught_language_is_found_at_once_and_can_be_forgotten(home):
    text = ENGLISH + invented(2, seed=2) + ENGLISH
    assert "qaa" not in languages(text)

    assert langseam.teach("QAA", [invented(300, seed=1)], "Zhauqi") == []
    assert langseam.Language("qaa", "Zhauqi", "Latn", True) in langseam.languages()
    assert languages(text) == languages(text, languages=["English", "zhauqi"]) == ["en", "qaa", "en"]
    assert json.loads((home / "languages" / "qaa.json").read_text())["texts"] == [invented(300, seed=1)]

    langseam.forget("qaa")
    assert "qaa" not in languages(text)
    assert not [path for path in home.rglob("*") if path.is_file() and path.stat().st_size]


def test_a_language_taught_in_format_version_1_still_works(home):
    shutil.copytree(Path(__file__).parent / "fixtures" / "home-version-1", home, dirs_exist_ok=True)
    assert langseam.Language("qab", "Zhauqi", "Latn", True) in langseam.languages()
    assert languages(ENGLISH + invented(2, seed=5)) == ["en", "qab"]


def test_more_text_for_a_shipped_language_adds_to_it():
    langseam.teach("fr", [invented(100, seed=1)])
    assert languages(f"Les enfants sont arrivés très tôt à l'école. {invented(2, seed=2)}") == ["fr"]
    assert [each.name for each in langseam.languages() if each.tag == "fr"] == ["French"]


def test_a_small_sample_that_reads_like_a_known_language_gets_both_warnings():
    small, alike = langseam.teach("qac", [ENGLISH * 2])
    assert "small" in small
    assert "English (en)" in alike


@pytest.mark.parametrize("tag", ["../x", "a/b", "en/../../x", "C:x", "", "en\n", ".", "und", "en-"])
def test_a_tag_cannot_name_a_path(tag, home):
    for action in (lambda: langseam.teach(tag, [ENGLISH]), lambda: langseam.forget(tag)):
        with pytest.raises(langseam.SettingsError, match="not a language tag"):
            action()
    assert not list(home.iterdir())


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: langseam.teach("qaa", ["12 34 !"]), "0 letters"),
        (lambda: langseam.teach("ru", [ENGLISH]), "teach it as ru-Latn"),
        (lambda: langseam.forget("en"), "ships with langseam"),
        (lambda: langseam.forget("qaa"), "never taught"),
    ],
)
def test_refusals_name_the_cause(action, message):
    with pytest.raises(langseam.LangseamError, match=message):
        action()


@pytest.mark.parametrize(("content", "message"), [("{", "damaged"), ('{"version": 2}', "newer langseam")])
def test_an_unreadable_taught_file_is_named_and_can_be_forgotten(home, content, message):
    (home / "languages").mkdir()
    (home / "languages" / "qaa.json").write_text(content)
    with pytest.raises(langseam.LangseamError, match=f"qaa.json: .*{message}"):
        langseam.track(ENGLISH)
    langseam.forget("qaa")
    assert languages(ENGLISH) == ["en"]


def test_teaching_again_keeps_the_earlier_text_and_only_new_languages_meet_the_limit(home, monkeypatch):
    monkeypatch.setattr(teaching, "MOST_LANGUAGES", 1)
    first, second = invented(20, seed=1), invented(20, seed=2)
    langseam.teach("qaa", [first])
    langseam.teach("qaa", [second, second])
    assert json.loads((home / "languages" / "qaa.json").read_text())["texts"] == [first, second]


def test_no_language_is_taught_beyond_the_limit(home, monkeypatch):
    shutil.copytree(Path(__file__).parent / "fixtures" / "home-version-1", home, dirs_exist_ok=True)
    monkeypatch.setattr(teaching, "MOST_LANGUAGES", 1)
    with pytest.raises(langseam.LangseamError, match="at most 1 languages"):
        langseam.teach("qaa", [invented(20, seed=1)])


def test_a_damaged_cache_of_merged_profiles_is_made_again(home):
    langseam.teach("qaa", [invented(20, seed=1)])
    (cached,) = (home / "cache").glob("profiles-*.bin")
    cached.write_bytes(b"[")
    current._load_model.cache_clear()
    assert "qaa" in current.current_model().tags
