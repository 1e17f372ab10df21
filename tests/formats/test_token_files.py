"""Reading files with a token a line, and writing corrections into them and into treebanks."""

import csv
import io
import subprocess
import sys

import conllu
import pytest

from langseam.formats import read
from langseam.formats.corpora.tokens.token_per_line import looks_like
from langseam.formats.marking import render_marked
from langseam.result import AMBIGUOUS, MIXED, NAME


@pytest.mark.parametrize(
    ("name", "text", "labels"),
    [
        ("hash_comment.conll", "hola my friend\nque pasa bro", {"es", "en"}),
        ("lince-sa.conll", "I love la playa\nno quiero homework", {"lang1", "lang2"}),
        ("sentimix.txt", "yaar this movie bahut acchi hai\nmujhe nahi pasand the ending", {"Hin", "Eng"}),
    ],
)
def test_headers_and_numbers_are_not_tokens(faults, name, text, labels):
    source = read(faults / name)
    assert (source.text, source.messages) == (text, [])
    assert {mark.language for mark in source.declared.marks} == labels


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("#\tO\n<3\tO\n#fun\tO\n<b>\tO\nmeta\tO\n", "# <3 #fun <b> meta"),
        ("-DOCSTART- -X- O O\n\nNo NN B-NP O\n# # I-NP O\n< SYM O O\n", "No # <"),
        ("# id 7a\tdomain=en\nwe   _ O\ngo   _ O\nNew York _ B-LOC\n", "we go New York"),
        ("see\n<URL>\n#\n#fun\n<3\n", "see <URL> # #fun <3"),
        ("Word\tPOS\nAna\tNNP\n's\tPOS\n", "Ana 's"),
        ("en\tone\nen\ttwo\nen\tthree\nen\tfour\n", "one two three four"),
        ("s1\t1\thola\ns1\t2\tmy\ns1\t3\tfriend\ns2\t1\tque\ns2\t2\tpasa\n", "hola my friend\nque pasa"),
        ("post\tword\tlang\n7\ta\ten\n7\tb\ten\n7\tc\ten\n8\td\tes\n8\te\tes\n", "a b c\nd e"),
        ('sep=;\nSentence #;Word;Lang\n1;a;en\n;";";other\n\n;b;en\n2;c;es\n;d;es\n', "a ; b\nc d"),
        (
            '<?xml version="1.0"?>\n<!-- a b -->\n<text id="a>b">\n<s>\nTom\n<g/>\n&amp;\n<name>\n'
            "Ann\n</name>\n</s>\n<s>\nHi\n</s>\n</text>\n",
            "Tom & Ann\nHi",
        ),
    ],
)
def test_the_tokens_are_found_in_each_layout(read_bytes, content, text):
    source = read_bytes("a.conll", content)
    assert (source.text, source.messages) == (text, [])


def test_lemmas_and_tags_are_not_text(read_bytes):
    source = read_bytes("a.conll", "dogs\tdog\tNOUN\tB-animal\nbarked\tbark\tVERB\tO\n")
    assert (source.text, source.messages) == ("dogs barked", [])


def test_a_list_of_words_and_translations_is_read_whole_or_reported(faults):
    assert "window\tventana" in read(faults / "vocab2.txt").text
    (left_out,) = read(faults / "vocab2.txt", format="tokens").left_out
    assert (left_out.place, left_out.words) == ("column 2", 24)
    chosen = read(faults / "vocab2.txt", format="tokens", column=left_out.text_choice.options[1].value)
    assert (chosen.text[:13], chosen.messages) == ("ventana silla", [])


def test_columns_with_spaces_between_look_like_tokens_only_with_tags():
    assert looks_like("Ana NNP B-PER\nleft VBD O\n. . O\n\n" * 4)
    assert not looks_like("good morning\nthank you\nsee you\n\n" * 4)


def test_a_csv_file_of_tokens_is_read_and_marked(faults, work_by_pattern):
    source = read(faults / "tokens.csv", format="tokens")
    assert source.text == "I was going to call you last night no me dio la gana"
    copy = b"".join(render_marked(work_by_pattern(source, {"no me.*": "es"}, {"gana": "pt"}))).decode()
    rows = [*csv.DictReader(io.StringIO(copy))]
    assert [row["word"] for row in rows] == source.text.split()
    for column in ("lang", "langseam_language"):
        assert [row[column] for row in rows] == ["en"] * 8 + ["es"] * 4 + ["pt"]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("columns", [["word", "lang"], ["id", "word", "lang"]])
@pytest.mark.parametrize("token", ["New\nYork", "New\r\n\r\n# York", 'a\n"b"', "New\tYork", "\n"])
def test_a_quoted_token_may_hold_a_line_break_or_a_tab(read_bytes, mark_as, separator, columns, token):
    words = ["we", "all", "went", "to", token, "by", "bus", "on", "a", "very", "cold", "and", "wet", "day"]
    rows = [[str(number), word, "en"][-len(columns) :] for number, word in enumerate(words, 1)]
    csv.writer(file := io.StringIO(), delimiter=separator).writerows([columns, *rows])
    source = read_bytes("a.conll", file.getvalue())
    assert (source.text.split(), source.messages) == (" ".join(words).split(), [])
    assert "\n" not in source.text
    assert source.place(source.text.index("by")) == {"row": 7 + token.count("\n")}
    copy = mark_as("a.conll", file.getvalue(), {"by": "fr"})
    marked = [*csv.reader(io.StringIO(copy), delimiter=separator)][1:]
    assert [row[: len(columns)] for row in marked] == rows
    assert marked[5][-1] == "fr"


