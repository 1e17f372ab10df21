"""Tables give the same text however they were saved, and a marked copy keeps all that they held."""

import csv
import io
import json
import zipfile
from datetime import date
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import langseam
from langseam.formats import read

POSTS = [
    "I was going to call you last night, pero se me acabó la batería.",
    'She said "maybe"; then she left\nwithout another word to anyone.',
    "La réunion commence à neuf heures et chacun doit apporter le rapport.",
]
ROWS = [["id", "user", "text"], *([f"00{n}", "ab"[n % 2], post] for n, post in enumerate(POSTS))]
TEXT = "".join(post + "\n" for post in POSTS)
ADDED = ["langseam_language", "langseam_shares", "langseam_switches", "langseam_spans"]


def written(rows, **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue()


def parsed(path, encoding="utf-8-sig", **dialect):
    return list(csv.reader(io.StringIO(Path(path).read_bytes().decode(encoding), newline=""), **dialect))


def expected_cells():
    return [
        [
            result.language,
            pytest.approx(result.shares, abs=1e-3),
            len(result.switches),
            [
                span._asdict() | {"confidence": pytest.approx(span.confidence, abs=1e-3)}
                for span in result.spans
            ],
        ]
        for result in langseam.track_many(POSTS)
    ]


def decoded(cells):
    language, shares, switches, spans = cells
    return [language, json.loads(shares), int(switches), json.loads(spans)]


SAVED = {
    "clean": (ROWS, {}, "utf-8"),
    "semicolons in cp1252": (ROWS, {"delimiter": ";"}, "cp1252"),
    "tabs in UTF-16": (ROWS, {"delimiter": "\t"}, "utf-16"),
    "a BOM and quotes": (ROWS, {"quoting": csv.QUOTE_ALL, "lineterminator": "\n"}, "utf-8-sig"),
    "a title": ([["Posts, as of the first of May"], [], *ROWS], {}, "utf-8"),
    "a padded title": ([["Posts", "", ""], ["", "", ""], *ROWS], {"delimiter": ";"}, "utf-8"),
    "empty rows and cells": ([*ROWS[:2], [], ["", "", ""], ["9", "a", " "], ["10"], *ROWS[2:]], {}, "utf-8"),
    "another case": ([["ID", "User", " TEXT "], *ROWS[1:]], {}, "utf-8"),
    "another name": ([["", "user", "what was said"], *ROWS[1:]], {}, "utf-8"),
    "a long name": ([["Number of the post in our sample", "user", "said"], *ROWS[1:]], {}, "utf-8"),
    "one column": ([row[2:] for row in ROWS], {}, "utf-8"),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_table_is_read_and_marked_however_it_was_saved(run, form):
    rows, dialect, encoding = SAVED[form]
    Path("a.csv").write_bytes(written(rows, **dialect).encode(encoding))
    assert read("a.csv").text == TEXT

    run("mark", "a.csv", "-o", "b.csv")
    marked = parsed("b.csv", encoding, delimiter=dialect.get("delimiter", ","))
    assert [new[: len(old)] for old, new in zip(rows, marked, strict=True)] == rows
    assert [decoded(row[-4:]) for row in marked if set(row) & set(POSTS)] == expected_cells()
    assert sum(row[-4:] == ADDED for row in marked) == 1
    assert Path("b.csv").read_bytes()[:4] == Path("a.csv").read_bytes()[:4]

    # A marked table, and saved work, give the same copy.
    run("track", "a.csv", "-o", "a.json")
    for source in (["b.csv"], ["b.csv", "--replace"], ["a.json"]):
        run("mark", *source, "-o", "c.csv")
        assert Path("c.csv").read_bytes() == Path("b.csv").read_bytes()
    assert json.loads(run("check", "b.csv", "-f", "json").stdout)["letter_error"] == 0


cells = st.text('ab ,;"\r\n=0é', max_size=6)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(cells, cells), max_size=4), st.sampled_from(",;\t"), st.sampled_from([0, 1]))
def test_each_row_keeps_its_own_characters(run, rows, delimiter, quoting):
    lines = [written([row], delimiter=delimiter, quoting=quoting) for row in [("note", "text"), *rows]]
    Path("a.csv").write_bytes("".join(lines).encode())
    run("mark", "a.csv", "--column", "text", "-o", "b.csv")
    rest = Path("b.csv").read_bytes().decode()
    for line in lines:
        assert rest.startswith(line[:-2])
        added, rest = rest[len(line) - 2 :].split("\r\n", 1)
        assert len(next(csv.reader([added], delimiter=delimiter))) in (0, 5)
    assert not rest


