"""Labelled text made by program from the lines that the profiles were not trained on.

It adds hundreds of language pairs to the few that people have labelled, and short texts of every kind.
"""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import count, groupby
from operator import itemgetter
from pathlib import Path
from random import Random

from benchmarks.scoring import pooled

from langseam.profiles.building import corpus, romanised
from langseam.profiles.model import Model

from .trials import ALONE, TOGETHER, TOLD, Trial

Piece = tuple[str, str | None]  # text, and its language if it is labelled
_UNSPACED = ("Hani", "Thai", "Laoo", "Khmr", "Mymr")
_LENDERS = ("fr", "es", "de", "it", "pt", "ru", "ar", "id", "nl", "la", "tr", "sw", "ja", "zh", "hi")
_QUOTES = (('"', '"'), ("“", "”"), ("« ", " »"), ("(", ")"), ("'", "'"), ("„", "“"))
_PUNCTUATION = " .,;:!?\"'“”«»()¿¡。，、！？-–—"
_UNMIXED = ("spliced/monolingual", "spliced/paragraphs", "spliced/sentences", "spliced/wide", "web/")
_OFTEN_QUOTED = (("zh", "ja"), ("en", "fr"), ("en", "es"), ("en", "de"), ("en", "it"), ("en", "la"))
_PAIRS, _SHORT_TEXTS = 900, 9000
# The ways in which people switch (Muysken, 2000), and how often.
_WORD, _PHRASE, _INTERJECTION, _CLAUSE = range(4)
_WAYS = (0.45, 0.2, 0.1, 0.25)
_CLAUSE_ENDS = tuple(f"{mark} " for mark in ",.;:!?")
_SUBSTANTIAL = 4  # bytes
_VOWELS = "aeiou"
_SOUNDS = (*_VOWELS, *(rf"{vowel}\b" for vowel in _VOWELS), r"[nrst]\b", r"\b[aeh]", r"[^\W -~]")
_FILLERS = [*(vowel + end for vowel in _VOWELS for end in ("h", "m", "hm", "ha", "y")), "mm", "hm", "mhm"]


def document(pieces: Iterable[Piece]) -> dict:
    text, spans = "", []
    for piece, tag in pieces:
        if tag and piece:
            spans.append([len(text), len(text) + len(piece), tag])
        text += piece
    return {"text": text, "spans": spans}


def _clause(words: list[Piece]) -> int:
    """How many of the words make the first clause."""
    return next((size for size, (word, _) in enumerate(words, 1) if word.endswith(_CLAUSE_ENDS)), len(words))


