"""Parquet tables."""

import datetime
import io
import sys

import pyarrow
import pytest
from pyarrow import parquet

from langseam.errors import FileError
from langseam.formats.errors import ChoiceNeeded

TEXTS = ["That was a bon mot", None, "We went home early"]


def table(**columns):
    parquet.write_table(pyarrow.table(columns), file := io.BytesIO(), row_group_size=2)
    return file.getvalue()


@pytest.mark.parametrize(
    "cells",
    [
        TEXTS,
        [text and text.encode() for text in TEXTS],
        [text and text.split() for text in TEXTS],
        [{"text": text} for text in TEXTS],
        [[{"content": text}] for text in TEXTS],
    ],
)
def test_the_text_is_found_at_any_depth(read_bytes, cells):
    content = table(day=[datetime.date(2024, 3, 5)] * 3, picture=[b"\x89PNG"] * 3, post=cells)
    source = read_bytes("a.parquet", content)
    assert source.text == "That was a bon mot\nWe went home early\n" and not source.messages
    assert source.place(20) == {"row": 3}


def test_two_columns_of_text_need_a_choice(read_bytes):
    content = table(question=TEXTS, answer=TEXTS[::-1])
    with pytest.raises(ChoiceNeeded):
        read_bytes("a.parquet", content)
    assert read_bytes("a", content, column="answer").text.startswith("We went")


def test_a_marked_copy_keeps_its_columns_and_gains_four(mark_as, read_bytes):
    content = table(id=pyarrow.array([1, 2, 3], "int8"), text=TEXTS)
    copy = mark_as("a.parquet", content, {"bon mot": "fr"})
    before, after = (parquet.read_table(io.BytesIO(each)) for each in (content, copy))
    assert after.select(["id", "text"]) == before
    assert after["langseam_switches"].to_pylist() == [1, 0, 0]
    assert [(each["start"], each["language"]) for each in after["langseam_spans"][0].as_py()] == [
        (0, "en"),
        (11, "fr"),
    ]
    assert (11, 18, "fr") in read_bytes("b.parquet", copy).declared.marks


def test_texts_in_lists_cannot_be_marked(mark_as):
    with pytest.raises(FileError, match="items of lists"):
        mark_as("a.parquet", table(turns=[[{"text": TEXTS[0]}]]), {})


def test_a_damaged_or_oversized_table_is_refused(read_bytes, monkeypatch):
    with pytest.raises(FileError, match="damaged"):
        read_bytes("a.parquet", table(text=TEXTS)[:-9])
    monkeypatch.setattr("langseam.formats.corpora.tables.parquet.MAX_UNPACKED_BYTES", 10_000)
    parquet.write_table(pyarrow.table({"text": ["so it goes " * 100] * 100}), file := io.BytesIO())
    with pytest.raises(FileError, match="more than the limit"):
        read_bytes("a.parquet", file.getvalue())


def test_without_pyarrow_the_message_says_what_to_install(read_bytes, monkeypatch):
    content = table(text=TEXTS)
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(FileError, match=r"langseam\[parquet\]"):
        read_bytes("a.parquet", content)
