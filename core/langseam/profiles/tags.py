"""The shape of a language tag, and the tags that need special treatment. It loads no NumPy or Numba."""

import re

_SUBTAG = "-[A-Za-z0-9]{1,8}"
# A BCP 47 tag that starts with a language's code, such as "fr" or "sr-Latn-RS". The codes need not exist.
LANGUAGE_TAG = re.compile(f"[A-Za-z]{{2,3}}(?:{_SUBTAG}){{0,6}}")
# That, or a wholly private tag such as "x-elvish", under which a language may be taught.
ANY_TAG = re.compile(f"{LANGUAGE_TAG.pattern}|[xX](?:{_SUBTAG}){{1,6}}")
# What is accepted as a tag in saved work and in marked tables. It is looser, so that these always open.
STORED_TAG = re.compile("[A-Za-z][A-Za-z0-9-]{0,63}")

# In Latin letters, no single word or sentence tells Hindi from Urdu.
HINDI_AND_URDU = ROMANISED_HINDI, ROMANISED_URDU = "hi-Latn", "ur-Latn"


def urdu_as_hindi(tag: str) -> str:
    """Returns `tag`, or romanised Hindi's tag in place of romanised Urdu's, to count the two as one."""
    return ROMANISED_HINDI if tag == ROMANISED_URDU else tag
