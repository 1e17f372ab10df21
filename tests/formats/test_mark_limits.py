"""The limits on a marked copy, and its receipt."""

import io
import re
from dataclasses import replace

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from langseam.errors import SettingsError
from langseam.formats import MarkLimits, mark, preview_marks, read
from langseam.formats.collection import build_collection
from langseam.formats.marking import render_marked
from langseam.formats.reading import parse
from langseam.formats.receipt import Receipt

TEXT = "It was a bon mot and then some vino tinto for all of us"
FOUND = {"bon mot": "fr", "vino tinto": "es"}


def word_file():
    document = docx.Document()
    document.add_paragraph(TEXT)
    document.save(file := io.BytesIO())
    return file.getvalue()


FILES = {
    "a.html": f'<html lang="en"><p>{TEXT}</p></html>'.encode(),
    "a.md": TEXT.encode(),
    "a.docx": word_file(),
    "a.vtt": f"WEBVTT\n\n00:01.000 --> 00:02.000\n{TEXT}\n".encode(),
    "a.xml": f'<TEI xml:lang="en"><text><p>{TEXT}</p></text></TEI>'.encode(),
    "a.csv": f"text\n{TEXT}\n".encode(),
    "a.jsonl": f'{{"text": "{TEXT}"}}\n'.encode(),
    "a.cha": f"@Begin\n@Languages:\teng, fra, spa\n*ANA:\t{TEXT} .\n@End\n".encode(),
    "a.conll": TEXT.replace(" ", "\n").encode(),
    "a.conllu": "".join(f"{n}\t{word}" + "\t_" * 8 + "\n" for n, word in enumerate(TEXT.split(), 1)).encode(),
}


def with_confidence(work, language, confidence):
    rows = work.result.rows
    rows["confidence"][rows["language"] == work.result.tags.index(language)] = confidence
    return work


def copy_and_receipt(work, replacing=False, **limits):
    return b"".join(render_marked(work, replacing, MarkLimits(**limits), receipt := Receipt())), receipt


def foreign_marks(name, content):
    source = parse(content, name)
    marks = {source.prose[start:end].strip(): language[:2] for start, end, language in source.declared.marks}
    return {word: tag for text, tag in marks.items() if tag not in ("en", "un") for word in text.split()}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("limits", [{"only": ["French"]}, {"min_confidence": 0.7}, {"reviewed": True}])
def test_each_limit_leaves_the_rest_unmarked_and_counts_it(work_by_pattern, name, limits):
    corrections = {"bon mot": "fr"} if "reviewed" in limits else {}
    work = with_confidence(work_by_pattern(parse(FILES[name], name), FOUND, corrections), "es", 0.6)
    copy, receipt = copy_and_receipt(work, **limits)
    assert foreign_marks(name, copy) == {"bon": "fr", "mot": "fr"}
    assert [count for tag, count in receipt.added.items() if tag.startswith(("fr", "es", "sp"))] == [1]
    assert receipt.withheld["es"] == 1 and not receipt.removed and not receipt.changed


@pytest.mark.parametrize(("name", "is_marked"), [("a.html", False), ("a.docx", False), ("a.csv", True)])
def test_by_default_a_doubtful_language_is_marked_only_in_a_corpus(work_by_pattern, name, is_marked):
    work = with_confidence(work_by_pattern(parse(FILES[name], name), FOUND), "es", 0.2)
    assert ("vino" in foreign_marks(name, copy_and_receipt(work)[0])) == is_marked
    assert "vino" in foreign_marks(name, copy_and_receipt(work, min_confidence=0)[0])


@pytest.mark.parametrize("evidence", ['<p lang="es">hola</p>', "<p>seguro</p>"])
def test_by_default_a_doubtful_phrase_is_marked_if_its_language_is_surely_there(work_by_pattern, evidence):
    work = work_by_pattern(parse(f"<p>{TEXT}</p>{evidence}".encode(), "a.html"), FOUND | {"seguro": "es"})
    work.result.rows["confidence"][work.result.rows["start"] == TEXT.index("vino")] = 0.2
    assert "vino" in foreign_marks("a.html", copy_and_receipt(work)[0])
    assert "vino" not in foreign_marks("a.html", copy_and_receipt(work, min_confidence=0.6)[0])


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("replacing", [False, True])
def test_marking_again_changes_nothing_but_what_is_replaced(work_by_pattern, name, replacing):
    copy, _ = copy_and_receipt(work_by_pattern(parse(FILES[name], name), FOUND))
    again = work_by_pattern(parse(copy, name), FOUND | {"vino tinto": "it"})
    receipt = copy_and_receipt(again, replacing)[1]
    assert [(after[:2], count) for (_, after), count in receipt.changes.items()] == [("it", 1)] * replacing
    assert copy_and_receipt(again, replacing, only=["fr"])[1].changes == {}


