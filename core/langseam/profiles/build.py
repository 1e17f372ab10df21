"""Builds the shipped profile file: `python -m langseam.profiles.build FOLDER OUTPUT`."""

import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from langseam.profiles import bundle
from langseam.profiles.building import corpus, romanised
from langseam.profiles.building.profile_builder import Budget, Vocabulary, build_vocabulary, train
from langseam.profiles.building.similarity import (
    borrowed_words,
    commonest_words,
    similarities,
    without_english,
)
from langseam.profiles.hash_table import pack
from langseam.profiles.ngram_sums import choose_summed_ngrams
from langseam.profiles.store import Header, Profile
from langseam.runtime.safe_write import atomic_write
from langseam.text.alphabet import HAN, LATIN, Alphabet, build_alphabet

_LARGE_CORPUS = 1_500_000  # words of training text
_SMALL_CORPUS = 400_000
_MANY_WRITERS = 3_000_000
_ROMANISING = 20  # one writer in so many types in Latin letters
_WORLD_LANGUAGE = 60_000_000  # writers; its words turn up in every other language


def _choose_budget(entry: corpus.Entry, known: Vocabulary, writers: int, shares_script: bool) -> Budget:
    """Returns how many words and n-grams a language's profile may keep."""
    if entry.tag == "en":  # it has the most loanwords, and one that its list lacks looks foreign
        return Budget(220_000, (0, 3_000, 7_500, 12_500), 0.01)
    if not shares_script:
        words, grams = 8_000, 6_000
    elif entry.tag in romanised.TAGS:  # each word has several spellings
        words, grams = 40_000, 16_000
    elif known.size < _LARGE_CORPUS and writers < _MANY_WRITERS:
        words, grams = 30_000, 10_000
    elif known.size < _LARGE_CORPUS:
        words, grams = 24_000, 14_000
    else:
        words, grams = 115_000 if known.script == LATIN and writers > _WORLD_LANGUAGE else 50_000, 20_000
    return Budget(words, (0, 40_000 if known.script == HAN else 3_000, grams * 3 // 8, grams * 5 // 8))


def _train_all(vocabularies: Mapping[corpus.Entry, Vocabulary]) -> Iterator[bundle.Trained]:
    import langcodes

    lists = {entry: commonest_words(known) for entry, known in vocabularies.items()}
    big = {entry.tag: lists[entry] for entry, known in vocabularies.items() if known.size > _LARGE_CORPUS}
    for entry, known in vocabularies.items():
        if entry.tag in romanised.TAGS:
            known = romanised.without_loans(entry.tag, known)
        elif known.script == LATIN and entry.tag != "en":
            known = without_english(known, big["en"])
        same_script = {
            other.tag: lists[other] for other in lists if other.script == entry.script and other != entry
        }
        similar = similarities(known, same_script) if known.script != HAN else {}
        borrowed = (
            borrowed_words(known, similar, big)
            if known.size < _SMALL_CORPUS and entry.tag not in romanised.TAGS
            else {}
        )
        writers = langcodes.get(entry.tag).writing_population()
        if entry.tag in romanised.TAGS:
            writers = langcodes.get(entry.tag.partition("-")[0]).writing_population() // _ROMANISING
        yield train(
            Profile(*entry[:3], writers, similar, entry.capitals),
            known,
            _choose_budget(entry, known, writers, bool(same_script)),
            borrowed,
        )


def assemble(
    vocabularies: Mapping[corpus.Entry, Vocabulary], alphabet: Alphabet, scripts: list[str]
) -> bundle.Bundle:
    """Trains a profile from each of `vocabularies`, and bundles them with `alphabet` and its `scripts`."""
    profiles, postings = bundle.all_postings([], _train_all(vocabularies))
    summed = choose_summed_ngrams(
        postings, alphabet, Counter(known.script for known in vocabularies.values())
    )
    return bundle.Bundle(Header(scripts, profiles), alphabet, pack(postings), summed)


def read_vocabularies(folder: Path, alphabet: Alphabet, scripts: list[str]) -> dict[corpus.Entry, Vocabulary]:
    """Returns the vocabulary of each language in the training `folder`.

    Words are cut and spelt by `alphabet`, and `scripts` gives the ISO 15924 code of each of its script ids.
    """
    vocabularies = {}
    for entry in corpus.read_entries(folder):
        sources = corpus.read_sources(folder, entry.tag, alphabet)
        vocabularies[entry] = build_vocabulary(entry.tag, sources, scripts.index(entry.script), alphabet)
    return vocabularies


def build(folder: Path) -> bundle.Bundle:
    """Builds the alphabet and all the profiles from the training `folder`."""
    alphabet, scripts = build_alphabet()
    return assemble(read_vocabularies(folder, alphabet, scripts), alphabet, scripts)


if __name__ == "__main__":
    training_folder, output = map(Path, sys.argv[1:])
    built = build(training_folder)
    with atomic_write(output) as file:
        bundle.save(built, file)
