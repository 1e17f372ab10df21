"""Says which scripts are written without spaces between words. It loads no Numba.

The tracker knows a letter's script from the alphabet's tables, and uses `UNSPACED_SCRIPTS`. Code that works
on strings uses the character ranges, which are written to stand within a regular expression's brackets.
"""

import re
import unicodedata

# ISO 15924 codes. Han and kana count as the one script Hani. The order fixes their ids in the profile file.
UNSPACED_SCRIPTS = ("Hani", "Thai", "Laoo", "Khmr", "Mymr")

# The main Chinese and Japanese blocks, with their punctuation.
CJK_BLOCKS = "\u3000-\u9fff"
# The blocks of those scripts, less the Chinese and Japanese punctuation. They include Tibetan, which has no
# spaces either, but which the tracker cuts at the mark between its syllables.
UNSPACED_RANGES = (
    "\u0e00-\u109f\u1780-\u17ff"  # Thai, Lao, Tibetan, Myanmar; Khmer
    "\u3005\u3006\u302a-\u302f\u3031-\u3035\u303b\u303c"  # iteration and tone marks
    "\u3040-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"  # kana and ideographs
)
UNSPACED_CHARACTER = re.compile(f"[{UNSPACED_RANGES}]")
# Enough such characters in a row to be a phrase, and not a name or a column's heading.
UNSPACED_PHRASE = re.compile(f"[{UNSPACED_RANGES}]{{5}}")


def is_han_or_kana(character: str) -> bool:
    """Whether `character` is a Han ideograph, or a letter of full-width hiragana or katakana."""
    return character.isalpha() and unicodedata.name(character, "").startswith(("CJK", "HIRAGANA", "KATAKANA"))
