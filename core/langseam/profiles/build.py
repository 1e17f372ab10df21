"""Builds the shipped profile file: `python -m langseam.profiles.build FOLDER OUTPUT`."""

import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from langseam.profiles import bundle
from langseam.profiles.building import corpus, romanised
from langseam.profiles.building.profile_builder import Budget, Vocabulary, train, vocabulary
from langseam.profiles.building.similarity import borrowed_words, commonest, kinships, without_english
from langseam.profiles.hash_table import pack
from langseam.profiles.ngram_sums import worth_summing
from langseam.profiles.store import Header, Profile
from langseam.runtime.safe_write import atomic_write
from langseam.text.alphabet import HAN, LATIN, Alphabet, build_alphabet

_WELL_FED = 1_500_000  # words of training text
_THIN = 400_000
_MANY_WRITERS = 3_000_000
_ROMANISING = 20  # one writer in so many types in Latin letters
_WORLD_LANGUAGE = 60_000_000  # writers; its words turn up in every other language


def _budget(entry: corpus.Entry, known: Vocabulary, writers: int, has_rivals: bool) -> Budget:
    if entry.tag == "en":  # it hosts the most loans, and one that its list lacks looks foreign
        return Budget(220_000, (0, 3_000, 7_500, 12_500), 0.01)
    if not has_rivals:
        words, grams = 8_000, 6_000
    elif entry.tag in romanised.TAGS:  # each word has several spellings
        words, grams = 40_000, 16_000
    elif known.size < _WELL_FED and writers < _MANY_WRITERS:
        words, grams = 30_000, 10_000
    elif known.size < _WELL_FED:
        words, grams = 24_000, 14_000
    else:
        words, grams = 115_000 if known.script == LATIN and writers > _WORLD_LANGUAGE else 50_000, 20_000
    return Budget(words, (0, 40_000 if known.script == HAN else 3_000, grams * 3 // 8, grams * 5 // 8))


def _trained(vocabularies: Mapping[corpus.Entry, Vocabulary]) -> Iterator[bundle.Trained]:
    import langcodes

    lists = {entry: commonest(known) for entry, known in vocabularies.items()}
    big = {entry.tag: lists[entry] for entry, known in vocabularies.items() if known.size > _WELL_FED}
    for entry, known in vocabularies.items():
        if entry.tag in romanised.TAGS:
            known = romanised.without_loans(entry.tag, known)
        elif known.script == LATIN and entry.tag != "en":
            known = without_english(known, big["en"])
        rivals = {
            other.tag: lists[other] for other in lists if other.script == entry.script and other != entry
        }
        kin = kinships(known, rivals) if known.script != HAN else {}
        borrowed = (
            borrowed_words(known, kin, big) if known.size < _THIN and entry.tag not in romanised.TAGS else {}
        )
        writers = langcodes.get(entry.tag).writing_population()
        if entry.tag in romanised.TAGS:
            writers = langcodes.get(entry.tag.partition("-")[0]).writing_population() // _ROMANISING
        yield train(
            Profile(*entry[:3], writers, kin, entry.capitals),
            known,
            _budget(entry, known, writers, bool(rivals)),
            borrowed,
        )


def assemble(
    vocabularies: Mapping[corpus.Entry, Vocabulary], alphabet: Alphabet, scripts: list[str]
) -> bundle.Bundle:
    profiles, postings = bundle.all_postings([], _trained(vocabularies))
    summed = worth_summing(postings, alphabet, Counter(known.script for known in vocabularies.values()))
    return bundle.Bundle(Header(scripts, profiles), alphabet, pack(postings), summed)


def read_vocabularies(folder: Path, alphabet: Alphabet, scripts: list[str]) -> dict[corpus.Entry, Vocabulary]:
    vocabularies = {}
    for entry in corpus.entries(folder):
        sources = corpus.sources(folder, entry.tag, alphabet)
        vocabularies[entry] = vocabulary(entry.tag, sources, scripts.index(entry.script), alphabet)
    return vocabularies


def build(folder: Path) -> bundle.Bundle:
    alphabet, scripts = build_alphabet()
    return assemble(read_vocabularies(folder, alphabet, scripts), alphabet, scripts)


if __name__ == "__main__":
    training_folder, output = map(Path, sys.argv[1:])
    built = build(training_folder)
    with atomic_write(output) as file:
        bundle.save(built, file)
