"""Tables with a token a row are read as tokens, and marked in place."""

import csv
import io
from collections import Counter
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest

from langseam import track_file
from langseam.formats import mark, read, summarise

SENTENCES = [
    "I was going to call you , pero no pude",
    "se me acabó la batería last night",
    "so sorry about that",
]
LABELS = ["en en en en en en other es es es", "es es es es es en en", "en en en en"]
TOKENS = [
    {
        "id": f"s{number}",
        "number": number,
        "position": position,
        "speaker": "AB"[number % 2],
        "token": token,
        "label": label,
    }
    for number, (sentence, labels) in enumerate(zip(SENTENCES, LABELS, strict=True), 1)
    for position, (token, label) in enumerate(zip(sentence.split(), labels.split(), strict=True), 1)
]
# Each column's name, and its key in TOKENS.
SHAPES = [
    {"sent": "number", "word": "token", "lang": "label"},
    {"sentence_id": "id", "token_id": "position", "token": "token"},
    {"token": "token", "label": "label", "post_id": "id"},
    {"id": "position", "form": "token", "language": "label"},
    {"Speaker": "speaker", "Word": "token"},
    {"utterance": "number", "text": "token"},
    {"satz": "number", "wort": "token", "sprache": "label"},
]
NAMES = ["a.csv", "b.csv", "a.tsv", "a.xlsx"]


def write(name, rows):
    if name.endswith(".xlsx"):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(name)
    else:
        with Path(name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, delimiter={"a.csv": ",", "b.csv": ";", "a.tsv": "\t"}[name]).writerows(rows)


def table_of(shape):
    return [[*shape], *([token[key] for key in shape.values()] for token in TOKENS)]


def cells_of(name):
    if name.endswith(".xlsx"):
        return [[*map(str, row)] for row in openpyxl.load_workbook(name).active.values]
    text = Path(name).read_text(encoding="utf-8")
    return [*csv.reader(io.StringIO(text), delimiter=next(each for each in "\t;," if each in text))]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("shape", SHAPES, ids=",".join)
def test_the_rows_are_read_as_sentences_and_gain_one_column(run, name, shape):
    write(name, table_of(shape))
    source = read(name)
    assert (source.text.splitlines(), source.messages) == (SENTENCES, [])
    run("mark", name, "-o", f"marked-{name}", "--languages", "en,es")
    run("mark", f"marked-{name}", "-o", f"again-{name}")
    marked = cells_of(f"marked-{name}")
    assert [row[:-1] for row in marked] == cells_of(name)
    assert [row[-1] for row in marked] == [
        "langseam_language",
        *" ".join(LABELS).replace("other", "zxx").split(),
    ]
    assert cells_of(f"again-{name}") == marked


@pytest.mark.parametrize("name", NAMES)
def test_a_correction_replaces_the_label_and_is_kept_when_the_copy_is_read(run, rows, name):
    write(name, table_of({"sent_id": "id", "speaker": "speaker", "token": "token", "lang": "label"}))
    work = track_file(name)
    mark(replace(work, corrections=work.corrections.with_language(0, 2, "es")), f"marked-{name}")
    assert cells_of(f"marked-{name}")[1:3] == [["s1", "B", "I", "es", "es"], ["s1", "B", "was", "en", "en"]]
    first = rows("track", f"marked-{name}", "--words")[0]
    assert [first[key] for key in ("language", "set_by", "speaker", "sent_id", "row")] == [
        "es",
        "file",
        "B",
        "s1",
        "2",
    ]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    "table",
    [
        [["word", "lang"], ["casa", "es"], ["house", "en"], ["maison", "fr"], ["Haus", "de"]],
        [["lesson", "word", "pos"], [1, "casa", "n"], [1, "perro", "n"], [1, "gato", "n"], [1, "ver", "v"]],
        [["user", "text"], [1, "yes"], [1, "sí"], [1, "yes"], [2, "no"], [2, "no"], [2, "maybe"]],
        [["post_id", "word", "text"], *([1, "casa", each] for each in SENTENCES)],
        [
            ["turn", "text"],
            *([1, each] for each in ("我今天很忙没有时间", "你明天有空的话告诉我", "好的我知道了谢谢你")),
        ],
    ],
    ids=["word list", "vocabulary", "answers", "posts", "unspaced"],
)
def test_other_tables_keep_a_record_for_each_row(run, name, table):
    write(name, table)
    source = read(name, column="word" if "text" not in table[0] else "text")
    assert len(source.boundaries.records) == len(table) - 1
    assert source.tokens is None


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("field", ["speaker", "sent", "position"])
def test_any_column_groups_the_words(run, name, field):
    shape = {"sent": "id", "speaker": "speaker", "position": "position", "token": "token", "lang": "label"}
    write(name, table_of(shape))
    groups = summarise([track_file(name)], by=[field]).groups
    found = {
        (str(key), share.language): share.words
        for (key,), each in groups.items()
        for share in each.shares
        if share.words
    }
    assert found == Counter(
        (str(each[shape[field]]), each["label"]) for each in TOKENS if each["label"] != "other"
    )


def test_a_sheet_of_tokens_is_chosen_beside_a_sheet_of_notes(run):
    write("a.xlsx", table_of(SHAPES[0]))
    book = openpyxl.load_workbook("a.xlsx")
    book.create_sheet("Read me", 0).append(["Label each word with its language."])
    book.save("a.xlsx")
    source = read("a.xlsx")
    assert source.text.splitlines() == SENTENCES
    assert 'the sheet "Read me"' in source.messages[0]
