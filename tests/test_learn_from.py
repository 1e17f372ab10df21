"""`learn_from`: what each kind of file teaches, and what it leaves alone."""

import json
import re
from dataclasses import replace
from itertools import product

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import langseam
from langseam import formats
from langseam.corrections import Corrections
from langseam.errors import FileError
from langseam.file_tracking import track_source
from langseam.formats.collection import build_collection
from langseam.ranges import Ranges
from langseam.review.learning_from import apply_learnt
from langseam.review.model import ReviewModel
from langseam.review.source_features import features_of
from langseam.settings import LearntFile

ROOMS = ["hall", "yard", "garden", "kitchen", "library", "stable", "cellar", "tower"]
OLD = [f"The old captain was asleep in the {room}." for room in ROOMS]
NEW = ["We met the captain at the station.", "Nobody had seen a captain there before."]


def languages_of(words, texts, results):
    return {
        next(span.language for span in result.spans if span.end > found.start())
        for text, result in zip(texts, results, strict=True)
        for found in re.finditer(rf"\b{words}\b", text)
    }


def learnt(words, texts, *files, **settings):
    return languages_of(words, texts, langseam.track_many(texts, learn_from=files, **settings))


def written(folder, name, text, encoding="utf-8"):
    (folder / name).write_text(text, encoding)
    return folder / name


def saved_work(folder, lines, words, tag, times=2):
    """Saves work on the `lines` in which the first occurrences of the `words` are corrected to `tag`."""
    work, corrections = langseam.track_file(written(folder, "old.txt", "\n".join(lines))), Corrections()
    for found in [*re.finditer(words, work.source.text)][:times]:
        corrections = corrections.with_language(*found.span(), tag)
    formats.export(replace(work, corrections=corrections), folder / "old.json")
    return folder / "old.json"


def token_file(folder, lines, labels, other="en"):
    sentences = (
        "".join(f"{word}\t{labels.get(word, other)}\n" for word in re.findall(r"\w+", line)) for line in lines
    )
    return written(folder, "old.conll", "\n".join(sentences))


def test_saved_corrections_change_that_word_in_a_new_text_and_nothing_global(tmp_path):
    old, before = saved_work(tmp_path, OLD, "captain", "fr-CA"), langseam.track_many(NEW)
    assert learnt("captain", NEW, old) == {"fr-CA"}
    assert learnt("(met|station|Nobody|seen|there)", NEW, old) == {"en"}
    assert languages_of("captain", NEW, before) == {"en"}
    assert langseam.track_many(NEW) == before == langseam.track_many(NEW, learn_from=[])


def test_one_correction_of_a_certain_word_counts_only_if_it_was_the_only_occurrence(tmp_path):
    assert learnt("captain", NEW, saved_work(tmp_path, OLD, "captain", "fr", times=1)) == {"en"}
    assert learnt("captain", NEW, saved_work(tmp_path, OLD[:1], "captain", "fr", times=1)) == {"fr"}


def test_a_corrected_phrase_changes_but_its_small_words_do_not(tmp_path):
    old = saved_work(
        tmp_path, [f"We sat in the {room}, on a roll again." for room in ROOMS], "on a roll", "fr"
    )
    texts = ["They were on a roll that night.", "She waited on a bench outside."]
    assert learnt("(on a roll|roll)", texts, old) == {"fr"}
    assert learnt("(on a bench|a bench)", texts, old) == {"en"}


@pytest.mark.parametrize(
    ("label", "tag"), [("fr", "fr"), ("French", "fr"), ("fra", "fr"), ("ne", "und-x-name")]
)
def test_the_labels_of_a_corpus_are_learnt_as_tags(tmp_path, label, tag):
    old = token_file(tmp_path, OLD * 3, {"captain": label})
    assert learnt("captain", NEW, old) == {tag}
    assert learnt("(met|station|Nobody)", NEW, old) == {"en"}


def test_numbered_labels_mean_the_languages_that_they_are_on(tmp_path):
    french = "Nous avons attendu toute la journée dans la cour"
    labels = dict.fromkeys([*french.split(), "captain"], "lang2")
    assert learnt("captain", NEW, token_file(tmp_path, [*OLD, french] * 3, labels, "lang1")) == {"fr"}


def test_a_mistake_in_many_spellings_is_found_in_words_that_were_never_labelled(tmp_path):
    stems = ["".join(each) for each in product("bdkmt", "aiu", "lnr", ["oqqa"])]
    lines = [f"They put the {stem} in the {room}." for stem in stems[1:] for room in ROOMS[:2]]
    texts = [f"We left a {stems[0]} at the station."]
    assert learnt(stems[0], texts, token_file(tmp_path, lines, dict.fromkeys(stems, "kv"))) == {"kv"}


