"""Writes the results of a batch: all to one file or to standard output, or each to its own file."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from langseam.errors import FileError
from langseam.formats.exporting import make_folder
from langseam.runtime.safe_write import atomic_write
from langseam_app.cli import terminal
from langseam_app.cli.batch import JobResult, accept_result
from langseam_app.cli.output.output_layout import OutputLayout
from langseam_app.cli.terminal import say

Write = Callable[[bytes], object]


class _NothingToWrite(Exception):
    """Abandons the output file when every input has failed, so that an earlier file is not emptied."""


def write_all(job_results: Iterator[JobResult], layout: OutputLayout, format: str, output: str | None) -> int:
    """Writes all results to one output. Returns the number of inputs that succeeded.

    Args:
        job_results: One for each input.
        layout: Gives the bytes before, between and after the results.
        format: The output's format.
        output: The file, or None for standard output.
    """
    done = 0
    with suppress(_NothingToWrite), _destination(format, output) as write:
        for job_result in job_results:
            if (content := accept_result(job_result, output)) is not None:
                write(layout.between if done else layout.opening)
                for piece in content:
                    write(piece)
                done += 1
        if not done:
            raise _NothingToWrite
        write(layout.closing)
    return done


def write_each(job_results: Iterator[JobResult], targets: list[Path]) -> int:
    """Writes each of `job_results` to its own file in `targets`. Returns the number that succeeded."""
    done = 0
    for job_result, target in zip(job_results, targets, strict=True):
        try:
            if (content := accept_result(job_result, target)) is not None:
                make_folder(target.parent)
                with atomic_write(target) as file:
                    file.writelines(content)
                done += 1
        except FileError as error:
            say(str(error))
    return done


def stdout_writer(format: str) -> Write:
    """Returns the function that writes bytes in this `format` to standard output."""
    return terminal.write_table if format == "table" else terminal.write_export


@contextmanager
def _destination(format: str, output: str | None) -> Iterator[Write]:
    if output is None:
        yield stdout_writer(format)
    else:
        with atomic_write(output) as file:
            yield file.write
