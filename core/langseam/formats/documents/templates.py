"""The tags of template languages, such as Jinja, Liquid, Hugo, Handlebars, ERB and PHP."""

import re


def _delimited(opening: str, closing: str) -> str:
    """The search stops at the next opening, so that those left open cost no more than one pass."""
    return f"{opening}(?:(?!{opening}|{closing})[\\s\\S])*+{closing}"


def _block(name: str) -> str:
    return _delimited(rf"\{{%-?\s*{name}\b", rf"\{{%-?\s*end{name}\s*-?%\}}")


# Only a string may hold an HTML tag or a blank line, so a stray "{{" in prose hides nothing.
_EXPRESSION = r"""\{\{(?:"[^"]{0,2000}"|'[^'\n]{0,2000}'|(?!\{\{|\}\}|</|\n\s*\n)[\s\S])*+\}\}+"""

TEMPLATE_COMMENT = "|".join(
    [
        _block("comment"),
        _delimited(r"\{#", r"#\}"),
        _delimited(r"\{\{!?--", r"--\}\}"),
        _delimited(r"\{\{!", r"\}\}"),
        _delimited(r"\{\{-? ?/\*", r"\*/ ?-?\}\}"),
        _delimited(r"\{/\*", r"\*/\}"),
        _delimited("<%(?:#|--)", "%>"),
    ]
)
TEMPLATE_CODE = "|".join(
    [
        *map(_block, ("highlight", "schema", "javascript", "stylesheet")),
        r"\{?" + _EXPRESSION,
        _delimited(r"\{%", r"%\}"),
        _delimited(r"\{!!", r"!!\}"),
        _delimited(r"\[%[-\s]", r"%\]"),
        _delimited("<%", "%>"),
        r"<\?(?:php\b|=)[\s\S]*?(?:\?>|\Z)",  # PHP's last tag needs no end
        _delimited(r"<\?\s", r"\?>"),
        r"\$\{[^{}\n]*\}",
        r"\{(?:[#/](?:if|each|await|key)|:else|@html)\b[^{}\n]*\}",
    ]
)
TEMPLATE_TAG = re.compile(f"(?=[{{<$[])(?:(?P<comment>{TEMPLATE_COMMENT})|{TEMPLATE_CODE})")
# Its text is the key to its translations, so a tag inside would lose them.
TRANSLATED_BLOCK = re.compile(
    _delimited(r"\{%-?\s*(?:block)?trans(?:late)?\b", r"\{%-?\s*end(?:block)?trans(?:late)?\s*-?%\}")
)
_OPENING = re.compile(r"\{[{%#!/:@]|<%|<\?[p=\s]|\[%|\$\{")
_NOT_LINE_END = re.compile("[^\r\n]")
_STRING = re.compile(r""""([^"]*)"|'([^']*)'""")


def template_tags(markup: str) -> list[re.Match[str]]:
    may_have_tags = any(sign in markup for sign in ("{", "<?", "<%", "[%")) and _OPENING.search(markup)
    return [*TEMPLATE_TAG.finditer(markup)] if may_have_tags else []


def blanked(text: str) -> str:
    """As many spaces, with the same line ends."""
    return _NOT_LINE_END.sub(" ", text)


def quoted_phrases(tag: str) -> str:
    """The strings in a tag that have several words. Those of one word are names and paths."""
    return " ".join(each for found in _STRING.findall(tag) if len((each := "".join(found)).split()) > 1)
