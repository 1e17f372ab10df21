"""Reads XML of any other kind, from the elements or attributes that hold its sentences.

They take the place of a table's columns. An element is called by its name, such as "seg", and an attribute
by its element's name and its own, such as "sms@body".
"""

import dataclasses
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from langseam.boundaries import PARAGRAPH, RECORD
from langseam.formats.corpora.tables.left_out import are_metadata, count_words_in_sentences
from langseam.formats.corpora.text_column import SAMPLE_ROWS, estimate_words, is_prose, name_key, quoted_list
from langseam.formats.documents.layout import Element, Layout
from langseam.formats.documents.xml.xml_text import XmlWalker, decode
from langseam.formats.errors import TextChoice, TextOption, Unreadable, samples_of, with_text_choice
from langseam.formats.metadata import MOST_FIELDS
from langseam.formats.omissions import Omission, count_words
from langseam.formats.parts import TextBuilder
from langseam.formats.source import Source

_PARAGRAPHS = ("p", "para", "paragraph")  # any other element is a record, unrelated to the one before
_CLEAR_MAJORITY = 2 / 3  # of the words in sentences: a column that has more is read without asking
_MOST_OFFERED = 200


@dataclasses.dataclass(slots=True, eq=False)
class _Node:
    """An element, with its pieces of text and its children in order."""

    name: str
    attributes: dict[str, str]
    content: list["_Node | str"] = dataclasses.field(default_factory=list)

    @property
    def has_own_text(self) -> bool:
        return any(isinstance(each, str) and not each.isspace() for each in self.content)

    @property
    def children(self) -> list["_Node"]:
        return [each for each in self.content if isinstance(each, _Node)]

    def leaves(self) -> list["_Node"]:
        """Returns the elements in it that have no children, or else itself."""
        return [leaf for child in self.children for leaf in child.leaves()] or [self]

    def pieces(self, language: str | None) -> Iterator[tuple[str, str | None]]:
        """Yields its text in pieces, each with its `xml:lang`. `language` is the one that it inherits.

        A space is put for an empty element, and between two elements that touch.
        """
        language, follows_element = self.attributes.get("xml:lang", language), False
        for each in self.content or [" "]:
            if isinstance(each, str):
                yield each, language
            else:
                yield " " * follows_element, language
                yield from each.pieces(language)
            follows_element = isinstance(each, _Node)

    @property
    def text(self) -> str:
        return "".join([text for text, _ in self.pieces(None)])


class _Text(NamedTuple):
    """One text of a chosen column."""

    column: str
    pieces: Iterable[tuple[str, str | None]]  # as from `_Node.pieces`
    metadata: dict[str, str]  # the attributes and elements round it, by name


class _Tree(XmlWalker):
    """Builds the tree of a document under `root`, and lists its `nodes`."""

    def __init__(self) -> None:
        self.root = _Node("", {})
        self.nodes: list[_Node] = []
        self._open = [self.root]

    def on_open(self, name: str, attributes: dict[str, str], prefixed_name: str, tag_end: int) -> None:
        node = _Node(name, attributes)
        self._open[-1].content.append(node)
        self._open.append(node)
        self.nodes.append(node)

    def on_close(self) -> None:
        self._open.pop()

    def on_text(self, text: str, position: int | None) -> None:
        if text:
            self._open[-1].content.append(text)


def read(content: bytes, encoding: str | None, column: str | None = None) -> Source:
    """Reads the XML in `content`. If `encoding` is None, it is detected.

    `column` names the elements or attributes to read, with commas between. Without it, the one that clearly
    has the sentences is read, and if there is none, Unreadable offers the choice.
    """
    markup = decode(content, encoding)
    tree = _Tree().walk(markup.text)
    columns = _columns(tree.root, _text_holders(tree.nodes))
    text_choice = _text_choice(columns)
    try:
        chosen = _requested(column, tree.nodes, text_choice) if column else {_guess(columns, text_choice)}
    except Unreadable as error:
        raise with_text_choice(error, text_choice) if text_choice.options else error from None
    layout = Layout(TextBuilder(), "", Element("", None, None))
    for row, text in enumerate(_chosen_texts(tree.root, chosen, _field_names(tree.nodes, chosen), {}), 1):
        _add_text(layout, row, text)
    source = Source.from_builder(layout.builder, encoding=markup.encoding, notes=tree.notes)
    if column:
        return dataclasses.replace(source, choices={"column": column})
    return dataclasses.replace(source, left_out=tuple(_left_out(columns, chosen, text_choice)))


def _left_out(columns: dict[str, list[str]], chosen: set[str], text_choice: TextChoice) -> Iterator[Omission]:
    """Counts the words of the `columns` that are not `chosen`. As in a table, short labels do not count."""
    remedy = f"the text is taken from {quoted_list(chosen)}, unless you choose others with --column"
    for name in (name for name in columns if name not in chosen):
        counts = Counter(columns[name])
        words = (
            count_words_in_sentences(counts) if are_metadata(counts) else sum(map(count_words, columns[name]))
        )
        if words:
            yield Omission(
                f'the {"attribute" if "@" in name else "element"} "{name[:40]}"', words, remedy, text_choice
            )


