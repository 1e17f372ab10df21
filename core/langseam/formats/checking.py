"""Compares the languages that a file declares with those that were detected."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pkgutil import resolve_name
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.boundaries import Offsets, union
from langseam.errors import FileError
from langseam.formats.corpora.labels import NUMBERED, is_understood, label_of
from langseam.formats.corpora.text_column import quoted_list
from langseam.formats.parts import FILE_LINE
from langseam.formats.source import Source, Work
from langseam.phrases import letter_range
from langseam.profiles.names import core_language
from langseam.ranges import advance
from langseam.result import CATEGORIES, NEUTRAL, NEW_RECORD, NO_LANGUAGE, UNKNOWN
from langseam.text.tokens import letter_counts

_SPEAKER = "speaker"


class NoMarks(FileError):
    """The file declares no language for any of its text."""


class Disagreement(NamedTuple):
    """A passage whose detected language is not the declared one."""

    start: int
    end: int
    declared: str
    detected: str
    confidence: float
    text: str
    line: int  # in the file if its reader can tell, and otherwise in the text


class Confusion(NamedTuple):
    """A cell of the confusion matrix: the letters declared as one language and detected as one."""

    declared: str
    detected: str
    letters: int


class Speaker(NamedTuple):
    """Each language's share, from 0 to 1, of the letters that were compared for one speaker."""

    speaker: str
    letters: int
    declared: dict[str, float]
    detected: dict[str, float]


class Comparison(NamedTuple):
    """What `check` returns."""

    letters: int  # the number compared: only those for which the file declares one language
    letter_error: float  # the percentage of them that were detected as another language, or as none
    switch_f1: float  # 0 to 100. Two switches match only if they lie between the same two letters.
    confusions: tuple[Confusion, ...]  # the largest first, including those where the two agree
    disagreements: tuple[Disagreement, ...]
    problems: tuple[str, ...]  # with the file as a whole, such as a wrong page language
    speakers: tuple[Speaker, ...]  # if the file has any


class _Pieces(NamedTuple):
    """The text cut at every edge of a mark, a span or a turn. Pieces without letters are dropped."""

    starts: Offsets
    ends: Offsets
    letters: Offsets
    marks: Offsets  # an index of the file's marks, or -1 for the background
    spans: Offsets  # an index of the result's rows


class _FileCounts(NamedTuple):
    """The counts of one file, which `check` adds up."""

    wrong: int  # letters
    hits: int  # switches that are both declared and detected
    switches: int  # declared switches plus detected switches
    counts: Counter[tuple[str, str, str]]  # of letters, by speaker, declared and detected language
    disagreements: tuple[Disagreement, ...]
    problems: list[str]


def can_check(source: Source) -> bool:
    """Returns whether `source`, or any file in it, has marks or a place to declare its own language."""
    own = bool(source.declared.marks) or source.declared.background is not None
    return own or any(can_check(each.source) for each in source.files)


def check(work: Work) -> Comparison:
    """Compares the languages that a file declares with the detected ones.

    Each file of a collection is compared with its own marks, and offsets count in the collection's text.

    Args:
        work: The source and its result. The user's corrections count as detected. The file's labels never
            do, whatever the setting `marks` was.

    Returns:
        The scores, and the passages where the two disagree.

    Raises:
        FileError: No letter has a declared language, so a score would mean nothing.
    """
    name = work.source.name or "the text"
    if not can_check(work.source):
        raise NoMarks(f"{name}: it has no language marks to compare with")
    wrong = hits = switches = 0
    counts: Counter[tuple[str, str, str]] = Counter()
    disagreements: list[Disagreement] = []
    problems: list[str] = []
    for (label, start, source), own in zip(
        work.source.all_files, work.ignoring_marks().per_file(), strict=True
    ):
        if can_check(source):
            file_counts = _compare_file(own)
            wrong += file_counts.wrong
            hits += file_counts.hits
            switches += file_counts.switches
            counts += file_counts.counts
            disagreements += [
                each._replace(start=start + each.start, end=start + each.end)
                for each in file_counts.disagreements
            ]
            problems += [f"{label}: {each}" if label else each for each in file_counts.problems]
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
        200 * hits / switches if switches else 100.0,
        tuple(Confusion(*pair, count) for pair, count in confusions.most_common()),
        tuple(disagreements),
        tuple(problems),
        tuple(speaker_shares(counts)),
    )


def _compare_file(work: Work) -> _FileCounts:
    result, (marks, background) = work.corrected, work.source.declared
    pieces = _cut_into_pieces(work)
    detected = np.array(result.tags, object)[result.rows["language"][pieces.spans]]
    problems = [*_page_problems(background, detected[pieces.marks < 0], pieces.letters[pieces.marks < 0])]
    if background in ("", UNKNOWN):
        background = _main_language(detected, pieces.letters)
    declared = np.array([*(mark.language for mark in marks), background or ""], object)[pieces.marks]
    for label in sorted(filter(NUMBERED.fullmatch, set(declared))):
        labelled = declared == label
        declared[labelled] = tag = _main_language(detected[labelled], pieces.letters[labelled])
        problems.append(f"the label {label} names no language, and is taken to mean {tag or 'none'}")
    if unknown := _unknown_labels(work.source):
        declared[np.fromiter(map(unknown.__contains__, declared), np.bool_)] = ""
        problems.append(
            "these labels name no language that langseam knows, so their words are not judged: "
            f"{quoted_list(map(label_of, unknown))} (use tags such as en, or English names)"
        )

    truth, given = _core_languages(declared), _core_languages(detected)
    # A page's language makes no claim about the code or the figures in it.
    judged = (truth != "") & ((pieces.marks >= 0) | (detected != NO_LANGUAGE))
    judged &= ~np.isin(detected, CATEGORIES)
    wrong = judged & (truth != given)
    # Scraps with no detected language are not listed if they are declared in the file's main language.
    reported = wrong & ((given != "") | (truth != core_language(background or "")))
    records = (result.rows["before"] == NEW_RECORD).cumsum()[pieces.spans]
    real, found = (switch_indices(each[judged], records[judged]) for each in (truth, given))
    counts: Counter[tuple[str, str, str]] = Counter()
    names, sizes = work.source.parts.values(_SPEAKER, pieces.starts[judged]), pieces.letters[judged].tolist()
    for name, own, tag, size in zip(names, truth[judged], detected[judged], sizes, strict=True):
        counts[str(name), tag if core_language(tag) == own else own, tag] += size
    return _FileCounts(
        int(pieces.letters[wrong].sum()),
        len(np.intersect1d(real, found)),
        len(real) + len(found),
        counts,
        _disagreements(work, pieces, reported, declared, detected),
        problems,
    )


