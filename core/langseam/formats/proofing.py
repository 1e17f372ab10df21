"""The language tags that word processors choose a dictionary by."""

from collections.abc import Iterable

import langcodes
from langcodes.data_dicts import LIKELY_SUBTAGS

from langseam.profiles.names import is_right_to_left
from langseam.result import NO_LANGUAGE, UNKNOWN

# Attributes of Word's `lang` element. It has one for each of three families of scripts.
Proofing = dict[str, str]

_EAST_ASIAN = {"Hans", "Hant", "Hani", "Jpan", "Kore", "Yiii"}
_COMPLEX = {
    "Beng", "Deva", "Gujr", "Guru", "Khmr", "Knda", "Laoo", "Mlym", "Mymr", "Orya", "Sinh", "Taml", "Telu",
    "Thai", "Tibt",
}  # fmt: skip


def proofing(tag: str, preferred: Iterable[str] = ()) -> Proofing:
    """Dictionaries go by region, so the tag gets one: from `preferred`, or else the likeliest."""
    if tag in (UNKNOWN, NO_LANGUAGE):
        return {}
    script, region = _script_and_region(tag)
    language = tag.split("-")[0]
    if region.isalpha() and region not in tag.split("-"):
        kin = (each for each in preferred if each.startswith(language + "-"))
        regional = next((each for each in kin if _script_and_region(each)[0] == script), f"{tag}-{region}")
    else:
        regional = tag
    if script in _EAST_ASIAN:
        return {"val": regional, "eastAsia": regional}
    if script in _COMPLEX or is_right_to_left(tag):
        return {"val": regional, "bidi": regional}
    return {"val": regional}


def _script_and_region(tag: str) -> tuple[str, str]:
    # langcodes would place any language that it does not know in the United States.
    if tag.split("-")[0] not in LIKELY_SUBTAGS or not langcodes.tag_is_valid(tag):
        return "", ""
    likeliest = langcodes.Language.get(tag).maximize()
    return likeliest.script or "", likeliest.territory or ""
