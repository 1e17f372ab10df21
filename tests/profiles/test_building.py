import io
import lzma
import math
import unicodedata
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from langseam.profiles import bundle, hash_table
from langseam.profiles.build import build
from langseam.profiles.building.character_model import train_character_model
from langseam.profiles.building.counting import count_list, count_text
from langseam.profiles.store import SHIPPED

SAMPLES = Path(__file__).parents[2] / "sample_texts"


@pytest.fixture(scope="module")
def alphabet():
    return bundle.load(SHIPPED).alphabet


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Straße STRASSE ﬁne ＦＩＮＥ", ["strasse", "fine"]),
        ("İstanbul ISTANBUL", ["istanbul"]),
        ("كَتَبَ كتـــب ﻛﺘﺐ", ["كتب"]),
        ("sooooo Stadt-\nrat well-known", ["so", "stadtrat", "well", "known"]),
        ("see www.example.org/a me@example.org @user snake_case C:\\temp\\x 9f86d081884c", ["see"]),
        ("雨が降るsoon", ["雨", "が", "降", "る", "soon"]),
        ("сестра́ сестрá мѣсяцъ ѓ", ["сестра", "месяцъ", "ѓ"]),
        ("3aref ma7adesh 2024", ["3aref", "ma7adesh"]),
    ],
)
def test_words_are_cut_and_folded(alphabet, text, words):
    assert list(count_text(text, alphabet)) == words


@given(st.sampled_from(["aeoâêôơưấệờữçñüİ ", "еийё ", "αάΐῷ ", "한국 ", "雨がぱ ", "কো "]).flatmap(st.text))
def test_decomposed_text_gives_the_same_words(alphabet, text):
    assert count_text(unicodedata.normalize("NFD", text), alphabet) == count_text(text, alphabet)


def test_a_word_list_is_recounted_in_our_words(alphabet):
    assert count_list({"don't": 5, "42": 9, "Don": 2}, alphabet) == {"don": 7, "t": 5}


def test_a_pruned_character_model_is_a_distribution_over_words():
    """Summing the stored weights, as the tracker does, gives probabilities that add up to 1."""
    words = ["a", "b", "ab", "ba", "aab", "bb", "abab", "bab"]
    keys, weights, _ = train_character_model(words, np.arange(1.0, 9.0), 2, (0, 6, 5, 4))
    stored = dict(zip(keys.tolist(), (weights - hash_table.GRAM_ZERO).tolist(), strict=True))

    def weight(gram):
        hashed = int(hash_table.GRAM_SEED) + (2 << 32)
        for letter in gram:
            hashed = (hashed + ord(letter)) * 0x9E3779B97F4A7C15 % 2**64
        return stored.get(hashed >> 29, 0)

    def probability(word):
        marked = f"\0{word}\0"
        grams = [
            marked[start:end] for end in range(2, len(marked) + 1) for start in range(max(end - 4, 0), end)
        ]
        return math.exp(
            (sum(map(weight, grams)) + hash_table.UNSEEN_LETTER * (len(word) + 1)) / hash_table.STEPS
        )

    total = sum(probability("".join(word)) for length in range(12) for word in product("ab", repeat=length))
    assert total == pytest.approx(1, abs=0.25)  # each weight is rounded, by up to 13%


@given(
    st.dictionaries(
        st.tuples(st.integers(0, 2**35 - 1) | st.integers(0, 9), st.integers(0, 511)),
        st.integers(0, 127),
        min_size=1,
    )
)
def test_the_table_gives_back_what_was_packed(pairs):
    postings = [key << 16 | value << 9 | place for (key, place), value in pairs.items()]
    assert sorted(hash_table.unpack(hash_table.pack(np.array(postings))).tolist()) == sorted(postings)


def test_a_folder_builds_the_same_bytes_twice(tmp_path):
    (tmp_path / "coverage.tsv").write_text(
        "tag\tname\tscript\ttext_kB\nen\tEnglish\tLatn\t20\ncy\tWelsh\tLatn\t20\n"
    )
    (tmp_path / "own").mkdir()
    (tmp_path / "own" / "en.txt.xz").write_bytes(lzma.compress((SAMPLES / "english-arabic.txt").read_bytes()))
    (tmp_path / "own" / "cy.tsv.xz").write_bytes(lzma.compress(b"mae\t900\nheddiw\t500\ntywydd\t400\n"))
    files = [io.BytesIO(), io.BytesIO()]
    for file in files:
        built = build(tmp_path)
        bundle.save(built, file)
    assert files[0].getvalue() == files[1].getvalue()
    assert [profile.tag for profile in built.header.profiles] == ["en", "cy"]