def test_only_a_spelling_that_was_always_a_name_becomes_one(tmp_path):
    lines = [f"We met {name} in the {room}." for name in ("Lucy", "Mary", "Hope") for room in ROOMS]
    old = token_file(tmp_path, [*lines, "There is hope."], dict.fromkeys(["Lucy", "Mary", "Hope"], "ne"))
    texts = ["We met Lucy in the town, and then we met Alice and Hope there."]
    assert (learnt("Lucy", texts, old), learnt("(Alice|Hope)", texts, old)) == ({"und-x-name"}, {"en"})


def test_corrections_that_name_no_language_change_nothing(tmp_path):
    assert learnt("captain", NEW, saved_work(tmp_path, OLD, "captain", "zxx")) == {"en"}


def test_a_transcript_teaches_its_marked_words(tmp_path):
    turns = "".join(f"*ANA:\t{line.replace('captain', 'captain@s')[:-1]} .\n" for line in OLD * 3)
    head = "@UTF8\n@Begin\n@Languages:\teng, fra\n@Participants:\tANA Adult\n"
    assert learnt("captain", NEW, written(tmp_path, "old.cha", f"{head}{turns}@End\n")) == {"fr"}


def test_a_row_s_one_label_does_not_teach_away_the_switches_in_it(tmp_path):
    texts = [f"No puedo ir hoy a la casa de mi madre porque I have to work in the {room}" for room in ROOMS]
    old = written(tmp_path, "old.csv", "text,language\n" + "".join(f"{text},es\n" for text in texts * 5))
    assert learnt("(have|work)", texts, old) == {"en"}


def test_rows_that_were_given_a_wrong_language_teach_the_right_one(tmp_path):
    old = written(tmp_path, "old.csv", "text,language\n" + "".join(f"{text},nl\n" for text in OLD * 5))
    assert learnt("(captain|asleep)", OLD, old) == {"nl"}


def test_another_pair_of_languages_changes_nothing(tmp_path):
    texts = ["Wir haben gestern lange auf den Zug gewartet.", "Ich weiß nicht, ama yarın geleceğim."] * 20
    old = token_file(tmp_path, OLD * 3, {"captain": "fr", "was": "fr", "in": "fr"})
    assert langseam.track_many(texts, learn_from=old) == langseam.track_many(texts)


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("list.csv", "word,language\ncaptain,fr\nMotherboard,de\n", "utf-8-sig"),
        ("list.csv", "captain;French\r\nmotherboard;German\r\n", "cp1252"),
        ("list.csv", "captain,fr", "utf-8"),
        ("list.tsv", "captain\tfr\nbon appétit\tfr\nmall\ten\n", "utf-16"),
        ("list.txt", "CAPTAIN\tfr\nmall\ten\nwifi\ten\n", "utf-8"),
        ("list.txt", "captain fr\n", "utf-8"),
        (
            "list.jsonl",
            '{"word": "captain", "language": "fr"}\n{"word": "mall", "language": "en"}\n',
            "utf-8",
        ),
    ],
)
def test_a_word_list_is_read_as_people_write_it(tmp_path, name, text, encoding):
    assert learnt("captain", NEW, written(tmp_path, name, text, encoding)) == {"fr"}


@pytest.mark.filterwarnings("ignore:.*header")
def test_a_word_list_may_be_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in ("word", "language"), ("captain", "fr"), ("mall", "en"):
        book.active.append(row)
    book.save(tmp_path / "list.xlsx")
    assert learnt("captain", NEW, tmp_path / "list.xlsx") == {"fr"}


def test_a_list_leaves_short_words_phrases_in_part_and_ambiguous_entries_to_their_context(tmp_path):
    entries = "no\ten\nla\ten\ncasa grande\tit\ntiempo\ten\ntiempo\tpt\nvecinos\tes\n"
    texts = ["No tengo tiempo para ir a la casa de mis padres.", "Viven en una casa grande con sus hijos."]
    listed = written(tmp_path, "list.tsv", entries)
    assert learnt("(No|la|tiempo|casa de)", texts, listed) == {"es"}
    assert learnt("(casa grande|grande)", texts, listed) == {"it"}


def test_a_listed_name_needs_its_capital(tmp_path):
    texts, listed = (
        ["We hope that Rose will put a rose there."],
        written(tmp_path, "names.csv", "Rose,Name\n"),
    )
    assert (learnt("Rose", texts, listed), learnt("rose", texts, listed)) == ({"und-x-name"}, {"en"})


def test_a_list_outranks_a_corpus_in_either_order(tmp_path):
    files = token_file(tmp_path, OLD * 3, {"captain": "fr"}), written(tmp_path, "list.csv", "captain,de\n")
    assert learnt("captain", NEW, *files) == learnt("captain", NEW, *files[::-1]) == {"de"}


def test_a_file_that_has_changed_is_learnt_from_anew(tmp_path):
    for tag in ("fr", "de"):
        assert learnt("captain", NEW, written(tmp_path, "list.csv", f"captain,{tag}\n")) == {tag}


