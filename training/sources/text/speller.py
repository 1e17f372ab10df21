"""Learns from examples how people spell a script's words in Latin letters."""

import random
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import regex

_WINDOWS = ((3, 3), (2, 3), (2, 2), (1, 2), (1, 1), (0, 1), (0, 0))  # letters to the left and right
_LONGEST_PIECE = 4  # the most Latin letters that one letter stands for

Chances = dict[str, dict[str, float]]  # for each letter, the probability of each piece of Latin letters


class Speller:
    """Spells words as the `examples`, each a native word and its romanisation, do.

    A word among the examples gets one of its own spellings. Any other is spelt letter by letter, each letter
    as in the examples that share the widest context with it.
    """

    def __init__(self, examples: Iterable[Sequence[str]]) -> None:
        self._known: dict[str, Counter[str]] = defaultdict(Counter)
        self._rules: dict[object, Counter[str]] = defaultdict(Counter)
        for native, roman in examples:
            is_word = not regex.search(r"[^\p{L}\p{M}\u200c\u200d]|[a-zA-Z]", native)
            if is_word and regex.fullmatch("[a-z]+", roman.lower()):
                self._known[_plain(native)][roman.lower()] += 1
        distinct = sorted(
            (word, roman) for word in self._known for roman in self._known[word] if 0 < len(word) <= 14
        )
        random.Random(0).shuffle(distinct)
        chances: Chances = defaultdict(lambda: defaultdict(lambda: 0.01))
        for _ in range(5):
            chances = _improved(chances, [pair for pair in distinct if len(pair[0]) <= 8][:3_000])
        for native, roman in distinct[:40_000]:
            written = ""
            for index, piece in enumerate(_aligned(chances, native, roman)):
                for context in _contexts(native, index, written):
                    self._rules[context][piece] += 1
                written += piece

    def spell(self, word: str, generator: random.Random) -> str:
        """Returns a spelling drawn at random. A letter that no example explains is left as it is."""

        def draw(counts: Counter[str], power: int) -> str:
            return generator.choices([*counts], [count**power for count in counts.values()])[0]

        word, written = _plain(word), ""
        if word in self._known:
            return draw(self._known[word], 1)
        for index, letter in enumerate(word):
            rules = (self._rules.get(context) for context in _contexts(word, index, written))
            counts = next((counts for counts in rules if counts and counts.total() >= 3), None)
            written += draw(counts, 3) if counts else letter
        return written


def _plain(word: str) -> str:
    return regex.sub("[\u200c\u200d]", "", unicodedata.normalize("NFC", word))


def _contexts(word: str, index: int, written: str) -> list[object]:
    """Returns the contexts of a letter, widest first. They include the last Latin letter `written`."""
    padded = f"^^^{word}$$$"
    windows = [(left, padded[index + 3 - left : index + 4 + right], written[-1:]) for left, right in _WINDOWS]
    return [*windows, word[index]]


def _ends(roman: str, start: int) -> range:
    return range(start, min(start + _LONGEST_PIECE, len(roman)) + 1)


def _improved(chances: Chances, examples: list[tuple[str, str]]) -> Chances:
    """Returns `chances` after one round of expectation maximisation, with a penalty on long pieces."""
    expected: Chances = defaultdict(Counter)
    for native, roman in examples:
        steps = [
            (index, start, end, chance)
            for index, letter in enumerate(native)
            for start in range(len(roman) + 1)
            for end in _ends(roman, start)
            if (chance := chances[letter][roman[start:end]] * 0.3 ** max(0, end - start - 1))
        ]
        before, after = (
            defaultdict(float, {(0, 0): 1.0}),
            defaultdict(float, {(len(native), len(roman)): 1.0}),
        )
        for index, start, end, chance in steps:
            before[index + 1, end] += before[index, start] * chance
        for index, start, end, chance in reversed(steps):
            after[index, start] += after[index + 1, end] * chance
        for index, start, end, chance in steps if after[0, 0] else ():
            share = before[index, start] * chance * after[index + 1, end] / after[0, 0]
            expected[native[index]][roman[start:end]] += share
    improved: Chances = defaultdict(Counter)
    for letter, pieces in expected.items():
        total = sum(pieces.values())
        improved[letter].update({piece: n / total for piece, n in pieces.items() if n > 0.002 * total})
    return improved


def _aligned(chances: Chances, native: str, roman: str) -> tuple[str, ...]:
    """Returns the likeliest piece of `roman` for each letter of `native`, or nothing if they do not fit."""
    best: dict[int, tuple[float, tuple[str, ...]]] = {0: (1, ())}
    for letter in native:
        earlier, best = best, {}
        for start, (so_far, pieces) in earlier.items():
            for end in _ends(roman, start):
                if (chance := so_far * chances[letter].get(roman[start:end], 0)) > best.get(end, (0,))[0]:
                    best[end] = chance, (*pieces, roman[start:end])
    return best.get(len(roman), (0, ()))[1]
