"""Tables whose header, column or sheet is not the obvious one, and corrections in tables that have marks."""

import csv
import gzip
import json
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
import xlsxwriter

import langseam
from langseam.corrections import Corrections
from langseam.errors import FileError
from langseam.formats import Work, export, mark, read

ENGLISH, SPANISH = "I was going to call you last night", "pero se me acabó la batería del teléfono"
BOTH = f"{ENGLISH} {SPANISH}"
ADDED = ["langseam_language", "langseam_shares", "langseam_switches", "langseam_spans"]


@pytest.mark.parametrize(
    ("name", "first_row", "rows", "opening"),
    [
        ("ui.csv", 2, 8, "Open the file"),
        ("headerless.tsv", 1, 3, "pero se me"),
        ("nohead_q.csv", 1, 7, "¿Alguien sabe"),
        ("nohead_cjk.csv", 1, 7, "今天天气很好"),
        ("r-write-table.tsv", 2, 2, ENGLISH),
        ("qualtrics.csv", 4, 2, ENGLISH),
        ("nested.jsonl", 1, 6, ENGLISH),
        ("tweets-v2.jsonl", 1, 3, BOTH),
        ("chat-messages.jsonl", 1, 3, BOTH),
        ("late.jsonl", 1, 5, ENGLISH),
        ("hf-tokens.jsonl", 1, 3, BOTH),
        ("hf-tokens-id.jsonl", 1, 3, BOTH),
        ("records.json", 1, 2, BOTH),
        ("whisper.json", 1, 2, ENGLISH),
        ("posts.jsonl.gz", 1, 3, SPANISH),
    ],
)
def test_the_text_is_found_and_a_marked_copy_reads_the_same(run, faults, name, first_row, rows, opening):
    source = read(faults / name)
    numbers = source.parts.fields["row"]
    assert (numbers[0], len(numbers), source.text[: len(opening)]) == (first_row, rows, opening)
    run("mark", faults / name, "-o", name)
    assert read(name).text == source.text
    assert read(name).declared.marks
    run("mark", name, "-o", f"again-{name}")
    assert Path(f"again-{name}").read_bytes() == Path(name).read_bytes()


def test_a_row_of_data_without_a_header_is_not_lost(run):
    Path("a.csv").write_text(f"7,review,{ENGLISH}\n8,post,{SPANISH}\n9,review,{ENGLISH}\n", encoding="utf-8")
    assert read("a.csv").text.splitlines() == [ENGLISH, SPANISH, ENGLISH]
    Path("a.csv").write_text(f"hola amigo\n{SPANISH}\n{ENGLISH}\n", encoding="utf-8")
    assert "left out row 1 (2 words): it is taken for the header" in run("track", "a.csv").stderr


def test_a_column_with_few_sentences_does_not_win_over_one_with_more_words(run):
    Path("a.csv").write_text("said,remark\n" + "muy bien,\n" * 9 + "thank you,this one was hard to hear\n")
    assert 'with --column: "said", "remark"' in run("track", "a.csv", status=1).stderr


def test_a_marked_tsv_follows_its_own_quoting(run, faults):
    run("mark", faults / "r-write-table.tsv", "-o", "b.tsv")
    table = pd.read_csv("b.tsv", sep="\t")
    assert [*table.columns] == ["id", "text", *ADDED]
    assert [*map(json.loads, table.langseam_shares)] == [{"en": 1}, {"es": 1}]
    # R's read.delim drops any quote that is not doubled within quotes.
    assert '\t"{""en"": 1.0}"\t' in Path("b.tsv").read_text(encoding="utf-8")
    Path("a.tsv").write_text(f'text\tid\n{ENGLISH}, "honest\t1\n')
    run("mark", "a.tsv", "-o", "b.tsv")
    assert json.loads(pd.read_csv("b.tsv", sep="\t", quoting=csv.QUOTE_NONE).langseam_shares[0]) == {"en": 1}


def test_the_sheets_that_are_left_out_are_named(run, faults):
    assert 'left out the sheet "Mar"' in run("track", faults / "sheets.xlsx").stderr
    assert {*read(faults / "sheets.xlsx").parts.fields["sheet"]} == {"Jan", "Feb"}
    source = read(faults / "sheets.xlsx", sheet="Mar")
    assert (source.parts.fields["row"][0], source.messages) == (1, [])


@pytest.mark.parametrize("name", ["formblank.xlsx", "formcol.xlsx"])
@pytest.mark.parametrize("options", [[], ["--replace"]])
def test_formulas_without_a_result_stay(run, faults, name, options):
    run("mark", faults / name, "-o", name, *options)
    before, after = ([*openpyxl.load_workbook(path).active.values] for path in (faults / name, name))
    assert [row[:3] for row in after] == before
    assert [*after[0][3:]] == ADDED