def test_tsv_without_quoting_may_start_a_text_with_a_quote(run):
    posts = ['"Never again, he said to us', '"Yes" is what she told me', 'and this one ends in one"']
    Path("a.tsv").write_text("id\ttext\n" + "".join(f"1\t{post}\n" for post in posts))
    assert read("a.tsv").text.splitlines() == posts
    Path("a.tsv").write_text(f"id\ttext\n1\t{posts[0]}\n2\t{posts[2]}\n")
    assert read("a.tsv").text.splitlines() == posts[::2]


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (written([["question", "answer"], POSTS[:2]]), [], 'with --column: "question", "answer"'),
        (written(ROWS), ["--column", "post"], 'no column "post": choose from "id", "user", "text"'),
        (written(ROWS) + "4,a,one, two and three\n", [], "row 5 has more cells"),
        (written(ROWS) + '4,a,"never closed\n5,b,more\n', [], "row 5 has a quoted cell"),
        (written([["text", "text"], POSTS[:2]]), ["--column", "text"], "1 or 2"),
        ("\n", [], "empty"),
    ],
)
def test_a_doubtful_table_gets_a_message_and_no_copy(run, content, options, cause):
    Path("a.csv").write_text(content, encoding="utf-8", newline="")
    assert cause in run("track", "a.csv", *options, status=1).stderr
    assert cause in run("mark", "a.csv", "-o", "b.csv", *options, status=1).stderr
    assert [path.name for path in Path().iterdir()] == ["a.csv"]


def test_a_bad_byte_far_down_is_given_its_line(run):
    Path("a.csv").write_bytes(b"text\n" + "un été\n".encode() * 9000 + b"\xff\n")
    assert "line 9,002 is not valid utf-8" in run("mark", "a.csv", "-o", "b.csv", status=1).stderr


def test_no_span_or_switch_crosses_a_row(run, rows):
    Path("a.csv").write_text(written(ROWS), encoding="utf-8", newline="")
    assert [(row["row"], row["after"], row["kind"]) for row in rows("track", "a.csv")] == [
        ("2", "es", "within-sentence")
    ]
    assert [row["row"] for row in rows("track", "a.csv", "--spans")] == ["2", "2", "3", "4"]
    assert "row" not in rows("track", "a.csv", "--as", "text", "--spans")[0]
    groups = {(row["User"], row["language"]) for row in rows("track", "a.csv", "--by", "User")}
    assert groups == {("a", "en"), ("a", "es"), ("a", "fr"), ("b", "en")}
    assert read("a.csv", column="2").text == "a\nb\na\n"


def test_a_correction_goes_into_the_copy_and_an_edited_cell_stays(run):
    Path("a.csv").write_text(written(ROWS), encoding="utf-8", newline="")
    saved = json.loads(run("track", "a.csv", "-f", "json").stdout)
    saved["spans"][-1]["language"] = "oc"
    Path("a.json").write_text(json.dumps(saved))
    run("mark", "a.json", "-o", "b.csv")
    run("mark", "b.csv", "-o", "kept.csv")
    run("mark", "b.csv", "-o", "replaced.csv", "--replace")
    assert [parsed(name)[-1][3] for name in ("b.csv", "kept.csv", "replaced.csv")] == ["oc", "oc", "fr"]


def test_the_copy_is_never_the_input_nor_named_as_another_format(run):
    Path("a.csv").write_text(written(ROWS), encoding="utf-8", newline="")
    assert "is an input" in run("mark", "a.csv", "-o", "./a.csv", status=1).stderr
    assert "is an input" in run("mark", "a.csv", "-o", ".", status=1).stderr
    assert "end its name with .csv" in run("mark", "a.csv", "-o", "a.xlsx", status=1).stderr


