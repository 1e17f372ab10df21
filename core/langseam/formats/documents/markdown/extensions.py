"""Finds the syntax of MkDocs, Docusaurus, Obsidian, Pandoc and GitHub that CommonMark takes for prose.

The parser is given a copy of the text, of the same length, in which that syntax is masked.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from langseam.formats.documents.templates import TEMPLATE_CODE, TEMPLATE_COMMENT, blank_out


class Extension(NamedTuple):
    """A range of extension syntax, such as a formula. No mark may start or end inside it."""

    kind: str  # a key of `_KINDS`
    start: int
    end: int
    words: tuple[int, int] | None  # the part of it that is shown as prose


# The line that opens an admonition, a tab or a callout. Its groups are `prefix` (enclosing quotes and a list
# marker), and then one of: `indenting` for '!!! note "Title"', '??? note' or '=== "Tab"', whose body is
# indented; `fence` for '::: note Title' or '/// note', with any ':option: value' lines below it; and
# `callout` for '> [!note]'.
_OPENING_LINE = re.compile(
    r"""^(?P<prefix>[ \t>]*+(?:(?:[-*+]|\d+[.)])[ ]+)?)(?:
        (?P<indenting>(?:!!!|\?\?\?\+?)[ ]*[\w-]++(?:[\w -]*+(?="))?|===[!+]{0,2}(?=[ ]+"))(?P<title>[^\r\n]*)
        | (?P<fence>:{3,}+|/{3,}+(?=[ ]\w|\s*$))[ ]*(?:\{[^{}\n]*\}|[\w.-]*)(?P<fence_title>[^\r\n]*)
          (?:\r?\n[ \t]*:[\w-]+:(?:[ ][^\r\n]*)?(?=\r?$))*
        | (?<=[> ])(?P<callout>\[![\w|-]+\][+-]?)
    )""",
    re.MULTILINE | re.VERBOSE,
)
# The ":" that starts a definition in a definition list.
_DEFINITION = re.compile(r"^([ \t>]*+):(?=[ \t]+\S)", re.MULTILINE)
# From the first letter or digit to the last, short of any braces.
_TITLE = re.compile(r"[^\W_](?:[^{}]*[^\W_])?")

_IN_PARAGRAPH = r"(?:(?!\n[ \t>\r]*\n)[\s\S])"  # any character but the start of a blank line
_TEX_SIGN = r"(?:\\[A-Za-z]|[=^]|_\{)"  # \alpha, =, ^ or _{
_COMMENT = (
    TEMPLATE_COMMENT,
    r"(?<![\w%])%%(?>(?!%%)[\s\S])*+%%",  # Obsidian: %% note %%
    # [//]: # (note), an unused link definition.
    r"^\[(?://|comment|_*)\]: *(?:#|<>)(?: [^\r\n]*|(?=\r?$))",
)
_BLOCK = (
    rf"\$\$(?>(?!\$\$){_IN_PARAGRAPH})++\$\$",  # $$x$$ within a paragraph
    r"\$\$(?=[ \t\r]*$)(?>(?!\$\$)[\s\S])*+\$\$(?=[ \t\r]*$)",  # $$ at line ends, round blank lines too
    # \begin{align} ... \end{align}
    r"\\begin\{(?P<name>[\w*]+)\}(?>(?!\\(?:begin|end)\{(?P=name)\})[\s\S]){0,20000}+\\end\{[\w*]+\}",
    # \[x = 1\]. Without a sign of TeX, "\[" is an escaped bracket.
    rf"\\\[(?=(?:(?!\\[][]){_IN_PARAGRAPH})*?{_TEX_SIGN})(?>(?!\\[][]){_IN_PARAGRAPH})*+\\\]",
    r"""^import [^\n]*['"];?[ \r]*$""",  # MDX: import A from "a";
    rf"^(?:import \{{|export (?:const|default|function)\b){_IN_PARAGRAPH}*",  # MDX, over several lines
    r"\*\[[^][\n]+\]:[^\r\n]*",  # an abbreviation: *[W3C]: its meaning
    r"-(?<!--)-*8<-+[^\r\n]*",  # an included file: --8<-- "a.md"
    r"\[\[?_?(?i:toc)_?\]\]?(?![(\[:])",  # a table of contents: [TOC] or [[_TOC_]]
    r"\^(?<=\s\^)[A-Za-z0-9-]+(?=[ \r]*$)",  # Obsidian's name for a block: ^a1
)
_INLINE = (
    # $x$ by Pandoc's rule, under which "$5 and $6" is prose.
    rf"\$(?![\s$])(?>\\.|(?![$\\]|<!--){_IN_PARAGRAPH})++(?<!\s)\$(?!\d)",
    # $ x = 1 $. With a sign of TeX, spaces may pad the formula.
    rf"\$(?![\d{{])(?=[^$\n]*?{_TEX_SIGN})(?>(?!<!--)[^$\n])++\$(?!\d)",
    rf"\\\((?=(?:(?!\\[()]).)*?{_TEX_SIGN})(?>(?!\\[()]).)*+\\\)",  # \(x = 1\)
    r"\{(?::| *(?:[.#]|data-|[\w-]+=))[^{}\n]*\}",  # attributes: {.wide} or {width=50%}
    r":(?<![\w:]:)[a-z][a-z0-9_+-]*+:(?!\w)",  # an emoji, as in :smile:
    r"\+\+(?<![\w+]\+\+)\w++(?>[+-]\w++)*+\+\+",  # keys: ++ctrl+c++
    r"\[\[(?<=!\[\[)[^][\n]+\]\]",  # an embedded note or picture: ![[a.png]]
)
# Of two that start at one place, the earlier wins.
_KINDS = {
    "comment": _COMMENT,
    "block": _BLOCK,
    "inline": _INLINE,
    "template": (TEMPLATE_CODE,),
    "link": (r"\[\[(?:[^][|\n]*\|)?(?P<label>[^][\n]+)\]\](?![(\[])",),  # [[page]] or [[page|label]]
    "tag": (r"[#@](?<!\S.)[^\W\d][\w/-]*+(?<!_)",),  # #topic or @name
    # Matched only to be skipped: an escaped sign, and HTML in which Markdown is not read.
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
# Group 1 is any visible character but the ">" signs that start a line.
_MASKABLE = re.compile(r"(?m)^[ \t>]+|(\S)")


def mask_opening_lines(markup: str) -> tuple[str, dict[int, tuple[int, int]]]:
    """Returns `markup` with a heading in place of each line that opens an admonition, and their titles.

    The titles are ranges of the markup, keyed by the position of the heading's "#". Where the body is
    indented, the heading opens a list item, so that the body is not taken for code. A definition in a
    definition list becomes a list item too.
    """
    titles = {}

    def to_heading(found: re.Match[str]) -> str:
        start, heading = found.end("prefix"), "-   #" if found["indenting"] else "#"
        if len(heading) > found.end() - start or (found["callout"] and ">" not in found["prefix"]):
            return found[0]
        if title := _TITLE.search(markup, *found.span("title" if found["indenting"] else "fence_title")):
            titles[start + len(heading) - 1] = title.span()
        return found["prefix"] + heading + blank_out(markup[start + len(heading) : found.end()])

    return _OPENING_LINE.sub(to_heading, _DEFINITION.sub(r"\1-", markup)), titles


def find_extensions(markup: str, code: Iterable[tuple[int, int]]) -> list[Extension]:
    """Returns the extensions in `markup` that neither start nor end in the ascending ranges of `code`."""
    return [
        Extension(kind, *found.span(), None if kind not in ("link", "tag") else _words(found))
        for found in _EXTENSION.finditer(_mask(markup, code, "~"))
        if (kind := found.lastgroup) and kind != "literal"
    ]


def _words(found: re.Match[str]) -> tuple[int, int]:
    return found.span("label") if found["label"] else found.span()


def mask_extensions(markup: str, extensions: Iterable[Extension]) -> str:
    """Returns `markup` with each of `extensions` overwritten by "%", which means nothing to the parser."""
    return _mask(markup, ((each.start, each.end) for each in extensions), "%")


def _mask(markup: str, ranges: Iterable[tuple[int, int]], sign: str) -> str:
    """Overwrites `ranges` with `sign`.

    White space and a line's leading ">" stay, to keep the block intact.
    """
    pieces: list[str] = []
    position = 0
    for start, end in ranges:
        pieces += (
            markup[position:start],
            _MASKABLE.sub(lambda found: sign if found[1] else found[0], markup[start:end]),
        )
        position = end
    return "".join([*pieces, markup[position:]])