def _unknown_labels(source: Source) -> dict[str, int]:
    """Returns the number of marks with each label that is not understood, the commonest first."""
    counts = Counter(mark.language for mark in source.declared.marks)
    return {language: count for language, count in counts.most_common() if not is_understood(language)}


def _cut_into_pieces(work: Work) -> _Pieces:
    text, spans = work.source.prose, work.corrected.rows["start"]
    marked = np.array([mark[:2] for mark in work.source.declared.marks], np.int64).reshape(-1, 2)
    turns = work.source.parts.starts if _SPEAKER in work.source.parts.fields else spans[:0]
    edges = union(np.append(spans, len(text)), marked.ravel(), turns)
    letters = letter_counts(text, edges)
    starts, ends, letters = edges[:-1][letters > 0], edges[1:][letters > 0], letters[letters > 0]
    marks = marked[:, 0].searchsorted(starts, "right") - 1
    marks[starts >= np.append(marked[:, 1], 0)[marks]] = -1
    return _Pieces(starts, ends, letters, marks, spans.searchsorted(starts, "right") - 1)


def speaker_shares(counts: Counter[tuple[str, str, str]]) -> Iterator[Speaker]:
    """Yields each named speaker, given the `counts` of letters by speaker, declared and detected language."""
    shares: dict[str, tuple[Counter[str], Counter[str]]] = defaultdict(lambda: (Counter(), Counter()))
    for (name, *pair), letters in counts.items():
        for side, language in zip(shares[name], pair, strict=True):
            side[language] += letters
    shares.pop("", None)
    for name, sides in shares.items():
        total = sides[0].total()
        declared, detected = ({tag: size / total for tag, size in side.most_common()} for side in sides)
        yield Speaker(name, total, declared, detected)


def _core_languages(tags: NDArray[np.object_]) -> NDArray[np.object_]:
    return np.array([*map(core_language, tags)], object)


def _main_language(tags: NDArray[np.object_], letters: Offsets) -> str:
    """Returns the language with the most letters, or "" if there is none."""
    totals = {tag: letters[tags == tag].sum() for tag in sorted(set(tags) - {UNKNOWN, *NEUTRAL})}
    return str(max(totals, key=totals.__getitem__, default=""))


def _page_problems(background: str | None, detected: NDArray[np.object_], letters: Offsets) -> list[str]:
    """Reports a missing or wrong language of the whole file. The arrays describe its unmarked pieces."""
    main = "" if background in (None, UNKNOWN) else _main_language(detected, letters)
    if background == "":
        return ["it does not declare its language" + (f", which seems to be {main}" if main else "")]
    if main and background and core_language(main) != core_language(background):
        return [f"it declares its language as {background}, but most of its unmarked text is {main}"]
    return []


def switch_indices(languages: NDArray[np.object_], records: Offsets) -> Offsets:
    """Returns the indices at which `languages` changes within one of the `records`. It skips each ""."""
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
    """Joins neighbouring wrong pieces into passages, where they share a span and a declared language."""
    text = work.source.text
    joined = wrong[1:] & wrong[:-1] & (declared[1:] == declared[:-1]) & (np.diff(pieces.spans) == 0)
    firsts = np.flatnonzero(wrong & ~np.append(False, joined))
    lasts = np.flatnonzero(wrong & ~np.append(joined, False))
    ranges = [
        letter_range(text, start, end)
        for start, end in zip(pieces.starts[firsts].tolist(), pieces.ends[lasts].tolist(), strict=True)
    ]
    confidences = work.corrected.rows["confidence"][pieces.spans[firsts]].tolist()
    lines = line_numbers(work.source, [start for start, _ in ranges])
    return tuple(
        Disagreement(start, end, declared[first], detected[first], confidence, text[start:end], line)
        for (start, end), first, confidence, line in zip(ranges, firsts, confidences, lines, strict=True)
    )


def line_numbers(source: Source, offsets: list[int]) -> list[int]:
    """Returns the line of each of the ascending `offsets`: in the file of `source`, or else in its text."""
    if offsets and source.original and (locator := source.reader.locator):
        return [*resolve_name(f"langseam.formats.{locator}")(source, offsets)]
    if FILE_LINE in source.parts.fields:
        return [*map(int, source.parts.values(FILE_LINE, np.array(offsets, np.int64)))]
    place, lines = (0, 1, 1), []
    for offset in offsets:
        place = (offset, *advance(source.text, *place, offset))
        lines.append(place[1])
    return lines