def _text_holders(nodes: list[_Node]) -> set[str]:
    """Returns the names of the elements that hold text: directly, or as a row of one-word elements."""
    counts = Counter(node.name for node in nodes)
    token_rows = Counter(node.name for node in nodes if _is_row_of_tokens(node))
    holders = {node.name for node in nodes if node.has_own_text}
    return holders | {name for name, count in token_rows.items() if 2 * count >= counts[name]}


def _is_row_of_tokens(node: _Node) -> bool:
    """Whether `node` is like <s><w>We</w><w>went</w><w>home</w></s>."""
    if len(node.content) < 3:
        return False
    children = node.children
    words = Counter(each.name for each in children if each.has_own_text and len(each.text.split()) == 1)
    return max(words.values(), default=0) >= max(3, 0.6 * len(children))


def _columns(root: _Node, holders: set[str]) -> dict[str, list[str]]:
    """Returns the texts of the outermost `holders` and of the attributes outside them, by column."""
    columns: dict[str, list[str]] = defaultdict(list)
    waiting = root.children
    while waiting:
        node = waiting.pop()
        for name, value in node.attributes.items():
            columns[f"{node.name}@{name}"].append(value)
        if node.name not in holders:
            waiting += reversed(node.children)
        else:
            columns[node.name].append(node.text)
    # Most attributes are identifiers and settings, so one counts only for its sentences.
    return {
        name: texts
        for name, every in columns.items()
        if (texts := [each for each in every if estimate_words(each) >= (3 if "@" in name else 1)])
    }


def _text_choice(columns: dict[str, list[str]]) -> TextChoice:
    names = sorted(columns, key=lambda name: -sum(map(len, {*columns[name]})))[:_MOST_OFFERED]
    options = (
        TextOption(name, name, samples_of(columns[name]), is_prose(columns[name][:SAMPLE_ROWS]))
        for name in names
    )
    return TextChoice("column", tuple(options), several=True)


def _guess(columns: dict[str, list[str]], text_choice: TextChoice) -> str:
    """Returns the column that has most of the words in sentences, or most of all words if none has any.

    A text that recurs, as a label does, counts once.
    """
    if not columns:
        raise Unreadable("it holds no text")
    likely = [each.value for each in text_choice.options if each.is_likely] or [*columns]
    longest = text_choice.options[0].value
    words = Counter({name: sum(map(estimate_words, {*columns[name]})) for name in (longest, *likely)})
    ((best, most),) = words.most_common(1)
    if most > _CLEAR_MAJORITY * words.total():
        return best
    raise Unreadable(f"say which elements have the text, with --column: {quoted_list(words)}")


def _requested(column: str, nodes: list[_Node], text_choice: TextChoice) -> set[str]:
    """Returns the columns that the user named in `column`. Any element or attribute may be named."""
    names = {node.name for node in nodes}
    names |= {f"{node.name}@{name}" for node in nodes for name in node.attributes}
    chosen = set()
    for requested in map(str.strip, column.split(",")):
        found = names & {requested} or {name for name in names if name_key(name) == name_key(requested)}
        if not found:
            choices = quoted_list(each.value for each in text_choice.options)
            raise Unreadable(f'it has no element "{requested}": choose from {choices}')
        chosen |= found
    return chosen


def _field_names(nodes: list[_Node], chosen: set[str]) -> set[str]:
    """Returns the commonest names of attributes and elements that are not `chosen`, to keep as metadata."""
    counts = Counter(name for node in nodes for name in (node.name, *node.attributes))
    read = {name.rpartition("@")[2] for name in chosen}
    names = (name for name, _ in counts.most_common(MOST_FIELDS) if not name.startswith("xmlns"))
    return {*names, "xml:lang"} - read


def _chosen_texts(node: _Node, chosen: set[str], fields: set[str], outer: dict[str, str]) -> Iterator[_Text]:
    """Yields each `chosen` text in `node`, with the `fields` round it. `outer` has those above `node`."""
    metadata = outer | {name: value for name, value in node.attributes.items() if name in fields}
    for attribute, value in node.attributes.items():
        if (name := f"{node.name}@{attribute}") in chosen:
            yield _Text(name, [(value, metadata.get("xml:lang"))], metadata)
    if node.name in chosen:
        yield _Text(node.name, node.pieces(outer.get("xml:lang")), metadata)
        return
    children = node.children
    if sum(each.name in chosen for each in children) == 1:  # like a row, whose other cells are about its text
        others = (leaf for child in children if child.name not in chosen for leaf in child.leaves())
        metadata |= {each.name: each.text for each in others if each.name in fields and each.has_own_text}
    for child in children:
        yield from _chosen_texts(child, chosen, fields, metadata)


def _add_text(layout: Layout, row: int, text: _Text) -> None:
    layout.end_line(PARAGRAPH if text.column in _PARAGRAPHS else RECORD)
    layout.start_part(row=row)
    first = len(layout.runs)
    for piece, language in text.pieces:
        layout.element = Element(text.column, None, language or None)
        layout.add(piece, None)
    if len(layout.runs) > first:
        layout.builder.metadata.add(layout.runs[first].start, text.metadata)
