"""Builds the shipped profile file: `python -m langseam.profiles.build FOLDER OUTPUT`."""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Set
from pathlib import Path

import numpy as np

from langseam.profiles import bundle
from langseam.profiles.building import corpus, name_lexicon, romanised
from langseam.profiles.building.cleaning import Donors
from langseam.profiles.building.profile_builder import Budget, Vocabulary, build_vocabulary, train
from langseam.profiles.building.similarity import (
    borrowed_words,
    commonest_words,
    similarities,
)
from langseam.profiles.hash_table import pack
from langseam.profiles.name_levels import SURE_NAME, name_strength
from langseam.profiles.ngram_sums import choose_summed_ngrams
from langseam.profiles.store import Header, Profile
from langseam.runtime.safe_write import atomic_write
from langseam.text.alphabet import HAN, LATIN, build_alphabet

_LARGE_CORPUS = 1_500_000  # words of training text
_DONOR_CORPUS = 9_000_000  # such a language has several large sources, so its frequencies are reliable
_SMALL_CORPUS = 400_000
_MANY_WRITERS = 3_000_000
_ROMANISING = 20  # one writer in so many types in Latin letters
_WORLD_LANGUAGE = 60_000_000  # writers; its words turn up in every other language


def _count_writers(tag: str) -> int:
    import langcodes

    if tag in romanised.TAGS:
        return langcodes.get(tag.partition("-")[0]).writing_population() // _ROMANISING
    return langcodes.get(tag).writing_population()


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


def _clean(
    vocabularies: Mapping[corpus.Entry, Vocabulary], names: Set[str]
) -> Iterator[tuple[corpus.Entry, Vocabulary]]:
    """Yields each vocabulary without other languages' words, and with the `names` capped."""
    big: dict[int, dict[str, Vocabulary]] = defaultdict(dict)  # by script and tag
    for entry, known in vocabularies.items():
        if known.size > _DONOR_CORPUS and known.script != HAN:  # pieces of Han text are not words
            big[known.script][entry.tag] = known
    donors = {script: Donors(each) for script, each in big.items()}
    for entry, known in vocabularies.items():
        if entry.tag in romanised.TAGS:
            known = romanised.without_loans(entry.tag, known)
        if known.script in donors:
            least = min(_count_writers(entry.tag), _WORLD_LANGUAGE)
            tags = {tag for tag in big[known.script] if tag != entry.tag and _count_writers(tag) > least}
            cleaned = donors[known.script].without_leaks(known, tags)
            # English keeps its loans, such as "fête", which would otherwise be switches in every novel.
            known = known._replace(loans=cleaned.loans) if entry.tag == "en" else cleaned
            if known.size <= _DONOR_CORPUS:
                known = donors[known.script].with_names_capped(known, names)
        yield entry, known


def _train_all(vocabularies: Mapping[corpus.Entry, Vocabulary]) -> Iterator[bundle.Trained]:
    lists = {entry: commonest_words(known) for entry, known in vocabularies.items()}
    big = {entry.tag: lists[entry] for entry, known in vocabularies.items() if known.size > _LARGE_CORPUS}
    for entry, known in vocabularies.items():
        same_script = {
            other.tag: lists[other] for other in lists if other.script == entry.script and other != entry
        }
        similar = similarities(known, same_script) if known.script != HAN else {}
        borrowed = (
            borrowed_words(known, similar, big)
            if known.size < _SMALL_CORPUS and entry.tag not in romanised.TAGS
            else {}
        )
        writers = _count_writers(entry.tag)
        yield train(
            Profile(*entry[:3], writers, similar, entry.capitals),
            known,
            _choose_budget(entry, known, writers, bool(same_script)),
            borrowed,
        )


def build(folder: Path) -> bundle.Bundle:
    """Builds the alphabet, all the profiles and the name levels from the training `folder`."""
    (alphabet, scripts), entries = build_alphabet(), corpus.read_entries(folder)
    levels = name_lexicon.learn_names(folder, entries, alphabet)
    names = {word for word, level in levels.items() if name_strength(level) >= SURE_NAME}
    vocabularies = {}
    for entry in entries:
        sources = corpus.read_sources(folder, entry.tag, alphabet)
        vocabularies[entry] = build_vocabulary(entry.tag, sources, scripts.index(entry.script), alphabet)
    vocabularies = {
        entry: known.with_floors(corpus.read_floors(folder, entry.tag, alphabet))
        for entry, known in _clean(vocabularies, names)
    }

    profiles, postings = bundle.all_postings([], _train_all(vocabularies))
    sizes = Counter(known.script for known in vocabularies.values())
    summed = choose_summed_ngrams(postings, alphabet, sizes)
    table = pack(np.concatenate([postings, name_lexicon.postings_of(levels, alphabet)]))
    return bundle.Bundle(Header(scripts, profiles), alphabet, table, summed)


if __name__ == "__main__":
    training_folder, output = map(Path, sys.argv[1:])
    built = build(training_folder)
    with atomic_write(output) as file:
        bundle.save(built, file)
