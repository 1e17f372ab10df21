"""The training folder is cleaned, capped and laid out as the profiles' builder reads it."""

import random
from itertools import product

import pytest
from training.sources.output import read_counts, read_lines
from training.sources.text.speller import Speller
from training.sources.text.standard import share_cap

from langseam.profiles.building.corpus import read_entries

TRAIN = r"""
languages = { repository = "corpus", files = 'languages', steps = ["tsv"] }
held_out = [{ repository = "corpus", files = 'test' }]
steps.second = ["tsv", ["cells", 1]]
prose.flores = [{ repository = "corpus", files = 'prose/(\w+)' }]
prose.later = [{ repository = "corpus", files = 'prose/(fin)' }]
lists.subtitles = [{ reader = "ranked", repository = "corpus", files = 'list/(\w+)' }]
supplements.terms = [{ reader = "text", repository = "corpus", files = 'terms', label = "fi" }]
ranked = { repository = "corpus", files = 'list/(\w+)' }
translated_words = {}
romanised.ru = { writer = "table", letters = "к=k о=o т=t д=d а=a", styles = [""] }
[[posts.chat]]
repository = "corpus"
files = '$each'
each = "posts=fi"
steps = ["second"]
mixed_with = ["en"]
"""


def words(letters):
    return ["".join(word) for word in product(letters, repeat=5)]


def prose(letters):
    return [f"{word} {word[::-1]} {word}." for word in words(letters)[:1_500]]


FINNISH = prose("aiklu")
FILES = {
    "languages": "bcp_47_code\tiso_639_3_code\tenglish_name\nfi\tfin\tFinnish\nru\trus\tRussian\n",
    "test": FINNISH[0].upper(),
    "prose/fin": "\n".join([*FINNISH, "They said that this was the end.", "Это не финский.", "hyvÃ¤"]),
    "prose/rus_Cyrl": "\n".join(prose("котда")),
    "prose/deu": "Zu wenig Text.",
    "list/fi": "\n".join(["the", "кот", "a1", *words("aikl")]),
    "terms": "kuula kuula кот",
    "posts": "1\t@ana hyvääääää päivää https://example.com\n2\ti love this very nice\n",
}


def test_the_folder_holds_only_each_languages_own_text_and_no_test_text(gather):
    out = gather(FILES, "--only", "train", train=TRAIN) / "train"
    assert sorted(read_lines(out / "flores/fi.txt.xz")) == sorted(FINNISH[1:])
    assert not (out / "later").exists()
    assert {*read_counts(out / "subtitles/fi.tsv.xz")} == {*words("aikl")}
    assert read_counts(out / "terms/fi.tsv.xz") == {"kuula": 2}
    assert read_lines(out / "chat/fi.txt.xz") == ["hyväää päivää"]
    assert "kotda adtok kotda." in read_lines(out / "romanised/ru-Latn.txt.xz")
    assert [entry[:3] for entry in read_entries(out)] == [
        ("fi", "Finnish", "Latn"),
        ("ru", "Russian", "Cyrl"),
        ("ru-Latn", "Russian (Latin script)", "Latn"),
    ]


def test_an_earlier_folder_is_not_written_into(gather, tmp_path, capsys):
    (tmp_path / "out" / "train" / "old").mkdir(parents=True)
    with pytest.raises(SystemExit):
        gather(FILES, "--only", "train", train=TRAIN)
    assert "is not empty" in capsys.readouterr().err


def test_the_cap_that_a_small_source_leaves_goes_to_the_others_by_weight():
    shares = share_cap({"flores": 10**7, "other": 10**7, "small": 150_000})
    assert shares == {"flores": 750_000, "other": 300_000, "small": 150_000}


def test_the_speller_spells_an_unseen_word_by_its_letters():
    letters = {"ш": "sh", "а": "a", "к": "k", "о": "o"}
    examples = [(word, "".join(map(letters.get, word))) for word in map("".join, product(letters, repeat=3))]
    assert Speller(examples).spell("кошка", random.Random(0)) == "koshka"
