"""Interprets the language labels of corpora, such as `Hin`, `lang2` or `ne`, and spells tags as they do."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING

from langseam.formats.parts import FOREIGN, NO_SINGLE_LANGUAGE
from langseam.profiles.names import core_language, tags_named
from langseam.profiles.tags import LANGUAGE_TAG
from langseam.ranges import Ranges
from langseam.result import AMBIGUOUS, MIXED, NAME, NO_LANGUAGE, UNKNOWN
from langseam.segmentation import token_tags

if TYPE_CHECKING:
    from langseam.formats.source import Work

NUMBERED = re.compile(r"lang\d")  # how shared tasks label a pair without naming it

# Labels for words that are in no one language, with our tag for each. Some are also codes of small languages.
_GENERAL_LABELS = {
    **dict.fromkeys((NAME, "ne", "name", "nam", "ner", "nen"), NAME),
    **dict.fromkeys((MIXED, "mixed", "mix", "mul"), MIXED),
    **dict.fromkeys((AMBIGUOUS, "ambiguous", "ambig", "amb"), AMBIGUOUS),
    **dict.fromkeys((NO_LANGUAGE, "other", "o", "oth", "univ", "uni"), NO_LANGUAGE),
    **dict.fromkeys((UNKNOWN, "unknown", "undetermined", "unk", "undef"), UNKNOWN),
}
_MISSING = ("na", "nan")  # as R and pandas write an empty cell
_CATEGORY_LABELS = {
    **_GENERAL_LABELS,
    **dict.fromkeys(("per", "loc", "org"), NAME),
    **dict.fromkeys(("acro", "acr", "emo", "emt", "num", "pun", "punct", "sym", "url", "usr"), NO_LANGUAGE),
    **dict.fromkeys((FOREIGN, "fw", "mis"), FOREIGN),
    **dict.fromkeys(_MISSING, UNKNOWN),
}
_NOT_UNDERSTOOD = f"{UNKNOWN}-x-"  # a prefix that keeps a label in a tag that names no language
_LONGEST_LABEL = 40
_ALSO_REGIONS = ("ar", "be", "br", "ca", "co", "id", "my", "sa", "sg", "tw")  # as in fr-ca and pt-br
_DEVANAGARI = re.compile("[\u0900-\u097f]")
_PRIVATE = re.compile(r"q[a-t][a-z](?:-.*)?", re.IGNORECASE)


def declared_language(label: str, text: str = "") -> str:
    """Returns the language of a `Mark` for a corpus's `label`. `text` is what it labels.

    That is a tag, or one of NO_SINGLE_LANGUAGE for a label such as name, mixed or ambiguous. Any other label
    gives `und-x-` and the label, which `label_of` recovers for a message.
    """
    language = _meaning(label)
    if language is None:
        return unknown_label(label)
    # "ne" means a named entity far more often than Nepali, unless the text is in Devanagari.
    if language == NAME and label.strip().lower() == "ne" and _DEVANAGARI.search(text):
        return label.strip()
    return "" if label.strip().lower() in _MISSING else language


def unknown_label(label: str) -> str:
    """Returns the language of a `Mark` for a `label` that is not understood."""
    return _NOT_UNDERSTOOD + label.strip()[:_LONGEST_LABEL]


def is_unknown_label(language: str) -> bool:
    """Returns whether a mark's `language` is from `unknown_label`."""
    return label_of(language) != language


def label_of(language: str) -> str:
    """Returns the file's own label, given the `language` of a `Mark`."""
    return language if language in NO_SINGLE_LANGUAGE else language.removeprefix(_NOT_UNDERSTOOD)


def is_understood(language: str) -> bool:
    """Returns False if a mark's `language` is an unknown label, or a private tag that was never taught."""
    return bool(tags_named(language)) if _PRIVATE.fullmatch(language) else not is_unknown_label(language)


def are_languages(labels: Iterable[str]) -> bool:
    """Returns whether a column's `labels` are languages, and not parts of speech or the like."""
    named = understood = total = 0
    for label, count in Counter(map(str.strip, labels)).items():
        if label not in ("", "_"):
            total += count
            named += count if _is_surely_a_language(label) else 0
            understood += count if _meaning(label) is not None else 0
    return named > 0 and (named >= 0.4 * total or understood >= 0.95 * total)


