"""`track --words` gives each word its kind, its origin and who set it, in every format."""

import json

import pytest

NEWS = "Las empresas gastan cada vez más en marketing, según dijo ayer Carmen."


@pytest.fixture(autouse=True)
def news(tmp_path):
    (tmp_path / "news.txt").write_text(NEWS, "utf-8")


@pytest.mark.parametrize(("options", "language"), [((), "es"), (("--loans", "origin"), "en")])
def test_csv(rows, options, language):
    found = {row["word"]: row for row in rows("track", "news.txt", "--words", *options)}
    columns = "language", "word_kind", "origin", "set_by"
    assert [found["marketing"][name] for name in columns] == [language, "loan", "en", "tracker"]
    assert [found["Carmen"][name] for name in columns] == ["es", "name", "", "tracker"]


def test_json_has_null_for_no_origin(run):
    words = json.loads(run("track", "news.txt", "--words", "--format", "json").stdout)
    assert {word["word"]: word["origin"] for word in words if word["word_kind"] != "word"} == {
        "marketing": "en",
        "Carmen": None,
    }


def test_the_table_notes_the_kinds(run):
    table = run("track", "news.txt", "--words").stdout
    assert "marketing  (loan from English)" in table and "Carmen  (name)" in table


def test_the_new_columns_follow_a_files_own_fields(rows, tmp_path):
    (tmp_path / "posts.csv").write_text(f'id,text\n1,"{NEWS}"\n', "utf-8")
    columns = [*rows("track", "posts.csv", "--words")[0]]
    assert columns[6:8] == ["confidence", "row"] and columns[-3:] == ["word_kind", "origin", "set_by"]
