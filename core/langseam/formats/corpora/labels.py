"""Labels as corpora spell them: which ones name a language, and which language each token is given."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache

from langseam.formats.source import Work
from langseam.profiles.names import core_language, tags_named
from langseam.result import AMBIGUOUS, CATEGORIES, MIXED, NAME, NO_LANGUAGE, UNKNOWN
from langseam.segmentation import token_tags

NUMBERED = re.compile(r"lang\d")  # how shared tasks label a pair without naming it

# Labels for words that are in no one language, with our tag for each. Some are also codes of small languages.
_GENERAL_LABELS = {
    **dict.fromkeys((NAME, "ne", "name", "nam", "ner", "nen"), NAME),
    **dict.fromkeys((MIXED, "mixed", "mix", "mul"), MIXED),
    **dict.fromkeys((AMBIGUOUS, "ambiguous", "ambig", "amb"), AMBIGUOUS),
    **dict.fromkeys((NO_LANGUAGE, "other", "o", "oth", "univ", "uni"), NO_LANGUAGE),
    **dict.fromkeys((UNKNOWN, "unknown", "unk", "undef"), UNKNOWN),
}
_CATEGORY_LABELS = {
    **_GENERAL_LABELS,
    **dict.fromkeys(("per", "loc", "org"), NAME),
    **dict.fromkeys(("acro", "acr", "emo", "emt", "num", "pun", "punct", "sym", "url", "usr"), NO_LANGUAGE),
    **dict.fromkeys(("fw", "mis", "na", "nan"), UNKNOWN),
}
_NOT_UNDERSTOOD = f"{UNKNOWN}-x-"  # with the label after it, this names no language and yet keeps the label
_LONGEST_LABEL = 40
_ALSO_REGIONS = ("ar", "be", "br", "ca", "co", "id", "my", "sa", "sg", "tw")  # as in fr-ca and pt-br
_DEVANAGARI = re.compile("[\u0900-\u097f]")
_TAG = re.compile("[A-Za-z]{2,3}(?:-[A-Za-z0-9]{2,8})*")
_PRIVATE = re.compile(r"q[a-t][a-z](?:-.*)?", re.IGNORECASE)


def declared_language(label: str, text: str = "") -> str:
    """The label as the language of a `Mark`. `text` is what it labels.

    That is a tag, or "" for a label such as name, mixed or ambiguous. Any other label gives `und-x-` and the
    label, which `label_of` recovers for a message.
    """
    language = _meaning(label)
    if language is None:
        return _NOT_UNDERSTOOD + label.strip()[:_LONGEST_LABEL]
    # It stands for a named entity far more often than for Nepali in another script.
    if language == NAME and label.strip().lower() == "ne" and _DEVANAGARI.search(text):
        return label.strip()
    return "" if language in _CATEGORY_LABELS else language


def label_of(language: str) -> str:
    """The file's own label, given the language of a `Mark`."""
    return language if language in CATEGORIES else language.removeprefix(_NOT_UNDERSTOOD)


def is_understood(language: str) -> bool:
    """False for a `Mark`'s language if its label is unknown, or is a private tag that was never taught."""
    return bool(tags_named(language)) if _PRIVATE.fullmatch(language) else label_of(language) == language


def are_languages(labels: Iterable[str]) -> bool:
    """Whether a column holds languages, and not parts of speech or the like."""
    named = understood = total = 0
    for label, count in Counter(map(str.strip, labels)).items():
        if label not in ("", "_"):
            total += count
            named += count * _is_surely_a_language(label)
            understood += count * (_meaning(label) is not None)
    return named > 0 and (named >= 0.4 * total or understood >= 0.95 * total)


def _is_surely_a_language(label: str) -> bool:
    """Most codes of three letters are valid tags, so a small language's tag is no evidence."""
    if (tag := _meaning(label)) in _CATEGORY_LABELS:
        return label == tag or label == "ne"
    return bool(tag and (NUMBERED.fullmatch(tag) or _PRIVATE.fullmatch(tag) or tags_named(tag)))


@lru_cache(maxsize=4096)
def _meaning(label: str) -> str | None:
    """The tag of the label's language or category, or None if the label is not understood."""
    import langcodes  # late, since it is slow to load

    label = label.strip().replace("_", "-")
    if NUMBERED.fullmatch(label.lower()):
        return label.lower()
    first, second, *_ = *re.split("[-+]", label), ""
    if category := _CATEGORY_LABELS.get(label.lower()):
        return category
    if _CATEGORY_LABELS.get(first.lower()) == MIXED or ("+" in label and _meaning(first)):
        return MIXED  # such as MIX_ID_EN or en+bn_suffix
    if not _TAG.fullmatch(label):
        return next(iter(tags_named(label)), None)  # an English name
    # Treebanks label a word that mixes two languages as fy-nl. A region would be in capitals.
    is_region = second in _ALSO_REGIONS or (not second.islower() and langcodes.tag_is_valid(label))
    if second and second != first and not is_region and tags_named(second):
        return MIXED
    valid = tags_named(label) or langcodes.tag_is_valid(first)
    return label if valid and core_language(label) else None


@lru_cache(maxsize=1024)
def language_subtag(tag: str) -> str:
    """The usual code of the tag's language, as jv for JAV. Unlike `core_language`, it tells ms from id."""
    import langcodes

    language = tag.replace("_", "-").partition("-")[0].lower()
    with suppress(ValueError):
        language = langcodes.standardize_tag(language, macro=True)
    return language


class LabelSpellings:
    """The labels that one file uses, so that a correction is written as `lang2` or `Hin` where those are."""

    def __init__(self, labels: Iterable[str], languages: Iterable[str], corrected: Iterable[bool]) -> None:
        """Each argument has a value a token. The uncorrected tokens show what `lang1` stands for."""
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
        """The file's label for `tag`, if it has one. The word's `present` label stays if it fits."""
        fitting = [label for label, meant in self._meanings.items() if meant == tag]
        if not fitting and tag not in _CATEGORY_LABELS and not re.search("-[A-Z]{2}$", tag):
            language = language_subtag(tag)
            fitting = [label for label, meant in self._meanings.items() if language_subtag(meant) == language]
        if present in fitting:
            return present
        # Labels such as MIX_ID_EN and PER say more than the correction does.
        general = (each for each in fitting if tag not in _CATEGORY_LABELS or each.lower() in _GENERAL_LABELS)
        return next(general, None)


def token_languages(work: Work) -> Iterator[str]:
    """The language of each of the file's own tokens, or `zxx` for one that is not a word."""
    return token_tags(work.corrected, work.source.wording.tokens(work.corrected))


def corrected_tokens(work: Work) -> list[bool]:
    """For each of the file's own tokens, whether the user corrected it. That outranks the file's own mark."""
    if not (tokens := work.source.tokens):
        return []
    # A token takes the language at its middle, so a correction elsewhere in it would write a mere guess.
    return [*(work.corrections.holding((tokens.starts + tokens.ends) // 2) >= 0).tolist()]
