"""CoNLL-U with `Lang=` on each token, as code-switching treebanks have it. The other columns are empty."""

import re
from collections.abc import Iterator
from pathlib import PurePath

import numpy as np

from langseam.formats.snippets import printable
from langseam.formats.source import Work
from langseam.text.tokens import tokens

_SENTENCE_END = re.compile(r"[.!?…؟۔।॥።]+[\"'”’»)\]]*(?=\s)|[。！？]+[”」』）]*|[\r\n\u2029]")
_NEXT_WORD = re.compile(r"[ \t]*(?:\r\n?|\n)?[ \t]*(.?)")
_MAX_TOKENS = 1000  # in a sentence, where a text has no punctuation


def render(work: Work) -> Iterator[bytes]:
    name = printable(work.source.name) or "text"
    stem = re.sub(r"\s", "_", PurePath(name).stem)
    for number, sentence in enumerate(_sentences(work), 1):
        text = "".join([form + " " if spaced else form for form, _, spaced in sentence]).rstrip()
        lines = [
            f"{index}\t{form}\t_\t_\t_\t_\t_\t_\t_\tLang={language}{'' if spaced else '|SpaceAfter=No'}\n"
            for index, (form, language, spaced) in enumerate(sentence, 1)
        ]
        opening = f"# newdoc id = {name}\n" if number == 1 else ""
        yield f"{opening}# sent_id = {stem}-{number}\n# text = {text}\n{''.join(lines)}\n".encode(
            errors="replace"
        )


def _sentences(work: Work) -> Iterator[list[tuple[str, str, bool]]]:
    """Each token's form, its language, and whether a space follows it."""
    text, result = work.source.text, work.corrected
    starts = np.ascontiguousarray(result.rows["start"])
    languages = np.array(result.tags, object)[result.rows["language"]]
    ends, limit = _sentence_ends(text), 0
    sentence: list[tuple[str, str, bool]] = []
    last, last_end = ("", ""), 0
    for block in tokens(text, starts):
        tags = languages[np.searchsorted(starts, block.starts, side="right") - 1]
        for start, end, tag in zip(block.starts.tolist(), block.ends.tolist(), tags.tolist(), strict=True):
            if last_end:
                sentence.append((*last, start > last_end))
            if start >= limit or len(sentence) == _MAX_TOKENS:
                if sentence:
                    yield sentence
                sentence = []
                while limit <= start:
                    limit = next(ends, len(text))
            last, last_end = (text[start:end], tag), end
    if last_end:
        yield [*sentence, (*last, True)]


def _sentence_ends(text: str) -> Iterator[int]:
    """A small letter after a stop or a single line end shows an abbreviation or a wrapped line."""
    for found in _SENTENCE_END.finditer(text):
        after = _NEXT_WORD.match(text, found.start() if found[0].isspace() else found.end())
        if not (after and after[1].islower()):
            yield found.end()
