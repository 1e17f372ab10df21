"""Saves and loads a profile file, which holds all the languages' profiles together."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.errors import LangseamError
from langseam.profiles.hash_table import MOST_PROFILES, Table, postings
from langseam.profiles.store import Header, Profile, read_header, write_header
from langseam.text.alphabet import Alphabet


class Trained(NamedTuple):
    """One newly trained profile, with the hash-table keys and values of its words and n-grams."""

    profile: Profile
    keys: NDArray[np.uint64]
    values: NDArray[np.int64]


class Bundle(NamedTuple):
    """The contents of a profile file."""

    header: Header
    alphabet: Alphabet
    table: Table
    summed: NDArray[np.uint16]  # the n-grams that get precomputed sums


def load(path: Path) -> Bundle:
    """Reads the profile file at `path`."""
    with path.open("rb") as file:
        header = read_header(file)
        alphabet = Alphabet(*(np.load(file) for _ in Alphabet._fields))
        return Bundle(header, alphabet, Table(*(np.load(file) for _ in Table._fields)), np.load(file))


def save(bundle: Bundle, file: BinaryIO) -> None:
    """Writes `bundle` to `file` as a profile file."""
    write_header(file, bundle.header)
    for array in (*bundle.alphabet, *bundle.table, bundle.summed):
        np.save(file, array, allow_pickle=False)


def all_postings(
    known: Sequence[Profile], added: Iterable[Trained]
) -> tuple[list[Profile], NDArray[np.int64]]:
    """Returns the `known` profiles followed by the `added` ones, and the postings of those added.

    Each added profile takes the next free place in its script.
    """
    profiles, parts = list(known), []
    places = Counter(profile.script for profile in known)
    for profile, keys, values in added:
        if places[profile.script] == MOST_PROFILES:
            raise LangseamError(f"at most {MOST_PROFILES} languages can share the script {profile.script}")
        profiles.append(profile)
        parts.append(postings(keys, places[profile.script], values))
        places[profile.script] += 1
    return profiles, np.concatenate(parts)
