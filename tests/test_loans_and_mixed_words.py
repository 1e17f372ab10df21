"""Loans and mixed words get their kind and origin, in the library and in every listing of words."""

import csv
import json
import unicodedata

import conllu
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import langseam
from langseam import formats
from langseam.corrections import Corrections
from langseam.formats import summarise
from langseam.formats.exports import csv_tables
from langseam.formats.source import Source, Work
from langseam.profiles.building.affixes import learn_affixes
from langseam.profiles.current import current_model
from langseam.settings import Settings
from langseam.text.codes import code_points
from langseam.text.words import WORD
from langseam.trackers.default.mixed_words.splits import affix_table, split_words

NEWS = "Las empresas gastan cada vez más en marketing, según el informe que se publicó ayer."
GERMAN = "Anna hat die Datei gestern gedownloadet und dann sofort wieder gelöscht."
MIXING_GERMAN = [
    "das war echt awkward und ich wollte nur noch weg",
    "ich bin so tired heute weil ich nicht geschlafen habe",
    "keine ahnung but I think dass er nicht kommt",
    "der film war actually ziemlich gut",
] * 3


def described(word, text, *others, **settings):
    found = langseam.words([text, *others], **settings)[0]
    return next(each[2:5] for each in found if text[each.start : each.end] == word)


@pytest.mark.parametrize(
    ("word", "text", "host", "origin"),
    [
        ("marketing", NEWS, "es", "en"),
        ("games", "Wir spielen heute abend ein paar games", "de", "en"),
        ("fête", "We all went to the village fête and came home late in the evening.", "en", "fr"),
    ],
)
def test_a_loan_stays_with_its_host_unless_the_user_counts_it_as_a_switch(word, text, host, origin):
    assert described(word, text) == (host, "loan", origin)
    assert described(word, text, loans="origin") == (origin, "loan", origin)
    assert not langseam.track(text).switches
    spans = langseam.track(text, loans="origin").spans
    assert [text[start:end].strip(" ,") for start, end, tag, _ in spans if tag != host] == [word]


def test_the_same_word_is_a_switch_in_a_collection_that_mixes_that_pair():
    assert described("games", "Wir spielen heute abend ein paar games", *MIXING_GERMAN) == (
        "en",
        "word",
        None,
    )


def test_a_loan_is_no_switch_to_an_excluded_language_or_within_the_unit():
    assert not langseam.track(NEWS, languages=["es", "fr"], loans="origin").switches
    assert not langseam.track(NEWS, unit="sentence", loans="origin").switches


def test_counting_loans_changes_no_other_word_however_long_the_text():
    text = f"{NEWS} Después llovió toda la tarde, y nadie quiso salir de casa.\n" * 400
    as_host, as_origin = (langseam.words([text], loans=loans)[0] for loans in ("host", "origin"))
    changed = [one for one, other in zip(as_host, as_origin, strict=True) if one.language != other.language]
    assert len(changed) == 400 and {each.kind for each in changed} == {"loan"}


def test_another_value_for_loans_is_refused():
    with pytest.raises(langseam.SettingsError, match="loans must be one of host, origin"):
        langseam.track(NEWS, loans="donor")


@pytest.mark.parametrize(
    ("word", "text", "host", "origin"),
    [
        ("gedownloadet", GERMAN, "de", "en"),
        ("Nag-download", "Nag-download ako ng bagong laro kahapon", "tl", "en"),
        ("di-install", "Programnya sudah ada tapi belum di-install sampai sekarang", "id", "en"),
        ("Prüfunga", "Ben bugün Prüfunga girdim ama çok zordu, das war wirklich schwer", "tr", "de"),
        ("Prüfung'a", "Ben bugün Prüfung'a girdim ama çok zordu, das war wirklich schwer", "tr", "de"),
    ],
)
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_a_mixed_word_has_the_language_of_its_affix_and_the_origin_of_its_stem(
    word, text, host, origin, form
):
    word, text = (unicodedata.normalize(form, each) for each in (word, text))
    assert described(word, text) == (host, "mixed", origin)


@pytest.mark.parametrize(
    "text",
    [
        "Die Kinder haben gestern im Garten gespielt und sind danach müde eingeschlafen.",
        "Çocuklar dün bahçede oynadıktan sonra yorgunluktan uyuyakaldılar.",
        "Lapset leikkivät eilen puutarhassa ja nukahtivat sen jälkeen väsyneinä.",
        "Дети вчера играли в саду, а потом заснули от усталости.",
        "今日は雨ですね。我们明天再说吧，没有问题。東京都庁前、北京大学生。",
    ],
)
def test_a_languages_own_inflections_are_ordinary_words(text):
    assert {word.kind for word in langseam.words([text])[0]} <= {"word", "name"}


def test_affixes_are_what_turns_one_listed_word_into_another():
    stems = ["talo", "kissa", "koira", "kirja", "pallo"]
    words = [*stems, *(stem + "lla" for stem in stems), *("epä" + stem for stem in stems), "taloksi"]
    assert learn_affixes(words) == ("epä", "lla")


