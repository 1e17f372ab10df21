"""Many inputs, one job: each is read, tracked and laid out, and a bad one does not stop the rest."""

import dataclasses
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from langseam.errors import FileError, LangseamError
from langseam.formats.exporting import make_folder
from langseam.formats.omissions import Omission, describe_files
from langseam.formats.origin import Origin
from langseam.formats.saved.source_names import with_findable_names
from langseam.formats.source import Source
from langseam.runtime.safe_write import atomic_write
from langseam_app.cli import terminal
from langseam_app.cli.framings import Framing
from langseam_app.cli.inputs import STDIN, Input
from langseam_app.cli.pipeline import Pipeline
from langseam_app.cli.terminal import ProgressBar, say

Write = Callable[[bytes], object]


class Attempt(NamedTuple):
    """What came of one input."""

    content: Iterable[bytes] | None  # None if the input failed
    messages: list[str]
    origin: Origin = Origin()  # no output may replace it either
    left_out: tuple[Omission, ...] = ()


# It is told whether the input is the only one, and so runs in the user's own process.
Job = Callable[[Input, bool], Attempt]


class _NothingToWrite(Exception):
    """Every input failed, so an earlier output is worth more than an empty one."""


def attempts(
    job: Job, inputs: Sequence[Input], pipeline: Pipeline, jobs: int | None
) -> Generator[Attempt, None, None]:
    """Run the job on each input, in order. After the last, say what the readers left out."""
    left_out = []
    with closing(_attempts(job, inputs, pipeline, jobs)) as made:
        for given, attempt in zip(inputs, made, strict=True):
            left_out += [(given.path, attempt.left_out)] if attempt.left_out else []
            yield attempt
    for message in describe_files(left_out):
        say(message)


def _attempts(
    job: Job, inputs: Sequence[Input], pipeline: Pipeline, jobs: int | None
) -> Generator[Attempt, None, None]:
    if len(inputs) == 1:
        yield _attempt(job, inputs[0], alone=True)
        return
    from langseam.runtime.parallel_compile import cores
    from langseam_app.cli.parallel import in_order

    pipeline.warm_up()
    try_one = partial(_attempt, job)
    piped = any(each.path == STDIN for each in inputs)
    workers = 1 if piped else min(jobs or cores(), cores(), len(inputs))
    with ProgressBar() as progress, closing(in_order(try_one, inputs, workers)) as made:
        for done, attempt in enumerate(made, 1):
            yield attempt
            progress.show(done / len(inputs))


def framed(pipeline: Pipeline, framing: Framing, given: Input, alone: bool) -> Attempt:
    work = pipeline.of(given.path, watched=alone)
    if framing.is_saved_work and given.target:
        work = with_findable_names(work, given.target)
    content = framing.body(work) if alone else [b"".join(framing.body(work))]
    return with_messages(Attempt(content, [], work.source.origin), given, work.source)


def with_messages(attempt: Attempt, given: Input, source: Source) -> Attempt:
    """The attempt with what its reader has to say. Omissions stay apart, to be added up over the inputs."""
    notes = dataclasses.replace(source, left_out=()).messages
    messages = [*attempt.messages, *(f"{given.path}: {note}" for note in notes)]
    return attempt._replace(messages=messages, left_out=source.left_out)


def _attempt(job: Job, given: Input, alone: bool = False) -> Attempt:
    try:
        return job(given, alone)
    except FileError as error:
        return Attempt(None, [str(error)])
    except LangseamError as error:
        return Attempt(None, [f"{given.path}: {error}"])
    except MemoryError:
        return Attempt(None, [f"{given.path}: there is not enough memory for it"])


def write_all(attempts: Iterator[Attempt], framing: Framing, format: str, output: str | None) -> int:
    """How many inputs succeeded."""
    done = 0
    with suppress(_NothingToWrite), _destination(format, output) as write:
        for attempt in attempts:
            if (content := accepted(attempt, output)) is not None:
                write(framing.between if done else framing.opening)
                for piece in content:
                    write(piece)
                done += 1
        if not done:
            raise _NothingToWrite
        write(framing.closing)
    return done


def write_each(attempts: Iterator[Attempt], targets: list[Path]) -> int:
    done = 0
    for attempt, target in zip(attempts, targets, strict=True):
        try:
            if (content := accepted(attempt, target)) is not None:
                make_folder(target.parent)
                with atomic_write(target) as file:
                    file.writelines(content)
                done += 1
        except FileError as error:
            say(str(error))
    return done


def accepted(attempt: Attempt, output: str | Path | None = None) -> Iterable[bytes] | None:
    """Pass on the attempt's messages, and give its content if there is any."""
    for message in attempt.messages:
        say(message)
    attempt.origin.protect([output] if output else [])
    return attempt.content


def all_done(done: int, inputs: Sequence[Input]) -> bool:
    if done < len(inputs) > 1:
        say(f"{len(inputs) - done:,} of {len(inputs):,} files failed")
    return done == len(inputs)


def standard_output(format: str) -> Write:
    return terminal.write_table if format == "table" else terminal.write_export


@contextmanager
def _destination(format: str, output: str | None) -> Iterator[Write]:
    if output is None:
        yield standard_output(format)
    else:
        with atomic_write(output) as file:
            yield file.write
