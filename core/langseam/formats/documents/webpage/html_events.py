"""Parses HTML as browsers do, with Lexbor, into events that carry their positions in the markup.

Lexbor keeps no positions. To learn them, a comment that holds the position is put after every ">". Such a
comment leaves the elements round it as they were, and is removed again where it lands in raw text. But text
that stands directly in a table, outside any cell, can lose a space after a ">".
"""

import re
from collections.abc import Callable

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from langseam.formats.errors import Unreadable

MAX_DEPTH = 20_000

_SENTINEL = "\ufdd0"  # a Unicode noncharacter, which starts each position comment
_POSITION_COMMENT = re.compile(f"<!{_SENTINEL}[0-9]+>")
_TAG = re.compile("<[^<>]*>")
_CONTAINER = re.compile(
    r"<(/?)(?:div|ul|ol|dl|blockquote|section|article|aside|nav|main|center|table|details|fieldset)[\s>]",
    re.I,
)
# If one of these is left open, browsers copy it with its attributes into the blocks that follow.
_FORMATTING = {
    "a", "b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u",
}  # fmt: skip


def walk(
    markup: str,
    on_open: Callable[[str, dict[str, str], int | None], None],
    on_close: Callable[[], None],
    on_text: Callable[[str, int | None], None],
    *,
    located: bool,
) -> None:
    """Parses the HTML `markup`, and calls a handler for each start tag, end tag and piece of text.

    `on_open`, `on_close` and `on_text` are as in `xml_events.walk`. The positions that they are given are
    None unless `located`, and also where one cannot be found.
    """
    _check_depth(markup)
    parsed = _add_position_comments(markup) if located else markup
    tree = LexborHTMLParser(parsed.encode(errors="replace"), options=LexborDocumentOptions.WO_EVENTS)
    node = tree.root
    parents: list[LexborNode] = []
    position = 0 if located else None
    while node is not None or parents:
        if node is None:
            on_close()
            node = parents.pop()
        elif (text := node.text_content) is not None:
            on_text(_POSITION_COMMENT.sub("", text) if located and _SENTINEL in text else text, position)
            position = None
        elif node.is_element_node:
            name, child = node.tag or "", node.first_child
            tag_end = _position(child) if located else None
            if tag_end and name in _FORMATTING and not _is_closed(markup, name, _position(node.next)):
                tag_end = None
            on_open(name, {key: value or "" for key, value in node.attributes.items()}, tag_end)
            if name == "template":  # its content is not among its children
                on_text(_TAG.sub(" ", node.html or ""), None)
            parents.append(node)
            node = child
            continue
        elif located:
            position = _position(node)
        node = node.next


def _add_position_comments(markup: str) -> str:
    pieces, position = [], 0
    *tags, rest = markup.replace(_SENTINEL, "\ufffd").split(">")
    for piece in tags:
        position += len(piece) + 1
        pieces.append(f"{piece}><!{_SENTINEL}{position}>")
    return "".join([*pieces, rest])


def _position(node: LexborNode | None) -> int | None:
    comment = node.comment_content if node is not None else None
    return int(comment[1:]) if comment and comment[0] == _SENTINEL else None


def _is_closed(markup: str, name: str, position: int | None) -> bool:
    """Whether the end tag of `name` stands just before `position`."""
    return (
        position is not None and markup[max(position - len(name) - 3, 0) : position].lower() == f"</{name}>"
    )


def _check_depth(markup: str) -> None:
    """Refuses very deep nesting. Parsing it takes quadratic time, as each block checks all open elements."""
    depth = 0
    for closing in _CONTAINER.findall(markup):
        depth = max(depth - 1, 0) if closing else depth + 1
        if depth > MAX_DEPTH:
            raise Unreadable(f"its blocks are nested deeper than the limit of {MAX_DEPTH:,}")