def test_a_column_that_is_added_beside_the_files_own_labels_is_counted(work_by_pattern):
    source = parse("".join(f"{word}\tlang1\n" for word in TEXT.split()).encode(), "a.conll")
    assert preview_marks(work_by_pattern(source, FOUND)).added == {"en": 3, "fr": 1, "es": 1}


def test_the_receipt_tells_added_changed_and_removed_marks(work_by_pattern):
    page = (
        '<html><p>It was <i lang="la">a</i> <b>bon</b> mot and <i lang="it">vino tinto</i> for all of us</p>'
    )
    work = work_by_pattern(parse(page.encode(), "a.html"), FOUND)
    assert preview_marks(work, replace=True).lines(is_preview=True) == [
        "Would add 1 mark: French 1",
        "Would change 1 mark: Italian to Spanish 1",
        "Would remove 1 mark: Latin 1",
        "Would set the main language of 1 file: English 1",
    ]
    copy, receipt = copy_and_receipt(work, True, only="fr")
    assert re.findall('lang="(..)"', copy.decode()) == ["en", "la", "fr", "fr", "it"]
    assert receipt.lines()[-1] == "Withheld 2 changes outside the limits: English 1, Spanish 1"


def test_a_correction_removes_a_mark_in_the_only_language_that_is_marked(work_by_pattern):
    page = '<html lang="en"><p>The <i lang="fr">classes</i> were a bon mot and <i lang="la">more</i></p>'
    work = work_by_pattern(parse(page.encode(), "a.html"), FOUND, {"classes|more": "en"})
    receipt = preview_marks(work, limits=MarkLimits(only=["fr"]))
    assert receipt.added == receipt.removed == {"fr": 1}


@given(st.lists(st.tuples(*[st.sampled_from(["en", "fr", "la"])] * 2), max_size=8), st.booleans())
def test_the_receipt_counts_what_the_copy_has(work_by_pattern, languages, replacing):
    words = [f"w{chr(97 + index)}x" for index in range(len(languages))]
    tags = (
        f'<i lang="{old}">{word}</i>'.replace(' lang="en"', "")
        for word, (old, _) in zip(words, languages, strict=True)
    )
    page = f'<html lang="en"><p>{" and then ".join(["So", *tags])}</p>'
    found = {word: new for word, (_, new) in zip(words, languages, strict=True)}
    copy, receipt = copy_and_receipt(work_by_pattern(parse(page.encode(), "a.html"), found), replacing)
    before, after = (re.findall('<i(?: lang="(..)")?>', each) for each in (page, copy.decode()))
    assert sorted(receipt.changes.elements()) == sorted(
        pair for pair in zip(before, after, strict=True) if pair[0] != pair[1]
    )


def test_the_preview_of_a_collection_is_its_receipt(work_by_pattern, tmp_path):
    names = ["a.html", "a.xml", "a.csv"]
    for name in names:
        (tmp_path / name).write_bytes(FILES[name])
    source = build_collection("site", [(name, read(tmp_path / name)) for name in names])
    work = work_by_pattern(source, FOUND)
    work = replace(
        work,
        result=source.run_tracker(work.settings),
        corrections=work_by_pattern(source, {}, FOUND).corrections,
    )
    preview = preview_marks(work, limits=(limits := MarkLimits(only=["fr"])))
    assert len([*tmp_path.iterdir()]) == 3 and preview.added["fr"] == preview.withheld["es"] == 3
    assert mark(work, tmp_path / "out", limits=limits) == preview


@pytest.mark.parametrize(
    "limits", [{"only": ["Elvish tongue"]}, {"min_confidence": 80}, {"min_confidence": float("nan")}]
)
def test_bad_limits_are_refused(limits):
    with pytest.raises(SettingsError):
        MarkLimits(**limits)
