"""`langseam mark`: writes a copy of each input, in its own format, with the languages marked."""

import os
import sys
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from langseam.errors import FileError, LangseamError
from langseam.formats import READERS
from langseam.formats.shared.safe_text import printable
from langseam_app.cli.help_layout import SectionedCommand
from langseam_app.cli.options import (
    force_option,
    jobs_option,
    learn_from_option,
    reading_options,
    tracker_options,
)
from langseam_app.cli.terminal import announcing_compilation, say, write_export

if TYPE_CHECKING:
    from langseam.formats.mark_limits import MarkLimits
    from langseam.formats.receipt import Receipt
    from langseam.formats.source import Source, Work
    from langseam_app.cli.batch import JobResult
    from langseam_app.cli.input.files import Input
    from langseam_app.cli.pipeline import Pipeline

_STDOUT = "-"
_BINARY_STARTS = (b"PK\x03\x04", b"PAR1")  # of a zip file, such as Word's, and of Parquet


@click.command(cls=SectionedCommand)
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "-o",
    "--output",
    metavar="PATH",
    help="The copy, - for standard output, or a folder for a copy of each input.",
)
@click.option("--dry-run", is_flag=True, help="Say what would change, and write nothing.")
@click.option("--replace", is_flag=True, help="Replace the marks that the file has. By default they stay.")
@click.option("--only", metavar="TAGS", help="Mark only these languages, such as fr,la.")
@click.option(
    "--min-confidence",
    metavar="P",
    type=float,
    help="Mark no guess below this, from 0 to 1. By default, documents get no doubtful language.",
)
@click.option("--reviewed", is_flag=True, help="Mark only the corrections in saved work.")
@force_option
@jobs_option
@reading_options
@learn_from_option
@tracker_options
def mark(
    files: tuple[str, ...],
    output: str | None,
    dry_run: bool,
    replace: bool,
    only: str | None,
    min_confidence: float | None,
    reviewed: bool,
    force: bool,
    jobs: int | None,
    **options: Any,
) -> None:
    """Copy a file with its languages marked.

    The copy is in the file's own format, and all else in it stays as it was. FILE may also be a folder, or
    saved work, whose corrections then go into the copy. A receipt counts the marks that were added, changed
    and removed.
    """
    from langseam.formats.mark_limits import MarkLimits
    from langseam_app.cli.pipeline import Pipeline

    if output is None and not dry_run:
        raise click.UsageError("name the copy with -o, or give --dry-run")
    limits = MarkLimits(only, min_confidence, reviewed)
    if not _mark_all(
        files, _Run(Pipeline(options), None if dry_run else output, replace, limits, jobs, force)
    ):
        raise click.exceptions.Exit(1)


class _Run(NamedTuple):
    """The options of one run."""

    pipeline: "Pipeline"
    output: str | None  # None for a dry run
    replace: bool
    limits: "MarkLimits"
    jobs: int | None
    force: bool
    to_folder: bool = False


def _mark_all(files: Sequence[str], run: _Run) -> bool:
    """Marks each input, and prints one receipt for them all. Returns whether every input succeeded."""
    from langseam.formats.receipt import Receipt
    from langseam_app.cli import batch
    from langseam_app.cli.input.selection import Selection
    from langseam_app.cli.output.protection import check_targets, is_folder
    from langseam_app.earlier_outputs import recording_outputs

    selection, output = Selection(files, run.pipeline.learnt_paths), run.output
    if (
        output
        and selection.is_several
        and not is_folder(output)
        and (output == _STDOUT or Path(output).suffix)
    ):
        raise click.UsageError("each input gets a copy of its own: for several, give -o a folder")
    selection.keep_marked_formats(run.pipeline.kind_of)
    inputs, total, done = selection.inputs, Receipt(), 0
    with ExitStack() as stack:
        if output is not None and output != _STDOUT:
            run = run._replace(to_folder=is_folder(output) or selection.is_several)
            planned = [_plan_copy(each, run.pipeline, output, run.to_folder) for each in inputs]
            inputs, copies = [each for each, _ in planned], [copy for _, copies in planned for copy in copies]
            check_targets(copies, selection.found, run.force)
            stack.enter_context(recording_outputs(output, copies, files, say))
        selection.report()
        job_results = batch.run_jobs(partial(_mark_one, run), inputs, run.pipeline, run.jobs)
        for job_result in stack.enter_context(closing(job_results)):
            batch.accept_result(job_result)
            if job_result.receipt:
                total.add(job_result.receipt)
                done += 1
    for line in total.lines(is_preview=output is None) if done else ():
        if output == _STDOUT:
            say(line)
        else:
            write_export(f"{printable(line)}\n".encode())
    return batch.report_failures(done, inputs)


