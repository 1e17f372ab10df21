"""`langseam mark`: writes a copy of each input, in its own format, with the languages marked."""

import os
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from langseam.errors import LangseamError
from langseam.formats import READERS
from langseam_app.cli.options import (
    force_option,
    jobs_option,
    learn_from_option,
    reading_options,
    tracker_options,
)
from langseam_app.cli.terminal import announcing_compilation, say

if TYPE_CHECKING:
    from langseam.formats.source import Source
    from langseam_app.cli.batch import JobResult
    from langseam_app.cli.input.files import Input
    from langseam_app.cli.pipeline import Pipeline


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "-o", "--output", metavar="PATH", required=True, help="The copy, or a folder for a copy of each input."
)
@click.option("--replace", is_flag=True, help="Replace the marks that the file has. By default they stay.")
@force_option
@jobs_option
@reading_options
@learn_from_option
@tracker_options
def mark(
    files: tuple[str, ...], output: str, replace: bool, force: bool, jobs: int | None, **options: Any
) -> None:
    """Copy a file with its languages marked.

    The copy is in the file's own format, and all else in it stays as it was. FILE may also be a folder, or
    saved work, whose corrections then go into the copy.
    """
    from langseam_app.cli.pipeline import Pipeline

    if output == "-":
        raise click.UsageError("a marked copy goes to a file: name one with -o")
    if not _mark_all(files, Pipeline(options), output, replace, jobs, force):
        raise click.exceptions.Exit(1)


def _mark_all(
    files: Sequence[str], pipeline: "Pipeline", output: str, replace: bool, jobs: int | None, force: bool
) -> bool:
    """Writes a marked copy of each input. Returns whether every input succeeded."""
    from langseam_app.cli import batch
    from langseam_app.cli.input.selection import Selection
    from langseam_app.cli.output.protection import check_targets, is_folder
    from langseam_app.earlier_outputs import recording_outputs

    selection = Selection(files, pipeline.learnt_paths)
    to_folder = is_folder(output) or selection.is_several
    if selection.is_several and not is_folder(output) and Path(output).suffix:
        raise click.UsageError("each input gets a copy of its own: for several, give -o a folder")
    selection.keep_marked_formats(pipeline.kind_of)
    planned = [_plan_copy(each, pipeline, output, to_folder) for each in selection.inputs]
    inputs, copies = [each for each, _ in planned], [copy for _, copies in planned for copy in copies]
    check_targets(copies, selection.found, force)
    selection.report()
    job = partial(_mark_one, pipeline, replace, to_folder, jobs, force)
    with (
        recording_outputs(output, copies, files, say),
        closing(batch.run_jobs(job, inputs, pipeline, jobs)) as job_results,
    ):
        done = sum(batch.accept_result(each) is not None for each in job_results)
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


def _mark_one(
    pipeline: "Pipeline",
    replace: bool,
    to_folder: bool,
    jobs: int | None,
    force: bool,
    input_file: "Input",
    is_only_input: bool,
) -> "JobResult":
    """Writes the marked copy of one input. It may run in a worker, and so returns only its messages."""
    from langseam import formats
    from langseam.formats.exporting import make_folder
    from langseam.formats.marking import mark_as_read
    from langseam_app.cli.batch import JobResult, add_reader_messages
    from langseam_app.cli.input.files import STDIN
    from langseam_app.cli.output.protection import check_outputs

    path, target, kind = input_file.path, input_file.target, pipeline.kind_of(input_file.path)
    assert target
    if to_folder:
        make_folder(target.parent)
    is_file = os.path.isfile(path) and path != STDIN  # noqa: PTH113
    if READERS[kind].table and is_file and not pipeline.learnt_paths:  # learning needs the whole text
        reading = {name: value for name, value in pipeline.reading.items() if name != "format"}
        track = partial(pipeline.results, jobs=jobs if is_only_input else 1)
        with announcing_compilation():
            left_out = mark_as_read(path, target, kind, track, replace, **reading)
        return JobResult((), [], left_out=left_out)
    work = pipeline.track(path, show_progress=is_only_input)
    if work.source.saved and not is_file:
        target, copies = _plan_saved_work_copy(work.source, target, to_folder)  # a pipe cannot be read ahead
        check_outputs(copies, [input_file], force)
    messages = [f"{path}: {each}" for each in formats.mark(work, target, replace=replace)]
    return add_reader_messages(JobResult((), messages), input_file, work.source)
