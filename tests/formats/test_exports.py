"""Each export, read back by an independent parser."""

import csv
import io
import json
import xml.etree.ElementTree as ElementTree
from itertools import groupby
from unicodedata import normalize

import conllu
import docx
import html5lib
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from lxml import etree

from langseam.errors import FileError
from langseam.formats import EXPORTERS, Source, export, split
from langseam.formats.exporting import render
from langseam.formats.parts import Parts

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
STRETCHES = [
    ("en", "He said: <b>&amp; "),
    ("ar", "مرحبا بكم\nفي المدينة.\n"),
    ("zxx", "42 "),
    ("fr", "C'est l'été."),
]

pieces = st.text(st.characters(exclude_categories=("Cs", "Cc", "Cn")), min_size=1) | st.sampled_from(
    ["\n", "\t", "</span>", "]]>", "&lt;", "# x", '"', "a-b", ". "]
)
texts = st.lists(st.tuples(st.sampled_from(["en", "ar", "ja", "fr"]), pieces), max_size=8)


def export_bytes(work, format):
    return b"".join(render(work, format))


def by_character(stretches):
    return [(language, character) for language, text in stretches for character in text]


def rows(work, format="csv"):
    content = export_bytes(work, format)
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def page_spans(work):
    page = html5lib.HTMLParser(strict=False, namespaceHTMLElements=False).parse(export_bytes(work, "html"))
    assert {each.tag for each in page.find("body/main").iter()} <= {"main", "div", "span"}
    return page, page.findall("body/main//span")


@given(texts)
@example(STRETCHES)
def test_html_reads_back(work_of, stretches):
    _, spans = page_spans(work_of(stretches))
    assert by_character((span.get("lang"), span.text) for span in spans) == by_character(stretches)
    assert all(span.get("dir") == ("rtl" if span.get("lang") == "ar" else "ltr") for span in spans)


def test_html_has_no_text_that_its_reader_leaves_out(work_of, read_bytes):
    page = export_bytes(work_of([("en", "one two "), ("fr", "trois")]), "html")
    assert read_bytes("export.html", page).messages == []


def test_html_has_a_legend_and_starts_each_line_on_its_own_side(work_of):
    page, _ = page_spans(work_of([("en", "one two\n"), ("ar", "واحد "), ("en", "three\nfour five")]))
    assert [item.text for item in page.iter("li")] == ["English (en) 82.1%", "Arabic (ar) 17.9%"]
    blocks = [(block.get("dir"), "".join(block.itertext())) for block in page.iter("div")]
    assert blocks == [("ltr", "one two\n"), ("rtl", "واحد three\n"), ("ltr", "four five")]


def test_html_keeps_the_space_after_a_quotation_that_runs_the_other_way(work_of):
    _, spans = page_spans(work_of([("en", "one "), ("ar", "واحد "), ("en", "three")]))
    assert [span.text for span in spans] == ["one ", "واحد", " ", "three"]


@given(texts)
@example([*STRETCHES, ("en", "a\r\nb\r")])
def test_ssml_reads_back(work_of, stretches):
    speak = ElementTree.fromstring(export_bytes(work_of(stretches), "ssml"))
    assert speak.tag == "{http://www.w3.org/2001/10/synthesis}speak"
    assert by_character((each.get(XML_LANG), each.text) for each in speak) == by_character(stretches)


def test_an_ssml_mark_may_hold_quotation_marks(read_bytes, work_of):
    source = read_bytes("a.vtt", 'WEBVTT\n\n00:01.000 --> 00:02.000\n<v Jo>one</v> <v Ana "Ani">two')
    speak = ElementTree.fromstring(export_bytes(work_of([("en", source.text)], source), "ssml"))
    assert speak.findall("{*}mark")[-1].get("name").endswith('Ana "Ani"')


@given(texts)
def test_a_new_word_document_reads_back(work_of, stretches):
    paragraphs = docx.Document(io.BytesIO(export_bytes(work_of(stretches), "docx"))).paragraphs
    assert "\n".join(each.text for each in paragraphs) == "".join(text for _, text in stretches)
    runs = [
        (run.element.xpath("*/w:lang/@w:val")[0][:2], run.text) for each in paragraphs for run in each.runs
    ]
    assert by_character(runs) == [each for each in by_character(stretches) if each[1] != "\n"]


@given(texts)
@example(STRETCHES)
@example([("ar-Latn", "ana 3aref")])
def test_conllu_reads_back(work_of, stretches):
    sentences = conllu.parse(export_bytes(work_of(stretches), "conllu").decode())
    tokens = [(token["misc"] or {}, token["form"]) for sentence in sentences for token in sentence]
    solid = [each for each in by_character(stretches) if each[1].strip().strip("\u200b\ufeff")]
    expected = [(tag, each) for tag, form in solid for each in normalize("NFD", form)]
    exported = [(misc.get("Lang"), each) for misc, form in tokens for each in normalize("NFD", form)]
    assert sorted(each for _, each in exported) == sorted(each for _, each in expected)
    letters = ([pair for pair in side if pair[1].isalpha()] for side in (exported, expected))
    for (language, letter), (tag, wanted) in zip(*letters, strict=True):
        assert (language, letter) == (None if tag == "zxx" else tag, wanted)
    for sentence in sentences:
        spaced = [word["form"] + ("" if "SpaceAfter" in (word["misc"] or {}) else " ") for word in sentence]
        assert sentence.metadata["text"] == "".join(spaced).strip()


