"""`langseam check`: compares the language marks in each input with the languages that are detected."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from langseam.errors import FileError
from langseam_app.cli.help_layout import SectionedCommand
from langseam_app.cli.options import (
    force_option,
    jobs_option,
    learn_from_option,
    reading_options,
    tracker_options,
)
from langseam_app.cli.terminal import say

if TYPE_CHECKING:
    from langseam_app.cli.batch import JobResult
    from langseam_app.cli.input.files import Input
    from langseam_app.cli.output.output_layout import OutputLayout
    from langseam_app.cli.pipeline import Pipeline

_FORMATS = {"csv", "json", "jsonl"}  # besides the table


@click.command(cls=SectionedCommand)
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "-f",
    "--format",
    type=click.Choice(["table", "csv", "json", "jsonl"], case_sensitive=False),
    metavar="NAME",
    help="table, csv, json or jsonl. By default, the extension of -o decides.",
)
@click.option("-o", "--output", metavar="PATH", help="The file to write to.")
@click.option("--against", metavar="OTHER", help="Compare with this file's labels, and give kappa.")
@click.option("--labels", metavar="NAME", help="A table's column of languages, by name or number.")
@force_option
@jobs_option
@reading_options
@learn_from_option
@tracker_options
def check(
    files: tuple[str, ...],
    format: str | None,
    output: str | None,
    against: str | None,
    force: bool,
    jobs: int | None,
    **options: Any,
) -> None:
    """Compare a file's marks with the tracker's, or another file's.

    It gives the share of letters and of switches that agree, and lists each passage that does not. FILE may
    also be a folder.
    """
    from langseam_app.cli.pipeline import Pipeline

    if against is not None:
        _check_against(files, against, Pipeline(options), format, output, force)
    elif not _check_all(files, Pipeline(options), format, output, jobs, force):
        raise click.exceptions.Exit(1)


def _check_against(
    files: Sequence[str],
    against: str,
    pipeline: "Pipeline",
    format: str | None,
    output: str | None,
    force: bool,
) -> None:
    """Writes a report on how the labels of the one file in `files` agree with those of `against`."""
    from langseam_app.cli import batch, writers
    from langseam_app.cli.input.files import STDIN, expand_folders
    from langseam_app.cli.output.agreement_report import agreement_report
    from langseam_app.cli.output.output_layout import OutputLayout, infer_format
    from langseam_app.cli.output.protection import check_outputs

    paths = [*files, against]
    if len(files) > 1 or any(map(os.path.isdir, paths)):
        raise click.UsageError("--against compares one file with one other")
    output = None if output == STDIN else output
    format = format or infer_format(output, _FORMATS)
    check_outputs([output] if output else [], expand_folders([*paths, *pipeline.learnt_paths], say), force)
    work, other = (pipeline.track(path, show_progress=True) for path in paths)
    for each in work, other:
        each.source.origin.protect([output] if output else [])
        for message in each.source.messages:
            say(f"{each.source.path}: {message}")
    report = partial(agreement_report, format, other)
    writers.write_all(iter([batch.JobResult([*report(work)], [])]), OutputLayout(report), format, output)


def _check_all(
    files: Sequence[str],
    pipeline: "Pipeline",
    format: str | None,
    output: str | None,
    jobs: int | None,
    force: bool,
) -> bool:
    """Writes a report on the inputs. Returns whether each could be checked, with or without disagreements."""
    from langseam_app.cli import batch, writers
    from langseam_app.cli.input.files import STDIN
    from langseam_app.cli.input.selection import Selection
    from langseam_app.cli.output.check_report import report_layout
    from langseam_app.cli.output.output_layout import infer_format
    from langseam_app.cli.output.protection import check_outputs

    output = None if output == STDIN else output
    format = format or infer_format(output, _FORMATS)
    selection = Selection(files, pipeline.learnt_paths)
    selection.pass_over_output(output)
    check_outputs([output] if output else [], selection.found, force)
    selection.keep_marked_formats(pipeline.kind_of)
    inputs = selection.inputs
    layout = report_layout(format, selection.is_several)
    passed_over = []

    def drop_unmarked(job_results: "Iterator[JobResult]") -> "Iterator[JobResult]":
        for input_file, job_result in zip(inputs, job_results, strict=True):
            if job_result.content is None and not job_result.messages:
                passed_over.append(input_file)
            else:
                yield job_result

    job = partial(_check_one, pipeline, layout, frozenset(files))
    with closing(batch.run_jobs(job, inputs, pipeline, jobs)) as job_results:
        done = writers.write_all(drop_unmarked(job_results), layout, format, output)
    selection.note_unmarked(passed_over)
    selection.report()
    if len(passed_over) == len(inputs):
        raise FileError(f"{files[0]}: no file in this folder has language marks")
    return batch.report_failures(done + len(passed_over), inputs)


def _check_one(
    pipeline: "Pipeline",
    layout: "OutputLayout",
    named: frozenset[str],
    input_file: "Input",
    is_only_input: bool,
) -> "JobResult":
    """Returns the report on one input.

    A file without marks is a failure only if the user `named` it. One that was found in a folder gives a
    result with no content and no messages.
    """
    from langseam.formats.checking import NoMarks
    from langseam_app.cli import batch

    try:
        job_result = batch.track_input(pipeline, layout, input_file, is_only_input)
        return job_result._replace(content=[*(job_result.content or ())])
    except NoMarks:
        if input_file.path in named:
            raise
        return batch.JobResult(None, [])
