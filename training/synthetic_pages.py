"""Generates labelled text with the layout of pages and collections: set-off phrases, lists and posts."""

import re
from collections.abc import Iterable
from string import ascii_uppercase

import numpy as np

from langseam.boundaries import EMPHASIS, Boundaries
from langseam.profiles.store import MANY_CAPITALS

from .metrics import pooled
from .synthetic import QUOTES, Piece, SyntheticText, document
from .trials import ALONE, TOGETHER, Trial

_ITALICS = ("\0", "\0")  # stands for a boundary until the document is put together
# Ways of setting a phrase off, each with how likely its phrase is to be foreign, relative to italics.
_SETTINGS = (
    *[(_ITALICS, 1)] * 6,
    *((quotes, 0.6) for quotes in QUOTES),
    ((": ", "."), 0.3),
    (("\n", "\n"), 0.2),
    (("\t", "\t"), 0.2),
)
_JOINTS = ("\n", "\n", "\t", " | ", " / ", "\n- ", ": ")
_INNER_NAME = re.compile(r"(?<=[^\W\d_] )[A-ZÀ-ÞА-Я]\w+(?: [A-ZÀ-ÞА-Я]\w+){0,2}")
# What may become of the end of a word: a space before it, or its first letter lost, doubled or swapped.
_DAMAGE = (
    lambda end: " " + end,
    lambda end: end[1:],
    lambda end: end[0] + end,
    lambda end: end[1] + end[0] + end[2:],
)


def _with_boundaries(pieces: list[Piece]) -> dict:
    sizes = np.array([len(text) if text != _ITALICS[0] else 0 for text, _ in pieces])
    offsets = np.unique(sizes.cumsum()[[text == _ITALICS[0] for text, _ in pieces]])
    boundaries = Boundaries(offsets, np.full(len(offsets), EMPHASIS, np.uint8))
    return document(piece for piece in pieces if piece[0] != _ITALICS[0]) | {"boundaries": boundaries}


def _item(generator: SyntheticText, tag: str, capital_share: float) -> Piece:
    """Draws a few words that could stand by themselves, as a heading or a quotation does."""
    text = generator.insertion(tag, generator.random.choice((1, 1, 1, 2, 2, 2, 3, 3, 4, 6)))
    return text[:1].upper() + text[1:] if generator.random.random() < capital_share else text, tag


def _quoting_page(generator: SyntheticText) -> dict:
    """Returns lines of one language with phrases set off, of which some or none are foreign."""
    random, (host, usual) = generator.random, generator.pick_quoting_pair()
    foreign_share, pieces = random.choice((0, 0.2, 0.5, 0.9)), []
    for _ in range(random.choice((1, 1, 2, 6, 20))):
        words, ((opens, closes), odds) = generator.words(host)[:30], random.choice(_SETTINGS)
        cut, capital_share = random.randint(1, len(words)), 0.9 if opens in "\n\t" else 0.3
        if random.random() < foreign_share * odds:
            tag = usual if random.random() < 0.8 else generator.pick_embedded(host)
            phrase = [_item(generator, tag, capital_share)]
        elif random.random() < 0.6:
            phrase = [_item(generator, host, capital_share)]
        else:  # words of the line itself, with any names
            phrase = words[cut : cut + random.randint(1, 3)]
            del words[cut : cut + len(phrase)]
        pieces += [*words[:cut], (opens, None), *phrase, (closes, None), (" ", None), *words[cut:]]
    return _with_boundaries(pieces)


def _list_page(generator: SyntheticText) -> dict:
    """Returns headings, menu items or cells: mostly in one language, and sometimes in parallel ones."""
    random, (host, other) = generator.random, generator.pick_quoting_pair()
    tags = random.choice(
        ([host], [host], [host], [host, other], [host, other, generator.pick_embedded(host)])
    )
    joint, capital_share = random.choice(_JOINTS), random.choice((0, 1, 1))
    pieces = generator.words(host) * random.randrange(2)
    for _ in range(random.choice((1, 2, 4, 12)) + (len(tags) == 1)):
        for index, tag in enumerate(tags):
            before = joint if index or (len(tags) == 1 and random.random() < 0.5) else "\n"
            pieces += [(before, None), _item(generator, tag, capital_share)]
    return document(pieces)


