"""Splices the news of NTREX-128 into mixed-language documents, whose switches are thus known."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import regex

from ..clones import Clones
from ..text.steps import all_lines, pairs
from .documents import Entry

_UNSPACED = {"ja", "zh", "zh-Hant", "th", "km", "lo", "my", "bo"}
_POOLED = {"bs": "hr", "sr": "hr", "ms": "id"}
_LATIN = regex.compile(r"\p{Latin}")

Stories = list[list[str]]  # each a list of sentences


def _read_stories(clones: Clones, entry: Entry) -> dict[str, Stories]:
    """Returns each language's even stories, less untranslated sentences. The odd ones are for checking."""

    def lines(files: str) -> list[str]:
        found = all_lines(clones, {"repository": entry["repository"], "files": files})
        return [" ".join(line.removeprefix("\ufeff").split()) for line in found]

    story_of, english = [*filter(None, lines("DOCUMENT_IDS.tsv"))], lines("NTREX-128/.*-src.eng.txt")
    even, corpus = set([*dict.fromkeys(story_of)][::2]), {}
    for tag, code in pairs(f"{entry['core']} {entry['wide']}").items():
        sentences, stories = (
            english if tag == "en" else lines(f"NTREX-128/.*-ref.{code}.txt"),
            defaultdict(list),
        )
        for name, sentence, original in zip(story_of, sentences, english, strict=False):
            if name in even and len(sentence) >= 20 and (tag == "en" or sentence != original):
                stories[name].append(sentence)
        corpus[tag] = [story for story in stories.values() if len(story) >= 5]
    return corpus


class _Splicer:
    def __init__(self, corpus: dict[str, Stories]) -> None:
        self._corpus, self.random = corpus, random.Random("dev")
        samples = {tag: " ".join(stories[0]) for tag, stories in corpus.items()}
        self._latin = {tag for tag, text in samples.items() if len(_LATIN.findall(text)) > len(text) / 2}

    def sentences(self, tag: str, count: int = 1) -> str:
        story = self.random.choice(self._corpus[tag])
        first = self.random.randrange(max(len(story) - count, 0) + 1)
        return " ".join(story[first : first + count])

    def paragraph(self, tag: str) -> str:
        return self.sentences(tag, self.random.randint(2, 4))

    def phrase(self, tag: str) -> str:
        """Returns three to eight words from inside a sentence, with no punctuation at the cuts."""
        is_unspaced = tag in _UNSPACED
        while True:
            sentence, count = self.sentences(tag), self.random.randint(3, 8) * (3 if is_unspaced else 1)
            units = regex.findall(r"\X", sentence) if is_unspaced else sentence.split()
            if len(units) > count + 1:
                first = self.random.randrange(1, len(units) - count)
                piece = ("" if is_unspaced else " ").join(units[first : first + count])
                piece = regex.sub(r"^[^\p{L}]+|[^\p{L}\p{M}]+$", "", piece)
                # A run of names has no language.
                plain = sum(not word[0].isupper() for word in regex.findall(r"\p{L}[\p{L}\p{M}]*", piece))
                if plain >= (1 if is_unspaced else 3) and (tag in self._latin or not _LATIN.search(piece)):
                    return piece

    def letters(self, tag: str) -> str:
        """Returns fifteen to thirty English or Arabic letters, without spaces."""
        while True:
            letters = regex.findall(_LATIN if tag == "en" else r"(?=\p{L})\p{Arabic}", self.sentences(tag))
            if len(letters) > (count := self.random.randint(15, 30)):
                first = self.random.randrange(len(letters) - count)
                return "".join(letters[first : first + count])

    def languages(self, pool: Iterable[str], most: int) -> list[str]:
        """Returns two or more of `pool`, no two of which are scored as one language."""
        while True:
            tags = self.random.sample(sorted(pool), self.random.randint(2, most))
            if len({_POOLED.get(base := tag.partition("-")[0], base) for tag in tags}) == len(tags):
                return tags

    def document(
        self, tags: list[str], count: int, cut: Callable[[str], str], gap: str = " "
    ) -> dict[str, Any]:
        text, spans, tag = "", [], ""
        for _ in range(count):
            tag = self.random.choice([other for other in tags if other != tag])
            piece, text = cut(tag), text and text + gap
            # Names in Latin letters within another script stay unlabelled.
            runs = regex.finditer(".+" if tag in self._latin else r"\P{Latin}+", piece)
            spans += [[len(text) + run.start(), len(text) + run.end(), tag] for run in runs]
            text += piece
        return {"text": text, "spans": spans}


def sets(clones: Clones, entry: Entry) -> dict[str, list[dict[str, Any]]]:
    """Returns the sets by name. They share one random generator, so their order must stay."""
    splicer, core, wide = _Splicer(_read_stories(clones, entry)), pairs(entry["core"]), pairs(entry["wide"])
    make, some, sentences = splicer.document, splicer.languages, splicer.sentences
    return {
        "paragraphs": [make(some(core, 4), 5, splicer.paragraph) for _ in range(200)],
        "sentences": [make(some(core, 4), 8, sentences) for _ in range(300)],
        "phrases": [make(some(core, 3), 8, splicer.phrase) for _ in range(600)],
        "snippets": [make(some(core, 2), 2, splicer.phrase) for _ in range(1500)],
        "close": [make(some(group.split(), 2), 8, sentences) for group in entry["close"] for _ in range(14)],
        "monolingual": [make([tag], 1, partial(sentences, count=10)) for tag in core for _ in range(4)],
        "scrambled": [make(["en", "ar"], 6, splicer.letters, gap="") for _ in range(200)],
        "wide": [make(some(wide, 4), 8, sentences) for _ in range(250)],
        "same-script": [make(["en", "fr", "de"], 6, partial(sentences, count=5)) for _ in range(60)],
    }
