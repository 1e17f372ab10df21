"""Counts the words of training text, which are cut and normalised just as the tracker does it."""

from collections import Counter
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from langseam.runtime.jit import as_int, lean_kernel
from langseam.text.alphabet import LONGEST, Alphabet
from langseam.text.codes import Codes, code_points
from langseam.text.spelling import spell
from langseam.text.words import WORD, Words, find_words


@lean_kernel
def _spell_all(
    codes: Codes, alphabet: Alphabet, words: Words, letters: NDArray[np.uint32]
) -> tuple[int, int]:
    """Fills `words`, and `letters` with their spellings and spaces. Returns how much of each is used."""
    count = find_words(codes, as_int(0), len(codes), alphabet.entries, words)
    used = 0
    for index in range(count):
        used += spell(codes, words[index], alphabet, letters[used:])
        letters[used] = 32
        used += 1
    return count, used


def _spell_words(text: str, alphabet: Alphabet) -> tuple[list[str], NDArray[np.int32]]:
    """Returns the normalised spelling and the offset of each word of `text`."""
    words = np.zeros(len(text) + 1, WORD)
    letters = np.zeros(5 * len(text) + LONGEST, np.uint32)  # a character expands to four letters at most
    count, used = _spell_all(code_points(text), alphabet, words, letters)
    return letters[:used].tobytes().decode("utf-32-le").split(" ")[:-1], words["start"][:count]


def count_text(text: str, alphabet: Alphabet) -> Mapping[str, float]:
    """Returns how often each word occurs in `text`, as cut and normalised by `alphabet`."""
    return Counter(_spell_words(text, alphabet)[0])


def count_list(listed: Mapping[str, float], alphabet: Alphabet) -> Mapping[str, float]:
    """Returns the counts of the word list `listed`, with its entries cut and normalised by `alphabet`.

    An entry may yield several words, as "don't" does, or none.
    """
    spelt, starts = _spell_words(" \n".join(listed), alphabet)
    entries = np.searchsorted(np.cumsum([len(entry) + 2 for entry in listed]), starts, side="right")
    counts: dict[str, float] = {}
    for word, count in zip(spelt, np.array([*listed.values()])[entries].tolist(), strict=True):
        counts[word] = counts.get(word, 0) + count
    return counts
