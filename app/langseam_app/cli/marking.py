"""`langseam mark`: a copy of each input, in its own format, with the languages marked."""

import os
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

import click

from langseam.formats import READERS, mark
from langseam.formats.marking import mark_as_read, marked_extension
from langseam.formats.writing import make_folder
from langseam_app.cli import batch
from langseam_app.cli.batch import Attempt
from langseam_app.cli.inputs import STDIN, Input, are_several, expand, only_marked_formats
from langseam_app.cli.pipeline import Pipeline
from langseam_app.cli.terminal import announcing_compilation


def run(files: Sequence[str], pipeline: Pipeline, output: str, replace: bool, jobs: int | None) -> bool:
    """Whether every input succeeded."""
    found = expand(files)
    several = are_several(found, files)
    to_folder = batch.is_folder(output) or several
    if several and not batch.is_folder(output) and Path(output).suffix:
        raise click.UsageError("each input gets a copy of its own: for several, give -o a folder")
    inputs = [
        Input(each.path, _target(each, pipeline, output) if to_folder else Path(output))
        for each in only_marked_formats(found, files, pipeline.kind_of)
    ]
    batch.check_targets([each.name for each in inputs], found)
    job = partial(_mark, pipeline, replace, to_folder, jobs)
    with closing(batch.attempts(job, inputs, pipeline, jobs)) as attempts:
        return batch.all_done(sum(batch.accepted(each) is not None for each in attempts), inputs)


def _target(given: Input, pipeline: Pipeline, folder: str) -> Path:
    return Path(folder, f"{given.name}{READERS[pipeline.kind_of(given.path)].marked_as or ''}")


def _mark(
    pipeline: Pipeline, replace: bool, to_folder: bool, jobs: int | None, given: Input, alone: bool
) -> Attempt:
    """Each worker writes its own copy, which `given.name` names."""
    path, target, kind = given.path, given.name, pipeline.kind_of(given.path)
    if to_folder:
        make_folder(target.parent)
    if READERS[kind].table and os.path.isfile(path) and path != STDIN:  # noqa: PTH113
        reading = {name: value for name, value in pipeline.reading.items() if name != "format"}
        track = partial(pipeline.results, jobs=jobs if alone else 1)
        with announcing_compilation():
            notes = mark_as_read(path, target, kind, track, replace, **reading)
    else:
        work = pipeline.of(path, watched=alone)
        if to_folder and (source := work.source).saved:
            target = target.with_suffix("" if source.members else marked_extension(source.kind, source.name))
        mark(work, target, replace=replace)
        notes = tuple(work.source.messages)
    return Attempt((), [f"{path}: {note}" for note in notes])
