"""The labels that people gave to the words of a file, and what each stands for."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from langseam.boundaries import Offsets, union
from langseam.formats.corpora.labels import NUMBERED, is_unknown_label, language_subtag, unknown_label
from langseam.formats.parts import FOREIGN, INHERITED, NO_SINGLE_LANGUAGE
from langseam.profiles.names import core_language, tags_named
from langseam.profiles.tags import ANY_TAG
from langseam.ranges import Ranges
from langseam.result import AMBIGUOUS, MIXED, UNKNOWN, Result
from langseam.settings import Settings
from langseam.text.tokens import tokens

if TYPE_CHECKING:
    from langseam.formats.source import Source

NO_LABEL = ""
# A result has no tag of its own for these two. Its `und` is a language that is not named.
_RESULT_TAGS = {UNKNOWN: AMBIGUOUS, FOREIGN: UNKNOWN}


class LabelledWords(NamedTuple):
    """The words of one file, and the label of each."""

    starts: Offsets
    ends: Offsets
    labels: Offsets  # they index `spellings`
    spellings: tuple[str, ...]  # as in a `Mark`. The first is NO_LABEL.


def word_ranges(source: "Source", breaks: Offsets) -> tuple[Offsets, Offsets]:
    """Returns the start and end of each word of one file's `source`.

    Unless they are the file's own tokens, no word runs across one of the ascending offsets `breaks`.
    """
    blocks = [*(source.tokens.blocks(source.prose) if source.tokens else tokens(source.prose, breaks))]
    return (
        np.concatenate([breaks[:0], *(block.starts[block.is_word] for block in blocks)]),
        np.concatenate([breaks[:0], *(block.ends[block.is_word] for block in blocks)]),
    )


def labelled_words(source: "Source", with_defaults: bool) -> LabelledWords:
    """Returns the words of one file's `source`, with their labels.

    Args:
        source: The file.
        with_defaults: Whether a word without a label of its own takes that of what holds it: the language of
            its file or tier, or Mixed from a row or an annotation that is labelled so.
    """
    marks, background = source.declared
    default = background if with_defaults and background and background != UNKNOWN else NO_LABEL
    numbers = {NO_LABEL: 0}
    of_marks = [numbers.setdefault(language, len(numbers)) for *_, language in marks]
    of_marks.append(numbers.setdefault(default, len(numbers)))
    firsts, lasts = (np.array([mark[edge] for mark in marks], np.int64) for edge in (0, 1))
    starts, ends = word_ranges(source, union(firsts, lasts[lasts < len(source.text)]))
    holders = Ranges(firsts, lasts).holding((starts + ends) // 2)
    labels = np.array(of_marks)[holders]
    if not with_defaults:
        shares_its_mark = np.bincount(holders + 1)[holders + 1] > 1
        labels[shares_its_mark & (labels == numbers.get(MIXED))] = 0
        if INHERITED in source.parts.fields:
            labels[np.array(source.parts.values(INHERITED, starts), np.bool_)] = 0
    return LabelledWords(starts, ends, labels, tuple(numbers))


def label_tags(words: LabelledWords, guess: Result, offset: int, settings: Settings) -> list[str]:
    """Returns what each of the spellings of `words` stands for: langseam's tag, if it names a language.

    The tracker's `guess`, in which the file starts at `offset`, decides what a spelling leaves open: the
    script of `hin`, and the language of `lang1`. `settings` are those that gave the guess.
    """
    spans = guess.rows["start"].searchsorted(offset + (words.starts + words.ends) // 2, "right") - 1
    pairs, counts = np.unique(
        words.labels * len(guess.tags) + guess.rows["language"][spans], return_counts=True
    )
    guessed: dict[str, Counter[str]] = {spelling: Counter() for spelling in words.spellings}
    for pair, count in zip(pairs.tolist(), counts.tolist(), strict=True):
        label, language = divmod(pair, len(guess.tags))
        if core_language(guess.tags[language]):
            guessed[words.spellings[label]][guess.tags[language]] = count
    numbered = _numbered_languages(
        {each: guessed[each] for each in guessed if NUMBERED.fullmatch(each)}, settings.languages or ()
    )
    return [numbered.get(each) or _tag(each, guessed[each]) for each in words.spellings]


def _tag(spelling: str, guessed: Counter[str]) -> str:
    if spelling in NO_SINGLE_LANGUAGE or is_unknown_label(spelling):
        return spelling
    if not ANY_TAG.fullmatch(spelling.replace("_", "-")):
        return unknown_label(spelling)
    known, language = tags_named(spelling), language_subtag(spelling)
    # Corpora label romanised Hindi as hi. Beside the tracker's hi-Latn, that would count as a switch.
    scripts = [tag for tag in guessed if language_subtag(tag) == language and spelling.isalpha()]
    fitting = (tag for tag, _ in guessed.most_common() if tag in known or tag in scripts)
    return next(fitting, None) or next(iter(known), spelling if language == "x" else language)


def _numbered_languages(guessed: Mapping[str, Counter[str]], allowed: Sequence[str]) -> dict[str, str]:
    """Gives each label such as lang1 the language most often `guessed` under it.

    No two get the same. One that is left without takes one of the languages that the user `allowed`.
    """
    votes = Counter({(label, tag): tags[tag] for label, tags in guessed.items() for tag in (*tags, *allowed)})
    languages: dict[str, str] = {}
    for (label, tag), _ in votes.most_common():
        if tag not in languages.values():
            languages.setdefault(label, tag)
    return languages


def result_tag(label: str) -> str:
    """Returns the tag that a result or a correction has for `label`, which is from `label_tags`."""
    return UNKNOWN if is_unknown_label(label) else _RESULT_TAGS.get(label, label or UNKNOWN)
