"""Syntax that CommonMark takes for prose, but MkDocs, Docusaurus, Obsidian, Pandoc and GitHub do not.

The parser is given a copy of the text, of the same length, in which that syntax is masked.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from langseam.formats.documents.templates import TEMPLATE_CODE, TEMPLATE_COMMENT, blanked


class Extension(NamedTuple):
    """A range that no tag may enter."""

    kind: str  # a key of `_KINDS`
    start: int
    end: int
    words: tuple[int, int] | None  # the part of it that is shown as prose


# These open an admonition, a tab or a callout, within any quotes and list items.
_OPENING_LINE = re.compile(
    r"""^(?P<prefix>[ \t>]*+(?:(?:[-*+]|\d+[.)])[ ]+)?)(?:
        (?P<indenting>(?:!!!|\?\?\?\+?)[ ]*[\w-]++(?:[\w -]*+(?="))?|===[!+]{0,2}(?=[ ]+"))(?P<title>[^\r\n]*)
        | (?P<fence>:{3,}+|/{3,}+(?=[ ]\w|\s*$))[ ]*(?:\{[^{}\n]*\}|[\w.-]*)(?P<fence_title>[^\r\n]*)
          (?:\r?\n[ \t]*:[\w-]+:(?:[ ][^\r\n]*)?(?=\r?$))*
        | (?<=[> ])(?P<callout>\[![\w|-]+\][+-]?)
    )""",
    re.MULTILINE | re.VERBOSE,
)
_DEFINITION = re.compile(r"^([ \t>]*+):(?=[ \t]+\S)", re.MULTILINE)
_TITLE = re.compile(r"[^\W_](?:[^{}]*[^\W_])?")

_IN_PARAGRAPH = r"(?:(?!\n[ \t>\r]*\n)[\s\S])"  # any character but the start of a blank line
_TEX_SIGN = r"(?:\\[A-Za-z]|[=^]|_\{)"
_COMMENT = (
    TEMPLATE_COMMENT,
    r"(?<![\w%])%%(?:(?!%%)[\s\S])*+%%",  # Obsidian
    r"^\[(?://|comment|_*)\]: *(?:#|<>)(?: [^\r\n]*|(?=\r?$))",  # a link definition that nothing uses
)
_BLOCK = (
    rf"\$\$(?:(?!\$\$){_IN_PARAGRAPH})++\$\$",
    r"\$\$(?=[ \t\r]*$)(?:(?!\$\$)[\s\S])*+\$\$(?=[ \t\r]*$)",
    r"\\begin\{(?P<name>[\w*]+)\}(?:(?!\\(?:begin|end)\{(?P=name)\})[\s\S]){0,20000}+\\end\{[\w*]+\}",
    # Without a sign of TeX, "\[" is an escaped bracket.
    rf"\\\[(?=(?:(?!\\[][]){_IN_PARAGRAPH})*?{_TEX_SIGN})(?:(?!\\[][]){_IN_PARAGRAPH})*+\\\]",
    r"""^import [^\n]*['"];?[ \r]*$""",  # MDX
    rf"^(?:import \{{|export (?:const|default|function)\b){_IN_PARAGRAPH}*",
    r"\*\[[^][\n]+\]:[^\r\n]*",  # an abbreviation
    r"-(?<!--)-*8<-+[^\r\n]*",  # an included file
    r"\[\[?_?(?i:toc)_?\]\]?(?![(\[:])",
    r"\^(?<=\s\^)[A-Za-z0-9-]+(?=[ \r]*$)",  # the name of a block
)
_INLINE = (
    # Pandoc's rule, by which "$5 and $6" is prose. With a sign of TeX, spaces may pad the formula.
    rf"\$(?![\s$])(?:\\.|(?![$\\]|<!--){_IN_PARAGRAPH})++(?<!\s)\$(?!\d)",
    rf"\$(?![\d{{])(?=[^$\n]*?{_TEX_SIGN})(?:(?!<!--)[^$\n])++\$(?!\d)",
    rf"\\\((?=(?:(?!\\[()]).)*?{_TEX_SIGN})(?:(?!\\[()]).)*+\\\)",
    r"\{(?::| *(?:[.#]|data-|[\w-]+=))[^{}\n]*\}",  # attributes
    r":(?<![\w:]:)[a-z][a-z0-9_+-]*+:(?!\w)",  # an emoji
    r"\+\+(?<![\w+]\+\+)\w++(?:[+-]\w++)*+\+\+",  # keys
    r"\[\[(?<=!\[\[)[^][\n]+\]\]",  # an embedded note or picture
)
# Of two that start at one place, the earlier wins.
_KINDS = {
    "comment": _COMMENT,
    "block": _BLOCK,
    "inline": _INLINE,
    "template": (TEMPLATE_CODE,),
    "link": (r"\[\[(?:[^][|\n]*\|)?(?P<label>[^][\n]+)\]\](?![(\[])",),
    "tag": (r"[#@](?<!\S.)[^\W\d][\w/-]*+(?<!_)",),
    # An escaped sign, and HTML in which Markdown is not read.
    "literal": (
        r"\\[!-/:-@[-`{-~]",
        r"<!--[\s\S]*?(?:-->|\Z)",
        r"<(?P<element>script|style|pre|code)\b[\s\S]*?(?:</(?P=element)|\Z)",
    ),
}
_EXTENSION = re.compile(
    r"(?=[-\\<{$%[:+#@^*]|^[ie])(?:"  # so that most characters fail one test, not thirty
    + "|".join(f"(?P<{kind}>{'|'.join(patterns)})" for kind, patterns in _KINDS.items())
    + ")",
    re.MULTILINE,
)
_PRINTED = re.compile(r"(?m)^[ \t>]+|(\S)")


def mask_opening_lines(markup: str) -> tuple[str, dict[int, tuple[int, int]]]:
    """The text with a heading for each line that opens an admonition, and each title by its heading's start.

    Where the body is indented, the heading opens a list item, so that the body is not taken for code.
    A definition in a definition list becomes a list item too.
    """
    titles = {}

    def masked(found: re.Match[str]) -> str:
        start, heading = found.end("prefix"), "-   #" if found["indenting"] else "#"
        if len(heading) > found.end() - start or (found["callout"] and ">" not in found["prefix"]):
            return found[0]
        if title := _TITLE.search(markup, *found.span("title" if found["indenting"] else "fence_title")):
            titles[start + len(heading) - 1] = title.span()
        return found["prefix"] + heading + blanked(markup[start + len(heading) : found.end()])

    return _OPENING_LINE.sub(masked, _DEFINITION.sub(r"\1-", markup)), titles


def find_extensions(markup: str, code: Iterable[tuple[int, int]]) -> list[Extension]:
    """Those that neither start nor end in one of the rising ranges of `code`."""
    return [
        Extension(kind, *found.span(), None if kind not in ("link", "tag") else _words(found))
        for found in _EXTENSION.finditer(_masked(markup, code, "~"))
        if (kind := found.lastgroup) and kind != "literal"
    ]


def _words(found: re.Match[str]) -> tuple[int, int]:
    return found.span("label") if found["label"] else found.span()


def mask_extensions(markup: str, extensions: Iterable[Extension]) -> str:
    """Each becomes punctuation that means nothing to the parser."""
    return _masked(markup, ((each.start, each.end) for each in extensions), "%")


def _masked(markup: str, ranges: Iterable[tuple[int, int]], sign: str) -> str:
    """The indentation and the ">" that start a line stay, since they belong to the enclosing block."""
    pieces: list[str] = []
    position = 0
    for start, end in ranges:
        pieces += (
            markup[position:start],
            _PRINTED.sub(lambda found: sign if found[1] else found[0], markup[start:end]),
        )
        position = end
    return "".join([*pieces, markup[position:]])
