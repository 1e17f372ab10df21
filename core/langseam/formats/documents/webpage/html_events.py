"""A walk through HTML as browsers parse it, by Lexbor.

Lexbor keeps no positions. To learn them, a numbered comment is put after every ">". Such a comment changes
nothing in the tree around it, and where the ">" ends no tag it is only more text.
"""

import re
from collections.abc import Callable

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from langseam.formats.errors import Unreadable

MAX_DEPTH = 20_000

_SIGN = "\ufdd0"  # not a character, by Unicode's promise
_SIGNPOST = re.compile(f"<!{_SIGN}[0-9]+>")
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
    opened: Callable[[str, dict[str, str], int | None], None],
    closed: Callable[[], None],
    written: Callable[[str, int | None], None],
    *,
    located: bool,
) -> None:
    """The handlers are those of `xml_events.walk`. They are given positions only if `located`."""
    _check_depth(markup)
    parsed = _signposted(markup) if located else markup
    tree = LexborHTMLParser(parsed.encode(errors="replace"), options=LexborDocumentOptions.WO_EVENTS)
    node = tree.root
    parents: list[LexborNode] = []
    position = 0 if located else None
    while node is not None or parents:
        if node is None:
            closed()
            node = parents.pop()
        elif (text := node.text_content) is not None:
            written(_SIGNPOST.sub("", text) if located and _SIGN in text else text, position)
            position = None
        elif node.is_element_node:
            name, child = node.tag or "", node.first_child
            tag_end = _position(child) if located else None
            if tag_end and name in _FORMATTING and not _is_closed(markup, name, _position(node.next)):
                tag_end = None
            opened(name, {key: value or "" for key, value in node.attributes.items()}, tag_end)
            if name == "template":  # its content is not among its children
                written(_TAG.sub(" ", node.html or ""), None)
            parents.append(node)
            node = child
            continue
        elif located:
            position = _position(node)
        node = node.next


def _signposted(markup: str) -> str:
    pieces, position = [], 0
    *tags, rest = markup.replace(_SIGN, "\ufffd").split(">")
    for piece in tags:
        position += len(piece) + 1
        pieces.append(f"{piece}><!{_SIGN}{position}>")
    return "".join([*pieces, rest])


def _position(node: LexborNode | None) -> int | None:
    comment = node.comment_content if node is not None else None
    return int(comment[1:]) if comment and comment[0] == _SIGN else None


def _is_closed(markup: str, name: str, position: int | None) -> bool:
    return (
        position is not None and markup[max(position - len(name) - 3, 0) : position].lower() == f"</{name}>"
    )


def _check_depth(markup: str) -> None:
    """By the standard's rules, each block costs a look at every element that is open."""
    depth = 0
    for closing in _CONTAINER.findall(markup):
        depth = max(depth - 1, 0) if closing else depth + 1
        if depth > MAX_DEPTH:
            raise Unreadable(f"its blocks are nested deeper than the limit of {MAX_DEPTH:,}")