@pytest.mark.parametrize("row", ["{},O", "{}\tO", "{0}\t{0}\tO", "1,{},O", "{}"])
@pytest.mark.parametrize("text", ['say " no more "', 'say "no more"', 'say " no\nmore "', 'say " "'])
def test_quotation_marks_that_are_not_escaped_join_no_rows(read_bytes, row, text):
    sentences = ["".join(row.format(word) + "\n" for word in line.split()) for line in text.split("\n")]
    assert read_bytes("a.conll", "\n".join(sentences)).text == text


@pytest.mark.parametrize("separator", ["\t", " ", ","])
@pytest.mark.parametrize("header", ["", "word\tpos\n"])
@pytest.mark.parametrize("tag", ["fr", "qaa", NAME, MIXED, AMBIGUOUS, "zxx"])
def test_a_correction_reaches_our_earlier_column(mark_as, separator, header, tag):
    original = (header + "we\tPRP\nlike\tVBP\ntacos\tNNS\n!\tSYM\n").replace("\t", separator)
    first = mark_as("a.conll", original, {"tacos": "es"})
    assert [line.split(separator)[2:] for line in first.splitlines()[-4:]] == [
        ["en"],
        ["en"],
        ["es"],
        ["zxx"],
    ]
    second = mark_as("a.conll", first, {"we": "de"}, corrections={"tacos !": tag})
    assert second == first.replace(f"{separator}es", separator + tag)
    assert mark_as("a.conll", first, {}, replace=True) == first.replace(f"{separator}es", f"{separator}en")


@pytest.mark.parametrize(
    ("tag", "label"), [("es", "lang2"), (NAME, "ne"), ("zxx", "other"), (MIXED, MIXED), ("fr", "fr")]
)
def test_a_correction_is_spelt_as_the_files_own_labels_are(mark_as, tag, label):
    original = "I\tlang1\nlove\tlang1\ntacos\tlang1\n,\tother\nAna\tne\nmuy\tlang2\nricos\tlang2\n"
    copy = mark_as("a.conll", original, {"muy ricos|love": "es"}, corrections={"tacos ,": tag})
    rows = [line.split("\t") for line in copy.splitlines()]
    assert [row[1] for row in rows] == ["lang1", "lang1", label, "other", "ne", "lang2", "lang2"]
    assert [row[2] for row in rows] == ["en", "es", tag, "zxx", "en", "es", "es"]


TREEBANK = """\
# sent_id = 1
# text = Ben zum Termin geldim Prüfunglar.
1	Ben	ben	PRON	_	_	5	nsubj	_	CSID=TR|Lang=tr
2-3	zum	_	_	_	_	_	_	_	CSID=DE|Lang=de
2	zu	zu	ADP	_	_	4	case	_	CSID=DE|Lang=de
3	dem	der	DET	_	_	4	det	_	CSID=DE|Lang=de
4	Termin	Termin	NOUN	_	_	5	obl	_	CSID=DE|Gloss=date|Lang=de
5	geldim	gel	VERB	_	_	0	root	_	CSID=TR|Lang=tr
6	Prüfunglar	Prüfung	NOUN	_	_	5	obl	_	CSID=MIXED|Lang=qtd|SpaceAfter=No
7	.	.	PUNCT	_	_	5	punct	_	CSID=OTHER

"""


@pytest.mark.parametrize(
    ("word", "tag", "changed"),
    [
        ("Termin", "tr", {"Termin": "CSID=TR|Gloss=date|Lang=tr"}),
        ("Termin", "fr-CA", {"Termin": "CSID=FR|Gloss=date|Lang=fr"}),
        ("Termin", NAME, {"Termin": "CSID=NAME|Gloss=date"}),
        ("Termin", AMBIGUOUS, {"Termin": "CSID=AMBIGUOUS|Gloss=date"}),
        ("Termin", MIXED, {"Termin": "CSID=MIXED|Gloss=date|Lang=qtd"}),
        ("Termin", "zxx", {"Termin": "CSID=OTHER|Gloss=date"}),
        ("Prüfunglar .", "de", {"Prüfunglar": "CSID=DE|Lang=de|SpaceAfter=No"}),
        ("zum", "tr", dict.fromkeys(["zum", "zu", "dem"], "CSID=TR|Lang=tr")),
    ],
)
def test_a_correction_replaces_a_treebanks_mark_and_no_other(mark_as, word, tag, changed):
    lines = [line.split("\t") for line in TREEBANK.split("\n")]
    expected = [[*cells[:9], changed.get(cells[1], cells[9])] if cells[1:] else cells for cells in lines]
    assert mark_as("a.conllu", TREEBANK, {}, corrections={word: tag}) == "\n".join(map("\t".join, expected))


def test_a_name_can_be_corrected_again_in_a_treebank_with_only_lang(mark_as, tmp_path):
    original = TREEBANK.replace("CSID=TR|", "").replace("CSID=DE|", "").replace("CSID=MIXED|", "")
    named = mark_as("a.conllu", original, {}, corrections={"Ben": NAME})
    assert conllu.parse(named)[0][0]["misc"] == {"CSID": "NAME"}
    assert mark_as("a.conllu", named, {}) == named
    assert mark_as("a.conllu", named, {}, corrections={"Ben": "tr"}) == original
    (tmp_path / "a.conllu").write_text(named, encoding="utf-8")
    command = [sys.executable, "-m", "udtools.cli", "--lang=ud", "--level=2", tmp_path / "a.conllu"]
    assert "PASSED" in subprocess.run(command, capture_output=True, text=True).stderr
