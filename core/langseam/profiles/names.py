"""Lists the known languages, and resolves their tags and names. It loads neither NumPy nor Numba."""

from collections.abc import Iterable
from contextlib import suppress
from difflib import get_close_matches
from functools import cache, lru_cache
from typing import NamedTuple

from langseam.errors import SettingsError
from langseam.profiles import taught
from langseam.profiles.store import SHIPPED, read_header

_SPECIAL_NAMES = {
    "und": "Unknown",
    "zxx": "No language",
    "und-x-name": "Name",
    "und-x-mixed": "Mixed",
    "und-x-ambig": "Ambiguous",
}
_RIGHT_TO_LEFT = {"Adlm", "Arab", "Hebr", "Mand", "Nkoo", "Rohg", "Samr", "Syrc", "Thaa"}
# Standards that readers cannot tell apart in a phrase, and tags that CLDR spells otherwise.
_POOLED = {"bs": "sh", "hr": "sh", "sr": "sh", "ms": "id", "no": "nb", "fil": "tl", "mul": "", "mis": ""}
_ALSO_KNOWN_AS = {
    "no": ("nb", "nn"),
    "norwegian": ("nb", "nn"),
    "fil": ("tl",),
    "filipino": ("tl",),
    "mandarin": ("zh", "zh-Hant"),
    "cantonese": ("yue",),
    "farsi": ("fa",),
    "kurdish": ("ku", "ckb"),
    "burmese": ("my",),
}


class Language(NamedTuple):
    """A language that can be detected: its BCP 47 tag, English name and ISO 15924 script."""

    tag: str
    name: str
    script: str
    taught: bool  # wholly or in part


@cache
def shipped() -> dict[str, Language]:
    """Returns the languages that come with langseam, by tag."""
    with SHIPPED.open("rb") as file:
        return {
            each.tag: Language(each.tag, each.name, each.script, False) for each in read_header(file).profiles
        }


@lru_cache(maxsize=1)
def _known(_revision: object) -> dict[str, Language]:
    """Returns the shipped and taught languages by tag. The argument only keys the cache."""
    added = {
        each.tag: Language(each.tag, each.name, each.script, True)
        for each in map(taught.read, taught.files())
    }
    return dict(sorted((shipped() | added).items()))


def languages() -> tuple[Language, ...]:
    """Returns every shipped and taught language, in the order of the tags."""
    return tuple(_known(taught.revision()).values())


def language_name(tag: str) -> str:
    """Returns the English name for `tag`, or the tag itself if it is not known."""
    language = _known(taught.revision()).get(tag)
    return language.name if language else _SPECIAL_NAMES.get(tag, tag)


def is_right_to_left(tag: str) -> bool:
    """Whether the language `tag` is written from right to left. It may have a region, as ar-EG does."""
    language = _known(taught.revision()).get(tag)
    if language is None and not _RIGHT_TO_LEFT & {*tag.split("-")}:  # such as ar-EG, from a correction
        language = next(map(_known(taught.revision()).get, _tags_for(tag)), None)
    return language.script in _RIGHT_TO_LEFT if language else bool(_RIGHT_TO_LEFT & {*tag.split("-")})


@lru_cache(maxsize=1)
def _spellings(revision: object) -> dict[str, tuple[str, ...]]:
    """Maps each tag and name that a user may type, in lower case, to the tags that it stands for."""
    spellings: dict[str, tuple[str, ...]] = dict(_ALSO_KNOWN_AS)
    for tag, name, *_ in _known(revision).values():
        for spelling in {name.casefold(), name.partition(" (")[0].casefold()}:
            spellings[spelling] = (*spellings.get(spelling, ()), tag)
    return spellings | {tag.lower(): (tag,) for tag in _known(revision)}


def tags_named(name: str) -> tuple[str, ...]:
    """Returns the tags of the known languages that `name`, a tag or an English name, stands for."""
    spelling = _normalise(name)
    return _spellings(taught.revision()).get(spelling) or _tags_for(spelling)


def _normalise(name: object) -> str:
    return str(name).strip().casefold().replace("_", "-")


def _tags_for(tag: str) -> tuple[str, ...]:
    """Returns the known tags for any spelling of a BCP 47 tag. A region can only imply a script."""
    import langcodes  # late, since it is slow to load and seldom needed

    try:
        given = langcodes.Language.get(tag).prefer_macrolanguage()
    except ValueError:
        return ()
    script = given.script or (given.territory and given.maximize().script)
    named = _ALSO_KNOWN_AS.get(given.language or "", (given.language,))
    scripts = {each.tag: each.script for each in languages() if each.tag.partition("-")[0] in named}
    if exact := tuple(each for each in scripts if each.partition("-")[2] == script):
        return exact
    plain = tuple(each for each in scripts if "-" not in each)
    # The Han, Japanese and Korean scripts each have several codes.
    fits = given.script in (None, "Hans", "Hant", "Jpan", "Kore")
    return tuple(each for each in plain if fits or scripts[each] == given.script)


@lru_cache(maxsize=1024)
def core_language(tag: str) -> str:
    """Reduces `tag` to a bare language code, so that tags which name one language compare equal.

    Standards that a phrase cannot tell apart, such as Bosnian and Croatian, get one code. A tag that names no
    single language, such as `und`, gets "".

    >>> core_language("cym"), core_language("cy-GB"), core_language("und")
    ('cy', 'cy', '')
    """
    import langcodes

    language = tag.strip().replace("_", "-").partition("-")[0].lower()
    with suppress(ValueError):
        language = langcodes.standardize_tag(language, macro=True).partition("-")[0]
    return "" if language in _SPECIAL_NAMES else _POOLED.get(language, language)


def resolve(requested: Iterable[str]) -> tuple[str, ...]:
    """Returns the known tags for `requested`: tags or English names, in a list or a comma-separated string.

    A name stands for the language in each of its scripts. An empty list raises `SettingsError`, and so does
    an unknown language, with the nearest names as a hint.
    """
    spellings = _spellings(taught.revision())
    tags: list[str] = []
    for each in requested.split(",") if isinstance(requested, str) else requested:
        if not (found := tags_named(each)):
            spelling = _normalise(each)
            near = [name for name in spellings if len(spelling) > 2 and name.startswith(spelling)][:3]
            near += get_close_matches(spelling, spellings, 4, 0.5)
            offered = dict.fromkeys(
                f"{tag} ({language_name(tag)})" for name in near for tag in spellings[name]
            )
            hint = f": did you mean {', '.join([*offered][:5])}?" if offered else ""
            raise SettingsError(f"unknown language {each!r}{hint}")
        tags += found
    if not tags:
        raise SettingsError("the list of languages is empty: name at least one, or leave the choice open")
    return tuple(dict.fromkeys(tags))