def _is_surely_a_language(label: str) -> bool:
    """False for a small language's tag, since most codes of three letters are valid tags."""
    if (tag := _meaning(label)) in _CATEGORY_LABELS:
        return label == tag or label == "ne"
    return bool(tag and (NUMBERED.fullmatch(tag) or _PRIVATE.fullmatch(tag) or tags_named(tag)))


@lru_cache(maxsize=4096)
def _meaning(label: str) -> str | None:
    """Returns the tag of the label's language or category, or None if the label is not understood."""
    import langcodes  # late, since it is slow to load

    label = label.strip().replace("_", "-")
    if NUMBERED.fullmatch(label.lower()):
        return label.lower()
    first, second, *_ = *re.split("[-+]", label), ""
    if category := _CATEGORY_LABELS.get(label.lower()):
        return category
    if _CATEGORY_LABELS.get(first.lower()) == MIXED or ("+" in label and _meaning(first)):
        return MIXED  # such as MIX_ID_EN or en+bn_suffix
    # A part of one letter, as in hi-B, is a labelling scheme's suffix and no subtag.
    if not LANGUAGE_TAG.fullmatch(label) or 1 in map(len, label.split("-")):
        return next(iter(tags_named(label)), None)  # an English name
    # Treebanks label a word that mixes two languages as fy-nl. A region would be in capitals.
    is_region = second in _ALSO_REGIONS or (not second.islower() and langcodes.tag_is_valid(label))
    if second and second != first and not is_region and tags_named(second):
        return MIXED
    valid = tags_named(label) or langcodes.tag_is_valid(first)
    return label if valid and core_language(label) else None


@lru_cache(maxsize=1024)
def language_subtag(tag: str) -> str:
    """Returns the usual code of the language of `tag`, such as jv for JAV.

    Unlike `core_language`, it tells ms from id.
    """
    import langcodes

    language = tag.replace("_", "-").partition("-")[0].lower()
    with suppress(ValueError):
        language = langcodes.standardize_tag(language, macro=True)
    return language


class LabelSpellings:
    """The labels that one file uses, so that a correction is written as `lang2` or `Hin` where those are."""

    def __init__(self, labels: Iterable[str], languages: Iterable[str], corrected: Iterable[bool]) -> None:
        """Takes each token's label in the file, its language, and whether the user corrected it.

        `labels`, `languages` and `corrected` run in parallel. The uncorrected tokens show what a label such
        as `lang1` stands for.
        """
        detected: dict[str, Counter[str]] = defaultdict(Counter)
        for (label, language, is_corrected), count in Counter(
            zip(labels, languages, corrected, strict=True)
        ).items():
            detected[label][UNKNOWN if is_corrected else language] += count
        self._meanings: dict[str, str] = {}  # the commonest label first
        for label, found in sorted(detected.items(), key=lambda each: -each[1].total()):
            tag = _meaning(label)
            if tag and NUMBERED.fullmatch(tag):
                tag = next((each for each, _ in found.most_common() if core_language(each)), None)
            if tag:
                self._meanings[label] = tag

    def label(self, tag: str, present: str) -> str | None:
        """Returns the file's label for `tag`, or None. The word's `present` label is kept if it fits."""
        fitting = [label for label, meant in self._meanings.items() if meant == tag]
        if not fitting and tag not in _CATEGORY_LABELS and not re.search("-[A-Z]{2}$", tag):
            language = language_subtag(tag)
            fitting = [label for label, meant in self._meanings.items() if language_subtag(meant) == language]
        if present in fitting:
            return present
        # Labels such as MIX_ID_EN and PER say more than the correction does.
        general = (each for each in fitting if tag not in _CATEGORY_LABELS or each.lower() in _GENERAL_LABELS)
        return next(general, None)


def token_languages(work: "Work") -> Iterator[str]:
    """Returns the language of each of the file's own tokens in `work`, with `zxx` for any non-word."""
    return token_tags(work.corrected, work.source.segmented.tokens(work.corrected))


def tokens_in(ranges: Ranges, work: "Work") -> list[bool]:
    """Returns, for each of the file's own tokens in `work`, whether it lies in one of `ranges`."""
    if not (tokens := work.source.tokens):
        return []
    # A token takes the language at its middle, so a correction elsewhere in it would write a mere guess.
    return [*(ranges.holding((tokens.starts + tokens.ends) // 2) >= 0).tolist()]
