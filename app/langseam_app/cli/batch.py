"""Runs one job on each of many inputs, in parallel. An input that fails does not stop the others."""

import dataclasses
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from langseam.errors import FileError, LangseamError
from langseam.formats.omissions import Omission, describe_files
from langseam.formats.origin import Origin
from langseam.formats.receipt import Receipt
from langseam.formats.saved.source_names import with_findable_names
from langseam.formats.source import Source
from langseam.formats.summarising import GroupCounts
from langseam_app.cli.input.files import STDIN, Input
from langseam_app.cli.output.output_layout import OutputLayout
from langseam_app.cli.pipeline import Pipeline
from langseam_app.cli.terminal import ProgressBar, say


class JobResult(NamedTuple):
    """The output and the messages of a job for one input."""

    content: Iterable[bytes] | None  # None if the input failed
    messages: list[str]
    origin: Origin = Origin()  # the files that the text came from, which no output may replace
    left_out: tuple[Omission, ...] = ()
    receipt: Receipt | None = None  # of a marked copy
    counts: GroupCounts[Any] | None = None  # in place of content, if the inputs are pooled


# A job's second argument says whether the input is the only one. If so, the job runs in the main process.
Job = Callable[[Input, bool], JobResult]


def run_jobs(
    job: Job, inputs: Sequence[Input], pipeline: Pipeline, jobs: int | None
) -> Generator[JobResult, None, None]:
    """Yields the job's result for each input, in order. After the last, reports what the readers left out.

    Args:
        job: Processes one input. It must be picklable, as it may run in a worker process.
        inputs: The inputs. If standard input is among them, no workers are used.
        pipeline: The job's pipeline, whose kernels are loaded before any worker starts.
        jobs: The most cores to use. None means all.
    """
    left_out = []
    with closing(_run_jobs(job, inputs, pipeline, jobs)) as job_results:
        for input_file, job_result in zip(inputs, job_results, strict=True):
            left_out += [(input_file.path, job_result.left_out)] if job_result.left_out else []
            yield job_result
    for message in describe_files(left_out):
        say(message)


def _run_jobs(
    job: Job, inputs: Sequence[Input], pipeline: Pipeline, jobs: int | None
) -> Generator[JobResult, None, None]:
    if len(inputs) == 1:
        yield _run_job(job, inputs[0], is_only_input=True)
        return
    from langseam.runtime.processes import cores
    from langseam_app.cli.parallel import map_in_order

    pipeline.warm_up()
    try_one = partial(_run_job, job)
    piped = any(each.path == STDIN for each in inputs)
    workers = 1 if piped else min(jobs or cores(), cores(), len(inputs))
    with ProgressBar() as progress, closing(map_in_order(try_one, inputs, workers)) as job_results:
        for done, job_result in enumerate(job_results, 1):
            yield job_result
            progress.show(done / len(inputs))


def track_input(
    pipeline: Pipeline, layout: OutputLayout, input_file: Input, is_only_input: bool
) -> JobResult:
    """Reads, tracks and formats one input. With its first two arguments bound, this is a `Job`.

    Args:
        pipeline: Reads and tracks the input.
        layout: Formats the result.
        input_file: The input.
        is_only_input: If true, progress is shown, and the content is formatted only as it is written.
    """
    work = pipeline.track(input_file.path, show_progress=is_only_input)
    if layout.is_saved_work and input_file.target:
        work = with_findable_names(work, input_file.target)
    grouped = layout.group(work) if layout.group else None
    pieces, messages = layout.body(grouped or work), grouped.messages if grouped else []
    content = pieces if is_only_input else [b"".join(pieces)]
    return add_reader_messages(JobResult(content, messages, work.source.origin), input_file, work.source)


def add_reader_messages(job_result: JobResult, input_file: Input, source: Source) -> JobResult:
    """Returns `job_result` with the reader's messages about `source`, prefixed with the path of `input_file`.

    What the reader left out is kept separately, so that `run_jobs` can add it up over all inputs.
    """
    notes = dataclasses.replace(source, left_out=()).messages
    messages = [*job_result.messages, *(f"{input_file.path}: {note}" for note in notes)]
    return job_result._replace(messages=messages, left_out=source.left_out)


def _run_job(job: Job, input_file: Input, is_only_input: bool = False) -> JobResult:
    """Runs the job, and turns an expected error into a result with a message and no content."""
    try:
        return job(input_file, is_only_input)
    except FileError as error:
        return JobResult(None, [str(error)])
    except LangseamError as error:
        return JobResult(None, [f"{input_file.path}: {error}"])
    except MemoryError:
        return JobResult(None, [f"{input_file.path}: there is not enough memory for it"])


def accept_result(job_result: JobResult, output: str | Path | None = None) -> Iterable[bytes] | None:
    """Prints the messages of `job_result`, and returns its content, which is None if the input failed.

    Raises `FileError` if the path `output` is a file that the text came from.
    """
    for message in job_result.messages:
        say(message)
    job_result.origin.protect([output] if output else [])
    return job_result.content


def report_failures(done: int, inputs: Sequence[Input]) -> bool:
    """Returns whether all `inputs` succeeded, given that `done` did. For several, prints how many failed."""
    if len(inputs) > 1 and done < len(inputs):
        say(f"{len(inputs) - done:,} of {len(inputs):,} files failed")
    return done == len(inputs)
