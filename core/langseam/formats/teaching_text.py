"""Selects the words to teach a language from: those with its label, or all if a file has no labels."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from langseam.errors import FileError
from langseam.formats.corpora.labels import declared_language, label_of, language_subtag
from langseam.formats.corpora.text_column import quoted_list
from langseam.formats.omissions import count_words
from langseam.formats.parts import NO_SINGLE_LANGUAGE
from langseam.formats.source import Source
from langseam.ranges import Ranges
from langseam.result import UNKNOWN

_SCRIPT = re.compile(r"[-_]([A-Za-z]{4})(?![A-Za-z])")
_PROOFED = ("docx", "odt")  # their language is the word processor's default, unless the author changed it


class TeachingText(NamedTuple):
    """The texts to teach a language from, and the messages for the user."""

    texts: list[str]  # for `langseam.teach`
    messages: list[str]  # what the readers left out, and how many words were passed over


def teaching_text(
    tag: str,
    sources: Iterable[Source],
    labelled: Sequence[str] = (),
    opened: tuple[Source, Ranges] | None = None,
) -> TeachingText:
    """Selects the words of some files that are in one language. Corrections outrank a file's labels.

    Args:
        tag: The language to teach.
        sources: The files.
        labelled: The files' labels for that language, where those do not name it, such as `lang2`.
        opened: One more source, with its unsaved corrections.

    Raises:
        FileError: The sources have words, and none of them has the label.
    """
    texts, messages, refused = [], [], []
    saved = ((each, each.saved.corrections if each.saved else Ranges()) for each in sources)
    for source, corrected in _files(chain([opened] if opened else [], saved)):
        name = source.path or source.name or "the text"
        text = _words_in(tag, source, labelled, corrected)
        total, kept = count_words(source.prose), count_words(text)
        messages += [f"{name}: {message}" for message in source.messages]
        if kept < total:
            count = f"{total - kept:,} of {total:,} words"
            messages.append(
                f"{name}: passed over {count}, which are not labelled {_describe_labels(tag, labelled)}"
            )
        if kept or not total:
            texts.append(text)
        else:
            refused.append((name, source))
    if refused and not any(map(count_words, texts)):
        raise FileError(_no_label_message(tag, labelled, refused))
    return TeachingText(texts, messages)


def _files(sources: Iterable[tuple[Source, Ranges]]) -> Iterator[tuple[Source, Ranges]]:
    """Yields each file of each collection, and each other source, with its corrections."""
    for source, corrections in sources:
        for _, start, own in source.all_files:
            yield own, corrections.part(start, start + len(own.text))


def _words_in(tag: str, source: Source, labelled: Sequence[str], corrections: Ranges) -> str:
    """Returns the prose of one file, without the words that are not in the language `tag`."""
    prose, (marks, background) = source.prose, source.declared
    taught_labels = _labels_for(tag, labelled, {mark.language for mark in marks} | {background or ""})
    takes_unmarked = (
        background in taught_labels if taught_labels else not labelled and _unmarked_text_counts(source)
    )
    taught_corrections = _labels_for(tag, (), corrections.tags)
    # Each range has `tag` if it is taken, and "" if it is passed over.
    ranges = Ranges.of([(0, len(prose), tag if takes_unmarked else "")])
    for layer, taught in (marks, taught_labels), (corrections, taught_corrections):
        ranges = ranges.overridden_by(
            Ranges.of((start, end, tag if language in taught else "") for start, end, language in layer)
        )
    pieces = ((prose[start:end], taken) for start, end, taken in ranges)
    # A line end stands for the words passed over, so that their neighbours do not run together.
    return "".join(piece if taken or not count_words(piece) else "\n" for piece, taken in pieces)


def _labels_for(tag: str, labelled: Sequence[str], languages: Collection[str]) -> set[str]:
    """Returns the labels among `languages` that stand for `tag`."""
    if labelled:
        given = {each.strip().lower() for label in labelled for each in (label, declared_language(label))}
        return {each for each in languages if each and label_of(each).lower() in given}
    named = {each for each in languages if each and language_subtag(label_of(each)) == language_subtag(tag)}
    # Corpora label romanised Hindi as hi, so a label without a script serves where none has the tag's script.
    return {each for each in named if _script(each) == _script(tag)} or {
        each for each in named if not (_script(each) and _script(tag))
    }


def _script(tag: str) -> str:
    return "".join(_SCRIPT.findall(tag)[:1]).lower()


def _unmarked_text_counts(source: Source) -> bool:
    """Whether the unmarked text is the file's main text, and its language is unstated or only a default."""
    marks, background = source.declared
    if background is None:
        # A treebank often labels only its foreign words. In a table, a row without a label is not done yet.
        marked = sum(end - start for start, end, _ in marks)
        return not marks or (source.kind == "conllu" and marked < len(source.text) / 4)
    if background in ("", UNKNOWN) or source.kind in _PROOFED:
        return True
    # A page with no marks may have its template's language. A transcript's was set by its transcriber.
    return not marks and source.kind != "chat"


def _describe_labels(tag: str, labelled: Sequence[str]) -> str:
    return " or ".join(labelled) or tag


def _no_label_message(tag: str, labelled: Sequence[str], refused: list[tuple[str, Source]]) -> str:
    labels: Counter[str] = Counter()
    for _, source in refused:
        labels.update([source.declared.background or "", *(mark.language for mark in source.declared.marks)])
    found = [label_of(each) for each, _ in labels.most_common() if each not in NO_SINGLE_LANGUAGE]
    first, *others = (name for name, _ in refused)
    where = f"{first} and {len(others):,} more" if others else first
    message = f"{where}: no word is labelled {_describe_labels(tag, labelled)}, so nothing was learnt"
    advice = f"its labels are {quoted_list(found)}. If one of them means {tag}, name it with --labelled"
    return f"{message}: {advice}" if found else message
