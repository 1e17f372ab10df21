"""Reads the visible text of a page, with a line for each block, and the languages that it declares."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from contextlib import suppress
from operator import itemgetter

from langseam.formats import plain
from langseam.formats.documents import mark_placement, xml_events
from langseam.formats.documents.layout import Element, Layout
from langseam.formats.documents.left_out import HIDDEN, RUBY, TEMPLATES, TITLES, with_left_out
from langseam.formats.documents.templates import blank_out, quoted_phrases, template_tags
from langseam.formats.documents.webpage import html_events
from langseam.formats.parts import TextBuilder
from langseam.formats.shared.patching import apply_edits
from langseam.formats.source import Source
from langseam.profiles.names import core_language

# The tags that may declare an encoding: <?xml ...> and <meta ...>. Comments and raw-text elements (group 1)
# are matched too, so that a tag inside them is skipped.
_DECLARATIONS = re.compile(
    rb"""<!--.*?(?:-->|\Z)|<(script|style|textarea)\b.*?(?:</\1|\Z)|\A\s*<\?xml\s[^<>]*>|<meta[\s/][^<>]*>""",
    re.IGNORECASE | re.DOTALL,
)
# As in charset="utf-8".
_CHARSET = re.compile(rb"""(?:charset|encoding)\s*=\s*["']?\s*([\w.:-]+)""", re.IGNORECASE)
_OTHER_META = re.compile(rb"\s(?:name|property)\s*=", re.IGNORECASE)  # as in <meta name="description">
# The properties of a `style` attribute that matter here, with their values.
_STYLE = re.compile(r"(?:^|;)\s*(display|visibility|font-style|direction)\s*:\s*([\w-]+)", re.IGNORECASE)

_STYLE_SHEET = re.compile(r"<(?:style|STYLE)[^<>]*>([^<]*)")
_ITALIC = re.compile(r"font-style\s*:\s*(?:italic|oblique)", re.IGNORECASE)
_LAST_CLASS = re.compile(r"\.([\w-]+)\s*(?:,|$)")  # "b" and "c" in the selectors ".a span.b, .c"

# Elements whose text is not read, with the place that it is reported under. Code is not reported.
_HIDDEN_ELEMENTS = {
    **dict.fromkeys(("script", "style", "rp", "metadata"), ""),
    **dict.fromkeys(("template", "noscript", "iframe", "noembed", "noframes", "datalist"), HIDDEN),
    "title": TITLES,
    "desc": TITLES,
    "rt": RUBY,
}
_TITLE_ATTRIBUTES = frozenset(("alt", "title", "placeholder", "aria-label", "label"))
_VALUE_NOT_SHOWN = ("hidden", "password", "checkbox", "radio")  # types of <input>
_BLOCKS = {
    "address", "article", "aside", "blockquote", "body", "button", "caption", "center", "dd", "details",
    "dialog", "dir", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2",
    "h3", "h4", "h5", "h6", "header", "hgroup", "hr", "legend", "li", "listing", "main", "menu", "nav",
    "ol", "option", "p", "plaintext", "pre", "search", "section", "summary", "table", "td", "text",
    "textarea", "th", "tr", "ul", "xmp",
}  # fmt: skip
_VERBATIM = {"pre", "listing", "plaintext", "textarea", "xmp"}
_NO_SPANS = {"select", "option", "plaintext", "textarea", "xmp", "svg"}
_TECHNICAL = {"code", "kbd", "samp", "var", "math"}
_EMPHATIC = {"i", "em", "cite", "q", "dfn", "b", "strong", "u", "mark"}
_SECTIONS = {"div", "main", "article", "section"}


def read(content: bytes, encoding: str | None, xml: bool = False) -> Source:
    """Reads the page whose bytes are `content`, as XHTML if `xml`. If `encoding` is None, it is detected."""
    markup = decode(content, encoding)
    page = Page.parse(markup.text, xml)
    return with_left_out(
        Source.from_builder(page.builder, page.language, encoding=markup.encoding), page.left_out_texts
    )


