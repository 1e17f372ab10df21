"""`--by`, `--pool`, `--metadata` and the chart."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pytest

import langseam
from langseam.corrections import Corrections
from langseam.file_tracking import track_source
from langseam.formats import export, read
from langseam.formats.collection import build_collection

ENGLISH = "there was a neighbour who worked at the library"
SPANISH = "llegué con mis padres cuando tenía doce años"
POSTS = [
    ("ana", "Miami", "2024-05-31T23:10:00Z", ENGLISH),
    ("luis", "Madrid", "2024-04-02T08:00:00Z", SPANISH),
    ("ana", "Madrid", "2024-05-01T10:00:00Z", SPANISH),
    ("eva", "", "unknown", ENGLISH),
]
COLUMNS = ("user", "city", "created", "text")
SVG = "{http://www.w3.org/2000/svg}"


def write(path, text):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(text, encoding="utf-8")


def transcript(sexes, date, *utterances):
    lines = ["@UTF8", "@Begin", "@Languages:\tspa, eng"]
    lines.append("@Participants:\t" + ", ".join(f"{code} Adult" for code in sexes))
    lines += [f"@ID:\tspa, eng|test|{code}|34;|{sex}|||Adult|||" for code, sex in sexes.items()]
    lines.append(f"@Date:\t{date}")
    lines += [f"*{code}:\t{'[- eng] ' * (words == ENGLISH)}{words} ." for code, words in utterances]
    return "\n".join([*lines, "@End\n"])


@pytest.fixture(autouse=True)
def files(run):
    write("posts.csv", "".join(",".join(row) + "\n" for row in [COLUMNS, *POSTS]))
    first = transcript({"ANA": "female", "BOB": "male"}, "30-OCT-2009", ("ANA", SPANISH), ("BOB", ENGLISH))
    second = transcript({"ANA": "male", "EVA": "female"}, "02-JAN-2008", ("EVA", ENGLISH), ("ANA", ENGLISH))
    write("talks/a.cha", first)
    write("talks/b.cha", second)


def words(listed, *fields):
    """The words of each group and language, in the order of the rows."""
    return [(*(row[field] for field in fields), row["language"], int(row["words"])) for row in listed]


def labels(path):
    return [each.text for each in ElementTree.parse(path).iter(f"{SVG}text")]


def test_pooled_words_by_sex_equal_those_of_an_independent_reader(rows):
    pylangacq = pytest.importorskip("pylangacq")
    expected = Counter()
    for path in ("talks/a.cha", "talks/b.cha"):
        chat = pylangacq.read_chat(path)
        sexes = {each.code: each.sex for each in chat.participants()}
        for utterance in filter(lambda each: each.participant, chat.utterances()):
            expected[sexes[utterance.participant]] += sum(token.word.isalpha() for token in utterance.tokens)
    listed = rows("track", "talks", "--pool", "--by", "sex")
    assert {row["sex"]: int(row["total_words"]) for row in listed} == expected
    assert words(listed, "source", "sex") == [
        ("talks", "female", "en", 9),
        ("talks", "female", "es", 8),
        ("talks", "male", "en", 18),
    ]


def test_without_pooling_each_file_has_its_own_groups(rows):
    listed = rows("track", "talks", "--by", "Age", "--by", "date:year")
    assert [(Path(row["source"]).name, row["Age"], row["date:year"]) for row in listed] == [
        *[("a.cha", "34", "2009")] * 2,
        ("b.cha", "34", "2008"),
    ]


@pytest.mark.parametrize("name", ["posts.csv", "posts.jsonl", "posts.xlsx"])
def test_corrected_posts_are_grouped_from_saved_work_alone(name, rows):
    write("posts.jsonl", "".join(json.dumps(dict(zip(COLUMNS, row, strict=True))) + "\n" for row in POSTS))
    book = openpyxl.Workbook()
    for row in [COLUMNS, *POSTS]:
        book.active.append(row)
    book.save("posts.xlsx")
    work = langseam.track_file(name)
    start = work.source.text.index("library")
    export(replace(work, corrections=Corrections.of([(start, start + 8, "fr")])), "work.json")
    Path(name).unlink()
    assert words(rows("track", "work.json", "--by", "user", "--by", "city"), "user", "city") == [
        ("ana", "Miami", "en", 8),
        ("ana", "Miami", "fr", 1),
        ("ana", "Madrid", "es", 8),
        ("luis", "Madrid", "es", 8),
        ("eva", "", "en", 9),
    ]


@pytest.mark.parametrize(
    ("paths", "field"),
    [(["talks/a.cha", "talks/b.cha"], "sex"), (["empty.txt", "posts.csv", "a.txt", "b.txt"], "city")],
)
def test_a_saved_collection_gives_what_pooling_its_files_gives(paths, field, rows):
    for name, text in (("empty.txt", ""), ("a.txt", f"{ENGLISH}. {SPANISH}"), ("b.txt", SPANISH)):
        write(name, text)
    source = build_collection(f"{len(paths)} files", [(path, read(path)) for path in paths])
    export(track_source(source, {}), "work.json")
    for options in (["--by", field], ["--by", "file"], ["--phrases"]):
        assert rows("track", "work.json", *options) == rows("track", *paths, "--pool", *options)


def test_values_that_were_only_typed_differently_are_one_group(run, rows):
    write("a.csv", f"city,text\nBogotá,{SPANISH}\nBOGOTÁ.,{SPANISH}\nBogota,{SPANISH}\n")
    write("b.csv", f"city,text\n bogota\u0301,{SPANISH}\n")
    command = "track", "a.csv", "b.csv", "--pool", "--by", "city"
    assert words(rows(*command), "city") == [("Bogotá", "es", 24), ("Bogota", "es", 8)]
    assert '"BOGOTÁ." is counted as "Bogotá"' in run(*command).stderr


def test_nested_keys_of_json_are_fields(rows):
    write(
        "a.jsonl",
        "".join(json.dumps({"text": text, "user": {"name": user}}) + "\n" for user, *_, text in POSTS),
    )
    assert {row["user.name"] for row in rows("track", "a.jsonl", "--by", "user.name")} == {
        "ana",
        "luis",
        "eva",
    }


def test_months_come_in_order_and_a_value_that_is_no_date_is_named(run, rows):
    listed = rows("track", "posts.csv", "--by", "created:month")
    assert [*dict.fromkeys(row["created:month"] for row in listed)] == ["2024-04", "2024-05", ""]
    assert '"unknown"' in run("track", "posts.csv", "--by", "created:month").stderr
    assert "holds no date" in run("track", "posts.csv", "--by", "city:day", status=1).stderr


def test_a_chats_ambiguous_dates_need_their_order(run, rows):
    write(
        "chat.txt",
        "".join(f"0{day}/02/24, 10:15 - {name}: {ENGLISH}\n" for day, name in enumerate("ABAB", 1)),
    )
    assert "--date-order" in run("track", "chat.txt", "--by", "time:month", status=1).stderr
    (row,) = rows("track", "chat.txt", "--by", "time:month", "--date-order", "dmy")
    assert row["time:month"] == "2024-02"


def test_a_documents_comments_hold_for_all_its_sentences(rows):
    token = "1\tword\t_\t_\t_\t_\t0\troot\t_\tLang=en\n\n"
    comments = ["# newdoc id = d1\n# genre = news\n", "# mood = calm\n", "", "# newdoc id = d2\n"]
    write("a.conllu", "".join(each + token for each in comments))
    listed = rows("track", "a.conllu", "--sentences", "--by", "newdoc id", "--by", "genre", "--by", "mood")
    assert [(row["newdoc id"], row["genre"], row["mood"]) for row in listed] == [
        ("d1", "news", ""),
        ("d1", "news", "calm"),
        ("d1", "news", ""),
        ("d2", "", ""),
    ]


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("speaker,town\nana,Lima\nBOB,Quito\nEVA,Lima\n", {"Lima": 26, "Quito": 9}),
        ("\ufefftown;Speaker\r\nLima; ANA \r\nQuito;BOB\r\n", {"Lima": 17, "Quito": 9, "": 9}),
        ("file\ttown\na\tLima\ntalks\\b.cha\tQuito\n", {"Lima": 17, "Quito": 18}),
        ("file,speaker,town\na.cha,ANA,Lima\nb.cha,ANA,Quito\n", {"Lima": 8, "Quito": 9, "": 18}),
        ("town,age,sex\n,34,other\nLima,34,female\nQuito,34,male\n", {"Lima": 17, "Quito": 18}),
        ("sex,town\nfemale,Lima\nmale,Quito\n", {"Lima": 17, "Quito": 18}),
    ],
)
def test_a_table_of_speakers_or_files_adds_fields(table, expected, run, rows):
    write("talks/about.csv", table)
    command = "track", "talks", "--pool", "--metadata", "talks/about.csv", "--by", "town"
    assert {row["town"]: int(row["total_words"]) for row in rows(*command)} == expected
    assert ("has no row for" in run(*command).stderr) == ("" in expected)


@pytest.mark.parametrize(
    ("table", "problem"),
    [
        ("speaker,town\nANA,Lima\nANA,Quito\n", 'two rows for "ANA" differ'),
        ("speaker\nANA\n", "a column to group by"),
        ("code,town\nANA,Lima\nBOB,Quito\n", 'no field "code"'),
        ("speaker,city\nANA,Lima\n", 'choose from "city"'),
        ("", "empty"),
    ],
)
def test_a_table_that_cannot_be_matched_is_refused(table, problem, run):
    write("about.csv", table)
    assert problem in run("track", "talks/a.cha", "--metadata", "about.csv", "--by", "town", status=1).stderr


def test_a_user_who_is_not_in_the_table_keeps_their_name(rows):
    write("about.csv", "born,user\n1961,ana\n1990,luis\n")
    listed = rows("track", "posts.csv", "--metadata", "about.csv", "--by", "user", "--by", "born")
    assert {row["user"]: row["born"] for row in listed} == {"ana": "1961", "luis": "1990", "eva": ""}


def test_no_output_replaces_the_table_of_speakers(run):
    write("about.csv", table := "speaker,town\nANA,Lima\n")
    run("track", "talks", "--pool", "--metadata", "about.csv", "--by", "town", "-o", "about.csv", status=1)
    assert Path("about.csv").read_text() == table


def test_a_field_that_some_files_lack_is_blank_and_one_that_all_lack_is_refused(run, rows):
    command = "track", "talks/a.cha", "posts.csv", "--pool", "--by"
    assert {row["sex"]: row["total_words"] for row in rows(*command, "sex")} == {
        "female": "8",
        "male": "9",
        "": "34",
    }
    assert 'no such field: "posts.csv"' in run(*command, "sex").stderr
    refusal = run(*command, "gender", "-o", "a.csv", status=1).stderr
    assert '"sex"' in refusal and '"city"' in refusal and not Path("a.csv").exists()


@pytest.mark.parametrize("listing", ["--summary", "--phrases", "--sentences"])
@pytest.mark.parametrize("extension", ["csv", "json", "jsonl", "txt"])
def test_an_output_among_the_inputs_is_not_counted_by_the_next_run(listing, extension, run):
    write("talks/c.cha", transcript({"EVA": ""}, "", ("EVA", f"{SPANISH} library@s:eng")))
    pool = ["--pool"] * (listing != "--sentences")
    command = "track", "talks", listing, *pool, "--by", "sex", "--by", "age", "-o", f"talks/all.{extension}"
    run(*command)
    first = Path(command[-1]).read_bytes()
    run(*command)
    assert Path(command[-1]).read_bytes() == first


def test_json_names_each_group(run):
    groups = json.loads(run("track", "posts.csv", "--by", "user", "--by", "row", "-f", "json").stdout)
    assert [(each["by"], each["group"], each["words"]) for each in groups[:1]] == [
        (["user", "row"], ["ana", 2], 9)
    ]
    first, *_ = json.loads(run("track", "posts.csv", "--sentences", "--by", "city", "-f", "json").stdout)
    assert (first["text"], first["row"], first["city"], first["cmi"]) == (ENGLISH, 2, "Miami", 0)


def test_sentences_have_the_numbers_that_their_words_have(rows):
    write("a.txt", f"{ENGLISH}.\n\n12 34\n\n{SPANISH}.\n")
    assert [(row["sentence"], row["language"]) for row in rows("track", "a.txt", "--sentences")] == [
        ("1", "en"),
        ("", "zxx"),
        ("2", "es"),
    ]
    assert Counter(row["sentence"] for row in rows("track", "a.txt", "--words")) == {"1": 9, "2": 8}


def test_the_charts_bars_are_as_long_as_the_shares(run):
    run("track", "talks", "--pool", "--by", "sex", "-o", "talks/figure.svg")
    run("track", "talks", "--pool", "--by", "sex", "-o", "talks/figure.svg")
    bars = ElementTree.parse("talks/figure.svg").iterfind(f"{SVG}rect[{SVG}title]")
    widths = {bar[0].text.rpartition(",")[0]: float(bar.get("width")) for bar in bars}
    assert widths["female: Spanish"] / widths["male: English"] == pytest.approx(8 / 17, abs=1e-3)
    assert widths["female: English"] / widths["male: English"] == pytest.approx(9 / 17, abs=1e-3)
    assert {"female", "17 words", "Spanish", "Between turns", "5.6"} <= {*labels("talks/figure.svg")}


def test_a_chart_of_several_files_shows_each_and_labels_stay_text(run):
    write("odd.csv", f"city,text\n<b>&\x07,{ENGLISH}\n東京,{SPANISH}\n")
    run("track", "odd.csv", "posts.csv", "--by", "city", "-o", "figure.svg")
    assert {"odd.csv, <b>&\ufffd", "odd.csv, 東京", "posts.csv, city not given"} <= {*labels("figure.svg")}


def test_a_chart_of_too_many_groups_is_refused(run):
    write("many.csv", "text\n" + f"{ENGLISH}\n" * 401)
    assert "at most 400 groups" in run("track", "many.csv", "--by", "row", "-o", "a.svg", status=1).stderr
    assert not Path("a.svg").exists()


@pytest.mark.parametrize(
    "options",
    ["--words --by sex", "--spans --pool", "--metadata posts.csv", "--pool -o out/", "--words -f svg"],
)
def test_options_that_do_not_go_together_are_refused(options, run):
    run("track", "talks", *options.split(), status=2)


def test_a_phrase_is_foreign_to_the_language_with_the_most_words_and_not_the_longest_ones(rows):
    write("post.txt", "Me encanta tu skincare routine")
    assert [row["phrase"] for row in rows("track", "post.txt", "--phrases")] == ["skincare routine"]
