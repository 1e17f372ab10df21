"""Reads and marks files with a token a line, any further columns, and an empty line after each sentence."""

import dataclasses
import html
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice, zip_longest

from langseam.boundaries import RECORD
from langseam.formats import plain
from langseam.formats.corpora.labels import NUMBERED, are_languages
from langseam.formats.corpora.tables.added_columns import LANGUAGE
from langseam.formats.corpora.tables.cells import cell_at
from langseam.formats.corpora.text_column import SAMPLE_ROWS, is_prose, name_key
from langseam.formats.corpora.tokens.comments import CommentFields, count_left_out, key_and_value
from langseam.formats.corpora.tokens.token_columns import SENTENCE_NAME
from langseam.formats.corpora.tokens.token_labels import (
    NO_LABELS,
    TokenRow,
    label_changes,
    marked_cells,
    token_mark,
)
from langseam.formats.corpora.tokens.token_lines import Row
from langseam.formats.corpora.tokens.token_table import TokenTable
from langseam.formats.errors import Unreadable
from langseam.formats.omissions import OmissionCounter
from langseam.formats.parts import FILE_LINE, NO_PARTS, Parts, TextBuilder, Value
from langseam.formats.receipt import Changes
from langseam.formats.shared.patching import Edit, marked_copy, original_text
from langseam.formats.source import Source, Work
from langseam.profiles.tags import LANGUAGE_TAG
from langseam.result import NO_LANGUAGE
from langseam.text.tokens import is_word


def read(
    content: bytes, encoding: str | None, column: str | None = None, labels: str | None = None
) -> Source:
    """Reads the tokens in `content`, with a record for each sentence. `encoding` overrides detection.

    `column` and `labels` name the columns of the tokens and of their languages, or give their numbers.
    """
    file, builder = plain.read(content, encoding), TextBuilder()
    table = TokenTable(file.text, column, labels)
    if column and is_prose(table.columns.sample[table.token]):
        raise Unreadable(f"{table.title(table.token)} has sentences, not tokens: give --as csv or --as tsv")
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    fields: dict[str, list[Value]] = {"row": [], "speaker": [], "sent_id": []}
    pair: dict[str, str] = {}  # what comments such as "# lang1 = es" say
    metadata, comment_fields = table.columns.metadata, CommentFields()
    for comments, rows in _sentences(table):
        forms = [*map(table.form, rows)]
        count_left_out(comments, forms, builder.left_out)
        pair |= {key: value for key, value in comments if NUMBERED.fullmatch(key)}
        if not column:
            _count_cells(table, rows, counts)
        tokens = [(row, form) for row, form in zip(rows, forms, strict=True) if form]
        if not tokens:
            continue
        builder.add("\n" if builder.length else "")
        builder.boundary(RECORD)
        fields["row"] += [row.number for row, _ in tokens]
        for name, value in _sentence_fields(table, comments, rows[0]).items():
            fields[name] += [value] * len(tokens)
        if not metadata:
            comment_fields.add(builder.length, comments, opens_document=False)
        for row, form in tokens:
            if metadata:
                builder.metadata.add_row(builder.length, metadata, row.cells)
            label = table.columns.label(row.cells)
            builder.token(
                html.unescape(form).strip() or form if table.lines.elements else form,
                token_mark(pair.get(label, label), form),
                "" if row is tokens[-1][0] else " ",
            )
    if not column:
        _count_other_text(table, counts, builder.left_out)
    comment_fields.copy_to(builder.metadata)
    choices = {name: value for name, value in (("column", column), ("labels", labels)) if value}
    source = Source.from_builder(builder, encoding=file.encoding, choices=choices)
    fields = {name: values for name, values in fields.items() if any(values)} | {FILE_LINE: fields["row"]}
    return dataclasses.replace(
        source, parts=Parts(source.tokens.starts, fields) if source.tokens else NO_PARTS
    )


def _sentence_fields(table: TokenTable, comments: list[tuple[str, str]], first: Row) -> dict[str, str]:
    """Returns a sentence's speaker and id, from the columns of its `first` row or else its `comments`."""
    ids = (value for key, value in comments if SENTENCE_NAME.fullmatch(key) or key == "id")
    commented = {"speaker": dict(comments).get("speaker", ""), "sent_id": next(ids, "")}
    return {
        name: value or commented[name] for name, value in table.columns.sentence_fields(first.cells).items()
    }


def _sentences(table: TokenTable) -> Iterator[tuple[list[tuple[str, str]], list[Row]]]:
    """Each sentence's rows, with the keys and values of the comments above it."""
    comments: list[tuple[str, str]] = []
    rows: list[Row] = []
    for row in table.rows():
        if row.opens and rows:
            yield comments, rows
            comments, rows = [], []
        if row.cells:
            rows.append(row)
        else:
            comments.append(key_and_value(row.line))
    yield comments, rows