def test_merged_cells_and_an_array_formulas_range_are_left_free(run):
    with xlsxwriter.Workbook("a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["text", ENGLISH, SPANISH])
        sheet.merge_range("B2:D2", "")
    run("mark", "a.xlsx", "-o", "b.xlsx")
    assert next(openpyxl.load_workbook("b.xlsx").active.values) == ("text", None, None, None, *ADDED)


def test_a_dotted_path_gives_a_record_for_each_item_of_a_list(run, rows):
    turns = [{"speaker": "Ana", "content": SPANISH}, {"speaker": "Bo", "content": ENGLISH, "x": {"y": "}"}}]
    Path("a.jsonl").write_text(json.dumps({"topic": "calls", "chat": {"turns": turns}}) + '\n{"chat": 1}\n')
    found = rows("track", "a.jsonl", "--column", "chat.turns.content", "--spans")
    assert [(each["row"], each["speaker"], each["language"]) for each in found] == [
        ("1", "Ana", "es"),
        ("1", "Bo", "en"),
    ]
    assert {each["topic"] for each in rows("track", "a.jsonl", "--by", "topic")} == {"calls"}
    run("mark", "a.jsonl", "-o", "b.jsonl")
    marked = json.loads(Path("b.jsonl").read_text().splitlines()[0])["chat"]["turns"]
    assert [each.pop("langseam_language") for each in marked] == ["es", "en"]
    assert [{name: each[name] for name in each if name not in ADDED} for each in marked] == turns


def test_a_list_of_strings_is_a_records_tokens_and_a_list_beside_it_their_labels(run, rows):
    record = {
        "tokens": ["New York", "es", "muy", "grande", "!"],
        "tags": ["eng", "spa", "spa", "spa", "other"],
    }
    Path("a.jsonl").write_text(json.dumps(record))
    assert [each["word"] for each in rows("track", "a.jsonl", "--words")] == record["tokens"]
    assert [mark.language for mark in read("a.jsonl").declared.marks] == ["eng", "spa", "spa", "spa", "zxx"]


def test_whispers_segments_are_timed_turns(rows, faults):
    (switch,) = rows("track", faults / "whisper.json")
    assert (switch["time"], switch["after"]) == ("00:00:03.000", "es")
    assert not read(faults / "whisper.json").messages


def test_a_list_of_bare_strings_is_read_but_cannot_be_marked(run):
    Path("a.json").write_text(json.dumps([ENGLISH, SPANISH]))
    assert read("a.json").text.splitlines() == [ENGLISH, SPANISH]
    assert "no place for marks" in run("mark", "a.json", "-o", "b.json", status=1).stderr


def test_saved_work_with_sorted_keys_is_no_table(run):
    Path("a.txt").write_text(ENGLISH)
    saved = json.loads(run("track", "a.txt", "-f", "json").stdout) | {"a": "padding " * 9000}
    Path("a.json").write_text(json.dumps(saved, sort_keys=True))
    assert read("a.json").saved


def write_table(name, texts):
    table = pd.DataFrame({"text": texts})
    writers = {
        ".csv": lambda: table.to_csv(name, index=False),
        ".tsv": lambda: table.to_csv(name, sep="\t", index=False),
        ".xlsx": lambda: table.to_excel(name, index=False),
        ".jsonl": lambda: table.to_json(name, orient="records", lines=True),
        ".json": lambda: table.to_json(name, orient="records", indent=2),
    }
    writers[Path(name).suffix]()


def with_correction(path, word, language):
    work = langseam.track_file(path)
    start = work.source.text.index(word)
    return Work(
        work.source, work.settings, work.result, Corrections.of([(start, start + len(word), language)])
    )


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".jsonl", ".json"])
def test_a_correction_reaches_a_marked_table_and_earlier_ones_stay(run, suffix):
    write_table(f"a{suffix}", ["Nous sommes rentrés à pied hier soir", BOTH])
    mark(with_correction(f"a{suffix}", "Nous ", "oc"), f"b{suffix}")
    mark(with_correction(f"b{suffix}", "night ", "cy"), f"c{suffix}")
    export(with_correction(f"c{suffix}", "teléfono", "gl"), "work.json")
    run("mark", "work.json", "-o", f"d{suffix}")
    source = read(f"d{suffix}")
    assert [(source.text[start:end].split()[0], tag) for start, end, tag in source.declared.marks] == [
        ("Nous", "oc"),
        ("sommes", "fr"),
        ("I", "en"),
        ("night", "cy"),
        ("pero", "es"),
        ("teléfono", "gl"),
    ]


