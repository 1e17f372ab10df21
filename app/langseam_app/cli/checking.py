"""`langseam check`: the marks that each input has, compared with what is detected."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial

from langseam.errors import FileError
from langseam.formats.checking import Confusion, NoMarks, Speaker, check
from langseam.formats.exports.csv_tables import MAX_CELL, cell, header
from langseam.formats.exports.row_templates import as_json, encoded_json
from langseam.formats.parts import in_words
from langseam.formats.shared.safe_text import printable, words_after
from langseam.formats.source import Work
from langseam_app.cli import batch
from langseam_app.cli.batch import Attempt
from langseam_app.cli.framings import Framing
from langseam_app.cli.inputs import STDIN, Input
from langseam_app.cli.outputs import check_outputs
from langseam_app.cli.pipeline import Pipeline
from langseam_app.cli.selection import Selection
from langseam_app.cli.terminal_table import counted
from langseam_app.cli.tracking import format_named

_COLUMNS = "source,start,end,line,place,declared,detected,confidence,text"
_MOST_COLUMNS = 8  # of the table of confusions


def run(
    files: Sequence[str],
    pipeline: Pipeline,
    format: str | None,
    output: str | None,
    jobs: int | None,
    force: bool,
) -> bool:
    """Whether every input could be checked, whatever was found."""
    output = None if output == STDIN else output
    format = format or format_named(output, {"csv", "json", "jsonl"})
    selection = Selection(files)
    selection.pass_over_output(output)
    check_outputs([output] if output else [], selection.found, force)
    selection.keep_marked_formats(pipeline.kind_of)
    inputs = selection.inputs
    framing = {
        "table": Framing(_table, between=b"\n"),
        "csv": Framing(_csv, header(_COLUMNS)),
        "json": Framing(_json, b"[\n", b",", b"]\n") if selection.is_several else Framing(_json),
        "jsonl": Framing(_json),
    }[format]
    passed_over = []

    def with_marks(attempts: Iterator[Attempt]) -> Iterator[Attempt]:
        for given, attempt in zip(inputs, attempts, strict=True):
            if attempt.content is None and not attempt.messages:
                passed_over.append(given)
            else:
                yield attempt

    job = partial(_checked, pipeline, framing, frozenset(files))
    with closing(batch.attempts(job, inputs, pipeline, jobs)) as attempts:
        done = batch.write_all(with_marks(attempts), framing, format, output)
    selection.note_unmarked(passed_over)
    selection.report()
    if len(passed_over) == len(inputs):
        raise FileError(f"{files[0]}: no file in this folder has language marks")
    return batch.all_done(done + len(passed_over), inputs)


def _checked(
    pipeline: Pipeline, framing: Framing, named: frozenset[str], given: Input, alone: bool
) -> Attempt:
    """A file without marks is a failure only if it was asked for by name. Otherwise nothing comes of it."""
    try:
        attempt = batch.framed(pipeline, framing, given, alone)
        return attempt._replace(content=[*(attempt.content or ())])
    except NoMarks:
        if given.path in named:
            raise
        return Attempt(None, [])


def _json(work: Work) -> Iterator[bytes]:
    found, source = check(work), work.source
    fields = {
        "source": source.name,
        **found._asdict(),
        "confusions": [each._asdict() for each in found.confusions],
        "disagreements": [each._asdict() | source.place(each.start) for each in found.disagreements],
        "speakers": [each._asdict() for each in found.speakers],
    }
    yield encoded_json(as_json(fields) + "\n")


def _csv(work: Work) -> Iterator[bytes]:
    found, source = check(work), work.source
    name = cell(source.name)
    for problem in found.problems:
        yield f"{name},,,,,,,,{cell(problem)}\r\n".encode()
    for start, end, declared, detected, confidence, text, line in found.disagreements:
        place = cell(in_words(source.place(start)))
        yield (
            f"{name},{start},{end},{line},{place},{cell(declared)},{detected},{confidence:.3f},"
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
