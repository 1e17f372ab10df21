"""The builder takes other languages' words out of a profile, and learns which words are names."""

import lzma
from itertools import product

import numpy as np
import pytest

from langseam.profiles import bundle
from langseam.profiles.building import corpus
from langseam.profiles.building.cleaning import Donors
from langseam.profiles.building.name_lexicon import learn_names
from langseam.profiles.building.profile_builder import Vocabulary
from langseam.profiles.name_levels import SURE_NAME, name_strength
from langseam.profiles.store import SHIPPED


def vocabulary(counts):
    words = sorted(counts, key=counts.get, reverse=True)
    return Vocabulary(words, np.array([counts[word] for word in words]) / sum(counts.values()), 0, 10**6)


def zipf(letters, total=1):
    counts = {"".join(word): 1 / rank for rank, word in enumerate(product(letters, repeat=5), 10)}
    return {word: total * count / sum(counts.values()) for word, count in counts.items()}


def shares(known):
    return dict(zip(known.words, known.shares, strict=True))


BIG, OWN = zipf("abcd"), zipf("wxyz")


def test_words_that_leak_from_a_donor_are_removed_and_the_rest_keep_their_frequencies():
    donors = Donors({"en": vocabulary(BIG)})
    cleaned = shares(donors.without_leaks(vocabulary(OWN | zipf("abcd", 0.02)), {"en"}))
    assert cleaned == pytest.approx(OWN)


def test_a_word_that_is_as_common_in_both_languages_stays():
    known = vocabulary(OWN | zipf("abcd", 0.02) | {"aaaab": BIG["aaaab"]})
    assert "aaaab" in Donors({"en": vocabulary(BIG)}).without_leaks(known, {"en"}).words


def test_only_a_name_that_a_donor_has_is_capped():
    donors, known = Donors({"en": vocabulary(BIG)}), vocabulary(OWN | {"ddddd": 0.1, "local": 0.1})
    capped = shares(donors.with_names_capped(known, {"ddddd", "local"}))
    assert capped["ddddd"] < 2 * BIG["ddddd"]
    assert capped["local"] > 0.08


def test_a_name_has_a_capital_in_many_languages_and_a_noun_in_one_does_not_count(tmp_path):
    texts = dict.fromkeys(
        ["en", "fr", "it", "es", "pl", "nl"], "we saw Nairobi and the old house there today"
    )
    texts["de"] = "wir sahen Nairobi und das Haus mit Garten"
    rows = "".join(f"{tag}\t{tag}\tLatn\t20\n" for tag in texts)
    (tmp_path / "coverage.tsv").write_text(f"tag\tname\tscript\ttext_kB\n{rows}")
    (tmp_path / "own").mkdir()
    for tag, line in texts.items():
        (tmp_path / "own" / f"{tag}.txt.xz").write_bytes(lzma.compress(f"{line}\n".encode() * 500))
    levels = learn_names(tmp_path, corpus.read_entries(tmp_path), bundle.load(SHIPPED).alphabet)
    assert [word for word, level in levels.items() if name_strength(level) >= SURE_NAME] == ["nairobi"]
