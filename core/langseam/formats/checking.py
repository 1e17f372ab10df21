"""The languages that a file declares, compared with those that are detected."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from pkgutil import resolve_name
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.boundaries import Offsets, union
from langseam.errors import FileError
from langseam.formats.corpora.labels import NUMBERED, is_understood, label_of
from langseam.formats.corpora.text_column import listed
from langseam.formats.parts import FILE_LINE
from langseam.formats.source import Source, Work
from langseam.profiles.names import core_language
from langseam.ranges import advance
from langseam.result import CATEGORIES, NEUTRAL, NEW_RECORD, NO_LANGUAGE, UNKNOWN
from langseam.text.tokens import letter_counts

_SPEAKER = "speaker"


class NoMarks(FileError):
    """The file makes no claim about its languages."""


class Disagreement(NamedTuple):
    start: int
    end: int
    declared: str
    detected: str
    confidence: float
    text: str
    line: int  # of the file, where its reader knows that, and otherwise of the text


class Confusion(NamedTuple):
    declared: str
    detected: str
    letters: int


class Speaker(NamedTuple):
    """Each language's share of the speaker's judged letters, from 0 to 1."""

    speaker: str
    letters: int
    declared: dict[str, float]
    detected: dict[str, float]


class Comparison(NamedTuple):
    letters: int  # those for which the file declares one language. Only they are judged.
    letter_error: float  # the percentage of them that were detected as another, or as none
    switch_f1: float  # 0 to 100, of switches between exactly the same two letters
    confusions: tuple[Confusion, ...]  # agreements too, the largest first
    disagreements: tuple[Disagreement, ...]
    problems: tuple[str, ...]  # with the file as a whole, such as a wrong page language
    speakers: tuple[Speaker, ...]  # if the file has any


class _Pieces(NamedTuple):
    """The stretches with letters in which neither the mark, the span nor the turn changes."""

    starts: Offsets
    ends: Offsets
    letters: Offsets
    marks: Offsets  # an index of the file's marks, or -1 for the background
    spans: Offsets  # an index of the result's rows


class _Tally(NamedTuple):
    """What one file adds to a Comparison."""

    wrong: int  # letters
    hits: int  # switches that are both declared and detected
    flagged: int  # those declared, and those detected
    counts: Counter[tuple[str, str, str]]  # of letters, by speaker, declared and detected language
    disagreements: tuple[Disagreement, ...]
    problems: list[str]


def can_check(source: Source) -> bool:
    own = bool(source.declared.marks) or source.declared.background is not None
    return own or any(can_check(each.source) for each in source.members)


def check(work: Work) -> Comparison:
    """Compare the languages that the file of `work` declares with the detected ones.

    Each file of a collection is compared by itself, and the offsets are then the collection's. It raises a
    FileError if no letter has a declared language, since a score would then mean nothing.
    """
    name = work.source.name or "the text"
    if not can_check(work.source):
        raise NoMarks(f"{name}: it has no language marks to compare with")
    wrong = hits = flagged = 0
    counts: Counter[tuple[str, str, str]] = Counter()
    disagreements: list[Disagreement] = []
    problems: list[str] = []
    for (label, start, source), own in zip(
        work.source.members or [("", 0, work.source)], work.files(), strict=True
    ):
        if can_check(source):
            tally = _tally(own)
            wrong, hits, flagged = wrong + tally.wrong, hits + tally.hits, flagged + tally.flagged
            counts += tally.counts
            disagreements += [
                each._replace(start=start + each.start, end=start + each.end) for each in tally.disagreements
            ]
            problems += [f"{label}: {each}" if label else each for each in tally.problems]
    if not counts.total():
        refusal = FileError if _unknown_labels(work.source) else NoMarks
        reasons = problems or ["no word is marked as being in one language"]
        raise refusal(f"{name}: there is nothing to compare: {'; '.join(reasons)}")
    confusions: Counter[tuple[str, str]] = Counter()
    for (_, declared, detected), letters in counts.items():
        confusions[declared, detected] += letters
    return Comparison(
        counts.total(),
        100 * wrong / counts.total(),
        200 * hits / flagged if flagged else 100.0,
        tuple(Confusion(*pair, count) for pair, count in confusions.most_common()),
        tuple(disagreements),
        tuple(problems),
        tuple(each for each in _speakers(counts) if each.speaker),
    )


def _tally(work: Work) -> _Tally:
    result, (marks, background) = work.corrected, work.source.declared
    pieces = _pieces(work)
    detected = np.array(result.tags, object)[result.rows["language"][pieces.spans]]
    problems = [*_page_problems(background, detected[pieces.marks < 0], pieces.letters[pieces.marks < 0])]
    if background in ("", UNKNOWN):
        background = _leader(detected, pieces.letters)
    declared = np.array([*(mark.language for mark in marks), background or ""], object)[pieces.marks]
    for label in sorted(filter(NUMBERED.fullmatch, set(declared))):
        labelled = declared == label
        declared[labelled] = tag = _leader(detected[labelled], pieces.letters[labelled])
        problems.append(f"the label {label} names no language, and is taken to mean {tag or 'none'}")
    if unknown := _unknown_labels(work.source):
        declared[np.fromiter(map(unknown.__contains__, declared), np.bool_)] = ""
        problems.append(
            "these labels name no language that langseam knows, so their words are not judged: "
            f"{listed(map(label_of, unknown))} (use tags such as en, or English names)"
        )

    truth, given = _cores(declared), _cores(detected)
    # A page's language makes no claim about the code or the figures in it.
    judged = (truth != "") & ((pieces.marks >= 0) | (detected != NO_LANGUAGE))
    judged &= ~np.isin(detected, CATEGORIES)
    wrong = judged & (truth != given)
    # Names and scraps that have no language need no mark.
    reported = wrong & ((given != "") | (truth != core_language(background or "")))
    records = (result.rows["before"] == NEW_RECORD).cumsum()[pieces.spans]
    real, found = (_changes(each[judged], records[judged]) for each in (truth, given))
    counts: Counter[tuple[str, str, str]] = Counter()
    names, sizes = work.source.parts.values(_SPEAKER, pieces.starts[judged]), pieces.letters[judged].tolist()
    for name, own, tag, size in zip(names, truth[judged], detected[judged], sizes, strict=True):
        counts[str(name), tag if core_language(tag) == own else own, tag] += size
    return _Tally(
        int(pieces.letters[wrong].sum()),
        len(np.intersect1d(real, found)),
        len(real) + len(found),
        counts,
        _disagreements(work, pieces, reported, declared, detected),
        problems,
    )


def _unknown_labels(source: Source) -> dict[str, int]:
    """The marks' languages that are not understood, the commonest first, with how many marks have each."""
    counts = Counter(mark.language for mark in source.declared.marks)
    return {language: count for language, count in counts.most_common() if not is_understood(language)}