def test_work_saved_when_a_row_was_missed_still_marks_its_file(run):
    Path("a.csv").write_text(f"text\n{SPANISH}\n{ENGLISH}\n", encoding="utf-8")
    export(with_correction("a.csv", "night", "cy"), "work.json")
    Path("a.csv").write_text(
        f"Où est la gare, je vous prie ?\n{SPANISH}\n{ENGLISH}\n".replace(",", ""), "utf-8"
    )
    saved = json.loads(Path("work.json").read_bytes())
    saved["source_sha256"] = read("a.csv").origin.sha256
    Path("work.json").write_text(json.dumps(saved))
    run("mark", "work.json", "-o", "b.csv")
    assert [mark.language for mark in read("b.csv").declared.marks] == ["fr", "es", "en", "cy"]


def test_a_compressed_file_is_read_as_the_file_within(run):
    subtitles = f"1\n00:00:01,000 --> 00:00:02,000\n{SPANISH}\n"
    for name, content in (("a.txt", BOTH), ("a.csv", f"text\n{BOTH}\n"), ("a.srt", subtitles)):
        Path(name).write_text(content, encoding="utf-8")
        Path(f"{name}.gz").write_bytes(gzip.compress(Path(name).read_bytes()))
        assert (read(f"{name}.gz").text, read(f"{name}.gz").kind) == (read(name).text, read(name).kind)
    run("track", "a.srt.gz", "-o", "film.json")
    run("split", "film.json", "-o", "parts")
    assert Path("parts/film.es.srt").read_text(encoding="utf-8") == subtitles
    run("track", "a.csv.gz", "-o", "work.json")
    for source, copy in (
        ("a.csv", "b.csv"),
        ("a.csv.gz", "c.csv"),
        ("a.csv.gz", "d.csv.gz"),
        ("work.json", "e.csv.gz"),
    ):
        run("mark", source, "-o", copy)
        written = Path(copy).read_bytes()
        assert (gzip.decompress(written) if copy.endswith(".gz") else written) == Path("b.csv").read_bytes()


def test_a_cut_or_oversized_compressed_file_is_refused(run):
    Path("a.csv.gz").write_bytes(gzip.compress(b"text\n" + b"we went home early\n" * 9000))
    with pytest.raises(FileError, match="unpacks to more than the limit"):
        read("a.csv.gz", max_bytes=100_000)
    Path("a.csv.gz").write_bytes(Path("a.csv.gz").read_bytes()[:-20])
    assert "damaged gzip" in run("track", "a.csv.gz", status=1).stderr
    assert "damaged gzip" in run("mark", "a.csv.gz", "-o", "b.csv", status=1).stderr
    assert not Path("b.csv").exists()


@pytest.mark.parametrize(
    ("name", "words"),
    [("tei.xml", 13), ("unit.tmx", 8), ("page.alto.xml", 8), ("mail.eml", 11), ("subs.ass", 8)],
)
def test_markup_is_known_and_read_under_any_name(rows, faults, name, words):
    Path("a.txt").write_bytes((faults / name).read_bytes())
    for path in (faults / name, "a.txt"):
        assert len(rows("track", path, "--words")) == words


@pytest.mark.parametrize(("name", "cause"), [("a.pptx", "PowerPoint"), ("a.JPG", "OCR"), ("a", "OCR")])
def test_slides_and_pictures_are_refused_by_name(run, name, cause):
    Path(name).write_bytes(b"\xff\xd8\xff\xe0")
    assert cause in run("track", name, status=1).stderr


def test_a_title_and_empty_rows_change_nothing_in_a_survey_or_a_table_without_a_header(run, faults):
    for name in ("qualtrics.csv", "headerless.tsv"):
        Path(name).write_bytes(b"Our data\n\n" + (faults / name).read_bytes().replace(b"\n", b"\n\n"))
        assert read(name).text == read(faults / name).text
        assert "left out the title above the table (2 words)" in run("track", name).stderr


def test_a_column_of_languages_is_found_under_any_name_but_answers_and_countries_are_not(run):
    for labels, declared in ((["en", "es"], ["en", "es"]), (["no", "no"], []), (["DE", "ES"], [])):
        Path("a.tsv").write_text(f"{ENGLISH}\t{labels[0]}\n{SPANISH}\t{labels[1]}\n" * 2, encoding="utf-8")
        assert [mark.language for mark in read("a.tsv").declared.marks] == declared * 2


def test_a_markdown_fence_is_no_row_and_tagged_tokens_are_known_in_a_text_file(run, faults):
    for name, format in (("headerless.tsv", None), ("tokens.csv", "tokens")):
        Path(name).write_bytes(b"```csv\n" + (faults / name).read_bytes() + b"```\n")
        assert read(name, format=format).text == read(faults / name, format=format).text
    Path("a.txt").write_text("We PRP O\nsaw VBD O\nLeeds NNP B-LOC\n. . O\n\n" * 3)
    assert read("a.txt").text.splitlines() == ["We saw Leeds ."] * 3
