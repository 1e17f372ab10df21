"""Pools the counts of several inputs, for one summary, chart or list of phrases."""

from collections.abc import Iterator
from typing import Any

from langseam.formats.summarising import GroupCounts, count_groups
from langseam_app.cli.batch import JobResult, accept_result, add_reader_messages
from langseam_app.cli.input.files import Input
from langseam_app.cli.output.grouped_output import COUNTED_LISTINGS
from langseam_app.cli.output.output_layout import Request, for_one_text
from langseam_app.cli.pipeline import Pipeline
from langseam_app.cli.writers import write_all


def count_input(pipeline: Pipeline, request: Request, input_file: Input, is_only_input: bool) -> JobResult:
    """Reads, tracks and counts one input. With its first two arguments bound, this is a `batch.Job`.

    Args:
        pipeline: Reads and tracks the input.
        request: Says what to count, and in which groups.
        input_file: The input.
        is_only_input: Whether to show progress.
    """
    work = pipeline.track(input_file.path, show_progress=is_only_input)
    counts = count_groups(work, request.grouping, COUNTED_LISTINGS[request.listing].tally)
    return add_reader_messages(JobResult((), [], work.source.origin, counts=counts), input_file, work.source)


def write_pooled(job_results: Iterator[JobResult], request: Request, name: str, output: str | None) -> int:
    """Adds up the inputs' counts, and writes the total. Returns the number of inputs that succeeded.

    Args:
        job_results: What `count_input` gave for each input.
        request: The kind of output.
        name: What the output calls the inputs together.
        output: The file, or None for standard output.
    """
    pooled, done = GroupCounts[Any](name, request.grouping.by), 0
    for job_result in job_results:
        accept_result(job_result, output)
        if job_result.counts:
            pooled.update(job_result.counts)
            done += 1
    if done:
        layout, total = for_one_text(request), COUNTED_LISTINGS[request.listing].finish(pooled)
        write_all(iter([JobResult(layout.body(total), total.messages)]), layout, request.format, output)
    return done
