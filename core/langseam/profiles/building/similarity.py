"""Compares the languages' word lists: to measure similarity and fill small lists."""

from collections.abc import Mapping

from langseam.profiles.building.profile_builder import Vocabulary

_COMPARED = 30_000  # how many of a language's most frequent words are compared
_UNRELATED = 0.1  # the share of words that languages have in common through names and loans alone
_LEAST_SIMILARITY = 0.3  # for borrowing words
_COMMON, _SAMPLE = 500, 1500  # words to skip, and then words to compare


def commonest_words(known: Vocabulary) -> dict[str, float]:
    """Returns the most frequent words of the vocabulary `known`, with their frequencies."""
    return dict(zip(known.words[:_COMPARED], known.shares.tolist(), strict=False))


def similarities(known: Vocabulary, others: Mapping[str, Mapping[str, float]]) -> dict[str, float]:
    """Returns, for each related language, the share of the rarer words of `known` that it has too.

    `others` holds the word lists to compare with, by tag.
    """
    sample = known.words[_COMMON : _COMMON + _SAMPLE]
    shares = {tag: round(len(words.keys() & sample) / _SAMPLE, 2) for tag, words in others.items()}
    return {tag: share for tag, share in shares.items() if share > _UNRELATED}


def borrowed_words(
    known: Vocabulary, similar: Mapping[str, float], big: Mapping[str, Mapping[str, float]]
) -> dict[str, float]:
    """Returns words that a language with little text probably shares with its nearest big relative.

    Each has an estimated frequency. Without them, the relative would win every ordinary word that the small
    sample happened to lack.

    Args:
        known: The small language's vocabulary.
        similar: Its similarity to each related language.
        big: The word frequencies of the languages with much training text, by tag.
    """
    relative = max((tag for tag in similar if tag in big), key=similar.__getitem__, default=None)
    if relative is None or similar[relative] < _LEAST_SIMILARITY:
        return {}
    own, ceiling = set(known.words), 0.3 / known.size  # a commoner word would have been seen
    return {
        word: min(similar[relative] * share, ceiling)
        for word, share in big[relative].items()
        if word not in own
    }