def sentences(trials: Iterable[Trial]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for trial in trials:
        for each in trial.documents if trial.way == ALONE and trial.name.startswith(_UNMIXED) else ():
            for tag, spans in groupby(each["spans"], itemgetter(2)):
                edges = [edge for span in spans for edge in span[:2]]
                found.setdefault(tag, []).extend(
                    re.split(r"(?<=[.!?।])\s+|\n+", each["text"][edges[0] : edges[-1]])
                )
    return {tag: [line for line in dict.fromkeys(lines) if line.strip()] for tag, lines in found.items()}


class Loom:
    """Weaves every second kept-back line, from number `half`, and the `labelled` news and posts."""

    def __init__(self, folder: Path, model: Model, half: int, labelled: Iterable[Trial] = ()) -> None:
        self.chance = Random(half)
        self.profiles = {profile.tag: profile for profile in model.profiles.values()}
        self.sources = {
            tag: {name: lines[half::2] for name, lines in corpus.kept_back(folder, tag).items() if lines}
            for tag in self.profiles
        }
        self.lines = {
            tag: [line for lines in found.values() for line in lines] for tag, found in self.sources.items()
        }
        self.tags = [tag for tag, lines in self.lines.items() if len(lines) >= 20]
        self.foreign_lines = sentences(labelled)  # unlike the training text, as users' text is

    def any_lines(self, tag: str) -> list[str]:
        others = self.foreign_lines.get(tag, [])
        return others if len(others) >= 20 and self.chance.random() < 0.7 else self.lines[tag]

    def common_tag(self) -> str:
        weights = [
            max(self.profiles[tag].writers, 3e5) ** 0.5 / (1 + self.profiles[tag].thinness)
            for tag in self.tags
        ]
        return self.chance.choices(self.tags, weights)[0]

    def kinship(self, tag: str) -> float:
        """With its closest relative."""
        shares = (
            min(share, self.profiles[other].kin.get(tag, 0))
            for other, share in self.profiles[tag].kin.items()
        )
        return max(shares, default=0)

    def partner(self, host: str) -> str:
        while True:
            kin = [
                tag for tag in self.profiles[host].kin if tag in self.tags and self.profiles[tag].thinness < 1
            ]
            choices = [
                ["en"],
                ["en"],
                _LENDERS[:6],
                _LENDERS,
                kin or _LENDERS,
                kin or ["en"],
                [self.common_tag()],
            ]
            guest = self.chance.choice(self.chance.choice(choices))
            # Two scripts are told apart with ease, and teach little.
            is_hard = self.profiles[guest].script == self.profiles[host].script
            if pooled(guest) != pooled(host) and (is_hard or self.chance.random() < 0.3):
                return guest

    def words(self, tag: str, line: str | None = None) -> list[Piece]:
        """A line's words, each with what follows it. Those that people mixed in from English get no label."""
        line = line or self.chance.choice(self.any_lines(tag))
        if self.profiles[tag].script in _UNSPACED:
            return [
                (piece, None if piece.isascii() else tag) for piece in re.findall(r"[ -~]+|[^ -~]{1,3}", line)
            ]
        pieces: list[Piece] = []
        for word in line.split():
            bare = word.strip(_PUNCTUATION).lower()
            is_mixed_in = tag in romanised.TAGS and romanised.own_share(tag, bare, {}) < 0.2 and len(bare) > 3
            is_mixed_in |= self.profiles[tag].script != "Latn" and bare.isascii()
            pieces.append((word + " ", None if is_mixed_in else tag))
        return pieces

    def phrase(self, tag: str, size: int, *, opening: bool = False) -> list[Piece]:
        """A few words in a row, with no name among them, and no punctuation."""
        for _ in range(30):
            words = self.words(tag)
            first = 0 if opening else self.chance.randrange(max(len(words) - size + 1, 1))
            bare = [word.strip(_PUNCTUATION) for word, _ in words[first : first + size]]
            has_name = (
                any(word[:1].isupper() for word in bare[opening:]) and self.profiles[tag].capitals < 0.18
            )
            if (
                len("".join(bare).encode()) > 3
                and not has_name
                and all(each for _, each in words[first : first + size])
            ):
                return [(("" if self.profiles[tag].script in _UNSPACED else " ").join(bare), tag)]
        return []

    def insertion(self, tag: str, size: int) -> str:
        """A phrase that ends in a word of substance, as nearly all that people borrow do."""
        for _ in range(10):
            for phrase, _ in self.phrase(tag, size):
                if len(phrase.split()[-1].encode()) >= _SUBSTANTIAL:
                    return phrase
        return ""

    def interjection(self, tag: str) -> str:
        """What opens a line, and is set off from the rest if any line has such a thing."""
        for _ in range(20):
            word = self.words(tag)[0][0]
            if word.endswith((", ", "! ")):
                break
        return word.strip(_PUNCTUATION).lower()

    def mixed_line(
        self, host: str, guest: str, rate: float, line: str | None = None, ways: Sequence[float] = _WAYS
    ) -> list[Piece]:
        """A line that turns to the guest at this rate a word. It keeps its own capitals and punctuation."""
        words, pieces = self.words(host, line)[: self.chance.choice((4, 8, 16, 30, 30))], []
        opens_clause = is_free = True
        while words:
            (way,) = self.chance.choices(range(len(ways)), ways)
            # Interjections can stand in few places, and clauses start more often where one has ended.
            boost = (1, 1, 6 * opens_clause, 0.6 + 3 * opens_clause)[way]
            first, size, text = words[0][0], 1, ""
            if is_free and self.chance.random() < rate * boost:
                if way == _INTERJECTION:
                    size, text = 0, self.interjection(guest)
                elif way == _CLAUSE:
                    size, taken = _clause(words), self.words(guest)
                    taken = taken[: _clause(taken)]
                    taken = taken[0 if opens_clause else self.chance.randrange(len(taken)) :][:14]
                    text = "".join(word for word, _ in taken).strip(_PUNCTUATION) * all(t for _, t in taken)
                else:
                    size = 1 if way == _WORD else self.chance.choice((2, 2, 2, 3, 3, 4))
                    text = self.insertion(guest, size)
            if text:
                last = words[:size][-1][0] if size else self.chance.choice((", ", " ", "! "))
                opens, closes = "", last[len(last.rstrip(_PUNCTUATION)) :]
                if way <= _PHRASE and self.chance.random() < 0.08:
                    opens, quote = self.chance.choice(_QUOTES)
                    closes = quote + closes
                if opens_clause and first[:1].isupper():
                    text = text[0].upper() + text[1:]
                pieces += [(opens, None), (text, guest), (closes, None)]
                del words[:size]
            else:
                pieces.append(words.pop(0))
            opens_clause, is_free = pieces[-1][0].endswith(_CLAUSE_ENDS), not text
        return pieces

    def dialect(self, tag: str) -> Callable[[list[Piece]], list[Piece]]:
        """Respells a language's words by a few made-up sound changes, and adds the noises of speech."""
        changes = [
            (
                re.compile(self.chance.choice(_SOUNDS)),
                self.chance.choice(("", *_VOWELS, *_VOWELS, *"àèìòùáéíóú")),
            )
            for _ in range(self.chance.randint(0, 3))
        ]
        fillers, rate = self.chance.sample(_FILLERS, 5), self.chance.choice((0, 0.03, 0.08))
        assent, assents = "".join(self.chance.sample(_VOWELS + "yshn", 2)), self.chance.choice((0, 0.1, 0.3))

        def respell(pieces: list[Piece]) -> list[Piece]:
            spoken: list[Piece] = [(f"{assent}. ", tag)] * (self.chance.random() < assents)
            for piece, language in pieces:
                is_changed = language == tag and len(piece) > 3 and self.chance.random() < 0.4
                for sound, replacement in changes if is_changed else ():
                    piece = sound.sub(replacement, piece, 1)
                spoken.append((piece, language))
                if language == tag and piece.endswith(" ") and self.chance.random() < rate:
                    spoken.append((self.chance.choice(fillers) + self.chance.choice((" ", ", ")), tag))
            return spoken

        return respell

    def bilingual(self) -> tuple[frozenset[str], list[dict]]:
        hosts = (
            self.common_tag() if self.chance.random() < 0.4 else self.chance.choice(self.tags)
            for _ in count()
        )
        host = next(tag for tag in hosts if self.profiles[tag].script == "Latn" or self.chance.random() < 0.4)
        guest, lines = self.partner(host), self.any_lines(host)
        rate = math.exp(self.chance.uniform(math.log(0.004), math.log(0.25)))
        ways = [self.chance.gammavariate(8 * share, 1) for share in _WAYS]
        turns, is_casual = self.chance.choice((0, 0, 0.05, 0.2, 0.5)), self.chance.random() < 0.3
        has_hashtags = self.chance.random() < 0.2
        is_spoken = self.profiles[host].script == "Latn" and self.chance.random() < 0.5
        respell, documents = self.dialect(host) if is_spoken else list, []
        for line in self.chance.sample(lines, min(len(lines), 120)):
            is_guests = self.chance.random() < turns
            pieces = self.mixed_line(
                *((guest, host, rate, None) if is_guests else (host, guest, rate, line)), ways
            )
            if has_hashtags and self.chance.random() < 0.4:
                tag = self.chance.choice((host, host, guest))
                pieces += [
                    (" #", None),
                    (self.insertion(tag, self.chance.choice((1, 2))).replace(" ", ""), tag),
                ]
            if is_casual:
                pieces = [(re.sub(r"[.,;:!?]", "", piece).lower(), tag) for piece, tag in pieces]
            documents.append(document(respell(pieces)))
        return frozenset(map(pooled, (host, guest))), documents

    def quoting_pair(self) -> tuple[str, str]:
        host = "en" if self.chance.random() < 0.35 else self.common_tag()
        guest = self.partner(host) if host != "en" else self.common_tag()
        is_usual = pooled(guest) == pooled(host) or self.chance.random() < 0.1
        return self.chance.choice(_OFTEN_QUOTED) if is_usual else (host, guest)

    def long_text(self) -> dict:
        """Many lines, with one quotation of a few words in another language."""
        host, guest = self.quoting_pair()
        words = [word for _ in range(self.chance.choice((4, 10, 30, 100))) for word in self.words(host)]
        quoted = self.phrase(guest, self.chance.randint(3, 8), opening=self.chance.random() < 0.7)
        cut, (opens, closes) = self.chance.randrange(len(words)), self.chance.choice(_QUOTES)
        closes = self.chance.choice(("", ".", "!", "?", ",")) + closes + " "
        return document([*words[:cut], (opens, None), *quoted, (closes, None), *words[cut:]])

    def short_text(self) -> dict:
        """A line with a quotation, a greeting or a clause in another language, or a list in two."""
        host, guest = self.quoting_pair()
        words, kind = self.words(host)[: self.chance.randint(4, 18)], max(self.chance.randrange(-1, 6), 0)
        cut, size = self.chance.randint(1, max(len(words) - 1, 1)), self.chance.choice((1, 1, 2, 3, 4, 6))
        space: Piece = ("" if self.profiles[host].script in _UNSPACED else " ", None)
        if kind < 2:
            quoted = self.phrase(guest, size, opening=self.chance.random() < 0.3)
            opens, closes = self.chance.choice(_QUOTES) if kind else ("", "")
            quoted = quoted if kind or size > 1 else [(self.insertion(guest, 1), guest)]
            return document([*words[:cut], (opens, None), *quoted, (closes, None), space, *words[cut:]])
        if kind < 4:
            greeting = self.phrase(guest, min(size, 3), opening=True)
            mark = self.chance.choice(("! ", ", ", ". "))
            ended = [*words[:-1], (words[-1][0].rstrip(_PUNCTUATION), words[-1][1]), (". ", None)]
            return document(
                [*greeting, (mark, None), *words] if kind == 2 else [*ended, *greeting, (mark[0], None)]
            )
        if kind == 4:
            ending = (words[-1][0].rstrip(_PUNCTUATION) + self.chance.choice((", ", " ", "? ")), words[-1][1])
            return document([*words[:-1], ending, *self.words(guest)[: self.chance.randint(3, 10)]])
        lead, joint, items = (
            self.chance.choice(("", "- ")),
            self.chance.choice("\n\t"),
            self.chance.randint(2, 4),
        )
        order = (
            [host, guest] * items
            if joint == "\t" or self.chance.random() < 0.5
            else [host] * items + [guest] * items
        )
        pieces: list[Piece] = []
        for index, tag in enumerate(order):
            pieces += [(lead, None), *self.phrase(tag, min(size, 2)), ("\n" if index % 2 else joint, None)]
        return document(pieces)

    def plain(self, tag: str, lines: int) -> dict:
        return document([piece for _ in range(lines) for piece in self.words(tag)])

    def gibberish(self) -> dict:
        letters = sorted(
            {
                *filter(
                    str.isalpha,
                    self.chance.choice(self.lines[self.chance.choice(("en", "ru", "ar"))]).lower(),
                )
            }
        )
        words = (
            "".join(self.chance.choices(letters, k=self.chance.randint(3, 10)))
            for _ in range(self.chance.choice((3, 6, 12, 40)))
        )
        return document([(" ".join(words), "und")])

    def trials(self) -> list[Trial]:
        trials = []
        for number in range(_PAIRS):
            pair, documents = self.bilingual()
            if number % 2:  # as one text
                documents = [
                    document(piece for each in documents for piece in (*_pieces(each), ("\n", None)))
                ]
            elif number % 4 == 0:
                trials.append(Trial("woven/posts", documents[:50], TOLD if number % 8 else ALONE, 0.3, pair))
            trials.append(Trial("woven/pairs", documents, ALONE if number % 2 else TOGETHER, 0.2, pair))
        lines = [self.plain(tag, self.chance.choice((1, 1, 1, 3))) for tag in self.tags for _ in range(14)]
        lines += [self.plain(self.common_tag(), 1) for _ in range(6000)]
        scraps = [document(self.phrase(self.common_tag(), self.chance.randint(1, 3))) for _ in range(6000)]
        return [
            *trials,
            Trial("woven/short", [self.short_text() for _ in range(_SHORT_TEXTS)], ALONE, 0.8),
            Trial("woven/quoting", [self.long_text() for _ in range(1000)], ALONE, 0.8),
            Trial("woven/lines", lines, ALONE, 0.6),
            Trial("woven/scraps", scraps, ALONE, 0.6),
            Trial("woven/long", [self.plain(tag, 30) for tag in self.tags], ALONE, 0.3),
            Trial("woven/gibberish", [self.gibberish() for _ in range(400)], ALONE),
        ]


def _pieces(made: dict) -> list[Piece]:
    pieces: list[Piece] = []
    reached = 0
    for start, end, tag in made["spans"]:
        pieces += [(made["text"][reached:start], None), (made["text"][start:end], tag)]
        reached = end
    return [*pieces, (made["text"][reached:], None)]