def test_conllu_sentences_and_words(work_of):
    work = work_of([("en", "Don't go, e.g. by\nbus. "), ("hi", "नमस्ते दुनिया।\n"), ("zh", "你好。再见")])
    sentences = conllu.parse(export_bytes(work, "conllu").decode())
    forms = ["|".join(word["form"] for word in sentence) for sentence in sentences]
    assert forms == ["Don't|go|,|e|.|g|.|by|bus|.", "नमस्ते|दुनिया|।", "你|好|。", "再|见"]


@given(texts)
@example(STRETCHES)
def test_json_reads_back(work_of, stretches):
    [line] = export_bytes(work_of(stretches), "jsonl").decode().splitlines()
    saved = json.loads(line)
    assert (saved["format"], saved["version"], saved["source"]) == ("langseam", 3, "sample.txt")
    spans = [(span["language"], saved["text"][span["start"] : span["end"]]) for span in saved["spans"]]
    assert by_character(spans) == by_character(stretches)
    spoken = [tag for tag, _ in groupby(tag for tag, _ in stretches if tag != "zxx")]
    assert [switch["after"] for switch in saved["switches"]] == spoken[1:]


def test_csv_of_switches_and_of_spans(work_of):
    work = work_of([("en", 'Say "hi",\n'), ("fr", "bonjour; salut")])
    assert rows(work) == [
        [
            "source",
            "offset",
            "line",
            "column",
            "before",
            "after",
            "confidence",
            "text_before",
            "text_after",
            "kind",
        ],
        ["sample.txt", "10", "2", "1", "en", "fr", "1.000", 'Say "hi",', "bonjour; salut", "within-sentence"],
    ]
    assert [row[:6] for row in rows(work, "spans")[1:]] == [
        ["sample.txt", "0", "10", "en", "1.000", 'Say "hi",'],
        ["sample.txt", "10", "24", "fr", "1.000", "bonjour; salut"],
    ]


def test_a_switch_says_its_page(work_of):
    source = Source("one deux", kind="pdf", parts=Parts.of((0, 4), page=(1, 7)))
    work = work_of([("en", "one "), ("fr", "deux")], source)
    assert [row[9] for row in rows(work)] == ["page", "7"]
    assert json.loads(export_bytes(work, "json"))["switches"][0]["page"] == 7


def test_libreoffice_finds_text_and_no_formula_in_the_csv(work_of, libreoffice, tmp_path):
    stretches = [("en", "=1+1 "), ("ar", "\t@SUM(1) مرحبا;=2+2")]
    work = work_of(stretches, Source("".join(text for _, text in stretches), name="=3+3"))
    export(work, tmp_path / "a.csv")
    folder = libreoffice("fods", tmp_path / "a.csv", options=["--infilter=CSV:44/59,34,76"])
    sheet = etree.parse(folder / "a.fods")
    assert not sheet.xpath("//@*[local-name() = 'formula']")
    cells = ["".join(cell.itertext()).strip() for cell in list(sheet.iter("{*}table-row"))[1]]
    assert [cells[0], *cells[7:9]] == ["'=3+3", "'=1+1", "'@SUM(1) مرحبا;=2+2"]


@pytest.mark.parametrize("format", EXPORTERS)
def test_forbidden_characters_break_nothing(work_of, format):
    stretches = [("en", "a\x00\x01\x0c\x1b[31m"), ("fr", "\ud800\ufffe b")]
    content = export_bytes(
        work_of(stretches, Source("a\x00\x01\x0c\x1b[31m\ud800\ufffe b", name="<\udc80\x1b>")), format
    )
    cleaned = "a\ufffd\ufffd \ufffd[31m\ufffd\ufffd b"
    if format == "docx":
        assert docx.Document(io.BytesIO(content)).paragraphs[0].text == cleaned
    elif format == "ssml":
        assert "".join(ElementTree.fromstring(content).itertext()) == cleaned
    else:
        assert "\x1b" not in content.decode()


def test_split_writes_a_file_a_language(work_of, tmp_path):
    paths = split(work_of([("en", "one "), ("fr", "deux\n"), ("en", "three")]), tmp_path / "new")
    assert {path.name: path.read_text() for path in paths} == {
        "text.en.txt": "one\nthree\n",
        "text.fr.txt": "deux\n",
    }


@pytest.mark.posix
def test_an_export_never_replaces_its_source(read_bytes, work_of, tmp_path):
    work = work_of([("en", "one")], read_bytes("a.html", "<p>one"))
    (tmp_path / "link.html").symlink_to(tmp_path / "a.html")
    for name in ("a.html", "link.html"):
        with pytest.raises(FileError, match="is an input"):
            export(work, tmp_path / name)
    assert (tmp_path / "a.html").read_text() == "<p>one"
