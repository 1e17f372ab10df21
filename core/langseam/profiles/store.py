"""The profile file: one line of JSON, then arrays in NumPy's own format. It holds no pickle."""

import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import BinaryIO, NamedTuple

SHIPPED = Path(__file__).with_name("profiles.bin")
COMMON = 7  # nats; a word that is less rare than this is a common one


class Profile(NamedTuple):
    """What is known of a language besides its words and n-grams."""

    tag: str
    name: str
    script: str  # ISO 15924; Han and kana count as the one script Hani
    writers: int
    kin: Mapping[str, float]  # the share of its rarer words that each related language has too
    capitals: float = 0  # the share of the words within a sentence that have one
    size: int = 0  # about how many words it was trained on
    unlisted: float = 0  # the share of running words that its list lacks
    common: float = 0  # the share of running words that are common ones
    entropy: float = 0  # nats a letter, by letter frequencies alone
    taught: bool = False

    @property
    def thinness(self) -> float:
        """The logarithm of how many times less text it had than the best-fed languages."""
        return math.log(max(5e6 / self.size, 1))


class Header(NamedTuple):
    scripts: list[str]  # by id
    profiles: list[Profile]  # those of a script stand in the order of their places in the table


def read_header(file: BinaryIO) -> Header:
    scripts, profiles = json.loads(file.readline())
    return Header(scripts, [Profile(*fields) for fields in profiles])


def write_header(file: BinaryIO, header: Header) -> None:
    file.write(json.dumps(header).encode() + b"\n")
