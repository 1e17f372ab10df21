"""Formats the report of `langseam check` as a table, CSV or JSON."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from langseam.formats.checking import Speaker, check
from langseam.formats.exports.csv_tables import MAX_CELL, cell, header
from langseam.formats.exports.row_templates import as_json, encode_json
from langseam.formats.parts import describe_place
from langseam.formats.shared.safe_text import printable, words_after
from langseam.formats.source import Source, Work
from langseam_app.cli.output.output_layout import OutputLayout
from langseam_app.counts import format_count

COLUMNS = "source,start,end,line,place,declared,detected,confidence,text"
_MAX_COLUMNS = 8  # of the table of confusions


def report_layout(format: str, is_several: bool) -> OutputLayout:
    """Returns the layout of the report.

    Args:
        format: One of table, csv, json and jsonl.
        is_several: Whether the run has several inputs. JSON is then an array.
    """
    one_json = OutputLayout(_json_report)
    return {
        "table": OutputLayout(_table_report, between=b"\n"),
        "csv": OutputLayout(_csv_report, header(COLUMNS)),
        "json": OutputLayout(_json_report, b"[\n", b",", b"]\n") if is_several else one_json,
        "jsonl": one_json,
    }[format]


def _json_report(work: Work) -> Iterator[bytes]:
    found, source = check(work), work.source
    fields = {
        "source": source.name,
        **found._asdict(),
        "confusions": [each._asdict() for each in found.confusions],
        "disagreements": [each._asdict() | source.place(each.start) for each in found.disagreements],
        "speakers": [each._asdict() for each in found.speakers],
    }
    yield encode_json(as_json(fields) + "\n")


def _csv_report(work: Work) -> Iterator[bytes]:
    found, source = check(work), work.source
    name = cell(source.name)
    for problem in found.problems:
        yield f"{name},,,,,,,,{cell(problem)}\r\n".encode()
    for start, end, declared, detected, confidence, text, line in found.disagreements:
        place = cell(describe_place(source.place(start)))
        yield (
            f"{name},{start},{end},{line},{place},{cell(declared)},{detected},{confidence:.3f},"
            f"{cell(words_after(text, 0, MAX_CELL))}\r\n"
        ).encode()


def _table_report(work: Work) -> Iterator[bytes]:
    found, source = check(work), work.source
    lines = [
        f"{source.name}: {format_count(len(found.disagreements), 'disagreement', zero='no')}; "
        f"letter error {found.letter_error:.1f}% of {found.letters:,} letters; "
        f"switch F1 {found.switch_f1:.0f}",
        *(f"{source.name}: {problem}" for problem in found.problems),
    ]
    if found.speakers:
        lines += ["", *_speaker_lines(found.speakers)]
    if found.disagreements:
        matrix = confusion_lines(found.confusions, "Declared", "Letters detected as")
        lines += ["", *matrix, "", "  Line  Declared  Detected  Conf.  Text"]
    for start, _, declared, detected, confidence, text, line in found.disagreements:
        lines.append(
            f"{line:>6}  {declared:<9} {detected:<9} {confidence:5.2f}  {excerpt(source, start, text)}"
        )
    yield "".join(printable(line) + "\n" for line in lines).encode()


def excerpt(source: Source, start: int, text: str) -> str:
    """Returns the first words of a passage's `text`, and the place of its `start` in `source`."""
    place = describe_place(source.place(start))
    return f"{words_after(text, 0, 60)}{' …' if len(text) > 60 else ''}{f'  ({place})' if place else ''}"


def _speaker_lines(speakers: Sequence[Speaker]) -> Iterator[str]:
    yield f"{'Speaker':<12}{'Letters':>8}  {'Declared':<32}Detected"
    for name, letters, *sides in speakers:
        declared, detected = (", ".join(f"{tag} {each:.1%}" for tag, each in side.items()) for side in sides)
        yield f"{name:<12}{letters:>8,}  {declared:<31} {detected}"


def confusion_lines(confusions: Sequence[tuple[str, str, int]], row_title: str, title: str) -> Iterator[str]:
    """Yields a matrix of `confusions`, each of which has a row's label, a column's and a count.

    `row_title` stands before each row's label, and `title` before those of the columns.
    """
    columns = [*dict.fromkeys(column for _, column, _ in confusions)]
    shown = columns if len(columns) <= _MAX_COLUMNS else [*columns[: _MAX_COLUMNS - 1], "others"]
    rows: dict[str, Counter[str]] = defaultdict(Counter)
    for row, column, count in confusions:
        rows[row][column if column in shown else "others"] += count
    yield f"{title:<20}" + "".join(f"{tag:>10}" for tag in shown)
    for row, counts in rows.items():
        yield f"{f'{row_title} {row}':<20}" + "".join(f"{counts[tag]:>10,}" for tag in shown)
