"""A walk through XML that says where in the markup each tag and text stands, which lxml cannot."""

import re
from bisect import bisect_left
from collections.abc import Callable
from html.entities import html5
from xml.parsers import expat

from langseam.formats.errors import Unreadable

_TAG = re.compile(r"""(?:[^>"']++|"[^"]*+"|'[^']*+')*+>""")
_ASIDE = re.compile(r"<!--.*?-->|<\?.*?\?>|]]>", re.DOTALL)
_DOUBLE = re.compile("[\U00010000-\U0010ffff]")


class Malformed(Unreadable):
    pass


def walk(
    markup: str,
    opened: Callable[[str, dict[str, str], int], None],
    closed: Callable[[], None],
    written: Callable[[str, int | None], None],
) -> None:
    """`opened` is told where the start tag ends, and `written` where the text starts, unless it is CDATA.

    Names keep their prefixes. Nothing is fetched, and only an entity that is short, plain text is expanded.
    """
    parser = expat.ParserCreate("utf-16le")
    pieces: list[str] = []
    entities: dict[str, str] = {}
    # In UTF-16, half of the parser's count of bytes is a count of characters, but for those that take two.
    content = markup.encode("utf-16-le", "replace")
    doubles = _DOUBLE.finditer(markup) if len(content) > 2 * len(markup) else ()
    units = [found.start() + count for count, found in enumerate(doubles)]
    position = 0  # the end of the last tag

    def reached() -> int:
        """Give the text so far, and say where the parser is."""
        if pieces:
            written("".join(pieces), position)
            pieces.clear()
        unit = parser.CurrentByteIndex >> 1
        return unit - bisect_left(units, unit) if units else unit

    def step(pattern: re.Pattern[str], start: int) -> None:
        nonlocal position
        if found := pattern.match(markup, start):
            position = found.end()

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal position
        if attributes:
            step(_TAG, reached())
        else:
            position = markup.index(">", reached()) + 1
        opened(name, attributes, position)

    def end(_name: str) -> None:
        nonlocal position
        if markup.startswith("</", here := reached()):  # an empty element has no end tag
            position = markup.index(">", here) + 1
        closed()

    def end_cdata() -> None:
        written("".join(pieces), None)
        pieces.clear()
        step(_ASIDE, reached())

    def declare(name: str, _parameter: bool, value: str | None, *_: object) -> None:
        if value and len(value) < 200 and "<" not in value:
            entities[name] = value

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = pieces.append
    parser.CommentHandler = parser.StartCdataSectionHandler = lambda *_: step(_ASIDE, reached())
    parser.ProcessingInstructionHandler = lambda *_: step(_ASIDE, reached())
    parser.EndCdataSectionHandler = end_cdata
    # Between them, these two send every entity but XML's own five to the handler for skipped ones.
    parser.UseForeignDTD(True)
    parser.DefaultHandler = None
    parser.EntityDeclHandler = declare
    parser.SkippedEntityHandler = lambda name, _: pieces.append(
        entities.get(name) or html5.get(name + ";", "\ufffd")
    )
    try:
        parser.Parse(content, True)
    except expat.ExpatError as error:
        raise Malformed(
            f"line {error.lineno:,} is not sound XML ({expat.ErrorString(error.code)})"
        ) from error
