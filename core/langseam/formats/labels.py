"""Labels as corpora spell them: which ones name a language, and which language each token is given."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache

from langseam.formats.source import Work
from langseam.mixing import token_tags
from langseam.profiles.names import core_language, tags_named

NUMBERED = re.compile(r"lang\d")  # how shared tasks label a pair without naming it

# Short for mixed, ambiguous, other and so on. Some are also the codes of small languages.
_NO_LANGUAGES = {
    "acr", "amb", "emo", "emt", "fw", "loc", "mix", "na", "nam", "nan", "nen", "ner", "num", "org", "oth",
    "per", "pun", "sym", "uni", "unk", "url", "usr",
}  # fmt: skip
_ALSO_REGIONS = ("ar", "be", "br", "ca", "co", "id", "my", "sa", "sg", "tw")  # as in fr-ca and pt-br
_DEVANAGARI = re.compile("[\u0900-\u097f]")
_TAG = re.compile("[A-Za-z]{2,3}(?:-[A-Za-z0-9]{2,8})*")


def declared_language(label: str, text: str = "") -> str:
    """The label as a tag, or "" for one such as name, mixed or ambiguous. `text` is what it labels."""
    language = _language(label)
    # It stands for a named entity far more often than for Nepali in another script.
    return "" if language.lower() == "ne" and not _DEVANAGARI.search(text) else language


def are_languages(labels: Iterable[str]) -> bool:
    """Whether a column holds languages, and not parts of speech or the like."""
    counts = Counter(_language(label) for label in labels if label.strip())
    named = sum(
        count for tag, count in counts.items() if tag and (NUMBERED.fullmatch(tag) or tags_named(tag))
    )
    return named >= 0.4 * counts.total() > 0


@lru_cache(maxsize=4096)
def _language(label: str) -> str:
    import langcodes  # late, since it is slow to load

    label = label.strip().replace("_", "-")
    if NUMBERED.fullmatch(label.lower()):
        return label.lower()
    first, _, second = label.partition("-")
    # Treebanks label a word that mixes two languages as fy-nl. A region would be in capitals.
    mixed = second.islower() and second not in (first, *_ALSO_REGIONS) and tags_named(second)
    if mixed or label.lower() in _NO_LANGUAGES:
        return ""
    if not _TAG.fullmatch(label):
        return next(iter(tags_named(label)), "")  # an English name
    private = "qaa" <= first.lower() <= "qtz"
    valid = tags_named(label) or (not private and langcodes.tag_is_valid(first))
    return label if valid and core_language(label) else ""


def token_languages(work: Work) -> Iterator[str]:
    """The language of each of the file's own tokens, or `zxx` for one that is not a word."""
    return token_tags(work.corrected, work.source.wording.tokens(work.corrected))


def corrected_tokens(work: Work) -> list[bool]:
    """For each of the file's own tokens, whether the user corrected it. That outranks the file's own mark."""
    tokens = work.source.tokens
    return [*work.corrections.overlap(tokens.starts, tokens.ends).tolist()] if tokens else []