def test_json_lines_keep_their_own_spelling(run):
    lines = [
        f'{{ "id": 1.50e{n},"text":{json.dumps(post)}, "x": {{"a": [1]}} }}' for n, post in enumerate(POSTS)
    ]
    Path("a.jsonl").write_text("\n".join([lines[0], "", '{"text": null}', "{}", *lines[1:]]))
    run("mark", "a.jsonl", "-o", "b.jsonl")
    marked = Path("b.jsonl").read_text().split("\n")
    assert all(new.startswith(old[:-2]) for old, new in zip(lines, [marked[0], *marked[4:]], strict=True))
    objects = [json.loads(line) for line in marked if line]
    assert [[each[name] for name in ADDED] for each in objects if each.get("text")] == expected_cells()
    assert [each[ADDED[0]] for each in objects[1:3]] == ["zxx", "zxx"]
    run("mark", "b.jsonl", "-o", "c.jsonl", "--replace")
    assert Path("c.jsonl").read_bytes() == Path("b.jsonl").read_bytes()
    Path("a.jsonl").write_text(lines[0] + "\n{oops\n")
    assert "line 2 is not valid JSON" in run("track", "a.jsonl", status=1).stderr


@pytest.fixture
def workbook(run):
    with xlsxwriter.Workbook("a.xlsx") as book:
        book.add_worksheet("About").write(0, 0, "These posts were gathered in the spring of last year.")
        sheet = book.add_worksheet("Posts")
        sheet.write(0, 0, "Posts")
        sheet.write_row(2, 0, [*ROWS[0], "day", "twice"])
        for number, row in enumerate(ROWS[1:], 3):
            sheet.write_row(number, 0, row)
            sheet.write_datetime(number, 3, date(2024, 5, 1), book.add_format({"num_format": "dd/mm/yy"}))
            sheet.write_formula(number, 4, "=2*21", value=42)
            sheet.write_blank(number, 6, None, book.add_format({"bold": True}))
        chart = book.add_chart({"type": "line"})
        chart.add_series({"values": "=Posts!$E$4:$E$6"})
        sheet.insert_chart("M1", chart)


def cells_of(path, **options):
    sheet = openpyxl.load_workbook(path, **options)["Posts"]
    return [[(cell.value, cell.number_format) for cell in row[:5]] for row in sheet.iter_rows()]


def test_a_workbook_gains_four_columns_and_loses_nothing(run, rows, workbook):
    assert read("a.xlsx").text == TEXT
    assert {row["day"] for row in rows("track", "a.xlsx", "--by", "day")} == {"2024-05-01"}
    run("mark", "a.xlsx", "-o", "b.xlsx")
    assert cells_of("b.xlsx") == cells_of("a.xlsx")
    assert cells_of("b.xlsx", data_only=True) == cells_of("a.xlsx", data_only=True)
    header, *body = [row[5:] for row in openpyxl.load_workbook("b.xlsx")["Posts"].values][2:]
    assert (list(header), [*map(decoded, body)]) == (ADDED, expected_cells())
    with zipfile.ZipFile("a.xlsx") as old, zipfile.ZipFile("b.xlsx") as new:
        assert [name for name in old.namelist() if old.read(name) != new.read(name)] == [
            "xl/worksheets/sheet2.xml"
        ]
    run("mark", "b.xlsx", "-o", "c.xlsx")
    assert Path("c.xlsx").read_bytes() == Path("b.xlsx").read_bytes()


def test_libreoffice_reads_the_marked_tables(run, workbook, libreoffice):
    Path("a.csv").write_text(written(ROWS), encoding="utf-8", newline="")
    run("mark", "a.xlsx", "-o", "book.xlsx")
    run("mark", "a.csv", "-o", "table.csv")
    book = libreoffice("xlsx", Path("book.xlsx").resolve()) / "book.xlsx"
    table = (
        libreoffice("xlsx", Path("table.csv").resolve(), options=["--infilter=CSV:44,34,76"]) / "table.xlsx"
    )
    for path, sheet in ((book, "Posts"), (table, "table")):
        body = [*openpyxl.load_workbook(path)[sheet].values][-3:]
        assert ([row[2] for row in body], [decoded(row[-4:]) for row in body]) == (POSTS, expected_cells())


