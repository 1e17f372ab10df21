"""HTML: the visible text, a line for each block."""

import re
from collections.abc import Mapping

from lxml import etree

from langseam.formats.errors import Unreadable
from langseam.formats.plain import decode, detect
from langseam.formats.source import Source

MAX_DEPTH = 4000

_PIECE = 1 << 16
_DECLARATION = re.compile(
    rb"<(?:meta|\?xml)\s[^<>]{0,200}(?:charset|encoding)\s*=[^<>]{1,200}>", re.IGNORECASE
)
_UNSEEN = {
    "title", "script", "style", "template", "noscript", "iframe", "noembed", "noframes", "datalist", "rt",
    "rp", "desc",
}  # fmt: skip
_BLOCKS = {
    "address", "article", "aside", "blockquote", "body", "br", "button", "caption", "center", "dd",
    "details", "dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1",
    "h2", "h3", "h4", "h5", "h6", "header", "hgroup", "hr", "legend", "li", "main", "menu", "nav", "ol",
    "option", "p", "pre", "section", "summary", "table", "td", "textarea", "th", "tr", "ul",
}  # fmt: skip
_HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_SPACES = re.compile("  +")


def read(content: bytes, encoding: str | None) -> Source:
    declared = _DECLARATION.search(content)
    encoding = encoding or detect(content, declared[0] if declared else b"")
    markup = decode(content, encoding)
    text = _VisibleText()
    parser = etree.HTMLParser(target=text, huge_tree=True, no_network=True, encoding="utf-8")  # type: ignore[arg-type]
    for start in range(0, len(markup.text) + 1, _PIECE):
        parser.feed(markup.text[start : start + _PIECE].encode(errors="replace") or b" ")
    parser.close()
    return Source("\n".join(text.lines), encoding=markup.encoding)


class _VisibleText:
    """Takes the parser's events. No tree is built, so memory does not grow with the markup."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self._pieces: list[str] = []
        self._open = [(False, False)]  # for each open element: is it hidden, and does it keep its spaces?

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self._open) > MAX_DEPTH:
            raise Unreadable(f"its elements are nested deeper than the limit of {MAX_DEPTH:,}")
        hidden, preformatted = self._open[-1]
        hidden = hidden or tag in _UNSEEN
        if attributes and not hidden:
            hidden = "hidden" in attributes or bool(_HIDING.search(attributes.get("style", "")))
        if tag in _BLOCKS and not hidden:
            self.close()
        self._open.append((hidden, preformatted or tag in ("pre", "textarea")))

    def end(self, tag: str) -> None:
        if tag in _BLOCKS and not self._open[-1][0]:
            self.close()
        self._open.pop()

    def data(self, text: str) -> None:
        if not self._open[-1][0]:
            self._pieces.append(text)

    def close(self) -> None:
        """End the line."""
        line = "".join(self._pieces)
        self._pieces.clear()
        if line and not line.isspace():
            self.lines.append(line.strip("\r\n") if self._open[-1][1] else _collapsed(line))


def _collapsed(line: str) -> str:
    for space in "\t\n\r\f":  # several times faster than one pattern for them all
        line = line.replace(space, " ")
    return _SPACES.sub(" ", line).strip(" ")
