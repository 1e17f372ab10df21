"""`langseam check`: the marks that each input has, compared with what is detected."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial

from langseam.errors import FileError
from langseam.formats.checking import Confusion, NoMarks, Speaker, check
from langseam.formats.parts import in_words
from langseam.formats.saved.writing import encoded
from langseam.formats.snippets import printable, words_after
from langseam.formats.source import Work
from langseam.reports.spreadsheet import MAX_CELL, cell, header
from langseam_app.cli import batch
from langseam_app.cli.analysis import Analysis
from langseam_app.cli.batch import Outcome
from langseam_app.cli.inputs import STDIN, Input, expand, only_marked_formats, without_earlier_output
from langseam_app.cli.layouts import Layout
from langseam_app.cli.table import counted
from langseam_app.cli.tracking import format_named

_COLUMNS = "source,start,end,line,place,declared,detected,confidence,text"
_MOST_COLUMNS = 8  # of the table of confusions


def run(
    files: Sequence[str], analysis: Analysis, format: str | None, output: str | None, jobs: int | None
) -> bool:
    """Whether every input could be checked, whatever was found."""
    output = None if output == STDIN else output
    format = format or format_named(output, {"csv", "json", "jsonl"})
    found = without_earlier_output(expand(files), files, output)
    batch.protect([output] if output else [], found)
    inputs = only_marked_formats(found, files, analysis.kind_of)
    several = len(files) > 1 or inputs[0].path != files[0]
    layout = {
        "table": Layout(_table, between=b"\n"),
        "csv": Layout(_csv, header(_COLUMNS)),
        "json": Layout(_json, b"[\n", b",", b"]\n") if several else Layout(_json),
        "jsonl": Layout(_json),
    }[format]
    passed_over = []

    def with_marks(outcomes: Iterator[Outcome]) -> Iterator[Outcome]:
        for given, outcome in zip(inputs, outcomes, strict=True):
            if outcome.content is None and not outcome.messages:
                passed_over.append(given)
            else:
                yield outcome

    job = partial(_checked, analysis, layout, frozenset(files))
    with closing(batch.outcomes(job, inputs, analysis, jobs)) as outcomes:
        done = batch.write_all(with_marks(outcomes), layout, format, output)
    if len(passed_over) == len(inputs):
        raise FileError(f"{files[0]}: no file in this folder has language marks")
    return batch.all_done(done + len(passed_over), inputs)


def _checked(analysis: Analysis, layout: Layout, named: frozenset[str], given: Input, alone: bool) -> Outcome:
    """A file without marks is a failure only if it was asked for by name. Otherwise nothing comes of it."""
    try:
        outcome = batch.laid_out(analysis, layout, given, alone)
        return outcome._replace(content=[*(outcome.content or ())])
    except NoMarks:
        if given.path in named:
            raise
        return Outcome(None, [])


def _json(work: Work) -> Iterator[bytes]:
    found, source = check(work), work.source
    fields = {
        "source": source.name,
        **found._asdict(),
        "confusions": [each._asdict() for each in found.confusions],
        "disagreements": [each._asdict() | source.place(each.start) for each in found.disagreements],
        "speakers": [each._asdict() for each in found.speakers],
    }
    yield encoded(json.dumps(fields, ensure_ascii=False) + "\n")


def _csv(work: Work) -> Iterator[bytes]:
    found, source = check(work), work.source
    name = cell(printable(source.name))
    for problem in found.problems:
        yield f"{name},,,,,,,,{cell(printable(problem))}\r\n".encode()
    for start, end, declared, detected, confidence, text, line in found.disagreements:
        place = cell(printable(in_words(source.place(start))))
        yield (
            f"{name},{start},{end},{line},{place},{cell(printable(declared))},{detected},{confidence:.3f},"
            f"{cell(words_after(text, 0, MAX_CELL))}\r\n"
        ).encode()


def _table(work: Work) -> Iterator[bytes]:
    found, source = check(work), work.source
    lines = [
        f"{source.name}: {counted(len(found.disagreements), 'disagreement', 'disagreements')}; "
        f"letter error {found.letter_error:.1f}% of {found.letters:,} letters; "
        f"switch F1 {found.switch_f1:.0f}",
        *(f"{source.name}: {problem}" for problem in found.problems),
    ]
    if found.speakers:
        lines += ["", *_speakers(found.speakers)]
    if found.disagreements:
        lines += ["", *_confusions(found.confusions), "", "  Line  Declared  Detected  Conf.  Text"]
    for start, _, declared, detected, confidence, text, line in found.disagreements:
        place = in_words(source.place(start))
        lines.append(
            f"{line:>6}  {declared:<9} {detected:<9} {confidence:5.2f}  {words_after(text, 0, 60)}"
            f"{' …' if len(text) > 60 else ''}{f'  ({place})' if place else ''}"
        )
    yield "".join(printable(line) + "\n" for line in lines).encode()


def _speakers(speakers: Sequence[Speaker]) -> Iterator[str]:
    yield f"{'Speaker':<12}{'Letters':>8}  {'Declared':<32}Detected"
    for name, letters, *sides in speakers:
        declared, detected = (", ".join(f"{tag} {each:.1%}" for tag, each in side.items()) for side in sides)
        yield f"{name:<12}{letters:>8,}  {declared:<31} {detected}"


def _confusions(confusions: Sequence[Confusion]) -> Iterator[str]:
    """Letters, with a row for each declared language and a column for each detected one."""
    columns = [*dict.fromkeys(each.detected for each in confusions)]
    shown = columns if len(columns) <= _MOST_COLUMNS else [*columns[: _MOST_COLUMNS - 1], "others"]
    rows: dict[str, Counter[str]] = defaultdict(Counter)
    for declared, detected, letters in confusions:
        rows[declared][detected if detected in shown else "others"] += letters
    yield f"{'Letters detected as':<20}" + "".join(f"{tag:>10}" for tag in shown)
    for declared, counts in rows.items():
        yield f"{'Declared ' + declared:<20}" + "".join(f"{counts[tag]:>10,}" for tag in shown)
