"""The header of the profile file, which can be read without NumPy.

The file is one line of JSON, then arrays in NumPy's own format (see bundle.py). It holds no pickle.
"""

import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import BinaryIO, NamedTuple

SHIPPED = Path(__file__).with_name("profiles.bin")
COMMON = 7  # nats; a word with a lower negative log frequency counts as common
LONGEST_PREFIX, LONGEST_SUFFIX = 5, 8  # letters
MANY_CAPITALS = 0.18  # a language that capitalises this share of words in mid-sentence capitalises nouns


class Profile(NamedTuple):
    """What is known of a language besides its words and n-grams."""

    tag: str
    name: str
    script: str  # ISO 15924; Han and kana count as the one script Hani
    writers: int  # about how many people write it
    similarity: Mapping[str, float]  # by related language, the share of its rarer words that both have
    capitals: float = 0  # the share of the words in mid-sentence that are capitalised
    size: int = 0  # about how many words it was trained on
    unlisted: float = 0  # the share of running words that its list lacks
    common: float = 0  # the share of running words that are common ones
    entropy: float = 0  # nats a letter, by letter frequencies alone
    taught: bool = False
    prefixes: str = ""  # commonest first, with spaces between them
    suffixes: str = ""

    @property
    def data_deficit(self) -> float:
        """The logarithm of how many times less training text it had than five million words; at least 0."""
        return math.log(max(5e6 / self.size, 1))


class Header(NamedTuple):
    """The first line of the profile file."""

    scripts: list[str]  # by id
    profiles: list[Profile]  # those of a script stand in the order of their places in the table


def read_header(file: BinaryIO) -> Header:
    """Reads the header from `file`, and leaves the file at its first array."""
    scripts, profiles = json.loads(file.readline())
    return Header(scripts, [Profile(*fields) for fields in profiles])


def write_header(file: BinaryIO, header: Header) -> None:
    """Writes `header` to `file` as one line of JSON."""
    file.write(json.dumps(header, ensure_ascii=False).encode() + b"\n")
