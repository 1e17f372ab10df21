"""Finds the tags of template languages, such as Jinja, Liquid, Hugo, Handlebars, ERB and PHP."""

import re


def _delimited(opening: str, closing: str) -> str:
    """Returns a pattern for the text from `opening` to `closing`, which are both patterns.

    A match gives up at the next `opening`, so tags that are never closed cost no more than one pass.
    """
    return f"{opening}(?>(?!{opening}|{closing})[\\s\\S])*+{closing}"


def _block(name: str) -> str:
    """Returns a pattern for a whole block, from `{% name %}` to `{% endname %}`."""
    return _delimited(rf"\{{%-?\s*{name}\b", rf"\{{%-?\s*end{name}\s*-?%\}}")


# {{ expression }}. Only a quoted string in it may hold an HTML end tag or a blank line, so a stray "{{" in
# prose hides nothing.
_EXPRESSION = r"""\{\{(?>"[^"]{0,2000}"|'[^'\n]{0,2000}'|(?!\{\{|\}\}|</|\n\s*\n)[\s\S])*+\}\}+"""

TEMPLATE_COMMENT = "|".join(
    [
        _block("comment"),
        _delimited(r"\{#", r"#\}"),  # Jinja: {# note #}
        _delimited(r"\{\{!?--", r"--\}\}"),  # Handlebars, Blade: {{!-- note --}}
        _delimited(r"\{\{!", r"\}\}"),  # Mustache: {{! note }}
        _delimited(r"\{\{-? ?/\*", r"\*/ ?-?\}\}"),  # Hugo: {{/* note */}}
        _delimited(r"\{/\*", r"\*/\}"),  # MDX: {/* note */}
        _delimited("<%(?:#|--)", "%>"),  # ERB, JSP: <%# note %>
    ]
)
TEMPLATE_CODE = "|".join(
    [
        *map(_block, ("highlight", "schema", "javascript", "stylesheet")),
        r"\{?" + _EXPRESSION,  # {{ name }} or {{{ name }}}
        _delimited(r"\{%", r"%\}"),  # Jinja, Liquid: {% if a %}
        _delimited(r"\{!!", r"!!\}"),  # Blade: {!! $name !!}
        _delimited(r"\[%[-\s]", r"%\]"),  # Template Toolkit: [% name %]
        _delimited("<%", "%>"),  # ERB: <%= name %>
        r"<\?(?:php\b|=)[\s\S]*?(?:\?>|\Z)",  # <?php code ?>, where a file's last tag needs no end
        _delimited(r"<\?\s", r"\?>"),  # PHP's short form: <? code ?>
        r"\$\{[^{}\n]*\}",  # ${name}
        r"\{(?:[#/](?:if|each|await|key)|:else|@html)\b[^{}\n]*\}",  # Svelte: {#if a}
    ]
)
# Any of the above. The lookahead lets most characters fail at once.
TEMPLATE_TAG = re.compile(f"(?=[{{<$[])(?:(?P<comment>{TEMPLATE_COMMENT})|{TEMPLATE_CODE})")
# {% trans %}...{% endtrans %}. Its text is the key to its translations, so a mark inside would lose them.
TRANSLATED_BLOCK = re.compile(
    _delimited(r"\{%-?\s*(?:block)?trans(?:late)?\b", r"\{%-?\s*end(?:block)?trans(?:late)?\s*-?%\}")
)
_OPENING = re.compile(r"\{[{%#!/:@]|<%|<\?[p=\s]|\[%|\$\{")  # how any template tag starts
_NOT_LINE_END = re.compile("[^\r\n]")
_STRING = re.compile(r""""([^"]*)"|'([^']*)'""")


def template_tags(markup: str) -> list[re.Match[str]]:
    """Returns the template tags in `markup`. A match has the group "comment" if it is a comment."""
    may_have_tags = any(sign in markup for sign in ("{", "<?", "<%", "[%")) and _OPENING.search(markup)
    return [*TEMPLATE_TAG.finditer(markup)] if may_have_tags else []


def blank_out(text: str) -> str:
    """Returns `text` with a space in place of every character but the line ends."""
    return _NOT_LINE_END.sub(" ", text)


def quoted_phrases(tag: str) -> str:
    """Returns the quoted strings of several words in `tag`, joined. Single words are names and paths."""
    return " ".join(each for found in _STRING.findall(tag) if len((each := "".join(found)).split()) > 1)
