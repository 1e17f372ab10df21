"""A walk through XML that says where in the markup each tag and text stands, which lxml cannot."""

import re
from collections.abc import Callable
from html.entities import html5
from xml.parsers import expat

from langseam.formats.errors import Unreadable

_TAG = re.compile(rb"""(?:[^>"']++|"[^"]*+"|'[^']*+')*+>""")
_ASIDE = re.compile(rb"<!--.*?-->|<\?.*?\?>|]]>", re.DOTALL)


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
    content = markup.encode(errors="replace")
    parser = expat.ParserCreate("utf-8")
    pieces: list[str] = []
    entities: dict[str, str] = {}
    passed = position = 0  # the end of the last tag, in bytes and in characters

    def step(pattern: re.Pattern[bytes]) -> None:
        nonlocal passed, position
        if pieces:
            written("".join(pieces), position)
            pieces.clear()
        if found := pattern.match(content, parser.CurrentByteIndex):
            position += len(content[passed : found.end()].decode())
            passed = found.end()

    def start(name: str, attributes: dict[str, str]) -> None:
        step(_TAG)
        opened(name, attributes, position)

    def end(_name: str) -> None:
        if content.startswith(b"</", parser.CurrentByteIndex):  # an empty element has no end tag
            step(_TAG)
        closed()

    def end_cdata() -> None:
        written("".join(pieces), None)
        pieces.clear()
        step(_ASIDE)

    def declare(name: str, _parameter: bool, value: str | None, *_: object) -> None:
        if value and len(value) < 200 and "<" not in value:
            entities[name] = value

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = pieces.append
    parser.CommentHandler = parser.StartCdataSectionHandler = lambda *_: step(_ASIDE)
    parser.ProcessingInstructionHandler = lambda *_: step(_ASIDE)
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
