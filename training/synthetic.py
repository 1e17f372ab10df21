"""Generates labelled mixed-language text from lines that the profiles were not trained on.

It adds hundreds of language pairs to the few that people have labelled, and short texts of many kinds. The
"matrix" language is that of a line, and the "embedded" one is mixed into it.
"""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import count, groupby
from operator import itemgetter
from pathlib import Path
from random import Random

from langseam.profiles.building import corpus, romanised
from langseam.profiles.model import Model
from langseam.profiles.store import MANY_CAPITALS
from langseam.text.unspaced import UNSPACED_SCRIPTS

from .metrics import pooled
from .trials import ALONE, TOGETHER, TOLD, Trial

Piece = tuple[str, str | None]  # text, and its language if it is labelled
# Languages that others often borrow from, the commonest first.
_DONORS = ("fr", "es", "de", "it", "pt", "ru", "ar", "id", "nl", "la", "tr", "sw", "ja", "zh", "hi")
QUOTES = (('"', '"'), ("“", "”"), ("« ", " »"), ("(", ")"), ("'", "'"), ("„", "“"))
_PUNCTUATION = " .,;:!?\"'“”«»()¿¡。，、！？-–—"
# The labelled sets whose sentences are each in one language.
_UNMIXED = ("spliced/monolingual", "spliced/paragraphs", "spliced/sentences", "spliced/wide", "web/")
_OFTEN_QUOTED = (("zh", "ja"), ("en", "fr"), ("en", "es"), ("en", "de"), ("en", "it"), ("en", "la"))
_PAIRS, _SHORT_TEXTS = 900, 9000
# The kinds of switch that people make (Muysken, 2000), and the share of each.
_WORD, _PHRASE, _INTERJECTION, _CLAUSE = range(4)
_KIND_SHARES = (0.45, 0.2, 0.1, 0.25)
_CLAUSE_ENDS = tuple(f"{mark} " for mark in ",.;:!?")
_CONTENT_WORD = 4  # the fewest bytes in a word that is taken for a content word
_VOWELS = "aeiou"
_SOUNDS = (*_VOWELS, *(rf"{vowel}\b" for vowel in _VOWELS), r"[nrst]\b", r"\b[aeh]", r"[^\W -~]")
_FILLERS = [*(vowel + end for vowel in _VOWELS for end in ("h", "m", "hm", "ha", "y")), "mm", "hm", "mhm"]


def document(pieces: Iterable[Piece]) -> dict:
    """Joins `pieces` into a labelled document, in the format of `metrics.py`."""
    text, spans = "", []
    for piece, tag in pieces:
        if tag and piece:
            spans.append([len(text), len(text) + len(piece), tag])
        text += piece
    return {"text": text, "spans": spans}


def _first_clause_size(words: list[Piece]) -> int:
    """Returns the number of words in the first clause."""
    return next((size for size, (word, _) in enumerate(words, 1) if word.endswith(_CLAUSE_ENDS)), len(words))


def sentences(trials: Iterable[Trial]) -> dict[str, list[str]]:
    """Returns the distinct one-language sentences of the labelled `trials`, by tag."""
    found: dict[str, list[str]] = {}
    for trial in trials:
        for each in trial.documents if trial.way == ALONE and trial.name.startswith(_UNMIXED) else ():
            for tag, spans in groupby(each["spans"], itemgetter(2)):
                edges = [edge for span in spans for edge in span[:2]]
                found.setdefault(tag, []).extend(
                    re.split(r"(?<=[.!?।])\s+|\n+", each["text"][edges[0] : edges[-1]])
                )
    return {tag: [line for line in dict.fromkeys(lines) if line.strip()] for tag, lines in found.items()}