def _plan_copy(
    input_file: "Input", pipeline: "Pipeline", output: str, to_folder: bool
) -> "tuple[Input, list[Path]]":
    """Returns the input with its `target` set, and the paths of all files that will be written for it."""
    from langseam_app.cli.input.files import load

    kind = pipeline.kind_of(input_file.path)
    target = Path(output, f"{input_file.name}{READERS[kind].marked_as or ''}") if to_folder else Path(output)
    copies = [target]
    if kind == "json" and os.path.isfile(input_file.path):  # noqa: PTH113
        with suppress(LangseamError):  # the error is reported when this input is marked
            target, copies = _plan_saved_work_copy(
                load(input_file.path, **pipeline.reading), target, to_folder
            )
    return input_file._replace(target=target), copies


def _plan_saved_work_copy(source: "Source", target: Path, to_folder: bool) -> tuple[Path, list[Path]]:
    """Returns the target for the copy of saved work, and the paths of all files that will be written.

    The copy has the format of the file that the work was made from. The copy of a collection is a folder.
    """
    from langseam.formats.marking import marked_extension, marked_paths

    if to_folder:
        target = target.with_suffix("" if source.files else marked_extension(source.kind, source.name))
    return target, [*marked_paths(source, target).values()] if source.files else [target]


def _mark_one(run: _Run, input_file: "Input", is_only_input: bool) -> "JobResult":
    """Marks one input. It may run in a worker, and so returns only its receipt and its messages."""
    from langseam.formats.exporting import make_folder
    from langseam.formats.mark_limits import DEFAULT_LIMITS
    from langseam_app.cli.batch import JobResult, add_reader_messages
    from langseam_app.cli.input.files import STDIN

    path, pipeline = input_file.path, run.pipeline
    if input_file.target and run.to_folder:
        make_folder(input_file.target.parent)
    is_file = os.path.isfile(path) and path != STDIN  # noqa: PTH113
    needs_whole_text = pipeline.learnt_paths or run.limits != DEFAULT_LIMITS
    if READERS[pipeline.kind_of(path)].table and is_file and not needs_whole_text:
        return _mark_as_read(run, input_file, is_only_input)
    work = pipeline.track(path, show_progress=is_only_input)
    receipt = _mark_work(run, work, input_file, is_file)
    messages = [f"{path}: {each}" for each in receipt.messages]
    return add_reader_messages(JobResult((), messages, receipt=receipt), input_file, work.source)


def _mark_work(run: _Run, work: "Work", input_file: "Input", is_file: bool) -> "Receipt":
    from langseam import formats
    from langseam.formats.marking import render_marked
    from langseam.formats.receipt import Receipt
    from langseam_app.cli.output.protection import check_outputs

    if target := input_file.target:
        if work.source.saved and not is_file:  # a pipe cannot be read ahead
            target, copies = _plan_saved_work_copy(work.source, target, run.to_folder)
            check_outputs(copies, [input_file], run.force)
        return formats.mark(work, target, replace=run.replace, limits=run.limits)
    if run.output is None:
        return formats.preview_marks(work, replace=run.replace, limits=run.limits)
    if work.source.files:
        raise FileError(
            f"{input_file.path}: each file of a collection gets a copy of its own: give -o a folder"
        )
    _print_copy(render_marked(work, run.replace, run.limits, receipt := Receipt()))
    return receipt


def _mark_as_read(run: _Run, input_file: "Input", is_only_input: bool) -> "JobResult":
    """Marks a table row by row, in constant memory."""
    from langseam.formats.marking import StreamedTable, write_copy
    from langseam.formats.receipt import Receipt
    from langseam_app.cli.batch import JobResult

    path, kind, receipt = input_file.path, run.pipeline.kind_of(input_file.path), Receipt()
    reading = {name: value for name, value in run.pipeline.reading.items() if name != "format"}
    table = StreamedTable(path, kind, **reading)
    track = partial(run.pipeline.results, jobs=run.jobs if is_only_input else 1)
    with announcing_compilation(), closing(table.render_marked(track, run.replace, receipt)) as pieces:
        if input_file.target:
            write_copy(input_file.target, kind, path, pieces)
        elif run.output:
            _print_copy(pieces)
        else:
            deque(pieces, maxlen=0)
    return JobResult((), [], left_out=table.left_out, receipt=receipt)


def _print_copy(pieces: Iterable[bytes]) -> None:
    for piece in pieces:
        if piece.startswith(_BINARY_STARTS) and sys.stdout.isatty():
            raise FileError("this copy is not text, so it is not shown in a terminal: give -o a file")
        write_export(piece)
