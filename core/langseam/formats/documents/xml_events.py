"""Parses XML into events that carry their positions in the markup, which lxml does not give."""

import re
from bisect import bisect_left
from collections.abc import Callable
from html.entities import html5
from xml.parsers import expat

from langseam.formats.errors import Unreadable

# Up to the first ">" that is not in a quoted value.
_REST_OF_TAG = re.compile(r"""(?>[^>"']++|"[^"]*+"|'[^']*+')*+>""")
# A comment, a processing instruction or the end of a CDATA section.
_COMMENT_OR_SIMILAR = re.compile(r"<!--.*?-->|<\?.*?\?>|]]>", re.DOTALL)
_MARKUP = re.compile(r"<|&[\w.-]+;")  # a tag, or a reference to another entity
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")  # characters that take two units in UTF-16


class Malformed(Unreadable):
    """The markup is not well-formed XML."""


def walk(
    markup: str,
    on_open: Callable[[str, dict[str, str], int], None],
    on_close: Callable[[], None],
    on_text: Callable[[str, int | None], None],
) -> list[str]:
    """Parses XML, and calls a handler for each start tag, end tag and piece of text.

    Names keep their prefixes. Nothing is fetched, and only an entity that is short, plain text is expanded.

    Args:
        markup: The XML. `Malformed` is raised if it is not well formed.
        on_open: Takes an element's name, its attributes and the position after its start tag.
        on_close: Is called at the end of each element.
        on_text: Takes a piece of text and the position where it starts, which is None for CDATA and for
            the file's own entities.

    Returns:
        The names of the entities that were not expanded. U+FFFD stands for each in the text.
    """
    parser = expat.ParserCreate("utf-16le")
    pieces: list[str] = []
    entities: dict[str, str | None] = {}  # with None for one that is declared, but is not to be expanded
    unexpanded: dict[str, None] = {}
    # In UTF-16, half of the parser's count of bytes is a count of characters, but for those that take two.
    content = markup.encode("utf-16-le", "replace")
    astral = _ASTRAL.finditer(markup) if len(content) > 2 * len(markup) else ()
    units = [found.start() + count for count, found in enumerate(astral)]
    position = 0  # the end of the last tag

    def flush_text() -> int:
        """Reports the text since the last tag, and returns the parser's position in the markup."""
        if pieces:
            on_text("".join(pieces), position)
            pieces.clear()
        unit = parser.CurrentByteIndex >> 1
        return unit - bisect_left(units, unit) if units else unit

    def skip(pattern: re.Pattern[str], start: int) -> None:
        nonlocal position
        if found := pattern.match(markup, start):
            position = found.end()

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal position
        if attributes:
            skip(_REST_OF_TAG, flush_text())
        else:
            position = markup.index(">", flush_text()) + 1
        on_open(name, attributes, position)

    def end(_name: str) -> None:
        nonlocal position
        if markup.startswith("</", here := flush_text()):  # an empty element has no end tag
            position = markup.index(">", here) + 1
        on_close()

    def end_cdata() -> None:
        on_text("".join(pieces), None)
        pieces.clear()
        skip(_COMMENT_OR_SIMILAR, flush_text())

    def declare(name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        is_plain = value is not None and len(value) < 200 and not _MARKUP.search(value)
        if not is_parameter:
            entities[name] = value if is_plain else None

    def expand(name: str, *_: object) -> int:
        nonlocal position
        standard = html5.get(name + ";")
        if (value := entities.get(name, standard)) is None:
            unexpanded[name] = None
        if standard and value == standard:
            pieces.append(standard)
        else:  # markers know only HTML's entities, so the text after another needs a position of its own
            position = markup.index(";", flush_text()) + 1
            on_text("\ufffd" if value is None else value, None)
        return 1  # tells the parser that an external entity has been dealt with

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = pieces.append
    parser.CommentHandler = parser.StartCdataSectionHandler = lambda *_: skip(
        _COMMENT_OR_SIMILAR, flush_text()
    )
    parser.ProcessingInstructionHandler = lambda *_: skip(_COMMENT_OR_SIMILAR, flush_text())
    parser.EndCdataSectionHandler = end_cdata
    # Between them, these two send every entity but XML's own five to the handler for skipped ones.
    parser.UseForeignDTD(True)
    parser.DefaultHandler = None
    parser.EntityDeclHandler = declare
    parser.SkippedEntityHandler = parser.ExternalEntityRefHandler = expand
    try:
        parser.Parse(content, True)
    except expat.ExpatError as error:
        raise Malformed(
            f"line {error.lineno:,} is not sound XML ({expat.ErrorString(error.code)})"
        ) from error
    return [*unexpanded]
