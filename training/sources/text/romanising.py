"""Makes the source `romanised`, by writing the gathered text and word lists in Latin letters."""

import unicodedata
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from random import Random

import regex

from ..clones import Clones
from ..output import read_counts, read_lines, write_counts
from .cleaning import take
from .informal import common_words, write_posts
from .languages import letters_in
from .speller import Speller
from .steps import WORD, Part, all_lines, all_rows, pairs

Writer = Callable[[str, Random], str]

_TEXT_CAP = 400_000  # bytes a language
_TEXT_SOURCES = ("tatoeba", "storybooks", "xcopa", "commonvoice", "flores")  # everyday sentences first
_LIST_SOURCES = ("subtitles", "unilex", "tesseract")  # the first that has the language is used
_UNHYPHENATED_WORD = regex.compile(r"[\p{L}\p{M}]+(?:['’\u200c\u200d][\p{L}\p{M}]+)*")
_PUNCTUATION = str.maketrans("।॥،؛؟。、「」『』《》«»“”‘’–—·", "..,;?.," + '"' * 10 + "''-- ")


def _by_example(examples: list[list[str]]) -> Writer:
    speller = Speller(examples)

    def write(text: str, random: Random) -> str:
        text = _UNHYPHENATED_WORD.sub(lambda word: speller.spell(word[0], random), text)
        # Most writers do not double a letter for a long vowel.
        return regex.sub("aa+", "a", text) if random.random() < 0.7 else text

    return write


def _from_words(clones: Clones, entry: Part) -> Writer:
    """Learns from pairs of words, and from pairs of `sentences` with as many words on each side."""
    rows = [[*map(WORD.findall, row)] for row in all_rows(clones, *entry.get("sentences", []))]
    aligned = (zip(native, roman, strict=True) for native, roman in rows if len(native) == len(roman))
    typed = Counter((native, roman.lower()) for each in aligned for native, roman in each)
    frequent = [[*pair] for pair in typed.elements() if typed[pair] >= 3]  # rarer ones may be misaligned
    return _by_example(all_rows(clones, *entry["words"]) + frequent)


def _from_sounds(clones: Clones, entry: Part) -> Writer:
    """Learns from a pronouncing dictionary, spelt in each of some `styles`. Each amends the one before."""
    rows, letters, examples = all_rows(clones, *entry["words"]), {}, []
    for style in entry["styles"]:
        letters |= pairs(style)
        examples += [
            [word, "".join(letters.get(one, one) for one in sounds.split())] for word, sounds in rows
        ]
    return _by_example(examples)


def _persian(clones: Clones, entry: Part) -> Writer:
    """Learns from a pronouncing dictionary, except for the `frequent` words."""
    letters, frequent, examples = pairs(entry["letters"]), pairs(entry["frequent"]), []
    for word, sounds in all_rows(clones, *entry["words"]):
        if word not in frequent and len(word) > 1:
            roman = "".join(letters.get(one, one) for one in regex.sub(r"[\p{M}\p{Lm}]", "", sounds).split())
            examples += [[word, roman], [word, roman.replace("u", "oo")]]
    write, usual = _by_example([*examples, *map(list, frequent.items())]), str.maketrans("يك\u200c", "یک ")
    return lambda text, random: write(regex.sub(r"[\u064b-\u0654]", "", text).translate(usual), random)


def _by_table(_: Clones, entry: Part) -> Writer:
    """Spells each line by the table of `letters`, as amended by one of its `styles`."""
    tables = [pairs(entry["letters"]) | pairs(style) for style in entry["styles"]]

    def write(text: str, random: Random) -> str:
        table = random.choice(tables)

        def spell(match: regex.Match) -> str:
            small = match[0].lower()
            roman = table.get(small, "".join(table.get(letter, letter) for letter in small))
            return roman if match[0] == small else roman.capitalize()

        text = regex.sub(r"(?<=\p{Greek})\p{M}+", "", unicodedata.normalize("NFD", text))
        return regex.sub(r"(?i)ου|μπ|ντ|[αε]υ|[\p{L};]", spell, unicodedata.normalize("NFC", text))

    return write


def _hangul(_: Clones, entry: Part) -> Writer:
    """Spells each syllable's jamo, which are listed in Unicode's order, and then applies the `rules`."""
    firsts = {"initials": 0x1100, "vowels": 0x1161, "finals": 0x11A8}
    jamo = {code: roman for key in firsts for code, roman in enumerate(entry[key].split(), firsts[key])}

    def spell(word: regex.Match) -> str:
        roman = unicodedata.normalize("NFD", word[0]).translate(jamo)
        for pattern, replacement in entry["rules"]:
            roman = regex.sub(pattern, replacement, roman)
        return roman.lower()

    return lambda text, _: regex.sub(r"\p{Hangul}+", spell, text)


def _pinyin(*_: object) -> Writer:
    import jieba
    from pypinyin import lazy_pinyin

    def write(text: str, random: Random) -> str:
        joint = random.choice(("", " "))
        text = " ".join(joint.join(lazy_pinyin(word)) for word in jieba.cut(text))
        return regex.sub(r" +(?=\p{P})", "", unicodedata.normalize("NFKC", text))

    return write


def _hepburn(*_: object) -> Writer:
    import cutlet

    hepburn = cutlet.Cutlet(use_foreign_spelling=False, ensure_ascii=False)
    return lambda text, _: hepburn.romaji(text, capitalize=False)


_WRITERS = {"words": _from_words, "sounds": _from_sounds, "persian": _persian}
_WRITERS |= {"table": _by_table, "hangul": _hangul, "pinyin": _pinyin, "hepburn": _hepburn}


def gather(clones: Clones, language: str, entry: Part, out: Path) -> None:
    """Writes one language of the manifest's `romanised` to `out`, which must hold its own script's files."""
    write, random = _WRITERS[entry["writer"]](clones, entry), Random(0)
    native = all_lines(clones, *entry.get("more_text", []))
    native += [line for source in _TEXT_SOURCES for line in read_lines(out / source / f"{language}.txt.xz")]
    lines = [write(line, random).translate(_PUNCTUATION) for line in native if not letters_in("Latn", line)]
    lines = [regex.sub(r"\d", lambda digit: str(int(digit[0])), line) for line in lines]
    write_posts(out / "romanised", f"{language}-Latn", take([*filter(str.isascii, lines)], _TEXT_CAP))
    if language == "ja":  # its lists hold stems, which cannot be read alone
        return
    lists = (read_counts(out / source / f"{language}.tsv.xz") for source in _LIST_SOURCES)
    english = set() if language == "zh" else {word for word in common_words(out, "en") if len(word) >= 5}
    counts: Counter[str] = Counter()
    for word, count in next(filter(None, lists), Counter()).most_common(30_000):
        draws = min(count, 12 if count >= 100 else 3)
        for roman in (roman for _ in range(draws) for roman in write(word, random).split()):
            if (
                regex.fullmatch("[a-z][a-z']*", roman)
                and roman not in english
                and not letters_in("Latn", word)
            ):
                counts[roman] += count // draws
    write_counts(out / "romanised" / f"{language}-Latn.tsv.xz", counts)
