"""`langseam track`: the switches, spans, words or summary of each input, in one output or in one each."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, nullcontext
from functools import partial
from itertools import chain
from pathlib import Path

import click

from langseam.formats import EXPORTERS, format_of
from langseam.formats.exporting import make_folder
from langseam.runtime.safe_write import growing_file
from langseam_app.cli import batch, framings, terminal
from langseam_app.cli.arrivals import Arrivals
from langseam_app.cli.earlier_outputs import recording
from langseam_app.cli.framings import Request
from langseam_app.cli.inputs import STDIN, Input, load
from langseam_app.cli.outputs import check_outputs, check_targets, is_folder
from langseam_app.cli.pipeline import Pipeline
from langseam_app.cli.selection import Selection
from langseam_app.cli.terminal_table import TerminalTable

_STREAMED = (("table", "switches"), ("csv", "switches"), ("csv", "spans"))
_PIECE = 1 << 19  # characters


def run(
    files: Sequence[str],
    pipeline: Pipeline,
    format: str | None,
    listed: str,
    output: str | None,
    jobs: int | None,
    force: bool,
) -> bool:
    """Whether every input succeeded."""
    output = None if output == STDIN else output
    to_folder = output is not None and is_folder(output)
    format = format or ("table" if to_folder else format_named(output, {*EXPORTERS}))
    if listed == "curves" and format == "table":
        format = "csv"
    request = Request(format, listed, pipeline.reading.get("by"), output is None and terminal.wants_colour())
    if format == "docx" and output is None and sys.stdout.isatty():
        raise click.UsageError("a Word file cannot be shown here: name one with -o")

    selection = Selection(files)
    plain = pipeline.reading.get("format", "text") == "text"
    if [*files] == [STDIN] and plain and (format, listed) in _STREAMED and not to_folder:
        check_outputs([output] if output else [], selection.found, force)
        _stream(pipeline, request, output, jobs)
        return True
    framing, inputs = framings.alone(request), selection.inputs
    if selection.is_several and not to_folder:
        if request.format in framings.SHARED:
            selection.pass_over_output(output)
            inputs = selection.inputs
            framing = framings.together(request, pipeline.fields(inputs))
        elif not (to_folder := bool(output and not Path(output).suffix)):
            raise click.UsageError(f"a {format} file holds one text: for several, give -o a folder")

    if output and to_folder:
        # The input's own extension stays in the name, so that a.txt and a.pdf get an output each.
        extension = EXPORTERS[format].extensions[0] if format in EXPORTERS else ".txt"
        targets = [Path(output, f"{each.name}{extension}") for each in inputs]
        check_targets(targets, selection.found, force)
        make_folder(output)
        inputs = [each._replace(target=target) for each, target in zip(inputs, targets, strict=True)]
    elif output:
        check_outputs([output], selection.found, force)
        inputs = inputs if selection.is_several else [inputs[0]._replace(target=Path(output))]
    selection.report()
    job: batch.Job = partial(batch.framed, pipeline, framing)
    is_one_file = len(files) == 1 and os.path.isfile(files[0])  # noqa: PTH113
    if is_one_file and (format, listed) == ("csv", "switches") and pipeline.kind_of(files[0]) == "text":
        job = partial(_streamed_file, pipeline, jobs)
    with closing(batch.attempts(job, inputs, pipeline, jobs)) as attempts:
        if output and to_folder:
            with recording(output, targets, files):
                return batch.all_done(batch.write_each(attempts, targets), inputs)
        return batch.all_done(batch.write_all(attempts, framing, format, output), inputs)


def format_named(output: str | None, formats: set[str]) -> str:
    """The one of `formats` that the output's name promises. The table goes only where text is expected."""
    if output is None or Path(output).suffix.lower() in ("", ".txt", ".text"):
        return "table"
    if (format := format_of(output, EXPORTERS)) in formats:
        return format
    known = dict.fromkeys(each.extensions[0] for key, each in EXPORTERS.items() if key in formats)
    raise click.UsageError(
        f"{output}: unknown kind of file: end its name with one of .txt, {', '.join(known)}, or give --format"
    )


def _stream(pipeline: Pipeline, request: Request, output: str | None, jobs: int | None) -> None:
    from langseam_app.cli import streaming

    with growing_file(output) if output else nullcontext(batch.standard_output(request.format)) as write:
        pipeline.warm_up()
        follower = streaming.Follower(pipeline.settings, STDIN, jobs)
        with Arrivals(pipeline.reading.get("encoding")) as arrivals:
            if request.listed == "spans":
                heading, rows = streaming.spans_as_csv(follower, arrivals)
            elif request.format == "csv":
                heading, rows = streaming.switches_as_csv(follower, arrivals)
            else:
                pieces = filter(None, arrivals) if output else arrivals  # a file gets no provisional rows
                heading, rows = streaming.as_table(follower, pieces, TerminalTable(request.colour))
            # An earlier file is worth more than a heading, until there is a row or the input has ended well.
            if not (output and os.path.isfile(output)):  # noqa: PTH113
                write(heading)
                heading = b""
            for piece in rows:
                write(heading + piece)
                heading = b""
        write(heading)


def _streamed_file(pipeline: Pipeline, jobs: int | None, given: Input, _alone: bool) -> batch.Attempt:
    """A plain text's rows need not wait until all of it is tracked."""
    from langseam_app.cli import streaming

    source = load(given.path, **pipeline.reading)
    pipeline.warm_up()

    def pieces() -> Iterator[str]:
        with terminal.ProgressBar() as progress:
            for start in range(0, len(source.text), _PIECE):
                yield source.text[start : start + _PIECE]
                progress.show(start / len(source.text))

    heading, rows = streaming.switches_as_csv(
        streaming.Follower(pipeline.settings, source.name, jobs), pieces()
    )
    return batch.Attempt(chain([heading], rows), [], source.origin)