def read_xhtml(content: bytes, encoding: str | None) -> Source:
    """Reads the XHTML page whose bytes are `content`. If `encoding` is None, it is detected."""
    return read(content, encoding, xml=True)


def lines(source: Source, offsets: list[int]) -> Iterator[int]:
    """Yields the line number in the file of each of the ascending `offsets` into the text of `source`."""
    page = Page.parse(
        decode(source.original or b"", source.encoding).text, source.kind == "xhtml", located=True
    )
    return page.lines(source.text, offsets)


def decode(content: bytes, encoding: str | None) -> Source:
    """Returns a source whose text is the markup in `content`.

    If `encoding` is None, it is detected, with the help of the page's own declaration.
    """
    return plain.decode(content, encoding or plain.detect(content, _declared_encoding(content)))


def _declared_encoding(content: bytes) -> str:
    for found in _DECLARATIONS.finditer(content):
        tag = found[0]
        if not (found[1] or tag.startswith(b"<!--") or _OTHER_META.search(tag)) and (
            label := _CHARSET.search(tag)
        ):
            return label[1].decode()
    return ""


def italic_classes(sheet: str) -> set[str]:
    """Returns the classes that the style `sheet` sets in italics, as many programs write emphasis that way.

    Only a selector's last class is looked at.
    """
    rules = (rule.rpartition("{") for rule in sheet.split("}"))
    return {name for head, _, body in rules if _ITALIC.search(body) for name in _LAST_CLASS.findall(head)}


def _titles(name: str, attributes: dict[str, str]) -> Iterator[str]:
    """Yields the values of an element's attributes that are shown or spoken to a reader."""
    if name == "meta" and attributes.get("name", "").lower() == "description":
        yield attributes.get("content", "")
    elif name == "input" and attributes.get("type", "").lower() not in _VALUE_NOT_SHOWN:
        yield attributes.get("value", "")
    if name != "link":
        yield from (value for key, value in attributes.items() if key in _TITLE_ATTRIBUTES)


