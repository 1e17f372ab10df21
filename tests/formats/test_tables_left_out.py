"""Each word of a table is read, or is counted as left out, or the reader asks where the text is."""

import csv
import io
import json
from contextlib import suppress
from itertools import count, product

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.comments import Comment

from langseam.formats.errors import ChoiceNeeded
from langseam.formats.reading import parse

NAMES = ["text", "Message", "title", "answer", "notes", "id", ""]


class Words:
    """Gives out nonsense words that all differ, and remembers them."""

    def __init__(self):
        self.used = []
        self._fresh = ("".join(each) for each in product("bdgkmpvz", "aiu", "lnrs", "eo", "fhjtwx", "aiu"))
        self._numbers = count()

    def cell(self, size):
        if size is None:
            return str(next(self._numbers))
        words = [next(self._fresh) for _ in range(size)]
        self.used += words
        return " ".join(words)


sizes = st.sampled_from([None, 0, 1, 2, 6, 9])


@st.composite
def tables(draw):
    """The size of a title, the header if there is one, and the size of each cell."""
    width = draw(st.integers(1, 4))
    usual = draw(st.tuples(*[sizes] * width))
    row = st.just(usual) | st.just(usual) | st.tuples(*[sizes] * width)
    header = st.none() | st.lists(st.sampled_from(NAMES), min_size=width, max_size=width, unique=True)
    # A first row of single words over columns of numbers is rightly a header, so the first two are alike.
    return draw(st.sampled_from([0, 0, 4])), draw(header), [usual, usual, *draw(st.lists(row, max_size=4))]


def filled(table, words):
    title, header, rows = table
    above = [[words.cell(title)], []] if title else []
    body = [[words.cell(size) for size in row] for row in rows]
    return [*above, *([header] if header else []), *body]


def assert_accounted_for_or_asked(content, name, words, assert_accounted_for):
    with suppress(ChoiceNeeded):
        assert_accounted_for(parse(content, name), words.used)


@settings(max_examples=300)
@given(tables(), st.sampled_from([("a.csv", ","), ("a.csv", ";"), ("a.tsv", "\t")]))
def test_delimited_tables(assert_accounted_for, table, form):
    words, file = Words(), io.StringIO()
    csv.writer(file, delimiter=form[1]).writerows(filled(table, words))
    if words.used:
        assert_accounted_for_or_asked(file.getvalue().encode(), form[0], words, assert_accounted_for)


@given(st.lists(st.tuples(tables(), st.booleans(), st.booleans()), min_size=1, max_size=3))
def test_workbooks(assert_accounted_for, sheets):
    words, book, file = Words(), openpyxl.Workbook(), io.BytesIO()
    book.active.append(["text"])
    book.active.append([words.cell(6)])
    for table, is_hidden, has_comment in sheets:
        sheet = book.create_sheet()
        for row in filled(table, words):
            sheet.append(row)
        sheet.sheet_state = "hidden" if is_hidden else "visible"
        sheet["A1"].comment = Comment(words.cell(3), "a") if has_comment else None
    book.save(file)
    assert_accounted_for_or_asked(file.getvalue(), "a.xlsx", words, assert_accounted_for)


shapes = st.recursive(
    sizes,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from([*NAMES, "7"]), inner, max_size=3)
    ),
    max_leaves=8,
)


def with_words(shape, words):
    if isinstance(shape, dict):
        return {name: with_words(inner, words) for name, inner in shape.items()}
    return [with_words(each, words) for each in shape] if isinstance(shape, list) else words.cell(shape)


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@settings(max_examples=300)
@given(
    st.lists(st.dictionaries(st.sampled_from(NAMES), shapes, min_size=1, max_size=3), min_size=1, max_size=4)
)
def test_json(assert_accounted_for, name, records):
    words = Words()
    records = with_words(records, words)
    content = json.dumps(records) if name == "a.json" else "\n".join(map(json.dumps, records))
    if words.used:
        assert_accounted_for_or_asked(content.encode(), name, words, assert_accounted_for)


def test_a_sentence_far_down_a_column_of_labels_is_counted():
    rows = ["text,label", *["we went home early,good"] * 3000, "it rained,this was typed in the wrong cell"]
    (omission,) = parse("\n".join(rows).encode(), "a.csv").left_out
    assert omission[:2] == ('the column "label"', 7)
    assert [option.value for option in omission.text_choice.options] == ["text", "label"]


def test_labels_dates_and_a_named_columns_rivals_need_no_message():
    rows = [
        f"doc{n},2024-05-0{n} 10:00,{'yes' if n % 2 else 'no way'},we went home early" for n in range(1, 7)
    ]
    assert not parse("\n".join(["id,day,label,text", *rows]).encode(), "a.csv").messages
    content = b"text,title\nwe went home early,a day in the rain\n"
    assert parse(content, "a.csv").messages and not parse(content, "a.csv", column="text").messages


@pytest.mark.parametrize("headings", ["Who,,,Score", "Who,,What,Score"])
def test_headings_over_groups_of_columns_are_a_title(headings):
    rows = "".join(f"{number},Ana,we went home early,7\n" for number in range(3))
    source = parse(f"{headings}\nid,speaker,text,score\n{rows}".encode(), "a.csv")
    assert source.text.splitlines() == ["we went home early"] * 3
    assert source.place(0) == {"speaker": "Ana", "row": 3}
    assert [each.place for each in source.left_out] == ["the title above the table"]


def test_a_code_fence_round_a_table_is_not_reported():
    source = parse(b"```csv\nid,text\n1,we went home early\n2,and so did they\n```\n", "a.csv")
    assert (source.text.splitlines(), source.messages) == (["we went home early", "and so did they"], [])
