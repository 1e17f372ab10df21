"""Which words of a file are learnt when a language is taught from it."""

import io

import docx
import pytest
from docx.oxml import OxmlElement
from docx.oxml.ns import qn

from langseam.corrections import Corrections
from langseam.errors import FileError
from langseam.formats import Source
from langseam.formats.collection import build_collection
from langseam.formats.reading import parse
from langseam.formats.teaching_text import teaching_text

ROWS = "aku\t{0}\narep\t{0}\nmeeting\t{1}\nlunga\t{0}\n"


def treebank(*words):
    return "".join(f"{n}\t{form}" + "\t_" * 7 + f"\t{misc}\n" for n, (form, misc) in enumerate(words, 1))


def chat(languages, utterance):
    header = f"@UTF8\n@Begin\n@Languages:\t{languages}\n@Participants:\tANA Adult\n"
    return f"{header}*ANA:\t{utterance} .\n@End\n"


def word_file(*runs):
    document = docx.Document()  # its template is in en-US
    paragraph = document.add_paragraph()
    for text, language in runs:
        run = paragraph.add_run(text)
        if language:
            run._r.get_or_add_rPr().append(OxmlElement("w:lang", {qn("w:val"): language}))
    document.save(content := io.BytesIO())
    return content.getvalue()


def source(name, content):
    return parse(content.encode() if isinstance(content, str) else content, name)


def learnt(tag, *sources, **options):
    return " ".join(teaching_text(tag, sources, **options).texts).replace(".", "").split()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.conll", ROWS.format("JV", "EN")),
        ("a.tsv", "text\tlang\n" + ROWS.format("Javanese", "English")),
        ("a.csv", "text,language\naku arep,jav\nmeeting,eng\nlunga,jav\n"),
        (
            "a.conllu",
            treebank(("aku", "Lang=jv"), ("arep", "Lang=jv"), ("meeting", "_"), ("lunga", "Lang=jv")),
        ),
        ("a.cha", chat("jav, eng", "aku arep meeting@s lunga")),
        ("a.cha", chat("eng, jav", "aku@s arep@s meeting lunga@s")),
        ("a.html", '<html lang="jv"><p>aku arep <i lang="en">meeting</i> lunga'),
        ("a.html", '<html lang="en"><p><i lang="jv">aku arep</i> meeting <i lang="jv-ID">lunga</i>'),
        ("a.md", '**aku** [arep](https://example.org/page) <span lang="en">meeting</span> lunga'),
        ("a.docx", word_file(("aku arep ", None), ("meeting", "en-GB"), (" lunga", None))),
    ],
    ids=lambda each: each if isinstance(each, str) and len(each) < 9 else "",
)
def test_only_the_words_with_the_label_are_learnt(name, content):
    assert learnt("jv", source(name, content)) == ["aku", "arep", "lunga"]
    assert teaching_text("jv", [source(name, content)]).messages == [
        f"{name}: passed over 1 of 4 words, which are not labelled jv"
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "aku arep"),
        ("a.docx", word_file(("aku arep", None))),
        ("a.html", '<html lang="en">aku arep'),
    ],
    ids=["text", "word", "page"],
)
def test_a_file_with_only_a_default_language_is_learnt_whole(name, content):
    assert learnt("jv", source(name, content)) == ["aku", "arep"]


def test_a_treebank_that_labels_only_its_foreign_words_gives_the_rest():
    content = treebank(("aku", "_"), ("arep", "_"), ("go", "Lang=en"), ("lunga", "_"))
    assert learnt("jv", source("a.conllu", content)) == ["aku", "arep", "lunga"]


@pytest.mark.parametrize(
    ("name", "content", "labels"),
    [
        ("a.conll", ROWS.format("lang2", "lang1"), '"lang2", "lang1"'),
        ("a.conll", ROWS.format("id", "en"), '"id", "en"'),
        ("a.tsv", "text\tlang\n" + ROWS.format("id", ""), '"id"'),
        ("a.cha", chat("eng", "we went"), '"eng"'),
        ("a.html", '<html lang="en">we <i lang="fr">aller</i>', '"en", "fr"'),
    ],
)
def test_a_file_without_the_label_is_refused(name, content, labels):
    with pytest.raises(FileError, match=f"no word is labelled jv.*{labels}"):
        teaching_text("jv", [source(name, content)])


@pytest.mark.parametrize(
    ("tag", "own", "other", "labelled"),
    [
        ("qaa", "qaa", "en", []),
        ("kpv", "kpv", "ru", []),
        ("ms", "ms", "id", []),
        ("hi-Latn", "Hin", "Eng", []),
        ("hi-Latn", "hi-Latn", "hi", []),
        ("jv", "lang2", "lang1", ["LANG2"]),
    ],
)
def test_labels_are_matched_in_any_spelling(tag, own, other, labelled):
    tokens = source("a.conll", ROWS.format(own, other))
    assert learnt(tag, tokens, labelled=labelled) == ["aku", "arep", "lunga"]


def test_each_file_of_a_collection_is_judged_by_its_own_labels():
    files = [("a.txt", source("a.txt", "omah")), ("b.conll", source("b.conll", ROWS.format("id", "en")))]
    assert learnt("jv", build_collection("folder", files)) == ["omah"]


def test_corrections_outrank_labels():
    corrections = Corrections().with_language(0, 3, "id").with_language(9, 16, "jv")
    assert learnt("jv", opened=(source("a.conll", ROWS.format("jv", "en")), corrections)) == [
        "arep",
        "meeting",
        "lunga",
    ]
    assert learnt("jv", opened=(Source("aku arep"), corrections.part(0, 8))) == ["arep"]
