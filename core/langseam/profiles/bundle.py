"""All the profiles together, as they are saved and loaded."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.errors import LangseamError
from langseam.profiles.hash_table import PLACES, Table, postings
from langseam.profiles.store import Header, Profile, read_header, write_header
from langseam.text.alphabet import Alphabet


class Trained(NamedTuple):
    profile: Profile
    keys: NDArray[np.uint64]
    values: NDArray[np.int64]


class Bundle(NamedTuple):
    header: Header
    alphabet: Alphabet
    table: Table
    summed: NDArray[np.uint16]  # the n-grams that get ready sums


def load(path: Path) -> Bundle:
    with path.open("rb") as file:
        header = read_header(file)
        alphabet = Alphabet(*(np.load(file) for _ in Alphabet._fields))
        return Bundle(header, alphabet, Table(*(np.load(file) for _ in Table._fields)), np.load(file))


def save(bundle: Bundle, file: BinaryIO) -> None:
    write_header(file, bundle.header)
    for array in (*bundle.alphabet, *bundle.table, bundle.summed):
        np.save(file, array, allow_pickle=False)


def all_postings(
    known: Sequence[Profile], added: Iterable[Trained]
) -> tuple[list[Profile], NDArray[np.int64]]:
    """All the profiles, with `added` last in their scripts, and the postings of those added."""
    profiles, parts = list(known), []
    places = Counter(profile.script for profile in known)
    for profile, keys, values in added:
        if places[profile.script] == PLACES:
            raise LangseamError(f"at most {PLACES} languages can share the script {profile.script}")
        profiles.append(profile)
        parts.append(postings(keys, places[profile.script], values))
        places[profile.script] += 1
    return profiles, np.concatenate(parts)