def test_labels_that_cannot_be_used_are_reported(tmp_path):
    old = token_file(tmp_path, OLD * 3, {"captain": "fr", "hall": "zzzz9"})
    with pytest.warns(UserWarning) as warned:
        assert learnt("captain", NEW, old, languages=["en", "es"]) == {"en"}
    unknown, excluded = (str(each.message) for each in warned)
    assert '"zzzz9"' in unknown and 'chosen languages, so are not learnt: "fr"' in excluded


@pytest.mark.parametrize(
    ("name", "text"),
    [("plain.txt", "captain\nmall\n"), ("empty.txt", ""), ("page.html", '<html lang="en"><p>A captain.</p>')],
)
def test_a_file_with_nothing_to_learn_is_refused(tmp_path, name, text):
    with pytest.raises(FileError, match=f"{name}: there is nothing to learn from"):
        langseam.track_many(NEW, learn_from=[written(tmp_path, name, text)])


def test_every_function_gives_the_same_languages(tmp_path):
    old = [saved_work(tmp_path, OLD, "captain", "fr")]
    assert langseam.Review(NEW, learn_from=old).results() == langseam.track_many(NEW, learn_from=old)
    assert langseam.label([["We", "met", "the", "captain", "."]], learn_from=old) == [
        ["en"] * 3 + ["fr", "zxx"]
    ]
    assert [word.language for word in langseam.words(NEW, learn_from=old)[0][2:5]] == ["en", "fr", "en"]
    work = langseam.track_file(written(tmp_path, "new.txt", NEW[0]), learn_from=old)
    assert [(NEW[0][start:end], tag) for start, end, tag in work.learnt] == [("captain ", "fr")]
    assert languages_of("captain", NEW[:1], [work.result]) == {"fr"}


def test_a_review_does_not_ask_again_and_its_answers_outrank_the_file(tmp_path):
    texts = [f"They put the old pensionnat beside the {room}, and nobody said a word." for room in ROOMS]
    texts.append("Nous avons attendu toute la journée dans la cour, mais personne n'est venu nous chercher.")

    def first_asked(review):
        return (asked := review.question()) and texts[asked.index][asked.start : asked.end]

    assert first_asked(langseam.Review(texts, sensitivity=0)) == "pensionnat"
    review = langseam.Review(
        texts, sensitivity=0, learn_from=written(tmp_path, "list.csv", "pensionnat,fr\n")
    )
    assert first_asked(review) != "pensionnat"
    for index in (0, 1):
        review.answer(langseam.Question(index, 17, 27, "fr"), "en")
    assert languages_of("pensionnat", texts, review.results()) == {"en"}


def test_a_saved_collection_teaches_the_corrections_of_each_file(tmp_path):
    files = [
        (name, formats.read(written(tmp_path, name, text)))
        for name, text in (("a.txt", OLD[1][12:]), ("b.txt", "An old captain."))
    ]
    work = track_source(build_collection("old", files), {})
    start = work.source.text.index("captain")
    formats.export(
        replace(work, corrections=Corrections.of([(start, start + 7, "fr")])), tmp_path / "old.json"
    )
    assert len(json.loads((tmp_path / "old.json").read_bytes())["files"]) == 2
    assert learnt("captain", NEW, tmp_path / "old.json") == {"fr"}


def test_without_its_file_saved_work_refits_to_the_changes_that_it_was_saved_with(tmp_path):
    saved = formats.read(saved_work(tmp_path, OLD, "captain", "fr"))
    settings = replace(
        saved.saved.settings, learn_from=(LearntFile("gone.csv", "0" * 64, (), tmp_path / "gone.csv"),)
    )
    start = saved.text.index("garden")
    # Alone, the corrections would change every "captain".
    kept = saved.saved._replace(learnt=Ranges.of([(start, start + len("garden.\n"), "de")]))
    features = apply_learnt(features_of(saved, settings), settings, kept)
    assert ReviewModel(features, kept.corrections).learnt == kept.learnt


@pytest.fixture(scope="module")
def corpus_and_list(tmp_path_factory):
    folder = tmp_path_factory.mktemp("labelled")
    corpus = token_file(folder, OLD * 3, {"captain": "fr", "tower": "ne"})
    return corpus, written(folder, "list.tsv", "old\tde\nthe hall\tes\nRose\tName\n")


@given(
    st.lists(st.lists(st.sampled_from([*OLD[0].split(), "Rose", "12", "«", "東京", "\n"])).map(" ".join)),
    st.sampled_from([{}, {"unit": "sentence"}, {"tracker": "bits"}]),
)
def test_the_spans_tile_any_texts(corpus_and_list, texts, settings):
    for text, result in zip(
        texts, langseam.track_many(texts, learn_from=corpus_and_list, **settings), strict=True
    ):
        assert "".join(text[span.start : span.end] for span in result.spans) == text
