"""Exports a self-contained web page, with `lang` and `dir` on every span (WCAG 3.1.2) and a legend."""

import html
from collections.abc import Iterator
from itertools import cycle
from pathlib import PurePath

from langseam.colours import OKABE_ITO
from langseam.formats.documents.direction import direction_of
from langseam.formats.exports.batches import captioned_spans
from langseam.formats.exports.escaping import escape
from langseam.formats.plain import LINE_END
from langseam.formats.shared.safe_text import printable
from langseam.formats.source import Work
from langseam.profiles.names import language_name
from langseam.result import NEUTRAL, UNKNOWN
from langseam.summary import character_shares

_HEAD = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
:root {{ color-scheme: light dark; print-color-adjust: exact }}
body {{ font: 1.1rem/1.7 system-ui, sans-serif; max-width: 48rem; margin: 2rem auto; padding: 0 1rem }}
h1 {{ font-size: 1.3rem; overflow-wrap: anywhere }}
header ul {{ display: flex; flex-wrap: wrap; gap: .5rem; padding: 0; margin-bottom: 2rem; list-style: none }}
header li {{ padding: 0 .6rem; border-radius: .3rem }}
main small {{ opacity: .7 }}
main {{ white-space: pre-wrap; overflow-wrap: anywhere }}
{tints}
</style>
</head>
<body>
<header>
<h1>{title}</h1>
<p id="legend">Languages</p>
<ul aria-labelledby="legend">
{legend}
</ul>
</header>
<main>"""


def render(work: Work) -> Iterator[bytes]:
    """Yields `work` as a web page. The legend gives each language's colour and share."""
    share_of = character_shares(work.corrected)
    names = {tag: html.escape(printable(language_name(tag))) for tag in share_of}
    named = [tag for tag in share_of if tag not in (UNKNOWN, *NEUTRAL)]
    yield _HEAD.format(
        title=escape(printable(PurePath(work.source.name).name)) or "Text",
        tints="\n".join(
            f".in-{tag} {{ background: {colour}55 }}" for tag, colour in zip(named, cycle(OKABE_ITO))
        ),
        legend="\n".join(
            f'<li class="in-{tag}">{names[tag]} ({tag}) {share_of[tag]:.1%}</li>' for tag in share_of
        ),
    ).encode()
    yield from map(str.encode, _body(work, names))
    yield b"</main>\n</body>\n</html>\n"


def _body(work: Work, names: dict[str, str]) -> Iterator[str]:
    """Yields the text's markup. Lines are grouped in blocks by the direction of their first language."""
    text = work.source.text
    directions = {tag: direction_of(tag) for tag in names}
    block = ""
    for start, end, tag, caption in captioned_spans(work):
        direction = directions[tag]
        opening = f'<span lang="{tag}" dir="{direction}" class="in-{tag}" title="{names[tag]}">'
        if direction != block:
            line_start = _next_line(text, start, end) if block else start
            if line_start < end:
                if line_start > start:
                    yield f"{opening}{escape(text[start:line_start])}</span>"
                yield f'{"</div>" if block else ""}<div dir="{direction}">'
                start, block = line_start, direction
        if caption:
            yield f"<small><bdi>{escape(caption)}</bdi> </small>"
        stretch = text[start:end]
        # Inside a stretch that runs against its line, the closing space would show on the wrong side.
        inside = stretch if direction == block else stretch.rstrip()
        yield from (f"{opening}{escape(part)}</span>" for part in (inside, stretch[len(inside) :]) if part)
    yield "</div>" if block else ""


def _next_line(text: str, start: int, end: int) -> int:
    """Returns the first offset in `start:end` that starts a line, or else `end`."""
    found = LINE_END.search(text, start - 1, end)
    return found.end() if found else end