def _count_cells(table: TokenTable, rows: list[Row], counts: dict[int, Counter[str]]) -> None:
    columns = [*zip_longest(*[row.cells for row in rows], fillvalue="")]
    if others := {*range(len(columns))} - {table.token, table.labels, *table.columns.dividing}:
        for index in {*others, table.token} & {*range(len(columns))}:
            counts[index].update(columns[index])


def _count_other_text(table: TokenTable, counts: dict[int, Counter[str]], left_out: OmissionCounter) -> None:
    tokens = counts.pop(table.token, Counter())
    for index, cells in counts.items():
        if table.holds_text(index, cells, tokens):
            remedy = "one column is read as the tokens, so choose another with --column"
            left_out.add(" ".join(cells.elements()), table.title(index), remedy, table.columns.text_choice())
    doubtful = [table.header] if table.header and table.has_doubtful_header else []
    for row in [*table.titles, *doubtful]:
        if not row.line.startswith("sep="):  # Excel's way to name the separator
            remedy = "if that is text, start the file with a header such as token and lang"
            left_out.add(" ".join(row.cells), "the lines taken for a header or title", remedy)


def mark(work: Work, replace: bool) -> Iterator[bytes | Changes]:
    """Yields the file of `work` with a column of tags added, unless an earlier marking added one.

    Labels that are already there stay, except on the words that the user corrected. With `replace`, the tags
    overwrite them, and no column is added to a file that has its own.
    """
    choices = work.source.choices
    table = TokenTable(original_text(work.source), choices.get("column"), choices.get("labels"))
    all_rows = [row for row in table.rows() if row.cells]
    rows = [*filter(table.form, all_rows)]
    width = max([len(table.names), *(len(row.cells) for row in rows)])
    ours = _our_column(table, rows, width)
    theirs = None if table.labels == ours else table.labels
    edits: list[Edit] = []
    if ours is None and not (replace and theirs is not None):
        ours = width
        if header := table.header:
            edits.append(_edit(table, header, {ours: LANGUAGE}))
        # A row without a token gets an empty cell, so that it stays as wide as the others.
        blank_rows = (row for row in all_rows if len(row.cells) == width and not table.form(row))
        edits += [_edit(table, row, {ours: ""}) for row in blank_rows]
    tokens = [TokenRow(table.form(row), row.cells, ours, theirs) for row in rows]
    marked = [*marked_cells(work, tokens, replace)]
    edits += [_edit(table, row, cells) for row, cells in zip(rows, marked, strict=True) if cells]
    yield marked_copy(work.source, edits)
    yield label_changes(tokens, marked)


def _our_column(table: TokenTable, rows: list[Row], width: int) -> int | None:
    """Returns the column that an earlier marking added. Without a header, only the last can be that."""
    if table.header:
        return next((index for index, name in enumerate(table.names) if name_key(name) == LANGUAGE), None)
    last = width - 1
    filled = [(row, label) for row in rows if (label := cell_at(row.cells, last).strip()) not in NO_LABELS]
    labels = Counter(label for _, label in filled)
    if last == table.token or not are_languages(labels.elements()):
        return None
    # Only langseam labels punctuation zxx. In a file without punctuation, the tags' shape must decide.
    are_tags = all(
        LANGUAGE_TAG.fullmatch(each) and each.partition("-")[0].islower() for each in labels
    ) and all(is_word(table.form(row)) for row, _ in filled)
    return last if NO_LANGUAGE in labels or are_tags else None


def _edit(table: TokenTable, row: Row, cells: dict[int, str]) -> Edit:
    return row.start, row.start + len(row.line), table.lines.with_cells(row.line, cells)


def looks_like(head: str) -> bool:
    """Returns whether a file that starts with `head` has a token a line, in sentences or with labels."""
    table = TokenTable(head)
    lines = [row.line.strip() for row in islice(table.rows(), SAMPLE_ROWS) if table.form(row)]
    if table.lines.separator == " ":  # prose has spaces too, so this takes more evidence
        return len(lines) >= 10 and len({line.count(" ") for line in lines}) == 1 and table.ends_with_tags()
    if len(lines) < 3 or sum(" " not in line for line in lines) < 0.9 * len(lines):
        return False
    if len(table.names) == 1:  # a list of words has no line that is just a stop
        return 1 < table.sentence_count <= sum(line in ".?!" for line in lines) * 2
    if (table.labels is not None and not table.header) or table.columns.is_running_text():
        return True
    return (
        table.lines.separator == "\t"
        and 1 < table.sentence_count <= len(lines) / 2
        and not table.is_word_list()
    )


def is_table_of_tokens(head: str) -> bool:
    """Returns whether the CSV or TSV file that starts with `head` has a token a row."""
    table = TokenTable(head)
    return len(table.names) > 1 and table.lines.separator != " " and table.columns.is_running_text()
