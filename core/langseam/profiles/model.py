"""Lays out the profiles in memory for the scoring kernels.

Each language has a slot, which is its index in arrays over all languages. A script's slots are adjacent, and
a language's place is its index among them. The number of slots follows from the profiles. It is part of the
record's type, so loops over it are unrolled.
"""

import math
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.bundle import Bundle
from langseam.profiles.hash_table import BUCKETS, STEPS, Entries
from langseam.profiles.ngram_sums import INDEX_BITS, SUM_BYTES, make_sums
from langseam.profiles.store import MANY_CAPITALS, Profile
from langseam.profiles.tags import ROMANISED_URDU
from langseam.result import NO_LANGUAGE, UNKNOWN
from langseam.runtime.jit import new_record
from langseam.runtime.structs import Array, Int64, KernelStruct, dtype_of
from langseam.text.alphabet import LAST_CODE, TWINS
from langseam.text.context import OPENING, ROLES
from langseam.weights import Scoring

UNKNOWN_SLOT, NO_LANGUAGE_SLOT = 0, 1
_FIRST_SLOT = 2
_SCRIPTS = 256
PADDING = -24_000  # the score of a place with no language in it


class ProfileModel(KernelStruct):
    """Everything about the languages that the scoring kernels read, but for the hash table's entries.

    Biases count eighths of a nat, and are added to a word's log-probability in each language.
    """

    sums: Annotated[Array, np.uint8, SUM_BYTES]  # see ngram_sums.py
    sum_index: Annotated[Array, np.uint64, 1 << INDEX_BITS]

    # By script, and place within it.
    char_model_bias: Annotated[Array, np.int16, _SCRIPTS, "slots"]  # for an unlisted word
    listed_bias: Annotated[Array, np.int16, _SCRIPTS, "slots"]  # for a word in the language's list
    deficit_penalty: Annotated[Array, np.int16, _SCRIPTS, "slots"]  # for little training text
    noun_bias: Annotated[Array, np.int16, _SCRIPTS, "slots"]  # 0 for a language whose nouns have capitals
    # For a word that only other languages list: by the slot that uses the word most, and place.
    guess_bias: Annotated[Array, np.int16, "slots", "slots"]

    # By slot. `Profile` explains most of them.
    similarity: Annotated[Array, np.float32, "slots", "slots"]  # of two languages' word lists
    data_deficit: Annotated[Array, np.float32, "slots"]
    capitals: Annotated[Array, np.float32, "slots"]
    unlisted: Annotated[Array, np.float32, "slots"]
    common: Annotated[Array, np.float32, "slots"]
    owner: Annotated[Array, np.int16, "slots"]  # itself, or the shipped language that a taught one extends
    is_taught: Annotated[Array, np.uint8, "slots"]

    # By script.
    script_first: Annotated[Array, np.int16, _SCRIPTS]  # its first slot
    script_size: Annotated[Array, np.int16, _SCRIPTS]  # its number of slots
    script_entropy: Annotated[Array, np.float32, _SCRIPTS]  # its languages' mean, in nats a letter

    buckets: Annotated[Array, np.uint32, BUCKETS + 1]  # where each bucket of the hash table starts

    # The tables of the `Alphabet`, padded to fixed sizes.
    entries: Annotated[Array, np.uint32, LAST_CODE + 1]
    expansions: Annotated[Array, np.uint32, 1024, 4]
    compositions: Annotated[Array, np.int64, 12_288]
    twins: Annotated[Array, np.uint32, 2, len(TWINS[0])]

    english: Int64  # its slot
    korean: Int64
    extension_count: Int64  # how many taught profiles extend a shipped language
    role_scales: Annotated[Array, np.float32, len(ROLES)]  # those of `scoring`, by a word's role
    role_caps: Annotated[Array, np.float32, len(ROLES)]
    scoring: Annotated[Scoring, np.dtype([(name, np.float32) for name in Scoring._fields])]


class Model(NamedTuple):
    """The loaded profiles: the arrays that kernels read, and the tags and descriptions that Python reads."""

    tags: tuple[str, ...]  # by slot
    profiles: dict[int, Profile]  # by slot
    scripts: list[str]  # ISO 15924 codes, by id
    struct: NDArray[np.void]  # an array of one `ProfileModel`
    table: Entries  # the hash table of words and n-grams
    idle_caches: list[NDArray[np.void]]  # word caches that no thread is using

    @property
    def slots(self) -> int:
        """The length of an array by slot: the number of tags, rounded up to a multiple of 64."""
        return len(self.struct["owner"][0])