def test_sheets_with_the_same_column_are_read_together(run, rows):
    with xlsxwriter.Workbook("a.xlsx") as book:
        for name, post in zip(("May", "June"), POSTS[1:], strict=True):
            book.add_worksheet(name).write_column(0, 0, ["Text", post])
    assert [(row["sheet"], row["language"]) for row in rows("track", "a.xlsx", "--spans")] == [
        ("May", "en"),
        ("June", "fr"),
    ]
    assert read("a.xlsx", sheet="june").text == POSTS[2] + "\n"
    assert 'choose from "May", "June"' in run("track", "a.xlsx", "--sheet", "July", status=1).stderr


def test_a_workbook_past_the_limit_is_refused_before_it_is_parsed(run, workbook, monkeypatch):
    monkeypatch.setattr("langseam.formats.shared.archive.MAX_MARKUP_BYTES", 1_000_000)
    monkeypatch.delattr(openpyxl, "load_workbook")
    with zipfile.ZipFile("a.xlsx", "a", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/more.xml", b" " * 2_000_000)
    assert "more than the limit" in run("track", "a.xlsx", status=1).stderr


def test_an_empty_column_of_text_is_still_chosen_over_one_of_names(run):
    Path("a.csv").write_text("user,text\nana,\nluis,\n")
    assert read("a.csv").text == ""


def test_check_passes_over_a_folders_unlabelled_tables(run):
    Path("site").mkdir()
    Path("site/a.csv").write_text(written(ROWS), encoding="utf-8", newline="")
    Path("site/style.css").write_text("p { color: red }")
    assert "no file in this folder has" in run("check", "site", status=1).stderr
    assert "no language marks" in run("check", "site/a.csv", status=1).stderr
    labelled = [["text", "Language"], [POSTS[1], "English"], [POSTS[2], "eng"], [POSTS[0], "mixed"]]
    Path("site/b.csv").write_text(written(labelled), encoding="utf-8", newline="")
    (found,) = json.loads(run("check", "site", "-f", "json").stdout)
    assert [(each["row"], each["detected"]) for each in found["disagreements"]] == [(3, "fr")]


def test_a_workbooks_filled_cells_stay_under_a_header_in_another_case(run):
    with xlsxwriter.Workbook("a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["text", "Langseam_Language"])
        sheet.write_row(1, 0, [POSTS[2], "mine"])
    for options, language in (([], "mine"), (["--replace"], "fr")):
        run("mark", "a.xlsx", "-o", "b.xlsx", *options)
        assert [*openpyxl.load_workbook("b.xlsx").active.values][1][1:4] == (language, '{"fr": 1.0}', 0)


@pytest.mark.parametrize("cores", [1, 2])
def test_each_row_of_a_long_table_gets_its_own_cells(run, monkeypatch, cores):
    monkeypatch.setattr("langseam.runtime.processes.cores", lambda: cores)
    texts = [["", *POSTS, " "][number * number % 7 % 5] for number in range(9000)] + [""] * 3
    Path("a.csv").write_text(written([["id", "text"], *enumerate(texts)]), encoding="utf-8", newline="")
    run("mark", "a.csv", "-o", "b.csv")
    results = iter(langseam.track_many(filter(str.strip, texts)))
    for text, row in zip(texts, parsed("b.csv")[1:], strict=True):
        spans = [span[:3] for span in next(results).spans] if text.strip() else []
        assert (row[1], [tuple(each.values())[:3] for each in json.loads(row[-1])]) == (text, spans)


def test_a_bad_row_far_down_leaves_no_copy(run, monkeypatch):
    monkeypatch.setattr("langseam.runtime.processes.cores", lambda: 2)
    rows = [ROWS[0], *ROWS[1:] * 3000, ["1", "a", "b", "one too many"]]
    Path("a.csv").write_text(written(rows), encoding="utf-8", newline="")
    assert "row 9,002 has more cells" in run("mark", "a.csv", "-o", "b.csv", status=1).stderr
    assert not Path("b.csv").exists()


def test_a_marked_table_with_spaces_after_its_commas_reads_as_it_did(run):
    Path("a.csv").write_text(f'id, text\n1, "{POSTS[0]}"\n2, {POSTS[2]}\n', encoding="utf-8")
    run("mark", "a.csv", "-o", "b.csv")
    assert read("b.csv").text == read("a.csv").text == f"{POSTS[0]}\n{POSTS[2]}\n"
    assert [mark.language for mark in read("b.csv").declared.marks] == ["en", "es", "fr"]