class SyntheticText:
    """A seeded generator of synthetic documents.

    Args:
        folder: The profiles' training text, whose kept-back lines are the raw material.
        model: The profiles.
        half: 0 for the even kept-back lines, or 1 for the odd ones. It is also the seed.
        labelled: Trials whose news and posts are further raw material.
    """

    def __init__(self, folder: Path, model: Model, half: int, labelled: Iterable[Trial] = ()) -> None:
        self.random = Random(half)
        self.profiles = {profile.tag: profile for profile in model.profiles.values()}
        self.sources = {
            tag: {name: lines[half::2] for name, lines in corpus.read_kept_back(folder, tag).items() if lines}
            for tag in self.profiles
        }
        self.lines = {
            tag: [line for lines in found.values() for line in lines] for tag, found in self.sources.items()
        }
        self.tags = [tag for tag, lines in self.lines.items() if len(lines) >= 20]
        self.set_lines = sentences(labelled)  # these differ from the profiles' text, as users' text does

    def pick_lines(self, tag: str) -> list[str]:
        """Returns lines in the language `tag`: usually those of the labelled sets, if it has enough."""
        others = self.set_lines.get(tag, [])
        return others if len(others) >= 20 and self.random.random() < 0.7 else self.lines[tag]

    def pick_common_tag(self) -> str:
        """Draws a language, favouring those with many writers and much training text."""
        weights = [
            max(self.profiles[tag].writers, 3e5) ** 0.5 / (1 + self.profiles[tag].data_deficit)
            for tag in self.tags
        ]
        return self.random.choices(self.tags, weights)[0]

    def closest_similarity(self, tag: str) -> float:
        """Returns the similarity of the language `tag` to its closest relative."""
        shares = (
            min(share, self.profiles[other].similarity.get(tag, 0))
            for other, share in self.profiles[tag].similarity.items()
        )
        return max(shares, default=0)

    def pick_embedded(self, matrix: str) -> str:
        """Draws a language to mix into `matrix`: English, a usual donor, a relative or any other."""
        while True:
            relatives = [
                tag
                for tag in self.profiles[matrix].similarity
                if tag in self.tags and self.profiles[tag].data_deficit < 1
            ]
            choices = [
                ["en"],
                ["en"],
                _DONORS[:6],
                _DONORS,
                relatives or _DONORS,
                relatives or ["en"],
                [self.pick_common_tag()],
            ]
            embedded = self.random.choice(self.random.choice(choices))
            # Two scripts are told apart with ease, and so make poor examples.
            is_hard = self.profiles[embedded].script == self.profiles[matrix].script
            if pooled(embedded) != pooled(matrix) and (is_hard or self.random.random() < 0.3):
                return embedded

    def words(self, tag: str, line: str | None = None) -> list[Piece]:
        """Splits a `line`, or a random line in the language `tag`, into words with what follows each.

        Words that the line's writer seems to have mixed in from English get no label.
        """
        line = line or self.random.choice(self.pick_lines(tag))
        if self.profiles[tag].script in UNSPACED_SCRIPTS:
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
        """Draws consecutive words with no name or punctuation among them. Returns one piece, or none.

        Args:
            tag: Their language.
            size: The most words to take.
            opening: Whether they must start a line.
        """
        for _ in range(30):
            words = self.words(tag)
            first = 0 if opening else self.random.randrange(max(len(words) - size + 1, 1))
            bare = [word.strip(_PUNCTUATION) for word, _ in words[first : first + size]]
            has_name = (
                any(word[:1].isupper() for word in bare[opening:])
                and self.profiles[tag].capitals < MANY_CAPITALS
            )
            if (
                len("".join(bare).encode()) > 3
                and not has_name
                and all(each for _, each in words[first : first + size])
            ):
                return [(("" if self.profiles[tag].script in UNSPACED_SCRIPTS else " ").join(bare), tag)]
        return []

    def insertion(self, tag: str, size: int) -> str:
        """Draws a phrase of up to `size` words in the language `tag`, or "" if none is found.

        It ends in a content word, as nearly all borrowed phrases do.
        """
        for _ in range(10):
            for phrase, _ in self.phrase(tag, size):
                if len(phrase.split()[-1].encode()) >= _CONTENT_WORD:
                    return phrase
        return ""

    def interjection(self, tag: str) -> str:
        """Draws the first word of a line in the language `tag`, preferring one that "," or "!" follows."""
        for _ in range(20):
            word = self.words(tag)[0][0]
            if word.endswith((", ", "! ")):
                break
        return word.strip(_PUNCTUATION).lower()

    def mixed_line(
        self,
        matrix: str,
        embedded: str,
        rate: float,
        line: str | None = None,
        shares: Sequence[float] = _KIND_SHARES,
    ) -> list[Piece]:
        """Returns a line with parts replaced by another language. It keeps its capitals and punctuation.

        Args:
            matrix: The language of the line.
            embedded: The language that is mixed in.
            rate: About how many switches to the embedded language there are per word.
            line: The line, or None for a random one.
            shares: The relative frequencies of switched words, phrases, interjections and clauses.
        """
        words, pieces = self.words(matrix, line)[: self.random.choice((4, 8, 16, 30, 30))], []
        opens_clause = is_free = True
        while words:
            (kind,) = self.random.choices(range(len(shares)), shares)
            # An interjection can only open a clause, and a switched clause most often starts there too.
            boost = (1, 1, 6 * opens_clause, 0.6 + 3 * opens_clause)[kind]
            first, size, text = words[0][0], 1, ""
            if is_free and self.random.random() < rate * boost:
                if kind == _INTERJECTION:
                    size, text = 0, self.interjection(embedded)
                elif kind == _CLAUSE:
                    size, taken = _first_clause_size(words), self.words(embedded)
                    taken = taken[: _first_clause_size(taken)]
                    taken = taken[0 if opens_clause else self.random.randrange(len(taken)) :][:14]
                    text = "".join(word for word, _ in taken).strip(_PUNCTUATION) * all(t for _, t in taken)
                else:
                    size = 1 if kind == _WORD else self.random.choice((2, 2, 2, 3, 3, 4))
                    text = self.insertion(embedded, size)
            if text:
                last = words[:size][-1][0] if size else self.random.choice((", ", " ", "! "))
                opens, closes = "", last[len(last.rstrip(_PUNCTUATION)) :]
                if kind <= _PHRASE and self.random.random() < 0.08:
                    opens, quote = self.random.choice(QUOTES)
                    closes = quote + closes
                if opens_clause and first[:1].isupper():
                    text = text[0].upper() + text[1:]
                pieces += [(opens, None), (text, embedded), (closes, None)]
                del words[:size]
            else:
                pieces.append(words.pop(0))
            opens_clause, is_free = pieces[-1][0].endswith(_CLAUSE_ENDS), not text
        return pieces

    def dialect(self, tag: str) -> Callable[[list[Piece]], list[Piece]]:
        """Returns a function that makes pieces in the language `tag` look like transcribed dialect.

        It respells words by a few made-up sound changes, and adds fillers such as "mhm".
        """
        changes = [
            (
                re.compile(self.random.choice(_SOUNDS)),
                self.random.choice(("", *_VOWELS, *_VOWELS, *"àèìòùáéíóú")),
            )
            for _ in range(self.random.randint(0, 3))
        ]
        fillers, rate = self.random.sample(_FILLERS, 5), self.random.choice((0, 0.03, 0.08))
        assent, assents = "".join(self.random.sample(_VOWELS + "yshn", 2)), self.random.choice((0, 0.1, 0.3))

        def respell(pieces: list[Piece]) -> list[Piece]:
            spoken: list[Piece] = [(f"{assent}. ", tag)] * (self.random.random() < assents)
            for piece, language in pieces:
                is_changed = language == tag and len(piece) > 3 and self.random.random() < 0.4
                for sound, replacement in changes if is_changed else ():
                    piece = sound.sub(replacement, piece, 1)
                spoken.append((piece, language))
                if language == tag and piece.endswith(" ") and self.random.random() < rate:
                    spoken.append((self.random.choice(fillers) + self.random.choice((" ", ", ")), tag))
            return spoken

        return respell

    def bilingual(self) -> tuple[frozenset[str], list[dict]]:
        """Draws a pair of languages and a style of mixing. Returns the pair, and up to 120 such lines."""
        matrices = (
            self.pick_common_tag() if self.random.random() < 0.4 else self.random.choice(self.tags)
            for _ in count()
        )
        matrix = next(
            tag for tag in matrices if self.profiles[tag].script == "Latn" or self.random.random() < 0.4
        )
        embedded, lines = self.pick_embedded(matrix), self.pick_lines(matrix)
        rate = math.exp(self.random.uniform(math.log(0.004), math.log(0.25)))
        shares = [self.random.gammavariate(8 * share, 1) for share in _KIND_SHARES]
        turns, is_casual = self.random.choice((0, 0, 0.05, 0.2, 0.5)), self.random.random() < 0.3
        has_hashtags = self.random.random() < 0.2
        is_language = self.profiles[matrix].script == "Latn" and self.random.random() < 0.5
        respell, documents = self.dialect(matrix) if is_language else list, []
        for line in self.random.sample(lines, min(len(lines), 120)):
            is_swapped = self.random.random() < turns
            pieces = self.mixed_line(
                *((embedded, matrix, rate, None) if is_swapped else (matrix, embedded, rate, line)), shares
            )
            if has_hashtags and self.random.random() < 0.4:
                tag = self.random.choice((matrix, matrix, embedded))
                pieces += [
                    (" #", None),
                    (self.insertion(tag, self.random.choice((1, 2))).replace(" ", ""), tag),
                ]
            if is_casual:
                pieces = [(re.sub(r"[.,;:!?]", "", piece).lower(), tag) for piece, tag in pieces]
            documents.append(document(respell(pieces)))
        return frozenset(map(pooled, (matrix, embedded))), documents

    def pick_quoting_pair(self) -> tuple[str, str]:
        """Draws the language of a text, and that of a quotation in it."""
        matrix = "en" if self.random.random() < 0.35 else self.pick_common_tag()
        embedded = self.pick_embedded(matrix) if matrix != "en" else self.pick_common_tag()
        is_usual = pooled(embedded) == pooled(matrix) or self.random.random() < 0.1
        return self.random.choice(_OFTEN_QUOTED) if is_usual else (matrix, embedded)

    def long_text(self) -> dict:
        """Returns a document of many lines, with one quotation of a few words in another language."""
        matrix, embedded = self.pick_quoting_pair()
        words = [word for _ in range(self.random.choice((4, 10, 30, 100))) for word in self.words(matrix)]
        quoted = self.phrase(embedded, self.random.randint(3, 8), opening=self.random.random() < 0.7)
        cut, (opens, closes) = self.random.randrange(len(words)), self.random.choice(QUOTES)
        closes = self.random.choice(("", ".", "!", "?", ",")) + closes + " "
        return document([*words[:cut], (opens, None), *quoted, (closes, None), *words[cut:]])

    def short_text(self) -> dict:
        """Returns a line with a quotation, greeting or clause in another language, or a bilingual list."""
        matrix, embedded = self.pick_quoting_pair()
        words, kind = self.words(matrix)[: self.random.randint(4, 18)], max(self.random.randrange(-1, 6), 0)
        cut, size = self.random.randint(1, max(len(words) - 1, 1)), self.random.choice((1, 1, 2, 3, 4, 6))
        space: Piece = ("" if self.profiles[matrix].script in UNSPACED_SCRIPTS else " ", None)
        if kind < 2:
            quoted = self.phrase(embedded, size, opening=self.random.random() < 0.3)
            opens, closes = self.random.choice(QUOTES) if kind else ("", "")
            quoted = quoted if kind or size > 1 else [(self.insertion(embedded, 1), embedded)]
            return document([*words[:cut], (opens, None), *quoted, (closes, None), space, *words[cut:]])
        if kind < 4:
            greeting = self.phrase(embedded, min(size, 3), opening=True)
            mark = self.random.choice(("! ", ", ", ". "))
            ended = [*words[:-1], (words[-1][0].rstrip(_PUNCTUATION), words[-1][1]), (". ", None)]
            return document(
                [*greeting, (mark, None), *words] if kind == 2 else [*ended, *greeting, (mark[0], None)]
            )
        if kind == 4:
            ending = (words[-1][0].rstrip(_PUNCTUATION) + self.random.choice((", ", " ", "? ")), words[-1][1])
            return document([*words[:-1], ending, *self.words(embedded)[: self.random.randint(3, 10)]])
        lead, joint, items = (
            self.random.choice(("", "- ")),
            self.random.choice("\n\t"),
            self.random.randint(2, 4),
        )
        order = (
            [matrix, embedded] * items
            if joint == "\t" or self.random.random() < 0.5
            else [matrix] * items + [embedded] * items
        )
        pieces: list[Piece] = []
        for index, tag in enumerate(order):
            pieces += [(lead, None), *self.phrase(tag, min(size, 2)), ("\n" if index % 2 else joint, None)]
        return document(pieces)

    def plain(self, tag: str, lines: int) -> dict:
        """Returns a document of so many random `lines`, all in the language `tag`."""
        return document([piece for _ in range(lines) for piece in self.words(tag)])

    def gibberish(self) -> dict:
        """Returns a document of random letters, labelled `und`."""
        letters = sorted(
            {
                *filter(
                    str.isalpha,
                    self.random.choice(self.lines[self.random.choice(("en", "ru", "ar"))]).lower(),
                )
            }
        )
        words = (
            "".join(self.random.choices(letters, k=self.random.randint(3, 10)))
            for _ in range(self.random.choice((3, 6, 12, 40)))
        )
        return document([(" ".join(words), "und")])

    def trials(self) -> list[Trial]:
        """Returns all the synthetic trials that the weights are fitted to."""
        trials = []
        for number in range(_PAIRS):
            pair, documents = self.bilingual()
            if number % 2:  # as one text
                documents = [
                    document(piece for each in documents for piece in (*_pieces(each), ("\n", None)))
                ]
            elif number % 4 == 0:
                trials.append(
                    Trial("synthetic/posts", documents[:50], TOLD if number % 8 else ALONE, 0.3, pair)
                )
            trials.append(Trial("synthetic/pairs", documents, ALONE if number % 2 else TOGETHER, 0.2, pair))
        lines = [self.plain(tag, self.random.choice((1, 1, 1, 3))) for tag in self.tags for _ in range(14)]
        lines += [self.plain(self.pick_common_tag(), 1) for _ in range(6000)]
        scraps = [
            document(self.phrase(self.pick_common_tag(), self.random.randint(1, 3))) for _ in range(6000)
        ]
        return [
            *trials,
            Trial("synthetic/short", [self.short_text() for _ in range(_SHORT_TEXTS)], ALONE, 0.8),
            Trial("synthetic/quoting", [self.long_text() for _ in range(1000)], ALONE, 0.8),
            Trial("synthetic/lines", lines, ALONE, 0.6),
            Trial("synthetic/scraps", scraps, ALONE, 0.6),
            Trial("synthetic/long", [self.plain(tag, 30) for tag in self.tags], ALONE, 0.3),
            Trial("synthetic/gibberish", [self.gibberish() for _ in range(400)], ALONE),
        ]


def _pieces(labelled: dict) -> list[Piece]:
    """The inverse of `document`."""
    pieces: list[Piece] = []
    reached = 0
    for start, end, tag in labelled["spans"]:
        pieces += [(labelled["text"][reached:start], None), (labelled["text"][start:end], tag)]
        reached = end
    return [*pieces, (labelled["text"][reached:], None)]