def _pieces(work: Work) -> _Pieces:
    text, spans = work.source.prose, work.corrected.rows["start"]
    marked = np.array([mark[:2] for mark in work.source.declared.marks], np.int64).reshape(-1, 2)
    turns = work.source.parts.starts if _SPEAKER in work.source.parts.fields else spans[:0]
    edges = union(np.append(spans, len(text)), marked.ravel(), turns)
    letters = letter_counts(text, edges)
    starts, ends, letters = edges[:-1][letters > 0], edges[1:][letters > 0], letters[letters > 0]
    marks = marked[:, 0].searchsorted(starts, "right") - 1
    marks[starts >= np.append(marked[:, 1], 0)[marks]] = -1
    return _Pieces(starts, ends, letters, marks, spans.searchsorted(starts, "right") - 1)


def _speakers(counts: Counter[tuple[str, str, str]]) -> Iterator[Speaker]:
    shares: dict[str, tuple[Counter[str], Counter[str]]] = defaultdict(lambda: (Counter(), Counter()))
    for (name, *pair), letters in counts.items():
        for side, language in zip(shares[name], pair, strict=True):
            side[language] += letters
    for name, sides in shares.items():
        total = sides[0].total()
        declared, detected = ({tag: size / total for tag, size in side.most_common()} for side in sides)
        yield Speaker(name, total, declared, detected)


def _cores(tags: NDArray[np.object_]) -> NDArray[np.object_]:
    return np.array([*map(core_language, tags)], object)


def _leader(tags: NDArray[np.object_], letters: Offsets) -> str:
    """The language with the most letters, or ""."""
    totals = {tag: letters[tags == tag].sum() for tag in sorted(set(tags) - {UNKNOWN, *NEUTRAL})}
    return str(max(totals, key=totals.__getitem__, default=""))


def _page_problems(background: str | None, detected: NDArray[np.object_], letters: Offsets) -> list[str]:
    """`detected` and `letters` describe the text that no mark covers."""
    main = "" if background in (None, UNKNOWN) else _leader(detected, letters)
    if background == "":
        return ["it does not declare its language" + f", which seems to be {main}" * bool(main)]
    if main and background and core_language(main) != core_language(background):
        return [f"it declares its language as {background}, but most of its unmarked text is {main}"]
    return []


def _changes(languages: NDArray[np.object_], records: Offsets) -> Offsets:
    named = np.flatnonzero(languages != "")
    changed = (languages[named[1:]] != languages[named[:-1]]) & (np.diff(records[named]) == 0)
    return np.asarray(named[1:][changed])


def _disagreements(
    work: Work,
    pieces: _Pieces,
    wrong: NDArray[np.bool_],
    declared: NDArray[np.object_],
    detected: NDArray[np.object_],
) -> tuple[Disagreement, ...]:
    """Wrong pieces with no other letter between them are one passage."""
    text = work.source.text
    joined = wrong[1:] & wrong[:-1] & (declared[1:] == declared[:-1]) & (np.diff(pieces.spans) == 0)
    firsts = np.flatnonzero(wrong & ~np.append(False, joined))
    lasts = np.flatnonzero(wrong & ~np.append(joined, False))
    ranges = [
        _trimmed(text, start, end)
        for start, end in zip(pieces.starts[firsts].tolist(), pieces.ends[lasts].tolist(), strict=True)
    ]
    confidences = work.corrected.rows["confidence"][pieces.spans[firsts]].tolist()
    lines = _lines(work.source, [start for start, _ in ranges])
    return tuple(
        Disagreement(start, end, declared[first], detected[first], confidence, text[start:end], line)
        for (start, end), first, confidence, line in zip(ranges, firsts, confidences, lines, strict=True)
    )


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    """From the first letter to the last, with its accents."""
    while not text[start].isalpha():
        start += 1
    while unicodedata.category(text[end - 1])[0] not in "LM":
        end -= 1
    return start, end


def _lines(source: Source, offsets: list[int]) -> list[int]:
    if offsets and source.original and (locator := source.reader.locator):
        return [*resolve_name(f"langseam.formats.{locator}")(source, offsets)]
    if FILE_LINE in source.parts.fields:
        return [*map(int, source.parts.values(FILE_LINE, np.array(offsets, np.int64)))]
    place, lines = (0, 1, 1), []
    for offset in offsets:
        place = (offset, *advance(source.text, *place, offset))
        lines.append(place[1])
    return lines