@given(
    st.text("abc", min_size=1, max_size=9).filter(lambda word: not any(3 * each in word for each in "abc"))
)
def test_the_splits_are_all_those_that_a_plain_search_finds(word):
    prefixes, suffixes, model = ["a", "bc"], ["c", "ab", "cab"], current_model()
    pieces = np.zeros(1, WORD)
    pieces["end"], pieces["script"] = len(word), model.scripts.index("Latn")
    tables = affix_table(" ".join(prefixes), False), affix_table(" ".join(suffixes), True)
    _, _, stems, splits = split_words(code_points(word), pieces, np.array([[0, 1]]), *tables, model.struct[0])
    ranks = splits[["prefix_rank", "suffix_rank"]].tolist()
    found = {(word[stem["start"] : stem["end"]], *own) for stem, own in zip(stems, ranks, strict=True)}
    assert found == {
        (word[len(prefix) : len(word) - len(suffix)], prefix_rank, suffix_rank)
        for prefix_rank, prefix in enumerate(["", *prefixes])
        for suffix_rank, suffix in enumerate(["", *suffixes])
        if word.startswith(prefix) and word.endswith(suffix) and 0 < len(prefix + suffix) <= len(word) - 3
    }


def work_on(text, corrections=None):
    return Work(Source(text), Settings.of(), langseam.track(text), corrections or Corrections())


def listed(work):
    rows = csv.DictReader(b"".join(csv_tables.words(work)).decode("utf-8-sig").splitlines())
    return {row["word"]: row for row in rows}


def test_the_table_of_words_agrees_with_the_library_across_chunks():
    text = f"{GERMAN} {NEWS}\n" * 250
    rows = csv.DictReader(b"".join(csv_tables.words(work_on(text))).decode("utf-8-sig").splitlines())
    found = [(int(row["start"]), row["language"], row["word_kind"], row["origin"] or None) for row in rows]
    assert found == [(word.start, *word[2:5]) for word in langseam.words([text])[0]]
    assert {kind for _, _, kind, _ in found} >= {"word", "name", "mixed"}


@pytest.mark.parametrize(
    ("answer", "kind"), [("en", "word"), ("de", "word"), ("und-x-name", "name"), ("und-x-mixed", "mixed")]
)
def test_a_word_that_the_user_set_is_certain_and_says_so(answer, kind):
    start = GERMAN.index("gedownloadet")
    work = work_on(GERMAN, Corrections().with_language(start, start + 12, answer))
    rows = listed(work)
    assert [rows["gedownloadet"][name] for name in ("language", "word_kind", "confidence", "set_by")] == [
        answer,
        kind,
        "1.000",
        "user",
    ]
    assert rows["gestern"]["set_by"] == "tracker"
    assert not work.mixed_words


@pytest.mark.parametrize(("answer", "tag"), [("Name", "und-x-name"), ("Mixed", "und-x-mixed")])
def test_an_answer_of_name_or_mixed_teaches_that_kind(answer, tag):
    texts = [
        f"Wir haben das {thing} gestern verflurbt und nichts gesagt."
        for thing in ("Bild", "Buch", "Lied", "Heft")
    ]
    review, start = langseam.Review(texts), texts[0].index("verflurbt")
    for index in range(2):
        review.answer(langseam.Question(index, start, start + 9, "de"), answer)
    assert [span.language for span in review.results()[3].spans] == ["de", tag, "de"]


def test_a_doubtful_word_does_not_inherit_the_confidence_of_a_long_span():
    text = "We talked for hours about all that had happened since the spring, and then no quiero ir a casa."
    work = work_on(text)
    assert float(listed(work)["no"]["confidence"]) < work.result.spans[-1].confidence


def test_marks_in_markdown_do_not_move_the_kinds(tmp_path):
    (tmp_path / "a.md").write_text(f'<span lang="de">Guten Tag.</span> {GERMAN}\n', "utf-8")
    assert listed(langseam.track_file(tmp_path / "a.md"))["gedownloadet"]["word_kind"] == "mixed"


def test_conllu_has_the_kinds_and_origins(tmp_path):
    formats.export(work_on(GERMAN), tmp_path / "a.conllu")
    (sentence,) = conllu.parse((tmp_path / "a.conllu").read_text("utf-8"))
    misc = {token["form"]: token["misc"] for token in sentence}
    assert misc["Anna"] == {"Lang": "de", "WordKind": "Name"}
    assert misc["gedownloadet"] == {"Lang": "de", "OrigLang": "en", "WordKind": "Mixed"}
    assert misc["hat"] == {"Lang": "de"}


def test_the_summary_counts_mixed_words_apart():
    summary = summarise(work_on(GERMAN)).whole
    counts = {share.language: (share.words, share.stretches) for share in summary.shares}
    assert counts == {"de": (10, 1), "und-x-mixed": (1, 1)}
    assert summary.switches == 0 and summary.measures[0].value == 0


def test_saved_work_keeps_the_choice_for_loans(tmp_path):
    (tmp_path / "a.txt").write_text(NEWS, "utf-8")
    formats.export(langseam.track_file(tmp_path / "a.txt", loans="origin"), tmp_path / "a.json")
    assert json.loads((tmp_path / "a.json").read_bytes())["settings"]["loans"] == "origin"
    row = listed(langseam.track_file(tmp_path / "a.json"))["marketing"]
    assert (row["language"], row["word_kind"]) == ("en", "loan")
