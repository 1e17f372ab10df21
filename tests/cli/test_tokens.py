"""Marking, checking and teaching from token files on the command line: CoNLL-U, and a token a line."""

import json
import re
import subprocess
import sys
from itertools import chain
from pathlib import Path

import conllu
import pytest

import langseam
from langseam.formats import read

SENTENCES = [
    ["I", "did", "n't", "know", "that", "you", "were", "coming", "to", "New York", "!"],
    ["Vamos", "al", "mercado", "porque", "no", "tenemos", "comida", "."],
]
TREEBANK = """\
# sent_id = a1
# speaker = Ana
# text = We should really leave now.
1	We	we	PRON	_	_	4	nsubj	_	_
2	should	should	AUX	_	_	4	aux	_	Gloss=x|Ref=1
3	really	really	ADV	_	_	4	advmod	_	Lang=de
4	leave	leave	VERB	_	_	0	root	_	Lang=en
5	now	now	ADV	_	_	4	advmod	_	SpaceAfter=No
6	.	.	PUNCT	_	_	4	punct	_	_

# sent_id = a2
# speaker = Luis
# text = Vamos al mercado mañana temprano
1	Vamos	ir	VERB	_	_	0	root	_	Lang=es
2-3	al	_	_	_	_	_	_	_	_
2	a	a	ADP	_	_	4	case	_	_
3	el	el	DET	_	_	4	det	_	_
4	mercado	mercado	NOUN	_	_	1	obl	_	Lang=es-en
5	mañana	mañana	ADV	_	_	1	advmod	_	Lang=other
6	temprano	temprano	ADV	_	_	1	advmod	_	Lang=ne

"""


def languages(path):
    sentences = conllu.parse(Path(path).read_text("utf-8"))
    return " ".join((word["misc"] or {}).get("Lang", "_") for sentence in sentences for word in sentence)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_treebank_gains_only_its_languages(run, newline):
    bare = re.sub(r"Lang=\S+", "_", TREEBANK).replace("\n", newline)
    Path("a.conllu").write_bytes(bare.encode())
    run("mark", "a.conllu", "-o", "b.conllu")
    assert languages("b.conllu") == "en en en en en _ es _ es es es es es"
    marked = Path("b.conllu").read_bytes().decode()
    assert re.sub(r"Lang=\w+", "_", re.sub(r"Lang=\w+\|", "", marked)) == bare
    if newline == "\n":
        command = [sys.executable, "-m", "udtools.cli", "--lang=ud", "--level=2", "b.conllu"]
        assert "PASSED" in subprocess.run(command, capture_output=True, text=True).stderr


def test_the_treebanks_own_labels_stay_and_are_checked(run, rows):
    Path("a.conllu").write_text(TREEBANK, encoding="utf-8")
    run("mark", "a.conllu", "-o", "kept.conllu")
    run("mark", "a.conllu", "-o", "new.conllu", "--replace")
    assert languages("kept.conllu") == "en en de en en _ es _ es es es-en other ne"
    assert languages("new.conllu") == "en en en en en _ es _ es es es es es"

    found = json.loads(run("check", "a.conllu", "-f", "json").stdout)
    assert (found["letters"], found["letter_error"]) == (16, 100 * 6 / 16)  # really, leave and Vamos
    assert [(each["text"], each["declared"], each["speaker"]) for each in found["disagreements"]] == [
        ("really", "de", "Ana")
    ]
    assert re.search(r"Declared de +6 +0\n", run("check", "a.conllu").stdout)
    guessed = rows("track", "a.conllu", "--marks", "ignore")
    assert [(row["speaker"], row["kind"]) for row in guessed] == [("Luis", "between-turns")]


@pytest.mark.parametrize("name", ["a.conll", "a.tsv", "a.txt"])
def test_a_token_a_line_gains_the_labels_that_the_library_gives(run, rows, name):
    sentences = SENTENCES * 2
    original = "".join(
        "# sent_enum = 1\n" + "".join(f"{token}\tX\n" for token in each) + "\n" for each in sentences
    )
    Path(name).write_text(original, encoding="utf-8")
    run("mark", name, "-o", "out/")
    marked = Path("out", name).read_text("utf-8")
    labels = [label for each in langseam.label(sentences) for label in each]
    assert re.findall(r"\tX\t(.*)", marked) == labels
    assert re.sub(r"\tX\t.*", "\tX", marked) == original
    words = rows("track", name, "--words")
    assert [(row["word"], row["language"]) for row in words] == [*zip(chain(*sentences), labels, strict=True)]


def test_check_passes_over_labels_that_name_no_one_language(run):
    labels = (
        ["lang1"] * 7
        + ["ambiguous", "lang1", "ne", "other"]
        + ["lang2", "mixed", "lang1"]
        + ["lang2"] * 4
        + ["other"]
    )
    lines = [f"{token}\t{label}\n" for token, label in zip(chain(*SENTENCES), labels, strict=True)]
    Path("a.conll").write_text("".join([*lines[:11], "\n", *lines[11:]]), encoding="utf-8")
    found = json.loads(run("check", "a.conll", "-f", "json").stdout)
    assert [
        (each["text"], each["declared"], each["detected"], each["line"]) for each in found["disagreements"]
    ] == [("mercado", "en", "es", 15)]
    assert found["letters"] == len("IdidntknowthatyouweretoVamosmercadoporquenotenemoscomida")


@pytest.mark.parametrize(
    "content", ["apple\npear\nplum\n\nleek\nkale\n", "one\tuno\ntwo\tdos\nthree\ttres\n"]
)
def test_a_list_of_words_stays_plain_text(run, content):
    Path("a.txt").write_text(content)
    assert read("a.txt").kind == "text"


def test_teach_learns_only_the_labelled_words_and_says_what_it_left(run, home):
    Path("a.tsv").write_text(
        "token\tcateg\tgloss\naku\tL2\tI\narep\tL2\twant\nmeeting\tL1\tmeeting\n\nlunga\tL2\tgo\nomah\tL2\thouse\n"
    )
    options = ["--as", "tokens", "--labels", "categ"]
    assert '"L2", "L1"' in run("teach", "jv", "a.tsv", *options, status=1).stderr
    assert not (home / "languages" / "jv.json").exists()
    said = run("teach", "jv", "a.tsv", *options, "--labelled", "L2").stderr
    assert "passed over 1 of 5 words" in said and 'left out the column "gloss"' in said
    (text,) = json.loads((home / "languages" / "jv.json").read_text())["texts"]
    assert text.split() == ["aku", "arep", "lunga", "omah"]


def test_teach_needs_no_option_where_the_labels_name_the_language(run, home):
    Path("a.tsv").write_text("token\tlang\naku\tjv\narep\tjv\nmeeting\ten\n\nlunga\tjv\nomah\tjv\n")
    run("teach", "jv", "a.tsv")
    (text,) = json.loads((home / "languages" / "jv.json").read_text())["texts"]
    assert text.split() == ["aku", "arep", "lunga", "omah"]