def _posts_with_a_relative(generator: SyntheticText) -> list[dict]:
    """Returns short posts in one language, among which a few are wholly in a related one."""
    random, relatives = generator.random, []
    while not relatives:
        tag = generator.pick_common_tag()
        similar = generator.profiles[tag].similarity
        relatives = [each for each in similar if each in generator.tags and pooled(each) != pooled(tag)]
    relative, share = random.choice(relatives), random.choice((0, 0.01, 0.04, 0.1))
    tags = (relative if random.random() < share else tag for _ in range(random.choice((12, 40, 150))))
    return [document(generator.words(each)[: random.randint(2, 12)]) for each in tags]


def _name(generator: SyntheticText, listed: list[str], host: str) -> str:
    """Draws a name of up to three words: from the lists, or from within the lines of any language."""
    random = generator.random
    for _ in range(20 * (random.random() < 0.5)):
        tag = generator.pick_common_tag()
        profile = generator.profiles[tag]
        if profile.script in ("Latn", generator.profiles[host].script) and profile.capitals < MANY_CAPITALS:
            found = _INNER_NAME.findall(random.choice(generator.lines[tag]))
            if found and found[0].istitle():
                return found[0]
    return " ".join(random.choices(listed, k=random.choice((1, 2, 2, 3))))


def _code(generator: SyntheticText) -> str:
    """Draws an abbreviation, often with a number, as in a timetable or a list of measurements."""
    random = generator.random
    letters = "".join(random.choices(ascii_uppercase, k=random.randint(2, 4)))
    letters = random.choice((letters, letters, letters, letters[:3].title()))
    return letters + random.choice(("", f" {random.randrange(200)}", f" {random.randrange(24)}:30"))


def _page_of_names(generator: SyntheticText, listed: list[str]) -> dict:
    """Returns a text in one language with names or codes: in a list, in a sentence or after a greeting."""
    random = generator.random
    host = "en" if random.random() < 0.25 else generator.pick_common_tag()
    are_codes, words = random.random() < 0.2, generator.words(host)[: random.choice((1, 3, 6, 12, 30))]
    items = [
        _code(generator) if are_codes else _name(generator, listed, host)
        for _ in range(random.choice((1, 1, 2, 4, 8)))
    ]
    joint, cut = random.choice((", ", ", ", *_JOINTS)), random.randint(1, len(words))
    opens, closes = random.choice((("", " "), ("", " "), (": ", ". "), ("\n", "\n"), *QUOTES[:4]))
    return document([*words[:cut], (opens, None), (joint.join(items), host), (closes, None), *words[cut:]])


def _damaged_line(generator: SyntheticText) -> dict:
    """Returns a line in one language with typing errors, or with words broken apart as in a poor scan."""
    random, tag = generator.random, generator.pick_common_tag()
    edit, rate = random.choice(_DAMAGE), random.choice((0.1, 0.3, 0.6))
    pieces = []
    for word, language in generator.words(tag)[: random.choice((8, 30))]:
        is_damaged = len(word) > 4 and random.random() < rate
        cut = random.randint(2, len(word) - 3) if is_damaged else 0
        pieces.append((word[:cut] + edit(word[cut:]) if is_damaged else word, language))
    return document(pieces)


def trials(generator: SyntheticText, name_lists: Iterable[list[str]]) -> list[Trial]:
    """Returns trials of these kinds of text, drawn by `generator`, with names from `name_lists`."""
    listed = [name for names in name_lists for name in names[:: 1 + len(names) // 30_000] if name < "\u0250"]
    return [
        Trial("synthetic/names", [_page_of_names(generator, listed) for _ in range(4000)], ALONE, 0.7),
        Trial("synthetic/damaged", [_damaged_line(generator) for _ in range(2000)], ALONE, 0.5),
        Trial("synthetic/quoting-pages", [_quoting_page(generator) for _ in range(5000)], ALONE, 0.5),
        Trial("synthetic/lists", [_list_page(generator) for _ in range(3000)], ALONE, 0.4),
        *(Trial("synthetic/relatives", _posts_with_a_relative(generator), TOGETHER, 0.5) for _ in range(200)),
    ]
