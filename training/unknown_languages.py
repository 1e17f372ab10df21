"""Leaves languages out of the profiles, to train and test on text in a language that has no profile."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np

from langseam.profiles import bundle
from langseam.profiles.building import corpus
from langseam.profiles.building.profile_builder import build_vocabulary, word_keys
from langseam.profiles.current import with_taught
from langseam.profiles.hash_table import PLACES, pack, unpack
from langseam.profiles.model import Model, lay_out, set_scoring
from langseam.profiles.store import SHIPPED
from langseam.profiles.taught import Taught
from langseam.result import NO_LANGUAGE
from langseam.weights import Scoring

from .synthetic import SyntheticText
from .trials import ALONE, Trial

GROUP = 30  # languages that are left out at once
NEWS = ("spliced/monolingual", "spliced/paragraphs", "spliced/wide")
# The languages left out for testing, from many families and four scripts. No fit leaves them out.
TESTED = (
    "cy", "eu", "mi", "so", "sq", "hu", "fi", "lv", "mt", "is", "sw", "yo", "ha", "ig", "zu",
    "mg", "sm", "tl", "ht", "qu", "gn", "az", "tk", "wo", "om", "kk", "mn", "tg", "ps", "ne",
)  # fmt: skip
_MAX_SIMILARITY = 0.45  # no text shows that a language is missing if another is as similar to it as this
_MOST_WRITERS = 60_000_000  # a larger language is never missing


def model_without(
    folder: Path, tags: tuple[str, ...], scoring: Scoring, taught: Sequence[Taught] = ()
) -> Model:
    """Returns the shipped profiles without some languages, whose slots are left empty.

    Args:
        folder: The text that the profiles were built from. It tells which words to take out of the table.
        tags: The languages to leave out.
        scoring: The numbers to score words with.
        taught: Languages to add, as a user would teach them.
    """
    whole = bundle.load(SHIPPED)
    scripts, profiles = whole.header
    dropped = []
    for index, profile in enumerate(profiles):
        if profile.tag in tags:
            script, sources = (
                scripts.index(profile.script),
                corpus.read_sources(folder, profile.tag, whole.alphabet),
            )
            keys = word_keys(build_vocabulary(profile.tag, sources, script, whole.alphabet).words, script)
            dropped.append(
                keys.astype(np.int64) * PLACES + sum(p.script == profile.script for p in profiles[:index])
            )
    postings = unpack(whole.table)
    kept = postings[~np.isin((postings >> 16) * PLACES + postings % PLACES, np.concatenate(dropped))]
    reduced = whole._replace(table=pack(kept))
    model = lay_out(with_taught(reduced, [*taught]) if taught else reduced, scoring)
    model = model._replace(
        tags=tuple(NO_LANGUAGE if tag in tags else tag for tag in model.tags),
        profiles={slot: profile for slot, profile in model.profiles.items() if profile.tag not in tags},
    )
    set_scoring(model, scoring)
    return model


def trials(
    folder: Path, generator: SyntheticText, news: list[dict], scoring: Scoring, groups: int = 3
) -> list[Trial]:
    """Returns a trial for each of several groups of languages, with a model that lacks that group.

    Args:
        folder: The text that the profiles were built from.
        generator: Supplies lines that were held out of the profiles' training.
        news: Labelled documents. Each trial takes those that have a language of its group.
        scoring: The numbers to score words with.
        groups: How many groups to make.
    """
    tags = [
        tag
        for tag in generator.tags
        if tag not in TESTED and "-" not in tag and generator.profiles[tag].writers < _MOST_WRITERS
        if generator.closest_similarity(tag) < _MAX_SIMILARITY
        and generator.profiles[tag].script in ("Latn", "Cyrl", "Arab", "Deva")
    ]
    Random(0).shuffle(tags)
    found = []
    for start in range(0, groups * GROUP, GROUP):
        group = tuple(tags[start : start + GROUP])
        documents = [generator.plain(tag, lines) for tag in group for lines in (1, 1, 1, 2, 3, 6, 12, 30) * 3]
        documents += [each for each in news if any(span[2] in group for span in each["spans"])]
        found.append(Trial("left out", documents, ALONE, 0.25, model=model_without(folder, group, scoring)))
    return found
