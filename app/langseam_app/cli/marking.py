"""`langseam mark`: a copy of each input, in its own format, with the languages marked."""

import os
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import click

from langseam.errors import LangseamError
from langseam.formats import READERS, mark
from langseam.formats.exporting import make_folder
from langseam.formats.marking import mark_as_read, marked_extension, marked_paths
from langseam.formats.source import Source
from langseam_app.cli import batch
from langseam_app.cli.batch import Attempt
from langseam_app.cli.earlier_outputs import recording
from langseam_app.cli.inputs import STDIN, Input, load
from langseam_app.cli.outputs import check_outputs, check_targets, is_folder
from langseam_app.cli.pipeline import Pipeline
from langseam_app.cli.selection import Selection
from langseam_app.cli.terminal import announcing_compilation


def run(
    files: Sequence[str], pipeline: Pipeline, output: str, replace: bool, jobs: int | None, force: bool
) -> bool:
    """Whether every input succeeded."""
    selection = Selection(files)
    to_folder = is_folder(output) or selection.is_several
    if selection.is_several and not is_folder(output) and Path(output).suffix:
        raise click.UsageError("each input gets a copy of its own: for several, give -o a folder")
    selection.keep_marked_formats(pipeline.kind_of)
    planned = [_planned(each, pipeline, output, to_folder) for each in selection.inputs]
    inputs, copies = [each for each, _ in planned], [copy for _, copies in planned for copy in copies]
    check_targets(copies, selection.found, force)
    selection.report()
    job = partial(_mark, pipeline, replace, to_folder, jobs, force)
    with recording(output, copies, files), closing(batch.attempts(job, inputs, pipeline, jobs)) as attempts:
        return batch.all_done(sum(batch.accepted(each) is not None for each in attempts), inputs)


def _planned(given: Input, pipeline: Pipeline, output: str, to_folder: bool) -> tuple[Input, list[Path]]:
    """The input with its target, and each file that will be written for it."""
    kind = pipeline.kind_of(given.path)
    target = Path(output, f"{given.name}{READERS[kind].marked_as or ''}") if to_folder else Path(output)
    copies = [target]
    if kind == "json" and os.path.isfile(given.path):  # noqa: PTH113
        with suppress(LangseamError):  # it is reported when its turn comes
            target, copies = _for_saved_work(load(given.path, **pipeline.reading), target, to_folder)
    return given._replace(target=target), copies


def _for_saved_work(source: Source, target: Path, to_folder: bool) -> tuple[Path, list[Path]]:
    """Its copy is in the format of its original, and a collection's is a folder."""
    if to_folder:
        target = target.with_suffix("" if source.members else marked_extension(source.kind, source.name))
    return target, [*marked_paths(source, target).values()] if source.members else [target]


def _mark(
    pipeline: Pipeline,
    replace: bool,
    to_folder: bool,
    jobs: int | None,
    force: bool,
    given: Input,
    alone: bool,
) -> Attempt:
    """Each worker writes its own copy."""
    path, target, kind = given.path, given.target, pipeline.kind_of(given.path)
    assert target
    if to_folder:
        make_folder(target.parent)
    if READERS[kind].table and os.path.isfile(path) and path != STDIN:  # noqa: PTH113
        reading = {name: value for name, value in pipeline.reading.items() if name != "format"}
        track = partial(pipeline.results, jobs=jobs if alone else 1)
        with announcing_compilation():
            left_out = mark_as_read(path, target, kind, track, replace, **reading)
        return Attempt((), [], left_out=left_out)
    work = pipeline.of(path, watched=alone)
    if work.source.saved and (path == STDIN or not os.path.isfile(path)):  # noqa: PTH113
        target, copies = _for_saved_work(work.source, target, to_folder)  # a pipe cannot be read ahead
        check_outputs(copies, [given], force)
    messages = [f"{path}: {each}" for each in mark(work, target, replace=replace)]
    return batch.with_messages(Attempt((), messages), given, work.source)