class Page(Layout):
    """One HTML or XHTML page, for both the reader and the marker. `walk` parses it.

    Its `language` is the one that it declares, or else `background`.

    Args:
        builder: Receives the text. The chapters of a book share one.
        markup: The page's source.
        xml: Whether to parse it as XML.
        background: The language of the whole text, such as a book's, or "" to take the page's own.
    """

    def __init__(self, builder: TextBuilder, markup: str, xml: bool, background: str) -> None:
        super().__init__(builder, markup, Element("", None, None))
        self.xml, self.background = xml, background
        self.language = background
        self.roots: list[Element] = []  # <html> and <body>
        self.italics = italic_classes("".join(_STYLE_SHEET.findall(markup)))
        self.templates: list[tuple[int, int]] = []  # the ranges of template tags, which are blank in `markup`
        self._sets_background = not background
        self._undisplayed: Element | None = None

    @classmethod
    def parse(cls, markup: str, xml: bool, *, located: bool = False, background: str = "") -> "Page":
        """Parses a page that is a file by itself, with its template tags blanked.

        Args:
            markup: The page's source.
            xml: Whether to try XML first. Malformed XHTML is read as HTML, which accepts any syntax.
            located: Whether to find positions in HTML, which marking needs and reading does not.
            background: As for the class.
        """
        tags = template_tags(markup)
        markup = apply_edits(markup, [(*tag.span(), blank_out(tag[0])) for tag in tags])

        def parse_page(as_xml: bool) -> "Page":
            page = cls(TextBuilder(), markup, as_xml, background)
            page.templates = [tag.span() for tag in tags]
            page.left_out_texts += [(TEMPLATES, quoted_phrases(tag[0])) for tag in tags if not tag["comment"]]
            return page.walk(located)

        if xml or markup.startswith("<?xml"):
            with suppress(xml_events.Malformed):
                return parse_page(as_xml=True)
        return parse_page(as_xml=False)

    def templates_in(self, start: int, end: int) -> list[tuple[int, int]]:
        """Returns the ranges of the template tags that overlap the positions `start` to `end`."""
        first = bisect_right(self.templates, start, key=itemgetter(1))
        return self.templates[first : bisect_left(self.templates, end, key=itemgetter(0))]

    def walk(self, located: bool = True) -> "Page":
        """Parses the markup into the builder, and returns this page. `located` is as for `parse`."""
        if self.xml:
            xml_events.walk(self.markup, self._on_open, self._on_close, self.add)
        else:
            html_events.walk(self.markup, self._on_open, self._on_close, self.add, located=located)
        return self

    def _on_open(self, name: str, attributes: dict[str, str], tag_end: int | None) -> None:
        element = self.element.child(name)
        element.tag_end = tag_end
        if self.xml and ":" in name:
            name = name.partition(":")[2]
        element.block, element.emphatic = name in _BLOCKS, name in _EMPHATIC
        if name in _VERBATIM:
            element.verbatim = True
        if name in _NO_SPANS:
            element.wrappable = False
        if name in _TECHNICAL:
            element.technical, element.language = True, ""
        if name in ("html", "body"):
            self.roots.append(element)
        displayed = self._apply_attributes(element, name, attributes) if attributes else True
        if self._undisplayed is None and (name in _HIDDEN_ELEMENTS or not displayed):
            self._undisplayed = element
        if self._undisplayed is not None:
            element.hidden = True
        elif name == "br" or (element.hidden and element.block):  # an invisible block still takes up a line
            self.end_line()
        if element.hidden:
            element.left_out_as = _HIDDEN_ELEMENTS.get(
                name, element.left_out_as if self.element.hidden else HIDDEN
            )
        if self.templates and tag_end and self._may_get_language_from_template(element):
            element.tag_end = None
        self.open(element)

    def _may_get_language_from_template(self, element: Element) -> bool:
        """Whether a template could give `element` its `lang`, so that none may be added.

        A template inside the quoted value of some other attribute cannot.
        """
        assert element.tag_end
        start = self.markup.rfind("<", 0, element.tag_end)
        if not (inside := self.templates_in(start, element.tag_end)):
            return False
        values = [
            each.span(2)
            for each in mark_placement.find_attributes(self.markup, element) or ()
            if each[1].lower() not in mark_placement.LANG and (each[2] or "").startswith(("'", '"'))
        ]
        return not all(any(first < each < last for first, last in values) for each, _ in inside)

    def _on_close(self) -> None:
        if self.element is self._undisplayed:
            self._undisplayed = None
        self.close()

    def _apply_attributes(self, element: Element, name: str, attributes: dict[str, str]) -> bool:
        """Applies the attributes to `element`, and returns whether it is displayed."""
        first, second = ("xml:lang", "lang") if self.xml else ("lang", "xml:lang")
        if (language := attributes.get(first, attributes.get(second))) is not None:
            self._declare(element, name, language.strip())
        if name in ("input", "meta") or not _TITLE_ATTRIBUTES.isdisjoint(attributes):
            self.left_out_texts += [(TITLES, each) for each in _titles(name, attributes)]
        if self.italics and "class" in attributes:
            element.emphatic |= not self.italics.isdisjoint(attributes["class"].split())
        style: dict[str, str] = {}
        if "style" in attributes:
            style = dict(_STYLE.findall(attributes["style"].lower()))
            element.emphatic |= style.get("font-style") in ("italic", "oblique")
            if style.get("visibility") in ("hidden", "collapse", "visible"):
                element.hidden = style["visibility"] != "visible"
        if direction := style.get("direction") or attributes.get("dir"):
            element.direction = direction.lower()
        if "display" in style:
            return style["display"] != "none"
        return attributes.get("hidden", "until-found").lower() == "until-found"

    def _declare(self, element: Element, name: str, language: str) -> None:
        element.declares = True
        if name in ("html", "body"):
            self.language = language or self.language
            if self._sets_background:
                self.background = self.language
            is_usual = core_language(self.language) == core_language(self.background)
            element.language = None if is_usual else self.language
        else:
            element.language = language
            # Templates repeat the page's language round their content, which claims nothing new.
            repeated = name in _SECTIONS and core_language(language) == core_language(self.language)
            element.by_author = element.by_author or not repeated