def set_scoring(model: Model, scoring: Scoring) -> None:
    """Gives `model` the parameters `scoring`, and drops its word caches, which hold the old scores."""
    model.idle_caches.clear()
    fields = model.struct[0]
    fields["scoring"] = tuple(scoring)
    for role, name in enumerate(ROLES[OPENING:], OPENING):
        fields["role_scales"][role], fields["role_caps"][role] = (
            fields["scoring"][f"{name}_scale"],
            fields["scoring"][f"{name}_cap"],
        )
    fields["char_model_bias"] = fields["listed_bias"] = PADDING
    for slot, profile in model.profiles.items():
        script = model.scripts.index(profile.script)
        place = slot - fields["script_first"][script]
        char_model = scoring.char_per_unlisted * math.log(max(profile.unlisted, 0.003)) + scoring.char_offset
        listed, handicap = (
            -scoring.listed_per_data_deficit * profile.data_deficit,
            scoring.urdu_handicap * (profile.tag == ROMANISED_URDU),
        )
        fields["char_model_bias"][script, place] = round(STEPS * (char_model - handicap))
        fields["listed_bias"][script, place] = round(STEPS * (listed - handicap))
        fields["deficit_penalty"][script, place] = round(
            STEPS * scoring.cap_per_data_deficit * profile.data_deficit
        )

    # A word that one language lists may well belong to similar languages too.
    bonuses = np.round(
        STEPS
        * scoring.similarity_bonus
        * np.log(np.maximum(fields["similarity"] / scoring.least_similarity, 1))
    )
    for slot, profile in model.profiles.items():
        script = model.scripts.index(profile.script)
        first, bias = fields["script_first"][script], fields["guess_bias"][slot]
        bias[:] = fields["char_model_bias"][script]
        bias[: model.slots - first] = np.minimum(bias[: model.slots - first] + bonuses[slot, first:], 0)


def lay_out(bundle: Bundle, scoring: Scoring) -> Model:
    """Builds the model for the profiles in `bundle`, with the parameters `scoring`."""
    scripts = bundle.header.scripts
    ordered = sorted(bundle.header.profiles, key=lambda profile: scripts.index(profile.script))
    profiles = dict(enumerate(ordered, _FIRST_SLOT))
    tags = (UNKNOWN, NO_LANGUAGE, *(profile.tag for profile in ordered))
    owners = {tag: slot for slot, tag in reversed([*enumerate(tags)])}
    struct = new_record(dtype_of(ProfileModel, align=True, slots=len(tags) + -len(tags) % 64))
    fields = struct[0]
    fields["noun_bias"] = PADDING // 4
    for slot, profile in profiles.items():
        script = scripts.index(profile.script)
        if not fields["script_size"][script]:
            fields["script_first"][script] = slot
        fields["script_size"][script] += 1
        fields["script_entropy"][script] += profile.entropy
        fields["noun_bias"][script, slot - fields["script_first"][script]] *= profile.capitals < MANY_CAPITALS
        fields["owner"][slot] = owners[profile.tag]
        fields["is_taught"][owners[profile.tag]] |= profile.taught
        for name in ("data_deficit", "capitals", "unlisted", "common"):
            fields[name][slot] = getattr(profile, name)
        for tag in profile.similarity.keys() & owners.keys():
            # A share that goes one way only comes from foreign words in the training text.
            fields["similarity"][slot, owners[tag]] = min(
                profile.similarity[tag], profiles[owners[tag]].similarity.get(profile.tag, 0)
            )
    fields["script_entropy"] /= np.maximum(fields["script_size"], 1)
    fields["buckets"] = bundle.table.buckets
    fields["compositions"] = np.iinfo(np.int64).max
    for name, array in bundle.alphabet._asdict().items():
        fields[name][: len(array)] = array
    fields["english"], fields["korean"] = owners["en"], owners.get("ko", NO_LANGUAGE_SLOT)
    fields["extension_count"] = len(tags) - len(owners)
    make_sums(bundle.summed, struct, bundle.table.entries)
    model = Model(tags, profiles, scripts, struct, bundle.table.entries, [])
    set_scoring(model, scoring)
    return model
